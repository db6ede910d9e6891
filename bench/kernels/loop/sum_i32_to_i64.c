// check: numpy=a.sum() a=-2147483648:2147483647
#include <stddef.h>
#include <stdint.h>

int64_t sum_i32_to_i64(const int32_t *a, size_t n)
{
    int64_t s = 0;
    for (const int32_t *end = a + n; a != end; a++)
        s += *a;
    return s;
}
