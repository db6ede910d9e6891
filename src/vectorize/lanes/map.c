/* A descriptor says what a field takes in as IR on one leaf. That is built apart from the function,
 * and read back as nodes. */
#include "vectorize/lanes/graph.h"

static Node *node_for(Graph *graph, Map *nodes, IrValue *value)
{
    return value->op == IR_CONST ? graph_scalars(graph, &value, 1)
                                 : map_get(nodes, &value->id, sizeof value->id);
}

static void set_node(Graph *graph, Map *nodes, const IrValue *value, Node *node)
{
    *map_slot(graph->survey->arena, nodes, &value->id, sizeof value->id) = node;
}

Node *graph_map(Graph *graph, LeafMap *map, Node *x, IrType type)
{
    IrFunction *function = graph->survey->function;
    IrBlock apart = {.function = function};
    IrValue *leaf = ir_new_value(function, IR_UNDEF, x->type, 0);
    IrValue *number = ir_new_value(function, IR_UNDEF, type > IR_I1 ? type : IR_I64, 0);
    IrValue *result = map(&(IrBuilder){.function = function, .block = &apart}, leaf, number);
    Map nodes = {0};
    set_node(graph, &nodes, leaf, x);
    if (ir_is_int(number->type))
        set_node(
            graph, &nodes, number,
            graph_node(graph,
                       (Node){.kind = NODE_INDUCTION, .type = number->type, .step = {.scale = 1}}));
    IR_FOR_VALUES (value, &apart) {
        Node model = {.op = value->op, .type = value->type, .predicate = value->predicate};
        model.flags = value->flags;
        for (uint32_t i = 0; i < value->operand_count; i++)
            model.in[i] = node_for(graph, &nodes, value->operands[i]);
        set_node(graph, &nodes, value, graph_operation(graph, model));
    }
    return node_for(graph, &nodes, result);
}
