/* Products of 16-bit fractions, and other blocks that have a plan of their own on narrow lanes. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { LENGTH = 48, ROUNDS = 24, SAMPLE = 3, WORD_TYPES = 1 << I16 | 1 << U16 };

static void check_block(const Spelling *rows, unsigned count, const char *before, const char *after)
{
    Batch *batch = batch_new("--fp=exact");
    batch_add_spellings(batch, (Spellings){rows, count, WORD_TYPES, 2, before, after,
                                           (Buffer[]){{"a", I16, .length = LENGTH},
                                                      {"b", I16, .length = LENGTH},
                                                      {"out", I16, .length = LENGTH,
                                                       .written = true, .is_restrict = true},
                                                      {0}},
                                           .may_stay_scalar = true});
    batch->shortest = batch->longest = 1;
    batch->rounds = ROUNDS;
    batch_check_everywhere(batch, SAMPLE);
}

/* One element in four has the least number for both factors. */
Test(idioms, take_the_middle_of_a_product)
{
    static const Spelling rows[] = {
        {"by_1", "p >>= 1;"},
        {"by_11", "p >>= 11;"},
        {"by_15", "p >>= 15;"},
        {"logically", "p = (uint32_t)p >> 7;"},
        {"by_a_constant", "p = x * 23170 >> 14;"},
        {"rounded_by_1", "p = (p + 1) >> 1;"},
        {"rounded_by_12", "p = (p + 2048) >> 12;"},
        {"rounded_by_15", "p = (p + 16384) >> 15;"},
        {"biased", "p = (p + 1000) >> 12;"},
        {"saturated", "p >>= 15;\np = p > 32767 ? 32767 : p < -32768 ? -32768 : p;"},
        {"clamped", "p >>= 15;\np = p > 9000 ? 9000 : p < -77 ? -77 : p;"},
        {"loosely_clamped", "p >>= 15;\np = p > 32768 ? 32768 : p;"},
        {"saturated_by_14", "p >>= 14;\np = p > 32767 ? 32767 : p < -32768 ? -32768 : p;"},
    };
    check_block(rows, COUNT_OF(rows),
                "for (int i = 0; i < 48; i++) {\n"
                "$T x = a[i] & 3 ? a[i] : ($T)32768, y = a[i] & 3 ? b[i] : ($T)32768;\n"
                "int p = (int)((uint32_t)x * y);",
                "out[i] = (int16_t)p;\n}");
}

Test(idioms, are_right_in_trees)
{
    static const Spelling rows[] = {
        {"bits_choose", "for (int i = 0; i < 88; i++)\n"
                        "if (((const uint8_t *)a)[i / 8] & 128 >> i % 8) s ^= i * i * 4099 + 5;"},
        {"short_rows", "for (int i = 0; i < 24; i++) s += a[i / 8 * 16 + i % 8];"},
        {"looked_up", "const uint8_t *p = (const uint8_t *)a;\n"
                      "for (int i = 0; i < 32; i++) s += ((const int *)b)[12 + (p[i] >> 5) - "
                      "(p[i + 32] >> 5)];"},
        {"first_least", "int best = a[0] & 7;\nfor (int i = 1; i < 16; i++)\n"
                        "if ((a[i] & 7) < best) best = a[i] & 7, s = i + 3;"},
        {"last_greatest", "int best = a[0] & 7;\nfor (int i = 1; i < 16; i++)\n"
                          "if ((a[i] & 7) >= best) best = a[i] & 7, s = i + 3;"},
    };
    check_block(rows, COUNT_OF(rows), "uint32_t s = 0;", "out[0] = s;\nout[2] = s >> 16;");
}
