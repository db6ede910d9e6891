/* Compiles the kernels of a batch together, tries each, and reports those that fail. */
#include "soak/soak.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>

/* The reference and foldjit's builds of some kernels. */
enum { COUNTED_BATCH = 7 };

typedef struct {
    void *reference;
    fj_module *modules[MOST_BUILDS];
    Build builds[MOST_BUILDS];
} Compiled;

Mode mode_for(const Soak *soak, uint64_t seed)
{
    const Generator *generator = soak->generator;
    return generator->modes[seed / generator->batch % generator->mode_count];
}

/* The first of two builds leaves the choices to the cost model, as does one lone build in three. */
static const char *options_for(const Soak *soak, Arena *arena, uint64_t seed, unsigned build)
{
    Random random = {seed / soak->generator->batch * MOST_BUILDS + build};
    unsigned last = soak->level_count - 1;
    Level level = soak->levels[random_one_in(&random, 3) ? last : random_below(&random, last + 1)];
    const char *options =
        arena_format(arena, "--fp=%s --target=%s", mode_for(soak, seed).fp, level.name);
    /* Counting changes the code a little, so most builds go without. */
    if (soak->counts_checks && seed / soak->generator->batch % COUNTED_BATCH == 0)
        options = arena_format(arena, "%s --count-checks", options);
    if (soak->generator->builds > 1 ? build == 0 : random_one_in(&random, 3))
        return options;
    unsigned width = RANDOM_OF(&random, unsigned, 128, 256, 512, 512);
    options =
        arena_format(arena, "%s --width=%u", options, width < level.widest ? width : level.widest);
    /* Narrower targets do some loads lane by lane, and many copies of that compile slowly. */
    unsigned most = level.widest / 32;
    unsigned accumulators = RANDOM_OF(&random, unsigned, 0, 0, 0, 1, 1, 2, 2, 4, 4, most / 2, most);
    return accumulators ? arena_format(arena, "%s --accumulators=%u", options, accumulators)
                        : options;
}

static bool compile_all(const Soak *soak, Arena *arena, const Kernel *kernels, uint64_t first,
                        unsigned count, Compiled *compiled)
{
    const char *source = kernels_source(arena, kernels, count, "");
    for (unsigned i = 0; i < soak->generator->builds; i++) {
        fj_error *error = NULL;
        const char *options = compiled->builds[i].options = options_for(soak, arena, first, i);
        if (soak->verbose)
            fprintf(soak->out, "compiling from seed %" PRIu64 " with %s\n", first, options);
        compiled->modules[i] = compile_with(soak->engine, source, options, &error);
        if (!compiled->modules[i]) {
            fprintf(soak->out, "with %s, in a module of %u: %s", options, count,
                    fj_error_message(error));
            fj_error_free(error);
            return false;
        }
    }
    compiled->reference = reference_load(arena, kernels, count);
    return compiled->reference;
}

static void compiled_free(const Compiled *compiled)
{
    for (unsigned i = 0; i < MOST_BUILDS; i++)
        fj_module_free(compiled->modules[i]);
    if (compiled->reference)
        dlclose(compiled->reference);
}

static bool agrees(Soak *soak, Compiled *compiled, const Kernel *kernel, uint64_t seed)
{
    for (unsigned i = 0; i < soak->generator->builds; i++)
        compiled->builds[i].code = fj_module_function(compiled->modules[i], kernel->name);
    fj_function reference = reference_function(compiled->reference, kernel->name);
    Contest contest = {kernel, reference, compiled->builds, soak->generator->builds};
    return soak->generator->agrees(soak, contest, seed);
}

bool kernel_fails(Soak *soak, const Kernel *kernel, uint64_t seed)
{
    Arena arena = {0};
    Compiled compiled = {0};
    bool fails = compile_all(soak, &arena, kernel, seed, 1, &compiled) &&
                 !agrees(soak, &compiled, kernel, seed);
    compiled_free(&compiled);
    arena_release(&arena);
    return fails;
}

static void report(Soak *soak, Arena *arena, const Kernel *kernel, uint64_t seed)
{
    fprintf(soak->out, "FAILED: seed %" PRIu64 " of the %s generator\n%s\n", seed,
            soak->generator->name, kernels_source(arena, kernel, 1, ""));
    soak->tally.of[TALLY_FAILED]++;
}

static void report_reduced(const Soak *soak, Arena *arena, const Kernel *kernel, uint64_t seed)
{
    Soak untallied = *soak;
    Kernel reduced = kernel_reduce(soak, arena, *kernel, seed);
    if (kernel_fails(&untallied, &reduced, seed))
        fprintf(soak->out, "REDUCED: seed %" PRIu64 "\n%s\n", seed,
                kernels_source(arena, &reduced, 1, ""));
}

/* All that is counted for a kernel from its modules, once it has been called. */
static void count_kernel(Soak *soak, Arena *arena, const Compiled *compiled, const Kernel *kernel)
{
    uint64_t *tally = soak->tally.of;
    const fj_module *last = compiled->modules[soak->generator->builds - 1];
    Verdict verdict = verdict_of(arena, fj_module_explain(last), kernel->name);
    tally[TALLY_VECTORISED] += verdict.vectorised > 0;
    tally[TALLY_NESTS] += kernel->depth > 1;
    tally[TALLY_VECTORISED_NESTS] += kernel->depth > 1 && verdict.vectorised;
    for (unsigned i = 0; names_transformation(i); i++)
        tally[TALLY_TRANSFORMED + i] +=
            strstr(fj_module_explain(last), arena_format(arena, " in %s: loop transformed: %s\n",
                                                         kernel->name, names_transformation(i))) !=
            NULL;
    if (soak->verbose && !verdict.vectorised)
        fprintf(soak->out, "%s: %s\n", kernel->name,
                verdict.reason ? verdict.reason : "no reduction found");
}

static void count_failed_checks(Soak *soak, const fj_module *module, unsigned kernels)
{
    typedef const uint64_t *Counts(void);
    Counts *counts = (Counts *)fj_module_function(module, "fj_failed_checks");
    if (!counts)
        return;
    soak->tally.of[TALLY_COUNTED] += kernels;
    for (unsigned kind = 0; names_check(kind); kind++)
        soak->tally.of[TALLY_FAILED_CHECKS + kind] += counts()[kind];
}

/* False, with nothing counted, if the kernels do not compile together. */
static bool try_kernels(Soak *soak, Arena *arena, const Kernel *kernels, uint64_t first,
                        unsigned count)
{
    Compiled compiled = {0};
    bool is_compiled = compile_all(soak, arena, kernels, first, count, &compiled);
    for (unsigned k = 0; is_compiled && k < count; k++) {
        bool right = agrees(soak, &compiled, &kernels[k], first + k);
        count_kernel(soak, arena, &compiled, &kernels[k]);
        if (!right)
            report(soak, arena, &kernels[k], first + k);
        if (!right && soak->reduces)
            report_reduced(soak, arena, &kernels[k], first + k);
    }
    if (is_compiled)
        count_failed_checks(soak, compiled.modules[soak->generator->builds - 1], count);
    compiled_free(&compiled);
    return is_compiled;
}

static void try_or_split(Soak *soak, Arena *arena, const Kernel *kernels, uint64_t first,
                         unsigned count)
{
    if (try_kernels(soak, arena, kernels, first, count))
        return;
    uint64_t failures = soak->tally.of[TALLY_FAILED];
    unsigned half = count / 2;
    if (half) {
        try_or_split(soak, arena, kernels, first, half);
        try_or_split(soak, arena, kernels + half, first + half, count - half);
    }
    if (soak->tally.of[TALLY_FAILED] > failures)
        return;
    if (half)
        fprintf(soak->out, "%u kernels from this one compile apart, but not together\n", count);
    report(soak, arena, kernels, first);
}

void batch_try(Soak *soak, uint64_t first, unsigned count)
{
    Arena arena = {0};
    Kernel kernels[LARGEST_BATCH];
    for (unsigned k = 0; k < count; k++)
        kernels[k] = soak->generator->generate(&arena, first + k, mode_for(soak, first));
    if (soak->verbose && count == 1)
        fputs(kernels_source(&arena, kernels, 1, ""), soak->out);
    try_or_split(soak, &arena, kernels, first, count);
    soak->tally.of[TALLY_KERNELS] += count;
    arena_release(&arena);
}
