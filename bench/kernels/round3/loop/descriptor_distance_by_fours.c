// The squared distance between two descriptors, four elements a step, with an optional cut-off that is off as by default.
// check: fp=reassoc give_up=-1 least=3 scale=4 sizes=64,128,960
#include <stddef.h>

float descriptor_distance_by_fours(const float *p, const float *q, size_t n, float give_up)
{
    const float *stop = p + n;
    const float *fours = stop - 3;
    float total = 0, e0, e1, e2, e3;

    while (p < fours) {
        e0 = p[0] - q[0];
        e1 = p[1] - q[1];
        e2 = p[2] - q[2];
        e3 = p[3] - q[3];
        total += e0 * e0 + e1 * e1 + e2 * e2 + e3 * e3;
        p += 4;
        q += 4;

        if ((give_up > 0) && (total > give_up)) {
            return total;
        }
    }
    while (p < stop) {
        e0 = *p++ - *q++;
        total += e0 * e0;
    }
    return total;
}
