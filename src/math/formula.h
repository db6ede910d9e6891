/* Approximations in plain IR, each written once for floats and doubles and for any number of lanes.
 *
 * A lane's result depends on that lane alone, and is the same at every width. A search that works
 * a value out again relies on that, and so does the promise that alignment changes no bits. */
#ifndef MATH_FORMULA_H
#define MATH_FORMULA_H

#include "math/internal.h"

typedef struct {
    IrBuilder b;
    const Target *target;
    Library *library; /* NULL in a rehearsal */
    IrType type, ints;
    bool is_double, fuses;
    unsigned fraction_bits;
    int bias; /* of the exponent */
} Formula;

enum { MOST_LANES = 64 };

typedef enum {
    NUMBERS_EXP,
    NUMBERS_LOG,
    NUMBERS_POW,
    NUMBERS_SIN_WIDE,
    NUMBERS_SIN,
    NUMBERS_COS,
    NUMBERS_ERF,
    NUMBERS_ATAN,
    NUMBERS_ASIN,
    NUMBERS_TAN,
    NUMBERS_GAMMA,
    NUMBERS_STIRLING,
    NUMBERS_EXP_SHORT, /* this and the next two are only for doubles */
    NUMBERS_EIGHTHS,
    NUMBERS_LOG2_SHORT,
    NUMBERS_LN2,
    NUMBERS_THIRD,
    NUMBERS_PI,
    NUMBERS_PI_SHORT,
    NUMBERS_COUNT
} NumbersName;

typedef struct {
    const double *items;
    unsigned count;
} Numbers;

/* A number in twice the precision. */
typedef struct {
    IrValue *high, *low;
} Wide;

/* Builds before `value`, in its type. */
Formula formula_before(IrValue *value, const Target *target, Library *library);
/* The same place, for as many lanes of another type. */
Formula formula_in(const Formula *f, IrType element);
/* A row of coefficients.def. */
Numbers formula_numbers(const Formula *f, NumbersName name);
/* Whether `op` is one instruction. It is none on scalars. */
bool formula_has(const Formula *f, IrOp op);

static inline IrValue *number(Formula *f, double value)
{
    return ir_const_float(f->b.function, f->type, value);
}

static inline IrValue *plus(Formula *f, IrValue *x, IrValue *y)
{
    return ir_binary(&f->b, IR_FADD, x, y);
}

static inline IrValue *minus(Formula *f, IrValue *x, IrValue *y)
{
    return ir_binary(&f->b, IR_FSUB, x, y);
}

static inline IrValue *times(Formula *f, IrValue *x, IrValue *y)
{
    return ir_binary(&f->b, IR_FMUL, x, y);
}

static inline IrValue *over(Formula *f, IrValue *x, IrValue *y)
{
    return ir_binary(&f->b, IR_FDIV, x, y);
}

static inline IrValue *magnitude(Formula *f, IrValue *x)
{
    return ir_unary(&f->b, IR_FABS, x);
}

static inline IrValue *to_bits(Formula *f, IrValue *x)
{
    return ir_cast(&f->b, IR_BITCAST, f->ints, x);
}

static inline IrValue *from_bits(Formula *f, IrValue *x)
{
    return ir_cast(&f->b, IR_BITCAST, f->type, x);
}

static inline IrValue *holds(Formula *f, IrValue *x, IrPredicate predicate, double y)
{
    return ir_compare(&f->b, predicate, x, number(f, y));
}

/* x * y + z, fused if the target can. */
IrValue *formula_mad(Formula *f, IrValue *x, IrValue *y, IrValue *z);
IrValue *formula_polynomial(Formula *f, NumbersName name, IrValue *x);
/* A NaN stays one. */
IrValue *formula_clamp(Formula *f, IrValue *x, double least, double most);
/* The lanes in which `x` is less than `least` although `size` is not 0. */
IrValue *formula_is_tiny(Formula *f, IrValue *x, IrValue *size, double least);
/* `x` with its sign flipped where the top bit of the integers `flips` is set. */
IrValue *formula_flip(Formula *f, IrValue *x, IrValue *flips);

/* The whole number nearest to x * scale. */
typedef struct {
    IrValue *value;
    IrValue *bits; /* the low ones are those of the number plus `offset` */
} Whole;

Whole formula_round(Formula *f, IrValue *x, double scale, int offset);
/* x - n * scale * (the sum of the row), taking one part after another. */
IrValue *formula_reduce(Formula *f, IrValue *x, IrValue *n, NumbersName name, double scale);

/* Both are exact, or all but. In a sum, `x` is zero or has no smaller an exponent than `y`. */
Wide formula_wide_sum(Formula *f, IrValue *x, IrValue *y);
Wide formula_wide_product(Formula *f, IrValue *x, IrValue *y);

/* A cold block, which runs if any lane of a mask is on. */
typedef struct {
    IrBlock *from, *join;
    IrValue *resume;
} Detour;

/* Moves the builder to that block. A rehearsal gets only the test, and false. */
bool formula_detour(Formula *f, IrValue *mask, Detour *detour);
/* Moves it back, and makes each of `values` the same one of `instead` where the detour was taken.
 */
void formula_rejoin(Formula *f, const Detour *detour, IrValue **values, IrValue *const *instead,
                    unsigned count);
/* Has the C library do the `rare` lanes again: `results[i]` is `ops[i]` of the operands. */
void formula_mend(Formula *f, IrValue *rare, IrValue *const *operands, const IrOp *ops,
                  IrValue **results, unsigned count);

/* `in` has the operands. */
typedef IrValue *Approximation(Formula *f, IrValue *const *in);

/* exponential.c */
Approximation formula_exp, formula_exp2, formula_expm1, formula_tanh, formula_erf;
Approximation formula_exp10, formula_sinh, formula_cosh;
/* base^x, for a finite base above 0 that is not 1. */
IrValue *formula_power_of(Formula *f, long double base, IrValue *x);
/* 2^(r + n), for a whole n. With a NaN, so is the result. */
IrValue *formula_scaled_exp2(Formula *f, IrValue *r, IrValue *n);
/* exp(x.high + x.low), where the low part is far below 1 and may be NULL. */
IrValue *formula_wide_exp(Formula *f, Wide x);

/* logarithm.c */
Approximation formula_log, formula_log2, formula_log10, formula_log1p, formula_pow;

/* root.c. The first is in[0] / sqrt(in[1]), where the target has an estimate. */
Approximation formula_over_root;
Approximation formula_hypot;

/* inverse.c */
Approximation formula_atan, formula_atan2, formula_asin, formula_acos;

/* gamma.c */
Approximation formula_lgamma;

/* trigonometric.c */
Approximation formula_sin, formula_cos, formula_tan, formula_fmod, formula_remainder;
/* The sine and then the cosine, for less work than the two apart. Their bits may differ from those.
 */
void formula_sincos(Formula *f, IrValue *x, IrValue *results[2]);

#endif
