// check: fp=reassoc incx=1 incy=1 openblas=cblas_sdot numpy=x.dot(y)

float sdot(int n, const float *x, int incx, const float *y, int incy)
{
    float sum = 0;
    for (long i = 0; i < n; i++)
        sum += x[i * incx] * y[i * incy];
    return sum;
}
