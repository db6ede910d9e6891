#include "reduce/kind.h"

#include "ir/identity.h"

/* A float minimum's lanes use LESSER, which is one instruction and passes over a NaN leaf. */
static const Kind kinds[] = {
    {"add", IR_ADD, IR_ADD, REPEAT_SCALED, KIND_WRAPS | KIND_ATOMIC},
    {"mul", IR_MUL, IR_MUL, REPEAT_KEPT, KIND_WRAPS},
    {"and", IR_AND, IR_AND, REPEAT_DROPPED, KIND_WRAPS | KIND_ATOMIC},
    {"or", IR_OR, IR_OR, REPEAT_DROPPED, KIND_WRAPS | KIND_ATOMIC},
    {"xor", IR_XOR, IR_XOR, REPEAT_CANCELS, KIND_WRAPS | KIND_ATOMIC},
    {"smin", IR_SMIN, IR_SMIN, REPEAT_DROPPED, KIND_LEAST | KIND_SIGNED | KIND_ATOMIC},
    {"smax", IR_SMAX, IR_SMAX, REPEAT_DROPPED, KIND_GREATEST | KIND_SIGNED | KIND_ATOMIC},
    {"umin", IR_UMIN, IR_UMIN, REPEAT_DROPPED, KIND_LEAST | KIND_ATOMIC},
    {"umax", IR_UMAX, IR_UMAX, REPEAT_DROPPED, KIND_GREATEST | KIND_ATOMIC},
    {"fadd", IR_FADD, IR_FADD, REPEAT_SCALED, KIND_ROUNDS | KIND_ATOMIC},
    {"fmul", IR_FMUL, IR_FMUL, REPEAT_KEPT, KIND_ROUNDS},
    {"fmin", IR_FMIN, IR_LESSER, REPEAT_DROPPED, KIND_LEAST},
    {"fmax", IR_FMAX, IR_GREATER, REPEAT_DROPPED, KIND_GREATEST},
    {"select-min", IR_LESSER, IR_LESSER, REPEAT_DROPPED, KIND_LEAST},
    {"select-max", IR_GREATER, IR_GREATER, REPEAT_DROPPED, KIND_GREATEST},
};

const Kind *kind_of(IrOp op)
{
    for (unsigned i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].op == op)
            return &kinds[i];
    return NULL;
}

const Kind *kind_of_step(const IrValue *value)
{
    if (ir_is_vector(value->type) || ir_bits(value->type) > 64 || value->op == IR_LESSER ||
        value->op == IR_GREATER)
        return NULL;
    if (value->op == IR_FSUB || value->op == IR_FMA)
        return kind_of(IR_FADD);
    return kind_of(value->op == IR_SUB ? IR_ADD : value->op);
}

const Kind *kind_of_extreme(IrType type, bool greatest, bool is_signed)
{
    if (ir_is_float(type))
        return kind_of(greatest ? IR_GREATER : IR_LESSER);
    return kind_of(is_signed ? (greatest ? IR_SMAX : IR_SMIN) : (greatest ? IR_UMAX : IR_UMIN));
}

IrValue *kind_neutral(const Kind *kind, IrFunction *function, IrType type)
{
    return ir_left_identity(function, kind->op, type);
}

bool kind_starts_at_zero(const Kind *kind)
{
    IrBits bits = 0;
    return ir_ops[kind->op].form == IR_FORM_INT && ir_identity_bits(kind->op, IR_I32, &bits) &&
           !bits;
}
