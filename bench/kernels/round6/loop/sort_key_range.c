// Least and greatest of a vector of 64-bit keys, and whether they are close enough for a counting sort.
// check: keys=-1000000:1000000 ends.len=2 least=1
#include <limits.h>

typedef long long Int;
#define EACH(count, body) { Int i = 0, limit_ = (count); for (; i < limit_; ++i) { body; } }

int sort_key_range(const long long *keys, long long n, long long *ends)
{
    Int k, lo = LLONG_MAX, hi = -LLONG_MAX;
    EACH(n, k = keys[i]; if (k < lo) lo = k; if (k > hi) hi = k)
    ends[0] = lo;
    ends[1] = hi;
    return hi - lo < 80000000 && hi - lo > 0;
}
