/* For each width, the knobs are turned one at a time, and only those that made a difference. */
#include "plan/choose.h"

#include "math/math.h"

enum { NARROWEST = 128 };

/* A plan must be this much cheaper than the one it displaces, since the figures are rough. */
static const double MARGIN = 0.98;

Plan plan_first(const Planner *planner)
{
    static const Target portable = {
        .name = "portable", .vector_bits = 512, .vector_registers = 32, .mask_registers = true};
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
    bool found = pricer(context, best, cost) && (may_regroup || !best->regroups);
    unsigned consulted = best->consulted;
    for (Knob knob = 0; knob < KNOB_COUNT; knob++)
        for (unsigned setting = 1; consulted >> knob & 1 && setting < settings[knob]; setting++) {
            Plan plan = *best;
            PlanCost own;
            plan.accumulators = blank.accumulators;
            plan.consulted = 0;
            plan.regroups = false;
            plan.settings[knob] = (uint8_t)setting;
            bool works = pricer(context, &plan, &own) && (may_regroup || !plan.regroups);
            consulted |= plan.consulted;
            if (!works || (found && own.cycles >= MARGIN * cost->cycles))
                continue;
            found = true;
            *best = plan;
            *cost = own;
        }
    return found;
}

PlanOrder plan_order(const Planner *planner, PlanPricer *pricer, void *context)
{
    Plan plan = plan_first(planner);
    PlanCost cost;
    if (!plan.is_fixed)
        return ORDER_FREE;
    return !pricer(context, &plan, &cost) ? ORDER_UNKNOWN
           : plan.regroups                ? ORDER_FIXED
                                          : ORDER_KEPT;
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
    if (is_fixed && !options->scalar && pricer(context, chosen, &cost) && chosen->regroups) {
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
            (!options->width && cost.cycles >= MARGIN * entry->costs.items[entry->chosen].cycles))
            continue;
        entry->chosen = entry->costs.count - 1;
        entry->width = width;
        *chosen = plan;
    }
    return entry->width != 0;
}

void plan_blame_math(const Planner *planner, const IrValue *value, Refusal *refusal)
{
    /* --fp=fast allows regrouping too. */
    bool is_cured = refusal->code == REFUSAL_NONE || refusal->code == REFUSAL_SLOWER ||
                    refusal->code == REFUSAL_ORDERED || refusal->code == REFUSAL_ORDERED_PRODUCT;
    /* Under --fp=reproducible the function is still a call, and a branch may be left around it. */
    is_cured |= value->op == IR_CALL &&
                (refusal->code == REFUSAL_CALL || refusal->code == REFUSAL_BRANCHES ||
                 refusal->code == REFUSAL_UNLIKE_LEAVES);
    if (is_cured && value->block && math_wants_permission(planner->target, value))
        *refusal = (Refusal){REFUSAL_MATH, value->loc};
}

void plan_report(const Planner *planner, ReportEntry entry, IrType type, Refusal refusal)
{
    static const char *const types[] = {"void", "i1",   "i8",    "i16",    "i32", "i64",
                                        "i128", "half", "float", "double", "ptr"};
    Arena *arena = planner->function->module->arena;
    if (planner->options->scalar)
        refusal = (Refusal){REFUSAL_SWITCHED_OFF, NO_LOC};
    entry.function = planner->function->name;
    entry.type = types[ir_element(type)];
    entry.reason = refusal_reason(refusal.code);
    entry.remedy = refusal_remedy(refusal.code);
    entry.advice = refusal.code == REFUSAL_MATH ? entry.remedy : NULL;
    if (refusal.loc.line && refusal.loc.line != entry.loc.line)
        entry.reason = arena_format(arena, "%s (line %u)", entry.reason, refusal.loc.line);
    /* In the order of the source, within a function. */
    Report *report = planner->report;
    VEC_FOR (known, report)
        if (known->function == entry.function && known->loc.line == entry.loc.line &&
            known->loc.column == entry.loc.column && known->kind == entry.kind &&
            known->type == entry.type && known->width == entry.width &&
            known->leaves == entry.leaves && known->form == entry.form) {
            known->copies++;
            return;
        }
    VEC_PUSH(arena, report, entry);
    for (ReportEntry *at = &VEC_LAST(report);
         at > report->items && at[-1].function == entry.function &&
         at[-1].loc.line > entry.loc.line;
         at--) {
        *at = at[-1];
        at[-1] = entry;
    }
}
