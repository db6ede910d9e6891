/* Which lanes reach the C library. The kernels are built as objects and linked with a libm of the
 * test's own, which counts its calls. */
#include "support/shell.h"

#include <criterion/criterion.h>

TestSuite(cold_path, .init = sandbox_enter);

static const char kernels[] = "#include <math.h>\n"
                              "float waves(const float *x, int n) {\n"
                              "    float s = 0;\n"
                              "    for (int i = 0; i < n; i++)\n"
                              "        if (x[i] < 1e20f) s += sinf(x[i]);\n"
                              "    return s;\n"
                              "}\n"
                              "float powers(const float *x, int n) {\n"
                              "    float s = 0;\n"
                              "    for (int i = 0; i < n; i++)\n"
                              "        if (x[i] != -1) s += powf(x[i] - 1, x[i]);\n"
                              "    return s;\n"
                              "}\n"
                              "float gammas(const float *x, int n) {\n"
                              "    float s = 0;\n"
                              "    for (int i = 0; i < n; i++)\n"
                              "        if (x[i] > 2) s += tgammaf(x[i]);\n"
                              "    return s;\n"
                              "}\n";

/* A partial step loads zeros, for which `powers` has a negative base. */
static const char host[] =
    "#include <stdio.h>\n"
    "static int calls;\n"
    "float sinf(float x) { return calls++, x; }\n"
    "float powf(float x, float y) { return calls++, x + y; }\n"
    "float tgammaf(float x) { return calls++, x; }\n"
    "float waves(const float *, int), powers(const float *, int), gammas(const float *, int);\n"
    "static void count(float (*kernel)(const float *, int), float off, float rare) {\n"
    "    float x[203];\n"
    "    for (int i = 0; i < 203; i++) x[i] = i % 50 == 7 ? rare : i % 3 ? 1.5f : off;\n"
    "    calls = 0;\n"
    "    kernel(x, 203);\n"
    "    printf(\"%d \", calls);\n"
    "}\n"
    "int main(void) {\n"
    "    count(waves, 1e30f, 2);\n"
    "    count(waves, 1e30f, 1e10f);\n"
    "    count(powers, -1, 1);\n"
    "    count(powers, -1, -3);\n"
    "    count(gammas, 1, 3);\n"
    "}\n";

Test(cold_path, is_taken_only_by_rare_lanes_that_are_on)
{
    skip_if_emulated();
    text_write("kernels.c", kernels);
    text_write("host.c", host);
    const char *counts = shell_output("foldjit build --fp=fast --width=128 --require-vector "
                                      "kernels.c -o kernels.o && "
                                      "cc -fno-builtin host.c kernels.o -o host && ./host");
    cr_assert_str_eq(counts, "0 4 0 4 4 ");
}
