/* A loop's stores, and what they may overlap. A step of the vector code does all its loads, then
 * its stores in their order; so an access may be overtaken only by one that cannot touch it. */
#include "vectorize/loop/nest.h"

enum { MOST_HAZARDS = 24, MOST_STORES = 256 };

static IrValues accesses_of(const Model *m, bool (*wanted)(const IrValue *))
{
    IrValues found = {0};
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (wanted(value))
                VEC_PUSH(m->graph.survey->arena, &found, value);
    return found;
}

static bool span_of(const Model *m, IrValue *access, Span *span)
{
    uint32_t position = survey_facts(m->graph.survey, access)->position;
    *span = (Span){access, ir_size(accessed_type(access)), {0}, position, position, {0}};
    if (m->nest && access->block == m->nest->loop->header &&
        !induction_step(m->nest->inner->recurrences->inductions, access->operands[0],
                        &span->inner_step))
        return false;
    return induction_step(m->recurrences->inductions, access->operands[0], &span->step);
}

bool model_spans(const Model *model, const IrValues *accesses, Spans *spans)
{
    const Survey *survey = model->graph.survey;
    VEC_FOR (access, accesses) {
        Span own, *home = NULL;
        Address address = survey_address(survey, *access);
        if (!span_of(model, *access, &own))
            return false;
        VEC_FOR (span, spans) {
            Address start = survey_address(survey, span->access);
            if (start.origin == address.origin && address.offset <= start.offset + span->bytes &&
                start.offset <= address.offset + own.bytes)
                home = span;
        }
        if (!home) {
            VEC_PUSH(survey->arena, spans, own);
            continue;
        }
        int64_t lead = address.offset - survey_address(survey, home->access).offset;
        int64_t end = lead + own.bytes > home->bytes ? lead + own.bytes : home->bytes;
        home->access = lead < 0 ? own.access : home->access;
        home->bytes = end - (lead < 0 ? lead : 0);
        home->first = own.first < home->first ? own.first : home->first;
        home->last = own.last > home->last ? own.last : home->last;
    }
    return true;
}

static Node *bundle_operand(Model *m, IrValue *const *stores, unsigned count, unsigned index)
{
    IrValue *values[MOST_STORES] = {0};
    for (unsigned i = 0; i < count && stores[i]; i++)
        values[i] = stores[i]->operands[index];
    Node *node = graph_bundle(&m->graph, values, count);
    if (!node || (count > 1 && node->traits & NODE_IN_TURN))
        return NULL;
    return model_use(m, graph_narrow(&m->graph, node, node->type));
}

/* Takes the stores from the origin of `first` out of `stores`; they must fill one step. */
static bool add_output(Model *m, IrValues *stores, IrValue *first)
{
    const Survey *survey = m->graph.survey;
    IrValue *members[MOST_STORES] = {0};
    Address start = survey_address(survey, first);
    int64_t size = ir_size(accessed_type(first));
    Output output = {0};
    VEC_FOR (store, stores) {
        Address own = *store ? survey_address(survey, *store) : (Address){0};
        output.period += own.origin == start.origin;
        start.offset =
            own.origin == start.origin && own.offset < start.offset ? own.offset : start.offset;
    }
    VEC_FOR (store, stores) {
        if (!*store || survey_address(survey, *store).origin != start.origin)
            continue;
        int64_t lead = survey_address(survey, *store).offset - start.offset;
        if (lead % size || lead / size >= output.period || members[lead / size] ||
            (*store)->op != first->op || accessed_type(*store) != accessed_type(first))
            return false;
        members[lead / size] = *store;
        *store = NULL;
    }
    output.store = members[0];
    if (!induction_step(m->recurrences->inductions, first->operands[0], &output.step) ||
        !(step_is(output.step, output.period * size) ||
          (output.period == 1 && step_is(output.step, -size))))
        return false;
    output.node = bundle_operand(m, members, output.period, 1);
    if (first->op == IR_STORE_IF && !(output.guard = bundle_operand(m, members, output.period, 2)))
        return false;
    VEC_PUSH(survey->arena, &m->outputs, output);
    return output.node != NULL;
}

bool model_find_outputs(Model *model)
{
    IrValues stores = accesses_of(model, is_store);
    VEC_FOR (it, &stores) {
        IrValue *store = *it;
        if (store && (stores.count > MOST_STORES ||
                      loop_of(model->loop->forest, store->block) != model->loop ||
                      !add_output(model, &stores, store)))
            return refuse(&model->graph.refusal, REFUSAL_SCATTER, store->loc);
    }
    return true;
}

void hazard_distances(const Hazard *hazard, uint64_t iterations, int64_t *lo, int64_t *hi)
{
    /* In one iteration they may meet, if they do so in the order that the vector code has. */
    int64_t step = hazard->early.step.scale,
            nearest = hazard->early.last < hazard->late.first ? step : 0;
    int64_t farthest = step * (int64_t)(iterations - 1);
    *lo = (step > 0 ? nearest : farthest) - hazard->late.bytes;
    *hi = (step > 0 ? farthest : nearest) + hazard->early.bytes;
}

static bool limit_iterations(Model *m, const Hazard *hazard, int64_t distance)
{
    for (uint64_t iterations = 2; iterations <= MAX_LANES; iterations *= 2) {
        int64_t lo = 0, hi = 0;
        hazard_distances(hazard, iterations, &lo, &hi);
        if (distance <= lo || distance >= hi)
            continue;
        if (!m->safe_iterations || iterations / 2 < m->safe_iterations)
            m->safe_iterations = iterations / 2;
        break;
    }
    return m->safe_iterations != 1;
}

static bool add_hazard(Model *m, Span early, Span late)
{
    const Survey *survey = m->graph.survey;
    Address x = survey_address(survey, early.access), y = survey_address(survey, late.access);
    Hazard hazard = {early, late,
                     m->revisits || m->exits.count || !step_is_zero(early.inner_step) ||
                         !step_is(early.step, late.step.scale)};
    if (address_in_distinct_objects(survey->addresses, x, y))
        return true;
    if (x.origin == y.origin && hazard.apart)
        return refuse(&m->graph.refusal, REFUSAL_STORE_AND_SEARCH, late.access->loc);
    if (x.origin == y.origin)
        return limit_iterations(m, &hazard, y.offset - x.offset);
    VEC_PUSH(survey->arena, &m->hazards, hazard);
    return m->hazards.count <= MOST_HAZARDS;
}

/* The loads that `store` may overlap; false if one of them has no place that can be checked. */
static bool loads_near(Model *m, const IrValues *loads, const IrValue *store, Spans *spans)
{
    const Survey *survey = m->graph.survey;
    Address address = survey_address(survey, store);
    IrValues others = {0};
    VEC_FOR (load, loads) {
        Address own = survey_address(survey, *load);
        Span span;
        if (address_in_distinct_objects(survey->addresses, own, address))
            continue;

        if (own.origin != address.origin)
            VEC_PUSH(survey->arena, &others, *load);
        else if (span_of(m, *load, &span))
            VEC_PUSH(survey->arena, spans, span);
        else
            return false;
    }
    Spans merged = {0};
    bool has_steps = model_spans(m, &others, &merged);
    VEC_FOR (span, &merged)
        VEC_PUSH(survey->arena, spans, *span);
    return has_steps;
}

static bool check_output(Model *m, const IrValues *loads, const IrValues *stores,
                         const Output *output, Spans *earlier)
{
    const Survey *survey = m->graph.survey;
    const AddressOrigin *origin = survey_address(survey, output->store).origin;
    Spans near = {0};
    Span all = {output->store,
                output->step.scale < 0 ? -output->step.scale : output->step.scale,
                output->step,
                UINT32_MAX,
                0,
                {0}};
    bool safe = loads_near(m, loads, output->store, &near);
    VEC_FOR (store, stores) {
        Span own;
        if (survey_address(survey, *store).origin != origin || !span_of(m, *store, &own))
            continue;
        all.first = own.first < all.first ? own.first : all.first;
        all.last = own.last > all.last ? own.last : all.last;
        VEC_FOR (span, &near)
            safe = safe && (survey_address(survey, span->access).origin != origin ||
                            add_hazard(m, *span, own));
    }
    VEC_FOR (span, &near)
        safe = safe &&
               (survey_address(survey, span->access).origin == origin || add_hazard(m, *span, all));
    VEC_FOR (span, earlier)
        safe = safe && add_hazard(m, *span, all);
    VEC_PUSH(survey->arena, earlier, all);
    return safe;
}

bool model_find_hazards(Model *model)
{
    IrValues loads = accesses_of(model, is_load), stores = accesses_of(model, is_store);
    Spans earlier = {0};
    VEC_FOR (output, &model->outputs)
        if (!check_output(model, &loads, &stores, output, &earlier))
            return refuse(&model->graph.refusal, REFUSAL_DEPENDENCE, output->store->loc);
    return true;
}
