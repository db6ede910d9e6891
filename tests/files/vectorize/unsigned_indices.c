// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v3 | FileCheck %s
// Rows are loaded whole although their indices are unsigned.

// CHECK-LABEL: @in_a_block
// CHECK: psadbw
unsigned in_a_block(const unsigned char *a, unsigned stride)
{
    unsigned s = 0;
    for (unsigned r = 0; r < 4; r++)
        for (unsigned c = 0; c < 16; c++)
            s += a[r * stride + c];
    return s;
}

// CHECK-LABEL: @in_a_loop
// CHECK-NOT: pinsrb
// CHECK: psadbw
// CHECK-NOT: pinsrb
unsigned in_a_loop(const unsigned char *a, unsigned stride, unsigned n)
{
    unsigned s = 0;
    for (unsigned r = 0; r < n; r++)
        for (unsigned c = 0; c < 16; c++)
            s += a[r * stride + c];
    return s;
}
