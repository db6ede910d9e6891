/* Every scalar operation on every type, against the interpreter. */
#include "support/compiled.h"
#include "support/trial.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

static void add_conditional(Trials *trials, IrType type)
{
    Trial *trial = trial_begin(trials, "select %s", trial_type(trials, type));
    IrValue *condition = trial_input(trial, IR_I1, DOMAIN_ANY);
    IrValue *then = trial_input(trial, type, DOMAIN_ANY);
    trial_end(trial, ir_select(&trial->b, condition, then, trial_input(trial, type, DOMAIN_ANY)));
    if (type == IR_I1)
        return;

    /* Where the condition fails, the pointers go to the unmapped page. */
    trial = trial_begin(trials, "conditional load and store of %s", trial_type(trials, type));
    IrBuilder *b = &trial->b;
    condition = trial_input(trial, IR_I1, DOMAIN_ANY);
    IrValue *from = trial_buffer(trial, type, DOMAIN_ANY), *to = b->function->params[0];
    from = ir_select(b, condition, from, ir_offset(b, from, ir_size(type)));
    IrValue *loaded = ir_emit(b, IR_LOAD_IF, type, 2, (IrValue *[]){from, condition});
    ir_store(b, to, loaded);
    IrValue *at = ir_select(b, condition, to, ir_offset(b, to, ir_size(type)));
    ir_emit(b, IR_STORE_IF, IR_VOID, 3, (IrValue *[]){at, loaded, condition});
    trial_end(trial, ir_load(b, type, to));
}

static void add_integers(Trials *trials)
{
    for (IrType type = IR_I1; type <= IR_I128; type++) {
        trials_add_operations(trials, type);
        add_conditional(trials, type);
    }
}

static void add_floats(Trials *trials)
{
    for (IrType type = IR_F16; type <= IR_F64; type++) {
        trials_add_operations(trials, type);
        add_conditional(trials, type);
    }
}

/* The most basic target has neither the instructions nor the shortcuts of the native one. */
static void run_on_both_ends(Workspace *workspace, void *plan)
{
    for (unsigned number = 0; number <= COMPILED_NATIVE; number += COMPILED_NATIVE)
        trials_run(&workspace->arena, &workspace->scratch,
                   compiled_target(&workspace->arena, number), *(TrialPlan *)plan);
}

Test(backend_scalars, integers_agree_with_the_interpreter)
{
    workspace_run(workspace_new(), run_on_both_ends,
                  &(TrialPlan){.add = add_integers, .rounds = 200});
}

Test(backend_scalars, floats_agree_with_the_interpreter)
{
    workspace_run(workspace_new(), run_on_both_ends,
                  &(TrialPlan){.add = add_floats, .rounds = 1000});
}
