/* What the rules for the kinds of reduction share. */
#ifndef SOAK_RULES_H
#define SOAK_RULES_H

#include "soak/generator.h"

/* Returns the update: whole statements. */
typedef const char *Rule(Generator *g);

/* reduction.c. A letter names one variable of the current reduction. */
Expr variable(Generator *g, char letter, Type type, const char *start);
/* A variable that is a result. If it is a float, it is no larger than `like`. */
Expr result(Generator *g, char letter, Expr like, const char *start);
const char *accumulator(Generator *g, char letter, Type type, const char *start);
const char *any_start(Generator *g, Type type);
const char *add_to(Generator *g, char letter, Expr x);
/* One that is not restrict is sometimes laid over an input, if that may hold anything. */
Buffer output(Generator *g, const char *name, Type type);

/* selection.c */
/* Names `x`, as a person would who uses it twice. This opens a brace in `lines`. */
Expr named(Generator *g, Expr x, const char **lines);
const char *keep_extreme(Generator *g, Expr key);
Rule extreme, both_extremes, extremes_in_memory, position_of_extreme, index_of_extreme;
Rule first_or_better, rare_change, last_match, first_match, any_or_all, early_exit;

#endif
