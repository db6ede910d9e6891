// Vector search: similarity of two short half-precision embeddings.
// check: fp=reassoc len=48 a=0.1:1 b=0.1:1
#include <math.h>

float cosine48_f16(const _Float16 *a, const _Float16 *b)
{
    float dot = 0, na = 0, nb = 0;
    for (int i = 0; i < 48; i++) {
        float x = a[i], y = b[i];
        dot += x * y;
        na += x * x;
        nb += y * y;
    }
    return dot / sqrtf(na * nb);
}
