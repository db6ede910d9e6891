/* One cold path for many checks. Each transformation keeps a copy of the code as it found it, for
 * when its checks fail, and that code may have been unrolled. A check that fails before anything is
 * written can as well start the function again, as it was written:
 *
 *     if (overlap) { 1,000 unrolled instructions }        if (overlap) goto again;
 *     if (wraps) { another copy }                   =>    if (wraps) goto again;
 *
 * Nothing is lost by that if no vector code would have run afterwards. */
#include "plan/fallback.h"

#include "opt/edit.h"
#include "opt/opt.h"

/* Cold code is kept if it is no more than this many copies, and a little: it is faster. */
enum { KEPT_COPIES = 2, KEPT_BESIDES = 64, MOST_SLOT_BYTES = 4096 };

/* By block id, whether it has vectors or can reach any. */
static const bool *find_ways_to_vectors(const IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    bool *leads = ARENA_ARRAY(scratch, bool, function->block_count);
    IrBlocks work = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (ir_is_vector(value->type) && !leads[block->id]) {
                leads[block->id] = true;
                VEC_PUSH(scratch, &work, block);
            }
    while (work.count) {
        const IrBlock *block = VEC_POP(&work);
        VEC_FOR (pred, &block->preds)
            if (!leads[(*pred)->id]) {
                leads[(*pred)->id] = true;
                VEC_PUSH(scratch, &work, *pred);
            }
    }
    return leads;
}

static bool preds_are(const IrBlock *block, const bool *marked)
{
    VEC_FOR (pred, &block->preds)
        if (!marked[(*pred)->id])
            return false;
    return true;
}

static bool writes(const IrBlock *block)
{
    IR_FOR_VALUES (value, block)
        if (ir_traits(value) & IR_WRITES)
            return true;
    return false;
}

/* The copy has slots of its own. */
static bool has_small_frame(const IrFunction *scalar)
{
    uint64_t bytes = 0;
    IR_FOR_VALUES (value, scalar->first)
        bytes += value->op == IR_ALLOCA ? value->slot.size : 0;
    return bytes <= MOST_SLOT_BYTES;
}

IrValues fallback_find(IrFunction *function, const IrFunction *scalar)
{
    Arena *scratch = function->module->scratch;
    IrBlocks order = ir_find_dominators(scratch, function).order;
    const bool *leads_to_vectors = find_ways_to_vectors(function);
    /* By block id. At the end of an early block, nothing is written and no loop has begun. */
    bool *is_early = ARENA_ARRAY(scratch, bool, function->block_count);
    bool *is_needless = ARENA_ARRAY(scratch, bool, function->block_count);
    IrValues branches = {0};
    uint32_t saved = 0;
    VEC_FOR (it, &order) {
        const IrBlock *block = *it;
        bool begins_early = preds_are(block, is_early);
        bool is_spare = block->cold && !leads_to_vectors[block->id];
        is_early[block->id] = begins_early && leads_to_vectors[block->id] && !writes(block);
        VEC_FOR (pred, &block->preds) {
            is_needless[block->id] |= is_spare && (begins_early || is_needless[(*pred)->id]);
            if (is_spare && begins_early)
                VEC_PUSH(scratch, &branches, (*pred)->last);
        }
        saved += is_needless[block->id] ? edit_block_size(block) : 0;
    }
    bool pays = saved > KEPT_COPIES * edit_function_size(scalar) + KEPT_BESIDES;
    return pays && has_small_frame(scalar) ? branches : (IrValues){0};
}

IrBlock *fallback_copy(IrFunction *scalar, IrBlock *after)
{
    IrFunction *function = after->function;
    IrClone copy = {.from = scalar, .to = function};
    for (uint32_t i = 0; i < function->signature.params.count; i++)
        ir_clone_set(&copy, scalar->params[i], function->params[i]);
    ir_clone_blocks(&copy, ir_list_blocks(scalar), after);
    IrBlock *start = ir_cloned_block(&copy, scalar->first);
    IR_FOR_VALUES (value, start)
        if (value->op == IR_ALLOCA)
            edit_move(value, function->first->first);
    return start;
}

void fallback_share(IrValues branches, IrFunction *scalar)
{
    IrFunction *function = branches.items[0]->block->function;
    const bool *leads_to_vectors = find_ways_to_vectors(function);
    uint32_t block_count = function->block_count;
    IrBlock *start = fallback_copy(scalar, function->last);
    VEC_FOR (branch, &branches)
        for (uint32_t i = 0; i < (*branch)->block_count; i++) {
            IrBlock *spare = (*branch)->blocks[i];
            if (spare->id >= block_count || !spare->cold || leads_to_vectors[spare->id])
                continue;
            ir_move_phi_source(spare, (*branch)->block, NULL);
            edit_retarget((*branch)->block, spare, start);
        }
    opt_simplify_cfg(function);
    opt_remove_dead(function);
}
