// RUN: foldjit opt %s --passes=inline,canonicalize | FileCheck %s --implicit-check-not=select
#include <stdbool.h>
#include <stdint.h>

// CHECK-LABEL: @narrow_maximum
// CHECK-COUNT-3: @llvm.umax.i8
int narrow_maximum(const uint8_t *p)
{
    int m = p[0] > p[1] ? p[0] : p[1];
    m = m <= p[2] ? p[2] : m;
    if (!(p[3] < m))
        m = p[3];
    return m;
}

// CHECK-LABEL: @clamp
// CHECK: @llvm.smin.i32(i32 %0, i32 255)
// CHECK: @llvm.smax.i32(i32 %{{.*}}, i32 0)
int clamp(int x)
{
    return x < 0 ? 0 : x >= 256 ? 255 : x;
}

// CHECK-LABEL: @distance
// CHECK: @llvm.abs.i32
// CHECK-NEXT: ret
int distance(uint8_t a, uint8_t b)
{
    uint8_t d = a > b ? a - b : b - a;
    return d;
}

// CHECK-LABEL: @byte_sum
// CHECK-NOT: zext
// CHECK-COUNT-2: add i8
uint8_t byte_sum(const uint8_t *p)
{
    return p[0] + p[1] + p[2];
}

// CHECK-LABEL: @any_negative
// CHECK: phi i1 [ false
// CHECK: icmp slt i16
// CHECK: or i1
bool any_negative(const int16_t *a, int n)
{
    bool found = false;
    for (int i = 0; i < n; i++)
        if (a[i] < 0)
            found = true;
    return found;
}

// CHECK-LABEL: @flag_bits
// CHECK: shl i32 %{{.*}}, 1
// CHECK: shl i32 %{{.*}}, 2
int flag_bits(int bits, float x, float y)
{
    if (x > 0)
        bits |= 2;
    return bits | (y > 0 ? 4 : 0);
}

// CHECK-LABEL: @bitmap_count
// CHECK-NOT: {{sdiv|srem|ashr i32 %.*, 31}}
// CHECK: lshr i32 %{{.*}}, 3
// CHECK: and i32 %{{.*}}, 7
int bitmap_count(const uint8_t *map, int n)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        count += map[i / 8] >> i % 8 & 1;
    return count;
}

// CHECK-LABEL: @count_by_fields
// CHECK-NEXT: :
// CHECK-NEXT: @llvm.ctpop.i32(i32 %0)
// CHECK-NEXT: ret
uint32_t count_by_fields(uint32_t x)
{
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

// CHECK-LABEL: @count_by_clearing
// CHECK-NOT: br
// CHECK: @llvm.ctpop.i64(i64 %0)
int count_by_clearing(uint64_t x)
{
    int count = 0;
    for (; x; count++)
        x &= x - 1;
    return count;
}

// CHECK-LABEL: @least_by_xor
// CHECK: @llvm.smin.i32
// CHECK-NEXT: ret
int least_by_xor(int m, int x)
{
    return m ^ ((x ^ m) & -(x < m));
}

// CHECK-LABEL: @greatest_by_sign
// CHECK: @llvm.smax.i32
// CHECK-NEXT: ret
int greatest_by_sign(int m, int x)
{
    return m - ((m - x) & (m - x) >> 31);
}

// CHECK-LABEL: @swapped
// CHECK: @llvm.bswap.i32
// CHECK-NEXT: ret
uint32_t swapped(uint32_t x)
{
    return x >> 24 | (x >> 8 & 0xff00) | (x << 8 & 0xff0000) | x << 24;
}

// CHECK-LABEL: @is_multiple
// CHECK: mul i16 %0, -21845
// CHECK-NEXT: icmp ule i16 %{{.*}}, 21845
bool is_multiple(uint16_t x)
{
    return x % 3 == 0;
}
