// Sums the squared tone-mapped differences of n pairs of HDR values over a range of exposures.
// check: fp=reassoc want=0.001:8 got=0.001:8 stop_lo=-10 stop_hi=10 scale=200000 sizes=256,4096
#include <math.h>
#include <stdint.h>

typedef union { uint32_t bits; float value; } pun32;

static float confine(float v, float lo, float hi)
{
	if (v > hi) return hi;
	if (v > lo) return v;
	return lo;
}

static float expose(float v, int stop)
{
	pun32 gain;
	gain.bits = (uint32_t)(127 + stop) << 23;
	return confine(255.0f * powf(v * gain.value, 1.0f / 2.2f), 0.0f, 255.0f);
}

static float sweep(float a, float b, int stop_lo, int stop_hi)
{
	float acc = 0.0f;
	for (int s = stop_lo; s <= stop_hi; s++) {
		float gap = expose(a, s) - expose(b, s);
		acc += gap * gap;
	}
	return acc;
}

float exposure_sweep_error(const float* want, const float* got, unsigned int n, int stop_lo, int stop_hi)
{
	double total = 0.0;
	for (unsigned int x = 0; x < n; x++)
		total += (double)sweep(want[x], got[x], stop_lo, stop_hi);
	return (float)total;
}
