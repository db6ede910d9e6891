/* In `for (y) for (x) s += ...` the inner loop's accumulators stay vectors from row to row, and are
 * folded once. The scalar sum goes on too, for the rows and the constants that are not in them. */
#include "vectorize/loop/loop.h"

#include "opt/loop_edit.h"

/* Whether nothing in the outer loop sees the sum but the inner loop that adds to it. */
static bool only_passes_through(const Model *m, const Recurrence *r)
{
    const Loop *outer = m->loop->parent;
    IrValue *phi = r->start;
    if (phi->op != IR_PHI || phi->block != outer->header ||
        ir_phi_value(phi, outer->latch) != r->update || m->graph.survey->uses[phi->id] != 1)
        return false;
    VEC_FOR (block, &outer->blocks)
        IR_FOR_VALUES (user, *block)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (user->operands[i] == r->update && user != phi && user != r->phi)
                    return false;
    return true;
}

static bool can_keep(const Body *body)
{
    const Model *m = body->model;
    const Loop *outer = m->loop->parent;
    if (!outer || !outer->preheader || !outer->latch || m->inner || m->revisits ||
        m->graph.reads_sum || m->finishes_in_scalar || body->longest_pass || body->in_order ||
        !body->accumulators ||
        !ir_dominates(&outer->forest->dominators, m->loop->header, outer->latch))
        return false;
    LoopExits exits = loop_exits(m->graph.survey->arena, outer);
    bool can = exits.count == 1 && exits.items[0].from == outer->latch;
    VEC_FOR (r, &m->recurrences->all)
        can = can && (r->form == RECURRENCE_FOLD || r->form == RECURRENCE_BEST) &&
              !r->inner_sums.count && only_passes_through(m, r);
    VEC_FOR (value, &m->results) {
        bool is_update = false;
        VEC_FOR (r, &m->recurrences->all)
            is_update |= r->update == *value;
        can &= is_update || !recurrence_sources(m->recurrences, *value);
    }
    VEC_FOR (track, &body->tracks)
        can &= ir_element(track->type) != IR_I1 && !(track->term.kind->traits & KIND_ROUNDS &&
                                                     track->stream->shared && body->aligned.access);
    return can;
}

/* While an extreme is a NaN that may give way, the rows are done by the scalar loop. If it still is
 * one at the end, the accumulators have taken nothing in. */
static IrValue *final_value(IrBuilder *b, const Recurrence *r, Total *total)
{
    IrValue *value = loop_value_after(b, r, r->update, total);
    if (!ir_is_float(value->type) || !(r->kind->traits & (KIND_LEAST | KIND_GREATEST)))
        return value;
    return ir_select(b, ir_compare(b, IR_UNORDERED, r->update, r->update), r->update, value);
}

void loop_keep_accumulators(LoopEmitter *e)
{
    const Body *body = e->body;
    const Model *m = body->model;
    if (!can_keep(body))
        return;
    const Loop *outer = m->loop->parent;
    Arena *arena = m->graph.survey->arena;
    IrBuilder before = ir_builder_before(outer->preheader->last);
    IrBuilder after = ir_builder_before(loop_edit_split_exit(outer)->last);
    State state = body_start(body, &(Frame){.b = &before}, NULL, 1, false);
    for (unsigned i = 0; i < state.count; i++) {
        IrValue *start = state.values[i], *slot = ir_alloca(&before, ir_size(start->type), 1);
        VEC_PUSH(arena, &e->kept, slot);
        ir_store(&before, slot, start);
        state.values[i] = ir_load(&after, start->type, slot);
    }
    Total *totals = ARENA_ARRAY(arena, Total, 2 * m->recurrences->all.count);
    body_totals(body, &after, state.values, NULL, totals);
    totals_fold(&after, body->plan, totals, 2 * m->recurrences->all.count);
    IrClone sums = {.from = after.function, .to = after.function};
    VEC_FOR (r, &m->recurrences->all)
        ir_clone_set(&sums, r->update,
                     final_value(&after, r, &totals[2 * (r - m->recurrences->all.items)]));

    IR_FOR_BLOCKS (block, after.function)
        if (block != after.block && !loop_contains(outer, block))
            ir_clone_redirect(&sums, block);
}
