/* A product of factors may overflow where the source does not, and 0 times infinity is no 0. Either
 * shows in the running values, as do the like hazards of a bounded one. A cold path then replays
 * the chunk with the source's own update, on whole vectors: each time round, one more lane starts
 * from the right value. Nothing has been stored yet, so this serves a filter that works in place.
 */
#include "vectorize/lanes/scan.h"

#include "vectorize/lanes/flow.h"

typedef struct {
    Chunk *chunk;
    uint64_t members;
    bool emits; /* or else it only widens what the update takes in */
    Map values;
} Replay;

static void **slot_of(Replay *replay, const IrValue *value)
{
    return map_slot(replay->chunk->graph->survey->arena, &replay->values, &value->id,
                    sizeof value->id);
}

/* The scan has been read from these values, so they are few and all have lanes. */
static IrValue *replayed(Replay *replay, IrValue *value)
{
    Chunk *chunk = replay->chunk;
    Graph *graph = chunk->graph;
    if (!(recurrence_sources(graph->recurrences, value) & replay->members))
        return widen(chunk, graph_narrow(graph, graph_bundle(graph, &value, 1), value->type));
    IrValue *known = *slot_of(replay, value), *operands[3];
    if (known || value->op == IR_PHI)
        return known;
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = replayed(replay, value->operands[i]);
    IrValue *own = value;
    if (replay->emits) {
        own = ir_emit(chunk->b, value->op, ir_vector(value->type, chunk->lanes),
                      value->operand_count, operands);
        own->predicate = value->predicate;
        own->flags = value->flags & IR_FAST;
    }
    return *slot_of(replay, value) = own;
}

IrValue *scan_not_finite(IrBuilder *b, IrValue *const *values, unsigned count)
{
    IrValue *sum = values[0];
    if (!ir_is_float(sum->type))
        return NULL;
    for (unsigned i = 1; i < count; i++)
        sum = ir_binary(b, IR_FADD, sum, values[i]);
    IrValue *zero = ir_binary(b, IR_FSUB, sum, sum);
    return ir_compare(b, IR_UNORDERED, zero, zero);
}

/* `start` and then all of `x` but its last lane. */
static IrValue *shifted_in(Chunk *chunk, IrValue *start, IrValue *x)
{
    IrBuilder *b = chunk->b;
    if (chunk->lanes == 1)
        return start;
    start = ir_splat(b, ir_extract(b, start, 0), chunk->lanes);
    return vector_pick(b, start, x, chunk->lanes, (int)chunk->lanes - 1, 1);
}

static void replay_lanes(Chunk *chunk, const ScanForm *scan, uint64_t members,
                         Carried *const *carried, IrValue **values)
{
    IrBuilder *b = chunk->b;
    unsigned order = scan->order;
    IrValue *state[MAX_ORDER + 1];
    for (unsigned i = 0; i < order; i++)
        state[i] = values[i];
    state[order] = flow_number(b, chunk->lanes);
    Join again = join_new(b, order + 1);
    again.block->cold = true;
    IrValue **phis = join_fall(b, &again, state);
    Replay replay = {chunk, members, .emits = true};
    for (unsigned i = 0; i < order; i++)
        *slot_of(&replay, scan->members[i]->phi) = shifted_in(chunk, carried[i]->before, phis[i]);
    for (unsigned i = 0; i < order; i++)
        values[i] = state[i] = replayed(&replay, scan->members[i]->result);
    state[order] = flow_add(b, phis[order], -1);
    flow_repeat_if(b, ir_compare(b, IR_NE, state[order], flow_number(b, 0)), &again, state)
        ->loop.stays_scalar = true;
    b->block->cold = true;
}

static IrValue *handed_on(Chunk *chunk, const Carried *carried, IrValue *values)
{
    return ir_splat(chunk->b, chunk_last_value(chunk, values), ir_lanes(carried->vector->type));
}

static void mend(Chunk *chunk, const ScanForm *scan, Carried *const *carried, IrValue **values,
                 IrValue *doubts)
{
    IrBuilder *b = chunk->b;
    unsigned order = scan->order;
    IrValue *state[2 * MAX_ORDER];
    doubts = mask_both(b, chunk_mask(chunk), doubts);
    doubts = chunk->lanes > 1 ? mask_bits(b, doubts) : ir_resize(b, IR_I64, doubts, false);
    if (chunk->graph->attempt->is_rehearsal) {
        /* The store keeps the test alive, and is not priced. */
        ir_store(b, ir_undef(b->function, IR_PTR), doubts);
        return;
    }
    Replay inputs = {.chunk = chunk};
    for (unsigned i = 0; i < order; i++)
        inputs.members |= recurrence_bit(scan->members[i]);
    for (unsigned i = 0; i < order; i++) {
        replayed(&inputs, scan->members[i]->result);
        state[i] = values[i];
        state[order + i] = carried[i]->vector;
    }
    Join done = join_new(b, 2 * order);
    join_jump_if(b, ir_compare(b, IR_EQ, doubts, flow_number(b, 0)), true, &done, state);
    b->block->cold = true;
    replay_lanes(chunk, scan, inputs.members, carried, state);
    for (unsigned i = 0; i < order; i++)
        state[order + i] = handed_on(chunk, carried[i], state[i]);
    IrValue **both = join_fall(b, &done, state);
    for (unsigned i = 0; i < order; i++) {
        values[i] = both[i];
        carried[i]->vector = both[order + i];
    }
}

void scan_settle(Chunk *chunk, const ScanForm *scan, Carried *const *carried, IrValue **values,
                 IrValue *doubts)
{
    for (unsigned i = 0; chunk->to && i < scan->order; i++)
        carried[i]->vector = handed_on(chunk, carried[i], values[i]);
    if (doubts)
        mend(chunk, scan, carried, values, doubts);
}
