/* The grammar of expressions. Chains of binary operators, commas and `?:` are read by loops. */
#include "cfront/parse/parser.h"

#include "base/names.h"
#include "cfront/tree/complex.h"
#include "cfront/tree/spell.h"

#include <string.h>

static Expr *parse_unary(Parser *p);

static Site next_site(Parser *p)
{
    return site_at(p, cursor_next(p)->loc);
}

/* For the operand of a construct that may hold itself. */
static Expr *nested(Parser *p, Expr *(*parse)(Parser *))
{
    cursor_descend(p);
    Expr *x = parse(p);
    cursor_ascend(p);
    return x;
}

static void note_use(Parser *p, Symbol *symbol)
{
    symbol->is_used = true;
    if (symbol->at_file_scope && p->owner)
        VEC_PUSH(p->arena, &p->owner->uses, symbol);
    if (symbol->kind == SYMBOL_GLOBAL && symbol->faults.count && !type_is_complete(symbol->type))
        fault_raise(p, symbol->faults.items[0]);
}

static Expr *parse_name(Parser *p)
{
    Site at = site_at(p, p->token->loc);
    Symbol *symbol = scope_find(&p->names, p->token->text);
    if (symbol && symbol->kind == SYMBOL_TYPEDEF)
        cursor_fail(p, "an expression");
    if (symbol) {
        cursor_next(p);
        note_use(p, symbol);
        return symbol->kind == SYMBOL_ENUMERATOR
                   ? expr_constant(at, symbol->type, symbol->constant->bits)
                   : openmp_variable(p, at, symbol);
    }
    if (p->function && (cursor_accept(p, "__func__") || cursor_accept(p, "__FUNCTION__") ||
                        cursor_accept(p, "__PRETTY_FUNCTION__"))) {
        StringLiteral name = string_from_text(p, p->function->name);
        return string_object(p, &name, at.loc);
    }
    Expr *builtin = nested(p, parse_builtin);
    if (!builtin && p->is_c89 && token_is(p->token + 1, "(") && declare_implicitly(p))
        return parse_name(p);
    if (!builtin)
        fail_unknown_name(p,
                          token_is(p->token + 1, "(") ? "undeclared function" : "undeclared name");
    return builtin;
}

/* generic: "_Generic" "(" assignment ("," (type-name | "default") ":" assignment)+ ")" */
static Expr *parse_generic(Parser *p)
{
    Site at = next_site(p);
    cursor_expect(p, "(");
    const CType *type = check_value(at, parse_assignment(p))->type;
    Expr *match = NULL, *fallback = NULL;
    while (cursor_accept(p, ",")) {
        Loc loc = p->token->loc;
        Expr **choice = &fallback;
        /* To gcc these are types of their own, so macros list them after `float` and `double`. */
        bool may_repeat = name_starts_with(p->token->text, "_Float");
        if (!cursor_accept(p, "default"))
            choice = type_compatible(parse_type_name(p), type) ? &match : NULL;
        if (may_repeat && match)
            choice = NULL;
        cursor_expect(p, ":");
        Expr *value = parse_assignment(p);
        if (choice && *choice)
            FAIL_AT(p, loc, "two cases of '_Generic' match '%s'", spell_type(p->arena, type));
        if (choice)
            *choice = value;
    }
    cursor_expect(p, ")");
    if (!match && !fallback)
        SITE_FAIL(at, "no case of '_Generic' matches '%s'", spell_type(p->arena, type));
    return match ? match : fallback;
}

/* primary: name | number | character | string | generic | "(" (expression | block) ")" */
static Expr *parse_primary(Parser *p)
{
    Loc loc = p->token->loc;
    if (token_is_identifier(p, p->token))
        return parse_name(p);
    if (p->token->kind == TOKEN_NUMBER)
        return parse_number(p);
    if (p->token->kind == TOKEN_CHARACTER)
        return parse_character(p);
    if (p->token->kind == TOKEN_STRING) {
        StringLiteral string = parse_string(p);
        return string_object(p, &string, loc);
    }
    if (cursor_at(p, "_Generic"))
        return nested(p, parse_generic);
    if (!cursor_accept(p, "("))
        cursor_fail(p, "an expression");
    Expr *x = nested(p, cursor_at(p, "{") ? parse_statement_expression : parse_expression);
    cursor_expect(p, ")");
    return x;
}

/* arguments: "(" [assignment {"," assignment}] ")" */
Exprs parse_arguments(Parser *p)
{
    Exprs arguments = {0};
    cursor_expect(p, "(");
    if (cursor_accept(p, ")"))
        return arguments;
    do
        VEC_PUSH(p->arena, &arguments, nested(p, parse_assignment));
    while (cursor_accept(p, ","));
    cursor_expect(p, ")");
    return arguments;
}

static Expr *increment(Parser *p, const Token *sign, Expr *target, bool gives_old)
{
    Expr *update = check_increment(site_at(p, sign->loc), *sign->text, target, gives_old);
    openmp_note_assignment(p, target, update);
    return update;
}

static Expr *parse_member(Parser *p, Expr *x)
{
    bool through_pointer = cursor_at(p, "->");
    Site at = next_site(p);
    if (through_pointer) {
        x = check_value(at, x);
        if (x->type->kind != TYPE_POINTER)
            SITE_FAIL(at, "'->' needs a pointer, not '%s'", spell_type(p->arena, x->type));
        x = expr_object(at, x);
    }
    const Token *name = cursor_identifier(p);
    return check_member(site_at(p, name->loc), x, name->text);
}

/* suffixes: {"[" expression "]" | arguments | ("." | "->") name | "++" | "--"} */
static Expr *parse_suffixes(Parser *p, Expr *x)
{
    for (;;) {
        if (cursor_at(p, "[")) {
            Site at = next_site(p);
            x = check_index(at, x, nested(p, parse_expression));
            cursor_expect(p, "]");
        } else if (cursor_at(p, "(")) {
            x = library_call(p, x->loc, x, parse_arguments(p));
        } else if (cursor_at(p, ".") || cursor_at(p, "->")) {
            x = parse_member(p, x);
        } else if (cursor_at(p, "++") || cursor_at(p, "--")) {
            x = increment(p, cursor_next(p), x, true);
        } else {
            return x;
        }
    }
}

/* compound-literal: braces suffixes, after the type in parentheses */
static Expr *parse_compound_literal(Parser *p, const CType *type, Site at, uint32_t mark)
{
    SymbolKind kind = p->function && !p->in_static_object ? SYMBOL_LOCAL : SYMBOL_GLOBAL;
    Symbol *object = scope_new_symbol(p, kind, NULL, type, at.loc);
    Stmt *filling = parse_object_value(p, object);
    Expr *address = expr_address(at, expr_symbol(at, object));
    if (filling) {
        address = expr_new(at, EXPR_STATEMENTS, address->type, address, NULL);
        address->body = filling;
    }
    return parse_suffixes(p, expr_object(at, after_lengths(p, mark, address)));
}

static bool at_type_in_parentheses(const Parser *p)
{
    return cursor_at(p, "(") && starts_type(p, p->token + 1);
}

static const CType *parse_type_in_parentheses(Parser *p)
{
    cursor_expect(p, "(");
    const CType *type = parse_type_name(p);
    cursor_expect(p, ")");
    return type;
}

/* cast: "(" type-name ")" (unary | compound-literal) */
static Expr *parse_cast(Parser *p)
{
    Site at = site_at(p, p->token->loc);
    uint32_t mark = p->lengths.count;
    const CType *type = parse_type_in_parentheses(p);
    if (cursor_at(p, "{"))
        return parse_compound_literal(p, type, at, mark);
    return after_lengths(p, mark, check_cast(at, parse_unary(p), type));
}

/* The alignment that an object was declared with, if `x` is the whole of one. */
static unsigned asked_align(const Expr *x)
{
    const Expr *address = x && x->kind == EXPR_OBJECT ? x->operands[0] : NULL;
    bool is_whole = address && address->kind == EXPR_ADDRESS && address->symbol->type == x->type;
    return is_whole ? address->symbol->asked_align : 0;
}

/* measure: ("sizeof" | "_Alignof") (unary | "(" type-name ")") */
static Expr *parse_measure(Parser *p)
{
    bool wants_size = cursor_at(p, "sizeof");
    Site at = next_site(p);
    uint32_t mark = p->lengths.count;
    const CType *type = at_type_in_parentheses(p) ? parse_type_in_parentheses(p) : NULL;
    Expr *x = !type               ? parse_unary(p)
              : cursor_at(p, "{") ? parse_compound_literal(p, type, at, mark)
                                  : NULL;
    type = x ? x->type : type;
    Expr *size = check_sizeof(at, type);
    if (!wants_size) {
        unsigned align = asked_align(x) > type_align(type) ? asked_align(x) : type_align(type);
        size = expr_integer(at, TYPE_ULONG, align);
    } else if (x && type_is_variable(type)) {
        size = expr_sequence(at, check_value(at, x), size);
    }
    return after_lengths(p, mark, size);
}

static Expr *parse_complex_part(Parser *p, const Token *keyword)
{
    Site at = site_at(p, keyword->loc);
    Expr *x = nested(p, parse_unary);
    check_supported(at, x->type);
    if (!type_is_arithmetic(type_real(x->type)))
        SITE_FAIL(at, "invalid operand to '%s': '%s'", keyword->text,
                  spell_type(p->arena, x->type));
    return complex_part(at, x, token_is(keyword, "__imag__"));
}

/* unary: ("++" | "--" | "+" | "-" | "~" | "!" | "*" | "&" | "__real__" | "__imag__") unary
 *      | measure | cast | primary suffixes */
static Expr *parse_unary(Parser *p)
{
    const Token *token = p->token;
    if (cursor_accept(p, "++") || cursor_accept(p, "--"))
        return increment(p, token, nested(p, parse_unary), false);
    if (token->kind == TOKEN_PUNCTUATOR && !token->text[1] && strchr("+-~!*&", *token->text)) {
        Site at = next_site(p);
        return check_unary(at, *token->text, nested(p, parse_unary));
    }
    if (cursor_accept(p, "__real__") || cursor_accept(p, "__imag__"))
        return parse_complex_part(p, token);
    if (cursor_at(p, "&&"))
        REFUSE_AT(p, token->loc, "the address of a label is not supported");
    if (cursor_at(p, "sizeof") || cursor_at(p, "_Alignof"))
        return nested(p, parse_measure);
    if (at_type_in_parentheses(p))
        return nested(p, parse_cast);
    return parse_suffixes(p, parse_primary(p));
}

/* The operator that the next token is, once `tail` bytes are cut from it. */
static const Operator *next_operator(const Parser *p, size_t tail)
{
    if (p->token->kind != TOKEN_PUNCTUATOR)
        return NULL;
    return check_find_operator(p->token->text, strlen(p->token->text) - tail);
}

/* binary: unary {operator unary}, by precedence */
static Expr *parse_binary(Parser *p, unsigned precedence)
{
    Expr *x = parse_unary(p);
    for (const Operator *op; (op = next_operator(p, 0)) && op->precedence >= precedence;) {
        Site at = next_site(p);
        x = check_binary(at, op, x, parse_operand(p, op));
    }
    return x;
}

Expr *parse_operand(Parser *p, const Operator *op)
{
    return parse_binary(p, op->precedence + 1);
}

/* conditional: {binary "?" [expression] ":"} binary */
static Expr *parse_conditional(Parser *p)
{
    typedef struct {
        Site at;
        Expr *flag, *then;
    } Arm;
    VEC(Arm) arms = {0};
    Expr *x = parse_binary(p, 0);
    while (cursor_at(p, "?")) {
        Site at = next_site(p);
        Expr *then = NULL;
        if (cursor_at(p, ":"))
            then = x = expr_share(at, check_value(at, x));
        else
            then = nested(p, parse_expression);
        VEC_PUSH(p->arena, &arms, (Arm){at, check_condition(at, x), then});
        cursor_expect(p, ":");
        x = parse_binary(p, 0);
    }
    while (arms.count) {
        Arm arm = VEC_POP(&arms);
        x = check_choice(arm.at, arm.flag, arm.then, x);
    }
    return x;
}

/* assignment: conditional [("=" | operator "=") assignment] */
Expr *parse_assignment(Parser *p)
{
    Expr *target = parse_conditional(p);
    const char *text = p->token->text;
    if (p->token->kind != TOKEN_PUNCTUATOR || text[strlen(text) - 1] != '=')
        return target;
    const Operator *op = next_operator(p, 1);
    Site at = next_site(p);
    Expr *assignment = check_assignment(at, op, target, nested(p, parse_assignment));
    openmp_note_assignment(p, target, assignment);
    return assignment;
}

/* expression: assignment {"," assignment} */
Expr *parse_expression(Parser *p)
{
    Expr *x = parse_assignment(p);
    while (cursor_at(p, ",")) {
        Site at = next_site(p);
        x = check_value(at, x);
        x = expr_sequence(at, x, check_value(at, parse_assignment(p)));
    }
    return x;
}

Expr *parse_constant(Parser *p, const char *what)
{
    Site at = site_at(p, p->token->loc);
    Expr *x = check_integer(at, parse_conditional(p), what);
    if (x->kind != EXPR_CONSTANT)
        SITE_FAIL(at, "%s must be a constant", what);
    return x;
}
