#include "analysis/range.h"

/* These bound the work of a query, whatever the size of the function. */
enum { DEPTH = 6, SIGN_DEPTH = 4 };

static IrSigned least(IrSigned x, IrSigned y)
{
    return x < y ? x : y;
}

static IrSigned most(IrSigned x, IrSigned y)
{
    return x > y ? x : y;
}

static Range hull(Range x, Range y)
{
    return (Range){least(x.lo, y.lo), most(x.hi, y.hi)};
}

static Range shorter(Range x, Range y)
{
    return y.hi - y.lo < x.hi - x.lo ? y : x;
}

Range range_whole(unsigned bits, bool is_signed)
{
    IrSigned size = (IrSigned)1 << (bits < 64 ? bits : 64), lo = is_signed ? -size / 2 : 0;
    return (Range){lo, lo + size - 1};
}

Range range_as(Range range, IrType type, bool is_signed)
{
    Range whole = range_whole(ir_bits(type), is_signed);
    IrSigned lo = whole.lo + ((range.lo - whole.lo) & (whole.hi - whole.lo));
    IrSigned hi = lo + (range.hi - range.lo);
    return hi <= whole.hi ? (Range){lo, hi} : whole;
}

bool range_fits(Range range, IrType type, unsigned bits, bool is_signed)
{
    Range values = range_as(range, type, is_signed), whole = range_whole(bits, is_signed);
    return values.lo >= whole.lo && values.hi <= whole.hi;
}

/* The reading that keeps the numbers closest together. */
static Range tidy(Range range, IrType type)
{
    return shorter(range_as(range, type, true), range_as(range, type, false));
}

Range range_union(Range x, Range y, IrType type)
{
    return shorter(hull(range_as(x, type, true), range_as(y, type, true)),
                   hull(range_as(x, type, false), range_as(y, type, false)));
}

Range range_product(Range x, Range y)
{
    const IrSigned limit = (IrSigned)1 << 62;
    Range both = hull(x, y);
    if (both.lo < -limit || both.hi > limit)
        return (Range){-4 * limit, 4 * limit};
    IrSigned a = x.lo * y.lo, b = x.lo * y.hi, c = x.hi * y.lo, d = x.hi * y.hi;
    return hull((Range){least(a, b), most(a, b)}, (Range){least(c, d), most(c, d)});
}

/* The least number of all ones that is at least `x`. */
static IrSigned ones_over(IrSigned x)
{
    IrSigned ones = 0;
    while (ones < x)
        ones = 2 * ones + 1;
    return ones;
}

static Range of_bitwise(IrOp op, IrType type, Range x, Range y)
{
    Range natural_x = range_as(x, type, false), natural_y = range_as(y, type, false);
    IrSigned top = op == IR_AND ? least(natural_x.hi, natural_y.hi)
                                : ones_over(most(natural_x.hi, natural_y.hi));
    Range both = hull(range_as(x, type, true), range_as(y, type, true));
    IrSigned size = ones_over(most(both.hi, -both.lo - 1));
    return shorter((Range){0, top}, (Range){-size - 1, size});
}

static Range of_shift(IrOp op, IrType type, Range x, Range count)
{
    count = range_as(count, type, false);
    if (count.hi >= ir_bits(type))
        return range_whole(ir_bits(type), true);
    unsigned near = (uint64_t)count.lo % 64, far = (uint64_t)count.hi % 64;
    if (op == IR_SHL)
        return range_product(x, (Range){(IrSigned)1 << near, (IrSigned)1 << far});
    x = range_as(x, type, op == IR_ASHR);
    return hull((Range){x.lo >> near, x.hi >> near}, (Range){x.lo >> far, x.hi >> far});
}

static Range of_extreme(IrOp op, IrType type, Range x, Range y)
{
    bool is_signed = op == IR_SMIN || op == IR_SMAX;
    IrSigned (*pick)(IrSigned, IrSigned) = op == IR_SMIN || op == IR_UMIN ? least : most;
    x = range_as(x, type, is_signed);
    y = range_as(y, type, is_signed);
    return (Range){pick(x.lo, y.lo), pick(x.hi, y.hi)};
}

static Range of_operation(IrOp op, IrType type, IrType from, Range x, Range y)
{
    switch (op) {
    case IR_ADD:
        return (Range){x.lo + y.lo, x.hi + y.hi};
    case IR_SUB:
        return (Range){x.lo - y.hi, x.hi - y.lo};
    case IR_MUL:
        return range_product(x, y);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return of_bitwise(op, type, x, y);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return of_shift(op, type, x, y);
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
        return of_extreme(op, type, x, y);
    case IR_UDIV:
    case IR_UREM:
        return (Range){0, range_as(x, type, false).hi};
    case IR_ABS:
        x = range_as(x, type, true);
        return (Range){0, most(-x.lo, x.hi)};
    case IR_CTPOP:
        return (Range){0, __builtin_popcountll((uint64_t)ones_over(range_as(x, type, false).hi))};
    case IR_CTLZ:
    case IR_CTTZ:
        return (Range){0, ir_bits(type)};
    case IR_SELECT:
        return range_union(x, y, type);
    case IR_TRUNC:
        return x;
    case IR_ZEXT:
    case IR_SEXT:
        return range_as(x, from, op == IR_SEXT);
    default:
        return range_whole(ir_bits(type), true);
    }
}

Range range_apply(IrOp op, IrType type, IrType from, Range x, Range y)
{
    bool known = ir_is_int(from) && ir_bits(from) <= 64 && ir_bits(type) <= 64;
    return known ? tidy(of_operation(op, type, from, x, y), type)
                 : range_whole(ir_bits(type), true);
}

static Range range_within(const IrValue *value, unsigned depth)
{
    IrForm form = ir_ops[value->op].form;
    if (!ir_is_int(value->type) || ir_is_vector(value->type) || ir_bits(value->type) > 64)
        return range_whole(64, true);
    if (value->op == IR_CONST) {
        IrSigned number = ir_sign_extend(value->type, value->bits);
        return (Range){number, number};
    }
    if (depth == 0 || (form != IR_FORM_INT && form != IR_FORM_CAST && form != IR_FORM_SELECT))
        return range_whole(ir_bits(value->type), true);
    const IrValue *first = value->operands[form == IR_FORM_SELECT];
    const IrValue *last = value->operands[value->operand_count - 1];
    Range x = range_within(first, depth - 1);
    return range_apply(value->op, value->type, first->type, x,
                       last == first ? x : range_within(last, depth - 1));
}

Range range_of(const IrValue *value)
{
    return range_within(value, DEPTH);
}

void range_bounds(Range range, IrType type, bool is_signed, IrBits bounds[2])
{
    range = range_as(range, type, is_signed);
    bounds[0] = (IrBits)range.lo & ir_ones(type);
    bounds[1] = (IrBits)range.hi & ir_ones(type);
}

/* By what ranges do not follow: phis, and the promise that nothing overflows. */
static bool is_non_negative(const IrValue *value, unsigned depth)
{
    if (value->op == IR_CONST)
        return !(value->bits & ir_sign_bit(value->type));
    if (value->op == IR_ZEXT || depth-- == 0)
        return value->op == IR_ZEXT;
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_PHI:
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *next = operands[i];
            if (next->op == IR_ADD && next->flags & IR_NSW && next->operands[0] == value)
                next = next->operands[1];
            if (value->operand_count != 2 || !is_non_negative(next, depth))
                return false;
        }
        return true;
    case IR_LSHR:
        return operands[1]->op == IR_CONST && operands[1]->bits > 0 &&
               operands[1]->bits < ir_bits(value->type);
    case IR_SEXT:
        return is_non_negative(operands[0], depth);
    case IR_AND:
    case IR_SMAX:
        return is_non_negative(operands[1], depth) || is_non_negative(operands[0], depth);
    case IR_ADD:
    case IR_MUL:
        return value->flags & IR_NSW && is_non_negative(operands[1], depth) &&
               is_non_negative(operands[0], depth);
    default:
        return false;
    }
}

void range_bounds_of(const IrValue *value, bool is_signed, IrBits bounds[2])
{
    IrType type = value->type;
    IrBits sign = ir_sign_bit(type);
    bounds[0] = is_signed ? sign : 0;
    bounds[1] = bounds[0] ^ ir_ones(type);
    if (value->op == IR_CONST) {
        bounds[0] = bounds[1] = value->bits;
    } else if (ir_bits(type) <= 64) {
        range_bounds(range_of(value), type, is_signed, bounds);
    } else if (value->op == IR_ZEXT || (value->op == IR_SEXT && is_signed)) {
        const IrValue *x = value->operands[0];
        Range range = range_as(range_of(x), x->type, value->op == IR_SEXT);
        bounds[0] = (IrBits)range.lo;
        bounds[1] = (IrBits)range.hi;
    }
    /* Bounds on both sides of the sign bit. */
    if (is_signed && bounds[0] & ~bounds[1] & sign && is_non_negative(value, SIGN_DEPTH))
        bounds[0] = 0;
}
