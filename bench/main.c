/* The program behind `make bench`. */
#include "base/file.h"
#include "bench.h"
#include "runtime/error.h"

#include <stdlib.h>

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 40 };

typedef struct {
    char **words;
    char folder[4096];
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

static bool is(const char *word, const char *option)
{
    return word && strcmp(word, option) == 0;
}

static void run_bench(Arena *arena, void *argument)
{
    Run *run = argument;
    Bench bench = {.arena = arena, .folder = run->folder};
    char **word = run->words;
    const char *mode = *word && **word == '-' ? *word++ : NULL;
    const char *cache_dir = is(mode, "--time-hit") && *word ? *word++ : NULL;
    for (; *word; word++)
        VEC_PUSH(arena, &bench.kernels, kernel_read(arena, *word));
    bool check_only = is(mode, "--check-only");
    bool speed = !mode || is(mode, "--speed"), latency = !mode || is(mode, "--latency");
    if (bench.kernels.count == 0 || !(check_only || speed || latency || cache_dir))
        diag_fail(arena->diag, NO_LOC, "usage: bench [--speed|--latency|--check-only] KERNEL.c...");

    if (speed)
        find_peers(&bench);
    bool right = !(speed || check_only) || speed_report(&bench, check_only);
    if (speed && latency)
        putchar('\n');
    if (latency)
        latency_report(&bench);
    if (cache_dir)
        latency_print_hit(arena, cache_dir, bench.kernels.items);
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
    fj_error *error = NULL;
    if (!error_guard(run_bench, &run, &error))
        fputs(fj_error_message(error), stderr);
    fj_error_free(error);
    file_remove_folder(run.folder);
    return run.all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
