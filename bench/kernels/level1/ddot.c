// check: fp=reassoc incx=1 incy=1 openblas=cblas_ddot numpy=x.dot(y)

double ddot(int n, const double *x, int incx, const double *y, int incy)
{
    double sum = 0;
    for (long i = 0; i < n; i++)
        sum += x[i * incx] * y[i * incy];
    return sum;
}
