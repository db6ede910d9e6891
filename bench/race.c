#include "race.h"

#include <dlfcn.h>
#include <math.h>

enum { ROUNDS = 21 };
static const double seconds_per_round = 2e-4;

#define SCALAR_COMPILER "gcc -O2 -fno-tree-vectorize -ffp-contract=off -fno-math-errno"

typedef struct {
    Arena *arena;
    VEC(long double) wanted;
    uint32_t seen;
    long terms;
    double scale;
    bool differs;
} Comparison;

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

static const Shim *build_shim(Bench *bench, const Kernel *kernel)
{
    const char *path = bench_new_path(bench, ".c");
    FILE *out = fopen(path, "w");
    if (!out)
        return NULL;
    fprintf(out, "%s\n", kernel->source);
    kernel_print_macros(bench->arena, out, kernel);
    fputs("#include \"" BENCH_SOURCES "/shim.inc\"\n", out);
    fclose(out);
    return build_symbol(bench, "gcc -O2 -w -falign-loops=64", path, "shim");
}

static void record_wanted(void *context, long double value, double epsilon)
{
    (void)epsilon;
    Comparison *comparison = context;
    VEC_PUSH(comparison->arena, &comparison->wanted, value);
}

static void record_given(void *context, long double given, double epsilon)
{
    Comparison *comparison = context;
    long double wanted = comparison->wanted.items[comparison->seen++];
    /* Regrouping may cost a rounding for each term. */
    long double slack = epsilon * (double)(comparison->terms + 32) *
                        (comparison->scale ? fabsl(wanted) + 4 * comparison->scale : 0);
    bool same = (given == wanted && (slack || !signbit(given) == !signbit(wanted))) ||
                (isnan(given) && isnan(wanted));
    comparison->differs |= !same && !(fabsl(given - wanted) < slack);
}

static bool agrees_at(const Race *race, Code code, long n, bool with_nan)
{
    Arena arena = {.diag = race->bench->arena->diag};
    Comparison comparison = {.arena = &arena, .scale = race->kernel->scale};
    comparison.terms = race->shim->prepare(n, with_nan);
    race->shim->observe(race->entrants.items[SCALAR].code, record_wanted, &comparison);
    race->shim->prepare(n, with_nan);
    race->shim->observe(code, record_given, &comparison);
    arena_release(&arena);
    return !comparison.differs;
}

bool race_is_right(const Race *race, Code code)
{
    enum { SHORT_LENGTHS = 70 };
    bool right = true;
    for (long n = race->kernel->least; n < SHORT_LENGTHS && right; n++)
        right = agrees_at(race, code, n, false) && agrees_at(race, code, n, true);
    VEC_FOR (n, &race->kernel->sizes)
        right = right && agrees_at(race, code, *n, false);
    return right;
}

void race_enter(Race *race, const char *name, Code code)
{
    VEC_PUSH(race->bench->arena, &race->entrants, (Entrant){.name = name, .code = code});
}

static double time_call(const Race *race, Code code, long calls)
{
    double start = bench_now();
    race->shim->repeat(code, calls);
    return (bench_now() - start) / (double)calls;
}

/* The entrants take turns, so that a change in the machine's speed affects them alike. */
void race_time(Race *race, long n)
{
    race->shim->prepare(n, false);
    VEC_FOR (entrant, &race->entrants) {
        entrant->seconds = INFINITY;
        entrant->calls = 1;
        time_call(race, entrant->code, 1);
        while (time_call(race, entrant->code, entrant->calls) * (double)entrant->calls <
               seconds_per_round)
            entrant->calls *= 2;
    }
    for (int round = 0; round < ROUNDS; round++)
        VEC_FOR (entrant, &race->entrants)
            entrant->seconds =
                fmin(entrant->seconds, time_call(race, entrant->code, entrant->calls));
}

Race race_begin(Bench *bench, const Kernel *kernel, const fj_module *module)
{
    Race race = {.bench = bench, .kernel = kernel, .shim = build_shim(bench, kernel)};
    race_enter(&race, "foldjit", fj_module_function(module, kernel->name));
    race_enter(&race, "scalar", race_build(&race, SCALAR_COMPILER));
    if (!race.shim || !race.entrants.items[FOLDJIT].code || !race.entrants.items[SCALAR].code)
        diag_fail(bench->arena->diag, NO_LOC, "cannot build %s and its caller", kernel->path);
    return race;
}

void race_call_once(Bench *bench, const Kernel *kernel, const char *library)
{
    const Shim *shim = build_shim(bench, kernel);
    Code code = __extension__(Code) load_symbol(library, kernel->name);
    if (!shim || !code)
        diag_fail(bench->arena->diag, NO_LOC, "cannot call %s in %s", kernel->name, library);
    shim->prepare(kernel->sizes.items[kernel->sizes.count / 2], false);
    shim->repeat(code, 1);
}
