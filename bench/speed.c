/* How fast the kernels run: foldjit's code beside scalar code and the other compilers' best. */
#include "race.h"

#define PEER_FLAGS "-O3 -fno-math-errno -fno-trapping-math"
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

static void enter_peer(Race *race, const char *peer, const char *tuning)
{
    for (size_t i = 0; i < COUNT_OF(float_modes); i++) {
        if (float_modes[i].regroups && !race->kernel->reassoc)
            continue;
        Code code =
            race_build(race, arena_format(race->bench->arena, "%s " PEER_FLAGS " -march=%s %s %s",
                                          peer, race->bench->target, tuning, float_modes[i].flags));
        if (code && race_is_right(race, code)) {
            race_enter(race, basename(peer), code);
            return;
        }
    }
}

static void enter_peers(Race *race)
{
    VEC_FOR (peer, &race->bench->peers) {
        bool is_clang = strstr(basename(*peer), "clang") != NULL;
        /* Only gcc's code can share libgomp's threads with foldjit's. */
        if (!is_clang && strstr(race->kernel->source, "omp parallel"))
            enter_peer(race, *peer, "-fopenmp");
        enter_peer(race, *peer, "");
        enter_peer(race, *peer,
                   is_clang ? WIDE_FLAGS
                            : WIDE_FLAGS " -funroll-loops -fvariable-expansion-in-unroller");
    }
}

typedef struct {
    Samples scalar, peer;
} Ratios;

static void report_size(Race *race, long n, Ratios *ratios)
{
    Arena *arena = race->bench->arena;
    race_time(race, n);
    const Entrant *entrants = race->entrants.items, *best = &entrants[SCALAR];
    for (uint32_t i = FIRST_RIVAL; i < race->entrants.count; i++)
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
    Ratios blocks = {0}, loops = {0};
    uint32_t right = 0;
    VEC_FOR (kernel, &bench->kernels) {
        fj_module *module = bench_compile(bench->arena, bench->engine, kernel,
                                          arena_format(bench->arena, "--target=%s", bench->target));
        Race race = race_begin(bench, kernel, module);
        bool agrees = race_is_right(&race, race.entrants.items[FOLDJIT].code);
        if (!agrees)
            printf("%-22s WRONG ANSWER\n", kernel->name);
        else if (!check_only)
            report_kernel(&race, kernel->sizes.items[0] ? &loops : &blocks);
        right += agrees;
        race_end(&race);
        fj_module_free(module);
    }
    putchar('\n');
    report_totals("geometric mean, fixed sizes", &blocks);
    report_totals("geometric mean, loops over n", &loops);
    printf("%u of %u kernels right\n", right, bench->kernels.count);
    return right == bench->kernels.count;
}
