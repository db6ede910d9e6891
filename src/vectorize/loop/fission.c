/* A search reads memory again, which it cannot do once an array has been updated in place. If the
 * search looks only at the new values, it can read those in a loop of its own:
 *
 *     for (i) { y[i] += x[i]; if (y[i] > top) top = y[i], at = i; }
 *     for (i) y[i] += x[i];   for (i) if (y[i] > top) top = y[i], at = i; */
#include "vectorize/loop/version.h"

#include "opt/edit.h"
#include "vectorize/loop/model.h"

#include <stdlib.h>

/* The loop's one store, if that is to an array that it also reads; else NULL. */
static IrValue *update_in_place(const Survey *survey, const IrBlock *body)
{
    IrValue *store = NULL;
    IR_FOR_VALUES (value, body) {
        if (value->op == IR_STORE && is_store(value) && !store)
            store = value;
        else if (!is_load(value) && !edit_is_movable(value) && value->op != IR_PHI &&
                 value != body->last)
            return NULL;
    }
    IR_FOR_VALUES (value, body)
        if (store && is_load(value) &&
            survey_address(survey, value).origin == survey_address(survey, store).origin)
            return store;
    return NULL;
}

/* Whether all that the loop loads goes into the stored value, and nowhere else. */
static bool loads_only_for(const Survey *survey, const IrValue *store)
{
    IrBlock *body = store->block;
    bool *loaded = ARENA_ARRAY(survey->arena, bool, survey->value_count);
    IR_FOR_VALUES (value, body) {
        loaded[value->id] = is_load(value);
        for (uint32_t i = 0; i < value->operand_count && value->op != IR_PHI; i++)
            loaded[value->id] |= loaded[value->operands[i]->id];
        loaded[value->id] &= value != store->operands[1];
        if (loaded[value->id] &&
            (value->type == IR_VOID || edit_uses_in(value, body) != survey->uses[value->id]))
            return false;
    }
    IR_FOR_PHIS (phi, body)
        if (loaded[ir_phi_value(phi, body)->id])
            return false;
    return true;
}

static bool searches(const Recurrences *recurrences)
{
    bool found = false;
    VEC_FOR (r, &recurrences->all)
        found |= r->payload || r->choice.takes_nan || model_zero_matters(r);
    return found && !recurrences->refusal.code && !recurrences->previous;
}

bool version_fission(Survey *survey, const Loop *loop)
{
    IrBlock *body = loop->header;
    IrValue *store = loop->blocks.count == 1 ? update_in_place(survey, body) : NULL;
    if (!store || store->operands[1]->block != body || store->operands[1]->op == IR_PHI)
        return false;
    IrValue *pointer = store->operands[0], *stored = store->operands[1];
    Inductions *inductions = induction_analysis(survey->arena, loop);
    const Recurrences *recurrences = recurrence_find(survey->arena, inductions, survey->uses);
    Step step;
    if (!inductions->counter.value || !searches(recurrences) ||
        recurrence_sources(recurrences, stored) || !induction_step(inductions, pointer, &step) ||
        inductions->assumptions.count || step.factor ||
        llabs(step.scale) != ir_size(stored->type) || !loads_only_for(survey, store))
        return false;
    IrClone clone = {.from = survey->function, .to = survey->function};
    IrBlock *first = ir_clone_blocks(&clone, loop->blocks, loop->preheader);
    IrBuilder b = {survey->function, ir_new_block(survey->function, first), NULL, body->last->loc};
    edit_retarget(loop->preheader, body, first);
    first->last->blocks[first->last->blocks[0] == first] = b.block;
    ir_br(&b, body);
    ir_move_phi_source(body, loop->preheader, b.block);
    b = ir_builder_before(stored);
    Frame here = frame_origin(&b, recurrences, NULL);
    IR_FOR_PHIS (phi, body)
        frame_set(&here, phi, phi);
    ir_remove(store);
    ir_replace(stored, ir_load(&b, stored->type, frame_value(&here, pointer)));
    ir_apply_replacements(survey->function);
    return true;
}
