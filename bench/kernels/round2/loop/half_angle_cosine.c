// Cosine similarity of two half-precision embeddings, summed in float and finished in double.
// check: fp=reassoc sizes=384,768,1536
#include <math.h>

static inline float Widen(_Float16 h) { return (float)h; }

float half_angle_cosine(int n, _Float16 *p, _Float16 *q) {
    float cross = 0.0;
    float lenp = 0.0;
    float lenq = 0.0;
    for (int k = 0; k < n; k++) {
        float pk = Widen(p[k]);
        float qk = Widen(q[k]);
        cross += pk * qk;
        lenp += pk * pk;
        lenq += qk * qk;
    }
    return (double)cross / sqrt((double)lenp * (double)lenq);
}
