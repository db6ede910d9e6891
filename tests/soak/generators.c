/* The generators, with the modes and the calls that each gives its kernels. */
#include "soak/application/application.h"
#include "soak/generate.h"
#include "soak/soak.h"
#include "soak/wide/wide.h"

enum { SHAPED_ROUNDS = 300, LONG_ROUNDS = 4 };
enum { WIDE_ROUNDS = 120, USUAL_STEPS = 3000, LONG_STEPS = 80000, HOPELESS_AFTER = 30 };
enum { LATE_ROUNDS = 12, TILED_STEPS = 30000 };

/* Short ones first, so that a failure is reported with little data. */
static size_t size_for(const Kernel *kernel, unsigned round, Random *random)
{
    size_t widest = 1;
    for (unsigned i = 0; i < kernel->buffer_count; i++) {
        size_t bytes = kernel->buffers[i].step * type_size(kernel->buffers[i].type);
        widest = bytes > widest ? bytes : widest;
    }
    size_t size = round < SHAPED_ROUNDS / 2 ? round / 2 : random_below(random, round * round / 64);
    if (round >= SHAPED_ROUNDS - LONG_ROUNDS)
        size = kernel->longest - random_below(random, kernel->longest / 2);
    size %= kernel->longest + 1;
    return size % (RIG_MAX_BYTES / 4 / widest);
}

static bool shaped_agrees(Soak *soak, Contest contest, uint64_t seed)
{
    Random random = {seed};
    bool against_first = mode_for(soak, seed).against_first;
    if (against_first)
        contest.reference = contest.builds[0].code;
    for (unsigned round = 0; round < SHAPED_ROUNDS; round++) {
        size_t size = size_for(contest.kernel, round, &random);
        /* What a build reads does not tell what the source reads, so then nothing is unmapped. */
        Placement placement = against_first ? PLACE_ANYWHERE : round % PLACE_COUNT;
        if (!rig_compare(soak->rig, &contest, size, placement, random_bits(&random), soak->out))
            return false;
    }
    return true;
}

static Kernel shaped_generate(Arena *arena, uint64_t seed, Mode mode)
{
    return kernel_generate(arena, seed, mode.exact_sums);
}

static const Mode shaped_modes[] = {
    {"exact", false, false, false},       {"reassoc", true, false, false},
    {"exact", false, false, false},       {"reassoc", true, false, false},
    {"reproducible", false, true, false}, {"accurate", true, false, false},
    {"reproducible", true, false, false},
};

const Generator shaped_generator = {
    "shaped", 16, 2, shaped_modes, COUNT_OF(shaped_modes), shaped_generate, shaped_agrees,
};

static Kernel carried_generate(Arena *arena, uint64_t seed, Mode mode)
{
    return kernel_generate_carried(arena, seed, mode.exact_sums);
}

static const Mode carried_modes[] = {
    {"fast", true, false, false},         {"exact", false, false, false},
    {"fast", true, false, false},         {"reassoc", true, false, false},
    {"reproducible", true, false, false},
};

const Generator carried_generator = {
    "carried", 16, 2, carried_modes, COUNT_OF(carried_modes), carried_generate, shaped_agrees,
};

/* Short calls come first here too. The last is long enough to overflow a 16-bit count. */
static CallLimits limits_for(unsigned round, unsigned late_steps)
{
    static const unsigned longest[] = {6, 20, 40, 40, 80, 80, 150, 300, 600, 1200};
    if (round + 1 == WIDE_ROUNDS)
        return (CallLimits){.longest = LONG_STEPS, .steps = LONG_STEPS};
    return (CallLimits){.longest = longest[round * COUNT_OF(longest) / WIDE_ROUNDS],
                        .steps = round + LATE_ROUNDS < WIDE_ROUNDS ? USUAL_STEPS : late_steps};
}

static bool traced_agrees(Soak *soak, Contest contest, uint64_t seed, unsigned late_steps)
{
    Random random = {~seed};
    uint64_t *tally = soak->tally.of;
    unsigned kept = 0, wild = 0, wild_kept = 0;
    for (unsigned round = 0; round < WIDE_ROUNDS && (kept || round < HOPELESS_AFTER); round++) {
        CallLimits limits = limits_for(round, late_steps);
        /* Large integers get fewer turns where they mostly overflow. */
        limits.tame = random_below(&random, 4 * (wild + 1)) >= 3 * (wild_kept + 1);
        Outcome outcome =
            traced_rig_compare(soak->traced_rig, &contest, limits, random_bits(&random), soak->out);
        bool is_kept = outcome.end == TRACE_DEFINED;
        kept += is_kept;
        wild += !limits.tame;
        wild_kept += !limits.tame && is_kept;
        tally[TALLY_CALLS]++;
        tally[TALLY_ENDS + outcome.end]++;
        tally[TALLY_OVERLAPPING] += is_kept && outcome.overlaps;
        if (outcome.failed)
            return false;
    }
    tally[TALLY_UNTESTED] += !kept;
    if (soak->verbose && !kept)
        fprintf(soak->out, "%s: every call was discarded\n", contest.kernel->name);
    return true;
}

static bool wide_agrees(Soak *soak, Contest contest, uint64_t seed)
{
    return traced_agrees(soak, contest, seed, USUAL_STEPS);
}

static const Mode wide_modes[] = {
    {"exact", false, false, false},       {"reassoc", true, false, false},
    {"fast", true, false, true},          {"exact", false, false, false},
    {"accurate", true, false, false},     {"reassoc", true, false, false},
    {"reproducible", true, false, false},
};

/* Compiling takes most of the time, and a new kernel finds more than a second build would. */
const Generator wide_generator = {
    "wide", LARGEST_BATCH, 1, wide_modes, COUNT_OF(wide_modes), wide_generate, wide_agrees,
};

/* The late calls are long enough for whole tiles along several loops of a nest. */
static bool application_agrees(Soak *soak, Contest contest, uint64_t seed)
{
    return traced_agrees(soak, contest, seed, TILED_STEPS);
}

const Generator application_generator = {
    "application",        LARGEST_BATCH,      1, wide_modes, COUNT_OF(wide_modes),
    application_generate, application_agrees,
};
