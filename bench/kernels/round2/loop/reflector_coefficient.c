// A sparse column's product with a dense vector, its bounds read from the column pointers.
// check: fp=reassoc start.len=2 row=0:4999 dense.len=5000 weight=0.75 sizes=12,100,2000
#include <stdint.h>

double reflector_coefficient(int64_t *start, int64_t *row, double *entry, int64_t n, double weight, double *dense) {
    int64_t at ;
    double along = 0 ;
    start [0] = 0 ;
    start [1] = n ;
    for (at = start [0] ; at < start [1] ; at++)
    {
        along += entry [at] * dense [row [at]] ;
    }
    along *= weight ;
    return (along) ;
}
