// The offsets of a column of strings from their lengths, with nulls taking no room.
// check: length=0:200 valid=0:1 offset.len=n+1
#include <stdint.h>

void string_offsets(const uint16_t *length, const uint8_t *valid, int64_t n, int32_t *offset)
{
    int32_t at = 0;
    for (int64_t i = 0; i < n; i++) {
        offset[i] = at;
        at += valid[i] ? length[i] : 0;
    }
    offset[n] = at;
}
