// Softmax in place, in four passes: maximum, exponentials, sum, division.
// check: fp=reassoc score=-8:8 sizes=21,1000,8000
#include <float.h>
#include <math.h>

static inline float larger(float a, float b) { return a < b ? b : a; }

void class_probabilities(float *score, int n)
{
    float top = -FLT_MAX;
    for (int t = 0; t < n; t++) {
        top = larger(top, score[t]);
    }
    for (int t = 0; t < n; t++) {
        score[t] = expf(score[t] - top);
    }
    float mass = 0.f;
    for (int t = 0; t < n; t++) {
        mass += score[t];
    }
    for (int t = 0; t < n; t++) {
        score[t] /= mass;
    }
}
