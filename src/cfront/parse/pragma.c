/* The pragmas that reach the parser. Of OpenMP there is `simd`, whose `reduction` clause lets the
 * float updates of its variables be regrouped. */
#include "cfront/parse/parser.h"

/* What the clauses of one directive said. */
typedef struct {
    VEC(Symbol *) regrouped; /* those that no outer directive names already */
} Directive;

static Symbol *parse_variable(Parser *p)
{
    Symbol *symbol =
        token_is_identifier(p, p->token) ? scope_find(&p->names, p->token->text) : NULL;
    const Token *name = cursor_identifier(p);
    if (!symbol || (symbol->kind != SYMBOL_LOCAL && symbol->kind != SYMBOL_GLOBAL))
        FAIL_AT(p, name->loc, "'%s' is not a variable", name->text);
    return symbol;
}

/* section: [expression] [":" [expression]] "]" */
static void parse_section(Parser *p)
{
    if (!cursor_at(p, ":"))
        parse_expression(p);
    if (cursor_accept(p, ":") && !cursor_at(p, "]"))
        parse_expression(p);
    cursor_expect(p, "]");
}

/* Returns whether the operator is one whose float result depends on the order. */
static bool parse_reduction_operator(Parser *p)
{
    static const char *const ordered[] = {"+", "-", "*"};
    static const char *const unordered[] = {"&", "|", "^", "&&", "||", "min", "max"};
    for (size_t i = 0; i < COUNT_OF(ordered); i++)
        if (cursor_accept(p, ordered[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(unordered); i++)
        if (cursor_accept(p, unordered[i]))
            return false;
    if (p->token->kind == TOKEN_NAME)
        FAIL_AT(p, p->token->loc, "the OpenMP reduction '%s' is not supported", p->token->text);
    cursor_fail(p, "a reduction operator");
}

/* reduction: operator ":" name {"[" section} {"," name {"[" section}} */
static void parse_reduction(Parser *p, Directive *directive)
{
    bool regroups = parse_reduction_operator(p);
    cursor_expect(p, ":");
    do {
        Symbol *variable = parse_variable(p);
        while (cursor_accept(p, "["))
            parse_section(p);
        if (regroups && !variable->in_reduction)
            VEC_PUSH(p->arena, &directive->regrouped, variable);
    } while (cursor_accept(p, ","));
}

/* length: constant */
static void parse_length(Parser *p, Directive *directive)
{
    (void)directive;
    Loc loc = p->token->loc;
    if (expr_integer_value(parse_constant(p, "the clause's value")) <= 0)
        FAIL_AT(p, loc, "the clause's value must be positive");
}

/* aligned: name {"," name} [":" constant] */
static void parse_aligned(Parser *p, Directive *directive)
{
    do
        parse_variable(p);
    while (cursor_accept(p, ","));
    if (cursor_accept(p, ":"))
        parse_length(p, directive);
}

static const struct {
    const char *name;
    void (*parse)(Parser *p, Directive *directive);
} clauses[] = {
    {"reduction", parse_reduction},
    {"safelen", parse_length},
    {"simdlen", parse_length},
    {"aligned", parse_aligned},
};

/* clause: name "(" ... ")" [","] */
static void parse_clause(Parser *p, Directive *directive)
{
    for (size_t i = 0; i < COUNT_OF(clauses); i++)
        if (cursor_accept(p, clauses[i].name)) {
            cursor_expect(p, "(");
            clauses[i].parse(p, directive);
            cursor_expect(p, ")");
            cursor_accept(p, ",");
            return;
        }
    if (p->token->kind != TOKEN_NAME)
        cursor_fail(p, "an OpenMP clause");
    FAIL_AT(p, p->token->loc, "the OpenMP clause '%s' is not supported", p->token->text);
}

/* simd: {clause} end-of-pragma for */
static Stmt *parse_simd(Parser *p, Loc loc)
{
    Directive directive = {0};
    while (p->token->kind != TOKEN_PRAGMA_END)
        parse_clause(p, &directive);
    cursor_next(p);
    if (!p->function || !cursor_at(p, "for"))
        FAIL_AT(p, loc, "'#pragma omp simd' must be followed by a for loop");
    VEC_FOR (variable, &directive.regrouped)
        (*variable)->in_reduction = true;
    Stmt *loop = parse_statement(p);
    VEC_FOR (variable, &directive.regrouped)
        (*variable)->in_reduction = false;
    return loop;
}

/* pragma: start-of-pragma "omp" "simd" simd */
Stmt *parse_pragma(Parser *p)
{
    cursor_next(p);
    cursor_expect(p, "omp");
    Loc loc = p->token->loc;
    if (cursor_accept(p, "simd"))
        return parse_simd(p, loc);
    if (p->token->kind != TOKEN_NAME)
        cursor_fail(p, "an OpenMP directive");
    FAIL_AT(p, loc, "the OpenMP directive '%s' is not supported", p->token->text);
}

static bool is_reduction_variable(const Expr *target)
{
    while (target->kind == EXPR_OBJECT ||
           (target->kind == EXPR_OPERATION && target->op == IR_PTRADD))
        target = target->operands[0];
    return target->kind == EXPR_ADDRESS && target->symbol->in_reduction;
}

/* Whether the value of `x` is made of its operands' in a way that a sum or product can pass. */
static bool passes_terms(const Expr *x)
{
    if (x->kind == EXPR_OPERATION)
        return expr_can_regroup(x) || x->op == IR_FNEG || x->op == IR_FPEXT || x->op == IR_FPTRUNC;
    return x->kind == EXPR_ASSIGN || x->kind == EXPR_SEQUENCE || x->kind == EXPR_SHARED ||
           x->kind == EXPR_CHOICE;
}

static bool is_operation(const Expr *x, IrOp op)
{
    return x->kind == EXPR_OPERATION && x->op == op;
}

/* A sum inside a factor is a leaf's own business, and so is an assignment to something else. */
static bool belongs_to_update(const Expr *parent, const Expr *x)
{
    if (!type_is_float(x->type) || (x->kind == EXPR_ASSIGN && parent->kind != EXPR_SEQUENCE))
        return false;
    return !is_operation(parent, IR_FMUL) ||
           !(is_operation(x, IR_FADD) || is_operation(x, IR_FSUB));
}

void pragma_note_assignment(Parser *p, const Expr *target, Expr *assignment)
{
    if (!type_is_float(target->type) || !is_reduction_variable(target))
        return;
    Exprs work = {0};
    Map seen = {0};
    VEC_PUSH(p->arena, &work, assignment);
    while (work.count) {
        Expr *x = VEC_POP(&work);
        if (x->kind == EXPR_CALL && x->expansion)
            x = x->expansion;
        void **mark = map_slot(p->arena, &seen, &x, sizeof x);
        if (*mark || !passes_terms(x))
            continue;
        *mark = x;
        if (expr_can_regroup(x))
            x->flags |= IR_REASSOC | IR_CONTRACT;
        for (size_t i = 0; i < COUNT_OF(x->operands) && x->operands[i]; i++)
            if (belongs_to_update(x, x->operands[i]))
                VEC_PUSH(p->arena, &work, x->operands[i]);
    }
}
