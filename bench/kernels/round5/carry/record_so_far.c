// Running maximum of a series; a NaN passes into every later result.
// check: series=-100:100
#include <math.h>

#define MISSING(v) (isnan(v) != 0)

void record_so_far(const double *series, double *best, int n)
{
    double record = -INFINITY;
    int t;
    for (t = 0; t < n; t++) {
        if (MISSING(series[t]) || MISSING(record))
            record = record + series[t];
        else
            record = (record > series[t]) ? record : series[t];
        best[t] = record;
    }
}
