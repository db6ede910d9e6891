/* Ones' complement sums, in which each carry out of the top bit is added back in. That is addition
 * modulo 2^k - 1, in which only a sum of zeros is 0. So plain sums in 64 bits can be folded down to
 * k bits at the end. */
#include "reduce/descriptor.h"

#include "analysis/range.h"

static IrValue *without(IrValue *value, IrOp op)
{
    return value->op == op ? value->operands[0] : value;
}

/* `sum + (sum < a)`, where `sum = a + b` has wrapped. */
static bool link_by_comparing(const IrValue *sum, const IrValue *carry, unsigned side, Link *link)
{
    const IrValue *test = carry->op == IR_ZEXT ? carry->operands[0] : NULL;
    if (sum->op != IR_ADD || !test || test->op != IR_ICMP)
        return false;
    unsigned other = test->operands[0] == sum;
    link->previous = sum->operands[side];
    link->leaf = sum->operands[!side];
    link->limit = ir_const(sum->block->function, sum->type, ir_ones(sum->type));
    return test->operands[!other] == sum && test->predicate == (other ? IR_LT : IR_GT) &&
           (test->operands[other] == link->previous || test->operands[other] == link->leaf);
}

/* `low + (sum >> k)`, where `sum` has room for the carry and `low` is its k low bits. */
static bool link_by_shifting(IrValue *low, IrValue *carry, unsigned side, Link *link)
{
    const IrValue *shift = without(carry, IR_TRUNC);
    unsigned bits = low->op == IR_TRUNC ? ir_bits(low->type) : tree_mask_bits(low);
    const IrValue *sum = bits ? low->operands[0] : NULL;
    if (!sum || sum->op != IR_ADD || bits >= ir_bits(sum->type) || sum->type > IR_I64 ||
        (bits != 8 && bits != 16 && bits != 32) || shift->op != IR_LSHR ||
        shift->operands[0] != sum || !ir_is_const(shift->operands[1], bits))
        return false;
    link->previous =
        sum->type == low->type ? sum->operands[side] : without(sum->operands[side], IR_ZEXT);
    link->leaf = sum->operands[!side];
    link->greatest = range_whole(bits, false).hi;
    link->limit = ir_const(low->block->function, low->type, (IrBits)link->greatest);
    return link->previous->type == low->type &&
           range_fits(range_of(link->leaf), sum->type, bits, false);
}

/* `sum > limit ? sum - limit : sum`, where the limit is 2^k - 1 and `sum` has room for the carry.
 */
static bool link_by_subtracting(IrValue *sum, const IrValue *choice, unsigned side, Link *link)
{
    const IrValue *test = choice->op == IR_SELECT ? choice->operands[0] : NULL;
    if (sum->op != IR_ADD || !test || test->op != IR_ICMP || test->operands[0] != sum ||
        test->operands[1]->op != IR_CONST || !(test->predicate & IR_GT) || test->predicate & IR_LT)
        return false;
    IrBits limit = test->operands[1]->bits - (test->predicate & IR_EQ);
    unsigned bits = limit == UINT8_MAX    ? 8
                    : limit == UINT16_MAX ? 16
                    : limit == UINT32_MAX ? 32
                                          : 64;
    link->previous = sum->operands[side];
    link->leaf = sum->operands[!side];
    link->greatest = (IrSigned)limit;
    link->limit = ir_const(sum->block->function, sum->type, limit);
    return bits < ir_bits(sum->type) && ir_is_const(choice->operands[1], -limit) &&
           ir_is_const(choice->operands[2], 0) &&
           range_fits(range_of(link->leaf), sum->type, bits, false);
}

static bool link(IrValue *value, unsigned side, Link *link)
{
    if (value->op != IR_ADD || value->type < IR_I8 || value->type > IR_I64)
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (link_by_comparing(value->operands[i], value->operands[!i], side, link) ||
            link_by_shifting(value->operands[i], value->operands[!i], side, link) ||
            link_by_subtracting(value->operands[i], value->operands[!i], side, link))
            return true;
    return false;
}

static unsigned bits_of(const Reduction *r)
{
    return (unsigned)__builtin_popcountll((uint64_t)r->details->limit->bits);
}

static IrValue *lower_half(IrBuilder *b, IrValue *x, IrValue *number)
{
    (void)number;
    return ir_binary_const(b, IR_AND, x, UINT32_MAX);
}

static IrValue *upper_half(IrBuilder *b, IrValue *x, IrValue *number)
{
    (void)number;
    return ir_binary_const(b, IR_LSHR, x, 32);
}

static void describe(Arena *arena, Reduction *r)
{
    reduction_add_field(arena, r, IR_ADD, IR_I64, bits_of(r) == 64 ? lower_half : NULL);
    if (bits_of(r) == 64)
        reduction_add_field(arena, r, IR_ADD, IR_I64, upper_half);
    r->capacity = INT32_MAX / r->leaves.count;
    r->traits = PERMITS_POOLING | PERMITS_MERGING | PERMITS_ATOMIC_MERGING;
}

static IrValue *add_around(IrBuilder *b, IrValue *x, IrValue *y)
{
    IrValue *sum = ir_binary(b, IR_ADD, x, y);
    return ir_binary(b, IR_ADD, sum, ir_resize(b, sum->type, ir_compare(b, IR_LT, sum, x), false));
}

/* 2^k - 1 divides 2^2k - 1, so a sum can be halved in width again and again. */
static IrValue *folded_down(IrBuilder *b, const Reduction *r, IrValue *sum)
{
    for (unsigned bits = ir_bits(sum->type) / 2; bits >= bits_of(r); bits /= 2) {
        IrValue *upper =
            ir_resize(b, ir_int_type(bits), ir_binary_const(b, IR_LSHR, sum, bits), false);
        sum = add_around(b, upper, ir_resize(b, ir_int_type(bits), sum, false));
    }
    return ir_resize(b, r->type, sum, false);
}

static IrValue *finish(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    IrValue *sum = ir_resize(b, IR_I64, folded->before[r->index], false);
    for (unsigned i = 0; i < r->field_count; i++) {
        IrValue *part = folded_field(folded, r, i);
        /* To multiply by 2^32 is to rotate. */
        if (part && i > 0)
            part = ir_binary(b, IR_OR, ir_binary_const(b, IR_SHL, part, 32),
                             upper_half(b, part, NULL));
        sum = part ? add_around(b, sum, part) : sum;
    }
    return folded_down(b, r, sum);
}

static IrValue *merge(IrBuilder *b, const Reduction *r, Summary earlier, Summary later)
{
    return folded_down(b, r, add_around(b, earlier.value, later.value));
}

const Descriptor end_around_descriptor = {"end-around-add", link, describe, finish, .merge = merge};
