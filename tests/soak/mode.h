/* A value of --fp, and what it asks of a generated kernel. */
#ifndef SOAK_MODE_H
#define SOAK_MODE_H

#include <stdbool.h>

typedef struct {
    const char *fp;
    bool exact_sums;    /* the data and the terms make every order give one answer */
    bool against_first; /* no order is right, but all builds must choose the same */
    bool approximates;  /* functions of math.h and quotients may be a few ulps off */
} Mode;

#endif
