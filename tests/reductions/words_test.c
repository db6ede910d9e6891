/* Words that are assembled from bytes, and code that nearly does that. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { LONGEST = 150, SAMPLE = 3, TREE_TERMS = 19 };

/* Each sets `x` from the `stride` bytes at `p`. */
static const struct {
    const char *name;
    unsigned stride;
    const char *assembly;
} words[] = {
    {"low_first", 4, "x = p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;"},
    {"high_first", 4, "x = (uint32_t)p[0] << 24 ^ p[1] << 16 ^ p[2] << 8 ^ p[3];"},
    {"by_a_loop", 8, "for (int k = 0; k < 8; k++) x = x << 8 | p[k];"},
    {"by_a_loop_down", 8, "for (int k = 8; k--;) x = x * 256 + p[k];"},
    {"in_halves", 4, "x = (p[0] | p[1] << 8) + ((uint64_t)(p[2] | p[3] << 8) << 16);"},
    {"signed", 2, "x = (int16_t)(p[0] + p[1] * 256);"},
    {"shifted", 2, "x = p[1] << 4 | p[0] << 12;"},
    {"one_field", 6, "x = p[2] << 8 | p[3];"},
    {"odd_stride", 3, "x = p[0] | p[1] << 8;"},
    {"three_bytes", 4, "x = p[0] | p[1] << 8 | p[2] << 16;"},
    {"mixed_orders", 4, "x = (p[0] << 8 | p[1]) | (uint32_t)(p[2] << 8 | p[3]) << 16;"},
    {"with_a_gap", 4, "x = p[0] | p[2] << 8;"},
    {"overlapping", 2, "x = p[0] + (p[1] << 7);"},
    {"signed_byte", 2, "x = (int8_t)p[0] + (p[1] << 8);"},
    {"cut_short", 2, "x = (uint32_t)p[0] << 20 | (uint32_t)p[1] << 28;"},
    {"sign_spread", 8,
     "int32_t low = p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;\nx = low;\n"
     "for (int k = 4; k < 8; k++) x += (uint64_t)p[k] << 8 * k;"},
    {"swapped", 4,
     "uint32_t w = p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;\n"
     "x = w >> 24 | (w >> 8 & 0xff00) | (w & 0xff00) << 8 | w << 24;"},
    {"swapped_in_rounds", 8,
     "__builtin_memcpy(&x, p, 8);\nx = x << 32 | x >> 32;\n"
     "x = (x & 0xffff0000ffff) << 16 | (x >> 16 & 0xffff0000ffff);\n"
     "x = (x & 0xff00ff00ff00ff) << 8 | (x >> 8 & 0xff00ff00ff00ff);"},
    {"nearly_swapped", 4,
     "uint32_t w;\n__builtin_memcpy(&w, p, 4);\n"
     "x = w >> 24 | (w >> 8 & 0xff00) | (w & 0x7f00) << 8 | w << 24;"},
    {"swapped_from_two", 4,
     "uint32_t w;\n__builtin_memcpy(&w, p, 4);\n"
     "x = w >> 24 | (w >> 8 & 0xff00) | (w & 0xff00) << 8 | (w + 1) << 24;"},
    {"written_between", 2, "x = p[0];\np[1] ^= 5;\nx |= p[1] << 8;"},
    {"written_after", 2, "int low = p[0], high = p[1];\np[0] = 7;\nx = low | high << 8;"},
};

static void check_words(const char *count, unsigned length, unsigned step, size_t longest)
{
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(words); i++) {
        unsigned stride = words[i].stride;
        const char *body = arena_format(&batch->arena,
                                        "uint64_t s = 0;\nfor (int i = 0; i < %s; i++) {\n"
                                        "uint8_t *p = a + %u * i;\nuint64_t x = 0;\n%s\ns += x;\n"
                                        "}\n*out = s;\n",
                                        count, stride, words[i].assembly);
        batch_add(
            batch, arena_format(&batch->arena, "word_%s", words[i].name), body,
            (Buffer[]){{"a", U8, .length = length * stride, .step = step * stride, .written = true},
                       {"out", U64, .length = 1, .written = true},
                       {0}})
            ->may_stay_scalar = true;
    }
    batch->longest = longest;
    batch_check_everywhere(batch, SAMPLE);
}

Test(words, are_right_in_loops)
{
    check_words("size", 1, 1, LONGEST);
}

Test(words, are_right_in_trees)
{
    check_words("19", TREE_TERMS, 0, TREE_TERMS);
}
