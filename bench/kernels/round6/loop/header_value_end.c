// Offset of the control character, other than a tab, that ends an HTTP header's value; n if there is none.
// check: text=32:126 sizes=24,120,600
#include <stddef.h>

#define VISIBLE(c) ((unsigned char)(c) - 0x20u < 0x5fu)
#define ENDS_VALUE(c) (((unsigned char)(c) < 0x20 && (c) != '\t') || (c) == 0x7f)
#define STEP()         \
    if (!VISIBLE(*at)) \
        goto unusual;  \
    ++at

size_t header_value_end(const char *text, size_t n)
{
    const char *at = text, *stop = text + n;

    while (stop - at >= 8) {
        STEP(); STEP(); STEP(); STEP();
        STEP(); STEP(); STEP(); STEP();
        continue;
    unusual:
        if (ENDS_VALUE(*at)) {
            goto found;
        }
        ++at;
    }
    for (;; ++at) {
        if (at == stop) {
            return n;
        }
        if (!VISIBLE(*at)) {
            if (ENDS_VALUE(*at)) {
                goto found;
            }
        }
    }
found:
    return at - text;
}
