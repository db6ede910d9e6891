/* Reduction identifiers: the built-in ones, and `declare reduction`. */
#include "cfront/openmp/construct.h"

#include "cfront/regions.h"
#include "cfront/tree/spell.h"

#include <math.h>
#include <string.h>

enum { LARGEST_SEARCHED = 4096 /* bytes */ };

typedef struct Combiner {
    const char *name;
    const char *sign; /* C's operator; a comparison picks the new value if it holds */
    /* Whose neutral value a copy starts with. IR_CONST if it takes no floats. */
    IrOp signed_op, unsigned_op, float_op;
    bool regroups;
} Combiner;

static const Combiner combiners[] = {
    {"+", "+", IR_ADD, IR_ADD, IR_FADD, true},
    {"-", "+", IR_ADD, IR_ADD, IR_FADD, true},
    {"*", "*", IR_MUL, IR_MUL, IR_FMUL, true},
    {"&", "&", IR_AND, IR_AND, IR_CONST, false},
    {"|", "|", IR_OR, IR_OR, IR_CONST, false},
    {"^", "^", IR_XOR, IR_XOR, IR_CONST, false},
    {"&&", "&&", IR_MUL, IR_MUL, IR_FMUL, false},
    {"||", "||", IR_ADD, IR_ADD, IR_FADD, false},
    {"min", "<", IR_SMIN, IR_UMIN, IR_LESSER, false},
    {"max", ">", IR_SMAX, IR_UMAX, IR_GREATER, false},
};

/* The declarations of one name that are in scope, latest first. */
typedef struct Declared {
    const CType *type;
    Reducer reducer;
    unsigned scope;
    const struct Declared *earlier;
} Declared;

static const Combiner *find_combiner(const Token *name)
{
    for (size_t i = 0; i < COUNT_OF(combiners); i++)
        if (token_is(name, combiners[i].name))
            return &combiners[i];
    return NULL;
}

static const Declared *find_declared(const Parser *p, const Token *name, const CType *type)
{
    const Declared *declared = scope_find(&p->reducers, name->text);
    while (declared && !type_compatible_unqualified(declared->type, type))
        declared = declared->earlier;
    return declared;
}

const Token *omp_parse_reducer_name(Parser *p)
{
    if (!token_is_identifier(p, p->token) && !find_combiner(p->token))
        cursor_fail(p, "a reduction operator");
    return cursor_next(p);
}

Reducer omp_find_reducer(Parser *p, const Token *name, const CType *type, Loc loc)
{
    const Declared *declared = find_declared(p, name, type);
    if (declared)
        return declared->reducer;
    const Combiner *combiner = find_combiner(name);
    if (!combiner && !scope_find(&p->reducers, name->text))
        FAIL_AT(p, name->loc, "the OpenMP reduction '%s' is not declared", name->text);
    const CType *real = type_real(type);
    if (!combiner || !type_is_arithmetic(real) ||
        (type_is_float(real) && combiner->float_op == IR_CONST) ||
        (type_is_complex(type) && !combiner->regroups))
        FAIL_AT(p, loc, "the OpenMP reduction '%s' does not take '%s'", name->text,
                spell_type(p->arena, type));
    return (Reducer){.built_in = combiner};
}

bool omp_order_matters(Reducer reducer, const CType *type)
{
    return !reducer.built_in || type_is_float(type_real(type));
}

bool omp_is_sum(Reducer reducer)
{
    return reducer.built_in && strcmp(reducer.built_in->sign, "+") == 0;
}

bool omp_may_regroup(Reducer reducer)
{
    return !reducer.built_in || reducer.built_in->regroups;
}

static void call_with(const Code *c, Symbol *function, Expr *first, Expr *second)
{
    code_run(c, code_call(c, function,
                          CODE_LIST(expr_address(c->at, first), expr_address(c->at, second))));
}

void omp_initialize(const Code *c, Reducer reducer, Expr *copy, Expr *original)
{
    const Combiner *combiner = reducer.built_in;
    if (!combiner) {
        call_with(c, reducer.initialize, copy, original);
        return;
    }
    if (type_is_complex(copy->type) || copy->type->kind == TYPE_LDOUBLE) {
        IrOp op = combiner->float_op;
        double neutral = op == IR_FADD     ? -0.0
                         : op == IR_FMUL   ? 1
                         : op == IR_LESSER ? INFINITY
                                           : -INFINITY;
        code_set(
            c, copy,
            check_cast(c->at, expr_float(c->at, type_basic(TYPE_DOUBLE), neutral), copy->type));
        return;
    }
    const CType *type = type_basic(copy->type->kind == TYPE_BOOL ? TYPE_UCHAR : copy->type->kind);
    IrOp op = type_is_float(type)    ? combiner->float_op
              : type_is_signed(type) ? combiner->signed_op
                                     : combiner->unsigned_op;
    const char *name = arena_format(c->at.arena, REGIONS_NEUTRAL ".%d", type->kind);
    code_set(c, copy, CODE_CALL(c, type, name, code_long(c, op)));
}

void omp_combine(const Code *c, Reducer reducer, Expr *out, Expr *in)
{
    if (!reducer.built_in) {
        call_with(c, reducer.combine, out, in);
        return;
    }
    const char *sign = reducer.built_in->sign;
    if (check_find_operator(sign, strlen(sign))->kind == OPERATOR_COMPARISON) {
        code_set(c, out, code_choice(c, code_binary(c, in, sign, out), in, out));
        return;
    }
    Expr *combined = code_binary(c, out, sign, in);
    combined->flags &= (uint8_t)~IR_NSW;
    code_set(c, out, combined);
}

/* Declarations */

/* initial-value: "omp_priv" "=" initializer | expression */
static void parse_initial_value(const Code *c, const Item *copy)
{
    Parser *p = c->p;
    if (!cursor_at(p, copy->symbol->name) || !token_is(p->token + 1, "=")) {
        code_run(c, check_value(c->at, parse_assignment(p)));
        return;
    }
    p->token += 2;
    Symbol *value = code_symbol(c, copy->symbol->type);
    code_add(c, parse_object_value(p, value));
    code_set(c, copy->copy, expr_symbol(c->at, value));
}

/* initializer-clause: ["initializer" "(" initial-value ")"]. Without it a copy starts as zeros. */
static void parse_initializer_clause(const Code *c, const Item *copy)
{
    Stmt *clear = new_statement(c->p, STMT_INITIALIZE, c->at.loc, NULL);
    clear->symbol = code_symbol(c, copy->symbol->type);
    clear->symbol->initializer = ARENA_NEW(c->at.arena, Initializer);
    code_add(c, clear);
    code_set(c, copy->copy, expr_symbol(c->at, clear->symbol));
    if (!cursor_accept(c->p, "initializer"))
        return;
    cursor_expect(c->p, "(");
    parse_initial_value(c, copy);
    cursor_expect(c->p, ")");
}

static void parse_combiner(const Code *c, const Item *out)
{
    (void)out;
    code_run(c, check_value(c->at, parse_expression(c->p)));
}

/* Makes a function of two pointers. In the parsed code, `names` are the very objects that they
 * point to, as a construct's variables are its copies. */
static Symbol *parse_function(Parser *p, const CType *type, const char *const names[2],
                              void (*parse)(const Code *c, const Item *first))
{
    Code c = code_new(p, p->token->loc);
    Prototype *prototype = ARENA_NEW(p->arena, Prototype);
    Symbol *function = scope_new_symbol(
        p, SYMBOL_FUNCTION, arena_format(p->arena, "%s.%u", names[0], p->reducer_functions++),
        type_function(p->arena, type_basic(TYPE_VOID), prototype), c.at.loc);
    function->defined = true;
    function->body = c.block;
    function->end = c.at.loc;

    Symbol *outer_function = p->function;
    Construct *construct = p->construct = ARENA_NEW(p->arena, Construct);
    *construct = (Construct){.depth = p->constructs + 1, .before = c};
    p->function = function;
    scope_open(p);
    p->closed_scope = p->scope;
    for (unsigned i = 0; i < 2; i++) {
        VEC_PUSH(p->arena, &prototype->params, code_symbol(&c, type_pointer(p->arena, type)));
        Symbol *name = scope_new_symbol(p, SYMBOL_LOCAL, names[i], type, c.at.loc);
        scope_declare(p, name);
        omp_add_item(construct, name, c.at.loc, SHARING_FIRST)->copy =
            check_unary(c.at, '*', expr_symbol(c.at, prototype->params.items[i]));
    }
    parse(&c, construct->items.items[0]);
    p->closed_scope = 0;
    scope_close(p);
    p->function = outer_function;
    return function;
}

/* A large type is not searched: it stays in memory anyway. */
static bool may_hold_pointer(const CType *type)
{
    if (type->kind == TYPE_POINTER || type_size(type) > LARGEST_SEARCHED)
        return true;
    if (type->kind == TYPE_ARRAY)
        return may_hold_pointer(type->base);
    if (type_is_record(type) && type_size(type) >= sizeof(void *))
        VEC_FOR (member, &type->tag->members)
            if (type_is_complete(member->type) && may_hold_pointer(member->type))
                return true;
    return false;
}

/* Whether these tokens do more with omp_priv than to assign it. */
static bool uses_own_copy(const Token *token, const Token *end)
{
    for (; token < end; token++)
        if (token_is(token, "omp_priv") && !token_is(token + 1, "="))
            return true;
    return false;
}

static void check_declarable(Parser *p, const Token *name, const CType *type, Loc loc)
{
    const Declared *old = find_declared(p, name, type);
    if (!type_is_complete(type) || type->kind == TYPE_ARRAY || type->qualifiers)
        FAIL_AT(p, loc, "a reduction cannot be declared for '%s'", spell_type(p->arena, type));
    if ((old && old->scope == p->scope) || (find_combiner(name) && type_is_arithmetic(type)))
        FAIL_AT(p, loc, "the OpenMP reduction '%s' is declared for '%s' already", name->text,
                spell_type(p->arena, type));
}

static void declare_for(Parser *p, const Token *name, const CType *type)
{
    static const char *const combining[] = {"omp_out", "omp_in"};
    static const char *const starting[] = {"omp_priv", "omp_orig"};
    Declared declared = {type, .scope = p->scope, .earlier = scope_find(&p->reducers, name->text)};
    declared.reducer.combine = parse_function(p, type, combining, parse_combiner);
    cursor_expect(p, ")");
    const Token *clause = p->token;
    declared.reducer.initialize = parse_function(p, type, starting, parse_initializer_clause);
    declared.reducer.cannot_move = uses_own_copy(clause, p->token) && may_hold_pointer(type);
    scope_bind(p, &p->reducers, name->text, arena_copy(p->arena, &declared, sizeof declared));
}

/* declare-reduction: "(" name ":" type-name {"," type-name} ":" expression ")" initializer-clause
 * The expressions are read again for each type. */
void omp_parse_declare_reduction(Parser *p)
{
    cursor_expect(p, "(");
    const Token *name = omp_parse_reducer_name(p);
    cursor_expect(p, ":");
    VEC(const CType *) types = {0};
    do
        VEC_PUSH(p->arena, &types, parse_type_name(p));
    while (cursor_accept(p, ","));
    cursor_expect(p, ":");

    const Token *start = p->token;
    Construct *construct = p->construct;
    Region *region = p->region;
    p->region = NULL;
    VEC_FOR (type, &types) {
        p->token = start;
        check_declarable(p, name, *type, name->loc);
        declare_for(p, name, *type);
    }
    p->construct = construct;
    p->region = region;
    if (p->token->kind != TOKEN_PRAGMA_END)
        cursor_fail(p, "'initializer'");
    cursor_next(p);
}
