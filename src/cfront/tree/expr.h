/* Making expression nodes. These fold constants as they go, so a constant expression is one node
 * and nothing evaluates a tree. They trust their operands: check.h applies C's rules. */
#ifndef CFRONT_TREE_EXPR_H
#define CFRONT_TREE_EXPR_H

#include "cfront/tree/tree.h"

/* Where nodes are kept, and the place that they and their errors get. */
typedef struct {
    Arena *arena;
    Loc loc;
} Site;

#define SITE_FAIL(site, ...) diag_fail((site).arena->diag, (site).loc, __VA_ARGS__)
/* For valid C that is not supported, which is an error only where it is needed. */
#define SITE_REFUSE(site, ...) ((site).arena->diag->is_refusal = true, SITE_FAIL(site, __VA_ARGS__))

Expr *expr_new(Site at, ExprKind kind, const CType *type, Expr *x, Expr *y);
Expr *expr_constant(Site at, const CType *type, IrBits bits);
Expr *expr_integer(Site at, TypeKind kind, IrBits bits);
Expr *expr_float(Site at, const CType *type, long double value);
/* The same bits as a value of another type. */
Expr *expr_retype(Site at, Expr *x, const CType *type);

/* Operands that the opcode does not take are NULL. */
Expr *expr_operation(Site at, IrOp op, const CType *type, Expr *x, Expr *y, Expr *z);
Expr *expr_unary(Site at, IrOp op, Expr *x);
Expr *expr_binary(Site at, IrOp op, Expr *x, Expr *y);
/* Adds that signed overflow does not happen, if the operation is one that could say so. */
Expr *expr_no_overflow(Expr *x);
/* Between any two scalar types, or to void. */
Expr *expr_convert(Site at, Expr *x, const CType *type);
/* Cuts an integer to the width of its type, if that is a bit-field's. */
Expr *expr_wrap(Site at, Expr *x);
/* Rounds a float to _Float16, but only where C stores or casts it. */
Expr *expr_with_excess(Site at, Expr *x);

/* These give flags. The comparison is signed if the operands are. */
Expr *expr_compare(Site at, IrPredicate predicate, Expr *x, Expr *y);
Expr *expr_nonzero(Site at, Expr *x);
Expr *expr_not(Site at, Expr *flag);
Expr *expr_logical(Site at, ExprKind kind, Expr *x, Expr *y);

Expr *expr_choice(Site at, Expr *flag, Expr *then, Expr *otherwise);
Expr *expr_sequence(Site at, Expr *first, Expr *second);
/* A node that may be used several times. Its first use must always be evaluated. */
Expr *expr_share(Site at, Expr *x);

/* Calls a function of the platform that the source need not declare. The arguments end with NULL.
 */
Expr *expr_call_runtime(Site at, const char *name, const CType *result, Expr *const *arguments);

/* The lvalue that a variable or function is. */
Expr *expr_symbol(Site at, Symbol *symbol);
Expr *expr_object(Site at, Expr *pointer);
Expr *expr_address(Site at, Expr *object);
/* `bytes` is a long. */
Expr *expr_advance(Site at, Expr *pointer, Expr *bytes);
/* The size of a complete type, as a long. */
Expr *expr_size(Site at, const CType *type);

/* The value of an integer constant. An unsigned one above the signed range gives the maximum. */
IrSigned expr_integer_value(const Expr *constant);
long double expr_float_value(const Expr *constant);
/* Whether a static object can be initialised with it. */
bool expr_is_static(const Expr *x);
/* Whether it is an operation that a float reduction may regroup or fuse, given leave. */
bool expr_can_regroup(const Expr *x);

#endif
