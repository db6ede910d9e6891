/* Turns recurrences into nodes. Leaves that lie side by side in memory become one node, whether
 * they belong to one recurrence, as in a loop unrolled by hand, or to several, as fields do. */
#include "vectorize/loop/model.h"

enum { MOST_APART = 16, LEAST_ROW = 8 };

bool model_zero_matters(const Recurrence *r)
{
    bool one_zero = r->form != RECURRENCE_BEST || choice_has_one_zero(r->key);
    one_zero &= !r->choice.takes_tie || choice_has_one_zero(r->start);
    VEC_FOR (leaf, &r->leaves)
        one_zero &= choice_has_one_zero(leaf->value);
    return r->form != RECURRENCE_POSITION && r->kind && !one_zero &&
           choice_may_take_zero(r->kind, r->start, r->choice.takes_tie);
}

bool model_from_zero(const Recurrence *r)
{
    return r->form == RECURRENCE_FOLD && r->kind->op == IR_FADD && ir_is_const(r->start, 0);
}

static bool has_stores(const Model *m)
{
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (is_store(value))
                return true;
    return false;
}

static uint8_t number_of(const Model *m, const Recurrence *r)
{
    return (uint8_t)(r - m->recurrences->all.items);
}

static Stream *add_stream(Model *m, Node *node, const Leaf *leaves, unsigned period)
{
    Arena *arena = m->graph.survey->arena;
    Stream stream = {
        model_use(m, node), NULL, period, ARENA_ARRAY(arena, uint8_t, period), false, false};
    for (unsigned i = 0; i < period; i++) {
        stream.owners[i] = leaves[i].owner;
        stream.shared |= leaves[i].owner != leaves[0].owner;
    }
    if (period > 1 && node->traits & NODE_SCATTERED)
        m->traits |= NODE_UNMASKED;
    VEC_PUSH(arena, &m->streams, stream);
    return &VEC_LAST(&m->streams);
}

static Stream *add_own_stream(Model *m, const Recurrence *r, Node *node)
{
    return add_stream(m, node, &(Leaf){.owner = number_of(m, r)}, 1);
}

static bool add_together(Model *m, const Group *group, IrType type)
{
    bool shared = false;
    for (unsigned i = 0; i < group->size; i++)
        shared |= group->leaves[i].owner != group->leaves[0].owner;
    if (group->size == 1 || (shared && group->size > MAX_LANES))
        return false;
    Refusal refusal = m->graph.refusal;
    Node *node = graph_bundle_leaves(&m->graph, group->leaves, group->size, type);
    m->graph.refusal = refusal;
    if (!node || node->traits & NODE_IN_TURN ||
        (node->traits & NODE_SCATTERED && group->size < LEAST_ROW) ||
        (group->size <= MOST_APART && plan_setting(m->graph.plan, KNOB_APART)))
        return false;
    add_stream(m, node, group->leaves, group->size);
    return true;
}

static bool is_plain(const Recurrence *r)
{
    return (r->form == RECURRENCE_FOLD || r->form == RECURRENCE_BEST) && !r->guards.count &&
           !r->is_wide;
}

/* The leaves of `first` and of every later recurrence like it. */
static bool add_alike(Model *m, const Recurrence *first, uint64_t *done)
{
    Arena *arena = m->graph.survey->arena;
    Leaves leaves = {0};
    VEC_FOR (r, &m->recurrences->all) {
        if (!is_plain(r) || r->kind != first->kind || r->type != first->type)
            continue;
        *done |= recurrence_bit(m->recurrences, r);
        if (r->form == RECURRENCE_BEST)
            VEC_PUSH(arena, &leaves, (Leaf){r->key, 1, false, number_of(m, r)});
        VEC_FOR (leaf, &r->leaves)
            VEC_PUSH(arena, &leaves,
                     (Leaf){leaf->value, leaf->weight, leaf->is_product, number_of(m, r)});
    }
    Groups groups = graph_group(&m->graph, &leaves);
    VEC_FOR (group, &groups)
        for (unsigned i = add_together(m, group, first->type) ? group->size : 0; i < group->size;
             i++) {
            Node *node = graph_bundle_leaves(&m->graph, &group->leaves[i], 1, first->type);
            if (!node)
                return false;
            add_stream(m, node, &group->leaves[i], 1);
        }
    return true;
}

/* What one iteration adds to `r`, as `type`. */
static Node *sum_of_leaves(Model *m, const Recurrence *r, IrType type)
{
    Node *sum = graph_const(&m->graph, type, 0);
    VEC_FOR (leaf, &r->leaves) {
        Node *node = graph_bundle_leaves(&m->graph, leaf, 1, type);
        if (!node)
            return NULL;
        sum = graph_binary(&m->graph, IR_ADD, node, sum);
    }
    return sum;
}

/* A sum of running sums is a weighted sum: all but -x * i is known at the end. */
static bool add_inner_sums(Model *m, const Recurrence *r)
{
    Graph *graph = &m->graph;
    Node *number =
        graph_node(graph, (Node){.kind = NODE_INDUCTION, .type = r->type, .step = {.scale = 1}});
    VEC_FOR (inner, &r->inner_sums) {
        Node *x = sum_of_leaves(m, inner->sum, r->type);
        if (!x)
            return false;
        add_own_stream(m, r,
                       graph_binary(graph, IR_MUL, graph_binary(graph, IR_MUL, x, number),
                                    graph_const(graph, r->type, -inner->weight)));
    }
    return true;
}

static bool add_each_leaf(Model *m, const Recurrence *r)
{
    VEC_FOR (leaf, &r->leaves) {
        Node *node = graph_bundle_leaves(&m->graph, leaf, 1, r->type);
        if (!node)
            return false;
        add_own_stream(m, r, node);
    }
    return true;
}

static bool add_in_order(Model *m, const Recurrence *r)
{
    VEC_FOR (leaf, &r->leaves)
        leaf->owner = number_of(m, r);
    Node *node = graph_bundle_leaves(&m->graph, r->leaves.items, r->leaves.count, r->type);
    if (!node || (r->leaves.count > 1 && node->traits & NODE_IN_TURN))
        return refuse(&m->graph.refusal,
                      r->kind->op == IR_FADD ? REFUSAL_ORDERED : REFUSAL_ORDERED_PRODUCT, NO_LOC);
    add_stream(m, node, r->leaves.items, r->leaves.count);
    return true;
}

static bool find_guard(Model *m, const Recurrence *r)
{
    Graph *graph = &m->graph;
    Node **all = &m->guards[number_of(m, r)];
    VEC_FOR (guard, &r->guards) {
        Node *test = graph_bundle(graph, &guard->condition, 1);
        if (!test)
            return false;
        *all = graph_both(graph, *all, guard->when ? test : graph_not(graph, test));
    }
    model_use(m, *all);
    return true;
}

static bool add_best(Model *m, const Recurrence *r)
{
    Graph *graph = &m->graph;
    Node *key = m->keys[number_of(m, r)] = graph_bundle(graph, &r->key, 1);
    Node *guard = m->guards[number_of(m, r)];
    bool takes_nan = r->choice.takes_nan;
    if (!key)
        return false;
    if (guard)
        add_own_stream(m, r, key)->guard = guard;
    VEC_FOR (other, &m->recurrences->all)
        takes_nan |= other->best == r && other->choice.takes_nan;
    if (takes_nan)
        add_own_stream(m, r, graph_both(graph, guard, graph_compare(graph, IR_UNORDERED, key, key)))
            ->is_second = true;
    m->restarts |= takes_nan;
    m->revisits |= takes_nan;
    return true;
}

/* The sum of the upper halves says how often the sum of the whole numbers has wrapped. */
static bool add_wide_sum(Model *m, const Recurrence *r)
{
    Graph *graph = &m->graph;
    Node *node = graph_bundle(graph, &r->leaves.items[0].value, 1),
         *guard = m->guards[number_of(m, r)];
    if (!node)
        return false;
    node = graph_narrow(graph, graph_resize(graph, node, IR_I64, r->is_signed), IR_I64);
    add_own_stream(m, r, node)->guard = guard;
    Stream *upper = add_own_stream(m, r,
                                   graph_binary(graph, r->is_signed ? IR_ASHR : IR_LSHR, node,
                                                graph_const(graph, IR_I64, 32)));
    upper->guard = guard;
    upper->is_second = true;
    return true;
}

static bool add_recurrence(Model *m, const Recurrence *r, uint64_t *done)
{
    /* A search would have to run the inner loop again. */
    if (r->payload && m->inner)
        return refuse(&m->graph.refusal, REFUSAL_BRANCHES, NO_LOC);
    if (r->payload || r->form == RECURRENCE_PREVIOUS || model_zero_matters(r) ||
        (r->kind && r->kind->op != r->kind->lane_op && !has_stores(m)))
        m->revisits = true;
    m->restarts |= (model_zero_matters(r) && (r->form != RECURRENCE_BEST || m->inner)) ||
                   (r->kind && r->kind->op != r->kind->lane_op && m->revisits);
    if (r->payload || r->form == RECURRENCE_PREVIOUS || model_zero_matters(r))
        model_collect_loads(m, r->update, &m->reread);
    if (r->phi->type == IR_PTR && r->form == RECURRENCE_BEST)
        return refuse(&m->graph.refusal, REFUSAL_TYPE, r->update->loc);
    if (!find_guard(m, r) || (r->form == RECURRENCE_BEST && !add_best(m, r)) ||
        !add_inner_sums(m, r))
        return false;
    if (r->errors)
        return add_each_leaf(m, r);
    if (r->is_wide)
        return add_wide_sum(m, r);
    if (is_plain(r) && !(*done & recurrence_bit(m->recurrences, r)))
        return add_alike(m, r, done);
    if (r->form != RECURRENCE_POWERS && !(r->cap && r->guards.count))
        return r->form != RECURRENCE_ORDERED || add_in_order(m, r);
    Node *sum = sum_of_leaves(m, r, r->type);
    if (sum)
        add_own_stream(m, r, sum)->guard = m->guards[number_of(m, r)];
    return sum != NULL;
}

/* Ordered sums over neighbouring elements, such as those of a few columns, get a lane each. */
static bool add_side_by_side(Model *m)
{
    const Recurrence *first = m->recurrences->all.items;
    Leaves leaves = {0};
    VEC_FOR (r, &m->recurrences->all) {
        if (r->form != RECURRENCE_ORDERED || r->leaves.count != 1 || r->kind != first->kind ||
            r->type != first->type)
            return false;
        VEC_PUSH(m->graph.survey->arena, &leaves, r->leaves.items[0]);
        VEC_LAST(&leaves).owner = number_of(m, r);
    }
    if (leaves.count < 2 || has_stores(m) || m->exits.count || m->inner)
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
    uint64_t done = 0;
    if (add_side_by_side(model))
        return true;
    VEC_FOR (r, &model->recurrences->all)
        if (!add_recurrence(model, r, &done))
            return false;
    return true;
}
