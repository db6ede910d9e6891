/* Float minima and maxima, by fmin and fmax or by compare and select. Lanes use the instruction
 * that passes over a NaN leaf and treats zeros alike. Where the source would give something else:
 *
 *     a NaN leaf is taken          a second field notes it, and the scalar code runs
 *     a NaN start gives way        the start is checked beforehand, or the result afterwards
 *     the result is a zero         its iteration is looked up, or the scalar code runs */
#include "reduce/descriptor.h"

static IrValue *is_nan(IrBuilder *b, IrValue *x, IrValue *number)
{
    (void)number;
    return ir_compare(b, IR_UNORDERED, x, x);
}

static bool skips_nans(const Reduction *r)
{
    return r->details->kind->op != r->details->kind->lane_op;
}

static bool has_number(const Reduction *r)
{
    bool has = r->start && choice_is_number(r->start);
    VEC_FOR (leaf, &r->leaves)
        has |= !r->phi && choice_is_number(leaf->value);
    return has;
}

/* Whether the result may be fmin or fmax of nothing but NaNs, which lanes give as an infinity. */
static bool may_be_unset(const Reduction *r)
{
    return skips_nans(r) && !has_number(r) && !r->assumptions.count;
}

static bool zero_matters(const Reduction *r)
{
    bool takes_tie = r->details->choice.takes_tie;
    bool one_zero = !r->start || !takes_tie || choice_has_one_zero(r->start);
    VEC_FOR (leaf, &r->leaves)
        one_zero &= choice_has_one_zero(leaf->value);
    return !one_zero && choice_may_take_zero(r->details->kind, r->start, takes_tie);
}

static void describe(Arena *arena, Reduction *r)
{
    Details *own = r->details;
    Choice choice = own->choice;
    fold_describe(arena, r);
    r->fields[0].passes_zeros =
        !skips_nans(r) && !choice_may_take_zero(own->kind, r->start, choice.takes_tie);
    if (choice.takes_nan || own->watches_nans)
        reduction_add_field(arena, r, IR_OR, IR_I1, is_nan);
    bool checks_start =
        own->start_is_number || (skips_nans(r) ? own->must_not_redo : choice.leaves_nan);
    if (r->phi && checks_start && !has_number(r))
        VEC_PUSH(arena, &r->assumptions,
                 (Predicate){PREDICATE_RANGE, r->start, r->start, .comparison = IR_EQ});
    if (zero_matters(r) && r->key && !own->cannot_search) {
        own->search = (Search){.payload = r->key,
                               .best = r,
                               .wins = choice_predicate(choice.kind, choice.takes_tie),
                               .takes_last = choice.takes_tie,
                               .only_for_zero = true};
        r->search = &own->search;
    }
    r->traits = PERMITS_SEEDING;
    if (r->field_count > 1 || may_be_unset(r) || (zero_matters(r) && !r->search))
        r->traits |= NEEDS_REDO;
    else if (!r->search)
        r->traits |= PERMITS_POOLING;
    if (skips_nans(r) || (!choice.takes_nan && !choice.leaves_nan))
        r->traits |= PERMITS_MERGING;
}

/* The lanes' operation keeps a NaN that it has as its second operand. */
static IrValue *finish(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    const Kind *kind = r->details->kind;
    IrValue *total = folded_field(folded, r, 0), *before = folded->before[r->index];
    if (!total || !before ||
        before == kind_neutral(kind_of(kind->lane_op), b->function, before->type))
        return total ? total : before;
    return ir_binary(b, may_be_unset(r) ? kind->op : kind->lane_op, total, before);
}

static IrValue *doubt(IrBuilder *b, const Reduction *r, const Folded *folded, IrValue *value)
{
    IrValue *nan = r->field_count > 1 ? folded_field(folded, r, 1) : NULL, *suspect = NULL;
    if (may_be_unset(r))
        suspect = kind_neutral(kind_of(r->details->kind->lane_op), b->function, value->type);
    else if (zero_matters(r) && !r->search)
        suspect = ir_const(b->function, value->type, 0);
    if (!suspect)
        return nan;
    /* Letting a NaN through too saves a branch, and costs only time. */
    IrValue *is_suspect = ir_compare(b, IR_EQ | IR_UNORDERED, value, suspect);
    if (r->phi && may_be_unset(r))
        is_suspect = ir_binary(b, IR_AND, is_nan(b, folded->before[r->index], NULL), is_suspect);
    return nan ? ir_binary(b, IR_OR, is_suspect, nan) : is_suspect;
}

static IrValue *merge(IrBuilder *b, const Reduction *r, Summary earlier, Summary later)
{
    if (skips_nans(r))
        return fold_merge(b, r, earlier, later);
    IrPredicate wins = choice_predicate(r->details->kind, r->details->choice.takes_tie);
    return ir_select(b, ir_compare(b, wins, later.value, earlier.value), later.value,
                     earlier.value);
}

const Descriptor extreme_descriptor = {
    .describe = describe, .finish = finish, .doubt = doubt, .merge = merge};
