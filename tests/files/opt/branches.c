// RUN: foldjit opt %s --passes=inline,canonicalize | FileCheck %s --check-prefix=SCALAR
// RUN: foldjit opt %s --passes=inline,canonicalize,canonicalize-guarded | FileCheck %s

// SCALAR-NOT: @fj.{{load|store}}.if

// CHECK-LABEL: @whole_path_condition
// CHECK: [[FIRST:%.*]] = icmp sgt
// CHECK: @fj.load.if(ptr %{{.*}}, i1 [[FIRST]])
// CHECK: [[BOTH:%.*]] = and i1 [[FIRST]],
// CHECK: @fj.load.if(ptr %{{.*}}, i1 [[BOTH]])
// CHECK-NOT: br
// CHECK: ret
int whole_path_condition(const int *p)
{
    return p[0] > 0 && p[1] > 0 && p[2] > 0;
}

// CHECK-LABEL: @early_returns
// CHECK-NOT: {{br|load.if}}
// CHECK: [[LAST:%.*]] = select i1 %{{.*}}, i32 19, i32 -1
// CHECK: select i1 %{{.*}}, i32 18, i32 [[LAST]]
// CHECK: select i1 %{{.*}}, i32 0, i32
// CHECK-NEXT: ret
int early_returns(const int a[static 20], int key)
{
    for (int i = 0; i < 20; i++)
        if (a[i] == key)
            return i;
    return -1;
}

// CHECK-LABEL: @masked_minimum
// CHECK: [[TERM:%.*]] = select i1 %{{.*}}, i32 %{{.*}}, i32 2147483647
// CHECK: @llvm.smin.i32(i32 %0, i32 [[TERM]])
int masked_minimum(int m, const int *a, int wanted)
{
    return wanted && *a < m ? *a : m;
}

// SCALAR-LABEL: @guarded_division
// SCALAR: br i1
// CHECK-LABEL: @guarded_division
// CHECK: [[DIVISOR:%.*]] = select i1 %{{.*}}, i32 %1, i32 1
// CHECK: sdiv i32 %0, [[DIVISOR]]
int guarded_division(int x, int d)
{
    return d != 0 ? x / d : x;
}

// SCALAR-NOT: @fj.{{load|store}}.if
// CHECK-LABEL: @stores
// CHECK-NOT: load
// CHECK: [[EITHER:%.*]] = select i1 %{{.*}}, i32 {{5, i32 9|9, i32 5}}
// CHECK: store i32 [[EITHER]], ptr %0
// CHECK: @fj.store.if(ptr %1
void stores(int *always, int *sometimes, int x)
{
    if (x > 0)
        *always = 5;
    else
        *always = 9;
    if (x > 7)
        *sometimes = x;
}

// CHECK-LABEL: @branch_around_a_tree
// CHECK: br i1
// CHECK-NOT: load.if
// CHECK: ret
int branch_around_a_tree(const int *a)
{
    if (!a)
        return 0;
    return a[0] + a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7];
}

// The element is loaded in either state.
// CHECK-LABEL: @hysteresis(
// CHECK-NOT: load.if
// CHECK: ret i32
int hysteresis(const float *x, int n, float low, float high)
{
    int count = 0;
    _Bool on = 0;
    for (int i = 0; i < n; i++)
        if (!on && x[i] > high)
            on = 1, count++;
        else if (on && x[i] < low)
            on = 0;
    return count;
}
