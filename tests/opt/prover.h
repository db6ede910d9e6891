/* Proves a rule from its text alone, by applying it with the compiler's own matcher. */
#ifndef OPT_PROVER_H
#define OPT_PROVER_H

#include "opt/rules/rule.h"

typedef struct {
    const char *fault; /* NULL if the rule stands */
    /* How often it fired and was right: among all values of small types, and among samples. */
    uint64_t exhaustive, sampled;
} Verdict;

/* `rule` is one of those in `by_op`. It is at fault if it changes a value, gives a result that is
 * ill-typed or less defined, or never fires where no other rule would have fired first. */
Verdict prover_check(Arena *arena, const Rules *by_op, const Rule *rule);

#endif
