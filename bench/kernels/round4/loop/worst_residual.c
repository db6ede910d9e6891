// Finds the largest absolute difference between two vectors of doubles.
// check: fp=reassoc scale=0 u=-10:10 v=-10:10 sizes=100,5000,100000
typedef double real_t;
typedef int index_t;

#define MAG(x) (((x) < 0) ? -(x) : (x))

double worst_residual(const double *u, const double *v, int n) {
  real_t worst = 0.0, gap;
  index_t j;
  for (j = 0; j < n; ++j) {
    gap = MAG(u[j] - v[j]);
    if (gap > worst) {
      worst = gap;
    }
  }
  return worst;
}
