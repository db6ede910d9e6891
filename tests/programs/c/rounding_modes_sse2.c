/* Without SSE4.1 there is no instruction for any of them. */
// REQUIRES: x86_64
// OPTIONS: --target=x86-64
#include "rounding_modes.c"
