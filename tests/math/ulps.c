#include "math/ulps.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No multiple of a vector, so that partial steps are measured too. */
enum { BATCH = 2045 };

typedef union {
    float floats[BATCH];
    double doubles[BATCH];
} Row;

char *ulps_kernel_name(const MathFunction *function, bool is_double, bool with_partner)
{
    char *name = NULL;
    if (asprintf(&name, "each_%s%s%s", function->name, is_double ? "" : "f",
                 with_partner ? "_paired" : "") < 0)
        abort();
    return name;
}

char *ulps_source(const MathFunction *function, bool is_double, bool with_partner)
{
    const char *type = is_double ? "double" : "float", *suffix = is_double ? "" : "f";
    char *source = NULL, *name = ulps_kernel_name(function, is_double, with_partner);
    if (asprintf(&source,
                 "#include <math.h>\n"
                 "#define rsqrt(x) (1 / sqrt(x))\n"
                 "#define rsqrtf(x) (1 / sqrtf(x))\n"
                 "#define T %s\n"
                 "#define F(i) %s%s(x[i]%s)\n"
                 "void %s(T *restrict out, T *restrict other, const T *x, const T *y, long n) {\n"
                 "    for (long i = 0; i < n; i++) {\n"
                 "        out[i] = F(i);\n"
                 "        %s %s%s(x[i]);\n"
                 "    }\n"
                 "#ifdef ALSO_SCALAR\n"
                 "    other[0] = F(0);\n"
                 "#endif\n"
                 "}\n"
                 "#undef F\n"
                 "#undef T\n",
                 type, function->name, suffix, function->for_two_floats ? ", y[i]" : "", name,
                 with_partner ? "other[i] =" : "//", with_partner ? function->partner : "",
                 suffix) < 0)
        abort();
    free(name);
    return source;
}

/* Infinity counts as the number after the greatest. */
static double ulps_between(long double got, long double wanted, bool is_double)
{
    int digits = is_double ? DBL_MANT_DIG : FLT_MANT_DIG;
    int least = is_double ? DBL_MIN_EXP : FLT_MIN_EXP, most = is_double ? DBL_MAX_EXP : FLT_MAX_EXP;
    if (isnan(got) || isnan(wanted))
        return isnan(got) && isnan(wanted) ? 0 : INFINITY;
    if (!signbit(got) != !signbit(wanted))
        return INFINITY;
    long double end = ldexpl(1, most);
    got = fminl(fabsl(got), end);
    wanted = fminl(fabsl(wanted), end);
    int exponent = wanted == 0 ? least : ilogbl(wanted) + 1;
    exponent = exponent < least ? least : exponent > most ? most : exponent;
    return (double)ldexpl(fabsl(got - wanted), digits - exponent);
}

/* C leaves no room for error there, where the result can be represented. */
static bool is_special(const MathFunction *function, double x, double y)
{
    return x == 0 || !isfinite(x) || (x == 1 && function->is_inline) ||
           (function->for_two_floats && (y == 0 || !isfinite(y)));
}

static void judge(const MathFunction *function, bool is_double, Worst result, long double wanted,
                  Worst *worst)
{
    result.ulps = ulps_between(result.got, wanted, is_double);
    bool is_whole = wanted == 0 || fabsl(wanted) == 1 || isinf(wanted);
    if (result.ulps > 0 && is_whole && is_special(function, result.x, result.y))
        result.ulps = INFINITY;
    if (result.ulps > worst->ulps)
        *worst = result;
}

static long double reference(const MathFunction *f, bool is_double, double x, double y)
{
    if (f->for_two_floats)
        return is_double ? f->for_two_doubles(x, y) : f->for_two_floats(x, y);
    return is_double ? f->for_doubles(x) : f->for_floats(x);
}

/* A quick test, in doubles, that spares nearly every result the exact one. */
static bool is_surely_within(double got, long double wanted, double epsilon, double ulps)
{
    union {
        double value;
        uint64_t bits;
    } octave = {(double)wanted};
    octave.bits = (octave.bits - 1) & 0x7ffULL << 52;
    return fabs((double)(got - wanted)) < octave.value * epsilon * ulps && isfinite(octave.value) &&
           fabs(got) != 1;
}

void ulps_try_chosen(const MathFunction *function, bool is_double, uint64_t count,
                     Entrant *entrants, unsigned entrant_count)
{
    static Row x, y, out, other;
    static double xs[BATCH], ys[BATCH];
    static long double wanted[BATCH];
    for (uint64_t first = 0; first < count; first += BATCH) {
        for (unsigned i = 0; i < BATCH; i++) {
            inputs_choose(function, is_double, first + i, &xs[i], &ys[i]);
            wanted[i] = reference(function, is_double, xs[i], ys[i]);
            if (is_double) {
                x.doubles[i] = xs[i];
                y.doubles[i] = ys[i];
            } else {
                x.floats[i] = (float)xs[i];
                y.floats[i] = (float)ys[i];
            }
        }
        for (Entrant *e = entrants; e < entrants + entrant_count; e++) {
            e->kernel(&out, &other, &x, &y, BATCH);
            for (unsigned i = 0; i < BATCH; i++) {
                Worst result = {0, xs[i], ys[i], is_double ? out.doubles[i] : out.floats[i]};
                double rounded = is_double ? (double)wanted[i] : (float)wanted[i];
                bool is_same = result.got == rounded && !signbit(result.got) == !signbit(rounded);
                if (first == 0 ||
                    !(is_same ||
                      is_surely_within(result.got, wanted[i], is_double ? DBL_EPSILON : FLT_EPSILON,
                                       e->worst.ulps)))
                    judge(function, is_double, result, wanted[i], &e->worst);
            }
        }
    }
}

/* Whether any result is neither the nearest float nor surely better than the worst so far. It has
 * no branch, so that it is vectorised. */
static bool needs_judging(const float *got, const double *wanted, const double *ulp, double worst)
{
    int64_t needs = 0;
    for (unsigned i = 0; i < BATCH; i++) {
        bool is_near = fabs(got[i] - wanted[i]) < ulp[i] * worst;
        bool is_same =
            (got[i] == (float)wanted[i]) | ((got[i] != got[i]) & (wanted[i] != wanted[i]));
        needs |= !(is_near | is_same);
    }
    return needs || !signbit(got[0]) != !signbit(wanted[0]);
}

/* Over long stretches a function is flat or has no value. None leaves such a stretch and comes back
 * within one batch, so its two ends tell. */
static void fill_references(const MathFunction *function, const float *x, double *wanted)
{
    double first = function->for_floats(x[0]), last = function->for_floats(x[BATCH - 1]);
    bool is_flat = (first == last && !function->partner) || (isnan(first) && isnan(last));
    is_flat &= !signbit(x[0]) == !signbit(x[BATCH - 1]);
    for (unsigned i = 0; i < BATCH; i++)
        wanted[i] = is_flat ? first : function->for_floats(x[i]);
}

void ulps_try_every_float(const MathFunction *function, Entrant *entrants, unsigned entrant_count)
{
    static union {
        uint32_t bits[BATCH];
        float floats[BATCH];
    } x;
    static union {
        uint64_t bits[BATCH];
        double doubles[BATCH];
    } wanted, ulp;
    static float out[BATCH], other[BATCH];
    for (uint64_t first = 0; first <= UINT32_MAX; first += BATCH) {
        for (uint32_t i = 0; i < BATCH; i++)
            x.bits[i] = (uint32_t)first + i;
        fill_references(function, x.floats, wanted.doubles);
        for (unsigned i = 0; i < BATCH; i++) {
            ulp.bits[i] = wanted.bits[i] & 0x7ffULL << 52;
            ulp.doubles[i] = (ulp.doubles[i] > FLT_MIN ? ulp.doubles[i] : FLT_MIN) * FLT_EPSILON;
        }
        for (Entrant *e = entrants; e < entrants + entrant_count; e++) {
            e->kernel(out, other, x.floats, NULL, BATCH);
            bool look = needs_judging(out, wanted.doubles, ulp.doubles, e->worst.ulps);
            for (unsigned i = 0; look && i < BATCH; i++)
                if (!isnan(out[i]) || !isnan(wanted.doubles[i]))
                    judge(function, false, (Worst){0, x.floats[i], 0, out[i]}, wanted.doubles[i],
                          &e->worst);
        }
    }
}
