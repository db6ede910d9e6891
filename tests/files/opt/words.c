// RUN: foldjit opt %s --passes=inline,canonicalize-guarded | FileCheck %s
#include <stdint.h>

// CHECK-LABEL: @high_first
// CHECK-NOT: load i8
// CHECK: load i32
// CHECK-NEXT: @llvm.bswap.i32
// CHECK-NEXT: ret
uint32_t high_first(const uint8_t *p)
{
    return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

// CHECK-LABEL: @by_products
// CHECK-NOT: load i8
// CHECK: load i16
// CHECK-NEXT: ret
int16_t by_products(const uint8_t *p)
{
    return (int16_t)(p[0] + p[1] * 256);
}

// CHECK-LABEL: @odd_stride
// CHECK-COUNT-2: load i8
unsigned odd_stride(const uint8_t *p, int n)
{
    unsigned s = 0;
    for (int i = 0; i < n; i++, p += 3)
        s += p[0] | p[1] << 8;
    return s;
}

// CHECK-LABEL: @weight
// CHECK: select i1 %{{.*}}, double 4.0{{.*}}, double 2.0
// CHECK-NEXT: ret
double weight(int i)
{
    return i > 9 ? 4 : 2;
}
