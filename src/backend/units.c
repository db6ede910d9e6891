/* Divides a module's functions among translation units, as libgccjit sets options for a whole one.
 *
 * Vector code needs little from GCC, and its remainder loops must be neither unrolled nor
 * vectorised again. A function that foldjit left scalar gets what `gcc -O3` would give it. Each
 * unit costs a run of libgccjit, so a function with nothing to gain joins one that exists. */
#include "backend/emitter.h"

#include <stdlib.h>
#include <string.h>

/* A unit is closed at this many instructions, or at this share of a larger module, so that several
 * can be compiled at once. The number of processors has no say, or it would change the code. */
enum { FULL_UNIT = 2500, LEAST_SHARE = 16 };

/* GCC's vectoriser of blocks fuses alternating sums and differences of products whatever
 * -ffp-contract says, so it gets floats only where it need not know of such instructions. */
static Treatment treatment_for(unsigned found, bool may_vectorize)
{
    if (found & HAS_VECTOR && !(found & HAS_SCALAR_WORK))
        return TREAT_LIGHTLY;
    if (found & HAS_MANY_BRANCHES)
        return TREAT_IN_HASTE;
    may_vectorize &= found & HAS_WORK && !(found & (HAS_HUGE_FUNCTION | HAS_IRREDUCIBLE_LOOP));
    if (may_vectorize && found & (HAS_VECTOR | HAS_FMA) && found & HAS_OPEN_LOOP)
        return TREAT_VECTORIZE_LOOPS;
    if (found & HAS_VECTOR && !(found & HAS_SCALAR_CORE))
        return TREAT_AS_VECTORISED;
    if (!may_vectorize || found & (HAS_VECTOR | HAS_FMA))
        return TREAT_AS_SCALAR;
    return found & HAS_FLOAT_ARITHMETIC ? TREAT_VECTORIZE_UNFUSED : TREAT_VECTORIZE;
}

/* The stand-ins of shadow.c hold for one unit. */
static bool shadows_library(const IrModule *module)
{
    VEC_FOR (function, &module->functions)
        if ((*function)->exported && is_shadowing(module->scratch, (*function)->name))
            return true;
    VEC_FOR (global, &module->globals)
        if ((*global)->exported && is_shadowing(module->scratch, (*global)->name))
            return true;
    return false;
}

typedef struct {
    Arena *arena;
    TranslationUnits units;
    uint32_t full; /* the size at which a unit is closed */
} Division;

/* These change options that other functions would be slower for. */
enum { KEEPS_APART = HAS_VECTOR_LOOP | HAS_HUGE_FUNCTION | HAS_LONG_SUM };

static TranslationUnit *open_unit(Division *d, Treatment treatment, unsigned found)
{
    VEC_FOR (unit, &d->units)
        if (unit->treatment == treatment && unit->size < d->full &&
            (treatment == TREAT_LIGHTLY || !((unit->found ^ found) & KEEPS_APART)))
            return unit;
    VEC_PUSH(d->arena, &d->units, (TranslationUnit){.treatment = treatment});
    return &VEC_LAST(&d->units);
}

/* For a function with nothing to gain. The vectorising units would change what its floats do. */
static TranslationUnit *any_unit(Division *d, unsigned found)
{
    bool suits_all = !(found & (HAS_FLOAT_ARITHMETIC | HAS_IRREDUCIBLE_LOOP));
    VEC_FOR (unit, &d->units)
        if (unit->size < d->full && !((unit->found ^ found) & HAS_HUGE_FUNCTION) &&
            (unit->treatment == TREAT_AS_SCALAR ||
             (unit->treatment == TREAT_AS_VECTORISED && !(found & HAS_SCALAR_CORE)) ||
             (suits_all && lets_gcc_vectorize(unit->treatment)) ||
             (unit->treatment == TREAT_LIGHTLY && !(found & HAS_SCALAR_WORK))))
            return unit;
    return open_unit(d, TREAT_AS_SCALAR, found);
}

static void add_function(Arena *arena, TranslationUnit *unit, const Profile *profile)
{
    VEC_PUSH(arena, &unit->profiles, *profile);
    unit->found |= profile->found;
    unit->size += profile->size;
}

static bool has_needs(const Profile *profile)
{
    return profile->found & (HAS_VECTOR | HAS_WORK | HAS_MANY_BRANCHES);
}

/* In proportion to the time that GCC takes. */
static uint64_t effort_of(const TranslationUnit *unit)
{
    Treatment treatment = unit->treatment;
    return (uint64_t)unit->size * (treatment == TREAT_LIGHTLY      ? 1
                                   : lets_gcc_vectorize(treatment) ? 6
                                                                   : 2);
}

static int slowest_first(const void *a, const void *b)
{
    const TranslationUnit *x = a, *y = b;
    if (effort_of(x) != effort_of(y))
        return effort_of(x) > effort_of(y) ? -1 : 1;
    return strcmp(x->profiles.items->function->name, y->profiles.items->function->name);
}

TranslationUnits divide_module(const IrModule *module, bool may_vectorize)
{
    Division d = {.arena = module->scratch};
    TranslationUnit whole = {0};
    VEC_FOR (function, &module->functions)
        if ((*function)->first) {
            Profile profile = profile_function(d.arena, *function);
            add_function(d.arena, &whole, &profile);
        }
    if (!whole.profiles.count || shadows_library(module)) {
        whole.treatment = treatment_for(whole.found | HAS_SCALAR_WORK | HAS_SCALAR_CORE, false);
        VEC_PUSH(d.arena, &d.units, whole);
        return d.units;
    }
    d.full = whole.size / LEAST_SHARE > FULL_UNIT ? whole.size / LEAST_SHARE : FULL_UNIT;
    VEC_FOR (profile, &whole.profiles)
        if (has_needs(profile))
            add_function(
                d.arena,
                open_unit(&d, treatment_for(profile->found, may_vectorize), profile->found),
                profile);
    VEC_FOR (profile, &whole.profiles)
        if (!has_needs(profile))
            add_function(d.arena, any_unit(&d, profile->found), profile);
    if (d.units.count > 1)
        qsort(d.units.items, d.units.count, sizeof(TranslationUnit), slowest_first);
    return d.units;
}

/* How long the prefix at `text` is, if it starts a name that GCC numbers within a unit. */
static size_t numbered_prefix(const char *text)
{
    static const char *const prefixes[] = {".L", "CSWTCH."};
    for (unsigned i = 0; i < COUNT_OF(prefixes); i++)
        if (*text == *prefixes[i] && strncmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            return strlen(prefixes[i]);
    return 0;
}

void write_unit(FILE *file, const char *assembly, unsigned number)
{
    const char *written = assembly;
    bool is_quoted = false;
    for (const char *c = assembly; number && *c; c++) {
        is_quoted ^= *c == '"';
        c += is_quoted && *c == '\\' && c[1];
        size_t length = is_quoted ? 0 : numbered_prefix(c);
        if (!length)
            continue;
        fprintf(file, "%.*su%u_", (int)(c + length - written), written, number);
        written = c + length;
    }
    fputs(written, file);
}
