/* Look-ups in small tables: constant, local, and behind a pointer. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { LONGEST = 150, SAMPLE = 3 };

/* `index` is computed from the byte `x[i]`. The table `t` has just `entries`, though the index's
 * range may be wider. */
static const struct {
    const char *index;
    unsigned entries;
    Values values;
} indices[] = {
    {"x[i] & 3", 4, VALUES_ANY},
    {"x[i] >> 4", 16, VALUES_ANY},
    {"(x[i] & 15) + 5", 21, VALUES_ANY},
    {"x[i]", INDEX_LIMIT, VALUES_INDEX},
    {"(int8_t)x[i]", INDEX_LIMIT, VALUES_INDEX},
    {"((int8_t)x[i] >> 1) + 64", 128, VALUES_ANY},
    {"x[i]", 256, VALUES_ANY},
};

static const char *const uses[] = {
    "y[i] = t[k];",
    "s += t[k] > 0;",
    "if (x[i] & 8) s += t[k] < 9;",
    "s += t[k] > t[x[i] & 1];",
};

static const char *declare_table(Batch *batch, unsigned kind, unsigned entries)
{
    if (kind == 0)
        return "const $T *t = given;";
    if (kind == 1)
        return arena_format(&batch->arena,
                            "$T t[%u];\nfor (int k = 0; k < %u; k++) t[k] = given[k];", entries,
                            entries);
    const char *list = "";
    for (unsigned k = 0; k < entries; k++)
        list = arena_format(&batch->arena, "%s($T)%d, ", list, (int)(k * k * entries % 211) - 3);
    return arena_format(&batch->arena, "static const $T t[] = {%s};", list);
}

Test(look_ups, are_right)
{
    static const Type types[] = {U8, I16, I32, F32, I64};
    Batch *batch = batch_new("--fp=exact");
    for (unsigned i = 0; i < 3 * COUNT_OF(indices) * COUNT_OF(types); i++) {
        Type type = types[i % COUNT_OF(types)];
        unsigned row = i / COUNT_OF(types) % COUNT_OF(indices), entries = indices[row].entries;
        const char *body = arena_format(
            &batch->arena,
            "%s\nint s = 0;\nfor (long i = 0; i < size; i++) {\nint k = %s;\n%s\n}\n*out = s;\n",
            declare_table(batch, i / COUNT_OF(types) / COUNT_OF(indices), entries),
            indices[row].index, uses[i % COUNT_OF(uses)]);
        batch_add(
            batch, arena_format(&batch->arena, "table_%u", i), batch_expand(batch, body, type),
            (Buffer[]){{"x", U8, indices[row].values, .length = 1, .step = 1},
                       {"given", type, .length = entries},
                       {"y", type, .length = 1, .step = 1, .written = true, .overlaps = "given"},
                       {"out", I32, .length = 1, .written = true},
                       {0}})
            ->may_stay_scalar = true;
    }
    batch->longest = LONGEST;
    batch->rounds = PLACE_COUNT;
    batch_check_everywhere(batch, SAMPLE);
}
