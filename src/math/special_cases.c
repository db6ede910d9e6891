/* Cheaper forms of pow, and of a function of doubles that is only wanted for floats. All keep C's
 * special values, and stay within the 4 ulps that the function itself is allowed. */
#include "math/internal.h"

#include <math.h>
#include <stdlib.h>

/* Each rounding may cost an ulp. In doubles, none shows in a float. */
enum { MOST_ROUNDINGS = 4, GREATEST_POWER_IN_DOUBLES = 64 };

static IrValue *constant(IrBuilder *b, const IrValue *like, double value)
{
    return ir_const_float(b->function, like->type, value);
}

static IrValue *whole_power(IrBuilder *b, IrValue *x, unsigned n)
{
    if (n == 1)
        return x;
    IrValue *root = whole_power(b, x, n / 2), *square = ir_binary(b, IR_FMUL, root, root);
    return n % 2 ? ir_binary(b, IR_FMUL, square, x) : square;
}

/* x^(halves / 2). The reciprocal comes first: a power of x may overflow although its reciprocal is
 * still a subnormal. */
static IrValue *by_products(IrBuilder *b, IrValue *x, int halves)
{
    IrValue *root = NULL;
    if (halves % 2) {
        /* To pow, minus zero and minus infinity have the roots of their magnitudes. */
        IrValue *is_endless = ir_compare(b, IR_EQ, x, constant(b, x, -INFINITY));
        x = ir_select(b, is_endless, constant(b, x, INFINITY), x);
        root = ir_unary(b, IR_FABS, ir_unary(b, IR_SQRT, x));
        x = ir_unary(b, IR_FABS, x);
    }
    unsigned n = (unsigned)abs(halves) / 2;
    IrValue *one = constant(b, x, 1);
    IrValue *power = n ? whole_power(b, halves < 0 ? ir_binary(b, IR_FDIV, one, x) : x, n) : one;
    if (!root)
        return power;
    return halves == 1 ? root : ir_binary(b, halves < 0 ? IR_FDIV : IR_FMUL, power, root);
}

static int roundings(int halves)
{
    int n = abs(halves) / 2;
    return (halves < 0 ? 2 * n : n) - 1 + (halves % 2 ? 2 : 0);
}

static IrValue *constant_power(IrBuilder *b, IrValue *x, IrValue *exponent)
{
    double y = ir_float_value(exponent->type, exponent->bits);
    if (y == 0)
        return constant(b, x, 1);
    if (fabs(y) <= GREATEST_POWER_IN_DOUBLES && 2 * y == trunc(2 * y)) {
        int halves = (int)(2 * y);
        if (roundings(halves) <= MOST_ROUNDINGS)
            return by_products(b, x, halves);
        if (x->type == IR_F32)
            return ir_cast(b, IR_FPTRUNC, IR_F32,
                           by_products(b, ir_cast(b, IR_FPEXT, IR_F64, x), halves));
    }
    /* A power of the square root, whose rounding grows with it. */
    int quarters = fabs(y) < MOST_ROUNDINGS && 4 * y == trunc(4 * y) ? (int)(4 * y) : 0;
    if (quarters % 2 && roundings(quarters) + (abs(quarters) + 1) / 2 <= MOST_ROUNDINGS)
        return by_products(b, by_products(b, x, 1), quarters);
    if (y != trunc(y) || x->op == IR_FABS)
        return NULL;
    /* A negative base would take the cold path. */
    IrValue *size = math_approximate(b, IR_POW, ir_unary(b, IR_FABS, x), exponent);
    return fabs(fmod(y, 2)) == 1 ? ir_binary(b, IR_COPYSIGN, size, x) : size;
}

static IrValue *special_power(const MathContext *context, IrBuilder *b, const IrValue *value)
{
    IrValue *x = value->operands[0], *y = value->operands[1];
    /* That is a product in every mode, as it is to other compilers. */
    if (y == constant(b, y, 2))
        return ir_binary(b, IR_FMUL, x, x);
    if (!(value->flags & IR_APPROXIMATE))
        return NULL;
    if (y->op == IR_CONST)
        return constant_power(b, x, y);
    IrOp op = x == constant(b, x, 2) ? IR_EXP2 : x == constant(b, x, 10) ? IR_EXP10 : IR_POW;
    return op != IR_POW && math_may_use(context, b->function->module, op, x->type)
               ? math_approximate(b, op, y, NULL)
               : NULL;
}

/* The float that the double `x` equals, or NULL. */
static IrValue *as_float(IrFunction *function, const IrValue *x)
{
    if (x->op == IR_FPEXT && x->operands[0]->type == IR_F32)
        return x->operands[0];
    double value = x->op == IR_CONST ? ir_float_value(x->type, x->bits) : NAN;
    return (double)(float)value == value ? ir_const_float(function, IR_F32, value) : NULL;
}

/* (float)exp((double)x) is expf(x), at twice as many lanes to a register. */
static IrValue *narrowed(const MathContext *context, IrBuilder *b, const IrValue *wide)
{
    if (!ir_is_libm(wide->op) || !(wide->flags & IR_APPROXIMATE) || !wide->block)
        return NULL;
    IrValue *x = as_float(b->function, wide->operands[0]);
    IrValue *y = as_float(b->function, wide->operands[wide->operand_count - 1]);
    return x && y && math_may_use(context, b->function->module, wide->op, IR_F32)
               ? math_approximate(b, wide->op, x, y)
               : NULL;
}

IrValue *math_special_case(const MathContext *context, IrValue *value)
{
    IrBuilder b = ir_builder_before(value);
    if (value->op == IR_FPTRUNC && value->type == IR_F32)
        return narrowed(context, &b, value->operands[0]);
    return value->op == IR_POW && !ir_is_vector(value->type) ? special_power(context, &b, value)
                                                             : NULL;
}
