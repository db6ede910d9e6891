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

void openmp_note_assignment(Parser *p, const Expr *target, Expr *assignment)
{
    const Symbol *symbol = openmp_updated_symbol(target);
    if (!type_is_arithmetic(target->type) || !symbol || !symbol->in_reduction)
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
        x->flags &= (uint8_t)~IR_NSW;
        if (expr_can_regroup(x))
            x->flags |= IR_REASSOC | IR_CONTRACT;
        for (size_t i = 0; i < COUNT_OF(x->operands) && x->operands[i]; i++)
            if (belongs_to_update(x, x->operands[i]))
                VEC_PUSH(p->arena, &work, x->operands[i]);
    }
}
