/* Loops that load what they have just stored, or that use a running value. */
#include "reductions/check.h"

#include <criterion/criterion.h>
#include <string.h>

enum { LONGEST = 90, LONGEST_SCAN = 700, SAMPLE = 2, MARGIN = 8, STRIDE = 3 };

/* Each is the body of a loop over `i`, with `y` and `x` that reach MARGIN further either way. */
static const Spelling carries[] = {
    {"prefix", "y[i] = y[i - 1] + x[i];"},
    {"two_back", "y[i] = x[i] + 3u * y[i - 1] - y[i - 2];"},
    {"with_a_gap", "y[i] = x[i] ^ y[i - 1] ^ y[i - 3];"},
    {"loaded_afterwards", "y[i] = x[i] >> 1; s += y[i] ^ y[i - 1];"},
    {"stored_ahead", "s += y[i]; y[i + 1] = x[i];"},
    {"copied_on", "y[i] = y[i - 1];"},
    {"downwards", "y[size - i] = y[size - i + 1] - x[i];"},
    {"interleaved", "y[2 * i] = x[i] + y[2 * i - 1]; y[2 * i + 1] = x[i] - y[2 * i - 2];"},
    {"stored_twice", "y[i] = y[i - 1] + 1u; if (x[i] & 1) y[i] = 7;"},
    {"overwritten", "y[i] = y[i - 1] + x[i]; y[i & 3] ^= 1;"},
    {"sometimes_stored", "if (x[i] & 1) y[i] = y[i - 1] + 1u;"},
    {"through_the_other", "y[i] = y[i - 1] + 1u; x[i] = 5;"},
    {"with_an_exit", "y[i] = y[i - 1] + x[i]; if (x[i] == 3) break;"},
    {"used_after", "s = y[i - 2]; y[i] = y[i - 1] + s;"},
    {"filter", "for (int k = 8; k > 0; k--) s += x[k] * 1u * y[i - k];\ny[i] = s >> 3;"},
};

Test(carries, are_right)
{
    Batch *batch = batch_new("--fp=exact");
    Buffer y = {"y", .length = 2 * MARGIN + STRIDE, .step = STRIDE, .written = true}, x = y;
    x.name = "x";
    x.overlaps = "y";
    const char *before = arena_format(
        &batch->arena, "uint64_t s = 0;\ny += %d;\nfor (long i = 0; i < size; i++) {", MARGIN);
    batch_add_spellings(
        batch, (Spellings){carries, COUNT_OF(carries), 1 << U8 | 1 << U32 | 1 << U64, .typed = 2,
                           before, "}\n*out = s;",
                           (Buffer[]){y, x, {"out", U64, .length = 1, .written = true}, {0}},
                           .may_stay_scalar = true});
    batch->shortest = 1;
    batch->longest = LONGEST;
    batch_check_everywhere(batch, SAMPLE);
}

/* Each step takes `x[i]` into `s`. */
static const char *const steps[] = {
    "s = ($U)s + x[i];",        "s = ($U)s - x[i] + 3;",
    "s = ($U)s * (x[i] | 1);",  "s ^= x[i];",
    "s |= x[i] & (x[i] >> 1);", "if (x[i] > s) s = x[i];",
    "s = s < x[i] ? s : x[i];", "if (x[i] & 2) s = ($U)s + 1;",
    "if (x[i] & 4) s = x[i];",  "s = (x[i] & 1) ? !s : x[i] > 3;",
};

/* Each has a step where it says %s. */
static const char *const uses[] = {
    "%s y[i] = s;",
    "y[i] = s; %s",
    "y[i] = s; %s t += ($U)s ^ x[i];",
    "%s if (s & 1) y[i] = x[i];",
    "%s t = t < (uint8_t)s ? (uint8_t)s : t; y[i] = 0;",
};

Test(scans, are_right)
{
    static const Type types[] = {U8, I16, I32, U64};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(steps) * COUNT_OF(uses); i++) {
        const char *use = uses[i % COUNT_OF(uses)], *gap = strstr(use, "%s");
        Type type = types[i % COUNT_OF(types)];
        const char *body = arena_format(&batch->arena,
                                        "$T s = *start;\nuint64_t t = 0;\n"
                                        "for (long i = 0; i < size; i++) {\n%.*s%s%s\n}\n"
                                        "out[0] = s;\nout[1] = t;\n",
                                        (int)(gap - use), use, steps[i / COUNT_OF(uses)], gap + 2);
        batch_add(batch, arena_format(&batch->arena, "scan_%u", i), batch_expand(batch, body, type),
                  (Buffer[]){{"x", type, .length = 1, .step = 1},
                             {"y", type, .length = 1, .step = 1, .written = true, .overlaps = "x"},
                             {"start", type, .length = 1},
                             {"out", U64, .length = 2, .written = true},
                             {0}});
    }
    batch->longest = LONGEST_SCAN;
    batch_check_everywhere(batch, SAMPLE);
}

/* Numbers of any size make most steps replay, and small ones none. */
Test(bounded_scans, are_right)
{
    static const Spelling rows[] = {
        {"floor", "s = ($U)s + x[i]; if (s < 0) s = 0;"},
        {"moved_after", "s = s > x[i] ? s : x[i]; s = ($U)s - x[i + 1];"},
        {"distance", "s = ($U)s + 1; s = s < x[i] ? s : x[i];"},
        {"clamp", "s = ($U)s + x[i]; s = s < -7 ? -7 : s > 9 ? 9 : s;"},
        {"crossed", "s = ($U)s + (int8_t)x[i]; if (s > 7) s = 7; if (s < x[i + 1]) s = x[i + 1];"},
        {"small_floor", "s = ($U)s + x[i] % 8; if (s < 0) s = 0;"},
        {"small_bounds",
         "s = ($U)s - x[i] % 8; if (s > 7) s = 7; if (s < x[i + 1] % 16) s = x[i + 1] % 16;"},
    };
    const Buffer *buffers = (Buffer[]){{"x", .length = 2, .step = 1},
                                       {"y", .length = 1, .step = 1, .written = true},
                                       {"out", .length = 1, .written = true},
                                       {0}};
    Batch *batch = batch_new("--fp=exact");
    batch_add_spellings(batch, (Spellings){rows, COUNT_OF(rows), 1 << I32 | 1 << I64, .typed = 3,
                                           "$T s = *x;\nfor (long i = 0; i < size; i++) {",
                                           "y[i] = s;\n}\n*out = s;", .buffers = buffers});
    batch->shortest = 1;
    batch->longest = LONGEST;
    batch_check_everywhere(batch, 2 * SAMPLE);
}

Test(private_tables, are_right)
{
    enum { NEARLY_LONG = 1270, LONG = 1600, ENTRIES = 32 };
    static const char *const updates[] = {
        "t[x[i] >> 4]++;",
        "t[x[i] >> 3]++;",
        "t[(x[i] & 7) + 3] += y[i];",
        "if (y[i] & 1) t[x[i] & 15] += y[i];",
        "t[((int8_t)x[i] >> 5) + 4] += 2; t[16 + (x[i] & 7)] += y[i];",
    };
    static const Type types[] = {U8, U32, U64};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(updates) * COUNT_OF(types); i++) {
        Type type = types[i % COUNT_OF(types)];
        batch_add(batch, arena_format(&batch->arena, "counts_%u", i),
                  arena_format(&batch->arena, "for (long i = 0; i < size; i++) {\n%s\n}\n",
                               updates[i / COUNT_OF(types)]),
                  (Buffer[]){{"x", U8, .length = ENTRIES * 8, .step = 1},
                             {"y", type, .length = ENTRIES, .step = 1},
                             {"t", type, .length = ENTRIES, .written = true,
                              .overlaps = i % 2 ? "x" : "y"},
                             {0}})
            ->may_stay_scalar = true;
    }
    batch->shortest = NEARLY_LONG;
    batch->longest = LONG;
    batch_check_everywhere(batch, 2 * SAMPLE);
}
