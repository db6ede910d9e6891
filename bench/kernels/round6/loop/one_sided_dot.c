// Dot product of bounds with the positive part (side 1), the negative part (side -1) or all of a step.
// check: fp=reassoc bound=-1:1 step=-1:1 side=1
#define LARGER(a, b) (((a) > (b)) ? (a) : (b))
#define SMALLER(a, b) (((a) < (b)) ? (a) : (b))

static double whole_dot(const double *u, const double *v, long long count)
{
    double total = 0.0;
    long long k;

    for (k = 0; k < count; k++) {
        total += u[k] * v[k];
    }
    return total;
}

double one_sided_dot(const double *bound, const double *step, long long n, long long side)
{
    double total = 0.0;
    long long k;

    if (side == 1) {
        for (k = 0; k < n; k++) {
            total += bound[k] * LARGER(step[k], 0.);
        }
    } else if (side == -1) {
        for (k = 0; k < n; k++) {
            total += bound[k] * SMALLER(step[k], 0.);
        }
    } else {
        total = whole_dot(bound, step, n);
    }
    return total;
}
