// The samples between two clipping bounds, packed together, and their count.
// check: below.len=1 below=-0.99:-0.97 above.len=1 above=0.97:0.99 sizes=30,1000,65536

int keep_unclipped_samples(const double samples[], double kept[], int n, const double *below, const double *above) {
  int k, used = 0;

  for (k = 0; k < n; k++) {
    if (samples[k] >= *below && samples[k] <= *above) {
      kept[used] = samples[k];
      used += 1;
    }
  }
  return used;
}
