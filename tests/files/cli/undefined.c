// An object file leaves them to whoever links it.
// RUN: foldjit build %s -o %t.o
// RUN: nm -u %t.o | FileCheck %s --check-prefix=OBJECT
// OBJECT: U first
// OBJECT: U in_table
// OBJECT: U second
// OBJECT: U variable

// RUN: not foldjit build %s -o %t.so 2>&1 | FileCheck %s --implicit-check-not=error:
int first(int), second(int), never(int), getpid(void);
// CHECK-DAG: undefined.c:[[@LINE+1]]:{{.*}} error: 'in_table' is not defined here or in the C library
int in_table(int);
extern int variable;
int (*table[])(int) = {in_table};

int f(int x)
{
    if (sizeof x == 1)
        never(x);
    // CHECK-DAG: undefined.c:[[@LINE+1]]:{{.*}} error: 'first' is not defined
    x = first(x) + getpid();
    // CHECK-DAG: undefined.c:[[@LINE+1]]:{{.*}} error: 'variable' is not defined
    x += variable;
    // CHECK-DAG: undefined.c:[[@LINE+1]]:{{.*}} error: 'second' is not defined
    return second(first(x));
}
