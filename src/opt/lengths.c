/* In `for (i = 0; i < strlen(s); i++)`, the length is found once if the loop writes nothing. */
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"

static bool measures(const IrValue *value, const IrFunction *length)
{
    return value->op == IR_CALL && value->operand_count == 2 &&
           value->operands[0]->op == IR_FUNCTION && value->operands[0]->function == length;
}

static bool writes(const Loop *loop, const IrFunction *length)
{
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (ir_traits(value) & IR_WRITES && !measures(value, length))
                return true;
    return false;
}

void opt_hoist_lengths(IrFunction *function)
{
    const IrFunction *length = ir_find_function(function->module, "strlen");
    if (!length || length->first)
        return;
    opt_clean_up(function);
    const Loops *loops = loop_edit_normalize(function, &(bool){false});
    VEC_FOR (loop, &loops->all)
        IR_FOR_VALUES (value, (*loop)->header)
            if (measures(value, length) && loop_is_invariant(*loop, value->operands[1]) &&
                !writes(*loop, length))
                edit_move(value, (*loop)->preheader->last);
}
