/* The engine from inside, for the rest of the library and for the command. */
#ifndef RUNTIME_ENGINE_H
#define RUNTIME_ENGINE_H

#include "runtime/cache.h"
#include "runtime/pool.h"
#include "runtime/symbols.h"

#include <foldjit.h>

struct fj_engine {
    Arena settings; /* holds the strings below; never added to after the engine is made */
    Pool pool;
    Cache cache;
    Symbols symbols;
    bool writes_perf_map; /* for every module */
};

/* Loads the module for a request's source and options, with `options` added to those. */
fj_module *engine_compile(fj_engine *engine, Arena *arena, Request request,
                          const char *const *options);

#endif
