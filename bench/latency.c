/* How long it takes to get a function pointer, beside gcc and LLVM's JIT. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Bench *bench;
    const char *cache_dir;
    fj_engine *engine; /* kept running */
    unsigned misses;
} Meter;

static double time_compile(Arena *arena, fj_engine *engine, const Kernel *kernel,
                           const char *option, fj_origin expected)
{
    double start = bench_now();
    fj_module *module = bench_compile(arena, engine, kernel, option);
    bool found = fj_module_function(module, kernel->name) != NULL;
    double seconds = bench_now() - start;
    bool as_expected = found && fj_module_origin(module) == expected;
    fj_module_free(module);
    if (!as_expected)
        diag_fail(arena->diag, NO_LOC, "the cache did not do as expected for %s", kernel->name);
    return seconds;
}

static double time_new_engine(Arena *arena, const fj_config *config, const Kernel *kernel,
                              fj_origin expected)
{
    double start = bench_now();
    fj_engine *engine = fj_engine_new(config);
    double seconds = bench_now() - start;
    seconds += time_compile(arena, engine, kernel, NULL, expected);
    fj_engine_free(engine);
    return seconds;
}

/* Each of these returns seconds, or NAN if it cannot be measured here. */

static double parse_seconds(const char *output)
{
    return output ? strtod(output, NULL) : NAN;
}

static double with_gcc(Meter *meter, const Kernel *kernel)
{
    const char *library = bench_new_path(meter->bench, ".so");
    double start = bench_now();
    const char *output = bench_run(meter->bench, "gcc -O3 -march=native -shared -fPIC",
                                   kernel->path, "-o", library, NULL);
    return output ? bench_now() - start : NAN;
}

static double with_orc(Meter *meter, const Kernel *kernel)
{
    if (!*ORC_CLANG)
        return NAN;
    const char *ir = bench_new_path(meter->bench, ".ll");
    if (!bench_run(meter->bench,
                   ORC_CLANG " -O1 -march=native -fno-math-errno -fno-vectorize -fno-slp-vectorize",
                   kernel->reassoc ? "-ffast-math" : "-ffp-contract=off", "-S", "-emit-llvm",
                   kernel->path, "-o", ir, NULL))
        return NAN;
    return parse_seconds(
        bench_run(meter->bench, "env", BENCH_PROGRAMS "/orc", ir, kernel->name, NULL));
}

static double first_miss(Meter *meter, const Kernel *kernel)
{
    fj_config config = {.cache_dir = bench_new_path(meter->bench, "")};
    return time_new_engine(meter->bench->arena, &config, kernel, FJ_FROM_COMPILER);
}

static double later_miss(Meter *meter, const Kernel *kernel)
{
    Arena *arena = meter->bench->arena;
    const char *unique = arena_format(arena, "-DMISS_%u", meter->misses++);
    return time_compile(arena, meter->engine, kernel, unique, FJ_FROM_COMPILER);
}

static double disk_hit(Meter *meter, const Kernel *kernel)
{
    return parse_seconds(bench_run(meter->bench, "env", BENCH_PROGRAMS "/bench", "--time-hit",
                                   meter->cache_dir, kernel->path, NULL));
}

static double memory_hit(Meter *meter, const Kernel *kernel)
{
    return time_compile(meter->bench->arena, meter->engine, kernel, NULL, FJ_FROM_MEMORY);
}

/* Ratios are to the first. */
static const struct {
    const char *name;
    double (*measure)(Meter *meter, const Kernel *kernel);
    int tries;
} routes[] = {
    {"gcc -O3 -march=native -shared", with_gcc, TRIES},
    {"LLVM ORC at -O3, running, from IR", with_orc, 1}, /* makes its own tries */
    {"foldjit, miss on a new engine", first_miss, TRIES},
    {"foldjit, miss on a running engine", later_miss, TRIES},
    {"foldjit, disk hit in a new process", disk_hit, TRIES},
    {"foldjit, memory hit", memory_hit, TRIES},
};

typedef struct {
    Samples seconds, ratios;
} Row;

static void measure_kernel(Meter *meter, const Kernel *kernel, Row *rows)
{
    Arena *arena = meter->bench->arena;
    fj_module_free(bench_compile(arena, meter->engine, kernel, NULL));
    bench_progress(meter->bench, "time to code", kernel);
    double baseline = NAN;
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        double best = NAN;
        for (int try = 0; try < routes[i].tries; try++)
            best = fmin(best, routes[i].measure(meter, kernel));
        baseline = i == 0 ? best : baseline;
        if (isnan(best / baseline))
            continue;
        VEC_PUSH(arena, &rows[i].seconds, best);
        VEC_PUSH(arena, &rows[i].ratios, best / baseline);
    }
}

void latency_report(Bench *bench)
{
    Meter meter = {.bench = bench, .cache_dir = bench_new_path(bench, "")};
    meter.engine = fj_engine_new(&(fj_config){.cache_dir = meter.cache_dir});
    Row rows[COUNT_OF(routes)] = {0};
    VEC_FOR (kernel, &bench->kernels)
        measure_kernel(&meter, kernel, rows);
    fj_engine_free(meter.engine);

    printf("%-42s %10s %10s\n", "time to code, median of the kernels", "ms", "of gcc's");
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (!rows[i].seconds.count) {
            printf("%-42s %10s\n", routes[i].name, "not here");
            continue;
        }
        double ms = 1e3 * bench_median(&rows[i].seconds), ratio = bench_median(&rows[i].ratios);
        printf("%-42s %10.3f %10.4f\n", routes[i].name, ms, ratio);
        bench_record(bench, "latency",
                     json_pack("{ss sf sf}", "route", routes[i].name, "ms", ms, "of_gcc", ratio));
    }
}

void latency_print_hit(Arena *arena, const char *cache_dir, const Kernel *kernel)
{
    printf("%g\n",
           time_new_engine(arena, &(fj_config){.cache_dir = cache_dir}, kernel, FJ_FROM_DISK));
}
