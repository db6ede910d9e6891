// Sums in double the squared differences of two 64-float descriptors, four to a step.
// check: fp=reassoc len=64 u=-0.5:0.5 v=-0.5:0.5 scale=1 sizes=64
enum { DIMS = 64 };

double descriptor_gap_64(const float *u, const float *v)
{
  double gap = 0.;
  for (int d = 0; d < DIMS; d += 4) {
    gap += (u[d] - v[d]) * (u[d] - v[d]);
    gap += (u[d + 1] - v[d + 1]) * (u[d + 1] - v[d + 1]);
    gap += (u[d + 2] - v[d + 2]) * (u[d + 2] - v[d + 2]);
    gap += (u[d + 3] - v[d + 3]) * (u[d + 3] - v[d + 3]);
  }
  return gap;
}
