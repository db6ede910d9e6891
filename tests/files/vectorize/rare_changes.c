// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s
#include <math.h>

// Its changes are not known to be rare, and a search after each iteration would be slow.
// CHECK-NOT: in limits: {{.*}}vectorised
void limits(const float *a, const float *b, int n, int *out)
{
    int low = 0, high = 0;
    for (int i = 1; i < n; i++)
        if (a[i] < a[low])
            low = i;
        else if (a[i] > b[high])
            high = i;
    out[0] = low, out[1] = high;
}

// CHECK: in extremes: {{.*}}vectorised
void extremes(const float *a, int n, int *out)
{
    int low = 0, high = 0;
    for (int i = 1; i < n; i++)
        if (a[i] < a[low])
            low = i;
        else if (a[i] > a[high])
            high = i;
    out[0] = low, out[1] = high;
}

// CHECK: in worst_rounding: {{.*}}vectorised
float worst_rounding(const float *a, int n)
{
    float worst = 0;
    for (int i = 0; i < n; i++)
        worst = fmaxf(worst, fabsf(a[i] - roundf(a[i])));
    return worst;
}
