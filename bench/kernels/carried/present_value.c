// The present value of a cash flow, by Horner's rule.
// check: fp=reassoc scale=4 basis_points=25

double present_value(const double *flow, int n, int basis_points)
{
    double discount = 1 / (1 + basis_points / 1e4), value = 0;
    for (int t = n - 1; t >= 0; t--)
        value = value * discount + flow[t];
    return value;
}
