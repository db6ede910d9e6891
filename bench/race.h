/* Several builds of one kernel, checked and timed on the same arguments. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "bench.h"

enum { FOLDJIT, SCALAR, FIRST_RIVAL };

typedef struct {
    Bench *bench;
    const Kernel *kernel;
    Harness harness;
    VEC(Entrant) entrants;
} Race;

/* Its first entrants are the function in `module` and the scalar code. */
Race race_begin(Bench *bench, const Kernel *kernel, const fj_module *module);
void race_end(Race *race);

/* NULL if that command cannot compile the kernel. */
Code race_build(Race *race, const char *compiler);

/* Against the scalar code, at every short length and at those that are timed. */
bool race_is_right(Race *race, Code code);

/* The same for another compiler's code, which is also wrong if it reads or writes past an array. */
bool race_peer_is_right(Race *race, Code code);

void race_enter(Race *race, const char *name, Code code);

/* Sets each entrant's time for size `n`. */
void race_time(Race *race, long n);

/* The fastest entrant but foldjit, at the size that was timed last. */
const Entrant *race_best_other(const Race *race);

/* Enters the other compilers' builds that give the right answers. */
void speed_enter_peers(Race *race);

/* Calls the kernel's function in a shared library once, for an emulator to trace. */
void race_call_once(Bench *bench, const Kernel *kernel, const char *library);

#endif
