// Tells, without leaving early, whether any 32-bit index is negative or reaches a 64-bit bound.
// check: picks=0:100000 bound=99990 sizes=256,4096,32767
#include <stdbool.h>
#include <stdint.h>

static inline bool astray(int32_t pick, uint64_t bound) {
  return pick < 0 || (pick >= 0 && (uint64_t)pick >= bound);
}

bool any_index_astray(const int32_t* picks, int64_t n, uint64_t bound) {
  bool found = false;
  for (int64_t k = 0; k < n; ++k) {
    found |= astray(picks[k], bound);
  }
  return found;
}
