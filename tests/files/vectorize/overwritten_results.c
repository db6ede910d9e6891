// RUN: foldjit build %s -o %t.o
// RUN: foldjit build %s --scalar -o %t.o
// Interchange leaves a middle loop that carries nothing, around one whose result is stored.
void row_minima(const long *restrict a, long *restrict out, int n, int m, int p)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            long s = 0x7fffffffffffffff;
            for (int k = 0; k < p; k++)
                s = s > a[j * p + k] ? a[j * p + k] : s;
            out[j] = s;
        }
}
