/* A loop is worth a copy if a test makes it simpler: that its strides are 1, that its cells lie
 * outside its arrays (cells.c), or what makes a nest regular (tidy.c). */
#include "vectorize/loop/version.h"

#include "analysis/induction.h"
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "opt/variables.h"

enum { MOST_INSTRUCTIONS = 2000, NEST_ROUNDS = 3 };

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

static bool is_small(const Loop *loop)
{
    uint32_t size = 0;
    VEC_FOR (block, &loop->blocks)
        size += edit_block_size(*block);
    return size <= MOST_INSTRUCTIONS;
}

static bool version_nest(Survey *survey, const Loop *loop, void *context)
{
    (void)context;
    return loop->children.count && is_small(loop) &&
           (version_interchange(survey, loop) || version_indices(survey, loop) ||
            version_guard(survey, loop) || version_row_cells(survey, loop) ||
            version_ahead(survey, loop));
}

static bool version_loop(Survey *survey, const Loop *loop, void *context)
{
    (void)context;
    return !loop->children.count && is_small(loop) &&
           (version_latch(survey, loop) || version_cells(survey, loop) ||
            version_modular(survey, loop) || version_fission(survey, loop) ||
            version_strides(survey, loop));
}

void version_loops(IrFunction *function)
{
    for (unsigned i = 0; i < NEST_ROUNDS && survey_each_loop(function, version_nest, NULL); i++)
        opt_canonicalize(function, true);
    if (survey_each_loop(function, version_loop, NULL))
        opt_canonicalize(function, true);
}
