/* Decides whether a loop can be vectorised at all. Its blocks must form one chain. */
#include "vectorize/loop/model.h"

#include "vectorize/loop/ordered.h"
#include "vectorize/loop/outer.h"

#include <stdlib.h>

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
            if (ir_is_vector(value->type))
                return refuse_loop(m, REFUSAL_TYPE, value->loc);
        }
    return !m->nest->opaque || refuse_loop(m, REFUSAL_CALL, m->nest->opaque->loc);
}

static bool find_exits(Model *m)
{
    const IrBlocks *blocks = &m->loop->blocks;
    bool is_counted = m->level->inductions->counter.value != NULL;
    for (uint32_t i = 0; i < blocks->count; i++) {
        const IrValue *branch = blocks->items[i]->last;
        const IrBlock *next = blocks->items[(i + 1) % blocks->count];
        bool tests = branch->op == IR_CONDBR;
        unsigned stays = tests && branch->blocks[1] == next;
        if ((!tests && branch->op != IR_BR) || branch->blocks[stays] != next)
            return refuse_loop(m, REFUSAL_BRANCHES, branch->loc);
        if (loop_of(m->loop->forest, branch->block) != m->loop &&
            branch->block == loop_of(m->loop->forest, branch->block)->latch)
            continue;
        if (tests && loop_contains(m->loop, branch->blocks[!stays]))
            return refuse_loop(m, REFUSAL_BRANCHES, branch->loc);
        if (tests && !(next == m->loop->header && is_counted))
            VEC_PUSH(m->graph.survey->arena, &m->exits,
                     (Exit){{branch->operands[0], stays}, false});
    }
    return m->exits.count || is_counted || refuse_loop(m, REFUSAL_BRANCHES, NO_LOC);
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

static bool add_lookahead(Model *m, IrValue *load)
{
    const Survey *survey = m->graph.survey;
    const Facts *facts = survey_facts(survey, load);
    Address address = survey_address(survey, load);
    Lookahead own = {.load = load};
    if (!induction_step(m->level->inductions, load->operands[0], &own.step) || own.step.factor ||
        llabs(own.step.scale) > LONGEST_SEARCH_STEP)
        return false;
    own.edge = (own.step.scale > 0 ? facts->end_byte - 1 : facts->first_byte) - address.offset;
    VEC_FOR (known, &m->lookaheads) {
        Address other = survey_address(survey, known->load);
        int64_t lead = address.offset + own.edge - other.offset - known->edge;
        if (other.origin != address.origin || llabs(lead) > LONGEST_SEARCH_STEP)
            continue;
        *known = (lead > 0) == (own.step.scale > 0) ? own : *known;
        return true;
    }
    VEC_PUSH(survey->arena, &m->lookaheads, own);
    return true;
}

/* The tests run ahead of the loop, as far as the pages that it has begun to read. */
static bool find_search(Model *m)
{
    Graph *graph = &m->graph;
    VEC_FOR (exit, &m->exits) {
        IrValue *condition = exit->test.condition;
        Node *test = graph_bundle(graph, &condition, 1);
        if (!test)
            return false;
        test = graph_narrow(graph, exit->test.when ? test : graph_not(graph, test), IR_I1);
        if (!may_run_ahead(m, test, test, &(unsigned){GUARDED_NODES}) ||
            (recurrence_sources(m->recurrences, condition) && !(test->traits & NODE_SCANS)))
            return refuse_loop(m, REFUSAL_UNSAFE_EXIT, condition->loc);
        m->leaves_early =
            m->leaves_early ? graph_binary(graph, IR_OR, m->leaves_early, test) : test;
        uint32_t known = m->searched.count;
        model_collect_loads(m, condition, &m->searched);
        for (Exit *earlier = m->exits.items; earlier < exit; earlier++)
            earlier->before_load |= m->searched.count > known;
    }
    model_use(m, m->leaves_early);
    /* A previous value may be loaded after any of the tests. */
    VEC_FOR (exit, &m->exits)
        exit->before_load |= m->recurrences->previous != 0;
    VEC_FOR (load, &m->searched)
        if (!add_lookahead(m, *load))
            return refuse_loop(m, REFUSAL_UNSAFE_EXIT, NO_LOC);
    return true;
}

/* Whether a frame can give the value that `value` has in the last iteration. */
static bool is_derived(const Model *m, const IrValue *value, unsigned depth)
{
    Step step;
    if (!graph_varies(&m->graph, value))
        return true;
    VEC_FOR (r, &m->recurrences->all)
        if (r->result == value && !model_recomputes(m, r))
            return true;
    if (loop_of(m->loop->forest, value->block) != m->loop)
        return false;
    if (value->op == IR_PHI)
        return induction_known(m->level->inductions, value, &step);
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
    bool in_order = m->traits & NODE_IN_TURN || m->inner;
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            Step step;
            if (is_load(value) && induction_known(m->level->inductions, value->operands[0], &step))
                balance += (step.scale < 0) - (step.scale > 0);
        }
    VEC_FOR (field, &m->recurrences->fields)
        in_order |= (*field)->order != ORDER_ANY;
    m->backwards =
        !in_order && (m->outputs.count ? m->outputs.items[0].step.scale < 0 : balance > 0);
    /* Otherwise a store that goes down has its lanes reversed. */
    VEC_FOR (output, &m->outputs)
        if (output->form != OUTPUT_SCATTERS &&
            (output->step.scale < 0 ? m->level->outer && m->inner : m->backwards))
            return refuse_loop(m, REFUSAL_SCATTER, output->stores.items[0]->loc);
    return true;
}

/* A recurrence that is no reduction may still be a scan. */
static Refusal unknown_recurrence(const Model *m)
{
    bool is_known = m->recurrences->refusal.code == REFUSAL_UNKNOWN_RECURRENCE;
    VEC_FOR (r, &m->recurrences->all)
        is_known &= !(m->recurrences->unknown & recurrence_bit(r)) || model_scans(m, r);
    return is_known ? (Refusal){0} : m->recurrences->refusal;
}

static bool check_order(Model *m)
{
    VEC_FOR (access, &m->nest->accesses)
        if (m->restarts && !access->writes)
            VEC_PUSH(m->nest->arena, &m->reread, access->instruction);
    m->graph.refusal = model_check_order(m, 2, &(Predicates){0});
    return !m->graph.refusal.code;
}

Model *model_of_level(Survey *survey, const Nest *nest, const Level *level, const Plan *plan,
                      Attempt *attempt)
{
    Model *m = ARENA_NEW(survey->arena, Model);
    *m = (Model){.nest = nest, .level = level, .loop = level->loop};
    m->recurrences = recurrence_find(survey->arena, level->inductions, survey->uses);
    m->graph = (Graph){.survey = survey,
                       .plan = plan,
                       .attempt = attempt,
                       .place = m->loop->preheader->last,
                       .recurrences = m->recurrences};
    if (!check_instructions(m) || (m->loop->children.count && !outer_find(m)) || !find_exits(m))
        return m;
    m->graph.refusal = unknown_recurrence(m);
    if (m->graph.refusal.code || !find_search(m) || !model_find_streams(m) ||
        ((!level->outer || m->inner) && !model_find_outputs(m)) ||
        (m->inner && !outer_complete(m)) || !model_complete_scans(m) || !find_direction(m))
        refuse_loop(m, REFUSAL_UNLIKE_LEAVES, NO_LOC);
    return m;
}

Model *model_of_loop(Survey *survey, const Loop *loop, const Plan *plan, Attempt *attempt)
{
    const Nest *nest = nest_analyse(survey->arena, survey->addresses, loop);
    Model *m = model_of_level(survey, nest, nest_root(nest), plan, attempt);
    if (!m->graph.refusal.code && check_order(m))
        find_results(m);
    return m;
}
