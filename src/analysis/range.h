/* The values that an integer of up to 64 bits can have. */
#ifndef ANALYSIS_RANGE_H
#define ANALYSIS_RANGE_H

#include "ir/ir.h"

/* The integer is congruent, modulo two to its width, to a number from `lo` to `hi`. So wrapping
 * loses nothing until the range is read as signed or unsigned. */
typedef struct {
    IrSigned lo, hi;
} Range;

/* Every number that `bits` bits hold. */
Range range_whole(unsigned bits, bool is_signed);
/* The numbers that an integer of `type` in `range` is, read as signed or as unsigned. */
Range range_as(Range range, IrType type, bool is_signed);
/* Whether it is the extension of an integer of `bits` bits. */
bool range_fits(Range range, IrType type, unsigned bits, bool is_signed);

Range range_union(Range x, Range y, IrType type);
/* Of the true products; both ranges must lie within 64 bits. */
Range range_product(Range x, Range y);
/* Of an integer operation's result. `from` is the type of `x`; a select takes its two arms. */
Range range_apply(IrOp op, IrType type, IrType from, Range x, Range y);

/* From the few instructions that make `value`. */
Range range_of(const IrValue *value);

/* The bits of the least and of the greatest number in `range`, read as signed or as unsigned. */
void range_bounds(Range range, IrType type, bool is_signed, IrBits bounds[2]);
/* The same of a scalar integer of any width, or a pointer. This also knows that a counter which
 * starts at 0 or above and never overflows is never negative. */
void range_bounds_of(const IrValue *value, bool is_signed, IrBits bounds[2]);

#endif
