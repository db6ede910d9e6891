// Largest gap between a power law's distribution function and each sample's position as a fraction of n.
// check: fp=reassoc sample=1:20 exponent=2.4 cutoff=1 worst.len=1 sizes=100,1000,20000
#include <math.h>
#include <stddef.h>

void power_law_misfit(const double *sample, size_t n, const double exponent, const double cutoff, double *worst)
{
    const double *stop = sample + n;
    double widest = 0, count = stop - sample;
    int rank = 0;

    while (sample < stop) {
        double gap = fabs(1 - pow(cutoff / *sample, exponent - 1) - rank / count);

        if (gap > widest)
            widest = gap;
        sample++;
        rank++;
    }
    *worst = widest;
}
