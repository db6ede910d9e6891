// The number of rows that pass a byte filter and are not null.
// check: keep=0:1 nulls=0:1 first=0 sizes=1024,8192,65409
#include <stddef.h>
#include <stdint.h>

size_t count_selected_not_null(const uint8_t * keep, const uint8_t * nulls, size_t first, size_t n)
{
    const int8_t * k = (const int8_t *)keep + first;
    const int8_t * z = (const int8_t *)nulls + first;
    const int8_t * stop = k + (n - first);
    size_t rows = 0;

    for (; k < stop; ++k, ++z)
        rows += (*k & ~*z) != 0;

    return rows;
}
