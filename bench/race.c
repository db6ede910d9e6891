#include "race.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>

#define SCALAR_COMPILER "gcc -O2 -fno-tree-vectorize -ffp-contract=off -fno-math-errno"

static void *load_symbol(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_NOW);
    return handle ? dlsym(handle, name) : NULL;
}

/* Linking is a step of its own, as -ffast-math there would flush denormals in this process. */
static void *build_symbol(Bench *bench, const char *compiler, const char *path, const char *name)
{
    const char *object = bench_new_path(bench, ".o"), *library = bench_new_path(bench, ".so");
    if (!bench_run(bench, compiler, "-fPIC", "-falign-functions=64", "-c", path, "-o", object,
                   NULL) ||
        !bench_run(bench, "gcc -shared", object, "-o", library, "-lm", "-Wl,--as-needed", "-lgomp",
                   NULL))
        return NULL;
    return load_symbol(library, name);
}

Code race_build(Race *race, const char *compiler)
{
    return __extension__(Code)
        build_symbol(race->bench, compiler, race->kernel->path, race->kernel->name);
}

bool race_is_right(Race *race, Code code)
{
    return !harness_compare(&race->harness, code, race->entrants.items[SCALAR].code);
}

static sigjmp_buf after_fault;

static void leave_faulting_code(int number)
{
    siglongjmp(after_fault, number);
}

/* A child process would not do, as libgomp's threads do not survive a fork. */
bool race_peer_is_right(Race *race, Code code)
{
    struct sigaction usual;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave_faulting_code}, &usual);
    volatile bool right = false;
    if (sigsetjmp(after_fault, true) == 0)
        right = race_is_right(race, code);
    else
        bench_note(race->bench, "skipped: a peer's build of %s, which crashed at n = %ld",
                   race->kernel->name, race->harness.n);
    sigaction(SIGSEGV, &usual, NULL);
    return right;
}

void race_enter(Race *race, const char *name, Code code)
{
    VEC_PUSH(race->bench->arena, &race->entrants, (Entrant){.name = name, .code = code});
}

void race_time(Race *race, long n)
{
    harness_time(&race->harness, race->entrants.items, race->entrants.count, n);
}

const Entrant *race_best_other(const Race *race)
{
    const Entrant *entrants = race->entrants.items, *best = &entrants[SCALAR];
    for (uint32_t i = FIRST_RIVAL; i < race->entrants.count; i++)
        best = entrants[i].seconds < best->seconds ? &entrants[i] : best;
    return best;
}

Race race_begin(Bench *bench, const Kernel *kernel, const fj_module *module)
{
    Race race = {bench, kernel, .harness = harness_open(bench->arena, bench->engine, kernel)};
    race_enter(&race, "foldjit", fj_module_function(module, kernel->name));
    race_enter(&race, "scalar", race_build(&race, SCALAR_COMPILER));
    if (!race.entrants.items[FOLDJIT].code || !race.entrants.items[SCALAR].code)
        diag_fail(bench->arena->diag, NO_LOC, "cannot build %s", kernel->path);
    return race;
}

void race_end(Race *race)
{
    harness_close(&race->harness);
}

void race_call_once(Bench *bench, const Kernel *kernel, const char *library)
{
    Code code = __extension__(Code) load_symbol(library, kernel->name);
    if (!code)
        diag_fail(bench->arena->diag, NO_LOC, "cannot call %s in %s", kernel->name, library);
    Harness harness = harness_open(bench->arena, bench->engine, kernel);
    harness_prepare(&harness, kernel->sizes.items[kernel->sizes.count / 2]);
    harness.caller.repeats.items[0](code, harness.arrays, 1);
    harness_close(&harness);
}
