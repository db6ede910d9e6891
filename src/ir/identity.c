#include "ir/identity.h"

#include <math.h>

typedef enum { ZERO, ONE, ALL_ONES, LOWEST, HIGHEST, MINUS_ZERO, NOT_A_NUMBER } Element;

enum { LEFT = 1, RIGHT = 2, BOTH = LEFT | RIGHT };

/* LESSER and GREATER give their second operand for a NaN, so theirs work on one side only. */
static const struct {
    Element element;
    unsigned sides;
} identities[IR_OP_COUNT] = {
    [IR_ADD] = {ZERO, BOTH},          [IR_SUB] = {ZERO, RIGHT},
    [IR_MUL] = {ONE, BOTH},           [IR_SDIV] = {ONE, RIGHT},
    [IR_UDIV] = {ONE, RIGHT},         [IR_AND] = {ALL_ONES, BOTH},
    [IR_OR] = {ZERO, BOTH},           [IR_XOR] = {ZERO, BOTH},
    [IR_SHL] = {ZERO, RIGHT},         [IR_LSHR] = {ZERO, RIGHT},
    [IR_ASHR] = {ZERO, RIGHT},        [IR_SMIN] = {HIGHEST, BOTH},
    [IR_SMAX] = {LOWEST, BOTH},       [IR_UMIN] = {ALL_ONES, BOTH},
    [IR_UMAX] = {ZERO, BOTH},         [IR_FADD] = {MINUS_ZERO, BOTH},
    [IR_FSUB] = {ZERO, RIGHT},        [IR_FMUL] = {ONE, BOTH},
    [IR_FDIV] = {ONE, RIGHT},         [IR_FMIN] = {NOT_A_NUMBER, BOTH},
    [IR_FMAX] = {NOT_A_NUMBER, BOTH}, [IR_LESSER] = {HIGHEST, LEFT},
    [IR_GREATER] = {LOWEST, LEFT},
};

static IrBits bits_of(Element element, IrType type)
{
    static const double floats[] = {[ONE] = 1,
                                    [LOWEST] = -INFINITY,
                                    [HIGHEST] = INFINITY,
                                    [MINUS_ZERO] = -0.0,
                                    [NOT_A_NUMBER] = NAN};
    if (ir_is_float(type))
        return ir_float_bits(ir_element(type), floats[element]);
    const IrBits integers[COUNT_OF(floats)] = {[ONE] = 1,
                                               [ALL_ONES] = ir_ones(type),
                                               [LOWEST] = ir_sign_bit(type),
                                               [HIGHEST] = ir_sign_bit(type) - 1};
    return integers[element];
}

bool ir_identity_bits(IrOp op, IrType type, IrBits *bits)
{
    *bits = bits_of(identities[op].element, type);
    return identities[op].sides & RIGHT;
}

static IrValue *identity_on(unsigned side, IrFunction *function, IrOp op, IrType type)
{
    return identities[op].sides & side
               ? ir_const(function, type, bits_of(identities[op].element, type))
               : NULL;
}

IrValue *ir_right_identity(IrFunction *function, IrOp op, IrType type)
{
    return identity_on(RIGHT, function, op, type);
}

IrValue *ir_left_identity(IrFunction *function, IrOp op, IrType type)
{
    return identity_on(LEFT, function, op, type);
}
