/* What --fp=fast adds: approximate functions of math.h, shared reciprocals and fused multiply-adds.
 * Each is allowed by a flag on the instruction, so IR from LLVM may ask for any of them alone.
 *
 *     math_recognize -> math_simplify -> the vectoriser -> math_expand -> the legaliser */
#ifndef MATH_MATH_H
#define MATH_MATH_H

#include "base/names.h"
#include "ir/ir.h"
#include "target/target.h"

typedef struct {
    const Target *target;
    const Strings *host_symbols; /* sorted: they stand in for the C library's. May be NULL */
} MathContext;

/* Sets, or else clears, the flags that --fp=fast stands for. */
void math_permit(IrFunction *function, bool permitted);

/* Turns calls of math.h into lane-wise operations. */
void math_recognize(const MathContext *context, IrFunction *function);

/* Simplifies powers, shares reciprocals, and decides which products may be fused. It takes and
 * leaves the form that opt_canonicalize gives with the same `guard_loads`. */
void math_simplify(const MathContext *context, IrFunction *function, bool guard_loads);

/* Whether `value` calls libm, and under --fp=fast would work on whole vectors instead. */
bool math_wants_permission(const Target *target, const IrValue *value);

/* Leaves no operation of math.h, of any width, and fuses multiply-adds. */
void math_expand(IrFunction *function, const Target *target);
/* The same for a block that is only priced. It gets no branch, and has a scalar operation wherever
 * there would be a call. */
void math_rehearse(IrBlock *block, const Target *target);

#endif
