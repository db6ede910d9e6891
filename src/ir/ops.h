/* Opcodes, from the table in ops.def, and comparison predicates. */
#ifndef IR_OPS_H
#define IR_OPS_H

#include <stdbool.h>

typedef enum {
#define OP(name, spelling, arity, form, traits) IR_##name,
#include "ir/ops.def"
#undef OP
    IR_OP_COUNT
} IrOp;

/* How an opcode's types relate. */
typedef enum {
    IR_FORM_LEAF,
    IR_FORM_INT,     /* operands and result have one integer type */
    IR_FORM_FLOAT,   /* operands and result have one float type */
    IR_FORM_COMPARE, /* two operands of one type, and an i1 for each lane */
    IR_FORM_SELECT,
    IR_FORM_CAST,
    IR_FORM_GROUPED, /* two vectors of one type, and a result of the same size */
    IR_FORM_LONG,    /* with a long double as an operand or the result */
    IR_FORM_OWN,     /* by a rule of its own */
} IrForm;

enum {
    IR_COMMUTES = 1 << 0,
    IR_ASSOCIATES = 1 << 1,
    IR_IDEMPOTENT = 1 << 2,
    IR_TRAPS = 1 << 3,
    IR_READS = 1 << 4,
    IR_WRITES = 1 << 5,
    IR_PINNED = 1 << 6,      /* its place is part of its meaning */
    IR_ENDS = 1 << 7,        /* ends a block */
    IR_POISON_FLAG = 1 << 8, /* LLVM's intrinsic has one more argument, written `i1 false` */
    IR_LIBM = 1 << 9,        /* a function of math.h: see libm.h */
    IR_UNIFORM = 1 << 10,    /* its approximation takes as long for any argument */
};

typedef struct {
    const char *spelling;
    int arity;
    IrForm form;
    unsigned traits;
} IrOpInfo;

extern const IrOpInfo ir_ops[IR_OP_COUNT];

/* Whether --fp=reassoc applies to it. */
static inline bool ir_can_regroup(IrOp op)
{
    return op == IR_FADD || op == IR_FSUB || op == IR_FMUL || op == IR_FMA;
}

static inline bool ir_is_resize(IrOp op)
{
    return op == IR_TRUNC || op == IR_ZEXT || op == IR_SEXT;
}

static inline bool ir_is_libm(IrOp op)
{
    return ir_ops[op].traits & IR_LIBM;
}

/* A predicate is the set of outcomes for which it holds. IR_UNORDERED is for floats, and
 * IR_SIGNED for integer predicates that tell less from greater. */
typedef unsigned IrPredicate;

enum {
    IR_EQ = 1,
    IR_GT = 2,
    IR_LT = 4,
    IR_UNORDERED = 8,
    IR_SIGNED = 16,
    IR_GE = IR_GT | IR_EQ,
    IR_LE = IR_LT | IR_EQ,
    IR_NE = IR_LT | IR_GT, /* C's `!=` on floats is IR_NE | IR_UNORDERED */
};

/* The predicate that gives the same answer with the operands exchanged. */
static inline IrPredicate ir_swap_predicate(IrPredicate predicate)
{
    bool one_sided = (predicate & IR_NE) == IR_LT || (predicate & IR_NE) == IR_GT;
    return one_sided ? predicate ^ IR_NE : predicate;
}

/* The predicate that gives the opposite answer. `op` is IR_ICMP or IR_FCMP. */
static inline IrPredicate ir_invert_predicate(IrOp op, IrPredicate predicate)
{
    return predicate ^ (IR_NE | IR_EQ | (op == IR_FCMP ? IR_UNORDERED : 0));
}

#endif
