/* What a tile costs: one iteration of its innermost loop is rehearsed for each shape. */
#include "plan/tiles.h"

#include "plan/price.h"
#include "plan/steps.h"

#include <math.h>

static bool price_shape(Tile *tile, const Plan *plan, Attempt *attempt, PlanCost *cost)
{
    if (!tile_plan(tile, plan, attempt) || !tile_predicates(tile).count)
        return false;
    const Model *m = tile->model;
    const InnerLoop *leaf = m->inner->leaf;
    unsigned rows = tile_rows(tile, plan->accumulators), vectors = rows * plan->accumulators;
    unsigned count = tile->packs ? vectors * leaf->values.count : vectors;
    Rehearsal rehearsal = rehearsal_begin(m->graph.survey->function, m->loop->latch->last->loc);
    Frame origin = frame_origin(&rehearsal.early, nest_root(tile->nest)->inductions, NULL);
    IrValue **state = ARENA_ARRAY(tile->nest->arena, IrValue *, count + 1);
    for (unsigned i = 0; tile->packs && i < count; i++)
        state[i] = rehearsal_input(
            &rehearsal,
            ir_vector(leaf->values.items[i % leaf->values.count].phi->type, tile->lanes));
    tile_rehearse(tile, &origin, &rehearsal.b, state);
    for (unsigned i = 0; i < count; i++)
        rehearsal_output(&rehearsal, state[i]);
    Pricer pricer = {.arena = tile->nest->arena, .target = plan->target, .repeats = true};
    for (const IrValue *value = rehearsal_end(&rehearsal, plan->target); value; value = value->next)
        price_add(&pricer, value);
    *cost = price_total(&pricer);
    cost->cycles = fmax(cost->cycles, cost->critical_path);
    /* A short row leaves lanes empty. */
    double columns = m->level->count ? m->level->count : ORDINARY_ITERATIONS;
    *cost = steps_divided(*cost, vectors * columns / ceil(columns / tile->lanes));
    cost->each = cost->cycles;
    cost->accumulators = vectors;
    cost->tail = tile->masks ? "mask" : "overlap";
    return tile->masks || columns >= tile->lanes;
}

bool tiles_price(void *context, Plan *plan, Attempt *attempt, PlanCost *cost)
{
    Plan shape = *plan;
    bool found = false;
    for (shape.accumulators = 1; !plan->is_fixed && shape.accumulators <= MOST_TILE_VECTORS;
         shape.accumulators *= 2) {
        PlanCost own;
        if (!price_shape(context, &shape, attempt, &own) ||
            (found && own.cycles >= plan->target->costs->tiles.margin * cost->cycles))
            continue;
        found = true;
        *cost = own;
        plan->accumulators = shape.accumulators;
    }
    return found;
}
