/* Puts loads of words in place of a short memcmp that is only asked whether the bytes are equal. */
#include "ir/build.h"
#include "opt/opt.h"

enum { LARGEST_WORD = 8, MOST_BYTES = 32 };

static bool is_short_memcmp(const IrValue *value)
{
    const IrValue *callee = value->op == IR_CALL ? value->operands[0] : NULL;
    return callee && callee->op == IR_FUNCTION && !callee->function->first &&
           strcmp(callee->function->name, "memcmp") == 0 && value->type == IR_I32 &&
           value->operand_count == 4 && value->operands[1]->type == IR_PTR &&
           value->operands[2]->type == IR_PTR && value->operands[3]->op == IR_CONST &&
           value->operands[3]->bits > 0 && value->operands[3]->bits <= MOST_BYTES;
}

static bool tests_for_zero(const IrValue *user)
{
    return user->op == IR_ICMP && (user->predicate == IR_EQ || user->predicate == IR_NE) &&
           ir_is_const(user->operands[1], 0);
}

/* The last word may overlap the one before. */
static IrValue *differs(IrValue *call)
{
    IrBuilder b = ir_builder_before(call);
    unsigned size = (unsigned)call->operands[3]->bits, word = LARGEST_WORD;
    while (word > size)
        word /= 2;
    IrType type = ir_int_type(8 * word);
    IrValue *zero = ir_const(b.function, type, 0), *changes = zero;
    for (unsigned next = 0; next < size; next += word) {
        unsigned at = next + word > size ? size - word : next;
        IrValue *x = ir_load(&b, type, ir_offset(&b, call->operands[1], at));
        IrValue *y = ir_load(&b, type, ir_offset(&b, call->operands[2], at));
        changes = ir_binary(&b, IR_OR, changes, ir_binary(&b, IR_XOR, x, y));
    }
    return ir_cast(&b, IR_ZEXT, call->type, ir_compare(&b, IR_NE, changes, zero));
}

void opt_compare_bytes(IrFunction *function)
{
    if (!ir_find_function(function->module, "memcmp"))
        return;
    opt_clean_up(function);
    Arena *scratch = function->module->scratch;
    uint32_t *other_uses = ir_count_uses(scratch, function);
    IrValues calls = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            if (is_short_memcmp(value))
                VEC_PUSH(scratch, &calls, value);
            if (tests_for_zero(value) && is_short_memcmp(value->operands[0]))
                other_uses[value->operands[0]->id]--;
        }
    VEC_FOR (call, &calls)
        if (!other_uses[(*call)->id])
            ir_replace(*call, differs(*call));
    ir_apply_replacements(function);
}
