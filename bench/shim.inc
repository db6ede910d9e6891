/* Compiled after a kernel's source and these macros: KERNEL, RESULT unless that is void, ARGUMENTS,
 * and PARAMETERS(POINTER, SCALAR). */
#include "shim.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define IS_BOOL(T) ((T)0.5 == 1)
#define IS_FLOAT(T) ((T)0.5 == 0.5)
#define IS_SIGNED(T) ((T)-1 < 0)
#define EPSILON(T) (!IS_FLOAT(T) ? 0 : sizeof(T) == 8 ? 0x1p-52 : sizeof(T) == 4 ? 0x1p-23 : 0x1p-10)

/* The usual range of an element. Wide signed integers stay small, so that sums cannot overflow. */
#define HIGH(T)                                                                                    \
    (IS_FLOAT(T) || IS_BOOL(T) ? 1.0L                                                              \
     : !IS_SIGNED(T)           ? (long double)(T)-1                                                \
     : sizeof(T) == 1          ? INT8_MAX                                                          \
     : sizeof(T) == 2          ? INT16_MAX                                                         \
                               : 1000)
#define LOW(T) (IS_SIGNED(T) ? -HIGH(T) : 0)

static uint64_t shim_state;

static long double shim_draw(long double low, long double high, bool is_float)
{
    shim_state ^= shim_state << 13;
    shim_state ^= shim_state >> 7;
    shim_state ^= shim_state << 17;
    long double fraction = shim_state * 0x1p-64L;
    return low + (is_float ? fraction * (high - low) : floorl(fraction * (high - low + 1)));
}

#define DECLARE_POINTER(name, T, length, low, high, is_written)                                    \
    static void *name;                                                                             \
    static long name##_length;
#define DECLARE_SCALAR(name, T, value) static T name;
PARAMETERS(DECLARE_POINTER, DECLARE_SCALAR)

#define PREPARE_POINTER(name, T, length, low, high, is_written)                                    \
    name##_length = (length);                                                                      \
    longest = name##_length > longest ? name##_length : longest;                                   \
    free(name);                                                                                    \
    if (!(name = calloc(name##_length + 1, sizeof(T))))                                            \
        abort();                                                                                   \
    for (long i = 0; i < name##_length; i++)                                                       \
        ((T *)name)[i] = (T)shim_draw(low, high, IS_FLOAT(T));                                     \
    if (with_nan && IS_FLOAT(T))                                                                   \
        ((T *)name)[name##_length / 3] = (T)NAN;
#define PREPARE_SCALAR(name, T, value) name = (value);

static long shim_prepare(long n, bool with_nan)
{
    long longest = 0;
    shim_state = 0x9e3779b97f4a7c15U * (uint64_t)(n + 1);
    PARAMETERS(PREPARE_POINTER, PREPARE_SCALAR)
    return longest;
}

/* Copied to locals, the arguments stay in registers between calls. */
#define SAVE(name, ...) __auto_type name##_saved = name;
#define LOCAL(name, ...) __auto_type name = name##_saved;

static void shim_repeat(Code code, long times)
{
    PARAMETERS(SAVE, SAVE)
    PARAMETERS(LOCAL, LOCAL)
    for (long i = 0; i < times; i++)
        ((__typeof__(KERNEL) *)code)(ARGUMENTS);
}

#define OBSERVE_POINTER(name, T, length, low, high, is_written)                                    \
    for (long i = 0; is_written && i < name##_length; i++)                                         \
        record(context, ((T *)name)[i], EPSILON(T));
#define OBSERVE_SCALAR(name, T, value)

static void shim_observe(Code code, Recorder *record, void *context)
{
#ifdef RESULT
    record(context, ((__typeof__(KERNEL) *)code)(ARGUMENTS), EPSILON(RESULT));
#else
    shim_repeat(code, 1);
#endif
    PARAMETERS(OBSERVE_POINTER, OBSERVE_SCALAR)
}

const Shim shim = {shim_prepare, shim_repeat, shim_observe};
