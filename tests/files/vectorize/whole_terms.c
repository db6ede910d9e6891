// RUN: foldjit explain %s --fp=reassoc --width=128 | FileCheck %s

// The 16 differences and the zero; their 32 operands are not summed apart.
// CHECK: in negated: fadd tree of 17 x float
float negated(const float *end, const float *start)
{
    float s = 0;
    for (int i = 0; i < 16; i++)
        s += -(start[i] - end[i]);
    return s;
}
