/* A C function under test, and what is needed to make up its arguments. It has the form
 * `void name(int64_t size, T *buffer, ...)`, and gives its results by writing to buffers.
 * A traced kernel (see trace.h) has its own scalars in place of `size`. */
#ifndef DIFFERENTIAL_KERNEL_H
#define DIFFERENTIAL_KERNEL_H

#include "differential/random.h"
#include "ir/type.h"

#include <stdio.h>

enum { KERNEL_MAX_BUFFERS = 24, KERNEL_MAX_SCALARS = 8 };
enum { INDEX_LIMIT = 64, SMALL_INTEGER = 100, SMALL_REAL = 4 };

/* Each signed type is followed by its unsigned one. */
typedef enum { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, F16, BOOL, TYPE_COUNT } Type;

typedef struct {
    const char *name, *suffix;
    IrType ir;
    bool is_signed;
} TypeInfo;

extern const TypeInfo type_info[TYPE_COUNT];

static inline bool type_is_real(Type type)
{
    return ir_is_float(type_info[type].ir);
}

static inline unsigned type_size(Type type)
{
    return ir_size(type_info[type].ir);
}

IrSigned type_lowest(Type type);
IrSigned type_highest(Type type);

/* The numbers that a buffer may hold. The floats of the second and third are also infinities and
 * NaNs, and their sums and products, respectively, are exact in any order. */
typedef enum {
    VALUES_ANY,
    VALUES_SMALL,   /* whole, and no further from 0 than SMALL_INTEGER or SMALL_REAL */
    VALUES_FACTORS, /* 1 and -1, with a few others; for integers, odd */
    VALUES_INDEX,   /* below INDEX_LIMIT */
    VALUES_EXTREME, /* nearly all the same, and at an end of the type's range */
    VALUES_START,   /* for a counter: close to where its type wraps, or to 0 */
} Values;

typedef struct {
    const char *name;
    Type type;
    Values values;
    /* It has `length` elements for a size of 1, and `step` more for each further one. With a step,
     * it is empty for a size of 0. */
    unsigned length, step;
    bool written, is_restrict;
    bool is_whole;        /* declared `[static length]` */
    const char *overlaps; /* the earlier buffer that it is sometimes laid over, or NULL */
    bool is_terminated;   /* a loop runs until it finds a zero here */
} Buffer;

typedef enum {
    ROLE_COUNT,    /* of a loop's iterations */
    ROLE_SIDE,     /* the count of two loops in one nest */
    ROLE_PITCH,    /* from one row to the next */
    ROLE_STRIDE,   /* from one element to the next */
    ROLE_DISTANCE, /* between two places in one array */
    ROLE_START,    /* as VALUES_START */
} Role;

/* An integer parameter. */
typedef struct {
    const char *name;
    Type type;
    Role role;
} Scalar;

typedef struct {
    const char *name, *body;
    Buffer buffers[KERNEL_MAX_BUFFERS];
    unsigned buffer_count;
    bool any_zero; /* the sign of a zero that it writes is unspecified */
    bool may_stay_scalar;
    /* Only the reference sees what the body of a traced kernel has between backquotes. */
    bool is_traced;
    bool is_regrouped; /* a traced kernel's float sums may be done in any order */
    size_t longest;    /* the greatest size that it may be given, if it is not traced */

    /* The rest is for traced kernels. */
    Scalar scalars[KERNEL_MAX_SCALARS];
    unsigned scalar_count;
    unsigned fixed_steps; /* the product of the constant counts in a nest */
    unsigned depth;       /* of its deepest nest */
} Kernel;

typedef VEC(Kernel) Kernels;

/* Adds the buffer, unless there is one of that name. */
Buffer *kernel_buffer(Kernel *kernel, Buffer buffer);

size_t buffer_length(const Buffer *buffer, size_t size);

/* A whole source file. `qualifier` goes before the type of each buffer. */
char *kernels_source(Arena *arena, const Kernel *kernels, size_t count, const char *qualifier);

/* The same, with the text that only the reference sees. */
char *kernels_traced_source(Arena *arena, const Kernel *kernels, size_t count);

/* data.c. Buffers that are filled with one `theme` have values in common. */
void buffer_fill(const Buffer *buffer, void *elements, size_t count, uint64_t theme,
                 Random *random);
IrBits element_read(Type type, const void *elements, ptrdiff_t index);
void element_write(Type type, void *elements, size_t index, IrBits bits);
void element_print(FILE *out, Type type, IrBits bits);
/* Any NaN matches any other. */
bool element_matches(const Kernel *kernel, Type type, IrBits x, IrBits y);
void element_print_mismatch(FILE *out, const Buffer *buffer, ptrdiff_t index, IrBits got,
                            IrBits want);
IrBits start_value(Type type, Random *random);

#endif
