/* Facts about a nest that only a check at run time can establish. Whoever uses such a fact records
 * it here, and vectorize/loop/checks.c emits them all before any code that rests on them runs. */
#ifndef ANALYSIS_PREDICATE_H
#define ANALYSIS_PREDICATE_H

#include "analysis/nest.h"

/* PREDICATE(name, as it is printed) */
#define PREDICATES(PREDICATE)                                                                      \
    PREDICATE(COUNT, "count")             /* `level` runs from `lo` to `hi` iterations */          \
    PREDICATE(NO_WRAP, "no-wrap")         /* x, moved by the strides, stays from `lo` to `hi` */   \
    PREDICATE(NO_OVERLAP, "no-overlap")   /* y - x, moved so, is never from `lo` to `hi` */        \
    PREDICATE(UNIT_STRIDE, "unit-stride") /* this and the rest: x and y compare as `comparison` */ \
    PREDICATE(CONDITION, "condition")                                                              \
    PREDICATE(RANGE, "range")

typedef enum {
#define PREDICATE(name, text) PREDICATE_##name,
    PREDICATES(PREDICATE)
#undef PREDICATE
        PREDICATE_KINDS
} PredicateKind;

/* Stands for a level's count less one, as it is at run time; or for no limit. */
#define ALL_ITERATIONS INT64_MAX

/* A step of `level`, taken any number of times from `least` to `most`. */
typedef struct {
    const Level *level;
    Step step;
    int64_t least, most;
    int side; /* 1 or -1 for all that follow one value through the nest; 0 for a distance */
} Stride;

typedef VEC(Stride) Strides;

typedef struct {
    PredicateKind kind;
    IrValue *x, *y; /* as they are in the nest's first iteration */
    IrPredicate comparison;
    const Level *level;
    Strides strides;
    int64_t lo, hi;
    bool may_overflow; /* nothing else bounds the strides, so the check must */
    bool from_start;   /* x may be out of range before it has moved */
} Predicate;

typedef VEC(Predicate) Predicates;

const char *predicate_name(PredicateKind kind);

/* Each returns false if the fact cannot be checked ahead of the nest, or if there are too many. */
bool predicates_add(Predicates *all, const Nest *nest, Predicate predicate);
/* Whoever needs a level's count asks for it so, with `least` 1. */
bool predicates_count(Predicates *all, const Nest *nest, const Level *level, int64_t least,
                      int64_t most);
/* The same for a level that has a slant. All its counts lie within those bounds. */
bool predicates_slanted_count(Predicates *all, const Nest *nest, const Level *level, int64_t least,
                              int64_t most);
/* That the signed `x` is never negative, as `level` sees it. */
bool predicates_natural(Predicates *all, const Nest *nest, const Level *level, IrValue *x);
/* Adds that no number wraps that the nest's steps have assumed not to. */
bool predicates_no_wrap(Predicates *all, const Nest *nest);

#endif
