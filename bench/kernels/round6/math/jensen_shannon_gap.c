// Jensen-Shannon divergence of two topic histograms.
// check: fp=reassoc p=0:0.03 q=0:0.03 sizes=16,128,1024
#include <float.h>
#include <math.h>
#include <stddef.h>

static inline float larger(float a, float b) { return a < b ? b : a; }

float jensen_shannon_gap(const float *p, const float *q, size_t n)
{
    float apart = 0, mixed = 0;

    for (size_t t = 0; t < n; t++) {
        float mid = (p[t] + q[t]) * 0.5;
        float log_p = p[t] < FLT_MIN ? 0.0f : logf(p[t]);
        float log_q = q[t] < FLT_MIN ? 0.0f : logf(q[t]);

        apart += p[t] * log_p + q[t] * log_q;
        if (mid >= FLT_MIN) {
            mixed += mid * logf(mid);
        }
    }
    return larger(0.5f * apart - mixed, 0.0f);
}
