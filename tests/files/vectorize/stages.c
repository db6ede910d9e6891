// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=transform-loops | FileCheck %s --check-prefix=TRANSFORMED
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=plan-loops >%t.planned
// RUN: FileCheck %s --check-prefix=LOOPS <%t.planned
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=emit-loops | FileCheck %s --check-prefix=EMITTED
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=plan-slp | FileCheck %s --check-prefix=PACKS
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=finish-vectorize | FileCheck %s --check-prefix=DONE
// RUN: not foldjit opt %s --stop-after=unroll 2>&1 | FileCheck %s --check-prefix=NEVER
// Planning changes no code:
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=transform-loops | diff - <(grep -v '^; ' %t.planned)

// TRANSFORMED: phi i32
// TRANSFORMED-NOT: x i32>
// LOOPS: ; plan for the loop at [[@LINE+11]]:5 in @scale_and_add: 256 bits
// LOOPS-NEXT: ; step of 8 iterations
// LOOPS-NEXT: ; add of add: lanes, 1 x 8 lanes
// LOOPS-NEXT: ; store of
// LOOPS-NEXT: ; check count at depth 0: at least 8
// LOOPS-NEXT: ; check no-overlap
// EMITTED-LABEL: @scale_and_add
// EMITTED: store <8 x i32>
int scale_and_add(int *y, const int *x, int n)
{
    int s = 0;
    for (int i = 0; i < n; i++)
        s += y[i] = 3 * x[i];
    return s;
}

// EMITTED-LABEL: @sixteen
// EMITTED-NOT: x i32>
// PACKS: ; plan for the pack at {{.*}} in @sixteen: {{128|256}} bits
// PACKS-NEXT: ; add tree of 16 leaves
// DONE-LABEL: @sixteen
// DONE: load <{{4|8}} x i32>
int sixteen(const int *a)
{
    int s = 0;
    for (int i = 0; i < 16; i++)
        s += a[i];
    return s;
}

// NEVER: --stop-after: 'unroll' is not among the passes that run
