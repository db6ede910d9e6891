// check: fp=reassoc incx=1 openblas=cblas_dsum numpy=x.sum()

double dsum(int n, const double *x, int incx)
{
    double sum = 0;
    for (long i = 0; i < n; i++)
        sum += x[i * incx];
    return sum;
}
