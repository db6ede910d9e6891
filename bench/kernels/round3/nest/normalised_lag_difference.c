// A signal's squared difference from itself at every lag, divided by the running mean over the lags.
// check: fp=reassoc wave.len=2*n least=1 scale=4 sizes=128,256,512

#define SQUARE(v) ((v) * (v))

void normalised_lag_difference(const float *wave, float *curve, unsigned int n)
{
  unsigned int k, lag;
  float gap, so_far = 0.;

  curve[0] = 1.;
  for (lag = 1; lag < n; lag++) {
    curve[lag] = 0.;
    for (k = 0; k < n; k++) {
      gap = wave[k] - wave[k + lag];
      curve[lag] += SQUARE (gap);
    }
    so_far += curve[lag];
    if (so_far != 0) {
      curve[lag] *= (float)lag / so_far;
    } else {
      curve[lag] = 1.;
    }
  }
}
