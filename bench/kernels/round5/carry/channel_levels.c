// Histogram of one channel of a rectangle, n pixels wide, in an image stored as words with the first byte on top.
// check: image.len=32*(n+4) image=0:4294967295 levels.len=256 line_words=n+4 channels=4 channel=1 x0=2 rows=32 sizes=64,640,2480
#include <stdint.h>
#include <string.h>

#define BYTE_AT(line, t) (((const unsigned char *)(line))[(t) ^ 3])

void channel_levels(const uint32_t *image, int line_words, int channels, int channel, int x0, int n,
                    int rows, int *levels)
{
    channel = channel < 0 ? 0 : channel > channels - 1 ? channels - 1 : channel;
    memset(levels, 0, sizeof(*levels) * 256);
    for (int r = 0; r < rows; ++r) {
        const uint32_t *line = image + r * line_words;
        for (int c = 0; c < n; ++c) {
            int level = BYTE_AT(line, (c + x0) * channels + channel);
            ++levels[level];
        }
    }
}
