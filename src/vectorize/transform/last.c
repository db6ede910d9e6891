/* Peels the last iteration of a loop that goes round a ring. In the others the next index does not
 * wrap, and so has a step.
 *
 *     for (i < n) s += f(a[i], a[(i + 1) % n]);     for (i < n - 1) s += f(a[i], a[i + 1]);
 *                                                   s += f(a[n - 1], a[0]);
 *
 * The counter steps by one from below its bound. So the latch finds it below that in each iteration
 * but the last, and equal to it there. */
#include "vectorize/transform/transform.h"

#include "analysis/range.h"
#include "opt/edit.h"
#include "opt/loop_edit.h"

enum { LARGEST_LOOP = 200 };

/* An instruction, and what it is in the other iterations and in the last. */
typedef struct {
    IrValue *value, *becomes[2];
} Wrap;

typedef VEC(Wrap) Wraps;

static bool is_natural(const IrValue *value)
{
    IrBits bounds[2];
    range_bounds_of(value, true, bounds);
    return ir_sign_extend(value->type, bounds[0]) >= 0;
}

static bool is_remainder(const Counter *counter, const IrValue *value)
{
    if ((value->op != IR_SREM && value->op != IR_UREM) || value->operands[0] != counter->value ||
        value->operands[1] != counter->bound)
        return false;
    return counter->predicate == (IR_LT | IR_SIGNED)
               ? is_natural(counter->value)
               : counter->predicate == IR_LT && value->op == IR_UREM;
}

/* The operand that a select takes in the last iteration and in no other; else 0. */
static unsigned last_arm(const Counter *counter, const IrValue *select)
{
    const IrValue *test = select->op == IR_SELECT ? select->operands[0] : NULL;
    if (!test || test->op != IR_ICMP)
        return 0;
    for (unsigned side = 0; side < 2; side++) {
        const IrValue *x = test->operands[side], *y = test->operands[!side];
        bool is_at_bound = x == counter->value && y == counter->bound;
        bool is_before_it = x == edit_without(counter->value, IR_ADD, 1) &&
                            edit_without(y, IR_ADD, ir_ones(y->type)) == counter->bound;
        if ((is_at_bound || is_before_it) && (test->predicate == IR_EQ || test->predicate == IR_NE))
            return test->predicate == IR_EQ ? 1 : 2;
        if (is_at_bound && !side && test->predicate == counter->predicate)
            return 2;
        if (is_at_bound && !side &&
            test->predicate == ir_invert_predicate(IR_ICMP, counter->predicate))
            return 1;
    }
    return 0;
}

static Wraps find_wraps(const Transform *t)
{
    const Counter *counter = &t->root->inductions->counter;
    Wraps wraps = {0};
    VEC_FOR (block, &t->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            unsigned arm = last_arm(counter, value);
            if (is_remainder(counter, value))
                VEC_PUSH(
                    t->survey->arena, &wraps,
                    (Wrap){value, {counter->value, ir_const(t->survey->function, value->type, 0)}});
            else if (arm && value->operands[3 - arm] == counter->value)
                VEC_PUSH(t->survey->arena, &wraps,
                         (Wrap){value, {counter->value, value->operands[arm]}});
        }
    return wraps;
}

/* Runs one iteration from `state`, which has a value for each phi, and goes on at `exit`. */
static void add_last(Transform *t, Wraps wraps, IrValue *const *state, IrBuilder *b, IrBlock *exit)
{
    IrClone clone = {.from = b->function, .to = b->function};
    transform_run_copy(b, &clone, t->loop);
    IrBlock *header = ir_cloned_block(&clone, t->loop->header);
    IrValue *branch = ir_cloned_block(&clone, t->loop->latch)->last;
    branch->operands[0] = ir_const(b->function, IR_I1, branch->blocks[0] != header);
    IR_FOR_PHIS (phi, header)
        phi->operands[phi->blocks[0] == branch->block] = *state++;
    VEC_FOR (wrap, &wraps)
        ir_replace(ir_cloned(&clone, wrap->value), ir_cloned(&clone, wrap->becomes[1]));
    ir_br(b, exit);
}

bool transform_peel_last(Transform *t)
{
    const Counter *counter = &t->root->inductions->counter;
    if (!counter->value || counter->step != 1 || t->root->count ||
        (counter->predicate != IR_NE && (counter->predicate & ~IR_SIGNED) != IR_LT) ||
        loop_edit_size(t->loop) > LARGEST_LOOP)
        return false;
    Wraps wraps = find_wraps(t);
    if (!wraps.count || !transform_count(t, t->root))
        return false;
    /* It has no phis, so any copy can lead to it. */
    IrBlock *exit = loop_edit_split_exit(t->loop);
    if (!transform_version(t))
        return false;
    IrValues starts = {0}, ends = {0};
    IR_FOR_PHIS (phi, t->loop->header) {
        VEC_PUSH(t->survey->arena, &starts, ir_phi_value(phi, t->loop->preheader));
        VEC_PUSH(t->survey->arena, &ends, ir_phi_value(phi, t->loop->latch));
    }
    Join last = join_new(&t->b, starts.count);
    IrValue *others = flow_add(&t->b, t->checks.counts[0], -1);
    join_jump_if(&t->b, ir_compare(&t->b, IR_EQ, others, flow_number(&t->b, 0)), true, &last,
                 starts.items);
    IrBuilder after = t->b;
    after.block = loop_edit_split_exit(t->loop);
    ir_remove(after.block->last);
    add_last(t, wraps, join_fall(&after, &last, ends.items), &after, exit);
    loop_edit_recount(t->loop, flow_number(&t->b, 0), others);
    VEC_FOR (wrap, &wraps)
        ir_replace(wrap->value, wrap->becomes[0]);
    transform_finish(t);
    return true;
}
