#include "driver/passes.h"

#include "ir/clone.h"
#include "ir/verify.h"
#include "legalize/legalize.h"
#include "math/math.h"
#include "opt/accurate.h"
#include "opt/opt.h"
#include "parallel/mergeable.h"
#include "parallel/openmp.h"
#include "plan/choose.h"
#include "vectorize/block/reroll.h"
#include "vectorize/transform/transform.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_PASSES "openmp,inline,mergeable,find-math,vectorize,expand-math,legalize"

static bool if_convert(IrFunction *function)
{
    return opt_if_convert(function, false);
}

static bool guard_loads(IrFunction *function)
{
    return opt_if_convert(function, true);
}

static bool canonicalize(IrFunction *function)
{
    return opt_canonicalize(function, false);
}

static bool canonicalize_guarded(IrFunction *function)
{
    return opt_canonicalize(function, true);
}

static MathContext math_context(const Pipeline *pipeline)
{
    return (MathContext){pipeline->target, pipeline->host_symbols};
}

/* Under `reproducible` a call stays one, which keeps the sum around it in order. */
static void find_math(Pipeline *pipeline, IrFunction *function)
{
    FpMode fp = pipeline->options->fp;
    MathContext context = math_context(pipeline);
    if (fp == FP_MODE_FAST || fp == FP_MODE_REPRODUCIBLE || fp == FP_MODE_ACCURATE)
        math_permit(function, fp == FP_MODE_FAST);
    if (fp != FP_MODE_REPRODUCIBLE)
        math_recognize(&context, function);
}

static void expand_math(Pipeline *pipeline, IrFunction *function)
{
    math_expand(function, pipeline->target);
}

static void prepare(const Pipeline *pipeline, IrFunction *function, bool guard_loads)
{
    MathContext context = math_context(pipeline);
    opt_canonicalize(function, guard_loads);
    math_simplify(&context, function, guard_loads);
}

/* The form that vectorises best is slow as scalar code, so it is made in a copy. */
static void vectorize(Pipeline *pipeline, IrFunction *function)
{
    opt_clean_up(function);
    if (reroll_trees(function))
        opt_clean_up(function);
    IrFunction *copy = ir_copy_function(function);
    prepare(pipeline, copy, true);
    Schedule schedule = {.arena = function->module->arena};
    transform_loops(copy, &schedule);
    bool changed = pipeline->options->fp == FP_MODE_ACCURATE && accurate_sums(copy);
    if (changed)
        opt_clean_up(copy);
    if (!pipeline->options->scalar)
        transform_selections(copy, &schedule);
    Planner planner = {pipeline->options, pipeline->target, &pipeline->report, .function = copy};
    changed |= plan_loops(&planner);
    if (!plan_trees(&planner) && !changed) {
        prepare(pipeline, function, false);
        return;
    }
    opt_simplify_cfg(copy);
    opt_remove_dead(copy);
    ir_move_body(function, copy);
}

static void export_parts(Pipeline *pipeline)
{
    VEC_FOR (name, &pipeline->options->mergeable)
        mergeable_export(pipeline->module, *name);
}

static void legalize(Pipeline *pipeline, IrFunction *function)
{
    legalize_function(function, pipeline->target);
}

/* A pass has one of the four forms. */
typedef struct {
    const char *name;
    bool (*on_module)(IrModule *module);
    bool (*on_function)(IrFunction *function);
    void (*with_pipeline)(Pipeline *pipeline, IrFunction *function);
    void (*once)(Pipeline *pipeline);
} Pass;

static const Pass passes[] = {
    {"openmp", .on_module = parallel_lower_openmp},
    {"inline", .on_module = opt_inline},
    {"mergeable", .once = export_parts},
    {"promote", .on_function = opt_promote},
    {"simplify", .on_function = opt_simplify},
    {"narrow", .on_function = opt_narrow},
    {"forward", .on_function = opt_forward},
    {"simplify-cfg", .on_function = opt_simplify_cfg},
    {"remove-dead", .on_function = opt_remove_dead},
    {"unroll", .on_function = opt_unroll},
    {"if-convert", .on_function = if_convert},
    {"guard-loads", .on_function = guard_loads},
    {"rotate", .on_function = opt_rotate},
    {"hoist", .on_function = opt_hoist},
    {"count-bits", .on_function = opt_count_bits},
    {"join-loads", .on_function = opt_join_loads},
    {"respell", .on_function = opt_respell},
    {"canonicalize", .on_function = canonicalize},
    {"canonicalize-guarded", .on_function = canonicalize_guarded},
    {"find-math", .with_pipeline = find_math},
    {"vectorize", .with_pipeline = vectorize},
    {"expand-math", .with_pipeline = expand_math},
    {"legalize", .with_pipeline = legalize},
};

static const Pass *find_pass(Arena *arena, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (strcmp(passes[i].name, name) == 0)
            return &passes[i];
    const char *known = passes[0].name;
    for (size_t i = 1; i < COUNT_OF(passes); i++)
        known = arena_format(arena, "%s, %s", known, passes[i].name);
    diag_fail(arena->diag, NO_LOC, "unknown pass '%s'; the passes are %s", name, known);
}

static void run_pass(Pipeline *pipeline, const Pass *pass)
{
    IrModule *module = pipeline->module;
    if (pass->on_module || pass->once) {
        if (pass->once)
            pass->once(pipeline);
        else
            pass->on_module(module);
        arena_release(module->scratch);
        return;
    }
    /* By index, as a pass may declare a function that it wants to call. */
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        if (!function->first)
            continue;
        if (pass->on_function)
            pass->on_function(function);
        else
            pass->with_pipeline(pipeline, function);
        arena_release(module->scratch);
    }
}

static void verify_if_asked(IrModule *module, const char *after)
{
    if (getenv("FOLDJIT_VERIFY"))
        ir_verify(module, after);
    arena_release(module->scratch);
}

static void require_vector(const Pipeline *pipeline)
{
    VEC_FOR (entry, &pipeline->report)
        if (!entry->width)
            diag_fail(pipeline->module->arena->diag, entry->loc,
                      "this %s reduction is left scalar: %s%s%s", entry->kind, entry->reason,
                      entry->remedy ? "; " : "", entry->remedy ? entry->remedy : "");
}

void passes_run(Pipeline *pipeline, const char *names)
{
    Arena *arena = pipeline->module->arena;
    char *rest = arena_format(arena, "%s", names ? names : DEFAULT_PASSES);
    /* Which branches become selects decides what is regrouped, and so a sum's bits. */
    if (pipeline->options->fp != FP_MODE_REPRODUCIBLE)
        pipeline->module->costs = pipeline->target->costs;
    verify_if_asked(pipeline->module, "the front end");
    for (const char *name; (name = strtok_r(rest, ",", &rest));) {
        if (strcmp(name, "none") == 0)
            continue;
        run_pass(pipeline, find_pass(arena, name));
        verify_if_asked(pipeline->module, name);
    }
    if (pipeline->options->require_vector)
        require_vector(pipeline);
}
