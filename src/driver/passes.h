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
    Report report;               /* filled by the passes */
} Pipeline;

/* Runs the comma-separated passes in `names`, or for NULL all that the back end needs. Fails
 * through the module's diagnostics: on an unknown name, and as --require-vector asks. */
void passes_run(Pipeline *pipeline, const char *names);

#endif
