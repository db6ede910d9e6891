// Softmax of one row of logits in three passes, the exponentials stored as they are summed.
// check: fp=reassoc score=-12:12 scale=0.001 sizes=64,1024,50257
#include <math.h>

void token_probabilities(float *chance, float *score, int n) {
    float top = -10000.0f;
    for (int t = 0; t < n; t++) {
        if (score[t] > top) {
            top = score[t];
        }
    }
    float mass = 0.0f;
    for (int t = 0; t < n; t++) {
        chance[t] = expf(score[t] - top);
        mass += chance[t];
    }
    for (int t = 0; t < n; t++) {
        chance[t] /= mass;
    }
}
