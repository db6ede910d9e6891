// Checksums: twenty big-endian words.
// check: len=40
#include <stdint.h>

uint16_t ipv6_pseudo_sum(const uint8_t *header)
{
    uint32_t sum = 0;
    for (int i = 0; i < 40; i += 2)
        sum += header[i] << 8 | header[i + 1];
    sum = (sum >> 16) + (sum & 0xffff);
    return (uint16_t) ~(sum + (sum >> 16));
}
