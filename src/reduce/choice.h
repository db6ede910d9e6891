/* A choice between a key and the best key so far, however it is spelled. */
#ifndef REDUCE_CHOICE_H
#define REDUCE_CHOICE_H

#include "reduce/kind.h"

/* A condition that must be `when`. */
typedef struct {
    IrValue *condition;
    bool when;
} Guard;

typedef VEC(Guard) Guards;

typedef struct {
    const Kind *kind; /* the minimum or maximum that it looks for; NULL if it is neither */
    bool takes_tie;
    bool takes_nan;  /* a key that is a NaN is taken */
    bool leaves_nan; /* a best that is a NaN gives way to a key */
} Choice;

/* The choice that takes `key` over `best` when all the guards hold, or `condition` is `when`. */
Choice choice_of_guards(const Guards *guards, const IrValue *key, const IrValue *best);
Choice choice_of_condition(IrValue *condition, bool when, const IrValue *key, const IrValue *best);

/* The choice that `value` makes: it is a select, a minimum or a maximum of the two. */
Choice choice_of_value(const IrValue *value, const IrValue *key, const IrValue *best);

/* How a key that is taken compares with the best. */
IrPredicate choice_predicate(const Kind *kind, bool takes_tie);

/* The two operands that `value` picks between; false if it is no such instruction. */
bool choice_operands(const IrValue *value, IrValue *operands[2]);

/* Whether a float choice of `kind` that begins with `start` may end in a zero that is not `start`,
 * whose sign then depends on the order of the keys. `start` may be NULL. */
bool choice_may_take_zero(const Kind *kind, const IrValue *start, bool takes_tie);

/* Whether `value` is a float constant other than a NaN. */
bool choice_is_number(const IrValue *value);

/* Whether the float `value` is never a negative zero, so that equal ones have the same bits. */
bool choice_has_one_zero(const IrValue *value);

#endif
