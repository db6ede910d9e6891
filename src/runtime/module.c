#include "runtime/module.h"

#include "base/signatures.h"
#include "runtime/load.h"

#include <dlfcn.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

struct fj_module {
    void *handle;
    fj_origin origin;
    const char *report, *report_json;
    /* dlsym alone would also find variables, and the functions of the C library. */
    Signatures signatures;
    alignas(max_align_t) char data[]; /* the signatures, and then the text of the strings */
};

static const char *append(char **end, const char *text)
{
    const char *copy = *end;
    *end = stpcpy(*end, text) + 1;
    return copy;
}

static fj_module *new_module(const Reply *reply)
{
    fj_module *module = malloc(sizeof(fj_module) + reply->signatures.size + strlen(reply->report) +
                               1 + strlen(reply->report_json) + 1);
    if (!module)
        return NULL;
    module->signatures = signatures_unpack(reply->signatures, module->data);
    char *end = module->data + reply->signatures.size;
    module->report = append(&end, reply->report);
    module->report_json = append(&end, reply->report_json);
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

size_t fj_module_function_count(const fj_module *module)
{
    return module ? module->signatures.count : 0;
}

const fj_signature *fj_module_signature_at(const fj_module *module, size_t index)
{
    return index < fj_module_function_count(module) ? &module->signatures.items[index] : NULL;
}

const fj_signature *fj_module_signature(const fj_module *module, const char *name)
{
    return module && name ? signatures_find(module->signatures, name) : NULL;
}

fj_function fj_module_function(const fj_module *module, const char *name)
{
    if (!fj_module_signature(module, name))
        return NULL;
    return __extension__(fj_function) dlsym(module->handle, name);
}

fj_caller fj_module_caller(const fj_module *module, const char *name)
{
    char *symbol = NULL;
    if (!fj_module_signature(module, name) || asprintf(&symbol, CALLER_PREFIX "%s", name) < 0)
        return NULL;
    fj_caller caller = __extension__(fj_caller) dlsym(module->handle, symbol);
    free(symbol);
    return caller;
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
