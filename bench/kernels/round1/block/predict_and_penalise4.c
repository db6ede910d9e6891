// Rank of one sample under a four-tap integer predictor: squared error plus a penalty on large weights.
// check: f.type=int f.len=8 f=-16000:16000 sample=1234

#define TAPS 4
typedef struct { int past[TAPS]; int gain[TAPS]; } filter_t;

static int guess(filter_t *f) {
    int acc = 0;
    for (int t = 0; t < TAPS; t++) {
        acc += f->gain[t] * f->past[t];
    }
    return acc >> 13;
}

unsigned long long predict_and_penalise4(filter_t *f, int sample) {
    long long miss = sample - guess(f);
    int excess = ((f->gain[0] * f->gain[0] + f->gain[1] * f->gain[1] +
                   f->gain[2] * f->gain[2] + f->gain[3] * f->gain[3]) >> 18) - 2300;
    if (excess < 0) {
        excess = 0;
    }
    return miss * miss + excess * excess;
}
