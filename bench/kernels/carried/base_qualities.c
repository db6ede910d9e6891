// How often each of the four bases occurs in a read, and with what quality in all.
// check: base=65:84 quality=33:74 count.len=4 total.len=4 count=0:1000 total=0:1000 sizes=150,1000,100000
#include <stdint.h>

void base_qualities(const char *base, const char *quality, int n, int64_t *count, int64_t *total)
{
    for (int i = 0; i < n; i++) {
        int code = base[i] >> 1 & 3;
        count[code]++;
        total[code] += quality[i] - 33;
    }
}
