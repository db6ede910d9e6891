// Lennard-Jones forces on n atoms from their listed neighbours, with the total energy and virial.
// The neighbours have their own array and range, which keeps random atoms from overlapping.
// check: fp=reassoc scale=64 own=0:0.4 own.len=3*n own_kind=0:3 near=0.95:2.05 near.len=3*4096 near_kind=0:3 near_kind.len=4096 list=0:4095 list.len=100*n listed=70:82 room=100 kinds=4 reach2=6.2:6.3 reach2.len=16 size6=0.9:1.1 size6.len=16 depth=0.9:1.1 depth.len=16 force.len=3*n totals.len=2 sizes=32,500,4000
#define DIM 3

void neighbour_list_forces(const double *own, const int *own_kind, const double *near, const int *near_kind,
                           const int *list, const int *listed, int room, int n, int kinds, const double *reach2,
                           const double *size6, const double *depth, double *force, double *totals)
{
    double energy = 0, virial = 0;

    for (int a = 0; a < n; a++) {
        force[a * DIM + 0] = 0.0;
        force[a * DIM + 1] = 0.0;
        force[a * DIM + 2] = 0.0;
    }

    for (int a = 0; a < n; a++) {
        const int *const mine = &list[a * room];
        const int count = listed[a];
        const double ax = own[a * DIM + 0];
        const double ay = own[a * DIM + 1];
        const double az = own[a * DIM + 2];
        const int kind = own_kind[a];
        double px = 0, py = 0, pz = 0;

        for (int e = 0; e < count; e++) {
            const int b = mine[e];
            const double dx = ax - near[b * DIM + 0];
            const double dy = ay - near[b * DIM + 1];
            const double dz = az - near[b * DIM + 2];
            const double r2 = dx * dx + dy * dy + dz * dz;
            const int mix = kind * kinds + near_kind[b];

            if (r2 < reach2[mix]) {
                const double inv2 = 1.0 / r2;
                const double inv6 = inv2 * inv2 * inv2 * size6[mix];
                const double push = 48.0 * inv6 * (inv6 - 0.5) * inv2 * depth[mix];
                px += dx * push;
                py += dy * push;
                pz += dz * push;
                energy += inv6 * (inv6 - 1.0) * depth[mix];
                virial += (dx * dx + dy * dy + dz * dz) * push;
            }
        }
        force[a * DIM + 0] += px;
        force[a * DIM + 1] += py;
        force[a * DIM + 2] += pz;
    }
    totals[0] = 4.0 * energy;
    totals[1] = 0.5 * virial;
}
