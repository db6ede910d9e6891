// Trilinear blend of the eight light probes around a point, leaving out black probes.
// check: fp=reassoc scale=255 probes=0:255 probes.len=4096 where=0:440 where.len=3 wave=-1:1 wave.len=1024 lit.type=float lit.len=9 nx=8 ny=8 nz=8
#include <math.h>

#define WAVE_SIZE 1024
#define WAVE_MASK (WAVE_SIZE - 1)
#define ZERO3(v) ((v)[0] = (v)[1] = (v)[2] = 0)
#define TIMES3(v, s) ((v)[0] *= (s), (v)[1] *= (s), (v)[2] *= (s))
#define ADD_TIMES3(v, s, w) ((v)[0] += (w)[0] * (s), (v)[1] += (w)[1] * (s), (v)[2] += (w)[2] * (s))

struct lighting {
    float fill[3];
    float key[3];
    float toward[3];
};

static const float per_unit[3] = {1.0f / 64, 1.0f / 64, 1.0f / 128};

void light_grid_blend(const unsigned char *probes, int nx, int ny, int nz, const float *where, const float *wave,
                      struct lighting *lit)
{
    const int extent[3] = {nx, ny, nz};
    int cell[3], hop[3], corner, axis;
    float part[3], aim[3], covered;
    const unsigned char *base;

    for (axis = 0; axis < 3; axis++) {
        float g = where[axis] * per_unit[axis];

        cell[axis] = floor(g);
        part[axis] = g - cell[axis];
        if (cell[axis] < 0) {
            cell[axis] = 0;
        } else if (cell[axis] > extent[axis] - 2) {
            cell[axis] = extent[axis] - 2;
        }
    }

    ZERO3(lit->fill);
    ZERO3(lit->key);
    ZERO3(aim);
    hop[0] = 8;
    hop[1] = 8 * nx;
    hop[2] = 8 * nx * ny;
    base = probes + cell[0] * hop[0] + cell[1] * hop[1] + cell[2] * hop[2];

    covered = 0;
    for (corner = 0; corner < 8; corner++) {
        const unsigned char *p = base;
        float share = 1.0, ray[3];
        int yaw, tilt;

        for (axis = 0; axis < 3; axis++) {
            if (corner & (1 << axis)) {
                share *= part[axis];
                p += hop[axis];
            } else {
                share *= 1.0f - part[axis];
            }
        }
        if (!(p[0] + p[1] + p[2])) {
            continue;
        }
        covered += share;
        lit->fill[0] += share * p[0];
        lit->fill[1] += share * p[1];
        lit->fill[2] += share * p[2];
        lit->key[0] += share * p[3];
        lit->key[1] += share * p[4];
        lit->key[2] += share * p[5];

        tilt = p[6] * (WAVE_SIZE / 256);
        yaw = p[7] * (WAVE_SIZE / 256);
        ray[0] = wave[(yaw + WAVE_SIZE / 4) & WAVE_MASK] * wave[tilt];
        ray[1] = wave[yaw] * wave[tilt];
        ray[2] = wave[(tilt + WAVE_SIZE / 4) & WAVE_MASK];
        ADD_TIMES3(aim, share, ray);
    }

    if (covered > 0 && covered < 0.99) {
        covered = 1.0f / covered;
        TIMES3(lit->fill, covered);
        TIMES3(lit->key, covered);
    }
    lit->toward[0] = aim[0];
    lit->toward[1] = aim[1];
    lit->toward[2] = aim[2];
}
