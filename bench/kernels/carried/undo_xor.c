// Decodes doubles that were each stored as their xor with the one before, in place.
// check: least=1
#include <stddef.h>
#include <stdint.h>

void undo_xor(uint64_t *words, size_t n)
{
    for (size_t i = 1; i < n; i++)
        words[i] ^= words[i - 1];
}
