// Kinetic energy of atoms kept in partly filled cells, summed in an element of a local array.
// check: fp=reassoc filled=8:28 kind.len=64*n kind=0:1 mass.len=2 mass=27:64 momentum.len=192*n sizes=8,64,400

#define CELL_ROOM 64

double cell_kinetic_sum(int n, int *filled, int *kind, double *mass, double momentum[][3]) {
    double energy[2];
    energy[0] = 0;
    energy[1] = 0;
    for (int cell = 0; cell < n; cell++) {
        for (int slot = CELL_ROOM * cell, k = 0; k < filled[cell]; k++, slot++) {
            int species = kind[slot];
            double halfInverse = 0.5 / mass[species];
            energy[1] += (momentum[slot][0] * momentum[slot][0] +
                          momentum[slot][1] * momentum[slot][1] +
                          momentum[slot][2] * momentum[slot][2]) * halfInverse;
        }
    }
    return energy[0] + energy[1];
}
