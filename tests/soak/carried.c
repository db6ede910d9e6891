/* Kernels whose partial results are kept, or that have many results: scans, linear recurrences,
 * compaction and grouped reductions, one to three to a loop. Integer arithmetic wraps, and
 * regrouped floats are small whole numbers, so every order has one answer. */
#include "soak/generate.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { LONGEST = 12000, TABLE_ROWS = 256 };

typedef struct {
    Arena *arena;
    Random random;
    Kernel kernel;
    bool regrouped;
    const char *before, *body, *after;
    unsigned part; /* whose number ends the names of its own variables and buffers */
    Type type;     /* of that part's values */
} Writer;

#define PICK(w, ...) RANDOM_OF(&(w)->random, const char *, __VA_ARGS__)

static bool one_in(Writer *w, unsigned count)
{
    return random_one_in(&w->random, count);
}

/* In `text`, # is the part's number, $ its type, and ~ a cast to a type in which that wraps. */
static const char *expand(const Writer *w, const char *text)
{
    const char *wraps = type_is_real(w->type)     ? ""
                        : type_size(w->type) == 8 ? "(uint64_t)"
                                                  : "(uint32_t)";
    const char *all = "";
    for (; *text; text++)
        all = *text == '#'   ? arena_format(w->arena, "%s%u", all, w->part)
              : *text == '$' ? arena_format(w->arena, "%s%s", all, type_info[w->type].name)
              : *text == '~' ? arena_format(w->arena, "%s%s", all, wraps)
                             : arena_format(w->arena, "%s%c", all, *text);
    return all;
}

__attribute__((format(printf, 3, 4))) static void add(Writer *w, const char **to,
                                                      const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    *to = arena_format(w->arena, "%s%s\n", *to, expand(w, line));
}

static Buffer *array(Writer *w, const char *name, Type type, Values values, unsigned step)
{
    return kernel_buffer(&w->kernel,
                         (Buffer){expand(w, name), type, values, .length = step + 2, .step = step});
}

static Values values_of(const Writer *w)
{
    return type_is_real(w->type) && w->regrouped ? VALUES_SMALL : VALUES_ANY;
}

/* Sums of sums of floats would round. */
static void may_overlap(Writer *w, Buffer *output, const char *input)
{
    output->written = true;
    output->is_restrict = one_in(w, 4);
    if (!output->is_restrict && values_of(w) == VALUES_ANY &&
        !array(w, input, w->type, VALUES_ANY, 0)->is_restrict)
        output->overlaps = expand(w, input);
}

static const char *test(Writer *w)
{
    array(w, "c#", RANDOM_OF(&w->random, Type, U8, I16, I32), VALUES_ANY, 1);
    return PICK(w, "c#[i] & 1", "c#[i] > 3", "(c#[i] & 63) == 1", "c#[i] % 50 != 7", "x#[i] > 0",
                "x#[i] != x#[i + 1]", "c#[i] & 2 && x#[i] < 2");
}

/* `text` with @1, @2 and so on replaced by the parts. */
#define FILL(w, text, ...) fill(w, text, (const char *[]){__VA_ARGS__})

static const char *fill(const Writer *w, const char *text, const char *const *parts)
{
    for (const char *mark; (mark = strchr(text, '@'));)
        text = arena_format(w->arena, "%.*s%s%s", (int)(mark - text), text, parts[mark[1] - '1'],
                            mark + 2);
    return text;
}

/* Bounds, selections and flags. */
static const char *other_step(Writer *w)
{
    const char *step =
        PICK(w, "s# = ~s# + x#[i]; if (s# < 0) s# = 0;", "s# = s# > 0 ? s# : 0; s# = ~s# - x#[i];",
             "s# = ~s# + 1; s# = s# < x#[i] ? s# : x#[i];",
             "s# = ~s# + x#[i]; if (s# > 7) s# = 7; if (s# < x#[i + 1]) s# = x#[i + 1];",
             "s# = ~s# + x#[i] % 5; s# = s# < -9 ? -9 : s# > 9 ? 9 : s#;",
             "s# = s# & x#[i] | x#[i + 1] & 6;", "if (x#[i] > 1) s# = !s#;",
             "s# = x#[i] > 2 ? 1 : x#[i] < 1 ? 0 : s# != 0;",
             "s# = (uint8_t)x#[i] + (uint8_t)x#[i + 1] + (s# & 1) >> 8;");
    bool fits = !type_is_real(w->type) || !strpbrk(step, "%&");
    return fits && !one_in(w, 4) ? step : FILL(w, "if (@1) s# = x#[i];", test(w));
}

static const char *scan_step(Writer *w)
{
    if (one_in(w, 3))
        return other_step(w);
    const char *extreme = PICK(w, "if (x#[i] > s#) s# = x#[i];", "s# = x#[i] <= s# ? x#[i] : s#;",
                               "s# = s# > x#[i] ? s# : x#[i];", "s# = x#[i] < s# ? x#[i] : s#;");
    const char *sum = PICK(w, "s# = ~s# + x#[i];", "s# = ~s# + x#[i + 1] - x#[i];",
                           "s# = ~s# - x#[i]; s# = ~s# + 2;");
    const char *logic =
        PICK(w, "s# ^= x#[i];", "s# |= x#[i] & x#[i + 1];", "s# = ~s# * 33 + x#[i];",
             "s# = ~s# * x#[i + 1] + x#[i];", "s# = ~s# * (x#[i] | 1);");
    if (one_in(w, 6)) {
        array(w, "g#", w->type, values_of(w), 4);
        return "s# = ~s# + (~g#[4 * i] + g#[4 * i + 1] + g#[4 * i + 2] + g#[4 * i + 3]);";
    }
    if (one_in(w, 4))
        return extreme;
    if (one_in(w, 2))
        return sum;
    if (!type_is_real(w->type) && one_in(w, 2))
        return logic;
    array(w, "f#", w->type, VALUES_SMALL, 1);
    add(w, &w->before, "$ r# = f#[0] > 0 ? 1 : f#[0] < 0 ? -1 : 0;");
    return PICK(w, "s# = ~s# * r# + x#[i];", "s# = ~s# + (~x#[i] - s#) * (~r# + 1);",
                "s# = f#[i] > 2 ? x#[i] : ~s# + x#[i];", "s# = x#[i] - ~s#;",
                "s# = ~s# - (~s# - x#[i]) * (f#[i] > 0);");
}

static const char *scan_use(Writer *w)
{
    if (one_in(w, 2)) {
        may_overlap(w, array(w, "y#", w->type, VALUES_ANY, 1), "x#");
        return PICK(w, "y#[i] = s#;", "y#[i] = s#;", "y#[i] = ~s# - x#[i];",
                    "if (s# > 1) y#[i] = s#;");
    }
    add(w, &w->before, "$ t# = x#[1]; int64_t at# = -1;");
    add(w, &w->after, "e#[1] = t#; out[#] = at#;");
    return PICK(w, "if (s# > t#) t# = s#, at# = i;", "if (s# <= t#) t# = s#, at# = i;",
                "if (s# < t#) t# = s#;", "if (s# > 2) at# = i;", "if (s# > 9 && at# < 0) at# = i;",
                "at# += s# > x#[i];", "if (s# > 40) break;", "if (s# == t#) { at# = i; break; }",
                "");
}

static void add_scan(Writer *w)
{
    const char *step = scan_step(w), *use = scan_use(w);
    if (one_in(w, 4))
        step = arena_format(w->arena, "if (%s) { %s }", test(w), step);
    array(w, "e#", w->type, VALUES_ANY, 0)->written = true;
    add(w, &w->before, "$ s# = %s;", PICK(w, "0", "x#[0]", "x#[1]"));
    bool is_exclusive = one_in(w, 3);
    add(w, &w->body, "%s %s", is_exclusive ? use : step, is_exclusive ? step : use);
    add(w, &w->after, "e#[0] = s#;");
}

/* With floats, every power of the matrix is small. */
static void add_system(Writer *w)
{
    array(w, "f#", w->type, VALUES_SMALL, 1);
    array(w, "e#", w->type, VALUES_ANY, 0)->length = 3;
    array(w, "e#", w->type, VALUES_ANY, 0)->written = true;
    add(w, &w->before,
        "$ r# = f#[0] > 0 ? 1 : f#[0] < 0 ? -1 : 0, s# = x#[0], p# = x#[1], q# = 1;");
    const char *step = PICK(w, "{ $ v = ~x#[i] + ~r# * s# - p#; p# = s#; s# = v; }",
                            "{ $ v = ~s# - p# + x#[i]; p# = s#; s# = v; }",
                            "{ $ v = ~x#[i] + s#; s# = ~r# * v + p#; p# = ~x#[i + 1] - v; }",
                            "{ $ v = ~x#[i] - q#; q# = p#; p# = ~s# * r#; s# = v; }");
    if (!type_is_real(w->type) && one_in(w, 2))
        step = PICK(w, "s# = ~s# + ~p# * 3 + x#[i]; p# = ~p# - ~s# * f#[1];",
                    "{ $ v = ~x#[i] + ~s# * 3 - ~p# * 3 + q#; q# = p#; p# = s#; s# = v; }");
    const char *use = scan_use(w);
    bool is_exclusive = one_in(w, 3);
    add(w, &w->body, "%s %s", is_exclusive ? use : step, is_exclusive ? step : use);
    add(w, &w->after, "e#[0] = s#; e#[2] = ~p# - q#;");
}

static void add_unrolled_scan(Writer *w)
{
    unsigned period = RANDOM_OF(&w->random, unsigned, 2, 3, 4, 8);
    array(w, "u#", w->type, values_of(w), period);
    may_overlap(w, array(w, "y#", w->type, VALUES_ANY, period), "u#");
    add(w, &w->before, "$ s# = x#[0];");
    for (unsigned k = 0; k < period; k++)
        add(w, &w->body, "y#[%u * i + %u] = s# = ~s# + u#[%u * i + %u];", period, k, period, k);
}

static void add_compaction(Writer *w)
{
    const char *passes = test(w), *value = PICK(w, "x#[i]", "x#[i]", "i", "x#[i + 1]");
    const char *to = one_in(w, 5) ? "x#" : "y#";
    if (*to == 'x')
        array(w, "x#", w->type, VALUES_ANY, 1)->written = true;
    else
        may_overlap(w, array(w, "y#", w->type, VALUES_ANY, 1), "x#");
    if (one_in(w, 3)) {
        add(w, &w->before, "$ *p# = ($ *)%s;", to);
        add(w, &w->body, "%s",
            FILL(w, PICK(w, "if (@2) *p#++ = @1;", "{ int ok = !!(@2); *p# = @1; p# += ok; }"),
                 value, passes));
        add(w, &w->after, "out[#] = p# - %s;", to);
        return;
    }
    add(w, &w->before, "%s k# = 0;", PICK(w, "int", "unsigned", "size_t", "uint8_t", "short"));
    add(w, &w->body, "%s",
        FILL(w,
             PICK(w, "if (@2) @3[k#++] = @1;", "if (@2) @3[++k#] = @1;",
                  "{ int ok = !!(@2); @3[k#] = @1; k# += ok; }",
                  "if (!(@2)) continue; @3[k#++] = @1;"),
             value, passes, to));
    add(w, &w->after, "out[#] = k#;");
}

static void add_records(Writer *w)
{
    unsigned fields = RANDOM_OF(&w->random, unsigned, 2, 2, 3, 4);
    const char *stores = "", *passes = test(w);
    array(w, "u#", w->type, VALUES_ANY, fields);
    may_overlap(w, array(w, "y#", w->type, VALUES_ANY, fields), "u#");
    for (unsigned f = 0; f < fields; f++)
        stores = arena_format(
            w->arena, "%s y#[%u * k# + %u] = %s;", stores, fields, f,
            PICK(w, "x#[i]", "i", arena_format(w->arena, "u#[%u * i + %u]", fields, f)));
    if (one_in(w, 3))
        stores =
            arena_format(w->arena, "__builtin_memmove(y# + %u * k#, u# + %u * i, %u * sizeof *u#);",
                         fields, fields, fields);
    add(w, &w->before, "%s k# = 0;", PICK(w, "int", "size_t"));
    add(w, &w->body, "%s",
        FILL(w,
             PICK(w, "if (@2) { @1 k#++; }", "if (@2) { @1 k#++; }",
                  "{ int ok = !!(@2); @1 k# += ok; }"),
             stores, passes));
    add(w, &w->after, "out[#] = k#;");
}

/* What the last iterations read is gone from memory. */
static void add_filter_in_place(Writer *w)
{
    array(w, "x#", w->type, values_of(w), 1)->written = true;
    array(w, "e#", w->type, VALUES_ANY, 0)->written = true;
    add(w, &w->before, "$ s# = 0, p# = x#[1], q# = 2;");
    add(w, &w->body, "{ $ v = x#[i]; %s q# = p#; p# = v; }",
        PICK(w, "x#[i] = ~v - p#;", "x#[i] = ~v - q# + p#;", "x#[i] = s# = ~v - p# + s#;",
             "if (v != p#) x#[i] = q#;", "x#[i] = s# = ~q# - s#;"));
    add(w, &w->after, "%s", PICK(w, "e#[0] = p#; e#[1] = q#;", "e#[0] = s#;"));
}

static const char *update(Writer *w, const char *place)
{
    const char *term = PICK(w, "x#[i]", "x#[i + 1]", "1", "~x#[i] * x#[i + 1]");
    const char *forms[] = {"@1 = ~@1 + @2;",
                           "@1 = ~@1 + @2;",
                           "@1 = ~@1 + @2;",
                           "@1 = ~@1 - @2;",
                           "{ $ v = @2; if (v > @1) @1 = v; }",
                           "{ $ v = @2; @1 = v < @1 ? v : @1; }",
                           "@1 ^= @2;",
                           "@1 |= @2;"};
    size_t count = COUNT_OF(forms) - (type_is_real(w->type) ? 2 : 0);
    return FILL(w, forms[random_below(&w->random, count)], place, term);
}

static void add_groups(Writer *w)
{
    unsigned fields = RANDOM_OF(&w->random, unsigned, 1, 2, 2, 3, 4, 5);
    bool in_rows = fields > 2 || one_in(w, 2);
    array(w, "k#", RANDOM_OF(&w->random, Type, U8, U8, I32), VALUES_ANY, 1);
    const char *key = PICK(w, "(uint8_t)k#[i]", "k#[i] & 3", "k#[i] & 3",
                           "(k#[i] & 1) * 7 + (k#[i + 1] & 1)", "(unsigned)k#[i] % 5",
                           "i / 700 % 9", "classes#[(k#[i] & 3) + (k#[i + 1] & 1)]", "k#[i] > 0");
    const char *updates = "";
    add(w, &w->before, "static const short classes#[] = {3, 1, 0, 4, 1};");
    for (unsigned f = 0; f < fields; f++) {
        const char *table = in_rows || f == 0 ? "g#" : "h#";
        Buffer *own = array(w, table, w->type, values_of(w), 0);
        own->length = TABLE_ROWS * fields;
        if (f == 0 || !in_rows)
            may_overlap(w, own, f ? "g#" : type_is_real(w->type) ? "x#" : PICK(w, "x#", "k#"));
        const char *place =
            arena_format(w->arena, "%s[%u * key + %u]", table, in_rows ? fields : 1, in_rows * f);
        const char *guard = one_in(w, 12) ? FILL(w, "if (@1) ", test(w)) : "";
        updates = arena_format(w->arena, "%s %s%s", updates, guard, update(w, place));
    }
    add(w, &w->body, "%s{ %s key = %s;%s }", one_in(w, 3) ? FILL(w, "if (@1) ", test(w)) : "",
        PICK(w, "int", "size_t"), key, updates);
}

static void add_plain_sum(Writer *w)
{
    add(w, &w->before, "uint64_t n# = 0;");
    add(w, &w->body, "n# += %s;", FILL(w, "!!(@1)", test(w)));
    add(w, &w->after, "out[#] = n#;");
}

Kernel kernel_generate_carried(Arena *arena, uint64_t seed, bool regrouped)
{
    static void (*const parts[])(Writer *) = {add_scan,
                                              add_scan,
                                              add_scan,
                                              add_scan,
                                              add_system,
                                              add_records,
                                              add_filter_in_place,
                                              add_system,
                                              add_unrolled_scan,
                                              add_compaction,
                                              add_compaction,
                                              add_compaction,
                                              add_groups,
                                              add_groups,
                                              add_groups,
                                              add_plain_sum};
    Writer w = {
        arena,     {seed},   {arena_format(arena, "carried_%" PRIu64, seed), .longest = LONGEST},
        regrouped, "",       "",
        "",        .part = 0};
    unsigned count = RANDOM_OF(&w.random, unsigned, 1, 1, 1, 1, 2, 2, 3);
    kernel_buffer(&w.kernel, (Buffer){"out", I64, .length = count, .written = true});
    for (; w.part < count; w.part++) {
        w.type = RANDOM_OF(&w.random, Type, U8, I8, I16, I32, I32, U32, I64, U64, F32, F64, F64);
        w.kernel.any_zero |= regrouped && type_is_real(w.type);
        array(&w, "x#", w.type, values_of(&w), 1);
        RANDOM_ITEM(&w.random, parts)(&w);
    }
    const char *loop = PICK(&w, "long i = 0; i < size; i++", "long i = 0; i < size; i++",
                            "int i = 0; i < (int)size; i++", "size_t i = 0; i != size; i++",
                            "long i = size - 1; i >= 0; i--");
    w.kernel.body = arena_format(arena, "if (size == 0) return;\n%sfor (%s) {\n%s}\n%s", w.before,
                                 loop, w.body, w.after);
    return w.kernel;
}
