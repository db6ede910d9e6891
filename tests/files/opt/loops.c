// RUN: foldjit opt %s --passes=inline,canonicalize,canonicalize-guarded | FileCheck %s
#include <stddef.h>

// CHECK-LABEL: @rotated_and_hoisted
// CHECK: br i1
// CHECK: load i32, ptr %1
// CHECK: br label %[[BODY:.*]]
// CHECK-NOT: br
// CHECK: br i1 %{{.*}}, label %[[BODY]],
int rotated_and_hoisted(const int *a, const int *scale, size_t n)
{
    int s = 0;
    while (n--)
        if (*a++ > *scale)
            s++;
    return s;
}

// The counter is tested last, and apart from the early exit.
// CHECK-LABEL: @two_exits
// CHECK: load i32
// CHECK-NEXT: icmp sgt
// CHECK-NEXT: br i1
// CHECK: icmp slt i32 %{{.*}}, %1
// CHECK-NEXT: br i1
int two_exits(const int *a, int n)
{
    int i = 0;
    while (i < n && a[i] > 0)
        i++;
    return i;
}

// CHECK-LABEL: @accumulator_in_memory
// CHECK: phi i32 [ 0,
// CHECK-NOT: store
// CHECK: [[TOP:%.*]] = call i32 @llvm.smax.i32
// CHECK-NOT: store
// CHECK: br i1
// CHECK: store i32 [[TOP]], ptr %2
void accumulator_in_memory(const int *a, size_t n, int *restrict top)
{
    *top = 0;
    for (size_t i = 0; i < n; i++)
        if (a[i] > *top)
            *top = a[i];
}

// CHECK-LABEL: @position_carries_its_value
// CHECK: [[LEAST:%.*]] = phi float
// CHECK: [[NEXT:%.*]] = load float
// CHECK-NEXT: fcmp olt float [[NEXT]], [[LEAST]]
size_t position_carries_its_value(const float *a, size_t n)
{
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        if (a[i] < a[best])
            best = i;
    return best;
}

// CHECK-LABEL: @unrolled_position
// CHECK-COUNT-8: load float
// CHECK-NOT: {{load|br}}
// CHECK: ret
size_t unrolled_position(const float *a)
{
    return position_carries_its_value(a, 8);
}

// CHECK-LABEL: @triangle_by_pointer
// CHECK-NOT: phi
// CHECK-COUNT-10: load i32
// CHECK-NOT: {{load|br}}
// CHECK: ret
int triangle_by_pointer(const int *a)
{
    int s = 0;
    for (const int *end = a + 4; a != end; a++)
        s += *a;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j <= i; j++)
            s += a[3 * i + j];
    return s;
}

// CHECK-LABEL: @unsigned_block
// CHECK-COUNT-8: load i32
int unsigned_block(const int *a, size_t start)
{
    int s = 0;
    for (size_t j = start; j < start + 8; j++)
        s += a[j];
    return s;
}

// CHECK-LABEL: @rotated_before_it_is_unrolled
// CHECK-NOT: br
// CHECK: ret
int rotated_before_it_is_unrolled(const int *a)
{
    int s = 0;
    for (const int *p = a; p < a + 40; p++)
        s += *p;
    return s;
}

// CHECK-LABEL: @too_long_to_unroll
// CHECK: icmp slt i32 %{{.*}}, 1025
int too_long_to_unroll(const int *a)
{
    int s = 0;
    for (int i = 0; i < 1025; i++)
        s += a[i];
    return s;
}

// CHECK-LABEL: @no_tree_to_expose
// CHECK: icmp slt i32 %{{.*}}, 100
void no_tree_to_expose(int *a)
{
    for (int i = 0; i < 100; i++)
        a[i] *= 3;
}
