// RUN: foldjit build %s -o %t.so --function=hidden --function outer --header %t.h
// RUN: nm -D --defined-only %t.so | FileCheck %s --implicit-check-not=inner --implicit-check-not=other
// CHECK: T hidden
// CHECK: T outer
// CHECK: D used
// RUN: FileCheck %s --check-prefix=HEADER --implicit-check-not=inner < %t.h
// HEADER: {{^}}int hidden(const int *x, int n);
// HEADER: {{^}}int outer(int x);

// RUN: foldjit explain %s --function=hidden | FileCheck %s --check-prefix=EXPLAIN
// EXPLAIN: hidden
// EXPLAIN-NOT: other
// RUN: foldjit bench %s --function=hidden --set sizes=8 | FileCheck %s --check-prefix=EXPLAIN

// The same holds for LLVM IR.
// RUN: foldjit opt %s --passes=none --function=outer --function=other > %t.ll
// RUN: foldjit build %t.ll -o %t.so --function=inner
// RUN: nm -D --defined-only %t.so | FileCheck %s --check-prefix=IR --implicit-check-not=other
// IR: T inner

// RUN: not foldjit explain %s --function=missing 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: not foldjit explain %t.ll --function=missing 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: --function: the source defines no function 'missing'

int missing(int x);
int used = 1;
int (*other_table[])(int) = {missing};

static int hidden(const int *x, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

int inner(int x) { return x + used; }
int outer(int x) { return 2 * inner(x); }

int other(const int *x, int n)
{
    int most = 0;
    for (int i = 0; i < n; i++)
        most = x[i] > most ? x[i] : most;
    return other_table[0](most);
}
