// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s
// RUN: foldjit build %s --target=x86-64-v3 --require-vector -DALL_VECTOR -o %t.o
#define FOUR s += x[i] + x[i + 1] + x[i + 2] + x[i + 3]

int after_the_counter(const int *x, int n)
{
    int s = 0, i = 0;
    // CHECK: :[[@LINE+1]]:5: {{.*}} vectorised
    for (; i < n - 3; i += 4)
        FOUR;
    // CHECK: :[[@LINE+1]]:5: {{.*}} too few iterations
    for (; i < n; i++)
        s += x[i];
    return s;
}

int remainder_first(const int *x, long n)
{
    int s = 0;
    long i = 0;
    // CHECK: :[[@LINE+1]]:5: {{.*}} too few iterations
    for (; i < n % 4; i++)
        s += x[i];
    // CHECK: :[[@LINE+1]]:5: {{.*}} vectorised
    for (; i < n; i += 4)
        FOUR;
    return s;
}

int counting_down(const int *x, unsigned n)
{
    int s = 0, i = 0;
    // CHECK: :[[@LINE+1]]:5: {{.*}} vectorised
    for (; n >= 4; n -= 4, x += 4)
        FOUR;
    // CHECK: :[[@LINE+1]]:5: {{.*}} too few iterations
    while (n--)
        s += *x++;
    return s;
}

// The second loop of each of these may be long.
int after_an_exit(const int *x, int n)
{
    int s = 0, i = 0;
    for (; i < n && x[i]; i++)
        ;
    // CHECK: :[[@LINE+1]]:5: {{.*}} add loop of i32: vectorised
    for (; i < n; i++)
        s += x[i];
    return s;
}

int after_a_choice(const int *x, int n, int unrolled)
{
    int s = 0, i = 0;
    if (unrolled)
        for (; i < n - 3; i += 4)
            FOUR;
    // CHECK: :[[@LINE+1]]:5: {{.*}} vectorised
    for (; i < n; i++)
        s += x[i];
    return s;
}

#ifndef ALL_VECTOR
// A bound that is loaded has one operand, and tells nothing.
int between_marks(const int *x, const int *marks)
{
    int s = 0;
    for (int k = 0; k < marks[2]; k++)
        s = s * s + k;
    // CHECK: :[[@LINE+1]]:5: {{.*}} vectorised
    for (long i = marks[0]; i < marks[1]; i++)
        s += x[i];
    return s;
}
#endif
