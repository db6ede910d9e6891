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

/* Its copies point into themselves, so they cannot be moved. */
typedef struct {
    _Alignas(64) long cells[2];
    long *cell, faults;
} Boxed;

static void start_boxed(Boxed *own)
{
    *own = (Boxed){.cell = &own->cells[1]};
}

static void merge_boxed(Boxed *out, const Boxed *in)
{
    *out->cell += *in->cell;
    out->faults += in->faults + (in->cell != &in->cells[1]) + (out->cell != &out->cells[1]);
    volatile uintptr_t address = (uintptr_t)in;
    out->faults += address % _Alignof(Boxed) != 0;
}

OMP(declare reduction(boxed : Boxed : merge_boxed(&omp_out, &omp_in))
    initializer(omp_priv = {.cell = &omp_priv.cells[1]}))
OMP(declare reduction(called : Boxed : merge_boxed(&omp_out, &omp_in))
    initializer(start_boxed(&omp_priv)))

static void self_pointers(long n)
{
    Boxed one, two[2];
    float before = 0;
    start_boxed(&one), start_boxed(&two[0]), start_boxed(&two[1]);
    OMP(parallel for reduction(max : before) reduction(boxed : one) reduction(called : two))
    for (long i = 0; i < n; i++)
        *one.cell += ints[i], *two[i & 1].cell += i, before = 1;
    OMP(parallel num_threads(3) reduction(boxed : one))
    {
        one.faults += one.cell != &one.cells[1];
        ++*one.cell;
        OMP(for reduction(called : two) schedule(dynamic, 9))
        for (long i = 0; i < n; i++)
            *two[1].cell += ints[i];
    }
    SHOW(one.cells[1]), SHOW(two[0].cells[1]), SHOW(two[1].cells[1]);
    SHOW(one.faults + two[0].faults + two[1].faults);
}

void run(long n)
{
    self_pointers(n);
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
