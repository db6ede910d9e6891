#include "soak/generator.h"

#include <inttypes.h>

Type type_promoted(Type type)
{
    return type == F16 ? F32 : type < I32 || type == BOOL ? I32 : type;
}

Type type_unsigned(Type type)
{
    return type == BOOL ? U8 : type | 1;
}

IrSigned type_exact_limit(Type type)
{
    return type == F64 ? (IrSigned)1 << 53 : type == F32 ? 1 << 24 : type_highest(type);
}

/* The order of the types is that of the usual arithmetic conversions. */
static Type common_type(Expr x, Expr y)
{
    Type one = type_promoted(x.type), other = type_promoted(y.type);
    return one > other ? one : other;
}

IrSigned expr_size(Expr x)
{
    return x.hi > -x.lo ? x.hi : -x.lo;
}

bool expr_fits(Expr x, Type type)
{
    if (type_is_real(type))
        return expr_size(x) <= type_exact_limit(type);
    return x.lo >= type_lowest(type) && x.hi <= type_highest(type);
}

Expr expr_whole(const char *text, Type type)
{
    if (type_is_real(type))
        return (Expr){text, type, -SMALL_REAL, SMALL_REAL};
    return (Expr){text, type, type_lowest(type), type_highest(type)};
}

Expr expr_number(Generator *g, IrSigned number)
{
    Expr x = {NULL, I32, number, number};
    if (number > INT32_MIN && number <= INT32_MAX) {
        x.text = TEXT(g, number < 0 ? "(%d)" : "%d", (int)number);
        return x;
    }
    x.type = expr_fits(x, U32) ? U32 : expr_fits(x, I32) ? I32 : expr_fits(x, I64) ? I64 : U64;
    x.text = TEXT(g, "(%s)%#" PRIx64, type_info[x.type].name, (uint64_t)number);
    return x;
}

static Expr converted(Expr x, Type type)
{
    if (!type_is_real(type) && !expr_fits(x, type))
        return expr_whole(x.text, type);
    x.type = type;
    return x;
}

Expr expr_cast(Generator *g, Expr x, Type type)
{
    if (x.type != type)
        x.text = TEXT(g, "(%s)%s", type_info[type].name, x.text);
    return converted(x, type);
}

static void widen_to_hold(Expr *x, IrSigned number)
{
    x->lo = number < x->lo ? number : x->lo;
    x->hi = number > x->hi ? number : x->hi;
}

/* Past 2^62, a product's range need only be too wide for every type. */
static IrSigned product(IrSigned x, IrSigned y)
{
    IrSigned result, huge = (IrSigned)1 << 70;
    return __builtin_mul_overflow(x, y, &result) || result > huge || result < -huge ? huge : result;
}

static Expr range_of_logic(Expr x, char op, Expr y)
{
    if (op == '&' && (x.lo >= 0 || y.lo >= 0))
        return (Expr){.hi = y.lo < 0 || (x.lo >= 0 && x.hi < y.hi) ? x.hi : y.hi};
    IrSigned top = 1;
    while (top <= x.hi || top <= y.hi || -top > x.lo || -top > y.lo)
        top *= 2;
    return (Expr){.lo = x.lo < 0 || y.lo < 0 ? -top : 0, .hi = top - 1};
}

static Expr range_of(Expr x, char op, Expr y)
{
    Expr range = {.lo = product(x.lo, y.lo), .hi = product(x.lo, y.lo)};
    switch (op) {
    case '+':
        return (Expr){.lo = x.lo + y.lo, .hi = x.hi + y.hi};
    case '-':
        return (Expr){.lo = x.lo - y.hi, .hi = x.hi - y.lo};
    case '*':
        widen_to_hold(&range, product(x.lo, y.hi));
        widen_to_hold(&range, product(x.hi, y.lo));
        widen_to_hold(&range, product(x.hi, y.hi));
        return range;
    case '/':
    case '%':
        return (Expr){.lo = x.lo < 0 ? x.lo : 0, .hi = x.hi > 0 ? x.hi : 0};
    default:
        return range_of_logic(x, op, y);
    }
}

/* A divisor must be positive. */
Expr expr_binary(Generator *g, Expr x, char op, Expr y)
{
    Type type = common_type(x, y);
    Expr result = range_of(converted(x, type), op, converted(y, type));
    if (!type_is_real(type) && type_info[type].is_signed && !expr_fits(result, type)) {
        type = type_size(type) == 4 && ONE_IN(g, 2) ? I64 : type_unsigned(type);
        return expr_binary(g, expr_cast(g, x, type), op, y);
    }
    result.text = TEXT(g, "(%s %c %s)", x.text, op, y.text);
    return converted(result, type);
}

Expr expr_select(Generator *g, const char *condition, Expr x, Expr y)
{
    Type type = common_type(x, y);
    Expr result = converted(x, type), other = converted(y, type);
    widen_to_hold(&result, other.lo);
    widen_to_hold(&result, other.hi);
    result.text = TEXT(g, "(%s ? %s : %s)", condition, x.text, y.text);
    return result;
}
