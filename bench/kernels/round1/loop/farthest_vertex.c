// The vertex of a small polygon that lies farthest along a direction.
// check: least=1 corners.type=float corners.len=2*n dx=0.6 dy=-0.8 sizes=4,8

typedef struct Vec { float x, y; } Vec;

static inline float Inner(Vec p, Vec q) { return p.x * q.x + p.y * q.y; }

int farthest_vertex(const Vec *corners, int n, float dx, float dy) {
    Vec heading = {dx, dy};
    int winner = 0;
    float reach = Inner(corners[0], heading);
    for (int k = 1; k < n; ++k) {
        float along = Inner(corners[k], heading);
        if (along > reach) {
            winner = k;
            reach = along;
        }
    }
    return winner;
}
