/* Float results that show how their terms were grouped. */
#include "test.h"

OMP(declare reduction(plus : float : omp_out += omp_in))

#define SUM(...)                                                                                   \
    {                                                                                              \
        float sum = 0.1f;                                                                          \
        OMP(__VA_ARGS__)                                                                           \
        for (long i = 0; i < n; i++)                                                               \
            sum += reals[i];                                                                       \
        SHOW_REAL(sum);                                                                            \
    }

void run(long n)
{
    SUM(parallel for reduction(+ : sum))
    SUM(parallel for reduction(plus : sum) schedule(dynamic, 3))
    SUM(parallel for simd reduction(+ : sum) schedule(static, 37))

    float shared = 0, tasks = 0, bins[3] = {0}, zero = -1;
    OMP(parallel)
    {
        OMP(for reduction(+ : shared, bins) reduction(max : zero) schedule(guided))
        for (long i = 0; i < n; i++) {
            float signed_zero = reals[i] * 0;
            shared += reals[i], bins[i % 3] += reals[i];
            zero = signed_zero > zero ? signed_zero : zero;
        }
        OMP(single)
        OMP(taskloop reduction(+ : tasks))
        for (long i = 0; i < n; i++)
            tasks += reals[i];
    }
    SHOW_REAL(shared), SHOW_REAL(tasks), SHOW_REAL(bins[2]), SHOW_REAL(zero);
}
