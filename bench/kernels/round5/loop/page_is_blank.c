// Whether n words of guest memory are all zero: both ends first, then eight words per test.
// check: page=0:0 least=32 sizes=64,512,8192
#include <stddef.h>
#include <stdint.h>

int page_is_blank(const uint64_t *page, size_t n)
{
    const uint64_t *w = page + 1;
    const uint64_t *last = page + n - 1;
    uint64_t bits = page[0] | *last;

    bits |= last[-7] | last[-6] | last[-5] | last[-4] | last[-3] | last[-2] | last[-1];
    do {
        if (bits) {
            return 0;
        }
        bits = w[0] | w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7];
        w += 8;
    } while (w < last - 7);
    return bits == 0;
}
