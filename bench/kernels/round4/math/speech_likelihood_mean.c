// Smooths each frequency bin's log likelihood ratio of speech and returns the mean over bins.
// check: fp=reassoc smoothed=0:2 prior=0:10 post=0:10 least=1 scale=8 sizes=65,129
#include <math.h>
#include <stddef.h>

#define BLEND 0.5f

float speech_likelihood_mean(float *smoothed, const float *prior, const float *post, size_t n) {
    float total = 0.0;
    float spread, gain, evidence;
    size_t b;

    for (b = 0; b < n; b++) {
        spread = 2.f * prior[b] + 1.f;
        gain = 2.f * prior[b] / (spread + 0.0001f);
        evidence = gain * (post[b] + 1.f);
        smoothed[b] += BLEND * (evidence - logf(spread) - smoothed[b]);
        total += smoothed[b];
    }
    return total / n;
}
