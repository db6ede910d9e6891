// Generated polynomials: twelve monomials in no order.
// check: fp=reassoc scale=8 len=8

double sparse_cubic(const double *x)
{
    return 1.5 * x[0] * x[1] * x[2] - 0.25 * x[3] * x[3] * x[7] + 2.0 * x[4] * x[5] * x[6] +
           0.75 * x[1] * x[4] * x[7] - 3.0 * x[2] * x[2] * x[5] + 1.25 * x[0] * x[6] * x[7] -
           0.5 * x[3] * x[4] * x[4] + 4.0 * x[1] * x[5] * x[5] + 0.125 * x[0] * x[2] * x[3] -
           1.75 * x[6] * x[6] * x[6] + 2.5 * x[1] * x[3] * x[6] - 0.375 * x[2] * x[4] * x[7];
}
