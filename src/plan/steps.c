#include "plan/steps.h"

#include "opt/edit.h"
#include "plan/price.h"
#include "vectorize/loop/ordered.h"
#include "vectorize/loop/outer.h"

#include <math.h>

enum {
    SHORT_RUN = 64, /* iterations */
    MEDIUM_RUN = 1024,
    REGISTERS_PER_MATH_CHAIN = 8, /* with its share of the constants */
    HOPELESS_STEP = 20000,        /* values, before they are legalised */
    LARGEST_STEP = 4000           /* instructions; a step is emitted several times over */
};

static const LoopTuning *tuning_of(const Candidate *c)
{
    return &c->planner->target->costs->loops;
}

Model *steps_model(Candidate *c, const Plan *plan, Attempt *attempt)
{
    Model **model =
        &c->models[plan->settings[KNOB_LOOSE]][plan->settings[KNOB_APART]][plan->is_fixed];
    if (!*model) {
        *model = model_of_loop(c->survey, c->loop, plan, attempt);
        c->consulted |= attempt->consulted;
    }
    attempt->consulted |= c->consulted;
    return *model;
}

PlanCost steps_divided(PlanCost cost, double iterations)
{
    double *figures[] = {&cost.cycles,     &cost.loads, &cost.shuffles,     &cost.extracts,
                         &cost.arithmetic, &cost.fold,  &cost.critical_path};
    for (unsigned i = 0; i < COUNT_OF(figures); i++)
        *figures[i] /= iterations;
    return cost;
}

/* Of two loops that wait as long for their chains, the lighter overlaps more with other work. */
static double bounded_by(const Candidate *c, double cycles, double latency)
{
    return cycles + tuning_of(c)->exposed_wait * fmax(latency - cycles, 0);
}

/* The cycles from `phi` to its own next value. */
static double cycle_of(const Candidate *c, const IrValue *phi)
{
    Pricer pricer = {.arena = c->survey->arena, .target = c->planner->target, .repeats = true};
    const IrValue *next = ir_phi_value(phi, c->loop->latch);
    VEC_FOR (block, &c->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            double end = value->op != IR_PHI || value == phi ? price_add(&pricer, value) : 0;
            if (value == next)
                return end;
        }
    return 0;
}

/* How long an iteration waits for the one before. What follows a recurrence does not hold up the
 * next, though the `longest` path from any phi includes it. That may be one cycle through them all.
 */
static double carried_latency(const Candidate *c, const Model *m, double longest)
{
    const Recurrences *recurrences = m->recurrences;
    if (c->loop->children.count || m->graph.refusal.code || !recurrences->all.count)
        return longest;
    double cycles = recurrences->all.count > 1 ? longest / recurrences->all.count : 0;
    for (uint32_t i = 0; i < recurrences->all.count && cycles < longest; i++)
        cycles = fmax(cycles, cycle_of(c, recurrences->all.items[i].phi));
    return fmin(cycles, longest);
}

static PlanCost price_iteration(const Candidate *c, const Model *m)
{
    Pricer pricer = {.arena = c->survey->arena, .target = c->planner->target, .repeats = true};
    unsigned branches = 0;
    const IrValue *counters_test = NULL;
    VEC_FOR (block, &c->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            Step step;
            /* Addresses cost next to nothing. */
            if (value->type != IR_VOID && induction_known(m->level->inductions, value, &step))
                continue;
            /* A test of counters, as at the edges of an image, seldom skips anything. */
            bool skips =
                value->op == IR_LOAD_IF && survey_facts(c->survey, value->operands[1])->loads[0];
            branches += skips;
            /* The loads under such a test share one branch. */
            pricer.taken_guard = skips ? NULL : counters_test;
            price_add(&pricer, value);
            counters_test = value->op == IR_LOAD_IF ? value->operands[1] : counters_test;
        }
    pricer.issued += tuning_of(c)->loop_instructions;
    PlanCost cost = price_total(&pricer);
    cost.critical_path = carried_latency(c, m, cost.critical_path);
    cost.cycles = price_with_branches(c->planner->target, cost.cycles, branches);
    cost.cycles = bounded_by(c, cost.cycles, fmax(cost.critical_path, 1));
    return cost;
}

static void rehearse_searches(const Body *body, Chunk place, Rehearsal *rehearsal)
{
    Model *m = body->model;
    Chunk chunk = chunk_of(&place, 1, 0, body->iterations);
    CarriedList *scans = body_scans_of_exits(body, &rehearsal->early);
    chunk.carried = scans->count ? scans : NULL;
    VEC_FOR (scan, scans)
        scan->vector = rehearsal_input(rehearsal, scan->vector->type);
    if (m->leaves_early)
        rehearsal_output(rehearsal, widen(&chunk, m->leaves_early));
    VEC_FOR (scan, scans)
        rehearsal_output(rehearsal, scan->vector);
    for (uint32_t i = 0; i < m->recurrences->all.count; i++)
        if (m->recurrences->all.items[i].search && !m->recurrences->all.items[i].search->best &&
            m->guards[i] && !model_searches_in_lanes(m, &m->recurrences->all.items[i]))
            rehearsal_output(rehearsal,
                             widen(&chunk, graph_narrow(&m->graph, m->guards[i], IR_I1)));
}

/* Whether a step is mostly one long chain, which only other steps can overlap. */
static bool is_a_chain(const Model *m, const Target *target, double instructions)
{
    uint32_t depth = 0;
    IR_FOR_VALUES (value, m->loop->header)
        if (ir_is_float(value->type) && survey_facts(m->graph.survey, value)->depth > depth)
            depth = survey_facts(m->graph.survey, value)->depth;
    return depth >= target->costs->legalize.long_chain && instructions < 2 * depth &&
           !(m->traits & NODE_UNMASKED);
}

/* The same, for a step that will be expanded into such chains. A branch to a cold path would keep
 * the steps from being interleaved. */
static bool has_only_unbroken_math(const Model *m)
{
    bool found = false;
    IR_FOR_VALUES (value, m->loop->header) {
        if (!ir_is_libm(value->op))
            continue;
        if (!(value->flags & IR_APPROXIMATE && ir_ops[value->op].traits & IR_UNIFORM))
            return false;
        found = true;
    }
    return found && !(m->traits & NODE_UNMASKED);
}

/* In `a[i] < 5 && b[i] > 2 && ...` each load waits for the mask that the one before has given. */
static bool has_filter_chain(const Model *m, const Target *target)
{
    const IrValue *guard = NULL;
    unsigned links = 0;
    IR_FOR_VALUES (value, m->loop->header)
        if (value->op == IR_LOAD_IF && value->operands[1] != guard) {
            guard = value->operands[1];
            links++;
        }
    return links > 1 && target->mask_registers && !(m->traits & NODE_UNMASKED);
}

/* A turn that is longer than the loop would never be taken. */
static unsigned choose_columns(const Body *body)
{
    const Plan *plan = body->plan;
    unsigned sets = body_tuning(body)->column_accumulators;
    while (!plan->is_fixed && plan->count && sets > 1 && sets * body->iterations > plan->count)
        sets /= 2;
    return sets;
}

/* Enough to cover the latency, as far as the registers go. */
static unsigned choose_accumulators(const Body *body, const State *state, PlanCost step,
                                    double instructions)
{
    const Target *target = body->plan->target;
    const Model *m = body->model;
    unsigned registers = 0, sets = 1;
    if (m->inner)
        return m->traits & NODE_UNMASKED ? 1 : choose_columns(body);
    for (unsigned i = 0; i < body->accumulators; i++)
        if (ir_is_vector(state->values[i]->type))
            registers += (8 * ir_size(state->values[i]->type) + target->vector_bits - 1) /
                         target->vector_bits;
    if (body->plan->is_fixed && m->traits & (NODE_SCATTERED | NODE_UNMASKED))
        return 1;
    if (body->plan->is_fixed)
        return registers < 2 ? 4 : registers < 4 ? 2 : 1;
    unsigned chains = is_a_chain(m, target, instructions) ? body_tuning(body)->chains : 1;
    /* A longer step has chains enough of its own. */
    bool is_short = instructions <= body_tuning(body)->chains * target->costs->legalize.long_chain;
    if (is_short && chains == 1 && has_filter_chain(m, target))
        chains = 2;
    if (is_short && has_only_unbroken_math(m))
        chains = target->vector_registers / REGISTERS_PER_MATH_CHAIN;
    /* A few known steps are done in one turn, which then is no loop. */
    unsigned steps = body->plan->count / body->iterations;
    if (!registers && steps <= body_tuning(body)->most_accumulators && is_power_of_two(steps))
        chains = steps;
    while (sets < body_tuning(body)->most_accumulators &&
           2 * sets * registers <= target->vector_registers * 3 / 4 &&
           (sets * step.cycles < fmax(1.2 * step.critical_path, target->costs->least_turn) ||
            sets < chains))
        sets *= 2;
    return sets;
}

/* Aligning halves the time for loads, and must first make up for its own. */
static unsigned choose_long_steps(const Body *body, PlanCost step)
{
    const Plan *plan = body->plan;
    const LoopTuning *tuning = body_tuning(body);
    if (!body->aligned.access && !plan->ladder && !plan->is_fixed)
        return plan->accumulators;
    return plan->is_fixed || step.loads * tuning->least_long_steps >= tuning->aligning_cycles
               ? tuning->least_long_steps
               : (unsigned)(tuning->aligning_cycles / fmax(step.loads, 1));
}

/* Spreads `once`, which each run takes besides, over the iterations. Where the length is not known,
 * a short, a medium and a long run count alike. */
static void amortize(const Candidate *c, PlanCost *cost, double once)
{
    double each = cost->each = cost->cycles;
    once = cost->once = once + tuning_of(c)->run_cycles;
    cost->cycles = c->count ? each + once / c->count
                            : cbrt((each + once / SHORT_RUN) * (each + once / MEDIUM_RUN) * each);
}

double steps_in_row(const Candidate *c, const Model *m)
{
    unsigned bits = m->inner && m->inner->by_rows ? m->inner->leaf->model->least_bits : 0;
    return bits ? (double)c->planner->target->vector_bits / bits : 1;
}

PlanCost steps_price_scalar(Candidate *c, const Model *m)
{
    PlanCost cost = price_iteration(c, m);
    c->scalar_cycles = cost.cycles;
    c->count = m->level->count;
    cost = steps_divided(cost, 1 / steps_in_row(c, m));
    amortize(c, &cost, 0);
    /* A plan that gains less is within the model's error, and is sure to lose on short runs. Where
     * both wait for one ordered sum, it is at least free of branches that may be guessed wrong. */
    bool is_serial = false;
    VEC_FOR (r, &m->recurrences->all)
        is_serial |= r->serial != REFUSAL_NONE;
    cost.cycles *= is_serial ? 1 : c->planner->target->costs->variants.margin;
    return cost;
}

/* What the last, partial step wastes. */
static double left_over_cycles(const Candidate *c, const Body *body, double cycles)
{
    unsigned lanes = body->fewest;
    double left =
        c->count ? (c->count - body->model->finishes_in_scalar) % lanes : (lanes - 1) / 2.0;
    if (body->ending == ENDING_SCALAR)
        return left * (c->scalar_cycles - cycles);
    return left > 0 ? (lanes - left) * cycles : 0;
}

/* Begins a rehearsal in which `state` comes from the step before. */
static State rehearse_from(const Body *body, Rehearsal *rehearsal, Frame *origin, bool is_long)
{
    const Recurrences *recurrences = body->model->recurrences;
    IrValue *starts[MAX_RECURRENCES];
    for (uint32_t i = 0; i < recurrences->all.count; i++)
        starts[i] = recurrences->all.items[i].start;
    *rehearsal =
        rehearsal_begin(body->model->graph.survey->function, body->model->loop->latch->last->loc);
    *origin = frame_origin(&rehearsal->early, recurrences->inductions, NULL);
    State state = body_start(body, origin, starts, 1, is_long);
    for (unsigned i = 0; i < state.count; i++)
        state.values[i] = rehearsal_input(rehearsal, state.values[i]->type);
    return state;
}

static Pricer price_rehearsal(const Candidate *c, Rehearsal *rehearsal, bool repeats)
{
    Pricer pricer = {.arena = c->survey->arena, .target = c->planner->target, .repeats = repeats};
    for (const IrValue *value = rehearsal_end(rehearsal, pricer.target); value; value = value->next)
        price_add(&pricer, value);
    return pricer;
}

static double price_fold(const Candidate *c, const Body *body)
{
    Rehearsal rehearsal;
    Frame origin;
    State state = rehearse_from(body, &rehearsal, &origin, false);
    unsigned count = body->model->recurrences->fields.count;
    Total *totals = body_totals(body, &rehearsal.b, state.values, NULL);
    totals_fold(&rehearsal.b, body->plan, totals, count);
    for (unsigned i = 0; i < count; i++)
        if (totals[i].result)
            rehearsal_output(&rehearsal, totals[i].result);
    Pricer pricer = price_rehearsal(c, &rehearsal, false);
    return price_total(&pricer).cycles;
}

bool steps_price(void *context, Plan *plan, Attempt *attempt, PlanCost *cost)
{
    Candidate *c = context;
    Model *m = steps_model(c, plan, attempt);
    Body body;
    plan->count = c->count;
    if (m->graph.refusal.code || !body_plan(&body, m, plan, attempt))
        return false;
    Rehearsal rehearsal;
    Frame origin;
    State state = rehearse_from(&body, &rehearsal, &origin, true);
    Chunk place = {.graph = &m->graph,
                   .b = &rehearsal.b,
                   .origin = &origin,
                   .iteration = ir_undef(c->survey->function, IR_I64)};
    body_steps(&body, &place, 1, &state);
    rehearse_searches(&body, place, &rehearsal);
    for (unsigned i = 0; i < state.count; i++)
        rehearsal_output(&rehearsal, state.values[i]);
    /* No knob would bring it down far enough. */
    if (!plan->is_fixed && rehearsal.b.function->value_count - rehearsal.first_id > HOPELESS_STEP) {
        ir_remove_block(rehearsal.b.block);
        attempt->consulted = 0;
        return false;
    }
    Pricer pricer = price_rehearsal(c, &rehearsal, true);
    PlanCost step = price_total(&pricer);
    if (!plan->is_fixed && pricer.issued > LARGEST_STEP)
        return false;
    plan->ladder =
        pricer.issued <= tuning_of(c)->short_step && !m->inner && !(m->traits & NODE_UNMASKED);
    if (body.in_order || !plan->accumulators)
        plan->accumulators =
            body.in_order ? 1 : choose_accumulators(&body, &state, step, pricer.issued);
    while (!plan->is_fixed && plan->accumulators > 1 &&
           plan->accumulators * pricer.issued > tuning_of(c)->longest_turn)
        plan->accumulators /= 2;
    while (!body_is_legal(&body, plan->accumulators, &(Predicates){0}))
        if ((plan->accumulators /= 2) == 0)
            return false;
    plan->long_steps = choose_long_steps(&body, step);
    step.cycles = bounded_by(c, step.cycles, fmax(step.critical_path, 1) / plan->accumulators);
    *cost = steps_divided(step, body.iterations * (m->inner ? body.turns : 1));
    double fold = price_fold(c, &body);
    cost->fold += fold / (c->count ? c->count : SHORT_RUN);
    amortize(c, cost,
             fold + body_scan_setup_cycles(&body) + left_over_cycles(c, &body, cost->cycles));
    /* Much code takes long to compile, which a small gain does not repay. */
    cost->cycles *= 1 + pricer.issued / (2 * tuning_of(c)->longest_turn);
    cost->tail = body_ending(&body);
    cost->accumulators = plan->accumulators;
    return true;
}
