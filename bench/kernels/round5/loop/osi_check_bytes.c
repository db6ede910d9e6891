// The two Fletcher check bytes of an OSI packet; the field that will hold them counts as zero.
// check: pdu=0:255 hole=12 least=14 sizes=64,400,1492
#include <stdint.h>

uint16_t osi_check_bytes(const uint8_t *pdu, int hole, int n)
{
    uint32_t lo = 0, hi = 0;
    int at, first, second, weighted;

    for (at = 0; at < n; at++) {
        if (at == hole || at == hole + 1) {
            hi += lo;
            pdu++;
        } else {
            lo = lo + *(pdu++);
            hi += lo;
        }
    }
    lo %= 255;
    hi %= 255;

    weighted = (n - hole) * (int)lo;
    first = (weighted - (int)lo - (int)hi) % 255;
    second = ((int)hi - weighted) % 255;
    if (first <= 0)
        first += 255;
    if (second <= 0)
        second += 255;
    return (uint16_t)((first << 8) | second);
}
