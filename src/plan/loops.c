/* Plans each loop, and carries out the plans that pay. */
#include "plan/explain.h"
#include "plan/inspect.h"
#include "plan/steps.h"
#include "plan/tiles.h"
#include "vectorize/loop/loop.h"
#include "vectorize/loop/patience.h"
#include "vectorize/transform/transform.h"

#include <math.h>

enum { SHORT_WIDTH = 128, LEAST_LONG_STEP = 16 /* iterations */ };
/* In iterations of an innermost loop: an ordinary run within a nest, and the least and the greatest
 * limit on that which is worth a second plan. */
enum { ORDINARY_ROW = 32, LEAST_SHORT_ROW = 8, GREATEST_SHORT_ROW = 64 };

/* Whether the loop has permission to regroup anything; with `withdraw`, it has none afterwards. */
static bool may_regroup(const Loop *loop, bool withdraw)
{
    bool may = false;
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block) {
            may |= (value->flags & IR_REASSOC) != 0;
            value->flags &= withdraw ? ~(unsigned)IR_REASSOC : ~0U;
        }
    return may;
}

static int plan_around(const Planner *planner, const Loop *loop)
{
    int at = loop->parent ? (int)planner->loops.count - 1 : -1;
    while (at >= 0 && planner->loops.items[at].header != loop->parent->header)
        at--;
    return at;
}

static double iterations_of(const Level *level)
{
    float share = level->loop->latch->last->loop.share;
    return (level->count ? level->count : ORDINARY_ITERATIONS) * (share > 0 ? share : 1.0);
}

/* How often the leaf runs in one iteration of `around`. */
static double leaf_iterations(const Model *m, const Level *around)
{
    double count = 1;
    for (const Level *level = m->inner->leaf->level; level != around; level = level->outer)
        count *= iterations_of(level);
    return count;
}

static void explain_leaves(Planner *planner, const Model *m, ReportEntry entry, LoopPlan *own)
{
    VEC_FOR (loop, &m->inner->loops)
        if ((*loop)->model)
            explain_loop(planner, (*loop)->model, entry, &own->lines);
}

/* Costs differ between targets, and the order of reproducible sums must not. */
static bool has_fixed_sums(const Planner *planner, const Loop *loop)
{
    return planner->options->fp == FP_MODE_REPRODUCIBLE && may_regroup(loop, false);
}

static bool plan_tile(Planner *planner, Candidate *c, PlanCost scalar, LoopPlan *own)
{
    Plan plan = {.target = planner->target, .width = planner->target->vector_bits};
    Tile *tile = has_fixed_sums(planner, c->loop)
                     ? NULL
                     : tile_find(c->survey, c->loop, &plan, &(Attempt){0});
    ReportEntry entry = {0};
    if (!tile || !plan_choose(planner, scalar, tiles_price, tile, &own->plan, &entry))
        return false;
    own->pays = own->is_tiled = true;
    own->width = entry.width;
    own->each = own->per_leaf = entry.costs.items[entry.chosen].each;
    own->once = scalar.once;
    own->inner_iterations = 1;
    own->all_inner = leaf_iterations(tile->model, nest_root(tile->nest));
    tile_plan(tile, &own->plan, &(Attempt){0});
    own->text = planner->wants_text ? inspect_tile(&planner->arena, tile) : NULL;
    explain_leaves(planner, tile->model, entry, own);
    return true;
}

/* The inner loop of a block is often shorter than a wide vector, every time that it runs. */
static void plan_short_runs(Candidate *c, const Body *body, LoopPlan *own)
{
    const Planner *planner = c->planner;
    Plan plan = {.target = planner->target, .width = SHORT_WIDTH, .accumulators = 1};
    PlanCost cost;
    if (c->loop->parent && !body->model->inner && !c->count && body->ending == ENDING_OVERLAP &&
        body->iterations >= LEAST_LONG_STEP && own->plan.width > SHORT_WIDTH &&
        !body->model->finishes_in_scalar && !own->plan.is_fixed && !body->rounds &&
        !planner->options->width && steps_price(c, &plan, &(Attempt){.is_rehearsal = true}, &cost))
        own->short_plan = plan;
}

/* By columns, the cycles that each further iteration of the leaf adds to one of the loop's own.
 * `each` is what they all come to in the one step of the leaf that a rehearsal takes. */
static double price_leaf(Candidate *c, Plan plan, double each)
{
    Inner *inner = steps_model(c, &plan, &(Attempt){0})->inner;
    PlanCost twice;
    inner->rehearses_twice = true;
    bool works = steps_price(c, &plan, &(Attempt){.is_rehearsal = true}, &twice);
    inner->rehearses_twice = false;
    return works ? fmin(fmax(twice.each - each, each / 4), each) : each;
}

/* Rows that are short do not repay their fold. Those that lie side by side then go by columns. */
static void plan_short_rows(Planner *planner, const Candidate *rows, const Model *m, LoopPlan *own)
{
    Candidate c = {.planner = planner, .survey = rows->survey, .loop = rows->loop};
    Plan plan = {
        .target = planner->target, .width = own->plan.width, .longest_leaf = GREATEST_SHORT_ROW};
    if (own->plan.is_fixed || planner->options->width || !outer_has_neighbours(m) ||
        m->inner->slope || m->inner->leaf->level->count > GREATEST_SHORT_ROW)
        return;
    PlanCost cost;
    steps_price_scalar(&c, steps_model(&c, &plan, &(Attempt){0}));
    if (!steps_price(&c, &plan, &(Attempt){.is_rehearsal = true}, &cost))
        return;
    double per_leaf = price_leaf(&c, plan, cost.each), step = own->inner_iterations;
    double per_step = own->each / 2;
    unsigned longest = 0;
    while (longest < GREATEST_SHORT_ROW &&
           cost.each + longest * per_leaf < own->each + floor(longest / step) * per_step)
        longest++;
    plan.longest_leaf = longest;
    own->columns_plan = longest >= LEAST_SHORT_ROW ? plan : (Plan){0};
}

static bool seeks_position(const Model *m)
{
    VEC_FOR (r, &m->recurrences->all)
        if (r->search)
            return true;
    return false;
}

/* Whether it carries nothing, or ends once it has counted enough, such as mismatches. */
static bool only_searches(const Model *m)
{
    bool counts = m->leaves_early && m->leaves_early->traits & NODE_SCANS;
    VEC_FOR (r, &m->recurrences->all)
        if (!counts || !ir_is_int(r->type))
            return false;
    return true;
}

/* Whether it is a search in the source, within another loop. */
static bool is_brief_search(const Planner *planner, const Model *m, Loc loc)
{
    VEC_FOR (move, &planner->moves)
        if ((move->name == SKIP_AHEAD || move->name == FEW_GROUPS) && loc_equals(move->loc, loc))
            return false;
    return m->loop->parent && m->loop->parent->latch &&
           !m->loop->parent->latch->last->loop.stays_scalar && m->exits.count && !m->inner &&
           only_searches(m) && !m->outputs.count && !m->level->count && !planner->options->width;
}

static void complete_plan(Planner *planner, Candidate *c, LoopPlan *own)
{
    Attempt attempt = {0};
    Model *m = steps_model(c, &own->plan, &attempt);
    Body body;
    body_plan(&body, m, &own->plan, &attempt);
    own->once =
        loop_keeps_accumulators(&body) ? planner->target->costs->loops.run_cycles : own->once;
    own->is_brief = is_brief_search(planner, m, own->loc);
    own->is_by_rows = body.rows != NULL;
    own->inner_iterations = !m->inner ? 0 : body.rows ? steps_in_row(c, m) : 1;
    own->all_inner = m->inner ? leaf_iterations(m, m->level) : 0;
    own->searches = seeks_position(m);
    own->text = planner->wants_text ? inspect_loop(&planner->arena, &body) : NULL;
    plan_short_runs(c, &body, own);
    if (body.rows)
        plan_short_rows(planner, c, m, own);
    if (m->inner)
        own->per_leaf =
            body.rows ? own->each / own->inner_iterations : price_leaf(c, own->plan, own->each);
}

static bool plan_loop(Survey *survey, const Loop *loop, void *context)
{
    Planner *planner = context;
    const IrValue *branch = loop->latch->last;
    Candidate c = {.planner = planner, .survey = survey, .loop = loop};
    LoopPlan own = {loop->header, branch->loc, plan_around(planner, loop),
                    .plan = plan_first(planner)};
    const Model *m = steps_model(&c, &own.plan, &(Attempt){0});
    PlanCost scalar = steps_price_scalar(&c, m);
    own.iterations = iterations_of(m->level);
    bool is_row = !loop->children.count && !m->level->count && !branch->loop.share &&
                  loop->parent && loop->parent->latch &&
                  !loop->parent->latch->last->loop.stays_scalar;
    own.runs = is_row ? (double)ORDINARY_ITERATIONS / ORDINARY_ROW : 1;
    if (loop->children.count && !branch->loop.stays_scalar &&
        plan_tile(planner, &c, scalar, &own)) {
        VEC_PUSH(&planner->arena, &planner->loops, own);
        return false;
    }
    bool has_work =
        !m->graph.refusal.code && !branch->loop.stays_scalar &&
        !(m->inner && m->inner->loops.count > 1 && has_fixed_sums(planner, loop)) &&
        (m->streams.count || m->outputs.count || m->exits.count || m->revisits || m->has_scans);
    SumOrder order = has_work ? plan_order(planner, steps_price, &c) : SUMS_FREE;
    ReportEntry entry = {0};
    own.pays = has_work && (order != SUMS_UNKNOWN || !may_regroup(loop, false)) &&
               plan_choose(planner, scalar, steps_price, &c, &own.plan, &entry);
    own.width = entry.width;
    own.each = own.pays ? entry.costs.items[entry.chosen].each : scalar.each;
    own.once = own.pays ? entry.costs.items[entry.chosen].once : scalar.once;
    if (own.pays)
        complete_plan(planner, &c, &own);
    if (own.pays && m->inner)
        explain_leaves(planner, m, entry, &own);
    if (!branch->loop.stays_scalar && !branch->loop.takes_leftovers)
        explain_loop(planner, m, entry, &own.lines);
    /* The loops and trees within it must then keep that order too, on any target. */
    if (order == SUMS_KEPT)
        may_regroup(loop, true);
    VEC_PUSH(&planner->arena, &planner->loops, own);
    return false;
}

/* What the loops within one come to, each by its own plan. */
typedef struct {
    double cycles; /* in one of its iterations */
    const LoopPlan *leaf;
} Within;

static double cycles_to_start(const Planner *planner, const LoopPlan *own)
{
    return own->once + 2 * own->searches * planner->target->costs->loops.search_cycles;
}

/* By columns, no run of the leaf has a fold or a partial step. Where that is the only gain, it
 * holds for short runs. */
static void limit_leaf(const Planner *planner, LoopPlan *own, const LoopPlan *leaf)
{
    /* The next row does not wait for one to begin. */
    double saved = cycles_to_start(planner, leaf) - planner->target->costs->loops.run_cycles / 2.0;
    double longest = saved / (own->per_leaf - leaf->each);
    own->pays = !own->is_tiled && longest >= 2;
    own->plan.longest_leaf = own->pays ? (unsigned)fmin(longest, UINT16_MAX) : 0;
    own->is_tiled = false;
    if (!own->pays)
        own->lines.count = 0;
}

/* Prices a run of each loop, and drops a nest's plan if those within it do better. */
static void weigh_nests(Planner *planner)
{
    LoopPlan *plans = planner->loops.items;
    Within *within = ARENA_ARRAY(&planner->arena, Within, planner->loops.count);
    for (uint32_t i = planner->loops.count; i-- > 0;) {
        LoopPlan *own = &plans[i];
        const LoopPlan *leaf = within[i].leaf;
        double each = own->each, apart = within[i].cycles;
        if (leaf && own->inner_iterations) {
            /* Rows share a fold, which is in `each` but does not recur. */
            double per_leaf = own->is_by_rows ? fmin(own->per_leaf, leaf->each) : own->per_leaf;
            each += fmax(own->all_inner - own->inner_iterations, 0) * per_leaf;
        }
        bool has_rival = leaf && own->pays && !own->is_by_rows && !planner->options->width &&
                         !own->plan.is_fixed &&
                         leaf->each < own->per_leaf * planner->target->costs->variants.margin;
        if (has_rival && (!own->is_tiled || each > apart))
            limit_leaf(planner, own, leaf);
        each = leaf && !own->pays ? apart : has_rival ? fmin(each, apart) : each;
        own->run = own->iterations * each +
                   (own->runs > 1 ? own->runs * cycles_to_start(planner, own) : own->once);
        if (own->parent < 0)
            continue;
        within[own->parent].cycles += own->run;
        if (!within[own->parent].leaf)
            within[own->parent].leaf = leaf ? leaf : own;
    }
}

void plan_loops(Planner *planner)
{
    if (planner->has_loop_plans)
        return;
    survey_each_loop(planner->function, plan_loop, planner);
    weigh_nests(planner);
    planner->has_loop_plans = true;
}

LoopPlan *plan_of_loop(const Planner *planner, const Loop *loop)
{
    VEC_FOR (own, &planner->loops)
        if (own->header == loop->header)
            return own;
    return NULL;
}

typedef struct {
    Planner *planner;
    bool *emitted; /* by plan */
    TileSlots slots;
} Emission;

/* A search starts when the fold is done, and ends in a branch that is hard to guess. */
static double setup_cycles(const Planner *planner, const LoopPlan *own, const Body *body)
{
    const Model *m = body->model;
    const LoopTuning *tuning = &planner->target->costs->loops;
    bool is_a_run = own->parent >= 0 && m->loop->parent->latch->last->loop.stays_scalar;
    /* A nest has many checks, and as many registers to save. */
    double nest = m->inner ? 2 * tuning->run_cycles : 0;
    return nest + own->once - tuning->run_cycles + own->each * body->iterations / 2 +
           tuning->search_cycles * (2 * own->searches + (m->exits.count > 0) + 4 * is_a_run);
}

/* A row that is shorter than a step is stored under a mask. An update of the next row, or of the
 * same one again, waits for that as long as many scalar iterations take. */
static unsigned fewest_iterations(const LoopPlan *own, const Body *body)
{
    const Model *m = body->model;
    unsigned fewest = own->short_plan.width ? 1 : (unsigned)body_least_count(body);
    if (m->loop->parent && !m->inner && body->ending == ENDING_MASK &&
        nest_stores_in_place(m->nest))
        fewest = (unsigned)fmax(fewest, fmin(body->iterations, LEAST_SHORT_ROW));
    return (unsigned)fmax(fewest, m->loop->latch->last->loop.least_whole);
}

/* Emitting a loop changes what later ones start from, so each is analysed afresh. */
static bool emit_loop(Survey *survey, const Loop *loop, void *context)
{
    Emission *emission = context;
    Planner *planner = emission->planner;
    const LoopPlan *own = plan_of_loop(planner, loop);
    Attempt attempt = {0};
    Body body;
    Predicates predicates = {0};
    if (!own || !own->pays)
        return false;
    Tile *tile = own->is_tiled ? tile_prepare(survey, loop, &own->plan, &attempt) : NULL;
    if (tile)
        tile_vectorize(tile, &emission->slots);
    else if (!own->is_tiled && loop_prepare(&body, survey, loop, &own->plan, &attempt, &predicates))
        loop_vectorize(&body, predicates);
    else
        return false;
    if (tile)
        VEC_PUSH(survey->function->module->arena, &planner->moves, (Move){TILE, own->loc});
    VEC_PUSH(survey->function->module->arena, &planner->setups,
             tile ? (Setup){own->loc, .has_inner = true}
                  : (Setup){own->loc, setup_cycles(planner, own, &body),
                            fewest_iterations(own, &body), body.model->inner != NULL,
                            loop->parent != NULL});
    loop->latch->last->loop.stays_scalar = true;
    loop->header->cold &= !own->short_plan.width;
    VEC_FOR (block, &loop->blocks) {
        *map_slot(survey->function->module->arena, &planner->remainders, &(*block)->id,
                  sizeof(uint32_t)) = *block;
        IR_FOR_VALUES (value, *block)
            explain_vectorized(planner, value, own->width);
    }
    return emission->emitted[own - planner->loops.items] = planner->gained = true;
}

static bool begin_search(Survey *survey, const Loop *loop, void *context)
{
    const Planner *planner = context;
    const LoopPlan *own = plan_of_loop(planner, loop);
    (void)survey;
    if (!own || !own->pays || !own->is_brief)
        return false;
    for (int at = own->parent; at >= 0; at = planner->loops.items[at].parent)
        if (planner->loops.items[at].pays)
            return false;
    loop_begin_in_scalar(loop, planner->target->costs->variants.patience / 2);
    return true;
}

/* The loop that was left for short runs gets vector code of its own. */
static bool emit_short_runs(Survey *survey, const Loop *loop, void *context)
{
    const LoopPlan *own = plan_of_loop(context, loop);
    Attempt attempt = {0};
    Body body;
    Predicates predicates = {0};
    if (!own || !own->short_plan.width ||
        !loop_prepare(&body, survey, loop, &own->short_plan, &attempt, &predicates))
        return false;
    loop->preheader->cold = false;
    loop_vectorize(&body, predicates);
    return true;
}

/* This comes first, and leaves the nest for its own plan. */
static bool emit_short_rows(Survey *survey, const Loop *loop, void *context)
{
    const LoopPlan *own = plan_of_loop(context, loop);
    Attempt attempt = {0};
    Body body;
    Predicates predicates = {0};
    if (!own || !own->pays || !own->columns_plan.width ||
        !loop_prepare(&body, survey, loop, &own->columns_plan, &attempt, &predicates))
        return false;
    loop_vectorize(&body, predicates);
    return true;
}

/* What is left of a nest that has been vectorised has no lines of its own. A loop that stays scalar
 * around vector code is no loss. */
static void report_loops(const Planner *planner, const bool *emitted)
{
    const LoopPlan *plans = planner->loops.items;
    uint32_t count = planner->loops.count;
    unsigned *inner_widths = ARENA_ARRAY(planner->function->module->scratch, unsigned, count);
    for (uint32_t i = count; i-- > 0;)
        if (plans[i].parent >= 0 && (emitted[i] || inner_widths[i]))
            inner_widths[plans[i].parent] = emitted[i] ? plans[i].width : inner_widths[i];
    for (uint32_t i = 0; i < count; i++) {
        bool is_remainder = false;
        for (int outer = plans[i].parent; outer >= 0; outer = plans[outer].parent)
            is_remainder |= emitted[outer];
        VEC_FOR (it, &plans[i].lines) {
            ReportEntry line = *it;
            if (!emitted[i] && (inner_widths[i] || line.width)) {
                line.width = inner_widths[i];
                line.is_inner = true;
                line.costs.count = 0;
                line.reason = refusal_reason(REFUSAL_NO_PLAN);
                line.remedy = NULL;
            }
            if (!is_remainder)
                explain_report(planner, &(Entries){&line, 1, 1});
        }
    }
}

void plan_emit_loops(Planner *planner)
{
    plan_loops(planner);
    Emission emission = {planner, ARENA_ARRAY(&planner->arena, bool, planner->loops.count), {0}};
    bool any = false, any_short = false, any_brief = false, any_rows = false;
    VEC_FOR (own, &planner->loops) {
        any |= own->pays;
        any_brief |= own->is_brief;
        any_short |= own->short_plan.width != 0;
        any_rows |= own->columns_plan.width != 0;
    }
    if (any_rows)
        survey_each_loop(planner->function, emit_short_rows, planner);
    if (any_brief)
        survey_each_loop(planner->function, begin_search, planner);
    if (any)
        survey_each_loop(planner->function, emit_loop, &emission);
    if (any_short)
        survey_each_loop(planner->function, emit_short_runs, planner);
    report_loops(planner, emission.emitted);
    if (any)
        plan_forget(planner);
}
