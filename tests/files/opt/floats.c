// RUN: foldjit opt %s --passes=inline,canonicalize,canonicalize-guarded | FileCheck %s

// Adding zero turns -0.0 into 0.0, and the comparison decides what a NaN does.
// CHECK-LABEL: @kept_as_written
// CHECK: [[SUM:%.*]] = fadd float %0, 0.0
// CHECK: [[ABOVE:%.*]] = fcmp ogt float [[SUM]], %1
// CHECK: select i1 [[ABOVE]], float [[SUM]], float %1
float kept_as_written(float x, float m)
{
    x = 0 + x;
    return x > m ? x : m;
}

// CHECK-LABEL: @conditional_updates
// CHECK: [[ADDED:%.*]] = select i1 %{{.*}}, float %1, float -0.0
// CHECK: fadd float %0, [[ADDED]]
// CHECK: [[TAKEN:%.*]] = select i1 %{{.*}}, float %2, float 0.0
// CHECK: fsub float %{{.*}}, [[TAKEN]]
float conditional_updates(float s, float x, float y)
{
    if (x > 1)
        s += x;
    if (y > 1)
        s -= y;
    return s;
}

// CHECK-LABEL: @compared_with_doubles
// CHECK: fcmp ogt float %0, 5.0
// CHECK: fcmp olt double
int compared_with_doubles(float x)
{
    return (x > 0.5) + (x < 0.1);
}
