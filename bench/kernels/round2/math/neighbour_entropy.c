// Entropy of one point's Gaussian affinities at a trial precision, in three separate loops.
// check: fp=reassoc least=2 dist=0:20 precision=0.5 self=n>>1 scale=10 sizes=90,1000,5000
#include <float.h>
#include <math.h>

double neighbour_entropy(double *dist, double *affinity, int n, int self, double precision) {
    for (int k = 0; k < n; k++) affinity[k] = exp(-precision * dist[k]);
    affinity[self] = DBL_MIN;
    double mass = DBL_MIN;
    for (int k = 0; k < n; k++) mass += affinity[k];
    double entropy = 0.0;
    for (int k = 0; k < n; k++) entropy += precision * (dist[k] * affinity[k]);
    return (entropy / mass) + log(mass);
}
