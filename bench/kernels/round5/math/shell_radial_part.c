// Radial part of contracted Gaussian orbitals at n grid points, skipping negligible terms; returns whether any was kept.
// check: fp=reassoc radial.len=2*n xyz.len=3*n xyz=-3:3 zeta.len=6 zeta=0.1:8 mix.len=12 mix=0.05:1 prims=6 orbitals=2 norm=0.5 cutoff=50 least=1 sizes=56,104
#include <math.h>
#include <stddef.h>

#define BIGGER(A, B) ((A) > (B) ? (A) : (B))
#define MOST_PRIMS 40

int shell_radial_part(double *radial, double *xyz, double *zeta, double *mix, size_t prims,
                      size_t orbitals, size_t n, double norm, double cutoff)
{
    double *px = xyz, *py = xyz + n, *pz = xyz + n * 2;
    double log_peak[MOST_PRIMS];
    double dist2[n];
    double peak, arg, bell;
    size_t g, p, o;
    int kept = 0;

    for (p = 0; p < prims; p++) {
        peak = 0;
        for (o = 0; o < orbitals; o++) {
            peak = BIGGER(peak, fabs(mix[o * prims + p]));
        }
        log_peak[p] = log(peak);
    }
    for (g = 0; g < n; g++) {
        dist2[g] = px[g] * px[g] + py[g] * py[g] + pz[g] * pz[g];
    }
    for (g = 0; g < orbitals * n; g++) {
        radial[g] = 0;
    }
    for (p = 0; p < prims; p++) {
        for (g = 0; g < n; g++) {
            arg = zeta[p] * dist2[g];
            if (arg - log_peak[p] < cutoff) {
                kept = 1;
                bell = exp(-arg) * norm;
                for (o = 0; o < orbitals; o++) {
                    radial[o * n + g] += bell * mix[o * prims + p];
                }
            }
        }
    }
    return kept;
}
