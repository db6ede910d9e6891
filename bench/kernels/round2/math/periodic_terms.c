// A series of sines and cosines, summed backwards, each angle an integer mix of eight arguments.
// check: fp=reassoc mult.len=8*n mult=-4:4 amp.len=2*n amp.type=double angle.len=8 angle=-3:3 scale=100 sizes=33,678
#include <math.h>

typedef struct { double odd, even; } AMPLITUDE;

double periodic_terms(const int mult[][8], const AMPLITUDE *amp, const double angle[8], int n) {
    int t, k;
    double phase, series = 0.0;
    for (t = n - 1; t >= 0; t--) {
        phase = 0.0;
        for (k = 0; k < 8; k++) {
            phase += (double)mult[t][k] * angle[k];
        }
        series += amp[t].odd * sin(phase) + amp[t].even * cos(phase);
    }
    return series;
}
