#include "vectorize/transform/pieces.h"

#include "opt/loop_edit.h"
#include "opt/variables.h"

bool pieces_version(Pieces *pieces, Transform *t)
{
    if (t->root->may_break || !predicates_no_wrap(&t->predicates, t->nest))
        return false;
    /* It has no phis, so any copy can lead to it. */
    *pieces = (Pieces){t, .exit = loop_edit_split_exit(t->loop)};
    return transform_version(t);
}

IrValue *pieces_begin(Pieces *pieces)
{
    Transform *t = pieces->t;
    IrValues state = {0};
    VEC_PUSH(t->survey->arena, &state, flow_number(&t->b, 0));
    IR_FOR_PHIS (phi, t->loop->header) {
        /* The origin must have it before its start changes. */
        IrValue *start = frame_value(&t->checks.origin, phi);
        if (induction_known(t->root->inductions, phi, &(Step){0}))
            continue;
        VEC_PUSH(t->survey->arena, &pieces->carried, phi);
        VEC_PUSH(t->survey->arena, &state, start);
    }
    pieces->next = join_new(&t->b, state.count);
    pieces->top = join_new(&t->b, state.count);
    return *join_fall(&t->b, &pieces->top, state.items);
}

void pieces_enter(const Pieces *pieces, IrBuilder *b, const IrClone *clone, IrBlock *old_entry)
{
    Transform *t = pieces->t;
    Frame frame = frame_at(&t->checks.origin, b, pieces->top.phis[0], 0);
    IrBlock *header = ir_cloned_block(clone, t->loop->header);
    for (uint32_t i = 0; i < pieces->carried.count; i++)
        frame_set(&frame, pieces->carried.items[i], pieces->top.phis[i + 1]);
    IR_FOR_PHIS (phi, t->loop->header) {
        IrValue *own = ir_cloned(clone, phi);
        own->operands[own->blocks[1] == old_entry] = frame_value(&frame, phi);
    }
    ir_move_phi_source(header, old_entry, b->block);
    ir_br(b, header);
}

IrValue **pieces_state(const Pieces *pieces, const IrClone *clone, IrValue *number)
{
    const Transform *t = pieces->t;
    IrValue **state = ARENA_ARRAY(t->survey->arena, IrValue *, pieces->carried.count + 1);
    state[0] = number;
    for (uint32_t i = 0; i < pieces->carried.count; i++) {
        IrValue *own = ir_phi_value(pieces->carried.items[i], t->loop->latch);
        state[i + 1] = clone ? ir_cloned(clone, own) : own;
    }
    return state;
}

IrValue *pieces_run_root(Pieces *pieces, IrValue *length, IrValue *const *state)
{
    Transform *t = pieces->t;
    pieces_enter(pieces, &t->b, &(IrClone){.from = t->b.function, .to = t->b.function},
                 t->loop->preheader);
    Loop entered = *t->loop;
    entered.preheader = t->b.block;
    t->b.block = loop_edit_split_exit(t->loop);
    ir_remove(t->b.block->last);
    join_jump(&t->b, &pieces->next, state);
    return loop_edit_recount(&entered, flow_number(&t->b, 0), length);
}

void pieces_finish(Pieces *pieces, IrValue *all, unsigned turns)
{
    IrBuilder *b = &pieces->t->b;
    IrValue **state = join_enter(b, &pieces->next);
    IrValue *branch = flow_repeat_if(b, ir_compare(b, IR_NE, state[0], all), &pieces->top, state);
    branch->loop.share = (float)turns / ORDINARY_ITERATIONS;
    branch->loop.stays_scalar = true;
    ir_br(b, pieces->exit);
    ir_apply_replacements(b->function);
    variables_to_ssa(b->function, pieces->t->slots);
}
