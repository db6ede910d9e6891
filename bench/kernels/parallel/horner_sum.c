// Bound by arithmetic, not by memory.
// check: fp=reassoc scale=20 sizes=1000,3000000
double horner_sum(const double *x, long n)
{
    double s = 0;
#pragma omp parallel for reduction(+ : s)
    for (long i = 0; i < n; i++) {
        double y = 1;
        for (int k = 1; k <= 24; k++)
            y = y * x[i] + 1.0 / k;
        s += y;
    }
    return s;
}
