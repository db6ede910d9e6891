#include "runtime/module.h"

#include "runtime/load.h"

#include <dlfcn.h>
#include <stdlib.h>

struct fj_module {
    void *handle;
    fj_origin origin;
    const char *report, *report_json;
    /* Sorted. dlsym alone would also find variables, and the functions of the C library. */
    size_t function_count;
    const char *functions[]; /* the text of all strings follows */
};

static const char *append(char **end, const char *text)
{
    const char *copy = *end;
    *end = stpcpy(*end, text) + 1;
    return copy;
}

static fj_module *new_module(const Reply *reply)
{
    size_t count = reply->functions.count;
    size_t size = sizeof(fj_module) + strlen(reply->report) + 1 + strlen(reply->report_json) + 1;
    for (size_t i = 0; i < count; i++)
        size += sizeof(char *) + strlen(reply->functions.items[i]) + 1;
    fj_module *module = malloc(size);
    if (!module)
        return NULL;
    char *end = (char *)(module->functions + count);
    module->report = append(&end, reply->report);
    module->report_json = append(&end, reply->report_json);
    module->function_count = count;
    for (size_t i = 0; i < count; i++)
        module->functions[i] = append(&end, reply->functions.items[i]);
    names_sort(module->functions, count);
    return module;
}

fj_module *module_load(Arena *arena, const Reply *reply, fj_origin origin)
{
    void *handle = load_image(arena, reply->output);
    fj_module *module = new_module(reply);
    if (!module) {
        load_release(handle);
        diag_fail(arena->diag, NO_LOC, "out of memory");
    }
    module->handle = handle;
    module->origin = origin;
    return module;
}

fj_function fj_module_function(const fj_module *module, const char *name)
{
    if (!module || !name || !names_contain(module->functions, module->function_count, name))
        return NULL;
    return __extension__(fj_function) dlsym(module->handle, name);
}

const char *fj_module_explain(const fj_module *module)
{
    return module ? module->report : "";
}

const char *fj_module_explain_json(const fj_module *module)
{
    return module ? module->report_json : "";
}

fj_origin fj_module_origin(const fj_module *module)
{
    return module ? module->origin : FJ_FROM_COMPILER;
}

void fj_module_free(fj_module *module)
{
    if (module)
        load_release(module->handle);
    free(module);
}
