/* Divides a module's functions among translation units, as libgccjit sets options for a whole one.
 *
 * Vector code needs little from GCC, and its remainder loops must be neither unrolled nor
 * vectorised again. A function that foldjit left scalar gets what `gcc -O3` would give it. Each
 * unit costs a run of libgccjit, so a function with nothing to gain joins one that exists. */
#include "backend/emitter.h"
#include "base/protocol.h"

#include <string.h>

enum {
    HUGE_FUNCTION = 5000, /* instructions */
    MANY_BRANCHES = 2000,
    MANY_ACCESSES = 8, /* loads and stores, from which straight code may be worth vectorising */
};

static bool has_call(const IrBlock *block)
{
    for (const IrValue *value = block->first; value; value = value->next)
        if (value->op == IR_CALL)
            return true;
    return false;
}

static unsigned survey_loops(Arena *arena, IrFunction *function)
{
    IrDominators tree = ir_find_dominators(arena, function);
    bool *seen = ARENA_ARRAY(arena, bool, function->block_count);
    unsigned found = 0;
    VEC_FOR (block, &tree.order) {
        const IrValue *branch = (*block)->last;
        seen[(*block)->id] = true;
        for (uint32_t i = 0; i < branch->block_count; i++) {
            IrBlock *header = branch->blocks[i];
            if (!seen[header->id])
                continue;
            if (!ir_dominates(&tree, header, *block))
                found |= HAS_IRREDUCIBLE_LOOP;
            else if (!header->cold && !has_call(header) && !has_call(*block))
                found |= HAS_WORK;
        }
    }
    return found;
}

static unsigned survey_value(const IrValue *value)
{
    if (ir_is_vector(value->type))
        return HAS_VECTOR | (value->op == IR_PHI ? HAS_VECTOR_PHI : 0);
    switch (value->op) {
    case IR_RINT:
        return HAS_RINT;
    case IR_LSHR:
    case IR_ASHR:
        return ir_is_const(value->operands[1], 1) ? HAS_HALVING : 0;
    case IR_UDIV:
    case IR_SDIV:
        return ir_is_const(value->operands[1], 2) ? HAS_HALVING : 0;
    case IR_FMA:
        return HAS_FMA;
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
        return HAS_FLOAT_ARITHMETIC;
    default:
        return 0;
    }
}

static unsigned survey(Arena *arena, IrFunction *function)
{
    unsigned found = survey_loops(arena, function), size = 0, accesses = 0, branches = 0;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            found |= survey_value(value);
            accesses += value->op == IR_LOAD || value->op == IR_STORE;
            branches +=
                value->op == IR_CONDBR || value->op == IR_LOAD_IF || value->op == IR_STORE_IF;
            size++;
        }
    found |=
        (size > HUGE_FUNCTION ? HAS_HUGE_FUNCTION : 0) | (accesses >= MANY_ACCESSES ? HAS_WORK : 0);
    found |= branches > MANY_BRANCHES ? HAS_MANY_BRANCHES : 0;
    /* foldjit's own OpenMP runtime and callers are not worth a unit. */
    bool is_own = name_starts_with(function->name, "fj_omp_") ||
                  name_starts_with(function->name, CALLER_PREFIX);
    return is_own ? found & ~(unsigned)HAS_WORK : found;
}

/* With floats, GCC 12's loop vectoriser gets ordered sums of permuted loads wrong. Both vectorisers
 * fuse alternating sums and differences of products whatever -ffp-contract says, so they must not
 * know of that instruction, and a function that needs it is not vectorised. Nor is one that may
 * hold an average, since libgccjit can fail to recognise its own instruction for 8 bytes of them.
 */
static Treatment treatment_for(unsigned found, bool may_vectorize)
{
    if (found & HAS_MANY_BRANCHES)
        return TREAT_IN_HASTE;
    if (found & HAS_VECTOR)
        return TREAT_AS_VECTORISED;
    if (!may_vectorize || !(found & HAS_WORK) ||
        found & (HAS_FMA | HAS_HALVING | HAS_HUGE_FUNCTION | HAS_IRREDUCIBLE_LOOP))
        return TREAT_AS_SCALAR;
    return found & HAS_FLOAT_ARITHMETIC ? TREAT_VECTORIZE_BLOCKS : TREAT_VECTORIZE;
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

static void add_function(Arena *arena, TranslationUnit *unit, IrFunction *function, unsigned found)
{
    VEC_PUSH(arena, &unit->functions, function);
    unit->found |= found;
}

/* For a function with nothing to gain. The vectorising units would change what its floats do. */
static Treatment any_treatment(const TranslationUnit *units, unsigned found)
{
    bool suits_all = !(found & ~(unsigned)HAS_RINT);
    for (Treatment each = 0; each < TREAT_IN_HASTE; each++)
        if (units[each].functions.count && (suits_all || each < TREAT_VECTORIZE))
            return each;
    return TREAT_AS_SCALAR;
}

TranslationUnits divide_module(const IrModule *module, bool may_vectorize)
{
    Arena *arena = module->scratch;
    TranslationUnit units[TREATMENT_COUNT] = {0};
    unsigned *found = ARENA_ARRAY(arena, unsigned, module->functions.count), all = 0;
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->first)
            all |= found[i] = survey(arena, module->functions.items[i]);
    bool is_one = shadows_library(module);
    for (int late = 0; late < 2; late++)
        for (uint32_t i = 0; i < module->functions.count; i++) {
            IrFunction *function = module->functions.items[i];
            if (!function->first ||
                late == ((found[i] & (HAS_VECTOR | HAS_WORK | HAS_MANY_BRANCHES)) != 0))
                continue;
            Treatment treatment = is_one ? treatment_for(all, false)
                                  : late ? any_treatment(units, found[i])
                                         : treatment_for(found[i], may_vectorize);
            add_function(arena, &units[treatment], function, found[i]);
        }
    TranslationUnits used = {0};
    for (Treatment each = 0; each < TREATMENT_COUNT; each++) {
        units[each].treatment = each;
        if (units[each].functions.count)
            VEC_PUSH(arena, &used, units[each]);
    }
    if (!used.count)
        VEC_PUSH(arena, &used, units[TREAT_AS_SCALAR]);
    return used;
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
