/* Turns the fields of reductions into nodes. Leaves that lie side by side in memory become one
 * node, whether they belong to one field, as in a loop unrolled by hand, or to several. */
#include "vectorize/loop/ordered.h"

enum { MOST_APART = 16, LEAST_ROW = 8 };

/* Where several sums take one wide term under their own conditions, it is extended once for all. */
static void lift_guard(Model *m, Stream *stream)
{
    Graph *graph = &m->graph;
    const Node *node = stream->node, *select = node->in[0];
    if (!graph->plan->target->mask_registers || stream->period > 1 ||
        stream->fields[0]->kind->op != IR_ADD || stream->fields[0]->combiner ||
        !(node_is(node, IR_SEXT) || node_is(node, IR_ZEXT)) || !node_is(select, IR_SELECT) ||
        select->type != IR_I32 || !node_is_const(select->in[2], 0))
        return;
    stream->guard = graph_both(graph, stream->guard, select->in[0]);
    stream->node = graph_unary(graph, node->op, node->type, select->in[1]);
}

static Stream *add_stream(Model *m, Node *node, const Leaf *leaves, unsigned period)
{
    Arena *arena = m->graph.survey->arena;
    Stream stream = {.node = model_use(m, node),
                     .period = period,
                     .fields = ARENA_ARRAY(arena, const Field *, period)};
    for (unsigned i = 0; i < period; i++) {
        stream.fields[i] = m->recurrences->fields.items[leaves[i].field];
        stream.shared |= leaves[i].field != leaves[0].field;
    }
    stream.guard = m->guards[stream.fields[0]->owner->index];
    lift_guard(m, &stream);
    if (period > 1 && node->traits & NODE_SCATTERED)
        m->traits |= NODE_UNMASKED;
    VEC_PUSH(arena, &m->streams, stream);
    return &VEC_LAST(&m->streams);
}

static bool add_together(Model *m, const Group *group, IrType type)
{
    bool shared = false;
    for (unsigned i = 0; i < group->size; i++)
        shared |= group->leaves[i].field != group->leaves[0].field;
    if (group->size == 1 || (shared && group->size > MAX_LANES))
        return false;
    Refusal refusal = m->graph.refusal;
    Node *node = graph_bundle_leaves(&m->graph, group->leaves, group->size, type);
    m->graph.refusal = refusal;
    if (!node || node->traits & (NODE_IN_TURN | NODE_SCANS) ||
        (node->traits & NODE_SCATTERED && group->size < LEAST_ROW) ||
        (group->size <= MOST_APART && graph_setting(&m->graph, KNOB_APART)))
        return false;
    add_stream(m, node, group->leaves, group->size);
    return true;
}

static bool add_apart(Model *m, const Leaf *leaves, unsigned count, IrType type)
{
    for (unsigned i = 0; i < count; i++) {
        Node *node = graph_bundle_leaves(&m->graph, &leaves[i], 1, type);
        if (!node)
            return false;
        add_stream(m, node, &leaves[i], 1);
    }
    return true;
}

static bool may_share(const Model *m, const Field *field)
{
    return !model_scans(m, field->owner) && field->order == ORDER_ANY && !field->combiner &&
           !field->owner->guards.count;
}

static bool are_alike(const Model *m, const Field *x, const Field *y)
{
    return may_share(m, x) && may_share(m, y) && x->kind == y->kind && x->type == y->type;
}

/* The leaves of every field like `first`, unless an earlier one has seen to that. */
static bool add_alike(Model *m, const Field *first)
{
    Leaves leaves = {0};
    VEC_FOR (field, &m->recurrences->fields) {
        if (!are_alike(m, *field, first))
            continue;
        if ((*field)->index < first->index)
            return true;
        VEC_FOR (leaf, &(*field)->leaves)
            VEC_PUSH(m->graph.survey->arena, &leaves, *leaf);
    }
    Groups groups = graph_group(&m->graph, &leaves);
    VEC_FOR (group, &groups)
        if (!add_together(m, group, first->type) &&
            !add_apart(m, group->leaves, group->size, first->type))
            return false;
    return true;
}

/* Where lanes stand for iterations, all that one takes in is one element. */
static bool add_as_one(Model *m, const Field *field)
{
    Node *all = graph_bundle_field(&m->graph, field);
    if (all)
        add_stream(m, all, &(Leaf){.field = (uint8_t)field->index}, 1);
    return all != NULL;
}

static bool add_serial(Model *m, const Field *field)
{
    const Leaves *leaves = &field->leaves;
    Node *node = graph_bundle_leaves(&m->graph, leaves->items, leaves->count, field->type);
    if (!node || (leaves->count > 1 && node->traits & (NODE_IN_TURN | NODE_SCANS)))
        return refuse(&m->graph.refusal, field->owner->serial, NO_LOC);
    add_stream(m, node, leaves->items, leaves->count);
    return true;
}

static bool add_field(Model *m, const Field *field)
{
    if (field->order == ORDER_SERIAL)
        return add_serial(m, field);
    if (field->order == ORDER_RUNS)
        return add_as_one(m, field);
    return may_share(m, field)
               ? add_alike(m, field)
               : add_apart(m, field->leaves.items, field->leaves.count, field->type);
}

static bool find_guard(Model *m, const Reduction *r)
{
    Graph *graph = &m->graph;
    Node **all = &m->guards[r->index];
    VEC_FOR (guard, &r->guards) {
        Node *test = graph_bundle(graph, &guard->condition, 1);
        if (!test)
            return false;
        *all = graph_both(graph, *all, guard->when ? test : graph_not(graph, test));
    }
    model_use(m, *all);
    return true;
}

static bool add_recurrence(Model *m, const Reduction *r)
{
    /* The search is made in lanes, but what it picks must come from a frame. */
    if (r->search && m->inner && !r->search->only_for_zero &&
        graph_follows_inner(&m->graph, r->search->payload))
        return refuse(&m->graph.refusal, REFUSAL_INNER_LOOP, NO_LOC);
    bool rereads = (r->search && !model_scans(m, r)) || recurrence_is_previous(m->recurrences, r);
    if (rereads)
        model_collect_loads(m, r->result, &m->reread);
    m->restarts |= (r->traits & NEEDS_REDO) != 0;
    m->revisits |= rereads || m->restarts;
    VEC_FOR (assumption, &r->assumptions)
        VEC_PUSH(m->graph.survey->arena, &m->predicates, *assumption);
    if (!find_guard(m, r) || (r->key && !(m->keys[r->index] = graph_bundle(&m->graph, &r->key, 1))))
        return false;
    /* A scan leaves its fields only the watch for what it cannot give. */
    if (model_scans(m, r) && !(r->traits & NEEDS_REDO))
        return true;
    FOR_FIELDS (field, r)
        if (!add_field(m, field))
            return false;
    return true;
}

/* Serial sums over neighbouring elements, such as those of a few columns, get a lane each. */
static bool add_side_by_side(Model *m)
{
    const Field *first = m->recurrences->all.count ? m->recurrences->all.items->fields : NULL;
    Leaves leaves = {0};
    VEC_FOR (r, &m->recurrences->all) {
        const Field *field = r->fields;
        if (!r->serial || field->leaves.count != 1 || field->kind != first->kind ||
            field->type != first->type)
            return false;
        VEC_PUSH(m->graph.survey->arena, &leaves, field->leaves.items[0]);
    }
    VEC_FOR (access, &m->nest->accesses)
        if (access->writes)
            return false;
    if (leaves.count < 2 || m->exits.count || m->inner)
        return false;
    Model blank = *m;
    Groups groups = graph_group(&m->graph, &leaves);
    m->side_by_side = true;
    VEC_FOR (group, &groups)
        m->side_by_side = m->side_by_side && add_together(m, group, first->type);
    if (!m->side_by_side) {
        blank.graph = m->graph;
        *m = blank;
    }
    return m->side_by_side;
}

bool model_find_streams(Model *model)
{
    if (add_side_by_side(model))
        return true;
    VEC_FOR (r, &model->recurrences->all)
        if (!add_recurrence(model, r))
            return false;
    return true;
}
