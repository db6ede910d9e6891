/* Complex numbers. Each is a struct of its two parts, and its arithmetic is spelled out on those,
 * as gcc does it. These take values, not lvalues. */
#ifndef CFRONT_TREE_COMPLEX_H
#define CFRONT_TREE_COMPLEX_H

#include "cfront/tree/check.h"

/* Whether both are numbers, and at least one is complex. */
bool complex_involves(const CType *x, const CType *y);
const CType *complex_common(const CType *x, const CType *y);

/* The parts have one float type. */
Expr *complex_new(Site at, Expr *real, Expr *imaginary);
/* Of any number. This one takes an lvalue too, and then gives one. */
Expr *complex_part(Site at, Expr *x, bool imaginary);
/* Between any two types of number. The result does not share `x`'s memory. */
Expr *complex_convert(Site at, Expr *x, const CType *type);
Expr *complex_nonzero(Site at, Expr *x);
/* `sign` is + or -, or ~ for the conjugate. */
Expr *complex_unary(Site at, char sign, Expr *x);
/* NULL if the operator does not take them. */
Expr *complex_binary(Site at, const Operator *op, Expr *left, Expr *right);

#endif
