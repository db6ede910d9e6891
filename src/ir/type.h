/* The types of SSA values. A type is a small integer: compare types with `==`. */
#ifndef IR_TYPE_H
#define IR_TYPE_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>

/* The low byte is the element; the rest is the number of lanes, or 0 for a scalar. */
typedef uint32_t IrType;

enum { IR_VOID, IR_I1, IR_I8, IR_I16, IR_I32, IR_I64, IR_I128, IR_F16, IR_F32, IR_F64, IR_PTR };

/* The platform's long double, in 16 bytes. To the passes it is neither a float nor an integer: it
 * can be moved, and only the `fj.long` operations compute with it. Moving it may lose padding. */
enum { IR_LONG_DOUBLE = IR_PTR + 1, IR_HAS_X87 = LDBL_MANT_DIG == 64 };

/* The bits of one scalar, zero-extended. Floats are kept as their IEEE 754 encoding. */
__extension__ typedef unsigned __int128 IrBits;
__extension__ typedef __int128 IrSigned;

static inline IrType ir_element(IrType type)
{
    return type & 0xff;
}

static inline bool ir_is_vector(IrType type)
{
    return type > 0xff;
}

static inline unsigned ir_lanes(IrType type)
{
    return ir_is_vector(type) ? type >> 8 : 1;
}

/* `lanes` of the element of `type`. One lane is a scalar. */
static inline IrType ir_vector(IrType type, unsigned lanes)
{
    return ir_element(type) | (lanes > 1 ? lanes << 8 : 0);
}

/* As many lanes as `type`, of another element. */
static inline IrType ir_with_element(IrType type, IrType element)
{
    return ir_vector(element, ir_lanes(type));
}

static inline bool ir_is_int(IrType type)
{
    return ir_element(type) >= IR_I1 && ir_element(type) <= IR_I128;
}

static inline bool ir_is_float(IrType type)
{
    return ir_element(type) >= IR_F16 && ir_element(type) <= IR_F64;
}

static inline bool ir_is_mask(IrType type)
{
    return ir_is_vector(type) && ir_element(type) == IR_I1;
}

/* Bits in one element. */
static inline unsigned ir_bits(IrType type)
{
    static const uint8_t bits[] = {0, 1, 8, 16, 32, 64, 128, 16, 32, 64, 64, 128};
    return bits[ir_element(type)];
}

/* Bytes in the whole value. */
static inline unsigned ir_size(IrType type)
{
    return (ir_bits(type) * ir_lanes(type) + 7) / 8;
}

/* The narrowest integer type of at least `bits` bits. */
static inline IrType ir_int_type(unsigned bits)
{
    IrType type = IR_I1;
    while (type < IR_I128 && ir_bits(type) < bits)
        type++;
    return type;
}

/* All ones in one element. */
static inline IrBits ir_ones(IrType type)
{
    return ir_bits(type) == 128 ? ~(IrBits)0 : ((IrBits)1 << ir_bits(type)) - 1;
}

static inline IrBits ir_sign_bit(IrType type)
{
    return ir_ones(type) ^ ir_ones(type) >> 1;
}

static inline IrSigned ir_sign_extend(IrType type, IrBits bits)
{
    return (IrSigned)(((bits & ir_ones(type)) ^ ir_sign_bit(type)) - ir_sign_bit(type));
}

/* Between a float element's encoding and its value; encoding rounds to nearest. */
double ir_float_value(IrType type, IrBits bits);
IrBits ir_float_bits(IrType type, double value);

long double ir_long_value(IrBits bits);
IrBits ir_long_bits(long double value);

/* The greatest, which is not negative. */
static inline IrSigned ir_common_divisor(IrSigned x, IrSigned y)
{
    return y ? ir_common_divisor(y, x % y) : x < 0 ? -x : x;
}

/* Modulo 2^128. */
static inline IrBits ir_wrapping_power(IrBits base, uint64_t exponent)
{
    IrBits result = 1;
    for (; exponent; exponent /= 2, base *= base)
        result *= exponent % 2 ? base : 1;
    return result;
}

#endif
