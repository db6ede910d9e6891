/* Cuts a function with very many loops into parts with a few each. Whatever changes one loop has to
 * analyse the function anew, here and in GCC, so the time would otherwise grow with their square.
 *
 * A part is a subtree of the dominator tree, less the parts within it, which it calls. No cut goes
 * through a nest that is small enough to be vectorised. Loops that will be unrolled do not count.
 */
#include "opt/partition.h"

#include "analysis/trip_count.h"
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "opt/outline.h"

#include <string.h>

enum { MOST_LOOPS = 64, LOOPS_IN_PART = 16, MOST_UNROLLED_TRIPS = 33 };

typedef struct {
    Outliner outliner;
    const Loops *loops;
    uint32_t *within; /* by the id of a header: the loops that count, its own among them */
    uint32_t *uncut;  /* by block id: those in its subtree that are in no part yet */
} Partition;

static bool counts(const Loop *loop)
{
    return !loop->preheader || !loop->latch || !trip_count_find(loop, MOST_UNROLLED_TRIPS).count;
}

/* Memory from `alloca` must outlast a part, and vectors cannot be passed to one. */
static bool can_be_cut(const IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (ir_is_vector(value->type) ||
                (value->op == IR_CALL && value->operands[0]->op == IR_FUNCTION &&
                 strcmp(value->operands[0]->function->name, IR_STACK_ALLOCATOR) == 0))
                return false;
    return true;
}

static bool may_begin_part(const Partition *p, const IrBlock *block)
{
    const Loop *loop = loop_of(p->loops, block);
    return !loop || (loop->header != block && p->within[loop->header->id] > LOOPS_IN_PART);
}

/* A block that earlier cuts have made is reached only from within the subtree that they were in. */
static void cut_at(Partition *p, IrBlock *top)
{
    Arena *scratch = top->function->module->scratch;
    IrBlocks blocks = {0};
    Map seen = {0};
    VEC_PUSH(scratch, &blocks, top);
    for (uint32_t i = 0; i < blocks.count; i++)
        for (uint32_t k = 0; k < blocks.items[i]->last->block_count; k++) {
            IrBlock *next = blocks.items[i]->last->blocks[k];
            if (next->id < p->loops->block_count && !ir_dominates(&p->loops->dominators, top, next))
                continue;
            void **slot = map_slot(scratch, &seen, &next->id, sizeof next->id);
            if (!*slot)
                VEC_PUSH(scratch, &blocks, next);
            *slot = next;
        }
    outline_blocks(&p->outliner, blocks);
    p->uncut[top->id] = 0;
}

/* Returns how many count. */
static uint32_t count_loops(Partition *p)
{
    uint32_t total = 0;
    VEC_FOR (it, &p->loops->all) {
        const Loop *loop = *it;
        uint32_t id = loop->header->id;
        p->uncut[id] = counts(loop);
        p->within[id] += p->uncut[id];
        *(loop->parent ? &p->within[loop->parent->header->id] : &total) += p->within[id];
    }
    return total;
}

static void partition(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    if (loop_find(scratch, function)->all.count <= MOST_LOOPS || !can_be_cut(function))
        return;
    bool changed = opt_clean_up(function);
    Partition p = {.loops = loop_edit_normalize(function, &changed)};
    p.within = ARENA_ARRAY(scratch, uint32_t, function->block_count);
    p.uncut = ARENA_ARRAY(scratch, uint32_t, function->block_count);
    if (count_loops(&p) <= MOST_LOOPS)
        return;
    p.outliner = outline_begin(function);
    IrBlocks preorder = edit_preorder(scratch, &p.loops->dominators);
    for (uint32_t i = preorder.count; i-- > 1;) {
        IrBlock *block = preorder.items[i];
        uint32_t *own = &p.uncut[block->id];
        uint32_t *above = &p.uncut[p.loops->dominators.nodes[block->id].parent->id];
        /* The arms of a long switch are each too small. */
        bool is_full = *own >= LOOPS_IN_PART || (*own && *above >= 2 * LOOPS_IN_PART);
        if (is_full && may_begin_part(&p, block))
            cut_at(&p, block);
        *above += *own;
    }
}

void opt_partition(IrModule *module)
{
    __typeof__(module->functions) wholes = module->functions;
    module->functions = (__typeof__(module->functions)){0};
    /* A function's parts follow it, as its lines in a report must be together. */
    VEC_FOR (function, &wholes) {
        VEC_PUSH(module->arena, &module->functions, *function);
        if ((*function)->first)
            partition(*function);
        arena_release(module->scratch);
    }
}
