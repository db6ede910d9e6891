/* Tries generated kernels against the system's C compiler. A kernel, its options and its arguments
 * all follow from its seed, so `soak SEED 1` repeats a failure. */
#include "differential/compilers.h"
#include "differential/rig.h"
#include "soak/generate.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Neighbouring seeds share a module, and so their options. */
enum { BATCH = 16, BUILDS = 2, ROUNDS = 300, LONG_ROUNDS = 4, PROGRESS_EVERY = 64 * BATCH };

typedef struct {
    fj_engine *engine;
    Rig *rig;
    Level levels[MAX_LEVELS];
    unsigned level_count;
    bool verbose;
    uint64_t kernels, failures, forced, vectorised;
} Soak;

typedef struct {
    const char *fp;
    bool exact_sums;    /* the data and the terms make every order give one answer */
    bool against_first; /* no order is right, but all builds must choose the same */
} Mode;

static Mode mode_for(uint64_t seed)
{
    static const Mode modes[] = {
        {"exact", false, false},       {"reassoc", true, false},      {"exact", false, false},
        {"reassoc", true, false},      {"reproducible", false, true}, {"accurate", true, false},
        {"reproducible", true, false},
    };
    return modes[seed / BATCH % COUNT_OF(modes)];
}

/* The first build leaves the choices to the cost model. */
static const char *options_for(const Soak *soak, Arena *arena, uint64_t seed, unsigned build)
{
    Random random = {seed / BATCH * BUILDS + build};
    unsigned last = soak->level_count - 1;
    Level level = soak->levels[random_one_in(&random, 3) ? last : random_below(&random, last + 1)];
    const char *options = arena_format(arena, "--fp=%s --target=%s", mode_for(seed).fp, level.name);
    if (build == 0)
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

/* Short ones first, so that a failure is reported with little data. */
static size_t size_for(const Kernel *kernel, unsigned round, Random *random)
{
    size_t widest = 1;
    for (unsigned i = 0; i < kernel->buffer_count; i++) {
        size_t bytes = kernel->buffers[i].step * type_size(kernel->buffers[i].type);
        widest = bytes > widest ? bytes : widest;
    }
    size_t size = round < ROUNDS / 2 ? round / 2 : random_below(random, round * round / 64);
    if (round >= ROUNDS - LONG_ROUNDS)
        size = kernel->longest - random_below(random, kernel->longest / 2);
    size %= kernel->longest + 1;
    return size % (RIG_MAX_BYTES / 4 / widest);
}

static void report(Soak *soak, Arena *arena, const Kernel *kernel, uint64_t seed)
{
    printf("FAILED: seed %" PRIu64 "\n%s\n", seed, kernels_source(arena, kernel, 1, ""));
    soak->failures++;
}

static bool agrees(const Soak *soak, Contest contest, uint64_t seed)
{
    Random random = {seed};
    bool against_first = mode_for(seed).against_first;
    if (against_first)
        contest.reference = contest.builds[0].code;
    for (unsigned round = 0; round < ROUNDS; round++) {
        size_t size = size_for(contest.kernel, round, &random);
        /* What a build reads does not tell what the source reads, so then nothing is unmapped. */
        Placement placement = against_first ? PLACE_ANYWHERE : round % PLACE_COUNT;
        if (!rig_compare(soak->rig, &contest, size, placement, random_bits(&random), stdout))
            return false;
    }
    return true;
}

static void count_verdict(Soak *soak, Arena *arena, const fj_module *module, const char *name)
{
    Verdict verdict = verdict_of(arena, fj_module_explain(module), name);
    soak->forced++;
    soak->vectorised += verdict.vectorised > 0;
    if (soak->verbose && !verdict.vectorised)
        printf("%s: %s\n", name, verdict.reason ? verdict.reason : "no reduction found");
}

/* False, with nothing counted, if the kernels do not compile together. */
static bool try_kernels(Soak *soak, Arena *arena, const Kernel *kernels, uint64_t first,
                        unsigned count)
{
    const char *source = kernels_source(arena, kernels, count, "");
    void *reference = reference_load(arena, kernels, count);
    fj_module *modules[BUILDS] = {0};
    Build builds[BUILDS];
    bool compiled = reference;
    for (unsigned i = 0; compiled && i < BUILDS; i++) {
        fj_error *error = NULL;
        builds[i].options = options_for(soak, arena, first, i);
        if (soak->verbose)
            printf("compiling from seed %" PRIu64 " with %s\n", first, builds[i].options);
        compiled = (modules[i] = compile_with(soak->engine, source, builds[i].options, &error));
        if (!compiled)
            printf("with %s, in a module of %u: %s", builds[i].options, count,
                   fj_error_message(error));
        fj_error_free(error);
    }
    for (unsigned k = 0; compiled && k < count; k++) {
        const char *name = kernels[k].name;
        for (unsigned i = 0; i < BUILDS; i++)
            builds[i].code = fj_module_function(modules[i], name);
        count_verdict(soak, arena, modules[1], name);
        Contest contest = {&kernels[k], reference_function(reference, name), builds, BUILDS};
        if (!agrees(soak, contest, first + k))
            report(soak, arena, &kernels[k], first + k);
    }
    for (unsigned i = 0; i < BUILDS; i++)
        fj_module_free(modules[i]);
    if (reference)
        dlclose(reference);
    return compiled;
}

static void try_or_split(Soak *soak, Arena *arena, const Kernel *kernels, uint64_t first,
                         unsigned count)
{
    if (try_kernels(soak, arena, kernels, first, count))
        return;
    uint64_t failures = soak->failures;
    unsigned half = count / 2;
    if (half) {
        try_or_split(soak, arena, kernels, first, half);
        try_or_split(soak, arena, kernels + half, first + half, count - half);
    }
    if (soak->failures > failures)
        return;
    if (half)
        printf("%u kernels from this one compile apart, but not together\n", count);
    report(soak, arena, kernels, first);
}

static void try_batch(Soak *soak, uint64_t first, unsigned count)
{
    Arena arena = {0};
    Kernel kernels[BATCH];
    for (unsigned k = 0; k < count; k++)
        kernels[k] = kernel_generate(&arena, first + k, mode_for(first).exact_sums);
    if (soak->verbose && count == 1)
        fputs(kernels_source(&arena, kernels, 1, ""), stdout);
    try_or_split(soak, &arena, kernels, first, count);
    soak->kernels += count;
    arena_release(&arena);
}

static void print_counts(const Soak *soak)
{
    printf("%" PRIu64 " kernels, %" PRIu64 "%% vectorised, %" PRIu64 " failed\n", soak->kernels,
           soak->forced ? 100 * soak->vectorised / soak->forced : 0, soak->failures);
}

static bool read_number(const char *text, uint64_t *number)
{
    char *end = NULL;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

int main(int count, char **arguments)
{
    Soak soak = {.verbose = count > 1 && strcmp(arguments[1], "-v") == 0};
    uint64_t seed = 0, left = 0;
    if (count != 3 + soak.verbose || !read_number(arguments[count - 2], &seed) ||
        !read_number(arguments[count - 1], &left)) {
        fputs("usage: soak [-v] FIRST_SEED COUNT\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    setenv("FOLDJIT_VERIFY", "1", true);
    setenv("FOLDJIT_CC", BUILD_ROOT "/foldjit-cc", false);
    Arena arena = {0};
    soak.level_count = levels_here(&arena, soak.levels);
    arena_release(&arena);
    soak.engine = fj_engine_new(&(fj_config){.no_cache = true});
    soak.rig = rig_new();
    while (left) {
        unsigned batch = BATCH - seed % BATCH < left ? BATCH - seed % BATCH : left;
        try_batch(&soak, seed, batch);
        seed += batch;
        left -= batch;
        if (!left || seed % PROGRESS_EVERY == 0)
            print_counts(&soak);
    }
    fj_engine_free(soak.engine);
    return soak.failures > 0;
}
