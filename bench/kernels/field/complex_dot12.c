// Signal processing: both parts of a complex dot product.
// check: fp=reassoc len=24 out.len=2

void complex_dot12(const double *a, const double *b, double *out)
{
    double re = 0, im = 0;
    for (int i = 0; i < 24; i += 2) {
        re += a[i] * b[i] - a[i + 1] * b[i + 1];
        im += a[i] * b[i + 1] + a[i + 1] * b[i];
    }
    out[0] = re;
    out[1] = im;
}
