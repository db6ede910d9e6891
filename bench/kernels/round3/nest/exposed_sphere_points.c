// The number of test points around an atom that lie inside none of its neighbours.
// check: dots.len=3*n dots=-3:3 centres.len=1500 centres=-6:6 reach2.len=500 reach2=8:11 near.len=40 near=0:499 n_near=40 sizes=100,500,2000

int exposed_sphere_points(const double * restrict dots, int n, const double * restrict centres,
                          const double * restrict reach2, const int * restrict near, int n_near)
{
    int exposed = 0, last_hit = 0, atom;
    double ex, ey, ez;

    for (int p = 0; p < n; ++p) {
        atom = near[last_hit];
        ex = dots[p*3]   - centres[atom*3];
        ey = dots[p*3+1] - centres[atom*3+1];
        ez = dots[p*3+2] - centres[atom*3+2];
        if (ex*ex + ey*ey + ez*ez > reach2[atom]) {
            int m = 0;
            for (; m < n_near; ++m) {
                atom = near[m];
                ex = dots[p*3]   - centres[atom*3];
                ey = dots[p*3+1] - centres[atom*3+1];
                ez = dots[p*3+2] - centres[atom*3+2];
                if (ex*ex + ey*ey + ez*ez <= reach2[atom]) {
                    last_hit = m;
                    break;
                }
            }
            if (m == n_near) ++exposed;
        }
    }
    return exposed;
}
