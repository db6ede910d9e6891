// Gravitational potential energy over all pairs of bodies held in wide structs.
// check: fp=reassoc bodies.type=double bodies.len=14*n bodies=1:30 G=1.0 scale=1000 sizes=9,60,200
#include <math.h>
#include <stddef.h>

struct body { double x, y, z, u, v, w, ax, ay, az, mass, radius, spare[3]; };

double pair_potential(const struct body *restrict const bodies, const size_t n, double G) {
    double energy = 0.;
    for (size_t a = 0; a < n; a++) {
        struct body first = bodies[a];
        for (size_t b = a + 1; b < n; b++) {
            struct body second = bodies[b];
            double sx = first.x - second.x;
            double sy = first.y - second.y;
            double sz = first.z - second.z;
            energy -= G * second.mass * first.mass / sqrt(sx * sx + sy * sy + sz * sz);
        }
    }
    return energy;
}
