// Sums the weighted Tweedie negative log-likelihood of predicted means, and the weights.
// check: fp=reassoc claim=0:5 mean=0.1:5 weight=0.5:2 totals.len=2 power=1.5 scale=64 sizes=1000,20000,200000
#include <math.h>
#include <stddef.h>

static inline float RowLoss(float y, float mu, float power) {
  float fit = y * expf((1 - power) * logf(mu)) / (1 - power);
  float norm = expf((2 - power) * logf(mu)) / (2 - power);
  return norm - fit;
}

void claims_power_loss(const float* claim, const float* mean, const float* weight,
                       float power, size_t n, float* totals) {
  float loss = 0, mass = 0;
  for (size_t r = 0; r < n; ++r) {
    const float w = weight[r];
    loss += RowLoss(claim[r], mean[r], power) * w;
    mass += w;
  }
  totals[0] = loss;
  totals[1] = mass;
}
