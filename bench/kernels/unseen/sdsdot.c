// BLAS level 1: single-precision operands, summed in double.
// check: fp=reassoc sb=0.25

float sdsdot(int n, float sb, const float *sx, const float *sy)
{
    double dot = sb;
    for (int i = 0; i < n; ++i)
        dot += (double)sx[i] * (double)sy[i];
    return (float)dot;
}
