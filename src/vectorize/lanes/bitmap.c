/* `words[i / N] >> i % N & 1` is bit i of the array, so a run of its bytes is a mask as it is. */
#include "vectorize/lanes/graph.h"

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
