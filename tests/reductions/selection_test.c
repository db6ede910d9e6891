/* Recurrences that change only when something beats the past, alone and beside busy ones;
 * and indices that lag behind a counter. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { LONGEST = 700, SAMPLE = 3 };

#define EACH "for (long i = 0; i < size; i++) "
#define LEADERS "if (x[i] > a) b = a, a = x[i];\nelse if (x[i] > b) b = x[i];\n"

/* Each leaves its results in `a`, `b` and `s`. */
static const struct {
    const char *name, *body;
} loops[] = {
    {"key_of_the_best", EACH "if (x[i] * x[i] > x[s] * x[s]) s = i;"},
    {"two_parts", EACH "if (x[i] - y[i] < a - b) a = x[i], b = y[i], s = i;"},
    {"ties", EACH "if (x[i] != x[i] || x[i] > a || (x[i] == a && y[i] < b)) a = x[i], b = y[i];"},
    {"neighbours",
     "for (long i = 0; i < size - 3; i++) s += x[i] + x[i + 3] > x[i + 1] + x[i + 2];"},
    {"lagging_index", "for (long i = 0, j = size - 1; i < size; j = i++)\n"
                      "if (x[i] > y[j]) s += x[j] < y[i];"},
    {"lagging_pointer", "for (const $T *p = x, *q = y; p < x + size; q = p++) s += *p > *q;"},
    {"leaders_and_count", EACH "{\n" LEADERS "s += y[i] > 1;\n}"},
    {"leaders_and_last", "$T last = 0;\n" EACH "{\n" LEADERS "s += y[i] > last;\nlast = y[i];\n}"},
    {"rescaled", EACH "if (x[i] > a) s = s * 3 + 1, a = x[i];\nelse s += x[i] < a - 2;"},
    {"rescaled_if_valid", EACH "if (y[i] != 0) {\nif (x[i] > a) s = s >> 1, a = x[i];\n"
                               "else s += 1 + (x[i] == a);\n}"},
    {"rescaled_always", EACH "{\nb = x[i] > a ? x[i] : a;\n"
                             "s = (b > a ? s / 2 : s) + (x[i] >= b - 1);\na = b;\n}"},
};

Test(selections, are_vectorised_and_right)
{
    static const Type types[] = {I8, U16, I32, F32, F64};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < COUNT_OF(loops) * COUNT_OF(types); i++) {
        Type type = types[i % COUNT_OF(types)];
        unsigned row = i / COUNT_OF(types);
        const char *body = arena_format(
            &batch->arena,
            "$T a = 0, b = 0;\nuint32_t s = 0;\n%s\nout[0] = a;\nout[1] = b;\n*n = s;\n",
            loops[row].body);
        batch_add(batch, arena_format(&batch->arena, "%s_%u", loops[row].name, i),
                  batch_expand(batch, body, type),
                  (Buffer[]){{"x", type, VALUES_SMALL, .length = 1, .step = 1},
                             {"y", type, VALUES_SMALL, .length = 1, .step = 1},
                             {"out", type, .length = 2, .written = true},
                             {"n", U32, .length = 1, .written = true},
                             {0}});
    }
    batch->longest = LONGEST;
    batch_check_everywhere(batch, SAMPLE);
}
