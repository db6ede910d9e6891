/* What the benchmark keeps of its tables, as JSON and as a chart. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include <jansson.h>
#include <stdio.h>

/* The rates in a row of the sweep. */
typedef enum {
    SERIES_FOLDJIT,
    SERIES_SCALAR,
    SERIES_COMPILER,
    SERIES_OPENBLAS,
    SERIES_NUMPY,
    SERIES_LOAD,
    SERIES_COUNT
} Series;

extern const char *const series_names[SERIES_COUNT];

/* Draws the tables "kernels" and "sweep" of `results` as SVG. */
void chart_write(FILE *out, const json_t *results);

#endif
