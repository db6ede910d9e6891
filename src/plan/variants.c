/* Chooses the loop transformations by price. The function is built with all that apply; then with
 * each left out in turn, which stands if the whole comes out cheaper. A loop with a constant count
 * is thus priced both unrolled and as a loop. */
#include "ir/clone.h"
#include "opt/accurate.h"
#include "opt/edit.h"
#include "opt/opt.h"
#include "plan/explain.h"
#include "plan/price.h"
#include "vectorize/transform/transform.h"

#include <math.h>

/* The instructions that all the other variants may have; past that, what has been chosen stands. */
enum { TRIAL_BUDGET = 20000 };

static Planner build_variant(const Planner *planner, Moves forbidden)
{
    IrFunction *function = ir_copy_function(planner->scalar);
    Schedule schedule = {.arena = function->module->arena, .forbidden = forbidden};
    Planner variant = {planner->options,
                       planner->target,
                       planner->report,
                       planner->wants_text,
                       function,
                       planner->math,
                       .arena.diag = planner->arena.diag};
    opt_canonicalize_by(function, &schedule);
    math_simplify(&planner->math, function, true);
    transform_loops(function, &schedule);
    variant.gained = planner->options->fp == FP_MODE_ACCURATE && accurate_sums(function);
    if (variant.gained)
        opt_clean_up(function);
    if (!planner->options->scalar)
        transform_selections(function, &schedule);
    variant.moves = schedule.made;
    return variant;
}

/* How one loop's blocks count towards the function's cycles. */
typedef struct {
    double runs;    /* of its blocks */
    bool is_priced; /* as a whole, by its plan or that of a loop around it */
    bool is_vector;
} Weight;

/* One run of the loop, without the loops within it unless it is vectorised around them. */
static double run_cycles(const Planner *variant, const LoopPlan *loop)
{
    const LoopPlan *inner = loop + 1;
    double each = loop->each;
    if (loop->inner_iterations && inner < variant->loops.items + variant->loops.count) {
        double per_element = each / loop->inner_iterations;
        /* Rows share a fold, which is in `each` but does not recur. */
        per_element = loop->is_by_rows ? fmin(per_element, inner->each) : per_element;
        each += fmax(inner->iterations - loop->inner_iterations, 0) * per_element;
    }
    return loop->iterations * each + loop->once;
}

static double block_cycles(const Planner *variant, const IrBlock *block)
{
    Pricer pricer = {.arena = variant->function->module->scratch, .target = variant->target};
    IR_FOR_VALUES (value, block)
        price_add(&pricer, value);
    return price_total(&pricer).cycles;
}

static Weight weight_of(const Loops *loops, const Map *weights, const IrBlock *block)
{
    for (const Loop *loop = loop_of(loops, block); loop; loop = loop->parent) {
        const Weight *own = map_get(weights, &loop->header->id, sizeof loop->header->id);
        if (own)
            return *own;
    }
    return (Weight){.runs = 1};
}

/* Plans the variant, and says how long one call takes if each branch that is not cold is taken. */
static double price_variant(Planner *variant)
{
    IrFunction *function = variant->function;
    Arena *scratch = function->module->scratch;
    plan_loops(variant);
    const Loops *loops = loop_find(scratch, function);
    Map weights = {0};
    double cycles = 0;
    VEC_FOR (loop, &variant->loops) {
        Weight own = weight_of(loops, &weights, loop->header);
        bool is_whole = loop->pays || !loop_of(loops, loop->header)->children.count;
        if (!own.is_priced && is_whole)
            cycles += own.runs * run_cycles(variant, loop);
        own = (Weight){own.runs * loop->iterations, own.is_priced || is_whole,
                       own.is_vector || loop->pays};
        *map_slot(scratch, &weights, &loop->header->id, sizeof loop->header->id) =
            arena_copy(scratch, &own, sizeof own);
    }
    IR_FOR_BLOCKS (block, function) {
        Weight own = weight_of(loops, &weights, block);
        if (own.is_vector)
            *map_slot(&variant->arena, &variant->remainders, &block->id, sizeof block->id) = block;
        else if (!own.is_priced && !block->cold)
            cycles += own.runs * block_cycles(variant, block);
    }
    variant->skips_remainders = true;
    plan_slp(variant);
    VEC_FOR (pack, &variant->packs)
        if (pack->graph)
            cycles -= weight_of(loops, &weights, pack->pack.place->block).runs * pack->saving;
    variant->skips_remainders = false;
    variant->remainders = (Map){0};
    return cycles;
}

/* Costs differ between targets, and the order of reproducible sums must not. */
static bool may_choose(const Planner *planner)
{
    const Options *options = planner->options;
    if (options->scalar || options->width)
        return false;
    IR_FOR_BLOCKS (block, planner->scalar)
        IR_FOR_VALUES (value, block)
            if (options->fp == FP_MODE_REPRODUCIBLE && value->flags & IR_REASSOC)
                return false;
    return true;
}

static Planner *new_variant(const Planner *planner, Moves forbidden)
{
    Planner variant = build_variant(planner, forbidden);
    return arena_copy(planner->function->module->arena, &variant, sizeof variant);
}

static Planner *cheapest_variant(const Planner *planner)
{
    Arena *arena = planner->function->module->arena;
    const VariantTuning *tuning = &planner->target->costs->variants;
    Moves forbidden = {0}, tried = {0};
    Planner *best = new_variant(planner, forbidden);
    if (!best->moves.count || !may_choose(planner))
        return best;
    double cycles = price_variant(best);
    for (uint32_t next = 0, spent = 0; next < best->moves.count && spent < TRIAL_BUDGET; next++) {
        Move move = best->moves.items[next];
        if (schedule_lists(&tried, tried.count, move))
            continue;
        VEC_PUSH(arena, &tried, move);
        VEC_PUSH(arena, &forbidden, move);
        Planner *other = new_variant(planner, forbidden);
        double own = price_variant(other);
        bool is_unrolling = move.name == SCHEDULE_UNROLL || move.name == SCHEDULE_KEEP_LOOP;
        spent += edit_function_size(other->function);
        if (own >= cycles * (is_unrolling ? tuning->unrolling_margin : tuning->margin)) {
            forbidden.count--;
            plan_forget(other);
            continue;
        }
        plan_forget(best);
        best = other;
        cycles = own;
        next = UINT32_MAX; /* its moves may be others */
    }
    return best;
}

void plan_transform_loops(Planner *planner)
{
    IrFunction *function = planner->function;
    opt_clean_up(function);
    explain_begin(planner);
    planner->scalar = ir_copy_function(function);
    Planner *best = cheapest_variant(planner);
    planner->gained = best->gained;
    planner->moves = best->moves;
    plan_forget(best);
    ir_move_body(function, best->function);
}

void plan_finish(Planner *planner)
{
    IrFunction *function = planner->function;
    if (planner->gained) {
        opt_simplify_cfg(function);
        opt_remove_dead(function);
    }
    explain_end(planner);
    if (planner->gained || !planner->scalar)
        return;
    ir_move_body(function, planner->scalar);
    planner->scalar = NULL;
    opt_canonicalize(function, false);
    math_simplify(&planner->math, function, false);
}

void plan_forget(Planner *planner)
{
    arena_release(&planner->arena);
    planner->has_loop_plans = planner->has_pack_plans = false;
    planner->loops.items = NULL;
    planner->packs.items = NULL;
    planner->loops.count = planner->loops.capacity = 0;
    planner->packs.count = planner->packs.capacity = 0;
}
