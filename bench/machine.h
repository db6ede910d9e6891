/* The machine's caches, and how fast it can load from each. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "race.h"

enum { MOST_CACHES = 4 };

typedef struct {
    size_t caches[MOST_CACHES]; /* the bytes for data at each level; 0 where none is known */
    Race loads;
} Machine;

Machine machine_open(Bench *bench);
void machine_close(Machine *machine);

/* A guess, if the system does not tell. */
size_t machine_last_cache(const Machine *machine);

/* The nearest level that is larger than `bytes`, such as "L2" or "memory". */
const char *machine_level(const Machine *machine, size_t bytes);

/* The GB/s at which one core loads an array of that size again and again. NAN for one so small that
 * the call would be what is measured. */
double machine_load_rate(Machine *machine, size_t bytes);

#endif
