// REQUIRES: x86_64
// Shared values, unlike operations and sums that keep their order are vectorised in layers.
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=plan-slp | FileCheck %s

#include <stdlib.h>

static inline void butterflies(int *v, int count)
{
    for (int step = 1; step < count; step *= 2)
        for (int i = 0; i < count; i++)
            if (!(i & step)) {
                int x = v[i], y = v[i + step];
                v[i] = x + y;
                v[i + step] = x - y;
            }
}

// CHECK: in @summed: {{.*}}LAYERS=
// CHECK-NEXT: add tree of 32 leaves
int summed(const unsigned char *a, const unsigned char *b)
{
    int v[32], sum = 0;
    for (int i = 0; i < 32; i++)
        v[i] = a[i] - b[i];
    butterflies(v, 32);
    for (int i = 0; i < 32; i++)
        sum += abs(v[i]);
    return sum;
}

// CHECK: in @stored: {{.*}}LAYERS=
// CHECK-NEXT: run of 16 stores
void stored(const int *a, int *out)
{
    int v[16];
    for (int i = 0; i < 16; i++)
        v[i] = a[i];
    butterflies(v, 16);
    for (int i = 0; i < 16; i++)
        out[i] = v[i];
}

// CHECK: in @halved: {{.*}}LAYERS=
// CHECK-NEXT: fadd tree of 32 leaves
float halved(const float *a, const float *b)
{
    float v[32];
    for (int i = 0; i < 32; i++)
        v[i] = a[i] * b[i];
    for (int count = 16; count; count /= 2)
        for (int i = 0; i < count; i++)
            v[i] += v[i + count];
    return v[0];
}

// CHECK: in @rotated: {{[0-9]+}} bits
// CHECK-NEXT: run of 4 stores
void rotated(const float *a, const float *b, float *out)
{
    out[0] = a[0] * b[0] - a[1] * b[1];
    out[1] = a[0] * b[1] + a[1] * b[0];
    out[2] = a[2] * b[2] - a[3] * b[3];
    out[3] = a[2] * b[3] + a[3] * b[2];
}
