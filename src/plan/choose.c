/* For each width, the knobs are turned one at a time, and only those that made a difference. */
#include "plan/choose.h"

#include "plan/precedent.h"

#include <string.h>

enum { NARROWEST = 128 };
static const double HOPELESS = 1.5;

/* In values made. No knob is turned on a batch whose rehearsal is longer than the second. */
enum { SHORT_REHEARSAL = 1500, LONG_REHEARSAL = 3000, LONGEST_REPEATED = 8000 };

/* The same, for a whole search. Past the second, each width gets its first plan that works. */
enum { LEAST_REMEMBERED = 500, LONGEST_SEARCH = 100000 };

static const unsigned settings_of[] = {
#define KNOB(name, count) count,
    KNOBS(KNOB)
#undef KNOB
};

Plan plan_first(const Planner *planner)
{
    static const Target portable = {.name = "portable",
                                    .vector_bits = 512,
                                    .vector_registers = 32,
                                    .mask_registers = true,
                                    .costs = &portable_costs};
    bool is_fixed = planner->options->fp == FP_MODE_REPRODUCIBLE;
    const Target *target = is_fixed ? &portable : planner->target;
    return (Plan){.target = target, .width = target->vector_bits, .is_fixed = is_fixed};
}

/* The search for one candidate's plan. */
typedef struct {
    const Planner *planner;
    PlanPricer *pricer;
    void *context;
    bool may_regroup;
    uint32_t first_value;
    bool is_long; /* a width has begun with a long rehearsal */

    /* At the width in hand. */
    bool found;
    Plan best;
    PlanCost cost;
    uint32_t best_effort, last_effort; /* the values that rehearsals made */
    unsigned consulted;
} PlanSearch;

typedef enum { TRIAL_FAILED, TRIAL_BETTER, TRIAL_WORSE, TRIAL_HOPELESS } Trial;

/* Prices the best plan with one knob turned. */
static Trial try_setting(PlanSearch *s, Knob knob, unsigned setting)
{
    if (s->found && s->planner->function->value_count - s->first_value > LONGEST_SEARCH)
        return TRIAL_HOPELESS;
    Plan plan = s->best;
    plan.accumulators = s->planner->options->accumulators;
    plan.settings[knob] = (uint8_t)setting;
    Attempt attempt = {.is_rehearsal = true};
    PlanCost cost;
    uint32_t before = s->planner->function->value_count;
    bool works = s->pricer(s->context, &plan, &attempt, &cost);
    s->last_effort = s->planner->function->value_count - before;
    s->consulted |= attempt.consulted;
    if (!works || (attempt.regroups && !s->may_regroup))
        return s->last_effort > LONG_REHEARSAL ? TRIAL_HOPELESS : TRIAL_FAILED;
    /* A knob is turned from its usual setting only for a clear gain, but back to it for any. */
    double margin = setting < s->best.settings[knob] ? 1 : plan.target->costs->packs.margin;
    if (s->found && cost.cycles >= margin * s->cost.cycles)
        return cost.cycles > HOPELESS * s->cost.cycles ? TRIAL_HOPELESS : TRIAL_WORSE;
    s->found = true;
    s->best = plan;
    s->cost = cost;
    s->best_effort = s->last_effort;
    return TRIAL_BETTER;
}

/* Goes from the fewest lanes up, for as long as that does no harm. */
static void add_lanes(PlanSearch *s, unsigned least_setting)
{
    for (unsigned setting = settings_of[KNOB_FEWER_LANES]; setting-- > least_setting;) {
        Trial trial = try_setting(s, KNOB_FEWER_LANES, setting);
        if (trial == TRIAL_HOPELESS || (trial == TRIAL_WORSE && s->last_effort > LONG_REHEARSAL))
            return;
    }
}

static void turn_knob(PlanSearch *s, Knob knob)
{
    unsigned first = s->best.settings[knob];
    for (unsigned setting = 0; s->consulted >> knob & 1 && setting < settings_of[knob]; setting++)
        /* Each halving from here on would be worse still, and longer to rehearse. */
        if (setting != first && try_setting(s, knob, setting) == TRIAL_HOPELESS &&
            ((knob == KNOB_PIECES && setting >= SMALL_PIECES) ||
             (knob == KNOB_FEWER_LANES && s->found)))
            return;
}

/* Where a batch makes rehearsals long, its lanes are settled before any other knob, and the next
 * width starts from these settings. */
static bool search_width(PlanSearch *s, unsigned width)
{
    Plan plan = {.target = s->planner->target, .width = width};
    if (s->is_long)
        memcpy(plan.settings, s->best.settings, sizeof plan.settings);
    s->best = plan;
    s->found = false;
    s->consulted = 0;
    if (s->is_long) {
        add_lanes(s, 0);
    } else {
        try_setting(s, KNOB_FEWER_LANES, 0);
        s->is_long = s->last_effort > LONG_REHEARSAL && s->consulted >> KNOB_FEWER_LANES & 1;
        if (s->is_long)
            add_lanes(s, 1);
    }
    for (Knob knob = 0; knob < KNOB_COUNT; knob++) {
        uint32_t effort = s->found ? s->best_effort : s->last_effort;
        if (!s->is_long || (knob != KNOB_FEWER_LANES && effort <= LONGEST_REPEATED))
            turn_knob(s, knob);
    }
    /* A knob that has been turned may give an earlier one another best setting. */
    Knob last = KNOB_COUNT - 1;
    while (last > 0 && s->best.settings[last] == plan.settings[last])
        last--;
    for (Knob knob = 0; knob < last && s->found && !s->is_long && s->best_effort <= SHORT_REHEARSAL;
         knob++)
        turn_knob(s, knob);
    return s->found;
}

bool plan_fixes_order(const Planner *planner, const IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (planner->options->fp == FP_MODE_REPRODUCIBLE && value->flags & IR_REASSOC)
                return true;
    return false;
}

SumOrder plan_order(const Planner *planner, PlanPricer *pricer, void *context)
{
    Plan plan = plan_first(planner);
    PlanCost cost;
    Attempt attempt = {.is_rehearsal = true};
    if (!plan.is_fixed)
        return SUMS_FREE;
    return !pricer(context, &plan, &attempt, &cost) ? SUMS_UNKNOWN
           : attempt.regroups                       ? SUMS_FIXED
                                                    : SUMS_KEPT;
}

static Findings search_widths(const Subject *subject, bool may_regroup)
{
    const Planner *planner = subject->planner;
    const Options *options = planner->options;
    PlanSearch search = {planner, subject->pricer, subject->context, .may_regroup = may_regroup,
                         .first_value = planner->function->value_count};
    Findings found = {0};
    for (unsigned width = NARROWEST;
         width <= planner->target->vector_bits || width <= options->width; width *= 2) {
        if ((options->width && width != options->width) || !search_width(&search, width))
            continue;
        found.plans[found.count] = search.best;
        found.costs[found.count] = search.cost;
        found.costs[found.count++].width = width;
    }
    return found;
}

/* A short search is not remembered: little code is too often like other code. */
static Findings find_plans(const Subject *subject, bool is_fixed)
{
    const IrFunction *function = subject->planner->function;
    Findings found;
    if (!is_fixed && precedent_find(subject, &found))
        return found;
    uint32_t before = function->value_count;
    found = search_widths(subject, !is_fixed);
    if (!is_fixed && found.count && function->value_count - before >= LEAST_REMEMBERED)
        precedent_add(subject, found);
    return found;
}

bool plan_choose(const Planner *planner, PlanCost scalar, PlanPricer *pricer, void *context,
                 Plan *chosen, ReportEntry *entry)
{
    Arena *arena = planner->function->module->arena;
    const Options *options = planner->options;
    VEC_PUSH(arena, &entry->costs, scalar);
    PlanCost cost;
    *chosen = plan_first(planner);
    bool is_fixed = chosen->is_fixed;
    Attempt attempt = {.is_rehearsal = true};
    double margin = planner->target->costs->packs.margin;
    if (is_fixed && !options->scalar && pricer(context, chosen, &attempt, &cost) &&
        attempt.regroups) {
        entry->width = cost.width = planner->target->vector_bits;
        entry->chosen = entry->costs.count;
        VEC_PUSH(arena, &entry->costs, cost);
        return true;
    }
    Findings found = find_plans(&(Subject){planner, scalar, pricer, context}, is_fixed);
    for (unsigned i = 0; i < found.count; i++) {
        VEC_PUSH(arena, &entry->costs, found.costs[i]);
        if (options->scalar ||
            (!options->width &&
             found.costs[i].cycles >= margin * entry->costs.items[entry->chosen].cycles))
            continue;
        entry->chosen = entry->costs.count - 1;
        entry->width = found.costs[i].width;
        *chosen = found.plans[i];
    }
    return entry->width != 0;
}
