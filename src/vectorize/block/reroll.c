#include "vectorize/block/reroll.h"

#include "vectorize/lanes/flow.h"
#include "vectorize/lanes/graph.h"

#include <string.h>

/* More than the unroller would undo. */
enum { LEAST_RUN = 1100 };

/* A tree's groups, in the order in which they are to be taken. */
typedef struct {
    IrValue *root;
    const Kind *kind;
    Groups groups;
} Roll;

typedef struct {
    const Survey *survey;
    IrBuilder b;
    IrValue *index;
    Map values;
} Emitter;

/* The bytes from each load of `node` to the next; false if that is not always the same. */
static bool find_stride(const Survey *survey, const Node *node, int64_t *stride)
{
    Address first = survey_address(survey, node->members[0]);
    *stride = node->count > 1 ? survey_address(survey, node->members[1]).offset - first.offset : 0;
    for (unsigned i = 0; i < node->count; i++) {
        Address own = survey_address(survey, node->members[i]);
        if (own.origin != first.origin || own.offset != first.offset + i * *stride)
            return false;
    }
    return true;
}

static bool is_regular(const Survey *survey, const Node *node, Map *seen)
{
    int64_t stride = 0;
    if (!node || map_get(seen, &node, sizeof node))
        return true;
    *map_slot(survey->arena, seen, &node, sizeof node) = seen;
    if (node->kind == NODE_SCALARS)
        return node->count == 1 || (!(node->traits & NODE_UNKNOWN) && node->type != IR_I1);
    if (node->kind == NODE_LOAD)
        return !node->in[0] && find_stride(survey, node, &stride);
    return node->kind == NODE_OPERATION && is_regular(survey, node->in[0], seen) &&
           is_regular(survey, node->in[1], seen) && is_regular(survey, node->in[2], seen);
}

static IrValue *table_of(IrFunction *function, const Node *node)
{
    unsigned size = ir_size(node->type);
    uint8_t *bytes = ARENA_ARRAY(function->module->arena, uint8_t, node->count * size);
    for (unsigned i = 0; i < node->count; i++)
        memcpy(bytes + i * size, &node->members[i]->bits, size);
    return ir_constant_table(function, bytes, node->count * size);
}

static IrValue *emit(Emitter *e, const Node *node)
{
    IrBuilder *b = &e->b;
    IrValue *value = map_get(&e->values, &node, sizeof node), *operands[3];
    if (value || (node->kind == NODE_SCALARS && node->count == 1))
        return value ? value : node->members[0];
    if (node->kind == NODE_OPERATION) {
        uint32_t count = 0;
        for (; count < COUNT_OF(operands) && node->in[count]; count++)
            operands[count] = emit(e, node->in[count]);
        value = ir_emit(b, node->op, node->type, count, operands);
        value->predicate = node->predicate;
        value->flags = node->flags;
    } else {
        int64_t stride = ir_size(node->type);
        IrValue *first =
            node->kind == NODE_LOAD ? node->members[0]->operands[0] : table_of(b->function, node);
        if (node->kind == NODE_LOAD)
            find_stride(e->survey, node, &stride);
        IrValue *moved = stride ? ir_binary_const(b, IR_MUL, e->index, (IrBits)stride) : NULL;
        value = ir_load(b, node->type, moved ? ir_binary(b, IR_PTRADD, first, moved) : first);
    }
    return *map_slot(e->survey->arena, &e->values, &node, sizeof node) = value;
}

static IrValue *take(Emitter *e, const Roll *roll, IrValue *total, const Node *node)
{
    e->values = (Map){0};
    total = ir_binary(&e->b, roll->kind->op, total, emit(e, node));
    total->flags = roll->root->flags & (IR_REASSOC | IR_CONTRACT);
    return total;
}

static void carry_out(const Survey *survey, const Roll *roll)
{
    IrValue *root = roll->root;
    Emitter e = {.survey = survey, .b = {survey->function, root->block, NULL, root->loc}};
    IrBlock *rest = ir_split_block(root);
    IrValue *total = kind_neutral(roll->kind, survey->function, root->type);
    VEC_FOR (group, &roll->groups) {
        if (group->size == 1) {
            total = take(&e, roll, total, group->node);
            continue;
        }
        Join again = join_new(&e.b, 2);
        IrValue **phis = join_fall(&e.b, &again, (IrValue *[]){total, flow_number(&e.b, 0)});
        e.index = phis[1];
        total = take(&e, roll, phis[0], group->node);
        IrValue *next = flow_add(&e.b, e.index, 1);
        join_jump_if(&e.b, flow_less(&e.b, next, flow_number(&e.b, group->size)), true, &again,
                     (IrValue *[]){total, next});
    }
    ir_br(&e.b, rest);
    ir_replace(root, total);
}

/* A chain that must keep its order has runs of like leaves instead of groups. */
static Groups runs_in_order(const Survey *survey, const Tree *tree)
{
    Groups runs = {0};
    uint32_t count = tree->inner.count;
    Leaf *leaves = ARENA_ARRAY(survey->arena, Leaf, count + 1);
    IrValue *value = tree->root;
    for (uint32_t i = count; i > 0; i--, value = value->operands[0]) {
        if (value != tree->inner.items[count - i] || value->op == IR_FMA || value->op == IR_FNEG)
            return runs;
        leaves[i] =
            (Leaf){.value = value->operands[1], .weight = value->op == IR_FSUB ? ~(IrBits)0 : 1};
    }
    leaves[0] = (Leaf){.value = value, .weight = 1};
    for (uint32_t i = 0; i <= count; i++) {
        if (i == 0 || survey_facts(survey, leaves[i].value)->loose_shape !=
                          survey_facts(survey, leaves[i - 1].value)->loose_shape)
            VEC_PUSH(survey->arena, &runs, (Group){.leaves = leaves + i});
        VEC_LAST(&runs).size++;
    }
    return runs;
}

/* How far the first load of leaf `i` is from that of the leaf before. */
static int64_t distance_before(const Survey *survey, const Leaf *leaves, unsigned i)
{
    const IrValue *loads[] = {survey_facts(survey, leaves[i - 1].value)->loads[0],
                              survey_facts(survey, leaves[i].value)->loads[0]};
    return loads[0] && loads[1]
               ? survey_address(survey, loads[1]).offset - survey_address(survey, loads[0]).offset
               : 0;
}

/* Splits groups where their spacing changes. */
static Groups even_runs(const Survey *survey, const Groups *groups)
{
    Groups runs = {0};
    VEC_FOR (group, groups)
        for (unsigned first = 0, end = 1; first < group->size; first = end++) {
            const Leaf *leaves = group->leaves;
            while (end < group->size && distance_before(survey, leaves, end) ==
                                            distance_before(survey, leaves, first + 1))
                end++;
            VEC_PUSH(survey->arena, &runs,
                     (Group){.size = end - first, .leaves = group->leaves + first});
        }
    return runs;
}

/* The leaves that do not roll up each become a group of their own. */
static bool plan_roll(Survey *survey, const Tree *tree, Roll *roll)
{
    Plan plan = {.target = &(Target){.costs = &portable_costs}, .settings[KNOB_LOOSE] = 1};
    Graph graph = {.survey = survey, .plan = &plan, .attempt = &(Attempt){0}, .place = tree->root};
    Groups groups =
        tree->ordered ? runs_in_order(survey, tree) : graph_group(&graph, &tree->leaves);
    IrType type = tree->root->type;
    groups = even_runs(survey, &groups);
    bool rolls = false;
    VEC_FOR (group, &groups) {
        Node *node = group->size < LEAST_RUN
                         ? NULL
                         : graph_bundle_leaves(&graph, group->leaves, group->size, type);
        group->node = node && is_regular(survey, node, &(Map){0}) ? node : NULL;
        rolls |= group->node != NULL;
    }
    *roll = (Roll){tree->root, tree->kind, {0}};
    VEC_FOR (group, &groups) {
        if (group->node)
            VEC_PUSH(survey->arena, &roll->groups, *group);
        for (unsigned i = 0; rolls && !group->node && i < group->size; i++) {
            Node *node = graph_bundle_leaves(&graph, &group->leaves[i], 1, type);
            if (!node)
                return false;
            VEC_PUSH(survey->arena, &roll->groups, (Group){.size = 1, .node = node});
        }
    }
    return rolls;
}

bool reroll_trees(IrFunction *function)
{
    Arena *arena = function->module->scratch;
    if (function->value_count < 2 * LEAST_RUN)
        return false;
    Survey *survey = survey_function(arena, function);
    bool *taken = ARENA_ARRAY(arena, bool, survey->value_count);
    VEC(Roll) rolls = {0};
    IR_FOR_BLOCKS (block, function)
        for (IrValue *value = block->last; value; value = value->prev) {
            if (taken[value->id] || !kind_of_step(value))
                continue;
            Tree tree = tree_flatten(arena, survey->uses, value, ir_bits(value->type));
            Roll roll;
            VEC_FOR (inner, &tree.inner)
                taken[(*inner)->id] = true;
            if (tree.inner.count >= LEAST_RUN && plan_roll(survey, &tree, &roll))
                VEC_PUSH(arena, &rolls, roll);
        }
    VEC_FOR (roll, &rolls)
        carry_out(survey, roll);
    ir_apply_replacements(function);
    return rolls.count > 0;
}
