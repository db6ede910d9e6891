// The codebook entry nearest to a target under per-axis weights.
// check: dim=10 book.len=10*n target.len=10 emphasis.len=10 emphasis=0.5:2 error.len=1 sizes=16,256,4096

long weighted_codeword(const float *book, float target[], float emphasis[], int dim, int n, float *error) {
    float dist, nearest, gap;
    long pick, entry;
    int d;
    pick = 0;
    nearest = 1E32;
    for (entry = 0; entry < n; entry++) {
        dist = 0.0;
        for (d = 0; d < dim; d++) {
            gap = book[entry * dim + d] - target[d];
            dist += (gap * emphasis[d] * gap * emphasis[d]);
        }
        if (dist < nearest) {
            nearest = dist;
            pick = entry;
        }
    }
    *error += nearest;
    return (pick);
}
