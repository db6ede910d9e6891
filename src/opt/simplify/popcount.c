/* Two ways in which people count set bits, which become ctpop: sums of ever wider fields, by masks
 * and shifts; and a look-up in a table that holds the counts. */
#include "analysis/range.h"
#include "opt/edit.h"
#include "opt/simplify/simplifier.h"

#include <string.h>

/* `pattern` at every multiple of `period` bits. */
static IrBits repeated(IrType type, IrBits pattern, unsigned period)
{
    IrBits bits = 0;
    for (unsigned at = 0; at < ir_bits(type); at += period)
        bits |= pattern << at;
    return bits;
}

/* x, if `value` is its even fields; with `odd`, its odd ones moved down to those. */
static IrValue *fields(const IrValue *value, unsigned width, bool odd)
{
    IrBits even = repeated(value->type, ((IrBits)1 << width) - 1, 2 * width);
    IrValue *x = edit_without(value, IR_AND, even);
    if (!odd)
        return x;
    if (x)
        return x->op == IR_ASHR ? edit_without(x, IR_ASHR, width) : edit_without(x, IR_LSHR, width);
    x = edit_without(value, IR_LSHR, width);
    return 2 * width == ir_bits(value->type) && x ? x : edit_without(x, IR_AND, even << width);
}

/* x, if `value` is `x + (x >> shift)`; else NULL. */
static IrValue *without_shifted_self(const IrValue *value, unsigned shift)
{
    for (unsigned side = 0; value && value->op == IR_ADD && side < 2; side++)
        if (edit_without(value->operands[side], IR_LSHR, shift) == value->operands[!side])
            return value->operands[!side];
    return NULL;
}

/* x, if `value` adds each pair of its fields of `width`; else NULL. */
static IrValue *pairs_added(const IrValue *value, unsigned width)
{
    if (value->op == IR_SUB && width == 1 &&
        fields(value->operands[1], 1, true) == value->operands[0])
        return value->operands[0];
    for (unsigned side = 0; value->op == IR_ADD && side < 2; side++) {
        IrValue *x = fields(value->operands[side], width, false);
        if (x && x == fields(value->operands[!side], width, true))
            return x;
    }
    /* From 4 bits on, a field has room for the sum of two. */
    return width < 4 ? NULL : without_shifted_self(fields(value, width, false), width);
}

/* x, if each field of `width` bits in `value` holds the count of that field of x; else NULL. */
static IrValue *counts_in(IrValue *value, unsigned width)
{
    while (value && (width /= 2) > 0)
        value = pairs_added(value, width);
    return value;
}

/* The number whose bits `value` counts by fields, or NULL. */
static IrValue *counted_by_fields(IrValue *value)
{
    IrType type = value->type;
    unsigned bits = ir_bits(type);
    if (value->op == IR_LSHR)
        return counts_in(
            edit_without(edit_without(value, IR_LSHR, bits - 8), IR_MUL, repeated(type, 1, 8)), 8);
    /* No byte overflows, so the lowest gets them all. */
    IrValue *sum = edit_without(value, IR_AND, 2 * bits - 1);
    sum = sum ? sum : edit_without(value, IR_AND, UINT8_MAX);
    for (unsigned shift = bits / 2; shift >= 8; shift /= 2)
        sum = without_shifted_self(sum, shift);
    return sum ? counts_in(sum, 8) : counts_in(value, bits);
}

IrValue *simplify_counted_fields(Simplifier *s, IrValue *value)
{
    bool may = (value->op == IR_LSHR || value->op == IR_AND || value->op == IR_ADD) &&
               (value->type == IR_I32 || value->type == IR_I64);
    IrValue *source = may ? counted_by_fields(value) : NULL;
    return source ? simplify_unary(s, IR_CTPOP, source) : NULL;
}

IrValue *simplify_counting_table(Simplifier *s, const IrValue *load, Address address)
{
    const IrGlobal *table = address.origin->base->global;
    IrValue *index = address.origin->terms[0].value;
    int64_t size = ir_size(load->type);
    Range range = range_as(range_of(index), index->type, address.origin->terms[0].is_signed);
    if (!ir_is_int(load->type) || size > 8 || !table->bytes || address.offset != 0 ||
        address.origin->terms[0].scale != size || range.lo < 0 || range.hi < 3 ||
        range.hi > UINT8_MAX || (uint64_t)((range.hi + 1) * size) > table->size)
        return NULL;
    for (unsigned i = 0; i <= range.hi; i++) {
        uint64_t entry = 0;
        memcpy(&entry, table->bytes + i * size, (size_t)size);
        if (entry != (uint64_t)__builtin_popcount(i))
            return NULL;
    }
    IrValue *byte = simplify_cast(s, ir_bits(index->type) < 8 ? IR_ZEXT : IR_TRUNC, IR_I8, index);
    return simplify_cast(s, IR_ZEXT, load->type, simplify_unary(s, IR_CTPOP, byte));
}
