/* Sorts leaves so that those computed alike stand together, in the order of their addresses. */
#include "vectorize/lanes/graph.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_BATCH_GROUP = 4, LEAST_STENCIL_TREES = 16, MOST_SHORT_LEAVES = 9, MOST_STENCILS = 4 };

typedef struct {
    Leaf leaf;
    Facts facts;
    uint32_t group;  /* the place of the first leaf with its shape */
    uint32_t repeat; /* how many before it have its address too */
    uint32_t origin;
    int64_t offset;
    uint32_t place;
} Entry;

static int compare(int64_t x, int64_t y)
{
    return (x > y) - (x < y);
}

static int by_order(const void *left, const void *right)
{
    const Entry *x = left, *y = right;
    const int64_t keys[][2] = {{x->group, y->group},
                               {x->repeat, y->repeat},
                               {x->origin, y->origin},
                               {x->offset, y->offset},
                               {x->place, y->place}};
    for (unsigned i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return compare(keys[i][0], keys[i][1]);
    return 0;
}

static uint32_t end_of_group(const Entry *entries, uint32_t first, uint32_t count)
{
    uint32_t end = first;
    while (end < count && entries[end].group == entries[first].group &&
           entries[end].repeat == entries[first].repeat)
        end++;
    return end;
}

/* Puts for each origin the place of the first leaf that has it. */
static void number_origins(Entry *entries, uint32_t count)
{
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t place = UINT32_MAX;
        for (; end < count && entries[end].origin == entries[first].origin; end++)
            place = entries[end].place < place ? entries[end].place : place;
        for (uint32_t i = first; i < end; i++)
            entries[i].origin = place;
    }
    qsort(entries, count, sizeof *entries, by_order);
}

/* Sorts by each leaf's load number `key`, and returns how many addresses that gives. The trees of a
 * batch have rows of their own, which match if each takes them as they come in the source. */
static uint32_t sort_by_load(const Graph *graph, Entry *entries, uint32_t count, unsigned key)
{
    const Survey *survey = graph->survey;
    for (uint32_t i = 0; i < count; i++) {
        IrValue *const *loads = entries[i].facts.loads;
        Address address = survey_address(survey, loads[key] ? loads[key] : loads[0]);
        entries[i].origin = address.origin->id;
        entries[i].offset = address.offset;
        entries[i].repeat = 0;
    }
    qsort(entries, count, sizeof *entries, by_order);
    if (graph->nesting && !graph->plan->is_fixed)
        number_origins(entries, count);
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < count; i++) {
        bool again = entries[i].origin == entries[i - 1].origin &&
                     entries[i].offset == entries[i - 1].offset;
        entries[i].repeat = again ? entries[i - 1].repeat + 1 : 0;
        distinct += !again;
    }
    return distinct;
}

/* Tests that are packed into a word go in the order of their bits. */
static bool sort_by_bit(Entry *entries, uint32_t count)
{
    IrBits seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Leaf *leaf = &entries[i].leaf;
        if (leaf->value->op != IR_ZEXT || leaf->value->operands[0]->type != IR_I1 ||
            leaf->weight & (seen | (leaf->weight - 1)))
            return false;
        seen |= leaf->weight;
    }
    for (uint32_t i = 0; i < count; i++)
        entries[i].offset = __builtin_ctzll((uint64_t)entries[i].leaf.weight);
    return true;
}

static void sort_shape(const Graph *graph, Entry *entries, uint32_t count)
{
    if (count > 1 && entries[0].facts.loads[0] && !sort_by_bit(entries, count) &&
        !entries[0].facts.is_layered) {
        unsigned best = 0;
        uint32_t most = 0;
        for (unsigned key = 0; key < KEY_LOADS && entries[0].facts.loads[key] && most < count;
             key++) {
            uint32_t distinct = sort_by_load(graph, entries, count, key);
            best = distinct > most ? key : best;
            most = distinct > most ? distinct : most;
        }
        if (most < count)
            sort_by_load(graph, entries, count, best);
        /* As with the bits of a few bytes, which would give many groups too short for a vector. */
        bool gathers = most * LEAST_REPEATS <= count && !graph->nesting && !graph_loop(graph) &&
                       graph_setting(graph, KNOB_REPEATS);
        for (uint32_t i = 0; gathers && i < count; i++)
            entries[i].repeat = 0;
    }
    qsort(entries, count, sizeof *entries, by_order);
}

static unsigned row_length(const Entry *entries, uint32_t count)
{
    int64_t stride = count > 1 ? entries[1].offset - entries[0].offset : 0;
    unsigned row = count;
    for (uint32_t i = 1; i < count; i++) {
        bool breaks = entries[i].origin != entries[i - 1].origin ||
                      entries[i].offset - entries[i - 1].offset != stride;
        row = breaks && row == count ? i : row;
        if (breaks != (i % row == 0))
            return count;
    }
    return count % row || row < 2 ? count : row;
}

static Entry entry_of(Graph *graph, Map *shapes, Leaf leaf, uint32_t place)
{
    const Survey *survey = graph->survey;
    Entry entry = {.leaf = leaf, .group = place, .place = place};
    entry.facts =
        leaf.is_product ? survey_product(survey, leaf.value) : *survey_facts(survey, leaf.value);
    IrValue *load = entry.facts.loads[0];
    if (!load || (!graph_varies(graph, load) && !graph_is_fresh(graph, load)))
        return entry;
    bool loose = entry.facts.shape != entry.facts.loose_shape && graph_setting(graph, KNOB_LOOSE);
    uint64_t key[] = {loose ? entry.facts.loose_shape : entry.facts.shape, leaf.is_product,
                      leaf.value->type, (uintptr_t)leaf.map};
    if (leaf.value->op == IR_FMUL && leaf.value->operands[1]->op == IR_CONST && !graph->nesting &&
        !graph_loop(graph) && graph_setting(graph, KNOB_FACTORS))
        key[0] = IR_FMUL;
    void **first = map_slot(survey->arena, shapes, key, sizeof key);
    *first = *first ? *first : (void *)(uintptr_t)(place + 1);
    entry.group = (uint32_t)(uintptr_t)*first - 1;
    return entry;
}

/* Where a leaf's other loads lie, seen from its first. */
static uint64_t footprint_of(const Survey *survey, const Entry *entry)
{
    IrValue *const *loads = entry->facts.loads;
    Address first = survey_address(survey, loads[0]);
    uint64_t footprint = 0;
    for (unsigned i = 1; i < KEY_LOADS && loads[i]; i++) {
        Address own = survey_address(survey, loads[i]);
        footprint = footprint << 20 ^
                    (own.origin == first.origin ? (uint64_t)(own.offset - first.offset) : 1 << 19);
    }
    return footprint;
}

/* Parts the leaves of one shape if they are those of a few stencils, with as many of each. */
static void part_stencils(const Survey *survey, Entry *entries, uint32_t count)
{
    struct {
        uint64_t footprint;
        uint32_t place, count;
    } stencils[MOST_STENCILS] = {{0}};
    if (count < 2 * LEAST_STENCIL_TREES || !entries->facts.loads[2] || entries->facts.is_layered)
        return;
    uint32_t *groups = ARENA_ARRAY(survey->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t footprint = footprint_of(survey, &entries[i]);
        unsigned at = 0;
        while (at < MOST_STENCILS && stencils[at].count && stencils[at].footprint != footprint)
            at++;
        if (at == MOST_STENCILS)
            return;
        stencils[at].footprint = footprint;
        stencils[at].place = stencils[at].count++ ? stencils[at].place : entries[i].place;
        groups[i] = stencils[at].place;
    }
    for (unsigned i = 1; i < MOST_STENCILS; i++)
        if (stencils[i].count && stencils[i].count != stencils[0].count)
            return;
    for (uint32_t i = 0; i < count; i++)
        entries[i].group = groups[i];
    qsort(entries, count, sizeof *entries, by_order);
}

Groups graph_group(Graph *graph, const Leaves *leaves)
{
    Arena *arena = graph->survey->arena;
    uint32_t count = leaves->count;
    Entry *entries = ARENA_ARRAY(arena, Entry, count);
    Leaf *sorted = ARENA_ARRAY(arena, Leaf, count);
    Map shapes = {0};
    for (uint32_t i = 0; i < count; i++)
        entries[i] = entry_of(graph, &shapes, leaves->items[i], i);
    qsort(entries, count, sizeof *entries, by_order);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        if (!graph->plan->is_fixed)
            part_stencils(graph->survey, entries + first,
                          end_of_group(entries, first, count) - first);
        end = end_of_group(entries, first, count);
        sort_shape(graph, entries + first, end - first);
    }
    Groups groups = {0};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        end = end_of_group(entries, first, count);
        for (uint32_t i = first; i < end; i++)
            sorted[i] = entries[i].leaf;
        VEC_PUSH(
            arena, &groups,
            (Group){end - first, row_length(entries + first, end - first), sorted + first, NULL});
    }
    return groups;
}

bool graph_take_zero(const Kind *kind, Groups *groups)
{
    VEC_FOR (group, groups)
        if (kind->op == IR_FADD && ir_is_const(group->leaves->value, 0) &&
            (IrSigned)group->leaves->weight > 0) {
            memmove(group, group + 1,
                    (size_t)(groups->items + --groups->count - group) * sizeof *group);
            return true;
        }
    return false;
}

/* Two products of 16-bit numbers are one instruction. */
static bool is_pair_of_products(const Kind *kind, const Group *group)
{
    const IrValue *product = group->leaves->value;
    bool is = kind->op == IR_ADD && group->size == 2 && product->op == IR_MUL &&
              product->type == IR_I32 && group->leaves[0].weight == group->leaves[1].weight;
    for (unsigned i = 0; is && i < 2; i++)
        is = product->operands[i]->op == IR_SEXT &&
             product->operands[i]->operands[0]->type == IR_I16;
    return is;
}

/* The groups of the tree under `root`; none unless it may be regrouped and is worth it. */
static Groups groups_under(Graph *graph, IrValue *root)
{
    const Survey *survey = graph->survey;
    const Kind *kind = kind_of_step(root);
    if (!kind || kind->op != kind->lane_op || root->type == IR_I1 ||
        survey_facts(survey, root)->depth < 2 ||
        (kind->traits & KIND_ROUNDS && !(root->flags & IR_REASSOC)))
        return (Groups){0};
    Tree tree = tree_flatten(survey->arena, survey->uses, root, ir_bits(root->type));
    Groups groups = tree.ordered ? (Groups){0} : graph_group(graph, &tree.leaves);
    VEC_FOR (group, &groups)
        if (group->size >= LEAST_BATCH_GROUP ||
            (graph_loop(graph) && is_pair_of_products(kind, group)))
            return groups;
    return (Groups){0};
}

bool graph_is_tree(Graph *graph, IrValue *root)
{
    return groups_under(graph, root).count > 0;
}

static bool is_like(const Survey *survey, const Group *x, const Group *y)
{
    return x->size == y->size && survey_facts(survey, x->leaves->value)->loose_shape ==
                                     survey_facts(survey, y->leaves->value)->loose_shape;
}

/* Trees may have their terms in different orders. Brings one like `wanted` to place `at`. */
static void match_group(const Survey *survey, Groups *groups, uint32_t at, const Group *wanted)
{
    for (uint32_t i = at; i < groups->count; i++)
        if (is_like(survey, &groups->items[i], wanted)) {
            Group found = groups->items[i];
            groups->items[i] = groups->items[at];
            groups->items[at] = found;
            return;
        }
}

/* A bit for each of the first loads of leaf 0 that is next to its like in leaf `other`. */
static unsigned neighbouring_loads(const Survey *survey, const Group *group, unsigned other)
{
    IrValue *const *x = survey_facts(survey, group->leaves[0].value)->loads;
    IrValue *const *y = survey_facts(survey, group->leaves[other].value)->loads;
    unsigned keys = 0;
    for (unsigned i = 0; i < KEY_LOADS && x[i] && y[i]; i++) {
        Address one = survey_address(survey, x[i]), next = survey_address(survey, y[i]);
        if (one.origin == next.origin && llabs(one.offset - next.offset) == ir_size(x[i]->type))
            keys |= 1U << i;
    }
    return keys;
}

bool group_has_columns(const Survey *survey, const Group *group)
{
    return neighbouring_loads(survey, group, group->size);
}

bool group_lies_across(const Survey *survey, const Group *group)
{
    return group->size > 1 &&
           neighbouring_loads(survey, group, group->size) & ~neighbouring_loads(survey, group, 1);
}

/* Many short sums of integers, as of a stencil, are best added up leaf by leaf, in lanes as narrow
 * as they allow. NULL if the batch has products, which its terms do better. */
static Node *leaf_by_leaf(Graph *graph, const Node *batch)
{
    unsigned size = 0;
    VEC_FOR (group, &batch->groups) {
        const Node *x = group->node;
        size += x->kind == NODE_SCALARS ? 0 : group->size;
        if ((x->kind != NODE_SCALARS && !group_has_columns(graph->survey, group)) ||
            (node_is(x, IR_MUL) && x->in[1]->traits & NODE_UNKNOWN))
            return NULL;
    }
    if (!ir_is_int(batch->type) || size > MOST_SHORT_LEAVES)
        return NULL;
    Leaf *column = ARENA_ARRAY(graph->survey->arena, Leaf, batch->count);
    Node *all = NULL;
    VEC_FOR (group, &batch->groups)
        for (unsigned k = 0; k < group->size; k++) {
            bool subtracts = all && batch->batch_kind->op == IR_ADD &&
                             group->leaves[k].weight & ir_sign_bit(batch->type);
            for (unsigned tree = 0; tree < batch->count; tree++) {
                column[tree] = group->leaves[tree * group->size + k];
                column[tree].weight =
                    (subtracts ? -column[tree].weight : column[tree].weight) & ir_ones(batch->type);
            }
            Node *x = graph_bundle_leaves(graph, column, batch->count, batch->type);
            if (!x)
                return NULL;
            all = all ? graph_binary(graph, subtracts ? IR_SUB : batch->batch_kind->op, all, x) : x;
        }
    return all;
}

Node *graph_batch(Graph *graph, IrValue *const *roots, unsigned count)
{
    Arena *arena = graph->survey->arena;
    Node model = {.kind = NODE_BATCH, .type = roots[0]->type, .count = count};
    model.members = (IrValue **)roots;
    model.batch_kind = kind_of_step(roots[0]);
    for (unsigned tree = 0; tree < count; tree++) {
        Groups own = groups_under(graph, roots[tree]);
        bool from_zero = own.count && graph_take_zero(model.batch_kind, &own);
        if (!own.count ||
            (tree > 0 && (own.count != model.groups.count || from_zero != model.from_zero)))
            return NULL;
        model.from_zero = from_zero;
        for (uint32_t i = 0; i < own.count; i++) {
            if (tree > 0 && !graph->plan->is_fixed)
                match_group(graph->survey, &own, i, &model.groups.items[i]);
            Group group = own.items[i];
            if (tree == 0)
                VEC_PUSH(arena, &model.groups,
                         (Group){group.size, group.row,
                                 ARENA_ARRAY(arena, Leaf, count * group.size), NULL});
            if (group.size != model.groups.items[i].size)
                return NULL;
            for (unsigned k = 0; k < group.size; k++)
                model.groups.items[i].leaves[tree * group.size + k] = group.leaves[k];
        }
    }
    VEC_FOR (group, &model.groups) {
        group->node = graph_bundle_leaves(graph, group->leaves, count * group->size, model.type);
        if (!group->node || group->node->traits & (NODE_IN_TURN | NODE_SCANS) ||
            (group->node->kind == NODE_SCALARS && group->size >= LEAST_BATCH_GROUP))
            return NULL;
        model.traits |= group->node->traits & NODE_GUARDED;
    }
    Node *plain = count >= LEAST_STENCIL_TREES ? leaf_by_leaf(graph, &model) : NULL;
    return plain ? plain : graph_node(graph, model);
}
