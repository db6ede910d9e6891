// RUN: foldjit opt %s | FileCheck %s
// RUN: foldjit build %s --target=x86-64-v3 -o %t.s && FileCheck %s --check-prefix=ASM < %t.s
// REQUIRES: x86_64

struct Pair {
    long first, second;
};

// CHECK-LABEL: @peek
// CHECK: @llvm.memmove{{.*}}i1 true
// ASM-LABEL: peek:
// ASM: (%rdi)
void peek(volatile struct Pair *p)
{
    struct Pair unused = *p;
    (void)unused;
}

// CHECK-LABEL: @poke
// CHECK-COUNT-2: @llvm.memmove{{.*}}i1 true
// ASM-LABEL: poke:
// ASM-COUNT-2: , (%rdi)
void poke(volatile struct Pair *p, const struct Pair *x, const struct Pair *y)
{
    *p = *x;
    *p = *y;
}
