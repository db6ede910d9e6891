/* Inlining. A callee's `restrict` and `[static N]` are dropped: they hold for one call only, and
 * the IR could state them only for the whole caller. */
#include "ir/clone.h"
#include "opt/edit.h"
#include "opt/opt.h"

/* Sizes are in instructions. A tiny callee is inlined however large its caller has grown. Later
 * rounds are for the calls through pointers that inlining has made direct. */
enum { TINY_CALLEE = 40, LARGEST_CALLEE = 2000, LARGEST_CALLER = 50000, MAX_ROUNDS = 4 };

/* `always_inline` has a limit too, or calls that double at each level would fill every caller. */
enum { LARGEST_FORCED_CALLEE = 4 * LARGEST_CALLEE };

/* The call of a function with loops and more instructions than this is too quick to notice. */
enum { LONG_CALLEE = 100 };

/* For all the copies in a module: in a chain of calls, each caller gets a copy of all below it. */
enum { MOST_COPIED = 200000 };

typedef struct {
    IrFunction *function;
    VEC(IrFunction *) unvisited; /* of the functions that it mentions */
    uint32_t size;
    bool finished, recursive, has_loops;
} Node;

typedef VEC(Node *) Nodes;

typedef struct {
    Arena *scratch;
    Map nodes; /* by function, for those reached */
    Nodes stack, order;
    uint64_t copied; /* instructions */
    bool is_sparing;
} CallGraph;

static Node *node_of(const CallGraph *graph, const IrFunction *function)
{
    return map_get(&graph->nodes, &function, sizeof function);
}

static void reach(CallGraph *graph, IrFunction *function)
{
    Node *node = node_of(graph, function);
    if (node) {
        node->recursive |= !node->finished;
        return;
    }
    node = ARENA_NEW(graph->scratch, Node);
    node->function = function;
    *map_slot(graph->scratch, &graph->nodes, &function, sizeof function) = node;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (value->operands[i]->op == IR_FUNCTION)
                    VEC_PUSH(graph->scratch, &node->unvisited, value->operands[i]->function);
    VEC_PUSH(graph->scratch, &graph->stack, node);
}

static void walk_from(CallGraph *graph, IrFunction *root)
{
    reach(graph, root);
    while (graph->stack.count > 0) {
        Node *node = VEC_LAST(&graph->stack);
        if (node->unvisited.count > 0) {
            reach(graph, VEC_POP(&node->unvisited));
            continue;
        }
        node->finished = true;
        VEC_PUSH(graph->scratch, &graph->order, VEC_POP(&graph->stack));
    }
}

/* The functions in use, callees first. Every cycle has a member that is marked recursive. */
static CallGraph find_call_graph(IrModule *module)
{
    CallGraph graph = {.scratch = module->scratch};
    VEC_FOR (function, &module->functions)
        if ((*function)->exported)
            walk_from(&graph, *function);
    VEC_FOR (global, &module->globals)
        VEC_FOR (relocation, &(*global)->relocations)
            if (relocation->function)
                walk_from(&graph, relocation->function);
    return graph;
}

static bool fits_signature(const IrValue *call, const IrSignature *signature)
{
    if (call->type != signature->result.type || call->operand_count != signature->params.count + 1)
        return false;
    for (uint32_t i = 0; i < signature->params.count; i++)
        if (call->operands[i + 1]->type != signature->params.items[i].type)
            return false;
    return true;
}

/* Whether the caller knows no more of its arguments than the callee does of its parameters. */
static bool tells_nothing(const IrValue *call)
{
    const IrParam *params = call->block->function->signature.params.items;
    for (uint32_t i = 1; i < call->operand_count; i++) {
        const IrValue *x = call->operands[i];
        x = x->op == IR_ZEXT || x->op == IR_SEXT ? x->operands[0] : x;
        if (x->op != IR_PARAM || params[x->index].noalias || params[x->index].dereferenceable ||
            params[x->index].shape)
            return false;
    }
    return true;
}

/* A wrapper of an exported function would only have the same long code compiled twice. */
static bool is_needless_copy(const CallGraph *graph, const Node *callee, const IrValue *call)
{
    return graph->is_sparing && callee->function->exported && !callee->function->always_inline &&
           callee->has_loops && callee->size > LONG_CALLEE &&
           call->block == call->block->function->first && tells_nothing(call);
}

static const Node *callee_to_inline(const CallGraph *graph, const IrValue *call,
                                    uint32_t caller_size)
{
    if (call->op != IR_CALL || call->operands[0]->op != IR_FUNCTION)
        return NULL;
    const Node *callee = node_of(graph, call->operands[0]->function);
    const IrFunction *function = callee->function;
    if (callee->size == 0 || callee->recursive || function->never_inline ||
        !fits_signature(call, &function->signature) || is_needless_copy(graph, callee, call))
        return NULL;
    bool wanted =
        callee->size <= (function->always_inline ? LARGEST_FORCED_CALLEE : LARGEST_CALLEE);
    bool has_room = caller_size <= LARGEST_CALLER && graph->copied <= MOST_COPIED;
    return callee->size <= TINY_CALLEE || (wanted && has_room) ? callee : NULL;
}

static IrValue *pass_argument(IrBuilder *b, const IrParam *param, IrValue *argument)
{
    if (!param->shape || param->is_result)
        return argument;
    IrValue *copy = ir_alloca(b, param->shape->size, param->shape->align);
    IrValue *operands[] = {copy, argument, ir_const(b->function, IR_I64, param->shape->size)};
    ir_emit(b, IR_MEMMOVE, IR_VOID, COUNT_OF(operands), operands);
    return copy;
}

static void inline_call(IrValue *call)
{
    IrFunction *caller = call->block->function, *callee = call->operands[0]->function;
    IrBlock *before = call->block, *after = ir_split_block(call);
    IrBuilder b = {caller, before, NULL, call->loc};
    IrClone clone = {.from = callee, .to = caller};
    for (uint32_t i = 0; i < callee->signature.params.count; i++)
        ir_clone_set(&clone, callee->params[i],
                     pass_argument(&b, &callee->signature.params.items[i], call->operands[i + 1]));
    ir_clone_blocks(&clone, ir_list_blocks(callee), before);
    ir_br(&b, before->next);
    IR_FOR_VALUES (value, before->next)
        if (value->op == IR_ALLOCA)
            edit_move(value, caller->first->first);

    IrValue *result = call->type == IR_VOID ? NULL : ir_phi(after, call->type, call->loc);
    for (IrBlock *block = before->next; block != after; block = block->next) {
        block->cold |= before->cold;
        if (block->last->op != IR_RET)
            continue;
        if (result)
            ir_phi_add(result, block->last->operands[0], block);
        edit_jump(block, after);
    }
    ir_replace(call, result);
}

static bool inline_calls_in(CallGraph *graph, IrFunction *function)
{
    uint32_t size = edit_function_size(function);
    IrValues calls = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            const Node *callee = callee_to_inline(graph, value, size);
            if (callee) {
                size += callee->size;
                graph->copied += callee->size;
                VEC_PUSH(graph->scratch, &calls, value);
            }
        }
    /* Last first, so that splitting a block at each call moves every instruction only once. */
    for (uint32_t i = calls.count; i-- > 0;)
        inline_call(calls.items[i]);
    ir_apply_replacements(function);
    return calls.count > 0;
}

static bool drop_unused(IrModule *module)
{
    CallGraph graph = find_call_graph(module);
    uint32_t count = module->functions.count;
    module->functions.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (node_of(&graph, module->functions.items[i]))
            module->functions.items[module->functions.count++] = module->functions.items[i];
    return module->functions.count < count;
}

static bool inline_all(IrModule *module, bool is_sparing)
{
    CallGraph graph = find_call_graph(module);
    graph.is_sparing = is_sparing;
    bool changed = false;
    VEC_FOR (node, &graph.order) {
        IrFunction *function = (*node)->function;
        if (!function->first)
            continue;
        changed |= opt_clean_up(function);
        for (unsigned i = 0; i < MAX_ROUNDS && inline_calls_in(&graph, function); i++) {
            opt_clean_up(function);
            changed = true;
        }
        (*node)->size = edit_function_size(function);
        (*node)->has_loops = function->exported && loop_find(graph.scratch, function)->all.count;
    }
    return drop_unused(module) || changed;
}

bool opt_inline(IrModule *module)
{
    return inline_all(module, false);
}

bool opt_inline_sparingly(IrModule *module)
{
    return inline_all(module, true);
}
