/* Stack slots, loads, stores and addresses. */
#include "ir/parse/reader.h"

static IrValue *read_pointer(LlReader *r)
{
    ll_expect(r, ",");
    const LlType *type = NULL;
    IrValue *pointer = ll_read_typed_plain(r, &type);
    if (type->ir != IR_PTR)
        LL_FAIL(r, r->b.loc, "the address must be a ptr, not %s", ll_type_name(r, type));
    return pointer;
}

/* type ("," type count)? trailer */
LlValue ll_read_alloca(LlReader *r)
{
    const LlType *type = ll_read_type(r);
    ll_check_storable(r, type, r->b.loc);
    IrValue *count = ll_accept_operand_comma(r) ? ll_read_typed_plain(r, NULL)
                                                : ir_const(r->b.function, IR_I64, 1);
    if (count->op != IR_CONST || ir_is_vector(count->type) || r->b.block != r->b.function->first)
        LL_FAIL(r, r->b.loc, "'alloca' is supported only in the entry block, with a constant size");
    if (count->bits > UINT32_MAX || count->bits * type->size > UINT32_MAX)
        LL_FAIL(r, r->b.loc, "this 'alloca' is too large");
    unsigned align = ll_read_trailer(r);
    IrValue *slot = ir_emit(&r->b, IR_ALLOCA, IR_PTR, 0, NULL);
    slot->slot.size = (uint64_t)count->bits * type->size;
    slot->slot.align = align ? align : type->align;
    return ll_single(r, ll_plain_type(r, IR_PTR), slot);
}

/* An i1 is kept as a byte, and an i24 as two bytes and one. */
static bool is_kept_in_parts(const LlType *type)
{
    return type->ir == IR_I1 || type->odd_bits;
}

/* The widest integer that fits in what is left of `type` from byte `at` on; void at the end. */
static IrType part_at(const LlType *type, unsigned at)
{
    unsigned left = (ll_bits(type) + 7) / 8 - at;
    for (IrType part = IR_I128; part >= IR_I8; part--)
        if (ir_size(part) <= left)
            return part;
    return IR_VOID;
}

static IrValue *mark_volatile(const LlReader *r, IrValue *access)
{
    access->flags = r->flags & IR_VOLATILE;
    return access;
}

static IrValue *load_plain(LlReader *r, const LlType *type, IrValue *pointer)
{
    IrBuilder *b = &r->b;
    if (!is_kept_in_parts(type))
        return mark_volatile(r, ir_load(b, type->ir, pointer));
    IrValue *whole = NULL;
    for (unsigned at = 0; part_at(type, at); at += ir_size(part_at(type, at))) {
        IrValue *part = mark_volatile(r, ir_load(b, part_at(type, at), ir_offset(b, pointer, at)));
        part = ir_resize(b, type->ir, part, false);
        whole = whole ? ir_binary(b, IR_OR, whole, ir_binary_const(b, IR_SHL, part, 8 * at)) : part;
    }
    return ll_wrap(r, type, whole);
}

static void store_plain(LlReader *r, const LlType *type, IrValue *pointer, IrValue *value)
{
    IrBuilder *b = &r->b;
    if (!is_kept_in_parts(type)) {
        mark_volatile(r, ir_store(b, pointer, value));
        return;
    }
    for (unsigned at = 0; part_at(type, at); at += ir_size(part_at(type, at))) {
        IrValue *rest = at ? ir_binary_const(b, IR_LSHR, value, 8 * at) : value;
        IrValue *part = ir_resize(b, part_at(type, at), rest, false);
        mark_volatile(r, ir_store(b, ir_offset(b, pointer, at), part));
    }
}

LlValue ll_load(LlReader *r, const LlType *type, IrValue *pointer)
{
    ll_check_storable(r, type, r->b.loc);
    const LlField *fields = ll_fields(r, type);
    LlValue value = ll_new_value(r, type);
    for (uint64_t i = 0; i < type->field_count; i++)
        value.fields[i] =
            load_plain(r, fields[i].type, ir_offset(&r->b, pointer, fields[i].offset));
    return value;
}

void ll_store(LlReader *r, IrValue *pointer, LlValue value)
{
    ll_check_storable(r, value.type, r->b.loc);
    const LlField *fields = ll_fields(r, value.type);
    for (uint64_t i = 0; i < value.type->field_count; i++)
        store_plain(r, fields[i].type, ir_offset(&r->b, pointer, fields[i].offset),
                    value.fields[i]);
}

LlValue ll_read_load(LlReader *r)
{
    const LlType *type = ll_read_type(r);
    return ll_load(r, type, read_pointer(r));
}

LlValue ll_read_store(LlReader *r)
{
    LlValue value = ll_read_typed(r);
    ll_store(r, read_pointer(r), value);
    return (LlValue){0};
}

static bool picks_struct_member(const LlType *type, bool first)
{
    return !first && type->kind != LL_PLAIN && type->kind != LL_ARRAY;
}

LlField ll_index(LlReader *r, const LlType *type, bool first, int64_t index)
{
    Loc loc = r->token[-1].loc;
    ll_check_storable(r, type, loc);
    if (picks_struct_member(type, first)) {
        if ((uint64_t)index >= type->length)
            LL_FAIL(r, loc, "the struct has no such member");
        return ll_member(type, (uint64_t)index);
    }
    if (!first && type->kind == LL_PLAIN && !ir_is_vector(type->ir))
        LL_FAIL(r, loc, "%s cannot be indexed", ll_type_name(r, type));
    if (!first)
        type = type->kind == LL_ARRAY ? type->members[0] : ll_lane_type(r, type);
    return (LlField){type, (uint64_t)index * type->size};
}

static IrValue *read_index(LlReader *r)
{
    const LlType *type = NULL;
    IrValue *index = ll_read_typed_plain(r, &type);
    if (!ir_is_int(type->ir) || ir_is_vector(type->ir))
        LL_FAIL(r, r->token[-1].loc, "an index of type %s is not supported", ll_type_name(r, type));
    if (index->op == IR_CONST && !type->odd_bits)
        return ir_const(r->b.function, IR_I64, (IrBits)ir_sign_extend(type->ir, index->bits));
    return ir_resize(&r->b, IR_I64, ll_signed(r, type, index), true);
}

static IrValue *scale(LlReader *r, IrValue *index, uint64_t size)
{
    if (size == 1)
        return index;
    IrValue *bytes = ir_binary_const(&r->b, IR_MUL, index, size);
    bytes->flags = r->flags & LL_IN_BOUNDS ? IR_NSW : 0;
    return bytes;
}

/* type "," "ptr" value ("," type index)*. The constant indices are summed and added last. */
LlValue ll_read_getelementptr(LlReader *r)
{
    const LlType *type = ll_read_type(r);
    IrValue *base = read_pointer(r), *address = base;
    uint64_t offset = 0;
    for (bool first = true; ll_accept_operand_comma(r); first = false) {
        IrValue *index = read_index(r);
        bool constant = index->op == IR_CONST;
        if (!constant && picks_struct_member(type, first))
            LL_FAIL(r, r->token[-1].loc, "an index into a struct must be a constant");
        LlField step = ll_index(r, type, first, constant ? (int64_t)index->bits : 1);
        if (constant)
            offset += step.offset;
        else
            address = ir_binary(&r->b, IR_PTRADD, address, scale(r, index, step.offset));
        type = step.type;
    }
    if (offset || address == base)
        address = ir_binary(&r->b, IR_PTRADD, address, ir_const(r->b.function, IR_I64, offset));
    return ll_single(r, ll_plain_type(r, IR_PTR), address);
}
