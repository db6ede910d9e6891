/* What the parts of the pass `simplify` share. The parts are the rewrites that no row of
 * opt/rules/rules.def can state. Each looks at one scalar instruction, whose operands are
 * simplified already, and returns an equal value or NULL. It builds nothing unless it succeeds. */
#ifndef OPT_SIMPLIFY_SIMPLIFIER_H
#define OPT_SIMPLIFY_SIMPLIFIER_H

#include "analysis/address.h"

typedef struct Simplifier Simplifier;

/* These build before the instruction being simplified, and simplify and share what they build. */
IrValue *simplify_const(Simplifier *s, IrType type, IrBits bits);
IrValue *simplify_unary(Simplifier *s, IrOp op, IrValue *x);
IrValue *simplify_binary(Simplifier *s, IrOp op, IrValue *x, IrValue *y);
IrValue *simplify_cast(Simplifier *s, IrOp op, IrType type, IrValue *x);

/* libm.c */
IrValue *simplify_call(Simplifier *s, IrValue *value);

/* popcount.c. The address has one term, and lies in a constant global. */
IrValue *simplify_counted_fields(Simplifier *s, IrValue *value);
IrValue *simplify_counting_table(Simplifier *s, const IrValue *load, Address address);

/* bswap.c */
IrValue *simplify_swapped_bytes(Simplifier *s, IrValue *value);

#endif
