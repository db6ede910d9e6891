/* The pass table. */
#ifndef DRIVER_PASSES_H
#define DRIVER_PASSES_H

#include "base/names.h"
#include "base/options.h"
#include "ir/ir.h"
#include "plan/report.h"
#include "target/target.h"

typedef struct {
    IrModule *module;
    const Options *options;
    const Target *target;
    const Strings *host_symbols; /* sorted; may be NULL */
    bool will_link;              /* so that every symbol in use must be defined */
    Arena *workshop;             /* holds a function while passes work on it */
    Map precedents;
    Report report; /* filled by the passes */
} Pipeline;

/* Runs the comma-separated passes in `names`, or for NULL all that the back end needs, as far as
 * `last` unless that is NULL. Plans that are left at the end go to `plans`, which may be NULL.
 * Fails through the module's diagnostics: on an unknown name, and as --require-vector asks. */
void passes_run(Pipeline *pipeline, const char *names, const char *last, FILE *plans);

#endif
