// RUN: foldjit explain %s --fp=accurate | FileCheck %s
// RUN: not foldjit explain %s --fp=accurate --require-vector

// CHECK: in written_out: fadd tree of 8 x double: left scalar: an accurate sum of doubles
// CHECK-NEXT: write the sum as a loop
double written_out(const double *x)
{
    return x[0] + x[1] + x[2] + x[3] + x[4] + x[5] + x[6] + x[7];
}
