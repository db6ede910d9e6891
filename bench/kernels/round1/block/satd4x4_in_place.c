// Hadamard cost of a 4x4 difference, transformed in place in a local matrix.
// check: curLine=32 predLine=16 cur.len=128 pred.len=64
#include <stdint.h>

#define MAGNITUDE(v) ((v) > 0 ? (v) : -(v))

int32_t satd4x4_in_place(uint8_t *cur, int32_t curLine, uint8_t *pred, int32_t predLine) {
    int32_t cost = 0;
    int32_t m[4][4] = {{0}};
    int32_t e0, e1, o0, o1, r;
    uint8_t *c = cur, *p = pred;
    for (r = 0; r < 4; r++) {
        m[r][0] = c[0] - p[0];
        m[r][1] = c[1] - p[1];
        m[r][2] = c[2] - p[2];
        m[r][3] = c[3] - p[3];
        c += curLine;
        p += predLine;
    }
    for (r = 0; r < 4; r++) {
        e0 = m[r][0] + m[r][2]; o0 = m[r][0] - m[r][2];
        e1 = m[r][1] + m[r][3]; o1 = m[r][1] - m[r][3];
        m[r][0] = e0 + e1; m[r][3] = e0 - e1;
        m[r][1] = o0 + o1; m[r][2] = o0 - o1;
    }
    for (r = 0; r < 4; r++) {
        e0 = m[0][r] + m[2][r]; o0 = m[0][r] - m[2][r];
        e1 = m[1][r] + m[3][r]; o1 = m[1][r] - m[3][r];
        m[0][r] = e0 + e1; m[3][r] = e0 - e1;
        m[1][r] = o0 + o1; m[2][r] = o0 - o1;
        cost += MAGNITUDE(m[0][r]) + MAGNITUDE(m[1][r]) + MAGNITUDE(m[2][r]) + MAGNITUDE(m[3][r]);
    }
    return (cost + 1) >> 1;
}
