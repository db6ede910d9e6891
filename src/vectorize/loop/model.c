/* Decides whether a loop can be vectorised at all. Its blocks must form one chain. */
#include "vectorize/loop/model.h"

#include "vectorize/loop/nest.h"

enum {
    MOST_INSTRUCTIONS = 20000,
    DERIVED_DEPTH = 8,
    GUARDED_NODES = 1000,
    LONGEST_SEARCH_STEP = 256
};

static bool refuse_loop(Model *m, RefusalCode code, Loc loc)
{
    return refuse(&m->graph.refusal, code, loc);
}

Node *model_use(Model *model, Node *node)
{
    if (!node)
        return NULL;
    model->traits |= node->traits;
    if (node->least_bits && (!model->least_bits || node->least_bits < model->least_bits))
        model->least_bits = node->least_bits;
    return node;
}

static bool check_instructions(Model *m)
{
    unsigned count = 0;
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            if (++count > MOST_INSTRUCTIONS)
                return refuse_loop(m, REFUSAL_TOO_DEEP, value->loc);
            if (ir_traits(value) & (IR_READS | IR_WRITES) && !is_load(value) && !is_store(value))
                return refuse_loop(m, REFUSAL_CALL, value->loc);
            if (ir_is_vector(value->type))
                return refuse_loop(m, REFUSAL_TYPE, value->loc);
        }
    return true;
}

static bool find_exits(Model *m)
{
    const IrBlocks *blocks = &m->loop->blocks;
    for (uint32_t i = 0; i < blocks->count; i++) {
        const IrValue *branch = blocks->items[i]->last;
        const IrBlock *next = blocks->items[(i + 1) % blocks->count];
        bool tests = branch->op == IR_CONDBR;
        unsigned stays = tests && branch->blocks[1] == next;
        if ((!tests && branch->op != IR_BR) || branch->blocks[stays] != next)
            return refuse_loop(m, REFUSAL_BRANCHES, branch->loc);
        if (m->nest && branch->block == m->nest->loop->header)
            continue;
        if (tests && loop_contains(m->loop, branch->blocks[!stays]))
            return refuse_loop(m, REFUSAL_BRANCHES, branch->loc);
        if (tests && !(next == m->loop->header && m->counter->value))
            VEC_PUSH(m->graph.survey->arena, &m->exits,
                     (Exit){{branch->operands[0], stays}, false});
    }
    return m->exits.count || m->counter->value || refuse_loop(m, REFUSAL_BRANCHES, NO_LOC);
}

static void collect_loads(Model *m, Map *seen, IrValue *value, IrValues *loads)
{
    void **slot = map_slot(m->graph.survey->arena, seen, &value->id, sizeof value->id);
    if (*slot || !graph_varies(&m->graph, value))
        return;
    *slot = value;
    if (value->op == IR_PHI) {
        const Recurrence *previous = recurrence_of(m->recurrences, value);
        if (previous)
            collect_loads(m, seen, previous->update, loads);
        return;
    }
    if (is_load(value))
        VEC_PUSH(m->graph.survey->arena, loads, value);
    for (uint32_t i = 0; i < value->operand_count; i++)
        collect_loads(m, seen, value->operands[i], loads);
}

/* What is the same in every iteration counts as true: if it is false, nothing is loaded. */
static bool implies(const Node *x, const Node *y, unsigned *budget)
{
    if (x == y || !(y->traits & NODE_VARIES))
        return true;
    if (*budget == 0)
        return false;
    --*budget;
    if (node_is(y, IR_AND))
        return implies(x, y->in[0], budget) && implies(x, y->in[1], budget);
    if (node_is(x, IR_OR))
        return implies(x->in[0], y, budget) && implies(x->in[1], y, budget);
    return node_is(x, IR_AND) && (implies(x->in[0], y, budget) || implies(x->in[1], y, budget));
}

/* A guarded load may run ahead if the loop cannot leave before its guard holds: the first lane that
 * loads is then one that the scalar code reads, and the others are in its page. */
static bool may_run_ahead(const Model *m, const Node *test, const Node *node, unsigned *budget)
{
    if (!node || !(node->traits & NODE_GUARDED))
        return true;
    if (*budget == 0 || m->exits.count > 1 || m->recurrences->previous)
        return false;
    --*budget;
    bool may = node->kind == NODE_LOAD
                   ? implies(test, node->in[0], budget)
                   : node->kind == NODE_OPERATION && !(ir_ops[node->op].traits & IR_TRAPS);
    for (unsigned i = 0; i < COUNT_OF(node->in); i++)
        may = may && may_run_ahead(m, test, node->in[i], budget);
    return may;
}

/* The tests run ahead of the loop, as far as the pages that it has begun to read. */
static bool find_search(Model *m)
{
    Graph *graph = &m->graph;
    IrValues loads = {0};
    Map seen = {0};
    VEC_FOR (exit, &m->exits) {
        IrValue *condition = exit->test.condition;
        Node *test = graph_bundle(graph, &condition, 1);
        if (!test)
            return false;
        test = graph_narrow(graph, exit->test.when ? test : graph_not(graph, test), IR_I1);
        if (!may_run_ahead(m, test, test, &(unsigned){GUARDED_NODES}) ||
            recurrence_sources(m->recurrences, condition))
            return refuse_loop(m, REFUSAL_UNSAFE_EXIT, condition->loc);
        m->leaves_early =
            m->leaves_early ? graph_binary(graph, IR_OR, m->leaves_early, test) : test;
        uint32_t known = loads.count;
        collect_loads(m, &seen, condition, &loads);
        for (Exit *earlier = m->exits.items; earlier < exit; earlier++)
            earlier->before_load |= loads.count > known;
    }
    model_use(m, m->leaves_early);
    /* A previous value may be loaded after any of the tests. */
    VEC_FOR (exit, &m->exits)
        exit->before_load |= m->recurrences->previous != 0;
    bool has_steps = model_spans(m, &loads, &m->searched);
    VEC_FOR (span, &m->searched)
        has_steps &= !span->step.factor && span->step.scale <= LONGEST_SEARCH_STEP &&
                     span->step.scale >= -LONGEST_SEARCH_STEP;
    return has_steps || refuse_loop(m, REFUSAL_UNSAFE_EXIT, NO_LOC);
}

/* Whether a frame can give the value that `value` has in the last iteration. */
static bool is_derived(const Model *m, const IrValue *value, unsigned depth)
{
    Step step;
    if (!graph_varies(&m->graph, value))
        return true;
    VEC_FOR (r, &m->recurrences->all)
        if (r->update == value && r->form != RECURRENCE_PREVIOUS)
            return true;
    if (loop_of(m->loop->forest, value->block) != m->loop)
        return false;
    if (value->op == IR_PHI)
        return induction_known(m->recurrences->inductions, value, &step);
    if (depth == 0 || (is_load(value) && m->outputs.count))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_derived(m, value->operands[i], depth - 1))
            return false;
    return true;
}

static void find_results(Model *m)
{
    Arena *arena = m->graph.survey->arena;
    Map seen = {0};
    IR_FOR_BLOCKS (block, m->graph.survey->function)
        for (IrValue *user = loop_contains(m->loop, block) ? NULL : block->first; user;
             user = user->next)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                IrValue *value = user->operands[i];
                if (!graph_varies(&m->graph, value) || map_get(&seen, &value->id, sizeof value->id))
                    continue;
                *map_slot(arena, &seen, &value->id, sizeof value->id) = value;
                VEC_PUSH(arena, &m->results, value);
                m->finishes_in_scalar |= !is_derived(m, value, DERIVED_DEPTH);
            }
    m->finishes_in_scalar |= m->exits.count > 0;
}

/* With the lanes the other way round, a loop that walks down memory needs no shuffles. */
static bool find_direction(Model *m)
{
    int balance = 0;
    bool in_order = m->traits & NODE_IN_TURN || m->nest;
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            Step step;
            if (is_load(value) &&
                induction_known(m->recurrences->inductions, value->operands[0], &step))
                balance += (step.scale < 0) - (step.scale > 0);
        }
    VEC_FOR (r, &m->recurrences->all)
        in_order |= r->form == RECURRENCE_ORDERED || r->form == RECURRENCE_POWERS;
    m->backwards = m->outputs.count ? m->outputs.items[0].step.scale < 0 : balance > 0 && !in_order;
    VEC_FOR (output, &m->outputs)
        if ((output->step.scale < 0) != m->backwards || (m->backwards && in_order))
            return refuse_loop(m, REFUSAL_SCATTER, output->store->loc);
    return true;
}

Model *model_of_loop(Survey *survey, const Loop *loop, Plan *plan)
{
    Model *m = ARENA_NEW(survey->arena, Model);
    Inductions *inductions = induction_analysis(survey->arena, loop);
    m->loop = loop;
    m->counter = &inductions->counter;
    m->recurrences = recurrence_find(survey->arena, inductions, survey->uses);
    m->graph = (Graph){.survey = survey,
                       .plan = plan,
                       .place = loop->preheader->last,
                       .recurrences = m->recurrences};
    if (!check_instructions(m) || (loop->children.count && !nest_find(m)) || !find_exits(m))
        return m;
    m->graph.refusal = m->recurrences->refusal;
    if (!m->graph.refusal.code && find_search(m) && model_find_streams(m) &&
        model_find_outputs(m) && (!m->nest || nest_complete(m)) && model_find_hazards(m) &&
        find_direction(m) &&
        (!m->nest || !m->nest->inner->recurrences->inductions->assumptions.count))
        find_results(m);
    else
        refuse_loop(m, REFUSAL_UNLIKE_LEAVES, NO_LOC);
    return m;
}
