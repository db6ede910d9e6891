/* Keeps what writes or branches, and what those depend on. A load or a division that would trap is
 * undefined in C, so an unused one may go. */
#include "opt/opt.h"

bool opt_remove_dead(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    bool *live = ARENA_ARRAY(scratch, bool, function->value_count);
    IrValues work = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (ir_traits(value) & (IR_WRITES | IR_ENDS)) {
                live[value->id] = true;
                VEC_PUSH(scratch, &work, value);
            }
    while (work.count > 0) {
        const IrValue *user = VEC_POP(&work);
        for (uint32_t i = 0; i < user->operand_count; i++)
            if (!live[user->operands[i]->id]) {
                live[user->operands[i]->id] = true;
                VEC_PUSH(scratch, &work, user->operands[i]);
            }
    }

    bool changed = false;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (!live[value->id]) {
                ir_remove(value);
                changed = true;
            }
    return changed;
}
