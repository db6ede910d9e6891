/* What the folding rules share. A rule looks at one scalar instruction, whose operands are folded
 * already, and returns an equal value or NULL. It builds nothing unless it succeeds. */
#ifndef OPT_FOLDER_H
#define OPT_FOLDER_H

#include "analysis/address.h"
#include "ir/build.h"
#include "ir/identity.h"

typedef struct Folder Folder;
typedef IrValue *FoldRule(Folder *f, IrValue *value);

/* These build before the instruction being folded, and fold and share what they build. */
IrValue *fold_const(Folder *f, IrType type, IrBits bits);
IrValue *fold_unary(Folder *f, IrOp op, IrValue *x);
IrValue *fold_binary(Folder *f, IrOp op, IrValue *x, IrValue *y);
IrValue *fold_flagged(Folder *f, IrOp op, unsigned flags, IrValue *x, IrValue *y);
IrValue *fold_binary_const(Folder *f, IrOp op, IrValue *x, IrBits y);
IrValue *fold_cast(Folder *f, IrOp op, IrType type, IrValue *x);
IrValue *fold_compare(Folder *f, IrPredicate predicate, IrValue *x, IrValue *y);
IrValue *fold_select(Folder *f, IrValue *condition, IrValue *then, IrValue *otherwise);
IrValue *fold_not(Folder *f, IrValue *x);

bool fold_has_one_use(Folder *f, const IrValue *value);

/* fold_integer.c */
FoldRule fold_integer_rules, fold_offset_rules;
/* x if `value` is ~x, or NULL. */
IrValue *fold_complemented(const IrValue *value);
/* Whether one condition is the negation of the other. */
bool fold_are_opposite(const IrValue *x, const IrValue *y);

/* fold_call.c and fold_cast.c */
FoldRule fold_call_rules, fold_cast_rules, fold_float_rules;

/* A narrower type in which two values both fit, and the cast that gives them back. */
typedef struct {
    IrType type; /* IR_VOID if there is none */
    IrOp extension;
} Narrowing;

Narrowing fold_common_narrowing(const IrValue *x, const IrValue *y);
IrValue *fold_narrowed(Folder *f, Narrowing narrowing, IrValue *x);

/* fold_popcount.c. The address has one term, and lies in a constant global. */
FoldRule fold_counted_fields, fold_guarded_count;
IrValue *fold_counting_table(Folder *f, const IrValue *load, Address address);

/* fold_tricks.c */
FoldRule fold_blend, fold_swapped_bytes;

/* fold_compare.c, fold_select.c and fold_update.c */
FoldRule fold_compare_rules, fold_select_rules, fold_conditional_update;

#endif
