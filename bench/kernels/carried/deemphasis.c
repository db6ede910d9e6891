// A one-pole filter that undoes an audio coder's pre-emphasis, and keeps its state.
// check: fp=reassoc scale=8 state.len=1 sizes=120,960,48000

void deemphasis(const float *in, float *out, int n, float *state)
{
    float memory = *state;
    for (int i = 0; i < n; i++) {
        float sample = in[i] + memory;
        memory = 0.85f * sample;
        out[i] = sample;
    }
    *state = memory;
}
