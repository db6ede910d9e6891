// Largest magnitude in a 4x4x4 block of doubles, found by a count-down helper.
// check: len=64
#include <math.h>

static double peak_of(const double *v, unsigned count) {
    double peak = 0;
    do {
        double size = fabs(*v++);
        if (peak < size)
            peak = size;
    } while (--count);
    return peak;
}

double cube_peak64(const double *cube) {
    return peak_of(cube, 64);
}
