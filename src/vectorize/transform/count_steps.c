/* A loop in the middle of a nest that goes in steps of a run-time size gets a count, by one
 * division ahead of the nest. Only then can the loops around it be reordered or go into lanes.
 *
 *     for (r) for (c = 0; c < n; c += size) for (k) ...
 *     for (r) for (g = 0, c = 0; g < (n - 1) / size + 1; g++, c += size) for (k) ...
 *
 * The number of a step, `(first + c) / size`, is then counted too. */
#include "vectorize/transform/transform.h"

#include "opt/loop_edit.h"

/* The loop goes round while `start` plus a multiple of `size` compares so with `bound`. */
typedef struct {
    IrValue *phi, *start, *size, *bound;
    IrPredicate predicate;
} Steps;

static bool find_steps(const Transform *t, const Loop *loop, Steps *steps)
{
    const IrValue *branch = loop->latch->last;
    const IrValue *test = branch->op == IR_CONDBR ? branch->operands[0] : NULL;
    if (!test || test->op != IR_ICMP || loop_exits(t->survey->arena, loop).count != 1)
        return false;
    unsigned side = loop_is_invariant(loop, test->operands[0]);
    IrPredicate predicate = side ? ir_swap_predicate(test->predicate) : test->predicate;
    if (branch->blocks[0] != loop->header)
        predicate = ir_invert_predicate(IR_ICMP, predicate);
    const IrValue *next = test->operands[side];
    if (next->op != IR_ADD || !(next->flags & IR_NSW) || ir_bits(next->type) > 64 ||
        (predicate != (IR_LT | IR_SIGNED) && predicate != (IR_LE | IR_SIGNED)))
        return false;
    unsigned own = loop_is_invariant(loop, next->operands[0]);
    IrValue *phi = next->operands[own];
    if (phi->op != IR_PHI || phi->block != loop->header || ir_phi_value(phi, loop->latch) != next)
        return false;
    *steps = (Steps){phi, ir_phi_value(phi, loop->preheader), next->operands[!own],
                     test->operands[!side], predicate};
    return loop_is_invariant(t->loop, steps->start) && loop_is_invariant(t->loop, steps->size) &&
           loop_is_invariant(t->loop, steps->bound);
}

/* The first iteration runs in any case. */
static IrValue *count_of(IrBuilder *b, const Steps *steps)
{
    IrValue *room =
        flow_add(b, flow_subtract(b, steps->bound, steps->start), -!(steps->predicate & IR_EQ));
    IrValue *more = ir_resize(b, IR_I64, ir_binary(b, IR_UDIV, room, steps->size), false);
    return ir_select(b, ir_compare(b, steps->predicate, steps->start, steps->bound),
                     flow_add(b, more, 1), flow_number(b, 1));
}

/* What `x` is in the first iteration, if it is the phi plus an invariant and cannot wrap. */
static IrValue *first_of(IrBuilder *b, const Loop *loop, const Steps *steps, IrValue *x)
{
    for (unsigned side = 0; x->op == IR_ADD && x->flags & IR_NSW && side < 2; side++)
        if (x->operands[side] == steps->phi && loop_is_invariant(loop, x->operands[!side]))
            return ir_binary(b, IR_ADD, steps->start, x->operands[!side]);
    return x == steps->phi ? steps->start : NULL;
}

/* A quotient rounds towards zero, and so stands still for one step where it passes that. */
static void count_quotient(const Loop *loop, const Steps *steps, IrValue *number, IrValue *quotient)
{
    IrBuilder before = ir_builder_before(loop->preheader->last), b = ir_builder_before(quotient);
    IrValue *x = quotient->operands[0], *first = first_of(&before, loop, steps, x);
    if (!first)
        return;
    IrValue *zero = ir_const(b.function, x->type, 0);
    IrValue *whole = ir_binary(&before, IR_SDIV, first, steps->size);
    IrValue *rest = flow_subtract(&before, first, ir_binary(&before, IR_MUL, whole, steps->size));
    IrValue *has_passed =
        ir_binary(&b, IR_AND, flow_less(&before, rest, zero), flow_less(&b, zero, x));
    IrValue *counted = ir_binary(&b, IR_ADD, whole, ir_resize(&b, x->type, number, false));
    ir_replace(quotient, flow_subtract(&b, counted, ir_resize(&b, x->type, has_passed, false)));
}

bool transform_count_steps(Transform *t)
{
    if (!transform_is_straight(t))
        return false;
    VEC_FOR (level, &t->nest->levels) {
        const Loop *loop = (*level)->loop;
        Steps steps;
        if (!(*level)->depth || !loop->children.count || (*level)->inductions->counter.value ||
            !find_steps(t, loop, &steps))
            continue;
        Predicate rises = {PREDICATE_RANGE, steps.size,
                           ir_const(t->survey->function, steps.size->type, 0),
                           .comparison = IR_GT | IR_SIGNED};
        t->checks.ignores_steps = true;
        if (!predicates_add(&t->predicates, t->nest, rises) || !transform_version(t))
            return false;
        IrValue *number = loop_edit_recount(loop, flow_number(&t->b, 0), count_of(&t->b, &steps));
        VEC_FOR (block, &loop->blocks)
            IR_FOR_VALUES (value, *block)
                if (value->op == IR_SDIV && value->operands[1] == steps.size)
                    count_quotient(loop, &steps, number, value);
        transform_finish(t);
        return true;
    }
    return false;
}
