// Long-range Ewald energy of a transformed charge mesh of nx by ny by n points; also writes the damped mesh.
// check: fp=reassoc scale=256 nx=24 ny=24 mesh.type=double mesh.len=1152*n mesh=-1:1 damped.type=double damped.len=1152*n mod_x=0.5:1 mod_x.len=24 mod_y=0.5:1 mod_y.len=24 mod_z=0.5:1 diagonal=0.3:0.35 diagonal.len=3 shear=-0.02:0.02 shear.len=3 volume=29 split=3.1 least=1 sizes=24,48,96
#include <math.h>

#define PI 3.14159265358979323846
#define COULOMB 138.935456

struct amplitude {
    double re, im;
};

double reciprocal_mesh_energy(const struct amplitude *mesh, struct amplitude *damped, int nx, int ny, int n,
                              const double *mod_x, const double *mod_y, const double *mod_z, const double *diagonal,
                              const double *shear, double volume, double split)
{
    const double decay = PI * PI / (split * split);
    const double half_x = (nx + 1) / 2, half_y = (ny + 1) / 2, half_z = (n + 1) / 2;
    double fx, fy, fz, gx, gy, gz, g2, wx, wy, re, im, influence;
    double energy = 0;
    int i, j, k, at;

    for (i = 0; i < nx; i++) {
        fx = (i < half_x) ? i : (i - nx);
        gx = fx * diagonal[0];
        wx = PI * volume * mod_x[i];

        for (j = 0; j < ny; j++) {
            fy = (j < half_y) ? j : (j - ny);
            gy = fx * shear[0] + fy * diagonal[1];
            wy = mod_y[j];

            for (k = 0; k < n; k++) {
                if (i == 0 && j == 0 && k == 0) {
                    continue;
                }
                fz = (k < half_z) ? k : (k - n);
                gz = fx * shear[1] + fy * shear[2] + fz * diagonal[2];

                at = i * ny * n + j * n + k;
                re = mesh[at].re;
                im = mesh[at].im;

                g2 = gx * gx + gy * gy + gz * gz;
                influence = COULOMB * exp(-decay * g2) / (g2 * wx * wy * mod_z[k]);

                damped[at].re = re * influence;
                damped[at].im = im * influence;
                energy += influence * (re * re + im * im);
            }
        }
    }
    return 0.5 * energy;
}
