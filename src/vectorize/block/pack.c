/* All of a pack's loads come before any of its stores, and its trees are folded together. */
#include "vectorize/block/pack.h"

enum { MOST_CHAINS = 4, LANE_COUNTS = 7, LEAST_SPLAT = 4 };

static bool has_bits(const Sum *sum)
{
    VEC_FOR (term, &sum->terms)
        if (term->form == TERM_BITS)
            return true;
    return false;
}

/* Lane order is free under a reduction. */
static void reorder(Chunks *chunks, const Node *node, unsigned count)
{
    const int *order = lane_order(chunks->items, node, count);
    VEC_FOR (chunk, chunks) {
        for (unsigned i = 0; i < chunk->lanes; i++)
            chunk->elements[i] = chunk->elements[i] < 0 ? -1 : order[chunk->elements[i]];
        chunk_zip(chunk, node);
    }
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
    if (sum.terms.count && sum.terms.items->x && !has_bits(&sum))
        reorder(&chunks, sum.terms.items->x, group->size);
    unsigned chains = chunks.count / graph->plan->target->costs->packs.chunks_per_chain;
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

/* Trees that are scaled and added up need no folds of their own: their leaves join the outer sum,
 * each with the scale of its tree. False if the group is not such. */
static bool take_scaled_trees(Graph *graph, IrBuilder *b, const Group *group, Total *total)
{
    const Node *product = group->node;
    if (total->kind->op != IR_ADD || !node_is(product, IR_MUL))
        return false;
    unsigned side = product->in[1]->kind == NODE_BATCH;
    const Node *trees = product->in[side];
    if (trees->kind != NODE_BATCH || trees->batch_kind != total->kind ||
        trees->count != group->size || graph_setting(graph, KNOB_FOLD_FIRST))
        return false;
    VEC_FOR (inner, &trees->groups) {
        Group all = {.size = group->size * inner->size, .row = inner->row};
        unsigned *places = ARENA_ARRAY(graph->survey->arena, unsigned, all.size);
        for (unsigned i = 0; i < all.size; i++)
            places[i] = i / inner->size;
        Node *scales =
            graph_spread(graph, product->in[!side], group->size, product->type, places, all.size);
        all.node = graph_binary(graph, IR_MUL, inner->node, scales);
        take_group(graph, b, &all, total);
    }
    return true;
}

static void take_scalar(IrBuilder *b, Total *total, const Leaf *leaf)
{
    IrValue *value = leaf->value;
    if (leaf->map)
        value = leaf->map(b, value, ir_const(b->function, total->type, 0));
    if (ir_is_int(total->type)) {
        value = ir_resize(b, total->type, value, false);
        total_take(b, total,
                   leaf->weight == 1 ? value : ir_binary_const(b, IR_MUL, value, leaf->weight));
        return;
    }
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
    bool adds = total->result && total->kind->op == IR_FADD;
    total_take(b, total, first);
    if (adds && first->op == IR_FMUL)
        total->result->flags |= first->flags & IR_CONTRACT;
}

static bool is_worth_widening(Graph *graph, const Group *group)
{
    static const unsigned least[] = {4, 2, 8};
    return group->size >= 8 ||
           (group->size > 1 && group->size >= least[graph_setting(graph, KNOB_SMALL_GROUPS)]);
}

/* Returns whether any of them went into vectors. */
static bool take_leaves(Graph *graph, IrBuilder *b, const Field *field, Total *total)
{
    Groups groups = graph_group(graph, &field->leaves);
    bool widened = false;
    total->from_zero = graph_take_zero(field->kind, &groups);
    VEC_FOR (group, &groups)
        if (is_worth_widening(graph, group))
            group->node = graph_bundle_leaves(graph, group->leaves, group->size, field->type);
    VEC_FOR (group, &groups) {
        bool widens = group->node && group->node->kind != NODE_SCALARS;
        if (widens && !take_scaled_trees(graph, b, group, total))
            take_group(graph, b, group, total);
        for (unsigned i = 0; !widens && i < group->size; i++)
            take_scalar(b, total, &group->leaves[i]);
        widened |= widens;
    }
    return widened;
}

static bool is_seeded(const Reduction *tree)
{
    return tree->traits & PERMITS_SEEDING;
}

/* A tree that must keep its order is computed as it stands, if it is cut into layers. */
static bool take_serial(Graph *graph, IrBuilder *b, const Reduction *tree, Total *total)
{
    Node *node = graph_permute(graph, &tree->result, 1, tree->type);
    if (node)
        total->result = widen(&(Chunk){.graph = graph, .b = b, .period = 1, .lanes = 1}, node);
    return node != NULL;
}

/* A search needs its leaves in their order, as `keys`. */
static bool take_tree(Graph *graph, IrBuilder *b, const Reduction *tree, Total *totals, Group *keys)
{
    bool widened = false;
    if (tree->serial)
        return take_serial(graph, b, tree, totals);
    FOR_FIELDS (field, tree)
        totals[field->index] = total_of(field);
    if (tree->search) {
        *keys = position_group(graph, tree);
        if (keys->node && tree->field_count)
            take_group(graph, b, keys, totals);
        return keys->node != NULL;
    }
    totals->result = is_seeded(tree) ? tree->start : NULL;
    FOR_FIELDS (field, tree)
        widened |= take_leaves(graph, b, field, &totals[field->index]);
    return widened;
}

static Outcome finish_tree(Graph *graph, IrBuilder *b, const Reduction *tree, Total *totals,
                           const Group *keys)
{
    if (tree->serial)
        return (Outcome){totals->result, NULL};
    if (tree->search)
        return (Outcome){position_emit(graph, b, tree, keys, totals->result), NULL};
    Held fields[MAX_FIELDS];
    FOR_FIELDS (field, tree)
        fields[field->index] = total_held(b, field, &totals[field->index]);
    Folded folded = {(IrValue *[]){is_seeded(tree) ? NULL : tree->start}, .fields = fields};
    IrValue *value = reduction_finish(b, tree, &folded);
    return (Outcome){value, reduction_doubt(b, tree, &folded, value)};
}

typedef struct {
    const IrValue *first; /* of the stores that it stands for */
    IrValue *value, *mask;
} Store;

typedef VEC(Store) Stores;

/* The length of the rows of a small matrix, in each of which the first loads are either the same as
 * in the others or one for the whole row. Powers of two need no such care, and give `count`. */
static unsigned row_of_run(const Survey *survey, IrValue *const *values, unsigned count)
{
    for (unsigned row = 3; 2 * row <= count && row < MAX_LANES; row++)
        for (unsigned key = 0; count % row == 0 && row & (row - 1) && key < KEY_LOADS; key++) {
            bool across = true, down = true;
            for (unsigned i = 0; i < count && (across || down); i++) {
                const IrValue *own = survey_facts(survey, values[i])->loads[key];
                across &= own == survey_facts(survey, values[i - i % row])->loads[key];
                down &= own == survey_facts(survey, values[i % row])->loads[key];
            }
            if (across != down)
                return row;
        }
    return count;
}

/* Scalars go into lanes one by one, unless they are all the same or are constants. GCC merges a few
 * constants itself, but vectors that are loaded from a local array would have to wait for those. */
static bool is_worth_storing(const Survey *survey, const IrValues *run, const Node *node)
{
    if (node->kind != NODE_SCALARS)
        return true;
    if (node->traits & NODE_UNKNOWN)
        return node->count == 1 && run->count >= LEAST_SPLAT;
    return run->count * ir_size(node->type) >= LANE_BLOCK ||
           survey_address(survey, run->items[0]).origin->base->op == IR_ALLOCA;
}

static unsigned lanes_for(const Graph *graph, const Node *node)
{
    unsigned lanes = node_lanes(graph->plan, node) >> graph->plan->settings[KNOB_FEWER_LANES];
    return lanes < 2 ? 2 : lanes;
}

static bool widen_run(Graph *graph, IrBuilder *b, const IrValues *run, Stores *stores)
{
    Arena *arena = graph->survey->arena;
    IrValue **values = ARENA_ARRAY(arena, IrValue *, run->count);
    for (uint32_t i = 0; i < run->count; i++)
        values[i] = run->items[i]->operands[1];
    Node *node = graph_bundle(graph, values, run->count);
    if (!node || !is_worth_storing(graph->survey, run, node))
        return false;
    node = graph_narrow(graph, node, node->type);
    unsigned row = row_of_run(graph->survey, values, run->count);
    row = row < run->count && graph_setting(graph, KNOB_BY_ROWS) ? row : run->count;
    for (unsigned first = 0; first < run->count; first += row) {
        Chunks chunks = layout_chunks(graph, b, row, row, lanes_for(graph, node));
        VEC_FOR (chunk, &chunks) {
            chunk->period = run->count;
            for (unsigned i = 0; i < chunk->lanes; i++)
                chunk->elements[i] += chunk->elements[i] < 0 ? 0 : (int)first;
            /* An element that is stored twice has the same value both times, and the next row
             * overwrites what spills into it. */
            if (chunk->elements[chunk->lanes - 1] >= 0)
                chunk->on = low_lanes(chunk->lanes);
            bool spills = (unsigned)chunk->elements[0] + chunk->lanes <= run->count;
            VEC_PUSH(arena, stores,
                     (Store){run->items[chunk->elements[0]], widen(chunk, node),
                             spills ? NULL : chunk_mask(chunk)});
        }
    }
    return true;
}

/* Computes the results of a group of trees in a lane each. */
static bool widen_results(Graph *graph, IrBuilder *b, const Group *roots, IrValue **results)
{
    Node *node = graph_bundle_leaves(graph, roots->leaves, roots->size, roots->leaves->value->type);
    if (!node || node->kind == NODE_SCALARS)
        return false;
    node = graph_narrow(graph, node, node->type);
    Chunks chunks = layout_chunks(graph, b, roots->size, roots->row, lanes_for(graph, node));
    VEC_FOR (chunk, &chunks) {
        IrValue *vector = widen(chunk, node);
        for (unsigned i = 0; i < chunk->lanes; i++)
            if (chunk->on >> i & 1)
                results[chunk->elements[i]] = ir_extract(b, vector, i);
    }
    return true;
}

/* Like trees may each take a lane, as they would under a run of stores. That needs no fold where
 * their leaves lie across them, and can keep their order. Gives those trees their outcomes. */
static bool take_abreast(Graph *graph, IrBuilder *b, const Pack *pack, Outcome *outcomes)
{
    Arena *arena = graph->survey->arena;
    Leaves roots = {0};
    VEC_FOR (tree, &pack->trees)
        if ((*tree)->type != IR_I1)
            VEC_PUSH(arena, &roots, (Leaf){.value = (*tree)->result, .weight = 1});
    Groups groups =
        roots.count > 1 && !graph->plan->is_fixed ? graph_group(graph, &roots) : (Groups){0};
    VEC_FOR (group, &groups) {
        if (group->size < 2 || !graph_setting(graph, KNOB_ABREAST))
            continue;
        IrValue **results = ARENA_ARRAY(arena, IrValue *, group->size);
        if (!widen_results(graph, b, group, results))
            return false;
        for (uint32_t i = 0; i < pack->trees.count; i++)
            for (unsigned k = 0; k < group->size; k++)
                if (pack->trees.items[i]->result == group->leaves[k].value)
                    outcomes[i].value = results[k];
    }
    return true;
}

bool pack_emit(Graph *graph, const Pack *pack, IrBuilder *b, Outcome *outcomes)
{
    Arena *arena = graph->survey->arena;
    uint32_t count = pack->trees.count;
    graph->addresses = graph->laid = (Map){0};
    graph->assembled = NULL;
    graph->rows = NULL;
    if (!graph_bundle_layers(graph) || !take_abreast(graph, b, pack, outcomes))
        return false;
    Total *totals = ARENA_ARRAY(arena, Total, MAX_FIELDS * count);
    Group *keys = ARENA_ARRAY(arena, Group, count);
    /* The largest tree has the most to say about how layers lie. */
    uint32_t largest = 0;
    for (uint32_t i = 0; graph->layers && i < count; i++)
        largest = pack->trees.items[i]->leaves.count > pack->trees.items[largest]->leaves.count
                      ? i
                      : largest;
    for (uint32_t n = 0, i = largest; n < count; n++, i = (i + 1) % count)
        if (!outcomes[i].value &&
            !take_tree(graph, b, pack->trees.items[i], &totals[MAX_FIELDS * i], &keys[i]))
            return false;
    Stores stores = {0};
    /* Runs may overlap one another, so they keep their order. */
    for (uint32_t i = pack->runs.count; i-- > 0;)
        if (!widen_run(graph, b, &pack->runs.items[i], &stores))
            return false;
    totals_fold(b, graph->plan, totals, MAX_FIELDS * count);
    for (uint32_t i = 0; i < count; i++)
        if (!outcomes[i].value)
            outcomes[i] =
                finish_tree(graph, b, pack->trees.items[i], &totals[MAX_FIELDS * i], &keys[i]);
    VEC_FOR (store, &stores)
        vector_store(b, pack_pointer(graph, b, store->first, 0), store->value, store->mask);
    return true;
}
