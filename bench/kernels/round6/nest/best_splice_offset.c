// Frame offset at which queued 16-bit audio correlates best with the windowed tail of the last output.
// check: window=0:65535 tail=-12000:12000 queue=-12000:12000 queue.len=n+1348 shaped.len=n+4 channels=2 offsets=672 least=4 sizes=384,1152
#include <stdint.h>
#include <string.h>

int best_splice_offset(const int32_t *window, const int16_t *tail, const int16_t *queue, int32_t *shaped, int n,
                       int channels, int offsets)
{
    int64_t top = INT64_MIN;
    int top_at = 0;

    const int32_t *w = window;
    const int16_t *t = tail + channels;
    int32_t *s = shaped;
    for (long k = channels; k < n; k++)
        *s++ = (*w++ * *t++) >> 15;
    memset(s, 0, 4 * sizeof *s); /* the unrolled loop runs up to three samples over */

    const int16_t *from = queue + channels;
    for (int frame = 0; frame < offsets; frame++) {
        int64_t match = 0;
        const int16_t *q = from + (n - channels);
        s = shaped + (n - channels);
        long k = -(n - channels);
        do {
            match += s[k + 0] * q[k + 0];
            match += s[k + 1] * q[k + 1];
            match += s[k + 2] * q[k + 2];
            match += s[k + 3] * q[k + 3];
            k += 4;
        } while (k < 0);
        if (match > top) {
            top = match;
            top_at = frame;
        }
        from += channels;
    }
    return top_at;
}
