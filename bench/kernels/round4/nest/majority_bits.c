// Builds a word whose every bit is the majority vote of that bit over n fingerprint words.
// check: sizes=120,950,5000
#include <stddef.h>
#include <stdint.h>

uint32_t majority_bits(const uint32_t *words, size_t n)
{
    int votes[32];
    uint32_t verdict = 0;

    for (size_t b = 0; b < 32; b++)
        votes[b] = 0;

    for (size_t k = 0; k < n; k++) {
        uint32_t w = words[k];
        for (size_t b = 0; b < 32; b++)
            votes[b] += (w & (1u << b)) ? 1 : -1;
    }

    for (size_t b = 0; b < 32; b++) {
        if (votes[b] > 0)
            verdict |= 1u << b;
    }
    return verdict;
}
