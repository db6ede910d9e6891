// The smallest sound-crossing time over a list of moving zones, and the zone that sets it.
// check: zones=0:n-1 sound=0.5:2 size=0.01:1 visc=2.0 limit=1e20 worst.len=1 sizes=100,2500,27000
#include <math.h>

double stable_time_step(int n, int *zones, double *sound, double *size, double *swell, double visc, double limit, int *worst) {
    double shock = 64.0 * visc * visc;
    double step = limit;
    int culprit = -1;
    for (int k = 0; k < n; ++k) {
        int z = zones[k];
        double t = sound[z] * sound[z];
        if (swell[z] < 0.) {
            t = t + shock * size[z] * size[z] * swell[z] * swell[z];
        }
        t = sqrt(t);
        t = size[z] / t;
        if (swell[z] != 0.) {
            if (t < step) {
                step = t;
                culprit = z;
            }
        }
    }
    *worst = culprit;
    return step;
}
