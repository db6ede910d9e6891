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
    json_t *results;
    bool all_right;
} Run;

static const char *newest_clang(Bench *bench)
{
    for (int version = NEWEST_CLANG; version >= OLDEST_CLANG; version--) {
        const char *name = arena_format(bench->arena, "clang-%d", version);
        if (bench_run(bench, name, "--version", NULL))
            return name;
    }
    if (bench_run(bench, "clang --version", NULL))
        return "clang";
    bench_note(bench, "skipped: clang, which is not in PATH");
    return "";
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
        bench_note(bench, "compared with %.*s", (int)strcspn(version, "\n"), version);
        VEC_PUSH(arena, &bench->peers, peer);
    }
    putchar('\n');
}

typedef enum {
    GROWTH,
    SPEED,
    SWEEP,
    PRODUCTS,
    WAYS,
    LATENCY,
    REGRET,
    CHECK_ONLY,
    TIME_HIT,
    CALL,
    PART_COUNT,
    ALL
} Part;

/* The last two are for other programs, and take a path. */
static const char *const parts[PART_COUNT] = {"--growth",   "--speed",   "--sweep",  "--products",
                                              "--ways",     "--latency", "--regret", "--check-only",
                                              "--time-hit", "--call"};

static _Noreturn void fail_usage(Arena *arena)
{
    diag_fail(
        arena->diag, NO_LOC,
        "usage: bench [--growth|--speed|--sweep|--products|--ways|--latency|--regret|\n"
        "  --check-only] [--target=CPU] [--exact] [--largest=BYTES] [--output=STEM] KERNEL.c...");
}

static Part part_named(Arena *arena, const char *word)
{
    for (Part part = 0; part < PART_COUNT; part++)
        if (strcmp(word, parts[part]) == 0)
            return part;
    fail_usage(arena);
}

static bool run_part(Bench *bench, Part part, bool alone, const char *path)
{
    switch (part) {
    case SPEED:
        find_peers(bench);
        return speed_report(bench, false);
    case SWEEP:
        if (alone)
            find_peers(bench);
        return sweep_report(bench, alone);
    case PRODUCTS:
        return products_report(bench);
    case WAYS:
        return ways_report(bench);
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

static void write_json(FILE *out, const json_t *results)
{
    json_dumpf(results, out, JSON_INDENT(1) | JSON_REAL_PRECISION(5));
    fputc('\n', out);
}

static void write_file(const Bench *bench, const char *path, void (*write)(FILE *, const json_t *))
{
    FILE *out = fopen(path, "w");
    if (out)
        write(out, bench->results);
    if (!out || fclose(out) != 0)
        diag_fail(bench->arena->diag, NO_LOC, "cannot write '%s'", path);
    printf("wrote %s\n", path);
}

static void write_results(const Bench *bench, const char *stem)
{
    write_file(bench, arena_format(bench->arena, "%s.json", stem), write_json);
    write_file(bench, arena_format(bench->arena, "%s.svg", stem), chart_write);
}

static const char *value_of(const char *word, const char *option)
{
    return strncmp(word, option, strlen(option)) == 0 ? word + strlen(option) : NULL;
}

static void run_bench(Arena *arena, void *argument)
{
    Run *run = argument;
    Bench bench = {.arena = arena,
                   .folder = run->folder,
                   .target = "native",
                   .engine = run->engine,
                   .results = run->results};
    Part chosen = ALL;
    bool is_exact = false;
    const char *path = NULL, *stem = NULL;
    Strings files = {0};
    for (char **word = run->words; *word; word++)
        if (value_of(*word, "--target="))
            bench.target = value_of(*word, "--target=");
        else if (value_of(*word, "--output="))
            stem = value_of(*word, "--output=");
        else if (value_of(*word, "--largest="))
            bench.largest = settings_number(arena, "--largest", value_of(*word, "--largest="), 1);
        else if (strcmp(*word, "--exact") == 0)
            is_exact = true;
        else if (**word == '-')
            chosen = part_named(arena, *word);
        else if ((chosen == TIME_HIT || chosen == CALL) && !path)
            path = *word;
        else
            VEC_PUSH(arena, &files, *word);
    if (files.count == 0)
        fail_usage(arena);
    /* A child's peak memory is at least its parent's, so this comes before kernels are read. */
    if (chosen == ALL || chosen == GROWTH)
        growth_report(&bench);
    VEC_FOR (file, &files)
        VEC_PUSH(arena, &bench.kernels, bench_read_kernel(arena, *file));
    VEC_FOR (kernel, &bench.kernels)
        if (is_exact && kernel->reassoc) {
            kernel->reassoc = false;
            kernel->scale = 0;
        }

    bool right = chosen == ALL || chosen == GROWTH || run_part(&bench, chosen, true, path);
    for (Part part = SPEED; chosen == ALL && part <= REGRET; part++) {
        putchar('\n');
        right &= run_part(&bench, part, false, path);
    }
    if (stem)
        write_results(&bench, stem);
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
    run.results = json_object();
    fj_error *error = NULL;
    if (!error_guard(run_bench, &run, &error))
        fputs(fj_error_message(error), stderr);
    fj_error_free(error);
    fj_engine_free(run.engine);
    json_decref(run.results);
    file_remove_folder(run.folder);
    return run.all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
