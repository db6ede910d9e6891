/* Scans: the running values of a reduction. Each register of terms is scanned by shifts of 1, 2, 4
 * and so on lanes, and only then combined with what came before. So a step waits for one operation
 * of the step before. */
#include "vectorize/lanes/widen.h"

Node *graph_scan(Graph *graph, IrValue *value)
{
    VEC_FOR (r, &graph->recurrences->all) {
        if ((value != r->phi && value != r->result) || !(r->traits & PERMITS_SCANNING) ||
            recurrence_sources(graph->recurrences, r->result) != recurrence_bit(r))
            continue;
        Node *term = graph_bundle_field(graph, r->fields);
        graph->reads_sum = true;
        return term ? graph_node(graph, (Node){.kind = NODE_SCAN,
                                               .op = r->fields->kind->op,
                                               .type = value->type,
                                               .count = 1,
                                               .predicate = value == r->result,
                                               .members = (IrValue *[]){r->phi},
                                               .in = {graph_narrow(graph, term, value->type)}})
                    : NULL;
    }
    return NULL;
}

IrValue *widen_scan_start(IrBuilder *b, const Graph *graph, const Node *scan,
                          IrValue *const *values, unsigned lanes)
{
    const Reduction *r = recurrence_of(graph->recurrences, scan->members[0]);
    unsigned most = graph->plan->width / ir_bits(scan->type);
    return ir_splat(b, values[r->index], lanes < most ? lanes : most);
}

static IrValue *shifted(IrBuilder *b, IrValue *fill, IrValue *x, unsigned by)
{
    return vector_pick(b, fill, x, ir_lanes(x->type), (int)(ir_lanes(x->type) - by), 1);
}

static IrValue *neutral_of(IrBuilder *b, const Node *scan, unsigned lanes)
{
    return kind_neutral(kind_of(scan->op), b->function, ir_vector(scan->type, lanes));
}

IrValue *widen_scan(Chunk *chunk, const Node *node)
{
    IrBuilder *b = chunk->b;
    IrValue *terms = widen(chunk, node->in[0]), *pieces[MAX_LANES];
    if (chunk_mask(chunk))
        terms = ir_select(b, chunk_mask(chunk), terms, neutral_of(b, node, chunk->lanes));
    Carried *carried = chunk->carried->items;
    while (carried->node != node)
        carried++;
    unsigned lanes = ir_lanes(carried->vector->type);
    for (unsigned i = 0; i < chunk->lanes / lanes; i++) {
        IrValue *own = vector_pick(b, terms, NULL, lanes, (int)(i * lanes), 1);
        for (unsigned by = 1; by < lanes; by *= 2)
            own = ir_binary(b, node->op, own, shifted(b, neutral_of(b, node, lanes), own, by));
        IrValue *before = carried->vector, *after = ir_binary(b, node->op, before, own);
        pieces[i] = node->predicate ? after : shifted(b, before, after, 1);
        carried->vector =
            ir_binary(b, node->op, before, vector_pick(b, own, NULL, lanes, (int)lanes - 1, 0));
    }
    return vector_join(b, pieces, chunk->lanes / lanes);
}
