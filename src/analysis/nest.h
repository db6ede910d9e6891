/* A loop and those within it, to any depth, with their accesses to memory. An address is its first
 * value plus a step times the number of the iteration for each loop around it, or else indirect. */
#ifndef ANALYSIS_NEST_H
#define ANALYSIS_NEST_H

#include "analysis/address.h"
#include "analysis/induction.h"

typedef struct Level Level;

/* One loop of a nest. */
struct Level {
    const Loop *loop;
    const Level *outer; /* NULL for the root */
    unsigned index;     /* among the levels */
    unsigned depth;     /* 0 for the root */
    Inductions *inductions;
    uint32_t count; /* a small constant that its iterations never exceed, or 0 */
    bool may_break; /* it has a way out other than its counter */
};

/* Bounds for an indirect access in a single loop. In each iteration it moves on by `step`, or
 * stays. Or else it lies anywhere between `least` and `most` times `slack` from its pointer. */
typedef struct {
    Step step, slack;
    int64_t least, most;
} Reach;

typedef struct {
    IrValue *instruction; /* a load or a store */
    IrValue *pointer;
    Address address;
    int64_t bytes;
    bool writes;
    uint32_t position;  /* rises through an iteration */
    const Level *level; /* the innermost around it */
    const Reach *reach; /* only in a copy, whose maker knows more than the nest does */
} Access;

typedef struct {
    Arena *arena;
    Addresses *addresses;
    VEC(Level *) levels; /* the root first, and each before those within it */
    VEC(Access) accesses;
    Map places;            /* of the accesses, by their instruction's id */
    const IrValue *opaque; /* the first call, volatile access, copy of memory or such loop */
} Nest;

/* The root must have a preheader and one latch. A loop within it that has not is no level, and
 * makes the nest opaque. */
Nest *nest_analyse(Arena *arena, Addresses *addresses, const Loop *root);

static inline const Level *nest_root(const Nest *nest)
{
    return nest->levels.items[0];
}

/* The innermost level around `block`; NULL for one outside the nest. */
const Level *nest_level(const Nest *nest, const IrBlock *block);
/* The level at `depth` that is `level` or lies around it. */
const Level *nest_level_at(const Level *level, unsigned depth);
/* NULL unless `instruction` is one of the nest's loads and stores. */
const Access *nest_access(const Nest *nest, const IrValue *instruction);
/* The one loop within `level`, if that is a single block; else NULL. */
const Level *nest_only_child(const Nest *nest, const Level *level);

/* Whether it stores to an array that an inner loop, or its only loop, loads from. */
bool nest_stores_in_place(const Nest *nest);

/* The steps of `value` as `user` sees it, by depth, each the same throughout the nest. NULL if it
 * lacks any. Like induction_step, this may add assumptions. */
const Step *nest_steps(const Nest *nest, const Level *user, IrValue *value);

/* Whether the level has a counter that allows it as many iterations each time that it runs. This
 * and the next hold unless counter or bound wraps, which whoever asks for the count has checked. */
bool nest_is_counted(const Nest *nest, const Level *level);

/* The count of a loop in a triangle grows by `slope` in each iteration of `with`. */
typedef struct {
    const Level *with; /* NULL if it is no such loop, or may be skipped */
    int64_t slope;
} Slant;

Slant nest_slant(const Nest *nest, const Level *level);

static inline bool is_load(const IrValue *value)
{
    return (value->op == IR_LOAD || value->op == IR_LOAD_IF) && !(value->flags & IR_VOLATILE);
}

static inline bool is_store(const IrValue *value)
{
    return (value->op == IR_STORE || value->op == IR_STORE_IF) && !(value->flags & IR_VOLATILE);
}

static inline IrType accessed_type(const IrValue *access)
{
    return is_store(access) ? access->operands[1]->type : access->type;
}

#endif
