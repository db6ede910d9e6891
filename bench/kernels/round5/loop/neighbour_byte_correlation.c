// Correlation of each byte of a file with the one before it, from three sums in doubles.
// check: fp=reassoc data=0:255 sizes=256,4096,100000
#include <stddef.h>
#include <stdint.h>

double neighbour_byte_correlation(const uint8_t *data, size_t n)
{
    double now = 0, before = 0;
    double cross = 0, plain = 0, square = 0;
    double spread;
    size_t t;

    for (t = 0; t < n; t++) {
        now = (double)*(data + t);
        cross += before * now;
        plain += now;
        square += now * now;
        before = now;
    }
    cross += before * now;
    plain *= plain;

    spread = n * square - plain;
    if (spread == 0)
        return -100000;
    return (n * cross - plain) / spread;
}
