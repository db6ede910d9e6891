/* What the pure scalar operations compute, for the interpreter and for constant folding. */
#ifndef IR_EVALUATE_H
#define IR_EVALUATE_H

#include "ir/ir.h"

/* One lane of `value`, from one lane of each operand. It covers the forms INT, FLOAT, COMPARE,
 * SELECT and CAST (a BITCAST only between equal numbers of lanes), and PTRADD. False for any other
 * opcode, and where the operation would trap. */
bool ir_evaluate(const IrValue *value, const IrBits *operands, IrBits *result);

#endif
