/* The engine from inside, for the rest of the library and for the command. */
#ifndef RUNTIME_ENGINE_H
#define RUNTIME_ENGINE_H

#include "runtime/pool.h"

#include <foldjit.h>

struct fj_engine {
    Arena settings; /* holds the strings below; never added to after the engine is made */
    Pool pool;
};

#endif
