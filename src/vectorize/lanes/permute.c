/* Lanes that are computed once, in a layer, and permuted for each user. A layer may lie in its
 * vectors in any order. Orders are chosen from the loads upwards: each layer takes the one in which
 * its operands are cheapest to fetch, so a transposition dissolves into the butterflies around it
 * and nothing is put back in place until it is stored. */
#include "vectorize/lanes/widen.h"

#include <stdlib.h>
#include <string.h>

enum { GUIDE_SEARCH = 64, WORD_BYTES = 4 };

/* A layer in vectors. */
typedef struct {
    IrValue **vectors;
    unsigned lanes;
    unsigned *places; /* by member: its vector times `lanes`, plus its lane */
} Laid;

typedef struct {
    IrValue *vector; /* NULL for a lane that may hold anything */
    unsigned lane;
} Pick;

Node *graph_permute(Graph *graph, IrValue *const *values, unsigned count, IrType type)
{
    Node model = {.kind = NODE_PERMUTE, .type = type, .count = count};
    model.members = (IrValue **)values;
    for (unsigned i = 0; i < count; i++)
        if (!graph_layer_of(graph, values[i]))
            return NULL;
    return graph_node(graph, model);
}

static unsigned register_lanes(const Graph *graph, IrType type)
{
    return graph->plan->width / ir_bits(type);
}

static const Laid *lay_out(const Chunk *user, uint32_t layer, IrType type)
{
    Graph *graph = user->graph;
    Arena *arena = graph->survey->arena;
    uint32_t key[] = {layer, type};
    Laid *laid = map_get(&graph->laid, key, sizeof key);
    if (laid)
        return laid;
    unsigned count = graph->survey->layers.items[layer - 1].count;
    unsigned lanes = power_of_two_above(count < 2 ? 2 : count), most = register_lanes(graph, type);
    Node *node = graph_narrow(graph, graph->layers[layer - 1], type);
    const int *order = lane_order(user, node, count);
    laid = ARENA_NEW(arena, Laid);
    laid->lanes = lanes = lanes < most ? lanes : most;
    laid->vectors = ARENA_ARRAY(arena, IrValue *, count / lanes + 1);
    laid->places = ARENA_ARRAY(arena, unsigned, count);
    for (unsigned first = 0; first < count; first += lanes) {
        Chunk chunk = {.graph = graph, .b = user->b, .period = count, .lanes = lanes};
        for (unsigned i = 0; i < lanes; i++) {
            chunk.elements[i] = first + i < count ? order[first + i] : -1;
            chunk.on |= (uint64_t)(first + i < count) << i;
        }
        chunk_zip(&chunk, node);
        for (unsigned i = 0; i < lanes; i++)
            if (chunk.elements[i] >= 0)
                laid->places[chunk.elements[i]] = first + i;
        laid->vectors[first / lanes] = widen(&chunk, node);
    }
    return *map_slot(arena, &graph->laid, key, sizeof key) = laid;
}

/* The same lanes in a wider type, if its layer has been computed only in that. */
static const Node *as_laid(Graph *graph, const Node *permute)
{
    uint32_t key[] = {survey_facts(graph->survey, permute->members[0])->layer, permute->type};
    for (; ir_is_int(permute->type) && key[1] <= permute->members[0]->type; key[1]++)
        if (map_get(&graph->laid, key, sizeof key))
            return graph_permute(graph, permute->members, permute->count, (IrType)key[1]);
    return permute;
}

static Pick locate(const Chunk *chunk, const Node *permute, int element)
{
    if (element < 0)
        return (Pick){0};
    const Facts *facts =
        survey_facts(chunk->graph->survey, permute->members[(unsigned)element % permute->count]);
    const Laid *laid = lay_out(chunk, facts->layer, permute->type);
    unsigned place = laid->places[facts->member];
    return (Pick){laid->vectors[place / laid->lanes], place % laid->lanes};
}

/* How half of the lanes of each of two vectors go into one: `unit` lanes from each in turn. */
static unsigned zipped(unsigned index, unsigned side, unsigned unit)
{
    return 2 * (index & -unit) + side * unit + (index & (unit - 1));
}

/* The unit in which every target has a quick way to part lanes that lie `distance` apart. */
static unsigned parting_unit(IrType type, unsigned distance)
{
    unsigned size = ir_size(ir_element(type)), lanes = ir_lanes(type), block = LANE_BLOCK / size;
    if (distance * size < WORD_BYTES)
        return distance;
    return (distance < block && block < lanes ? block : lanes) / 2;
}

/* Choosing an order */

/* The first nodes of one kind that another is computed from. */
typedef struct {
    NodeKind kind;
    const Node *nodes[2];
    unsigned count, visits;
} Guides;

static void find_guides(Guides *guides, const Node *node)
{
    if (guides->count == COUNT_OF(guides->nodes) || guides->visits++ > GUIDE_SEARCH)
        return;
    if (node->kind == guides->kind && node->count > 1 && node != guides->nodes[0])
        guides->nodes[guides->count++] = node;
    for (unsigned i = 0; i < COUNT_OF(node->in) && node->in[i]; i++)
        find_guides(guides, node->in[i]);
}

/* An element, and where the earlier and the later of its operands are. */
typedef struct {
    int element;
    Pick picks[2];
} Source;

static int compare_picks(Pick x, Pick y)
{
    if (x.vector != y.vector)
        return x.vector->id < y.vector->id ? -1 : 1;
    return (x.lane > y.lane) - (x.lane < y.lane);
}

static int by_source(const void *left, const void *right)
{
    const Source *x = left, *y = right;
    int order = compare_picks(x->picks[0], y->picks[0]);
    order = order ? order : compare_picks(x->picks[1], y->picks[1]);
    return order ? order : x->element - y->element;
}

/* Where each half of a vector pairs up the lanes of one source, the halves are interleaved. */
static void interleave_halves(const Source *sources, unsigned lanes, int *order)
{
    unsigned half = lanes / 2, distance = sources->picks[0].lane ^ sources->picks[1].lane;
    IrType type = sources->picks[0].vector->type;
    if (ir_lanes(type) != lanes || !distance || distance & (distance - 1) ||
        sources[0].picks[0].vector == sources[half].picks[0].vector)
        return;
    for (unsigned i = 0; i < lanes; i++)
        if (sources[i].picks[1].vector != sources[i & half].picks[0].vector)
            return;
    for (unsigned i = 0; i < lanes; i++)
        order[zipped(i & (half - 1), i >= half, parting_unit(type, distance))] = sources[i].element;
}

int *lane_order(const Chunk *chunk, const Node *node, unsigned count)
{
    Arena *arena = chunk->graph->survey->arena;
    int *order = ARENA_ARRAY(arena, int, count);
    Guides guides = {.kind = NODE_PERMUTE};
    find_guides(&guides, node);
    for (unsigned i = 0; i < count; i++)
        order[i] = (int)i;
    if (!guides.count)
        return order;
    Source *sources = ARENA_ARRAY(arena, Source, count);
    for (unsigned i = 0; i < guides.count; i++)
        guides.nodes[i] = as_laid(chunk->graph, guides.nodes[i]);
    for (int i = 0; i < (int)count; i++) {
        Pick x = locate(chunk, guides.nodes[0], i);
        Pick y = locate(chunk, guides.nodes[guides.count - 1], i);
        sources[i] = compare_picks(x, y) <= 0 ? (Source){i, {x, y}} : (Source){i, {y, x}};
    }
    qsort(sources, count, sizeof *sources, by_source);
    for (unsigned i = 0; i < count; i++)
        order[i] = sources[i].element;
    unsigned lanes = ir_lanes(sources->picks[0].vector->type);
    for (unsigned first = 0; first + lanes <= count; first += lanes)
        interleave_halves(sources + first, lanes, order + first);
    return order;
}

void chunk_zip(Chunk *chunk, const Node *node)
{
    Guides guides = {.kind = NODE_LOAD};
    find_guides(&guides, node);
    const Node *load = guides.nodes[0];
    if (!load || chunk->lanes * ir_size(load->type) <= LANE_BLOCK ||
        chunk->elements[chunk->lanes - 1] < 0 || chunk->elements[1] < 0)
        return;
    const Graph *graph = chunk->graph;
    Address first = survey_address(graph->survey, load->members[chunk->elements[0]]);
    Address second = survey_address(graph->survey, load->members[chunk->elements[1]]);
    unsigned size = ir_size(load->type), most = register_lanes(graph, load->type);
    if (second.offset - first.offset != 2 * size || most * size <= LANE_BLOCK ||
        !graph_setting(graph, KNOB_ZIPPED))
        return;
    const Chunk before = *chunk;
    unsigned half = (chunk->lanes < most ? chunk->lanes : most) / 2;
    chunk->on = 0;
    for (unsigned i = 0; i < chunk->lanes; i++) {
        unsigned lane =
            (i & -(2 * half)) + zipped(i & (half - 1), !!(i & half), LANE_BLOCK / size / 2);
        chunk->elements[lane] = before.elements[i];
        chunk->on |= (before.on >> i & 1) << lane;
    }
}

/* Fetching lanes */

/* One vector in the making, from `count` others. */
typedef struct {
    IrBuilder *b;
    Pick picks[MAX_LANES];
    unsigned lanes;
    IrValue *sources[MAX_LANES];
    unsigned count;
} Fetch;

/* The wanted lanes of `x` and `y`, which may be NULL, are now where `picks` has put them. */
static IrValue *move_lanes(Fetch *f, IrValue *x, IrValue *y, unsigned lanes, const int *picks)
{
    IrValue *moved = ir_shuffle(f->b, x, y, lanes, picks);
    unsigned places[2 * MAX_LANES] = {0};
    for (unsigned i = 0; i < lanes; i++)
        if (picks[i] >= 0)
            places[picks[i]] = i;
    for (Pick *pick = f->picks; pick < f->picks + f->lanes; pick++)
        if (pick->vector && (pick->vector == x || pick->vector == y))
            *pick = (Pick){moved, places[pick->lane + (pick->vector == y) * ir_lanes(x->type)]};
    return moved;
}

static IrValue *concatenate(Fetch *f, IrValue *x, IrValue *y)
{
    int picks[MAX_LANES];
    for (int i = 0; i < MAX_LANES; i++)
        picks[i] = i;
    return move_lanes(f, x, y, 2 * ir_lanes(x->type), picks);
}

/* The lanes of `x` and `y` that are wanted, each in its final place. */
static IrValue *select_wanted(Fetch *f, IrValue *x, IrValue *y, unsigned lanes)
{
    int picks[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++) {
        Pick pick = i < f->lanes ? f->picks[i] : (Pick){0};
        bool is_own = pick.vector && (pick.vector == x || pick.vector == y);
        picks[i] = is_own ? (int)(pick.lane + (pick.vector == y) * ir_lanes(x->type)) : -1;
    }
    return move_lanes(f, x, y, lanes, picks);
}

/* Takes a whole half of each if it can, as a step of a transposition does. The vectors that want
 * the rest of that half then ask for the same shuffle, and share it. Neighbouring picks come from
 * one source in runs of `run`. */
static IrValue *merge(Fetch *f, IrValue *x, IrValue *y, unsigned run)
{
    unsigned lanes = ir_lanes(x->type), block = LANE_BLOCK / ir_size(ir_element(x->type));
    unsigned some = 0, all = lanes - 1;
    for (const Pick *pick = f->picks; pick < f->picks + f->lanes; pick++)
        if (pick->vector == x || pick->vector == y) {
            some |= pick->lane;
            all &= pick->lane;
        }
    unsigned settled = (all | ~some) & (lanes - 1), top = (block < lanes ? block : lanes) / 2;
    if (!settled)
        return select_wanted(f, x, y, lanes);
    unsigned bit = settled & top ? top : 1U << (31 - __builtin_clz(settled));
    unsigned unit = bit != top ? parting_unit(x->type, bit) : run < top ? run : top;
    int picks[MAX_LANES] = {0};
    for (unsigned i = 0; i < lanes; i++) {
        unsigned index = i & (lanes / 2 - 1), side = i >= lanes / 2;
        picks[zipped(index, side, unit)] = (int)(side * lanes + zipped(index, !!(all & bit), bit));
    }
    return move_lanes(f, x, y, lanes, picks);
}

static IrValue *fetch(Fetch *f, IrType element)
{
    unsigned widest = 0;
    for (const Pick *pick = f->picks; pick < f->picks + f->lanes; pick++) {
        unsigned at = 0;
        while (at < f->count && f->sources[at] != pick->vector)
            at++;
        if (!pick->vector || at < f->count)
            continue;
        f->sources[f->count++] = pick->vector;
        widest = ir_lanes(pick->vector->type) > widest ? ir_lanes(pick->vector->type) : widest;
    }
    if (!f->count)
        return ir_undef(f->b->function, ir_vector(element, f->lanes));
    for (unsigned i = 0; i < f->count; i++)
        while (ir_lanes(f->sources[i]->type) < widest)
            f->sources[i] = concatenate(f, f->sources[i], NULL);
    for (unsigned run = 1; f->count > 2; f->count = (f->count + 1) / 2) {
        while (run < f->lanes && f->picks[run].vector == f->picks[0].vector)
            run *= 2;
        for (unsigned i = 0; i < f->count; i += 2) {
            IrValue *x = f->sources[i], *y = i + 1 < f->count ? f->sources[i + 1] : NULL;
            f->sources[i / 2] = ir_lanes(x->type) < f->lanes ? concatenate(f, x, y)
                                : y                          ? merge(f, x, y, run)
                                                             : x;
        }
    }
    return select_wanted(f, f->sources[0], f->count > 1 ? f->sources[1] : NULL, f->lanes);
}

IrValue *widen_permute(Chunk *chunk, const Node *node)
{
    const Node *wider = as_laid(chunk->graph, node);
    if (wider != node)
        return ir_resize(chunk->b, node->type, widen_permute(chunk, wider), false);
    if (chunk->lanes == 1) {
        Pick pick = locate(chunk, node, chunk->elements[0]);
        return pick.vector ? ir_extract(chunk->b, pick.vector, pick.lane)
                           : ir_undef(chunk->b->function, node->type);
    }
    unsigned most = register_lanes(chunk->graph, node->type), count = 0;
    unsigned lanes = chunk->lanes < most ? chunk->lanes : most;
    IrValue *registers[MAX_LANES];
    int elements[MAX_LANES];
    memcpy(elements, chunk->elements, sizeof elements);
    picks_fill(node->type, elements, chunk->lanes);
    for (unsigned first = 0; first < chunk->lanes; first += lanes) {
        Fetch f = {.b = chunk->b, .lanes = lanes};
        for (unsigned i = 0; i < lanes; i++)
            f.picks[i] = locate(chunk, node, elements[first + i]);
        registers[count++] = fetch(&f, node->type);
    }
    return vector_join(chunk->b, registers, count);
}
