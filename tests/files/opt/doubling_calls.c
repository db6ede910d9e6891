// Calls that double at each level stop being inlined, even if they ask for it: 2^40 would be left.
// RUN: foldjit opt %s --passes=inline > %t.ll
// RUN: test $(wc -l < %t.ll) -lt 100000
// RUN: FileCheck %s < %t.ll
// CHECK: define i32 @top(

#define FORCED static inline __attribute__((always_inline)) unsigned
#define TWICE(outer, inner)                                                                        \
    FORCED outer(unsigned x, const unsigned *p)                                                    \
    {                                                                                              \
        return inner(inner(x, p), p);                                                              \
    }
#define FOUR_LEVELS(f, inner) TWICE(f##a, inner) TWICE(f##b, f##a) TWICE(f##c, f##b) TWICE(f, f##c)
#define TWENTY_LEVELS(f, inner)                                                                    \
    FOUR_LEVELS(f##p, inner)                                                                       \
    FOUR_LEVELS(f##q, f##p) FOUR_LEVELS(f##r, f##q) FOUR_LEVELS(f##s, f##r) FOUR_LEVELS(f, f##s)

FORCED leaf(unsigned x, const unsigned *p)
{
    return x * p[x & 7] + 1;
}

TWENTY_LEVELS(lower, leaf)
TWENTY_LEVELS(upper, lower)

unsigned top(unsigned x, const unsigned *p)
{
    return upper(x, p);
}
