// Vector search: a distance with a guarded division.
// check: fp=reassoc
#include <math.h>

double canberra(const double *u, const double *v, int n)
{
    double d = 0;
    for (int i = 0; i < n; i++) {
        double scale = fabs(u[i]) + fabs(v[i]);
        if (scale > 0)
            d += fabs(u[i] - v[i]) / scale;
    }
    return d;
}
