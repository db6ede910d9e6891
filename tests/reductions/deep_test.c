/* Nests of three loops and more, with outputs that sometimes overlap what they are made from. */
#include "reductions/check.h"

#include <criterion/criterion.h>

/* Some calls have more terms than a panel holds, and some more rows than a block. */
enum {
    MOST_COLUMNS = 72,
    MOST_TERMS = 576,
    FEW_ROWS = 19,
    MANY_ROWS = 242,
    ROUNDS = 2,
    SAMPLE = 7
};

/* `body` has `m` rows of `n` results `c`, `m` rows of `p` terms `a`, and `n` times `p` of `b`. Each
 * array ends where its buffer does. I is the type of indices. */
typedef struct {
    const char *name, *body;
} DeepKind;

static Batch *deep_batch(const char *options, const DeepKind *kinds, size_t count)
{
    static const char *const indices[] = {"int", "unsigned", "size_t"};
    static const Type types[] = {F32, U32, F64, U8, F32, U16, U64};
    Batch *batch = batch_new(options);
    bool is_exact = strcmp(options, "--fp=exact") == 0;
    for (unsigned i = 0; i < count; i++) {
        Type type = types[i % COUNT_OF(types)];
        Values values = type_is_real(type) && !is_exact ? VALUES_SMALL : VALUES_ANY;
        const char *body =
            arena_format(&batch->arena,
                         "typedef %s I;\nI m = size, n = shape[0] + shape[1] %% 8;\n"
                         "I p = shape[2] < 61 ? shape[2] %% 20 : shape[2] * 9;\n"
                         "a += (%d - p) * m;\nb += %d - n * p;\nc += (%d - n) * m;\n%s\n",
                         indices[i % COUNT_OF(indices)], MOST_TERMS, MOST_COLUMNS * MOST_TERMS,
                         MOST_COLUMNS, kinds[i].body);
        Kernel *kernel =
            batch_add(batch, kinds[i].name, batch_expand(batch, body, type),
                      (Buffer[]){{"shape", I32, VALUES_INDEX, .length = 3},
                                 {"a", type, values, .length = MOST_TERMS, .step = MOST_TERMS},
                                 {"b", type, values, .length = MOST_COLUMNS * MOST_TERMS},
                                 {"c", type, values, .length = MOST_COLUMNS, .step = MOST_COLUMNS,
                                  .written = true,
                                  .overlaps = values == VALUES_SMALL ? NULL
                                              : i % 2                ? "a"
                                                                     : "b"},
                                 {0}});
        kernel->any_zero = !is_exact;
        kernel->may_stay_scalar = true;
    }
    batch->longest = FEW_ROWS;
    batch->rounds = ROUNDS;
    return batch;
}

#define CHECK(options, kinds)                                                                      \
    batch_check_everywhere(deep_batch(options, kinds, COUNT_OF(kinds)), SAMPLE)

#define FOR_I "for (I i = 0; i < m; i++) "
#define FOR_J "for (I j = 0; j < n; j++) "
#define FOR_K "for (I k = 0; k < p; k++) "
#define A "(1u * a[i * p + k])"
#define B "b[k * n + j]"
#define B_TURNED "b[j * p + k]"
#define C "c[i * n + j]"
#define UPDATE C " += " A " * " B ";"

static const DeepKind orders[] = {
    {"ijk", FOR_I FOR_J FOR_K UPDATE},
    {"ikj", FOR_I FOR_K FOR_J UPDATE},
    {"jik", FOR_J FOR_I FOR_K UPDATE},
    {"jki", FOR_J FOR_K FOR_I UPDATE},
    {"kij", FOR_K FOR_I FOR_J UPDATE},
    {"kji", FOR_K FOR_J FOR_I UPDATE},
    {"in_order", FOR_K FOR_I FOR_J C " = " C " / 2 + " A " - " B " + k;"},
};

Test(deep_nests, multiply_matrices_in_any_order)
{
    CHECK("--fp=exact", orders);
}

Test(deep_nests, keep_sums_between_blocks_of_rows_and_of_terms)
{
    static const DeepKind long_sums[] = {
        {"long_sums",
         "a += p * m - 300 * m, b += p * n - 300 * n, p = 300;\n" FOR_K FOR_I FOR_J UPDATE}};
    Batch *batch = deep_batch("--fp=fast", long_sums, 1);
    batch->shortest = MANY_ROWS - 3;
    batch->longest = MANY_ROWS;
    batch->rounds = 1;
    batch_check_everywhere(batch, 1);
}

static const DeepKind tiles[] = {
    {"turned", FOR_I FOR_J "{\n$T s = 0;\n" FOR_K "s += " A " * " B_TURNED ";\n" C " = s;\n}"},
    {"scaled", FOR_J FOR_I "{\n$T s = i;\n" FOR_K "s += " A " * " B ";\n" C " = 2 * s - " C ";\n}"},
    {"cleared", FOR_I "{\n" FOR_J C " = 0;\n" FOR_K FOR_J UPDATE "\n}"},
    {"shortest", FOR_I FOR_K FOR_J "{\n$T v = " A " + " B ";\nif (v < " C ") " C " = v;\n}"},
    {"two_sums", FOR_I FOR_J "{\n$T s = 0, t = 1;\n" FOR_K "{\ns += " A " * " B ";\nt += " B
                             " * j - " A ";\n}\nif (s > t) " C " = s + t;\n}"},
    {"last_but_one", FOR_I FOR_J "{\n$T s = 0, before = 3;\n" FOR_K "before = s, s += " A " ^ " B
                                 ";\n" C " = before;\n}"},
    {"filters", FOR_I "for (I j = 0; j + 4 < n; j++) {\n$T s = 0;\n"
                      "for (I k = 0; k < p / 4; k++)\nfor (I x = 0; x < (I)shape[1] % 5; x++)\n"
                      "s += 1u * a[i * p + 4 * k + x] * b[k * n + j + x];\n" C " = s;\n}"},
    {"distances", FOR_I FOR_J "{\n$T s = 0;\n" FOR_K "{\n$T d = " A " - " B_TURNED
                              ";\ns += d * d;\n}\n" C " = s;\n}"},
    {"three_parts", FOR_I "{\n" FOR_J C " /= 2;\n" FOR_K FOR_J UPDATE "\n" FOR_J C " += i;\n}"},
    {"cleared_late", FOR_I "{\n" FOR_J "c[j] = 1;\n" FOR_K FOR_J UPDATE "\n}"},
    {"lower", FOR_I "for (I j = 0; j <= 3 * i && j < n; j++) " FOR_K UPDATE},
    {"from_the_row_above",
     "for (I i = 1; i < m; i++) " FOR_K FOR_J C " += c[(i - 1) * n + j] * " B ";"},
};

Test(deep_nests, keep_the_order_of_each_sum_in_a_tile)
{
    CHECK("--fp=exact", tiles);
}

Test(deep_nests, regroup_in_tiles)
{
    batch_check_everywhere(deep_batch("--fp=reassoc", tiles, 3), SAMPLE);
}

#define WINDOW                                                                                     \
    "int side = shape[1] % 4, step = shape[2] % 4, high = p;\n"                                    \
    "for (int i = 0; i < (int)m; i++)\nfor (int j = 0; j < (int)n; j++) {\n$T s = 1;\n"            \
    "for (int dy = 0; dy < side; dy++)\nfor (int dx = 0; dx < side; dx++) {\n"                     \
    "int y = i * step + dy - 1, x = j * step + dx - 1;\n"                                          \
    "$T v = y >= 0 && y < high && x >= 0 && x < (int)n ? b[y * (int)n + x] : 0;\n"

static const DeepKind within_lanes[] = {
    {"pool", WINDOW "s = v > s ? v : s;\n}\n" C " = s;\n}"},
    {"blur", WINDOW "s = s * 3 + v;\n}\n" C " = s;\n}"},
    {"two_passes", "if (m) " FOR_J "{\n$T s = 0, t = 0;\n" FOR_K "s += " B ";\n" FOR_K "t += " B
                   " > s;\nc[j] = s + t;\n}"},
    {"groups", "if (n) " FOR_I "{\n$T s = 0;\nI size = shape[1] % 7 + 1;\n"
               "for (I g = 0; g < p / size; g++) {\n$U t = 0;\nfor (I k = 0; k < size; k++)\n"
               "t += 1u * a[i * p + g * size + k] * b[g * size + k];\n"
               "s += t * b[(i + g) % p];\n}\nc[i] = s;\n}"},
    {"planes", "if (n) " FOR_I "{\nc[i] = 0;\nfor (I g = 0; g < (I)shape[1] % 3; g++)\n"
               "for (I k = 0; k < p / 2; k++)\nc[i] += a[(g * m + i) * (p / 2) + k];\n}"},
    {"carried_in", "if (n) " FOR_I "{\n$T s = 1;\nfor (I g = 0; g < (I)shape[1] % 4; g++) {\n"
                   "$T t = 0;\n" FOR_K "t += " A " * s;\ns += t;\n}\nc[i] = s;\n}"},
    {"looked_up",
     "if (m) " FOR_J "{\n$T s = 0;\n" FOR_K "s = s / 2 + a[(k + j) % p];\nc[j] = s;\n}"},
    {"in_steps", "if (n) " FOR_I "{\n$T s = 0;\nint size = shape[1] % 9 + 1, all = p;\n"
                 "for (int g = 0; g <= all - size; g += size) {\n$T t = 0;\n"
                 "for (int k = 0; k < size; k++)\nt += a[i * p + g + k] > b[g + k];\n"
                 "s += t * b[g / size] + (5 - 3 * (int)i + g) / size;\n}\nc[i] = s;\n}"},
    {"down_columns", FOR_J "for (I i = 1; i < m; i++) " C " += c[(i - 1) * n + j];"},
    {"down_diagonals",
     "for (I j = 1; j < n; j++) for (I i = 0; i + 1 < m; i++) " C " += c[(i + 1) * n + j - 1];"},
    {"strided_rounds", "I step = shape[1] % 3 + 1;\nif (m) for (I k = 0; k < p % 8; k++)\n"
                       "for (I j = 0; j < n; j += step) c[j] += b[j];"},
};

Test(deep_nests, run_inner_loops_in_lanes)
{
    CHECK("--fp=exact", within_lanes);
}

Test(deep_nests, regroup_inner_loops_in_lanes)
{
    CHECK("--fp=reassoc", within_lanes);
}

/* One row of `n` results, from a row `b` of `n * p` numbers. */
#define ROW(loop, start, inner, result)                                                            \
    "if (m && p > 2) " loop " {\n$T s = " start ";\n" inner "\nc[j] = " result ";\n}"
#define DOWN_J "for (I j = n; j--;)"

static const DeepKind triangles[] = {
    {"lags", ROW(FOR_J, "0", "for (I k = j; k < n; k++) s += 1u * b[k] * b[k - j];", "s")},
    {"lags_down",
     ROW(DOWN_J, "1", "for (I k = 0; k + j < n; k++) s += 1u * b[k] * b[k + j];", "s")},
    {"causal", ROW(FOR_J, "0", "for (I k = 0; k <= j; k++) s += 1u * b[k] * b[n + j - k];", "s")},
    {"below", ROW(FOR_J, "j", "for (I k = 0; k < j; k++) s += b[k] > b[j];", "s")},
    {"above", ROW(FOR_J, "0", "for (I k = j + 1; k < n; k++) s += b[k] - b[j];", "s")},
    {"steep", ROW(FOR_J, "0", "for (I k = 0; k < 2 * j + p % 3; k++) s += b[k] + 1;", "s")},
    {"by_twos", ROW(FOR_J, "0", "for (I k = 2 * j; k < 2 * n; k += 2) s += b[k] ^ j;", "s")},
    {"in_memory", "if (m && p) " FOR_J "for (I k = j; k < n; k++) c[j] += b[k - j];"},
    {"runs_out", ROW(FOR_J, "0", "for (I k = j; k < p; k++) s = s / 2 + b[k];", "s")},
    {"fewer_lags", ROW("for (I j = 0; j < n && j < 20; j++)", "0",
                       "for (I k = 0; k < n * 3 - j; k++) s += 1u * b[k] * b[k + j];", "s")},
    {"greatest_so_far",
     ROW(FOR_J, "0", "for (I k = 0; k <= j; k++) s = b[j - k] > s ? b[j - k] : s;", "s")},
};

Test(deep_nests, stop_each_lane_at_the_end_of_its_row)
{
    CHECK("--fp=exact", triangles);
}

Test(deep_nests, regroup_rows_of_a_triangle)
{
    batch_check_everywhere(deep_batch("--fp=reassoc", triangles, 6), SAMPLE);
}

#define REACH "I r = shape[1] % 11;\n"

static const DeepKind edges[] = {
    {"history",
     REACH ROW(FOR_J, "0", "for (I k = 0; k < r && k <= j; k++) s += b[j - k] * k;", "s")},
    {"shorter_at_first",
     REACH ROW(FOR_J, "0", "I most = j < r ? j : r;\nfor (I k = 0; k < most; k++) s += b[j - k];",
               "s")},
    {"window", REACH ROW(FOR_J, "0",
                         "I lo = j < r ? 0 : j - r, hi = j + r >= n ? n - 1 : j + r;\n"
                         "for (I k = lo; k <= hi; k++) s += b[k];",
                         "s / (hi - lo + 1)")},
    {"clamped",
     REACH ROW("for (int j = 0; j < (int)n; j++)", "0",
               "for (int k = -(int)r; k <= (int)r; k++) {\nint at = j + k;\n"
               "if (at < 0) at = 0;\nif (at >= (int)n) at = n - 1;\ns = s * 3 + b[at];\n}",
               "s")},
    {"warming_up",
     REACH "$T all = 0;\nif (m && p) " FOR_J "{\nall += b[j];\nif (j >= r) {\n$T s = 0;\n"
           "for (I k = 0; k < r; k++) s += b[j - k] - all;\n*c++ = s;\n}\n}"},
    {"sliding", REACH ROW("for (I j = r; j < n; j++)", "b[j - r]",
                          "for (I k = j - r + 1; k <= j; k++) s = b[k] > s ? b[k] : s;", "s")},
    {"strided",
     REACH "I step = shape[0] % 3;\n" ROW(
         FOR_J, "0", "for (I k = 0; k < r && j * step + k < n; k++) s += b[j * step + k];", "s")},
    {"near_the_top",
     ROW(FOR_J, "0", "for (unsigned k = -40u + j; k < -37u + j; k++) s += b[k + 40];", "s")},
    {"across_the_middle", ROW(FOR_J, "0",
                              "if (0x7fffffe0u + (unsigned)j > 0x7fffffe8u)\n"
                              "for (I k = 0; k < p % 3; k++) s += b[j + k];",
                              "s")},
};

Test(deep_nests, split_off_the_edges)
{
    CHECK("--fp=exact", edges);
}

/* Each has `n * p` rows, which makes several strips. */
#define STRIPS(before, term, after)                                                                \
    "$T one = 1, two = 2;\nI r = shape[1] % 6;\nif (m && n > 1) {\nfor (I j = 0; j + r < n * p; "  \
    "j++) {\n" before "$T s = 0;\nfor (I k = 0; k < r; k++) s += " term ";\n" after                \
    "\n}\nc[0] = one, c[1] = two;\n}"

static const DeepKind strips[] = {
    {"two_best",
     STRIPS("", "b[j + k]", "if (s > one) two = one, one = s;\nelse if (s > two) two = s;")},
    {"running_centre", STRIPS("one = one / 2 + b[j];\n", "b[j + k] > one", "two = two * 3 + s;")},
    {"feeds_back", STRIPS("", "b[j + k] - one", "one = s / 8;")},
    {"last_row", STRIPS("", "b[j + k] + two", "two = b[j], one = one * 5 + s;")},
    {"stores", STRIPS("", "b[j + k]", "one = one / 2 + s, c[j % n] = one;")},
};

Test(deep_nests, run_inner_loops_ahead_in_strips)
{
    CHECK("--fp=exact", strips);
}

#define RECORDS "I d = shape[1] % 6;\nif (m && p > 5) "

#define SEARCH(step)                                                                               \
    "if (m && n) {\nI at = 77;\n" FOR_J "{\n$T s = 0;\n" FOR_K "s += " B " > 3;\n" step            \
    "\n}\nc[0] = at;\n}"

static const DeepKind records[] = {
    {"mixed_down", RECORDS FOR_J
     "{\n$T s = 0;\nfor (I k = 0; k < d; k++) s += b[j * d + k];\nc[j] = s / 2 + d;\n}"},
    {"walked", RECORDS FOR_J "{\n$T s = 1;\nfor (I k = d; k--;) s += *b++ ^ a[k];\nc[j] = s;\n}"},
    {"nearest",
     RECORDS "{\n$T least = 9000, at = 77;\n" FOR_J "{\n$T s = 0;\n"
             "for (I k = 0; k < d; k++) s += b[j * d + k] - a[k];\n"
             "if (s < least) least = s, at = j;\n}\nif (n > 1) c[0] = least, c[1] = at;\n}"},
    {"last_greatest",
     "if (m && n > 1) {\n$T most = 0, at = 77;\n" FOR_J "{\n$T s = 0;\n" FOR_K "s += " B
     " > 3;\nif (s >= most) most = s, at = j;\n}\nc[0] = most, c[1] = at;\n}"},
    {"last_above", SEARCH("if (s > 2) at = j;")},
    {"first_above", SEARCH("if (s > 2 && at == 77) at = j;")},
    {"any_above", SEARCH("if (s > 2) at = 5;")},
    {"by_channel", RECORDS "for (I k = 0; k < d && d <= n; k++) {\n$T s = 0;\n" FOR_J
                           "s += b[j * d + k];\nc[k] = s;\n}"},
    {"peaks", RECORDS "if (d <= n) " FOR_J
                      "for (I k = 0; k < d; k++)\nif (b[j * d + k] > c[k]) c[k] = b[j * d + k];"},
};

Test(deep_nests, take_short_records_apart)
{
    CHECK("--fp=exact", records);
}

#define BLOCK(sides, index)                                                                        \
    sides ";\nif (n && w * h <= p) " FOR_I "{\n$T s = 1;\nfor (I y = 0; y < h; y++)\n"             \
          "for (I x = 0; x < w; x++)\ns += " index ";\nc[i] = s;\n}"
#define ANY_SIDES "I h = shape[1] % 3 + 1, w = p / 3"

static const DeepKind strides[] = {
    {"product", BLOCK(ANY_SIDES, "a[(y * m + i) * w + x]")},
    {"with_constants", BLOCK(ANY_SIDES, "(a[(i * h + y) * w + x] > 7) + 3")},
    {"diagonal", BLOCK("I h = shape[1] % 4, w = p / 8", "a[i * p + y * w + y + x]")},
    {"pixels",
     BLOCK("I h = shape[1] % 3, w = 4 + shape[0] % 4 * 4", "a[i * p + y * (p / 2) + x] ^ b[x]")},
    {"whole_groups",
     "int each = shape[1] % 9 + 1, all = shape[0] % 2 ? p : p / each * each;\nif (n && p) "
     "for (int i = 0; i < (int)m; i++) {\n$T s = 0;\n"
     "for (int g = 0; g <= all - each; g += each) {\n$T t = 0;\n"
     "for (int k = 0; k < each; k++)\nt += a[i * all + g + k] > b[g + k];\n"
     "s += t * a[(i * all + g) / each];\n}\nc[i] = s;\n}"},
};

Test(deep_nests, step_through_planes_and_groups)
{
    CHECK("--fp=reassoc", strides);
}

#define DOWN_COLUMNS(start, step)                                                                  \
    "if (m && p >= m) " FOR_J "{\n$T s = " start ";\nfor (I i = 1; i < m; i++) {\n" step "\n}\n}"

static const DeepKind running[] = {
    {"sums", DOWN_COLUMNS("0", "s += b[i + j];\n" C " = s;")},
    {"in_place", DOWN_COLUMNS("c[j]", "s += " C ";\n" C " = s;")},
    {"smoothed", DOWN_COLUMNS("1", "s += (b[i * n + j] - s) / 4;\nif (s > 1) " C " = s;")},
    {"loaded_after", DOWN_COLUMNS("2", C " = s;\ns += b[i * n + j] + c[(i - 1) * n + j];")},
    {"from_the_left", DOWN_COLUMNS("0", "s += c[i * n + j - 1];\n" C " = s;")},
    {"from_above_right", DOWN_COLUMNS("0", "s += c[(i - 1) * n + j + 1];\n" C " = s;")},
    {"skewed", DOWN_COLUMNS("0", "s += b[i + j];\nc[i + j - 1] = s;")},
    {"and_a_total", "if (m && p >= m) " FOR_J "{\n$T s = 0;\nfor (I i = 1; i < m; i++) " C
                    " = s += b[i + j];\nc[j] = s;\n}"},
    {"mixed", "if (m) " FOR_J "{\nunsigned s = j;\n" FOR_K "s = (s ^ (unsigned)(" B
              " > 1)) * 77 ^ s >> 3;\nc[j] = s % 99;\n}"},
};

Test(deep_nests, store_running_values_down_columns)
{
    CHECK("--fp=exact", running);
}

#define SQUARE(columns, body)                                                                      \
    "I q = n < m ? n : m;\nfor (I i = 0; i < q; i++) for (" columns "; j++) " body
#define SUM(term) "{\n$T s = j;\n" FOR_K "s += " term ";\n" C " = s;\n}"

static const DeepKind tiled_triangles[] = {
    {"lower", SQUARE("I j = 0; j <= i", FOR_K UPDATE)},
    {"strictly_lower", SQUARE("I j = 0; j < i", SUM(A " * " B_TURNED))},
    {"upper", SQUARE("I j = i; j < n", SUM(A " * " B " + j"))},
    {"strictly_upper", SQUARE("I j = i + 1; j < n", FOR_K UPDATE)},
    {"narrowing", SQUARE("I j = 0; j < n - i", SUM(A " - " B))},
    {"steep",
     "I q = n / 3 < m ? n / 3 : m;\nfor (I i = 0; i < q; i++) for (I j = 3 * i; j < n; j++) " FOR_K
         UPDATE},
    {"widening", "I q = n / 4 < m ? n / 4 : m;\nfor (I i = 0; i < q; i++) for (I j = 0; j < 4 * i "
                 "+ 2; j++) " SUM(A " * " B)},
    {"band", "I q = n / 2 < m ? n / 2 : m;\nfor (I i = 0; i < q; i++) for (I j = i; j < i + n / 2; "
             "j++) " FOR_K UPDATE},
};

Test(deep_nests, tile_triangles)
{
    CHECK("--fp=exact", tiled_triangles);
}

static const DeepKind fed_back[] = {
    {"solved", ROW(FOR_J, "c[j]", "for (I k = 0; k < j; k++) s -= b[k] > 1 ? c[k] / 64 : 0;", "s")},
    {"recursive", ROW("for (I j = p % 12; j < n; j++)", "b[j]",
                      "for (I k = 1; k <= p % 12; k++) s += b[k] * c[j - k];", "s")},
    {"both_halves", SQUARE("I j = i; j < q", "{\n$T s = 0;\n" FOR_K "s += " B " - " A ";\n" C
                                             " = c[j * n + i] = s;\n}")},
    {"mean_and_spread", "if (n) " FOR_I "{\n$T s = 0, t = 0;\n" FOR_K "s += " A ";\n" FOR_K
                        "t += " A " > s / 8;\nc[i] = s + t;\n}"},
};

/* The middle loop carries nothing, so only its last iteration counts. */
Test(deep_nests, overwrite_their_results)
{
    static const DeepKind overwritten[] = {
        {"again", FOR_I FOR_J "{\n$T s = 0;\n" FOR_K "s += " B_TURNED ";\nc[j] = s;\n}"},
        {"last_row", FOR_I FOR_J "{\n$T s = 1;\n" FOR_K "s = s > " A " ? " A " : s;\nc[i] = s;\n}"},
        {"kept", "if (n && p)\n" FOR_I "{\n$T s;\n" FOR_J "{\ns = 0;\n" FOR_K "s += " A " * " B
                 ";\n}\nc[i] = s;\n}"},
        {"kept_rows", "if (n && p)\n" FOR_I "{\n$T s;\n" FOR_J "{\ns = 0;\n" FOR_K "s += " A
                      " * " B_TURNED ";\n}\nc[i] = s;\n}"},
    };
    CHECK("--fp=reassoc", overwritten);
}

Test(deep_nests, take_part_of_each_record)
{
    static const DeepKind parts[] = {
        {"triples", "I d = n % 4;\n$T t[3][3] = {0};\nfor (I k = 0; k < p * m / 3; k++)\n"
                    "for (I i = 0; i < d; i++) for (I j = 0; j < d; j++)\n"
                    "t[i][j] += 1u * a[3 * k + i] * (a[3 * k + j] > 0);\n"
                    "for (I j = 0; m && j < n; j++) c[j] = t[j / 3 % 3][j % 3];"},
        {"quads", "if (m && n > 4) for (I k = 0; k < p * m / 4; k++)\n"
                  "for (I j = 0; j < n % 5; j++) c[j] += a[4 * k + j];"},
    };
    CHECK("--fp=reassoc", parts);
}

Test(deep_nests, use_the_latest_results)
{
    CHECK("--fp=exact", fed_back);
}
