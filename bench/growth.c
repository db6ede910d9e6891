/* How the time and memory of a compile grow with the size of a generated block. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

static const unsigned term_counts[] = {10000, 100000};

static const char *write_sum(Bench *bench, unsigned terms)
{
    const char *path = bench_new_path(bench, ".c");
    FILE *out = fopen(path, "w");
    if (out) {
        fputs("int sum(const int *a) { return a[0]", out);
        for (unsigned i = 1; i < terms; i++)
            fprintf(out, "\n + a[%u]", i);
        fputs("; }\n", out);
    }
    if (!out || fclose(out) != 0)
        diag_fail(bench->arena->diag, NO_LOC, "cannot write '%s'", path);
    return path;
}

typedef struct {
    double seconds, mebibytes;
} Cost;

static Cost measure(Bench *bench, unsigned terms)
{
    const char *source = write_sum(bench, terms);
    double seconds = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double start = bench_now();
        if (!bench_run(bench, "env", "FOLDJIT_CACHE_DIR=", BENCH_PROGRAMS "/../foldjit", "build",
                       source, "--target", bench->target, "-o", bench_new_path(bench, ".so"), NULL))
            diag_fail(bench->arena->diag, NO_LOC, "cannot compile a sum of %u terms", terms);
        seconds = fmin(seconds, bench_now() - start);
    }
    /* The peak of all children so far, which is this one's as the sizes rise. */
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (Cost){seconds, (double)usage.ru_maxrss / 1024};
}

void growth_report(Bench *bench)
{
    Cost costs[COUNT_OF(term_counts)];
    printf("%-42s %10s %10s\n", "compiling a sum of contiguous terms", "seconds", "peak MiB");
    for (size_t i = 0; i < COUNT_OF(term_counts); i++) {
        costs[i] = measure(bench, term_counts[i]);
        printf("%-42u %10.2f %10.0f\n", term_counts[i], costs[i].seconds, costs[i].mebibytes);
        bench_record(bench, "growth",
                     json_pack("{si sf sf}", "terms", (int)term_counts[i], "seconds",
                               costs[i].seconds, "peak_mib", costs[i].mebibytes));
    }
    printf("%-42s %9.1fx %9.1fx\n", "growth", costs[1].seconds / costs[0].seconds,
           costs[1].mebibytes / costs[0].mebibytes);
}
