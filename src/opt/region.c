/* The blocks move to the region's head in reverse postorder. Each has a predicate, the `or` of the
 * edges that lead to it; an edge has that of its block `and` its branch's condition. A phi becomes
 * selects on its edges. */
#include "opt/region.h"

#include "analysis/loops.h"
#include "opt/speculate.h"
#include "target/costs.h"

enum { MOST_BLOCKS = 32, MOST_EDGES = 2 * MOST_BLOCKS };

typedef struct {
    IrBlock *from, *to;
    IrValue *taken; /* NULL until `from` is in the head */
} Edge;

typedef struct {
    const Loops *loops;
    Speculator *speculator;
    IrBlock *blocks[MOST_BLOCKS]; /* the head first */
    Edge edges[MOST_EDGES];
    unsigned block_count, edge_count;
    IrBlock *join;
} Region;

static uint32_t position(const Region *r, const IrBlock *block)
{
    return r->loops->dominators.nodes[block->id].position;
}

/* False if it has an edge that leads back, or into or out of a loop. */
static bool add_block(Region *r, IrBlock *block)
{
    const IrValue *branch = block->last;
    if (r->block_count == MOST_BLOCKS || (branch->op != IR_BR && branch->op != IR_CONDBR) ||
        (branch->op == IR_CONDBR && branch->blocks[0] == branch->blocks[1]))
        return false;
    r->blocks[r->block_count++] = block;
    for (uint32_t i = 0; i < branch->block_count; i++) {
        IrBlock *to = branch->blocks[i];
        if (position(r, to) <= position(r, block) ||
            loop_of(r->loops, to) != loop_of(r->loops, block))
            return false;
        r->edges[r->edge_count++] = (Edge){block, to, NULL};
    }
    return true;
}

/* Takes in the earliest block that an edge leads to, until all the open edges lead to one. */
static bool find_region(Region *r, IrBlock *head)
{
    for (IrBlock *next = head; add_block(r, next);) {
        uint32_t done = position(r, next);
        unsigned open = 0, arrivals = 0;
        next = NULL;
        for (const Edge *edge = r->edges; edge < r->edges + r->edge_count; edge++) {
            if (position(r, edge->to) <= done)
                continue;
            open++;
            if (!next || position(r, edge->to) < position(r, next)) {
                next = edge->to;
                arrivals = 0;
            }
            arrivals += edge->to == next;
        }
        r->join = next;
        if (!next || arrivals == open)
            return next != NULL;
        if (arrivals != next->preds.count)
            return false;
    }
    return false;
}

static unsigned cost_of_phis(const IrBlock *block)
{
    unsigned cost = 0;
    IR_FOR_PHIS (phi, block)
        cost += ir_is_vector(phi->type) ? SPECULATE_NEVER : 1;
    return cost < SPECULATE_NEVER ? cost : SPECULATE_NEVER;
}

static bool is_affordable(const Region *r)
{
    const CostTable *costs = costs_or_general(r->join->function->module->costs);
    unsigned cost = r->edge_count + cost_of_phis(r->join);
    for (unsigned i = 1; i < r->block_count; i++)
        cost +=
            cost_of_phis(r->blocks[i]) + speculate_cost(r->speculator, r->blocks[i], NULL, r->join);
    return cost <= 2 * costs->branches.vector_budget;
}

/* The `or` of the edges to `block`; with a phi, of those on which that gets `value`. */
static IrValue *arrives(const Region *r, IrBuilder *b, const IrBlock *block, const IrValue *phi,
                        const IrValue *value)
{
    IrValue *any = NULL;
    for (const Edge *edge = r->edges; edge < r->edges + r->edge_count; edge++)
        if (edge->to == block && (!phi || ir_phi_value(phi, edge->from) == value))
            any = any ? ir_binary(b, IR_OR, any, edge->taken) : edge->taken;
    return any;
}

/* The oldest value is what is left if no select takes another, so that an accumulator that some
 * paths leave alone gets conditional updates. */
static IrValue *select_for(const Region *r, IrBuilder *b, const IrValue *phi)
{
    IrValue *values[MOST_EDGES];
    unsigned count = 0;
    for (const Edge *edge = r->edges; edge < r->edges + r->edge_count; edge++) {
        IrValue *value = edge->to == phi->block ? ir_phi_value(phi, edge->from) : NULL;
        for (unsigned i = 0; i < count; i++)
            value = values[i] == value ? NULL : value;
        if (!value)
            continue;
        values[count] = value;
        if (value->op == IR_PHI && value->block) {
            values[count] = values[0];
            values[0] = value;
        }
        count++;
    }
    IrValue *result = NULL;
    for (unsigned i = 0; i < count; i++)
        result = result ? ir_select(b, arrives(r, b, phi->block, phi, values[i]), values[i], result)
                        : values[i];
    return result;
}

/* `predicate` is NULL for the head. */
static void take_edges(Region *r, IrBuilder *b, const IrBlock *block, IrValue *predicate)
{
    const IrValue *branch = block->last;
    for (Edge *edge = r->edges; edge < r->edges + r->edge_count; edge++) {
        if (edge->from != block)
            continue;
        edge->taken = predicate;
        if (branch->op == IR_BR)
            continue;
        IrValue *own =
            ir_binary_const(b, IR_XOR, branch->operands[0], edge->to != branch->blocks[0]);
        edge->taken = predicate ? ir_binary(b, IR_AND, predicate, own) : own;
    }
}

static void convert(Region *r)
{
    IrBlock *head = r->blocks[0];
    IrBuilder b = ir_builder_before(head->last);
    take_edges(r, &b, head, NULL);
    for (unsigned i = 1; i < r->block_count; i++) {
        IrBlock *block = r->blocks[i];
        IrValue *predicate = arrives(r, &b, block, NULL, NULL);
        IR_FOR_PHIS (phi, block)
            ir_replace(phi, select_for(r, &b, phi));
        speculate_block(r->speculator, block, predicate);
        take_edges(r, &b, block, predicate);
    }
    IR_FOR_PHIS (phi, r->join) {
        IrValue *value = select_for(r, &b, phi);
        PhiIndex index = {0};
        for (const Edge *edge = r->edges; edge < r->edges + r->edge_count; edge++)
            if (edge->to == r->join)
                edit_phi_take(&index, phi, edge->from);
        ir_phi_add(phi, value, head);
    }
    for (unsigned i = 1; i < r->block_count; i++)
        ir_remove_block(r->blocks[i]);
    edit_jump(head, r->join);
}

bool region_convert(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    const Loops *loops = loop_find(scratch, function);
    if (!loops->all.count)
        return false;
    Speculator *speculator = speculate_new(function, &loops->dominators, true);
    bool *is_gone = ARENA_ARRAY(scratch, bool, function->block_count), changed = false;
    IrBlocks preorder = edit_preorder(scratch, &loops->dominators);
    VEC_FOR (head, &preorder) {
        Region r = {.loops = loops, .speculator = speculator};
        if (is_gone[(*head)->id])
            continue;
        speculate_enter(speculator, *head);
        if (!loop_of(loops, *head) || (*head)->last->op != IR_CONDBR || !find_region(&r, *head) ||
            !is_affordable(&r))
            continue;
        convert(&r);
        for (unsigned i = 1; i < r.block_count; i++)
            is_gone[r.blocks[i]->id] = true;
        changed = true;
    }
    ir_apply_replacements(function);
    return changed;
}
