// Normalised cumulative distribution of a step function, for importance sampling; returns its integral.
// check: fp=reassoc height=0:1 table.len=n+1 least=1 sizes=64,1024,4096
float sampling_table(const float *height, int n, float *table)
{
    table[0] = 0;
    for (int s = 1; s < n + 1; ++s)
        table[s] = table[s - 1] + height[s - 1] / n;

    float area = table[n];
    if (area == 0) {
        for (int s = 1; s < n + 1; ++s)
            table[s] = (float)s / (float)n;
    } else {
        for (int s = 1; s < n + 1; ++s)
            table[s] /= area;
    }
    return area;
}
