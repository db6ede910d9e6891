/* The associative operations by which the fields of reductions take in their leaves. */
#ifndef REDUCE_KIND_H
#define REDUCE_KIND_H

#include "ir/ir.h"

/* What becomes of a leaf that occurs again. */
typedef enum { REPEAT_KEPT, REPEAT_SCALED, REPEAT_CANCELS, REPEAT_DROPPED } Repeat;

enum {
    KIND_WRAPS = 1 << 0,  /* the result's low bits depend on the leaves' low bits alone */
    KIND_ROUNDS = 1 << 1, /* regrouping changes the result, and needs IR_REASSOC */
    KIND_LEAST = 1 << 2,
    KIND_GREATEST = 1 << 3,
    KIND_SIGNED = 1 << 4,
    KIND_ATOMIC = 1 << 5, /* partial results may be combined in shared memory, as they come */
};

typedef struct {
    const char *name;
    IrOp op;      /* combines two partial results */
    IrOp lane_op; /* takes a leaf, as its first operand, into a lane that began as neutral */
    Repeat repeat;
    unsigned traits;
} Kind;

/* The kind that `op` combines, or NULL. */
const Kind *kind_of(IrOp op);
/* The kind of an associative instruction, or of a subtraction or a fused multiply-add. */
const Kind *kind_of_step(const IrValue *value);
/* The minimum or maximum of `type`; for floats, the one by compare and select. */
const Kind *kind_of_extreme(IrType type, bool greatest, bool is_signed);

/* The value, in every lane of `type`, that leaves the other operand as it is. */
IrValue *kind_neutral(const Kind *kind, IrFunction *function, IrType type);
/* Whether that value has no bit set. */
bool kind_starts_at_zero(const Kind *kind);

#endif
