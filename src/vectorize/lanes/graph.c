/* Makes nodes, each once, and works out what is known about them. */
#include "vectorize/lanes/graph.h"

#include "ir/evaluate.h"

#include <string.h>

/* Below this, single precision is enough to divide integers. */
enum { FLOAT_QUOTIENTS = 1 << 18 };

static unsigned wider(unsigned x, unsigned y)
{
    return x > y ? x : y;
}

static void inherit(Node *node, const Node *from)
{
    node->traits |= from->traits;
    node->height = wider(node->height, from->height + 1);
    node->nesting = wider(node->nesting, from->nesting);
    if (from->least_bits && (!node->least_bits || from->least_bits < node->least_bits))
        node->least_bits = from->least_bits;
}

static void describe_scalars(Node *node)
{
    node->range = range_of(node->members[0]);
    for (unsigned i = 0; i < node->count; i++) {
        node->traits |= node->members[i]->op == IR_CONST ? 0 : NODE_UNKNOWN;
        if (ir_is_int(node->type))
            node->range = range_union(node->range, range_of(node->members[i]), node->type);
    }
    node->source_bits = 0;
}

static void describe_operation(Node *node)
{
    const Node *x = node->in[node->op == IR_SELECT], *y = node->in[1 + (node->op == IR_SELECT)];
    y = y ? y : x;
    node->range = range_apply(node->op, node->type, x->type, x->range, y->range);
    if (ir_is_int(x->type) && node->type != IR_I1)
        node->source_bits = wider(x->source_bits, y->source_bits);
    if (node->type == IR_I1)
        node->source_bits = 0;
    if (ir_ops[node->op].traits & IR_TRAPS)
        node->traits |= NODE_GUARDED | NODE_UNMASKED;
}

static void describe_permute(const Graph *graph, Node *node)
{
    node->source_bits = 0;
    for (unsigned i = 0; i < node->count; i++) {
        const Node *layer = graph_layer_of(graph, node->members[i]);
        Range own = layer->type == node->type ? layer->range
                                              : range_apply(IR_TRUNC, node->type, layer->type,
                                                            layer->range, layer->range);
        if (ir_is_int(node->type))
            node->range = i ? range_union(node->range, own, node->type) : own;
        node->source_bits = wider(node->source_bits, layer->source_bits);
        inherit(node, layer);
    }
    if (node->source_bits > ir_bits(node->type))
        node->source_bits = ir_bits(node->type);
    /* Each layer is computed whole, whatever lanes its users have. */
    node->traits = NODE_UNKNOWN | NODE_DIFFERS;
}

static void describe_spread(Node *node)
{
    const Node *source = node->source;
    inherit(node, source);
    if (source->type != node->type) {
        node->least_bits = ir_bits(node->type);
        return;
    }
    node->range = source->range;
    node->source_bits = source->source_bits;
}

static unsigned repeats_of(const Node *node)
{
    unsigned repeats = MAX_LANES;
    for (unsigned i = 0; i < COUNT_OF(node->in) && node->in[i]; i++)
        repeats = node->in[i]->repeats < repeats ? node->in[i]->repeats : repeats;
    if (node->kind == NODE_OPERATION || !(node->traits & (NODE_VARIES | NODE_DIFFERS)))
        return repeats;
    unsigned changes = node->count > 1 ? node->count | repeats : 1;
    for (unsigned i = 1; i < node->count; i++)
        changes |= node->members[i] != node->members[i - 1] ? i : 0;
    return changes & -changes;
}

static void describe(const Graph *graph, Node *node)
{
    static const unsigned traits[] = {
        [NODE_LOAD] = NODE_UNKNOWN,
        [NODE_GATHER] = NODE_UNKNOWN | NODE_VARIES | NODE_UNMASKED | NODE_GUARDED | NODE_SCATTERED,
        [NODE_INDEXED] = NODE_UNKNOWN | NODE_VARIES | NODE_UNMASKED | NODE_GUARDED | NODE_SCATTERED,
        [NODE_TABLE] = NODE_UNKNOWN,
        [NODE_BITMAP] = NODE_UNKNOWN | NODE_VARIES | NODE_IN_TURN | NODE_FROM_ZERO | NODE_GUARDED,
        [NODE_INDUCTION] = NODE_UNKNOWN | NODE_VARIES,
        [NODE_DISTANCE] = NODE_UNKNOWN | NODE_VARIES,
        [NODE_PREVIOUS] = NODE_UNKNOWN | NODE_VARIES | NODE_IN_TURN,
        [NODE_SCAN] = NODE_UNKNOWN | NODE_VARIES | NODE_SCANS,
        [NODE_SCAN_BEFORE] = 0,
        [NODE_BATCH] = NODE_UNKNOWN | NODE_VARIES | NODE_DIFFERS | NODE_UNMASKED | NODE_BATCHES,
        [NODE_INNER] = NODE_UNKNOWN | NODE_VARIES | NODE_IN_TURN | NODE_GUARDED,
        [NODE_PERMUTE] = 0,
        [NODE_SPREAD] = NODE_UNKNOWN,
    };
    node->traits |= traits[node->kind] | (node->count > 1 ? NODE_DIFFERS : 0);
    node->range = range_whole(ir_bits(node->type), true);
    node->source_bits = ir_bits(node->type);
    switch (node->kind) {
    case NODE_SCALARS:
        describe_scalars(node);
        break;
    case NODE_OPERATION:
        describe_operation(node);
        break;
    case NODE_PERMUTE:
        describe_permute(graph, node);
        break;
    case NODE_SPREAD:
        describe_spread(node);
        break;
    case NODE_TABLE:
        node->source_bits = wider(node->source_bits, node->in[0]->source_bits);
        break;
    case NODE_DISTANCE:
        node->range = (Range){0, MAX_LANES - 1};
        node->source_bits = 0;
        break;
    case NODE_PREVIOUS:
        node->range = range_union(node->in[0]->range, node->in[1]->range, node->type);
        node->source_bits = node->in[0]->source_bits;
        break;
    case NODE_BATCH:
        VEC_FOR (group, &node->groups) {
            node->height = wider(node->height, group->node->height + 1);
            node->nesting = wider(node->nesting, group->node->nesting + 1);
        }
        break;
    case NODE_LOAD:
        node->range = node->type == IR_I8 ? graph_range_of_bytes(graph, node) : node->range;
        node->least_bits = ir_bits(node->type);
        break;
    case NODE_GATHER:
    case NODE_INDEXED:
    case NODE_INNER:
        node->least_bits = ir_bits(node->type);
        break;
    default:
        break;
    }
    for (unsigned i = 0; i < COUNT_OF(node->in) && node->in[i]; i++)
        inherit(node, node->in[i]);
    node->repeats = repeats_of(node);
}

/* Where the node for `model` is kept, until the next call. */
static void **slot_for(Graph *graph, const Node *model)
{
    Arena *arena = graph->survey->arena;
    enum { FIXED = 6 };
    uint64_t *key = ARENA_ARRAY(arena, uint64_t, FIXED + model->count);
    key[0] = (uint64_t)model->kind << 56 | (uint64_t)model->op << 48 | (uint64_t)model->type << 16 |
             (uint64_t)model->predicate << 8 | model->flags;
    memcpy(key + 1, model->in, sizeof model->in);
    key[4] = (uintptr_t)model->source;
    key[5] = model->source_count;
    for (unsigned i = 0; i < model->count; i++)
        key[FIXED + i] = model->members[i]->id;
    return map_slot(arena, &graph->nodes, key, (FIXED + model->count) * sizeof *key);
}

Node *graph_node(Graph *graph, Node model)
{
    Arena *arena = graph->survey->arena;
    void **slot = slot_for(graph, &model);
    if (!*slot) {
        if (model.count)
            model.members = arena_copy(arena, model.members, model.count * sizeof *model.members);
        describe(graph, &model);
        *slot = arena_copy(arena, &model, sizeof model);
    }
    return *slot;
}

bool graph_is_fresh(Graph *graph, IrValue *load)
{
    static const bool answers[] = {false, true};
    void **known = map_slot(graph->survey->arena, &graph->freshness, &load->id, sizeof load->id);
    if (!*known)
        *known = (void *)&answers[survey_is_fresh(graph->survey, load, graph->place, graph->moved,
                                                  !graph->plan->is_fixed && !graph_loop(graph))];
    return *(const bool *)*known;
}

Node *graph_scalars(Graph *graph, IrValue *const *values, unsigned count)
{
    unsigned same = 1;
    while (same < count && values[same] == values[0])
        same++;
    return graph_node(graph, (Node){.kind = NODE_SCALARS,
                                    .type = values[0]->type,
                                    .count = same == count ? 1 : count,
                                    .members = (IrValue **)values});
}

Node *graph_const(Graph *graph, IrType type, IrBits bits)
{
    return graph_scalars(graph, (IrValue *[]){ir_const(graph->survey->function, type, bits)}, 1);
}

const IrValue *node_const(const Node *node)
{
    return node->kind == NODE_SCALARS && !node->traits ? node->members[0] : NULL;
}

static bool is_constants(const Node *node)
{
    return node->kind == NODE_SCALARS && !(node->traits & NODE_UNKNOWN);
}

static Node *fold_constants(Graph *graph, const Node *model)
{
    unsigned count = 1, arity = 0;
    for (; arity < COUNT_OF(model->in) && model->in[arity]; arity++) {
        if (!is_constants(model->in[arity]))
            return NULL;
        count = wider(count, model->in[arity]->count);
    }
    IrValue **results = ARENA_ARRAY(graph->survey->arena, IrValue *, count), *operands[3];
    IrValue instruction = {.op = model->op, .type = model->type, .predicate = model->predicate};
    instruction.operands = operands;
    instruction.operand_count = arity;
    for (unsigned member = 0; member < count; member++) {
        IrBits bits[3] = {0}, result = 0;
        for (unsigned i = 0; i < arity; i++) {
            operands[i] = model->in[i]->members[member % model->in[i]->count];
            bits[i] = operands[i]->bits;
        }
        if (!ir_evaluate(&instruction, bits, &result))
            return NULL;
        results[member] = ir_const(graph->survey->function, model->type, result);
    }
    return graph_scalars(graph, results, count);
}

IrOp graph_logic(IrOp op)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB:
        return IR_XOR;
    case IR_MUL:
    case IR_UMIN:
    case IR_SMAX:
        return IR_AND;
    case IR_UMAX:
    case IR_SMIN:
        return IR_OR;
    default:
        return op;
    }
}

/* Floats divide where integers cannot, and exactly enough to be truncated. A reciprocal that is a
 * shade too large keeps a whole quotient from falling just short. NULL if the numbers are too big.
 */
static Node *divide_as_floats(Graph *graph, const Node *node)
{
    bool is_signed = node->op == IR_SDIV || node->op == IR_SREM;
    Range x = range_as(node->in[0]->range, node->type, is_signed),
          y = range_as(node->in[1]->range, node->type, is_signed);
    IrSigned least = x.lo < y.lo ? x.lo : y.lo, most = x.hi > y.hi ? x.hi : y.hi;
    if (least < INT32_MIN || most > (IrSigned)UINT32_MAX)
        return NULL;
    IrType type = least > -FLOAT_QUOTIENTS && most < FLOAT_QUOTIENTS ? IR_F32 : IR_F64;
    Node *floats[2];
    for (unsigned i = 0; i < 2; i++)
        floats[i] = graph_unary(graph, is_signed ? IR_SITOFP : IR_UITOFP, type, node->in[i]);
    double shade = type == IR_F32 ? 0x1p-20 : 0x1p-40;
    Node *quotient =
        y.lo == y.hi && y.lo
            ? graph_binary(
                  graph, IR_FMUL, floats[0],
                  graph_const(graph, type, ir_float_bits(type, (1 + shade) / (double)y.lo)))
            : graph_binary(graph, IR_FDIV, floats[0], floats[1]);
    IrSigned largest = (x.hi > -x.lo ? x.hi : -x.lo) / (y.lo > 0 ? y.lo : 1);
    bool is_small = largest <= INT32_MAX || (is_signed && node->type == IR_I32);
    quotient =
        graph_resize(graph, graph_unary(graph, IR_FPTOSI, is_small ? IR_I32 : IR_I64, quotient),
                     node->type, true);
    if (node->op == IR_SDIV || node->op == IR_UDIV)
        return quotient;
    return graph_binary(graph, IR_SUB, node->in[0],
                        graph_binary(graph, IR_MUL, quotient, node->in[1]));
}

static void view(const void *value, RuleView *view)
{
    const Node *node = value;
    IrOp leaf = is_constants(node) ? IR_CONST : IR_PARAM;
    *view = (RuleView){.op = node->kind == NODE_OPERATION ? node->op : leaf,
                       .type = node->type,
                       .predicate = node->predicate,
                       .flags = node->flags,
                       .is_uniform = node_const(node) != NULL,
                       .operands = {node->in[0], node->in[1], node->in[2]},
                       .bits = node_const(node) ? node_const(node)->bits : 0};
}

static void bounds(RuleHost *host, const void *value, bool is_signed, IrBits bounds[2])
{
    const Node *node = value;
    (void)host;
    range_bounds(node->range, node->type, is_signed, bounds);
}

static bool hint(RuleHost *host, RuleHint hint, void *const *values)
{
    (void)host;
    return hint == HINT_INVARIANT && ((const Node *)values[0])->traits == NODE_UNKNOWN;
}

typedef struct {
    RuleHost host;
    Graph *graph;
    bool narrows;
} LaneHost;

static void *constant(RuleHost *host, IrType type, IrBits bits)
{
    return graph_const(((LaneHost *)host)->graph, type, bits);
}

static void *build(RuleHost *host, const RuleView *view)
{
    const LaneHost *lanes = (LaneHost *)host;
    Node model = {.op = view->op, .type = view->type, .predicate = view->predicate};
    model.flags = view->flags;
    for (unsigned i = 0; i < COUNT_OF(model.in); i++)
        model.in[i] = view->operands[i];
    if (lanes->narrows && model.op == IR_TRUNC)
        return graph_narrow(lanes->graph, model.in[0], model.type);
    if (lanes->narrows && model.op == IR_SELECT)
        model.in[0] = graph_narrow(lanes->graph, model.in[0], IR_I1);
    return graph_operation(lanes->graph, model);
}

Node *graph_rewrite(Graph *graph, unsigned set, const Node *model, IrType narrow)
{
    LaneHost lanes = {
        {&rule_arithmetic, view, bounds, hint, constant, build}, graph, set != RULES_LANES};
    return rules_rewrite(graph->survey->arena, &lanes.host, set, model, narrow);
}

/* The result is remembered, since a rule may rewrite operands that many nodes share. */
Node *graph_operation(Graph *graph, Node model)
{
    if (ir_ops[model.op].form == IR_FORM_CAST && model.in[0]->type == model.type)
        return model.in[0];
    bool swap = ir_ops[model.op].traits & IR_COMMUTES && is_constants(model.in[0]);
    model = (Node){.op = model.op,
                   .type = model.type,
                   .predicate = model.predicate,
                   .flags = model.flags & (IR_REASSOC | IR_CONTRACT | IR_FAST),
                   .in = {model.in[swap], model.in[!swap], model.in[2]}};
    Node *result = *slot_for(graph, &model);
    if (result)
        return result;
    result = fold_constants(graph, &model);
    result = result ? result : graph_rewrite(graph, RULES_LANES, &model, IR_VOID);
    if (!result && ir_ops[model.op].traits & IR_TRAPS)
        result = divide_as_floats(graph, &model);
    return result ? *slot_for(graph, &model) = result : graph_node(graph, model);
}

Node *graph_unary(Graph *graph, IrOp op, IrType type, Node *x)
{
    return graph_operation(graph, (Node){.op = op, .type = type, .in = {x}});
}

Node *graph_binary(Graph *graph, IrOp op, Node *x, Node *y)
{
    return graph_operation(graph, (Node){.op = op, .type = x->type, .in = {x, y}});
}

Node *graph_compare(Graph *graph, IrPredicate predicate, Node *x, Node *y)
{
    IrOp op = ir_is_float(x->type) ? IR_FCMP : IR_ICMP;
    bool has_sign = ir_swap_predicate(predicate) != predicate;
    predicate &= has_sign ? ~0U : ~(unsigned)IR_SIGNED;
    return graph_operation(
        graph, (Node){.op = op, .type = IR_I1, .predicate = (uint8_t)predicate, .in = {x, y}});
}

Node *graph_select(Graph *graph, Node *condition, Node *then, Node *otherwise)
{
    return graph_operation(
        graph, (Node){.op = IR_SELECT, .type = then->type, .in = {condition, then, otherwise}});
}

Node *graph_not(Graph *graph, Node *condition)
{
    return graph_binary(graph, IR_XOR, condition, graph_const(graph, IR_I1, 1));
}

Node *graph_both(Graph *graph, Node *x, Node *y)
{
    return x && y ? graph_binary(graph, IR_AND, x, y) : x ? x : y;
}

Node *graph_resize(Graph *graph, Node *x, IrType type, bool is_signed)
{
    IrOp op = ir_bits(type) < ir_bits(x->type) ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT;
    return graph_unary(graph, op, type, x);
}
