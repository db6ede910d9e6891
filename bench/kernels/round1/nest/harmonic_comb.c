// The pitch period whose n harmonics collect the most spectral energy.
// check: bins.type=float bins.len=1024 from=2.0*n+8 to=2.0*n+18 step=1.0 sizes=10,40,80

#define FULL_TURN 6.283185307
typedef struct { float re, im; } BIN;

float harmonic_comb(BIN bins[], int n, float from, float to, float step) {
    int h, at;
    float energy, most = 0.0, omega, chosen = 0.0, period;
    float per_radian = 512 / FULL_TURN;
    for (period = from; period <= to; period += step) {
        energy = 0.0;
        omega = FULL_TURN / period;
        float spacing = omega * per_radian;
        float place = spacing;
        for (h = 1; h <= n; h++) {
            at = (int)(place + 0.5);
            energy += bins[at].re * bins[at].re + bins[at].im * bins[at].im;
            place += spacing;
        }
        if (energy > most) {
            most = energy;
            chosen = omega;
        }
    }
    return chosen;
}
