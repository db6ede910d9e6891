// The Morse forces between one atom and its listed neighbours, and their energy.
// check: fp=reassoc pos.len=1500 pos=-4:4 force.len=1500 kind.len=500 kind=0:1 near=0:499 cut2.len=2 cut2=22:26 rest.len=2 rest=2:3 stiff.len=2 stiff=1:1.5 depth.len=2 depth=0.25:0.5 pull.len=2 pull=0.5:1.5 own.len=3 px=0.5 py=0.5 pz=0.5 scale=1000 sizes=20,40,80
#include <math.h>

double morse_neighbour_forces(const double pos[][3], double force[][3], const int *kind, const int *near, int n,
                              double px, double py, double pz, double *own, const double *cut2,
                              const double *rest, const double *stiff, const double *depth, const double *pull)
{
  int k, other, t;
  double ex, ey, ez, d2, d, decay, along, energy = 0.0;

  for (k = 0; k < n; k++) {
    other = near[k] & 0x3FFFFFFF;

    ex = px - pos[other][0];
    ey = py - pos[other][1];
    ez = pz - pos[other][2];
    d2 = ex*ex + ey*ey + ez*ez;
    t = kind[other];

    if (d2 < cut2[t]) {
      d = sqrt(d2);
      decay = exp(-stiff[t] * (d - rest[t]));
      along = pull[t] * (decay*decay - decay) / d;

      own[0] += ex*along;
      own[1] += ey*along;
      own[2] += ez*along;
      force[other][0] -= ex*along;
      force[other][1] -= ey*along;
      force[other][2] -= ez*along;

      energy += depth[t] * (decay*decay - 2.0*decay);
    }
  }
  return energy;
}
