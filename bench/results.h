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

/* A field of a row of a table; NaN or "" if it has none. */
double results_number(const json_t *rows, size_t i, const char *key);
const char *results_text(const json_t *rows, size_t i, const char *key);

/* The rows whose `key` has the same text as in row `i`, as a new reference; NULL unless row `i` is
 * the first of them. */
json_t *results_group(const json_t *rows, size_t i, const char *key);

/* How many rows are further ahead of the best other compiler than row `i`. Order breaks ties. */
size_t results_rank(const json_t *rows, size_t i);

/* Draws the tables "kernels" and "sweep" of `results` as SVG. */
void chart_write(FILE *out, const json_t *results);

#endif
