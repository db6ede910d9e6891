/* Builds functions call by call, without source text.
 *
 * No call here reports a failure. The first mistake is kept, later calls do nothing, and
 * fj_builder_compile returns it, naming the call. One builder serves one thread at a time. */
#ifndef FOLDJIT_BUILDER_H
#define FOLDJIT_BUILDER_H

#include <foldjit.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fj_builder fj_builder;

/* A value can be used until the function, loop or branch in which it was made ends. Constants and
 * parameters last to the end of their function. */
typedef struct fj_value {
    const fj_builder *builder;
    size_t number;
} fj_value;

/* No value: for a reduction without a mask, or a return without a result. */
#ifdef __cplusplus
#define FJ_NONE (fj_value{})
#else
#define FJ_NONE ((fj_value){NULL, 0})
#endif

/* Nothing is converted implicitly: the operands of an operation have one type. */
typedef enum fj_type {
    FJ_VOID,
    FJ_BOOL,
    FJ_I8,
    FJ_I16,
    FJ_I32,
    FJ_I64,
    FJ_U8,
    FJ_U16,
    FJ_U32,
    FJ_U64,
    FJ_F32,
    FJ_F64,
    FJ_POINTER,
    FJ_RESTRICT_POINTER, /* for a parameter, whose value is then an FJ_POINTER */
    FJ_I128,
    FJ_U128
} fj_type;

/* Integer arithmetic wraps. Division and shifts have C's preconditions. */
typedef enum fj_op {
    FJ_ADD,
    FJ_SUB,
    FJ_MUL,
    FJ_DIV,
    FJ_REM,
    FJ_MIN, /* on floats, fmin and fmax */
    FJ_MAX,
    FJ_AND,
    FJ_OR,
    FJ_XOR,
    FJ_SHL,
    FJ_SHR,
    /* These have one operand. */
    FJ_NEG,
    FJ_NOT,
    FJ_ABS,
    FJ_SQRT,
    FJ_POPCOUNT
} fj_op;

/* As in C, only FJ_NE holds for a NaN. */
typedef enum fj_relation { FJ_EQ, FJ_NE, FJ_LT, FJ_LE, FJ_GT, FJ_GE } fj_relation;

/* NULL if memory ran out, which the other calls accept as a mistake. */
fj_builder *fj_builder_new(void);
void fj_builder_free(fj_builder *builder);

/* As fj_compile. The builder stays as it is, and can be compiled again. */
fj_module *fj_builder_compile(fj_engine *engine, const fj_builder *builder,
                              const char *const *options, fj_error **error);

/* The finished functions as LLVM IR, to which the lines in fj_module_explain refer. The builder
 * owns the text, which lasts until this is called again. NULL after a mistake, or inside a
 * function. */
const char *fj_builder_text(fj_builder *builder);

/* The function is exported with the C ABI. One that returns FJ_VOID needs no fj_return. */
void fj_begin_function(fj_builder *builder, const char *name, fj_type result, size_t count,
                       const fj_type *parameters);
fj_value fj_parameter(fj_builder *builder, size_t index);
void fj_return(fj_builder *builder, fj_value value);
void fj_end_function(fj_builder *builder);

/* The number must fit the type, except that FJ_U64 takes any bits. */
fj_value fj_integer(fj_builder *builder, fj_type type, int64_t number);
fj_value fj_real(fj_builder *builder, fj_type type, double number);

fj_value fj_unary(fj_builder *builder, fj_op op, fj_value x);
fj_value fj_binary(fj_builder *builder, fj_op op, fj_value x, fj_value y);
fj_value fj_compare(fj_builder *builder, fj_relation relation, fj_value x, fj_value y);
fj_value fj_select(fj_builder *builder, fj_value condition, fj_value then, fj_value otherwise);
/* Between numbers and FJ_BOOL, as a cast in C. */
fj_value fj_convert(fj_builder *builder, fj_type type, fj_value x);

/* An index is an integer of any type, and counts elements of the type that is loaded or stored. */
fj_value fj_load(fj_builder *builder, fj_type type, fj_value pointer, fj_value index);
void fj_store(fj_builder *builder, fj_value pointer, fj_value index, fj_value value);
fj_value fj_offset(fj_builder *builder, fj_value pointer, fj_value bytes);

/* Calls a function built earlier, one registered with the engine, or one of the C library's. */
fj_value fj_call(fj_builder *builder, const char *name, fj_type result, size_t count,
                 const fj_value *arguments);
/* The address of a variable registered with the engine. */
fj_value fj_global(fj_builder *builder, const char *name);

/* A variable is not itself an operand: fj_get reads it. */
fj_value fj_variable(fj_builder *builder, fj_value initial);
fj_value fj_get(fj_builder *builder, fj_value variable);
void fj_set(fj_builder *builder, fj_value variable, fj_value value);

void fj_begin_if(fj_builder *builder, fj_value condition);
void fj_else(fj_builder *builder);
void fj_end_if(fj_builder *builder);

/* Returns the index, which steps by one from `from` while it is below `to`. */
fj_value fj_begin_loop(fj_builder *builder, fj_value from, fj_value to);
void fj_break(fj_builder *builder);
void fj_end_loop(fj_builder *builder);

/* A predicated reduction over the innermost loop, whose bounds give its length. The result is
 * `start` combined in order with `term` from each iteration in which `mask` is true, or from all
 * for FJ_NONE. `start` is made before the loop or is a constant, and the result can be used after
 * the loop. `op` is FJ_ADD, FJ_MUL, FJ_MIN, FJ_MAX, FJ_AND, FJ_OR or FJ_XOR. */
fj_value fj_reduce(fj_builder *builder, fj_op op, fj_value start, fj_value term, fj_value mask);

/* The same, but these give the running result, for use within the iteration: the first with this
 * iteration's term taken in, and the second without. */
fj_value fj_scan(fj_builder *builder, fj_op op, fj_value start, fj_value term, fj_value mask);
fj_value fj_exclusive_scan(fj_builder *builder, fj_op op, fj_value start, fj_value term,
                           fj_value mask);

/* A grouped reduction: if `mask` is true or FJ_NONE, combines `term` into the element of its own
 * type at `index`. Otherwise that element is neither read nor written. */
void fj_reduce_at(fj_builder *builder, fj_op op, fj_value pointer, fj_value index, fj_value term,
                  fj_value mask);

/* Compaction over the innermost loop: stores `value` from each iteration in which `mask` is true to
 * the next element of an array, from element 0 on. The result is how many were stored, an FJ_I64
 * that can be used after the loop. */
fj_value fj_append(fj_builder *builder, fj_value pointer, fj_value value, fj_value mask);

#ifdef __cplusplus
}
#endif

#endif
