/* `words[i / N] >> i % N & 1` is bit i of the array, so a run of its bytes is a mask as it is. */
#include "vectorize/lanes/widen.h"

static const IrValue *without_resizes(const IrValue *value)
{
    while (value->op == IR_ZEXT || value->op == IR_SEXT || value->op == IR_TRUNC)
        value = value->operands[0];
    return value;
}

/* Whether `value`, read as signed or not, is the iteration's number from 0. */
static bool counts_iterations(const Graph *graph, const IrValue *value, bool is_signed)
{
    const Inductions *inductions = graph->recurrences->inductions;
    const Loop *loop = inductions->loop;
    Step step;
    if (value->op == IR_SEXT || value->op == IR_ZEXT)
        return counts_iterations(graph, value->operands[0], value->op == IR_SEXT);
    if (value->op != IR_PHI || value->block != loop->header ||
        !induction_known(inductions, value, &step) || !step_is(step, 1) ||
        !ir_is_const(ir_phi_value(value, loop->preheader), 0))
        return false;
    const IrValue *next = ir_phi_value(value, loop->latch);
    return value->type == IR_I64 || next->flags & IR_NSW ||
           (!is_signed && inductions->counter.value == next);
}

static bool is_quotient(const Graph *graph, const IrValue *value, unsigned by)
{
    bool divides = value->op == IR_SDIV || value->op == IR_UDIV;
    return (divides || value->op == IR_ASHR || value->op == IR_LSHR) &&
           ir_is_const(value->operands[1], divides ? by : (unsigned)__builtin_ctz(by)) &&
           counts_iterations(graph, value->operands[0],
                             value->op == IR_SDIV || value->op == IR_ASHR);
}

static bool is_remainder(const Graph *graph, const IrValue *value, unsigned by)
{
    if (value->op == IR_AND) {
        const IrValue *number = value->operands[0];
        return ir_is_const(value->operands[1], by - 1) &&
               counts_iterations(graph, number->op == IR_TRUNC ? number->operands[0] : number,
                                 false);
    }
    return (value->op == IR_SREM || value->op == IR_UREM) && ir_is_const(value->operands[1], by) &&
           counts_iterations(graph, value->operands[0], value->op == IR_SREM);
}

/* The load of `word`, if its bit `count` is bit i of its array; else NULL. */
static IrValue *word_load(const Graph *graph, IrValue *word, const IrValue *count)
{
    IrValue *load = word->op == IR_ZEXT || word->op == IR_SEXT ? word->operands[0] : word;
    if (load->op != IR_LOAD || !is_load(load) || ir_bits(load->type) > 64 ||
        !is_remainder(graph, without_resizes(count), ir_bits(load->type)))
        return NULL;
    const AddressOrigin *origin = survey_address(graph->survey, load).origin;
    bool found = false;
    for (uint32_t i = 0; i < origin->term_count; i++) {
        const AddressTerm *term = &origin->terms[i];
        if (!graph_varies(graph, term->value))
            continue;
        if (found || term->scale != ir_size(load->type) ||
            !is_quotient(graph, term->value, ir_bits(load->type)))
            return NULL;
        found = true;
    }
    return found && !graph_varies(graph, origin->base) ? load : NULL;
}

/* `word >> count & 1` */
static IrValue *shifted_down(const Graph *graph, const IrValue *value)
{
    if (value->op == IR_TRUNC ? value->type != IR_I1 : tree_mask_bits(value) != 1)
        return NULL;
    const IrValue *shift = without_resizes(value->operands[0]);
    return shift->op == IR_LSHR || shift->op == IR_ASHR
               ? word_load(graph, shift->operands[0], shift->operands[1])
               : NULL;
}

/* `(word & 1 << count) != 0` */
static IrValue *tested_in_place(const Graph *graph, const IrValue *value)
{
    if (value->op != IR_ICMP || value->operands[0]->op != IR_AND ||
        !ir_is_const(value->operands[1], 0) ||
        (value->predicate != IR_EQ && value->predicate != IR_NE))
        return NULL;
    IrValue *const *both = value->operands[0]->operands;
    unsigned side = both[1]->op == IR_SHL;
    return both[side]->op == IR_SHL && ir_is_const(both[side]->operands[0], 1)
               ? word_load(graph, both[!side], both[side]->operands[1])
               : NULL;
}

Node *graph_bitmap(Graph *graph, const IrValue *value)
{
    IrValue *load =
        value->op == IR_ICMP ? tested_in_place(graph, value) : shifted_down(graph, value);
    if (!load)
        return NULL;
    Node *bit =
        graph_node(graph, (Node){.kind = NODE_BITMAP, .type = IR_I1, .count = 1, .members = &load});
    return value->predicate == IR_EQ ? graph_not(graph, bit)
                                     : graph_resize(graph, bit, value->type, false);
}

/* The first `count` of 16 bytes, as two words. */
static void load_some_bytes(Chunk *chunk, IrValue *at, IrValue *count, IrValue *words[2])
{
    IrBuilder *b = chunk->b;
    Chunk bytes = chunk_of(chunk, 1, 0, 16);
    bytes.to = count;
    IrValue *block =
        ir_emit(b, IR_LOAD_IF, ir_vector(IR_I8, 16), 2, (IrValue *[]){at, chunk_mask(&bytes)});
    block = ir_cast(b, IR_BITCAST, ir_vector(IR_I64, 2), block);
    for (unsigned i = 0; i < 2; i++)
        words[i] = ir_extract(b, block, i);
}

/* Steps that are taken in turn begin with a byte; a search's may begin within one. */
IrValue *widen_bitmap(Chunk *chunk, const Node *node)
{
    IrBuilder *b = chunk->b;
    unsigned lanes = chunk->lanes;
    IrValue *first = frame_value(chunk->origin, node->members[0]->operands[0]);
    IrValue *at = ir_binary(b, IR_PTRADD, first, ir_binary_const(b, IR_LSHR, chunk->iteration, 3));
    IrValue *skipped = chunk->carried ? NULL : ir_binary_const(b, IR_AND, chunk->iteration, 7),
            *words[2];
    at = ir_offset(b, at, chunk->elements[0] / 8);
    bool is_partial = chunk->to && (lanes > 8 || skipped);
    IrValue *end = is_partial ? chunk->to : ir_const(b->function, IR_I64, lanes);
    end = skipped ? ir_binary(b, IR_ADD, skipped, end) : end;
    IrValue *bytes = ir_binary_const(b, IR_LSHR, ir_binary_const(b, IR_ADD, end, 7), 3);
    if (is_partial) {
        load_some_bytes(chunk, at, bytes, words);
    } else {
        words[0] = ir_load(b, ir_int_type(lanes), at);
        words[1] = skipped ? ir_load(b, IR_I8, ir_offset(b, ir_binary(b, IR_PTRADD, at, bytes), -1))
                           : NULL;
    }
    IrValue *bits = words[0];
    if (skipped) {
        IrType wide = lanes < 64 ? IR_I64 : IR_I128;
        IrValue *next = ir_binary_const(b, IR_SHL, ir_resize(b, wide, words[1], false), lanes);
        bits = ir_resize(b, wide, bits, false);
        bits = is_partial && lanes < 64 ? bits : ir_binary(b, IR_OR, bits, next);
        bits = ir_binary(b, IR_LSHR, bits, ir_resize(b, wide, skipped, false));
    }
    return ir_cast(b, IR_BITCAST, ir_vector(IR_I1, lanes),
                   ir_resize(b, ir_int_type(lanes), bits, false));
}
