// The six components of the kinetic energy tensor of the atoms in a group.
// check: fp=reassoc vel.len=3*n kind=1:4 kind_mass.len=5 kind_mass=1:16 groups=1:7 wanted=1 tensor.len=6 scale=16 sizes=500,4000,32000

void group_kinetic_tensor(const double vel[][3], const int *kind, const double *kind_mass, const int *groups,
                          int wanted, int n, double *tensor)
{
  int a;
  double m, acc[6];
  for (a = 0; a < 6; a++) acc[a] = 0.0;

  for (a = 0; a < n; a++)
    if (groups[a] & wanted) {
      m = kind_mass[kind[a]];
      acc[0] += m * vel[a][0]*vel[a][0];
      acc[1] += m * vel[a][1]*vel[a][1];
      acc[2] += m * vel[a][2]*vel[a][2];
      acc[3] += m * vel[a][0]*vel[a][1];
      acc[4] += m * vel[a][0]*vel[a][2];
      acc[5] += m * vel[a][1]*vel[a][2];
    }

  for (a = 0; a < 6; a++) tensor[a] = acc[a];
}
