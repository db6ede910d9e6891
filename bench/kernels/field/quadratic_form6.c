// Generated polynomials: every product of two of six variables.
// check: fp=reassoc x.len=6 c.len=36

double quadratic_form6(const double *c, const double *x)
{
    double value = 0;
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            value += c[6 * i + j] * x[i] * x[j];
    return value;
}
