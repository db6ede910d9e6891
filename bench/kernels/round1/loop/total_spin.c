// Angular momentum of bodies held in wide structs, each copied before use.
// check: fp=reassoc bodies.type=double bodies.len=14*n out.type=double out.len=3 scale=2 sizes=10,1000,10000
#include <stddef.h>

struct body { double x, y, z, u, v, w, ax, ay, az, mass, radius, spare[3]; };
struct triple { double x, y, z; };

void total_spin(const struct body *restrict const bodies, const size_t n, struct triple *out) {
    struct triple s = {0};
    for (size_t k = 0; k < n; k++) {
        struct body b = bodies[k];
        s.x += b.mass * (b.y * b.w - b.z * b.v);
        s.y += b.mass * (b.z * b.u - b.x * b.w);
        s.z += b.mass * (b.x * b.v - b.y * b.u);
    }
    *out = s;
}
