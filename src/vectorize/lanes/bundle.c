/* From scalar values, one for each member, to the node that computes them all. Outside a loop this
 * cannot fail: values that are not alike are left as scalars and put into lanes. */
#include "vectorize/lanes/graph.h"

#include "target/instruction.h"

/* Budgets, which keep the work on a graph linear in the size of the scalar code. */
enum {
    MAX_DEPTH = 200,   /* of the recursion here */
    MAX_HEIGHT = 1000, /* of a node, and so of the recursion in any walk over the graph */
    /* A batch widens all that is under it again for each piece, even what the leaves share. */
    MAX_NESTING = 2,
    MAX_BATCH_HEIGHT = 40,
    MAX_SINGLE_LOADS = 48, /* in a loop; each is emitted for every lane of every copy of the body */
    /* Members that share operands can be paired in exponentially many ways. */
    MEMBERS_PER_VALUE = 16,
    SPARE_MEMBERS = 1 << 14,
};

enum { LEAST_LAYER_TREES = 3 };

typedef struct {
    Graph *graph;
    IrValue *const *values;
    unsigned count;
} Bundle;

static IrValue **room_for(const Bundle *bundle)
{
    return ARENA_ARRAY(bundle->graph->survey->arena, IrValue *, bundle->count);
}

static Node *model_node(const Bundle *bundle, NodeKind kind, Node model)
{
    model.kind = kind;
    model.type = model.type ? model.type : bundle->values[0]->type;
    model.count = bundle->count;
    model.members = (IrValue **)bundle->values;
    return graph_node(bundle->graph, model);
}

/* Only a single value has nothing else to fall back on. */
static Node *fail(const Bundle *bundle, RefusalCode code)
{
    if (bundle->count == 1)
        refuse(&bundle->graph->refusal, code, bundle->values[0]->loc);
    return NULL;
}

static Node *operand_bundle(const Bundle *bundle, unsigned index)
{
    IrValue **operands = room_for(bundle);
    for (unsigned i = 0; i < bundle->count; i++) {
        const IrValue *value = bundle->values[i];
        unsigned swap = index < 2 ? survey_first_operand(bundle->graph->survey, value) : 0;
        operands[i] = value->operands[index ^ swap];
    }
    return graph_bundle(bundle->graph, operands, bundle->count);
}

/* The step that every member has, or every member's address. */
static bool common_step(const Bundle *bundle, bool of_address, Step *step)
{
    Inductions *inductions = bundle->graph->recurrences->inductions;
    for (unsigned i = 0; i < bundle->count; i++) {
        IrValue *value = of_address ? bundle->values[i]->operands[0] : bundle->values[i];
        Step own;
        if (!induction_step(inductions, value, &own) ||
            (i > 0 && (own.scale != step->scale || own.factor != step->factor)))
            return false;
        *step = own;
    }
    return true;
}

static bool are_neighbours(const Bundle *bundle, Step step)
{
    const Survey *survey = bundle->graph->survey;
    int64_t size = ir_size(bundle->values[0]->type);
    Address first = survey_address(survey, bundle->values[0]);
    for (unsigned i = 0; i < bundle->count; i++) {
        Address own = survey_address(survey, bundle->values[i]);
        if (own.origin != first.origin || own.offset - first.offset >= bundle->count * size ||
            first.offset - own.offset >= bundle->count * size)
            return false;
    }
    return step_is(step, bundle->count * size) || step_is(step, -size * bundle->count);
}

/* A loop's vector code may do so at any point, after the loop's own stores too. */
static bool may_load_again(Graph *graph, IrValue *load)
{
    const Survey *survey = graph->survey;
    bool fresh = graph_is_fresh(graph, load);
    for (uint32_t i = 0; fresh && graph->recurrences && i < survey->writes.count; i++) {
        IrValue *write = survey->writes.items[i];
        fresh = !graph_varies(graph, write) ||
                !dependence_may_ever_write(survey->addresses, write, survey_address(survey, load));
    }
    return fresh;
}

/* Whether `value` comes out of an inner loop, or is carried round one that is running. */
static bool is_inner(const Graph *graph, IrValue *value)
{
    const Loop *home =
        graph_varies(graph, value) ? loop_of(graph_loop(graph)->forest, value->block) : NULL;
    if (!home || home == graph_loop(graph))
        return false;
    return !graph->within || !loop_contains(home, graph->within->header) ||
           (value->op == IR_PHI &&
            !induction_step(graph->recurrences->inductions, value, &(Step){0}));
}

static bool may_follow_inner(const Graph *graph, IrValue *value, unsigned *budget)
{
    if (is_inner(graph, value) || *budget == 0)
        return true;
    --*budget;
    for (uint32_t i = 0;
         graph_varies(graph, value) && value->op != IR_PHI && i < value->operand_count; i++)
        if (may_follow_inner(graph, value->operands[i], budget))
            return true;
    return false;
}

bool graph_follows_inner(const Graph *graph, IrValue *value)
{
    return graph_loop(graph)->children.count &&
           may_follow_inner(graph, value, &(unsigned){MAX_DEPTH});
}

static bool may_gather(const Graph *graph, IrValue *load)
{
    return !recurrence_sources(graph->recurrences, load) && !graph_follows_inner(graph, load);
}

/* Loads that are done lane by lane. */
static Node *single_loads(const Bundle *bundle, NodeKind kind, Node model)
{
    bundle->graph->single_loads += bundle->count;
    return bundle->graph->single_loads > MAX_SINGLE_LOADS ? fail(bundle, REFUSAL_SINGLE_LOADS)
                                                          : model_node(bundle, kind, model);
}

static Node *bundle_loads(const Bundle *bundle)
{
    Graph *graph = bundle->graph;
    IrValue *first = bundle->values[0];
    Node model = {0};
    for (unsigned i = 0; i < bundle->count; i++)
        if (!graph_varies(graph, first) && !may_load_again(graph, bundle->values[i]))
            return NULL;
    if (graph_varies(graph, first) && !common_step(bundle, true, &model.step)) {
        for (unsigned i = 0; i < bundle->count; i++)
            if (!may_gather(graph, bundle->values[i]))
                return fail(bundle, REFUSAL_PARTIAL_RESULT_USED);
        Node *gather = single_loads(bundle, NODE_GATHER, (Node){0});
        Node *indexed = gather && bundle->count == 1 ? graph_indexed(graph, first) : NULL;
        return indexed ? indexed : gather;
    }
    if (first->op == IR_LOAD_IF) {
        Node *condition = operand_bundle(bundle, 1);
        if (!condition)
            return NULL;
        if (condition->traits & NODE_SCANS)
            return fail(bundle, REFUSAL_PARTIAL_RESULT_USED);
        model.in[0] = graph_narrow(graph, condition, IR_I1);
        model.traits |= NODE_GUARDED;
    }
    if (graph_varies(graph, first))
        model.traits |= NODE_VARIES;
    if (!step_is_zero(model.step) && !are_neighbours(bundle, model.step))
        model.traits |= NODE_SCATTERED;
    /* A far step means a load for each iteration. */
    int64_t far = graph->plan->target->costs->loops.far_step;
    if (model.step.factor || model.step.scale > far || model.step.scale < -far)
        model.traits |= model.traits & NODE_SCATTERED ? NODE_UNMASKED : 0;
    if (model.in[0] && graph_varies(graph, first) && !are_neighbours(bundle, model.step))
        return single_loads(bundle, NODE_LOAD, model);
    return model_node(bundle, NODE_LOAD, model);
}

static IrPredicate predicate_of(const Survey *survey, const IrValue *value)
{
    return survey_first_operand(survey, value) ? ir_swap_predicate(value->predicate)
                                               : value->predicate;
}

static bool are_alike(const Bundle *bundle)
{
    const Graph *graph = bundle->graph;
    const IrValue *first = bundle->values[0];
    for (unsigned i = 0; i < bundle->count; i++) {
        const IrValue *value = bundle->values[i];
        if (value->op != first->op || !(is_lanewise(value) || is_load(value)) ||
            value->operands[0]->type != first->operands[0]->type ||
            predicate_of(graph->survey, value) != predicate_of(graph->survey, first) ||
            (is_load(value) && graph_varies(graph, value) != graph_varies(graph, first)))
            return false;
    }
    return true;
}

static Node *bundle_operations(const Bundle *bundle)
{
    const IrValue *first = bundle->values[0];
    Node model = {.op = first->op, .type = first->type, .flags = first->flags};
    model.predicate = (uint8_t)predicate_of(bundle->graph->survey, first);
    for (unsigned i = 0; i < bundle->count; i++)
        model.flags &= bundle->values[i]->flags;
    for (unsigned i = 0; i < first->operand_count; i++)
        if (!(model.in[i] = operand_bundle(bundle, i)))
            return NULL;
    return graph_operation(bundle->graph, model);
}

/* x + y in some lanes, and x - y in those where `subtracts` is 1. A product with 1 or -1 is exact,
 * so the floats round as they did. */
static Node *add_or_subtract(Graph *graph, Node *x, Node *y, Node *subtracts, uint8_t flags)
{
    IrType type = x->type;
    if (ir_is_int(type))
        return graph_select(graph, subtracts, graph_binary(graph, IR_SUB, x, y),
                            graph_binary(graph, IR_ADD, x, y));
    Node *signs = graph_select(graph, subtracts, graph_const(graph, type, ir_float_bits(type, -1)),
                               graph_const(graph, type, ir_float_bits(type, 1)));
    if (instruction_find(graph->plan->target, IR_FMA, type, IR_VOID, 0))
        return graph_operation(
            graph, (Node){.op = IR_FMA, .type = type, .flags = flags, .in = {y, signs, x}});
    return graph_binary(graph, IR_FADD, x, graph_binary(graph, IR_FMUL, y, signs));
}

/* Sums and differences side by side, as the parts of a complex product are. NULL for all else. */
static Node *bundle_alternating(const Bundle *bundle)
{
    Graph *graph = bundle->graph;
    const Survey *survey = graph->survey;
    bool is_int = ir_is_int(bundle->values[0]->type);
    IrOp add = is_int ? IR_ADD : IR_FADD, subtract = is_int ? IR_SUB : IR_FSUB;
    const IrValue *model = NULL;
    uint8_t flags = IR_FAST;
    for (unsigned i = 0; i < bundle->count; i++) {
        IrValue *value = bundle->values[i];
        if ((value->op != add && value->op != subtract) || value->type == IR_I1)
            return NULL;
        flags &= value->flags;
        model = value->op == subtract ? value : model;
    }
    if (!model || graph_loop(graph) || graph->plan->is_fixed ||
        graph_is_tree(graph, bundle->values[0]))
        return NULL;
    uint64_t shape = survey_facts(survey, model->operands[0])->shape;
    IrValue **firsts = room_for(bundle), **seconds = room_for(bundle), **signs = room_for(bundle);
    for (unsigned i = 0; i < bundle->count; i++) {
        const IrValue *value = bundle->values[i];
        bool swap = value->op == add && survey_facts(survey, value->operands[0])->shape != shape &&
                    survey_facts(survey, value->operands[1])->shape == shape;
        firsts[i] = value->operands[swap];
        seconds[i] = value->operands[!swap];
        signs[i] = ir_const(survey->function, IR_I1, value->op == subtract);
    }
    Node *x = graph_bundle(graph, firsts, bundle->count);
    Node *y = graph_bundle(graph, seconds, bundle->count);
    Node *subtracts = graph_scalars(graph, signs, bundle->count);
    return x && y ? add_or_subtract(graph, x, y, subtracts, flags) : NULL;
}

/* Members that lack the outermost operation get it with an identity. */
static Node *bundle_with_identities(const Bundle *bundle)
{
    const Survey *survey = bundle->graph->survey;
    const IrValue *deepest = NULL;
    for (unsigned i = 0; i < bundle->count; i++) {
        const IrValue *value = bundle->values[i];
        if (survey_skippable(survey, value) >= 0 &&
            (!deepest || survey_facts(survey, value)->depth > survey_facts(survey, deepest)->depth))
            deepest = value;
    }
    if (!deepest || !survey_facts(survey, deepest)->loads[0])
        return NULL;
    IrValue **kept = room_for(bundle), **others = room_for(bundle);
    Node model = {.op = deepest->op, .type = deepest->type, .flags = deepest->flags};
    for (unsigned i = 0; i < bundle->count; i++) {
        IrValue *value = bundle->values[i];
        int side = value->op == model.op ? survey_skippable(survey, value) : -1;
        kept[i] = side < 0 ? value : value->operands[side];
        others[i] = side < 0 ? ir_right_identity(survey->function, model.op, model.type)
                             : value->operands[!side];
        model.flags &= side < 0 ? model.flags : value->flags;
    }
    model.in[0] = graph_bundle(bundle->graph, kept, bundle->count);
    model.in[1] = graph_bundle(bundle->graph, others, bundle->count);
    return model.in[0] && model.in[1] ? graph_operation(bundle->graph, model) : NULL;
}

/* Under permission to regroup, a float that grows by an invariant is start + i * amount. */
static Node *float_induction(Graph *graph, const Reduction *r)
{
    const Leaf *growth = recurrence_growth(graph->recurrences, r);
    if (!growth)
        return NULL;
    graph->reads_sum = true;
    Node *amount = graph_bundle_leaves(graph, growth, 1, r->type);
    Node *number =
        graph_node(graph, (Node){.kind = NODE_INDUCTION, .type = IR_I64, .step = {.scale = 1}});
    Node *start = graph_scalars(graph, &r->start, 1);
    Node *grown =
        graph_binary(graph, IR_FMUL, graph_unary(graph, IR_SITOFP, r->type, number), amount);
    /* An infinite amount must not spoil the first iteration. */
    return graph_select(graph, graph_compare(graph, IR_EQ, number, graph_const(graph, IR_I64, 0)),
                        start, graph_binary(graph, IR_FADD, start, grown));
}

/* Masks do not shuffle, so a condition is carried as a number. */
static Node *bundle_previous(const Bundle *bundle, const Reduction *r)
{
    Graph *graph = bundle->graph;
    Node *now = graph_bundle(graph, &r->result, 1);
    if (!now)
        return NULL;
    IrType type =
        now->type == IR_I1 ? ir_int_type(now->least_bits < 8 ? 8 : now->least_bits) : now->type;
    Node *start = graph_resize(graph, graph_scalars(graph, &r->start, 1), type, false);
    Node *node =
        model_node(bundle, NODE_PREVIOUS,
                   (Node){.type = type, .in = {graph_resize(graph, now, type, false), start}});
    return type == now->type ? node
                             : graph_compare(graph, IR_NE, node, graph_const(graph, type, 0));
}

static Node *bundle_phis(const Bundle *bundle)
{
    Graph *graph = bundle->graph;
    IrValue *phi = bundle->values[0];
    Node model = {0};
    if (common_step(bundle, false, &model.step))
        return model_node(bundle, NODE_INDUCTION, model);
    if (bundle->count > 1)
        return NULL;
    const Reduction *r = recurrence_of(graph->recurrences, phi);
    if (r && recurrence_is_previous(graph->recurrences, r))
        return bundle_previous(bundle, r);
    Node *induction = r ? float_induction(graph, r) : NULL;
    return induction ? induction : fail(bundle, REFUSAL_PARTIAL_RESULT_USED);
}

/* What an inner loop carries, as a phi or as the value that it ends with. */
static Node *bundle_inner(const Bundle *bundle)
{
    Graph *graph = bundle->graph;
    if (!is_inner(graph, bundle->values[0]))
        return NULL;
    Node *node = model_node(bundle, NODE_INNER, (Node){0});
    VEC_PUSH(graph->survey->arena, &graph->inner, node);
    return node;
}

static Node *bundle_trees(const Bundle *bundle)
{
    Graph *graph = bundle->graph;
    if (graph->nesting == MAX_NESTING)
        return NULL;
    graph->nesting++;
    Node *node = graph_batch(graph, bundle->values, bundle->count);
    graph->nesting--;
    return node && node->nesting <= MAX_NESTING && node->height <= MAX_BATCH_HEIGHT ? node : NULL;
}

static Node *bundle_alike(const Bundle *bundle)
{
    Graph *graph = bundle->graph;
    IrValue *first = bundle->values[0];
    Node *node = NULL;
    if (is_load(first)) {
        node = graph_table(graph, bundle->values, bundle->count);
        return node ? node : bundle_loads(bundle);
    }
    if (graph_varies(graph, first) && bundle->count == 1 && !graph->within)
        node = graph_bitmap(graph, first);
    /* Trees from before a loop have a plan of their own, which another copy would only add to. */
    if (!node && graph_loop(graph) && !graph_varies(graph, first) && graph_is_tree(graph, first))
        return NULL;
    if (!node)
        node = bundle_trees(bundle);
    /* Trees that are unlike are better vectorised one by one. */
    if (node || (!graph_loop(graph) && graph_is_tree(graph, first)))
        return node;
    return bundle_operations(bundle);
}

static Node *bundle_unlike(const Bundle *bundle)
{
    Node *node = bundle_alternating(bundle);
    return node ? node : bundle_with_identities(bundle);
}

static bool is_spent(const Graph *graph)
{
    return graph->members >
           SPARE_MEMBERS + (uint64_t)MEMBERS_PER_VALUE * graph->survey->value_count;
}

static Node *make_bundle(const Bundle *bundle)
{
    Graph *graph = bundle->graph;
    IrValue *first = bundle->values[0];
    bool varies = false, from_memory = false;
    for (unsigned i = 0; i < bundle->count; i++) {
        varies |= graph_varies(graph, bundle->values[i]);
        from_memory |= survey_facts(graph->survey, bundle->values[i])->loads[0] != NULL;
    }
    if (first->type == IR_PTR || ir_bits(first->type) > 64 || ir_is_vector(first->type))
        return fail(bundle, first->type == IR_PTR ? REFUSAL_POINTER : REFUSAL_TYPE);
    Node *node = NULL;
    if (varies && bundle->count == 1 && graph_loop(graph)->children.count)
        node = bundle_inner(bundle);
    else if (varies)
        node = graph_scan(graph, bundle->values, bundle->count);
    if (node)
        return node;
    for (unsigned i = 0; i < bundle->count; i++)
        if (is_inner(graph, bundle->values[i]))
            return fail(bundle, REFUSAL_BRANCHES);
    graph->members += bundle->count;
    if (graph->depth > MAX_DEPTH || is_spent(graph))
        node = varies ? fail(bundle, REFUSAL_TOO_DEEP) : NULL;
    else if (varies && first->op == IR_PHI)
        node = bundle_phis(bundle);
    else if (!(node = graph_bundle_spread(graph, bundle->values, bundle->count)) &&
             (varies || (from_memory && bundle->count > 1) ||
              survey_facts(graph->survey, first)->is_layered))
        node = are_alike(bundle) ? bundle_alike(bundle) : bundle_unlike(bundle);
    if (node && node->height > MAX_HEIGHT)
        node = varies ? fail(bundle, REFUSAL_TOO_DEEP) : NULL;
    if (node || !varies)
        return node ? node : graph_scalars(graph, bundle->values, bundle->count);
    /* Such as a difference of pointers. */
    Node model = {0};
    if (common_step(bundle, false, &model.step))
        return model_node(bundle, NODE_INDUCTION, model);
    if (first->op == IR_CALL || is_load(first))
        return fail(bundle, REFUSAL_CALL);
    bool of_pointer = first->operand_count && first->operands[0]->type == IR_PTR;
    return fail(bundle, of_pointer ? REFUSAL_POINTER : REFUSAL_TYPE);
}

Node *graph_bundle(Graph *graph, IrValue *const *values, unsigned count)
{
    static const char failed = 0;
    unsigned same = 1;
    while (same < count && values[same] == values[0])
        same++;
    Bundle bundle = {graph, values, same == count ? 1 : count};
    size_t size = bundle.count * sizeof *values;
    void *known = graph_permute(graph, values, bundle.count, values[0]->type);
    known = known ? known : map_get(&graph->bundles, values, size);
    if (!known) {
        graph->depth++;
        known = make_bundle(&bundle);
        graph->depth--;
        known = known ? known : (void *)&failed;
        *map_slot(graph->survey->arena, &graph->bundles, values, size) = known;
    }
    return known == &failed ? NULL : known;
}

/* A layer is permuted only once it has a node, so none can come to use itself. */
bool graph_bundle_layers(Graph *graph)
{
    const Survey *survey = graph->survey;
    if (!graph->layers && survey->layers.count)
        graph->layers = ARENA_ARRAY(survey->arena, Node *, survey->layers.count);
    for (uint32_t i = 0; i < survey->layers.count; i++) {
        const IrValues *members = &survey->layers.items[i];
        if (!graph->layers[i])
            graph->layers[i] = graph_bundle(graph, members->items, members->count);
        if (graph->layers[i]->nesting && members->count < LEAST_LAYER_TREES)
            return false;
    }
    return true;
}

static Node *bundle_products(const Bundle *bundle)
{
    Node model = {.op = IR_FMUL, .type = bundle->values[0]->type, .flags = IR_CONTRACT};
    for (unsigned i = 0; i < 2; i++)
        if (!(model.in[i] = operand_bundle(bundle, i)))
            return NULL;
    return graph_operation(bundle->graph, model);
}

Node *graph_bundle_leaves(Graph *graph, const Leaf *leaves, unsigned count, IrType type)
{
    IrFunction *function = graph->survey->function;
    IrValue **values = ARENA_ARRAY(graph->survey->arena, IrValue *, count);
    IrValue **weights = ARENA_ARRAY(graph->survey->arena, IrValue *, count);
    for (unsigned i = 0; i < count; i++) {
        if (leaves[i].is_product != leaves[0].is_product || leaves[i].map != leaves[0].map ||
            leaves[i].value->type != leaves[0].value->type)
            return NULL;
        values[i] = leaves[i].value;
        weights[i] = ir_is_int(type)
                         ? ir_const(function, type, leaves[i].weight)
                         : ir_const_float(function, type, (double)(IrSigned)leaves[i].weight);
    }
    Node *node = leaves[0].is_product ? bundle_products(&(Bundle){graph, values, count})
                                      : graph_bundle(graph, values, count);
    Node *factors = graph_scalars(graph, weights, count);
    if (!node)
        return NULL;
    node = leaves[0].map ? graph_map(graph, leaves[0].map, node, type) : node;
    if (ir_is_int(type))
        return graph_binary(graph, IR_MUL, graph_resize(graph, node, type, false), factors);
    if (node_is_const(factors, ir_float_bits(type, -1)))
        return graph_unary(graph, IR_FNEG, type, node);
    return graph_operation(
        graph, (Node){.op = IR_FMUL, .type = type, .flags = IR_CONTRACT, .in = {node, factors}});
}

Node *graph_bundle_field(Graph *graph, const Field *field)
{
    IrValue *neutral = kind_neutral(field->kind, graph->survey->function, field->type);
    Node *all = graph_scalars(graph, &neutral, 1);
    VEC_FOR (leaf, &field->leaves) {
        Node *node = graph_bundle_leaves(graph, leaf, 1, field->type);
        if (!node)
            return NULL;
        all = graph_binary(graph, field->kind->op, node, all);
    }
    return all;
}
