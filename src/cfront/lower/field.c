/* Bit-fields. One is read by loading the bytes that it spans, and written by storing them again. */
#include "cfront/lower/lowerer.h"

static IrType span_type(const Member *field)
{
    return ir_int_type(8 * field->span);
}

/* A span that is no power of two is moved in pieces, the largest first. */
static unsigned piece_at(const Member *field, unsigned offset)
{
    return 1U << (31 - __builtin_clz(field->span - offset));
}

static IrValue *shifted(Lowerer *l, IrOp op, IrValue *x, unsigned count)
{
    return count ? ir_binary_const(&l->b, op, x, count) : x;
}

static IrValue *load_span(Lowerer *l, IrValue *address, const Member *field, uint8_t flags)
{
    IrBuilder *b = &l->b;
    IrValue *bits = NULL;
    for (unsigned offset = 0; offset < field->span; offset += piece_at(field, offset)) {
        IrValue *piece =
            ir_load(b, ir_int_type(8 * piece_at(field, offset)), ir_offset(b, address, offset));
        piece->flags = flags;
        piece = shifted(l, IR_SHL, ir_resize(b, span_type(field), piece, false), 8 * offset);
        bits = bits ? ir_binary(b, IR_OR, bits, piece) : piece;
    }
    return bits;
}

static IrBits low_bits(const Member *field)
{
    return ((IrBits)1 << field->width) - 1;
}

IrValue *lower_field_load(Lowerer *l, IrValue *address, const Member *field, uint8_t flags)
{
    IrValue *bits = load_span(l, address, field, flags);
    bool is_signed = type_is_signed(field->type);
    unsigned spare = ir_bits(bits->type) - field->width;
    if (is_signed)
        bits = shifted(l, IR_ASHR, shifted(l, IR_SHL, bits, spare - field->shift), spare);
    else
        bits = ir_binary_const(&l->b, IR_AND, shifted(l, IR_LSHR, bits, field->shift),
                               low_bits(field));
    return ir_resize(&l->b, type_ir(field->type), bits, is_signed);
}

void lower_field_store(Lowerer *l, IrValue *address, IrValue *value, const Member *field,
                       uint8_t flags)
{
    IrBuilder *b = &l->b;
    IrValue *kept = ir_binary_const(b, IR_AND, load_span(l, address, field, flags),
                                    ~(low_bits(field) << field->shift));
    value = ir_binary_const(b, IR_AND, ir_resize(b, kept->type, value, false), low_bits(field));
    IrValue *bits = ir_binary(b, IR_OR, kept, shifted(l, IR_SHL, value, field->shift));
    for (unsigned offset = 0; offset < field->span; offset += piece_at(field, offset)) {
        IrValue *piece = ir_resize(b, ir_int_type(8 * piece_at(field, offset)),
                                   shifted(l, IR_LSHR, bits, 8 * offset), false);
        ir_store(b, ir_offset(b, address, offset), piece)->flags = flags;
    }
}
