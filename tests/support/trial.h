/* Compiled code against the interpreter. A trial is a small function that reads a few inputs and
 * writes one result. Both run it on edge values, with each buffer ending at an unmapped page. */
#ifndef SUPPORT_TRIAL_H
#define SUPPORT_TRIAL_H

#include "ir/build.h"
#include "target/target.h"

enum { TRIAL_MAX_INPUTS = 4 };

/* The values that an input may take. */
typedef enum {
    DOMAIN_ANY,
    DOMAIN_DIVISOR,  /* neither 0 nor -1 */
    DOMAIN_COUNT,    /* below the element's width */
    DOMAIN_SIGNED,   /* floats that a signed integer of the result's width can hold */
    DOMAIN_UNSIGNED, /* or an unsigned one */
    DOMAIN_LOW_HALF, /* the upper lanes are zero */
} Domain;

typedef struct {
    const char *description;
    IrBuilder b; /* in the function `void (ptr result, ptr input, ...)` */
    struct {
        IrType type;
        Domain domain;
    } inputs[TRIAL_MAX_INPUTS];
    unsigned input_count;
    IrType result; /* any NaN in it matches any other */
} Trial;

typedef struct {
    IrModule *module;
    const Target *target;
    VEC(Trial *) trials;
    uint64_t random; /* the state of trial_random */
} Trials;

Trial *trial_begin(Trials *trials, const char *format, ...) PRINTF_LIKE(2, 3);
/* Points to a new input. */
IrValue *trial_buffer(Trial *trial, IrType type, Domain domain);
/* Loads a new input. Lanes of i1 are made from bytes. */
IrValue *trial_input(Trial *trial, IrType type, Domain domain);
/* Stores the result and returns. Lanes of i1 become bytes. */
void trial_end(Trial *trial, IrValue *result);

uint64_t trial_random(uint64_t *state);
const char *trial_type(const Trials *trials, IrType type);

/* A trial of each opcode of the forms INT, FLOAT, COMPARE and CAST that `type` can be the operand
 * of, with each predicate and each type of result. BITCAST keeps the lanes. */
void trials_add_operations(Trials *trials, IrType type);

typedef struct {
    void (*add)(Trials *trials); /* is called twice, and must add the same both times */
    bool (*prepare)(const Trial *trial, void *context); /* may be NULL; false drops the trial */
    void *context;
    unsigned rounds;
} TrialPlan;

/* Fails the test for each trial whose results differ. */
void trials_run(Arena *arena, Arena *scratch, const Target *target, TrialPlan plan);

#endif
