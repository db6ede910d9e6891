/* Without SSE4.1 and FMA, most of the operations are calls. */
// REQUIRES: x86_64
// OPTIONS: --target=x86-64
// OPTIONS: --target=x86-64 --fp=accurate
#include "own_library.c"
