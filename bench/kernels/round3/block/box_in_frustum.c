// Whether an axis-aligned box reaches the inner side of all six planes of a view frustum.
// check: corner.type=float corner.len=6 corner=0:1 sides.type=float sides.len=24 sides=-0.4:1
#include <stdbool.h>

typedef float point3[3];
typedef float plane4[4];

bool box_in_frustum(const point3 corner[2], const plane4 sides[6]) {
  const float *s;
  float reach;
  int k;

  for (k = 0; k < 6; k++) {
    s = sides[k];
    reach = s[0] * corner[s[0] > 0.0f][0]
          + s[1] * corner[s[1] > 0.0f][1]
          + s[2] * corner[s[2] > 0.0f][2];

    if (reach < -s[3])
      return false;
  }

  return true;
}
