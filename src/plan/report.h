/* What was found in a module and what became of it: the text of `foldjit explain`. */
#ifndef PLAN_REPORT_H
#define PLAN_REPORT_H

#include "base/vec.h"

#include <stdio.h>

typedef struct {
    unsigned width;        /* bits; 0 for scalar code */
    const char *tail;      /* how a last, partial vector is filled; NULL if there is none */
    unsigned accumulators; /* of a loop; else 0 */
    double cycles;         /* what plans are compared by; a loop's figures are for one iteration */
    double loads, shuffles, extracts, arithmetic, fold; /* cycles of throughput */
    double critical_path;                               /* cycles of latency */
    double each, once; /* of a loop: the cycles of one more iteration, and of a run besides */
} PlanCost;

typedef struct {
    const char *function;
    Loc loc;
    const char *form, *kind, *type;
    unsigned leaves;
    unsigned copies;             /* how many more there are in the same place, all alike */
    unsigned width;              /* 0 if left scalar, for this reason: */
    const char *reason, *remedy; /* there may be no remedy */
    const char *advice;          /* on how to speed up what is vectorised; or NULL */
    bool is_inner;               /* the width is that of a loop within it */
    bool is_minor;               /* too little is lost for --require-vector to mind */
    VEC(PlanCost) costs;
    unsigned chosen; /* of `costs`, if there are any */
} ReportEntry;

typedef VEC(ReportEntry) Entries;

/* A loop transformation that was made. */
typedef struct {
    const char *function, *name;
    Loc loc;
} ReportMove;

typedef struct {
    Entries entries;
    VEC(ReportMove) moves;
} Report;

void report_print_text(FILE *out, const Report *report);
/* False if memory ran out. */
bool report_print_json(FILE *out, const Report *report);

#endif
