/* What the operations mean, for proofs. Integers are computed here anew, apart from the compiler's
 * own folding, and may have any width, so that a few bits can be tried exhaustively. */
#ifndef OPT_SEMANTICS_H
#define OPT_SEMANTICS_H

#include "opt/rules/rules.h"

/* An IR_I8 or an IR_PTR that has `bits` bits instead. */
#define SMALL(type, bits) ((IrType)(type) | (IrType)(bits) << 8)

/* The compiler's own for its types, and that of this file for small ones. */
extern const RuleArithmetic semantics_arithmetic;

unsigned semantics_bits(IrType type);
IrBits semantics_ones(IrType type);

/* Whether the verifier would accept the operation with operands of these types. */
bool semantics_is_typed(const RuleView *model, const IrType *operands);

/* False where the IR does not say what the result is: a trap, an overflow under nsw, a shift out of
 * range, an address that wraps, or which of two zeros is the minimum. */
bool semantics_compute(const RuleView *model, IrType from, const IrBits *operands, IrBits *result);

/* The same bits, or two NaNs. */
bool semantics_agree(IrType type, IrBits x, IrBits y);

/* An edge of `type`, a small number, any number, or one that is close to `near`. */
IrBits semantics_sample(uint64_t *random, IrType type, IrType near_type, IrBits near);

#endif
