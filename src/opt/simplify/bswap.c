/* Recognises a word whose bytes are reversed by shifts and masks, in any arrangement. */
#include "opt/simplify/simplifier.h"

enum { SWAP_DEPTH = 10 };

/* Each byte of `bytes` is 0 where that of `value` is, and else one more than the number of the byte
 * of `*source` that is there. False if `value` is made in another way. */
static bool trace_bytes(IrValue *value, unsigned depth, IrValue **source, uint64_t *bytes)
{
    uint64_t ones = (uint64_t)ir_ones(value->type), low_bits = ones / UINT8_MAX, other = 0;
    bool by_constant = value->operand_count == 2 && value->operands[1]->op == IR_CONST;
    uint64_t y = by_constant ? (uint64_t)value->operands[1]->bits : 1;
    bool shifts =
        (value->op == IR_SHL || value->op == IR_LSHR) && y % 8 == 0 && y < ir_bits(value->type);
    bool masks = value->op == IR_AND && y == (y & low_bits) * UINT8_MAX;
    if (value == *source || (!shifts && !masks && value->op != IR_OR)) {
        *source = *source ? *source : value;
        *bytes = 0x0807060504030201 & ones;
        return value == *source;
    }
    if (depth == 0 || !trace_bytes(value->operands[0], depth - 1, source, bytes))
        return false;
    if (value->op != IR_OR) {
        *bytes = masks ? *bytes & y : value->op == IR_SHL ? *bytes << y & ones : *bytes >> y;
        return true;
    }
    if (!trace_bytes(value->operands[1], depth - 1, source, &other))
        return false;
    for (uint64_t byte = UINT8_MAX; byte; byte <<= 8)
        if (*bytes & byte && other & byte)
            return false;
    *bytes |= other;
    return true;
}

IrValue *simplify_swapped_bytes(Simplifier *s, IrValue *value)
{
    IrValue *source = NULL;
    uint64_t bytes = 0;
    if (value->op != IR_OR || (value->type != IR_I32 && value->type != IR_I64) ||
        !trace_bytes(value, SWAP_DEPTH, &source, &bytes))
        return NULL;
    return bytes == (value->type == IR_I32 ? 0x01020304 : 0x0102030405060708)
               ? simplify_unary(s, IR_BSWAP, source)
               : NULL;
}
