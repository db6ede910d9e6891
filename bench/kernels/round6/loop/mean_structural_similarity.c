// Mean structural similarity of two images, from their blurred means, squares and products.
// check: fp=reassoc mean_a=0.48:0.52 mean_b=0.48:0.52 square_a=0.29:0.31 square_b=0.29:0.31 cross=0.28:0.3 want_map=0 least=1 sizes=4096,65536,262144
#include <stddef.h>

float mean_structural_similarity(const float *restrict mean_a, const float *restrict mean_b,
                                 const float *restrict square_a, const float *restrict square_b,
                                 const float *restrict cross, float *map, int want_map, int n)
{
    const double steady_mean = 0.01 * 0.01, steady_var = 0.03 * 0.03;
    float *const record = want_map ? map : NULL;
    double total = 0;

    for (int px = 0; px < n; px++) {
        const double aa = mean_a[px] * mean_a[px];
        const double bb = mean_b[px] * mean_b[px];
        const double ab = mean_a[px] * mean_b[px];
        const double var_a = square_a[px] - aa;
        const double var_b = square_b[px] - bb;
        const double covar = cross[px] - ab;
        const double alike = (2.0 * ab + steady_mean) * (2.0 * covar + steady_var) /
                             ((aa + bb + steady_mean) * (var_a + var_b + steady_var));

        total += alike;
        if (record) {
            record[px] = alike;
        }
    }
    return total / n;
}
