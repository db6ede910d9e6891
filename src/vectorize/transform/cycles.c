/* Finds the period of a variable that goes round by itself, such as `if (++c == 3) c = 0`, by
 * running its updates from its start. */
#include "vectorize/transform/transform.h"

#include "ir/evaluate.h"
#include "opt/edit.h"

enum { DEEPEST = 5, MOST_OPERANDS = 3 };

/* What `value` is when `phi` is `now`. False if it depends on more than that. */
static bool evaluate(const IrValue *value, const IrValue *phi, IrBits now, unsigned depth,
                     IrBits *result)
{
    if (!ir_is_int(value->type) || ir_is_vector(value->type))
        return false;
    if (value == phi || value->op == IR_CONST) {
        *result = value == phi ? now : value->bits;
        return true;
    }
    if (!depth || value->block != phi->block || !edit_is_movable(value) ||
        value->operand_count > MOST_OPERANDS)
        return false;
    IrBits operands[MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!evaluate(value->operands[i], phi, now, depth - 1, &operands[i]))
            return false;
    return ir_evaluate(value, operands, result);
}

unsigned transform_cycle_length(const Transform *t, const IrValue *phi, unsigned longest)
{
    const IrValue *start = ir_phi_value(phi, t->loop->preheader);
    const IrValue *next = ir_phi_value(phi, t->loop->latch);
    if (start->op != IR_CONST)
        return 0;
    IrBits now = start->bits;
    for (unsigned length = 1; length <= longest && evaluate(next, phi, now, DEEPEST, &now);
         length++)
        if (now == start->bits)
            return length;
    return 0;
}
