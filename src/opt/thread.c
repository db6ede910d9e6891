/* Jump threading, for a flag that ends a loop. The edge on which it is set leaves at once:
 *
 *     if (c) stop = true; else body;  if (stop) break;      if (c) break;  body;
 *
 * The block that tests the flag is copied onto that edge, where its test is a constant.
 *
 * So is a block after a loop that loads `a[best]`, onto the edge from the loop. There the loop has
 * the value at hand, and may have no more need of its position. */
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "opt/variables.h"

enum { LARGEST_COPY = 16 };

/* A predecessor from which the block is sure to leave its loop, or NULL. */
static IrBlock *leaving_source(const Loop *loop, const IrBlock *block)
{
    if (block == loop->header || !loop_is_exit_test(loop, block) ||
        edit_block_size(block) > LARGEST_COPY)
        return NULL;
    const IrValue *flag = block->last->operands[0];
    bool leaves_if = !loop_contains(loop, block->last->blocks[0]);
    if (flag->op != IR_PHI || flag->block != block || flag->operand_count < 2)
        return NULL;
    for (uint32_t i = 0; i < flag->operand_count; i++)
        if (ir_is_const(flag->operands[i], leaves_if) &&
            loop_of(loop->forest, flag->blocks[i]) == loop)
            return flag->blocks[i];
    return NULL;
}

typedef struct {
    IrBlock *from, *to;
} Edge;

/* Whether `block`, before it writes anything, loads from an address that has `phi` in it. */
static bool loads_through(Addresses *addresses, const IrBlock *block, const IrValue *phi)
{
    IR_FOR_VALUES (value, block) {
        if (ir_traits(value) & IR_WRITES)
            return false;
        if (value->op != IR_LOAD)
            continue;
        const AddressOrigin *origin = address_of(addresses, value->operands[0]).origin;
        bool through = origin->base == phi;
        for (uint32_t i = 0; i < origin->term_count; i++)
            through |= origin->terms[i].value == phi;
        if (through)
            return true;
    }
    return false;
}

/* The latch's way out, if the block there loads through a choice that the loop loads through too.
 */
static Edge reloading_exit(Addresses *addresses, const Loop *loop)
{
    if (!loop->latch || !loop_is_exit_test(loop, loop->latch))
        return (Edge){0};
    IrBlock *const *targets = loop->latch->last->blocks,
                   *exit = targets[targets[0] == loop->header];
    const Loop *around = loop_of(loop->forest, exit);
    if (exit->preds.count < 2 || edit_block_size(exit) > LARGEST_COPY || around != loop->parent ||
        (around && (exit == around->header || exit == around->latch)))
        return (Edge){0};
    IR_FOR_PHIS (after, exit)
        IR_FOR_PHIS (own, loop->header) {
            const IrValue *next = ir_phi_value(own, loop->latch);
            if (next == ir_phi_value(after, loop->latch) &&
                (next->op == IR_PHI || next->op == IR_SELECT) &&
                loads_through(addresses, loop->header, own) &&
                loads_through(addresses, exit, after))
                return (Edge){loop->latch, exit};
        }
    return (Edge){0};
}

static Edge find_edge(Addresses *addresses, const Loop *loop)
{
    VEC_FOR (block, &loop->blocks) {
        IrBlock *from = loop_of(loop->forest, *block) == loop ? leaving_source(loop, *block) : NULL;
        if (from)
            return (Edge){from, *block};
    }
    return reloading_exit(addresses, loop);
}

bool opt_thread(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    const Loops *loops = loop_find(scratch, function);
    const void **regions = ARENA_ARRAY(scratch, const void *, function->block_count);
    VEC(Edge) edges = {0};
    Addresses *addresses = loops->all.count ? address_analysis(scratch, function) : NULL;
    bool *is_source = ARENA_ARRAY(scratch, bool, function->block_count);
    VEC_FOR (loop, &loops->all) {
        Edge edge = find_edge(addresses, *loop);
        /* A copy changes the edges out of its block. */
        if (!edge.from || regions[edge.from->id] || regions[edge.to->id] || is_source[edge.to->id])
            continue;
        regions[edge.to->id] = edge.to;
        is_source[edge.from->id] = true;
        VEC_PUSH(scratch, &edges, edge);
    }
    if (!edges.count)
        return false;
    IrValues slots = variables_from_regions(function, regions);
    VEC_FOR (edge, &edges) {
        IrClone clone = {.from = function, .to = function};
        IrBlock *place = edge->from;
        loop_edit_peel(&clone, (IrBlocks){&edge->to, 1, 1}, edge->from, &place);
    }
    ir_apply_replacements(function);
    variables_to_ssa(function, slots);
    return true;
}
