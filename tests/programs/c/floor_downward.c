/* Without SSE4.1 floor is a subtraction, and 0 - 0 is -0 when rounding down. No other rounding
 * function may stand in this file, as it could change the options for all. */
// REQUIRES: x86_64
// OPTIONS: --target=x86-64
#include "expect.h"

#include <math.h>

int fesetround(int mode);

__attribute__((noipa)) static double down(double x)
{
    return floor(x);
}

int check(void)
{
    fesetround(1 << 10);
    double zero = down(OPAQUE(0.5));
    fesetround(0);
    EXPECT(zero == 0 && !signbit(zero));
    return 0;
}
