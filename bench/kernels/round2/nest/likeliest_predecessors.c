// One Viterbi step: each state's best predecessor and its probability, then a normalisation.
// check: move.len=n*n move=0:1 old=0:1 emit=0:1 sizes=2,16,48
#include <stdint.h>

#define CELL(m, side, r, c) (m)[(r) * (side) + (c)]

void likeliest_predecessors(int n, double *old, double *move, double *emit, uint8_t *from, double *fresh) {
    int to;
    double all = 0;
    for (to = 0; to < n; to++) {
        double top = 0;
        int s, top_s = 0;
        for (s = 0; s < n; s++) {
            double chance = old[s] * CELL(move, n, to, s);
            if (top < chance) { top = chance; top_s = s; }
        }
        from[to] = top_s;
        fresh[to] = top * emit[to];
        all += fresh[to];
    }
    for (to = 0; to < n; to++) fresh[to] /= all;
}
