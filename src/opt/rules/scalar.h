/* The parts of a RuleHost that are the same for every pass over IR values. */
#ifndef OPT_RULES_SCALAR_H
#define OPT_RULES_SCALAR_H

#include "ir/build.h"
#include "opt/rules/rules.h"

typedef struct {
    RuleHost host;
    IrBuilder builder;
} ScalarHost;

/* Its `build` only emits the operation, and it has no `hint`. Vectors are opaque to it. */
ScalarHost rules_scalar_host(void);

/* The operand itself, if `model` is a cast to that one's own type; else a new instruction. */
IrValue *rules_emit(IrBuilder *b, const RuleView *model);

#endif
