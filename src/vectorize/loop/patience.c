/* A search within another loop, for the end of a run or of a match, mostly ends within a few
 * iterations. So a scalar copy does the first of them, and only then is vector code begun. */
#include "vectorize/loop/patience.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/variables.h"
#include "vectorize/lanes/flow.h"

void loop_begin_in_scalar(const Loop *loop, unsigned iterations)
{
    IrFunction *function = loop->header->function;
    IrValues slots = variables_from_loop(loop);
    IrClone clone = {.from = function, .to = function};
    IrBlock *entry = loop_edit_copy(&clone, loop);
    IrBlock *header = ir_cloned_block(&clone, loop->header);
    IrBlock *latch = ir_cloned_block(&clone, loop->latch);
    entry->cold = false;
    VEC_FOR (block, &loop->blocks)
        ir_cloned_block(&clone, *block)->cold = false;
    edit_retarget(loop->preheader, loop->header, entry);

    IrBuilder b = {function, ir_new_block(function, latch), NULL, latch->last->loc};
    edit_retarget(latch, header, b.block);
    ir_move_phi_source(header, latch, b.block);
    IrValue *left = ir_phi(header, IR_I64, b.loc), *fewer = flow_add(&b, left, -1);
    ir_phi_add(left, flow_number(&b, iterations), entry);
    ir_phi_add(left, fewer, b.block);
    IrBlock *rest = ir_new_block(function, b.block);
    ir_condbr(&b, ir_compare(&b, IR_NE, fewer, flow_number(&b, 0)), header, rest)
        ->loop.stays_scalar = true;
    b.block = rest;
    ir_br(&b, loop->header);
    IR_FOR_PHIS (phi, loop->header)
        phi->operands[phi->blocks[0] == loop->latch] =
            ir_cloned(&clone, ir_phi_value(phi, loop->latch));
    ir_move_phi_source(loop->header, loop->preheader, rest);
    variables_to_ssa(function, slots);
}
