// Evaluates the logarithmic barrier of slacks and multipliers, which is infinite outside the positive orthant.
// check: fp=reassoc slack=0.01:10 dual=0.01:10 scale=10 sizes=30,500,10000
#include <math.h>

typedef double flt;
typedef long idx;

double orthant_log_barrier(double *slack, double *dual, long n)
{
    flt wall = 0.0;
    idx j;

    for (j = 0; j < n; j++)
        wall -= (slack[j] <= 0 || dual[j] <= 0) ? -INFINITY : (log(slack[j]) + log(dual[j]));
    return wall;
}
