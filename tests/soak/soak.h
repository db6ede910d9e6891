/* What the parts of the soak share. A kernel, its options and its arguments all follow from its
 * seed and its generator. */
#ifndef SOAK_SOAK_H
#define SOAK_SOAK_H

#include "differential/compilers.h"
#include "differential/traced_rig.h"
#include "soak/mode.h"
#include "soak/tally.h"

enum { MOST_BUILDS = 2, LARGEST_BATCH = 32 };

typedef struct Soak Soak;

typedef struct {
    const char *name;
    unsigned batch;  /* this many neighbouring seeds share a module, and so their options */
    unsigned builds; /* of each module */
    const Mode *modes;
    unsigned mode_count;
    Kernel (*generate)(Arena *arena, uint64_t seed, Mode mode);
    /* Calls the builds many times. False, and described, at the first call that fails. */
    bool (*agrees)(Soak *soak, Contest contest, uint64_t seed);
} Generator;

/* generators.c */
extern const Generator wide_generator, shaped_generator, carried_generator, application_generator;

/* The state of one job. */
struct Soak {
    const Generator *generator;
    bool verbose, reduces;
    bool counts_checks; /* the build under test can */
    fj_engine *engine;
    Rig *rig;
    TracedRig *traced_rig;
    Level levels[MAX_LEVELS];
    unsigned level_count;
    Tally tally;
    FILE *out;
};

/* batch.c */
Mode mode_for(const Soak *soak, uint64_t seed);
/* The seeds are within one batch. */
void batch_try(Soak *soak, uint64_t first, unsigned count);
/* Whether the kernel compiles, and then fails on the options and arguments of `seed`. */
bool kernel_fails(Soak *soak, const Kernel *kernel, uint64_t seed);

/* reduce.c: takes statements out of a kernel for as long as it still fails. */
Kernel kernel_reduce(const Soak *soak, Arena *arena, Kernel kernel, uint64_t seed);

#endif
