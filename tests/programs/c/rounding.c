/* The rounding functions that are not calls, against libm's, on the numbers around every half. */
#include <math.h>

static double (*volatile libm_round)(double) = round;
static double (*volatile libm_rint)(double) = rint;

static int same(double x, double y)
{
    return x == y ? !signbit(x) == !signbit(y) : x != x && y != y;
}

static int is_right(double x)
{
    float y = (float)x;
    if (!same(round(x), libm_round(x)) || !same(roundf(y), libm_round(y)))
        return 0;
    return !(fabs(x) < 0x1p62) ||
           (lround(x) == (long)libm_round(x) && llroundf(y) == (long)libm_round(y) &&
            llrint(x) == (long)libm_rint(x) && lrintf(y) == (long)libm_rint(y));
}

int check(void)
{
    int right = is_right(NAN) && is_right(INFINITY) && is_right(-0.0) && is_right(1e-320);
    for (int power = -3; power < 64; power++)
        for (int halves = -5; halves <= 5; halves++)
            for (int sign = -1; sign <= 1; sign += 2) {
                double x = sign * (ldexp(1, power) + halves * 0.5);
                right &= is_right(x) && is_right(nextafter(x, 0)) &&
                         is_right(nextafter(x, 2 * x)) && is_right(nextafterf((float)x, 0)) &&
                         is_right(nextafterf((float)x, 2 * (float)x));
            }
    return !right;
}
