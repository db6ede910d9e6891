#include "analysis/predicate.h"

#include "analysis/range.h"

/* Two ranges of distances this near are checked as one. */
enum { MOST_PREDICATES = 64, NEAR_BYTES = 256 };
/* Bits. The checks have room to add strides to such a number. */
enum { WIDEST_COUNTER = 62 };

const char *predicate_name(PredicateKind kind)
{
    static const char *const names[] = {
#define PREDICATE(name, text) text,
        PREDICATES(PREDICATE)
#undef PREDICATE
    };
    return names[kind];
}

static bool same_strides(const Strides *x, const Strides *y)
{
    if (x->count != y->count)
        return false;
    for (uint32_t i = 0; i < y->count; i++) {
        const Stride *one = &x->items[i], *other = &y->items[i];
        if (one->level != other->level || !step_equals(one->step, other->step) ||
            one->side != other->side || one->least != other->least || one->most != other->most)
            return false;
    }
    return true;
}

/* Accesses at neighbouring addresses share a check. */
static bool merge_overlaps(const Nest *nest, Predicate *known, Predicate own)
{
    Address x = address_of(nest->addresses, own.x), known_x = address_of(nest->addresses, known->x);
    Address y = address_of(nest->addresses, own.y), known_y = address_of(nest->addresses, known->y);
    if (x.origin != known_x.origin || y.origin != known_y.origin)
        return false;
    IrSigned shift = (IrSigned)known_y.offset - known_x.offset - y.offset + x.offset;
    IrSigned lo = own.lo + shift, hi = own.hi + shift;
    if (lo > known->hi + NEAR_BYTES || hi < known->lo - NEAR_BYTES)
        return false;
    known->lo = lo < known->lo ? (int64_t)lo : known->lo;
    known->hi = hi > known->hi ? (int64_t)hi : known->hi;
    known->may_overflow |= own.may_overflow;
    return true;
}

/* Makes `known` imply `own` too, if one check can do for both. */
static bool merge(const Nest *nest, Predicate *known, Predicate own)
{
    if (known->kind != own.kind || known->level != own.level ||
        !same_strides(&known->strides, &own.strides))
        return false;
    if (own.kind == PREDICATE_NO_OVERLAP)
        return merge_overlaps(nest, known, own);
    if (known->x != own.x || known->y != own.y || known->comparison != own.comparison)
        return false;
    known->lo = own.lo > known->lo ? own.lo : known->lo;
    known->hi = own.hi < known->hi ? own.hi : known->hi;
    known->from_start |= own.from_start;
    return true;
}

/* That `x` stays in `range` in the loops from `level` outwards. */
static Predicate no_wrap(const Nest *nest, const Level *level, IrValue *x, const Step *steps,
                         bool is_signed, Range range)
{
    Predicate predicate = {PREDICATE_NO_WRAP,
                           x,
                           .comparison = is_signed ? IR_SIGNED : 0,
                           .lo = (int64_t)range.lo,
                           .hi = (int64_t)range.hi,
                           .may_overflow = true};
    for (; level; level = level->outer) {
        Step step = steps[level->depth];
        if (x->type != IR_PTR)
            step.scale = (int64_t)ir_sign_extend(x->type, (IrBits)step.scale);
        if (!step_is_zero(step))
            VEC_PUSH(nest->arena, &predicate.strides, (Stride){level, step, 0, ALL_ITERATIONS, 1});
    }
    return predicate;
}

static Range range_of_counter(const IrValue *x, bool is_signed)
{
    unsigned bits = ir_bits(x->type);
    return range_whole(bits < WIDEST_COUNTER ? bits : WIDEST_COUNTER, is_signed);
}

/* If a counter or its bound wrapped in a later run of the loop, they would be as far apart as they
 * should be, but in the other order. The counter is a step before its first value as the loop
 * begins, and may pass the bound by a step. */
static bool keeps_order(Predicates *all, const Nest *nest, const Level *level)
{
    const Counter *counter = &level->inductions->counter;
    IrValue *ends[] = {counter->value, counter->bound};
    bool is_signed = counter->predicate & IR_SIGNED || counter->predicate == IR_NE;
    for (unsigned i = 0; i < COUNT_OF(ends); i++) {
        Range range = range_of_counter(ends[i], is_signed);
        *((counter->step > 0) == i ? &range.hi : &range.lo) += i ? -counter->step : counter->step;
        Predicate own = no_wrap(nest, level->outer, ends[i], nest_steps(nest, level, ends[i]),
                                is_signed, range);
        own.from_start = true;
        if (own.strides.count && !predicates_add(all, nest, own))
            return false;
    }
    return true;
}

/* The root needs no counter: the checks then say how many of its iterations are safe. */
static bool has_count(Predicates *all, const Nest *nest, const Level *level)
{
    if (!level->outer)
        return true;
    const Counter *counter = &level->inductions->counter;
    if (!nest_is_counted(nest, level))
        return nest_slant(nest, level).with && keeps_order(all, nest, level);
    return (ir_bits(counter->value->type) == 64 &&
            (counter->predicate == IR_NE || counter->value->type == IR_PTR)) ||
           keeps_order(all, nest, level);
}

bool predicates_add(Predicates *all, const Nest *nest, Predicate predicate)
{
    VEC_FOR (known, all)
        if (merge(nest, known, predicate))
            return true;
    VEC_FOR (stride, &predicate.strides)
        if ((stride->least == -ALL_ITERATIONS || stride->most == ALL_ITERATIONS) &&
            !has_count(all, nest, stride->level))
            return false;
    if ((predicate.level && !has_count(all, nest, predicate.level)) ||
        all->count == MOST_PREDICATES)
        return false;
    VEC_PUSH(nest->arena, all, predicate);
    return true;
}

bool predicates_slanted_count(Predicates *all, const Nest *nest, const Level *level, int64_t least,
                              int64_t most)
{
    return predicates_add(all, nest,
                          (Predicate){PREDICATE_COUNT, .level = level, .lo = least, .hi = most});
}

bool predicates_count(Predicates *all, const Nest *nest, const Level *level, int64_t least,
                      int64_t most)
{
    return (!level->outer || nest_is_counted(nest, level)) &&
           predicates_slanted_count(all, nest, level, least, most);
}

bool predicates_natural(Predicates *all, const Nest *nest, const Level *level, IrValue *x)
{
    const Step *steps = nest_steps(nest, level, x);
    if (!steps)
        return false;
    Predicate own = no_wrap(nest, level, x, steps, true, (Range){0, range_of_counter(x, true).hi});
    own.from_start = true;
    return predicates_add(all, nest, own);
}

static bool add_no_wrap(Predicates *all, const Nest *nest, const IrValue *extension)
{
    IrValue *narrow = extension->operands[0];
    const Level *home = nest_level(nest, narrow->block);
    const Step *steps = nest_steps(nest, home, narrow);
    bool is_signed = extension->op == IR_SEXT;
    return steps && predicates_add(all, nest,
                                   no_wrap(nest, home, narrow, steps, is_signed,
                                           range_whole(ir_bits(narrow->type), is_signed)));
}

/* Asking for the steps of one number may bring in assumptions about others. */
bool predicates_no_wrap(Predicates *all, const Nest *nest)
{
    uint32_t *done = ARENA_ARRAY(nest->arena, uint32_t, nest->levels.count);
    for (bool more = true; more;) {
        more = false;
        VEC_FOR (level, &nest->levels) {
            const IrValues *assumptions = &(*level)->inductions->assumptions;
            for (uint32_t *next = &done[(*level)->index]; *next < assumptions->count; more = true)
                if (!add_no_wrap(all, nest, assumptions->items[(*next)++]))
                    return false;
        }
    }
    return true;
}
