// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 --mergeable=in_a_loop | FileCheck %s
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=plan-loops | FileCheck %s --check-prefix=PLAN
// One descriptor serves a loop, a tree, a nest and the parts of a mergeable kernel.
#include <stdint.h>

#define ADD(s, x) (s += (x), s += s < (x))
#define FOUR(i) ADD(s, words[i]), ADD(s, words[i + 1]), ADD(s, words[i + 2]), ADD(s, words[i + 3])

// CHECK-DAG: in in_a_loop: end-around-add loop of i32: vectorised
// CHECK-DAG: in in_a_loop_accumulate: end-around-add loop of i32: vectorised
uint32_t in_a_loop(const uint32_t *words, int n)
{
    uint32_t s = 0;
    for (int i = 0; i < n; i++)
        ADD(s, words[i]);
    return s;
}

// CHECK-DAG: in in_a_tree: end-around-add tree of {{[0-9]+}} x i16: vectorised
uint16_t in_a_tree(const uint16_t *words, uint16_t s)
{
    FOUR(0), FOUR(4), FOUR(8), FOUR(12);
    return s;
}

// PLAN: in @in_a_nest: {{[0-9]+}} bits
// PLAN-NEXT: step of
// PLAN-NEXT: inner loop by rows
// PLAN-NEXT: add of end-around-add
void in_a_nest(uint16_t *restrict sums, const uint16_t *words, int rows, int n)
{
    for (int r = 0; r < rows; r++) {
        uint16_t s = 0;
        for (int i = 0; i < n; i++)
            ADD(s, words[r * n + i]);
        sums[r] = s;
    }
}
