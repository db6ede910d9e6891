// A wrapper calls a long exported function, unless it knows more of the arguments.
// RUN: foldjit opt %s --stop-after=inline | FileCheck %s
#define FOUR(x) x x x x

unsigned mix(const unsigned *a, long n, unsigned h)
{
    for (long i = 0; i < n; i++) {
        FOUR(FOUR(FOUR(h = h * h + a[i];)))
    }
    return h;
}

// CHECK-LABEL: @short_mix
// CHECK: call i32 @mix
unsigned short_mix(const unsigned *a, int n, unsigned h)
{
    return mix(a, n, h);
}

// CHECK-LABEL: @mix_eight
// CHECK-NOT: call
unsigned mix_eight(const unsigned *a, unsigned h)
{
    return mix(a, 8, h);
}
