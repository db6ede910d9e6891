// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v4 | FileCheck %s

// CHECK: in scan: add-scan loop of i32: left scalar: a partial result is used within the loop
// CHECK-NEXT: to vectorise it: use the result only after the loop
void scan(const int *a, int *restrict out, int n)
{
    int s = 0;
    for (int i = 0; i < n; i++)
        s += a[i], out[i] = a[s];
}

int elsewhere(int x);

// CHECK: in calls: add loop of i32: left scalar: the loop makes a call {{.*}}(line [[@LINE+6]])
// CHECK-NEXT: to vectorise it: if it is a function of your own, define it in the same source
int calls(const int *a, int n)
{
    int s = 0;
    for (int i = 0; i < n; i++)
        s += elsewhere(a[i]);
    return s;
}
