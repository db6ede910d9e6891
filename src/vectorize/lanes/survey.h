/* Facts about the scalar code of one function, gathered once, before any of it is vectorised. */
#ifndef VECTORIZE_LANES_SURVEY_H
#define VECTORIZE_LANES_SURVEY_H

#include "analysis/dependence.h"
#include "ir/identity.h"

enum { KEY_LOADS = 4 };
/* Bytes between two loads that may be read too: far less than a page, so none is skipped. */
enum { READABLE_GAP = 128 };

typedef struct {
    /* Equal for expressions that differ only in constants, scalars and offsets. The loose one also
     * passes over operations that another expression could make up with an identity. */
    uint64_t shape, loose_shape;
    IrValue *loads[KEY_LOADS]; /* the first few that it is computed from */
    uint32_t depth;
    uint32_t position; /* rises through a block */
    /* For a load: the offsets from its origin that can be read whenever it runs. */
    int64_t first_byte, end_byte;
    /* In a survey that is cut into layers. */
    uint32_t layer, member; /* where a cut value is; layers count from 1 */
    bool is_layered;        /* it is cut, or is computed from a value that is */
} Facts;

/* A block's part of the survey's writes, and its predecessors when that was made. */
typedef struct {
    uint32_t first, end;
    IrBlocks preds;
} BlockWrites;

typedef struct {
    Arena *arena;
    IrFunction *function;
    Addresses *addresses;
    uint32_t value_count; /* later values have no facts */
    uint32_t *uses;
    Facts *facts;
    IrValues writes;    /* by position */
    BlockWrites *spans; /* by block */
    uint32_t block_count;

    /* If it is cut into layers. It shares all the rest with the whole survey. */
    VEC(IrValues) layers; /* each after those that it uses */
    uint32_t cut_count;
    Map revised; /* facts by id, which stand for those in `facts` */
} Survey;

Survey *survey_function(Arena *arena, IrFunction *function);

/* Visits each warm loop that is there now and has a preheader and a latch, outer ones first. A
 * visit says whether it changed the function, which is then surveyed again; so does this.
 * What a visit puts in scratch is freed. */
bool survey_each_loop(IrFunction *function, bool (*visit)(Survey *, const Loop *, void *),
                      void *context);

const Facts *survey_facts(const Survey *survey, const IrValue *value);
/* Works out the facts of `value` again, from its operands' as they now are, for this survey alone.
 * The caller may change them further. */
Facts *survey_revise(Survey *survey, IrValue *value);
/* The facts of the product within a fused multiply-add. */
Facts survey_product(const Survey *survey, const IrValue *fma);
/* Of a load or a store. */
Address survey_address(const Survey *survey, const IrValue *access);

/* Which operand of a commutative operation comes first when expressions are matched. */
unsigned survey_first_operand(const Survey *survey, const IrValue *value);

/* The operand of `value` that is computed from memory, if `value` may be matched with that operand
 * alone in another expression; else -1. */
int survey_skippable(const Survey *survey, const IrValue *value);

/* Whether `load` would give the same value just before `place`, if the stores in `moved` that
 * follow it were put off until after that. Only `by_paths` does the answer depend on the branches
 * between the two, which differ from target to target. */
bool survey_is_fresh(const Survey *survey, IrValue *load, const IrValue *place,
                     const IrValues *moved, bool by_paths);

/* stores.c: groups of like stores that each fill a stretch of memory, by rising address. */
typedef VEC(IrValues) StoreGroups;
StoreGroups survey_group_stores(const Survey *survey, IrValues stores);

/* `values` may be NULL. */
bool is_among(const IrValues *values, const IrValue *value);

/* Whether `base` is a global whose bytes are known, and never change. */
bool is_constant_array(const IrValue *base);

/* Whether `value` works on each lane alone. */
bool is_lanewise(const IrValue *value);

#endif
