// First class with the highest 8-bit score, and that score's share of all the scores.
// check: scores=0:127 winner.len=1 share.len=1 least=1 sizes=10,35,1000
#include <stdint.h>

void top_class_share(const int8_t *scores, uint32_t n, uint32_t *winner, float *share)
{
    int32_t best = scores[0], best_at = 0, mass = best;

    for (uint32_t c = 1; c < n; c++) {
        if (scores[c] > best) {
            best = scores[c];
            best_at = c;
        }
        mass += scores[c];
    }
    *winner = best_at;
    if (mass != 0)
        *share = (float)best / (float)mass;
    else
        *share = 0;
}
