/* Every kind of tree, on every type, over leaves laid out in many ways. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { ROUNDS = 150, SAMPLE = 5, MOST_LEAVES = 130 };

/* `update` takes the leaf `x`, number `i`, into `s`, which starts as the first leaf. It may also
 * use the position `at`, the element `y` of a second array, and the invariant `key`. */
typedef struct {
    const char *name, *update;
    unsigned types;
    Values values;
    bool is_wide; /* `s` is of type $W */
} TreeKind;

typedef enum { FORWARD, BACKWARD, SHUFFLED, REPEATED, STRIDED, ROWS, LAYOUT_COUNT } Layout;

static const char *const layout_names[] = {"forward",  "backward", "shuffled",
                                           "repeated", "strided",  "rows"};

/* On both sides of each vector's lanes. Their number is coprime to that of the layouts. */
static const unsigned leaf_counts[] = {5,  7,  8,  9,  12, 15, 16, 17, 23,
                                       24, 31, 32, 33, 47, 64, 65, 100};

static void lay_out(Layout layout, unsigned count, unsigned *places)
{
    Random random = {count};
    unsigned stride = 2 + count % 3, row = count % 8 ? 4 : 8;
    for (unsigned i = 0; i < count; i++) {
        const unsigned choices[] = {
            [FORWARD] = i,          [BACKWARD] = count - 1 - i,
            [SHUFFLED] = i,         [REPEATED] = i % 5 == 4 && i > 4 ? i / 3 : i,
            [STRIDED] = i * stride, [ROWS] = i / row * 19 + i % row};
        unsigned other = layout == SHUFFLED ? random_below(&random, i + 1) : i;
        places[i] = places[other];
        places[other] = choices[layout];
    }
}

static void add_tree(Batch *batch, const TreeKind *kind, Type type, Layout layout, unsigned count)
{
    Arena *arena = &batch->arena;
    Type total = kind->is_wide ? type_widest(type) : type;
    unsigned places[MOST_LEAVES] = {0}, length = 0;
    lay_out(layout, count, places);
    const char *body =
        arena_format(arena, "%s s = a[%u];\n$T key = keys[0], x, y;\nint at = 0, i;\n",
                     type_info[total].name, places[0]);
    for (unsigned i = 0; i < count; i++) {
        length = places[i] < length ? length : places[i] + 1;
        if (i > 0)
            body = arena_format(arena, "%si = %u, x = a[%u], y = b[%u];\n%s\n", body, i, places[i],
                                places[i], kind->update);
    }
    body = arena_format(arena, "%s*out = s;\n*place = at;\n", body);
    batch_add(batch,
              arena_format(arena, "%s_%s_%s_%u", kind->name, type_info[type].suffix,
                           layout_names[layout], count),
              batch_expand(batch, body, type),
              (Buffer[]){{"a", type, kind->values, .length = length},
                         {"b", type, kind->values, .length = length},
                         {"keys", type, .length = 1},
                         {"out", total, .length = 1, .written = true},
                         {"place", I32, .length = 1, .written = true},
                         {0}});
}

/* Each kind and type gets every layout, while the counts take turns. */
static void check_trees(const char *options, const TreeKind *kinds, size_t count)
{
    Batch *batch = batch_new(options);
    for (const TreeKind *kind = kinds; kind < kinds + count; kind++)
        for (Type type = 0; type < TYPE_COUNT; type++)
            for (Layout layout = 0; kind->types >> type & 1 && layout < LAYOUT_COUNT; layout++)
                add_tree(batch, kind, type, layout,
                         leaf_counts[batch->kernels.count % COUNT_OF(leaf_counts)]);
    batch->rounds = ROUNDS;
    batch_check_everywhere(batch, SAMPLE);
}

#define TREE_TEST(name, options, ...)                                                              \
    Test(tree_reductions, name)                                                                    \
    {                                                                                              \
        static const TreeKind kinds[] = {__VA_ARGS__};                                             \
        check_trees(options, kinds, COUNT_OF(kinds));                                              \
    }

TREE_TEST(add_and_subtract, "", {"add", "s += ($U)x;", .types = INTEGER_TYPES},
          {"alternate", "s += i % 2 ? -($U)x : ($U)x;", .types = SIGNED_TYPES})

TREE_TEST(add_narrow_terms, "", {"widen", "s += x;", NARROW_TYPES, .is_wide = true},
          {"dot", "s += ($W)x * y;", NARROW_TYPES, .is_wide = true},
          {"distance", "s += abs(x - y);", NARROW_TYPES, .is_wide = true})

TREE_TEST(count_and_pack_tests, "", {"count", "at += x > key;", .types = SIGNED_TYPES | REAL_TYPES},
          {"pack", "at |= (x < y) << i % 31;", .types = UNSIGNED_TYPES | REAL_TYPES})

TREE_TEST(multiply, "", {"multiply", "s *= ($U)x;", INTEGER_TYPES, .values = VALUES_FACTORS})

TREE_TEST(combine_bits, "", {"and", "s &= x;", .types = SIGNED_TYPES},
          {"or", "s |= x;", .types = UNSIGNED_TYPES}, {"xor", "s ^= x;", .types = INTEGER_TYPES})

TREE_TEST(combine_tests, "", {"any", "at = at || x == key;", .types = SIGNED_TYPES | 1 << F32},
          {"all", "at = (i == 1 || at) && x >= y;", .types = UNSIGNED_TYPES | 1 << F64})

TREE_TEST(keep_extremes, "", {"min", "s = x < s ? x : s;", .types = ALL_TYPES},
          {"max", "if (x > s) s = x;", .types = ALL_TYPES})

TREE_TEST(keep_float_extremes_as_spelled, "", {"fmin", "s = fmin$f(s, x);", .types = REAL_TYPES},
          {"fmax", "s = fmax$f(x, s);", .types = REAL_TYPES},
          {"min_of_ties", "s = x <= s ? x : s;", .types = REAL_TYPES},
          {"max_restarts_at_nan", "s = s > x ? s : x;", .types = REAL_TYPES},
          {"max_keeps_nan", "if (x > s || x != x) s = x;", .types = REAL_TYPES})

TREE_TEST(regroup_floats, "--fp=reassoc", {"fadd", "s += x;", REAL_TYPES, .values = VALUES_SMALL},
          {"alternate", "s += i % 2 ? -x : x;", REAL_TYPES, .values = VALUES_SMALL},
          {"dot", "s += x * y;", REAL_TYPES, .values = VALUES_SMALL},
          {"fmul", "s *= x;", REAL_TYPES, .values = VALUES_FACTORS})

TREE_TEST(place_extremes, "",
          {"first_argmin", "if (x < s) s = x, at = i;", .types = SIGNED_TYPES | REAL_TYPES},
          {"last_argmax", "if (x >= s) s = x, at = i;", .types = UNSIGNED_TYPES | REAL_TYPES})

TREE_TEST(find_matches, "", {"last", "if (x == key) at = i;", .types = SIGNED_TYPES | REAL_TYPES})

TREE_TEST(saturate, "",
          {"by_limit", "s = s + (x & 63) > 200 ? 200 : s + (x & 63);", .types = 1 << U8 | 1 << U16},
          {"by_wrapping", "y = s + x;\ns = y < s ? -1 : y;", 1 << U32, .values = VALUES_SMALL})

TREE_TEST(add_carries_back, "", {"by_comparing", "s += x;\ns += s < x;", .types = UNSIGNED_TYPES},
          {"of_extremes", "s += x;\ns += s < x;", 1 << U16 | 1 << U64, .values = VALUES_EXTREME})
