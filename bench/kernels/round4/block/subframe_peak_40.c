// Finds the largest saturated magnitude among the 40 residual samples of a speech subframe.
// check: len=40 res=-32768:32767 sizes=40
typedef short pcm;

#define PCM_LOW (-32767 - 1)
#define PCM_HIGH 32767
#define MAGNITUDE(v) ((v) >= 0 ? (v) : (v) == PCM_LOW ? PCM_HIGH : -(v))

short subframe_peak_40(short *res)
{
	register int j;
	register pcm m;
	pcm peak = 0;

	for (j = 0; j <= 39; j++) {
		m = res[j];
		m = MAGNITUDE(m);
		if (m > peak) peak = m;
	}
	return peak;
}
