/* What the parts of the back end share.
 *
 * Each IR value becomes a GCC local that is assigned once. An i1 is a bool, a half is its bits, a
 * pointer points to bytes, and a mask is an integer. Any other vector is one of three register
 * types, so that casts between vectors vanish. An integer may be held signed or unsigned,
 * whichever its definition gave: jit_integer reads it as the one that an operation needs. */
#ifndef BACKEND_EMITTER_H
#define BACKEND_EMITTER_H

#include "backend/debug_info.h"
#include "ir/dominators.h"
#include "target/costs.h"

#include <libgccjit.h>
#include <stdio.h>

typedef gcc_jit_type JitType;
typedef gcc_jit_rvalue JitValue;
typedef gcc_jit_lvalue JitPlace;
typedef gcc_jit_block JitBlock;

enum { SMALLEST_REGISTER = 16, LARGEST_REGISTER = 64 };

/* An address in an object that is only accessed in place. `offset` is NULL for its start. */
typedef struct {
    JitValue *object, *offset;
} ObjectPlace;

/* What GCC is to do with a function. */
typedef enum {
    TREAT_AS_VECTORISED, /* tidy the scalar code around its vectors */
    TREAT_AS_SCALAR,
    TREAT_LIGHTLY, /* little but allocate registers, as all its work is in vectors */
    TREAT_VECTORIZE,
    TREAT_VECTORIZE_UNFUSED, /* with no fused instructions */
    TREAT_VECTORIZE_LOOPS,   /* but not blocks */
    TREAT_IN_HASTE,          /* for so many branches that -O2 would take seconds */
    TREATMENT_COUNT
} Treatment;

/* What in a function decides GCC's options. */
enum {
    HAS_VECTOR = 1 << 0,
    HAS_VECTOR_PHI = 1 << 1,
    HAS_VECTOR_LOOP = 1 << 2,
    HAS_WORK = 1 << 3,        /* a loop or a block that GCC might vectorise or unroll */
    HAS_SCALAR_WORK = 1 << 4, /* more than counting and addressing */
    HAS_OPEN_LOOP = 1 << 5,   /* a scalar one that GCC can be trusted to vectorise */
    HAS_HUGE_FUNCTION = 1 << 6,
    HAS_IRREDUCIBLE_LOOP = 1 << 7,
    HAS_ROUNDING = 1 << 8,
    HAS_FMA = 1 << 9,
    HAS_FLOAT_ARITHMETIC = 1 << 10,
    HAS_UNFUSED_SUM = 1 << 11, /* of floats, which must stay so */
    HAS_MANY_BRANCHES = 1 << 12,
    HAS_SCALAR_CORE = 1 << 13,  /* a hot loop without vectors, or few vectors in all */
    HAS_LONG_SUM = 1 << 14,     /* of integers, and neither loops nor vectors */
    HAS_COUNTED_TEST = 1 << 15, /* an integer that GCC might make straight from a comparison */
};

typedef struct {
    IrFunction *function;
    unsigned found;  /* HAS_ flags */
    uint32_t size;   /* in instructions */
    bool *is_fenced; /* by block id: the headers of the loops that GCC must not vectorise */
    const struct Loops *loops;
} Profile;

/* Functions that libgccjit compiles together. The first unit defines the module's data too. */
typedef struct {
    Treatment treatment;
    unsigned found; /* HAS_ flags */
    uint32_t size;  /* in instructions */
    VEC(Profile) profiles;
} TranslationUnit;

static inline bool lets_gcc_vectorize(Treatment treatment)
{
    return treatment >= TREAT_VECTORIZE && treatment <= TREAT_VECTORIZE_LOOPS;
}

typedef VEC(TranslationUnit) TranslationUnits;

typedef struct {
    gcc_jit_context *context;
    const Target *target;
    const TranslationUnits *units;
    const TranslationUnit *unit; /* the one at hand */
    Arena *arena;
    Map types;                      /* GCC tells types apart by identity, so each is made once */
    Map symbols;                    /* by the address of an IrFunction or IrGlobal */
    Map travelling;                 /* the objects whose addresses GCC must not know */
    VEC(const char *) closing_text; /* assembly that follows GCC's for the unit */
    const DebugInfo *debug;
    const SourceTable *sources;
    Map locations, source_types;

    gcc_jit_function *function;
    gcc_jit_location *location; /* of the statements that are being added */
    const struct Loops *loops;
    JitBlock *block;      /* where statements go */
    JitValue **values;    /* by id */
    ObjectPlace *places;  /* by id */
    const bool *is_index; /* by id */
    uint32_t *uses;       /* by id: within the value's own block, once that is being emitted */
    JitPlace **overflows; /* by id: whether a result that is tested did */
    JitPlace *aggregate;  /* what the function returns, if it has an `sret` parameter */
} Emitter;

static inline bool in_vector_register(IrType type)
{
    return ir_is_vector(type) && !ir_is_mask(type);
}

static inline bool is_small_vector(IrType type)
{
    return in_vector_register(type) && ir_size(type) < SMALLEST_REGISTER;
}

static inline unsigned register_bytes(IrType type)
{
    return ir_size(type) < SMALLEST_REGISTER ? SMALLEST_REGISTER : ir_size(type);
}

/* A vector's access may reach past its object, and GCC takes it that none touches an object that is
 * smaller than itself. So whatever may be written gets at least this much room. */
static inline uint64_t padded_size(uint64_t size)
{
    return size < LARGEST_REGISTER ? LARGEST_REGISTER : size;
}

/* Whether GCC is told that `value` does not overflow. */
static inline bool cannot_wrap(const Emitter *e, const IrValue *value)
{
    return value->flags & IR_NSW && e->is_index[value->id];
}

/* types.c */
JitType *jit_type(Emitter *e, IrType type);
JitType *jit_int_type(Emitter *e, unsigned bytes, bool is_signed);
/* The lanes must fill a register. */
JitType *jit_vector_type(Emitter *e, IrType element, unsigned lanes);
JitType *jit_register_type(Emitter *e, unsigned bytes);
JitType *jit_array_type(Emitter *e, JitType *element, uint64_t length);
/* Points to a `type` at any alignment. */
JitType *jit_pointer_type(Emitter *e, JitType *type);

/* expression.c. Where two operands differ in type, the second is converted. */
JitValue *jit_value(Emitter *e, const IrValue *value);
/* An i1 is widened to a byte, and a pointer is its address. */
JitValue *jit_integer(Emitter *e, const IrValue *value, bool is_signed);
/* An integer of any GCC type, cut or extended to hold a value of `type`. */
JitValue *jit_resize(Emitter *e, IrType type, JitValue *x);
JitValue *jit_constant(Emitter *e, JitType *type, uint64_t bits);
JitValue *jit_cast(Emitter *e, JitType *type, JitValue *x);
JitValue *jit_bitcast(Emitter *e, JitType *type, JitValue *x);
JitValue *jit_unary(Emitter *e, enum gcc_jit_unary_op op, JitValue *x);
JitValue *jit_binary(Emitter *e, enum gcc_jit_binary_op op, JitValue *x, JitValue *y);
JitValue *jit_binary_const(Emitter *e, enum gcc_jit_binary_op op, JitValue *x, uint64_t y);
/* `outcomes` is neither none nor all of IR_LT, IR_EQ and IR_GT. It compares as C does. */
JitValue *jit_compare(Emitter *e, IrPredicate outcomes, JitValue *x, JitValue *y);
JitValue *jit_compare_const(Emitter *e, IrPredicate outcomes, JitValue *x, uint64_t y);
/* Calls __builtin_NAME. The arguments end with NULL. */
JitValue *jit_builtin(Emitter *e, const char *name, JitValue *const *arguments);
#define JIT_BUILTIN(e, name, ...) jit_builtin(e, name, (JitValue *[]){__VA_ARGS__, NULL})
JitPlace *jit_local(Emitter *e, JitType *type);
void jit_assign(Emitter *e, JitPlace *place, JitValue *x);
/* Computes `x` here and now. An expression is otherwise computed anew wherever it is used. */
JitValue *jit_keep(Emitter *e, JitValue *x);
/* Statements run only if `condition` holds, until jit_end_if is given the result. */
JitBlock *jit_begin_if(Emitter *e, JitValue *condition);
void jit_end_if(Emitter *e, JitBlock *after);
JitValue *jit_select(Emitter *e, JitValue *condition, JitValue *then, JitValue *otherwise);

/* integer.c and real.c, for scalars */
JitValue *emit_integer(Emitter *e, const IrValue *value);
JitValue *emit_integer_compare(Emitter *e, const IrValue *value);
JitValue *emit_real(Emitter *e, const IrValue *value);
JitValue *emit_real_compare(Emitter *e, const IrValue *value);
JitValue *emit_long_double(Emitter *e, const IrValue *value);
/* A cast other than BITCAST, to or from a float. */
JitValue *emit_conversion(Emitter *e, const IrValue *value);

/* overflow.c */
void find_overflow_tests(Emitter *e, const IrFunction *function);
/* For a value with an entry in `overflows`. */
JitValue *emit_tested_arithmetic(Emitter *e, const IrValue *result);
/* NULL for any other comparison. */
JitValue *emit_overflow_test(Emitter *e, const IrValue *test);

/* vector.c */
JitValue *emit_vector_constant(Emitter *e, const IrValue *constant);
JitValue *jit_vector_logic(Emitter *e, enum gcc_jit_binary_op op, const IrValue *value);
JitValue *emit_bitcast(Emitter *e, const IrValue *value);
JitValue *emit_lane_access(Emitter *e, const IrValue *value);
/* Between a vector of under 16 bytes and the integer of its size. */
JitValue *jit_small_vector(Emitter *e, IrType type, JitValue *bits);
JitValue *jit_small_vector_bits(Emitter *e, IrType type, JitValue *vector);

/* memory.c */
JitValue *jit_address(Emitter *e, JitPlace *place);
JitValue *jit_offset(Emitter *e, JitValue *pointer, JitValue *bytes);
JitPlace *jit_at(Emitter *e, JitType *type, JitValue *pointer, uint64_t offset);
JitValue *jit_read(Emitter *e, JitType *type, JitValue *pointer, uint64_t offset);
/* The address of a new local object. */
JitValue *jit_slot(Emitter *e, uint64_t size, unsigned align);
void jit_copy(Emitter *e, JitValue *to, JitValue *from, uint64_t size);
/* NULL for an instruction without a result. */
JitValue *emit_memory(Emitter *e, const IrValue *value);

/* objects.c */
void find_travelling_objects(Emitter *e, const IrModule *module);
/* What stands for `object`, which lies at `address`. Called in the entry block. */
JitValue *jit_object_address(Emitter *e, const IrValue *object, JitValue *address);
void emit_fixed_addresses(Emitter *e, const IrFunction *function);
JitValue *emit_offset(Emitter *e, const IrValue *value);

/* indices.c: by id, whether a value is an index, a counter or a bound of one. */
const bool *find_indices(Arena *arena, IrFunction *function);

/* machine.c */
/* `x`, an integer or pointer, such that GCC knows nothing of it. */
JitValue *jit_opaque(Emitter *e, JitValue *x);
/* The same for a vector, which GCC then cannot load again from where it came. */
JitValue *jit_in_register(Emitter *e, JitValue *vector);
/* Whether `value` is all or the low part of another's register. It is made where it is used, since
 * most users look through it. */
bool is_alias(const Emitter *e, const IrValue *value);
JitValue *jit_alias(Emitter *e, const IrValue *value);
JitValue *emit_machine(Emitter *e, const IrValue *value);
/* For a phi. GCC's own 512 bits of ones would wait for whatever the register held before. */
JitValue *emit_start_value(Emitter *e, const IrValue *value);
/* One instruction for LESSER, GREATER, CTLZ or CTTZ of a word, or FPEXT or FPTRUNC between half and
 * float; or NULL. */
JitValue *emit_scalar_instruction(Emitter *e, IrOp op, JitValue *x, JitValue *y);

/* call.c: the platform's calling convention. */
gcc_jit_function *emit_prototype(Emitter *e, const IrFunction *function, const char *name,
                                 enum gcc_jit_function_kind kind);
void emit_parameters(Emitter *e, const IrFunction *function);
JitValue *emit_call(Emitter *e, const IrValue *call);
void emit_return(Emitter *e, const IrValue *ret);
/* Whether GCC passes the aggregate itself, where the IR has a pointer to it. */
bool is_passed_as_copy(const Emitter *e, const IrParam *param);
/* Why `param` cannot be passed, or NULL. */
const char *passing_refusal(const Target *target, const IrParam *param);

/* select.c, for scalars */
JitValue *emit_select(Emitter *e, const IrValue *value);

/* source_view.c */
/* NULL for no place. */
gcc_jit_location *jit_location(Emitter *e, Loc loc);
/* Statements are at `loc` from now on, unless that is no place. */
void jit_move_to(Emitter *e, Loc loc);
/* With the name and the type that the source gives it, as far as those are passed like `passed`. */
gcc_jit_param *jit_parameter(Emitter *e, const IrParam *param, JitType *passed);

/* symbols.c */
void emit_symbols(Emitter *e, const IrModule *module);
gcc_jit_function *jit_prototype(Emitter *e, const IrFunction *function);
JitValue *jit_function_address(Emitter *e, const IrFunction *function);
JitValue *jit_global_address(Emitter *e, const IrGlobal *global);

/* shadow.c */
bool exports_symbol(const IrModule *module, const char *name);
/* Whether GCC may call `name` of its own accord. */
bool is_shadowing(Arena *arena, const char *name);
/* Fails if the stand-in for the exported `name` is taken too. */
void check_shadowing(const IrModule *module, const char *name, Loc loc);
/* Leads GCC's calls of `name` to a stand-in, and exports the symbol `private` as `name`. */
void emit_stand_in(Emitter *e, const char *name, const char *private);

/* function.c */
void emit_function(Emitter *e, const Profile *profile);

/* profile.c */
Profile profile_function(Arena *arena, IrFunction *function);

/* short_path.c */
void separate_short_paths(IrModule *module);

/* units.c */
/* Gives at least one unit, the slowest to compile first. */
TranslationUnits divide_module(const IrModule *module, bool may_vectorize);
/* Writes the assembly of unit `number`, with local labels that no other unit has. */
void write_unit(FILE *file, const char *assembly, unsigned number);

/* flags.c */
void set_flags(Emitter *e, const IrModule *module);

/* limits.c: refuses what the rest cannot emit, before libgccjit holds any memory. */
void check_limits(const IrModule *module, const Target *target);

#endif
