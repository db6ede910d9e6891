// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s
// RUN: foldjit explain %s --target=x86-64-v3 -Drestrict_if_asked=restrict | FileCheck %s --check-prefix=CURED
// RUN: not foldjit build %s --target=x86-64-v3 --require-vector -o %t.so 2>&1 | FileCheck %s --check-prefix=REQUIRED
// A loop that carries a value or updates memory gets a line, whatever has become of it.
#ifndef restrict_if_asked
#define restrict_if_asked
#endif

float grid[40][40], totals[40];

// CHECK: in columns: fadd loop of float: vectorised at
void columns(void)
{
    for (int c = 0; c < 40; c++) {
        float s = 0;
        for (int r = 0; r < 40; r++)
            s += grid[r][c];
        totals[c] = s;
    }
}

// CHECK: in three: add loop of i32: left scalar: it has too few iterations
int three(const int *a)
{
    int s = 0;
    for (int i = 0; i < 3; i++)
        s += a[i];
    return s;
}

// CHECK: in jagged: smax loop of i32: only its inner loop is vectorised at
// CHECK: in jagged: add loop of i32: vectorised at
int jagged(const int *a, const int *ends, int rows)
{
    int most = 0;
    for (int r = 0; r < rows; r++) {
        int s = 0;
        for (int i = 0; i < ends[r]; i++)
            s += a[i] ^ r;
        most = s > most ? s : most;
    }
    return most;
}

struct node {
    struct node *next;
    int key;
};

// CHECK: in walk: recurrence loop of ptr: left scalar: a value carried round the loop is no
// REQUIRED: [[@LINE+3]]:5: error: this recurrence reduction is left scalar
void walk(struct node *p, int *counts)
{
    for (; p; p = p->next)
        counts[p->key] += 1;
}

// CHECK: in histogram: 8 times, masked-add loop of i32: vectorised
void histogram(const unsigned char *keys, int *counts, int n)
{
    for (int i = 0; i < n; i++)
        counts[keys[i]]++;
}

// CHECK: in lagging: update loop of i32: left scalar: a store may change what a nearby iteration
// CHECK-NOT: restrict
// CHECK: in gathered: update loop of i32: left scalar: a store may overlap another array
// CHECK-NEXT: to vectorise it: declare the pointers restrict
// CURED: in gathered: update loop of i32: {{vectorised|left scalar: scalar code is faster}}
void lagging(int *a, int n)
{
    for (int i = 1; i < n; i++)
        if (a[i] > 0)
            a[i] *= a[i - 1];
}

void gathered(int *restrict_if_asked y, const int *table, const int *keys, int n)
{
    for (int i = 0; i < n; i++)
        y[i] += table[keys[i]];
}
