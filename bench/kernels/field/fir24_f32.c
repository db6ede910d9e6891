// Signal processing: taps against the history, newest first.
// check: fp=reassoc len=24

float fir24_f32(const float *tap, const float *history)
{
    float y = 0;
    for (int k = 0; k < 24; k++)
        y += tap[k] * history[23 - k];
    return y;
}
