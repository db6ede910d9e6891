/* Measures the functions of math.h under --fp=fast against the C library's in a wider type. */
#ifndef MATH_ULPS_H
#define MATH_ULPS_H

#include "differential/random.h"

#include <foldjit.h>

typedef struct {
    const char *name; /* for doubles */
    double limit;     /* in ulps */
    bool is_inline;
    double least, most; /* where its first argument is of most interest */
    double (*for_floats)(double), (*for_two_floats)(double, double);
    long double (*for_doubles)(long double), (*for_two_doubles)(long double, long double);
    const char *partner;  /* changes its code by being called on the same argument; or NULL */
    const double *second; /* the second argument, if that is fixed */
} MathFunction;

extern const MathFunction math_functions[];
extern const unsigned math_function_count;

/* inputs.c: the arguments that C has rules for, which come first, and then ever more that are
 * drawn from where approximations go wrong. They are exact in the type. */
void inputs_choose(const MathFunction *function, bool is_double, uint64_t index, double *x,
                   double *y);

typedef struct {
    double ulps; /* infinite for a wrong NaN, sign or special value */
    double x, y, got;
} Worst;

/* out[i] = f(x[i], y[i]). With a partner, `other` gets that one's results. */
typedef void MathKernel(void *out, void *other, const void *x, const void *y, size_t n);

/* One build of a function, and the worst that it has done. */
typedef struct {
    MathKernel *kernel;
    Worst worst;
} Entrant;

/* The C of that kernel, and its name. The caller frees both. */
char *ulps_source(const MathFunction *function, bool is_double, bool with_partner);
char *ulps_kernel_name(const MathFunction *function, bool is_double, bool with_partner);

/* Both run all the entrants against one pass of the reference. */
void ulps_try_chosen(const MathFunction *function, bool is_double, uint64_t count,
                     Entrant *entrants, unsigned entrant_count);
void ulps_try_every_float(const MathFunction *function, Entrant *entrants, unsigned entrant_count);

#endif
