// 64-bit sum of a column of ints in which INT32_MIN means null; nulls are skipped or make the sum null.
// check: column=-1000000:1000000 column.len=n+16 first_row=116 base_row=100 ignore_nulls=1 result.len=1 any.len=1 sizes=1000,100000
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NULL_64 INT64_MIN
#define IS_NULL_32(v) ((v) == INT32_MIN)

size_t column_sum_with_nulls(const int32_t *restrict column, size_t first_row, size_t base_row, size_t n,
                             int ignore_nulls, int64_t *restrict result, unsigned *restrict any)
{
    int64_t total = 0;
    size_t null_results = 0;
    bool met = false;
    int32_t cell;

    for (size_t r = 0; r < n; r++) {
        cell = column[first_row + r - base_row];
        if (IS_NULL_32(cell)) {
            if (!ignore_nulls) {
                total = NULL_64;
                null_results = 1;
                break;
            }
        } else {
            total += cell;
            met = true;
        }
    }
    *any = met;
    if (*any)
        *result = total;
    return null_results;
}
