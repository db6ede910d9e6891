// Signal processing: the peak of each of two interleaved channels.
// check: frame.len=2*n
#include <stdint.h>
#include <stdlib.h>

int stereo_peak(const int16_t *frame, int n)
{
    int left = 0, right = 0;
    for (int i = 0; i < n; i++) {
        int l = abs(frame[2 * i]), r = abs(frame[2 * i + 1]);
        if (l > left)
            left = l;
        if (r > right)
            right = r;
    }
    return left - right;
}
