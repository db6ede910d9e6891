// The header declares what the exported functions need, and nothing else.
// RUN: foldjit build %s -o %t.o --header kernel.h
// RUN: FileCheck %s --implicit-check-not=hidden < kernel.h

// A caller that sees only the header gets the same layouts, in C and in C++.
// RUN: cc -Wall -Wextra -Werror -I. %S/inputs/header_user.c %t.o -o %t && %t
// RUN: if command -v c++; then \
// RUN:   c++ -Wall -Werror -I. -x c++ %S/inputs/header_user.c -x none %t.o -o %t && %t; fi

#include <stdbool.h>
#include <stdint.h>

typedef unsigned size_t;
typedef struct hidden_type hidden_type;
typedef enum { SLOW = -1, FAST } Speed;

typedef struct node {
    struct node *next;
    union {
        uint8_t bytes[3];
        float real;
    };
    Speed class;
} Node;

typedef struct {
    char tag;
    int64_t sum;
} __attribute__((packed)) Tight;

typedef struct {
    double low, high;
} Span;

static int hidden_helper(hidden_type *unused)
{
    return !unused;
}

// CHECK: extern "C" {
// CHECK: bool walk(const Node *__restrict node, Tight *out, unsigned int n);
bool walk(const Node *restrict node, Tight *out, size_t n)
{
    for (; node && n; node = node->next, n--)
        out->sum += node->bytes[2] + node->class;
    return hidden_helper(0);
}

// CHECK: Span widen(Span span, double (*by)(double));
Span widen(Span span, double by(double))
{
    return (Span){span.low - by(1), span.high + by(2)};
}

// CHECK: int xor_(int cols, const void *this_, int (*pairs)[2]) __asm__("xor");
int xor(int cols, const int this[][cols], int pairs[][2])
{
    return this[1][0] ^ pairs[0][1];
}
