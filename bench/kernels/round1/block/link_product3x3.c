// Product of two 3x3 complex matrices, spelled with macros over a struct.
// check: fp=reassoc len=18 u.type=float v.type=float w.type=float

typedef struct { float re, im; } cplx;
typedef struct { cplx at[3][3]; } link_t;
#define TIMES(p, q, r) { (r).re = (p).re * (q).re - (p).im * (q).im; (r).im = (p).re * (q).im + (p).im * (q).re; }
#define ADD_TO(p, q) { (p).re += (q).re; (p).im += (q).im; }

void link_product3x3(link_t *u, link_t *v, link_t *w) {
    register int r, c, m;
    register cplx total, term;
    for (r = 0; r < 3; r++)
        for (c = 0; c < 3; c++) {
            total.re = total.im = 0.0;
            for (m = 0; m < 3; m++) {
                TIMES(u->at[r][m], v->at[m][c], term);
                ADD_TO(total, term);
            }
            w->at[r][c] = total;
        }
}
