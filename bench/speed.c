/* How fast the kernels run: foldjit's code beside scalar code and the other compilers' best. */
#include "bench.h"
#include "shim.h"

#include <dlfcn.h>
#include <math.h>

enum { ROUNDS = 21 };
static const double seconds_per_round = 2e-4;

#define SCALAR_COMPILER "gcc -O2 -fno-tree-vectorize -ffp-contract=off -fno-math-errno"
#define PEER_FLAGS "-O3 -march=native -fno-math-errno -fno-trapping-math"
#ifdef __x86_64__
#define WIDE_FLAGS "-mprefer-vector-width=512"
#else
#define WIDE_FLAGS ""
#endif

/* A peer gets the first of these that the kernel allows and that leaves its answers right. */
static const struct {
    const char *flags;
    bool regroups;
} float_modes[] = {
    {"-ffast-math", true},
    {"-fassociative-math -fno-signed-zeros -ffp-contract=fast", true},
    {"-ffp-contract=off", false},
};

typedef struct {
    const char *name;
    Code code;
    long calls;     /* in one round */
    double seconds; /* for one call, in the best round */
} Entrant;

enum { FOLDJIT, SCALAR, FIRST_PEER };

typedef struct {
    Bench *bench;
    const Kernel *kernel;
    const Shim *shim;
    VEC(Entrant) entrants;
} Race;

typedef struct {
    Arena *arena;
    VEC(long double) wanted;
    uint32_t seen;
    long terms;
    double scale;
    bool differs;
} Comparison;

/* Linking is a step of its own, as -ffast-math there would flush denormals in this process. */
static void *build_symbol(Bench *bench, const char *compiler, const char *path, const char *name)
{
    const char *object = bench_new_path(bench, ".o"), *library = bench_new_path(bench, ".so");
    if (!bench_run(bench, compiler, "-fPIC", "-falign-functions=64", "-c", path, "-o", object,
                   NULL) ||
        !bench_run(bench, "gcc -shared", object, "-o", library, "-lm", NULL))
        return NULL;
    void *handle = dlopen(library, RTLD_NOW);
    return handle ? dlsym(handle, name) : NULL;
}

static Code build_code(Race *race, const char *compiler)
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

/* Against the scalar code, at every short length and at those that are timed. */
static bool is_right(const Race *race, Code code)
{
    enum { SHORT_LENGTHS = 70 };
    bool right = true;
    for (long n = race->kernel->least; n < SHORT_LENGTHS && right; n++)
        right = agrees_at(race, code, n, false) && agrees_at(race, code, n, true);
    VEC_FOR (n, &race->kernel->sizes)
        right = right && agrees_at(race, code, *n, false);
    return right;
}

static void enter(Race *race, const char *name, Code code)
{
    VEC_PUSH(race->bench->arena, &race->entrants, (Entrant){.name = name, .code = code});
}

static void enter_peer(Race *race, const char *peer, const char *tuning)
{
    for (size_t i = 0; i < COUNT_OF(float_modes); i++) {
        if (float_modes[i].regroups && !race->kernel->reassoc)
            continue;
        Code code = build_code(race, arena_format(race->bench->arena, "%s " PEER_FLAGS " %s %s",
                                                  peer, tuning, float_modes[i].flags));
        if (code && is_right(race, code)) {
            enter(race, basename(peer), code);
            return;
        }
    }
}

static void enter_peers(Race *race)
{
    VEC_FOR (peer, &race->bench->peers) {
        bool is_clang = strstr(basename(*peer), "clang") != NULL;
        enter_peer(race, *peer, "");
        enter_peer(race, *peer,
                   is_clang ? WIDE_FLAGS
                            : WIDE_FLAGS " -funroll-loops -fvariable-expansion-in-unroller");
    }
}

static double time_call(const Race *race, Code code, long calls)
{
    double start = bench_now();
    race->shim->repeat(code, calls);
    return (bench_now() - start) / (double)calls;
}

/* The entrants take turns, so that a change in the machine's speed affects them alike. */
static void time_entrants(Race *race, long n)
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

typedef struct {
    Samples scalar, peer;
} Ratios;

static void report_size(Race *race, long n, Ratios *ratios)
{
    Arena *arena = race->bench->arena;
    time_entrants(race, n);
    const Entrant *entrants = race->entrants.items, *best = &entrants[SCALAR];
    for (uint32_t i = FIRST_PEER; i < race->entrants.count; i++)
        best = entrants[i].seconds < best->seconds ? &entrants[i] : best;
    double ours = entrants[FOLDJIT].seconds;
    VEC_PUSH(arena, &ratios->scalar, entrants[SCALAR].seconds / ours);
    VEC_PUSH(arena, &ratios->peer, best->seconds / ours);
    printf("%-22s %7s %11.1f %9.2fx %9.2fx  %s\n", race->kernel->name,
           n ? arena_format(arena, "%ld", n) : "-", ours * 1e9, VEC_LAST(&ratios->scalar),
           VEC_LAST(&ratios->peer), best->name);
}

/* Each kernel counts once in the totals, however many sizes it has. */
static void report_kernel(Race *race, Ratios *totals)
{
    enter_peers(race);
    Ratios ratios = {0};
    VEC_FOR (n, &race->kernel->sizes)
        report_size(race, *n, &ratios);
    VEC_PUSH(race->bench->arena, &totals->scalar, bench_geomean(&ratios.scalar));
    VEC_PUSH(race->bench->arena, &totals->peer, bench_geomean(&ratios.peer));
}

static Race begin_race(Bench *bench, const Kernel *kernel, const fj_module *module)
{
    Race race = {.bench = bench, .kernel = kernel, .shim = build_shim(bench, kernel)};
    enter(&race, "foldjit", fj_module_function(module, kernel->name));
    enter(&race, "scalar", build_code(&race, SCALAR_COMPILER));
    if (!race.shim || !race.entrants.items[FOLDJIT].code || !race.entrants.items[SCALAR].code)
        diag_fail(bench->arena->diag, NO_LOC, "cannot build %s and its caller", kernel->path);
    return race;
}

static void report_totals(const char *group, Ratios *totals)
{
    if (totals->peer.count)
        printf("%-42s %9.2fx %9.2fx  (median %.2fx)\n", group, bench_geomean(&totals->scalar),
               bench_geomean(&totals->peer), bench_median(&totals->peer));
}

bool speed_report(Bench *bench, bool check_only)
{
    if (!check_only)
        printf("%-22s %7s %11s %10s %10s  %s\n", "kernel", "n", "foldjit ns", "vs scalar",
               "vs best", "best other");
    fj_engine *engine = fj_engine_new(&(fj_config){.no_cache = true});
    Ratios blocks = {0}, loops = {0};
    uint32_t right = 0;
    VEC_FOR (kernel, &bench->kernels) {
        fj_module *module = bench_compile(bench->arena, engine, kernel, NULL);
        Race race = begin_race(bench, kernel, module);
        bool agrees = is_right(&race, race.entrants.items[FOLDJIT].code);
        if (!agrees)
            printf("%-22s WRONG ANSWER\n", kernel->name);
        else if (!check_only)
            report_kernel(&race, kernel->sizes.items[0] ? &loops : &blocks);
        right += agrees;
        fj_module_free(module);
    }
    fj_engine_free(engine);
    putchar('\n');
    report_totals("geometric mean, fixed sizes", &blocks);
    report_totals("geometric mean, loops over n", &loops);
    printf("%u of %u kernels right\n", right, bench->kernels.count);
    return right == bench->kernels.count;
}
