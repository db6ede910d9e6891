#include "parallel/openmp.h"

#include "base/names.h"
#include "cfront/regions.h"
#include "opt/opt.h"
#include "parallel/calls.h"
#include "parallel/fork.h"
#include "parallel/link.h"
#include "reduce/kind.h"

static bool uses_openmp(const IrModule *module)
{
    static const char *const names[] = {"omp.*", "fj_omp_*", "GOMP_*"};
    VEC_FOR (function, &module->functions)
        if (!(*function)->first && names_match(names, COUNT_OF(names), (*function)->name))
            return true;
    return false;
}

static void fill_in_neutral_values(IrFunction *function)
{
    IrValues calls = calls_find(function, REGIONS_NEUTRAL);
    VEC_FOR (call, &calls) {
        const Kind *kind = kind_of((IrOp)(*call)->operands[1]->bits);
        ir_replace(*call, kind_neutral(kind, function, (*call)->type));
    }
    ir_apply_replacements(function);
}

/* Where a team meets, other threads' writes become visible, even through a `restrict` pointer. */
static void forget_restrict(IrFunction *function)
{
    if (calls_find(function, "GOMP_").count || calls_find(function, "fj_omp_end").count)
        VEC_FOR (param, &function->signature.params)
            param->noalias = false;
}

/* The regions as the front end made them, which are only ever copied. */
static Map find_regions(const IrModule *module)
{
    Map regions = {0};
    VEC_FOR (function, &module->functions) {
        IrValues forks = calls_find(*function, REGIONS_FORK);
        VEC_FOR (fork, &forks) {
            IrFunction *region = (*fork)->operands[FORK_REGION]->function;
            *map_slot(module->scratch, &regions, &region, sizeof region) = region;
        }
    }
    return regions;
}

bool parallel_lower_openmp(IrModule *module)
{
    if (!uses_openmp(module))
        return false;
    VEC_FOR (function, &module->functions) {
        fill_in_neutral_values(*function);
        forget_restrict(*function);
        IrValues calls = calls_find(*function, "fj_omp_");
        VEC_FOR (call, &calls)
            VEC_PUSH(module->arena, &module->directives, (*call)->loc);
    }
    link_team(module);
    /* So that the cost model sees through helpers, and forks see their callers' constants. */
    opt_inline(module);
    Map regions = find_regions(module);
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (!map_get(&regions, &module->functions.items[i], sizeof(IrFunction *)))
            fork_expand_all(module->functions.items[i]);
    opt_inline(module);
    return true;
}
