#include "differential/trace.h"

#include <dlfcn.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHUNKS = 4096, TABLE_SIZE = 4 * MOST_CHUNKS, MOST_DOUBLINGS = 100 };

static const double ROUGH_ERROR = 32 * FLT_EPSILON;

/* The reference's pointers are made from this address, and never followed. */
#define ORIGIN ((intptr_t)1 << 44)

const char trace_prelude[] =
    "struct { void *(*touch)(int, const void *, unsigned, int); void (*step)(void);\n"
    "         void (*term)(double), (*factor)(double);\n"
    "         int (*inexact)(void); void (*rough)(double, int); } hooks;\n"
    "#define LOAD(buffer, x) (*(__typeof__(&(x)))hooks.touch(buffer, &(x), sizeof(x), 0))\n"
    "#define STORE(buffer, x) (*(__typeof__(&(x)))hooks.touch(buffer, &(x), sizeof(x), 1))\n"
    "#define CHECKED(x) ({ __auto_type checked = (x); checked; })\n"
    "#define NEGATABLE(x) ({ int whole = CHECKED(x); if (whole == -__INT_MAX__ - 1) \\\n"
    "                        __builtin_trap(); whole; })\n"
    "#define TERM(x) ({ __auto_type noted = (x); hooks.term(noted); noted; })\n"
    "#define FACTOR(x) ({ __auto_type noted = (x); hooks.factor(noted); noted; })\n"
    "#define ROUGH(x) ({ int was = hooks.inexact(); __auto_type noted = (x); \\\n"
    "                    hooks.rough(noted, was); noted; })\n"
    "#define STEP hooks.step();\n";

typedef struct {
    void *(*touch)(int, const void *, unsigned, int);
    void (*step)(void);
    void (*term)(double), (*factor)(double);
    int (*inexact)(void);
    void (*rough)(double, int);
} Hooks;

/* The hooks are called from the reference, which has nothing to pass this in. */
static struct {
    const Call *call;
    TraceEnd end;
    unsigned steps_left;
    Chunk *latest[KERNEL_MAX_BUFFERS];
    Chunk chunks[MOST_CHUNKS], *sorted[MOST_CHUNKS];
    size_t chunk_count;
    uint16_t table[TABLE_SIZE]; /* 1 more than a chunk's number, or 0 */
    /* No partial sum is above `mass` + `largest`, and all are multiples of `grain`. */
    double mass, largest, grain;
    unsigned doublings;
} tracer;

static _Noreturn void give_up(TraceEnd end)
{
    tracer.end = end;
    guard_escape(SIGABRT);
}

static Chunk *chunk_at(unsigned owner, int64_t position)
{
    Random hash = {(uint64_t)position + owner};
    unsigned slot = random_below(&hash, TABLE_SIZE);
    for (; tracer.table[slot]; slot = (slot + 1) % TABLE_SIZE) {
        Chunk *chunk = &tracer.chunks[tracer.table[slot] - 1];
        if (chunk->owner == owner && chunk->position == position)
            return chunk;
    }
    if (tracer.chunk_count == MOST_CHUNKS || position < -TRACE_REACH || position >= TRACE_REACH)
        give_up(TRACE_TOO_FAR);
    Chunk *chunk = tracer.sorted[tracer.chunk_count] = &tracer.chunks[tracer.chunk_count];
    tracer.table[slot] = (uint16_t)++tracer.chunk_count;
    chunk->owner = owner;
    chunk->position = position;
    chunk->low = chunk->written_low = CHUNK_BYTES;
    chunk->high = chunk->written_high = 0;
    call_initial_bytes(tracer.call, owner, position, chunk->bytes, CHUNK_BYTES);
    return chunk;
}

/* Takes account of a number that may be added to others. Returns its size, if that is finite. */
static double note_size(double number)
{
    double size = isfinite(number) ? fabs(number) : 0;
    if (size > 1 << FLT_MANT_DIG)
        give_up(TRACE_ROUNDED);
    for (; size / tracer.grain != (double)(int64_t)(size / tracer.grain); tracer.grain /= 2)
        if (tracer.grain < FLT_EPSILON)
            give_up(TRACE_ROUNDED);
    return size;
}

static void on_term(double term)
{
    if (tracer.call->kernel->is_regrouped)
        tracer.mass += note_size(term);
}

/* A product is exact in any order if its factors are powers of two, and none can overflow. */
static void on_factor(double factor)
{
    int exponent = 0;
    if (!tracer.call->kernel->is_regrouped || !isfinite(factor) || factor == 0)
        return;
    bool is_power = fabs(frexp(factor, &exponent)) == 0.5;
    tracer.doublings += (unsigned)abs(exponent - 1);
    if (!is_power || tracer.doublings > MOST_DOUBLINGS)
        give_up(TRACE_ROUNDED);
}

static int on_inexact(void)
{
    return fetestexcept(FE_INEXACT);
}

/* An approximation rounds to the same whole number, unless it is close to a half. Then the rounding
 * errors that made it do not count. */
static void on_rough(double number, int was_inexact)
{
    double margin = 0.5 - fabs(number - nearbyint(number));
    if (isfinite(number) && margin < ROUGH_ERROR * (1 + fabs(number)))
        give_up(TRACE_ROUNDED);
    if (!was_inexact)
        feclearexcept(FE_INEXACT);
}

/* What is loaded may be where a sum starts. */
static void note_load(Type type, const char *element)
{
    double size = note_size(ir_float_value(type_info[type].ir, element_read(type, element, 0)));
    tracer.largest = size > tracer.largest ? size : tracer.largest;
}

static void widen(unsigned *low, unsigned *high, unsigned from, unsigned size)
{
    *low = from < *low ? from : *low;
    *high = from + size > *high ? from + size : *high;
}

static void *on_touch(int buffer, const void *address, unsigned size, int is_store)
{
    const Kernel *kernel = tracer.call->kernel;
    int64_t position = (int64_t)((uintptr_t)address - ORIGIN);
    unsigned from = (uint64_t)position % CHUNK_BYTES;
    Chunk *chunk = tracer.latest[buffer];
    if (!chunk || chunk->position != position - from)
        chunk = tracer.latest[buffer] =
            chunk_at(tracer.call->arrays[buffer].owner, position - from);
    widen(&chunk->low, &chunk->high, from, size);
    if (is_store)
        widen(&chunk->written_low, &chunk->written_high, from, size);
    if (kernel->is_regrouped && type_is_real(kernel->buffers[buffer].type))
        note_load(kernel->buffers[buffer].type, chunk->bytes + from);
    return chunk->bytes + from;
}

static void on_step(void)
{
    if (tracer.steps_left-- == 0)
        give_up(TRACE_TOO_LONG);
}

void trace_attach(void *library)
{
    *(Hooks *)dlsym(library, "hooks") =
        (Hooks){on_touch, on_step, on_term, on_factor, on_inexact, on_rough};
}

static int by_place(const void *left, const void *right)
{
    const Chunk *one = *(Chunk *const *)left, *two = *(Chunk *const *)right;
    if (one->owner != two->owner)
        return one->owner < two->owner ? -1 : 1;
    return (one->position > two->position) - (one->position < two->position);
}

/* That the source's order was exact is not enough: 1e30 - 1e30 + 1 is. */
static bool may_round(void)
{
    return fetestexcept(FE_INEXACT) ||
           (tracer.mass + tracer.largest) / tracer.grain >= 1 << FLT_MANT_DIG;
}

Trace trace_run(const Call *call, fj_function reference, unsigned most_steps)
{
    intptr_t origins[KERNEL_MAX_BUFFERS], arguments[GUARD_ARGUMENTS] = {0};
    for (unsigned i = 0; i < call->kernel->buffer_count; i++) {
        origins[i] = ORIGIN;
        tracer.latest[i] = NULL;
    }
    call_arguments(call, origins, arguments);
    memset(tracer.table, 0, sizeof tracer.table);
    tracer.call = call;
    tracer.steps_left = most_steps;
    tracer.chunk_count = tracer.doublings = 0;
    tracer.mass = tracer.largest = 0;
    tracer.grain = 1;
    tracer.end = TRACE_UNDEFINED;
    feclearexcept(FE_INEXACT);
    if (guard_call(reference, arguments))
        return (Trace){.end = tracer.end};
    if (call->kernel->is_regrouped && may_round())
        return (Trace){.end = TRACE_ROUNDED};
    qsort(tracer.sorted, tracer.chunk_count, sizeof *tracer.sorted, by_place);
    return (Trace){TRACE_DEFINED, tracer.sorted, tracer.chunk_count};
}
