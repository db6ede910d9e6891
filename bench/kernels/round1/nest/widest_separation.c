// The edge of one polygon that best separates it from another: a maximum of minima.
// check: len=2*n edge.len=1 normals.type=float own.type=float other.type=float m=n sizes=4,8
#include <float.h>

typedef struct Vec { float x, y; } Vec;

static inline float Inner(Vec p, Vec q) { return p.x * q.x + p.y * q.y; }
static inline Vec Minus(Vec p, Vec q) { return (Vec){p.x - q.x, p.y - q.y}; }

float widest_separation(int *edge, const Vec *normals, const Vec *own, int n, const Vec *other, int m) {
    int winner = 0;
    float widest = -FLT_MAX;
    for (int e = 0; e < n; ++e) {
        Vec outward = normals[e];
        Vec anchor = own[e];
        float deepest = FLT_MAX;
        for (int k = 0; k < m; ++k) {
            float depth = Inner(outward, Minus(other[k], anchor));
            if (depth < deepest) {
                deepest = depth;
            }
        }
        if (deepest > widest) {
            widest = deepest;
            winner = e;
        }
    }
    *edge = winner;
    return widest;
}
