// One filter output, with four additions to the same sum per trip and unsigned counters.
// check: fp=reassoc _out.len=1 sizes=21,64,512

int filter_taps_by_four(float *_taps, float *_window, unsigned int n, float *_out) {
    float acc = 0;
    unsigned int whole = (n >> 2) << 2;
    unsigned int k;
    for (k = 0; k < whole; k += 4) {
        acc += _taps[k] * _window[k];
        acc += _taps[k + 1] * _window[k + 1];
        acc += _taps[k + 2] * _window[k + 2];
        acc += _taps[k + 3] * _window[k + 3];
    }
    for (; k < n; k++)
        acc += _taps[k] * _window[k];
    *_out = acc;
    return 0;
}
