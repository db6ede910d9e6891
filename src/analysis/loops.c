#include "analysis/loops.h"

Loop *loop_of(const Loops *loops, const IrBlock *block)
{
    return block->id < loops->block_count ? loops->innermost[block->id] : NULL;
}

bool loop_contains(const Loop *loop, const IrBlock *block)
{
    const Loop *around = loop_of(loop->forest, block);
    while (around && around != loop)
        around = around->parent;
    return around != NULL;
}

static void push_preds(Arena *arena, const Loops *loops, IrBlocks *work, const IrBlock *block)
{
    VEC_FOR (pred, &block->preds)
        if (ir_is_reachable(&loops->dominators, *pred))
            VEC_PUSH(arena, work, *pred);
}

/* Walks back from the latches in `work`. Inner loops are known already, and are stepped over. */
static void claim_blocks(Arena *arena, Loops *loops, Loop *loop, IrBlocks *work)
{
    loops->innermost[loop->header->id] = loop;
    while (work->count > 0) {
        IrBlock *block = VEC_POP(work);
        Loop *inner = loops->innermost[block->id];
        if (!inner) {
            loops->innermost[block->id] = loop;
            push_preds(arena, loops, work, block);
            continue;
        }
        while (inner->parent)
            inner = inner->parent;
        if (inner != loop) {
            inner->parent = loop;
            VEC_PUSH(arena, &loop->children, inner);
            push_preds(arena, loops, work, inner->header);
        }
    }
}

static void find_loop_at(Arena *arena, Loops *loops, IrBlock *header)
{
    IrBlocks latches = {0};
    IrBlock *way_in = NULL;
    VEC_FOR (pred, &header->preds) {
        if (ir_dominates(&loops->dominators, header, *pred))
            VEC_PUSH(arena, &latches, *pred);
        else
            way_in = *pred;
    }
    if (latches.count == 0)
        return;
    Loop *loop = ARENA_NEW(arena, Loop);
    loop->header = header;
    loop->forest = loops;
    if (latches.count == 1)
        loop->latch = latches.items[0];
    if (way_in && header->preds.count == latches.count + 1 && way_in->last->op == IR_BR)
        loop->preheader = way_in;
    VEC_PUSH(arena, &loops->all, loop);
    claim_blocks(arena, loops, loop, &latches);
}

Loops *loop_find(Arena *arena, IrFunction *function)
{
    Loops *loops = ARENA_NEW(arena, Loops);
    loops->dominators = ir_find_dominators(arena, function);
    loops->block_count = function->block_count;
    loops->innermost = ARENA_ARRAY(arena, Loop *, function->block_count);
    IrBlocks order = loops->dominators.order;
    for (uint32_t i = order.count; i-- > 0;)
        find_loop_at(arena, loops, order.items[i]);
    VEC_FOR (block, &order)
        for (Loop *loop = loop_of(loops, *block); loop; loop = loop->parent)
            VEC_PUSH(arena, &loop->blocks, *block);
    return loops;
}

bool loops_are_irreducible(const Loops *loops)
{
    const IrDominators *tree = &loops->dominators;
    VEC_FOR (block, &tree->order)
        for (uint32_t i = 0; i < (*block)->last->block_count; i++) {
            const IrBlock *to = (*block)->last->blocks[i];
            if (tree->nodes[to->id].position <= tree->nodes[(*block)->id].position &&
                !ir_dominates(tree, to, *block))
                return true;
        }
    return false;
}

LoopExits loop_exits(Arena *arena, const Loop *loop)
{
    LoopExits exits = {0};
    VEC_FOR (block, &loop->blocks) {
        const IrValue *branch = (*block)->last;
        for (uint32_t i = 0; i < branch->block_count; i++)
            if (!loop_contains(loop, branch->blocks[i]))
                VEC_PUSH(arena, &exits, (LoopExit){*block, branch->blocks[i]});
    }
    return exits;
}

bool loop_is_exit_test(const Loop *loop, const IrBlock *block)
{
    const IrValue *branch = block->last;
    return branch->op == IR_CONDBR &&
           loop_contains(loop, branch->blocks[0]) != loop_contains(loop, branch->blocks[1]);
}

bool loop_hands_on(const Loop *loop)
{
    IR_FOR_BLOCKS (block, loop->header->function)
        for (IrValue *user = loop_contains(loop, block) ? NULL : block->first; user;
             user = user->next)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (!loop_is_invariant(loop, user->operands[i]))
                    return true;
    return false;
}
