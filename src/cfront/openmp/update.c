/* The assignments that update a reduction variable. Their float operations may be regrouped, and
 * their integer ones wrap, as a partial result can overflow where the whole does not. */
#include "cfront/parse/parser.h"

Symbol *openmp_updated_symbol(const Expr *target)
{
    while (target->kind == EXPR_OBJECT ||
           (target->kind == EXPR_OPERATION && target->op == IR_PTRADD))
        target = target->operands[0];
    return target->kind == EXPR_ADDRESS ? target->symbol : NULL;
}

/* Whether the value of `x` is made of its operands' in a way that a sum or product can pass. */
static bool passes_terms(const Expr *x)
{
    if (x->kind == EXPR_OPERATION && type_is_integer(x->type))
        return x->op == IR_ADD || x->op == IR_SUB || x->op == IR_MUL;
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
    if (x->kind == EXPR_ASSIGN && parent->kind != EXPR_SEQUENCE)
        return false;
    if (type_is_integer(parent->type))
        return type_is_integer(x->type) && x->kind != EXPR_SHARED &&
               (parent->kind != EXPR_OPERATION ||
                is_operation(parent, IR_MUL) == is_operation(x, IR_MUL));
    if (!type_is_float(x->type))
        return false;
    return !is_operation(parent, IR_FMUL) ||
           !(is_operation(x, IR_FADD) || is_operation(x, IR_FSUB));
}

static bool reads(const Expr *x, const Symbol *symbol)
{
    while (x->kind == EXPR_SHARED || x->kind == EXPR_OBJECT ||
           (x->kind == EXPR_OPERATION && x->op == IR_PTRADD))
        x = x->operands[0];
    return x->kind == EXPR_ADDRESS && x->symbol == symbol;
}

static Expr *expanded(Expr *x)
{
    return x->kind == EXPR_CALL && x->expansion ? x->expansion : x;
}

/* Only the way from the variable to its new value may be regrouped, and not a term's own sums.
 * `parts` has each expression before its operands. */
static void allow_regrouping(Parser *p, const Symbol *symbol, Exprs parts)
{
    Map on_the_way = {0};
    while (parts.count) {
        Expr *x = VEC_POP(&parts);
        bool is_step = false;
        for (size_t i = 0; i < COUNT_OF(x->operands) && x->operands[i]; i++) {
            const Expr *operand = expanded(x->operands[i]);
            is_step |= reads(operand, symbol) || map_get(&on_the_way, &operand, sizeof operand);
        }
        if (is_step)
            *map_slot(p->arena, &on_the_way, &x, sizeof x) = x;
        if (expr_can_regroup(x))
            x->flags |= is_step ? IR_REASSOC | IR_CONTRACT : x->op == IR_FMUL ? IR_CONTRACT : 0;
    }
}

static Expr *value_of(Expr *x)
{
    while (x->kind == EXPR_SHARED || x->kind == EXPR_ASSIGN ||
           (x->kind == EXPR_SEQUENCE && x->operands[1]))
        x = x->operands[x->kind != EXPR_SHARED];
    return x;
}

/* Each part of a complex sum is a sum of its own. */
static void allow_complex_sum(const Symbol *symbol, Expr *assignment)
{
    const Expr *number = value_of(assignment);
    for (size_t i = 0; number->kind == EXPR_COMPLEX && i < 2; i++) {
        Expr *sum = value_of(number->operands[i]);
        if (expr_can_regroup(sum) && (sum->op == IR_FADD || sum->op == IR_FSUB) &&
            (reads(sum->operands[0], symbol) || reads(sum->operands[1], symbol)))
            sum->flags |= IR_REASSOC | IR_CONTRACT;
    }
}

void openmp_note_assignment(Parser *p, const Expr *target, Expr *assignment)
{
    const Symbol *symbol = openmp_updated_symbol(target);
    if (!type_is_arithmetic(type_real(target->type)) || !symbol || !symbol->in_reduction)
        return;
    if (type_is_complex(target->type)) {
        allow_complex_sum(symbol, assignment);
        return;
    }
    Exprs work = {0}, parts = {0};
    Map seen = {0};
    VEC_PUSH(p->arena, &work, assignment);
    while (work.count) {
        Expr *x = expanded(VEC_POP(&work));
        void **mark = map_slot(p->arena, &seen, &x, sizeof x);
        if (*mark || !passes_terms(x))
            continue;
        *mark = x;
        x->flags &= (uint8_t)~IR_NSW;
        VEC_PUSH(p->arena, &parts, x);
        for (size_t i = 0; i < COUNT_OF(x->operands) && x->operands[i]; i++)
            if (belongs_to_update(x, x->operands[i]))
                VEC_PUSH(p->arena, &work, x->operands[i]);
    }
    allow_regrouping(p, symbol, parts);
}
