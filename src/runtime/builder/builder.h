/* The builder from inside. Control flow is structured, so a value whose scope is still open
 * dominates the place being built. Variables are stack slots, which the compiler promotes. */
#ifndef RUNTIME_BUILDER_BUILDER_H
#define RUNTIME_BUILDER_BUILDER_H

#include "ir/build.h"

#include <foldjit_builder.h>

typedef enum {
    CLASS_BOOL = 1 << 0,
    CLASS_SIGNED = 1 << 1,
    CLASS_UNSIGNED = 1 << 2,
    CLASS_FLOAT = 1 << 3,
    CLASS_POINTER = 1 << 4,
    CLASS_VOID = 1 << 5,
    CLASS_RESTRICT = 1 << 6,
    CLASS_INTEGER = CLASS_SIGNED | CLASS_UNSIGNED,
    CLASS_NUMBER = CLASS_INTEGER | CLASS_FLOAT,
    CLASS_ANY = CLASS_BOOL | CLASS_NUMBER | CLASS_POINTER,
} TypeClass;

typedef struct {
    const char *name;
    TypeClass class;
    IrType ir;
    IrType stored; /* in memory and across calls */
} Type;

typedef enum { SCOPE_FUNCTION, SCOPE_THEN, SCOPE_ELSE, SCOPE_LOOP } ScopeKind;

typedef struct Scope {
    ScopeKind kind;
    struct Scope *outer;
    unsigned depth;
    bool ended;
    IrBlock *before;   /* ends in the branch into this scope */
    IrBlock *next;     /* a loop's exit, or an if's other arm */
    IrBlock *then_end; /* for SCOPE_ELSE; NULL if that arm left by a return or break */
    IrValue *index;    /* a loop's phi */
    bool is_signed;    /* of that index */
} Scope;

typedef struct {
    const Type *type; /* NULL for no value */
    IrValue *ir;
    const Scope *scope;   /* NULL stands for the current one */
    const Scope *pending; /* the loop that must end before a reduction has its result */
    bool is_variable;     /* then `ir` is its slot */
} Value;

struct fj_builder {
    Diag diag;
    Arena arena;
    bool failed;
    const char *call; /* in progress */
    IrModule *module;
    Map symbols; /* by name */
    VEC(Value) values;
    char *text; /* from fj_builder_text */

    /* Of the function being built. After a return or break, `ir.block` is NULL. */
    IrBuilder ir;
    Scope *scope, *function_scope;
    const Type *result;
    VEC(Value) parameters;
};

/* The arguments of any public call. */
typedef struct {
    unsigned op, type;
    fj_value x, y, z, mask;
    const char *name;
    size_t count;
    const void *items;
    int64_t integer;
    double real;
} Arguments;

typedef Value Step(fj_builder *b, const Arguments *arguments);

/* What must be so before a step. */
typedef enum { NEEDS_NOTHING, NEEDS_FUNCTION, NEEDS_BLOCK } Needs;

/* Runs a step, keeps its failure, and gives its result a handle. */
fj_value builder_run(fj_builder *b, const char *call, Needs needs, Step *step,
                     const Arguments *arguments);
#define RUN(needs, step, ...) builder_run(builder, __func__, needs, step, &(Arguments){__VA_ARGS__})

_Noreturn void builder_fail(fj_builder *b, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each checks an argument, which `role` names in the message. */
const Type *builder_type(fj_builder *b, unsigned type, TypeClass allowed, const char *role);
Value builder_operand(fj_builder *b, fj_value handle, TypeClass allowed, const char *role);
Value builder_operand_like(fj_builder *b, fj_value handle, const Type *type, const char *role);
Value builder_variable(fj_builder *b, fj_value handle);

static inline bool builder_is_none(fj_value handle)
{
    return !handle.builder && handle.number == 0;
}

/* Between a value's own form and its stored form. */
IrValue *builder_pack(IrBuilder *ir, Value value);
Value builder_unpack(IrBuilder *ir, const Type *type, IrValue *stored);

/* Applies one of the operations with two operands, after checking that it suits the type. */
Value builder_combine(fj_builder *b, unsigned op, Value x, Value y);

/* The pointer moved by `index` elements of `size` bytes. */
Value builder_element(fj_builder *b, Value pointer, Value index, unsigned size);

/* Variables. */
Value builder_new_slot(IrBuilder *ir, Value initial);
Value builder_read_slot(IrBuilder *ir, Value slot);

const Scope *builder_innermost_loop(fj_builder *b);

/* Starts a scope inside the current one, or ends the current one if it is of that kind. */
Scope *builder_open(fj_builder *b, ScopeKind kind);
Scope *builder_close(fj_builder *b, ScopeKind kind);

#endif
