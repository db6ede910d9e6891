/* Compiles one kernel twice, as scalar and as vector code, and compares the two. */
#include <foldjit.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LENGTH = 64, ROWS = 256, ROUNDS = 200 };

static const char source[] = "#include <stdint.h>\n"
                             "int distance(const uint8_t *a, const uint8_t *b)\n"
                             "{\n"
                             "    int sum = 0;\n"
                             "    for (int i = 0; i < 64; i++)\n"
                             "        sum += (a[i] - b[i]) * (a[i] - b[i]);\n"
                             "    return sum;\n"
                             "}\n";

typedef int Distance(const uint8_t *a, const uint8_t *b);

typedef struct {
    long total;
    double nanoseconds; /* for one call */
} Measure;

static fj_module *compile(fj_engine *engine, const char *option)
{
    const char *options[] = {"--name=distance.c", option, NULL};
    fj_error *error = NULL;
    fj_module *module = fj_compile(engine, source, options, &error);
    if (!module) {
        fputs(fj_error_message(error), stderr);
        exit(EXIT_FAILURE);
    }
    return module;
}

static double now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return 1e9 * (double)(time.tv_sec % 1000000) + (double)time.tv_nsec;
}

static Measure measure(const fj_module *module, const uint8_t *rows)
{
    Distance *distance = (Distance *)fj_module_function(module, "distance");
    Measure best = {0};
    for (int round = 0; round < ROUNDS; round++) {
        long total = 0;
        double start = now();
        for (int row = 0; row < ROWS; row++)
            total += distance(rows, rows + row * LENGTH);
        double each = (now() - start) / ROWS;
        if (round == 0 || each < best.nanoseconds)
            best = (Measure){total, each};
    }
    return best;
}

int main(void)
{
    uint8_t rows[ROWS * LENGTH];
    for (unsigned i = 0; i < sizeof rows; i++)
        rows[i] = (uint8_t)(i * 2654435761U >> 24);

    fj_engine *engine = fj_engine_new(NULL);
    fj_module *scalar = compile(engine, "--scalar");
    fj_module *vector = compile(engine, NULL);
    printf("%s\n%s\n", source, fj_module_explain(vector));

    Measure slow = measure(scalar, rows), fast = measure(vector, rows);
    printf("scalar: total %ld, %.1f ns a call\n", slow.total, slow.nanoseconds);
    printf("vector: total %ld, %.1f ns a call\n", fast.total, fast.nanoseconds);
    printf("speed-up: %.1fx\n", slow.nanoseconds / fast.nanoseconds);

    fj_module_free(scalar);
    fj_module_free(vector);
    fj_engine_free(engine);
    return slow.total == fast.total ? EXIT_SUCCESS : EXIT_FAILURE;
}
