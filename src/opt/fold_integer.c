/* Rules for integer arithmetic and logic. Nothing is regrouped but constants. */
#include "opt/edit.h"
#include "opt/folder.h"

enum { SIGN_SEARCH_DEPTH = 4 };

IrValue *fold_complemented(const IrValue *value)
{
    bool inverts = value->op == IR_XOR && ir_is_const(value->operands[1], ir_ones(value->type));
    return inverts ? ir_resolve(value->operands[0]) : NULL;
}

static bool complements(const IrValue *value, const IrValue *x)
{
    const IrValue *operand = fold_complemented(value);
    return operand && operand == x;
}

bool fold_are_opposite(const IrValue *x, const IrValue *y)
{
    if (complements(x, y) || complements(y, x))
        return true;
    return ir_ops[x->op].form == IR_FORM_COMPARE && x->op == y->op &&
           x->operands[0] == y->operands[0] && x->operands[1] == y->operands[1] &&
           x->predicate == ir_invert_predicate(y->op, y->predicate);
}

static bool is_non_negative(const IrValue *value, unsigned depth);

/* A phi that starts at or above zero, and only has such values added without overflow. */
static bool counts_up_from_zero(const IrValue *phi, unsigned depth)
{
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        const IrValue *next = phi->operands[i];
        if (next->op == IR_ADD && next->flags & IR_NSW && next->operands[0] == phi)
            next = next->operands[1];
        if (!is_non_negative(next, depth))
            return false;
    }
    return true;
}

static bool is_non_negative(const IrValue *value, unsigned depth)
{
    if (value->op == IR_CONST)
        return !(value->bits & ir_sign_bit(value->type));
    if (value->op == IR_ZEXT || depth-- == 0)
        return value->op == IR_ZEXT;
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_PHI:
        return value->operand_count == 2 && counts_up_from_zero(value, depth);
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

/* The y for which `x op y` is always y. */
static bool absorbs(IrOp op, IrType type, IrBits y)
{
    IrBits neutral = 0;
    if (op == IR_MUL)
        return y == 0;
    return ir_ops[op].traits & IR_IDEMPOTENT && ir_identity_bits(op, type, &neutral) &&
           y == (neutral ^ ir_ones(type));
}

/* (x op C) op D */
static IrValue *merge_constants(Folder *f, const IrValue *value)
{
    IrValue *inner = value->operands[0], *outer = value->operands[1];
    if (!(ir_ops[value->op].traits & IR_ASSOCIATES) || inner->op != value->op ||
        inner->operands[1]->op != IR_CONST)
        return NULL;
    IrValue *first = inner->operands[1], *merged = fold_binary(f, value->op, first, outer);
    IrType type = value->type;
    bool exact = ir_bits(type) <= 64;
    if (exact) {
        IrSigned c = ir_sign_extend(type, first->bits), d = ir_sign_extend(type, outer->bits);
        exact = (value->op == IR_MUL ? c * d : c + d) == ir_sign_extend(type, merged->bits);
    }
    unsigned flags = exact ? value->flags & inner->flags : 0;
    return fold_flagged(f, value->op, flags, inner->operands[0], merged);
}

static IrValue *divide_by_power(Folder *f, IrOp op, IrValue *x, IrBits power)
{
    bool is_signed = op == IR_SDIV || op == IR_SREM, quotient = op == IR_SDIV || op == IR_UDIV;
    if (!is_power_of_two(power) || (is_signed && power == ir_sign_bit(x->type)))
        return NULL;
    unsigned log = log2_of(power), bits = ir_bits(x->type);
    if (!is_signed || power == 1 || is_non_negative(x, SIGN_SEARCH_DEPTH))
        return quotient ? fold_binary_const(f, IR_LSHR, x, log)
                        : fold_binary_const(f, IR_AND, x, power - 1);
    /* Adding power - 1 to a negative number makes the shift round towards zero. */
    IrValue *sign = fold_binary_const(f, IR_ASHR, x, bits - 1);
    IrValue *biased = fold_binary(f, IR_ADD, x, fold_binary_const(f, IR_LSHR, sign, bits - log));
    return quotient ? fold_binary_const(f, IR_ASHR, biased, log)
                    : fold_binary(f, IR_SUB, x, fold_binary_const(f, IR_AND, biased, -power));
}

static IrValue *with_constant(Folder *f, IrValue *value)
{
    IrValue *x = value->operands[0], *y = value->operands[1];
    IrBits neutral = 0;
    if (ir_identity_bits(value->op, value->type, &neutral) && y->bits == neutral)
        return x;
    if (absorbs(value->op, value->type, y->bits))
        return y;
    if (ir_ops[value->op].traits & IR_TRAPS)
        return divide_by_power(f, value->op, x, y->bits);
    if (value->op == IR_SUB)
        return fold_flagged(f, IR_ADD, y->bits == ir_sign_bit(y->type) ? 0 : value->flags, x,
                            fold_const(f, y->type, -y->bits));
    if (value->op == IR_ASHR && x->op == IR_ZEXT)
        return fold_binary(f, IR_LSHR, x, y);
    if (value->op == IR_AND && x->op == IR_ZEXT && !(ir_ones(x->operands[0]->type) & ~y->bits))
        return x;
    if (value->op == IR_XOR && ir_ops[x->op].form == IR_FORM_COMPARE)
        return fold_compare(f, ir_invert_predicate(x->op, x->predicate), x->operands[0],
                            x->operands[1]);
    return merge_constants(f, value);
}

static bool has_operand(const IrValue *value, IrOp op, const IrValue *operand)
{
    return value->op == op && (value->operands[0] == operand || value->operands[1] == operand);
}

static IrValue *other_operand(const IrValue *value, const IrValue *operand)
{
    return value->operands[value->operands[0] == operand];
}

/* x | (c ? 1 << k : 0) takes the form of x | c << k. */
static IrValue *with_flag(Folder *f, IrOp op, IrValue *x, const IrValue *y)
{
    if (op != IR_OR || y->op != IR_SELECT || y->operands[1]->op != IR_CONST ||
        !is_power_of_two(y->operands[1]->bits) || !ir_is_const(y->operands[2], 0))
        return NULL;
    IrValue *flag = fold_cast(f, IR_ZEXT, x->type, y->operands[0]);
    return fold_binary(f, op, x, fold_binary_const(f, IR_SHL, flag, log2_of(y->operands[1]->bits)));
}

static IrOp dual_of(IrOp op)
{
    return op == IR_AND ? IR_OR : IR_AND;
}

/* !(a || b) && c becomes !(a || b || !c), which keeps a chain of early exits in one piece. */
static IrValue *with_negated_chain(Folder *f, IrOp op, const IrValue *x, IrValue *y)
{
    IrValue *chain = fold_complemented(x);
    if ((op != IR_AND && op != IR_OR) || !chain || chain->op != dual_of(op) ||
        ir_ops[y->op].form != IR_FORM_COMPARE)
        return NULL;
    return fold_not(f, fold_binary(f, chain->op, chain, fold_not(f, y)));
}

/* x op y, where y is built from x or is its opposite. */
static IrValue *with_related(Folder *f, IrOp op, IrValue *x, IrValue *y)
{
    if (ir_ops[op].traits & IR_IDEMPOTENT && (x == y || has_operand(y, op, x)))
        return y;
    if (op != IR_AND && op != IR_OR)
        return NULL;
    IrOp dual = dual_of(op);
    if (fold_are_opposite(x, y))
        return fold_const(f, x->type, op == IR_AND ? 0 : ir_ones(x->type));
    if (has_operand(y, dual, x))
        return x;
    for (unsigned i = 0; y->op == dual && i < 2; i++)
        if (fold_are_opposite(x, y->operands[i]))
            return fold_binary(f, op, x, y->operands[1 - i]);
    return NULL;
}

static IrValue *in_either_order(Folder *f, IrOp op, IrValue *x, IrValue *y)
{
    IrValue *result = with_related(f, op, x, y);
    if (!result)
        result = with_flag(f, op, x, y);
    return result ? result : with_negated_chain(f, op, x, y);
}

static bool is_sign_of(const IrValue *sign, const IrValue *x)
{
    return sign->op == IR_ASHR && sign->operands[0] == x &&
           ir_is_const(sign->operands[1], ir_bits(x->type) - 1);
}

/* (x ^ sign) - sign, and (x + sign) ^ sign */
static IrValue *branchless_abs(Folder *f, IrOp op, const IrValue *mixed, const IrValue *sign)
{
    if ((op != IR_SUB && op != IR_XOR) || !has_operand(mixed, op == IR_SUB ? IR_XOR : IR_ADD, sign))
        return NULL;
    IrValue *x = other_operand(mixed, sign);
    return is_sign_of(sign, x) ? fold_unary(f, IR_ABS, x) : NULL;
}

static IrValue *with_sum(Folder *f, const IrValue *value)
{
    IrValue *x = value->operands[0], *y = value->operands[1];
    if (x == y && (value->op == IR_SUB || value->op == IR_XOR))
        return fold_const(f, value->type, 0);
    if (value->op == IR_SUB && has_operand(x, IR_ADD, y))
        return other_operand(x, y);
    if ((value->op == IR_ADD || value->op == IR_SUB) && y->op == IR_SUB &&
        ir_is_const(y->operands[0], 0))
        return fold_binary(f, value->op == IR_ADD ? IR_SUB : IR_ADD, x, y->operands[1]);
    return branchless_abs(f, value->op, x, y);
}

/* Logic, minimum and maximum commute with extension. */
static IrValue *at_source_width(Folder *f, const IrValue *value)
{
    IrOp op = value->op;
    IrValue *x = value->operands[0], *y = value->operands[1];
    bool logic = op == IR_AND || op == IR_OR || op == IR_XOR;
    if (!logic && !(ir_ops[op].traits & IR_IDEMPOTENT))
        return NULL;
    Narrowing narrowing = fold_common_narrowing(x, y);
    if (narrowing.type == IR_VOID || (logic && y->op == IR_CONST && narrowing.type != IR_I1))
        return NULL;
    if (narrowing.extension == IR_ZEXT && (op == IR_SMIN || op == IR_SMAX))
        op = op == IR_SMIN ? IR_UMIN : IR_UMAX;
    x = fold_narrowed(f, narrowing, x);
    y = fold_narrowed(f, narrowing, y);
    return fold_cast(f, narrowing.extension, value->type, fold_binary(f, op, x, y));
}

/* On single bits, every operation that matters is logic. */
static IrOp as_logic(IrOp op)
{
    if (op == IR_UMIN || op == IR_SMAX || op == IR_MUL)
        return IR_AND;
    if (op == IR_UMAX || op == IR_SMIN)
        return IR_OR;
    return op == IR_ADD || op == IR_SUB ? IR_XOR : op;
}

IrValue *fold_integer_rules(Folder *f, IrValue *value)
{
    IrOp op = value->op;
    IrValue *x = value->operands[0];
    if (value->operand_count == 1)
        return op == IR_ABS && (x->op == IR_ABS || x->op == IR_ZEXT) ? x : NULL;
    IrValue *y = value->operands[1];
    if (value->type == IR_I1 && as_logic(op) != op)
        return fold_binary(f, as_logic(op), x, y);
    if (x->op == IR_UNDEF && op == IR_AND)
        return fold_const(f, value->type, 0);
    IrValue *result = y->op == IR_CONST ? with_constant(f, value) : with_sum(f, value);
    for (unsigned i = 0; !result && i < 2; i++)
        result = in_either_order(f, op, value->operands[i], value->operands[1 - i]);
    result = result ? result : fold_counted_fields(f, value);
    result = result ? result : fold_blend(f, value);
    result = result ? result : fold_swapped_bytes(f, value);
    return result ? result : at_source_width(f, value);
}

IrValue *fold_offset_rules(Folder *f, IrValue *value)
{
    IrValue *pointer = value->operands[0], *offset = value->operands[1];
    if (ir_is_const(offset, 0))
        return pointer;
    if (offset->op != IR_CONST || pointer->op != IR_PTRADD || pointer->operands[1]->op != IR_CONST)
        return NULL;
    return fold_binary(f, IR_PTRADD, pointer->operands[0],
                       fold_const(f, IR_I64, pointer->operands[1]->bits + offset->bits));
}
