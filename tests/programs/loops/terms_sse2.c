/* The same without masked loads. */
// REQUIRES: x86_64
// OPTIONS: --fp=reassoc --target=x86-64
#include "terms.c"
