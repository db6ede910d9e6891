/* Removes branches by two local rules, applied from the top down.
 *
 * Close: both sides of a branch reach the same block, directly or through one block each. Those
 * blocks move above the branch, and the phis where they meet become selects.
 *
 * Chain: one side is a block that branches again, and one of its sides reaches the block that the
 * first branch's other side reaches. The two branches become one, on the `and` or `or` of their
 * conditions. A run of `&&` terms or of early exits thus shrinks to a branch that can be closed,
 * and each instruction in it moves once, under its whole path condition. A loop's exits are never
 * chained, so that its counted test stays apart from the others.
 *
 * What these rules leave is for region.c. */
#include "analysis/loops.h"
#include "opt/opt.h"
#include "opt/region.h"
#include "opt/speculate.h"
#include "target/costs.h"

enum { MAX_SWEEPS = 16, REBASE_DEPTH = 3 };

/* One side of a branch. */
typedef struct {
    IrBlock *block; /* NULL if the branch goes straight to `to` */
    IrBlock *from, *to;
} Arm;

/* A way out of a chain: where `condition` picks `side`, a phi gets `value`. */
typedef struct Exit {
    IrValue *condition;
    unsigned side;
    IrValue *value;
    const struct Exit *earlier;
} Exit;

/* What a phi gets from the chain that is being joined. */
typedef struct {
    IrValue *merged;   /* for all the exits so far */
    const Exit *exits; /* the latest first; where the chain goes on, `merged` has its value */
    bool accumulates;  /* some exit's value was computed from that of the one before */
} Merge;

typedef struct {
    bool guard_loads;
    const Loops *loops;
    Speculator *speculator;
    uint32_t *pred_counts; /* by block id; 0 once a block is gone */
    Merge *merges;         /* by the id of a phi */
    PhiIndex phis;
    IrBlock *head;
    unsigned spent; /* on the head so far, in scalar code */
} Converter;

static bool has_one_way_in(const Converter *c, const IrBlock *block)
{
    return c->pred_counts[block->id] == 1 && block->first->op != IR_PHI;
}

static Arm arm_of(const Converter *c, IrBlock *block, unsigned side)
{
    IrBlock *target = block->last->blocks[side];
    if (has_one_way_in(c, target) && target->last->op == IR_BR)
        return (Arm){target, target, target->last->blocks[0]};
    return (Arm){NULL, block, target};
}

static unsigned arm_cost(Converter *c, Arm arm, const IrBlock *instead, const IrBlock *afterwards)
{
    return arm.block ? speculate_cost(c->speculator, arm.block, instead, afterwards) : 0;
}

static unsigned count_selects(Converter *c, Arm one, Arm other)
{
    unsigned count = 0;
    IR_FOR_PHIS (phi, one.to)
        if (edit_phi_value(&c->phis, phi, one.from) != edit_phi_value(&c->phis, phi, other.from))
            count += ir_is_vector(phi->type) ? SPECULATE_NEVER : 1;
    return count;
}

static const BranchTuning *tuning_of(const IrFunction *function)
{
    return &costs_or_general(function->module->costs)->branches;
}

static bool afford(Converter *c, unsigned cost)
{
    const BranchTuning *tuning = tuning_of(c->head->function);
    if (c->guard_loads)
        return cost <= tuning->vector_budget;
    if (c->spent + cost > tuning->scalar_budget)
        return false;
    c->spent += cost;
    return true;
}

/* The condition under which `branch` takes `side`, computed at the end of the head. */
static IrValue *condition_for(const Converter *c, const IrValue *branch, unsigned side)
{
    IrBuilder b = ir_builder_before(c->head->last);
    return side == 0 ? branch->operands[0] : ir_binary_const(&b, IR_XOR, branch->operands[0], 1);
}

static void absorb(Converter *c, IrBlock *block, IrValue *condition)
{
    speculate_block(c->speculator, block, condition);
    c->pred_counts[block->id] = 0;
    ir_remove_block(block);
}

/* `value`, computed from `merged` where it used `original`. A sum that `break` may cut short is
 * then one chain of conditional updates, and not a choice among its partial sums. */
static IrValue *rebase(IrBuilder *b, IrValue *value, const IrValue *original, IrValue *merged,
                       unsigned depth)
{
    value = ir_resolve(value);
    if (value == original)
        return merged;
    if (depth == 0 || !edit_is_movable(value))
        return value;
    IrValue *copy = NULL;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *operand = rebase(b, value->operands[i], original, merged, depth - 1);
        if (operand == ir_resolve(value->operands[i]))
            continue;
        if (!copy)
            copy = ir_copy_value(b->function, value);
        copy->operands[i] = operand;
    }
    if (!copy)
        return value;
    copy->flags &= ~(unsigned)IR_NSW;
    ir_insert(b->block, b->before, copy);
    return copy;
}

static IrValue *take_exit(IrBuilder *b, Exit exit, IrValue *otherwise)
{
    return exit.side == 0 ? ir_select(b, exit.condition, exit.value, otherwise)
                          : ir_select(b, exit.condition, otherwise, exit.value);
}

static const Exit *add_exit(const IrBuilder *b, Exit exit, const Exit *earlier)
{
    exit.earlier = earlier;
    return arena_copy(b->function->module->scratch, &exit, sizeof exit);
}

/* Chooses between the head's exit and the one after it, which has no condition if it is the last.
 * Unless they accumulate, a finished chain's values are nested as an `else if` would have them. */
static IrValue *merge_exits(IrBuilder *b, Merge *merge, Exit first, Exit second)
{
    IrValue *onward = second.value;
    if (first.value == second.value)
        return first.value;
    if (merge->merged != first.value)
        *merge = (Merge){.exits = add_exit(b, first, NULL)};
    else if (merge->exits->value->block && merge->exits->value != second.value)
        onward = rebase(b, onward, merge->exits->value, merge->merged, REBASE_DEPTH);
    merge->accumulates |= onward != second.value;

    if (!second.condition && !merge->accumulates) {
        for (const Exit *exit = merge->exits; exit; exit = exit->earlier)
            onward = take_exit(b, *exit, onward);
        return onward;
    }
    merge->exits = add_exit(b, second, merge->exits);
    return merge->merged = take_exit(b, first, onward);
}

/* Makes one edge from the head of two that meet: `early`, on `side` of the head's branch, and
 * `late`, which is taken as `second` says. */
static void merge_edges(Converter *c, Arm early, unsigned side, Arm late, Exit second)
{
    IrBuilder b = ir_builder_before(c->head->last);
    IR_FOR_PHIS (phi, early.to) {
        Exit first = {b.before->operands[0], side, edit_phi_take(&c->phis, phi, early.from), NULL};
        second.value = edit_phi_take(&c->phis, phi, late.from);
        edit_phi_add(&c->phis, phi, merge_exits(&b, &c->merges[phi->id], first, second), c->head);
    }
    c->pred_counts[early.to->id]--;
}

static bool close_branch(Converter *c)
{
    IrBlock *head = c->head;
    Arm arms[] = {arm_of(c, head, 0), arm_of(c, head, 1)};
    IrBlock *join = arms[0].to;
    if (join != arms[1].to || arms[0].from == arms[1].from)
        return false;
    /* Past a back edge, the same address means another place. */
    const IrBlock *afterwards = ir_dominates(&c->loops->dominators, join, head) ? NULL : join;
    if (!afford(c, arm_cost(c, arms[0], arms[1].block, afterwards) +
                       arm_cost(c, arms[1], arms[0].block, afterwards) +
                       count_selects(c, arms[0], arms[1])))
        return false;
    if (arms[0].block && arms[1].block)
        speculate_shared_calls(c->speculator, arms[0].block, arms[1].block);
    for (unsigned side = 0; side < 2; side++)
        if (arms[side].block)
            absorb(c, arms[side].block, condition_for(c, head->last, side));
    unsigned direct = arms[1].from == head;
    merge_edges(c, arms[direct], direct, arms[!direct], (Exit){0});
    edit_jump(head, join);
    return true;
}

/* The head branches to `next` on `side`, and `next` on `exit_side` to where the head's other side
 * leads. */
typedef struct {
    IrBlock *next;
    unsigned side, exit_side;
    Arm first_exit, second_exit;
} Link;

static bool find_link(const Converter *c, unsigned side, Link *link)
{
    IrBlock *next = c->head->last->blocks[side];
    const Loop *loop = loop_of(c->loops, c->head);
    if (!has_one_way_in(c, next) || next->last->op != IR_CONDBR || loop_of(c->loops, next) != loop)
        return false;
    Arm first = arm_of(c, c->head, !side);
    if (loop && (first.to == loop->header || !loop_contains(loop, first.to)))
        return false;
    unsigned exit_side = next->last->blocks[1] == first.to || arm_of(c, next, 0).to != first.to;
    *link = (Link){next, side, exit_side, first, arm_of(c, next, exit_side)};
    return link->second_exit.to == first.to && next->last->blocks[!exit_side] != first.to;
}

static void join_branches(Converter *c, Link link)
{
    IrBlock *head = c->head;
    IrValue *first = head->last, *second = link.next->last;
    IrBuilder b = ir_builder_before(first);
    IrValue *leaves = condition_for(c, first, !link.side);
    IrValue *continues = condition_for(c, first, link.side);
    if (link.first_exit.block)
        absorb(c, link.first_exit.block, leaves);
    absorb(c, link.next, continues);
    if (link.second_exit.block)
        absorb(c, link.second_exit.block,
               ir_binary(&b, IR_AND, continues, condition_for(c, second, link.exit_side)));
    merge_edges(c, link.first_exit, !link.side, link.second_exit,
                (Exit){.condition = second->operands[0], .side = link.exit_side});

    IR_FOR_PHIS (phi, second->blocks[!link.exit_side])
        edit_phi_add(&c->phis, phi, edit_phi_take(&c->phis, phi, link.next), head);
    second->operands[0] = link.exit_side == 0
                              ? ir_binary(&b, IR_OR, leaves, second->operands[0])
                              : ir_binary(&b, IR_AND, continues, second->operands[0]);
    second->blocks[link.exit_side] = link.first_exit.to;
    edit_move(second, first);
    ir_remove(first);
}

static bool chain_branch(Converter *c, unsigned side)
{
    Link link;
    if (!find_link(c, side, &link))
        return false;
    unsigned selects = count_selects(c, link.first_exit, link.second_exit);
    /* In scalar code the second test is often skipped, so a select for it would be a loss. */
    if (!c->guard_loads && selects > 0)
        return false;
    if (!afford(c, 1 + selects + speculate_cost(c->speculator, link.next, NULL, NULL) +
                       arm_cost(c, link.first_exit, NULL, NULL) +
                       arm_cost(c, link.second_exit, NULL, NULL)))
        return false;
    join_branches(c, link);
    return true;
}

static bool convert_at(Converter *c, IrBlock *head)
{
    speculate_enter(c->speculator, head);
    c->head = head;
    c->spent = 0;
    bool changed = false;
    while (head->last->op == IR_CONDBR &&
           (close_branch(c) || chain_branch(c, 0) || chain_branch(c, 1)))
        changed = true;
    return changed;
}

static bool sweep(IrFunction *function, bool guard_loads)
{
    Arena *scratch = function->module->scratch;
    Converter c = {.guard_loads = guard_loads,
                   .loops = loop_find(scratch, function),
                   .pred_counts = ARENA_ARRAY(scratch, uint32_t, function->block_count),
                   .merges = ARENA_ARRAY(scratch, Merge, function->value_count)};
    c.speculator = speculate_new(function, &c.loops->dominators, guard_loads);
    IR_FOR_BLOCKS (block, function)
        c.pred_counts[block->id] = block->preds.count;
    IrBlocks preorder = edit_preorder(scratch, &c.loops->dominators);
    bool changed = false;
    VEC_FOR (block, &preorder)
        if ((*block)->preds.count == 0 || c.pred_counts[(*block)->id] > 0)
            changed |= convert_at(&c, *block);
    ir_apply_replacements(function);
    return changed;
}

/* Each target is reached through a block of its own, so that its phis keep one operand. */
static void expand_switch(IrValue *branch)
{
    IrBlock *head = branch->block;
    IrBuilder b = {head->function, head, NULL, branch->loc};
    IrBlock **landings = ARENA_ARRAY(b.function->module->scratch, IrBlock *, branch->block_count);
    for (uint32_t i = 0; i < branch->block_count; i++) {
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (branch->blocks[earlier] == branch->blocks[i])
                landings[i] = landings[earlier];
        if (landings[i])
            continue;
        landings[i] = b.block = ir_new_block(b.function, head);
        ir_br(&b, branch->blocks[i]);
        ir_move_phi_source(branch->blocks[i], head, b.block);
    }
    ir_remove(branch);
    b.block = head;
    for (uint32_t i = 1; i < branch->block_count; i++) {
        IrBlock *next = ir_new_block(b.function, b.block);
        ir_condbr(&b, ir_compare(&b, IR_EQ, branch->operands[0], branch->operands[i]), landings[i],
                  next);
        b.block = next;
    }
    ir_br(&b, landings[0]);
}

static bool expand_short_switches(IrFunction *function)
{
    bool changed = false;
    IR_FOR_BLOCKS (block, function)
        if (block->last->op == IR_SWITCH &&
            block->last->block_count <= tuning_of(function)->most_cases + 1) {
            expand_switch(block->last);
            changed = true;
        }
    return changed;
}

bool opt_if_convert(IrFunction *function, bool guard_loads)
{
    bool changed = guard_loads && expand_short_switches(function);
    changed |= opt_simplify_cfg(function);
    for (unsigned i = 0; i < MAX_SWEEPS && function->first != function->last; i++) {
        if (!sweep(function, guard_loads) && !(guard_loads && region_convert(function)))
            break;
        opt_simplify_cfg(function);
        changed = true;
    }
    return changed;
}
