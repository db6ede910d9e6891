// Computes the weighted mean cross-entropy of predicted probabilities, guarding those near 0 and 1.
// check: fp=reassoc truth=0:1 prob=0.001:0.999 weight=0.5:2 n_weights=n scale=14 sizes=1000,20000,200000
#include <math.h>
#include <stddef.h>

static inline float RowLoss(float t, float p) {
  const float tiny = 1e-16f;
  const float q = 1.0f - p;
  if (p < tiny) {
    return -t * logf(tiny) - (1.0f - t) * logf(1.0f - tiny);
  } else if (q < tiny) {
    return -t * logf(1.0f - tiny) - (1.0f - t) * logf(tiny);
  }
  return -t * logf(p) - (1.0f - t) * logf(q);
}

float weighted_binary_loss(const float* truth, const float* prob, const float* weight,
                           size_t n_weights, size_t n) {
  float loss = 0, mass = 0;
  for (size_t r = 0; r < n; ++r) {
    const float w = n_weights > 0 ? weight[r] : 1.0f;
    loss += RowLoss(truth[r], prob[r]) * w;
    mass += w;
  }
  return mass == 0 ? loss : loss / mass;
}
