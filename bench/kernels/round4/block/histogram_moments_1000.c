// Takes the first two moments of a 1000-bin histogram, and the count and first moment of its bins under a limit.
// check: fp=reassoc counts.len=1000 counts=0:3 out.len=3 binWidth=0.1 limit=1.0 scale=30000 sizes=1000
#define BINS 1000

int histogram_moments_1000(const int *counts, float binWidth, float limit, float *out) {
    float lowFirst = 0.0, first = 0.0, second = 0.0;
    float centre;
    int lowCount = 0;
    int b;

    for (b = 0; b < BINS; b++) {
        centre = binWidth * ((float) b + 0.5f);
        if (centre <= limit) {
            lowCount += counts[b];
            lowFirst += counts[b] * centre;
        }
        first += counts[b] * centre;
        second += counts[b] * centre * centre;
    }
    out[0] = lowFirst;
    out[1] = first;
    out[2] = second;
    return lowCount;
}
