#include "analysis/predicate.h"

#include "analysis/range.h"

/* Two ranges of distances this near are checked as one. */
enum { MOST_PREDICATES = 64, NEAR_BYTES = 256 };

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
            one->least != other->least || one->most != other->most)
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
    return true;
}

/* The root needs no counter: the checks then say how many of its iterations are safe. */
static bool has_count(const Nest *nest, const Level *level)
{
    return !level->outer || nest_is_counted(nest, level);
}

bool predicates_add(Predicates *all, const Nest *nest, Predicate predicate)
{
    VEC_FOR (known, all)
        if (merge(nest, known, predicate))
            return true;
    VEC_FOR (stride, &predicate.strides)
        if ((stride->least == -ALL_ITERATIONS || stride->most == ALL_ITERATIONS) &&
            !has_count(nest, stride->level))
            return false;
    if (all->count == MOST_PREDICATES || (predicate.level && !has_count(nest, predicate.level)))
        return false;
    VEC_PUSH(nest->arena, all, predicate);
    return true;
}

bool predicates_count(Predicates *all, const Nest *nest, const Level *level, int64_t least,
                      int64_t most)
{
    return predicates_add(all, nest,
                          (Predicate){PREDICATE_COUNT, .level = level, .lo = least, .hi = most});
}

static bool add_no_wrap(Predicates *all, const Nest *nest, const IrValue *extension)
{
    IrValue *narrow = extension->operands[0];
    const Level *home = nest_level(nest, narrow->block);
    const Step *steps = nest_steps(nest, home, narrow);
    Range whole = range_whole(ir_bits(narrow->type), extension->op == IR_SEXT);
    Predicate predicate = {PREDICATE_NO_WRAP,
                           narrow,
                           .comparison = extension->op == IR_SEXT ? IR_SIGNED : 0,
                           .lo = (int64_t)whole.lo,
                           .hi = (int64_t)whole.hi,
                           .may_overflow = true};
    for (const Level *level = home; steps && level; level = level->outer) {
        Step step = steps[level->depth];
        step.scale = (int64_t)ir_sign_extend(narrow->type, (IrBits)step.scale);
        if (!step_is_zero(step))
            VEC_PUSH(nest->arena, &predicate.strides, (Stride){level, step, 0, ALL_ITERATIONS});
    }
    return steps && predicates_add(all, nest, predicate);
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
