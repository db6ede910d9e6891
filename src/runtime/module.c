#include "runtime/module.h"

#include "base/signatures.h"
#include "runtime/load.h"
#include "runtime/perf_map.h"

#include <dlfcn.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

struct fj_module {
    Loaded loaded;
    bool is_in_perf_map;
    fj_origin origin;
    const char *report, *report_json, *assembly;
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
                               1 + strlen(reply->report_json) + 1 + strlen(reply->assembly) + 1);
    if (!module)
        return NULL;
    module->signatures = signatures_unpack(reply->signatures, module->data);
    char *end = module->data + reply->signatures.size;
    module->report = append(&end, reply->report);
    module->report_json = append(&end, reply->report_json);
    module->assembly = append(&end, reply->assembly);
    return module;
}

typedef struct {
    Arena *arena;
    const Reply *reply;
    Loaded loaded;
    bool for_perf;
    fj_module *module;
} Loading;

static void finish_loading(void *argument)
{
    Loading *loading = argument;
    if (loading->for_perf)
        perf_map_add(loading->arena, loading->loaded.image);
    loading->module = new_module(loading->reply);
    if (!loading->module)
        diag_fail(loading->arena->diag, NO_LOC, "out of memory");
}

fj_module *module_load(Arena *arena, const Reply *reply, fj_origin origin, bool for_perf)
{
    Loading loading = {arena, reply, load_image(arena, reply->output), for_perf, NULL};
    if (!diag_try(arena->diag, finish_loading, &loading)) {
        load_release(loading.loaded);
        diag_pass_on(arena->diag);
    }
    loading.module->loaded = loading.loaded;
    loading.module->is_in_perf_map = for_perf;
    loading.module->origin = origin;
    return loading.module;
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
    return __extension__(fj_function) dlsym(module->loaded.handle, name);
}

fj_caller fj_module_caller(const fj_module *module, const char *name)
{
    char *symbol = NULL;
    if (!fj_module_signature(module, name) || asprintf(&symbol, CALLER_PREFIX "%s", name) < 0)
        return NULL;
    fj_caller caller = __extension__(fj_caller) dlsym(module->loaded.handle, symbol);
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

const char *fj_module_assembly(const fj_module *module)
{
    return module ? module->assembly : "";
}

fj_origin fj_module_origin(const fj_module *module)
{
    return module ? module->origin : FJ_FROM_COMPILER;
}

void fj_module_free(fj_module *module)
{
    /* perf's map knows no time, so an address in it must never be used for other code. */
    if (module && !module->is_in_perf_map)
        load_release(module->loaded);
    free(module);
}
