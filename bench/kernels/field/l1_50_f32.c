// Vector search: Manhattan distance.
// check: fp=reassoc len=50

float l1_50_f32(const float *x, const float *y)
{
    float distance = 0.0f;
    for (int d = 0; d < 50; d++) {
        float t = x[d] - y[d];
        distance += t < 0 ? -t : t;
    }
    return distance;
}
