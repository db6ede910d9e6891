/* Prices one step of each loop for each plan, per iteration, and vectorises those that pay. */
#include "opt/opt.h"
#include "plan/choose.h"
#include "plan/price.h"
#include "vectorize/loop/loop.h"
#include "vectorize/loop/outer.h"

#include <math.h>

enum {
    MOST_ACCUMULATORS = 8,
    COLUMN_ACCUMULATORS = 4,
    SHORT_STEP = 8, /* instructions */
    LONG_CHAIN = 12,
    CHAINS = 4, /* that are overlapped */
    LONGEST_TURN = 800,
    LEAST_LONG_STEPS = 8,
    ALIGNING_CYCLES = 18,
    SHORT_RUN = 64, /* iterations */
    MEDIUM_RUN = 1024,
    RUN_CYCLES = 8, /* that any run takes, to be called and to begin */
    LOOP_INSTRUCTIONS = 2
};

static const double EXPOSED_WAIT = 0.85;

typedef struct {
    Planner *planner;
    Survey *survey;
    const Loop *loop;
    Model *models[2][2][2]; /* by what changes the nodes: two knobs, and the target */
    unsigned consulted;     /* in making them */
    double scalar_cycles;
    unsigned count; /* of iterations, if that is a small constant; else 0 */
} Candidate;

static Model *model_for(Candidate *c, Plan *plan)
{
    Model **model =
        &c->models[plan->settings[KNOB_LOOSE]][plan->settings[KNOB_APART]][plan->is_fixed];
    if (!*model) {
        *model = model_of_loop(c->survey, c->loop, plan);
        c->consulted |= plan->consulted;
    }
    plan->consulted |= c->consulted;
    return *model;
}

static PlanCost divided(PlanCost cost, double iterations)
{
    double *figures[] = {&cost.cycles,     &cost.loads, &cost.shuffles,     &cost.extracts,
                         &cost.arithmetic, &cost.fold,  &cost.critical_path};
    for (unsigned i = 0; i < COUNT_OF(figures); i++)
        *figures[i] /= iterations;
    return cost;
}

/* Of two loops that wait as long for their chains, the lighter overlaps more with other work. */
static double bounded_by(double cycles, double latency)
{
    return cycles + EXPOSED_WAIT * fmax(latency - cycles, 0);
}

static PlanCost price_scalar(const Candidate *c, const Model *m)
{
    Pricer pricer = {.arena = c->survey->arena, .target = c->planner->target, .repeats = true};
    unsigned branches = 0;
    VEC_FOR (block, &c->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            Step step;
            /* Addresses cost next to nothing. */
            if (value->type != IR_VOID && induction_known(m->level->inductions, value, &step))
                continue;
            price_add(&pricer, value);
            branches += value->op == IR_LOAD_IF;
        }
    pricer.issued += LOOP_INSTRUCTIONS;
    PlanCost cost = price_total(&pricer);
    /* As scalar code it has its branches back, and each skips some of the rest. */
    cost.cycles /= 1 + 0.4 * branches;
    cost.cycles = bounded_by(cost.cycles, fmax(cost.critical_path, 1));
    return cost;
}

static void rehearse_searches(const Body *body, Chunk place, Rehearsal *rehearsal)
{
    Model *m = body->model;
    Chunk chunk = chunk_of(&place, 1, 0, body->iterations);
    if (m->leaves_early)
        rehearsal_output(rehearsal, widen(&chunk, m->leaves_early));
    for (uint32_t i = 0; i < m->recurrences->all.count; i++)
        if (m->recurrences->all.items[i].payload && !m->recurrences->all.items[i].best &&
            m->guards[i])
            rehearsal_output(rehearsal,
                             widen(&chunk, graph_narrow(&m->graph, m->guards[i], IR_I1)));
}

/* Whether a step is mostly one long chain, which only other steps can overlap. */
static bool is_a_chain(const Model *m, double instructions)
{
    uint32_t depth = 0;
    IR_FOR_VALUES (value, m->loop->header)
        if (ir_is_float(value->type) && survey_facts(m->graph.survey, value)->depth > depth)
            depth = survey_facts(m->graph.survey, value)->depth;
    return depth >= LONG_CHAIN && instructions < 2 * depth && !(m->traits & NODE_UNMASKED);
}

/* Enough to cover the latency, as far as the registers go. */
static unsigned choose_accumulators(const Body *body, const State *state, PlanCost step,
                                    double instructions)
{
    const Target *target = body->plan->target;
    const Model *m = body->model;
    unsigned registers = 0, sets = 1;
    if (m->inner)
        return m->traits & NODE_UNMASKED ? 1 : COLUMN_ACCUMULATORS;
    for (unsigned i = 0; i < body->accumulators; i++)
        if (ir_is_vector(state->values[i]->type))
            registers += (8 * ir_size(state->values[i]->type) + target->vector_bits - 1) /
                         target->vector_bits;
    if (body->plan->is_fixed && m->traits & (NODE_SCATTERED | NODE_UNMASKED))
        return 1;
    if (body->plan->is_fixed)
        return registers < 2 ? 4 : registers < 4 ? 2 : 1;
    unsigned chains = is_a_chain(m, instructions) ? CHAINS : 1;
    while (sets < MOST_ACCUMULATORS && 2 * sets * registers <= target->vector_registers * 3 / 4 &&
           (sets * step.cycles < fmax(1.2 * step.critical_path, target->costs->least_turn) ||
            sets < chains))
        sets *= 2;
    return sets;
}

/* Aligning halves the time for loads, and must first make up for its own. */
static unsigned choose_long_steps(const Body *body, PlanCost step)
{
    const Plan *plan = body->plan;
    if (!body->aligned.access && !plan->ladder && !plan->is_fixed)
        return plan->accumulators;
    return plan->is_fixed || step.loads * LEAST_LONG_STEPS >= ALIGNING_CYCLES
               ? LEAST_LONG_STEPS
               : (unsigned)(ALIGNING_CYCLES / fmax(step.loads, 1));
}

/* Cycles for each iteration, of code that also takes `once` in each run. Where the length is not
 * known, a short, a medium and a long run count alike. */
static double amortized(const Candidate *c, double each, double once)
{
    once += RUN_CYCLES;
    if (c->count)
        return each + once / c->count;
    return cbrt((each + once / SHORT_RUN) * (each + once / MEDIUM_RUN) * each);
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
    unsigned count = 2 * body->model->recurrences->all.count;
    Total *totals = ARENA_ARRAY(c->survey->arena, Total, count);
    body_totals(body, &rehearsal.b, state.values, NULL, totals);
    totals_fold(&rehearsal.b, body->plan, totals, count);
    for (unsigned i = 0; i < count; i++)
        if (totals[i].result)
            rehearsal_output(&rehearsal, totals[i].result);
    Pricer pricer = price_rehearsal(c, &rehearsal, false);
    return price_total(&pricer).cycles;
}

static bool price_step(void *context, Plan *plan, PlanCost *cost)
{
    static const char *const endings[] = {"mask", "overlap", "scalar"};
    Candidate *c = context;
    Model *m = model_for(c, plan);
    Body body;
    plan->is_rehearsal = true;
    plan->count = c->count;
    if (m->graph.refusal.code || !body_plan(&body, m, plan))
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
    Pricer pricer = price_rehearsal(c, &rehearsal, true);
    PlanCost step = price_total(&pricer);
    plan->is_rehearsal = false;
    plan->ladder = pricer.issued <= SHORT_STEP && !m->inner && !(m->traits & NODE_UNMASKED);
    if (body.in_order || !plan->accumulators)
        plan->accumulators =
            body.in_order ? 1 : choose_accumulators(&body, &state, step, pricer.issued);
    while (!plan->is_fixed && plan->accumulators > 1 &&
           plan->accumulators * pricer.issued > LONGEST_TURN)
        plan->accumulators /= 2;
    while (!body_is_legal(&body, plan->accumulators, &(Predicates){0}))
        if ((plan->accumulators /= 2) == 0)
            return false;
    plan->long_steps = choose_long_steps(&body, step);
    step.cycles = bounded_by(step.cycles, fmax(step.critical_path, 1) / plan->accumulators);
    *cost = divided(step, body.iterations * (m->inner ? body.turns : 1));
    double fold = price_fold(c, &body);
    cost->fold += fold / (c->count ? c->count : SHORT_RUN);
    cost->cycles = amortized(c, cost->cycles, fold + left_over_cycles(c, &body, cost->cycles));
    /* Much code takes long to compile, which a small gain does not repay. */
    cost->cycles *= 1 + pricer.issued / (2 * LONGEST_TURN);
    cost->tail = endings[body.ending];
    cost->accumulators = plan->accumulators;
    return true;
}

static const char *kind_name(const Recurrence *r)
{
    switch (r->form) {
    case RECURRENCE_POWERS:
        return "polynomial";
    case RECURRENCE_POSITION:
        return r->kind->traits & KIND_LEAST ? "argmin" : "argmax";
    case RECURRENCE_LAST:
        return r->payload->block ? "find-last" : "any-of";
    case RECURRENCE_FIRST:
        return "find-first";
    case RECURRENCE_PREVIOUS:
        return NULL;
    default:
        return r->cap ? "saturating-add" : r->kind ? r->kind->name : NULL;
    }
}

static void report(const Candidate *c, const Model *m, ReportEntry entry)
{
    Refusal refusal = m->graph.refusal;
    entry.form = "loop";
    const IrBlock *header = m->loop->header;
    /* What is left of a nest that has been vectorised has been reported. */
    if (map_get(&c->planner->remainders, &header->id, sizeof header->id))
        return;
    entry.loc = m->loop->latch->last->loc;
    VEC_FOR (r, &m->recurrences->all)
        if (r->form == RECURRENCE_ORDERED)
            refuse(&refusal, r->kind->op == IR_FADD ? REFUSAL_ORDERED : REFUSAL_ORDERED_PRODUCT,
                   r->update->loc);
    refuse(&refusal,
           entry.costs.count == 1 && m->outputs.count ? REFUSAL_DEPENDENCE : REFUSAL_SLOWER,
           NO_LOC);
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (value, *block)
            plan_blame_math(c->planner, value, &refusal);
    VEC_FOR (r, &m->recurrences->all)
        if ((entry.kind = kind_name(r)))
            plan_report(c->planner, entry, (r->best ? r->best : r)->phi->type, refusal);
    entry.kind = "early-exit";
    if (m->searched.count)
        plan_report(c->planner, entry, m->searched.items[0]->type, refusal);
    else if (refusal.code == REFUSAL_UNSAFE_EXIT)
        plan_report(c->planner, entry, IR_I1, refusal);
}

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

static bool try_loop(Survey *survey, const Loop *loop, void *context)
{
    Planner *planner = context;
    Candidate c = {.planner = planner, .survey = survey, .loop = loop};
    Plan plan = plan_first(planner);
    Model *m = model_for(&c, &plan);
    if (loop->latch->last->loop.stays_scalar)
        return false;
    ReportEntry entry = {0};
    PlanCost scalar = price_scalar(&c, m);
    c.scalar_cycles = scalar.cycles;
    c.count = m->level->count;
    /* By rows, what is priced for each row is a whole vector of its elements. */
    if (m->inner && m->inner->by_rows && m->inner->model->least_bits)
        scalar =
            divided(scalar, (double)m->inner->model->least_bits / planner->target->vector_bits);
    scalar.cycles = amortized(&c, scalar.cycles, 0);
    bool has_work = m->streams.count || m->outputs.count || m->exits.count || m->revisits;
    has_work &= !m->graph.refusal.code;
    PlanOrder order = has_work ? plan_order(planner, price_step, &c) : ORDER_FREE;
    bool pays = has_work && (order != ORDER_UNKNOWN || !may_regroup(loop, false)) &&
                plan_choose(planner, scalar, price_step, &c, &plan, &entry);
    if (pays && m->inner)
        report(&c, m->inner->model, entry);
    if (pays || !loop->children.count)
        report(&c, m, entry);
    Body body;
    Predicates predicates = {0};
    pays = pays && body_plan(&body, model_for(&c, &plan), &plan) &&
           body_is_legal(&body, plan.accumulators, &predicates);
    if (pays)
        loop_vectorize(&body, predicates);
    if (order == ORDER_KEPT)
        may_regroup(loop, true);
    if (!pays)
        return false;
    VEC_FOR (block, &loop->blocks)
        *map_slot(survey->function->module->arena, &planner->remainders, &(*block)->id,
                  sizeof(uint32_t)) = *block;
    return true;
}

bool plan_loops(Planner *planner)
{
    survey_each_loop(planner->function, try_loop, planner);
    return planner->remainders.count > 0;
}
