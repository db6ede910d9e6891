// A sparse matrix of column-major 3x3 blocks times a vector; n block rows of varying length.
// check: fp=reassoc blocks=7:27 col.len=27*n col=0:999 m.len=243*n m=-1:1 x.len=3000 x=-1:1 y.len=3*n sizes=64,1000
void block3_sparse_apply(const int *blocks, const int *col, const double *m, const double *x,
                         double *y, int n)
{
    double r0, r1, r2, a, b, c;
    const double *piece;
    int row, t, count;

    for (row = 0; row < n; row++) {
        count = *blocks++;
        r0 = 0.0; r1 = 0.0; r2 = 0.0;
        for (t = 0; t < count; t++) {
            piece = x + 3 * (*col++);
            a = piece[0];
            b = piece[1];
            c = piece[2];
            r0 += m[0] * a + m[3] * b + m[6] * c;
            r1 += m[1] * a + m[4] * b + m[7] * c;
            r2 += m[2] * a + m[5] * b + m[8] * c;
            m += 9;
        }
        y[0] = r0; y[1] = r1; y[2] = r2;
        y += 3;
    }
}
