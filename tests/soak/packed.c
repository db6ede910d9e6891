/* Dot products with quantised weights: bit fields of words or rows of a table, in groups that share
 * a scale, and with signs from a bitmap. All is summed as unsigned, so nothing overflows. */
#include "soak/generator.h"

enum { TABLE_ROWS = 8, MOST_ELEMENTS = 192, MOST_BLOCKS = 40 };

typedef struct {
    Generator *g;
    unsigned groups, size;
    bool repeats; /* in a loop over blocks, with `i` as its counter */
} Packed;

static const char *element(const Packed *p, const char *name, Type type, unsigned length,
                           const char *index)
{
    kernel_buffer(p->g->kernel,
                  (Buffer){name, type, .length = length, .step = p->repeats ? length : 0});
    return TEXT(p->g, "%s[%s%s]", name, p->repeats ? TEXT(p->g, "i * %u + ", length) : "", index);
}

/* Field number `index` of `count`, which lie side by side in words, or one word after another. */
static const char *field(const Packed *p, const char *name, unsigned bits, unsigned count,
                         const char *index)
{
    Generator *g = p->g;
    Type type = ONE_OF(g, Type, U8, U8, I8, U16, I16, U32, I32, U64);
    unsigned each = 8 * type_size(type) / bits, words = (count + each - 1) / each;
    bool is_planar = ONE_IN(g, 3);
    const char *word =
        element(p, name, type, words,
                is_planar ? TEXT(g, "%s %% %u", index, words) : TEXT(g, "%s / %u", index, each));
    const char *place =
        is_planar ? TEXT(g, "%s / %u", index, words) : TEXT(g, "%s %% %u", index, each);
    if (bits == 1 && ONE_IN(g, 2))
        return TEXT(g, "((%s & 1ull << %s) != 0)", word, place);
    return TEXT(g, "(int)(%s >> %s * %u & %u)", word, place, bits, (1U << bits) - 1);
}

static const char *table_entry(const Packed *p)
{
    Generator *g = p->g;
    unsigned row = ONE_OF(g, unsigned, 2, 4, 8), limit = ONE_OF(g, unsigned, 3, 64, 129, 256);
    int least = ONE_IN(g, 2) ? 0 : -(int)limit / 2;
    const char *entries = "";
    for (unsigned i = 0; i < TABLE_ROWS * row; i++)
        entries = TEXT(g, "%s%d, ", entries, least + (int)BELOW(g, limit));
    APPEND(g, g->prologue, "static const %s rows[] = {%s};", least ? "int8_t" : "uint8_t", entries);
    const char *picked =
        field(p, "weights", 3, p->groups * p->size / row + 1, TEXT(g, "(e / %u)", row));
    return TEXT(g, "(rows + %s * %u)[e %% %u]", picked, row, row);
}

static const char *weight(const Packed *p)
{
    Generator *g = p->g;
    unsigned count = p->groups * p->size, bits = ONE_OF(g, unsigned, 1, 2, 3, 4, 4, 6, 8);
    const char *x = ONE_IN(g, 4) ? table_entry(p) : field(p, "weights", bits, count, "e");
    if (ONE_IN(g, 4))
        x = TEXT(g, "(%s | %s << %u)", x, field(p, "tops", 1, count, "e"), bits);
    return ONE_IN(g, 3) ? TEXT(g, "(%s - %u)", x, 1U << BELOW(g, 8)) : x;
}

static const char *term(const Packed *p)
{
    Generator *g = p->g;
    unsigned count = p->groups * p->size;
    const char *x = element(p, "samples", ONE_OF(g, Type, I8, I8, I8, U8, I16), count, "e");
    x = ONE_IN(g, 6) ? TEXT(g, "abs(%s - %s)", x, weight(p)) : TEXT(g, "%s * %s", x, weight(p));
    if (ONE_IN(g, 3))
        x = TEXT(g, "%s * (%s ? %s)", x, field(p, "signs", 1, count, "e"),
                 WORD(g, "-1 : 1", "1 : -1", "3 : 2"));
    return ONE_IN(g, 8) ? TEXT(g, "(int16_t)(%s)", x) : x;
}

static const char *scale(const Packed *p)
{
    Generator *g = p->g;
    if (ONE_IN(g, 2))
        return element(p, "scales", any_integer_type(g), p->groups, "k");
    return TEXT(g, "(%s %s)", field(p, "scales", ONE_OF(g, unsigned, 4, 6, 8), p->groups, "k"),
                WORD(g, "", "- 32", "* 2 + 1"));
}

/* The other way round: a bit for each element, shifted into words. */
static const char *pack_bits(Packed *p)
{
    Generator *g = p->g;
    p->size = ONE_OF(g, unsigned, 8, 8, 16, 32, 7);
    p->groups = p->groups * p->size > MOST_ELEMENTS ? MOST_ELEMENTS / p->size : p->groups;
    const char *x = element(p, "samples", any_integer_type(g), p->groups * p->size, "e");
    const char *out = element(p, "words", ONE_OF(g, Type, U8, U16, U32, U64), p->groups, "k");
    kernel_buffer(g->kernel, (Buffer){.name = "words"})->written = true;
    return TEXT(
        g,
        "for (int k = 0; k < %u; k++) {\nuint32_t word = 0;\nfor (int j = 0; j < %u; j++) {\n"
        "int e = k * %u + j;\nword %s (uint32_t)(%s %s) << %s;\n}\n%s = word;\n}\n",
        p->groups, p->size, p->size, WORD(g, "|=", "|=", "+=", "^="), x,
        WORD(g, "> 3", "!= 0", ">> 2 & 1", "& 1", "& 3"), WORD(g, "j", "j", "j", "(j ^ 7)"), out);
}

const char *packed_dot(Generator *g)
{
    Packed p = {g, ONE_OF(g, unsigned, 1, 2, 3, 4, 4, 6, 8, 8),
                ONE_OF(g, unsigned, 2, 4, 6, 8, 12, 16, 16, 32), ONE_IN(g, 3)};
    p.groups = p.groups * p.size > MOST_ELEMENTS ? MOST_ELEMENTS / p.size : p.groups;
    const char *blocks = p.repeats ? "for (int i = 0; i < size; i++)\n" : "";
    g->kernel->longest = p.repeats ? MOST_BLOCKS : 0;
    if (ONE_IN(g, 5))
        return TEXT(g, "%s%s", blocks, pack_bits(&p));
    Type type = ONE_OF(g, Type, U32, U32, U32, U32, U64, U16);
    const char *wide = type == U64 ? "uint64_t" : "uint32_t", *x = term(&p), *by = scale(&p);
    unsigned sums = ONE_OF(g, unsigned, 1, 1, 1, 2, 4);
    const char *update = sums > 1 || ONE_IN(g, 3)
                             ? TEXT(g, "sums[e %% %u] += (%s)%s * (%s);\n}", sums, wide, by, x)
                             : TEXT(g, "part += %s;\n}\nsums[0] += part * %s;", x, by);
    APPEND(g, g->prologue, "%s sums[%u] = {0};", type_info[type].name, sums);
    for (unsigned i = 0; i < sums; i++)
        VEC_PUSH(g->arena, &g->scope->results, expr_whole(TEXT(g, "sums[%u]", i), type));
    return TEXT(g,
                "%sfor (int k = 0; k < %u; k++) {\n%s part = 0;\n"
                "for (int j = 0; j < %u; j++) {\nint e = k * %u + j;\n%s\n}\n",
                blocks, p.groups, wide, p.size, p.size, update);
}
