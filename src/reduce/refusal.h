/* Why a reduction stays scalar: what `foldjit explain` prints. */
#ifndef REDUCE_REFUSAL_H
#define REDUCE_REFUSAL_H

#include "base/diag.h"

/* REFUSAL(name, reason, remedy or NULL) */
#define REFUSALS(REFUSAL)                                                                          \
    REFUSAL(SWITCHED_OFF, "vectorising is switched off", "leave out --scalar")                     \
    REFUSAL(SLOWER, "scalar code is faster", "overrule the cost model with --width")               \
    REFUSAL(ORDERED, "float sum must keep its order",                                              \
            "allow regrouping with --fp=reassoc or `#pragma omp simd reduction(+:s)`")             \
    REFUSAL(ORDERED_PRODUCT, "float product must keep its order",                                  \
            "allow regrouping with --fp=reassoc or `#pragma omp simd reduction(*:p)`")             \
    REFUSAL(ORDERED_SCAN, "running float values must be computed in order",                        \
            "allow regrouping with --fp=fast")                                                     \
    REFUSAL(COMPENSATED, "one term is a sum of others, so the order matters", NULL)                \
    REFUSAL(ACCURATE_TREE, "an accurate sum of doubles goes into lanes only in a loop",            \
            "write the sum as a loop")                                                             \
    REFUSAL(UNLIKE_LEAVES, "the terms are not computed alike from memory", NULL)                   \
    REFUSAL(PARTIAL_RESULT_USED, "a partial result is used within the loop",                       \
            "use the result only after the loop")                                                  \
    REFUSAL(UNKNOWN_RECURRENCE, "a value carried round the loop is no reduction or induction",     \
            NULL)                                                                                  \
    REFUSAL(BRANCHES, "the loop has branches that cannot become selects",                          \
            "move calls and inner loops out from under conditions, and shorten long switches")     \
    REFUSAL(INNER_LOOP, "its inner loops cannot run for several of its iterations at once", NULL)  \
    REFUSAL(                                                                                       \
        CALL, "the loop makes a call or a volatile access",                                        \
        "if it is a function of your own, define it in the same source, so that it is inlined")    \
    REFUSAL(MATH, "a function of math.h is called for each element",                               \
            "allow vector math with --fp=fast")                                                    \
    REFUSAL(TYPE, "no vector holds this type", "compute in numbers of at most 64 bits")            \
    REFUSAL(TOO_DEEP, "an expression is nested too deeply", NULL)                                  \
    REFUSAL(OVER_BUDGET, "the function has too much straight code to plan it all",                 \
            "split it into several functions")                                                     \
    REFUSAL(SINGLE_LOADS, "too many loads would have to be done lane by lane", NULL)               \
    REFUSAL(SCATTER, "the address of a store does not move by a fixed step", NULL)                 \
    REFUSAL(POINTER, "the loop loads or picks pointers", NULL)                                     \
    REFUSAL(DEPENDENCE, "a store may change what a nearby iteration reads or writes", NULL)        \
    REFUSAL(MAY_ALIAS, "a store may overlap another array in a way that cannot be checked",        \
            "declare the pointers restrict if they never overlap")                                 \
    REFUSAL(NO_PLAN, "no vector width suits it", NULL)                                             \
    REFUSAL(FEW_ITERATIONS, "it has too few iterations to fill a vector", NULL)                    \
    REFUSAL(NO_TREE, "it has become straight code, in which no four terms are alike", NULL)        \
    REFUSAL(UNLIKELY, "it lies on a path that is marked as unlikely", NULL)                        \
    REFUSAL(MAY_WRAP, "an index may wrap round, and no check ahead of the loop can tell",          \
            "index with int, long or size_t")                                                      \
    REFUSAL(STORE_AND_SEARCH, "the loop both stores and searches",                                 \
            "search and store in separate loops")                                                  \
    REFUSAL(UNSAFE_EXIT, "an exit's test cannot be worked out ahead of its turn", NULL)

typedef enum {
    REFUSAL_NONE,
#define REFUSAL(name, reason, remedy) REFUSAL_##name,
    REFUSALS(REFUSAL)
#undef REFUSAL
} RefusalCode;

typedef struct {
    RefusalCode code;
    Loc loc;
} Refusal;

/* Keeps the first refusal. Always false. */
bool refuse(Refusal *refusal, RefusalCode code, Loc loc);

const char *refusal_reason(RefusalCode code);
const char *refusal_remedy(RefusalCode code);

#endif
