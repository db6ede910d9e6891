// The two means that the backward pass of a layer normalisation needs for one row.
// check: fp=reassoc least=1 centre=0.125 spread=1.75 means.len=2 scale=2 sizes=768,1600

void norm_gradient_means(float *means, float *upstream, float *row, float *gain, float centre, float spread, int n) {
    float plain = 0.0f;
    float along = 0.0f;
    for (int c = 0; c < n; c++) {
        float unit = (row[c] - centre) * spread;
        float grad = gain[c] * upstream[c];
        plain += grad;
        along += grad * unit;
    }
    means[0] = plain / n;
    means[1] = along / n;
}
