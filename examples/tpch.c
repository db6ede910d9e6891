/* Runs queries 1 and 6 of TPC-H on generated columns: from the C in tpch_queries.c, through the
 * builder, and from each library that another compiler has made of that file.
 *
 *     cc tpch.c $(pkg-config --cflags --libs foldjit) -o tpch
 *     cc -O3 -march=native -shared -fPIC tpch_queries.c -o peer.so
 *     ./tpch tpch_queries.c ./peer.so */
#include <foldjit_builder.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROWS = 1 << 20, ROUNDS = 15, MOST_ENTRANTS = 16, LONGEST_SOURCE = 1 << 16 };
enum { SHIPDATE, RETURNFLAG, LINESTATUS, QUANTITY, DISCOUNT, TAX, PRICE, COLUMNS };
enum { GROUPS = 6, AGGREGATES = 6, RESULTS = GROUPS * AGGREGATES };
enum { LAST_ORDER = 2405, TODAY = 1263 }; /* 2 August 1998 and 17 June 1995 */

typedef void Query(const void *const *columns, int64_t rows, int64_t *results);

static const char *const queries[] = {"q1", "q6"};
static const fj_type types[COLUMNS] = {FJ_I16, FJ_U8, FJ_U8, FJ_I8, FJ_I8, FJ_I8, FJ_I32};

static int16_t shipdate[ROWS];
static uint8_t returnflag[ROWS], linestatus[ROWS];
static int8_t quantity[ROWS], discount[ROWS], tax[ROWS];
static int32_t price[ROWS];
static const void *const columns[COLUMNS] = {shipdate, returnflag, linestatus, quantity,
                                             discount, tax,        price};

static int between(int least, int most)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return least + (int)((state >> 33) % (uint64_t)(most - least + 1));
}

/* Orders of one to seven lines, with the benchmark's ranges. */
static void generate(void)
{
    for (int i = 0, ordered = 0, lines = 0; i < ROWS; i++, lines--) {
        if (lines == 0) {
            ordered = between(0, LAST_ORDER);
            lines = between(1, 7);
        }
        shipdate[i] = (int16_t)(ordered + between(1, 121));
        returnflag[i] = (uint8_t)(shipdate[i] + between(1, 30) <= TODAY ? 2 * between(0, 1) : 1);
        linestatus[i] = shipdate[i] > TODAY;
        quantity[i] = (int8_t)between(1, 50);
        discount[i] = (int8_t)between(0, 10);
        tax[i] = (int8_t)between(0, 8);
        price[i] = quantity[i] * between(90000, 209900);
    }
}

static fj_value number(fj_builder *b, int64_t value)
{
    return fj_integer(b, FJ_I64, value);
}

/* Begins a query and its loop, and gives each column's cell as an FJ_I64. */
static void begin_scan(fj_builder *b, const char *name, fj_value cells[COLUMNS])
{
    fj_begin_function(b, name, FJ_VOID, 3, (fj_type[]){FJ_POINTER, FJ_I64, FJ_RESTRICT_POINTER});
    for (int i = 0; i < COLUMNS; i++)
        cells[i] = fj_load(b, FJ_POINTER, fj_parameter(b, 0), number(b, i));
    fj_value row = fj_begin_loop(b, number(b, 0), fj_parameter(b, 1));
    for (int i = 0; i < COLUMNS; i++)
        cells[i] = fj_convert(b, FJ_I64, fj_load(b, types[i], cells[i], row));
}

static void build_q1(fj_builder *b)
{
    fj_value cells[COLUMNS], hundred;
    begin_scan(b, "q1", cells);
    hundred = number(b, 100);
    fj_value discounted =
        fj_binary(b, FJ_MUL, cells[PRICE], fj_binary(b, FJ_SUB, hundred, cells[DISCOUNT]));
    fj_value charged = fj_binary(b, FJ_MUL, discounted, fj_binary(b, FJ_ADD, hundred, cells[TAX]));
    fj_value terms[AGGREGATES] = {cells[QUANTITY], cells[PRICE],    discounted,
                                  charged,         cells[DISCOUNT], number(b, 1)};
    fj_value key = fj_binary(b, FJ_ADD, fj_binary(b, FJ_MUL, cells[RETURNFLAG], number(b, 2)),
                             cells[LINESTATUS]);
    fj_value group = fj_offset(b, fj_parameter(b, 2),
                               fj_binary(b, FJ_MUL, key, number(b, AGGREGATES * sizeof(int64_t))));
    fj_value passes = fj_compare(b, FJ_LE, cells[SHIPDATE], number(b, 2436));
    for (int i = 0; i < AGGREGATES; i++)
        fj_reduce_at(b, FJ_ADD, group, number(b, i), terms[i], passes);
    fj_end_loop(b);
    fj_end_function(b);
}

static void build_q6(fj_builder *b)
{
    static const struct {
        int column;
        fj_relation relation;
        int64_t constant;
    } filters[] = {{SHIPDATE, FJ_GE, 731},
                   {SHIPDATE, FJ_LT, 1096},
                   {DISCOUNT, FJ_GE, 5},
                   {DISCOUNT, FJ_LE, 7},
                   {QUANTITY, FJ_LT, 24}};
    fj_value cells[COLUMNS];
    begin_scan(b, "q6", cells);
    fj_value passes = fj_integer(b, FJ_BOOL, 1);
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        passes = fj_binary(b, FJ_AND, passes,
                           fj_compare(b, filters[i].relation, cells[filters[i].column],
                                      number(b, filters[i].constant)));
    fj_value revenue = fj_reduce(b, FJ_ADD, number(b, 0),
                                 fj_binary(b, FJ_MUL, cells[PRICE], cells[DISCOUNT]), passes);
    fj_end_loop(b);
    fj_store(b, fj_parameter(b, 2), number(b, 0), revenue);
    fj_end_function(b);
}

static _Noreturn void fail(const char *message)
{
    fprintf(stderr, "tpch: %s\n", message);
    exit(EXIT_FAILURE);
}

static const char *read_source(const char *path)
{
    static char source[LONGEST_SOURCE];
    FILE *file = fopen(path, "r");
    if (!file || fread(source, 1, sizeof source - 1, file) == 0)
        fail("the first argument must be tpch_queries.c");
    fclose(file);
    return source;
}

typedef struct {
    const char *name;
    Query *query;
    double nanoseconds; /* for a row, at best */
} Entrant;

static double now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return 1e9 * (double)(time.tv_sec % 1000000) + (double)time.tv_nsec;
}

/* The entrants take turns. The first two are foldjit's, and all must agree with the last. */
static void race(const char *query, Entrant *entrants, int count)
{
    int64_t results[MOST_ENTRANTS][RESULTS];
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++) {
            memset(results[i], 0, sizeof results[i]);
            double start = now();
            entrants[i].query(columns, ROWS, results[i]);
            double each = (now() - start) / ROWS;
            if (round == 0 || each < entrants[i].nanoseconds)
                entrants[i].nanoseconds = each;
        }
    double best = entrants[count - 1].nanoseconds;
    for (int i = 2; i < count; i++)
        best = entrants[i].nanoseconds < best ? entrants[i].nanoseconds : best;
    for (int i = 0; i < count; i++) {
        if (memcmp(results[i], results[count - 1], sizeof results[i]) != 0)
            fail("the results differ");
        printf("%s  %6.3f ns a row  %5.2fx  %s\n", query, entrants[i].nanoseconds,
               best / entrants[i].nanoseconds, entrants[i].name);
    }
}

int main(int count, char **arguments)
{
    if (count < 2 || count > MOST_ENTRANTS - 1)
        fail("usage: tpch tpch_queries.c [LIBRARY]...");
    const char *source = read_source(arguments[1]);
    const char *names[] = {"foldjit, from C", "foldjit, from the builder", "foldjit --scalar"};
    fj_builder *builder = fj_builder_new();
    build_q1(builder);
    build_q6(builder);
    fj_engine *engine = fj_engine_new(NULL);
    fj_module *modules[3];
    for (int i = 0; i < 3; i++) {
        fj_error *error = NULL;
        const char *options[] = {i == 2 ? "--scalar" : NULL, NULL};
        modules[i] = i == 1 ? fj_builder_compile(engine, builder, options, &error)
                            : fj_compile(engine, source, options, &error);
        if (!modules[i])
            fail(fj_error_message(error));
    }
    generate();
    for (size_t q = 0; q < sizeof queries / sizeof *queries; q++) {
        Entrant entrants[MOST_ENTRANTS];
        for (int i = 0; i < 3; i++)
            entrants[i] =
                (Entrant){names[i], (Query *)fj_module_function(modules[i], queries[q]), 0};
        for (int i = 2; i < count; i++) {
            void *library = dlopen(arguments[i], RTLD_NOW);
            void *symbol = library ? dlsym(library, queries[q]) : NULL;
            if (!symbol)
                fail(dlerror());
            entrants[i + 1] = (Entrant){.name = arguments[i]};
            memcpy(&entrants[i + 1].query, &symbol, sizeof symbol);
        }
        race(queries[q], entrants, count + 1);
    }
    for (int i = 0; i < 3; i++)
        fj_module_free(modules[i]);
    fj_builder_free(builder);
    fj_engine_free(engine);
    return EXIT_SUCCESS;
}
