// Projects a hexahedron's eight nodal velocities on four modes and back, for each of three axes.
// check: fp=reassoc len=8 mode.len=32 stiffness=-0.3 scale=4

#define ONE_AXIS(vel, force) \
    for (int m = 0; m < 4; m++) { \
        amp[m] = mode[0][m] * vel[0] + mode[1][m] * vel[1] + mode[2][m] * vel[2] + mode[3][m] * vel[3] + \
                 mode[4][m] * vel[4] + mode[5][m] * vel[5] + mode[6][m] * vel[6] + mode[7][m] * vel[7]; \
    } \
    for (int k = 0; k < 8; k++) { \
        force[k] = stiffness * (mode[k][0] * amp[0] + mode[k][1] * amp[1] + mode[k][2] * amp[2] + mode[k][3] * amp[3]); \
    }

void hourglass_damping(double *vx, double *vy, double *vz, double mode[][4], double stiffness, double *fx, double *fy, double *fz) {
    double amp[4];
    ONE_AXIS(vx, fx)
    ONE_AXIS(vy, fy)
    ONE_AXIS(vz, fz)
}
