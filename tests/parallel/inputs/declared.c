#include "test.h"

typedef struct {
    int value;
    long at;
} Best;

typedef struct {
    double re, im;
} Pair;

static void start_from(Best *own, const Best *original)
{
    *own = *original;
}

OMP(declare reduction(best : Best : omp_out = omp_in.value > omp_out.value ||
                      (omp_in.value == omp_out.value && omp_in.at < omp_out.at) ? omp_in : omp_out)
    initializer(start_from(&omp_priv, &omp_orig)))
OMP(declare reduction(+ : Pair : omp_out.re += omp_in.re, omp_out.im += omp_in.im))
OMP(declare reduction(mix : int, unsigned long : omp_out &= omp_in) initializer(omp_priv = -1))

void run(long n)
{
    Best best = {900, -1};
    Pair pairs[2] = {{1, 2}, {3, 4}};
    int narrow = 0x7ff;
    unsigned long wide = ~1UL;
    OMP(parallel for reduction(best : best) reduction(+ : pairs) reduction(mix : narrow, wide))
    for (long i = 0; i < n; i++) {
        if (ints[i] > best.value)
            best = (Best){ints[i], i};
        pairs[i & 1].re += ints[i];
        pairs[i & 1].im += 1;
        narrow &= ints[i] | 0x3c;
        wide &= ~(1UL << (i & 31));
    }
    SHOW(best.value), SHOW(best.at), SHOW(narrow), SHOW(wide);
    SHOW_REAL(pairs[0].re), SHOW_REAL(pairs[1].im);
    {
        OMP(declare reduction(mix : int : omp_out ^= omp_in) initializer(omp_priv = {0}))
        OMP(simd reduction(mix : narrow))
        for (long i = 0; i < n; i++)
            narrow ^= ints[i];
        SHOW(narrow);
    }
    OMP(parallel reduction(mix : narrow))
    narrow &= ~8;
    SHOW(narrow);
}
