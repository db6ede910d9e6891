/* Finding and making calls by name. */
#ifndef PARALLEL_CALLS_H
#define PARALLEL_CALLS_H

#include "ir/build.h"

/* Whether `value` calls an undefined function whose name starts with `prefix`. */
bool calls_is(const IrValue *value, const char *prefix);
/* All such calls, in the scratch arena. */
IrValues calls_find(const IrFunction *function, const char *prefix);

IrValue *calls_emit(IrBuilder *b, IrFunction *callee, IrValue *const *arguments);
IrSignature calls_signature(Arena *arena, IrType result, unsigned count, const IrType *params);
/* Starts the body of a new function. */
IrBuilder calls_define(IrModule *module, const char *name, IrSignature signature, Loc loc);
/* A copy that the module lists, under the function's name with `suffix`. It is not exported. */
IrFunction *calls_copy(IrFunction *function, const char *suffix);
/* Replaces each function that `function` mentions by what `choose` returns for it. */
void calls_redirect(IrFunction *function, IrFunction *(*choose)(IrFunction *, void *),
                    void *argument);
/* Makes the function use `value`, a leaf of any function, in place of that parameter. */
void calls_fix_param(IrFunction *function, unsigned index, const IrValue *value);

#endif
