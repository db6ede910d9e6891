/* Chooses the loop transformations by price. The function is built with all that apply; then with
 * each left out in turn, which stands if the whole comes out cheaper. A loop with a constant count
 * is thus priced both unrolled and as a loop. */
#include "ir/clone.h"
#include "opt/accurate.h"
#include "opt/edit.h"
#include "opt/opt.h"
#include "plan/choose.h"
#include "plan/explain.h"
#include "plan/fallback.h"
#include "plan/leftovers.h"
#include "plan/price.h"
#include "plan/short.h"
#include "vectorize/block/version.h"
#include "vectorize/loop/realign.h"
#include "vectorize/transform/transform.h"

#include <math.h>

/* The instructions that all the other variants may have; past that, what has been chosen stands.
 * Those that are emitted only to be priced count for less. */
enum { TRIAL_BUDGET = 20000, REHEARSED_SHARE = 32 };
enum { TIDYING_ROUNDS = 3, MUCH_SCALAR_CODE = 400 /* instructions */ };

/* Costs differ between targets, and the order of reproducible sums must not. */
static bool may_choose(const Planner *planner)
{
    return !planner->options->scalar && !planner->options->width &&
           !plan_fixes_order(planner, planner->scalar);
}

/* Brings the variant's function to the form that vectorises best. */
static void build_variant(Planner *variant, Moves forbidden)
{
    IrFunction *function = variant->function;
    Schedule schedule = {.arena = function->module->arena, .forbidden = forbidden};
    opt_canonicalize_by(function, &schedule);
    math_simplify(&variant->math, function, true);
    if (may_choose(variant))
        leftovers_mark(function);
    transform_loops(function, &schedule);
    variant->gained = variant->options->fp == FP_MODE_ACCURATE && accurate_sums(function);
    if (variant->gained)
        opt_clean_up(function);
    variant->gained |= transform_has_regrouped(&schedule);
    /* A reproducible sum must not depend on which copy of a block runs. */
    if (!variant->options->scalar && variant->options->fp != FP_MODE_REPRODUCIBLE &&
        version_blocks(function, &schedule)) {
        opt_clean_up(function);
        variant->gained = true;
    }
    if (!variant->options->scalar)
        transform_selections(function, &schedule);
    variant->moves = schedule.made;
}

/* How one loop's blocks count towards the function's cycles. */
typedef struct {
    double runs;    /* of its blocks */
    bool is_priced; /* as a whole, by its plan or that of a loop around it */
    bool is_vector;
} Weight;

static double block_cycles(const Planner *variant, const IrBlock *block)
{
    Pricer pricer = {.arena = variant->function->module->scratch, .target = variant->target};
    IR_FOR_VALUES (value, block)
        price_add(&pricer, value);
    /* Nothing waits for a check, whose branch is guessed rightly. */
    if (block->last->op == IR_CONDBR &&
        (block->last->blocks[0]->cold || block->last->blocks[1]->cold))
        pricer.cost.critical_path = 0;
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

typedef struct {
    double cycles;       /* of one call, if each branch that is not cold is taken */
    int64_t scalar_size; /* the instructions that no plan replaces */
} Price;

/* Plans the variant too. */
static Price price_variant(Planner *variant)
{
    IrFunction *function = variant->function;
    Arena *scratch = function->module->scratch;
    plan_loops(variant);
    const Loops *loops = loop_find(scratch, function);
    Map weights = {0};
    double cycles = 0;
    int64_t size = 0;
    VEC_FOR (loop, &variant->loops) {
        Weight own = weight_of(loops, &weights, loop->header);
        bool is_whole = loop->pays || !loop_of(loops, loop->header)->children.count;
        if (!own.is_priced && is_whole)
            cycles += own.runs * loop->run;
        own = (Weight){own.runs * loop->iterations, own.is_priced || is_whole,
                       own.is_vector || loop->pays};
        *map_slot(scratch, &weights, &loop->header->id, sizeof loop->header->id) =
            arena_copy(scratch, &own, sizeof own);
    }
    IR_FOR_BLOCKS (block, function) {
        Weight own = weight_of(loops, &weights, block);
        size += own.is_vector || block->cold ? 0 : edit_block_size(block);
        if (own.is_vector)
            *map_slot(&variant->arena, &variant->skipped, &block->id, sizeof block->id) = block;
        else if (!own.is_priced && !block->cold)
            cycles += own.runs * block_cycles(variant, block);
    }
    plan_slp(variant);
    VEC_FOR (pack, &variant->packs)
        if (pack->graph) {
            cycles -= weight_of(loops, &weights, pack->pack.place->block).runs * pack->saving;
            size -= pack->own_code.count;
        }
    variant->skipped = (Map){0};
    return (Price){cycles, size};
}

/* Takes the variant without the `forbidden` moves if it needs fewer than `margin` times the cycles
 * of `*best`. Returns its size. */
static uint32_t try_variant(Planner *planner, Moves *forbidden, double margin, Price *best)
{
    Arena earlier = arena_set_aside(planner->function->arena);
    Planner other = {planner->options,
                     planner->target,
                     planner->report,
                     .function = ir_copy_function(planner->scalar),
                     planner->math,
                     planner->precedents,
                     .arena.diag = planner->arena.diag};
    other.scalar = planner->scalar;
    build_variant(&other, *forbidden);
    Price own = price_variant(&other);
    /* Unrolled code that has stayed scalar is long to compile, and must earn its place. */
    if (VEC_LAST(forbidden).name == SCHEDULE_UNROLL &&
        best->scalar_size - own.scalar_size > MUCH_SCALAR_CODE)
        margin = 1;
    uint32_t size =
        edit_function_size(other.function) + other.function->value_count / REHEARSED_SHARE;
    plan_forget(&other);
    if (own.cycles >= best->cycles * margin) {
        arena_take_back(planner->function->arena, earlier);
        forbidden->count--;
        return size;
    }
    arena_rejoin(planner->function->arena, earlier);
    *best = own;
    plan_forget(planner);
    planner->gained = other.gained;
    planner->moves = other.moves;
    ir_move_body(planner->function, other.function);
    return size;
}

static const Move *untried_move(const Planner *planner, const Moves *tried)
{
    VEC_FOR (move, &planner->moves)
        if (!schedule_lists(tried, tried->count, *move))
            return move;
    return NULL;
}

/* The share of the present cycles that the variant without `move` must get below. Loops are priced
 * more kindly than straight code is, and a block's checks must earn their place. */
static double margin_against(const VariantTuning *tuning, const Move *move)
{
    return move->name == SCHEDULE_UNROLL      ? tuning->unrolling_margin
           : move->name == SCHEDULE_KEEP_LOOP ? tuning->keeping_margin
           : move->name == SINK_STORES        ? tuning->checks_margin
                                              : tuning->margin;
}

static void choose_variant(Planner *planner)
{
    Arena *arena = planner->function->module->arena;
    const CostTable *costs = planner->target->costs;
    Moves forbidden = {0}, tried = {0};
    Price best = price_variant(planner);
    uint32_t spent = 0;
    for (const Move *move; spent < TRIAL_BUDGET && (move = untried_move(planner, &tried));) {
        double margin = margin_against(&costs->variants, move);
        VEC_PUSH(arena, &tried, *move);
        if (transform_always_pays(move->name))
            continue;
        /* No loop is that quick. */
        if (move->name == SCHEDULE_UNROLL && best.cycles * margin <= costs->loops.run_cycles)
            continue;
        /* To forbid the unrolling that has just won would be to go back. */
        if (move->name == SCHEDULE_UNROLL &&
            schedule_lists(&forbidden, forbidden.count, (Move){SCHEDULE_KEEP_LOOP, move->loc}))
            continue;
        VEC_PUSH(arena, &forbidden, *move);
        spent += try_variant(planner, &forbidden, margin, &best);
    }
}

void plan_transform_loops(Planner *planner)
{
    opt_clean_up(planner->function);
    explain_begin(planner);
    planner->scalar = ir_copy_function(planner->function);
    build_variant(planner, (Moves){0});
    if (planner->moves.count && may_choose(planner))
        choose_variant(planner);
}

/* The form that is best as scalar code. */
static void make_scalar(const Planner *planner, IrFunction *function, bool are_short)
{
    opt_canonicalize(function, false);
    math_simplify(&planner->math, function, false);
    transform_scalar_loops(function, &planner->moves, are_short);
}

/* Many checks are decided by constants, or by an earlier branch. The copy of a loop that waits for
 * one of those to fail goes with it, and GCC never sees it. */
static void tidy_vector_code(IrFunction *function)
{
    opt_simplify_cfg(function);
    opt_remove_dead(function);
    for (unsigned i = 0; i < TIDYING_ROUNDS && opt_simplify(function); i++) {
        bool has_lost_branch = opt_simplify_cfg(function);
        opt_remove_dead(function);
        if (!has_lost_branch)
            return;
    }
}

static void share_fallbacks(const Planner *planner)
{
    IrValues branches = fallback_find(planner->function, planner->scalar);
    if (!branches.count)
        return;
    IrFunction *spare = ir_copy_function(planner->scalar);
    IR_FOR_BLOCKS (block, spare)
        block->cold = true;
    make_scalar(planner, spare, true);
    IR_FOR_BLOCKS (block, spare)
        block->cold = true;
    fallback_share(branches, spare);
}

void plan_finish(Planner *planner)
{
    IrFunction *function = planner->function;
    if (planner->gained) {
        tidy_vector_code(function);
        realign_loads(function, planner->target);
    }
    explain_end(planner);
    if (!planner->scalar)
        return;
    if (!planner->gained) {
        ir_move_body(function, planner->scalar);
        planner->scalar = NULL;
        make_scalar(planner, function, false);
        return;
    }
    if (!may_choose(planner) || planner->options->fp == FP_MODE_ACCURATE)
        return;
    share_fallbacks(planner);
    if (short_path_may_pay(planner)) {
        make_scalar(planner, planner->scalar, true);
        short_path_add(planner);
    }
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
