/* Rules that undo bit tricks: choices made with masks, and bytes swapped with shifts. */
#include "opt/edit.h"
#include "opt/folder.h"

enum { MASK_DEPTH = 3, SWAP_DEPTH = 10 };

/* A value that is `kept` where a test comes out so, and otherwise 0. */
typedef struct {
    IrValue *test; /* a condition, or a number that is tested for being negative; or NULL */
    bool holds;
    IrValue *kept;
} Masked;

static bool is_flag(const IrValue *value, IrOp extension)
{
    return value->op == extension && value->operands[0]->type == IR_I1;
}

/* The test for which `mask` is all ones, and otherwise 0. */
static Masked test_of_mask(const IrValue *mask, unsigned depth)
{
    if (!mask->operand_count || depth == 0)
        return (Masked){0};
    IrValue *x = mask->operands[0], *y = mask->operands[mask->operand_count - 1];
    if (is_flag(mask, IR_SEXT) || edit_without(mask, IR_ASHR, ir_bits(mask->type) - 1))
        return (Masked){x, .holds = true};
    if (mask->op == IR_SUB && ir_is_const(x, 0) && is_flag(y, IR_ZEXT))
        return (Masked){y->operands[0], .holds = true};
    if (edit_without(mask, IR_ADD, ~(IrBits)0) && is_flag(x, IR_ZEXT))
        return (Masked){x->operands[0], .holds = false};
    if (mask->op != IR_SEXT && mask->op != IR_TRUNC && !fold_complemented(mask))
        return (Masked){0};
    Masked inner = test_of_mask(x, depth - 1);
    inner.holds ^= mask->op == IR_XOR;
    return inner;
}

static Masked masked_of(const IrValue *value)
{
    for (unsigned i = 0; i < 2 && (value->op == IR_AND || value->op == IR_MUL); i++) {
        const IrValue *mask = value->operands[i];
        Masked masked = {0};
        if (value->op == IR_AND)
            masked = test_of_mask(mask, MASK_DEPTH);
        else if (is_flag(mask, IR_ZEXT))
            masked = (Masked){mask->operands[0], .holds = true};
        masked.kept = value->operands[1 - i];
        if (masked.test)
            return masked;
    }
    return (Masked){0};
}

static IrValue *choose(Folder *f, Masked masked, IrValue *then, IrValue *otherwise)
{
    IrValue *test = masked.test;
    if (test->type != IR_I1 && test->op == IR_SUB && test->flags & IR_NSW)
        test = fold_compare(f, IR_SIGNED | IR_LT, test->operands[0], test->operands[1]);
    else if (test->type != IR_I1)
        test = fold_compare(f, IR_SIGNED | IR_LT, test, fold_const(f, test->type, 0));
    return masked.holds ? fold_select(f, test, then, otherwise)
                        : fold_select(f, test, otherwise, then);
}

/* `x op change`, if that is a value that `change` is made from; else NULL. */
static IrValue *after_change(IrOp op, const IrValue *x, const IrValue *change)
{
    if (op == IR_OR || change->op != (op == IR_XOR ? IR_XOR : IR_SUB))
        return NULL;
    if (op != IR_ADD && change->operands[0] == x)
        return change->operands[1];
    return op != IR_SUB && change->operands[1] == x ? change->operands[0] : NULL;
}

static bool exclude_each_other(Masked x, Masked y)
{
    return x.test == y.test ? x.holds != y.holds
                            : x.test && x.test->type == IR_I1 && x.holds == y.holds &&
                                  fold_are_opposite(x.test, y.test);
}

/* m ^ ((m ^ x) & mask), m + ((x - m) & mask), and (x & mask) | (y & ~mask) */
IrValue *fold_blend(Folder *f, IrValue *value)
{
    IrOp op = value->op;
    if ((op != IR_ADD && op != IR_SUB && op != IR_XOR && op != IR_OR) || value->type == IR_I1)
        return NULL;
    for (unsigned i = op == IR_SUB; i < 2; i++) {
        IrValue *other = value->operands[1 - i];
        Masked masked = masked_of(value->operands[i]);
        if (!masked.test)
            continue;
        IrValue *changed = after_change(op, other, masked.kept);
        if (changed)
            return choose(f, masked, changed, other);
        if (op != IR_SUB && exclude_each_other(masked_of(other), masked))
            return choose(f, masked, masked.kept, masked_of(other).kept);
    }
    return NULL;
}

/* Each byte of `bytes` is 0 where that of `value` is, and else one more than the number of the byte
 * of `*source` that is there. False if `value` is made in another way. */
static bool trace_bytes(IrValue *value, unsigned depth, IrValue **source, uint64_t *bytes)
{
    uint64_t ones = (uint64_t)ir_ones(value->type), low_bits = ones / UINT8_MAX, other = 0;
    bool by_constant = value->operand_count == 2 && value->operands[1]->op == IR_CONST;
    uint64_t y = by_constant ? (uint64_t)value->operands[1]->bits : 1;
    bool shifts =
        (value->op == IR_SHL || value->op == IR_LSHR) && y % 8 == 0 && y < ir_bits(value->type);
    bool masks = value->op == IR_AND && y == (y & low_bits) * UINT8_MAX;
    if (value == *source || (!shifts && !masks && value->op != IR_OR)) {
        *source = *source ? *source : value;
        *bytes = 0x0807060504030201 & ones;
        return value == *source;
    }
    if (depth == 0 || !trace_bytes(value->operands[0], depth - 1, source, bytes))
        return false;
    if (value->op != IR_OR) {
        *bytes = masks ? *bytes & y : value->op == IR_SHL ? *bytes << y & ones : *bytes >> y;
        return true;
    }
    if (!trace_bytes(value->operands[1], depth - 1, source, &other))
        return false;
    for (uint64_t byte = UINT8_MAX; byte; byte <<= 8)
        if (*bytes & byte && other & byte)
            return false;
    *bytes |= other;
    return true;
}

IrValue *fold_swapped_bytes(Folder *f, IrValue *value)
{
    IrValue *source = NULL;
    uint64_t bytes = 0;
    if (value->op != IR_OR || (value->type != IR_I32 && value->type != IR_I64) ||
        !trace_bytes(value, SWAP_DEPTH, &source, &bytes))
        return NULL;
    return bytes == (value->type == IR_I32 ? 0x01020304 : 0x0102030405060708)
               ? fold_unary(f, IR_BSWAP, source)
               : NULL;
}
