// Stores the products of slacks and multipliers and returns the sum of their magnitudes.
// check: fp=reassoc slack=-2:2 dual=-2:2 scale=4 sizes=30,500,10000
typedef double flt;
typedef long idx;

double complementarity_products(double *slack, double *dual, double *prod, long n)
{
    idx j, at = 0;
    flt total = 0;

    for (j = 0; j < n; j++) {
        prod[at] = slack[j] * dual[j];
        total += prod[at] < 0 ? -prod[at] : prod[at];
        at++;
    }
    return total;
}
