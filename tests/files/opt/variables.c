// RUN: foldjit opt %s --passes=inline,canonicalize | FileCheck %s --implicit-check-not=alloca
#include <stdint.h>
#include <string.h>

typedef struct {
    float x, y;
} Point;

static Point moved(Point p, float by)
{
    p.x += by;
    return p;
}

// CHECK-LABEL: @structs_by_value
// CHECK: load float
// CHECK-NOT: {{bitcast|call|store}}
// CHECK: ret float
float structs_by_value(const Point *p)
{
    Point q = moved(*p, 1);
    return q.x * q.y;
}

// CHECK-LABEL: @bit_casts
// CHECK: bitcast float %0 to i32
// CHECK: bitcast i32 %{{.*}} to float
float bit_casts(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    union {
        uint32_t bits;
        float value;
    } u = {bits + 1};
    return u.value;
}

// CHECK-LABEL: @local_array_and_table
// CHECK: mul nsw i32 %0, 5
// CHECK-NOT: load
// CHECK: ret
int local_array_and_table(int x)
{
    static const int weights[] = {3, 4, 5};
    int products[3];
    for (int i = 0; i < 3; i++)
        products[i] = x * weights[i];
    return products[2];
}

static int twice(int x)
{
    return x + x;
}

static int apply(int (*f)(int), int x)
{
    return f(x);
}

// CHECK-LABEL: @through_a_pointer
// CHECK-NOT: call
// CHECK: add nsw i32 %0, %0
int through_a_pointer(int x)
{
    return apply(twice, x);
}
