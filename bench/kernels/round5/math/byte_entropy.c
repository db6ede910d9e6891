// Shannon entropy of a string in bits per byte: count the bytes, then sum over the values that occur.
// check: fp=reassoc data=0:255 sizes=64,512,4096
#include <math.h>
#include <stddef.h>
#include <stdint.h>

double byte_entropy(const uint8_t *data, size_t n)
{
    uint32_t seen[256] = {0};
    double bits = 0.0;
    size_t t;

    for (t = 0; t < n; t++) {
        uint8_t b = data[t];
        seen[b] += 1;
    }
    for (t = 0; t < 256; t++) {
        if (seen[t] != 0) {
            double share = (double)seen[t] / n;
            bits -= share * log2(share);
        }
    }
    return bits;
}
