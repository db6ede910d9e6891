/* Jump threading, for a flag that ends a loop. The edge on which it is set leaves at once:
 *
 *     if (c) stop = true; else body;  if (stop) break;      if (c) break;  body;
 *
 * The block that tests the flag is copied onto that edge, where its test is a constant. */
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "opt/variables.h"

enum { LARGEST_TEST = 16 };

/* A predecessor from which the block is sure to leave its loop, or NULL. */
static IrBlock *leaving_source(const Loop *loop, const IrBlock *block)
{
    if (block == loop->header || !loop_is_exit_test(loop, block) ||
        edit_block_size(block) > LARGEST_TEST)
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
    IrBlock *from, *test;
} Edge;

bool opt_thread(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    const Loops *loops = loop_find(scratch, function);
    const void **regions = ARENA_ARRAY(scratch, const void *, function->block_count);
    VEC(Edge) edges = {0};
    /* One edge in each loop, as a copy changes the edges of the blocks after it. */
    VEC_FOR (loop, &loops->all)
        VEC_FOR (block, &(*loop)->blocks) {
            IrBlock *from = loop_of(loops, *block) == *loop ? leaving_source(*loop, *block) : NULL;
            if (!from)
                continue;
            regions[(*block)->id] = *block;
            VEC_PUSH(scratch, &edges, (Edge){from, *block});
            break;
        }
    if (!edges.count)
        return false;
    IrValues slots = variables_from_regions(function, regions);
    VEC_FOR (edge, &edges) {
        IrClone clone = {.from = function, .to = function};
        IrBlock *place = edge->from;
        loop_edit_peel(&clone, (IrBlocks){&edge->test, 1, 1}, edge->from, &place);
    }
    ir_apply_replacements(function);
    variables_to_ssa(function, slots);
    return true;
}
