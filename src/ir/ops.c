#include "ir/ops.h"

enum {
    COMMUTES = IR_COMMUTES,
    ASSOCIATES = IR_ASSOCIATES,
    IDEMPOTENT = IR_IDEMPOTENT,
    TRAPS = IR_TRAPS,
    READS = IR_READS,
    WRITES = IR_WRITES,
    PINNED = IR_PINNED,
    ENDS = IR_ENDS,
    POISON_FLAG = IR_POISON_FLAG,
    LIBM = IR_LIBM,
    UNIFORM = IR_UNIFORM,
};

const IrOpInfo ir_ops[IR_OP_COUNT] = {
#define OP(name, spelling, arity, form, traits) {spelling, arity, IR_FORM_##form, traits},
#include "ir/ops.def"
#undef OP
};
