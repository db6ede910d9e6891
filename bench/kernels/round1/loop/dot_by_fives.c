// A dot product unrolled five times by hand, with a clean-up loop.
// check: fp=reassoc

double dot_by_fives(int n, double *p, double *q) {
    long int k, body, count;
    double acc;
    count = n;
    acc = 0.0;
    if (count > 0) {
        body = count - 4;
        for (k = 0; k < body; k += 5)
            acc += p[k] * q[k] + p[k + 1] * q[k + 1] + p[k + 2] * q[k + 2] +
                   p[k + 3] * q[k + 3] + p[k + 4] * q[k + 4];
        for (; k < count; k++)
            acc += p[k] * q[k];
    }
    return acc;
}
