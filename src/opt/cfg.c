/* Tidies the graph of blocks, in sweeps that each take linear time. A step may leave a phi with an
 * operand for an edge that is gone; the next sweep starts by dropping those. */
#include "opt/edit.h"
#include "opt/opt.h"

enum { MAX_SWEEPS = 32 };

typedef struct {
    IrFunction *function;
    Arena *scratch;
    IrDominators tree;
    PhiIndex phis;
} Graph;

/* The one block that `branch` can go to, or NULL. */
static IrBlock *only_target(const IrValue *branch)
{
    const IrValue *tested = branch->operands[0];
    if (tested->op == IR_CONST && branch->op == IR_CONDBR)
        return branch->blocks[tested->bits ? 0 : 1];
    for (uint32_t i = 1; i < branch->block_count; i++) {
        if (tested->op == IR_CONST && branch->operands[i] == tested)
            return branch->blocks[i];
        if (tested->op != IR_CONST && branch->blocks[i] != branch->blocks[0])
            return NULL;
    }
    return branch->blocks[0];
}

/* The code behind a check that turns out always to fail is not rare. */
static void warm_from(IrBlock *first)
{
    IrBlocks work = {0};
    VEC_PUSH(first->function->module->scratch, &work, first);
    while (work.count) {
        IrBlock *block = VEC_POP(&work);
        for (uint32_t i = 0; block->cold && i < block->last->block_count; i++)
            VEC_PUSH(first->function->module->scratch, &work, block->last->blocks[i]);
        block->cold = false;
    }
}

static bool fold_branches(IrFunction *function)
{
    bool changed = false;
    IR_FOR_BLOCKS (block, function) {
        if (block->last->op != IR_CONDBR && block->last->op != IR_SWITCH)
            continue;
        IrBlock *target = only_target(block->last);
        if (target)
            edit_jump(block, target);
        if (target && target->cold && !block->cold)
            warm_from(target);
        changed |= target != NULL;
    }
    return changed;
}

/* Leaves one operand for each predecessor, in their order. `from` is a work table, by block id. */
static void prune_phi(IrValue *phi, IrValue **from)
{
    for (uint32_t i = 0; i < phi->block_count; i++)
        from[phi->blocks[i]->id] = phi->operands[i];
    const IrBlocks *preds = &phi->block->preds;
    phi->operand_count = phi->block_count = preds->count;
    for (uint32_t i = 0; i < preds->count; i++) {
        phi->blocks[i] = preds->items[i];
        phi->operands[i] = from[preds->items[i]->id];
    }
}

static bool drop_unreachable(Graph *graph)
{
    IrFunction *function = graph->function;
    bool changed = false;
    graph->tree = ir_find_dominators(graph->scratch, function);
    IR_FOR_BLOCKS (block, function)
        if (!ir_is_reachable(&graph->tree, block)) {
            ir_remove_block(block);
            changed = true;
        }
    ir_find_preds(function);
    IrValue **from = ARENA_ARRAY(graph->scratch, IrValue *, function->block_count);
    IR_FOR_BLOCKS (block, function)
        IR_FOR_PHIS (phi, block) {
            prune_phi(phi, from);
            if (phi->operand_count == 1) {
                ir_replace(phi, phi->operands[0]);
                changed = true;
            }
        }
    if (changed)
        ir_apply_replacements(function);
    return changed;
}

/* Blocks are joined from the top down, so no instruction moves twice. */
static bool join_runs(Graph *graph)
{
    IrBlock **joined_to = ARENA_ARRAY(graph->scratch, IrBlock *, graph->function->block_count);
    bool changed = false;
    VEC_FOR (at, &graph->tree.order) {
        IrBlock *head = *at;
        while (!joined_to[head->id] && head->last->op == IR_BR &&
               head->last->blocks[0]->preds.count == 1) {
            IrBlock *tail = head->last->blocks[0];
            ir_remove(head->last);
            IR_FOR_VALUES (value, tail) {
                ir_remove(value);
                ir_insert(head, NULL, value);
            }
            ir_remove_block(tail);
            joined_to[tail->id] = head;
            changed = true;
        }
    }
    IR_FOR_BLOCKS (block, graph->function)
        IR_FOR_PHIS (phi, block)
            for (uint32_t i = 0; i < phi->block_count; i++)
                if (joined_to[phi->blocks[i]->id])
                    phi->blocks[i] = joined_to[phi->blocks[i]->id];
    return changed;
}

/* Marks the blocks that a later block branches back to. */
static bool *find_headers(const Graph *graph)
{
    const IrDominatorNode *nodes = graph->tree.nodes;
    bool *headers = ARENA_ARRAY(graph->scratch, bool, graph->function->block_count);
    IR_FOR_BLOCKS (block, graph->function)
        VEC_FOR (pred, &block->preds)
            headers[block->id] |= nodes[(*pred)->id].position >= nodes[block->id].position;
    return headers;
}

/* Where `via` sends what comes from `from`, if it does nothing else. That covers an empty block,
 * and the block that tests the result of `&&` or `||`. */
static IrBlock *passes_on_to(Graph *graph, const uint32_t *uses, IrBlock *from, IrBlock *via)
{
    IrValue *first = via->first, *branch = via->last;
    if (first->op == IR_BR)
        return first->blocks[0];
    if (first->op != IR_PHI || first->next != branch || branch->op != IR_CONDBR ||
        branch->operands[0] != first || uses[first->id] != 1)
        return NULL;
    const IrValue *known = edit_phi_value(&graph->phis, first, from);
    return known->op == IR_CONST ? branch->blocks[known->bits ? 0 : 1] : NULL;
}

/* A preheader stays, and so does a latch that gathers several edges. */
static bool shapes_loop(const Graph *graph, const IrBlock *via, const IrBlock *header)
{
    return via->preds.count > 1 || !ir_dominates(&graph->tree, header, via);
}

static bool shorten_edges(Graph *graph)
{
    const bool *headers = find_headers(graph);
    const uint32_t *uses = ir_count_uses(graph->scratch, graph->function);
    bool changed = false;
    /* From the bottom up, so that a run of empty blocks is passed in one sweep. */
    for (uint32_t at = graph->tree.order.count; at-- > 0;) {
        IrBlock *from = graph->tree.order.items[at];
        for (uint32_t i = 0; i < from->last->block_count; i++) {
            IrBlock *via = from->last->blocks[i];
            IrBlock *to = headers[via->id] ? NULL : passes_on_to(graph, uses, from, via);
            if (!to || (headers[to->id] && shapes_loop(graph, via, to)))
                continue;
            if (to->first->op == IR_PHI &&
                (from->last->op == IR_SWITCH || edit_branches_to(from, to)))
                continue;
            IR_FOR_PHIS (phi, to)
                edit_phi_add(&graph->phis, phi, edit_phi_value(&graph->phis, phi, via), from);
            from->last->blocks[i] = to;
            changed = true;
        }
    }
    return changed;
}

/* With one return, an early one is a branch like any other. */
static bool merge_returns(IrFunction *function)
{
    IrBlocks returning = {0};
    IR_FOR_BLOCKS (block, function)
        if (block->last->op == IR_RET)
            VEC_PUSH(function->module->scratch, &returning, block);
    if (returning.count < 2)
        return false;
    const IrValue *last = VEC_LAST(&returning)->last;
    IrBuilder b = {function, ir_new_block(function, NULL), NULL, last->loc};
    IrValue *result = last->operand_count ? ir_phi(b.block, last->operands[0]->type, b.loc) : NULL;
    ir_ret(&b, result);
    VEC_FOR (block, &returning) {
        if (result)
            ir_phi_add(result, (*block)->last->operands[0], *block);
        edit_jump(*block, b.block);
    }
    return true;
}

bool opt_simplify_cfg(IrFunction *function)
{
    if (function->first == function->last && function->first->last->block_count == 0)
        return false;
    Graph graph = {.function = function, .scratch = function->module->scratch};
    bool changed = merge_returns(function);
    for (unsigned sweep = 0;; sweep++) {
        bool folded = fold_branches(function);
        folded |= drop_unreachable(&graph);
        changed |= folded;
        if (sweep == MAX_SWEEPS || !(join_runs(&graph) || shorten_edges(&graph) || folded))
            return changed;
        changed = true;
    }
}
