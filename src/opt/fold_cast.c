/* Rules that undo C's promotions. A float rule gives the same bits for every input but a NaN, whose
 * payload is unspecified. */
#include "opt/folder.h"

static bool is_extension(const IrValue *value)
{
    return value->op == IR_ZEXT || value->op == IR_SEXT || value->op == IR_FPEXT;
}

static bool constant_fits(const IrValue *constant, Narrowing narrowing)
{
    IrType wide = constant->type, narrow = narrowing.type;
    IrBits bits = constant->bits;
    if (narrowing.extension == IR_FPEXT) {
        IrBits rounded = ir_float_bits(narrow, ir_float_value(wide, bits));
        return ir_float_bits(wide, ir_float_value(narrow, rounded)) == bits;
    }
    if (narrowing.extension == IR_ZEXT)
        return bits <= ir_ones(narrow);
    return ir_sign_extend(narrow, bits) == ir_sign_extend(wide, bits);
}

static bool fits(const IrValue *value, Narrowing narrowing)
{
    if (value->op == IR_CONST)
        return constant_fits(value, narrowing);
    if (!is_extension(value))
        return false;
    unsigned bits = ir_bits(value->operands[0]->type);
    if (value->op == narrowing.extension)
        return bits <= ir_bits(narrowing.type);
    return value->op == IR_ZEXT && bits < ir_bits(narrowing.type);
}

Narrowing fold_common_narrowing(const IrValue *x, const IrValue *y)
{
    const IrValue *both[] = {x, y};
    for (unsigned i = 0; i < 2; i++) {
        if (!is_extension(both[i]))
            continue;
        Narrowing narrowing = {both[i]->operands[0]->type, both[i]->op};
        if (narrowing.type != IR_F16 && fits(both[1 - i], narrowing))
            return narrowing;
    }
    return (Narrowing){IR_VOID, IR_ZEXT};
}

IrValue *fold_narrowed(Folder *f, Narrowing narrowing, IrValue *x)
{
    if (is_extension(x))
        return fold_cast(f, x->op, narrowing.type, x->operands[0]);
    return fold_cast(f, narrowing.extension == IR_FPEXT ? IR_FPTRUNC : IR_TRUNC, narrowing.type, x);
}

/* A double has over twice the digits of a float, so one operation on floats rounds to the same
 * result by way of a double. */
static IrValue *round_once(Folder *f, const IrValue *value)
{
    IrValue *wide = value->operands[0];
    bool basic =
        wide->op == IR_FADD || wide->op == IR_FSUB || wide->op == IR_FMUL || wide->op == IR_FDIV;
    if (!basic || value->type != IR_F32 || !fold_has_one_use(f, wide))
        return NULL;
    Narrowing narrowing = fold_common_narrowing(wide->operands[0], wide->operands[1]);
    if (narrowing.type != IR_F32)
        return NULL;
    IrValue *x = fold_narrowed(f, narrowing, wide->operands[0]);
    return fold_flagged(f, wide->op, wide->flags, x,
                        fold_narrowed(f, narrowing, wide->operands[1]));
}

static IrValue *shrink(Folder *f, const IrValue *value)
{
    IrValue *x = value->operands[0];
    if (value->op == IR_TRUNC && x->op == IR_TRUNC)
        return fold_cast(f, IR_TRUNC, value->type, x->operands[0]);
    if (!is_extension(x))
        return round_once(f, value);
    IrValue *source = x->operands[0];
    return fold_cast(f, ir_bits(source->type) < ir_bits(value->type) ? x->op : value->op,
                     value->type, source);
}

/* zext(max(a, b) - min(a, b)) is the absolute difference of a and b. */
static IrValue *widen_distance(Folder *f, IrType type, const IrValue *difference)
{
    if (difference->op != IR_SUB)
        return NULL;
    const IrValue *high = difference->operands[0], *low = difference->operands[1];
    bool is_signed = high->op == IR_SMAX;
    if ((!is_signed && high->op != IR_UMAX) || low->op != (is_signed ? IR_SMIN : IR_UMIN))
        return NULL;
    IrValue *a = high->operands[0], *b = high->operands[1];
    if (low->operands[low->operands[0] != a] != a || low->operands[low->operands[0] == a] != b)
        return NULL;
    IrOp extension = is_signed ? IR_SEXT : IR_ZEXT;
    a = fold_cast(f, extension, type, a);
    b = fold_cast(f, extension, type, b);
    return fold_unary(f, IR_ABS, fold_flagged(f, IR_SUB, IR_NSW, a, b));
}

/* The absolute difference of two bytes is itself a byte, and likewise for other widths. */
static bool is_distance_within(const IrValue *value, IrType narrow)
{
    if (value->op != IR_ABS || value->operands[0]->op != IR_SUB)
        return false;
    IrValue *const *ends = value->operands[0]->operands;
    IrType source = fold_common_narrowing(ends[0], ends[1]).type;
    return source != IR_VOID && ir_bits(source) <= ir_bits(narrow);
}

static IrValue *zero_extend(Folder *f, IrType type, const IrValue *x)
{
    if (x->op != IR_TRUNC || !is_distance_within(x->operands[0], x->type))
        return widen_distance(f, type, x);
    IrValue *distance = x->operands[0];
    return fold_cast(f, ir_bits(type) < ir_bits(distance->type) ? IR_TRUNC : IR_ZEXT, type,
                     distance);
}

static IrValue *convert_constants(Folder *f, const IrValue *value)
{
    const IrValue *x = value->operands[0];
    if (x->op != IR_SELECT || x->operands[1]->op != IR_CONST || x->operands[2]->op != IR_CONST)
        return NULL;
    IrValue *then = fold_cast(f, value->op, value->type, x->operands[1]);
    return fold_select(f, x->operands[0], then,
                       fold_cast(f, value->op, value->type, x->operands[2]));
}

IrValue *fold_cast_rules(Folder *f, IrValue *value)
{
    IrValue *x = value->operands[0];
    switch (value->op) {
    case IR_TRUNC:
    case IR_FPTRUNC:
        return shrink(f, value);
    case IR_ZEXT:
    case IR_SEXT:
        if (x->op == IR_ZEXT || x->op == value->op)
            return fold_cast(f, x->op, value->type, x->operands[0]);
        return value->op == IR_ZEXT ? zero_extend(f, value->type, x) : NULL;
    case IR_SITOFP:
    case IR_UITOFP:
        return convert_constants(f, value);
    case IR_FPTOSI:
    case IR_FPTOUI:
        return x->op == IR_FTRUNC ? fold_cast(f, value->op, value->type, x->operands[0]) : NULL;
    case IR_BITCAST:
        return x->op == IR_BITCAST && x->operands[0]->type == value->type ? x->operands[0] : NULL;
    case IR_INTTOPTR:
        return x->op == IR_PTRTOINT ? x->operands[0] : NULL;
    case IR_PTRTOINT:
        return x->op == IR_INTTOPTR ? x->operands[0] : NULL;
    default:
        return NULL;
    }
}

IrValue *fold_float_rules(Folder *f, IrValue *value)
{
    IrOp op = value->op;
    IrValue *x = value->operands[0];
    if (op == IR_FNEG && x->op == IR_FNEG)
        return x->operands[0];
    if (op == IR_FABS && (x->op == IR_FNEG || x->op == IR_FABS))
        return fold_unary(f, IR_FABS, x->operands[0]);
    if (op != IR_FNEG && op != IR_FABS && op != IR_FMIN && op != IR_FMAX)
        return NULL;

    /* These four never round, so they commute with extension. */
    IrValue *y = value->operands[value->operand_count - 1];
    Narrowing narrowing = fold_common_narrowing(x, y);
    if (narrowing.type == IR_VOID)
        return NULL;
    x = fold_narrowed(f, narrowing, x);
    IrValue *narrow = value->operand_count == 1
                          ? fold_unary(f, op, x)
                          : fold_flagged(f, op, value->flags, x, fold_narrowed(f, narrowing, y));
    return fold_cast(f, IR_FPEXT, value->type, narrow);
}
