/* Random structs with bit-fields, built by gcc and by foldjit from one source. */
#include "base/vec.h"
#include "support/shell.h"
#include "support/trial.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(c_layout, .init = sandbox_enter);

enum { STRUCTS = 40, MOST_MEMBERS = 7 };

static const struct {
    const char *name;
    unsigned bits; /* 0 if it cannot be a bit-field */
} types[] = {
    {"_Bool", 1},     {"signed char", 8}, {"unsigned char", 8},   {"short", 16},
    {"unsigned", 32}, {"int", 32},        {"unsigned short", 16}, {"unsigned long", 64},
    {"long", 64},     {"__int128", 120},  {"float", 0},           {"double", 0},
};

typedef struct {
    FILE *out;
    uint64_t random;
    bool is_plain; /* it can be passed by value */
    bool named[MOST_MEMBERS];
} Writer;

static unsigned below(Writer *w, unsigned limit)
{
    return (unsigned)(trial_random(&w->random) >> 16) % limit;
}

static void write_attribute(Writer *w, unsigned rarity)
{
    if (!w->is_plain && below(w, rarity) == 0)
        fputs(" __attribute__((packed))", w->out);
    if (!w->is_plain && below(w, 2 * rarity) == 0)
        fprintf(w->out, " __attribute__((aligned(%u)))", 1U << below(w, 5));
}

static void write_member(Writer *w, unsigned index, bool needs_name)
{
    unsigned type = below(w, COUNT_OF(types)), bits = types[type].bits;
    bool is_field = bits && below(w, 4) && !(w->is_plain && bits > 64);
    w->named[index] = needs_name || !is_field || w->is_plain || below(w, 5);
    fprintf(w->out, " %s", types[type].name);
    if (w->named[index])
        fprintf(w->out, " m%u", index);
    unsigned width = is_field ? 1 + below(w, below(w, 2) || bits < 8 ? bits : 8) : 0;
    if (is_field)
        fprintf(w->out, " : %u", w->named[index] || below(w, 2) ? width : 0);
    write_attribute(w, 8);
    fputs(";", w->out);
}

/* Prints the layout, and what stores, loads, initialisers and a call into gcc's code make of it. */
static void write_uses(Writer *w, unsigned number, unsigned count)
{
    FILE *out = w->out;
    fprintf(out, "#ifdef CALLEE\nT%u pass%u(double d, T%u x, long n) { x.m0 = n + d; return x; }\n",
            number, number, number);
    fprintf(out, "#else\nT%u pass%u(double, T%u, long);\n", number, number, number);
    fprintf(out, "static void test%u(void) {\nstatic T%u x, given = {", number, number);
    for (unsigned i = 0; i < count; i++)
        if (w->named[i])
            fprintf(out, ".m%u = %d, ", i, (int)below(w, 1 << 20) - (1 << 19));
    fprintf(out, "};\nprintf(\"\\n%u %%zu %%zu\", sizeof x, _Alignof(T%u));\n", number, number);
    fputs("dump(&given, sizeof x); fill(&x, sizeof x);\n", out);
    for (unsigned i = 0; i < count; i++)
        if (w->named[i])
            fprintf(out, "show(x.m%u = seed * %u); dump(&x, sizeof x); show(x.m%u - 1);\n", i,
                    below(w, 999), i);
    if (w->is_plain)
        fprintf(out, "x = pass%u(1, x, 2);\n", number);
    for (unsigned i = 0; i < count; i++)
        if (w->named[i])
            fprintf(out, "show(x.m%u);", i);
    fputs("}\n#endif\n", out);
}

static void write_struct(Writer *w, unsigned number)
{
    w->is_plain = below(w, 2);
    unsigned count = 1 + below(w, w->is_plain ? 4 : MOST_MEMBERS);
    fprintf(w->out, "#pragma pack(%u)\n", !w->is_plain && !below(w, 4) ? 1U << below(w, 4) : 0);
    fprintf(w->out, "typedef %s {", below(w, 8) ? "struct" : "union");
    for (unsigned i = 0; i < count; i++)
        write_member(w, i, i == 0);
    fputs(" }", w->out);
    write_attribute(w, 4);
    fprintf(w->out, " T%u;\n", number);
    write_uses(w, number, count);
}

Test(c_layout, of_random_bit_fields_is_as_in_gcc)
{
    skip_if_emulated();
    const char *seed = getenv("FOLDJIT_TEST_SEED");
    Writer w = {.out = fopen("k.c", "w"), .random = seed ? strtoull(seed, NULL, 10) : 1};
    fputs("#include <stdio.h>\n#include <string.h>\n"
          "extern long seed; void show(double), dump(void *, int), fill(void *, int);\n",
          w.out);
    for (unsigned i = 0; i < STRUCTS; i++)
        write_struct(&w, i);
    fputs("#ifdef CALLEE\nlong seed = -0x13579bdf02468;\n"
          "void show(double x) { printf(\" %a\", x); }\n"
          "void dump(void *p, int n) { while (n--) printf(\"%02x\", n[(unsigned char *)p]); }\n"
          "void fill(void *p, int n) { memset(p, 0xa5, n); }\n"
          "#else\nint main(void) {\n",
          w.out);
    for (unsigned i = 0; i < STRUCTS; i++)
        fprintf(w.out, "test%u();\n", i);
    fputs("}\n#endif\n", w.out);
    fclose(w.out);
    shell_output(
        "set -e; gcc -w -Wno-psabi -c -DCALLEE k.c -o callee.o; gcc -w k.c callee.o -o theirs\n"
        "foldjit build --scalar k.c -o k.o; gcc k.o callee.o -o ours\n"
        "diff <(./theirs) <(./ours) >&2");
}
