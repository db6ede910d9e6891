// The dominant one of eight directions in an 8x8 block, from squared sums along each direction's lines.
// check: pic.len=456 pitch=64 contrast.len=1
#include <stddef.h>
#include <stdint.h>

int edge_direction8x8(const uint8_t *pic, const ptrdiff_t pitch, unsigned *contrast) {
    int straight[2][8] = {{0}};
    int slant[2][15] = {{0}};
    int shallow[4][11] = {{0}};
    for (int r = 0; r < 8; r++) {
        for (int c = 0; c < 8; c++) {
            const int v = pic[r * pitch + c] - 128;
            straight[0][r] += v;
            straight[1][c] += v;
            slant[0][r + c] += v;
            slant[1][7 + r - c] += v;
            shallow[0][r + (c >> 1)] += v;
            shallow[1][3 + r - (c >> 1)] += v;
            shallow[2][3 - (r >> 1) + c] += v;
            shallow[3][(r >> 1) + c] += v;
        }
    }
    static const uint16_t per_length[7] = {840 / 1, 840 / 2, 840 / 3, 840 / 4, 840 / 5, 840 / 6, 840 / 7};
    unsigned score[8] = {0};
    for (int k = 0; k < 8; k++) {
        score[2] += straight[0][k] * straight[0][k];
        score[6] += straight[1][k] * straight[1][k];
    }
    score[2] *= 105;
    score[6] *= 105;
    for (int k = 0; k < 7; k++) {
        const int w = per_length[k];
        score[0] += (slant[0][k] * slant[0][k] + slant[0][14 - k] * slant[0][14 - k]) * w;
        score[4] += (slant[1][k] * slant[1][k] + slant[1][14 - k] * slant[1][14 - k]) * w;
    }
    score[0] += slant[0][7] * slant[0][7] * 105;
    score[4] += slant[1][7] * slant[1][7] * 105;
    for (int d = 0; d < 4; d++) {
        unsigned *const cell = &score[d * 2 + 1];
        for (int k = 3; k < 8; k++)
            *cell += shallow[d][k] * shallow[d][k];
        *cell *= 105;
        for (int k = 0; k < 3; k++)
            *cell += (shallow[d][k] * shallow[d][k] + shallow[d][10 - k] * shallow[d][10 - k]) * per_length[2 * k + 1];
    }
    int winner = 0;
    unsigned top = score[0];
    for (int d = 1; d < 8; d++) {
        if (score[d] > top) {
            top = score[d];
            winner = d;
        }
    }
    *contrast = (top - score[winner ^ 4]) >> 10;
    return winner;
}
