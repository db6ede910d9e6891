#include "ir/evaluate.h"

#include "ir/libm.h"

#include <math.h>

enum { MOST_OCTAVES = 4096 }; /* more than lie between any two doubles */

static bool divide(IrOp op, IrType type, IrBits x, IrBits y, IrBits *result)
{
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    if (y == 0 || (is_signed && x == ir_sign_bit(type) && y == ir_ones(type)))
        return false;
    IrBits quotient =
        is_signed ? (IrBits)(ir_sign_extend(type, x) / ir_sign_extend(type, y)) : x / y;
    *result = op == IR_SDIV || op == IR_UDIV ? quotient : x - quotient * y;
    return true;
}

static unsigned count_ones(IrBits x)
{
    return (unsigned)(__builtin_popcountll((uint64_t)x) +
                      __builtin_popcountll((uint64_t)(x >> 64)));
}

static unsigned significant_bits(IrBits x)
{
    unsigned count = 0;
    for (; x; x >>= 1)
        count++;
    return count;
}

static IrBits swap_bytes(IrBits x, unsigned size)
{
    IrBits swapped = 0;
    for (unsigned i = 0; i < size; i++, x >>= 8)
        swapped = swapped << 8 | (x & 0xff);
    return swapped;
}

static IrBits compute_int(IrOp op, IrType type, IrBits x, IrBits y)
{
    IrSigned signed_x = ir_sign_extend(type, x), signed_y = ir_sign_extend(type, y);
    unsigned count = (unsigned)y & (ir_bits(type) - 1);
    switch (op) {
    case IR_ADD:
        return x + y;
    case IR_SUB:
        return x - y;
    case IR_MUL:
        return x * y;
    case IR_AND:
        return x & y;
    case IR_OR:
        return x | y;
    case IR_XOR:
        return x ^ y;
    case IR_SHL:
        return x << count;
    case IR_LSHR:
        return x >> count;
    case IR_ASHR:
        return (IrBits)(signed_x >> count);
    case IR_SMIN:
        return signed_x < signed_y ? x : y;
    case IR_SMAX:
        return signed_x > signed_y ? x : y;
    case IR_UMIN:
        return x < y ? x : y;
    case IR_UMAX:
        return x > y ? x : y;
    case IR_ABS:
        return signed_x < 0 ? -x : x;
    case IR_CTPOP:
        return count_ones(x);
    case IR_CTLZ:
        return ir_bits(type) - significant_bits(x);
    case IR_CTTZ:
        return count_ones(~x & (x - 1) & ir_ones(type));
    default:
        return swap_bytes(x, ir_size(type));
    }
}

static double mantissa(double x)
{
    if (!(x > 0 && isfinite(x)))
        return x >= 0 ? 1 : NAN;
    double fraction = frexp(x, &(int){0});
    return fraction < 0.75 ? 2 * fraction : fraction;
}

/* A double has over twice the digits of a float, so rounding twice changes none of these; a fused
 * multiply-add is the exception. */
static double compute_real(IrOp op, IrType type, double x, double y, double z)
{
    switch (op) {
    case IR_FADD:
        return x + y;
    case IR_FSUB:
        return x - y;
    case IR_FMUL:
        return x * y;
    case IR_FDIV:
        return x / y;
    case IR_SQRT:
        return sqrt(x);
    case IR_SCALE:
        return ldexp(x, (int)fmin(fmax(floor(y), -MOST_OCTAVES), MOST_OCTAVES));
    case IR_ROOT_ESTIMATE:
        return 1 / sqrt(x);
    case IR_MANTISSA:
        return mantissa(x);
    case IR_FLOOR:
        return floor(x);
    case IR_CEIL:
        return ceil(x);
    case IR_FTRUNC:
        return trunc(x);
    case IR_RINT:
        return rint(x);
    case IR_ROUND:
        return round(x);
    case IR_ROUNDEVEN:
        return roundeven(x);
    default:
        return type == IR_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    }
}

/* What only moves bits works on the encoding, which keeps a NaN as it is. */
static IrBits compute_float(IrOp op, IrType type, const IrBits *in)
{
    IrBits sign = ir_sign_bit(type);
    double x = ir_float_value(type, in[0]), y = ir_float_value(type, in[1]);
    switch (op) {
    case IR_FNEG:
        return in[0] ^ sign;
    case IR_FABS:
        return in[0] & ~sign;
    case IR_COPYSIGN:
        return (in[0] & ~sign) | (in[1] & sign);
    case IR_FMIN:
        return x < y || isnan(y) ? in[0] : in[1];
    case IR_FMAX:
        return x > y || isnan(y) ? in[0] : in[1];
    case IR_LESSER:
        return x < y ? in[0] : in[1];
    case IR_GREATER:
        return x > y ? in[0] : in[1];
    default:
        return ir_float_bits(type, compute_real(op, type, x, y, ir_float_value(type, in[2])));
    }
}

static bool holds(IrPredicate predicate, IrType type, IrBits x, IrBits y)
{
    if (ir_is_float(type)) {
        double a = ir_float_value(type, x), b = ir_float_value(type, y);
        return predicate & (a < b ? IR_LT : a > b ? IR_GT : a == b ? IR_EQ : IR_UNORDERED);
    }
    IrBits bias = predicate & IR_SIGNED ? ir_sign_bit(type) : 0;
    return predicate & (x == y ? IR_EQ : (x ^ bias) < (y ^ bias) ? IR_LT : IR_GT);
}

/* An integer that a double cannot hold is far beyond the largest half, so only a float could be
 * rounded twice. */
static IrBits int_to_float(IrType type, IrBits magnitude, bool negative)
{
    double value = type == IR_F32 ? (double)(float)magnitude : (double)magnitude;
    return ir_float_bits(type, negative ? -value : value);
}

static IrBits float_to_int(double value)
{
    if (!(fabs(value) < 0x1p128))
        return 0;
    return value < 0 ? -(IrBits)-value : (IrBits)value;
}

static IrBits convert(IrOp op, IrType to, IrType from, IrBits x)
{
    IrSigned extended = ir_sign_extend(from, x);
    switch (op) {
    case IR_SEXT:
        return (IrBits)extended;
    case IR_FPTRUNC:
    case IR_FPEXT:
        return ir_float_bits(to, ir_float_value(from, x));
    case IR_FPTOSI:
    case IR_FPTOUI:
        return float_to_int(ir_float_value(from, x));
    case IR_SITOFP:
        return int_to_float(to, extended < 0 ? -(IrBits)extended : x, extended < 0);
    case IR_UITOFP:
        return int_to_float(to, x, false);
    default:
        return x;
    }
}

bool ir_evaluate(const IrValue *value, const IrBits *operands, IrBits *result)
{
    IrOp op = value->op == IR_PTRADD ? IR_ADD : value->op;
    IrForm form = ir_ops[op].form;
    if (form == IR_FORM_LEAF || form == IR_FORM_GROUPED || form == IR_FORM_LONG ||
        form == IR_FORM_OWN)
        return false;
    IrType type = ir_element(value->type), from = ir_element(value->operands[0]->type);
    IrBits in[3] = {0}, bits = 0;
    for (int i = 0; i < ir_ops[op].arity; i++)
        in[i] = operands[i] & ir_ones(value->operands[i]->type);

    switch (form) {
    case IR_FORM_INT:
        if (!(ir_ops[op].traits & IR_TRAPS))
            bits = compute_int(op, type, in[0], in[1]);
        else if (!divide(op, type, in[0], in[1], &bits))
            return false;
        break;
    case IR_FORM_FLOAT:
        if (!ir_is_libm(op))
            bits = compute_float(op, type, in);
        else if (!ir_libm_evaluate(op, type, in, &bits))
            return false;
        break;
    case IR_FORM_COMPARE:
        bits = holds(value->predicate, from, in[0], in[1]);
        break;
    case IR_FORM_SELECT:
        bits = in[0] ? in[1] : in[2];
        break;
    default:
        if (ir_lanes(value->type) != ir_lanes(value->operands[0]->type))
            return false;
        bits = convert(op, type, from, in[0]);
    }
    *result = bits & ir_ones(type);
    return true;
}
