/* All of a pack's loads come before any of its stores, and its trees are folded together. */
#include "vectorize/block/pack.h"

enum { MOST_CHAINS = 4, CHUNKS_PER_CHAIN = 4, LANE_COUNTS = 7 };

/* Each tree has two totals: its value, and whether a leaf is a NaN. */
typedef struct {
    Graph *graph;
    IrBuilder *b;
    const Tree *tree;
    Total *value, *nan;
} Emitter;

static bool has_bits(const Sum *sum)
{
    VEC_FOR (term, &sum->terms)
        if (term->form == TERM_BITS)
            return true;
    return false;
}

static void take_group(Graph *graph, IrBuilder *b, const Group *group, Total *total)
{
    Arena *arena = graph->survey->arena;
    Sum sum = {.graph = graph,
               .kind = total->kind,
               .type = total->type,
               .elements = group->size,
               .from_zero = total->from_zero};
    sum_take(&sum, group->node, NULL);
    Chunks chunks = layout_chunks(graph, b, group->size, has_bits(&sum) ? group->size : group->row,
                                  node_lanes(graph->plan, group->node));
    unsigned chains = chunks.count / CHUNKS_PER_CHAIN;
    chains = chains < 1 ? 1 : chains < MOST_CHAINS ? chains : MOST_CHAINS;
    VEC_FOR (term, &sum.terms) {
        IrValue *accumulators[LANE_COUNTS * MOST_CHAINS] = {0};
        for (uint32_t i = 0; i < chunks.count; i++) {
            Chunk *chunk = &chunks.items[i];
            IrValue **own = &accumulators[__builtin_ctz(chunk->lanes) * MOST_CHAINS + i % chains];
            *own = term_accumulate(chunk, term, *own, 0);
            term->from_zero = false; /* once is enough */
        }
        for (unsigned i = 0; i < COUNT_OF(accumulators); i++)
            if (accumulators[i])
                total_add(arena, total, term, accumulators[i], 0);
    }
    IrValue *constant = ir_const(b->function, total->type, sum.each * group->size + sum.all);
    if (!ir_is_const(constant, 0) || (!total->result && !total->partials.count))
        total_take(b, total, constant);
}

static void take_scalar(const Emitter *e, const Leaf *leaf)
{
    IrBuilder *b = e->b;
    Total *total = e->value;
    IrValue *value = leaf->value;
    if (ir_is_int(total->type)) {
        value = ir_resize(b, total->type, value, false);
        total_take(b, total,
                   leaf->weight == 1 ? value : ir_binary_const(b, IR_MUL, value, leaf->weight));
        return;
    }
    if (e->tree->nan_matters)
        total_take(b, e->nan, ir_compare(b, IR_UNORDERED, value, value));
    IrValue *first = leaf->is_product ? value->operands[0] : value;
    if (leaf->weight != 1)
        first = ir_binary(b, IR_FMUL, first,
                          ir_const_float(b->function, total->type, (double)(IrSigned)leaf->weight));
    if (leaf->is_product) {
        IrValue *rest =
            total->result ? total->result : kind_neutral(total->kind, b->function, total->type);
        total->result =
            ir_emit(b, IR_FMA, total->type, 3, (IrValue *[]){first, value->operands[1], rest});
        return;
    }
    /* A NaN must not be the first, for it would stay. */
    if (!total->result && total->kind->traits & (KIND_LEAST | KIND_GREATEST) &&
        !choice_is_number(value))
        total->result = kind_neutral(kind_of(total->kind->lane_op), b->function, total->type);
    total_take(b, total, first);
}

static bool is_worth_widening(Graph *graph, const Group *group)
{
    static const unsigned least[] = {4, 2, 8};
    return group->size >= 8 ||
           (group->size > 1 && group->size >= least[plan_setting(graph->plan, KNOB_SMALL_GROUPS)]);
}

static bool take_leaves(const Emitter *e)
{
    Graph *graph = e->graph;
    Groups groups = graph_group(graph, &e->tree->leaves);
    bool widened = false;
    e->value->result = e->tree->start;
    e->value->from_zero = graph_take_zero(e->tree->kind, &groups);
    VEC_FOR (group, &groups)
        if (is_worth_widening(graph, group))
            group->node = graph_bundle_leaves(graph, group->leaves, group->size, e->value->type);
    VEC_FOR (group, &groups) {
        if (!group->node || group->node->kind == NODE_SCALARS) {
            for (unsigned i = 0; i < group->size; i++)
                take_scalar(e, &group->leaves[i]);
            continue;
        }
        widened = true;
        take_group(graph, e->b, group, e->value);
        if (e->tree->nan_matters) {
            group->node = graph_compare(graph, IR_UNORDERED, group->node, group->node);
            take_group(graph, e->b, group, e->nan);
        }
    }
    return widened;
}

/* The float extremes whose lanes may not have given what the scalar code does. */
static IrValue *redo_condition(const Emitter *e)
{
    const Tree *tree = e->tree;
    IrValue *value = e->value->result, *suspect = NULL;
    bool one_zero = !tree->start || choice_has_one_zero(tree->start), has_number = false;
    VEC_FOR (leaf, &tree->leaves) {
        one_zero &= choice_has_one_zero(leaf->value);
        has_number |= choice_is_number(leaf->value);
    }
    if (tree->kind->op != tree->kind->lane_op && !has_number)
        suspect = kind_neutral(kind_of(tree->kind->lane_op), e->b->function, value->type);
    else if (!one_zero && choice_may_take_zero(tree->kind, tree->start, tree->takes_tie))
        suspect = ir_const(e->b->function, value->type, 0);
    /* Letting a NaN through too saves a branch, and costs only time. */
    if (suspect)
        total_take(e->b, e->nan, ir_compare(e->b, IR_EQ | IR_UNORDERED, value, suspect));
    return e->nan->result;
}

typedef struct {
    IrValue *pointer, *value, *mask;
} Store;

typedef VEC(Store) Stores;

static bool widen_run(Graph *graph, IrBuilder *b, const IrValues *run, Stores *stores)
{
    Arena *arena = graph->survey->arena;
    IrValue **values = ARENA_ARRAY(arena, IrValue *, run->count);
    for (uint32_t i = 0; i < run->count; i++)
        values[i] = run->items[i]->operands[1];
    Node *node = graph_bundle(graph, values, run->count);
    if (!node || node->kind == NODE_SCALARS)
        return false;
    node = graph_narrow(graph, node, node->type);
    unsigned lanes = node_lanes(graph->plan, node) >> graph->plan->settings[KNOB_FEWER_LANES];
    Chunks chunks = layout_chunks(graph, b, run->count, run->count, lanes < 2 ? 2 : lanes);
    VEC_FOR (chunk, &chunks) {
        /* An element that is stored twice has the same value both times. */
        bool whole = chunk->elements[chunk->lanes - 1] >= 0;
        chunk->on = whole ? low_lanes(chunk->lanes) : chunk->on;
        VEC_PUSH(arena, stores,
                 (Store){run->items[chunk->elements[0]]->operands[0], widen(chunk, node),
                         chunk_mask(chunk)});
    }
    return true;
}

bool pack_emit(Graph *graph, const Pack *pack, IrBuilder *b, Outcome *outcomes)
{
    Arena *arena = graph->survey->arena;
    uint32_t count = pack->trees.count;
    graph->addresses = (Map){0};
    Total *totals = ARENA_ARRAY(arena, Total, 2 * count);
    Group *keys = ARENA_ARRAY(arena, Group, count);
    Emitter *emitters = ARENA_ARRAY(arena, Emitter, count);
    for (uint32_t i = 0; i < count; i++) {
        const Tree *tree = pack->trees.items[i];
        Emitter *e = &emitters[i];
        *e = (Emitter){graph, b, tree, &totals[2 * i], &totals[2 * i + 1]};
        *e->value =
            (Total){.kind = tree->kind, .type = tree->start ? tree->start->type : tree->root->type};
        *e->nan = (Total){.kind = kind_of(IR_OR), .type = IR_I1};
        if (tree->form != TREE_FOLD)
            keys[i] = position_group(graph, tree);
        if (tree->form == TREE_FOLD ? !take_leaves(e) : !keys[i].node)
            return false;
        if (tree->form == TREE_POSITION)
            take_group(graph, b, &keys[i], e->value);
    }
    Stores stores = {0};
    VEC_FOR (run, &pack->runs)
        if (!widen_run(graph, b, run, &stores))
            return false;
    totals_fold(b, graph->plan, totals, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        const Emitter *e = &emitters[i];
        if (e->tree->form == TREE_FOLD)
            outcomes[i] = (Outcome){e->value->result, redo_condition(e)};
        else
            outcomes[i] =
                (Outcome){position_emit(graph, b, e->tree, &keys[i], e->value->result), NULL};
    }
    VEC_FOR (store, &stores)
        vector_store(b, store->pointer, store->value, store->mask);
    return true;
}
