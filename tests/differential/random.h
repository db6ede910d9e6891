/* Seeded numbers that are the same on every machine. Any state is a good seed. */
#ifndef DIFFERENTIAL_RANDOM_H
#define DIFFERENTIAL_RANDOM_H

#include "base/vec.h"

typedef struct {
    uint64_t state;
} Random;

/* SplitMix64. */
static inline uint64_t random_bits(Random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline unsigned random_below(Random *random, size_t limit)
{
    return (unsigned)((random_bits(random) >> 32) * limit >> 32);
}

static inline bool random_one_in(Random *random, unsigned count)
{
    return random_below(random, count) == 0;
}

#define RANDOM_ITEM(random, array) ((array)[random_below(random, COUNT_OF(array))])

/* One of the arguments, all of which are evaluated. */
#define RANDOM_OF(random, type, ...) RANDOM_ITEM(random, ((type[]){__VA_ARGS__}))

#endif
