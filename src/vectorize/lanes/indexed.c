/* A gather works out each lane's address in scalar code. Under a guard it would work that out too,
 * and branch on it. Here both are vectors, and a lane that is off reads a constant instead:
 *
 *     if (d < r) s += w[k];       at = d < r ? w + k : &zero;  s += {*at[0], *at[1], ...};
 *
 * So only what the source reads is read, and the other lanes are zero, as a guarded load's are. */
#include "vectorize/lanes/widen.h"

enum { DEEPEST_LOGIC = 4 };

/* The branch on a flag, a tag or some bits is cheap, and mostly guessed rightly. */
static bool tests_flag(const Node *guard, unsigned depth)
{
    if (depth && (node_is(guard, IR_AND) || node_is(guard, IR_OR) || node_is(guard, IR_XOR)))
        return tests_flag(guard->in[0], depth - 1) && tests_flag(guard->in[1], depth - 1);
    if (!(guard->traits & NODE_VARIES))
        return true;
    return node_is(guard, IR_ICMP) && (guard->predicate == IR_EQ || guard->predicate == IR_NE);
}

static bool may_index(const Graph *graph, const IrValue *load)
{
    const AddressOrigin *origin = survey_address(graph->survey, load).origin;
    bool may = load->op == IR_LOAD_IF && !graph_loop(graph)->children.count &&
               graph_varies(graph, load->operands[1]) && !graph_varies(graph, origin->base) &&
               origin->term_count && load->type != IR_PTR && ir_bits(load->type) <= 64;
    for (uint32_t i = 0; may && i < origin->term_count; i++)
        may = ir_bits(origin->terms[i].value->type) <= 64;
    return may;
}

Node *graph_indexed(Graph *graph, IrValue *load)
{
    const AddressOrigin *origin = survey_address(graph->survey, load).origin;
    Node *guard = may_index(graph, load) ? graph_bundle_one(graph, load->operands[1]) : NULL;
    if (!guard || tests_flag(guard, DEEPEST_LOGIC))
        return NULL;
    Node *offset = NULL;
    for (uint32_t i = 0; i < origin->term_count; i++) {
        AddressTerm term = origin->terms[i];
        Node *index = graph_bundle_one(graph, term.value);
        if (!index)
            return NULL;
        index = graph_binary(graph, IR_MUL, graph_resize(graph, index, IR_I64, term.is_signed),
                             graph_const(graph, IR_I64, (uint64_t)term.scale));
        offset = offset ? graph_binary(graph, IR_ADD, offset, index) : index;
    }
    Node model = {.kind = NODE_INDEXED, .type = load->type, .count = 1, .members = &load};
    model.in[0] = graph_narrow(graph, offset, IR_I64);
    model.in[1] = graph_narrow(graph, guard, IR_I1);
    return graph_node(graph, model);
}

static IrValue *in_every_lane(const Chunk *chunk, IrValue *pointer)
{
    IrBuilder *early = chunk->origin->b;
    return ir_splat(early, ir_cast(early, IR_PTRTOINT, IR_I64, pointer), chunk->lanes);
}

IrValue *widen_indexed(Chunk *chunk, const Node *node)
{
    IrBuilder *b = chunk->b;
    Address address = survey_address(chunk->graph->survey, node->members[0]);
    IrValue *first = ir_offset(chunk->origin->b, frame_value(chunk->origin, address.origin->base),
                               address.offset);
    IrValue *offsets = widen(chunk, node->in[0]), *mask = widen(chunk, node->in[1]);
    mask = mask_both(b, chunk_true_lanes(chunk, node->in[0]->traits | node->in[1]->traits), mask);
    IrValue *nowhere = in_every_lane(chunk, zero_in_memory(b->function));
    IrValue *places = ir_binary(b, IR_ADD, in_every_lane(chunk, first), offsets);
    places = ir_select(b, mask, places, nowhere);
    IrValue *scalars[MAX_LANES] = {0};
    for (unsigned i = 0; i < chunk->lanes; i++) {
        if (chunk->elements[i] < 0)
            continue;
        IrValue *place = chunk->lanes > 1 ? ir_extract(b, places, i) : places;
        scalars[i] = ir_load(b, node->type, ir_cast(b, IR_INTTOPTR, IR_PTR, place));
    }
    return vector_of(b, node->type, scalars, chunk->lanes);
}
