/* Nests in their usual spellings, with outputs that sometimes overlap the matrix. */
#include "reductions/check.h"
#include "support/jit.h"

#include <criterion/criterion.h>
#include <sys/mman.h>

enum { LONGEST = 70, ROUNDS = 4, SAMPLE = 5, SHORT_ROW = 13 };
enum { SOME_TYPES = 1 << U8 | 1 << I16 | 1 << U32 | 1 << F32 | 1 << F64 };

/* `body` has `n` results `y`, each from `k` elements of `m` and of `x`. I is the type of indices.
 */
typedef struct {
    const char *name, *body;
} NestKind;

static void check_nests(const char *fp, const NestKind *kinds, size_t count)
{
    static const char *const indices[] = {"int", "unsigned", "size_t"};
    Batch *batch = batch_new(fp);
    batch->options = arena_format(&batch->arena, "--fp=%s", fp);
    Values values = *fp == 'e' ? VALUES_ANY : VALUES_SMALL;
    unsigned turn = 0;
    for (const NestKind *kind = kinds; kind < kinds + count; kind++, turn++)
        for (Type type = 0; type < TYPE_COUNT; type++) {
            if (!(SOME_TYPES >> type & 1))
                continue;
            const char *body =
                arena_format(&batch->arena, "typedef %s I;\nI n = size, k = *columns;\n%s\n",
                             indices[turn++ % COUNT_OF(indices)], kind->body);
            Kernel *kernel = batch_add(
                batch, arena_format(&batch->arena, "%s_%s", kind->name, type_info[type].suffix),
                batch_expand(batch, body, type),
                (Buffer[]){{"columns", I32, VALUES_INDEX, .length = 1},
                           {"m", type, values, .length = INDEX_LIMIT, .step = INDEX_LIMIT},
                           {"x", type, values, .length = INDEX_LIMIT},
                           {"y", type, values, .length = 1, .step = 1, .written = true,
                            .overlaps = values == VALUES_ANY ? "m" : NULL},
                           {0}});
            kernel->any_zero = values == VALUES_SMALL;
            kernel->may_stay_scalar = true;
        }
    batch->longest = LONGEST;
    batch->rounds = ROUNDS;
    batch_check_everywhere(batch, SAMPLE);
}

#define ROWS "for (I r = 0; r < n; r++) "
#define COLUMNS "for (I c = 0; c < k; c++) "

/* The rows end where the matrix does, or begin where it does, so a read beyond them faults. */
#define AT_THE_END "m += (64 - k) * n;\n"

static const NestKind along_rows[] = {
    {"product", AT_THE_END ROWS "{\n$T s = 0;\n" COLUMNS "s += m[r * k + c] * x[c];\ny[r] = s;\n}"},
    {"in_memory", ROWS "{\ny[r] = 0;\n" COLUMNS "y[r] += m[r * k + c] * x[c];\n}"},
    {"greatest", AT_THE_END ROWS COLUMNS "if (m[r * k + c] > y[r]) y[r] = m[r * k + c];"},
    {"from_a_nan", ROWS "{\n$T s = y[r];\n" COLUMNS "{\n$T v = fabs(m[r * k + c] / 2);\n"
                        "if (v > s || s != s) s = v;\n}\ny[r] = s;\n}"},
    {"by_pointer", ROWS "{\n$T s = 0;\n" COLUMNS "s += *m++;\ny[r] = s;\n}"},
    {"after_a_bias", "if (k) k--;\n" ROWS "{\n$T s = *m++;\n" COLUMNS "s += *m++;\ny[r] = s;\n}"},
    {"by_counter", "I at = 0;\n" ROWS "{\n$T s = 0;\n" COLUMNS "s += m[at++];\ny[r] = s;\n}"},
    {"count", ROWS "{\nint s = 0;\n" COLUMNS "s += m[r * k + c] > x[c];\ny[r] = s;\n}"},
    {"carries_back",
     ROWS "{\nuint16_t s = r;\n" COLUMNS "{\nuint16_t v = m[r * k + c] > x[c] ? 65000 : c;\n"
          "s += v;\ns += s < v;\n}\ny[r] = s & 127;\n}"},
    {"one_total", ROWS COLUMNS "*y += m[r * k + c];"},
    {"nearest", "$T best = *x, second = x[1];\nI at = n;\n" ROWS "{\n$T s = m[r];\n" COLUMNS
                "s += m[r * k + c] * x[c];\ny[r] = s;\n"
                "if (s < best) second = best, best = s, at = r;\n}\n"
                "if (at < n) y[at] = best - second;"},
    {"greatest_least", "$T best = *x;\nI at = 0;\n" ROWS "{\n$T s = m[r];\n" COLUMNS
                       "if (m[r * k + c] < s) s = m[r * k + c];\n"
                       "if (s > best) best = s, at = r;\n}\nif (n) y[at] = best;"},
    {"upside_down", ROWS "{\n$T s = 0;\n" COLUMNS "s += m[(n - 1 - r) * k + c];\ny[r] = s;\n}"},
};

/* Their terms are narrower than what they load, so a vector of them is less than a register. */
Test(nests, fold_short_rows_of_narrow_terms)
{
    Batch *batch = batch_new("--fp=exact");
    for (unsigned k = 4; k <= 9; k++)
        for (Type type = I16; type <= I64; type += 2) {
            const char *body = arena_format(&batch->arena,
                                            "for (int r = 0; r < 4; r++) {\nuint64_t s = 0;\n"
                                            "for (int c = 0; c < %u; c++)\n"
                                            "s += (uint64_t)(m[%u * r + c] / 4 > x[r]) << c;\n"
                                            "y[r] = s;\n}\n",
                                            k, k);
            batch_add(batch, arena_format(&batch->arena, "bits%u_%s", k, type_info[type].suffix),
                      body,
                      (Buffer[]){{"m", type, .length = 4 * k},
                                 {"x", type, .length = 4},
                                 {"y", U64, .length = 4, .written = true, .is_restrict = true},
                                 {0}})
                ->may_stay_scalar = true;
        }
    batch->longest = SHORT_ROW;
    batch_check_everywhere(batch, 1);
}

Test(nests, carry_a_growing_float_from_row_to_row)
{
    Batch *batch = batch_new("--fp=reassoc");
    batch_add(batch, "ramp",
              "double s = 0, t = 0;\nfor (int r = 0; r < size; r++)\n"
              "for (int c = 0; c < *columns; c++, t += 1)\ns += m[64 * r + c] * t;\n*y = s;\n",
              (Buffer[]){{"columns", I32, VALUES_INDEX, .length = 1},
                         {"m", F64, VALUES_SMALL, .length = INDEX_LIMIT, .step = INDEX_LIMIT},
                         {"y", F64, .length = 1, .written = true},
                         {0}})
        ->any_zero = true;
    batch->longest = SHORT_ROW;
    batch->rounds = ROUNDS;
    batch_check_everywhere(batch, 1);
}

/* `columns` is also the number of rows that have no number in them. */
Test(nests, keep_a_nan_that_no_row_replaces)
{
    static const char *const updates[] = {
        "s = fmin(s, v);",
        "s = fmax(v, s);",
        "v = fabs(v);\nif (v > s || s != s) s = v;",
        "v = fabs(v);\nif (v < s || s != s) s = v;",
    };
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < 2 * COUNT_OF(updates); i++) {
        const char *body = arena_format(
            &batch->arena,
            "double s = NAN, scale[2] = {1, NAN};\nfor (int r = 0; r < size; r++) {\n"
            "double by = scale[r < *columns %% 16];\nfor (int c = 0; c <= *columns; c++) {\n"
            "double v = m[64 * r + c] * by;\n%s\n%s}\n}\n*y = s;\n",
            updates[i / 2], i % 2 ? "copy[64 * r + c] = v;\n" : "");
        Kernel *kernel =
            batch_add(batch, arena_format(&batch->arena, "from_nan_%u", i), body,
                      (Buffer[]){{"columns", I32, VALUES_INDEX, .length = 1, .is_restrict = true},
                                 {"m", F64, .length = INDEX_LIMIT, .step = INDEX_LIMIT},
                                 {"copy", F64, .length = INDEX_LIMIT, .step = INDEX_LIMIT,
                                  .written = true, .is_restrict = true},
                                 {"y", F64, .length = 1, .written = true},
                                 {0}});
        kernel->any_zero = kernel->may_stay_scalar = true;
    }
    batch->longest = SHORT_ROW;
    batch->rounds = ROUNDS;
    batch_check_everywhere(batch, 1);
}

Test(nests, keep_the_order_along_rows)
{
    check_nests("exact", along_rows, COUNT_OF(along_rows));
}

Test(nests, regroup_along_rows)
{
    check_nests("reassoc", along_rows, COUNT_OF(along_rows));
}

Test(nests, go_down_columns)
{
    static const NestKind kinds[] = {
        {"in_place", ROWS "{\ny[r] = 0;\n" COLUMNS "y[r] += m[c * n + r];\n}"},
        {"row_by_row", AT_THE_END COLUMNS ROWS "y[r] += m[c * n + r] * x[c];"},
        {"least", COLUMNS ROWS "if (m[c * n + r] < y[r]) y[r] = m[c * n + r];"},
        {"as_an_index", ROWS "{\nunsigned s = 0;\n" COLUMNS "s += m[c * n + r] > x[c];\n"
                             "y[r] = s + x[s];\n}"},
        {"last_but_one", ROWS "{\n$T last = 1, before = 2, s = 0;\nI at = 7;\n" COLUMNS "{\n"
                              "s += before > m[c * n + r];\nbefore = last;\nlast = m[c * n + r];\n"
                              "s += at;\nat = c;\n}\ny[r] = s + last - before + at;\n}"},
        {"flags", "uint8_t any = 1;\n" ROWS "{\nuint8_t flag = 127;\n" COLUMNS
                  "if (m[c * n + r] >= x[c]) flag = 0;\nany = flag > any ? flag : any;\n}\n"
                  "if (n) *y = any;"},
    };
    check_nests("exact", kinds, COUNT_OF(kinds));
}

Test(nests, store_the_position_of_the_best)
{
#define BEST ROWS "{\n$T top = x[0];\n" COLUMNS "if (m[c * n + r] > top) {\ntop = m[c * n + r];\n"
    static const NestKind kinds[] = {
        {"position", BEST "y[r] = c;\n}\n}"},
        {"any_number", BEST "y[r] = x[c] - 1;\n}\n}"},
        {"with_the_best", "n /= 2;\n" BEST "((int8_t *)y)[r] = c;\n}\ny[n + r] = top;\n}"},
    };
    check_nests("exact", kinds, COUNT_OF(kinds));
}

Test(nests, look_back_at_what_they_store)
{
#define HISTORY "n /= 2;\n" ROWS "{\ny[r] = m[r] / 2;\n$T s = 0;\n" COLUMNS
    static const NestKind kinds[] = {
        {"earlier_rows", HISTORY "s += c < r ? y[r - c - 1] : x[c];\ny[n + r] = s;\n}"},
        {"later_rows", HISTORY "if (r + c < n) s += y[r + c];\ny[n + r] = s;\n}"},
        {"own_results", ROWS "{\ny[r] = m[r];\n" COLUMNS
                             "if (c >= r) y[r] += x[c]; else y[r] += y[r - 1 - c] > x[c];\n}"},
        {"logarithms", ROWS "{\n$T s = 0;\n" COLUMNS "s += m[r * k + c] > x[c];\n"
                            "y[r] = s > 9 ? log2(s) > 3.5 : s;\n}"},
    };
    check_nests("exact", kinds, COUNT_OF(kinds));
}

Test(nests, transpose_rows_of_a_fixed_length)
{
#define FIXED(length)                                                                              \
    {                                                                                              \
        "rows_of_" #length, "m += (64 - " #length ") * n;\n" ROWS "{\n$T s = x[63];\n"             \
                            "for (int c = 0; c < " #length "; c++)\n"                              \
                            "s = s / 2 + m[r * " #length " + c] - x[c];\ny[r] = s;\n}"             \
    }
    static const NestKind kinds[] = {FIXED(4), FIXED(7), FIXED(10), FIXED(19)};
    check_nests("exact", kinds, COUNT_OF(kinds));
}

Test(nests, follow_an_index_that_wraps)
{
    typedef void Sums(uint32_t *, const uint8_t *, uint32_t, uint32_t, uint32_t);
    fj_module *module = jit_compile(NULL,
                                    "void sums(unsigned *y, const unsigned char *m, unsigned at,\n"
                                    "          unsigned n, unsigned k) {\n"
                                    "    for (unsigned r = 0; r < n; r++) {\n"
                                    "        unsigned s = 0;\n"
                                    "        for (unsigned c = 0; c < k; c++)\n"
                                    "            s += m[at + r * k + c];\n"
                                    "        y[r] = s;\n"
                                    "    }\n"
                                    "}\n",
                                    "--width=128");
    uint8_t *m = mmap(NULL, (size_t)1 << 32, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (m == MAP_FAILED)
        cr_skip_test("there is no room for 4 GiB of addresses");
    const uint32_t elements = LONGEST * INDEX_LIMIT;
    for (uint32_t before = 0; before <= elements; before += SHORT_ROW) {
        uint32_t sums[LONGEST], expected[LONGEST] = {0};
        for (uint32_t i = 0; i < elements; i++)
            expected[i / INDEX_LIMIT] += m[i - before] = (uint8_t)(i * i + before);
        ((Sums *)jit_function(module, "sums"))(sums, m, -before, LONGEST, INDEX_LIMIT);
        cr_assert_arr_eq(sums, expected, sizeof sums, "%u elements before the wrap", before);
    }
}
