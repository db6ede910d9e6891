#include "parallel/link.h"

#include "base/names.h"
#include "cfront/cfront.h"
#include "ir/clone.h"
#include "parallel/calls.h"

#include <string.h>

static bool is_public(const IrFunction *function)
{
    return name_starts_with(function->name, "fj_omp_");
}

static bool needs_team(const IrModule *module)
{
    VEC_FOR (function, &module->functions)
        if (!(*function)->first && is_public(*function))
            return true;
    return false;
}

/* The function of `module` that stands for one of team.c. */
static IrFunction *adopt(IrModule *module, IrFunction *function)
{
    if (function->first && !is_public(function))
        function->name = arena_format(module->arena, "omp.%s", function->name);
    IrFunction *own = ir_find_function(module, function->name);
    if (own && own->first)
        diag_fail(module->arena->diag, own->loc, "the name '%s' is needed for OpenMP", own->name);
    function->module = module;
    function->exported = false;
    if (!own)
        VEC_PUSH(module->arena, &module->functions, function);
    return own ? own : function;
}

static IrFunction *find_adopted(IrFunction *function, void *adopted)
{
    return map_get(adopted, &function, sizeof function);
}

void link_team(IrModule *module)
{
    if (!needs_team(module))
        return;
    SourceFile *source = ARENA_NEW(module->arena, SourceFile);
    *source = (SourceFile){"<openmp>", link_team_source, strlen(link_team_source)};
    module->runtime = source;
    IrModule *team = cfront_compile(module->arena, module->scratch, source, &(Options){0}, NULL);
    Map adopted = {0};
    VEC_FOR (function, &team->functions) {
        IrFunction *own = adopt(module, *function);
        *map_slot(module->scratch, &adopted, function, sizeof(IrFunction *)) = own;
    }
    VEC_FOR (function, &team->functions) {
        IrFunction *own = find_adopted(*function, &adopted);
        calls_redirect(*function, find_adopted, &adopted);
        if (own != *function && (*function)->first)
            ir_move_body(own, *function);
    }
}
