/* Bitmaps, hand-written counts of bits, and code that nearly is one of them. */
#include "reductions/check.h"

#include <criterion/criterion.h>
#include <string.h>

enum { LONGEST = 150, SAMPLE = 3 };

#define MASK(byte) "($T)0x" #byte #byte #byte #byte #byte #byte #byte #byte
#define BY_BYTES "x -= x >> 1 & " MASK(55) ";\nx = (x & " MASK(33) ") + (x >> 2 & " MASK(33) ");\n"
#define TABLE(last)                                                                                \
    "static const $T t[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, " #last "};\n"

/* Each adds to `s` for an element `x`. Those whose names begin with "not" are no counts. */
static const struct {
    const char *name, *update;
} counts[] = {
    {"clearing", "while (x) x &= x - 1, s++;"},
    {"not_zero_for_zero", "do s++;\nwhile (x &= x - 1);"},
    {"by_two", "while (x) x &= x - 1, s += 2;"},
    {"shifting", "for (; x; x >>= 1) s += x & 1;"},
    {"not_each_bit", "for (; x; x >>= 2) s += x & 1;"},
    {"length", "for (x >>= i & 7; x; x >>= 1) s++;"},
    {"logarithm", "while (x >>= 1) s += 3;"},
    {"septets", "x >>= x % (8 * sizeof x);\nwhile (x >= 16) x >>= 3, s++;\ns += x;"},
    {"at_least_one", "x >>= x % (8 * sizeof x);\ndo s++;\nwhile (x >>= 5);"},
    {"signed_length",
     "long v = (int32_t)x >> (i & 31);\ndo s++, v >>= 2;\nwhile (v > 0);\ns += v;"},
    {"not_a_power", "while (x > 5) x >>= 1, s++;"},
    {"table", TABLE(4) "s += t[x & 15] + t[x >> 4 & 15];"},
    {"not_that_table", TABLE(5) "s += t[x & 15];"},
    {"product", BY_BYTES
     "x = x + (x >> 4) & " MASK(0f) ";\n"
                                    "s += ($T)(x * ($U)" MASK(01) ") >> (8 * sizeof x - 8);"},
    {"not_masked", BY_BYTES "s += ($T)((x + (x >> 4)) * ($U)" MASK(01) ") >> (8 * sizeof x - 8);"},
    {"shifts", BY_BYTES
     "x = x + (x >> 4) & " MASK(0f) ";\n"
                                    "for (int by = 8; by < 8 * sizeof x; by *= 2) x += x >> by;\n"
                                    "s += x & 16 * sizeof x - 1;"},
    {"not_all_bytes", BY_BYTES "x = x + (x >> 4) & " MASK(0f) ";\nx += x >> 4 >> 4;\ns += x & 63;"},
};

Test(bit_counts, are_vectorised_in_each_spelling)
{
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(counts); i++)
        for (Type type = U8; type <= U64; type += 2) {
            const char *body = arena_format(&batch->arena,
                                            "uint32_t s = 0;\nfor (int i = 0; i < size; i++) {\n"
                                            "$T x = a[i];\n%s\n}\n*out = s;\n",
                                            counts[i].update);
            Kernel *kernel = batch_add(
                batch, arena_format(&batch->arena, "%s_%s", counts[i].name, type_info[type].suffix),
                batch_expand(batch, body, type),
                (Buffer[]){{"a", type, .length = 1, .step = 1},
                           {"out", U32, .length = 1, .written = true},
                           {0}});
            kernel->may_stay_scalar = strncmp(counts[i].name, "not", 3) == 0;
        }
    batch->longest = LONGEST;
    batch_check_everywhere(batch, SAMPLE);
}

Test(bitmaps, start_anywhere_and_in_either_order)
{
    static const struct {
        const char *name, *test;
        Type word;
    } bits[] = {
        {"low_first", "on[k >> 3] >> (k & 7) & 1", U8},
        {"top_first", "on[k >> 3] & 128 >> (k & 7)", U8},
        {"from_seven", "!(on[k >> 3] >> (7 - (k & 7)) & 1)", U8},
        {"flipped_twice", "on[k >> 3] & 128 >> (k & 7 ^ 7)", U8},
        {"words", "on[k >> 5] >> (k & 31) & 1", U32},
        {"long_words", "on[k >> 6] & (uint64_t)1 << (k & 63)", U64},
        {"low_bytes", "on[k >> 4] & 128 >> (k & 15)", U16},
        {"out_of_step", "on[k >> 3] >> (k + 1 & 7) & 1", U8},
    };
    static const char *const loops[] = {
        "for (int k = *from; k < *from + size; k++)\nif (%s) s += a[k - *from];",
        "for (int64_t i = 0, k; k = i + *from, i < size; i++)\nif (%s) s += a[i];",
        "for (int k = 0; k < size; k++)\ns += (%s) != 0;",
        "for (size_t k = *from, end = k + size; k < end; k++, s++)\nif (%s) break;",
    };
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(bits) * COUNT_OF(loops); i++) {
        unsigned bit = i / COUNT_OF(loops), loop = i % COUNT_OF(loops);
        const char *head = strchr(loops[loop], '%');
        /* The last word that is read is the last of its buffer. */
        const char *body = arena_format(&batch->arena,
                                        "uint32_t s = 0;\nif (size) on += 7 + size - (%d * *from + "
                                        "size - 1) / (8 * sizeof *on);\n"
                                        "%.*s%s%s\n*out = s;\n",
                                        loop != 2, (int)(head - loops[loop]), loops[loop],
                                        bits[bit].test, head + 2);
        batch_add(batch, arena_format(&batch->arena, "%s_%u", bits[bit].name, loop), body,
                  (Buffer[]){{"a", i % 3 ? U8 : U32, .length = 1, .step = 1},
                             {"on", bits[bit].word, .length = 9, .step = 1},
                             {"from", I32, VALUES_INDEX, .length = 1},
                             {"out", U32, .length = 1, .written = true},
                             {0}})
            ->may_stay_scalar = true;
    }
    batch->longest = 2 * LONGEST;
    batch->rounds = 3;
    batch_check_everywhere(batch, SAMPLE);
}
