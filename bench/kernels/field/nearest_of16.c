// Vector search: the nearest of 16 centroids in 8 dimensions.
// check: fp=reassoc scale=8 x.len=8 centroid.len=128
#include <float.h>

float nearest_of16(const float *x, const float *centroid)
{
    float best = FLT_MAX;
    for (int k = 0; k < 16; k++) {
        float d = 0;
        for (int j = 0; j < 8; j++) {
            float t = x[j] - centroid[8 * k + j];
            d += t * t;
        }
        if (d < best)
            best = d;
    }
    return best;
}
