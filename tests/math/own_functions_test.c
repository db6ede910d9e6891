/* A function with a name from math.h is the C library's only if nobody else defines it. */
#include "support/jit.h"

#include <criterion/criterion.h>

#define KERNEL                                                                                     \
    "int check(void) {\n"                                                                          \
    "    static volatile int n = 40;\n"                                                            \
    "    float x[40], s = 0;\n"                                                                    \
    "    for (int i = 0; i < n; i++) x[i] = i;\n"                                                  \
    "    for (int i = 0, end = n; i < end; i++) s += expf(x[i]) + (float)exp(x[i] * 0.0f);\n"      \
    "    return s;\n"                                                                              \
    "}\n"

static float twice(float x)
{
    return 2 * x;
}

/* Twice the sum of 0 to 39, and forty times the library's exp(0), which must not become expf. */
enum { EXPECTED = 40 * 39 + 40 };

Test(math, leaves_a_function_of_the_host_alone)
{
    fj_engine *engine = fj_engine_new(NULL);
    cr_assert(fj_engine_define_function(engine, "expf", (fj_function)twice, NULL));
    fj_module *module = jit_compile(engine, "#include <math.h>\n" KERNEL, "--fp=fast");
    cr_assert(jit_call(module, "check") == EXPECTED);
    fj_module_free(module);
    fj_engine_free(engine);
}

Test(math, leaves_a_function_of_the_source_alone)
{
    fj_module *module = jit_compile(NULL,
                                    "double exp(double);\n"
                                    "__attribute__((noinline)) float expf(float x) {\n"
                                    "    return 2 * x;\n"
                                    "}\n" KERNEL,
                                    "--fp=fast");
    cr_assert(jit_call(module, "check") == EXPECTED);
    fj_module_free(module);
}
