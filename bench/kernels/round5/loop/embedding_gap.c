// Squared Euclidean distance of two embeddings, walking both pointers.
// check: fp=reassoc p=-1:1 q=-1:1 scale=4 sizes=40,100,768
float embedding_gap(const float *p, const float *q, int n)
{
    float gap = 0.0;
    for (int t = 0; t < n; ++t) {
        const float step = *p - *q;
        gap += step * step;
        ++p;
        ++q;
    }
    return gap;
}
