// Adds to each output channel n strided dot products of its filter with a channel-interleaved signal.
// check: fp=reassoc sig.len=16*(n+4) sig=-1:1 filt.len=8*80 filt=-1:1 out.len=8*n out=-1:1 n_out=8 span=80 hop=16 scale=8 sizes=28,200,1000
static inline float inner(int len, const float *a, const float *b)
{
	float s = 0.;
	int i;
	for (i = 0; i < len; ++i) s += a[i] * b[i];
	return s;
}

#define each_window(_body) do { \
		int ch, t; \
		for (ch = 0; ch < n_out; ++ch) { \
			const float *_f = &filt[ch * span], *_s = sig; \
			float *_o = &out[ch * n]; \
			for (t = 0; t < n; ++t, _s += hop, ++_o) _body; \
		} \
	} while (0)

void strided_conv_channels(int n, int n_out, int span, int hop, const float *sig, const float *filt, float *out)
{
	each_window((*_o += inner(span, _f, _s)));
}
