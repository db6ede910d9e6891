// Checksums: 16-bit words, with the carries added back.
// check:
#include <stddef.h>
#include <stdint.h>

uint16_t internet_checksum(const uint16_t *word, size_t n)
{
    uint64_t sum = 0;
    for (const uint16_t *end = word + n; word < end;)
        sum += *word++;
    while (sum >> 16)
        sum = (sum & 0xffff) + (sum >> 16);
    return (uint16_t)~sum;
}
