// Covariances at lags 0 to 2 of one complex subband over 38 time slots, and their determinant.
// check: fp=reassoc scale=32 bank.type=float bank.len=40*32*2 bank=-1:1 cov.type=float cov.len=11 band=9
#include <stdint.h>
#include <string.h>

#define REAL(z) ((z).re)
#define IMAG(z) ((z).im)
#define LEAD_IN 2
#define SLOTS 38

struct pair {
    float re, im;
};

struct covariance {
    struct pair c01, c02, c11, c12, c22;
    float det;
};

void subband_covariance38(struct covariance *cov, const struct pair *bank, uint8_t band)
{
    const float shrink = 0.999999f;
    int8_t t, back1, back2;

    memset(cov, 0, sizeof *cov);
    for (t = LEAD_IN; t < SLOTS + LEAD_IN; t++) {
        back1 = t - 1;
        back2 = back1 - 1;

        REAL(cov->c01) += REAL(bank[t * 32 + band]) * REAL(bank[back1 * 32 + band]) +
                          IMAG(bank[t * 32 + band]) * IMAG(bank[back1 * 32 + band]);
        IMAG(cov->c01) += IMAG(bank[t * 32 + band]) * REAL(bank[back1 * 32 + band]) -
                          REAL(bank[t * 32 + band]) * IMAG(bank[back1 * 32 + band]);
        REAL(cov->c02) += REAL(bank[t * 32 + band]) * REAL(bank[back2 * 32 + band]) +
                          IMAG(bank[t * 32 + band]) * IMAG(bank[back2 * 32 + band]);
        IMAG(cov->c02) += IMAG(bank[t * 32 + band]) * REAL(bank[back2 * 32 + band]) -
                          REAL(bank[t * 32 + band]) * IMAG(bank[back2 * 32 + band]);
        REAL(cov->c11) += REAL(bank[back1 * 32 + band]) * REAL(bank[back1 * 32 + band]) +
                          IMAG(bank[back1 * 32 + band]) * IMAG(bank[back1 * 32 + band]);
        REAL(cov->c12) += REAL(bank[back1 * 32 + band]) * REAL(bank[back2 * 32 + band]) +
                          IMAG(bank[back1 * 32 + band]) * IMAG(bank[back2 * 32 + band]);
        IMAG(cov->c12) += IMAG(bank[back1 * 32 + band]) * REAL(bank[back2 * 32 + band]) -
                          REAL(bank[back1 * 32 + band]) * IMAG(bank[back2 * 32 + band]);
        REAL(cov->c22) += REAL(bank[back2 * 32 + band]) * REAL(bank[back2 * 32 + band]) +
                          IMAG(bank[back2 * 32 + band]) * IMAG(bank[back2 * 32 + band]);
    }
    cov->det = REAL(cov->c11) * REAL(cov->c22) -
               shrink * (REAL(cov->c12) * REAL(cov->c12) + IMAG(cov->c12) * IMAG(cov->c12));
}
