// The Kullback-Leibler onset strength of a spectrum against the previous one, which it then replaces.
// check: fp=reassoc mag=0:8 previous=0:8 strength.len=1 scale=36 sizes=257,513,1025
#include <math.h>

void spectral_onset_divergence(const float *mag, float *previous, unsigned int n, float *strength)
{
  unsigned int bin;
  strength[0] = 0.;
  for (bin = 0; bin < n; bin++) {
    strength[0] += mag[bin] * logf(1 + mag[bin] / (previous[bin] + (float)0.1));
    previous[bin] = mag[bin];
  }
  if (isnan(strength[0])) strength[0] = 0.;
}
