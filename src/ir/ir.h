/* The intermediate representation: SSA values in basic blocks.
 *
 * There are no use lists. A pass redirects uses with ir_replace, reads operands through
 * ir_resolve while it works, and ends with ir_apply_replacements. Analyses keep side tables indexed
 * by a value's or block's `id`. */
#ifndef IR_IR_H
#define IR_IR_H

#include "base/dependencies.h"
#include "base/map.h"
#include "base/vec.h"
#include "ir/ops.h"
#include "ir/type.h"

typedef struct IrValue IrValue;
typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrGlobal IrGlobal;
typedef struct IrModule IrModule;
typedef VEC(IrValue *) IrValues;
typedef VEC(IrBlock *) IrBlocks;

enum {
    IR_NSW = 1 << 0,      /* signed overflow does not happen; code that is moved out from under a
                             condition, or regrouped, must lose this */
    IR_REASSOC = 1 << 1,  /* may be regrouped, as part of a recognised reduction only */
    IR_CONTRACT = 1 << 2, /* may be fused, as part of a recognised reduction only */
    IR_VOLATILE = 1 << 3,
    IR_COMPENSATED = 1 << 4, /* may be regrouped along with the sum of its errors; never printed */
    IR_FUSE = 1 << 5,       /* may be fused anywhere; printed as IR_CONTRACT, which it comes with */
    IR_RECIPROCAL = 1 << 6, /* a division that may multiply by the divisor's reciprocal */
    IR_APPROXIMATE = 1 << 7, /* a function of math.h that may be a few ulps off */
    IR_TERM = 1 << 8,        /* is one term of an unrolled loop's sum or product; never printed */
    IR_FAST = IR_FUSE | IR_RECIPROCAL | IR_APPROXIMATE,
};

/* A call of the declared function with this name, ptr (i64), takes that many bytes of the stack
 * until its caller returns. Such a caller must not be inlined. */
#define IR_STACK_ALLOCATOR "alloca"

/* The flags that mean something on a float operation. */
static inline unsigned ir_float_flags(IrOp op)
{
    return IR_REASSOC | IR_CONTRACT | IR_FUSE | (op == IR_FDIV ? IR_RECIPROCAL : 0) |
           (ir_is_libm(op) || op == IR_SQRT ? IR_APPROXIMATE : 0);
}

/* A struct or union as the calling convention sees it, in C's natural layout. */
typedef struct IrShape {
    enum { IR_SHAPE_SCALAR, IR_SHAPE_ARRAY, IR_SHAPE_STRUCT, IR_SHAPE_UNION } kind;
    IrType scalar;
    uint64_t length;                     /* of an array, whose element is members.items[0] */
    VEC(const struct IrShape *) members; /* in order */
    uint64_t size;
    unsigned align;
    bool is_complex; /* of its two members. x86-64 returns long doubles otherwise then */
} IrShape;

typedef struct {
    IrType type;
    bool sign_extend;         /* an i8 or i16 that C declares signed; others are zero-extended */
    bool noalias;             /* restrict */
    uint64_t dereferenceable; /* bytes that may be read, from `[static N]` */
    /* `byval`: an aggregate passed by value, as a pointer to the callee's own copy.
     * `sret` if `is_result`: the first parameter, which points to where the aggregate result goes
     * and aliases nothing. Either way the back end follows the platform's C ABI for the shape,
     * unless `in_memory` keeps it out of registers, as LLVM's attributes do. */
    const IrShape *shape;
    bool is_result, in_memory;
    /* For --bind, in a definition: what the source calls it, or NULL, and whether it is 0 or 1. */
    const char *name;
    bool is_bool;
    const IrValue *bound;            /* the constant that --bind gave it, or NULL */
    const struct fj_field *declared; /* in a definition, as the C source has it; or NULL */
} IrParam;

typedef struct {
    IrParam result;
    VEC(IrParam) params;
    bool
        is_variadic; /* of a function that is only declared, or a call, which lists all it passes */
} IrSignature;

struct IrValue {
    IrOp op;
    IrType type;
    uint32_t id; /* below function->value_count */
    uint16_t flags;
    uint8_t predicate;
    uint32_t operand_count, block_count;
    IrValue **operands;
    IrBlock **blocks; /* a terminator's targets, or a phi's sources */
    IrBlock *block;   /* NULL for leaves, and once removed */
    IrValue *prev, *next;
    IrValue *replacement;
    Loc loc;
    union {
        IrBits bits;                  /* scalar CONST; a pointer's is its address */
        const uint64_t *lanes;        /* vector CONST */
        unsigned index;               /* PARAM */
        uint32_t capacity;            /* PHI: room in `operands` and `blocks` */
        IrGlobal *global;             /* GLOBAL */
        IrFunction *function;         /* FUNCTION */
        const IrSignature *signature; /* CALL */
        const int *picks;             /* SHUFFLE: lanes of both operands in a row; -1 for any */
        const char *machine;          /* MACHINE */
        struct {
            uint64_t size;
            unsigned align;
        } slot; /* ALLOCA */
        struct {
            float share;          /* of an ordinary loop's iterations that it runs; 0 for all */
            uint8_t splits;       /* how often it has been copied for a mode */
            uint8_t least_whole;  /* of a run: the count below which its loop is not cut */
            bool stays_scalar;    /* it is not worth planning */
            bool takes_leftovers; /* of an unrolled loop */
        } loop;                   /* a latch's branch: hints to the cost model; never printed */
    };
};

struct IrBlock {
    uint32_t id; /* below function->block_count */
    IrFunction *function;
    IrValue *first, *last; /* phis come first, and a terminator last */
    IrBlock *prev, *next;
    IrBlocks preds; /* as of ir_find_preds, each once; a phi has one operand for each */
    bool cold;      /* rarely reached */
    bool in_line;   /* the branch to it should fall through, and jump only to skip it */
};

typedef enum {
    IR_ONE_PATH,
    IR_TWO_PATHS,   /* the entry branches to scalar code for short inputs, or else to the rest */
    IR_PATHS_APART, /* it is one of those two, which now have a function each */
} IrPaths;

struct IrFunction {
    IrModule *module;
    Arena *arena; /* holds its blocks and values; the module's, except while passes work on it */
    const char *name;
    Loc loc;
    const IrFunction *whole; /* that it was cut from, or NULL */
    IrSignature signature;
    bool exported;
    bool hidden; /* if exported, then only within the shared object that it is linked into */
    bool pure;   /* touches no memory, cannot trap, and returns, as `sin` does */
    bool always_inline, never_inline;
    IrPaths paths; /* a hint to the back end; never printed */
    IrValue **params;
    IrBlock *first, *last; /* `first` is the entry and has no predecessors; NULL if only declared */
    uint32_t value_count, block_count;
    Map leaves; /* leaves are shared, so that equal ones are the same pointer */
};

static inline const char *ir_source_name(const IrFunction *function)
{
    return function->whole ? function->whole->name : function->name;
}

/* A pointer in a global's initial bytes: to `global` or `function`, plus `addend`. */
typedef struct {
    uint64_t offset;
    IrGlobal *global;
    IrFunction *function;
    int64_t addend;
} IrRelocation;

struct IrGlobal {
    const char *name;
    uint64_t size;
    unsigned align;
    bool exported, hidden, constant;
    bool external;                 /* defined elsewhere */
    const uint8_t *bytes;          /* NULL for zeros */
    VEC(IrRelocation) relocations; /* by rising offset */
};

struct IrModule {
    Arena *arena;   /* holds the IR, and all else that must outlast a function's passes */
    Arena *scratch; /* for side tables; released after each pass */
    VEC(IrFunction *) functions;
    VEC(IrGlobal *) globals;
    VEC(const char *) imports; /* declared symbols that whoever loads the module will define */
    VEC(Loc) directives;       /* where the loops that run an OpenMP team stand */
    const SourceFile *runtime; /* of the code that it has linked in for that, or NULL */
    Dependencies dependencies;
    uint64_t data_bytes;           /* given out by ir_new_data */
    const struct CostTable *costs; /* for passes that get no target; NULL for the general table */
};

/* Both loops allow the current item to be removed, and skip what is put right after it. */
#define IR_FOR_BLOCKS(it, function)                                                                \
    for (IrBlock * (it) = (function)->first, *it##_next; (it) && (it##_next = (it)->next, true);   \
         (it) = it##_next)
#define IR_FOR_VALUES(it, block)                                                                   \
    for (IrValue * (it) = (block)->first, *it##_next; (it) && (it##_next = (it)->next, true);      \
         (it) = it##_next)
#define IR_FOR_PHIS(it, block)                                                                     \
    for (IrValue * (it) = (block)->first, *it##_next;                                              \
         (it) && (it)->op == IR_PHI && (it##_next = (it)->next, true); (it) = it##_next)

IrModule *ir_new_module(Arena *arena, Arena *scratch);
/* Both keep `name` without copying it. The function has its parameters and no blocks. */
IrGlobal *ir_new_global(IrModule *module, const char *name);
IrFunction *ir_new_function(IrModule *module, const char *name, IrSignature signature);
/* Zeroed room for a global's bytes. Fails at `loc` if the module would hold too many. */
uint8_t *ir_new_data(IrModule *module, uint64_t size, Loc loc);
IrFunction *ir_find_function(const IrModule *module, const char *name);
IrGlobal *ir_find_global(const IrModule *module, const char *name);

/* Goes after `after`, or last if that is NULL. */
IrBlock *ir_new_block(IrFunction *function, IrBlock *after);
void ir_remove_block(IrBlock *block);
void ir_move_block_to_end(IrBlock *block);
/* Moves `first` and what follows it to a new block. The old one is left without a terminator. */
IrBlock *ir_split_block(IrValue *first);
void ir_find_preds(IrFunction *function);

/* A value in no block, with room for its operands. */
IrValue *ir_new_value(IrFunction *function, IrOp op, IrType type, uint32_t operand_count);
/* A copy in no block, with the same operands and targets. */
IrValue *ir_copy_value(IrFunction *function, const IrValue *value);
/* Goes before `before`, or last if that is NULL. */
void ir_insert(IrBlock *block, IrValue *before, IrValue *value);
void ir_remove(IrValue *value);

/* Removes `old`; its uses become uses of `value` at ir_apply_replacements. */
void ir_replace(IrValue *old, IrValue *value);
IrValue *ir_resolve(IrValue *value);
void ir_resolve_operands(IrValue *value);
void ir_apply_replacements(IrFunction *function);
/* Redirects the present uses at once, in a walk over the whole function. `old` stays usable. */
void ir_replace_uses(IrFunction *function, const IrValue *old, IrValue *replacement);

void ir_phi_add(IrValue *phi, IrValue *value, IrBlock *from);
IrValue *ir_phi_value(const IrValue *phi, const IrBlock *from); /* NULL if there is none */
/* In every phi of `block`, what came from `from` now comes from `to`, or goes if that is NULL. */
void ir_move_phi_source(IrBlock *block, const IrBlock *from, IrBlock *to);

/* The opcode's traits, corrected for pure calls, volatile loads and machine instructions. */
unsigned ir_traits(const IrValue *value);

/* How often each value is an operand, by id, in `arena`. */
uint32_t *ir_count_uses(Arena *arena, const IrFunction *function);

/* Leaves. A vector type gives the same constant in every lane; `bits` is cut to the element. */
IrValue *ir_const(IrFunction *function, IrType type, IrBits bits);
IrValue *ir_const_float(IrFunction *function, IrType type, double value);
IrValue *ir_const_lanes(IrFunction *function, IrType type, const uint64_t *lanes);
IrValue *ir_undef(IrFunction *function, IrType type);
IrValue *ir_global_address(IrFunction *function, IrGlobal *global);
/* The address of a constant global, aligned for any vector, that keeps `bytes`. */
IrValue *ir_constant_table(IrFunction *function, const uint8_t *bytes, uint64_t size);
IrValue *ir_function_address(IrFunction *function, IrFunction *target);
/* Another function's leaf, other than a parameter, as a leaf of `function`. */
IrValue *ir_import_leaf(IrFunction *function, const IrValue *leaf);

/* One lane of a constant; a scalar has its value in every lane. */
IrBits ir_const_lane(const IrValue *constant, unsigned lane);
/* Whether `value` is a constant with `bits`, cut to its element, in every lane. */
bool ir_is_const(const IrValue *value, IrBits bits);

#endif
