/* Calls of variadic functions, and what else the system's headers and older sources use. */
#include "expect.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <tgmath.h>

enum __attribute__((packed)) small { LEAST = -1, MOST = 127 };

int magnitude(int) __asm__("abs");
static double scaled();

static double scaled(x, by, unused) float x;
char by;
{
    return x * by + sizeof x + sizeof unused;
}

static int first(int x, ...)
{
    return x;
}

static const struct {
    int count;
    short items[][2];
} flexible = {3, {{1, 2}, [2] = {5}}};

__attribute__((optimize("no-tree-vectorize"))) static int generic(void)
{
    EXPECT(HAS_TYPE(sqrt(2.0f), float) && HAS_TYPE(sqrt(2), double) && HAS_TYPE(pow(2.0f, 2), double));
    EXPECT(HAS_TYPE(ldexp(1.0f, 2), float) && HAS_TYPE(fmax(1.0f, 2.0L), long double));
    EXPECT(fabs(OPAQUE(3.0f + 4 * I)) == 5 && sqrt(OPAQUE(-4.0 + 0 * I)) == 2 * I && cimag(2.5) == 0);
    EXPECT(__builtin_classify_type('a') == 1 && __builtin_classify_type("a") == 5);
    EXPECT(__builtin_classify_type(1.0f) == 8 && __builtin_classify_type(I) == 9);
    return 0;
}

static int letters(void)
{
    for (int c = -128; c < 300;) {
        int lower = (tolower)(c), upper = (toupper)(c);
        EXPECT(toupper(OPAQUE(c)) == upper && tolower(c++) == lower);
    }
    EXPECT(tolower(OPAQUE('Q')) == 'q' && toupper(OPAQUE(EOF)) == EOF);
    return 0;
}

int check(void)
{
    RUN(letters);
    RUN(generic);
    EXPECT(flexible.items[OPAQUE(2)][0] == 5 && flexible.items[OPAQUE(2)][1] == 0);
    EXPECT((int)0x1p31f == 0x7fffffff && (signed char)-200.0 == -128 && (int)-2.9L == -2);
    EXPECT(__builtin_constant_p("text") && sizeof(void) == 1);
    char text[80];
    int (*print)(char *, size_t, const char *, ...) = snprintf;
    snprintf(text, sizeof text, "%d %.1f %s %ld", (signed char)-1, OPAQUE(2.5f), "x", 1L << 40);
    EXPECT(strcmp(text, "-1 2.5 x 1099511627776") == 0);
    OPAQUE(print)(text, 80, "%g%g%g%g%g%g%g%g%g%g", 1., 2., 3., 4., 5., 6., 7., 8., 9., 0.);
    EXPECT(strcmp(text, "1234567890") == 0);
    int number = 0;
    EXPECT(sscanf("42", "%d", &number) == 1 && number == 42);
    strtol("99999999999999999999", NULL, 10);
    EXPECT(errno == ERANGE);
    EXPECT(sizeof(register_t) == 8 && sizeof(enum small) == 1 && magnitude(OPAQUE(-3)) == 3);
    EXPECT(scaled(1.5f, 258, 0) == 11 && first(4, 5.0, "six") == 4);
    return 0;
}
