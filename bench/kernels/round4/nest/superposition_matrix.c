// Accumulates the mass-weighted cross products of two sets of atom positions, skipping weightless atoms.
// check: fp=reassoc mass=0:16 ref.type=float ref.len=3*n ref=-2:2 pos.type=float pos.len=3*n pos=-2:2 out.len=9 dims=3 scale=64 sizes=130,2000,30000
typedef float real;
typedef real vec3[3];

void superposition_matrix(int dims, int n, float *mass, const vec3 *ref, vec3 *pos, float *out)
{
    real   cross[3][3] = { { 0 } };
    real   w;
    double p, q;
    int    at, i, j;

    for (at = 0; at < n; at++) {
        if ((w = mass[at]) != 0.0) {
            for (i = 0; i < dims; i++) {
                p = ref[at][i];
                for (j = 0; j < dims; j++) {
                    q = pos[at][j];
                    cross[i][j] += w * q * p;
                }
            }
        }
    }
    for (i = 0; i < 3; i++)
        for (j = 0; j < 3; j++)
            out[3 * i + j] = cross[i][j];
}
