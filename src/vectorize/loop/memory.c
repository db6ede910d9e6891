/* A loop's stores, and the order in which the vector code accesses memory:
 *
 *     the loads that exits test, for all iterations
 *     in each step all the loads, and then the stores, array by array
 *     the loads that are done again, to find a position or to start over */
#include "vectorize/loop/model.h"

enum { MOST_STORES = 256, MOST_PAIRS = 1 << 16 };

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
        VEC_PUSH(survey->arena, &output.stores, *store);
        *store = NULL;
    }
    output.store = members[0];
    if (!induction_step(m->level->inductions, first->operands[0], &output.step) ||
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
    IrValues stores = {0};
    VEC_FOR (access, &model->nest->accesses)
        if (access->writes)
            VEC_PUSH(model->nest->arena, &stores, access->instruction);
    if ((uint64_t)stores.count * model->nest->accesses.count > MOST_PAIRS)
        return refuse(&model->graph.refusal, REFUSAL_TOO_DEEP, NO_LOC);
    VEC_FOR (it, &stores) {
        IrValue *store = *it;
        if (store && (stores.count > MOST_STORES ||
                      loop_of(model->loop->forest, store->block) != model->loop ||
                      !add_output(model, &stores, store)))
            return refuse(&model->graph.refusal, REFUSAL_SCATTER, store->loc);
    }
    return true;
}

void model_collect_loads(const Model *model, IrValue *value, IrValues *loads)
{
    Arena *arena = model->nest->arena;
    Map seen = {0};
    IrValues work = {0};
    VEC_FOR (load, loads)
        *map_slot(arena, &seen, &(*load)->id, sizeof value->id) = *load;
    VEC_PUSH(arena, &work, value);
    while (work.count) {
        value = VEC_POP(&work);
        void **slot = map_slot(arena, &seen, &value->id, sizeof value->id);
        if (*slot || !graph_varies(&model->graph, value))
            continue;
        *slot = value;
        if (is_load(value))
            VEC_PUSH(arena, loads, value);
        for (uint32_t i = 0; i < value->operand_count; i++)
            VEC_PUSH(arena, &work, value->operands[i]);
    }
}

static bool may_overtake(const Model *m, const IrValue *mover, const IrValue *passed,
                         int64_t in_flight, Predicates *predicates)
{
    return dependence_may_overtake(m->nest, nest_access(m->nest, mover),
                                   nest_access(m->nest, passed), in_flight, predicates);
}

static RefusalCode check_store(const Model *m, const Output *output, const IrValue *store,
                               int64_t in_flight, Predicates *predicates)
{
    VEC_FOR (access, &m->nest->accesses)
        if (!access->writes && !may_overtake(m, access->instruction, store, in_flight, predicates))
            return REFUSAL_DEPENDENCE;
    for (const Output *earlier = m->outputs.items; earlier < output; earlier++)
        VEC_FOR (other, &earlier->stores)
            if (!may_overtake(m, *other, store, in_flight, predicates))
                return REFUSAL_DEPENDENCE;
    VEC_FOR (load, &m->searched)
        if (!may_overtake(m, *load, store, ALL_ITERATIONS, predicates))
            return REFUSAL_DEPENDENCE;
    VEC_FOR (load, &m->reread)
        if (!may_overtake(m, store, *load, ALL_ITERATIONS, predicates))
            return REFUSAL_STORE_AND_SEARCH;
    return REFUSAL_NONE;
}

Refusal model_check_order(const Model *model, int64_t in_flight, Predicates *predicates)
{
    VEC_FOR (output, &model->outputs)
        VEC_FOR (store, &output->stores) {
            RefusalCode code = check_store(model, output, *store, in_flight, predicates);
            if (code)
                return (Refusal){code, (*store)->loc};
        }
    bool can_check = predicates_no_wrap(predicates, model->nest);
    return (Refusal){can_check ? REFUSAL_NONE : REFUSAL_MAY_WRAP, NO_LOC};
}
