// The gradient sum, Hessian sum and row count of each feature bin over the rows of a tree leaf.
// check: fp=reassoc rows=0:4*n-1 feature.len=4*n feature=0:254 hess=0:0.25 bins.type=double bins.len=510 counts.len=255 counts=0:0 sizes=200,5000,100000
#include <stdint.h>

typedef struct { double grad, hess; } BinSums;

void gradient_bin_sums(const uint8_t* feature, const int32_t* rows, int32_t n, const float* grad, const float* hess,
                       BinSums* bins, int32_t* counts) {
  const int32_t odd = n & 3;
  int32_t k = 0;
  for (; k < n - odd; k += 4) {
    const uint8_t b0 = feature[rows[k]];
    const uint8_t b1 = feature[rows[k + 1]];
    const uint8_t b2 = feature[rows[k + 2]];
    const uint8_t b3 = feature[rows[k + 3]];

    bins[b0].grad += grad[k];
    bins[b1].grad += grad[k + 1];
    bins[b2].grad += grad[k + 2];
    bins[b3].grad += grad[k + 3];

    bins[b0].hess += hess[k];
    bins[b1].hess += hess[k + 1];
    bins[b2].hess += hess[k + 2];
    bins[b3].hess += hess[k + 3];

    ++counts[b0];
    ++counts[b1];
    ++counts[b2];
    ++counts[b3];
  }
  for (; k < n; ++k) {
    const uint8_t b = feature[rows[k]];
    bins[b].grad += grad[k];
    bins[b].hess += hess[k];
    ++counts[b];
  }
}
