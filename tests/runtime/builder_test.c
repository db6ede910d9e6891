#include "base/vec.h"
#include "runtime/fixtures.h"

#include <foldjit_builder.h>
#include <math.h>

TestSuite(builder, .init = sandbox_enter);

#define BEGIN(b, name, result, ...)                                                                \
    fj_begin_function(b, name, result, COUNT_OF(((fj_type[]){__VA_ARGS__})),                       \
                      (fj_type[]){__VA_ARGS__})
#define FUNCTION(module, name, result, ...) ((result(*)(__VA_ARGS__))jit_function(module, name))

static fj_module *compile_on(fj_engine *engine, fj_builder *b, const char *option)
{
    fj_error *error = NULL;
    fj_module *module = fj_builder_compile(engine, b, (const char *[]){option, NULL}, &error);
    cr_assert(module, "%s", fj_error_message(error));
    fj_engine_free(engine);
    fj_builder_free(b);
    return module;
}

static fj_module *compile(fj_builder *b)
{
    return compile_on(fj_engine_new(NULL), b, NULL);
}

static void finish(fj_builder *b, fj_value result)
{
    fj_return(b, result);
    fj_end_function(b);
}

static fj_value i32(fj_builder *b, int number)
{
    return fj_integer(b, FJ_I32, number);
}

/* Operands and results travel as doubles, so that one function type serves every case. */
static fj_value operand(fj_builder *b, fj_type type, size_t index)
{
    return fj_convert(b, type, fj_parameter(b, index));
}

Test(builder, applies_each_operation_by_the_type_of_its_operands)
{
    static const struct {
        fj_op op;
        fj_type type;
        double x, y, result;
    } cases[] = {
        {FJ_ADD, FJ_I8, 100, 100, -56},     {FJ_ADD, FJ_F32, 0x1p24, 1, 0x1p24},
        {FJ_SUB, FJ_U16, 1, 2, 65535},      {FJ_SUB, FJ_F64, 1, 0.25, 0.75},
        {FJ_MUL, FJ_I64, 1e6, -1e6, -1e12}, {FJ_MUL, FJ_F32, 3, 0.5, 1.5},
        {FJ_DIV, FJ_I32, -7, 2, -3},        {FJ_DIV, FJ_U32, 4e9, 2, 2e9},
        {FJ_DIV, FJ_F64, 1, 4, 0.25},       {FJ_REM, FJ_I16, -7, 4, -3},
        {FJ_REM, FJ_U8, 250, 7, 5},         {FJ_MIN, FJ_I8, -1, 1, -1},
        {FJ_MIN, FJ_U8, 255, 1, 1},         {FJ_MIN, FJ_F32, NAN, 2, 2},
        {FJ_MAX, FJ_I8, -1, 1, 1},          {FJ_MAX, FJ_U64, 0x1p63, 1, 0x1p63},
        {FJ_MAX, FJ_F64, 2, NAN, 2},        {FJ_AND, FJ_I32, 12, 10, 8},
        {FJ_AND, FJ_BOOL, 0.5, 2, 1},       {FJ_OR, FJ_U8, 12, 10, 14},
        {FJ_XOR, FJ_BOOL, 1, 1, 0},         {FJ_SHL, FJ_U8, 129, 1, 2},
        {FJ_SHR, FJ_I8, -128, 1, -64},      {FJ_SHR, FJ_U8, 128, 1, 64},
        {FJ_NEG, FJ_I32, 5, 0, -5},         {FJ_NEG, FJ_F32, 5, 0, -5},
        {FJ_NOT, FJ_U8, 15, 0, 240},        {FJ_NOT, FJ_BOOL, 0, 0, 1},
        {FJ_ABS, FJ_I16, -5, 0, 5},         {FJ_ABS, FJ_F64, -5, 0, 5},
        {FJ_SQRT, FJ_F32, 9, 0, 3},         {FJ_POPCOUNT, FJ_I16, -1, 0, 16},
    };
    fj_builder *b = fj_builder_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BEGIN(b, text_format("f%zu", i), FJ_F64, FJ_F64, FJ_F64);
        fj_value x = operand(b, cases[i].type, 0), y = operand(b, cases[i].type, 1);
        fj_op op = cases[i].op;
        finish(b,
               fj_convert(b, FJ_F64, op >= FJ_NEG ? fj_unary(b, op, x) : fj_binary(b, op, x, y)));
    }
    fj_module *module = compile(b);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect(FUNCTION(module, text_format("f%zu", i), double, double,
                           double)(cases[i].x, cases[i].y) == cases[i].result,
                  "case %zu", i);
}

Test(builder, compares_as_c_does)
{
    static const struct {
        fj_type type;
        double x, y;
        const char *holds; /* for each relation in order */
    } cases[] = {
        {FJ_I8, -1, 1, "011100"},
        {FJ_U8, 255, 1, "010011"},
        {FJ_F32, 0, -0.0, "100101"},
        {FJ_F64, NAN, 1, "010000"},
    };
    fj_builder *b = fj_builder_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BEGIN(b, text_format("f%zu", i), FJ_VOID, FJ_F64, FJ_F64, FJ_RESTRICT_POINTER);
        for (fj_relation relation = FJ_EQ; relation <= FJ_GE; relation++) {
            fj_value holds =
                fj_compare(b, relation, operand(b, cases[i].type, 0), operand(b, cases[i].type, 1));
            fj_store(b, fj_parameter(b, 2), i32(b, relation),
                     fj_select(b, holds, fj_integer(b, FJ_U8, '1'), fj_integer(b, FJ_U8, '0')));
        }
        fj_end_function(b);
    }
    fj_module *module = compile(b);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char holds[8] = "";
        FUNCTION(module, text_format("f%zu", i), void, double, double, char *)
        (cases[i].x, cases[i].y, holds);
        cr_expect_str_eq(holds, cases[i].holds, "case %zu gives %s", i, holds);
    }
}

Test(builder, reduces_with_a_start_a_mask_and_a_length)
{
    static const fj_op ops[] = {FJ_ADD, FJ_MUL, FJ_MIN, FJ_MAX, FJ_AND, FJ_OR, FJ_XOR};
    fj_builder *b = fj_builder_new();
    BEGIN(b, "f", FJ_VOID, FJ_U32, FJ_POINTER, FJ_POINTER, FJ_U64, FJ_POINTER);
    fj_value index = fj_begin_loop(b, fj_integer(b, FJ_U64, 0), fj_parameter(b, 3));
    fj_value term = fj_load(b, FJ_U32, fj_parameter(b, 1), index);
    fj_value mask = fj_load(b, FJ_BOOL, fj_parameter(b, 2), index);
    fj_value results[COUNT_OF(ops)];
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        results[i] = fj_reduce(b, ops[i], fj_parameter(b, 0), term, mask);
    fj_end_loop(b);
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        fj_store(b, fj_parameter(b, 4), i32(b, (int)i), results[i]);
    fj_end_function(b);
    fj_module *module = compile(b);

    uint32_t terms[200], got[COUNT_OF(ops)], want[] = {77, 77, 77, 77, 77, 77, 77};
    bool masks[COUNT_OF(terms)];
    for (uint32_t i = 0; i < COUNT_OF(terms); i++) {
        terms[i] = (i * 2654435761U >> i % 29) | 5;
        masks[i] = i % 3 == 1;
    }
    for (size_t n = 0; n < COUNT_OF(terms); n++) {
        FUNCTION(module, "f", void, uint32_t, uint32_t *, bool *, size_t, uint32_t *)
        (77, terms, masks, n, got);
        cr_assert_arr_eq(got, want, sizeof want, "at length %zu", n);
        uint32_t x = terms[n];
        uint32_t next[] = {want[0] + x,
                           want[1] * x,
                           x < want[2] ? x : want[2],
                           x > want[3] ? x : want[3],
                           want[4] & x,
                           want[5] | x,
                           want[6] ^ x};
        for (size_t i = 0; masks[n] && i < COUNT_OF(ops); i++)
            want[i] = next[i];
    }
}

Test(builder, restarts_an_inner_reduction_in_each_outer_iteration)
{
    fj_builder *b = fj_builder_new();
    BEGIN(b, "largest_row", FJ_F32, FJ_POINTER, FJ_I32);
    fj_value row = fj_begin_loop(b, i32(b, 0), fj_parameter(b, 1));
    fj_value start = fj_offset(b, fj_parameter(b, 0), fj_binary(b, FJ_MUL, row, i32(b, 12)));
    fj_value column = fj_begin_loop(b, i32(b, 0), i32(b, 3));
    fj_value sum =
        fj_reduce(b, FJ_ADD, fj_real(b, FJ_F32, 0.5), fj_load(b, FJ_F32, start, column), FJ_NONE);
    fj_end_loop(b);
    fj_value largest = fj_reduce(b, FJ_MAX, fj_real(b, FJ_F32, -INFINITY), sum, FJ_NONE);
    fj_end_loop(b);
    finish(b, largest);
    ASSERT_CONTAINS(fj_builder_text(b), "define float @largest_row(ptr %0, i32 %1)");
    fj_module *module = compile_on(fj_engine_new(NULL), b, "--fp=reassoc");
    cr_assert(FUNCTION(module, "largest_row", float, const float *,
                       int)((float[]){1, 2, 3, 7, 8, 9, 4, 5, 6}, 3) == 24.5F);
}

Test(builder, branches_breaks_and_returns)
{
    /* Adds positive elements and doubles at negative ones, until a zero; -1 at an element of 99. */
    fj_builder *b = fj_builder_new();
    BEGIN(b, "f", FJ_I32, FJ_POINTER);
    fj_value total = fj_variable(b, i32(b, 0));
    fj_value x = fj_load(b, FJ_I32, fj_parameter(b, 0), fj_begin_loop(b, i32(b, -1), i32(b, 4)));
    fj_begin_if(b, fj_compare(b, FJ_GT, x, i32(b, 0)));
    fj_begin_if(b, fj_compare(b, FJ_EQ, x, i32(b, 99)));
    fj_return(b, i32(b, -1));
    fj_end_if(b);
    fj_set(b, total, fj_binary(b, FJ_ADD, fj_get(b, total), x));
    fj_else(b);
    fj_begin_if(b, fj_convert(b, FJ_BOOL, x));
    fj_set(b, total, fj_binary(b, FJ_MUL, fj_get(b, total), i32(b, 2)));
    fj_else(b);
    fj_break(b);
    fj_end_if(b);
    fj_end_if(b);
    fj_end_loop(b);
    finish(b, fj_get(b, total));
    int (*f)(const int *) = FUNCTION(compile(b), "f", int, const int *);
    cr_assert_eq(f((int[]){1, 2, -1, 4, 5} + 1), 15);
    cr_assert_eq(f((int[]){1, -1, 0, 99, 5} + 1), 2);
    cr_assert_eq(f((int[]){1, 99, 0, 0, 0} + 1), -1);
}

static int8_t negate_if(bool condition, int8_t x)
{
    return (int8_t)(condition ? -x : x);
}

Test(builder, calls_the_host_the_c_library_and_its_own_functions)
{
    int8_t host_variable = 3;
    fj_engine *engine = fj_engine_new(NULL);
    cr_assert(fj_engine_define_function(engine, "negate_if", (fj_function)negate_if, NULL));
    cr_assert(fj_engine_define_variable(engine, "variable", &host_variable, NULL));
    fj_builder *b = fj_builder_new();
    BEGIN(b, "power", FJ_F64, FJ_I8);
    finish(b, fj_call(b, "exp2", FJ_F64, 1, (fj_value[]){operand(b, FJ_F64, 0)}));
    BEGIN(b, "f", FJ_F64, FJ_BOOL);
    fj_value x = fj_load(b, FJ_I8, fj_global(b, "variable"), i32(b, 0));
    x = fj_call(b, "negate_if", FJ_I8, 2, (fj_value[]){fj_parameter(b, 0), x});
    finish(b, fj_call(b, "power", FJ_F64, 1, &x));
    double (*f)(bool) = FUNCTION(compile_on(engine, b, NULL), "f", double, bool);
    cr_assert(f(false) == 8 && f(true) == 0.125);
}

/* A builder inside `int f(int, float, void *)`. */
static fj_builder *started(void)
{
    fj_builder *b = fj_builder_new();
    BEGIN(b, "f", FJ_I32, FJ_I32, FJ_F32, FJ_POINTER);
    return b;
}

static void expect_mistake(fj_builder *b, const char *message)
{
    fj_engine *engine = fj_engine_new(NULL);
    fj_error *error = NULL;
    cr_assert(!fj_builder_compile(engine, b, NULL, &error) && !fj_builder_text(b));
    ASSERT_CONTAINS(fj_error_message(error), message);
    fj_error_free(error);
    fj_engine_free(engine);
    fj_builder_free(b);
}

#define MISTAKE(calls, message) (b = started(), calls, expect_mistake(b, message))
#define INT fj_parameter(b, 0)
#define FLOAT fj_parameter(b, 1)
#define POINTER fj_parameter(b, 2)
#define LOOP fj_begin_loop(b, INT, INT)

Test(builder, names_the_call_that_got_a_wrong_argument)
{
    fj_builder *b = NULL;
    MISTAKE(fj_binary(b, FJ_ADD, INT, FLOAT),
            "error: fj_binary: the second operand is FJ_F32 where FJ_I32 is needed");
    MISTAKE(fj_binary(b, FJ_XOR, FLOAT, FLOAT), "fj_binary: FJ_XOR does not apply to FJ_F32");
    MISTAKE(fj_binary(b, FJ_ADD, POINTER, POINTER), "does not apply to FJ_POINTER");
    MISTAKE(fj_binary(b, FJ_NEG, INT, INT), "fj_binary: FJ_NEG takes one operand");
    MISTAKE(fj_unary(b, (fj_op)-1, INT), "is no fj_op");
    MISTAKE(fj_compare(b, (fj_relation)9, INT, INT), "fj_compare: 9 is no fj_relation");
    MISTAKE(fj_convert(b, (fj_type)99, INT), "fj_convert: the type is 99, which is no fj_type");
    MISTAKE(fj_select(b, INT, INT, INT), "fj_select: the condition cannot be FJ_I32");
    MISTAKE(fj_load(b, FJ_VOID, POINTER, INT), "fj_load: the type cannot be FJ_VOID");
    MISTAKE(fj_store(b, POINTER, FLOAT, INT), "fj_store: the index cannot be FJ_F32");
    MISTAKE(fj_integer(b, FJ_U8, 256), "fj_integer: 256 does not fit in FJ_U8");
    MISTAKE(fj_parameter(b, 3), "fj_parameter: 'f' has no parameter 3");
    MISTAKE(fj_return(b, FJ_NONE), "fj_return: the result is FJ_NONE");
    MISTAKE(fj_return(b, ((fj_value){b, 1000})), "not a value of this builder");
    MISTAKE(fj_return(b, fj_parameter(started(), 0)), "not a value of this builder");
    MISTAKE(fj_return(b, fj_variable(b, INT)), "is a variable; read it with fj_get");
    MISTAKE(fj_set(b, INT, INT), "fj_set: the variable was not made by fj_variable");
    MISTAKE(fj_call(b, "f", FJ_I32, 0, NULL), "fj_call: 'f' has been used with another type");
    MISTAKE(fj_call(b, "g", FJ_I32, 2, NULL), "fj_call: the arguments are NULL");
    MISTAKE(fj_global(b, NULL), "fj_global: the name must be a C identifier");
    MISTAKE((fj_parameter(b, 3), fj_break(b)), "fj_parameter: ");
}

Test(builder, names_the_call_that_came_at_the_wrong_place)
{
    fj_builder *b = NULL;
    fj_value value;
    MISTAKE((void)0, "fj_builder_compile: fj_end_function is missing for 'f'");
    MISTAKE(fj_end_function(b), "fj_end_function: 'f' can reach its end without fj_return");
    MISTAKE(fj_else(b), "fj_else: fj_end_function is due here");
    MISTAKE((LOOP, fj_end_if(b)), "fj_end_if: fj_end_loop is due here");
    MISTAKE(fj_break(b), "fj_break: no loop has been begun");
    MISTAKE((fj_return(b, INT), fj_return(b, INT)), "fj_return: this place is never reached");
    MISTAKE((finish(b, INT), INT), "fj_parameter: no function has been begun");
    MISTAKE((finish(b, INT), BEGIN(b, "f", FJ_VOID, FJ_I8)), "the name 'f' is in use");
    MISTAKE(BEGIN(b, "g", FJ_VOID, FJ_I8), "fj_begin_function: fj_end_function is missing");
    MISTAKE((value = LOOP, fj_end_loop(b), fj_return(b, value)), "that has ended");
    MISTAKE((value = INT, finish(b, value), BEGIN(b, "g", FJ_I32, FJ_I8), fj_return(b, value)),
            "that has ended");
    MISTAKE(fj_reduce(b, FJ_ADD, LOOP, INT, FJ_NONE), "the start must be made before the loop");
    MISTAKE((LOOP, fj_reduce(b, FJ_SUB, INT, INT, FJ_NONE)), "fj_reduce: the operation must be");
    MISTAKE((LOOP, fj_return(b, fj_reduce(b, FJ_ADD, INT, INT, FJ_NONE))), "has not ended");
    fj_return(NULL, fj_integer(NULL, FJ_I8, 1));
    expect_mistake(NULL, "fj_builder_compile: the builder is NULL");
}

enum { TABLE_ROWS = 3000, KEYS = 3 };

typedef struct {
    int32_t values[TABLE_ROWS];
    uint8_t keys[TABLE_ROWS];
} Rows;

static void fill_rows(Rows *rows)
{
    for (int i = 0; i < TABLE_ROWS; i++) {
        rows->values[i] = i * 7919 % 2001 - 1000;
        rows->keys[i] = (uint8_t)(i * i % 7 % KEYS);
    }
}

/* Begins a loop over the rows in the first parameter, and gives each one's value and whether that
 * is positive. */
static fj_value begin_rows(fj_builder *b, fj_value *value, fj_value *is_positive)
{
    fj_value row = fj_begin_loop(b, i32(b, 0), i32(b, TABLE_ROWS));
    *value = fj_load(b, FJ_I32, fj_parameter(b, 0), row);
    *is_positive = fj_compare(b, FJ_GT, *value, i32(b, 0));
    return row;
}

Test(builder, scans_and_appends)
{
    static Rows rows;
    static int32_t tops[TABLE_ROWS], before[TABLE_ROWS], kept[TABLE_ROWS];
    fj_builder *b = fj_builder_new();
    fj_value value, is_positive;
    BEGIN(b, "f", FJ_I64, FJ_POINTER, FJ_POINTER, FJ_POINTER, FJ_POINTER);
    fj_value row = begin_rows(b, &value, &is_positive);
    fj_store(b, fj_parameter(b, 1), row, fj_scan(b, FJ_MAX, i32(b, -2000), value, FJ_NONE));
    fj_store(b, fj_parameter(b, 2), row,
             fj_exclusive_scan(b, FJ_ADD, i32(b, 5), value, is_positive));
    fj_value count = fj_append(b, fj_parameter(b, 3), value, is_positive);
    fj_end_loop(b);
    finish(b, count);
    fj_module *module = compile(b);
    fill_rows(&rows);
    int64_t got = FUNCTION(module, "f", int64_t, void *, void *, void *, void *)(rows.values, tops,
                                                                                 before, kept);
    int32_t top = -2000, sum = 5, next = 0;
    for (int i = 0; i < TABLE_ROWS; i++) {
        top = rows.values[i] > top ? rows.values[i] : top;
        cr_assert(tops[i] == top && before[i] == sum, "row %d", i);
        if (rows.values[i] > 0) {
            sum += rows.values[i];
            cr_assert(kept[next++] == rows.values[i], "row %d", i);
        }
    }
    cr_assert(got == next && kept[next] == 0);
    fj_module_free(module);
}

Test(builder, sums_by_key_and_in_128_bits)
{
    __extension__ typedef __int128 Wide;
    static Rows rows;
    Wide got[KEYS + 1] = {0}, want[KEYS + 1] = {0};
    fj_builder *b = fj_builder_new();
    fj_value value, is_positive;
    BEGIN(b, "f", FJ_I128, FJ_POINTER, FJ_POINTER, FJ_RESTRICT_POINTER);
    fj_value row = begin_rows(b, &value, &is_positive);
    fj_value large =
        fj_binary(b, FJ_MUL, fj_convert(b, FJ_I64, value), fj_integer(b, FJ_I64, INT64_MAX / 1000));
    large = fj_convert(b, FJ_I128, large);
    fj_reduce_at(b, FJ_ADD, fj_parameter(b, 2), fj_load(b, FJ_U8, fj_parameter(b, 1), row), large,
                 is_positive);
    fj_value total = fj_reduce(b, FJ_ADD, fj_integer(b, FJ_I128, -1), large, is_positive);
    fj_end_loop(b);
    finish(b, total);
    fj_module *module = compile(b);
    fill_rows(&rows);
    got[KEYS] = FUNCTION(module, "f", Wide, void *, void *, void *)(rows.values, rows.keys, got);
    for (int i = 0; i < TABLE_ROWS; i++) {
        Wide term = rows.values[i] > 0 ? (Wide)rows.values[i] * (INT64_MAX / 1000) : 0;
        want[rows.keys[i]] += term;
        want[KEYS] += term;
    }
    want[KEYS]--;
    for (int key = 0; key <= KEYS; key++)
        cr_assert(got[key] == want[key] && want[key] > INT64_MAX, "key %d", key);
    fj_module_free(module);
}
