// The weighted log loss of predicted probabilities against binary labels.
// check: fp=reassoc chance=0:1 weight=0:2 scale=70 sizes=500,7000,50000
#include <math.h>
#include <stdint.h>

static const float kTiny = 1e-15f;

static inline double RowLoss(float truth, double chance) {
  if (truth <= 0) {
    if (1.0f - chance > kTiny) {
      return -log(1.0f - chance);
    }
  } else {
    if (chance > kTiny) {
      return -log(chance);
    }
  }
  return -log(kTiny);
}

double weighted_binary_log_loss(const float* truth, const double* chance, const float* weight, int32_t n) {
  double total = 0.0f;
  for (int32_t row = 0; row < n; ++row) {
    total += RowLoss(truth[row], chance[row]) * weight[row];
  }
  return total;
}
