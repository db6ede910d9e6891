// The best score and predecessor of every tag at every token of a sentence.
// check: tags=23 len=23*n move.len=529 emit=-4:4 move=-4:4 from=0:22 least=1 sizes=8,25,60
#include <float.h>

#define ROW(m, r) (&(m)[tags * (r)])

void tag_lattice_best_paths(const double *emit, const double *move, int n, int tags, double *lattice, int *from)
{
    int a, b, t;
    double top, via, *here = ROW(lattice, 0);
    const double *before, *own = ROW(emit, 0), *edge;

    for (b = 0;b < tags;++b) {
        here[b] = own[b];
    }

    for (t = 1;t < n;++t) {
        int *link = ROW(from, t);
        before = ROW(lattice, t-1);
        here = ROW(lattice, t);
        own = ROW(emit, t);

        for (b = 0;b < tags;++b) {
            top = -DBL_MAX;
            for (a = 0;a < tags;++a) {
                edge = ROW(move, a);
                via = before[a] + edge[b];
                if (top < via) {
                    top = via;
                    link[b] = a;
                }
            }
            here[b] = top + own[b];
        }
    }
}
