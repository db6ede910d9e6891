/* Decides whether a nest can be tiled, and what its rows share. */
#include "vectorize/loop/tile.h"

enum {
    MOST_ACCESSES = 32,
    MOST_NODES = 48, /* in the leaf, which is emitted for every vector of every shape of tile */
    SPARE_REGISTERS = 2,
    LONGEST_TRIANGLE = 1 << 30 /* whose columns are compared in 32 bits */
};

const char TILE[] = "tile";

/* Whether the root only counts rows and loads. */
static bool is_perfect(const Tile *tile, const Level *lanes)
{
    const Level *root = nest_root(tile->nest);
    IR_FOR_PHIS (phi, root->loop->header)
        if (!induction_known(root->inductions, phi, &(Step){0}))
            return false;
    VEC_FOR (block, &root->loop->blocks)
        if ((*block)->last->op != IR_BR && *block != loop_of(root->loop->forest, *block)->latch)
            return false;
    return !root->may_break && !lanes->may_break &&
           (nest_is_counted(tile->nest, lanes) || tile->is_triangle) &&
           !loop_hands_on(root->loop) && !loop_hands_on(lanes->loop);
}

/* One end of the rows must stay in its column. */
static void find_triangle(Tile *tile, const Level *lanes)
{
    Slant slant = nest_slant(tile->nest, lanes);
    const Counter *counter = &lanes->inductions->counter;
    if (!slant.with)
        return;
    bool starts_alike = step_is_zero(*nest_steps(tile->nest, lanes, counter->value));
    tile->shift = starts_alike ? 0 : -slant.slope;
    tile->is_triangle =
        starts_alike ||
        (tile->shift > 0 && step_is_zero(*nest_steps(tile->nest, lanes, counter->bound)));
}

/* Whether it is the same in all rows of a column. */
static bool stays_put(const Tile *tile, IrValue *value)
{
    Step down, along = {0};
    if (!induction_step(nest_root(tile->nest)->inductions, value, &down) ||
        (tile->shift && !induction_step(tile->model->level->inductions, value, &along)))
        return false;
    along.scale = (int64_t)((uint64_t)along.scale * (uint64_t)tile->shift);
    return step_is_zero(along) ? step_is_zero(down) : step_equals(down, along);
}

typedef struct {
    Tile *tile;
    Map sorts;
    unsigned nodes;
} Sorter;

enum {
    SORT_KNOWN = 1 << 0,
    SORT_OWN = 1 << 1,    /* to one row */
    SORT_VECTOR = 1 << 2, /* it loads something else for each lane */
    SORT_TAKEN = 1 << 3,
};

static bool is_own(const Tile *tile, const Node *node)
{
    if (node->kind == NODE_OPERATION || node->kind == NODE_TABLE)
        return false;
    bool own = node->kind != NODE_LOAD && node->kind != NODE_SCALARS &&
               !(node->kind == NODE_INDUCTION && node->count);
    for (unsigned i = 0; !own && i < node->count; i++)
        own = !stays_put(tile, node->kind == NODE_LOAD ? node->members[i]->operands[0]
                                                       : node->members[i]);
    return own;
}

/* Finds the greatest nodes that are the same for all rows. A mask cannot be kept in memory. */
static uintptr_t sort(Sorter *s, Node *node)
{
    Arena *arena = s->tile->nest->arena;
    uintptr_t own = node ? (uintptr_t)map_get(&s->sorts, &node, sizeof node) : SORT_KNOWN;
    if (own)
        return own;
    s->nodes++;
    own = SORT_KNOWN | (is_own(s->tile, node) ? SORT_OWN : 0) |
          (node->kind == NODE_LOAD && !step_is_zero(node->step) ? SORT_VECTOR : 0);
    for (unsigned i = 0; i < COUNT_OF(node->in); i++)
        own |= sort(s, node->in[i]) & ~(uintptr_t)SORT_TAKEN;
    *map_slot(arena, &s->sorts, &node, sizeof node) = (void *)own;
    return own;
}

static void take_shared(Sorter *s, Node *node)
{
    uintptr_t own = sort(s, node);
    if (!(own & SORT_VECTOR) || own & SORT_TAKEN)
        return;
    *map_slot(s->tile->nest->arena, &s->sorts, &node, sizeof node) = (void *)(own | SORT_TAKEN);
    if (!(own & SORT_OWN) && node->type != IR_I1) {
        VEC_PUSH(s->tile->nest->arena, &s->tile->shared, node);
        return;
    }
    for (unsigned i = 0; i < COUNT_OF(node->in); i++)
        take_shared(s, node->in[i]);
}

/* Whether what a row computes for itself can have lanes switched off. */
static bool takes_masks(const Tile *tile, const Node *node, unsigned *budget)
{
    VEC_FOR (shared, &tile->shared)
        if (*shared == node)
            return true;
    if (!node || !(node->traits & (NODE_UNMASKED | NODE_SCATTERED | NODE_FROM_ZERO)))
        return true;
    bool takes = *budget && node->kind == NODE_OPERATION && !(ir_ops[node->op].traits & IR_TRAPS);
    for (unsigned i = 0; takes && i < COUNT_OF(node->in); i++) {
        *budget -= *budget > 0;
        takes = takes_masks(tile, node->in[i], budget);
    }
    return takes;
}

static bool masks_rows(const Tile *tile)
{
    unsigned budget = 4 * MOST_NODES;
    bool can = tile->packs;
    VEC_FOR (value, &tile->model->inner->leaf->values)
        can = can && takes_masks(tile, value->next, &budget) &&
              takes_masks(tile, value->start, &budget);
    VEC_FOR (output, &tile->model->outputs)
        can = can && takes_masks(tile, output->node, &budget) &&
              takes_masks(tile, output->guard, &budget);
    return can;
}

/* A tile does all its loads and then all its stores, and tiles go in any order. */
static bool is_legal(Tile *tile)
{
    const Nest *nest = tile->nest;
    VEC_FOR (a, &nest->accesses)
        VEC_FOR (b, &nest->accesses)
            if (!dependence_is_parallel(nest, a, b, 2, &tile->predicates) ||
                (a->writes && !b->writes && b->position > a->position &&
                 !dependence_is_apart(nest, a, b, tile->model->level, &tile->predicates)))
                return false;
    return true;
}

Tile *tile_find(Survey *survey, const Loop *loop, const Plan *plan, Attempt *attempt)
{
    if (loop->children.count != 1 || !loop->children.items[0]->children.count)
        return NULL;
    Tile *tile = ARENA_NEW(survey->arena, Tile);
    const Nest *nest = tile->nest = nest_analyse(survey->arena, survey->addresses, loop);
    if (nest->opaque || nest->accesses.count > MOST_ACCESSES)
        return NULL;
    find_triangle(tile, nest->levels.items[1]);
    if (!is_perfect(tile, nest->levels.items[1]))
        return NULL;
    Model *m = tile->model = model_of_level(survey, nest, nest->levels.items[1], plan, attempt);
    if (m->graph.refusal.code || !m->inner->is_chain || m->recurrences->all.count ||
        !m->outputs.count)
        return NULL;
    VEC_FOR (output, &m->outputs)
        if (output->form != OUTPUT_FILLS || output->stores.count > 1)
            return NULL;
    Sorter sorter = {tile, {0}, 0};
    VEC_FOR (value, &m->inner->leaf->values)
        take_shared(&sorter, value->next);
    tile->packs = m->inner->loops.count == 1;
    /* What lags behind would not outlast a block of the leaf's iterations. */
    VEC_FOR (node, &m->graph.inner)
        tile->packs &= (*node)->members[0]->op != IR_PHI;
    return tile->shared.count && sorter.nodes <= MOST_NODES &&
                   (!tile->is_triangle || masks_rows(tile)) && is_legal(tile) &&
                   predicates_no_wrap(&tile->predicates, nest)
               ? tile
               : NULL;
}

static unsigned tile_registers(const Tile *tile, IrType type)
{
    unsigned bits = tile->plan->target->vector_bits;
    return (ir_bits(type) * tile->lanes + bits - 1) / bits;
}

unsigned tile_rows(const Tile *tile, unsigned vectors)
{
    unsigned each = 0, used = SPARE_REGISTERS, all = tile->plan->target->vector_registers;
    VEC_FOR (value, &tile->model->inner->leaf->values)
        each += vectors * tile_registers(tile, value->phi->type);
    VEC_FOR (node, &tile->shared)
        used += vectors * tile_registers(tile, (*node)->type);
    unsigned rows = used < all && each ? (all - used) / each : 0;
    /* Even numbers leave less over. */
    return rows > MOST_TILE_ROWS ? MOST_TILE_ROWS : rows > 3 ? rows & ~1U : rows;
}

bool tile_plan(Tile *tile, const Plan *plan, Attempt *attempt)
{
    Model *m = tile->model;
    unsigned bits = 8;
    m->graph.plan = tile->plan = plan;
    m->graph.attempt = attempt;
    outer_take_plan(m, plan);
    VEC_FOR (value, &m->inner->leaf->values)
        bits = ir_bits(value->phi->type) > bits ? ir_bits(value->phi->type) : bits;
    tile->lanes = plan->width / bits;
    tile->masks = plan->target->mask_registers && !(m->traits & (NODE_UNMASKED | NODE_SCATTERED));
    VEC_FOR (output, &m->outputs)
        if (tile->is_triangle && !target_masks_loads(plan->target, output->node->type))
            return false;
    /* The last vector of a row must be in one tile with the one that it overlaps. */
    return tile->lanes > 1 && (tile->masks || plan->accumulators > 1) &&
           tile_rows(tile, plan->accumulators) > 1;
}

Predicates tile_predicates(const Tile *tile)
{
    const Model *m = tile->model;
    const TileTuning *tuning = &tile->plan->target->costs->tiles;
    Predicates all = {0};
    bool can = predicates_count(&all, tile->nest, nest_root(tile->nest),
                                m->traits & NODE_SCATTERED ? tuning->least_transposed_rows
                                                           : tuning->least_rows,
                                ALL_ITERATIONS) &&
               predicates_slanted_count(&all, tile->nest, m->level,
                                        tile->masks || tile->is_triangle ? 1 : tile->lanes,
                                        tile->is_triangle ? LONGEST_TRIANGLE : ALL_ITERATIONS) &&
               outer_limit_counts(m, tile->plan, NULL, &all);
    VEC_FOR (predicate, &tile->predicates)
        can = can && predicates_add(&all, tile->nest, *predicate);
    return can ? all : (Predicates){0};
}

Tile *tile_prepare(Survey *survey, const Loop *loop, const Plan *plan, Attempt *attempt)
{
    Tile *tile = tile_find(survey, loop, plan, attempt);
    return tile && tile_plan(tile, plan, attempt) && tile_predicates(tile).count ? tile : NULL;
}
