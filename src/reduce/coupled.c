/* Sums that take in what another sum of their loop gives off: its running values, as in Fletcher's
 * checksum, or its rounding errors, as --fp=accurate writes them. */
#include "reduce/descriptor.h"

#include "opt/accurate.h"

static bool is_plain_sum(const Reduction *r, IrOp op)
{
    return r->details->descriptor == &fold_descriptor && r->details->kind->op == op;
}

static bool take_inner_sum(Recurrences *rs, Reduction *r, const Leaf *leaf)
{
    Details *own = r->details;
    VEC_FOR (sum, &rs->all) {
        const IrValue *value = leaf->value;
        while (value != sum->result && ir_ops[value->op].form == IR_FORM_CAST &&
               ir_is_int(value->operands[0]->type) && ir_bits(value->type) >= own->bits)
            value = value->operands[0];
        if (!is_plain_sum(sum, IR_ADD) || sum->details->bits < own->bits ||
            (value != sum->phi && value != sum->result) ||
            recurrence_sources(rs, sum->result) != recurrence_bit(sum))
            continue;
        VEC_PUSH(rs->arena, &own->inner_sums, (InnerSum){sum, leaf->weight, value == sum->result});
        return true;
    }
    return false;
}

void coupled_match_inner_sums(Recurrences *loop, Reduction *r)
{
    if (!is_plain_sum(r, IR_ADD))
        return;
    uint32_t kept = 0;
    VEC_FOR (leaf, &r->leaves)
        if (!take_inner_sum(loop, r, leaf))
            r->leaves.items[kept++] = *leaf;
    r->leaves.count = kept;
    if (r->details->inner_sums.count)
        r->details->descriptor = &sum_of_sums_descriptor;
}

static IrValue *times_number(IrBuilder *b, IrValue *x, IrValue *number)
{
    return ir_binary(b, IR_MUL, ir_resize(b, number->type, x, false), number);
}

/* A sum of running sums is a weighted sum: all but -x * i is known at the end. */
static void describe_sum_of_sums(Arena *arena, Reduction *r)
{
    fold_describe(arena, r);
    VEC_FOR (inner, &r->details->inner_sums)
        VEC_FOR (leaf, &inner->sum->leaves)
            VEC_PUSH(arena, &r->fields->leaves,
                     (Leaf){.value = leaf->value,
                            .weight = -inner->weight * leaf->weight & ir_ones(r->fields->type),
                            .map = times_number});
}

static IrValue *finish_sum_of_sums(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    IrType type = r->fields->type;
    IrValue *total = folded_field(folded, r, 0);
    IrValue *count = ir_resize(b, type, ir_binary(b, IR_SUB, folded->end, folded->begin), false);
    VEC_FOR (inner, &r->details->inner_sums) {
        IrValue *first = ir_resize(b, type, folded->before[inner->sum->index], false);
        IrValue *all = ir_binary(b, IR_MUL, count, first);
        IrValue *grown = folded_field(folded, inner->sum, 0);
        IrValue *end = ir_resize(b, type, folded->end, false);
        end = inner->updated ? end : ir_binary_const(b, IR_SUB, end, 1);
        if (grown)
            all = ir_binary(b, IR_ADD, all,
                            ir_binary(b, IR_MUL, end, ir_resize(b, type, grown, false)));
        all = ir_binary_const(b, IR_MUL, all, inner->weight);
        total = total ? ir_binary(b, IR_ADD, all, total) : all;
    }
    return fold_finish_with(b, r, folded, total);
}

const Descriptor sum_of_sums_descriptor = {.describe = describe_sum_of_sums,
                                           .finish = finish_sum_of_sums};

/* `errors` has a leaf for each addition of `r`, which the vector code will make for itself. */
static bool take_errors(Recurrences *rs, Reduction *r, Reduction *errors)
{
    Leaves others = {0};
    VEC_FOR (leaf, &errors->leaves) {
        const IrValue *sum = accurate_error_of(leaf->value);
        if (!sum || leaf->weight != 1 || recurrence_sources(rs, sum) != recurrence_bit(r))
            VEC_PUSH(rs->arena, &others, *leaf);
    }
    if (errors->leaves.count - others.count != r->leaves.count)
        return false;
    errors->leaves = others;
    errors->details->descriptor = &errors_descriptor;
    errors->details->partner = r;
    r->details->descriptor = &compensated_descriptor;
    r->serial = REFUSAL_NONE;
    return true;
}

void coupled_match_errors(Recurrences *loop, Reduction *r)
{
    if (r->details->descriptor != &serial_descriptor || !(r->result->flags & IR_COMPENSATED))
        return;
    VEC_FOR (errors, &loop->all)
        if (is_plain_sum(errors, IR_FADD) && take_errors(loop, r, errors))
            return;
}

static Held combine_accurately(IrBuilder *b, const Field *field, Held earlier, Held later,
                               unsigned distance)
{
    (void)field, (void)distance;
    Accurate sum = accurate_add(b, (Accurate){earlier.parts[0], earlier.parts[1]},
                                (Accurate){later.parts[0], later.parts[1]});
    return (Held){{sum.high, sum.low}};
}

static void describe_compensated(Arena *arena, Reduction *r)
{
    static const Combiner accurately = {.parts = 2, .combine = combine_accurately};
    reduction_add_field(arena, r, IR_FADD, r->type, NULL)->combiner = &accurately;
}

static Held sum_and_error(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    return combine_accurately(b, r->fields, (Held){{folded->before[r->index]}},
                              folded->fields[r->fields->index], 0);
}

static IrValue *finish_compensated(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    return sum_and_error(b, r, folded).parts[0];
}

const Descriptor compensated_descriptor = {.describe = describe_compensated,
                                           .finish = finish_compensated};

static IrValue *finish_errors(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    IrValue *error = sum_and_error(b, r->details->partner, folded).parts[1];
    IrValue *total = folded_field(folded, r, 0);
    return fold_finish_with(b, r, folded, total ? ir_binary(b, IR_FADD, error, total) : error);
}

const Descriptor errors_descriptor = {.describe = fold_describe, .finish = finish_errors};
