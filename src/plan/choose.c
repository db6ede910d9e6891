/* For each width, the knobs are turned one at a time, and only those that made a difference. */
#include "plan/choose.h"

enum { NARROWEST = 128 };
static const double HOPELESS = 1.5;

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

static bool best_of_width(PlanPricer *pricer, void *context, bool may_regroup, Plan *best,
                          PlanCost *cost)
{
    static const unsigned settings[] = {
#define KNOB(name, count) count,
        KNOBS(KNOB)
#undef KNOB
    };
    const Plan blank = *best;
    double margin = blank.target->costs->packs.margin;
    Attempt attempt = {.is_rehearsal = true};
    bool found = pricer(context, best, &attempt, cost) && (may_regroup || !attempt.regroups);
    for (Knob knob = 0; knob < KNOB_COUNT; knob++)
        for (unsigned setting = 1; attempt.consulted >> knob & 1 && setting < settings[knob];
             setting++) {
            Plan plan = *best;
            PlanCost own;
            plan.accumulators = blank.accumulators;
            plan.settings[knob] = (uint8_t)setting;
            Attempt other = {.is_rehearsal = true};
            bool works = pricer(context, &plan, &other, &own) && (may_regroup || !other.regroups);
            attempt.consulted |= other.consulted;
            /* Each halving from here on would be worse still, and longer to rehearse. */
            if (works && found && knob >= KNOB_PIECES && own.cycles > HOPELESS * cost->cycles)
                break;
            if (!works || (found && own.cycles >= margin * cost->cycles))
                continue;
            found = true;
            *best = plan;
            *cost = own;
        }
    return found;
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
    for (unsigned width = NARROWEST;
         width <= planner->target->vector_bits || width <= options->width; width *= 2) {
        Plan plan = {
            .target = planner->target, .width = width, .accumulators = options->accumulators};
        if ((options->width && width != options->width) ||
            !best_of_width(pricer, context, !is_fixed, &plan, &cost))
            continue;
        cost.width = width;
        VEC_PUSH(arena, &entry->costs, cost);
        if (options->scalar ||
            (!options->width && cost.cycles >= margin * entry->costs.items[entry->chosen].cycles))
            continue;
        entry->chosen = entry->costs.count - 1;
        entry->width = width;
        *chosen = plan;
    }
    return entry->width != 0;
}
