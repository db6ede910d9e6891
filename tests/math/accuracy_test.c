/* A sample of what `make check-accuracy` measures, on each target that this machine runs. */
#include "differential/compilers.h"
#include "math/ulps.h"
#include "support/jit.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE = 12000, EMULATED_SAMPLE = 2000, COMPARED = 1021 };

/* Each function in each type, alone and with its partner. */
typedef struct {
    const MathFunction *function;
    bool is_double, with_partner;
} Variant;

static bool variant_number(unsigned number, Variant *variant)
{
    *variant = (Variant){&math_functions[number / 4], number & 1, number & 2};
    return !variant->with_partner || variant->function->partner;
}

static fj_module *compile_all(const char *options)
{
    const char *source = "";
    Variant v;
    for (unsigned i = 0; i < 4 * math_function_count; i++)
        if (variant_number(i, &v)) {
            char *own = ulps_source(v.function, v.is_double, v.with_partner);
            source = text_format("%s%s", source, own);
            free(own);
        }
    return jit_compile(NULL, source, text_format("--fp=fast %s", options));
}

static MathKernel *kernel_of(const fj_module *module, Variant v)
{
    char *name = ulps_kernel_name(v.function, v.is_double, v.with_partner);
    MathKernel *kernel = (MathKernel *)jit_function(module, name);
    free(name);
    return kernel;
}

static void assert_within_limit(Variant v, Worst worst, const char *target)
{
    cr_assert(worst.ulps <= v.function->limit, "%s%s(%a, %a) gives %a on %s: %g ulps",
              v.function->name, v.is_double ? "" : "f", worst.x, worst.y, worst.got, target,
              worst.ulps);
}

static void measure_each_target(Workspace *workspace, void *unused)
{
    (void)unused;
    Level levels[MAX_LEVELS];
    fj_module *modules[MAX_LEVELS];
    unsigned count = levels_here(&workspace->arena, levels);
    /* Native has the math of the level before it. */
    count -= count > 1;
    for (unsigned i = 0; i < count; i++)
        modules[i] = compile_all(text_format("--target=%s --width=%u --accumulators=1",
                                             levels[i].name, levels[i].widest));
    Variant v;
    for (unsigned number = 0; number < 4 * math_function_count; number++) {
        if (!variant_number(number, &v))
            continue;
        Entrant entrants[MAX_LEVELS] = {0};
        for (unsigned i = 0; i < count; i++)
            entrants[i].kernel = kernel_of(modules[i], v);
        ulps_try_chosen(v.function, v.is_double, is_emulated() ? EMULATED_SAMPLE : SAMPLE, entrants,
                        count);
        for (unsigned i = 0; i < count; i++)
            assert_within_limit(v, entrants[i].worst, levels[i].name);
    }
    for (unsigned i = 0; i < count; i++)
        fj_module_free(modules[i]);
}

Test(math, is_within_its_limits_on_every_target)
{
    workspace_run(workspace_new(), measure_each_target, NULL);
}

/* Its kernel also puts in `other` the result for x[0], worked out as a scalar. */
static void assert_scalars_agree(Variant v, MathKernel *kernel)
{
    static double x[COMPARED], y[COMPARED], lanes[COMPARED];
    Type type = v.is_double ? F64 : F32;
    double scalar = 0;
    for (unsigned i = 0; i < COMPARED; i++) {
        double in[2];
        inputs_choose(v.function, v.is_double, i, &in[0], &in[1]);
        element_write(type, x, i, ir_float_bits(type_info[type].ir, in[0]));
        element_write(type, y, i, ir_float_bits(type_info[type].ir, in[1]));
    }
    kernel(lanes, &scalar, x, y, COMPARED);
    for (size_t i = 0; i < COMPARED; i++) {
        kernel(NULL, &scalar, (char *)x + i * type_size(type), (char *)y + i * type_size(type), 0);
        cr_assert(element_matches(&(Kernel){0}, type, element_read(type, lanes, (ptrdiff_t)i),
                                  element_read(type, &scalar, 0)),
                  "%s of %s differs on input %zu", v.function->name, type_info[type].name, i);
    }
}

Test(math, gives_a_scalar_the_bits_of_a_lane_in_the_same_function)
{
    fj_module *module = compile_all("--accumulators=1 -DALSO_SCALAR");
    Variant v;
    for (unsigned number = 0; number < 4 * math_function_count; number++)
        if (variant_number(number, &v) && !v.with_partner)
            assert_scalars_agree(v, kernel_of(module, v));
    fj_module_free(module);
}

Test(math, keeps_a_constant_power_within_the_limit_of_pow)
{
    static const double exponents[] = {0,    1,   -1,   2,   -2,   0.5,  -0.5,  1.5,
                                       -1.5, 2.5, -2.5, 3.5, 0.25, 0.75, -0.25, 1.25,
                                       3,    -3,  5,    6,   -7,   64,   101,   0x1p40};
    const MathFunction *power = math_functions;
    while (strcmp(power->name, "pow") != 0)
        power++;
    const char *source = "#include <math.h>\n";
    for (unsigned i = 0; i < 2 * COUNT_OF(exponents); i++)
        source = text_format("%svoid power_%u(%s *out, void *other, const %s *x, void *y, long n)\n"
                             "{ for (long i = 0; i < n; i++) out[i] = pow%s(x[i], %a); }\n",
                             source, i, i % 2 ? "double" : "float", i % 2 ? "double" : "float",
                             i % 2 ? "" : "f", exponents[i / 2]);
    fj_module *module = jit_compile(NULL, source, "--fp=fast --width=128 --accumulators=1");
    for (unsigned i = 0; i < 2 * COUNT_OF(exponents); i++) {
        MathFunction fixed = *power;
        fixed.second = &exponents[i / 2];
        Entrant entrant = {.kernel =
                               (MathKernel *)jit_function(module, text_format("power_%u", i))};
        ulps_try_chosen(&fixed, i % 2, is_emulated() ? EMULATED_SAMPLE : SAMPLE, &entrant, 1);
        assert_within_limit((Variant){power, i % 2, false}, entrant.worst, "native");
    }
    fj_module_free(module);
}

static double fixed_base;

static double power_of_base(double y)
{
    return pow(fixed_base, y);
}

static long double long_power_of_base(long double y)
{
    return powl(fixed_base, y);
}

/* Half of the kernels have the base as a constant, and half load it before their loop. */
Test(math, keeps_a_power_of_one_base_within_the_limit_of_pow)
{
    static const double bases[] = {10, 0.5, 0.96875, 1 + 0x1p-20, 0x1.8p100};
    const char *source = "#include <math.h>\n";
    for (unsigned i = 0; i < 4 * COUNT_OF(bases); i++) {
        const char *type = i % 2 ? "double" : "float";
        source = text_format("%svoid power_%u(%s *out, void *other, const %s *x, void *y, long n)\n"
                             "{ %s %s own = %a; %s base = own;\n"
                             "for (long i = 0; i < n; i++) out[i] = pow%s(base, x[i]); }\n",
                             source, i, type, type, i & 2 ? "volatile" : "", type, bases[i / 4],
                             type, i % 2 ? "" : "f");
    }
    fj_module *module = jit_compile(NULL, source, "--fp=fast --width=128 --accumulators=1");
    MathFunction power = {"pow", 4,    true, -2000, 2000, power_of_base, NULL, long_power_of_base,
                          NULL,  NULL, NULL};
    for (unsigned i = 0; i < 4 * COUNT_OF(bases); i++) {
        Entrant entrant = {.kernel =
                               (MathKernel *)jit_function(module, text_format("power_%u", i))};
        fixed_base = bases[i / 4];
        ulps_try_chosen(&power, i % 2, EMULATED_SAMPLE, &entrant, 1);
        assert_within_limit((Variant){&power, i % 2, false}, entrant.worst, "native");
    }
    fj_module_free(module);
}

static void one_ulp_off(void *out, void *other, const void *x, const void *y, size_t n)
{
    (void)other;
    (void)y;
    for (size_t i = 0; i < n; i++) {
        float argument = ((const float *)x)[i], right = (float)exp((double)argument);
        ((float *)out)[i] = argument > 1 && argument < 2 ? nextafterf(right, 0) : right;
    }
}

Test(math, measures_a_known_error)
{
    Entrant entrant = {.kernel = one_ulp_off};
    ulps_try_chosen(&math_functions[0], false, SAMPLE, &entrant, 1);
    cr_assert(entrant.worst.ulps > 1.4 && entrant.worst.ulps <= 1.5, "%g", entrant.worst.ulps);
}
