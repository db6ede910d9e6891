/* A header for what a unit exports, which compiles as C and as C++. */
#ifndef CFRONT_HEADER_H
#define CFRONT_HEADER_H

#include "cfront/tree/tree.h"

#include <stdio.h>

void header_write(Arena *arena, FILE *out, const Unit *unit);

#endif
