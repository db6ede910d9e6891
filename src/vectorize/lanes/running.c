/* The nodes for the running values of a recurrence, from the formulas of its scan. */
#include "vectorize/lanes/scan.h"

/* `x` as `type`. An integer is cut or extended by zeros, and a float may stand for its bits. */
static Node *converted(Graph *graph, Node *x, IrType type)
{
    if (x->type == type || (ir_is_int(x->type) && ir_is_int(type)))
        return x->type == type ? x : graph_resize(graph, x, type, false);
    return graph_unary(graph,
                       ir_is_int(x->type) || ir_is_int(type) ? IR_BITCAST
                       : ir_bits(x->type) < ir_bits(type)    ? IR_FPEXT
                                                             : IR_FPTRUNC,
                       type, x);
}

/* `value`, had the phi of `r` been `meaning`. */
static Node *substituted(Graph *graph, IrValue *value, const Reduction *r, Node *meaning)
{
    if (value == r->phi)
        return meaning;
    if (!(recurrence_sources(graph->recurrences, value) & recurrence_bit(r)))
        return graph_bundle(graph, &value, 1);
    Node model = {.op = value->op, .type = value->type, .flags = value->flags & IR_FAST};
    model.predicate = (uint8_t)value->predicate;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!(model.in[i] = substituted(graph, value->operands[i], r, meaning)))
            return NULL;
    return graph_operation(graph, model);
}

Node *scan_formula(Graph *graph, const Formula *formula, IrType type)
{
    IrValue *value = formula->value;
    Node *own = NULL, *in[2] = {0};
    if (formula->op == IR_PHI) {
        const Reduction *r = recurrence_of(graph->recurrences, value);
        own = substituted(graph, r->result, r, graph_scalars(graph, &formula->in[0]->value, 1));
    } else if (value) {
        own = graph_bundle(graph, &value, 1);
    }
    if (!formula->in[0] || formula->op == IR_PHI || (value && !own))
        return own ? converted(graph, own, type) : NULL;
    for (unsigned i = 0; i < COUNT_OF(in) && formula->in[i]; i++)
        if (!(in[i] = scan_formula(graph, formula->in[i], type)))
            return NULL;
    if (own)
        return graph_select(graph, own, in[0], in[1]);
    unsigned flags = ir_is_float(type) ? IR_CONTRACT | IR_FUSE : 0;
    return graph_operation(
        graph, (Node){.op = formula->op, .type = type, .flags = flags, .in = {in[0], in[1]}});
}

/* The narrowest type in which a whole chunk of terms adds up, if that is narrower than their own.
 */
static IrType type_of_sums(const Reduction *r, const Node *term)
{
    Range own = range_as(term->range, term->type, true);
    for (IrType type = IR_I16; r->scan->kind->op == IR_ADD && !r->scan->factor && type < term->type;
         type++) {
        Range room = range_whole(ir_bits(type), true);
        if (term->source_bits <= ir_bits(type) && own.lo >= room.lo / MAX_LANES &&
            own.hi <= room.hi / MAX_LANES)
            return type;
    }
    return term->type;
}

static Node *scan_node(Graph *graph, const Reduction *r, unsigned period, Node *term, Node *factor)
{
    IrValue **members = ARENA_ARRAY(graph->survey->arena, IrValue *, period);
    for (unsigned i = 0; i < period; i++)
        members[i] = r->phi;
    graph->reads_sum = true;
    return graph_node(graph,
                      (Node){.kind = NODE_SCAN,
                             .type = r->scan->type,
                             .count = period,
                             .members = members,
                             .traits = period == 1 ? NODE_IN_TURN : 0,
                             .in = {graph_narrow(graph, term, type_of_sums(r, term)),
                                    factor ? graph_narrow(graph, factor, term->type) : NULL}});
}

static Node *scan_of_parts(Graph *graph, const Reduction *r, const Formula *const *parts)
{
    Node model = {.kind = NODE_SCAN, .type = r->scan->type, .count = 1, .traits = NODE_IN_TURN};
    model.predicate = r->scan->order > 1;
    model.members = arena_copy(graph->survey->arena, &r->phi, sizeof r->phi);
    for (unsigned i = 0; i < COUNT_OF(model.in) && parts[i]; i++) {
        Node *part = scan_formula(graph, parts[i], model.type);
        if (!part)
            return NULL;
        model.in[i] = graph_narrow(graph, part, model.type);
    }
    graph->reads_sum = true;
    return graph_node(graph, model);
}

Node *graph_scan_of(Graph *graph, const Reduction *r)
{
    const ScanForm *scan = r->scan;
    const Formula *parts[] = {scan->term, scan->bounds[0], scan->bounds[1]};
    for (unsigned i = 0; scan->order > 1 && i < scan->order; i++)
        parts[i] = scan->members[i]->scan->term;
    if (parts[1])
        return scan_of_parts(graph, r, parts);
    Node *term = scan_formula(graph, scan->term, scan->type);
    Node *factor = scan->factor ? scan_formula(graph, scan->factor, scan->type) : NULL;
    return term && (factor || !scan->factor) ? scan_node(graph, r, 1, term, factor) : NULL;
}

/* The steps of a loop that is unrolled by hand. */
static Node *scan_members(Graph *graph, const Reduction *r, IrValue *const *values, unsigned count)
{
    IrValue *terms[MAX_LANES];
    if (count > MAX_LANES || count & (count - 1) || !scan_terms(r, values, count, terms))
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (recurrence_sources(graph->recurrences, terms[i]))
            return NULL;
    Node *term = graph_bundle(graph, terms, count);
    return term && !(term->traits & NODE_IN_TURN) ? scan_node(graph, r, count, term, NULL) : NULL;
}

Node *graph_scan(Graph *graph, IrValue *const *values, unsigned count)
{
    VEC_FOR (r, &graph->recurrences->all) {
        if (!r->scan || (values[count - 1] != r->result && values[0] != r->phi))
            continue;
        /* Only then has the start of a float extreme been checked. */
        if (r->key && ir_is_float(r->type) && !(graph->recurrences->scanned & recurrence_bit(r)))
            continue;
        if (count > 1)
            return scan_members(graph, r, values, count);
        Node *own = graph_scan_of(graph, r);
        if (own && values[0] != r->result)
            own =
                graph_node(graph, (Node){.kind = NODE_SCAN_BEFORE, .type = own->type, .in = {own}});
        if (own && r->phi->type == IR_I1)
            return graph_compare(graph, IR_NE, own, graph_const(graph, own->type, 0));
        return own ? converted(graph, own, r->phi->type) : NULL;
    }
    return NULL;
}
