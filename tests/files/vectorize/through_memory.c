// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s
// RUN: foldjit opt %s --target=x86-64-v3 | FileCheck %s --check-prefix=IR
#include <string.h>

// A vector load of values that were stored one by one would wait for them all.
// CHECK-DAG: in filter: add tree of 8 x i64: left scalar
// IR-LABEL: @filter(
// IR-COUNT-8: phi i64
void filter(const int *restrict c, int *restrict y, int n)
{
    for (int i = 8; i < n; i++) {
        long s = 0;
        for (int k = 1; k <= 8; k++)
            s += (long)c[k] * y[i - k];
        y[i] = s >> 9;
    }
}

// CHECK-DAG: in changes: add loop of i32: vectorised
// CHECK-DAG: in changes: loop transformed: predictive-commoning
int changes(int *y, const int *x, int n)
{
    int s = 0;
    for (int i = 1; i < n; i++) {
        y[i] = x[i] >> 2;
        s += y[i] != y[i - 1];
    }
    return s;
}

// CHECK-DAG: in matches: add loop of i32: vectorised
int matches(const char *codes, int n)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        count += !memcmp(codes + 4 * i, "RAIL", 4);
    return count;
}

// A filter's state stays in registers though nothing is vectorised, unless the arrays overlap it.
// IR-LABEL: @smooth(
// IR: phi float
// IR: .cold:
void smooth(float *state, const float *x, float *y, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = *state = *state * *state + x[i];
}

// CHECK-DAG: in blanks: add loop of i32: vectorised
int blanks(const char *text)
{
    int count = 0;
    for (size_t i = 0; i < strlen(text); i++)
        count += text[i] == ' ';
    return count;
}

// The text may grow shorter.
// CHECK-DAG: in cut_at_blank: add loop of i32: left scalar
int cut_at_blank(char *text)
{
    int count = 0;
    for (size_t i = 0; i < strlen(text); i++)
        if (text[i] == ' ')
            text[i] = 0, count++;
    return count;
}
