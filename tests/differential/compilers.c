#include "differential/compilers.h"

#include "base/file.h"
#include "base/vec.h"
#include "differential/trace.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32 };

/* A trap needs no library, and compiles faster than a report. */
static const char trap_undefined[] =
    "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow,builtin "
    "-fsanitize-undefined-trap-on-error";

void *reference_load(Arena *arena, const Kernel *kernels, size_t count)
{
    char *folder = arena_format(arena, "%s/foldjit-reference-XXXXXX", file_temporary_root());
    if (!mkdtemp(folder))
        return NULL;
    const char *path = arena_format(arena, "%s/reference.so", folder);
    setenv("FOLDJIT_TEST_OUTPUT", path, true);
    bool traced = kernels->is_traced;
    FILE *compiler =
        popen(arena_format(arena,
                           "${FOLDJIT_TEST_CC:-cc} -O0 -ffp-contract=off %s -w -pipe -shared -fPIC "
                           "-x c - -o \"$FOLDJIT_TEST_OUTPUT\" -lm",
                           traced ? trap_undefined : ""),
              "w");
    if (compiler)
        fputs(traced ? kernels_traced_source(arena, kernels, count)
                     : kernels_source(arena, kernels, count, "volatile "),
              compiler);
    void *library = compiler && pclose(compiler) == 0 ? dlopen(path, RTLD_NOW) : NULL;
    file_remove_folder(folder);
    if (library && traced)
        trace_attach(library);
    return library;
}

fj_function reference_function(void *library, const char *name)
{
    void *address = dlsym(library, name);
    fj_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

fj_module *compile_with(fj_engine *engine, const char *source, const char *options,
                        fj_error **error)
{
    char *copy = strdup(options), *rest = copy;
    const char *words[MOST_OPTIONS + 1] = {0};
    for (unsigned i = 0; copy && i < MOST_OPTIONS; i++)
        words[i] = strtok_r(rest, " ", &rest);
    fj_module *module = fj_compile(engine, source, words, error);
    free(copy);
    return module;
}

Verdict verdict_of(Arena *arena, const char *explanation, const char *function)
{
    const char *heading = arena_format(arena, ": in %s: ", function);
    Verdict verdict = {0};
    for (const char *at = explanation; (at = strstr(at, heading)); at++) {
        const char *entry = at + strlen(heading);
        entry = arena_string(arena, entry, strcspn(entry, "\n"));
        if (strstr(entry, ": vectorised at "))
            verdict.vectorised++;
        else if (strstr(entry, ": left scalar: ") && verdict.scalar++ == 0)
            verdict.reason = entry;
    }
    return verdict;
}

unsigned levels_here(Arena *arena, Level levels[MAX_LEVELS])
{
    unsigned count = 0;
    for (unsigned i = 0; i < COMPILED_TARGET_COUNT; i++) {
        const Target *target = compiled_target(arena, i);
        if (target)
            levels[count++] = (Level){target->name, target->vector_bits, target->arch};
    }
    return count;
}
