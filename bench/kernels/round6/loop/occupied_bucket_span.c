// Total of a latency histogram, with its last occupied bucket and its first occupied bucket after bucket 0.
// check: buckets=0:3 span.len=2 sizes=2048,23552
#include <stdint.h>

static int64_t bucket_count(const int64_t *buckets, int32_t which)
{
    return buckets[which];
}

int64_t occupied_bucket_span(const int64_t *buckets, int32_t n, int *span)
{
    int lowest = -1;
    int highest = -1;
    int64_t recorded = 0;
    int b;

    for (b = 0; b < n; b++) {
        int64_t here;

        if ((here = bucket_count(buckets, b)) > 0) {
            recorded += here;
            highest = b;
            if (lowest == -1 && b != 0) {
                lowest = b;
            }
        }
    }
    span[0] = lowest;
    span[1] = highest;
    return recorded;
}
