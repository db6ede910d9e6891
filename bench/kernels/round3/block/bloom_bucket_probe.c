// Whether all eight bits of a key are set in one bucket of a split-block Bloom filter.
// check: table.len=512 bucket=37 key=2654435761
#include <stdbool.h>
#include <stdint.h>

enum { kLanes = 8, kLaneLog = 5 };
static const uint32_t kOdd[kLanes] = {0x9e3779b1U, 0x85ebca6bU, 0xc2b2ae35U, 0x27d4eb2fU,
    0x165667b1U, 0xcc9e2d51U, 0x1b873593U, 0x7feb352dU};

bool bloom_bucket_probe(const uint32_t table[][kLanes], const uint32_t bucket, const uint32_t key) {
  for (int lane = 0; lane < kLanes; ++lane) {
    uint32_t bit = (kOdd[lane] * key) >> ((1 << kLaneLog) - kLaneLog);
    bit = 1U << bit;
    if (!(table[bucket][lane] & bit)) {
      return false;
    }
  }
  return true;
}
