/* Stores beside reductions: of unlike fields, with gaps, and over the loop's own bound. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { LONGEST = 140, SAMPLE = 3, FIELDS = 5 };

/* Each has `x` and `y` of FIELDS times `size` elements, and leaves its result in `s`. */
static const struct {
    const char *name, *body;
} loops[] = {
    {"short_steps", "$T top = 0;\nfor (long i = 0; i < size; i++) {\ny[i] = x[i + 1] - x[i];\n"
                    "top = x[i] > top ? x[i] : top;\n}\ns = top > 1;"},
    {"two_outputs", "for (long i = 0; i < size; i++) {\n$T a = x[2 * i];\ny[i] = a + 1;\n"
                    "n[i] = a > 1;\ns += a < 1;\n}"},
    {"pairs", "for (long i = 0; i < size; i++) {\n$T a = x[2 * i], b = x[2 * i + 1];\n"
              "y[2 * i] = a - b;\ny[2 * i + 1] = a > b ? a : 1;\ns += a != b;\n}"},
    {"pairs_in_place", "for ($T *p = y; p < y + 2 * size; p += 2) {\np[0] += p[1] -= p[0];\n"
                       "s = s * 3 + (p[0] > 0);\n}"},
    {"triples", "for (long i = 0; i < size; i++) {\n$T a = x[i];\ny[3 * i + 2] = a + a;\n"
                "y[3 * i] = a > 2;\ny[3 * i + 1] = -a;\ns += a > 0;\n}"},
    {"fives", "for (long i = 0; i < size; i++) {\n$T a = x[i];\n"
              "y[5 * i] = 1;\ny[5 * i + 1] = a;\ny[5 * i + 2] = a * a;\n"
              "y[5 * i + 3] = i & 7;\ny[5 * i + 4] = a - 1;\ns += a > 1;\n}"},
    {"guarded_pairs", "for (long i = 0; i < size; i++)\n"
                      "if (x[i] > 1) y[2 * i] = x[i] * x[i], y[2 * i + 1] = 3 - x[i], s++;"},
    {"with_the_last", "$T last = 0;\nfor (long i = 0; i < size; i++) {\n$T a = x[i];\n"
                      "y[2 * i] = a * a;\ny[2 * i + 1] = a - last;\nlast = a;\ns += a > 0;\n}"},
    {"one_field", "for (long i = 0; i < size; i++) {\ns += x[i] > 0;\ny[3 * i + 1] = -x[i];\n}"},
    {"two_fields", "for (long i = 0; i < size; i++) {\n$T a = x[i];\ny[4 * i + 1] = a;\n"
                   "y[4 * i + 2] += a;\ns += a > 0;\n}"},
    {"guarded_triples", "for (long i = 0; i < size; i++)\nif (n[i] & 1)\n"
                        "s += (x[3 * i] > x[3 * i + 1]) + (x[3 * i + 2] > 0);"},
    {"guarded_quads", "for (long i = 0; i < size; i++)\nif (n[i] & 1)\n"
                      "s += (x[4 * i] > x[4 * i + 3]) + (x[4 * i + 2] > x[4 * i + 1]);"},
    {"guarded_field", "for (long i = 0; i < size; i++) if (x[i] > 0) y[2 * i] = x[i], s++;"},
    {"downwards", "for (long i = size; i-- > 0;) {\ns += x[i] > 0;\ny[5 * i] = x[i];\n}"},
    {"any_stride",
     "long k = (size & 3) * (size & 4 ? 1 : -1);\n$T *to = k < 0 ? y - k * size : y;\n"
     "for (long i = 0; i < size; i++) {\ns += x[i] > 0;\nto[i * k] = x[i];\n}"},
    {"bound_in_memory", "n[1] = size;\nfor (int i = 0; i < n[1]; i++) {\ns += x[i] > 0;\n"
                        "y[i] = x[i];\n}"},
    {"bound_overwritten", "n[size / 2] = size;\nconst int *end = n + (size & 1 ? size / 2 : 0);\n"
                          "n[0] = size;\nfor (int i = 1; i < *end; i++) {\ns += x[i] > 0;\n"
                          "n[i] = size / 3 * 2;\n}"},
};

Test(stores, are_vectorised_and_right)
{
    static const Type types[] = {U8, I16, I32, F32, F64};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(loops) * COUNT_OF(types); i++) {
        Type type = types[i % COUNT_OF(types)];
        unsigned row = i / COUNT_OF(types);
        const char *body = arena_format(&batch->arena, "uint32_t s = 0;\n%s\nout[0] = s;\n",
                                        batch_expand(batch, loops[row].body, type));
        batch_add(batch, arena_format(&batch->arena, "%s_%u", loops[row].name, i), body,
                  (Buffer[]){{"x", type, VALUES_SMALL, .length = FIELDS, .step = FIELDS},
                             {"y", type, VALUES_SMALL, .length = FIELDS, .step = FIELDS,
                              .written = true, .overlaps = "x"},
                             {"n", I32, .length = 2, .step = 1, .written = true},
                             {"out", U32, .length = 1, .written = true},
                             {0}});
    }
    batch->shortest = 1;
    batch->longest = LONGEST;
    batch_check_everywhere(batch, SAMPLE);
}
