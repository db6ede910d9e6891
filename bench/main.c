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

static void run_bench(Arena *arena, void *argument)
{
    Run *run = argument;
    Bench bench = {.arena = arena, .folder = run->folder};
    bool check_only = false;
    for (char **word = run->words; *word; word++) {
        if (strcmp(*word, "--check-only") == 0)
            check_only = true;
        else
            VEC_PUSH(arena, &bench.kernels, kernel_read(arena, *word));
    }
    if (bench.kernels.count == 0)
        diag_fail(arena->diag, NO_LOC, "usage: bench [--check-only] KERNEL.c...");
    if (!check_only)
        find_peers(&bench);
    run->all_right = speed_report(&bench, check_only);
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
