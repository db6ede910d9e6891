/* C widens everything to int, and a vector of narrow lanes holds more. Wrapping operations need
 * only as many bits as their result keeps; the others need their operands to fit. */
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

static Node *with_operands(Graph *graph, const Node *node, IrOp op, IrType type)
{
    Node model = *node;
    model.op = op;
    model.type = type;
    for (unsigned i = 0; i < COUNT_OF(model.in) && model.in[i]; i++)
        model.in[i] = graph_narrow(graph, model.in[i],
                                   model.in[i]->type == node->type ? type : model.in[i]->type);
    return graph_operation(graph, model);
}

static Node *narrow_shift(Graph *graph, const Node *node, IrType type)
{
    const Node *x = node->in[0], *count = node->in[1];
    /* Bytes shift by one count at best. */
    if (range_as(count->range, count->type, false).hi >= ir_bits(type) ||
        (type == IR_I8 && !node_const(count)))
        return NULL;
    if (node->op == IR_SHL)
        return with_operands(graph, node, IR_SHL, type);
    if (fits(x, type, false))
        return with_operands(graph, node, IR_LSHR, type);
    return node->op == IR_ASHR && fits(x, type, true) ? with_operands(graph, node, IR_ASHR, type)
                                                      : NULL;
}

static Node *narrow_extreme(Graph *graph, const Node *node, IrType type)
{
    bool greatest = node->op == IR_SMAX || node->op == IR_UMAX;
    bool is_signed = node->op == IR_SMIN || node->op == IR_SMAX;
    if (fits(node->in[0], type, false) && fits(node->in[1], type, false))
        is_signed = false;
    else if (!fits(node->in[0], type, true) || !fits(node->in[1], type, true))
        return NULL;
    return with_operands(graph, node, kind_of_extreme(type, greatest, is_signed)->op, type);
}

/* The distance between two numbers fits where they do, though their difference does not. */
static Node *narrow_absolute(Graph *graph, const Node *node, IrType type)
{
    const Node *x = node->in[0];
    if (fits(x, type, true))
        return with_operands(graph, node, IR_ABS, type);
    for (int sign = 0; sign < 2 && node_is(x, IR_SUB); sign++)
        if (fits(x->in[0], type, sign) && fits(x->in[1], type, sign))
            return graph_binary(
                graph, IR_SUB, with_operands(graph, x, kind_of_extreme(type, true, sign)->op, type),
                with_operands(graph, x, kind_of_extreme(type, false, sign)->op, type));
    return NULL;
}

static Node *narrow_previous(Graph *graph, const Node *node, IrType type)
{
    Node model = {.kind = NODE_PREVIOUS, .type = type, .count = 1, .members = node->members};
    for (unsigned i = 0; i < 2; i++)
        model.in[i] = graph_narrow(graph, node->in[i], type);
    return graph_node(graph, model);
}

/* The operation done in `type`, which is narrower than its own; NULL if that would change it. */
static Node *compute_in(Graph *graph, const Node *node, IrType type)
{
    switch (node->op) {
    case IR_MUL:
        return type == IR_I8 ? NULL : with_operands(graph, node, node->op, type);
    case IR_ADD:
    case IR_SUB:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SELECT:
        return with_operands(graph, node, node->op, type);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return narrow_shift(graph, node, type);
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
        return narrow_extreme(graph, node, type);
    case IR_ABS:
        return narrow_absolute(graph, node, type);
    case IR_CTPOP:
        return fits(node->in[0], type, false) ? with_operands(graph, node, IR_CTPOP, type) : NULL;
    default:
        return NULL;
    }
}

static unsigned source_bits(const Node *x, const Node *y)
{
    return x->source_bits > y->source_bits ? x->source_bits : y->source_bits;
}

/* Compares narrow numbers with one that is the same for all, but may lie beyond them. Those then
 * all compare with it as the nearest of them does. NULL if that gains nothing. */
static Node *compare_with_limit(Graph *graph, IrPredicate predicate, Node *x, Node *limit)
{
    bool is_signed = true,
         reads_signed = predicate & IR_SIGNED || predicate == IR_EQ || predicate == IR_NE;
    IrType type = type_for(x, x, x->source_bits, &is_signed);
    if (limit->traits != NODE_UNKNOWN || !x->source_bits || type >= x->type ||
        fits(limit, type, is_signed) || (is_signed && !reads_signed))
        return NULL;
    Range room = range_whole(ir_bits(type), is_signed);
    Node *nearest = graph_binary(graph, reads_signed ? IR_SMIN : IR_UMIN, limit,
                                 graph_const(graph, x->type, (IrBits)room.hi));
    if (reads_signed)
        nearest =
            graph_binary(graph, IR_SMAX, nearest, graph_const(graph, x->type, (IrBits)room.lo));
    Node *within =
        graph_compare(graph, is_signed ? predicate : predicate & ~(unsigned)IR_SIGNED,
                      graph_narrow(graph, x, type), graph_resize(graph, nearest, type, false));
    return graph_binary(graph, predicate & IR_EQ ? IR_AND : IR_OR, within,
                        graph_compare(graph, predicate, nearest, limit));
}

static Node *narrow_comparison(Graph *graph, const Node *node)
{
    Node *x = node->in[0], *y = node->in[1];
    if (node_is(x, IR_ZEXT) && x->in[0]->type == IR_I1 && node_is_const(y, 0) &&
        (node->predicate == IR_NE || node->predicate == IR_EQ))
        return graph_narrow(graph, node->predicate == IR_NE ? x->in[0] : graph_not(graph, x->in[0]),
                            IR_I1);
    Node *limited = compare_with_limit(graph, node->predicate, x, y);
    limited =
        limited ? limited : compare_with_limit(graph, ir_swap_predicate(node->predicate), y, x);
    if (limited)
        return limited;
    bool is_signed = true;
    IrType type = type_for(x, y, source_bits(x, y), &is_signed);
    IrPredicate predicate = is_signed ? node->predicate : node->predicate & ~(unsigned)IR_SIGNED;
    return graph_compare(graph, predicate, graph_narrow(graph, x, type),
                         graph_narrow(graph, y, type));
}

/* Signed 32-bit integers convert fastest. */
static Node *narrow_conversion(Graph *graph, const Node *node)
{
    Node *x = node->in[0];
    Range values = range_as(x->range, x->type, node->op == IR_SITOFP);
    bool small = x->type >= IR_I32 && x->source_bits <= 32 && values.lo >= INT32_MIN &&
                 values.hi <= INT32_MAX;
    return graph_unary(graph, small ? IR_SITOFP : node->op, node->type,
                       graph_narrow(graph, x, small ? IR_I32 : x->type));
}

static Node *narrow_integer(Graph *graph, Node *node, IrType type)
{
    Node *x = node->in[0];
    if (node->op == IR_TRUNC && type != IR_I1)
        return graph_narrow(graph, x, type);
    if (node->op == IR_ZEXT || node->op == IR_SEXT)
        return graph_resize(graph, graph_narrow(graph, x, x->type < type ? x->type : type), type,
                            node->op == IR_SEXT);
    bool is_signed = false;
    IrType least = type_for(node, node, node->source_bits, &is_signed);
    /* What is only chosen by a mask is chosen as cheaply in wide lanes. */
    least = least < type && node->source_bits ? least : type;
    for (; least < node->type && least != IR_I1; least++) {
        Node *narrow = compute_in(graph, node, least);
        if (narrow)
            return graph_resize(graph, narrow, type, is_signed);
    }
    return graph_resize(graph, with_operands(graph, node, node->op, node->type), type, false);
}

static Node *narrow_node(Graph *graph, Node *node, IrType type)
{
    if (node->kind == NODE_PREVIOUS && type != IR_I1)
        return narrow_previous(graph, node, type);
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
    if (node->op == IR_ICMP)
        return narrow_comparison(graph, node);
    if (node->op == IR_SITOFP || node->op == IR_UITOFP)
        return narrow_conversion(graph, node);
    if (ir_is_int(type))
        return narrow_integer(graph, node, type);
    return with_operands(graph, node, node->op, type);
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
