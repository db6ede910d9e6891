// BLAS level 1, unrolled by five as in the reference.
// check: fp=reassoc

double ddot_unrolled(int n, const double *x, const double *y)
{
    double sum = 0;
    int m = n % 5;
    for (int i = 0; i < m; i++)
        sum += x[i] * y[i];
    for (int i = m; i < n; i += 5)
        sum += x[i] * y[i] + x[i + 1] * y[i + 1] + x[i + 2] * y[i + 2] + x[i + 3] * y[i + 3] +
               x[i + 4] * y[i + 4];
    return sum;
}
