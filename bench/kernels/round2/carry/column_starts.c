// An exclusive prefix sum of column counts, stored twice, with the total also kept in a double.
// check: start.len=n+1 count=0:40
#include <stdint.h>

double column_starts(int64_t *start, int64_t *count, int64_t *cursor, int64_t n) {
    int64_t col, used = 0 ;
    double safe = 0 ;
    if (!start || !count) return (-1) ;
    for (col = 0 ; col < n ; col++)
    {
        start [col] = used ;
        used += count [col] ;
        safe += count [col] ;
        cursor [col] = start [col] ;
    }
    start [n] = used ;
    return (safe) ;
}
