// The cumulative distribution that a particle filter resamples from.
// check: fp=reassoc weight=0:1 scale=1

float cumulative_weights(const float *weight, int n, float *cumulative)
{
    float total = 0;
    for (int i = 0; i < n; i++) {
        total += weight[i];
        cumulative[i] = total;
    }
    return total;
}
