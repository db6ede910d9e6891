#include "support/jit.h"

#include "support/shell.h"

#include "differential/compilers.h"

#include <criterion/criterion.h>

enum { EMULATED_LIMIT_MS = 30 * 60 * 1000 };

static fj_module *compile(fj_engine *engine, const char *source, const char *options,
                          fj_error **error)
{
    fj_config config = {.time_limit_ms = is_emulated() ? EMULATED_LIMIT_MS : 0};
    fj_engine *own = engine ? NULL : fj_engine_new(&config);
    fj_module *module = compile_with(engine ? engine : own, source, options, error);
    fj_engine_free(own);
    return module;
}

fj_module *jit_compile(fj_engine *engine, const char *source, const char *options)
{
    fj_error *error = NULL;
    fj_module *module = compile(engine, source, options, &error);
    cr_assert(module && !error, "with '%s': %s", options, fj_error_message(error));
    return module;
}

const char *jit_failure(fj_engine *engine, const char *source, const char *options)
{
    fj_error *error = NULL;
    fj_module *module = compile(engine, source, options, &error);
    cr_assert(!module && error, "an error was expected with '%s' from:\n%s", options, source);
    return fj_error_message(error);
}

fj_function jit_function(const fj_module *module, const char *name)
{
    fj_function function = fj_module_function(module, name);
    cr_assert(function, "there is no function '%s'", name);
    return function;
}

int jit_call(const fj_module *module, const char *name)
{
    return ((int (*)(void))jit_function(module, name))();
}
