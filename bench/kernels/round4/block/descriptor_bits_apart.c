// Counts the differing bits of two 256-bit image descriptors with shifts and masks.
// check: len=4 sizes=4
#include <stddef.h>
#include <stdint.h>

#define DESC_BYTES 32
#define ALL_ONES (~(uint64_t)0)

double descriptor_bits_apart(const uint64_t *p, const uint64_t *q)
{
  uint64_t apart = 0;
  for (size_t w = 0; w < DESC_BYTES / sizeof *p; ++w, ++p, ++q) {
    uint64_t x = *p ^ *q;
    x -= (x >> 1) & (ALL_ONES / 3);
    x = (x & (ALL_ONES / 5)) + ((x >> 2) & (ALL_ONES / 5));
    x = (x + (x >> 4)) & (ALL_ONES / 17);
    apart += (x * (ALL_ONES / 255)) >> 56;
  }
  return apart;
}
