/* A query engine's use of the builder. It compiles a plan that is only data, here
 *
 *     SELECT sum(price), max(quantity) FROM orders WHERE day >= 100 AND day < 200 AND quantity > 5
 *
 *     cc query.c $(pkg-config --cflags --libs foldjit) -o query && ./query */
#include <foldjit_builder.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { ROWS = 10000 };
enum { DAY, QUANTITY, PRICE, COLUMNS };

static const fj_type column_types[COLUMNS] = {FJ_I16, FJ_I8, FJ_I32};

static const struct {
    int column;
    fj_relation relation;
    int64_t constant;
} filters[] = {{DAY, FJ_GE, 100}, {DAY, FJ_LT, 200}, {QUANTITY, FJ_GT, 5}};

static const struct {
    int column;
    fj_op op;
    int64_t start;
} aggregates[] = {{PRICE, FJ_ADD, 0}, {QUANTITY, FJ_MAX, INT64_MIN}};

typedef void Query(const void *const *columns, int64_t rows, int64_t *results);

static fj_value number(fj_builder *b, int64_t value)
{
    return fj_integer(b, FJ_I64, value);
}

static fj_value passes_filters(fj_builder *b, const fj_value *cells)
{
    fj_value passes = fj_integer(b, FJ_BOOL, 1);
    for (size_t i = 0; i < COUNT(filters); i++) {
        int column = filters[i].column;
        fj_value constant = fj_integer(b, column_types[column], filters[i].constant);
        passes = fj_binary(b, FJ_AND, passes,
                           fj_compare(b, filters[i].relation, cells[column], constant));
    }
    return passes;
}

static void build_query(fj_builder *b)
{
    fj_begin_function(b, "query", FJ_VOID, 3, (fj_type[]){FJ_POINTER, FJ_I64, FJ_POINTER});
    fj_value columns[COLUMNS], cells[COLUMNS], results[COUNT(aggregates)];
    for (int i = 0; i < COLUMNS; i++)
        columns[i] = fj_load(b, FJ_POINTER, fj_parameter(b, 0), number(b, i));

    fj_value row = fj_begin_loop(b, number(b, 0), fj_parameter(b, 1));
    for (int i = 0; i < COLUMNS; i++)
        cells[i] = fj_load(b, column_types[i], columns[i], row);
    fj_value passes = passes_filters(b, cells);
    for (size_t i = 0; i < COUNT(aggregates); i++)
        results[i] = fj_reduce(b, aggregates[i].op, number(b, aggregates[i].start),
                               fj_convert(b, FJ_I64, cells[aggregates[i].column]), passes);
    fj_end_loop(b);

    for (size_t i = 0; i < COUNT(aggregates); i++)
        fj_store(b, fj_parameter(b, 2), number(b, (int64_t)i), results[i]);
    fj_end_function(b);
}

/* Runs the query on made-up orders, and checks it against plain C. */
static bool run(Query *query)
{
    int16_t day[ROWS];
    int8_t quantity[ROWS];
    int32_t price[ROWS];
    int64_t sum = 0, most = INT64_MIN;
    for (int i = 0; i < ROWS; i++) {
        day[i] = (int16_t)(i % 365);
        quantity[i] = (int8_t)(i % 47);
        price[i] = 100 + i * 7919 % 10007;
        if (day[i] >= 100 && day[i] < 200 && quantity[i] > 5) {
            sum += price[i];
            most = quantity[i] > most ? quantity[i] : most;
        }
    }
    int64_t results[COUNT(aggregates)];
    query((const void *[]){day, quantity, price}, ROWS, results);
    printf("sum(price) = %" PRId64 ", max(quantity) = %" PRId64 "\n", results[0], results[1]);
    return results[0] == sum && results[1] == most;
}

int main(void)
{
    fj_builder *builder = fj_builder_new();
    build_query(builder);
    fj_engine *engine = fj_engine_new(NULL);
    fj_error *error = NULL;
    fj_module *module = fj_builder_compile(engine, builder, NULL, &error);
    fj_builder_free(builder);
    fj_engine_free(engine);
    if (!module) {
        fputs(fj_error_message(error), stderr);
        fj_error_free(error);
        return EXIT_FAILURE;
    }
    fputs(fj_module_explain(module), stdout);
    bool right = run((Query *)fj_module_function(module, "query"));
    fj_module_free(module);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
