#include "plan/precedent.h"

#include <string.h>

/* Of those with the same scalar costs. Each takes a rehearsal or more. */
enum { MOST_TRIED = 4 };

typedef struct {
    PlanPricer *pricer;
    double figures[9];
} Key;

static Key key_of(PlanPricer *pricer, PlanCost c)
{
    return (Key){pricer,
                 {c.cycles, c.loads, c.shuffles, c.extracts, c.arithmetic, c.fold, c.critical_path,
                  c.each, c.once}};
}

static bool costs_the_same(PlanCost x, PlanCost y)
{
    Key first = key_of(NULL, x), second = key_of(NULL, y);
    for (unsigned i = 0; i < COUNT_OF(first.figures); i++)
        if (first.figures[i] != second.figures[i])
            return false;
    return true;
}

/* Completes the plans afresh. The widest goes first, as it tells the most. */
static bool holds(const Subject *subject, Findings *findings)
{
    for (unsigned i = findings->count; i-- > 0;) {
        Plan *plan = &findings->plans[i], known = *plan;
        *plan = (Plan){.target = known.target,
                       .width = known.width,
                       .accumulators = subject->planner->options->accumulators};
        memcpy(plan->settings, known.settings, sizeof plan->settings);
        PlanCost cost;
        if (!subject->pricer(subject->context, plan, &(Attempt){.is_rehearsal = true}, &cost) ||
            !costs_the_same(cost, findings->costs[i]))
            return false;
    }
    return true;
}

bool precedent_find(const Subject *subject, Findings *findings)
{
    Key key = key_of(subject->pricer, subject->scalar);
    const Findings *known = map_get(subject->planner->precedents, &key, sizeof key);
    for (unsigned i = 0; known && i < MOST_TRIED; i++, known = known->earlier) {
        *findings = *known;
        if (holds(subject, findings))
            return true;
    }
    return false;
}

void precedent_add(const Subject *subject, Findings findings)
{
    Arena *arena = subject->planner->function->module->arena;
    Key key = key_of(subject->pricer, subject->scalar);
    void **latest = map_slot(arena, subject->planner->precedents, &key, sizeof key);
    findings.earlier = *latest;
    *latest = arena_copy(arena, &findings, sizeof findings);
}
