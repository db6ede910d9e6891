/* Every kind of loop reduction, on every type and under every kind of mask. */
#include "reductions/check.h"

#include <criterion/criterion.h>

/* With two accumulators of 64 bytes, this is past the shortest run that gets an aligning step, by
 * more than two unrolled steps. */
enum { LONGEST = 800, SAMPLE = 13 };

/* `update` takes the element `x` at `i` into `s`, which starts as the caller says. It may also use
 * `t`, which does too, the position `at`, and the invariant `key`. */
typedef struct {
    const char *name, *update;
    unsigned types;
    Values values;
    bool is_wide;          /* `s` and `t` are of type $W */
    bool scalar_if_masked; /* it is then a scan, or exits on a guarded load */
    unsigned scalar_types;
} LoopKind;

static const struct {
    const char *name, *test;
    Buffer buffer;
} masks[] = {
    {"all", "1", {0}},
    {"condition", "b[i] > key", {"b", .length = 1, .step = 1}},
    {"bytes", "on[i]", {"on", U8, .length = 1, .step = 1}},
    {"bitmap", "on[i / 8] >> i % 8 & 1", {"on", U8, .length = 1, .step = 1}},
};

static const char LOOP[] = "%s s = start[0], t = start[1];\n"
                           "$T key = keys[0];\n"
                           "int64_t at = -1;\n"
                           "for (size_t i = 0; i < (size_t)size; i++) {\n"
                           "if (%s) {\n"
                           "$T x = a[i];\n"
                           "%s\n"
                           "}\n"
                           "}\n"
                           "out[0] = s;\n"
                           "out[1] = t;\n"
                           "*place = at;\n";

static void add_loop(Batch *batch, const LoopKind *kind, Type type, unsigned mask)
{
    Type total = kind->is_wide ? type_widest(type) : type;
    Buffer mask_buffer = masks[mask].buffer;
    mask_buffer.type = mask_buffer.type == U8 ? U8 : type;
    const char *name = arena_format(&batch->arena, "%s_%s_%s", kind->name, type_info[type].suffix,
                                    masks[mask].name);
    const char *body =
        arena_format(&batch->arena, LOOP, type_info[total].name, masks[mask].test, kind->update);
    Kernel *kernel = batch_add(batch, name, batch_expand(batch, body, type),
                               (Buffer[]){{"a", type, kind->values, .length = 1, .step = 1},
                                          {"start", total, kind->values, .length = 2},
                                          {"keys", type, .length = 1},
                                          {"out", total, .length = 2, .written = true},
                                          {"place", I64, .length = 1, .written = true},
                                          mask_buffer,
                                          {0}});
    kernel->may_stay_scalar = (mask && kind->scalar_if_masked) || kind->scalar_types >> type & 1;
}

static void check_loops(const char *fp, const LoopKind *kinds, size_t count)
{
    Batch *batch = batch_new(fp);
    batch->options = arena_format(&batch->arena, "--fp=%s --accumulators=2", fp);
    for (const LoopKind *kind = kinds; kind < kinds + count; kind++)
        for (Type type = 0; type < TYPE_COUNT; type++)
            for (unsigned mask = 0; kind->types >> type & 1 && mask < COUNT_OF(masks); mask++)
                add_loop(batch, kind, type, mask);
    batch->longest = LONGEST;
    batch->rounds = 2;
    batch_check_everywhere(batch, SAMPLE);
}

#define LOOP_TEST(name, fp, ...)                                                                   \
    Test(loop_reductions, name)                                                                    \
    {                                                                                              \
        static const LoopKind kinds[] = {__VA_ARGS__};                                             \
        check_loops(fp, kinds, COUNT_OF(kinds));                                                   \
    }

LOOP_TEST(add_and_subtract, "exact", {"add", "s += ($U)x;", .types = INTEGER_TYPES},
          {"subtract", "s -= ($U)x;", .types = INTEGER_TYPES})

LOOP_TEST(add_into_wider_sums, "exact",
          {"widen", "s += (uint64_t)x;", NARROW_TYPES | 1 << I32 | 1 << U32, .is_wide = true})

LOOP_TEST(multiply, "exact", {"multiply", "s *= ($U)x;", INTEGER_TYPES, .values = VALUES_FACTORS})

LOOP_TEST(combine_bits, "exact", {"and", "s &= x;", .types = INTEGER_TYPES},
          {"or", "s |= x;", .types = INTEGER_TYPES}, {"xor", "s ^= x;", .types = INTEGER_TYPES})

LOOP_TEST(keep_extremes, "exact", {"min", "s = x < s ? x : s;", .types = ALL_TYPES},
          {"max", "if (x > s) s = x;", .types = ALL_TYPES})

LOOP_TEST(keep_float_extremes_as_spelled, "exact",
          {"fmin", "s = fmin$f(s, x);", .types = REAL_TYPES},
          {"fmax", "s = fmax$f(x, s);", .types = REAL_TYPES},
          {"min_of_ties", "s = x <= s ? x : s;", .types = REAL_TYPES},
          {"max_of_ties", "s = x >= s ? x : s;", .types = REAL_TYPES},
          {"min_restarts_at_nan", "s = s < x ? s : x;", .types = REAL_TYPES},
          {"max_restarts_at_nan", "s = s >= x ? s : x;", .types = REAL_TYPES},
          {"min_keeps_nan", "if (x < s || x != x) s = x;", .types = REAL_TYPES},
          {"max_keeps_nan", "s = s > x || isnan(s) ? s : x;", .types = REAL_TYPES})

LOOP_TEST(keep_the_order_of_floats, "exact", {"fadd", "s += x;", .types = REAL_TYPES},
          {"fsub", "s -= x * key;", .types = REAL_TYPES}, {"fmul", "s *= x;", .types = REAL_TYPES})

LOOP_TEST(regroup_floats, "reassoc", {"fadd", "s += x;", REAL_TYPES, .values = VALUES_SMALL},
          {"fsub", "s -= x;", REAL_TYPES, .values = VALUES_SMALL},
          {"squares", "s += x * x;", REAL_TYPES, .values = VALUES_SMALL},
          {"widen", "s += x;", 1 << F32 | 1 << F16, VALUES_SMALL, .is_wide = true},
          {"fmul", "s *= x;", REAL_TYPES, .values = VALUES_FACTORS})

LOOP_TEST(place_the_least, "exact",
          {"first_argmin", "if (x < s) s = x, at = i;", .types = ALL_TYPES},
          {"last_argmin", "if (x <= s) s = x, at = i;", .types = ALL_TYPES})

LOOP_TEST(place_the_greatest, "exact",
          {"first_argmax", "if (x > s) s = x, at = i;", .types = ALL_TYPES},
          {"last_argmax", "if (x >= s) s = x, at = i;", .types = ALL_TYPES})

LOOP_TEST(take_the_first_and_then_better_ones, "exact",
          {"by_position", "if (at < 0 || x > s) s = x, at = i;", ALL_TYPES,
           .scalar_if_masked = true},
          {"by_counter", "if (i == 0 || x < s) s = x;", ALL_TYPES, .scalar_if_masked = true})

LOOP_TEST(skip_to_rare_changes, "exact",
          {"runner_up", "if (x < s) t = s, s = x;\nelse if (x < t) t = x;", ALL_TYPES,
           .scalar_if_masked = true},
          {"count_the_best", "if (x > s) s = x, at = 1;\nelse if (x == s) at++;", ALL_TYPES,
           .scalar_if_masked = true})

LOOP_TEST(find_matches, "exact", {"first", "if (at < 0 && x == t) at = i;", .types = ALL_TYPES},
          {"last", "if (x < t) s = x, at = i;", .types = ALL_TYPES})

LOOP_TEST(find_any, "exact", {"any", "if (x > t) at = 1;", .types = ALL_TYPES})

LOOP_TEST(leave_early, "exact",
          {"find", "if (x == t) {\nat = i;\nbreak;\n}", ALL_TYPES, .scalar_if_masked = true},
          {"max_until", "if (x == t) break;\ns = x > s ? x : s;", ALL_TYPES,
           .scalar_if_masked = true})

LOOP_TEST(solve_linear_recurrences, "exact",
          {"hash", "s = ($U)s * 31 + x;", INTEGER_TYPES, .scalar_if_masked = true},
          {"scaled_last", "s = (($U)s + x) * ($U)key;", INTEGER_TYPES, .scalar_if_masked = true},
          {"rising_powers", "s += ($U)x * t;\nt = ($U)t * 31;", INTEGER_TYPES,
           .scalar_if_masked = true, .scalar_types = NARROW_TYPES},
          {"alternating", "s += ($U)x * t;\nt = -($U)t;", INTEGER_TYPES, .scalar_if_masked = true},
          {"sum_of_sums", "t += ($U)x;\ns += ($U)t;", INTEGER_TYPES, .scalar_if_masked = true})

LOOP_TEST(rotate_and_xor, "exact",
          {"before", "s = ($T)(s << 3 | s >> (8 * sizeof s - 3)) ^ x;", .types = UNSIGNED_TYPES,
           .scalar_if_masked = true},
          {"after", "s ^= x;\ns = s >> 1 | s << (8 * sizeof s - 1);", .types = UNSIGNED_TYPES,
           .scalar_if_masked = true},
          {"two_terms", "s = ($T)(s << 5 | s >> (8 * sizeof s - 5)) ^ x ^ key;",
           .types = UNSIGNED_TYPES, .scalar_if_masked = true})

LOOP_TEST(add_carries_back, "exact",
          {"by_comparing", "s += x;\nif (s < x) s++;", .types = UNSIGNED_TYPES,
           .scalar_if_masked = true},
          {"twice", "$T u = s + x;\nu += u < s;\ns = u + key;\ns += u > s;",
           .types = UNSIGNED_TYPES, .scalar_if_masked = true},
          {"of_extremes", "s += x;\ns += s < x;", UNSIGNED_TYPES, .values = VALUES_EXTREME},
          {"by_shifting", "uint64_t sum = (uint64_t)s + x;\ns = sum + (sum >> 8 * sizeof s);",
           .types = UNSIGNED_TYPES & ~(1 << U64)})

LOOP_TEST(saturate, "exact",
          {"by_wrapping", "$T sum = s + x;\ns = sum < s ? -1 : sum;", UNSIGNED_TYPES, VALUES_SMALL,
           .scalar_types = 1 << U64},
          {"by_limit", "uint64_t sum = (uint64_t)s + x;\ns = sum > ($T)-1 ? ($T)-1 : sum;",
           .types = UNSIGNED_TYPES & ~(1 << U64)})

LOOP_TEST(use_the_previous_element, "exact",
          {"rises", "at += x > t;\nt = x;", ALL_TYPES, .scalar_if_masked = true})

LOOP_TEST(compare_with_a_wider_number, "exact",
          {"below", "at += x < (int)*start * 3 + key;", .types = NARROW_TYPES},
          {"at_least", "at += (unsigned)*start * 2 + key <= x;", .types = NARROW_TYPES},
          {"equal", "if (x == *start + key) at = i;", .types = NARROW_TYPES},
          {"unequal", "at += x != (int64_t)*start - key;", .types = NARROW_TYPES | 1 << I32})

Test(loop_reductions, read_the_best_again_under_a_condition)
{
    static const char *const updates[] = {
        "if (a[i] < a[low]) low = i;\nelse if (a[i] > a[high]) high = i;",
        "if (a[i] < a[low]) low = i;\nelse if (b[i] >= b[high]) high = i;",
        "if (a[i] < a[low]) low = i;\nelse if (a[i] > a[high]) high = i - 1;",
        "if (a[i] < a[low]) low = i;\nelse if (a[i] > a[high]) high = i;\nb[i / 2] = a[i];",
    };
    static const Type types[] = {U8, I32, F32, F64};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(updates) * COUNT_OF(types); i++) {
        Type type = types[i % COUNT_OF(types)];
        const char *body = arena_format(&batch->arena,
                                        "int low = 0, high = 0;\nfor (int i = 1; i < size; i++) {\n"
                                        "%s\n}\nout[0] = low, out[1] = high;\n",
                                        updates[i / COUNT_OF(types)]);
        batch_add(batch, arena_format(&batch->arena, "extremes_%u", i), body,
                  (Buffer[]){{"a", type, .length = 1, .step = 1},
                             {"b", type, .length = 1, .step = 1, .written = true, .overlaps = "a"},
                             {"out", I32, .length = 2, .written = true},
                             {0}})
            ->may_stay_scalar = true;
    }
    batch->longest = LONGEST;
    batch_check_everywhere(batch, 2);
}

/* `y` is updated in place, so what the loop has done cannot be done again. */
Test(loop_reductions, reduce_what_is_updated_in_place)
{
    static const char *const updates[] = {
        "s = fmax$f(s, fabs$f(y[i]));",
        "if (y[i] > s) s = y[i];",
        "if (fabs$f(y[i]) > s || s != s) s = fabs$f(y[i]);",
        "if (y[i] <= s) s = y[i], at = i;",
        "s = s > y[i] ? s : y[i];",
    };
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < 2 * COUNT_OF(updates); i++) {
        Type type = i % 2 ? F64 : F32;
        const char *body = arena_format(&batch->arena,
                                        "$T s = *out;\nint64_t at = -1;\n"
                                        "for (int i = 0; i < size; i++) {\ny[i] += a[i];\n%s\n}\n"
                                        "*out = s;\n*place = at;\n",
                                        updates[i / 2]);
        batch_add(batch, arena_format(&batch->arena, "update_%u", i),
                  batch_expand(batch, body, type),
                  (Buffer[]){{"a", type, .length = 1, .step = 1},
                             {"y", type, .length = 1, .step = 1, .written = true, .overlaps = "a"},
                             {"out", type, .length = 1, .written = true},
                             {"place", I64, .length = 1, .written = true},
                             {0}});
    }
    batch->longest = LONGEST / 4;
    batch->rounds = 8;
    batch_check_everywhere(batch, 2);
}

LOOP_TEST(rotate_and_mix, "exact",
          {"before", "s = (s << 5 | s >> (8 * sizeof s - 5)) ^ x;", 1 << U32 | 1 << U64,
           .scalar_if_masked = true},
          {"after", "s ^= x;\ns = s >> 3 | s << (8 * sizeof s - 3);", 1 << U32 | 1 << U64,
           .scalar_if_masked = true})

/* Starts that are negative or too large, and terms that may be, must go to the scalar loop. */
LOOP_TEST(reduce_by_a_modulus, "exact",
          {"one", "s = (s + (uint8_t)x) % 101u;", INTEGER_TYPES, .scalar_if_masked = true},
          {"signed", "s = (s + (uint8_t)x) % 101;", NARROW_TYPES, .scalar_if_masked = true},
          {"too_large", "s = (($U)s + x) % 1000003;", INTEGER_TYPES, .scalar_if_masked = true,
           .scalar_types = INTEGER_TYPES},
          {"two", "t = (t + (uint16_t)x) % 251u;\ns = (s + ($U)t) % 251u;", UNSIGNED_TYPES,
           .scalar_if_masked = true},
          {"unlike", "t = (t + (uint8_t)x) % 251u;\ns = (s + ($U)t) % 255u;", UNSIGNED_TYPES,
           .scalar_if_masked = true, .scalar_types = UNSIGNED_TYPES})
