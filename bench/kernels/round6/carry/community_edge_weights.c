// Weight of a graph's edges within, out of and into each community, and in total; fails on a negative weight.
// check: fp=reassoc scale=4 tail=0:4095 head=0:4095 weight=0.1:2 community=0:15 community.len=4096 communities=16 within.len=16 leaving.len=16 entering.len=16 total.len=1 both_ways=2 sizes=1000,20000,100000
#include <stdint.h>
#include <string.h>

int community_edge_weights(const int64_t *tail, const int64_t *head, const double *weight, int64_t n,
                           const int64_t *community, int64_t communities, double both_ways, double *within,
                           double *leaving, double *entering, double *total)
{
    double mass = 0.0;
    int64_t e, from, to;

    memset(within, 0, communities * sizeof *within);
    memset(leaving, 0, communities * sizeof *leaving);
    memset(entering, 0, communities * sizeof *entering);

    for (e = 0; e < n; e++) {
        double w = weight[e];
        if (w < 0) {
            return -1;
        }
        from = community[tail[e]];
        to = community[head[e]];
        if (from == to) {
            within[from] += both_ways * w;
        }
        leaving[from] += w;
        entering[to] += w;
        mass += w;
    }
    *total = mass;
    return 0;
}
