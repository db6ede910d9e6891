/* How fast the kernels run: foldjit's code beside scalar code and the other compilers' best. */
#include "race.h"

#include <libgen.h>

/* That of <string.h> leaves its argument alone. */
#undef basename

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

void speed_enter_peers(Race *race)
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
    const char *folder;
    Samples scalar, peer;
} Ratios;

static void report_size(Race *race, long n, Ratios *ratios)
{
    Arena *arena = race->bench->arena;
    race_time(race, n);
    const Entrant *entrants = race->entrants.items, *best = race_best_other(race);
    double ours = entrants[FOLDJIT].seconds;
    VEC_PUSH(arena, &ratios->scalar, entrants[SCALAR].seconds / ours);
    VEC_PUSH(arena, &ratios->peer, best->seconds / ours);
    printf("%-22s %7s %11.1f %9.2fx %9.2fx  %s\n", race->kernel->name,
           n ? arena_format(arena, "%ld", n) : "-", ours * 1e9, VEC_LAST(&ratios->scalar),
           VEC_LAST(&ratios->peer), best->name);
    bench_record(race->bench, "speed",
                 json_pack("{ss sI sf sf sf ss}", "kernel", race->kernel->name, "n", (json_int_t)n,
                           "ns", ours * 1e9, "vs_scalar", VEC_LAST(&ratios->scalar), "vs_best",
                           VEC_LAST(&ratios->peer), "best", best->name));
}

static const char *folder_of(Arena *arena, const Kernel *kernel)
{
    return basename(dirname(arena_format(arena, "%s", kernel->path)));
}

/* Each kernel counts once in the totals, however many sizes it has. */
static void report_kernel(Race *race, Ratios *totals)
{
    speed_enter_peers(race);
    Ratios ratios = {0};
    VEC_FOR (n, &race->kernel->sizes)
        report_size(race, *n, &ratios);
    VEC_PUSH(race->bench->arena, &totals->scalar, bench_geomean(&ratios.scalar));
    VEC_PUSH(race->bench->arena, &totals->peer, bench_geomean(&ratios.peer));
    bench_record(race->bench, "kernels",
                 json_pack("{ss ss sf sf}", "kernel", race->kernel->name, "folder", totals->folder,
                           "vs_scalar", VEC_LAST(&totals->scalar), "vs_best",
                           VEC_LAST(&totals->peer)));
}

typedef VEC(Ratios) Totals;

static Ratios *totals_for(Arena *arena, Totals *totals, const Kernel *kernel)
{
    const char *folder = folder_of(arena, kernel);
    VEC_FOR (ratios, totals)
        if (strcmp(ratios->folder, folder) == 0)
            return ratios;
    VEC_PUSH(arena, totals, (Ratios){.folder = folder});
    return &VEC_LAST(totals);
}

static void report_totals(Bench *bench, Ratios *totals)
{
    double scalar = bench_geomean(&totals->scalar), peer = bench_geomean(&totals->peer);
    double median = bench_median(&totals->peer), worst = totals->peer.items[0];
    int losses = 0;
    VEC_FOR (ratio, &totals->peer)
        losses += *ratio < 1;
    printf("geometric mean, %-26s %9.2fx %9.2fx  median %.2fx, worst %.2fx, %d of %u behind\n",
           totals->folder, scalar, peer, median, worst, losses, totals->peer.count);
    bench_record(bench, "folders",
                 json_pack("{ss sf sf sf sf si}", "folder", totals->folder, "vs_scalar", scalar,
                           "vs_best", peer, "median", median, "worst", worst, "behind", losses));
}

bool speed_report(Bench *bench, bool check_only)
{
    if (!check_only)
        printf("%-22s %7s %11s %10s %10s  %s\n", "kernel", "n", "foldjit ns", "vs scalar",
               "vs best", "best other");
    Totals totals = {0};
    uint32_t right = 0;
    VEC_FOR (kernel, &bench->kernels) {
        if (!check_only)
            bench_progress(bench, "speed", kernel);
        fj_module *module = bench_compile(bench->arena, bench->engine, kernel,
                                          arena_format(bench->arena, "--target=%s", bench->target));
        Race race = race_begin(bench, kernel, module);
        bool agrees = race_is_right(&race, race.entrants.items[FOLDJIT].code);
        if (!agrees)
            printf("%-22s WRONG ANSWER\n", kernel->name);
        else if (!check_only)
            report_kernel(&race, totals_for(bench->arena, &totals, kernel));
        right += agrees;
        race_end(&race);
        fj_module_free(module);
    }
    putchar('\n');
    VEC_FOR (folder, &totals)
        report_totals(bench, folder);
    printf("%u of %u kernels right\n", right, bench->kernels.count);
    return right == bench->kernels.count;
}
