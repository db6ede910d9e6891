// One atom pair's 3x3 block of a dynamical matrix: force constants of n supercell atoms times their mean Bloch phases.
// check: fp=reassoc re.len=9 im.len=9 force.len=9*n force=-1:1 wave.len=3 wave=-0.5:0.5 hop.len=81*n hop=-3:3 images=1:2 parent=0:1 partner=1 mass_a=22.99 mass_b=35.45 sizes=64,216,1000
#include <math.h>

#define HALF_TURN 3.14159265358979323846

void phonon_pair_block(double *re, double *im, const int n, const double *force, const double *wave,
                       const double *hop, const int *images, const int *parent, const int partner,
                       const double mass_a, const double mass_b)
{
    double sum_re[3][3], sum_im[3][3];
    double turns, c, s, spring, inertia = sqrt(mass_a * mass_b);
    int atom, u, v;

    for (u = 0; u < 3; u++) {
        for (v = 0; v < 3; v++) {
            sum_re[u][v] = 0;
            sum_im[u][v] = 0;
        }
    }
    for (atom = 0; atom < n; atom++) {
        if (parent[atom] != partner) {
            continue;
        }
        c = 0;
        s = 0;
        for (u = 0; u < images[atom]; u++) {
            turns = 0;
            for (v = 0; v < 3; v++) {
                turns += wave[v] * hop[atom * 81 + u * 3 + v];
            }
            c += cos(turns * 2 * HALF_TURN) / images[atom];
            s += sin(turns * 2 * HALF_TURN) / images[atom];
        }
        for (u = 0; u < 3; u++) {
            for (v = 0; v < 3; v++) {
                spring = force[atom * 9 + u * 3 + v] / inertia;
                sum_re[u][v] += spring * c;
                sum_im[u][v] += spring * s;
            }
        }
    }
    for (u = 0; u < 3; u++) {
        for (v = 0; v < 3; v++) {
            re[u * 3 + v] = sum_re[u][v];
            im[u * 3 + v] = sum_im[u][v];
        }
    }
}
