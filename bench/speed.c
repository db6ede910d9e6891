/* How fast the kernels run: foldjit's code beside scalar code and the other compilers' best. */
#include "race.h"

#ifdef __x86_64__
#define WIDE_FLAGS "-mprefer-vector-width=512"
#define MULTIARCH "x86_64-linux-gnu"
#else
#define WIDE_FLAGS ""
#define MULTIARCH "aarch64-linux-gnu"
#endif

/* GCC learns of glibc's vector math from the headers, and one that brings its own, as conda's does,
 * would see those of an older glibc. */
#define SYSTEM_HEADERS "--sysroot=/ -isystem /usr/include/" MULTIARCH
#define PEER_FLAGS "-O3 -fopenmp-simd -fno-math-errno -fno-trapping-math " SYSTEM_HEADERS

/* A peer gets the first of these that the kernel allows and that leaves its answers right. */
static const struct {
    const char *flags;
    bool regroups, needs_clang;
} float_modes[] = {
    {"-ffast-math -fveclib=libmvec", true, true},
    {"-ffast-math", true, false},
    {"-fassociative-math -fno-signed-zeros -ffp-contract=fast", true, false},
    {"-ffp-contract=off", false, false},
};

static bool is_clang(const char *peer)
{
    return strstr(basename(peer), "clang") != NULL;
}

static void enter_peer(Race *race, const char *peer, const char *tuning)
{
    for (size_t i = 0; i < COUNT_OF(float_modes); i++) {
        if ((float_modes[i].regroups && !race->kernel->reassoc) ||
            (float_modes[i].needs_clang && !is_clang(peer)))
            continue;
        Code code =
            race_build(race, arena_format(race->bench->arena, "%s " PEER_FLAGS " -march=%s %s %s",
                                          peer, race->bench->target, tuning, float_modes[i].flags));
        if (code && race_peer_is_right(race, code)) {
            race_enter(race, basename(peer), code);
            return;
        }
    }
}

void speed_enter_peers(Race *race)
{
    VEC_FOR (peer, &race->bench->peers) {
        /* Only gcc's code can share libgomp's threads with foldjit's. */
        if (!is_clang(*peer) && strstr(race->kernel->source, "omp parallel"))
            enter_peer(race, *peer, "-fopenmp");
        enter_peer(race, *peer, "");
        enter_peer(race, *peer,
                   is_clang(*peer) ? WIDE_FLAGS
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

/* Such as "real/loop": the path below kernels/, or else the name of the file's own folder. */
static const char *folder_of(Arena *arena, const Kernel *kernel)
{
    static const char top[] = "kernels/";
    const char *path = kernel->path, *end = strrchr(path, '/');
    if (!end)
        return ".";
    const char *folder = arena_string(arena, path, (size_t)(end - path)), *below = basename(folder);
    for (const char *at = folder; (at = strstr(at, top)); at = below)
        below = at + strlen(top);
    return below;
}

/* Each kernel counts once in the totals, however many sizes it has. */
static void report_kernel(Race *race)
{
    speed_enter_peers(race);
    Ratios ratios = {0};
    VEC_FOR (n, &race->kernel->sizes)
        report_size(race, *n, &ratios);
    Arena *arena = race->bench->arena;
    const char *folder = folder_of(arena, race->kernel);
    bench_record(race->bench, "kernels",
                 json_pack("{ss ss ss sf sf}", "kernel", race->kernel->name, "set",
                           arena_string(arena, folder, strcspn(folder, "/")), "folder", folder,
                           "vs_scalar", bench_geomean(&ratios.scalar), "vs_best",
                           bench_geomean(&ratios.peer)));
}

bool speed_report(Bench *bench, bool check_only)
{
    if (!check_only)
        printf("%-22s %7s %11s %10s %10s  %s\n", "kernel", "n", "foldjit ns", "vs scalar",
               "vs best", "best other");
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
            report_kernel(&race);
        right += agrees;
        race_end(&race);
        fj_module_free(module);
    }
    putchar('\n');
    summary_report(bench);
    printf("%u of %u kernels right\n", right, bench->kernels.count);
    return right == bench->kernels.count;
}
