#include "driver/passes.h"

#include "driver/undefined.h"
#include "ir/clone.h"
#include "ir/verify.h"
#include "legalize/legalize.h"
#include "math/math.h"
#include "opt/opt.h"
#include "opt/partition.h"
#include "parallel/mergeable.h"
#include "parallel/openmp.h"
#include "plan/planner.h"
#include "vectorize/block/reroll.h"
#include "vectorize/loop/checks.h"

#include <stdlib.h>
#include <string.h>

static const char DEFAULT_PASSES[] =
    "openmp,inline,check-symbols,mergeable,partition,"
    "complex-products,compare-bytes,hoist-lengths,find-math,vectorize,expand-math,legalize";
/* What "vectorize" stands for. */
static const char VECTORIZER[] =
    "reroll,transform-loops,plan-loops,emit-loops,seed-phis,plan-slp,emit-slp,finish-vectorize";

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

/* Under `reproducible` a call stays one, which keeps the sum around it in order. */
static void find_math(Planner *planner)
{
    FpMode fp = planner->options->fp;
    if (fp == FP_MODE_FAST || fp == FP_MODE_REPRODUCIBLE || fp == FP_MODE_ACCURATE)
        math_permit(planner->function, fp == FP_MODE_FAST);
    if (fp != FP_MODE_REPRODUCIBLE)
        math_recognize(&planner->math, planner->function);
}

/* A function that the host offers is not the C library's. */
static bool is_offered(const Planner *planner, const char *name)
{
    const Strings *offered = planner->math.host_symbols;
    return offered && names_contain(offered->items, offered->count, name);
}

static void compare_bytes(Planner *planner)
{
    if (!is_offered(planner, "memcmp"))
        opt_compare_bytes(planner->function);
}

static void hoist_lengths(Planner *planner)
{
    if (!is_offered(planner, "strlen"))
        opt_hoist_lengths(planner->function);
}

static void expand_math(Planner *planner)
{
    math_expand(planner->function, planner->target);
}

static bool reroll(IrFunction *function)
{
    opt_clean_up(function);
    return reroll_trees(function);
}

static void check_symbols(Pipeline *pipeline)
{
    if (pipeline->will_link)
        undefined_refuse(pipeline->module, pipeline->host_symbols);
}

static void export_parts(Pipeline *pipeline)
{
    VEC_FOR (name, &pipeline->options->mergeable)
        mergeable_export(pipeline->module, *name);
}

/* In these modes a sum that ran on through a call would be rounded there, or grouped otherwise. */
static bool needs_whole_sums(const Options *options)
{
    return options->fp == FP_MODE_ACCURATE || options->fp == FP_MODE_REPRODUCIBLE;
}

static void inline_calls(Pipeline *pipeline)
{
    if (needs_whole_sums(pipeline->options) || pipeline->options->mergeable.count)
        opt_inline(pipeline->module);
    else
        opt_inline_sparingly(pipeline->module);
}

static void partition(Pipeline *pipeline)
{
    if (!needs_whole_sums(pipeline->options))
        opt_partition(pipeline->module);
}

static void legalize(Planner *planner)
{
    legalize_function(planner->function, planner->target);
}

/* A pass has one of the first four forms. */
typedef struct {
    const char *name;
    bool (*on_module)(IrModule *module);
    bool (*on_function)(IrFunction *function);
    void (*stage)(Planner *planner);
    void (*once)(Pipeline *pipeline);
    void (*plans_from)(Planner *planner); /* the stage after which it can use the plans at hand */
    void (*print)(FILE *out, const Planner *planner); /* the plans that it has made */
} Pass;

static const Pass passes[] = {
    {"openmp", .on_module = parallel_lower_openmp},
    {"inline", .once = inline_calls},
    {"check-symbols", .once = check_symbols},
    {"mergeable", .once = export_parts},
    {"partition", .once = partition},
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
    {"thread", .on_function = opt_thread},
    {"hoist", .on_function = opt_hoist},
    {"count-bits", .on_function = opt_count_bits},
    {"split-copies", .on_function = opt_split_copies},
    {"join-loads", .on_function = opt_join_loads},
    {"respell", .on_function = opt_respell},
    {"canonicalize", .on_function = canonicalize},
    {"canonicalize-guarded", .on_function = canonicalize_guarded},
    {"complex-products", .on_function = opt_complex_products},
    {"compare-bytes", .stage = compare_bytes},
    {"hoist-lengths", .stage = hoist_lengths},
    {"find-math", .stage = find_math},
    {"reroll", .on_function = reroll},
    {"transform-loops", .stage = plan_transform_loops},
    {"plan-loops", .stage = plan_loops, .plans_from = plan_transform_loops,
     .print = plan_print_loops},
    {"emit-loops", .stage = plan_emit_loops, .plans_from = plan_loops},
    {"seed-phis", .stage = plan_seed_phis},
    {"plan-slp", .stage = plan_slp, .plans_from = plan_seed_phis, .print = plan_print_packs},
    {"emit-slp", .stage = plan_emit_slp, .plans_from = plan_slp},
    {"finish-vectorize", .stage = plan_finish},
    {"expand-math", .stage = expand_math},
    {"legalize", .stage = legalize},
};

static const Pass *find_pass(Arena *arena, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (strcmp(passes[i].name, name) == 0)
            return &passes[i];
    const char *known = passes[0].name;
    for (size_t i = 1; i < COUNT_OF(passes); i++)
        known = arena_format(arena, "%s, %s", known, passes[i].name);
    diag_fail(arena->diag, NO_LOC,
              "unknown pass '%s'; the passes are %s, and vectorize for those from reroll to "
              "finish-vectorize",
              name, known);
}

typedef VEC(const Pass *) Passes;

static void add_passes(Arena *arena, Passes *list, const char *names)
{
    char *rest = arena_format(arena, "%s", names);
    for (const char *name; (name = strtok_r(rest, ",", &rest));)
        if (strcmp(name, "vectorize") == 0)
            add_passes(arena, list, VECTORIZER);
        else if (strcmp(name, "none") != 0)
            VEC_PUSH(arena, list, find_pass(arena, name));
}

static Passes list_passes(Arena *arena, const char *names, const char *last)
{
    Passes list = {0}, stop = {0};
    add_passes(arena, &list, names ? names : DEFAULT_PASSES);
    add_passes(arena, &stop, last ? last : "");
    for (uint32_t i = 0; stop.count && i < list.count; i++)
        if (list.items[i] == VEC_LAST(&stop))
            return (Passes){list.items, i + 1, list.capacity};
    if (last)
        diag_fail(arena->diag, NO_LOC, "--stop-after: '%s' is not among the passes that run", last);
    return list;
}

static bool verifies(void)
{
    return getenv("FOLDJIT_VERIFY") != NULL;
}

static void run_on_function(Planner *planner, const Pass *const *first, const Pass *const *end)
{
    for (const Pass *const *it = first; it < end; it++) {
        const Pass *pass = *it;
        if (it > first && (!pass->plans_from || it[-1]->stage != pass->plans_from))
            plan_forget(planner);
        if (pass->on_function)
            pass->on_function(planner->function);
        else
            pass->stage(planner);
        if (verifies()) {
            ir_verify_function(planner->function, pass->name);
            plan_verify(planner, pass->name);
        }
        arena_release(planner->function->module->scratch);
    }
}

/* One function goes through them all before the next, so that only its plans are held, and only
 * its discarded code, of which pricing makes a hundred times as much as is kept. */
static void run_on_functions(Pipeline *pipeline, const Pass *const *first, const Pass *const *end,
                             FILE *plans)
{
    IrModule *module = pipeline->module;
    /* A pass may add a function that it wants to call. That one is finished as it is. */
    for (uint32_t i = 0, count = module->functions.count; i < count; i++) {
        if (!module->functions.items[i]->first)
            continue;
        Planner planner = {pipeline->options,
                           pipeline->target,
                           &pipeline->report,
                           plans != NULL,
                           module->functions.items[i],
                           .math = {pipeline->target, pipeline->host_symbols},
                           .precedents = &pipeline->precedents,
                           .arena.diag = module->arena->diag};
        planner.function->arena = pipeline->workshop;
        run_on_function(&planner, first, end);
        if (plans && end[-1]->print)
            end[-1]->print(plans, &planner);
        plan_forget(&planner);
        ir_move_into(module->arena, planner.function);
        arena_release(pipeline->workshop);
    }
}

static void verify_module(IrModule *module, const char *after)
{
    if (verifies())
        ir_verify(module, after);
    arena_release(module->scratch);
}

static void require_vector(const Pipeline *pipeline)
{
    VEC_FOR (entry, &pipeline->report.entries)
        if (!entry->width && !entry->is_minor)
            diag_fail(pipeline->module->arena->diag, entry->loc,
                      "this %s reduction is left scalar: %s%s%s", entry->kind, entry->reason,
                      entry->remedy ? "; " : "", entry->remedy ? entry->remedy : "");
}

void passes_run(Pipeline *pipeline, const char *names, const char *last, FILE *plans)
{
    IrModule *module = pipeline->module;
    Passes list = list_passes(module->arena, names, last);
    /* Which branches become selects decides what is regrouped, and so a sum's bits. */
    if (pipeline->options->fp != FP_MODE_REPRODUCIBLE)
        module->costs = pipeline->target->costs;
    if (pipeline->options->count_checks)
        checks_count_failures(module);
    verify_module(module, "the front end");
    for (uint32_t next = 0, end = 0; next < list.count; next = end) {
        const Pass *pass = list.items[next];
        while (end < list.count && (list.items[end]->on_function || list.items[end]->stage))
            end++;
        if (end > next) {
            run_on_functions(pipeline, list.items + next, list.items + end,
                             end == list.count ? plans : NULL);
            continue;
        }
        if (pass->once)
            pass->once(pipeline);
        else
            pass->on_module(module);
        verify_module(module, pass->name);
        end++;
    }
    if (pipeline->options->require_vector)
        require_vector(pipeline);
}
