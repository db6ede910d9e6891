/* Compiling through the library in a test. Options are one string, with spaces between them. */
#ifndef SUPPORT_JIT_H
#define SUPPORT_JIT_H

#include <foldjit.h>

/* Fails the test with the error, if there is one. A NULL engine means one made for this call. */
fj_module *jit_compile(fj_engine *engine, const char *source, const char *options);

/* The source must not compile. Returns the message, which lasts until the test ends. */
const char *jit_failure(fj_engine *engine, const char *source, const char *options);

/* Fails the test if there is no such function. */
fj_function jit_function(const fj_module *module, const char *name);

/* Calls `int name(void)`. */
int jit_call(const fj_module *module, const char *name);

#endif
