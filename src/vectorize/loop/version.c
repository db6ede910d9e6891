/* Three tests are worth a copy of a loop: that its inner loop runs at all, so that the nest has no
 * branches; that its strides are 1; and that its cells lie outside its arrays (cells.c). */
#include "vectorize/loop/version.h"

#include "analysis/induction.h"
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/variables.h"
#include "vectorize/loop/nest.h"

enum { MOST_INSTRUCTIONS = 2000 };

Version version_begin(Survey *survey, const Loop *loop)
{
    IrFunction *function = survey->function;
    Version v = {survey, loop, variables_from_loop(loop),
                 .clone = {.from = function, .to = function}};
    v.fallback.block = loop_edit_copy(&v.clone, loop);
    v.b = (IrBuilder){function, loop->preheader, NULL, loop->latch->last->loc};
    ir_remove(v.b.block->last);
    return v;
}

void version_end(Version *version)
{
    IrBuilder *b = &version->b;
    ir_br(b, version->loop->header);
    ir_move_phi_source(version->loop->header, version->loop->preheader, b->block);
    ir_apply_replacements(b->function);
    variables_to_ssa(b->function, version->slots);
}

IrValue *version_inner_guard(const Loop *loop)
{
    const Loop *inner = nest_inner_loop(loop);
    if (!inner || inner->preheader->preds.count != 1)
        return NULL;
    IrValue *guard = inner->preheader->preds.items[0]->last;
    bool is_guard = guard->op == IR_CONDBR && loop_contains(loop, guard->block) &&
                    loop_is_invariant(loop, guard->operands[0]);
    return is_guard ? guard : NULL;
}

static bool version_nest(Survey *survey, const Loop *loop)
{
    IrValue *guard = version_inner_guard(loop);
    if (!guard)
        return false;
    bool runs = guard->blocks[0] == loop->children.items[0]->preheader;
    Version v = version_begin(survey, loop);
    join_jump_if(&v.b, guard->operands[0], !runs, &v.fallback, NULL);
    ir_cloned_block(&v.clone, guard->block)->last->operands[0] =
        ir_const(survey->function, IR_I1, !runs);
    guard->operands[0] = ir_const(survey->function, IR_I1, runs);
    version_end(&v);
    return true;
}

/* Strides that are known only at run time are mostly 1. The copy is vectorised too, if that pays.
 */
static bool version_strides(Survey *survey, const Loop *loop)
{
    Inductions *inductions = induction_analysis(survey->arena, loop);
    IrValues factors = {0};
    IrClone units = {.from = survey->function, .to = survey->function};
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block) {
            Step step;
            if ((!is_load(value) && !is_store(value)) ||
                !induction_step(inductions, value->operands[0], &step) || !step.factor ||
                ir_cloned(&units, step.factor) != step.factor)
                continue;
            if (ir_size(accessed_type(value)) % step.scale)
                return false;
            VEC_PUSH(survey->arena, &factors, step.factor);
            ir_clone_set(&units, step.factor,
                         ir_const(units.to, step.factor->type,
                                  (IrBits)(ir_size(accessed_type(value)) / step.scale)));
        }
    if (!factors.count || loop->parent)
        return false;
    Version v = version_begin(survey, loop);
    VEC_FOR (factor, &factors)
        join_jump_if(&v.b, ir_compare(&v.b, IR_NE, *factor, ir_cloned(&units, *factor)), true,
                     &v.fallback, NULL);
    VEC_FOR (block, &loop->blocks) {
        ir_cloned_block(&v.clone, *block)->cold = false;
        ir_clone_redirect(&units, *block);
    }
    version_end(&v);
    return true;
}

static bool version_loop(Survey *survey, const Loop *loop, void *context)
{
    uint32_t size = 0;
    (void)context;
    VEC_FOR (block, &loop->blocks)
        size += edit_block_size(*block);
    if (size > MOST_INSTRUCTIONS)
        return false;
    if (loop->children.count)
        return version_interchange(survey, loop) || version_nest(survey, loop);
    return version_latch(survey, loop) || version_cells(survey, loop) ||
           version_strides(survey, loop);
}

bool version_loops(IrFunction *function)
{
    return survey_each_loop(function, version_loop, NULL);
}
