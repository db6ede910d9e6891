// Real part of the trace of one 3x3 complex matrix's adjoint times another.
// check: fp=reassoc len=18 u.type=double v.type=double

typedef struct { double re, im; } cplx;
typedef struct { cplx at[3][3]; } link_t;

double link_real_trace(link_t *u, link_t *v) {
    register int r, c;
    register double trace;
    for (trace = 0.0, r = 0; r < 3; r++)
        for (c = 0; c < 3; c++)
            trace += u->at[r][c].re * v->at[r][c].re + u->at[r][c].im * v->at[r][c].im;
    return (trace);
}
