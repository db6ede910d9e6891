/* OPTIONS: --fp=exact
 * OPTIONS: --fp=fast
 */
#include "expect.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef union {
    long double number;
    unsigned char bytes[16];
} Cell;

static const long double third = 1.0L / 3, table[] = {1, -0.5L, LDBL_MAX};

__attribute__((noipa)) static long double total(const double *x, int n)
{
    long double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

__attribute__((noipa)) static long double greatest(long double *to, const long double *x, int n)
{
    long double best = -INFINITY;
    for (int i = 0; i < n; i++)
        best = (to[i] = x[i]) > best ? x[i] : best;
    return best;
}

__attribute__((noipa)) static int copy_cell(Cell *to, const Cell *from)
{
    Cell cell = *from;
    int is_positive = cell.number > 0;
    *to = cell;
    return is_positive;
}

static int convert(void)
{
    long double big = OPAQUE(-1UL), nan = OPAQUE(NAN);
    EXPECT((unsigned long)big == -1UL && (long)(OPAQUE(1 - (1L << 62)) + 0.5L) == 2 - (1L << 62));
    EXPECT((float)OPAQUE(1 + 0x1p-24L + 0x1p-60L) == 1 + 0x1p-23f && (float)(1 + 0x1p-24L + 0x1p-60L) > 1);
    EXPECT(!(nan < big) && !(nan >= big) && nan != nan && isnan(nan) && !islessgreater(nan, big));
    EXPECT(big > 1 && big >= big && -big <= 0 && big && isnormal(OPAQUE(LDBL_MIN)));
    EXPECT(signbit(-OPAQUE(LDBL_MIN)) && fabsl(-big) == big && sqrtl(OPAQUE(2.25L)) == 1.5L);
    EXPECT(floorl(OPAQUE(-2.5L)) == -3 && powl(OPAQUE(2.0L), 1030) > DBL_MAX);
    return 0;
}

int check(void)
{
    RUN(convert);
    EXPECT(third != 1.0 / 3 && OPAQUE(1.0L) / 3 == third && 1 + LDBL_EPSILON > 1);
    EXPECT(total((double[]){1, 0x1p-60, -1}, 3) == 0x1p-60);
    long double copy[3];
    EXPECT(greatest(copy, table, 3) == LDBL_MAX && copy[1] == -0.5);
    Cell from, to;
    memset(&from, 0x3f, sizeof from);
    copy_cell(&to, &from);
    EXPECT(memcmp(&to, &from, sizeof to) == 0);
    char text[40];
    snprintf(text, sizeof text, "%d %.19Lf", 1, third);
    EXPECT(strcmp(text, "1 0.3333333333333333333") == 0);
    return 0;
}
