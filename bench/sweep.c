/* Rates from 8 elements to beyond the last cache, beside the libraries and bare loads. */
#include "libraries.h"
#include "machine.h"

#include <math.h>

enum { FIRST_SIZE = 8, SIZE_STEP = 4, LAST_SIZE = 1 << 29, BEYOND_THE_CACHE = 4 };

typedef struct {
    Bench *bench;
    Libraries libraries;
    Machine machine;
    size_t largest; /* a kernel's last size is the first with this many bytes */
} Sweep;

static void print_cell(Arena *arena, double value, const char *unit)
{
    printf(" %9s", isnan(value) ? "-" : arena_format(arena, "%.2f%s", value, unit));
}

/* False if foldjit's answer is wrong. */
static bool report_size(Sweep *s, Race *race, long n)
{
    Arena *arena = s->bench->arena;
    Code scalar = race->entrants.items[SCALAR].code;
    if (harness_compare_at(&race->harness, race->entrants.items[FOLDJIT].code, scalar, n))
        return false;
    Code openblas = libraries_openblas(&s->libraries, race->kernel);
    if (openblas && harness_compare_at(&race->harness, openblas, scalar, n)) {
        bench_note(s->bench, "skipped: OpenBLAS, whose answer differs for %s at n = %ld",
                   race->kernel->name, n);
        openblas = NULL;
    }
    if (openblas)
        race_enter(race, "OpenBLAS", openblas);
    race_time(race, n);
    double openblas_seconds = openblas ? VEC_POP(&race->entrants).seconds : NAN;

    size_t bytes = race->harness.bytes;
    double giga = 1e-9 * (double)bytes;
    double rates[SERIES_COUNT] = {
        [SERIES_FOLDJIT] = giga / race->entrants.items[FOLDJIT].seconds,
        [SERIES_SCALAR] = giga / race->entrants.items[SCALAR].seconds,
        [SERIES_COMPILER] = giga / race_best_other(race)->seconds,
        [SERIES_OPENBLAS] = giga / openblas_seconds,
        [SERIES_NUMPY] = giga / libraries_numpy_seconds(&s->libraries, race),
        [SERIES_LOAD] = machine_load_rate(&s->machine, bytes),
    };
    const char *level = machine_level(&s->machine, bytes);
    json_t *row = json_pack("{ss sI sI ss}", "kernel", race->kernel->name, "n", (json_int_t)n,
                            "bytes", (json_int_t)bytes, "level", level);
    printf("%-16s %9ld %-6s", race->kernel->name, n, level);
    for (Series series = 0; series < SERIES_COUNT; series++) {
        print_cell(arena, rates[series], "");
        if (!isnan(rates[series]))
            json_object_set_new(row, series_names[series], json_real(rates[series]));
    }
    print_cell(arena, rates[SERIES_FOLDJIT] / rates[SERIES_OPENBLAS], "x");
    print_cell(arena, rates[SERIES_FOLDJIT] / rates[SERIES_LOAD], "x");
    putchar('\n');
    bench_record(s->bench, "sweep", row);
    return true;
}

static bool report_kernel(Sweep *s, const Kernel *kernel)
{
    Bench *bench = s->bench;
    bench_progress(bench, "sweep", kernel);
    fj_module *module = bench_compile(bench->arena, bench->engine, kernel,
                                      arena_format(bench->arena, "--target=%s", bench->target));
    Race race = race_begin(bench, kernel, module);
    speed_enter_peers(&race);
    bool right = true, done = false;
    for (long n = FIRST_SIZE; right && !done; n *= SIZE_STEP) {
        if (n < kernel->least)
            continue;
        right = report_size(s, &race, n);
        done = race.harness.bytes >= s->largest || n >= LAST_SIZE;
    }
    if (!right)
        printf("%-16s WRONG ANSWER at n = %ld\n", kernel->name, race.harness.n);
    race_end(&race);
    fj_module_free(module);
    return right;
}

static bool is_swept(const Kernel *kernel, bool all)
{
    return kernel->sizes.items[0] && !products_has(kernel) && (all || libraries_have(kernel));
}

bool sweep_report(Bench *bench, bool all)
{
    bool any = false, right = true;
    VEC_FOR (kernel, &bench->kernels)
        any |= is_swept(kernel, all);
    if (!any) {
        puts("none of these kernels is swept");
        return true;
    }
    Sweep s = {bench, libraries_find(bench), machine_open(bench), bench->largest};
    if (!s.largest)
        s.largest = BEYOND_THE_CACHE * machine_last_cache(&s.machine);
    printf("\n%-16s %9s %-6s", "GB/s", "n", "from");
    for (Series series = 0; series < SERIES_COUNT; series++)
        printf(" %9s", series_names[series]);
    printf(" %9s %9s\n", "vs BLAS", "vs load");
    VEC_FOR (kernel, &bench->kernels)
        if (is_swept(kernel, all))
            right &= report_kernel(&s, kernel);
    machine_close(&s.machine);
    return right;
}
