// Product of two 3x3 matrices through a scratch matrix, copied out row by row.
// check: len=9

static void copy_row(double from[3], double to[3]) {
    to[0] = from[0];
    to[1] = from[1];
    to[2] = from[2];
}

void compose_rotations(double p[3][3], double q[3][3], double pq[3][3]) {
    int r, c, m;
    double s, work[3][3];
    for (r = 0; r < 3; r++) {
        for (c = 0; c < 3; c++) {
            s = 0.0;
            for (m = 0; m < 3; m++) {
                s += p[r][m] * q[m][c];
            }
            work[r][c] = s;
        }
    }
    copy_row(work[0], pq[0]);
    copy_row(work[1], pq[1]);
    copy_row(work[2], pq[2]);
}
