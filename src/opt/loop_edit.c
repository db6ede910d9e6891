#include "opt/loop_edit.h"

#include "opt/edit.h"

uint32_t loop_edit_size(const Loop *loop)
{
    uint32_t size = 0;
    VEC_FOR (block, &loop->blocks)
        size += edit_block_size(*block);
    return size;
}

Loops *loop_edit_normalize(IrFunction *function, bool *changed)
{
    Arena *scratch = function->module->scratch;
    Loops *loops = loop_find(scratch, function);
    uint32_t block_count = function->block_count;
    VEC_FOR (at, &loops->all) {
        const Loop *loop = *at;
        IrBlocks entries = {0}, latches = {0};
        VEC_FOR (pred, &loop->header->preds) {
            IrBlocks *edges = loop_contains(loop, *pred) ? &latches : &entries;
            VEC_PUSH(scratch, edges, *pred);
        }
        if (!loop->preheader)
            edit_gather_edges(entries, loop->header);
        if (!loop->latch)
            edit_gather_edges(latches, loop->header);
    }
    if (function->block_count == block_count)
        return loops;
    *changed = true;
    return loop_find(scratch, function);
}

/* Gives the phis of `target` an operand for the copy of `block`. */
static void copy_edge(const IrClone *clone, IrBlock *block, const IrBlock *target)
{
    IrBlock *copy = ir_cloned_block(clone, block);
    IR_FOR_PHIS (phi, target)
        if (phi->blocks[phi->block_count - 1] != copy)
            ir_phi_add(phi, ir_cloned(clone, ir_phi_value(phi, block)), copy);
}

void loop_edit_peel(IrClone *clone, IrBlocks blocks, IrBlock *entry, IrBlock **place)
{
    IrBlock *header = blocks.items[0];
    *place = ir_clone_blocks(clone, blocks, *place);
    IrBlock *first = ir_cloned_block(clone, header);
    IR_FOR_PHIS (phi, first)
        ir_replace(phi, ir_phi_value(phi, entry));
    edit_retarget(entry, header, first);
    ir_move_phi_source(header, entry, NULL);
    VEC_FOR (block, &blocks) {
        const IrValue *branch = (*block)->last;
        for (uint32_t i = 0; i < branch->block_count; i++) {
            IrBlock *target = branch->blocks[i];
            if (target == header || ir_cloned_block(clone, target) == target)
                copy_edge(clone, *block, target);
        }
        edit_retarget(ir_cloned_block(clone, *block), first, header);
    }
}

IrBlock *loop_edit_copy(IrClone *clone, const Loop *loop)
{
    IrBuilder b = {clone->to, ir_new_block(clone->to, NULL), NULL, loop->header->last->loc};
    ir_clone_blocks(clone, loop->blocks, b.block);
    IrBlock *header = ir_cloned_block(clone, loop->header);
    b.block->cold = true;
    ir_br(&b, header);
    ir_move_phi_source(header, loop->preheader, b.block);
    VEC_FOR (block, &loop->blocks) {
        const IrValue *branch = (*block)->last;
        ir_cloned_block(clone, *block)->cold = true;
        for (uint32_t i = 0; i < branch->block_count; i++)
            if (!loop_contains(loop, branch->blocks[i]))
                copy_edge(clone, *block, branch->blocks[i]);
    }
    return b.block;
}

IrBlock *loop_edit_split_exit(const Loop *loop)
{
    IrBlock *latch = loop->latch,
            **exit = &latch->last->blocks[latch->last->blocks[0] == loop->header];
    IrBuilder b = {latch->function, ir_new_block(latch->function, latch), NULL, latch->last->loc};
    ir_br(&b, *exit);
    ir_move_phi_source(*exit, latch, b.block);
    return *exit = b.block;
}

IrValue *loop_edit_number(const Loop *loop, IrValue *first)
{
    IrBuilder b = ir_builder_before(loop->latch->last);
    IrValue *number = ir_phi(loop->header, IR_I64, b.loc);
    ir_phi_add(number, first, loop->preheader);
    ir_phi_add(number, ir_binary_const(&b, IR_ADD, number, 1), loop->latch);
    return number;
}

IrValue *loop_edit_recount(const Loop *loop, IrValue *first, IrValue *end)
{
    IrValue *branch = loop->latch->last, *number = loop_edit_number(loop, first);
    IrBuilder b = ir_builder_before(branch);
    IrPredicate goes_on = branch->blocks[0] == loop->header ? IR_LT : IR_GE;
    branch->operands[0] =
        ir_compare(&b, goes_on | IR_SIGNED, ir_phi_value(number, loop->latch), end);
    return number;
}
