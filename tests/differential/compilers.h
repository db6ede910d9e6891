/* The two ways to build kernels: the system's C compiler, which is the reference, and foldjit. */
#ifndef DIFFERENTIAL_COMPILERS_H
#define DIFFERENTIAL_COMPILERS_H

#include "differential/kernel.h"
#include "support/targets.h"

#include <foldjit.h>

/* Compiles with `cc -O0`, or the command in $FOLDJIT_TEST_CC. A handle from dlopen; else NULL, and
 * the compiler has said why. The buffers are volatile, so that it reads all that the source does.
 * Traced kernels report their accesses instead, and trap on undefined behaviour. */
void *reference_load(Arena *arena, const Kernel *kernels, size_t count);
fj_function reference_function(void *library, const char *name);

/* As fj_compile, with the options in one string, spaces between them. */
fj_module *compile_with(fj_engine *engine, const char *source, const char *options,
                        fj_error **error);

typedef struct {
    unsigned vectorised, scalar;
    const char *reason; /* for the first that is scalar */
} Verdict;

/* Counts the reductions of a function in what fj_module_explain gives. */
Verdict verdict_of(Arena *arena, const char *explanation, const char *function);

typedef struct {
    const char *name;
    unsigned widest; /* bits */
    Arch arch;
} Level;

/* The targets that this machine runs, from the most basic to "native". Returns how many. */
enum { MAX_LEVELS = COMPILED_TARGET_COUNT };
unsigned levels_here(Arena *arena, Level levels[MAX_LEVELS]);

#endif
