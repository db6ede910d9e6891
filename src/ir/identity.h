/* The identities of the binary operations: the one table of them. They are exact for floats too,
 * but for the payload of a NaN: x + -0.0 is x even where x is a zero. */
#ifndef IR_IDENTITY_H
#define IR_IDENTITY_H

#include "ir/ir.h"

/* The bits of one element e for which `x op e` is always x. False if there is none. */
bool ir_identity_bits(IrOp op, IrType type, IrBits *bits);
/* That e in every lane of `type`, or NULL. */
IrValue *ir_right_identity(IrFunction *function, IrOp op, IrType type);
/* The e for which `e op x` is always x, or NULL. A reduction by `op` begins with it. */
IrValue *ir_left_identity(IrFunction *function, IrOp op, IrType type);

#endif
