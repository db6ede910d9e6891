/* Each kernel must agree with itself reading volatile memory, which is never vectorised. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define IN const
#define NAME(name) __attribute__((noinline)) vector_##name
#include "spellings.h"
#undef IN
#undef NAME
#define IN const volatile
#define NAME(name) __attribute__((noinline)) scalar_##name
#include "spellings.h"

enum { LONGEST = 700, STYLES = 5 };

typedef uint64_t Kernel(const void *a, const void *b, void *out, int n);

/* Random; small; rising; all ones; and the same small values in both. Every array ends in a zero.
 */
static void fill(uint8_t *bytes, int size, int n, int style, uint64_t seed)
{
    for (int i = 0; i <= n; i++) {
        seed = seed * 6364136223846793005u + 1442695040888963407u;
        uint64_t values[STYLES] = {seed ^ seed >> 29, seed >> 61, i + 4 - (i == n - 3) * 2, -1,
                                   4 + i % 5};
        memcpy(bytes + i * size, &values[style], size);
    }
    memset(bytes + n * size, 0, size);
}

static bool agree(Kernel *vector, Kernel *scalar, int size)
{
    static uint64_t memory[2][3 * (LONGEST + 1)];
    for (int n = 0; n < LONGEST; n += 1 + n / 40)
        for (int style = 0; style < STYLES; style++) {
            uint64_t results[2];
            for (int side = 0; side < 2; side++) {
                uint8_t *a = (uint8_t *)memory[side] + n % 7 * size, *b = a + 8 * LONGEST;
                fill(a, size, n, style, n);
                fill(b, size, n, style, ~n);
                /* Some results go into the array that is being read. */
                uint8_t *out = n % 3 ? b + 8 * LONGEST : a + n / 2 * size;
                results[side] = (side ? scalar : vector)(a, b, out, n);
            }
            if (results[0] != results[1] || memcmp(memory[0], memory[1], sizeof memory[0]))
                return false;
        }
    return true;
}

#define COMPARE(name, type)                                                                        \
    if (!agree((Kernel *)vector_##name, (Kernel *)scalar_##name, sizeof(type)))                    \
    return __LINE__

int check(void)
{
    COMPARE(two_arms, int16_t);
    COMPARE(first_by_sign, int32_t);
    COMPARE(first_by_flag, int8_t);
    COMPARE(all_by_and, int16_t);
    COMPARE(all_in_the_test, int32_t);
    COMPARE(length, uint8_t);
    COMPARE(compare_strings, uint8_t);
    COMPARE(hash_string, uint8_t);
    COMPARE(hash_with_any_base, uint32_t);
    COMPARE(first_fall, int32_t);
    COMPARE(first_of_both, int16_t);
    COMPARE(sum_of_sums_downwards, uint16_t);
    COMPARE(flag_and_last, int32_t);
    COMPARE(last_and_flag, int32_t);
    COMPARE(last_repeat, int16_t);
    COMPARE(words, uint8_t);
    COMPARE(saturate_by_headroom, uint32_t);
    COMPARE(saturate_by_builtin, uint32_t);
    COMPARE(saturate_when_asked, uint16_t);
    COMPARE(least_else_greatest, int32_t);
    COMPARE(four_sums, uint32_t);
    COMPARE(sum_in_memory, uint32_t);
    COMPARE(count_in_memory, uint32_t);
    COMPARE(any_stride, int16_t);
    COMPARE(quotients, int32_t);
    COMPARE(sum_of_128_bits, int64_t);
    COMPARE(wide_products, int32_t);
    COMPARE(through_a_table, uint8_t);
    COMPARE(rectangle, uint8_t);
    COMPARE(best_row_beside_stores, uint8_t);
    COMPARE(rows, uint16_t);
    return 0;
}
