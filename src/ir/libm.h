/* The operations that stand for functions of math.h. */
#ifndef IR_LIBM_H
#define IR_LIBM_H

#include "ir/build.h"

/* What C calls `op` on the element of `type`, such as "expf". */
const char *ir_libm_name(Arena *arena, IrOp op, IrType type);
/* Whether `name` is that of the function `base` for `type`, which is a float or a double. */
bool ir_libm_is_named(const char *name, const char *base, IrType type);
/* Whether the function sets a variable that the module uses, as lgamma does `signgam`. */
bool ir_libm_has_effect(const IrModule *module, const char *name);
/* The operation that the function `name` does on `type`; IR_CALL if there is none. */
IrOp ir_libm_op(const char *name, IrType type);

#define IR_VECTOR_ABI_PREFIX "_ZGV"

/* Whether it is a function of libmvec, whose operands and result are registers of one type. */
bool ir_libm_is_vector_variant(const IrFunction *function);

/* Both ask the C library of this process, and return false if it lacks the function. */
bool ir_libm_call(const char *name, IrType type, uint32_t count, const IrBits *in, IrBits *result);
bool ir_libm_evaluate(IrOp op, IrType type, const IrBits *in, IrBits *result);

/* Where `wanted` does not hold, gives the operation `call` arguments that it is quick on. */
void ir_libm_guard(IrValue *call, IrValue *wanted);

#endif
