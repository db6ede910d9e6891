// Euclidean distances between all pairs of n points, in condensed order.
// check: fp=reassoc dims=12 pts.len=12*n out.len=n*(n-1)/2 sizes=10,40,120
#include <math.h>
#include <stddef.h>

static inline double separation(const double *p, const double *q, ptrdiff_t dims)
{
    double acc = 0.0;
    for (ptrdiff_t k = 0; k < dims; k++) {
        double gap = p[k] - q[k];
        acc += gap * gap;
    }
    return sqrt(acc);
}

void pairwise_distances(const double *pts, double *out, ptrdiff_t n, ptrdiff_t dims)
{
    for (ptrdiff_t a = 0; a < n; a++)
        for (ptrdiff_t b = a + 1; b < n; b++, out++)
            *out = separation(pts + dims * a, pts + dims * b, dims);
}
