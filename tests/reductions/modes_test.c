/* Loops that are copied for a mode, unrolled by the period of an index, or counted anew. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { LONGEST = 200, SAMPLE = 3 };

#define EACH "for (int i = 0; i < size; i++) "

/* Each leaves its results in `s` and `y`. */
static const struct {
    const char *name, *body;
} loops[] = {
    {"four_modes", "int mode = size % 5;\n" EACH "switch (mode) {\ncase 0: s += x[i] > 0; break;\n"
                   "case 1: s ^= (int)(x[i] > 1) << (i & 15); break;\ncase 2: y[i] = x[i]; break;\n"
                   "default: if (x[i] > 2) s = i;\n}"},
    {"optional", "const $T *w = size & 1 ? y : 0;\n" EACH "if (x[i] > 0 && (!w || w[i] > 0)) s++;"},
    {"optional_exit", "int stops = size & 1;\n" EACH "{\nif (stops && x[i] == 3) break;\n"
                      "s += x[i] > 0;\n}"},
    {"nested_mode", "int both = size & 2;\nfor (int r = 0; r < size / 40; r++)\n"
                    "for (int i = 0; i < size / 5; i++)\n"
                    "if (both) s += x[i + r] > y[i]; else s |= (x[i + r] > 3) << r;"},
    {"two_bounds", "int m = size % 7 * 30, i = 0;\nfor (; i < size && i < m; i++) s += x[i] > 0;\n"
                   "s += i << 8;"},
    {"break_at_a_bound", "for (size_t i = size; i > 1; i--) {\nif (i <= size / 3) break;\n"
                         "s += (y[i - 1] = x[i - 1]) > 0;\n}"},
    {"meeting", "for (size_t i = 0, j = size - 1; size && i < j; i++, j--) s += x[i] > x[j];"},
    {"crossing",
     "int i = 0, j = size - 1;\nfor (; j >= i; i += 2, j--) s += x[i] > y[j];\ns += i << 8;"},
    {"meeting_pointers", "for (const $T *p = x, *q = x + size; p < q; p++) s += *p > *--q;"},
    {"position_in_memory",
     "$T top = 0;\n" EACH "if (x[i] > top) top = x[i], *y = i & 63;\ns = top > 2;"},
    {"weights", EACH "s += (x[i] > 0) << 3 * (i & 3);"},
    {"halves", EACH "s += x[i] > y[i >> 1];"},
    {"even_steps", "for (unsigned i = 2; i < size; i += 2) s += (y[i / 2] = x[i] - x[i - 1]) > 0;"},
    {"odd_start", "for (long i = 1; i < size; i++) s += x[(i + 1) / 3] > x[i];"},
    {"two_periods", "for (unsigned i = 0; i < size; i++) s += x[i / 8] * (i & 1) > x[i / 2];"},
    {"blocks", EACH "s += x[i] > x[i / 32];"},
    {"from_anywhere", "for (int i = size % 11; i < size; i++) s += x[i >> 2] > (i & 3);"},
    {"at_an_offset", "size_t at = size / 3;\nfor (size_t i = 0; i + at < size; i++)\n"
                     "s += (y[i] = x[(i + at) / 2]) > (i + at) % 2;"},
    {"pairs_of_bits", "for (unsigned i = size % 13; i < size; i++)\n"
                      "s += (x[(2 * i + 5) >> 3] > 0) << (2 * i & 7);"},
    {"from_below_zero", "for (int i = size % 9 - 3; i < size - 8; i++) s += x[i / 2 + 2] > i % 2;"},
    {"signed_from_anywhere", "for (int i = size % 11; i < size; i++) s += x[i / 4] > i % 4;"},
    {"from_the_top", "for (size_t i = size % 7; i < size; i++) s += (x[i >> 2] > 0) << (~i & 3);"},
    {"some_bits", "for (int i = size % 6; i < size; i++) s += (x[i >> 2] > 0) << (i << 1 & 6);"},
    {"two_unknowns", "int at = size % 3;\nfor (int i = size % 5; i < size - 2; i++)\n"
                     "s += x[(i + at) >> 1] > ((i + at) % 2 == 0);"},
    {"wrapping", "const $T limits[] = {size & 1, 2, 1};\nint c = 1;\n" EACH
                 "{\ns += x[i] > limits[c];\nif (++c == 3) c = 0;\n}\ns += c;"},
    {"walking_shift", "const $T *p = x;\nint by = 0;\n" EACH "{\ns += (*p > 0) << by;\n"
                      "if ((by += 2) == 8) by = 0, p++;\n}\ns += by;"},
    {"refill", "const $T *p = x;\nint w = 0;\n" EACH "{\nif (i % 4 == 0) w = *p++ > 0 ? 5 : 6;\n"
               "s += w & 1;\nw >>= 1;\n}"},
    {"two_phases", "for (int i = size % 5, j = size % 3; i < size - 3; i++, j++)\n"
                   "s += x[i >> 1] > x[j >> 1] + (j & 1);"},
    {"channels", "int c[3] = {0, 0, 0};\n" EACH "c[i % 3] += x[i] > 0;\n"
                 "s = c[0] + 256 * c[1] + 65536 * c[2];"},
    {"through_two_pointers",
     "struct row { int length; $T *data; } from = {size, ($T *)x}, to = {size, y};\n"
     "struct { struct row *from, *to; } both = {&from, &to}, *volatile hidden = &both, *p = "
     "hidden;\n"
     "for (int i = 0; i < p->from->length; i++) s += (p->to->data[i] = p->from->data[i]) > 0;"},
};

Test(modes_and_periods, are_vectorised_and_right)
{
    static const Type types[] = {U8, I32, F32};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(loops) * COUNT_OF(types); i++) {
        Type type = types[i % COUNT_OF(types)];
        unsigned row = i / COUNT_OF(types);
        const char *body =
            arena_format(&batch->arena, "uint32_t s = 0;\n%s\n*out = s;\n", loops[row].body);
        batch_add(batch, arena_format(&batch->arena, "%s_%u", loops[row].name, i),
                  batch_expand(batch, body, type),
                  (Buffer[]){{"x", type, VALUES_SMALL, .length = 1, .step = 1},
                             {"y", type, VALUES_SMALL, .length = 1, .step = 1, .written = true,
                              .overlaps = "x"},
                             {"out", U32, .length = 1, .written = true},
                             {0}});
    }
    batch->longest = LONGEST;
    batch_check_everywhere(batch, SAMPLE);
}
