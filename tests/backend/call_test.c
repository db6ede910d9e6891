/* The calling convention, against the compiler that built this test. */
#include "backend/from_text.h"

#include <stdio.h>
#include <string.h>

/* `relay` takes an aggregate and a number, hands both to a function, and returns its result. */
static void *load_relay(const char *types, const char *shape, size_t align)
{
    static char text[1000];
    char attribute[200];
    snprintf(attribute, sizeof attribute, "(%s) align %zu \"fj.as.in.c\"", shape, align);
    snprintf(text, sizeof text,
             "%s\ndefine void @relay(ptr sret%s %%r, ptr %%f, ptr byval%s %%x, double %%d) {\n"
             "  call void %%f(ptr sret%s %%r, double %%d, ptr byval%s %%x, i32 7)\n"
             "  store i8 0, ptr %%x\n"
             "  ret void\n"
             "}\n",
             types, attribute, attribute, attribute, attribute);
    return text_load(text);
}

/* The aggregates have no padding, so that all their bytes must arrive. */
#define TEST_AGGREGATE(name, types, shape, ...)                                                    \
    typedef __VA_ARGS__ name##_type;                                                               \
    static name##_type change_##name(double d, name##_type x, int i)                               \
    {                                                                                              \
        *(uint8_t *)&x += d == 0.5 && i == 7;                                                      \
        return x;                                                                                  \
    }                                                                                              \
    Test(backend_calls, passes_##name)                                                             \
    {                                                                                              \
        void *library = load_relay(types, shape, _Alignof(name##_type));                           \
        name##_type x;                                                                             \
        fill(&x, sizeof x);                                                                        \
        name##_type got = FUNCTION(library, "relay", name##_type, __typeof__(&change_##name),      \
                                   name##_type, double)(change_##name, x, 0.5);                    \
        ++*(uint8_t *)&x;                                                                          \
        expect_same_bytes(&got, &x, sizeof x);                                                     \
    }

static void fill(void *object, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)object)[i] = (uint8_t)(i + 1);
}

static void expect_same_bytes(const void *got, const void *want, size_t size)
{
    cr_expect_arr_eq(got, want, size);
}

/* clang-format off */
TEST_AGGREGATE(three_bytes, "", "{ [3 x i8] }", struct { char a[3]; })
TEST_AGGREGATE(three_floats, "", "{ float, [2 x float] }", struct { float a, b[2]; })
TEST_AGGREGATE(a_mixture, "", "{ double, { i32, float } }", struct { double a; struct { int b; float c; } d; })
TEST_AGGREGATE(four_doubles, "", "{ [4 x double] }", struct { double a[4]; })
TEST_AGGREGATE(a_large_struct, "", "{ ptr, [40 x i64] }", struct { void *a; long b[40]; })
TEST_AGGREGATE(a_union, "%overlay.0 = type { double, [2 x i32] }", "%overlay.0", union { double a; int b[2]; })
#if defined __x86_64__ && defined __FLT16_MAX__
__extension__ typedef _Float16 Half;
TEST_AGGREGATE(halves, "", "{ [4 x half], half, i16 }", struct { Half a[4], b; short c; })
TEST_AGGREGATE(three_halves, "", "{ [3 x half] }", struct { Half a[3]; })
#endif
/* clang-format on */

#ifdef __FLT16_MAX__
Test(backend_calls, passes_a_half_as_a_float_is_passed)
{
    __extension__ typedef _Float16 Small;
    void *library = text_load("define half @second(half %x, i32 %i, half %y) {\n"
                              "  ret half %y\n"
                              "}\n");
    cr_assert(FUNCTION(library, "second", Small, Small, int, Small)(1, 2, 3.5) == 3.5);
}
#endif

static int join(int first, int second)
{
    return first * 1000 + second;
}

/* Declared as ints on this side, to see the upper bits. */
Test(backend_calls, extends_narrow_integers_and_does_not_count_on_it)
{
    void *library = text_load("define i32 @pass(ptr %f, i8 signext %x, i8 %y) {\n"
                              "  %r = call i32 %f(i8 signext %x, i8 %y)\n"
                              "  ret i32 %r\n"
                              "}\n"
                              "define signext i16 @narrow(i16 signext %x) {\n"
                              "  ret i16 %x\n"
                              "}\n");
    cr_assert_eq(FUNCTION(library, "pass", int, int (*)(int, int), int, int)(join, 0x12ff, 0x34ff),
                 join(-1, 255));
    cr_assert_eq(FUNCTION(library, "narrow", int, int)(0x1fffe), -2);
}

Test(backend_calls, recurses_on_wide_integers)
{
    void *library = text_load("define i128 @factorial(i128 %n) {\n"
                              "  %done = icmp eq i128 %n, 0\n"
                              "  br i1 %done, label %one, label %more\n"
                              "one:\n"
                              "  ret i128 1\n"
                              "more:\n"
                              "  %less = sub i128 %n, 1\n"
                              "  %rest = call i128 @factorial(i128 %less)\n"
                              "  %r = mul i128 %rest, %n\n"
                              "  ret i128 %r\n"
                              "}\n");
    IrBits want = 1;
    for (unsigned i = 1; i <= 30; i++)
        want *= i;
    cr_assert(FUNCTION(library, "factorial", IrBits, IrBits)(30) == want);
}
