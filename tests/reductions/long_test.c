/* Runs that are long enough to overflow a narrow accumulator that is not flushed, or a narrow
 * position. */
#include "reductions/check.h"

#include <criterion/criterion.h>

/* At 128 bits with one accumulator, each 32-bit lane takes a quarter of these. */
enum { SIZE = (1 << 20) + 37, ROUNDS = 6 };

static void check_long(const char *const *updates, size_t count, Values values)
{
    Batch *batch = batch_new("--accumulators=1");
    for (size_t i = 0; i < count; i++)
        for (Type type = I8; type <= U16; type++) {
            const char *body = arena_format(&batch->arena,
                                            "int64_t s = 0;\n"
                                            "$T best = a[0];\n"
                                            "for (int64_t i = 0; i < size; i++) {\n%s\n}\n"
                                            "*out = s;\n",
                                            updates[i]);
            batch_add(batch, arena_format(&batch->arena, "long_%zu_%s", i, type_info[type].suffix),
                      batch_expand(batch, body, type),
                      (Buffer[]){{"a", type, values, .length = 1, .step = 1},
                                 {"b", type, values, .length = 1, .step = 1},
                                 {"out", I64, .length = 1, .written = true},
                                 {0}});
        }
    batch->shortest = batch->longest = SIZE;
    batch->rounds = ROUNDS;
    batch_check(batch, batch->levels[batch->level_count - 1], 128, 0, 1);
    batch_check(batch, batch->levels[0], 128, 0, 1);
}

Test(long_reductions, flush_narrow_sums_in_time)
{
    static const char *const updates[] = {
        "s += a[i];",
        "s += (int64_t)a[i] * b[i];",
        "s += (int64_t)(a[i] - b[i]) * (a[i] - b[i]);",
        "s += abs(a[i] - b[i]);",
        "s += a[i] != 0;",
        "s += __builtin_popcount(a[i] & 0xffff);",
    };
    check_long(updates, COUNT_OF(updates), VALUES_EXTREME);
}

Test(long_reductions, give_positions_that_no_narrow_lane_holds)
{
    static const char *const updates[] = {
        "if (a[i] > best) best = a[i], s = i;",
        "if (a[i] <= best) best = a[i], s = i;",
        "if (a[i] != b[i]) s = i;",
    };
    check_long(updates, COUNT_OF(updates), VALUES_ANY);
}
