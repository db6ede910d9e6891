// The large entries of a dense vector, with their places.
// check: dense=-1:1
#include <math.h>

int sparsify(const float *dense, int n, float *restrict value, int *restrict place)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        if (fabsf(dense[i]) > 0.7f) {
            value[count] = dense[i];
            place[count++] = i;
        }
    return count;
}
