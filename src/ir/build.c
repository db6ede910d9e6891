#include "ir/build.h"

IrBuilder ir_builder_before(IrValue *value)
{
    return (IrBuilder){value->block->function, value->block, value, value->loc};
}

IrValue *ir_emit(IrBuilder *b, IrOp op, IrType type, uint32_t count, IrValue *const *operands)
{
    IrValue *value = ir_new_value(b->function, op, type, count);
    for (uint32_t i = 0; operands && i < count; i++)
        value->operands[i] = operands[i];
    value->loc = b->loc;
    ir_insert(b->block, b->before, value);
    return value;
}

IrValue *ir_unary(IrBuilder *b, IrOp op, IrValue *x)
{
    return ir_emit(b, op, x->type, 1, &x);
}

IrValue *ir_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y)
{
    return ir_emit(b, op, x->type, 2, (IrValue *[]){x, y});
}

IrValue *ir_binary_const(IrBuilder *b, IrOp op, IrValue *x, IrBits y)
{
    return ir_binary(b, op, x, ir_const(b->function, x->type, y));
}

IrValue *ir_cast(IrBuilder *b, IrOp op, IrType type, IrValue *x)
{
    return x->type == type ? x : ir_emit(b, op, type, 1, &x);
}

IrValue *ir_resize(IrBuilder *b, IrType type, IrValue *x, bool is_signed)
{
    IrOp op = ir_bits(type) < ir_bits(x->type) ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT;
    return ir_cast(b, op, ir_with_element(x->type, type), x);
}

IrValue *ir_compare(IrBuilder *b, IrPredicate predicate, IrValue *x, IrValue *y)
{
    IrOp op = ir_is_float(x->type) ? IR_FCMP : IR_ICMP;
    IrValue *value = ir_emit(b, op, ir_with_element(x->type, IR_I1), 2, (IrValue *[]){x, y});
    bool has_sign = op == IR_ICMP && ir_swap_predicate(predicate) != predicate;
    value->predicate = (uint8_t)(has_sign ? predicate : predicate & ~(unsigned)IR_SIGNED);
    return value;
}

IrValue *ir_select(IrBuilder *b, IrValue *condition, IrValue *then, IrValue *otherwise)
{
    return ir_emit(b, IR_SELECT, then->type, 3, (IrValue *[]){condition, then, otherwise});
}

IrValue *ir_alloca(IrBuilder *b, uint64_t size, unsigned align)
{
    IrBlock *entry = b->function->first;
    IrBuilder at_entry = {b->function, entry, entry->first, b->loc};
    IrValue *value = ir_emit(&at_entry, IR_ALLOCA, IR_PTR, 0, NULL);
    value->slot.size = size;
    value->slot.align = align;
    return value;
}

IrValue *ir_offset(IrBuilder *b, IrValue *pointer, int64_t bytes)
{
    if (bytes == 0)
        return pointer;
    return ir_binary(b, IR_PTRADD, pointer, ir_const(b->function, IR_I64, (IrBits)bytes));
}

IrValue *ir_load(IrBuilder *b, IrType type, IrValue *pointer)
{
    return ir_emit(b, IR_LOAD, type, 1, &pointer);
}

IrValue *ir_store(IrBuilder *b, IrValue *pointer, IrValue *value)
{
    return ir_emit(b, IR_STORE, IR_VOID, 2, (IrValue *[]){pointer, value});
}

IrValue *ir_call(IrBuilder *b, const IrSignature *signature, IrValue *callee,
                 IrValue *const *arguments)
{
    IrValue *call = ir_emit(b, IR_CALL, signature->result.type, 1 + signature->params.count, NULL);
    call->signature = signature;
    call->operands[0] = callee;
    for (uint32_t i = 0; i < signature->params.count; i++)
        call->operands[1 + i] = arguments[i];
    return call;
}

IrValue *ir_splat(IrBuilder *b, IrValue *scalar, unsigned lanes)
{
    IrType type = ir_vector(scalar->type, lanes);
    if (scalar->op == IR_CONST)
        return ir_const(b->function, type, scalar->bits);
    return ir_cast(b, IR_SPLAT, type, scalar);
}

IrValue *ir_extract(IrBuilder *b, IrValue *vector, unsigned lane)
{
    IrValue *operands[] = {vector, ir_const(b->function, IR_I32, lane)};
    return ir_emit(b, IR_EXTRACT, ir_element(vector->type), 2, operands);
}

IrValue *ir_insert_lane(IrBuilder *b, IrValue *vector, IrValue *scalar, unsigned lane)
{
    IrValue *operands[] = {vector, scalar, ir_const(b->function, IR_I32, lane)};
    return ir_emit(b, IR_INSERT, vector->type, 3, operands);
}

IrValue *ir_shuffle(IrBuilder *b, IrValue *x, IrValue *y, unsigned lanes, const int *picks)
{
    IrValue *operands[] = {x, y ? y : ir_undef(b->function, x->type)};
    IrValue *value = ir_emit(b, IR_SHUFFLE, ir_vector(x->type, lanes), 2, operands);
    value->picks = arena_copy(b->function->arena, picks, lanes * sizeof *picks);
    return value;
}

IrValue *ir_phi(IrBlock *block, IrType type, Loc loc)
{
    IrBuilder at_start = {block->function, block, block->first, loc};
    return ir_emit(&at_start, IR_PHI, type, 0, NULL);
}

static IrValue *with_targets(IrBuilder *b, IrValue *branch, uint32_t count)
{
    branch->block_count = count;
    branch->blocks = ARENA_ARRAY(b->function->arena, IrBlock *, count);
    return branch;
}

IrValue *ir_br(IrBuilder *b, IrBlock *target)
{
    IrValue *branch = with_targets(b, ir_emit(b, IR_BR, IR_VOID, 0, NULL), 1);
    branch->blocks[0] = target;
    return branch;
}

IrValue *ir_condbr(IrBuilder *b, IrValue *condition, IrBlock *then, IrBlock *otherwise)
{
    IrValue *branch = with_targets(b, ir_emit(b, IR_CONDBR, IR_VOID, 1, &condition), 2);
    branch->blocks[0] = then;
    branch->blocks[1] = otherwise;
    return branch;
}

IrValue *ir_switch(IrBuilder *b, IrValue *value, IrBlock *otherwise, uint32_t count,
                   IrValue *const *cases, IrBlock *const *targets)
{
    IrValue *branch = with_targets(b, ir_emit(b, IR_SWITCH, IR_VOID, 1 + count, NULL), 1 + count);
    branch->operands[0] = value;
    branch->blocks[0] = otherwise;
    for (uint32_t i = 0; i < count; i++) {
        branch->operands[1 + i] = cases[i];
        branch->blocks[1 + i] = targets[i];
    }
    return branch;
}

IrValue *ir_ret(IrBuilder *b, IrValue *value)
{
    return ir_emit(b, IR_RET, IR_VOID, value ? 1 : 0, &value);
}
