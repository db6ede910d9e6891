/* The semi-NCA algorithm. The simpler iterative one is quadratic on a long `&&` chain. */
#include "ir/dominators.h"

/* A block in the depth-first walk. Vertices are numbered in preorder from 1; 0 is none. */
typedef struct {
    IrBlock *block;
    uint32_t targets_seen;
    uint32_t parent;   /* in the walk, and later in the dominator tree */
    uint32_t semi;     /* the semidominator */
    uint32_t ancestor; /* `parent`, with paths compressed */
    uint32_t least;    /* the least semidominator on the path up to `ancestor` */
} Vertex;

typedef struct {
    Vertex *vertices;
    uint32_t *numbers; /* by block id */
    uint32_t *path;
    uint32_t count;
} Walk;

static uint32_t discover(Walk *walk, IrBlock *block, uint32_t parent)
{
    uint32_t number = walk->numbers[block->id] = ++walk->count;
    walk->vertices[number] = (Vertex){block, 0, parent, number, parent, number};
    return number;
}

/* Targets are taken last to first, so that a branch's first target comes first in the reverse. */
static IrBlocks walk_in_postorder(Arena *arena, Walk *walk, IrBlock *entry)
{
    IrBlocks order = {0};
    for (uint32_t at = discover(walk, entry, 0); at;) {
        Vertex *vertex = &walk->vertices[at];
        const IrValue *branch = vertex->block->last;
        if (vertex->targets_seen == branch->block_count) {
            VEC_PUSH(arena, &order, vertex->block);
            at = vertex->parent;
            continue;
        }
        IrBlock *target = branch->blocks[branch->block_count - ++vertex->targets_seen];
        if (!walk->numbers[target->id])
            at = discover(walk, target, at);
    }
    return order;
}

/* The least semidominator among `from` and those of its ancestors that are numbered above
 * `limit`. */
static uint32_t least_above(Walk *walk, uint32_t from, uint32_t limit)
{
    Vertex *vertices = walk->vertices;
    uint32_t depth = 0;
    for (uint32_t at = from; vertices[at].ancestor > limit; at = vertices[at].ancestor)
        walk->path[depth++] = at;
    while (depth > 0) {
        Vertex *vertex = &vertices[walk->path[--depth]];
        const Vertex *ancestor = &vertices[vertex->ancestor];
        if (ancestor->least < vertex->least)
            vertex->least = ancestor->least;
        vertex->ancestor = ancestor->ancestor;
    }
    return vertices[from].least;
}

static void find_parents(Walk *walk)
{
    for (uint32_t at = walk->count; at > 1; at--) {
        Vertex *vertex = &walk->vertices[at];
        VEC_FOR (pred, &vertex->block->preds) {
            uint32_t from = walk->numbers[(*pred)->id];
            uint32_t candidate = from > at ? least_above(walk, from, at) : from;
            if (from && candidate < vertex->semi)
                vertex->semi = candidate;
        }
        vertex->least = vertex->semi;
    }
    for (uint32_t at = 2; at <= walk->count; at++) {
        Vertex *vertex = &walk->vertices[at];
        while (vertex->parent > vertex->semi)
            vertex->parent = walk->vertices[vertex->parent].parent;
    }
}

/* A dominator comes before what it dominates in `order`, so neither pass needs a stack. */
static void number_subtrees(IrDominators *tree)
{
    for (uint32_t i = tree->order.count; i-- > 0;) {
        IrDominatorNode *node = &tree->nodes[tree->order.items[i]->id];
        node->count++;
        if (node->parent)
            tree->nodes[node->parent->id].count += node->count;
    }
    VEC_FOR (block, &tree->order) {
        const IrDominatorNode *node = &tree->nodes[(*block)->id];
        uint32_t next = node->first + 1;
        VEC_FOR (child, &node->children) {
            tree->nodes[(*child)->id].first = next;
            next += tree->nodes[(*child)->id].count;
        }
    }
}

IrDominators ir_find_dominators(Arena *arena, IrFunction *function)
{
    uint32_t count = function->block_count;
    Walk walk = {ARENA_ARRAY(arena, Vertex, count + 1), ARENA_ARRAY(arena, uint32_t, count),
                 ARENA_ARRAY(arena, uint32_t, count), 0};
    ir_find_preds(function);
    IrBlocks postorder = walk_in_postorder(arena, &walk, function->first);
    find_parents(&walk);

    IrDominators tree = {.nodes = ARENA_ARRAY(arena, IrDominatorNode, count)};
    while (postorder.count > 0) {
        IrBlock *block = VEC_POP(&postorder);
        IrDominatorNode *node = &tree.nodes[block->id];
        node->position = tree.order.count;
        node->parent = walk.vertices[walk.vertices[walk.numbers[block->id]].parent].block;
        VEC_PUSH(arena, &tree.order, block);
        if (node->parent)
            VEC_PUSH(arena, &tree.nodes[node->parent->id].children, block);
    }
    number_subtrees(&tree);
    return tree;
}

void ir_remove_unreachable(IrFunction *function, const IrDominators *tree)
{
    IR_FOR_BLOCKS (block, function) {
        if (ir_is_reachable(tree, block))
            continue;
        for (uint32_t i = 0; i < block->last->block_count; i++)
            ir_move_phi_source(block->last->blocks[i], block, NULL);
        ir_remove_block(block);
    }
}
