/* Terms that are not negative only ever push a sum up, so it can be limited once, at the end. */
#include "reduce/descriptor.h"

#include "analysis/range.h"

static IrValue *unextended(IrValue *value)
{
    return value->op == IR_ZEXT ? value->operands[0] : value;
}

/* Takes apart `previous + leaf`, where `previous` may have been extended from `type`. */
static bool take_sum(const IrValue *sum, unsigned side, IrType type, Link *link)
{
    if (sum->op != IR_ADD || sum->type > IR_I64)
        return false;
    link->previous = sum->type == type ? sum->operands[side] : unextended(sum->operands[side]);
    link->leaf = sum->operands[!side];
    return link->previous->type == type && range_fits(range_of(link->leaf), sum->type, 32, false);
}

/* `min(previous + leaf, limit)`, where the addition cannot wrap. */
static bool link_limited(const IrValue *value, unsigned side, Link *link)
{
    const IrValue *least = value->op == IR_TRUNC ? value->operands[0] : value;
    if ((least->op != IR_UMIN && least->op != IR_SMIN) || least->operands[1]->op != IR_CONST ||
        !take_sum(least->operands[0], side, value->type, link))
        return false;
    IrBits limit = least->operands[1]->bits;
    link->limit = ir_const(value->block->function, value->type, limit);
    link->greatest = range_whole(ir_bits(least->type), least->op == IR_SMIN).hi -
                     range_as(range_of(link->leaf), least->type, false).hi;
    return limit <= ir_ones(value->type) && (IrSigned)limit <= link->greatest;
}

static bool is_complement(const IrValue *value, const IrValue *x)
{
    unsigned side = value->op == IR_SUB;
    return (value->op == IR_XOR || value->op == IR_SUB) && value->operands[side] == x &&
           ir_is_const(value->operands[!side], ~(IrBits)0);
}

/* Whether `x predicate y` says that `sum` does not fit the type of `kept`, which is its low bits.
 */
static bool is_overflow(IrPredicate predicate, const IrValue *x, const IrValue *y,
                        const IrValue *sum, const IrValue *kept)
{
    IrValue *a = sum->operands[0], *b = sum->operands[1];
    if (sum != kept)
        return predicate == IR_NE && x == sum && y->op == IR_ZEXT && y->operands[0] == kept &&
               unextended(a)->type <= kept->type && unextended(b)->type <= kept->type;
    return predicate == IR_LT &&
           ((x == sum && (y == a || y == b)) || (y == a && is_complement(x, b)) ||
            (y == b && is_complement(x, a)));
}

/* `overflows ? all ones : previous + leaf` */
static bool link_checked(const IrValue *select, unsigned side, Link *link)
{
    unsigned when = ir_is_const(select->operands[1], ~(IrBits)0);
    const IrValue *test = select->operands[0], *kept = select->operands[1 + when];
    const IrValue *sum = kept->op == IR_TRUNC ? kept->operands[0] : kept;
    link->limit = select->operands[2 - when];
    if (test->op != IR_ICMP || !ir_is_const(link->limit, ~(IrBits)0) ||
        !take_sum(sum, side, select->type, link))
        return false;
    IrPredicate predicate = when ? test->predicate : ir_invert_predicate(IR_ICMP, test->predicate);
    return is_overflow(predicate, test->operands[0], test->operands[1], sum, kept) ||
           is_overflow(ir_swap_predicate(predicate), test->operands[1], test->operands[0], sum,
                       kept);
}

static bool link(IrValue *value, unsigned side, Link *link)
{
    if (!ir_is_int(value->type) || ir_bits(value->type) > 32)
        return false;
    return value->op == IR_SELECT ? link_checked(value, side, link)
                                  : link_limited(value, side, link);
}

static void describe(Arena *arena, Reduction *r)
{
    reduction_add_field(arena, r, IR_ADD, IR_I64, NULL);
    r->capacity = INT32_MAX / r->leaves.count;
    r->traits = PERMITS_POOLING | PERMITS_MERGING;
}

static IrValue *add_limited(IrBuilder *b, const Reduction *r, IrValue *before, IrValue *more)
{
    IrValue *sum = ir_binary(b, IR_ADD, more, ir_resize(b, IR_I64, before, false));
    return ir_resize(b, r->type, ir_binary_const(b, IR_UMIN, sum, r->details->limit->bits), false);
}

static IrValue *finish(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    IrValue *before = folded->before[r->index], *total = folded_field(folded, r, 0);
    return add_limited(b, r, before,
                       total ? total
                             : ir_const(b->function, ir_vector(IR_I64, ir_lanes(before->type)), 0));
}

static IrValue *merge(IrBuilder *b, const Reduction *r, Summary earlier, Summary later)
{
    return add_limited(b, r, earlier.value, ir_resize(b, IR_I64, later.value, false));
}

const Descriptor saturating_descriptor = {"saturating-add", link, describe, finish, .merge = merge};
