#include "ir/type.h"

#include <math.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_FRACTION_BITS = 10 };

/* Halves are done by hand, because not every compiler that builds foldjit has _Float16. */
static double half_value(unsigned bits)
{
    unsigned fraction = bits & 0x3ff;
    int exponent = (int)(bits >> HALF_FRACTION_BITS & 31);
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexp(fraction, -24)
                                       : ldexp(fraction | 0x400, exponent - 25);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static unsigned half_bits(double value)
{
    unsigned sign = signbit(value) ? HALF_SIGN : 0;
    double magnitude = fabs(value);
    if (isnan(value))
        return sign | HALF_NAN;
    if (magnitude >= 0x1p16)
        return sign | HALF_INFINITY;
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    unsigned units = (unsigned)rint(ldexp(magnitude, HALF_FRACTION_BITS - exponent));
    /* The leading one, and any carry from rounding, add themselves to the exponent. */
    return sign | (((unsigned)(exponent + 14) << HALF_FRACTION_BITS) + units);
}

double ir_float_value(IrType type, IrBits bits)
{
    if (ir_element(type) == IR_F16)
        return half_value((unsigned)bits);
    if (ir_element(type) == IR_F32) {
        float single;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        return single;
    }
    double value;
    memcpy(&value, &(uint64_t){(uint64_t)bits}, sizeof value);
    return value;
}

IrBits ir_float_bits(IrType type, double value)
{
    if (ir_element(type) == IR_F16)
        return half_bits(value);
    if (ir_element(type) == IR_F32) {
        uint32_t single;
        memcpy(&single, &(float){(float)value}, sizeof single);
        return single;
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The rest of x87's 16 bytes is padding. */
enum { LONG_DOUBLE_BYTES = IR_HAS_X87 ? 10 : 16 };

long double ir_long_value(IrBits bits)
{
    long double value = 0;
    memcpy(&value, &bits, LONG_DOUBLE_BYTES);
    return value;
}

IrBits ir_long_bits(long double value)
{
    IrBits bits = 0;
    memcpy(&bits, &value, LONG_DOUBLE_BYTES);
    return bits;
}
