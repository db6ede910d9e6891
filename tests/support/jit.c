#include "support/jit.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32 };

static fj_module *compile(fj_engine *engine, const char *source, const char *options,
                          fj_error **error)
{
    char *copy = strdup(options), *rest = copy;
    const char *words[MOST_OPTIONS + 1] = {0};
    for (unsigned i = 0; copy && i < MOST_OPTIONS; i++)
        words[i] = strtok_r(rest, " ", &rest);
    fj_engine *own = engine ? NULL : fj_engine_new(NULL);
    fj_module *module = fj_compile(engine ? engine : own, source, words, error);
    fj_engine_free(own);
    free(copy);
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
