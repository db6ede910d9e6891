// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s
// The copies of a nest for its modes are not copied as often again within it.

// CHECK-NOT: {{[0-9][0-9]+}} times, add loop
// CHECK: 8 times, add loop of i32: vectorised
// CHECK-NOT: {{[0-9][0-9]+}} times, add loop
void rows(unsigned *restrict acc, const unsigned *x, const unsigned *by, unsigned long n, unsigned long *restrict last)
{
    for (unsigned long row = 0; row < n; row++) {
        unsigned s = 0, first = by[row];
        for (unsigned long i = 0; i < n; i++) {
            unsigned v = x[row * n + i];
            s += (by[0] ? v / by[0] : 0) + (by[1] ? v / by[1] : 0) + (by[2] ? v / by[2] : 0);
            s += (first ? v / first : 0) + (first > 9 ? v % first : 0) + (first & 1 ? 9 / v : 0);
        }
        acc[row] = s + last[acc[row]]++;
    }
}
