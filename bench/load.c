/* Loads memory and does nothing with it. The benchmark compiles this at run time, for several
 * widths of vector and numbers of streams. */
#ifndef WIDTH
#define WIDTH 16
#define STREAMS 1
#endif

enum { LOADS_PER_TURN = 8, RUN = LOADS_PER_TURN / STREAMS };

typedef long Vector __attribute__((vector_size(WIDTH)));

/* `a` has `n` longs and starts a cache line. */
void load(const volatile Vector *a, long n)
{
    long stream = n * (long)sizeof(long) / WIDTH / STREAMS;
    for (long i = 0; i + RUN <= stream; i += RUN) {
#pragma GCC unroll 8
        for (int k = 0; k < LOADS_PER_TURN; k++) {
            Vector loaded = a[k / RUN * stream + i + k % RUN];
            (void)loaded;
        }
    }
}
