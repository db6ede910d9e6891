/* In `for (y) for (x) s += ...` the inner loop's accumulators stay vectors from row to row, and are
 * folded once. The scalar sum goes on too, for the rows and the constants that are not in them. */
#include "vectorize/loop/loop.h"

#include "opt/loop_edit.h"

/* Whether nothing in the outer loop sees the sum but the inner loop that adds to it. */
static bool only_passes_through(const Model *m, const Reduction *r)
{
    const Loop *outer = m->loop->parent;
    IrValue *phi = r->start;
    if (phi->op != IR_PHI || phi->block != outer->header ||
        ir_phi_value(phi, outer->latch) != r->result || m->graph.survey->uses[phi->id] != 1)
        return false;
    VEC_FOR (block, &outer->blocks)
        IR_FOR_VALUES (user, *block)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (user->operands[i] == r->result && user != phi && user != r->phi)
                    return false;
    return true;
}

bool loop_keeps_accumulators(const Body *body)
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
        can = can && r->traits & PERMITS_POOLING && only_passes_through(m, r);
    VEC_FOR (value, &m->results) {
        bool is_update = false;
        VEC_FOR (r, &m->recurrences->all)
            is_update |= r->result == *value;
        can &= is_update || !recurrence_sources(m->recurrences, *value);
    }
    VEC_FOR (track, &body->tracks)
        can &= ir_element(track->type) != IR_I1 && !(track->term.kind->traits & KIND_ROUNDS &&
                                                     track->stream->shared && body->aligned.access);
    return can;
}

void loop_keep_accumulators(LoopEmitter *e)
{
    const Body *body = e->body;
    const Model *m = body->model;
    if (!loop_keeps_accumulators(body))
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
    IrValue *sums[MAX_RECURRENCES];
    Folded folded = {sums, .fields = body_fold(
                               body, &after, body_totals(body, &after, state.values, NULL), NULL)};
    IrClone results = {.from = after.function, .to = after.function};
    VEC_FOR (r, &m->recurrences->all) {
        sums[r->index] = r->result;
        ir_clone_set(&results, r->result, reduction_finish(&after, r, &folded));
    }
    IR_FOR_BLOCKS (block, after.function)
        if (block != after.block && !loop_contains(outer, block))
            ir_clone_redirect(&results, block);
}
