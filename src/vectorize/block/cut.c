/* Cuts the graph under a pack into layers. Bundling follows operands from the top, so it needs a
 * tree: in a butterfly, where each value feeds two lanes of the next stage, it would compute every
 * stage again for each user.
 *
 *     s = a + b, t = c + d                 {s, t} = {a, c} + {b, d}
 *     u = a - b, v = c - d        ->       {u, v} = {a, c} - {b, d}
 *     w = s + t, x = u + v                 {w, x} = permute{s, u} + permute{t, v}
 *
 * A value that several expressions use is cut off from them, and is then to them as a load is. Cut
 * values that are computed alike, and lie as many cuts below the roots, form a layer. A layer thus
 * uses only deeper ones. No operation changes or is regrouped, so any cut is correct. */
#include "vectorize/block/pack.h"

#include <stdlib.h>

/* Fewer values to a layer, on average, do not repay the permutes. */
enum { LEAST_MEAN_LAYER = 2, LEAST_CUTS = 4 };

typedef struct Vertex {
    IrValue *value;
    uint32_t position;
    const struct Vertex *owner; /* the root of the expression that it is part of */
    unsigned level;             /* the most cuts on any path from a root */
    bool is_cut, is_result;
    uint32_t likeness; /* equal for the members of one layer */
    Facts *facts;
    Address address; /* of its first load, unless it is computed from a layer */
} Vertex;

typedef VEC(Vertex *) Vertices;

typedef struct {
    const Survey *whole;
    const IrBlock *block;
    CutRule rule;
    Map by_id;
    Vertices vertices;
} Cutter;

/* NULL for a value that is no part of the graph. */
static Vertex *vertex_of(Cutter *c, IrValue *value)
{
    const Facts *facts = survey_facts(c->whole, value);
    if (value->block != c->block || !facts->loads[0])
        return NULL;
    void **slot = map_slot(c->whole->arena, &c->by_id, &value->id, sizeof value->id);
    if (!*slot) {
        Vertex *vertex = *slot = ARENA_NEW(c->whole->arena, Vertex);
        *vertex = (Vertex){.value = value, .position = facts->position};
        VEC_PUSH(c->whole->arena, &c->vertices, vertex);
    }
    return *slot;
}

static uint32_t operands_within(const IrValue *value)
{
    return is_lanewise(value) ? value->operand_count : 0;
}

static void add_root(Cutter *c, IrValue *value, bool is_result)
{
    Vertex *vertex = vertex_of(c, value);
    if (!vertex)
        return;
    vertex->owner = vertex;
    vertex->is_result |=
        is_result && value->type != IR_I1 && value->type != IR_PTR && ir_bits(value->type) <= 64;
    vertex->is_cut = vertex->is_result;
}

static void add_roots(Cutter *c, const Pack *pack)
{
    VEC_FOR (store, &pack->stores)
        add_root(c, (*store)->operands[1], true);
    VEC_FOR (tree, &pack->trees) {
        if ((*tree)->serial) {
            add_root(c, (*tree)->result, true);
            continue;
        }
        FOR_FIELDS (field, *tree)
            VEC_FOR (leaf, &field->leaves)
                for (unsigned i = 0; i <= leaf->is_product; i++)
                    add_root(c, leaf->is_product ? leaf->value->operands[i] : leaf->value, false);
    }
}

/* Masks do not shuffle, and a load is done again more cheaply than it is permuted. */
static bool may_cut(const IrValue *value)
{
    const IrValue *x = ir_ops[value->op].form == IR_FORM_CAST ? value->operands[0] : value;
    return value->type != IR_I1 && is_lanewise(value) && !is_load(x);
}

static bool has_like_operands(const Survey *survey, const IrValue *value)
{
    return operands_within(value) == 2 && value->operands[0] != value->operands[1] &&
           survey_facts(survey, value->operands[0])->shape ==
               survey_facts(survey, value->operands[1])->shape;
}

static int by_position(const void *left, const void *right)
{
    const Vertex *x = *(Vertex *const *)left, *y = *(Vertex *const *)right;
    return (x->position > y->position) - (x->position < y->position);
}

/* Users come before what they use. */
static void choose_cuts(Cutter *c)
{
    for (uint32_t i = c->vertices.count; i-- > 0;) {
        Vertex *user = c->vertices.items[i];
        bool halves = c->rule == CUT_HALVES && has_like_operands(c->whole, user->value);
        user->level += user->is_cut;
        for (uint32_t k = 0; k < operands_within(user->value); k++) {
            Vertex *x = vertex_of(c, user->value->operands[k]);
            if (!x)
                continue;
            bool is_square = k && user->value->operands[0] == x->value;
            bool parts =
                halves ||
                (x->owner && (x->owner != user->owner || (c->rule == CUT_REUSED && !is_square)));
            x->is_cut |= parts && may_cut(x->value);
            x->owner = parts ? x : user->owner;
            x->level = user->level > x->level ? user->level : x->level;
        }
    }
}

/* Gives each value its facts as they are with the cuts, and returns the cut ones. */
static Vertices revise_facts(const Cutter *c, Survey *cut)
{
    Vertices cuts = {0};
    Map numbers = {0};
    VEC_FOR (it, &c->vertices) {
        Vertex *vertex = *it;
        Facts *facts = vertex->facts = survey_revise(cut, vertex->value);
        if (!vertex->is_cut ||
            (c->rule == CUT_ABOVE_LOADS && !facts->is_layered && !vertex->is_result))
            continue;
        uint64_t key[] = {vertex->level, facts->shape, vertex->value->type};
        void **number = map_slot(cut->arena, &numbers, key, sizeof key);
        *number = *number ? *number : (void *)(uintptr_t)numbers.count;
        vertex->likeness = (uint32_t)(uintptr_t)*number;
        if (!facts->is_layered)
            vertex->address = survey_address(cut, facts->loads[0]);
        facts->shape = facts->loose_shape = vertex->value->type;
        facts->is_layered = true;
        VEC_PUSH(cut->arena, &cuts, vertex);
    }
    return cuts;
}

static int by_layer(const void *left, const void *right)
{
    const Vertex *x = *(Vertex *const *)left, *y = *(Vertex *const *)right;
    if (x->level != y->level)
        return x->level > y->level ? -1 : 1;
    if (x->likeness != y->likeness)
        return x->likeness < y->likeness ? -1 : 1;
    int order =
        x->address.origin && y->address.origin ? address_compare(x->address, y->address) : 0;
    return order ? order : by_position(left, right);
}

Survey *cut_into_layers(const Survey *survey, const Pack *pack, CutRule rule, uint32_t most_values)
{
    Cutter c = {survey, pack->place->block, .rule = rule};
    VEC_FOR (tree, &pack->trees)
        if ((*tree)->search)
            return NULL;
    add_roots(&c, pack);
    for (uint32_t next = 0; next < c.vertices.count; next++) {
        const IrValue *value = c.vertices.items[next]->value;
        if (next == most_values)
            return NULL;
        for (uint32_t i = 0; i < operands_within(value); i++)
            vertex_of(&c, value->operands[i]);
    }
    if (!c.vertices.items)
        return NULL;
    qsort(c.vertices.items, c.vertices.count, sizeof *c.vertices.items, by_position);
    choose_cuts(&c);
    Survey *cut = arena_copy(survey->arena, survey, sizeof *survey);
    Vertices cuts = revise_facts(&c, cut);
    if (cuts.count < LEAST_CUTS)
        return NULL;
    qsort(cuts.items, cuts.count, sizeof *cuts.items, by_layer);
    VEC_FOR (vertex, &cuts) {
        if (vertex == cuts.items || (*vertex)->likeness != vertex[-1]->likeness)
            VEC_PUSH(cut->arena, &cut->layers, (IrValues){0});
        (*vertex)->facts->layer = cut->layers.count;
        (*vertex)->facts->member = VEC_LAST(&cut->layers).count;
        VEC_PUSH(cut->arena, &VEC_LAST(&cut->layers), (*vertex)->value);
    }
    cut->cut_count = cuts.count;
    return cuts.count >= LEAST_MEAN_LAYER * cut->layers.count ? cut : NULL;
}
