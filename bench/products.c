/* Square matrix products beside those of OpenBLAS, which also gives the answers to check. */
#include "libraries.h"

#include <math.h>

static const long SIZES[] = {16, 24, 32, 48, 64, 100, 128, 200, 256, 384, 512};

bool products_has(const Kernel *kernel)
{
    return strstr(settings_find(&kernel->settings, "openblas", ""), "gemm") != NULL;
}

/* False if foldjit's answer is wrong. */
static bool report_size(Race *race, long n)
{
    const Entrant *own = &race->entrants.items[FOLDJIT], *other = &race->entrants.items[SCALAR];
    if (harness_compare_at(&race->harness, own->code, other->code, n)) {
        printf("%-16s WRONG ANSWER at n = %ld\n", race->kernel->name, n);
        return false;
    }
    race_time(race, n);
    double giga = 2e-9 * pow((double)n, 3);
    printf("%-16s %9ld %9.1f %9.1f %8.2fx\n", race->kernel->name, n, giga / own->seconds,
           giga / other->seconds, other->seconds / own->seconds);
    bench_record(race->bench, "products",
                 json_pack("{ss sI sf sf}", "kernel", race->kernel->name, "n", (json_int_t)n,
                           "foldjit", giga / own->seconds, "openblas", giga / other->seconds));
    return true;
}

static bool report_kernel(Bench *bench, const Kernel *kernel, Code openblas)
{
    bench_progress(bench, "products", kernel);
    fj_module *module = bench_compile(bench->arena, bench->engine, kernel,
                                      arena_format(bench->arena, "--target=%s", bench->target));
    Race race = race_begin(bench, kernel, module);
    race.entrants.count = SCALAR;
    race_enter(&race, "OpenBLAS", openblas);
    bool right = true;
    for (unsigned i = 0; right && i < COUNT_OF(SIZES); i++) {
        right = report_size(&race, SIZES[i]);
        if (bench->largest && race.harness.bytes >= bench->largest)
            break;
    }
    race_end(&race);
    fj_module_free(module);
    return right;
}

bool products_report(Bench *bench)
{
    bool any = false, right = true;
    VEC_FOR (kernel, &bench->kernels)
        any |= products_has(kernel);
    if (!any) {
        puts("none of these kernels is a matrix product");
        return true;
    }
    Libraries libraries = {libraries_find_openblas(bench), NULL};
    if (!libraries.openblas)
        return true;
    printf("\n%-16s %9s %9s %9s %9s\n", "GFLOP/s", "n", "foldjit", "openblas", "vs BLAS");
    VEC_FOR (kernel, &bench->kernels) {
        Code openblas = products_has(kernel) ? libraries_openblas(&libraries, kernel) : NULL;
        if (openblas)
            right &= report_kernel(bench, kernel, openblas);
    }
    return right;
}
