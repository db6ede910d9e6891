/* The program behind `make bench`. */
#include "base/file.h"
#include "race.h"
#include "runtime/error.h"

#include <stdlib.h>

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 40 };

typedef struct {
    char **words;
    char folder[4096];
    fj_engine *engine;
    bool all_right;
} Run;

static const char *newest_clang(Bench *bench)
{
    for (int version = NEWEST_CLANG; version >= OLDEST_CLANG; version--) {
        const char *name = arena_format(bench->arena, "clang-%d", version);
        if (bench_run(bench, name, "--version", NULL))
            return name;
    }
    return bench_run(bench, "clang --version", NULL) ? "clang" : "";
}

static void find_peers(Bench *bench)
{
    Arena *arena = bench->arena;
    const char *named = getenv("PEERS");
    char *rest = named ? arena_format(arena, "%s", named)
                       : arena_format(arena, "gcc %s", newest_clang(bench));
    for (const char *peer; (peer = strtok_r(rest, " ", &rest));) {
        const char *version = bench_run(bench, peer, "--version", NULL);
        if (!version)
            diag_fail(arena->diag, NO_LOC, "cannot run the compiler '%s'", peer);
        printf("compared with %.*s\n", (int)strcspn(version, "\n"), version);
        VEC_PUSH(arena, &bench->peers, peer);
    }
    putchar('\n');
}

typedef enum { GROWTH, SPEED, LATENCY, REGRET, CHECK_ONLY, TIME_HIT, CALL, PART_COUNT, ALL } Part;

/* The last two are for other programs, and take a path. */
static const char *const parts[PART_COUNT] = {"--growth",     "--speed",    "--latency", "--regret",
                                              "--check-only", "--time-hit", "--call"};

static _Noreturn void fail_usage(Arena *arena)
{
    diag_fail(arena->diag, NO_LOC,
              "usage: bench [--growth|--speed|--latency|--regret|--check-only] "
              "[--target=CPU] KERNEL.c...");
}

static Part part_named(Arena *arena, const char *word)
{
    for (Part part = 0; part < PART_COUNT; part++)
        if (strcmp(word, parts[part]) == 0)
            return part;
    fail_usage(arena);
}

static bool run_part(Bench *bench, Part part, const char *path)
{
    switch (part) {
    case GROWTH:
        growth_report(bench);
        return true;
    case SPEED:
        find_peers(bench);
        return speed_report(bench, false);
    case CHECK_ONLY:
        return speed_report(bench, true);
    case REGRET:
        return regret_report(bench);
    case LATENCY:
        latency_report(bench);
        return true;
    case TIME_HIT:
        latency_print_hit(bench->arena, path, bench->kernels.items);
        return true;
    default:
        race_call_once(bench, bench->kernels.items, path);
        return true;
    }
}

static void run_bench(Arena *arena, void *argument)
{
    static const char target[] = "--target=";
    Run *run = argument;
    Bench bench = {
        .arena = arena, .folder = run->folder, .target = "native", .engine = run->engine};
    Part chosen = ALL;
    const char *path = NULL;
    for (char **word = run->words; *word; word++)
        if (strncmp(*word, target, strlen(target)) == 0)
            bench.target = *word + strlen(target);
        else if (**word == '-')
            chosen = part_named(arena, *word);
        else if ((chosen == TIME_HIT || chosen == CALL) && !path)
            path = *word;
        else
            VEC_PUSH(arena, &bench.kernels, bench_read_kernel(arena, *word));
    if (bench.kernels.count == 0)
        fail_usage(arena);

    bool right = run_part(&bench, chosen == ALL ? GROWTH : chosen, path);
    for (Part part = SPEED; chosen == ALL && part <= REGRET; part++) {
        putchar('\n');
        right &= run_part(&bench, part, path);
    }
    run->all_right = right;
}

int main(int count, char **arguments)
{
    Run run = {.words = arguments + (count > 0)};
    snprintf(run.folder, sizeof run.folder, "%s/foldjit-bench-XXXXXX", file_temporary_root());
    if (!mkdtemp(run.folder)) {
        perror(run.folder);
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    setenv("FOLDJIT_CC", BENCH_PROGRAMS "/../foldjit-cc", false);
    run.engine = fj_engine_new(&(fj_config){.no_cache = true});
    fj_error *error = NULL;
    if (!error_guard(run_bench, &run, &error))
        fputs(fj_error_message(error), stderr);
    fj_error_free(error);
    fj_engine_free(run.engine);
    file_remove_folder(run.folder);
    return run.all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
