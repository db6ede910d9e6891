/* The vectoriser's stages, and what they hand on about one function. Planning changes no code, and
 * emitting changes no plan.
 *
 *     transform-loops -> plan-loops -> emit-loops -> seed-phis -> plan-slp -> emit-slp -> finish */
#ifndef PLAN_PLANNER_H
#define PLAN_PLANNER_H

#include "base/options.h"
#include "math/math.h"
#include "opt/schedule.h"
#include "plan/report.h"
#include "vectorize/block/pack.h"
#include "vectorize/block/phis.h"

/* A sum of fewer like terms is arithmetic, not a reduction. */
enum { LEAST_LEAVES = 4 };

/* What is to become of one loop. */
typedef struct {
    IrBlock *header;
    Loc loc;
    int parent; /* among the plans, or -1 */
    bool pays;  /* else it stays scalar, and has no `plan` */
    Plan plan;
    Plan columns_plan; /* of a nest by rows, for when those are short, if it has a width */
    Plan short_plan;   /* for runs that are too short for that, if it has a width */
    unsigned width;    /* as `explain` gives it */
    const char *text;  /* the plan as `foldjit opt` prints it, if that is wanted */
    Entries lines;     /* for `explain` */
    double iterations; /* that it is taken to run each time */
    double runs;       /* that those come in: the rows of a nest are mostly short */
    bool searches;     /* for a position, after each run */
    double each, once; /* cycles, for an iteration and for a run */

    /* If it is vectorised around its inner loops, `each` has this many iterations of the innermost,
     * of the `all_inner` that go with one of its own. */
    double inner_iterations, all_inner;
    double per_leaf; /* cycles, for each further one */
    bool is_brief;   /* a search that is likely to end soon */
    bool is_by_rows, is_tiled;
    double run; /* cycles, with the vector code and the innermost loops within it */
} LoopPlan;

/* The same for trees and stores that are vectorised together, or for a tree that stays scalar. */
typedef struct {
    Pack pack;
    IrValues own_code; /* the scalar instructions that only it needs */
    Graph *graph;      /* NULL if it stays scalar */
    Plan plan;
    unsigned width; /* as `explain` gives it */
    Entries lines;
    double saving; /* cycles */
} PackPlan;

/* A loop that has been vectorised, and the cycles that this takes however few its iterations are.
 */
typedef struct {
    Loc loc;
    double cycles;
    unsigned fewest; /* iterations that the vector code can do */
    bool has_inner;  /* loops, which run in its lanes */
    bool is_within;  /* another loop */
} Setup;

/* Set the fields up to `precedents`, and zero the rest. */
typedef struct {
    const Options *options;
    const Target *target;
    Report *report;
    bool wants_text;
    IrFunction *function;
    MathContext math;
    Map *precedents; /* shared by the module's functions, and empty at first */

    IrFunction *scalar; /* the function before transform-loops, for if nothing is gained */
    bool gained;
    VEC(Setup) setups;
    Moves moves;
    struct Census *census;
    PhiGroups phis; /* that are in arrays, from seed-phis until emit-slp */

    Arena arena; /* holds the plans, until they are emitted */
    bool has_loop_plans, has_pack_plans;
    VEC(LoopPlan) loops; /* each before those within it */
    VEC(PackPlan) packs; /* in the order in which they are emitted */
    Map remainders;      /* by id, the blocks of loops that vector code has been put ahead of */
    Map skipped;         /* by id, blocks for which no packs are wanted */
} Planner;

/* variants.c. The first brings the function to the form that vectorises best; the second goes back
 * to the form that is best as scalar code, unless something has been gained. */
void plan_transform_loops(Planner *planner);
void plan_finish(Planner *planner);

/* loops.c, slp.c. Plans that are still there are not made again. */
void plan_loops(Planner *planner);
void plan_emit_loops(Planner *planner);
void plan_slp(Planner *planner);
void plan_emit_slp(Planner *planner);
/* For after anything else has changed the function. */
void plan_forget(Planner *planner);

/* phis.c. The second is for when the packs have been emitted. */
void plan_seed_phis(Planner *planner);
void plan_restore_phis(Planner *planner);

/* inspect.c */
void plan_print_loops(FILE *out, const Planner *planner);
void plan_print_packs(FILE *out, const Planner *planner);
/* Fails through the module's diagnostics unless each plan can be carried out as it stands. */
void plan_verify(const Planner *planner, const char *after);

#endif
