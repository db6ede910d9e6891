#include "runtime/engine.h"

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
    arena_release(&engine->settings);
}

void fj_engine_free(fj_engine *engine)
{
    if (engine)
        error_guard(tear_down, engine, NULL);
    free(engine);
}

static void compile(Arena *arena, void *argument)
{
    Compilation *compilation = argument;
    if (!compilation->engine || !compilation->source)
        diag_fail(arena->diag, NO_LOC, "fj_compile: the %s is NULL",
                  compilation->engine ? "source" : "engine");
    Request request = {.goal = GOAL_MODULE, .source = bytes_of(compilation->source)};
    for (const char *const *option = compilation->options; option && *option; option++)
        VEC_PUSH(arena, &request.options, *option);
    /* The compiler parses them too, but a mistake here need not start it. */
    options_parse(arena, request.options.items, request.options.count);
    Reply reply = pool_ask(&compilation->engine->pool, arena, request);
    compilation->module = module_load(arena, &reply);
}

fj_module *fj_compile(fj_engine *engine, const char *source, const char *const *options,
                      fj_error **error)
{
    Compilation compilation = {engine, source, options, NULL};
    error_guard(compile, &compilation, error);
    return compilation.module;
}
