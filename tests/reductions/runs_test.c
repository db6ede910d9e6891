/* Loops that are cut into runs, and sums that are kept in another form or type. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { LONGEST = 420, SAMPLE = 3, TABLE = 1024 };

typedef struct {
    const char *name, *before, *body;
} Row;

/* Each is the body of a loop over `i`, whose type is `I`, up to `n`. `k` is less than 64. */
static const Row indices[] = {
    {"next_by_remainder", "", "s += x[i] * 3u + x[(i + 1) % n];"},
    {"both_by_remainder", "", "s += x[(i + n - 1) % n] ^ x[(i + 1) % n];"},
    {"ring_from_head", "", "s += x[(k + i) % n] ^ x[i];"},
    {"ring_backwards", "", "s += x[(2 * n - i + k) % n] ^ x[i];"},
    {"short_period", "", "s += t[i % (k + 1)] ^ x[i];"},
    {"by_pairs", "", "s += t[(2 * i + k) % 301] ^ x[i];"},
    {"by_mask", "", "s += t[(i + 9 * k) & 255] ^ x[i];"},
    {"by_any_mask", "", "s += t[i & (k | 3)] ^ x[i];"},
    {"by_quotient", "", "s += t[i / (k + 1)] ^ x[i];"},
    {"by_shift", "", "s += t[i >> k % 8] ^ x[i];"},
    {"next_by_choice", "", "s += x[i + 1 == n ? 0 : i + 1] ^ x[i] >> 1;"},
    {"next_if_below", "", "s += x[i + 1 < n ? i + 1 : k % n] ^ x[i] >> 1;"},
    {"next_unless_last", "", "s += x[i != n - 1 ? i + 1 : 0] ^ x[i] >> 1;"},
    {"next_from_a_start", "i = k;", "y[i] = x[(i + 1) % n]; s += y[i];"},
    {"by_subtraction", "I h = k % (n + 1);", "I j = h + i; if (j >= n) j -= n; s += x[j] ^ x[i];"},
    {"clamped", "", "s += x[i > 0 ? i - 1 : 0] ^ x[i < n - 1 ? i + 1 : n - 1];"},
    {"clamped_far", "",
     "long j = (long)i + k - 32; j = j < 0 ? 0 : j; j = j > n - 1 ? n - 1 : j;"
     "s += x[j] ^ x[i];"},
    {"previous_index", "I j = n - 1;", "s += x[j] * 5u + x[i]; j = i;"},
    {"wrapping_counter", "I j = k;", "s += t[j] ^ x[i]; if (++j == 70) j = 0;"},
    {"counter_by_remainder", "I j = k;", "s += t[j] ^ x[i]; j = (j + 1) % (k / 2 + 9);"},
    {"wraps_twice", "I j = k;",
     "s += t[j]; j += 2; if (j >= 75) j -= 75; s ^= t[j] >> 1; j += 2; if (j >= 75) j -= 75;"},
    {"falling_counter", "I j = k;", "s += t[j] ^ x[i]; j = j == 0 ? 99 : j - 1;"},
    {"wrapping_pointer", "const $T *p = t + k;", "s += *p ^ x[i]; if (++p == t + 90) p = t;"},
    {"stored_in_ring", "", "y[(k + i) % n] = x[i]; s += y[i];"},
    {"ring_with_exit", "", "if (x[i] == 3) break; s += x[(k + i) % n];"},
    {"unreached_remainder", "", "if (k % 2 == 0 || x[i] == 3) break; s += x[i % (k % 2 * n)];"},
    {"leading_field", "", "if (y[4 * i + 3] & 1) s += y[4 * i];"},
    {"trailing_fields", "", "if (y[4 * i] & 1) s += y[4 * i + 2] ^ y[4 * i + 3];"},
    {"fields_backwards", "", "if (y[4 * (n - 1 - i) + 1] & 1) s += y[4 * (n - 1 - i)];"},
    {"guarded_offset", "", "if (x[i] & 1) s += t[at[1] + i];"},
    {"guarded_offsets", "", "if (x[i] & 1 && t[at[1] + i] & 2) s += t[at[at[1]] + i];"},
    {"offset_overwritten", "", "if (x[i] & 1) y[i] = t[(uint8_t)y[0] + i];"},
};

/* These keep `s` in `$W`, and `limit` is 40 k - 100. */
static const Row exits[] = {
    {"passes_after", "", "s += x[i] & 7; if (s > limit) break;"},
    {"passes_before", "", "if (s >= limit) break; s += x[i] != 0;"},
    {"falls_below", "s = 2000;", "s -= x[i] & 15; if (s < limit) break;"},
    {"would_pass", "", "if (s + (x[i] & 0xfffff) > 4096 * limit) break; s += x[i] & 0xfffff;"},
    {"either_way", "", "s += (int8_t)x[i]; if (s > limit || s < -limit) break;"},
    {"is_met", "", "if (x[i] & 1 && ++s == k) break;"},
    {"beside_a_store", "", "y[i] = x[i] >> 1; s += x[i] & 3; if (s > limit) break;"},
    {"falls_beside_a_store", "s = 2000;", "y[i]++; s -= x[i] & 15; if (s < limit) break;"},
    {"either_way_beside_a_store", "",
     "s += (int8_t)x[i]; y[i] = 1; if (s > limit || s < -limit) break;"},
    {"beside_a_search", "", "s += x[i] & 3; if (s > limit || x[i] == 3) break;"},
    {"with_the_counter", "", "s += x[i] & 3; if (s + i > limit) break;"},
    {"narrow_and_wrapping", "uint8_t c = k;", "c += x[i] & 1; s++; if (c > 250) break;"},
    {"carries", "$U c = k;", "$U d = c + x[i]; if (d < c) break; s = c = d;"},
    {"would_carry", "$U c = k;", "if (c > ($U)-1 - x[i]) break; s = c += x[i];"},
    {"overflows", "$T c = k;", "if (__builtin_add_overflow(c, x[i], &c)) break; s = c;"},
    {"underflows", "$T c = k;", "if (__builtin_sub_overflow(c, x[i], &c)) break; s = c;"},
    {"product_overflows", "int8_t c = 1;",
     "if (__builtin_mul_overflow(c, (uint8_t)x[i] % 3 + 1, &c)) break; s = c;"},
    {"term_is_cut", "", "s++; int t = x[i] + (s & 1); if ((int8_t)t != t) break;"},
    {"stores_first", "$T c = 0;", "y[i]++; if (__builtin_add_overflow(c, x[i], &c)) break;"},
};

static void add_loop(Batch *batch, Row row, Type type, Values values, const char *index)
{
    const char *body = arena_format(
        &batch->arena,
        "typedef %s I;\nI n = size, i = 0, k = at[0];\n$W s = 0, limit = 40 * (int)k - 100;\n%s\n"
        "for (; i < n; i++) {\n%s\n}\nout[0] = s;\nout[1] = i;\n",
        index, row.before, row.body);
    batch_add(batch, arena_format(&batch->arena, "%s_%u", row.name, batch->kernels.count),
              batch_expand(batch, body, type),
              (Buffer[]){{"x", type, values, .length = 1, .step = 1},
                         {"y", type, .length = 4, .step = 4, .written = true, .overlaps = "x"},
                         {"t", type, .length = TABLE},
                         {"at", U8, VALUES_INDEX, .length = INDEX_LIMIT},
                         {"out", U64, .length = 2, .written = true},
                         {0}})
        ->may_stay_scalar = true;
}

Test(runs, of_indices_are_right)
{
    static const char *const counters[] = {"int", "unsigned", "long", "unsigned long"};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < 2 * COUNT_OF(indices); i++)
        add_loop(batch, indices[i / 2], i % 2 ? U8 : U32, VALUES_ANY,
                 counters[(i + i / COUNT_OF(counters)) % COUNT_OF(counters)]);
    batch->longest = LONGEST;
    batch_check_everywhere(batch, 2 * SAMPLE);
}

Test(runs, of_bounded_sums_are_right)
{
    static const Type types[] = {U8, I32, U32, I64, U64};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(exits) * COUNT_OF(types); i++)
        add_loop(batch, exits[i / COUNT_OF(types)], types[i % COUNT_OF(types)],
                 i % 3 ? VALUES_SMALL : VALUES_ANY, "long");
    batch->longest = LONGEST;
    batch_check_everywhere(batch, 2 * SAMPLE);
}

/* No run can be sized for a float total, so its exit is scanned for, to the end of each page. */
Test(runs, of_float_totals_load_only_iterations_that_exist)
{
    static const Spelling rows[] = {
        {"squares", "s += p[0] * p[0] + p[1] * p[1] + p[2] * p[2] + p[3] * p[3];"},
        {"optional", "s += p[0] + p[1] + p[2] + p[3]; if (k[0] > 0 && s > 9) break;"},
    };
    Batch *batch = batch_new("--fp=fast");
    batch_add_spellings(
        batch, (Spellings){rows, COUNT_OF(rows), REAL_TYPES, 3,
                           "$T s = 0;\nfor (const $T *p = x; p < x + 4 * size; p += 4) {\n",
                           "\nif (s > 2000 * k[1]) break;\n}\n*out = s;\n",
                           (Buffer[]){{"x", .values = VALUES_SMALL, .length = 4, .step = 4},
                                      {"k", .values = VALUES_SMALL, .length = 2},
                                      {"out", .length = 1, .written = true},
                                      {0}},
                           .may_stay_scalar = true});
    batch->longest = LONGEST;
    batch_check_everywhere(batch, SAMPLE);
}

/* Each is a step of `s`, a float or a double that starts from `first`. */
static const char *const whole_steps[] = {
    "s += x[i] > 3;",
    "if (x[i] & 1) s++;",
    "s += x[i];",
    "s -= ($T)(x[i] >> 4) * (x[i] & 15);",
    "if (x[i] & 1) s += 2; else if (x[i] & 2) s -= fabs$f(($T)x[i] - 9);",
    "s += 65000 + (x[i] & 1);",
};

Test(whole_sums, are_right)
{
    static const char *const firsts[] = {"0", "-0.0", "16777000", "from[0]", "from[0] * 4e6"};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(whole_steps) * COUNT_OF(firsts); i++) {
        Type type = i % 2 ? F32 : F64;
        const char *body = arena_format(
            &batch->arena, "$T s = %s;\nfor (long i = 0; i < size; i++)\n%s\n*out = s;\n",
            firsts[i % COUNT_OF(firsts)], whole_steps[i / COUNT_OF(firsts)]);
        batch_add(batch, arena_format(&batch->arena, "whole_%u", i),
                  batch_expand(batch, body, type),
                  (Buffer[]){{"x", i % 3 ? U8 : I16, .length = 1, .step = 1},
                             {"from", type, i % 4 < 2 ? VALUES_SMALL : VALUES_ANY, .length = 1},
                             {"out", type, .length = 1, .written = true},
                             {0}})
            ->may_stay_scalar = i % COUNT_OF(firsts) != 0 || type == F32;
    }
    batch->longest = LONGEST;
    batch_check_everywhere(batch, SAMPLE);
}

Test(sums_of_doubles_in_floats, are_vectorised_and_right)
{
    static const char *const steps[] = {
        "s += 0.5 * x[i] * x[i];",
        "if (x[i] > 0) s -= x[i] * 2.0;",
        "s += x[i] * 3.0; s += x[i]; if (x[i] < 2) s += 0.25 * x[i];",
    };
    Batch *batch = batch_new("--fp=reassoc");
    for (unsigned i = 0; i < COUNT_OF(steps); i++)
        batch_add(
            batch, arena_format(&batch->arena, "mixed_%u", i),
            arena_format(&batch->arena,
                         "float s = 1;\nfor (long i = 0; i < size; i++) {\n%s\n}\n*out = s;\n",
                         steps[i]),
            (Buffer[]){{"x", F32, VALUES_SMALL, .length = 1, .step = 1},
                       {"out", F32, .length = 1, .written = true},
                       {0}});
    batch->longest = LONGEST;
    batch_check_everywhere(batch, 1);
}
