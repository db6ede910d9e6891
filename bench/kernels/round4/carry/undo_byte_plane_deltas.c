// Restores each byte plane of a shuffled buffer as the wrapping running sum of its differences.
// check: coded=0:255 planes=4 sizes=4096,32768,262144
#include <stdint.h>

void undo_byte_plane_deltas(const uint8_t *coded, uint8_t *plain, int32_t n, int planes) {
  const int per_plane = n / planes;
  for (int p = 0; p < planes; ++p) {
    uint8_t last = 0;
    for (int k = 0; k < per_plane; k++) {
      uint8_t now = last + *coded;
      coded++;
      *plain = now;
      plain++;
      last = now;
    }
  }
}
