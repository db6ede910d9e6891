/* Blocks whose values are shared between lanes, or are not all computed alike. `explain` has no
 * line for stores, so it is the tests of plans that show such blocks to be vectorised. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { ROUNDS = 40, SAMPLE = 3 };

/* `body` reads `count` elements of `a` and `b` and writes as many of `out`, and has N for that. */
typedef struct {
    const char *name, *body;
    unsigned types;
    unsigned counts[3];
    Values values;
    bool overlaps; /* `out` sometimes lies over `a` */
} Block;

#define EACH(i, n) "for (int " #i " = 0; " #i " < " #n "; " #i "++)\n"
#define LOAD(type, x) type " v[N];\n" EACH(i, N) "v[i] = " x ";\n"
#define STAGE(type, h, first, second)                                                              \
    EACH(i, N)                                                                                     \
    "if (!(i & " #h ") && i + " #h " < N) { " type " x = v[i], y = v[i + " #h "];\n"               \
    "v[i] = " first "; v[i + " #h "] = " second "; }\n"
#define BUTTERFLY(type, h) STAGE(type, h, "x + y", "x - y")
#define HADAMARD(type) BUTTERFLY(type, 1) BUTTERFLY(type, 2) BUTTERFLY(type, 4) BUTTERFLY(type, 8)
#define STORE EACH(i, N) "out[i] = v[i];\n"

static Batch *batch_of(const char *options, const Block *blocks, size_t count)
{
    Batch *batch = batch_new(options);
    for (const Block *block = blocks; block < blocks + count; block++)
        for (Type type = 0; type < TYPE_COUNT; type++) {
            if (!(block->types >> type & 1))
                continue;
            unsigned length = block->counts[batch->kernels.count % COUNT_OF(block->counts)];
            const char *body = arena_format(&batch->arena, "enum { N = %u };\n%s", length,
                                            batch_expand(batch, block->body, type));
            batch_add(batch,
                      arena_format(&batch->arena, "%s_%s_%u", block->name, type_info[type].suffix,
                                   length),
                      body,
                      (Buffer[]){{"a", type, block->values, .length = length},
                                 {"b", type, block->values, .length = length},
                                 {"out", type, .length = length, .written = true,
                                  .is_restrict = !block->overlaps,
                                  .overlaps = block->overlaps ? "a" : NULL},
                                 {0}})
                ->may_stay_scalar = true;
        }
    batch->rounds = ROUNDS;
    return batch;
}

#define BLOCK_TEST(name, options, ...)                                                             \
    Test(layers, name)                                                                             \
    {                                                                                              \
        static const Block blocks[] = {__VA_ARGS__};                                               \
        batch_check_everywhere(batch_of(options, blocks, COUNT_OF(blocks)), SAMPLE);               \
    }

BLOCK_TEST(sum_over_butterflies, "",
           {"satd",
            LOAD("int", "a[i] - b[i]") HADAMARD("int") "int s = 0;\n" EACH(i, N) "s += abs(v[i]);\n"
                                                                                 "*out = s >> 2;\n",
            NARROW_TYPES, .counts = {16, 32, 64}},
           {"peak",
            LOAD("$U", "a[i]") HADAMARD("$U") "$T s = v[0];\n" EACH(
                i, N) "s = ($T)v[i] > s ? ($T)v[i] : s;\n*out = s;\n",
            1 << I16 | 1 << U32 | 1 << I64, .counts = {16, 32, 48}})

BLOCK_TEST(store_butterflies, "",
           {"hadamard", LOAD("$U", "a[i]") HADAMARD("$U") STORE, UNSIGNED_TYPES,
            .counts = {16, 24, 64}},
           {"scaled",
            LOAD("$T", "a[i] * b[i]") STAGE("$T", 2, "2 * x + y", "x - 3 * y") BUTTERFLY("$T", 1)
                BUTTERFLY("$T", 8) STORE,
            REAL_TYPES, .counts = {16, 20, 32}},
           {"sorted",
            LOAD("$T", "a[i]") STAGE("$T", 4, "x < y ? x : y", "x < y ? y : x")
                STAGE("$T", 1, "x < y ? x : y", "x < y ? y : x") STORE,
            1 << U8 | 1 << I32 | 1 << F32, .counts = {8, 16, 32}})

BLOCK_TEST(transpose, "",
           {"transpose", EACH(i, N / 8) EACH(k, 8) "out[N / 8 * k + i] = a[8 * i + k];\n",
            SIGNED_TYPES | REAL_TYPES, .counts = {32, 64, 24}})

BLOCK_TEST(keep_the_order_of_halving_sums, "",
           {"halves",
            LOAD("$T", "a[i] * b[i]") "for (int n = N / 2; n; n /= 2)\n" EACH(
                i, n) "v[i] += v[i + n];\n*out = v[0];\n",
            REAL_TYPES, .counts = {16, 32, 16}},
           {"neighbours",
            LOAD("$T", "a[i] - b[i]") "for (int n = N / 2; n; n /= 2)\n" EACH(
                i, n) "v[i] = v[2 * i] + v[2 * i + 1];\n*out = v[0];\n",
            REAL_TYPES, .counts = {16, 32, 16}})

#define PAIRS "for (int i = 0; i < N; i += 2) {\n"
#define REAL_PART "a[i] * b[i] - a[i + 1] * b[i + 1];\n"
#define IMAGINARY_PART "a[i] * b[i + 1] + a[i + 1] * b[i];\n"
#define PRODUCT PAIRS "out[i] = " REAL_PART "out[i + 1] = " IMAGINARY_PART "}\n"
#define DOT PAIRS "re += " REAL_PART "im += " IMAGINARY_PART "}\n"

BLOCK_TEST(
    add_and_subtract_side_by_side, "",
    {"product", PRODUCT, 1 << I8 | 1 << U8 | REAL_TYPES, .counts = {8, 14, 32}},
    {"product", PRODUCT, 1 << I16 | 1 << U32 | 1 << U64, {8, 14, 32}, .values = VALUES_SMALL})

BLOCK_TEST(sum_paired_terms, "--fp=reassoc",
           {"dot",
            "$T re = 0, im = 0;\n" DOT "out[0] = re;\nout[1] = im;\n",
            1 << I16 | 1 << U32 | REAL_TYPES,
            {24, 64, 74},
            .values = VALUES_SMALL})

#define TAP(i) "out[" #i "] = a[" #i "] * b[0] + a[" #i " + 1] * b[1];\n"

BLOCK_TEST(match_terms_in_any_order, "",
           {"crossed",
            LOAD("$U", "0") EACH(row, 4)
                EACH(i, 8) "{ v[i ^ 1] += a[8 * row + i];\nv[i] += ($U)b[8 * row + i] * a[8 * row "
                           "+ i]; }\n" EACH(i, 8) "out[i] = v[i];\n",
            1 << I16 | 1 << I32 | 1 << U64, .counts = {32, 32, 32}})

BLOCK_TEST(store_over_what_is_loaded_later, "",
           {"filter",
            TAP(0) TAP(1) TAP(2) TAP(3) TAP(4) TAP(5) TAP(6) TAP(7),
            1 << I8 | 1 << U32 | REAL_TYPES,
            {9, 12, 16},
            .overlaps = true},
           {"reverse",
            "out[0] = a[3];\nout[1] = a[2];\nout[2] = a[1];\nout[3] = a[0];\n",
            1 << U8 | 1 << I32 | 1 << F64,
            {4, 5, 8},
            .overlaps = true})

/* With a pitch under 4, each row overwrites part of the one before. */
#define ROWS "int pitch = b[0] & 7;\n" EACH(i, 4) EACH(k, 4)

BLOCK_TEST(store_rows_that_may_overlap, "",
           {"stored", LOAD("$U", "a[i]") HADAMARD("$U") ROWS "out[i * pitch + k] = v[4 * i + k];\n",
            1 << I16 | 1 << U32 | 1 << I64, .counts = {32, 32, 32}},
           {"added", LOAD("$U", "a[i]") HADAMARD("$U") ROWS "out[i * pitch + k] += v[4 * k + i];\n",
            1 << U8 | 1 << U32, .counts = {32, 32, 32}})

#define GROUPS(size, term, scale)                                                                  \
    "unsigned s = 0;\n" EACH(g, N / (size)) "{ unsigned part = 0;\n" EACH(                         \
        k, size) "{ int i = " #size " * g + k;\npart += " term "; }\ns += part * " scale "; }\n"   \
                 "out[0] = s;\nout[1] = s >> 8;\nout[2] = s >> 16;\n"
#define ROWS_OF_FOUR(most) "static const unsigned char rows[] = {1, 7, " #most ", 0, 9, 2, 5, 3};\n"

BLOCK_TEST(scale_groups_under_a_sum, "",
           {"nibbles", GROUPS(16, "(a[i] & 15) * b[i]", "(a[g] >> 4)"), NARROW_TYPES,
            .counts = {32, 64, 96}},
           {"whole", GROUPS(4, "a[i] * (signed char)b[i]", "b[g] * 999"), NARROW_TYPES,
            .counts = {16, 28, 64}},
           {"uneven", GROUPS(6, "abs(a[i] - b[i])", "a[g]"), 1 << U8 | 1 << I16,
            .counts = {24, 48, 72}},
           {"signs",
            ROWS_OF_FOUR(128)
                GROUPS(8, "(rows + (a[i / 4] & 4))[i % 4] * b[i] * (a[g] >> k & 1 ? -1 : 1)", "3"),
            1 << I8 | 1 << U8, .counts = {32, 64, 40}},
           {"saturating",
            ROWS_OF_FOUR(255) GROUPS(8, "(rows + (a[i / 4] & 2))[i % 4] * b[i]", "a[g]"), 1 << I8,
            .counts = {32, 32, 32}})

#define FIELD(bits) "(a[i * " #bits " / 8 / sizeof *a] >> i * " #bits " % (8 * sizeof *a))"

BLOCK_TEST(spread_bit_fields, "",
           {"bits", EACH(i, N) "out[i] = (" FIELD(1) " & 1) << 4 | (b[i] & 15);\n", INTEGER_TYPES,
            .counts = {16, 32, 24}},
           {"nibbles", EACH(i, N) "out[i] = " FIELD(4) " & 15;\n", INTEGER_TYPES,
            .counts = {32, 16, 20}},
           {"bytes", EACH(i, N) "out[i] = (signed char)" FIELD(8) " ^ b[i];\n", SIGNED_TYPES,
            .counts = {8, 32, 16}})

#define EXTREMES(first, second)                                                                    \
    EACH(c, 3)                                                                                     \
    "{ $T lo = a[c], hi = " second ";\n" EACH(i, N / 4) "{ $T x = a[4 * i + c];\n" first "}\n"     \
                                                        "out[c] = lo;\nout[3 + c] = hi; }\n"
#define LOW_ELSE_HIGH "if (x < lo) lo = x; else if (x > hi) hi = x;\n"

/* Where the two start apart, the `else` matters. */
BLOCK_TEST(take_trees_by_columns, "",
           {"together", EXTREMES(LOW_ELSE_HIGH, "lo"), INTEGER_TYPES, .counts = {32, 64, 44}},
           {"apart", EXTREMES(LOW_ELSE_HIGH, "b[c]"), NARROW_TYPES, .counts = {32, 64, 44}},
           {"high_first", EXTREMES("if (x > hi) hi = x; else if (x < lo) lo = x;\n", "lo"),
            SIGNED_TYPES, .counts = {32, 16, 24}},
           {"stencil",
            EACH(i, N - 9) "out[i] = abs(a[i] - a[i + 1] - 2 * a[i + 8] + a[i + 9]) >> 1;\n",
            NARROW_TYPES, .counts = {25, 41, 30}})

BLOCK_TEST(sum_in_memory, "",
           {"squares",
            "int pitch = b[0] & 7;\n*out = 0;\n" EACH(i, 4)
                EACH(k, 4) "*out += ($U)a[i * pitch + k] * a[i * pitch + k];\n",
            1 << U8 | 1 << I16 | 1 << U32,
            {32, 32, 32},
            .overlaps = true})

#define PACKED(bits, bit)                                                                          \
    EACH(i, N / (bits)) "{ $U w = 0;\n" EACH(k, bits) "w |= ($U)(" bit ") << k;\nout[i] = w; }\n"

BLOCK_TEST(pack_bits_into_words, "",
           {"tests", PACKED(8, "a[8 * i + k] > b[8 * i + k]"), INTEGER_TYPES,
            .counts = {32, 128, 88}},
           {"fields", PACKED(16, "a[16 * i + k] >> 3 & 1"), 1 << I16 | 1 << U32 | 1 << U64,
            .counts = {16, 64, 160}},
           {"wider", PACKED(8, "a[8 * i + k] & 3"), 1 << U8 | 1 << U32, .counts = {32, 64, 64}})

BLOCK_TEST(shift_pairs_of_products, "",
           {"pairs",
            "unsigned s = 0;\nfor (int i = 0; i < (b[0] & 63); i++)\n"
            "s += (int)((unsigned)(a[2 * i] * b[2 * i]) + a[2 * i + 1] * b[2 * i + 1]) >> "
            "6;\nout[0] = s;\nout[1] = s >> 16;\n",
            1 << I16 | 1 << I8, .counts = {128, 128, 128}})

#define SUM(s, term) "unsigned " #s " = 0;\n" EACH(i, N) #s " += " term ";\n"

BLOCK_TEST(use_one_sum_before_the_next, "",
           {"apart",
            SUM(s, "a[i]") "unsigned t = s >> 3 ^ s;\n" SUM(u, "a[i] ^ b[i]") "*out = t * u;\n",
            1 << U8 | 1 << U32, .counts = {16, 24, 8}},
           {"needed",
            SUM(s, "a[i]") "unsigned t = s >> 3 ^ s;\n" SUM(u, "a[i] ^ t") "*out = t * u;\n",
            1 << U8 | 1 << U32, .counts = {16, 24, 8}})
