/* C's typing rules: each function checks its operands, converts them and builds the result.
 * Operands may be lvalues unless a comment says otherwise. */
#ifndef CFRONT_TREE_CHECK_H
#define CFRONT_TREE_CHECK_H

#include "cfront/tree/expr.h"

typedef enum {
    OPERATOR_ARITHMETIC,
    OPERATOR_SHIFT,
    OPERATOR_COMPARISON,
    OPERATOR_AND,
    OPERATOR_OR,
} OperatorKind;

typedef struct {
    const char *spelling;
    unsigned precedence; /* higher binds tighter */
    OperatorKind kind;
    IrOp signed_op, unsigned_op;
    IrOp float_op; /* IR_CONST if it takes no floats */
    IrPredicate predicate;
} Operator;

/* The binary operator spelled by the first `length` bytes of `text`, or NULL. */
const Operator *check_find_operator(const char *text, size_t length);

/* Refuses a type whose values are not supported. */
void check_supported(Site at, const CType *type);
/* Whether it has a size. Refuses one that lacks it because something is not supported. */
bool check_complete(Site at, const CType *type);

/* Reads an object, and turns an array or a function into a pointer. */
Expr *check_value(Site at, Expr *x);
/* The flag for a controlling expression. */
Expr *check_condition(Site at, Expr *x);
/* An integer, promoted. `what` names its role for the error. */
Expr *check_integer(Site at, Expr *x, const char *what);
/* Converts as assignment does. `what` is "assignment", "argument 2 of 'f'" or the like. */
Expr *check_conversion(Site at, Expr *x, const CType *type, const char *what);
Expr *check_cast(Site at, Expr *x, const CType *type);

/* `sign` is one of + - ~ ! * & */
Expr *check_unary(Site at, char sign, Expr *x);
Expr *check_binary(Site at, const Operator *op, Expr *x, Expr *y);
Expr *check_choice(Site at, Expr *flag, Expr *then, Expr *otherwise);
Expr *check_index(Site at, Expr *x, Expr *index);
Expr *check_member(Site at, Expr *x, const char *name);
Expr *check_sizeof(Site at, const CType *type);

/* `op` is NULL for a plain assignment. */
Expr *check_assignment(Site at, const Operator *op, Expr *target, Expr *value);
/* `sign` is + or - */
Expr *check_increment(Site at, char sign, Expr *target, bool gives_old);
Expr *check_call(Site at, Expr *callee, Exprs arguments);
/* The default argument promotions. */
const CType *check_promoted_argument(const CType *type);
/* Fails unless a value of this type can be an argument or a result. */
void check_passable(Site at, const CType *type);

#endif
