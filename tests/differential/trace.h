/* Runs the reference of a traced kernel on simulated memory, and so learns exactly which bytes the
 * scalar C reads and writes. The body marks these things for the reference:
 *
 *     LOAD(buffer, lvalue)    each read, with the buffer's number; no wider than its elements
 *     STORE(buffer, lvalue)   each write
 *     CHECKED(x)              arithmetic that gcc would fold away before UBSan saw an overflow
 *     NEGATABLE(x)            the same for the argument of abs, which UBSan does not check
 *     TERM(x), FACTOR(x)      each operand of a float sum or product
 *     ROUGH(x)                what --fp=fast approximates, just before it is made a whole number
 *     STEP                    each iteration of a loop
 */
#ifndef DIFFERENTIAL_TRACE_H
#define DIFFERENTIAL_TRACE_H

#include "differential/call.h"

enum { CHUNK_BYTES = 512 };

/* How far from element 0 an access may be. A 32-bit index that wraps needs 32 GiB, which takes an
 * emulator too long to reserve. */
#ifdef __x86_64__
#define TRACE_REACH ((int64_t)1 << 36)
#else
#define TRACE_REACH ((int64_t)1 << 24)
#endif

/* An aligned piece of an owner's memory that the reference touched. */
typedef struct {
    unsigned owner;
    int64_t position;
    unsigned low, high;                 /* the first byte touched, and the end of the last */
    unsigned written_low, written_high; /* likewise; the latter is 0 if none was written */
    _Alignas(uint64_t) char bytes[CHUNK_BYTES];
} Chunk;

typedef enum {
    TRACE_DEFINED,
    TRACE_UNDEFINED, /* UBSan trapped */
    TRACE_TOO_LONG,
    TRACE_TOO_FAR, /* beyond TRACE_REACH, or too scattered */
    TRACE_ROUNDED, /* another order of a regrouped sum might round differently */
    TRACE_END_COUNT,
} TraceEnd;

typedef struct {
    TraceEnd end;
    Chunk *const *chunks; /* by owner and position; they last until the next run */
    size_t chunk_count;
} Trace;

/* Defines the macros above. */
extern const char trace_prelude[];

/* Connects a library that was compiled with the prelude. */
void trace_attach(void *library);

Trace trace_run(const Call *call, fj_function reference, unsigned most_steps);

#endif
