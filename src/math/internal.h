/* What the parts of math/ share, apart from the formulas. */
#ifndef MATH_INTERNAL_H
#define MATH_INTERNAL_H

#include "ir/libm.h"
#include "math/math.h"

/* Whether neither the module nor the host defines `name`. */
bool math_is_declared_only(const MathContext *context, const IrModule *module, const char *name);
/* Whether a call of `name` would reach a function of the system's libraries that has no effects. */
bool math_is_from_library(const MathContext *context, const IrModule *module, const char *name);

/* Whether a rewrite may bring in `op`, as an approximate one that this then builds. */
bool math_may_use(const MathContext *context, const IrModule *module, IrOp op, IrType type);
IrValue *math_approximate(IrBuilder *b, IrOp op, IrValue *x, IrValue *y);

/* lower.c: what replaces a call of the function `name`, or NULL. */
IrValue *math_lower(const MathContext *context, IrValue *call, const char *name);

/* expand.c: whether `op` has an approximation that works on whole vectors of `element`. */
bool math_has_vector_form(const MathContext *context, const IrModule *module, IrOp op,
                          IrType element);

/* Returns a value to replace `value`, built just before it, or NULL. */
typedef IrValue *MathRule(const MathContext *context, IrValue *value);

/* simplify.c: tries `rule` on every instruction, and says whether any was replaced. */
bool math_rewrite(const MathContext *context, IrFunction *function, MathRule *rule);

/* special_cases.c: for an operation of math.h, or a truncation of one. */
MathRule math_special_case;

/* reciprocal.c */
bool math_share_reciprocals(IrFunction *function);

/* contract.c */
void math_choose_products(IrFunction *function);
bool math_contract(IrBlock *block, const Target *target, bool vectors_only);

/* calls.c */
typedef struct {
    IrFunction *function;
    IrValue *slot; /* where lanes wait while they are done one by one; NULL until it is needed */
} Library;

/* `op` by the C library, in the lanes that `mask` has, or in all if it is NULL. The other lanes are
 * those of `others`. A scalar has no mask. */
IrValue *math_call_libm(Library *library, IrBuilder *b, IrOp op, IrValue *const *operands,
                        IrValue *mask, IrValue *others);
/* The name of `op` on one register of `type` in glibc's libmvec, or NULL if that lacks it. */
const char *math_libmvec_name(Arena *arena, const Target *target, IrOp op, IrType type);
/* Calls that function for each `lanes` of the operands, however many they have. */
IrValue *math_call_libmvec(IrBuilder *b, const Target *target, IrOp op, IrValue *const *operands,
                           unsigned lanes);

#endif
