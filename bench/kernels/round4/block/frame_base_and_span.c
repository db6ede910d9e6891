// Finds the minimum of 1024 encoded 64-bit integers and the span from it to their maximum.
// check: vals.len=1024 vals=-5000000:5000000 base.len=1 sizes=1024
#include <stddef.h>
#include <stdint.h>

#define BATCH 1024

uint64_t frame_base_and_span(const int64_t *vals, int64_t *base)
{
	int64_t lo = INT64_MAX;
	int64_t hi = INT64_MIN;

	for (size_t j = 0; j < BATCH; j++) {
		if (vals[j] < lo) { lo = vals[j]; }
		if (vals[j] > hi) { hi = vals[j]; }
	}
	base[0] = lo;
	return (uint64_t)hi - (uint64_t)lo;
}
