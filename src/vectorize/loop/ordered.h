/* What a vector loop does in the order of its iterations, handing state from step to step: scans,
 * searches among their values, compaction, and updates of tables. */
#ifndef VECTORIZE_LOOP_ORDERED_H
#define VECTORIZE_LOOP_ORDERED_H

#include "vectorize/loop/loop.h"

/* What a NODE_STATE holds, as its `predicate`. */
enum { STATE_LEADERS, STATE_PLACES, STATE_CURSOR };

/* Adds to what the body's steps hand on. `index` is that of a recurrence or an output. */
Node *body_add_state(Body *body, unsigned role, unsigned index, IrType type);
/* Where that is among the body's `previous`. */
uint32_t body_find_state(const Body *body, unsigned role, unsigned index);

/* scans.c */
/* Whether the recurrence's value comes from its scan, so that it needs no other accumulator. */
bool model_scans(const Model *model, const Reduction *r);
/* Whether it has scans other than of extremes, which skip the steps that change nothing. */
bool model_has_busy_scan(const Model *model);
/* Once all the nodes are there. False, with a refusal, if the loop cannot take its scans in turn.
 */
bool model_complete_scans(Model *model);
/* Whether the search is made along with the steps, as no later sweep could give its test. */
bool model_searches_in_lanes(const Model *model, const Reduction *r);
void body_plan_scans(Body *body);
/* What each run takes to work out the powers of its factors. */
double body_scan_setup_cycles(const Body *body);
/* What any of the body's `previous` begins as. */
IrValue *body_start_state(const Body *body, Frame *frame, Node *node, IrValue *const *values);
void body_step_scans(const Body *body, Chunk *whole);
/* The value of `r` after the last sweep, if its scan has that; else NULL. */
IrValue *loop_scanned_value(LoopEmitter *e, const Reduction *r);
/* The iteration that such a search has found by the end of the last sweep, or -1. `known` is the
 * same before that sweep, and `values` are the recurrences' after it. */
IrValue *loop_found_in_lanes(LoopEmitter *e, const Reduction *r, IrValue *const *values,
                             IrValue *known);

/* The scans that the exits test, as they begin; none for most loops. */
CarriedList *body_scans_of_exits(const Body *body, IrBuilder *b);
/* As loop_search_exits, where there are such scans. */
IrValue *loop_scan_for_exits(LoopEmitter *e, IrValue *count);

/* compact.c */
/* Whether the two stores are neighbouring fields of a record at a cursor, whatever their types. */
bool compaction_continues(const Model *m, const IrValue *last, const IrValue *next);
/* Fills in `output` if its stores go to where a cursor points. */
bool model_find_compaction(Model *model, Output *output);
void body_plan_compactions(Body *body);
IrValue *compaction_start(const Body *body, Frame *frame, Node *state, IrValue *const *values);
/* The first goes before any of the step's stores. */
void compaction_widen(Chunk *whole, const Output *output);
void compaction_step(const Body *body, Chunk *whole, const Output *output);
/* After a sweep before which the recurrences were `values`. */
void loop_finish_compactions(LoopEmitter *e, IrValue *const *values);

/* update.c */
/* Joins the fields of a row whose key the source loads anew for each, and those of a record. */
void updates_join_rows(const Model *model, StoreGroups *groups);
/* Fills in `output` if its stores update neighbouring fields of a row that a key picks. */
bool model_find_update(Model *model, Output *output);
/* Whether `load` is done along with one of the output's stores, and not ahead of them. */
bool update_loads(const Output *output, const IrValue *load);
/* Whether both update tables, and the source finishes one before it begins the other. */
bool updates_stay_in_order(const Output *earlier, const Output *later);
void update_carry(Body *body, const Output *output);
/* The first goes before any of the step's stores. */
typedef struct Widened Widened;
Widened *updates_widen(const Body *body, Chunk *whole);
void updates_step(const Body *body, Chunk *whole, Widened *all);

#endif
