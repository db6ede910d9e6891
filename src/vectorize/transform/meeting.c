/* Counts a loop whose two counters go towards each other, by the gap between them.
 *
 *     while (lo < hi) lo++, hi--;        for (gap = hi - lo; gap > 0; gap -= 2) lo++, hi--;
 *
 * The gap is exact as an unsigned number if they begin in order, which is checked, and neither can
 * wrap in the step that ends the loop. */
#include "vectorize/transform/transform.h"

enum { LONGEST_STEP = 1 << 16 };

/* The phi that `next` is the update of, if that moves by a constant; else NULL. */
static IrValue *counter_before(const Transform *t, const IrValue *next, int64_t *step)
{
    IR_FOR_PHIS (phi, t->loop->header) {
        Step own;
        if (ir_phi_value(phi, t->loop->latch) != next ||
            !induction_known(t->root->inductions, phi, &own) || own.factor ||
            own.scale > LONGEST_STEP || own.scale < -LONGEST_STEP)
            continue;
        *step = own.scale;
        return phi;
    }
    return NULL;
}

static IrValue *as_number(IrBuilder *b, IrValue *value)
{
    return value->type == IR_PTR ? ir_cast(b, IR_PTRTOINT, IR_I64, value) : value;
}

bool transform_count_gap(Transform *t)
{
    IrValue *branch = t->loop->latch->last;
    const IrValue *test = branch->op == IR_CONDBR ? branch->operands[0] : NULL;
    if (!test || test->op != IR_ICMP || t->root->inductions->counter.value)
        return false;
    bool stays = branch->blocks[0] == t->loop->header;
    IrPredicate order = stays ? test->predicate : ir_invert_predicate(IR_ICMP, test->predicate);
    unsigned side = (order & IR_NE) == IR_GT;
    order = side ? ir_swap_predicate(order) : order;
    const IrValue *low = test->operands[side], *high = test->operands[!side];
    int64_t rise = 0, fall = 0;
    IrValue *lo = counter_before(t, low, &rise), *hi = counter_before(t, high, &fall);
    if (!lo || !hi || (order & IR_NE) != IR_LT || rise <= 0 || fall >= 0 || ir_bits(lo->type) < 32)
        return false;
    bool cannot_wrap = lo->type == IR_PTR
                           ? !(order & IR_SIGNED)
                           : (order & IR_SIGNED && low->flags & high->flags & IR_NSW &&
                              low->operands[0] == lo && high->operands[0] == hi) ||
                                 (rise == 1 && fall == -1 && !(order & IR_EQ));
    t->checks.ignores_steps = true;
    if (!cannot_wrap ||
        !predicates_add(&t->predicates, t->nest,
                        (Predicate){PREDICATE_RANGE, lo, hi, .comparison = order}) ||
        !transform_version(t))
        return false;
    IrValue *first = as_number(&t->b, ir_phi_value(lo, t->loop->preheader));
    first = ir_binary(&t->b, IR_SUB, as_number(&t->b, ir_phi_value(hi, t->loop->preheader)), first);
    IrValue *gap = ir_phi(t->loop->header, first->type, branch->loc);
    IrBuilder b = ir_builder_before(branch);
    IrValue *closing = ir_const(b.function, gap->type, (IrBits)(rise - fall));
    ir_phi_add(gap, first, t->loop->preheader);
    ir_phi_add(gap, ir_binary(&b, IR_SUB, gap, closing), t->loop->latch);
    IrPredicate goes_on = IR_GT | (order & IR_EQ);
    branch->operands[0] =
        ir_compare(&b, stays ? goes_on : ir_invert_predicate(IR_ICMP, goes_on), gap, closing);
    transform_finish(t);
    return true;
}
