/* Scalar integer operations. What C leaves undefined and the IR does not never reaches GCC:
 * arithmetic is unsigned unless it is an index with IR_NSW, and shift counts are masked. */
#include "backend/emitter.h"

typedef struct {
    enum gcc_jit_binary_op op;
    bool is_signed;
} Operator;

static const Operator operators[IR_OP_COUNT] = {
    [IR_ADD] = {GCC_JIT_BINARY_OP_PLUS, false},
    [IR_SUB] = {GCC_JIT_BINARY_OP_MINUS, false},
    [IR_MUL] = {GCC_JIT_BINARY_OP_MULT, false},
    [IR_SDIV] = {GCC_JIT_BINARY_OP_DIVIDE, true},
    [IR_UDIV] = {GCC_JIT_BINARY_OP_DIVIDE, false},
    [IR_SREM] = {GCC_JIT_BINARY_OP_MODULO, true},
    [IR_UREM] = {GCC_JIT_BINARY_OP_MODULO, false},
    [IR_AND] = {GCC_JIT_BINARY_OP_BITWISE_AND, false},
    [IR_OR] = {GCC_JIT_BINARY_OP_BITWISE_OR, false},
    [IR_XOR] = {GCC_JIT_BINARY_OP_BITWISE_XOR, false},
    [IR_SHL] = {GCC_JIT_BINARY_OP_LSHIFT, false},
    [IR_LSHR] = {GCC_JIT_BINARY_OP_RSHIFT, false},
    [IR_ASHR] = {GCC_JIT_BINARY_OP_RSHIFT, true},
};

static JitValue *apply_operator(Emitter *e, const IrValue *value)
{
    IrOp op = value->op;
    bool is_signed = operators[op].is_signed || (op != IR_SHL && cannot_wrap(e, value));
    JitValue *y = jit_integer(e, value->operands[1], is_signed);
    if (op == IR_SHL || op == IR_LSHR || op == IR_ASHR)
        y = jit_binary_const(e, GCC_JIT_BINARY_OP_BITWISE_AND, y, ir_bits(value->type) - 1);
    return jit_binary(e, operators[op].op, jit_integer(e, value->operands[0], is_signed), y);
}

static JitValue *extreme(Emitter *e, const IrValue *value)
{
    bool is_signed = value->op == IR_SMIN || value->op == IR_SMAX;
    JitValue *x = jit_keep(e, jit_integer(e, value->operands[0], is_signed));
    JitValue *y = jit_keep(e, jit_integer(e, value->operands[1], is_signed));
    IrPredicate first_wins = value->op == IR_SMIN || value->op == IR_UMIN ? IR_LT : IR_GT;
    return jit_select(e, jit_compare(e, first_wins, x, y), x, y);
}

/* (x ^ sign) - sign, which cannot become a branch. */
static JitValue *absolute(Emitter *e, const IrValue *x)
{
    JitValue *sign = jit_keep(e, jit_binary_const(e, GCC_JIT_BINARY_OP_RSHIFT,
                                                  jit_integer(e, x, true), ir_bits(x->type) - 1));
    JitValue *flipped =
        jit_binary(e, GCC_JIT_BINARY_OP_BITWISE_XOR, jit_integer(e, x, false), sign);
    return jit_binary(e, GCC_JIT_BINARY_OP_MINUS, flipped, sign);
}

static JitValue *count_zeros(Emitter *e, IrOp op, JitValue *x, unsigned bits)
{
    JitValue *counted = bits >= 32 ? emit_scalar_instruction(e, op, x, NULL) : NULL;
    if (counted)
        return counted;
    const char *name = op == IR_CTLZ ? (bits > 32 ? "clzll" : "clz") : bits > 32 ? "ctzll" : "ctz";
    JitValue *count = JIT_BUILTIN(e, name, x);
    if (op == IR_CTLZ && bits < 32)
        count = jit_binary_const(e, GCC_JIT_BINARY_OP_MINUS, count, 32 - bits);
    return jit_select(e, jit_compare_const(e, IR_NE, x, 0), count,
                      jit_constant(e, gcc_jit_rvalue_get_type(count), bits));
}

/* CTPOP, CTLZ, CTTZ or BSWAP, on at most 64 bits. */
static JitValue *on_word(Emitter *e, IrOp op, JitValue *x, unsigned bits)
{
    if (op == IR_CTPOP)
        return JIT_BUILTIN(e, "popcountll", x);
    if (op == IR_BSWAP)
        return bits == 8 ? x : JIT_BUILTIN(e, arena_format(e->arena, "bswap%u", bits), x);
    return count_zeros(e, op, x, bits);
}

static JitValue *on_two_words(Emitter *e, IrOp op, JitValue *x)
{
    JitValue *low = jit_resize(e, IR_I64, x);
    JitValue *high = jit_resize(e, IR_I64, jit_binary_const(e, GCC_JIT_BINARY_OP_RSHIFT, x, 64));
    JitValue *first = op == IR_CTLZ ? high : low, *second = op == IR_CTLZ ? low : high;
    JitValue *of_first = on_word(e, op, first, 64), *of_second = on_word(e, op, second, 64);
    if (op == IR_BSWAP)
        of_first =
            jit_binary_const(e, GCC_JIT_BINARY_OP_LSHIFT, jit_resize(e, IR_I128, of_first), 64);
    JitValue *sum = jit_binary(e, GCC_JIT_BINARY_OP_PLUS, of_first, of_second);
    if (op == IR_BSWAP || op == IR_CTPOP)
        return sum;
    return jit_select(e, jit_compare_const(e, IR_EQ, first, 0), sum, of_first);
}

static JitValue *on_bits(Emitter *e, const IrValue *value)
{
    JitValue *x = jit_integer(e, value->operands[0], false);
    x = value->type == IR_I128 ? on_two_words(e, value->op, x)
                               : on_word(e, value->op, x, ir_bits(value->type));
    return jit_cast(e, jit_int_type(e, ir_size(value->type), false), x);
}

static JitValue *compute(Emitter *e, const IrValue *value)
{
    switch (value->op) {
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
        return extreme(e, value);
    case IR_ABS:
        return absolute(e, value->operands[0]);
    case IR_CTPOP:
    case IR_CTLZ:
    case IR_CTTZ:
    case IR_BSWAP:
        return on_bits(e, value);
    default:
        return apply_operator(e, value);
    }
}

JitValue *emit_integer(Emitter *e, const IrValue *value)
{
    bool is_logic = value->op == IR_AND || value->op == IR_OR || value->op == IR_XOR;
    if (in_vector_register(value->type))
        return jit_vector_logic(e, operators[value->op].op, value);
    if (is_logic)
        return jit_binary(e, operators[value->op].op, jit_value(e, value->operands[0]),
                          jit_value(e, value->operands[1]));
    JitValue *result = compute(e, value);
    return value->type == IR_I1 ? jit_resize(e, IR_I1, result) : result;
}

JitValue *emit_integer_compare(Emitter *e, const IrValue *value)
{
    const IrValue *x = value->operands[0], *y = value->operands[1];
    IrPredicate outcomes = value->predicate & ~(unsigned)IR_SIGNED;
    bool is_signed = value->predicate & IR_SIGNED;
    JitValue *overflows = emit_overflow_test(e, value);
    if (overflows)
        return overflows;
    /* Left as they are, counters and pointers are easier for GCC's analysis of loops. */
    if (outcomes == IR_EQ || outcomes == IR_NE)
        return jit_compare(e, outcomes, jit_value(e, x), jit_value(e, y));
    return jit_compare(e, outcomes, jit_integer(e, x, is_signed), jit_integer(e, y, is_signed));
}
