/* A loop's stores, and the order in which the vector code accesses memory:
 *
 *     the loads that exits test, for all iterations
 *     in each step all the loads, and then the stores, array by array
 *     the loads that are done again, to find a position or to start over */
#include "vectorize/loop/ordered.h"
#include "vectorize/loop/outer.h"

enum { MOST_PAIRS = 1 << 16, MOST_INTERLEAVED = 8, MOST_SCATTERED = 8 };

static Node *bundle_operand(Model *m, IrValues stores, unsigned index)
{
    IrValue **values = ARENA_ARRAY(m->nest->arena, IrValue *, stores.count);
    for (unsigned i = 0; i < stores.count; i++)
        values[i] = stores.items[i]->operands[index];
    Node *node = graph_bundle(&m->graph, values, stores.count);
    if (!node || (stores.count > 1 && node->traits & NODE_IN_TURN))
        return NULL;
    return model_use(m, graph_narrow(&m->graph, node, node->type));
}

static IrValues only_store(IrValues stores, uint32_t index)
{
    return (IrValues){&stores.items[index], 1, 1};
}

/* Values that are unlike are each computed for a vector of iterations, and then interleaved. */
static bool find_members(Model *m, Output *output)
{
    IrValues stores = output->stores;
    if (stores.count == 1 || stores.count > MOST_INTERLEAVED)
        return false;
    output->members = ARENA_ARRAY(m->nest->arena, Node *, stores.count);
    for (uint32_t i = 0; i < stores.count; i++)
        if (!(output->members[i] = bundle_operand(m, only_store(stores, i), 1)))
            return false;
    output->node = output->members[0];
    return true;
}

static bool find_guard(Model *m, Output *output)
{
    return output->stores.items[0]->op != IR_STORE_IF ||
           (output->guard = bundle_operand(m, output->stores, 2));
}

static bool fills_step(const Output *output)
{
    IrValues stores = output->stores;
    int64_t bytes = (int64_t)stores.count * ir_size(accessed_type(stores.items[0]));
    return step_is(output->step, bytes) || (stores.count == 1 && step_is(output->step, -bytes));
}

static bool find_filling(Model *m, Output *output)
{
    Refusal refusal = m->graph.refusal;
    if ((output->node = bundle_operand(m, output->stores, 1)))
        return find_guard(m, output);
    m->graph.refusal = output->stores.count > 1 ? refusal : m->graph.refusal;
    return find_members(m, output) && find_guard(m, output);
}

/* In the source's order, so that arrays may be one and the same. */
static void insert_output(Model *m, Output output)
{
    VEC_PUSH(m->nest->arena, &m->outputs, output);
    for (Output *at = &VEC_LAST(&m->outputs);
         at > m->outputs.items && nest_access(m->nest, at[-1].stores.items[0]) >
                                      nest_access(m->nest, output.stores.items[0]);
         at--) {
        *at = at[-1];
        at[-1] = output;
    }
}

/* An output for each store, so that the order of each pair is checked. */
static bool add_scattered(Model *m, IrValues stores, Step step)
{
    if (step_is_zero(step) || m->outputs.count + stores.count > MOST_SCATTERED)
        return false;
    for (uint32_t i = 0; i < stores.count; i++) {
        Output output = {OUTPUT_SCATTERS, .stores = only_store(stores, i), .step = step};
        if (!(output.node = bundle_operand(m, output.stores, 1)) || !find_guard(m, &output))
            return false;
        insert_output(m, output);
    }
    m->traits |= NODE_UNMASKED;
    return true;
}

static bool add_output(Model *m, IrValues stores)
{
    Output output = {.stores = stores};
    bool is_within = false;
    VEC_FOR (store, &stores)
        is_within |= nest_access(m->nest, *store)->level != m->level;
    if (is_within && !outer_find_store(m, &output))
        return false;
    bool has_step =
        induction_step(m->level->inductions, stores.items[0]->operands[0], &output.step);
    if (has_step && !fills_step(&output))
        return add_scattered(m, stores, output.step);
    if (!is_within &&
        (has_step ? !find_filling(m, &output)
                  : !model_find_compaction(m, &output) && !model_find_update(m, &output)))
        return false;
    insert_output(m, output);
    return true;
}

/* Whether the loop walks through an array whose elements the loop around it stores one by one, as
 * in a triangular solve or a recursive filter. */
static bool reads_latest_results(const Model *m)
{
    const Survey *survey = m->graph.survey;
    const Loop *outer = m->loop->parent;
    for (uint32_t i = 0; outer && !m->inner && i < survey->writes.count; i++) {
        IrValue *store = survey->writes.items[i];
        if (!is_store(store) || loop_of(outer->forest, store->block) != outer ||
            loop_is_invariant(outer, store->operands[0]))
            continue;
        const IrValue *object = address_object(survey->addresses, survey_address(survey, store));
        VEC_FOR (load, &m->nest->accesses)
            if (object && !load->writes && !loop_is_invariant(m->loop, load->pointer) &&
                address_object(survey->addresses, load->address) == object)
                return true;
    }
    return false;
}

bool model_find_outputs(Model *model)
{
    /* A vector that covers such a store must wait for it, even with that lane off. And the fold
     * would lengthen the chain from each result to the next. */
    if (reads_latest_results(model)) {
        model->finishes_in_scalar = true;
        model->traits |= NODE_UNMASKED;
    }
    IrValues stores = {0};
    VEC_FOR (access, &model->nest->accesses)
        if (access->writes)
            VEC_PUSH(model->nest->arena, &stores, access->instruction);
    if ((uint64_t)stores.count * model->nest->accesses.count > MOST_PAIRS)
        return refuse(&model->graph.refusal, REFUSAL_TOO_DEEP, NO_LOC);
    StoreGroups groups = survey_group_stores(model->graph.survey, stores);
    updates_join_rows(model, &groups);
    VEC_FOR (group, &groups)
        if (!add_output(model, *group))
            return refuse(&model->graph.refusal, REFUSAL_SCATTER, group->items[0]->loc);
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

static const Access *access_for(const Model *m, const IrValue *instruction)
{
    VEC_FOR (output, &m->outputs)
        if (output->access && is_among(&output->stores, instruction))
            return output->access;
    return nest_access(m->nest, instruction);
}

/* A store that has no step may be put off for any number of iterations. */
static bool may_overtake(const Model *m, const IrValue *mover, const IrValue *passed,
                         int64_t in_flight, Predicates *predicates)
{
    const Access *x = access_for(m, mover), *y = access_for(m, passed);
    if ((x != nest_access(m->nest, mover) || y != nest_access(m->nest, passed)) && x->writes &&
        y->writes)
        return dependence_is_apart(m->nest, x, y, NULL, predicates);
    return dependence_may_overtake(m->nest, x, y, y->reach ? ALL_ITERATIONS : in_flight,
                                   predicates);
}

/* `restrict` helps only where the two come from different pointers. */
static RefusalCode conflict(const Model *m, const IrValue *x, const IrValue *y)
{
    Addresses *addresses = m->nest->addresses;
    const IrValue *one = address_object(addresses, nest_access(m->nest, x)->address);
    const IrValue *other = address_object(addresses, nest_access(m->nest, y)->address);
    return one && other && one != other && (one->op == IR_PARAM || other->op == IR_PARAM)
               ? REFUSAL_MAY_ALIAS
               : REFUSAL_DEPENDENCE;
}

/* Such a load touches just what its store does, and stays with that. */
static bool belongs_to_update(const Model *m, const IrValue *load)
{
    VEC_FOR (output, &m->outputs)
        if (update_loads(output, load))
            return true;
    return false;
}

static RefusalCode check_store(const Model *m, const Output *output, const IrValue *store,
                               int64_t in_flight, Predicates *predicates)
{
    if (outer_stores(m, output))
        return outer_may_store(m, nest_access(m->nest, store), predicates) ? REFUSAL_NONE
                                                                           : REFUSAL_INNER_LOOP;
    VEC_FOR (access, &m->nest->accesses)
        if (!access->writes && !belongs_to_update(m, access->instruction) &&
            !may_overtake(m, access->instruction, store, in_flight, predicates))
            return conflict(m, access->instruction, store);
    for (const Output *earlier = m->outputs.items; earlier < output; earlier++)
        VEC_FOR (other, &earlier->stores)
            if (!updates_stay_in_order(earlier, output) &&
                !may_overtake(m, *other, store, in_flight, predicates))
                return conflict(m, *other, store);
    VEC_FOR (load, &m->searched)
        if (!may_overtake(m, *load, store, ALL_ITERATIONS, predicates))
            return conflict(m, *load, store);
    /* An update must not be made twice. */
    if (output->update && m->restarts)
        return REFUSAL_STORE_AND_SEARCH;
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
