/* Loop transformations that lead to a form which can be vectorised. Each asks the dependence
 * analysis, and where the answer takes a check, a cold copy of the nest stays for when that fails.
 * Whether one pays is for the planner to say: it prices the function with it and without. */
#ifndef VECTORIZE_TRANSFORM_TRANSFORM_H
#define VECTORIZE_TRANSFORM_TRANSFORM_H

#include "analysis/dependence.h"
#include "ir/clone.h"
#include "opt/schedule.h"
#include "vectorize/loop/checks.h"
#include "vectorize/loop/model.h"

/* The name of the move that leaves a search within a loop, at that loop's place. */
extern const char SKIP_AHEAD[];
extern const char WIDEN_INDICES[];
/* That of the move which puts a search for keys, and their reductions, ahead of a loop. */
extern const char FEW_GROUPS[];

/* The name of each transformation in turn, and then NULL. */
const char *transform_name(unsigned index);
/* Whether the move of that name gains what no price includes, such as a load's wait for a store. It
 * is then never left out. */
bool transform_always_pays(const char *name);
/* Whether the function must keep its present form, even if nothing is vectorised. */
bool transform_has_regrouped(const Schedule *schedule);

/* Makes every move that applies and is allowed, in a function in canonical form, which it keeps. */
void transform_loops(IrFunction *function, Schedule *schedule);
/* The same for those that come last, as their result is not canonical. */
void transform_selections(IrFunction *function, Schedule *schedule);
/* Makes those that pay in a function that stays scalar. `made` are the vectoriser's moves. */
void transform_scalar_loops(IrFunction *function, const Moves *made, bool are_short);

/* An instruction that is in the preheader on trial, and the one that it stood before. */
typedef struct {
    IrValue *value, *next;
} Hoisted;

/* What the transformations share: a nest that is being changed. */
typedef struct {
    Survey *survey;
    Nest *nest;
    const Level *root;
    const Loop *loop;      /* the root's */
    Predicates predicates; /* that the change rests on */
    VEC(Hoisted) hoisted;
    bool regroups;     /* the move is one that may change how a float sum rounds */
    bool stays_scalar; /* so only a shorter chain from one iteration to the next repays a copy */

    /* From transform_version to transform_finish, what is used afterwards goes through slots. */
    IrValues slots;
    IrClone clone; /* to the copy */
    Join fallback;
    IrBuilder b; /* after the checks */
    Checks checks;
} Transform;

/* Copies the nest and emits the checks. False, with nothing changed, if there can be none. */
bool transform_version(Transform *t);
void transform_finish(Transform *t);
/* Has the innermost loops of the copy vectorised as they stand. */
void transform_warm_leaves(const Transform *t);
/* Builds a copy of a loop that leaves by its latch, and goes on after that. */
void transform_run_copy(IrBuilder *b, IrClone *clone, const Loop *loop);
/* Puts back what is hoisted. The copy that transform_version makes has it where it was. */
void transform_unhoist(const Transform *t);

static inline const VariantTuning *transform_tuning(const Transform *t)
{
    return &costs_or_general(t->survey->function->module->costs)->variants;
}

/* Asks for the level's count, which is in `checks.counts` afterwards. */
bool transform_count(Transform *t, const Level *level);
/* Whether every block runs in each iteration of its loop, and there are no calls. */
bool transform_is_straight(const Transform *t);
/* Whether a loop within the root stores anything. */
bool transform_stores_within(const Transform *t);
Recurrences *transform_recurrences(const Transform *t, const Level *level);
/* The root as the vectoriser sees it, for no target in particular. */
const Model *transform_model(const Transform *t);
/* After how many iterations a phi of the root is back at its constant start; 0 if not known. */
unsigned transform_cycle_length(const Transform *t, const IrValue *phi, unsigned longest);
/* Why the root cannot be vectorised as it is, or only by a scan that takes every step. */
RefusalCode transform_obstacle(const Transform *t);

/* Each returns whether it changed the nest. */
bool transform_unswitch(Transform *t);
bool transform_split_modes(Transform *t);
bool transform_drop_signs(Transform *t);
bool transform_unroll_periods(Transform *t);
bool transform_split_edges(Transform *t);
bool transform_small_counts(Transform *t);
bool transform_join_strides(Transform *t);
bool transform_unit_strides(Transform *t);
bool transform_double_strides(Transform *t);
bool transform_count_steps(Transform *t);
bool transform_fission(Transform *t);
bool transform_store_ahead(Transform *t);
bool transform_exit_values(Transform *t);
bool transform_promote(Transform *t);
bool transform_promote_sums(Transform *t);
bool transform_carry_stores(Transform *t);
bool transform_interchange(Transform *t);
bool transform_strip_mine(Transform *t);
bool transform_distribute(Transform *t);
bool transform_count_gap(Transform *t);
bool transform_add_exit(Transform *t);
bool transform_peel(Transform *t);
bool transform_peel_last(Transform *t);
bool transform_defer_modulus(Transform *t);
bool transform_spell_out_keys(Transform *t);
bool transform_few_groups(Transform *t);
bool transform_widen_indices(Transform *t);
bool transform_gather_terms(Transform *t);
bool transform_count_in_integers(Transform *t);
bool transform_private_tables(Transform *t);
bool transform_copy_tables(Transform *t);
bool transform_split_into_runs(Transform *t);
bool transform_skip_ahead(Transform *t);

/* Widens the indices of a function with no loops, which it checks as a whole. */
bool transform_widen_straight_indices(IrFunction *function, Schedule *schedule);

#endif
