// The logarithm of the summed probabilities of hidden states given as logarithms.
// check: fp=reassoc logp=-40:0 least=1 sizes=4,16,64
#include <math.h>
#include <stddef.h>

static const double* largest(const double* at, const double* stop)
{
  const double* top = at;
  while (++at != stop) {
    if (*top < *at) {
      top = at;
    }
  }
  return top;
}

double state_log_sum_exp(double const* logp, ptrdiff_t n)
{
  double peak = *largest(logp, logp + n);
  if (isinf(peak)) {
    return peak;
  }
  double mass = 0.;
  for (int s = 0; s < n; ++s) {
    mass += exp(logp[s] - peak);
  }
  return log(mass) + peak;
}
