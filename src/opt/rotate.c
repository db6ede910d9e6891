/* Turns `while (test) body` into `if (test) do body while (test)`, by peeling the header alone. The
 * old header, with the source position of the loop, becomes the latch. Two bounds on one counter,
 * as in `i < n && i < m`, become one. */
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "opt/variables.h"

enum { LARGEST_HEADER = 64, TEST_SEARCH_DEPTH = 4, ADDRESS_SEARCH_DEPTH = 6 };

/* Whether only a store could change `value` during the loop, as with a bound `a->rows[i + 1]`. */
static bool stays_unless_stored(const Loop *loop, const IrValue *value, unsigned depth)
{
    if (loop_is_invariant(loop, value))
        return true;
    if (depth == 0 || !(edit_is_movable(value) || edit_is_plain_access(value)))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!stays_unless_stored(loop, value->operands[i], depth - 1))
            return false;
    return true;
}

/* Whether `value` is computed from phis and bounds alone, as a counter's test is. */
static bool ignores_data(const Loop *loop, const IrValue *value, unsigned depth)
{
    if (loop_is_invariant(loop, value) || (value->op == IR_PHI && value->block == loop->header))
        return true;
    if (value->op == IR_LOAD && !ir_is_float(value->type))
        return stays_unless_stored(loop, value, ADDRESS_SEARCH_DEPTH);
    if (depth == 0 || !edit_is_movable(value) || ir_is_float(value->type))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!ignores_data(loop, value->operands[i], depth - 1))
            return false;
    return true;
}

static bool is_counted_test(const Loop *loop, const IrBlock *block)
{
    return ignores_data(loop, block->last->operands[0], TEST_SEARCH_DEPTH);
}

/* A test of the data stays at the top, where it looks at its own iteration's. A loop that ends in
 * one is rotated, so that its counter is tested last. */
static bool should_rotate(const Loop *loop)
{
    if (loop->header == loop->latch || !loop_is_exit_test(loop, loop->header) ||
        edit_block_size(loop->header) > LARGEST_HEADER)
        return false;
    return is_counted_test(loop, loop->header) &&
           (!loop_is_exit_test(loop, loop->latch) || !is_counted_test(loop, loop->latch));
}

/* The body computes for itself what it shares with the test, such as `i + 1`. Otherwise that would
 * become one more phi, which hides that it is a counter too. */
static void unshare(IrFunction *function, const Loop *loop)
{
    IrBlock *header = loop->header, *const *targets = header->last->blocks;
    IrBlock *body = targets[!loop_contains(loop, targets[0])];
    IrClone clone = {.from = function, .to = function};
    IrValue *place = edit_body(body);
    if (body->preds.count > 1)
        return;
    IR_FOR_VALUES (value, header)
        if (edit_is_movable(value)) {
            IrValue *copy = ir_copy_value(function, value);
            ir_insert(body, place, copy);
            ir_clone_set(&clone, value, copy);
        }
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (user, *block)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                const IrBlock *from = user->op == IR_PHI ? user->blocks[i] : *block;
                if (from != header)
                    user->operands[i] = ir_cloned(&clone, user->operands[i]);
            }
}

static void rotate(IrFunction *function, const Loop *loop)
{
    IrClone clone = {.from = function, .to = function};
    IrBlock *header = loop->header, *place = loop->preheader;
    loop_edit_peel(&clone, (IrBlocks){&header, 1, 1}, loop->preheader, &place);
}

/* How `counter` must compare with an invariant `*bound` for the block to stay in the loop; or 0. */
static IrPredicate bound_of(const Loop *loop, const IrBlock *block, const IrValue *counter,
                            IrValue **bound)
{
    const IrValue *test = loop_is_exit_test(loop, block) ? block->last->operands[0] : NULL;
    if (!test || test->op != IR_ICMP || !ir_is_int(counter->type))
        return 0;
    unsigned side = test->operands[1] == counter;
    *bound = test->operands[!side];
    IrPredicate holds = side ? ir_swap_predicate(test->predicate) : test->predicate;
    if (test->operands[side] != counter || !loop_is_invariant(loop, *bound) ||
        ir_swap_predicate(holds) == holds)
        return 0;
    return loop_contains(loop, block->last->blocks[0]) ? holds
                                                       : ir_invert_predicate(IR_ICMP, holds);
}

static IrBlock *exit_of(const Loop *loop, const IrBlock *block)
{
    return block->last->blocks[loop_contains(loop, block->last->blocks[0])];
}

/* What `value` of the header is on entering from `from`; NULL unless that is plain to see. */
static IrValue *on_entry(const Loop *loop, IrValue *value, const IrBlock *from)
{
    return value->op == IR_PHI && value->block == loop->header ? ir_phi_value(value, from)
           : loop_is_invariant(loop, value)                    ? value
                                                               : NULL;
}

/* Whether to leave by the latch is as good as to leave by the header that follows it. */
static bool leave_alike(const Loop *loop)
{
    const IrBlock *exit = exit_of(loop, loop->header);
    bool alike = exit == exit_of(loop, loop->latch);
    for (const IrValue *value = edit_body(loop->header); value->next; value = value->next)
        alike &= edit_is_movable(value);
    IR_FOR_BLOCKS (block, loop->header->function)
        for (const IrValue *user = loop_contains(loop, block) ? NULL : block->first; alike && user;
             user = user->next)
            if (user->op == IR_PHI && block == exit)
                alike = on_entry(loop, ir_phi_value(user, loop->header), loop->latch) ==
                        ir_phi_value(user, loop->latch);
            else
                for (uint32_t i = 0; i < user->operand_count; i++)
                    alike &= loop_is_invariant(loop, user->operands[i]);
    return alike;
}

static bool merge_bounds(const Loop *loop, const IrValue *phi)
{
    IrValue *first = NULL, *second = NULL, *next = ir_phi_value(phi, loop->latch);
    IrPredicate order = bound_of(loop, loop->header, phi, &first);
    if (!order || loop->header == loop->latch ||
        bound_of(loop, loop->latch, next, &second) != order || !leave_alike(loop))
        return false;
    IrBlock *header = loop->header, *exit = exit_of(loop, header), *before = loop->preheader;
    IrBuilder b = ir_builder_before(before->last);
    IrOp tighter = order & IR_SIGNED ? (order & IR_LT ? IR_SMIN : IR_SMAX)
                                     : (order & IR_LT ? IR_UMIN : IR_UMAX);
    IrValue *bound = ir_binary(&b, tighter, first, second);
    IrValue *enters = ir_compare(&b, order, ir_phi_value(phi, before), first);
    ir_condbr(&b, enters, header, exit);
    ir_remove(before->last);
    IR_FOR_PHIS (result, exit)
        ir_phi_add(result, on_entry(loop, ir_phi_value(result, header), before), before);
    header->last->operands[0] = ir_const(b.function, IR_I1, header->last->blocks[1] == exit);
    IrValue *branch = loop->latch->last;
    b = ir_builder_before(branch);
    branch->operands[0] = ir_compare(
        &b, branch->blocks[0] == header ? order : ir_invert_predicate(IR_ICMP, order), next, bound);
    return true;
}

static bool merge_any_bounds(const Loops *loops)
{
    VEC_FOR (loop, &loops->all)
        IR_FOR_PHIS (phi, (*loop)->header)
            if (merge_bounds(*loop, phi))
                return true;
    return false;
}

bool opt_rotate(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    bool changed = false;
    const Loops *loops = loop_edit_normalize(function, &changed);
    const void **regions = ARENA_ARRAY(scratch, const void *, function->block_count);
    LoopList chosen = {0};
    VEC_FOR (loop, &loops->all) {
        /* A latch that is an inner loop's header is about to be copied. */
        if (regions[(*loop)->latch->id] || !should_rotate(*loop))
            continue;
        regions[(*loop)->header->id] = *loop;
        VEC_PUSH(scratch, &chosen, *loop);
        unshare(function, *loop);
    }
    if (chosen.count == 0)
        return merge_any_bounds(loops) || changed;
    IrValues slots = variables_from_regions(function, regions);
    VEC_FOR (loop, &chosen)
        rotate(function, *loop);
    ir_apply_replacements(function);
    variables_to_ssa(function, slots);
    loop_edit_normalize(function, &changed);
    return true;
}
