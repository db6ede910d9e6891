/* Adds instructions at one place. Nothing is folded here. */
#ifndef IR_BUILD_H
#define IR_BUILD_H

#include "ir/ir.h"

typedef struct {
    IrFunction *function;
    IrBlock *block;
    IrValue *before; /* NULL for the end of the block */
    Loc loc;
} IrBuilder;

/* Builds just before `value`, at its source position. */
IrBuilder ir_builder_before(IrValue *value);

IrValue *ir_emit(IrBuilder *b, IrOp op, IrType type, uint32_t count, IrValue *const *operands);

/* The result has the type of the first operand. */
IrValue *ir_unary(IrBuilder *b, IrOp op, IrValue *x);
IrValue *ir_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y);
IrValue *ir_binary_const(IrBuilder *b, IrOp op, IrValue *x, IrBits y);

/* `x` itself if it has that type already. */
IrValue *ir_cast(IrBuilder *b, IrOp op, IrType type, IrValue *x);
/* Truncates or extends an integer to the element of `type`. */
IrValue *ir_resize(IrBuilder *b, IrType type, IrValue *x, bool is_signed);

IrValue *ir_compare(IrBuilder *b, IrPredicate predicate, IrValue *x, IrValue *y);
IrValue *ir_select(IrBuilder *b, IrValue *condition, IrValue *then, IrValue *otherwise);

/* Goes to the start of the entry block, wherever the builder stands. */
IrValue *ir_alloca(IrBuilder *b, uint64_t size, unsigned align);
/* `pointer` itself for 0 bytes. */
IrValue *ir_offset(IrBuilder *b, IrValue *pointer, int64_t bytes);
IrValue *ir_load(IrBuilder *b, IrType type, IrValue *pointer);
IrValue *ir_store(IrBuilder *b, IrValue *pointer, IrValue *value);
IrValue *ir_call(IrBuilder *b, const IrSignature *signature, IrValue *callee,
                 IrValue *const *arguments);

IrValue *ir_splat(IrBuilder *b, IrValue *scalar, unsigned lanes);
IrValue *ir_extract(IrBuilder *b, IrValue *vector, unsigned lane);
IrValue *ir_insert_lane(IrBuilder *b, IrValue *vector, IrValue *scalar, unsigned lane);
/* Copies `picks`. `y` may be NULL. */
IrValue *ir_shuffle(IrBuilder *b, IrValue *x, IrValue *y, unsigned lanes, const int *picks);

/* An empty phi at the start of `block`. */
IrValue *ir_phi(IrBlock *block, IrType type, Loc loc);
IrValue *ir_br(IrBuilder *b, IrBlock *target);
IrValue *ir_condbr(IrBuilder *b, IrValue *condition, IrBlock *then, IrBlock *otherwise);
IrValue *ir_switch(IrBuilder *b, IrValue *value, IrBlock *otherwise, uint32_t count,
                   IrValue *const *cases, IrBlock *const *targets);
IrValue *ir_ret(IrBuilder *b, IrValue *value); /* NULL for none */

#endif
