// OPTIONS: --fp=exact
// OPTIONS: --fp=exact --width=256 --accumulators=4
// OPTIONS: --fp=exact --width=128 --accumulators=4
// The last step of a nest may do rows again, whose inputs later rows have overwritten since.
#include <math.h>

enum { MOST_ROWS = 40, LENGTH = 20 };

typedef struct {
    double key, amount, price, tag, spare;
} Point;

__attribute__((noinline)) static double raise_tops(long n, long m, const Point *points,
                                                   double *tops, unsigned char *places,
                                                   const double *x)
{
    double most = -1;
    for (long i = 0; i < n; i++) {
        long place = -1;
        for (long j = m; j-- > 0;) {
            double total = points[i * m + j].price + points[i * m + j].amount;
            if (total > tops[i]) {
                tops[i] = total;
                place = j;
            }
        }
        places[i] = place;
        most = fmax(most, x[i]);
    }
    return most;
}

Point points[MOST_ROWS * LENGTH];
double tops[MOST_ROWS + 1];
unsigned char places[MOST_ROWS];

int check(void)
{
    volatile long length = LENGTH;
    for (int i = 0; i < MOST_ROWS * LENGTH; i++)
        points[i].price = 50;
    for (long n = 1; n <= MOST_ROWS; n++) {
        for (int i = 0; i <= MOST_ROWS; i++)
            tops[i] = 1;
        if (raise_tops(n, length, points, tops, places, tops + 1) != 1 || tops[n - 1] != 50)
            return 1;
    }
    return 0;
}
