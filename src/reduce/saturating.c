/* Terms that are not negative only ever push a sum up, so it can be limited once, at the end. */
#include "reduce/recurrence.h"

#include "analysis/range.h"

static const IrValue *unextended(const IrValue *value)
{
    return value->op == IR_ZEXT ? value->operands[0] : value;
}

/* What `sum` adds to the phi, which it may have extended; NULL if it is no such sum. */
static IrValue *term_of(const Recurrence *r, const IrValue *sum)
{
    for (unsigned side = 0; side < 2 && sum->op == IR_ADD; side++)
        if (unextended(sum->operands[side]) == r->phi)
            return sum->operands[!side];
    return NULL;
}

/* `min(phi + term, cap)`, where the addition cannot wrap. */
static IrValue *limited_term(Recurrence *r, const IrValue *next)
{
    const IrValue *least = next->op == IR_TRUNC ? next->operands[0] : next;
    if ((least->op != IR_UMIN && least->op != IR_SMIN) || least->operands[1]->op != IR_CONST)
        return NULL;
    IrValue *term = term_of(r, least->operands[0]);
    IrSigned cap = (IrSigned)least->operands[1]->bits,
             start = range_as(range_of(r->start), r->phi->type, false).hi;
    r->cap = least->operands[1];
    return term && (start <= cap || !r->guards.count) && r->cap->bits <= ir_ones(r->phi->type) &&
                   (cap > start ? cap : start) + range_as(range_of(term), term->type, false).hi <=
                       range_whole(ir_bits(least->type), least->op == IR_SMIN).hi
               ? term
               : NULL;
}

static bool is_complement(const IrValue *value, const IrValue *x)
{
    unsigned side = value->op == IR_SUB;
    return (value->op == IR_XOR || value->op == IR_SUB) && value->operands[side] == x &&
           ir_is_const(value->operands[!side], ~(IrBits)0);
}

/* Whether `x predicate y` says that `sum` does not fit the type of `kept`, which is its low bits.
 */
static bool is_overflow(IrPredicate predicate, const IrValue *x, const IrValue *y,
                        const IrValue *sum, const IrValue *kept)
{
    const IrValue *a = sum->operands[0], *b = sum->operands[1];
    if (sum != kept)
        return predicate == IR_NE && x == sum && y->op == IR_ZEXT && y->operands[0] == kept &&
               unextended(a)->type == kept->type && unextended(b)->type <= kept->type;
    return predicate == IR_LT &&
           ((x == sum && (y == a || y == b)) || (y == a && is_complement(x, b)) ||
            (y == b && is_complement(x, a)));
}

/* `overflows ? all ones : phi + term` */
static IrValue *checked_term(Recurrence *r, const IrValue *select)
{
    if (select->op != IR_SELECT || select->operands[0]->op != IR_ICMP)
        return NULL;
    unsigned when = ir_is_const(select->operands[1], ~(IrBits)0);
    const IrValue *test = select->operands[0], *kept = select->operands[1 + when];
    const IrValue *sum = kept->op == IR_TRUNC ? kept->operands[0] : kept;
    IrPredicate predicate = when ? test->predicate : ir_invert_predicate(IR_ICMP, test->predicate);
    IrValue *term = term_of(r, sum);
    r->cap = select->operands[2 - when];
    return term && ir_is_const(r->cap, ~(IrBits)0) &&
                   (is_overflow(predicate, test->operands[0], test->operands[1], sum, kept) ||
                    is_overflow(ir_swap_predicate(predicate), test->operands[1], test->operands[0],
                                sum, kept))
               ? term
               : NULL;
}

bool recurrence_as_saturating(Recurrences *recurrences, Recurrence *r)
{
    IrValue *term = NULL, *next = r->update;
    if (next->op == IR_SELECT && !recurrence_sources(recurrences, next->operands[0]) &&
        (next->operands[1] == r->phi || next->operands[2] == r->phi)) {
        bool when = next->operands[2] == r->phi;
        VEC_PUSH(recurrences->arena, &r->guards, (Guard){next->operands[0], when});
        next = next->operands[2 - when];
    }
    if (ir_is_int(r->type) && r->bits <= 32)
        term = next->op == IR_SELECT ? checked_term(r, next) : limited_term(r, next);
    if (!term || term->type > IR_I64 || recurrence_sources(recurrences, term) ||
        !range_fits(range_of(term), term->type, 32, false)) {
        r->cap = NULL;
        r->guards.count = 0;
        return false;
    }
    VEC_PUSH(recurrences->arena, &r->leaves, (Leaf){.value = term, .weight = 1});
    r->form = RECURRENCE_FOLD;
    r->kind = kind_of(IR_ADD);
    r->type = IR_I64;
    r->bits = 64;
    return true;
}
