// RUN: foldjit build %s -fvisibility=hidden -Wa,--noexecstack -o %t.o
// RUN: readelf -Ws %t.o | FileCheck %s
// RUN: foldjit build %s -fvisibility=hidden --function=inner -o %t.so
// RUN: readelf -W --dyn-syms %t.so | FileCheck %s --check-prefix=NAMED
// RUN: not foldjit build %s -fvisibility=hidden -o %t.so 2>&1 | FileCheck %s --check-prefix=MODULE

// MODULE: choose what a module exports with --function
// NAMED: GLOBAL DEFAULT {{.*}} inner

// CHECK-DAG: GLOBAL HIDDEN {{.*}} table
int table[4];

// CHECK-DAG: GLOBAL DEFAULT {{.*}} by_attribute
__attribute__((visibility("default"))) int by_attribute(void);

// CHECK-DAG: GLOBAL DEFAULT {{.*}} by_pragma
#pragma GCC visibility push(default)
#pragma GCC visibility push(hidden)
int inner(int i);
#pragma GCC visibility pop
int by_pragma(void);
// CHECK-DAG: GLOBAL HIDDEN {{.*}} overruled
__attribute__((visibility("hidden"))) int overruled = 1;
#pragma GCC visibility pop

// CHECK-DAG: GLOBAL HIDDEN {{.*}} inner
int inner(int i)
{
    return table[i];
}

int by_attribute(void)
{
    return inner(1);
}

int by_pragma(void)
{
    return inner(2);
}
