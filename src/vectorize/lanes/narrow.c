/* C widens everything to int, and a vector of narrow lanes holds more. This chooses the types;
 * the rules for narrowing say which operations may be done in them. */
#include "vectorize/lanes/graph.h"

static bool fits(const Node *node, IrType type, bool is_signed)
{
    return range_fits(node->range, node->type, ir_bits(type), is_signed);
}

/* The narrowest type of at least `bits` in which the values of both fit, read in the same way. */
static IrType type_for(const Node *x, const Node *y, unsigned bits, bool *is_signed)
{
    IrType type = ir_int_type(bits < 8 ? 8 : bits);
    for (; type < x->type; type++)
        for (int sign = 0; sign < 2; sign++)
            if (fits(x, type, sign) && fits(y, type, sign)) {
                *is_signed = sign;
                return type;
            }
    return x->type;
}

/* The same operation, with whatever can be narrowed within its operands. */
static Node *with_narrow_parts(Graph *graph, const Node *node)
{
    Node model = *node;
    for (unsigned i = 0; i < COUNT_OF(model.in) && model.in[i]; i++)
        model.in[i] = graph_narrow(graph, model.in[i], model.in[i]->type);
    return graph_operation(graph, model);
}

static Node *narrow_previous(Graph *graph, const Node *node, IrType type)
{
    Node model = {.kind = NODE_PREVIOUS, .type = type, .count = 1, .members = node->members};
    for (unsigned i = 0; i < 2; i++)
        model.in[i] = graph_narrow(graph, node->in[i], type);
    return graph_node(graph, model);
}

/* NULL if no rule narrows its operands. */
static Node *narrow_comparison(Graph *graph, const Node *node)
{
    const Node *x = node->in[0], *y = node->in[1];
    bool is_signed = false;
    Node *narrow = NULL;
    for (unsigned side = 0; !narrow && side < 2; side++) {
        const Node *own = node->in[side];
        if (own->source_bits)
            narrow = graph_rewrite(graph, RULES_NARROW_LIMIT, node,
                                   type_for(own, own, own->source_bits, &is_signed));
    }
    unsigned bits = x->source_bits > y->source_bits ? x->source_bits : y->source_bits;
    return narrow
               ? narrow
               : graph_rewrite(graph, RULES_NARROW_LANES, node, type_for(x, y, bits, &is_signed));
}

/* Signed 32-bit integers convert fastest. NULL as above. */
static Node *narrow_conversion(Graph *graph, const Node *node)
{
    const Node *x = node->in[0];
    return x->type >= IR_I32 && x->source_bits <= 32
               ? graph_rewrite(graph, RULES_NARROW_LANES, node, IR_I32)
               : NULL;
}

static Node *narrow_integer(Graph *graph, Node *node, IrType type)
{
    Node *x = node->in[0];
    if (node->op == IR_TRUNC && type != IR_I1)
        return graph_narrow(graph, x, type);
    /* Lanes that are wide from their source on are cheaper to mask than to pack and unpack. */
    if (node->op == IR_ZEXT && node_is(x, IR_TRUNC) && x->in[0]->type == type && x->type > IR_I1 &&
        x->type < type && x->in[0]->source_bits >= ir_bits(type))
        return graph_binary(graph, IR_AND, graph_narrow(graph, x->in[0], type),
                            graph_const(graph, type, ir_ones(x->type)));
    if (node->op == IR_ZEXT || node->op == IR_SEXT)
        return graph_resize(graph, graph_narrow(graph, x, x->type < type ? x->type : type), type,
                            node->op == IR_SEXT);
    bool is_signed = false;
    IrType least = type_for(node, node, node->source_bits, &is_signed);
    /* What is only chosen by a mask is chosen as cheaply in wide lanes. */
    least = least < type && node->source_bits ? least : type;
    for (; least < node->type && least != IR_I1; least++) {
        Node truncation = {.op = IR_TRUNC, .type = least, .in = {node}};
        Node *narrow = graph_rewrite(graph, RULES_NARROW_LANES, &truncation, IR_VOID);
        if (narrow)
            return graph_resize(graph, narrow, type, is_signed);
    }
    return graph_resize(graph, with_narrow_parts(graph, node), type, false);
}

/* A layer is computed and permuted in the narrowest lanes that hold it. */
static Node *narrow_permute(Graph *graph, const Node *node, IrType type)
{
    bool is_signed = false;
    IrType least = type_for(node, node, node->source_bits, &is_signed);
    Node *narrow = graph_permute(graph, node->members, node->count, least < type ? least : type);
    return graph_resize(graph, narrow, type, is_signed);
}

static Node *narrow_spread(Graph *graph, const Node *node, IrType type)
{
    bool is_signed = false, is_whole = node->source->type == node->type;
    Node model = {.kind = NODE_SPREAD,
                  .type = node->type,
                  .count = node->count,
                  .members = node->members,
                  .source_count = node->source_count};
    if (is_whole && ir_is_int(type)) {
        model.type = type_for(node, node, node->source_bits, &is_signed);
        model.type = model.type < type ? model.type : type;
    }
    model.source = graph_narrow(graph, node->source, is_whole ? model.type : node->source->type);
    return graph_resize(graph, graph_node(graph, model), type, is_signed);
}

static Node *narrow_node(Graph *graph, Node *node, IrType type)
{
    if (node->kind == NODE_PREVIOUS && type != IR_I1)
        return narrow_previous(graph, node, type);
    if (node->kind == NODE_PERMUTE && ir_is_int(type) && type != IR_I1)
        return narrow_permute(graph, node, type);
    if (node->kind == NODE_SPREAD && type != IR_I1)
        return narrow_spread(graph, node, type);
    if (node->kind == NODE_DISTANCE && type != IR_I1)
        return graph_node(graph, (Node){.kind = NODE_DISTANCE, .type = type});
    if (node->kind == NODE_INDUCTION && type != IR_I1)
        return graph_node(graph, (Node){.kind = NODE_INDUCTION,
                                        .type = type,
                                        .count = node->count,
                                        .members = node->members,
                                        .step = node->step});
    if (node->kind != NODE_OPERATION)
        return graph_resize(graph, node, type, false);
    if (node->op != IR_ICMP && ir_is_int(type))
        return narrow_integer(graph, node, type);
    bool converts = node->op == IR_SITOFP || node->op == IR_UITOFP;
    Node *narrow = node->op == IR_ICMP ? narrow_comparison(graph, node)
                   : converts          ? narrow_conversion(graph, node)
                                       : NULL;
    return narrow ? narrow : with_narrow_parts(graph, node);
}

Node *graph_narrow(Graph *graph, Node *node, IrType type)
{
    Node **known = &node->narrowed[ir_is_int(type) ? type : IR_VOID];
    if (!*known)
        *known = narrow_node(graph, node, type);
    return *known;
}

Node *graph_equals(Graph *graph, Node *node, IrValue *value)
{
    bool is_signed = false;
    IrType type =
        ir_is_int(node->type) ? type_for(node, node, node->source_bits, &is_signed) : node->type;
    Node *wanted = graph_resize(graph, graph_scalars(graph, &value, 1), type, false);
    return graph_compare(graph, IR_EQ, graph_narrow(graph, node, type), wanted);
}
