// The nearest of n short codewords to a speech parameter vector: its index and a copy of it.
// check: fp=reassoc len=4 which.len=1 book.len=4*n book=0.1:3 want=0.1:3 width=4 least=1 sizes=64,128
void nearest_codeword(float *chosen, int *which, const float *book, float *want, int n, int width)
{
    float gap, step, closest = (float)1.0e37;
    int word, t, at = 0, winner = 0;

    for (word = 0; word < n; word++) {
        gap = want[0] - book[at];
        gap *= gap;
        for (t = 1; t < width; t++) {
            step = want[t] - book[at + t];
            gap += step * step;
        }
        if (gap < closest) {
            closest = gap;
            winner = word;
        }
        at += width;
    }
    for (t = 0; t < width; t++) {
        chosen[t] = book[winner * width + t];
    }
    *which = winner;
}
