// The unnormalised log density of a Dirichlet distribution, and the total concentration.
// check: fp=reassoc conc=0.5:5 share=0.001:1 mass.len=1 scale=30 sizes=10,100,5000
#include <math.h>
#include <stddef.h>

double dirichlet_log_kernel(const size_t n, const double conc[], const double share[], double *mass) {
    size_t k;
    double density = 0.0;
    double all = 0.0;
    for (k = 0; k < n; k++) {
        density += (conc[k] - 1.0) * log(share[k]);
    }
    for (k = 0; k < n; k++) {
        all += conc[k];
    }
    *mass = all;
    return density;
}
