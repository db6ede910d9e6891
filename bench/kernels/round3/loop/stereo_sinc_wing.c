// One wing of a stereo resampling filter whose taps are interpolated from a table at fixed-point positions.
// check: fp=reassoc table.len=118*n+2 frames.len=2*n phase=200000 stride=481689 out.len=2 sizes=20,46,143
#include <stdint.h>

#define FRAC_BITS 12
#define CHANNELS 2
typedef int32_t fixed_t ;

static inline int whole_of (fixed_t v) { return v >> FRAC_BITS ; }
static inline double fraction_of (fixed_t v) { return (v & ((1 << FRAC_BITS) - 1)) * (1.0 / (1 << FRAC_BITS)) ; }

void stereo_sinc_wing(const float *table, const float *frames, int32_t phase, int32_t stride, int n, float *out)
{	double wing [CHANNELS] = { 0 } ;
	fixed_t where = phase + (n - 1) * stride ;
	int at = 0 ;

	while (where >= 0)
	{	const double part = fraction_of (where) ;
		const int slot = whole_of (where) ;
		const float rise = table [slot + 1] - table [slot] ;
		const double tap = table [slot] + part * rise ;

		for (int c = 0 ; c < CHANNELS ; c++)
			wing [c] += tap * frames [at + c] ;

		where -= stride ;
		at += CHANNELS ;
		} ;

	for (int c = 0 ; c < CHANNELS ; c++)
		out [c] = (float) wing [c] ;
}
