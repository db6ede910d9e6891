// A histogram of equal bins over a range, outside which values are dropped.
// check: x=-1.2:1.2 bins=64 count.len=64 count=0:1000
#include <stdint.h>

void binned_counts(const double *x, int64_t n, int bins, int64_t *restrict count)
{
    const double low = -1, high = 1, scale = bins / (high - low);
    for (int64_t i = 0; i < n; i++)
        if (x[i] >= low && x[i] < high)
            count[(int)((x[i] - low) * scale)]++;
}
