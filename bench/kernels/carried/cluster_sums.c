// The step of k-means that sums each cluster's points, for colours with a weight.
// check: fp=reassoc label=0:15 colour.len=3*n sums.len=64 weight=0:1
#include <stdint.h>

void cluster_sums(const float *colour, const float *weight, const int32_t *label, int n,
                  float *restrict sums)
{
    for (int i = 0; i < n; i++) {
        float *sum = sums + 4 * label[i];
        sum[0] += weight[i] * colour[3 * i];
        sum[1] += weight[i] * colour[3 * i + 1];
        sum[2] += weight[i] * colour[3 * i + 2];
        sum[3] += weight[i];
    }
}
