/* Compaction: stores to where a cursor points, which moves on in the iterations that pass a test.
 *
 *     if (test) out[count++] = x;          out[count] = x; count += test;
 *
 * A step moves the lanes that pass to the front of a register, and stores just those. Without mask
 * registers it stores whole registers to a buffer on the stack instead, and each pass copies out
 * what is wanted. Of the stores that the second spelling makes in vain, all but the last
 * iteration's are overwritten. So that one is left to the scalar loop. */
#include "vectorize/loop/ordered.h"

#include "analysis/range.h"
#include "target/instruction.h"

#include <string.h>

enum { STAGED_ITERATIONS = 1024, TABLE_LANES = 8, MOST_FIELDS = 4 };

/* A narrow count must not wrap, even if every iteration passes. */
static bool limit_count(Model *m, const Reduction *r, AddressTerm term, int64_t lead)
{
    if (r->type == IR_I64)
        return true;
    Range whole = range_whole(ir_bits(r->type), term.is_signed);
    Predicate stays = {PREDICATE_NO_WRAP,
                       r->phi,
                       .comparison = term.is_signed ? IR_SIGNED : 0,
                       .lo = (int64_t)whole.lo,
                       .hi = (int64_t)whole.hi - lead,
                       .may_overflow = true};
    VEC_PUSH(m->nest->arena, &stays.strides,
             (Stride){m->level, {r->cursor->amount, NULL}, 0, ALL_ITERATIONS, 1});
    return predicates_add(&m->predicates, m->nest, stays);
}

/* The cursor, if it is all that varies in the address and moves that by what is stored. */
static const Reduction *find_cursor(Model *m, const Access *store)
{
    const AddressOrigin *origin = store->address.origin;
    AddressTerm moving = {origin->base, 1, false};
    unsigned varying = graph_varies(&m->graph, origin->base);
    for (uint32_t i = 0; i < origin->term_count; i++)
        if (graph_varies(&m->graph, origin->terms[i].value)) {
            moving = origin->terms[i];
            varying++;
        }
    /* `out[++count]` */
    bool leads = moving.value->op == IR_ADD && ir_is_const(moving.value->operands[1], 1);
    const Reduction *r =
        recurrence_of(m->recurrences, leads ? moving.value->operands[0] : moving.value);
    bool fits = varying == 1 && r && r->cursor &&
                (IrSigned)moving.scale * r->cursor->amount == store->bytes;
    return fits && (r->type == IR_PTR || limit_count(m, r, moving, leads)) ? r : NULL;
}

bool compaction_continues(const Model *m, const IrValue *last, const IrValue *next)
{
    const Access *x = nest_access(m->nest, last), *y = nest_access(m->nest, next);
    uint64_t sources = recurrence_sources(m->recurrences, x->pointer);
    return x->address.origin == y->address.origin && x->bytes == y->bytes &&
           x->address.offset + x->bytes == y->address.offset && last->op == next->op && sources &&
           m->recurrences->all.items[__builtin_ctzll(sources)].cursor;
}

bool model_find_compaction(Model *m, Output *output)
{
    IrValues stores = output->stores;
    IrValue *store = stores.items[0];
    Access access = *nest_access(m->nest, store);
    access.bytes *= stores.count;
    const Reduction *r = stores.count <= MOST_FIELDS && !m->inner ? find_cursor(m, &access) : NULL;
    Node *test = r ? graph_bundle_one(&m->graph, r->cursor->test.condition) : NULL;
    if (!test)
        return false;
    if (!r->cursor->test.when)
        test = graph_narrow(&m->graph, graph_not(&m->graph, test), IR_I1);
    Node **members = ARENA_ARRAY(m->nest->arena, Node *, stores.count);
    for (uint32_t i = 0; i < stores.count; i++) {
        IrValue *const *in = stores.items[i]->operands;
        if ((store->op == IR_STORE_IF && graph_bundle_one(&m->graph, in[2]) != test) ||
            !(members[i] = model_use(m, graph_bundle_one(&m->graph, in[1]))))
            return false;
        /* The stores stand as one, at the place of the first. */
        uint32_t position = nest_access(m->nest, stores.items[i])->position;
        access.position = position < access.position ? position : access.position;
    }
    Reach reach = {.step = {access.bytes, NULL}};
    access.reach = arena_copy(m->nest->arena, &reach, sizeof reach);
    output->form = OUTPUT_COMPACTS;
    output->access = arena_copy(m->nest->arena, &access, sizeof access);
    output->cursor = r;
    output->step = reach.step;
    output->guard = model_use(m, test);
    output->members = members;
    output->node = members[0];
    m->traits |= NODE_IN_TURN;
    m->graph.reads_sum = true;
    /* After an exit, the scalar loop may not come to its store. */
    m->finishes_in_scalar |= store->op == IR_STORE;
    return store->op == IR_STORE_IF || !m->exits.count;
}

static bool is_staged(const Body *body)
{
    return !body->plan->target->mask_registers;
}

static unsigned index_of(const Body *body, const Output *output)
{
    return (unsigned)(output - body->model->outputs.items);
}

void body_plan_compactions(Body *body)
{
    VEC_FOR (output, &body->model->outputs) {
        if (output->form != OUTPUT_COMPACTS)
            continue;
        body_add_state(body, STATE_CURSOR, index_of(body, output), IR_PTR);
        if (is_staged(body))
            body_limit_pass(body, STAGED_ITERATIONS);
    }
}

static IrValue *destination(IrBuilder *b, const Model *m, const Output *output,
                            IrValue *const *values)
{
    Frame frame = frame_origin(b, m->level->inductions, NULL);
    frame_set(&frame, output->cursor->phi, values[output->cursor->index]);
    return frame_value(&frame, output->access->pointer);
}

IrValue *compaction_start(const Body *body, Frame *frame, Node *state, IrValue *const *values)
{
    const Model *m = body->model;
    const Output *output = &m->outputs.items[state->count];
    if (!is_staged(body) || m->graph.attempt->is_rehearsal)
        return destination(frame->b, m, output, values);
    if (!state->table)
        state->table = ir_alloca(
            frame->b, (uint64_t)(STAGED_ITERATIONS + MAX_LANES) * (uint64_t)output->access->bytes,
            LANE_BLOCK);
    return state->table;
}

/* As many as one instruction compresses, or else one shuffle from a table. */
static unsigned compressed_lanes(const Target *target, IrType type)
{
    unsigned size = ir_size(type);
    if (instruction_find(target, IR_COMPRESS, ir_int_type(8 * size), IR_VOID, 0))
        return target->vector_bits / 8 / size;
    bool permutes = size >= 4 && instruction_find(target, ROLE_PERMUTE, IR_I32, IR_VOID, 32);
    unsigned lanes = (permutes ? 2 : 1) * LANE_BLOCK / size;
    return lanes < TABLE_LANES ? lanes : TABLE_LANES;
}

/* The mask of the first `count` lanes, which may be all of them. */
static IrValue *first_lanes(IrBuilder *b, IrValue *count, unsigned lanes)
{
    IrValue *one = flow_number(b, 1), *bits = NULL;
    if (lanes < MAX_LANES) {
        bits = ir_binary(b, IR_SHL, one, count);
    } else {
        IrValue *half = ir_binary_const(b, IR_LSHR, count, 1);
        bits = ir_binary(b, IR_SHL, ir_binary(b, IR_SHL, one, half), flow_subtract(b, count, half));
    }
    bits = ir_resize(b, ir_int_type(lanes < 8 ? 8 : lanes), flow_add(b, bits, -1), false);
    return lanes > 1 ? ir_cast(b, IR_BITCAST, ir_vector(IR_I1, lanes), bits)
                     : ir_resize(b, IR_I1, bits, false);
}

/* The records of the `lanes` iterations from `first` on whose `bits` are set, one after another. */
static IrValue *compressed(Chunk *whole, const Output *output, unsigned first, unsigned lanes,
                           IrValue *bits)
{
    IrBuilder *b = whole->b;
    unsigned count = output->stores.count, all = power_of_two_above(count * lanes);
    IrValue *fields[MOST_FIELDS];
    for (unsigned i = 0; i < count; i++) {
        IrValue *own = widen(whole, output->members[i]);
        own = lanes < whole->lanes ? vector_pick(b, own, NULL, lanes, (int)first, 1) : own;
        own = lanes > 1 ? ir_binary(b, IR_COMPRESS, own, bits) : own;
        if (count == 1)
            return own;
        fields[i] = ir_cast(b, IR_BITCAST, ir_vector(output->node->type, lanes), own);
    }
    int picks[MAX_LANES];
    memset(picks, -1, sizeof picks);
    for (unsigned field = 0; field < count; field++)
        for (unsigned lane = 0; lane < lanes; lane++)
            picks[lane * count + field] = (int)(field * lanes + lane);
    return ir_shuffle(b, vector_join(b, fields, count), NULL, all, picks);
}

void compaction_widen(Chunk *whole, const Output *output)
{
    for (uint32_t i = 0; i < output->stores.count; i++)
        widen(whole, output->members[i]);
    widen(whole, output->guard);
}

void compaction_step(const Body *body, Chunk *whole, const Output *output)
{
    IrBuilder *b = whole->b;
    IrValue **cursor =
        &whole->carried->items[body_find_state(body, STATE_CURSOR, index_of(body, output))].vector;
    IrValue *mask = mask_both(b, chunk_mask(whole), widen(whole, output->guard));
    IrValue *all = whole->lanes > 1 ? mask_bits(b, mask) : ir_resize(b, IR_I64, mask, false);
    unsigned lanes = compressed_lanes(body->plan->target, output->node->type);
    lanes = lanes < whole->lanes ? lanes : whole->lanes;
    while (lanes * output->stores.count > MAX_LANES)
        lanes /= 2;
    for (unsigned first = 0; first < whole->lanes; first += lanes) {
        IrValue *bits = first ? ir_binary_const(b, IR_LSHR, all, first) : all;
        if (first + lanes < whole->lanes)
            bits = ir_binary_const(b, IR_AND, bits, low_lanes(lanes));
        IrValue *records = compressed(whole, output, first, lanes, bits);
        IrValue *count = ir_unary(b, IR_CTPOP, bits);
        IrValue *used = ir_binary_const(b, IR_MUL, count, output->stores.count);
        vector_store(b, *cursor, records,
                     is_staged(body) ? NULL : first_lanes(b, used, ir_lanes(records->type)));
        *cursor = ir_binary(b, IR_PTRADD, *cursor,
                            ir_binary_const(b, IR_MUL, count, (IrBits)output->access->bytes));
    }
}

void loop_finish_compactions(LoopEmitter *e, IrValue *const *values)
{
    IrBuilder *b = &e->b;
    const Body *body = e->body;
    VEC_FOR (output, &body->model->outputs) {
        if (output->form != OUTPUT_COMPACTS || !is_staged(body))
            continue;
        uint32_t at = body_find_state(body, STATE_CURSOR, index_of(body, output));
        IrValue *buffer = body->previous.items[at]->table;
        IrValue *bytes = flow_subtract(b, ir_cast(b, IR_PTRTOINT, IR_I64, e->handed_on[at]),
                                       ir_cast(b, IR_PTRTOINT, IR_I64, buffer));
        ir_emit(b, IR_MEMMOVE, IR_VOID, 3,
                (IrValue *[]){destination(b, body->model, output, values), buffer, bytes});
    }
}
