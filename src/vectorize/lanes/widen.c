#include "vectorize/lanes/widen.h"

#include "ir/libm.h"

IrValue *vector_pick(IrBuilder *b, IrValue *x, IrValue *y, unsigned lanes, int first, int stride)
{
    int *picks = ARENA_ARRAY(b->function->module->scratch, int, lanes);
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = first + (int)i * stride;
    return ir_shuffle(b, x, y, lanes, picks);
}

void picks_fill(IrType type, int *picks, unsigned lanes)
{
    for (unsigned i = 1; ir_is_float(ir_element(type)) && i < lanes; i++)
        picks[i] = picks[i] < 0 ? picks[i - 1] : picks[i];
}

IrValue *vector_half(IrBuilder *b, IrValue *x, unsigned which)
{
    unsigned half = ir_lanes(x->type) / 2;
    return half == 1 ? ir_extract(b, x, which)
                     : vector_pick(b, x, NULL, half, (int)(which * half), 1);
}

IrValue *vector_join(IrBuilder *b, IrValue *const *vectors, unsigned count)
{
    if (count == 1)
        return vectors[0];
    unsigned half = power_of_two_above(count) / 2;
    IrValue *low = vector_join(b, vectors, half),
            *high = vector_join(b, vectors + half, count - half);
    while (high->type != low->type)
        high = vector_pick(b, high, NULL, 2 * ir_lanes(high->type), 0, 1);
    return vector_pick(b, low, high, 2 * ir_lanes(low->type), 0, 1);
}

void vector_store(IrBuilder *b, IrValue *pointer, IrValue *value, IrValue *mask)
{
    ir_emit(b, mask ? IR_STORE_IF : IR_STORE, IR_VOID, mask ? 3 : 2,
            (IrValue *[]){pointer, value, mask});
}

unsigned node_lanes(const Plan *plan, const Node *node)
{
    unsigned bits = node->least_bits ? node->least_bits : ir_bits(node->type);
    return plan->width / (bits < 8 ? 32 : bits);
}

Chunk chunk_of(const Chunk *model, unsigned period, unsigned first, unsigned lanes)
{
    Chunk chunk = *model;
    chunk.period = period;
    chunk.lanes = lanes;
    chunk.on = low_lanes(lanes);
    chunk.is_step = period == 1;
    chunk.range = NULL;
    chunk.values = (Map){0};
    for (unsigned i = 0; i < lanes; i++)
        chunk.elements[i] = (int)(first + i);
    return chunk;
}

int chunk_first_iteration(const Chunk *chunk)
{
    int first = chunk->elements[0], last = chunk->elements[chunk->lanes - 1];
    return (last >= 0 && last < first ? last : first) / (int)chunk->period;
}

void chunk_set(Chunk *chunk, const Node *node, IrValue *vector)
{
    *map_slot(chunk->graph->survey->arena, &chunk->values, &node, sizeof node) = vector;
}

IrValue *mask_both(IrBuilder *b, IrValue *x, IrValue *y)
{
    return x && y && x != y ? ir_binary(b, IR_AND, x, y) : x ? x : y;
}

IrValue *mask_const(IrFunction *function, unsigned lanes, uint64_t bits)
{
    uint64_t each[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        each[i] = bits >> i & 1;
    return ir_const_lanes(function, ir_vector(IR_I1, lanes), each);
}

static IrType bits_type(unsigned lanes)
{
    return ir_int_type(lanes < 8 ? 8 : lanes);
}

IrValue *mask_bits(IrBuilder *b, IrValue *mask)
{
    return ir_resize(b, IR_I64, ir_cast(b, IR_BITCAST, bits_type(ir_lanes(mask->type)), mask),
                     false);
}

IrValue *mask_position(IrBuilder *b, IrValue *bits, bool last)
{
    IrValue *zeros = ir_unary(b, last ? IR_CTLZ : IR_CTTZ, bits);
    return last ? ir_binary_const(b, IR_XOR, zeros, MAX_LANES - 1) : zeros;
}

/* The iteration of each lane, less `base`, times `scale`. */
static IrValue *iteration_numbers(const Chunk *chunk, IrType type, int base, int64_t scale)
{
    uint64_t numbers[MAX_LANES];
    for (unsigned i = 0; i < chunk->lanes; i++) {
        int number = chunk->elements[i] < 0 ? base : chunk->elements[i] / (int)chunk->period;
        numbers[i] = (uint64_t)(number - base) * (uint64_t)scale;
    }
    return ir_const_lanes(chunk->b->function, ir_vector(type, chunk->lanes), numbers);
}

static IrValue *in_elements(const Chunk *chunk, IrValue *iterations)
{
    return chunk->period == 1 ? iterations
                              : ir_binary_const(chunk->b, IR_MUL, iterations, chunk->period);
}

static IrValue *range_by_bits(Chunk *chunk)
{
    IrBuilder *b = chunk->b;
    IrValue *ones = ir_const(b->function, IR_I64, ~(IrBits)0), *bits = NULL;
    IrValue *limits[] = {chunk->from, chunk->to};
    for (unsigned i = 0; i < 2; i++) {
        if (!limits[i])
            continue;
        bool backwards = chunk->elements[0] != 0, is_end = i != backwards;
        IrValue *lane = in_elements(chunk, limits[i]);
        if (backwards)
            lane = ir_binary(b, IR_SUB, ir_const(b->function, IR_I64, chunk->lanes), lane);
        IrValue *count =
            is_end ? ir_binary(b, IR_SUB, ir_const(b->function, IR_I64, MAX_LANES), lane) : lane;
        bits = mask_both(b, bits, ir_binary(b, is_end ? IR_LSHR : IR_SHL, ones, count));
    }
    bits = ir_resize(b, bits_type(chunk->lanes), bits, false);
    return ir_cast(b, IR_BITCAST, ir_vector(IR_I1, chunk->lanes), bits);
}

static IrValue *range_by_comparing(Chunk *chunk)
{
    IrBuilder *b = chunk->b;
    unsigned bits = chunk->graph->plan->width / chunk->lanes;
    IrType type = ir_int_type(bits < 8 ? 8 : bits > 32 ? 32 : bits);
    IrValue *numbers = iteration_numbers(chunk, type, 0, 1), *mask = NULL;
    IrValue *limits[] = {chunk->from, chunk->to};
    for (unsigned i = 0; i < 2; i++) {
        if (!limits[i])
            continue;
        IrValue *limit = ir_splat(b, ir_resize(b, type, limits[i], false), chunk->lanes);
        mask = mask_both(b, mask, ir_compare(b, IR_SIGNED | (i ? IR_LT : IR_GE), numbers, limit));
    }
    return mask;
}

static IrValue *range_mask(Chunk *chunk)
{
    bool is_simple = chunk->graph->plan->target->mask_registers && chunk->is_step &&
                     chunk_first_iteration(chunk) == 0;
    if (!chunk->range && (chunk->from || chunk->to))
        chunk->range = is_simple ? range_by_bits(chunk) : range_by_comparing(chunk);
    return chunk->range;
}

IrValue *chunk_running(Chunk *chunk)
{
    return chunk->exist ? NULL : range_mask(chunk);
}

IrValue *chunk_mask(Chunk *chunk)
{
    if (chunk->on == low_lanes(chunk->lanes))
        return range_mask(chunk);
    return mask_both(chunk->b, range_mask(chunk),
                     mask_const(chunk->b->function, chunk->lanes, chunk->on));
}

/* A quotient is true to the source only in the lanes that count. */
IrValue *chunk_true_lanes(Chunk *chunk, unsigned traits)
{
    return traits & NODE_UNMASKED ? chunk_mask(chunk) : chunk_running(chunk);
}

bool chunk_may_repeat(const Chunk *chunk, const Node *node)
{
    for (unsigned i = 0; i < chunk->lanes; i++)
        if (chunk->elements[i] < 0)
            return false;
    return !chunk->are_stale && !(node->traits & NODE_GUARDED);
}

static Frame frame_of(const Chunk *chunk, int64_t iteration)
{
    return frame_at(chunk->origin, chunk->b, chunk->iteration, iteration);
}

IrValue *chunk_address(Chunk *chunk, const IrValue *access, Step step, int64_t iteration)
{
    if (!chunk->origin)
        return pack_pointer(chunk->graph, chunk->b, access, 0);
    IrValue *first = frame_value(chunk->origin, access->operands[0]);
    if (step_is_zero(step))
        return first;
    Frame frame = frame_of(chunk, iteration);
    return frame_advance(&frame, first, step);
}

IrValue *vector_of(IrBuilder *b, IrType type, IrValue *const *scalars, unsigned lanes)
{
    uint64_t constants[MAX_LANES];
    IrValue *same = NULL;
    bool differ = false, has_constants = false;
    for (unsigned i = 0; i < lanes; i++) {
        differ |= same && scalars[i] && scalars[i] != same;
        same = scalars[i] ? scalars[i] : same;
        has_constants |= scalars[i] && scalars[i]->op == IR_CONST;
        constants[i] = same && same->op == IR_CONST ? (uint64_t)same->bits : 0;
    }
    if (same && !differ)
        return ir_splat(b, same, lanes);
    type = ir_vector(type, lanes);
    IrValue *vector =
        has_constants ? ir_const_lanes(b->function, type, constants) : ir_undef(b->function, type);
    for (unsigned i = 0; i < lanes; i++)
        if (scalars[i] && scalars[i]->op != IR_CONST)
            vector = ir_insert_lane(b, vector, scalars[i], i);
    return vector;
}

/* Has the frame compute the address of `load` as an origin plus a constant. The source may add the
 * constant to a narrow index, and then the fields of one element would share nothing. */
static void share_origin(const Graph *graph, Frame *frame, const IrValue *load)
{
    Address address = survey_address(graph->survey, load);
    IrBuilder *b = frame->b;
    IrValue *pointer = frame_value(frame, address.origin->base);
    for (uint32_t i = 0; i < address.origin->term_count; i++) {
        AddressTerm term = address.origin->terms[i];
        /* A frame steps through an array of indices, once it knows that it can. */
        if (is_load(term.value))
            induction_step_as_is(graph->recurrences->inductions, term.value->operands[0],
                                 &(Step){0});
        IrValue *index = ir_resize(b, IR_I64, frame_value(frame, term.value), term.is_signed);
        pointer = ir_binary(b, IR_PTRADD, pointer,
                            ir_binary_const(b, IR_MUL, index, (uint64_t)term.scale));
    }
    frame_set(frame, load->operands[0], ir_offset(b, pointer, address.offset));
}

/* Each lane's member as it is in iteration 0, or for a gather in the lane's own. */
static IrValue *widen_members(Chunk *chunk, IrBuilder *b, const Node *node)
{
    IrValue *scalars[MAX_LANES] = {0};
    for (unsigned i = 0; i < chunk->lanes; i++) {
        int element = chunk->elements[i];
        if (element < 0)
            continue;
        Frame *frame = chunk->origin;
        IrValue *member = node->members[(unsigned)element % node->count];
        if (node->kind == NODE_GATHER) {
            frame = frame_across(frame, chunk->graph->recurrences->inductions, chunk->b,
                                 chunk->iteration, element / (int)chunk->period);
            share_origin(chunk->graph, frame, member);
        }
        scalars[i] = frame_value(frame, member);
        if (node->kind == NODE_INDUCTION)
            scalars[i] = ir_resize(b, node->type, scalars[i], false);
    }
    return vector_of(b, node->type, scalars, chunk->lanes);
}

static IrValue *widen_induction(Chunk *chunk, const Node *node)
{
    IrBuilder *b = chunk->b, *early = chunk->origin->b;
    IrValue *zero = ir_const(b->function, node->type, 0);
    IrValue *first =
        iteration_numbers(chunk, node->type, 0, node->step.factor ? 1 : node->step.scale);
    if (node->step.factor)
        first = ir_binary(
            early, IR_MUL, first,
            ir_splat(early, frame_step(chunk->origin, node->step, node->type), chunk->lanes));
    IrValue *start = node->count ? widen_members(chunk, early, node) : zero;
    if (!ir_is_const(start, 0))
        first = ir_binary(early, IR_ADD, start, first);
    Frame frame = frame_of(chunk, 0);
    IrValue *moved = frame_advance(&frame, zero, node->step);
    return moved == zero ? first : ir_binary(b, IR_ADD, ir_splat(b, moved, chunk->lanes), first);
}

IrValue *widen_before(Frame *frame, const Node *previous, unsigned lanes)
{
    IrValue *before = frame_value(frame, previous->members[0]);
    if (ir_is_int(previous->type))
        before = ir_resize(frame->b, previous->type, before, false);
    return ir_splat(frame->b, before, lanes);
}

static IrValue *widen_previous(Chunk *chunk, const Node *node)
{
    IrValue *now = widen(chunk, node->in[0]), *before = NULL;
    for (uint32_t i = 0; chunk->carried && i < chunk->carried->count; i++) {
        Carried *carried = &chunk->carried->items[i];
        if (carried->node != node)
            continue;
        before = carried->vector;
        /* The lanes ahead of the first that counts hold the start, as all of `before` does. */
        now = chunk->from ? ir_select(chunk->b, chunk_mask(chunk), now, before) : now;
        carried->vector = now;
    }
    if (!before) {
        Frame frame = frame_of(chunk, chunk->elements[0]);
        before = widen_before(&frame, node, chunk->lanes);
    }
    return vector_pick(chunk->b, before, now, chunk->lanes, (int)chunk->lanes - 1, 1);
}

/* A lane that does not count divides by 1. */
static IrValue *safe_divisor(Chunk *chunk, IrValue *divisor)
{
    IrValue *mask = chunk_mask(chunk);
    return mask ? ir_select(chunk->b, mask, divisor, ir_const(chunk->b->function, divisor->type, 1))
                : divisor;
}

/* A node that adds in some lanes and subtracts in others may do just one in this vector. */
static IrOp plain_sum(IrFunction *function, IrValue *signs)
{
    return signs == ir_const_float(function, signs->type, 1)    ? IR_FADD
           : signs == ir_const_float(function, signs->type, -1) ? IR_FSUB
                                                                : IR_FMA;
}

/* A 64-bit counter that starts small is converted as a scalar: no loop runs long enough for it to
 * round. NULL for all else. */
static IrValue *counter_as_double(Chunk *chunk, const Node *node)
{
    enum { LONGEST_STEP = 16 };
    const Node *counter = node->in[0];
    if ((node->op != IR_SITOFP && node->op != IR_UITOFP) || node->type != IR_F64 ||
        counter->kind != NODE_INDUCTION || counter->type != IR_I64 || counter->count != 1 ||
        counter->step.factor || counter->step.scale < 1 || counter->step.scale > LONGEST_STEP ||
        chunk->period > 1 || chunk->graph->plan->target->mask_registers)
        return NULL;
    const IrValue *phi = counter->members[0];
    const Loop *loop = graph_loop(chunk->graph);
    const IrValue *start =
        phi->op == IR_PHI && phi->block == loop->header ? ir_phi_value(phi, loop->preheader) : NULL;
    if (!start || start->op != IR_CONST || start->bits > UINT32_MAX)
        return NULL;
    IrBuilder *b = chunk->b;
    uint64_t offsets[MAX_LANES];
    for (unsigned i = 0; i < chunk->lanes; i++)
        offsets[i] = (uint64_t)ir_float_bits(
            IR_F64, (double)start->bits + (double)(chunk->elements[i] * counter->step.scale));
    Frame frame = frame_of(chunk, 0);
    IrValue *moved =
        ir_cast(b, IR_SITOFP, IR_F64,
                frame_advance(&frame, ir_const(b->function, IR_I64, 0), counter->step));
    return ir_binary(b, IR_FADD, ir_splat(b, moved, chunk->lanes),
                     ir_const_lanes(b->function, ir_vector(IR_F64, chunk->lanes), offsets));
}

static IrValue *widen_operation(Chunk *chunk, const Node *node)
{
    IrValue *converted = counter_as_double(chunk, node);
    if (converted)
        return converted;
    IrValue *operands[3];
    uint32_t count = 0;
    for (; count < COUNT_OF(operands) && node->in[count]; count++)
        operands[count] = widen(chunk, node->in[count]);
    if (count == 2 &&
        operands[1] == ir_right_identity(chunk->b->function, node->op, operands[1]->type))
        return operands[0];
    if (count == 2 && ir_ops[node->op].traits & IR_TRAPS && !node_const(node->in[1]))
        operands[1] = safe_divisor(chunk, operands[1]);
    if (count == 3 && node->op == IR_SELECT &&
        (ir_is_const(operands[0], 0) || ir_is_const(operands[0], 1)))
        return operands[ir_is_const(operands[0], 1) ? 1 : 2];
    IrOp op =
        count == 3 && node->op == IR_FMA ? plain_sum(chunk->b->function, operands[1]) : node->op;
    if (op != node->op) {
        operands[1] = operands[0];
        operands[0] = operands[--count];
    }
    /* The mask is made when it is first asked for, which must be ahead of the call. */
    IrValue *running = ir_is_libm(node->op) ? chunk_running(chunk) : NULL;
    IrValue *value = ir_emit(chunk->b, op, ir_vector(node->type, chunk->lanes), count, operands);
    value->predicate = node->predicate;
    value->flags = node->flags & IR_FAST;
    if (running)
        ir_libm_guard(value, running);
    return value;
}

static IrValue *widen_node(Chunk *chunk, const Node *node)
{
    switch (node->kind) {
    case NODE_SCALARS:
    case NODE_GATHER:
        return widen_members(chunk, chunk->b, node);
    case NODE_LOAD:
        return widen_load(chunk, node);
    case NODE_INDEXED:
        return widen_indexed(chunk, node);
    case NODE_TABLE:
        return widen_table(chunk, node);
    case NODE_BITMAP:
        return widen_bitmap(chunk, node);
    case NODE_INDUCTION:
        return widen_induction(chunk, node);
    case NODE_DISTANCE:
        return iteration_numbers(chunk, node->type, chunk_first_iteration(chunk), 1);
    case NODE_PREVIOUS:
        return widen_previous(chunk, node);
    case NODE_SCAN:
        return widen_scan(chunk, node);
    case NODE_SCAN_BEFORE:
        return widen_scan_before(chunk, node);
    case NODE_PERMUTE:
        return widen_permute(chunk, node);
    case NODE_SPREAD:
        return widen_spread(chunk, node);
    case NODE_BATCH:
        return widen_batch(chunk, node);
    default:
        return widen_operation(chunk, node);
    }
}

/* What no iteration changes is computed before the loop, and once if no member changes it. */
static IrValue *widen_invariant(const Chunk *chunk, Node *node)
{
    Chunk early = *chunk;
    early.values = (Map){0};
    early.iteration = early.from = early.to = early.range = NULL;
    early.b = chunk->origin ? chunk->origin->b : chunk->b;
    if (node->traits & NODE_DIFFERS)
        return widen_node(&early, node);
    early = chunk_of(&early, 1, 0, 1);
    return ir_splat(early.b, widen_node(&early, node), chunk->lanes);
}

Loc chunk_move_to(Chunk *chunk, const Node *node)
{
    Loc outer = chunk->b->loc;
    const IrValue *member = node->members ? node->members[0] : NULL;
    if (outer.file && node->kind <= NODE_INDEXED && member && member->loc.file)
        chunk->b->loc = member->loc;
    return outer;
}

IrValue *widen(Chunk *chunk, Node *node)
{
    IrValue *vector = map_get(&chunk->values, &node, sizeof node);
    if (vector)
        return vector;
    bool invariant = !(node->traits & (NODE_VARIES | NODE_GUARDED)) && chunk->lanes > 1 &&
                     (chunk->iteration || !(node->traits & NODE_DIFFERS));
    Loc outer = chunk_move_to(chunk, node);
    vector = invariant ? widen_invariant(chunk, node) : widen_node(chunk, node);
    chunk->b->loc = outer;
    chunk_set(chunk, node, vector);
    return vector;
}
