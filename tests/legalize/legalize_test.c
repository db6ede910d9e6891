/* Legalised and compiled vector code against the interpreter, on each target that runs here.
 *
 * Thousands of trials are legalised and verified. Compiling them all takes minutes, so one is
 * compiled only if it shows something new; set FOLDJIT_TEST_ALL=1 to compile every one. */
#include "legalize/legalize.h"
#include "legalize/trials.h"
#include "support/compiled.h"
#include "support/workspace.h"
#include "target/instruction.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 24, SAMPLE_STEP = 101, LARGEST_SAMPLE = 100 };

typedef struct {
    Arena *arena;
    const Target *target;
    Map names; /* of the instructions in the trials that are compiled */
    unsigned trial_count;
} Coverage;

/* From two lanes to two registers, or four where the lanes are wide. */
static void add_trials(Trials *trials)
{
    for (IrType element = IR_I8; element <= IR_F64; element++) {
        unsigned most = trials->target->vector_bits * (ir_bits(element) > 16 ? 4 : 2);
        for (unsigned lanes = 2; element != IR_I128 && lanes * ir_bits(element) <= most;
             lanes *= 2) {
            add_operation_trials(trials, ir_vector(element, lanes));
            add_movement_trials(trials, ir_vector(element, lanes));
            add_mask_trials(trials, ir_vector(element, lanes));
            add_fusion_trials(trials, ir_vector(element, lanes));
            add_idiom_trials(trials, ir_vector(element, lanes));
        }
    }
}

static void add_random_trials(Trials *trials)
{
    unsigned count = getenv("FOLDJIT_TEST_ALL") ? 1000 : 8;
    for (unsigned i = 0; i < count; i++)
        add_random_trial(trials, ir_vector(IR_I8 + i % 4, 2U << i % 5));
}

static bool legalize(const Trial *trial, void *context)
{
    const Coverage *coverage = context;
    legalize_function(trial->b.function, coverage->target);
    arena_release(trial->b.function->module->scratch);
    return true;
}

static bool note_instructions(Coverage *coverage, const IrFunction *function)
{
    bool is_new = false;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            if (value->op != IR_MACHINE)
                continue;
            void **seen =
                map_slot(coverage->arena, &coverage->names, value->machine, strlen(value->machine));
            is_new |= !*seen;
            *seen = value;
        }
    return is_new;
}

static bool legalize_and_choose(const Trial *trial, void *context)
{
    Coverage *coverage = context;
    IrFunction *function = trial->b.function;
    legalize(trial, coverage);
    bool is_sampled =
        ++coverage->trial_count % SAMPLE_STEP == 0 && function->value_count < LARGEST_SAMPLE;
    return note_instructions(coverage, function) || is_sampled || getenv("FOLDJIT_TEST_ALL");
}

static bool was_seen(const Coverage *coverage, const Instruction *row)
{
    for (Masking masking = 0; masking < MASKING_COUNT; masking++) {
        const char *name =
            instruction_name(coverage->arena, (InstructionForm){.row = row, .masking = masking});
        if (map_get(&coverage->names, name, strlen(name)))
            return true;
    }
    return false;
}

/* Each row is tried on the first target that has it, where no later row has displaced it. */
static void expect_new_rows_seen(const Coverage *coverage, const Target *lesser)
{
    VEC_FOR (row, &coverage->target->rows)
        if (!lesser || !target_has(lesser, (*row)->features))
            cr_expect(was_seen(coverage, *row), "no trial uses %s", (*row)->name);
}

static Coverage run_trials(Workspace *workspace, const Target *target)
{
    Coverage coverage = {.arena = &workspace->arena, .target = target};
    trials_run(&workspace->arena, &workspace->scratch, target,
               (TrialPlan){add_trials, legalize_and_choose, &coverage, ROUNDS});
    trials_run(&workspace->arena, &workspace->scratch, target,
               (TrialPlan){add_random_trials, legalize, &coverage, ROUNDS});
    return coverage;
}

static void try_target(Workspace *workspace, void *argument)
{
    unsigned number = *(unsigned *)argument;
    const Target *target = compiled_target(&workspace->arena, number);
    const Target *lesser = NULL;
    for (unsigned below = number; below-- > 0 && !lesser;)
        lesser = compiled_target(&workspace->arena, below);
    if (!target || (lesser && lesser->features == target->features))
        cr_skip_test("this machine has no such target");
    Coverage coverage = run_trials(workspace, target);
    expect_new_rows_seen(&coverage, lesser);
}

/* As on an architecture that has no table yet. */
static void try_without_rows(Workspace *workspace, void *unused)
{
    (void)unused;
    Target bare = *compiled_target(&workspace->arena, 0);
    bare = (Target){.name = bare.name,
                    .arch = bare.arch,
                    .features = bare.features,
                    .vector_bits = bare.vector_bits,
                    .vector_registers = bare.vector_registers,
                    .gcc_flags = bare.gcc_flags,
                    .costs = bare.costs};
    instruction_index(&workspace->arena, &bare, &(InstructionSet){0});
    run_trials(workspace, &bare);
}

/* As on a processor with AVX-VNNI and no AVX-512. Only what that adds is compiled. */
static bool legalize_if_it_dots(const Trial *trial, void *context)
{
    Coverage *coverage = context;
    legalize(trial, coverage);
    IR_FOR_BLOCKS (block, trial->b.function)
        IR_FOR_VALUES (value, block)
            if (value->op == IR_MACHINE &&
                instruction_named(coverage->target, value->machine).row->features ==
                    FEATURE_AVXVNNI)
                return note_instructions(coverage, trial->b.function);
    return false;
}

static void add_word_trials(Trials *trials)
{
    add_operation_trials(trials, ir_vector(IR_I32, 8));
}

static void try_avx_vnni(Workspace *workspace, void *unused)
{
    (void)unused;
    Arena *arena = &workspace->arena;
    uint32_t available = features_of_process() & ~(uint32_t)FEATURE_AVX512F;
    Coverage coverage = {.arena = arena, .target = target_select_for(arena, NULL, available)};
    if (!target_has(coverage.target, FEATURE_AVXVNNI))
        cr_skip_test("this machine has no AVX-VNNI");
    trials_run(arena, &workspace->scratch, coverage.target,
               (TrialPlan){add_word_trials, legalize_if_it_dots, &coverage, ROUNDS});
    expect_new_rows_seen(&coverage, target_select(arena, "x86-64-v3"));
}

Test(legalize, is_right_with_avx_vnni)
{
    workspace_run(workspace_new(), try_avx_vnni, NULL);
}

enum { TIME_FOR_ALL = 900 };

Test(legalize, is_right_without_instructions, .timeout = TIME_FOR_ALL)
{
    workspace_run(workspace_new(), try_without_rows, NULL);
}

Test(legalize, is_right_on_the_basic_target, .timeout = TIME_FOR_ALL)
{
    workspace_run(workspace_new(), try_target, &(unsigned){0});
}

Test(legalize, is_right_on_x86_64_v2, .timeout = TIME_FOR_ALL)
{
    workspace_run(workspace_new(), try_target, &(unsigned){1});
}

Test(legalize, is_right_on_x86_64_v3, .timeout = TIME_FOR_ALL)
{
    workspace_run(workspace_new(), try_target, &(unsigned){2});
}

Test(legalize, is_right_on_x86_64_v4, .timeout = TIME_FOR_ALL)
{
    workspace_run(workspace_new(), try_target, &(unsigned){3});
}

Test(legalize, is_right_with_native_extensions, .timeout = TIME_FOR_ALL)
{
    workspace_run(workspace_new(), try_target, &(unsigned){COMPILED_NATIVE});
}
