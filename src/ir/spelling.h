/* The words of the text form that the printer, the parser and the verifier share. */
#ifndef IR_SPELLING_H
#define IR_SPELLING_H

#include "base/arena.h"
#include "ir/ops.h"
#include "ir/type.h"

/* Such as "i32" and "<4 x float>". */
const char *ir_type_spelling(Arena *arena, IrType type);

/* Such as "slt" and "oeq"; NULL if `op`, which is IR_ICMP or IR_FCMP, has no such predicate. */
const char *ir_predicate_spelling(IrOp op, IrPredicate predicate);

/* A block whose label ends in this is cold. */
#define IR_COLD_SUFFIX ".cold"

/* LLVM has no unions: the members of a named type whose name begins with this overlap. */
#define IR_UNION_PREFIX "overlay."

/* In a module with this named metadata, `nsw` rules overflow out, where LLVM's only gives poison.
 */
#define IR_NEVER_OVERFLOWS "fj.never.overflows"

/* With this string attribute, a `byval` or `sret` goes where C puts it, which may be registers. */
#define IR_AS_IN_C "fj.as.in.c"

#endif
