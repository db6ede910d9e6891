/* Statements. Every jump becomes a goto, and a label is a statement of its own. */
#include "cfront/parse/parser.h"

#include <stdlib.h>
#include <string.h>

Stmt *new_statement(Parser *p, StmtKind kind, Loc loc, Expr *value)
{
    return arena_copy(p->arena, &(Stmt){.kind = kind, .loc = loc, .value = value}, sizeof(Stmt));
}

Stmt *label_statement(Parser *p, StmtKind kind, Loc loc, Label *label)
{
    Stmt *stmt = new_statement(p, kind, loc, NULL);
    stmt->label = label;
    return stmt;
}

static Expr *parse_value(Parser *p)
{
    Site at = site_at(p, p->token->loc);
    return check_value(at, parse_expression(p));
}

static Expr *parse_test(Parser *p)
{
    Site at = site_at(p, p->token->loc);
    return check_condition(at, parse_expression(p));
}

/* condition: "(" expression ")" */
static Expr *parse_condition(Parser *p)
{
    cursor_expect(p, "(");
    Expr *flag = parse_test(p);
    cursor_expect(p, ")");
    return flag;
}

/* Labels */

static NamedLabel *named_label(Parser *p, const char *name)
{
    void **slot = map_slot(p->arena, &p->labels, name, strlen(name));
    if (!*slot)
        *slot = ARENA_NEW(p->arena, NamedLabel);
    return *slot;
}

static Label *define_label(Parser *p, const Token *name)
{
    NamedLabel *named = named_label(p, name->text);
    if (named->defined)
        FAIL_AT(p, name->loc, "redefinition of the label '%s'", name->text);
    named->defined = true;
    named->enclosure = p->targets.enclosure;
    return &named->label;
}

/* A range from below zero to above it is two, so that all cases are ordered as unsigned bits. */
static void add_case(Parser *p, Case item, IrBits ones)
{
    if (item.span > ones - item.value) {
        add_case(p, (Case){0, item.span - (ones - item.value) - 1, item.label, item.loc}, ones);
        item.span = ones - item.value;
    }
    Cases *list = item.span ? &p->targets.in_switch->ranges : &p->targets.in_switch->cases;
    VEC_PUSH(p->arena, list, item);
}

/* case-values: constant ["..." constant] */
static void parse_case_values(Parser *p, Label *label)
{
    Site at = site_at(p, p->token->loc);
    const CType *type = p->targets.in_switch->value->type;
    Expr *low = expr_convert(at, parse_constant(p, "a case"), type), *high = low;
    if (cursor_accept(p, "..."))
        high = expr_convert(at, parse_constant(p, "a case"), type);
    IrBits ones = ir_ones(type_ir(type));
    IrBits bias = type_is_signed(type) ? ir_sign_bit(type_ir(type)) : 0;
    if (((high->bits ^ bias) & ones) < ((low->bits ^ bias) & ones))
        SITE_FAIL(at, "this case range is empty");
    add_case(p, (Case){low->bits & ones, (high->bits - low->bits) & ones, label, at.loc}, ones);
}

static int by_value(const void *left, const void *right)
{
    const Case *x = left, *y = right;
    return (x->value > y->value) - (x->value < y->value);
}

static Loc later_of(Loc x, Loc y)
{
    return x.line > y.line || (x.line == y.line && x.column > y.column) ? x : y;
}

/* Sorts the ranges, and checks that no two cases share a value. */
static void finish_cases(Parser *p, Stmt *owner)
{
    uint32_t count = 0;
    Case *all = ARENA_ARRAY(p->arena, Case, owner->cases.count + owner->ranges.count + 1);
    VEC_FOR (item, &owner->cases)
        all[count++] = *item;
    VEC_FOR (item, &owner->ranges)
        all[count++] = *item;
    qsort(all, count, sizeof *all, by_value);
    owner->ranges.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && all[i].value - all[i - 1].value <= all[i - 1].span)
            FAIL_AT(p, later_of(all[i].loc, all[i - 1].loc), "duplicate case value");
        if (all[i].span)
            VEC_PUSH(p->arena, &owner->ranges, all[i]);
    }
}

static Label *parse_switch_label(Parser *p, const Token *keyword)
{
    Stmt *owner = p->targets.in_switch;
    Label *label = ARENA_NEW(p->arena, Label);
    if (!owner)
        FAIL_AT(p, keyword->loc, "'%s' outside a switch", keyword->text);
    if (token_is(keyword, "case"))
        parse_case_values(p, label);
    else if (owner->fallback)
        FAIL_AT(p, keyword->loc, "a second 'default' in one switch");
    else
        owner->fallback = label;
    return label;
}

static bool at_label(const Parser *p)
{
    return cursor_at(p, "case") || cursor_at(p, "default") ||
           (token_is_identifier(p, p->token) && token_is(p->token + 1, ":"));
}

/* Such as `unused`. Those that a declaration follows are its own. */
static void skip_label_attributes(Parser *p)
{
    const Token *start = p->token;
    while (cursor_accept(p, "__attribute__"))
        cursor_skip_group(p);
    if (starts_type(p, p->token))
        p->token = start;
}

/* label: (name | "case" case-values | "default") ":" */
static Stmt *parse_label(Parser *p)
{
    const Token *token = cursor_next(p);
    Label *label = token_keyword(p, token) ? parse_switch_label(p, token) : define_label(p, token);
    cursor_expect(p, ":");
    if (token_is_identifier(p, token) && cursor_at(p, "__attribute__"))
        skip_label_attributes(p);
    return label_statement(p, STMT_LABEL, token->loc, label);
}

static const Enclosure *directive_around(const Enclosure *enclosure)
{
    while (enclosure && !enclosure->directive)
        enclosure = enclosure->outer;
    return enclosure;
}

static void check_may_leave(Parser *p, const Token *keyword)
{
    const Enclosure *enclosure = directive_around(p->targets.enclosure);
    if (enclosure)
        FAIL_AT(p, keyword->loc, "'%s' cannot leave an OpenMP '%s'", keyword->text,
                enclosure->directive);
}

static void check_jumps(Parser *p)
{
    VEC_FOR (jump, &p->jumps) {
        const NamedLabel *named = named_label(p, jump->name->text);
        if (!named->defined)
            FAIL_AT(p, jump->name->loc, "undefined label '%s'", jump->name->text);
        const Enclosure *enclosure = jump->enclosure;
        if (directive_around(enclosure) != directive_around(named->enclosure))
            FAIL_AT(p, jump->name->loc, "cannot jump into or out of an OpenMP construct");
        while (enclosure && enclosure != named->enclosure)
            enclosure = enclosure->outer;
        if (enclosure != named->enclosure)
            FAIL_AT(p, jump->name->loc, "cannot jump into a statement expression");
    }
}

/* Blocks */

/* Passes attributes that belong to an empty statement, as `fallthrough` does. */
static void skip_statement_attributes(Parser *p)
{
    const Token *start = p->token;
    while (cursor_accept(p, "__attribute__"))
        cursor_skip_group(p);
    if (!cursor_at(p, ";"))
        p->token = start;
}

/* An unknown name before another is taken for a type, which gives the better error. */
static bool at_declaration(const Parser *p)
{
    if (starts_type(p, p->token) || cursor_at(p, "_Static_assert"))
        return true;
    return token_is_identifier(p, p->token) && token_is_identifier(p, p->token + 1) &&
           !scope_find(&p->names, p->token->text);
}

/* item: label | declaration | statement */
static void parse_item(Parser *p, void *out)
{
    Stmts *items = out;
    skip_statement_attributes(p);
    if (at_label(p))
        VEC_PUSH(p->arena, items, parse_label(p));
    else if (at_declaration(p))
        parse_declaration(p, items);
    else
        VEC_PUSH(p->arena, items, parse_statement(p));
}

/* block: "{" {item} "}", in the current scope */
static Stmt *parse_block(Parser *p)
{
    Stmt *block = new_statement(p, STMT_BLOCK, cursor_expect(p, "{"), NULL);
    while (!cursor_at(p, "}") && p->token->kind != TOKEN_END) {
        const Fault *fault = recover_try(p, parse_item, &block->items);
        if (!fault)
            continue;
        /* The value of a statement expression is needed by what is around it. */
        if (p->targets.enclosure || p->function->faults.count > FAULT_LIMIT)
            fault_raise(p, fault);
        VEC_PUSH(p->arena, &p->function->faults, fault);
        recover_skip_statement(p, fault);
        if (p->token->kind == TOKEN_END)
            fault_raise(p, fault);
    }
    cursor_expect(p, "}");
    return block;
}

static Stmt *parse_scoped_block(Parser *p)
{
    scope_open(p);
    Stmt *block = parse_block(p);
    scope_close(p);
    return block;
}

void parse_function_body(Parser *p, Symbol *function)
{
    p->function = function;
    p->labels = p->lost_locals = (Map){0};
    p->jumps.count = 0;
    function->body = parse_block(p);
    function->end = p->token[-1].loc;
    if (!function->faults.count)
        check_jumps(p);
    p->function = NULL;
}

/* Its value is that of its last statement, if that is an expression. */
Expr *parse_statement_expression(Parser *p)
{
    Site at = site_at(p, p->token->loc);
    if (!p->function)
        SITE_FAIL(at, "a statement expression must be inside a function");
    Targets outer = p->targets;
    p->targets.in_switch = NULL;
    p->targets.enclosure =
        arena_copy(p->arena, &(Enclosure){.outer = outer.enclosure}, sizeof(Enclosure));
    Stmt *block = parse_scoped_block(p);
    p->targets = outer;
    Expr *x = expr_new(at, EXPR_STATEMENTS, type_basic(TYPE_VOID), NULL, NULL);
    x->body = block;
    if (block->items.count && VEC_LAST(&block->items)->kind == STMT_EXPRESSION) {
        x->operands[0] = VEC_POP(&block->items)->value;
        x->type = x->operands[0]->type;
    }
    return x;
}

/* Selection and iteration */

/* if: "if" condition statement {"else" "if" condition statement} ["else" statement] */
static Stmt *parse_if(Parser *p)
{
    Stmt *first = NULL, **link = &first;
    do {
        if (!cursor_at(p, "if")) {
            *link = parse_statement(p);
            break;
        }
        Loc loc = cursor_next(p)->loc;
        Stmt *stmt = *link = new_statement(p, STMT_IF, loc, parse_condition(p));
        stmt->body = parse_statement(p);
        link = &stmt->otherwise;
    } while (cursor_accept(p, "else"));
    return first;
}

/* switch: "switch" "(" expression ")" statement */
static Stmt *parse_switch(Parser *p)
{
    Site at = site_at(p, cursor_next(p)->loc);
    cursor_expect(p, "(");
    Expr *value = check_integer(at, parse_expression(p), "the value of a switch");
    cursor_expect(p, ")");
    Stmt *stmt = new_statement(p, STMT_SWITCH, at.loc, value);
    Targets outer = p->targets;
    p->targets.on_break = stmt->exit = ARENA_NEW(p->arena, Label);
    p->targets.in_switch = stmt;
    stmt->body = parse_statement(p);
    finish_cases(p, stmt);
    p->targets = outer;
    return stmt;
}

static Stmt *start_loop(Parser *p)
{
    return new_statement(p, STMT_LOOP, cursor_next(p)->loc, NULL);
}

static void parse_loop_body(Parser *p, Stmt *loop)
{
    Targets outer = p->targets;
    p->targets.on_break = loop->exit = ARENA_NEW(p->arena, Label);
    p->targets.on_continue = loop->again = ARENA_NEW(p->arena, Label);
    loop->body = parse_statement(p);
    p->targets = outer;
}

/* while: "while" condition statement */
static Stmt *parse_while(Parser *p)
{
    Stmt *loop = start_loop(p);
    loop->value = parse_condition(p);
    parse_loop_body(p, loop);
    return loop;
}

/* do: "do" statement "while" condition ";" */
static Stmt *parse_do(Parser *p)
{
    Stmt *loop = start_loop(p);
    loop->tests_last = true;
    parse_loop_body(p, loop);
    cursor_expect(p, "while");
    loop->value = parse_condition(p);
    cursor_expect(p, ";");
    return loop;
}

/* expression-statement: [expression] ";" */
static Stmt *parse_expression_statement(Parser *p)
{
    Loc loc = p->token->loc;
    if (cursor_accept(p, ";"))
        return new_statement(p, STMT_BLOCK, loc, NULL);
    Stmt *stmt = new_statement(p, STMT_EXPRESSION, loc, parse_value(p));
    cursor_expect(p, ";");
    return stmt;
}

/* for: "for" "(" (declaration | expression-statement) [expression] ";" [expression] ")" statement
 */
static Stmt *parse_for(Parser *p)
{
    Stmt *loop = start_loop(p), *block = new_statement(p, STMT_BLOCK, loop->loc, NULL);
    cursor_expect(p, "(");
    scope_open(p);
    if (at_declaration(p))
        parse_declaration(p, &block->items);
    else
        VEC_PUSH(p->arena, &block->items, parse_expression_statement(p));
    loop->value = cursor_at(p, ";") ? NULL : parse_test(p);
    cursor_expect(p, ";");
    loop->step = cursor_at(p, ")") ? NULL : parse_value(p);
    cursor_expect(p, ")");
    parse_loop_body(p, loop);
    scope_close(p);
    VEC_PUSH(p->arena, &block->items, loop);
    return block;
}

/* Jumps */

/* goto: "goto" name ";" */
static Stmt *parse_goto(Parser *p)
{
    Loc loc = cursor_next(p)->loc;
    if (cursor_at(p, "*"))
        REFUSE_AT(p, loc, "a computed goto is not supported");
    const Token *name = cursor_identifier(p);
    cursor_expect(p, ";");
    VEC_PUSH(p->arena, &p->jumps, (Jump){name, p->targets.enclosure});
    return label_statement(p, STMT_GOTO, loc, &named_label(p, name->text)->label);
}

/* break: ("break" | "continue") ";" */
static Stmt *parse_break(Parser *p)
{
    bool breaks = cursor_at(p, "break");
    Loc loc = cursor_next(p)->loc;
    Label *label = breaks ? p->targets.on_break : p->targets.on_continue;
    if (!label) {
        check_may_leave(p, p->token - 1);
        FAIL_AT(p, loc, "%s",
                breaks ? "'break' outside a loop or switch" : "'continue' outside a loop");
    }
    cursor_expect(p, ";");
    return label_statement(p, STMT_GOTO, loc, label);
}

/* return: "return" [expression] ";" */
static Stmt *parse_return(Parser *p)
{
    check_may_leave(p, p->token);
    Site at = site_at(p, cursor_next(p)->loc);
    const CType *type = p->function->type->base;
    Expr *value = cursor_at(p, ";") ? NULL : parse_value(p);
    cursor_expect(p, ";");
    if (type->kind == TYPE_VOID && value && value->type->kind != TYPE_VOID)
        SITE_FAIL(at, "'%s' is void, so it cannot return a value", p->function->name);
    if (type->kind != TYPE_VOID && !value && !p->is_c89)
        SITE_FAIL(at, "'%s' must return a value", p->function->name);
    if (type->kind != TYPE_VOID && value)
        value = check_conversion(at, value, type, "a return");
    return new_statement(p, STMT_RETURN, at.loc, value);
}

/* labelled: label {label} statement */
static Stmt *parse_labelled(Parser *p)
{
    Stmt *block = new_statement(p, STMT_BLOCK, p->token->loc, NULL);
    while (at_label(p))
        VEC_PUSH(p->arena, &block->items, parse_label(p));
    VEC_PUSH(p->arena, &block->items, parse_statement(p));
    return block;
}

static const struct {
    const char *opener;
    Stmt *(*parse)(Parser *p);
} statements[] = {
    {"{", parse_scoped_block}, {"if", parse_if},       {"switch", parse_switch},
    {"while", parse_while},    {"do", parse_do},       {"for", parse_for},
    {"goto", parse_goto},      {"break", parse_break}, {"continue", parse_break},
    {"return", parse_return},
};

Stmt *parse_statement(Parser *p)
{
    skip_statement_attributes(p);
    Stmt *(*parse)(Parser *) = p->token->kind == TOKEN_PRAGMA ? parse_pragma
                               : at_label(p)                  ? parse_labelled
                                                              : parse_expression_statement;
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        if (cursor_at(p, statements[i].opener))
            parse = statements[i].parse;
    cursor_descend(p);
    Stmt *stmt = parse(p);
    cursor_ascend(p);
    return stmt;
}
