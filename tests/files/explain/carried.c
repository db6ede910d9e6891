// RUN: foldjit explain %s --fp=fast --target=x86-64-v4 | FileCheck %s
// RUN: foldjit explain %s --fp=fast --target=x86-64-v3 | FileCheck %s
// RUN: foldjit explain %s --fp=reassoc --target=x86-64-v3 | FileCheck %s --check-prefix=ORDERED
// REQUIRES: x86_64

// CHECK: in prefix: fadd-scan loop of float: vectorised
// ORDERED: in prefix: fadd loop of float: left scalar: running float values must be computed in order
// ORDERED-NEXT: to vectorise it: allow regrouping with --fp=fast
void prefix(const float *x, float *y, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++)
        y[i] = s += x[i];
}

// CHECK: in smooth: linear-recurrence loop of float: vectorised
void smooth(const float *x, float *y, int n, float rate)
{
    float level = 0;
    for (int i = 0; i < n; i++)
        y[i] = level += (x[i] - level) * rate;
}

// CHECK: in resonate: 2 times, linear-system loop of float: vectorised
void resonate(float *x, int n, float a, float b)
{
    float last = 0, before = 0;
    for (int i = 0; i < n; i++) {
        x[i] += a * last + b * before;
        before = last;
        last = x[i];
    }
}

// CHECK: in chart: bounded-scan loop of float: vectorised
void chart(const float *x, float *y, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++) {
        s += x[i];
        y[i] = s = s < 0 ? 0 : s;
    }
}

// CHECK: in fill: select-scan loop of float: vectorised
void fill(const float *x, float *y, int n)
{
    float last = 0;
    for (int i = 0; i < n; i++)
        y[i] = last = x[i] == x[i] ? x[i] : last;
}

// CHECK: in add_bytes: flag-scan loop of i32: vectorised
void add_bytes(unsigned char *x, const unsigned char *y, int n)
{
    unsigned carry = 0;
    for (int i = 0; i < n; i++) {
        carry += x[i] + y[i];
        x[i] = (unsigned char)carry;
        carry >>= 8;
    }
}

// CHECK: in draw: early-exit loop of float: vectorised
int draw(const float *weight, int n, float target)
{
    float s = 0;
    for (int i = 0; i < n; i++)
        if ((s += weight[i]) > target)
            return i;
    return n;
}

// CHECK: in positives: compaction loop of i32: vectorised
int positives(int *x, int n)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            x[kept++] = x[i];
    return kept;
}

struct point {
    int id;
    float score;
};

// CHECK: in good_points: compaction loop of i32: vectorised
int good_points(const float *score, int n, struct point *to)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (score[i] > 0)
            to[kept++] = (struct point){i, score[i]};
    return kept;
}

// CHECK: in differences: update loop of i8: vectorised
void differences(unsigned char *x, int n)
{
    unsigned char last = 0;
    for (int i = 0; i < n; i++) {
        unsigned char own = x[i];
        x[i] -= last;
        last = own;
    }
}

// CHECK: in bases: 4 times, add loop of i32: vectorised
void bases(const unsigned char *code, int n, int *counts)
{
    for (int i = 0; i < n; i++)
        counts[code[i] & 3]++;
}

// CHECK: in count: {{.*}}masked-add loop of i32: vectorised
void count(const unsigned char *key, int n, int *counts)
{
    for (int i = 0; i < n; i++)
        counts[key[i]]++;
}

// CHECK: in pairs: grouped-fadd loop of double: vectorised
void pairs(const unsigned char *key, const float *a, const float *b, int n, double (*sums)[2])
{
    for (int i = 0; i < n; i++) {
        sums[key[i]][0] += a[i];
        sums[key[i]][1] += b[i];
    }
}
