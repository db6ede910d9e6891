#include "runtime/engine.h"

#include "base/file.h"
#include "base/options.h"
#include "runtime/error.h"
#include "runtime/locate.h"
#include "runtime/module.h"

#include <stdlib.h>

enum { DEFAULT_TIME_LIMIT_MS = 120 * 1000 };

typedef struct {
    fj_engine *engine;
    fj_config config;
} Setup;

typedef struct {
    fj_engine *engine;
    const char *source;
    const char *const *options;
    fj_module *module;
} Compilation;

typedef struct {
    const char *call;
    fj_engine *engine;
    const char *name;
    uintptr_t address;
} Definition;

const char *fj_version(void)
{
    return PACKAGE_VERSION;
}

static void set_up(Arena *arena, void *argument)
{
    const Setup *setup = argument;
    const fj_config *config = &setup->config;
    fj_engine *engine = setup->engine;
    engine->settings.diag = arena->diag;
    engine->pool.program = locate_compiler(&engine->settings, config->compiler);
    engine->pool.time_limit_ms =
        config->time_limit_ms ? config->time_limit_ms : DEFAULT_TIME_LIMIT_MS;
    cache_set_up(&engine->cache, &engine->settings, config, engine->pool.program);
    const char *perf_map = secure_getenv("FOLDJIT_PERF_MAP");
    engine->writes_perf_map = perf_map && strcmp(perf_map, "1") == 0;
    engine->settings.diag = NULL;
}

fj_engine *fj_engine_new(const fj_config *config)
{
    Setup setup = {calloc(1, sizeof(fj_engine)), config ? *config : (fj_config){0}};
    if (setup.engine && error_guard(set_up, &setup, NULL))
        return setup.engine;
    fj_engine_free(setup.engine);
    return NULL;
}

static void tear_down(Arena *arena, void *argument)
{
    (void)arena;
    fj_engine *engine = argument;
    pool_stop(&engine->pool);
    memory_cache_clear(&engine->cache.memory);
    symbols_clear(&engine->symbols);
    arena_release(&engine->settings);
}

void fj_engine_free(fj_engine *engine)
{
    if (engine)
        error_guard(tear_down, engine, NULL);
    free(engine);
}

static void define(Arena *arena, void *argument)
{
    const Definition *definition = argument;
    const char *fault = !definition->engine                     ? "the engine is NULL"
                        : !name_is_identifier(definition->name) ? "the name must be a C identifier"
                        : !definition->address                  ? "the address is NULL"
                                                                : NULL;
    if (fault)
        diag_fail(arena->diag, NO_LOC, "%s: %s", definition->call, fault);
    symbols_define(&definition->engine->symbols, arena->diag, definition->name,
                   definition->address);
}

bool fj_engine_define_function(fj_engine *engine, const char *name, fj_function function,
                               fj_error **error)
{
    return error_guard(define, &(Definition){__func__, engine, name, (uintptr_t)function}, error);
}

bool fj_engine_define_variable(fj_engine *engine, const char *name, const void *address,
                               fj_error **error)
{
    return error_guard(define, &(Definition){__func__, engine, name, (uintptr_t)address}, error);
}

/* The file that the source is called after, if it has the same text; or else a copy, or NULL. */
static const char *place_source(fj_engine *engine, Arena *arena, const char *name, Bytes source)
{
    struct stat status;
    Bytes file;
    if (name && stat(name, &status) == 0 && S_ISREG(status.st_mode) &&
        (size_t)status.st_size == source.size && file_read(arena, name, &file) &&
        file.size == source.size && memcmp(file.data, source.data, file.size) == 0)
        return locate_absolute(arena, name);
    return disk_cache_keep_source(&engine->cache.disk, arena, name ? basename(name) : "source.c",
                                  source);
}

fj_module *engine_compile(fj_engine *engine, Arena *arena, Request request,
                          const char *const *options)
{
    request.goal = GOAL_MODULE;
    request.host_symbols = symbols_names(&engine->symbols, arena);
    for (const char *const *option = options; option && *option; option++)
        VEC_PUSH(arena, &request.options, *option);
    /* The compiler parses them too, but a mistake here need not start it. */
    Options parsed = options_parse(arena, request.options.items, request.options.count);
    if (parsed.debug_info)
        request.source_path = place_source(engine, arena, parsed.name, request.source);

    Hash key = cache_key(&engine->cache, arena, &request);
    Reply reply;
    fj_origin origin = cache_get(&engine->cache, arena, key, &reply);
    if (origin == FJ_FROM_COMPILER) {
        reply = pool_ask(&engine->pool, arena, request);
        cache_put(&engine->cache, arena, key, &reply);
    }
    reply.output = symbols_resolve(&engine->symbols, arena, reply.output);
    return module_load(arena, &reply, origin, parsed.perf_map || engine->writes_perf_map);
}

static void compile(Arena *arena, void *argument)
{
    Compilation *compilation = argument;
    if (!compilation->engine || !compilation->source)
        diag_fail(arena->diag, NO_LOC, "fj_compile: the %s is NULL",
                  compilation->engine ? "source" : "engine");
    Request request = {.source = bytes_of(compilation->source)};
    compilation->module = engine_compile(compilation->engine, arena, request, compilation->options);
}

fj_module *fj_compile(fj_engine *engine, const char *source, const char *const *options,
                      fj_error **error)
{
    Compilation compilation = {engine, source, options, NULL};
    error_guard(compile, &compilation, error);
    return compilation.module;
}
