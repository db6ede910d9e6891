#include "cli/doctor.h"

#include "base/file.h"
#include "runtime/engine.h"
#include "runtime/module.h"
#include "runtime/processor.h"

#include <stdio.h>
#include <stdlib.h>

/* It needs the C library, so that linking to that is tried too. */
static const char kernel[] = "#include <math.h>\n"
                             "double probe(const int *a)\n"
                             "{\n"
                             "    int sum = 0;\n"
                             "    for (int i = 0; i < 16; i++)\n"
                             "        sum += a[i];\n"
                             "    return exp2(sum);\n"
                             "}\n";

/* Each goal needs one tool more than the one before it. */
static const struct {
    const char *name;
    Goal goal;
} stages[] = {
    {"compiler", GOAL_REPORT}, {"libgccjit", GOAL_ASSEMBLY}, {"assembler", GOAL_OBJECT},
    {"linker", GOAL_SHARED},   {"loading", GOAL_MODULE},
};

static const struct {
    const char *symptom, *remedy;
} remedies[] = {
    {FILE_NO_ROOM, "set TMPDIR to a folder that has room"},
    {"No space left", "set TMPDIR to a folder that has room"},
    {"libgccjit.so", "install the package libgccjit0"},
    {"libjansson.so", "install the package libjansson4"},
    {"libgcc_s.so", "install the package libgcc-s1"},
    {"binutils", "install the package binutils"},
    {"cannot start the compiler", "install foldjit again, or set FOLDJIT_CC to its foldjit-cc"},
    {"foldjit-cc", "use the foldjit-cc that was built with this command"},
    {"cannot make a folder", "set TMPDIR to a folder that can be written"},
    {"cannot load", "mount /proc, or set TMPDIR to a folder that is not mounted noexec"},
};

typedef struct {
    Arena *arena;
    fj_engine *engine;
    Goal goal;
} Trial;

static void run_trial(void *argument)
{
    const Trial *trial = argument;
    Request request = {.goal = trial->goal, .source = bytes_of(kernel)};
    Reply reply = pool_ask(&trial->engine->pool, trial->arena, request);
    if (trial->goal != GOAL_MODULE)
        return;
    fj_module *module = module_load(trial->arena, &reply, FJ_FROM_COMPILER, false);
    double (*probe)(const int *) = (double (*)(const int *))fj_module_function(module, "probe");
    bool right = probe && probe((int[16]){[0] = 1, [7] = 2, [15] = 7}) == 1024;
    fj_module_free(module);
    if (!right)
        diag_fail(trial->arena->diag, NO_LOC, "the compiled code gave a wrong answer");
}

static void print_failure(const char *stage, const char *message)
{
    printf("%-10s FAILED\n%s", stage, message);
    for (size_t i = 0; i < COUNT_OF(remedies); i++) {
        if (strstr(message, remedies[i].symptom)) {
            printf("To mend this, %s.\n", remedies[i].remedy);
            return;
        }
    }
}

/* A cache that cannot be used costs only speed, so it is no failure. */
static void examine_cache(Arena *arena, const DiskCache *cache)
{
    const char *fault = cache->folder ? disk_cache_prepare(cache, arena) : NULL;
    if (!cache->folder)
        printf("%-10s off\n", "cache");
    else if (fault)
        printf("%-10s nothing is saved in %s: %s\n", "cache", cache->folder, fault);
    else
        printf("%-10s ok (%s)\n", "cache", cache->folder);
}

bool doctor_examine(Arena *arena, fj_engine *engine)
{
    printf("foldjit %s, with %u-bit vectors, using %s\n", fj_version(), processor_vector_bits(),
           engine->pool.program);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (!diag_try(arena->diag, run_trial, &(Trial){arena, engine, stages[i].goal})) {
            print_failure(stages[i].name, diag_message(arena->diag));
            free(arena->diag->message);
            return false;
        }
        printf("%-10s ok\n", stages[i].name);
    }
    examine_cache(arena, &engine->cache.disk);
    return true;
}
