/* Arguments for the functions that cannot be tried on all. */
#include "math/ulps.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    Random random;
    const MathFunction *function;
    bool is_double;
} Chooser;

static double between(Chooser *c, double least, double most)
{
    return least + (most - least) * ldexp((double)(random_bits(&c->random) >> 11), -53);
}

static double either_sign(Chooser *c, double x)
{
    return random_one_in(&c->random, 2) ? x : -x;
}

static double any_bits(Chooser *c)
{
    union {
        uint64_t bits;
        float single;
        double twice;
    } number = {random_bits(&c->random)};
    double x = c->is_double ? number.twice : number.single;
    return isnan(x) ? NAN : x; /* C has no rules for a signalling one */
}

/* Any size from 2^least to 2^most is as likely as any other. */
static double any_size(Chooser *c, double least, double most)
{
    return either_sign(c, exp2(between(c, least, most)));
}

static double digits(const Chooser *c)
{
    return c->is_double ? DBL_MANT_DIG : FLT_MANT_DIG;
}

static double beside(Chooser *c, double x)
{
    return x + x * any_size(c, -digits(c) - 3, -2);
}

static double first_argument(Chooser *c)
{
    const MathFunction *f = c->function;
    switch (random_below(&c->random, 8)) {
    case 0:
        return any_bits(c);
    case 1:
        return any_size(c, -digits(c) - 4, 25);
    case 2:
        return between(c, -2, 2);
    case 3: /* where a logarithm is small, or changes its octave */
        return beside(c, RANDOM_OF(&c->random, double, -1, -0.25, 0.5, 0.75, 1, 1, 1.5));
    case 4: /* where the reduction cancels, or changes its multiple */
        return beside(c, round(any_size(c, 0, 24)) * M_PI_4);
    case 5:
        return beside(c, round(between(c, f->least, f->most) * 2 / M_LN2) * M_LN2 / 2);
    default: /* a float's range ends far sooner */
        return between(c, f->least, f->most) / (random_one_in(&c->random, 2) ? 1 : 7);
    }
}

/* Mostly an exponent whose power is anywhere in range: the largest magnify errors most. */
static double second_argument(Chooser *c, double x)
{
    double octaves = c->is_double ? 1080 : 152, y = between(c, -octaves, octaves) / log2(fabs(x));
    if (strcmp(c->function->name, "pow") != 0 || random_one_in(&c->random, 4))
        return first_argument(c);
    return x < 0 ? round(y) : y;
}

void inputs_choose(const MathFunction *function, bool is_double, uint64_t index, double *x,
                   double *y)
{
    const double specials[] = {0,
                               1,
                               0.5,
                               2,
                               3,
                               INFINITY,
                               NAN,
                               is_double ? DBL_TRUE_MIN : FLT_TRUE_MIN,
                               is_double ? DBL_MIN : FLT_MIN,
                               is_double ? DBL_MAX : FLT_MAX};
    const uint64_t count = 2 * COUNT_OF(specials);
    Chooser c = {{index * 0x2545f4914f6cdd1d}, function, is_double};
    if (index < count * count) {
        *x = specials[index % count / 2] * (index % 2 ? -1 : 1);
        *y = specials[index / count / 2] * (index / count % 2 ? -1 : 1);
    } else {
        *x = first_argument(&c);
        *x = is_double ? *x : (float)*x;
        *y = function->for_two_floats ? second_argument(&c, *x) : 0;
    }
    *y = function->second ? *function->second : is_double ? *y : (float)*y;
}
