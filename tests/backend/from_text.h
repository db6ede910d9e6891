/* Parses, legalises and compiles IR. A NULL target is the native one. */
#ifndef BACKEND_FROM_TEXT_H
#define BACKEND_FROM_TEXT_H

#include "support/compiled.h"
#include "support/workspace.h"
#include "target/instruction.h"

#include <criterion/criterion.h>

void *text_load(const char *text);
const char *text_assembly(const char *text, const char *target);
/* The same, with `set` for the target's instructions. */
const char *text_assembly_with(const char *text, const char *target, const InstructionSet *set);
/* The text must not compile and link. Returns the message. */
const char *text_failure(const char *text);

/* The function of that name, as a pointer to `result (parameters)`. */
#define FUNCTION(library, name, result, ...)                                                       \
    ((result(*)(__VA_ARGS__))compiled_function(library, name))

#endif
