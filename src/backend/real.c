/* Scalar float operations and conversions. libgccjit has no halves, so they are converted here. */
#include "backend/emitter.h"

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    HALF_LEAST_NORMAL = 0x400,
    HALF_FRACTION_BITS = 10,
    HALF_BIAS = 15,
};

static JitValue *real_constant(Emitter *e, IrType type, double value)
{
    return gcc_jit_context_new_rvalue_from_double(e->context, jit_type(e, type), value);
}

static JitValue *half_to_float(Emitter *e, JitValue *half)
{
    enum { SHIFT = 23 - HALF_FRACTION_BITS, REBIAS = (127 - HALF_BIAS) << 23 };
    JitValue *converted = emit_scalar_instruction(e, IR_FPEXT, half, NULL);
    if (converted)
        return converted;
    JitValue *bits = jit_resize(e, IR_I32, half);
    JitValue *size = jit_keep(e, jit_binary_const(e, GCC_JIT_BINARY_OP_BITWISE_AND, bits, 0x7fff));
    JitValue *moved = jit_binary_const(e, GCC_JIT_BINARY_OP_LSHIFT, size, SHIFT);
    JitValue *normal = jit_binary_const(e, GCC_JIT_BINARY_OP_PLUS, moved, REBIAS);
    JitValue *special = jit_binary_const(e, GCC_JIT_BINARY_OP_PLUS, moved, 2 * REBIAS);
    JitValue *small =
        jit_binary(e, GCC_JIT_BINARY_OP_MULT, real_constant(e, IR_F32, 0x1p-24), size);

    JitValue *result =
        jit_select(e, jit_compare_const(e, IR_GE, size, HALF_INFINITY), special, normal);
    result = jit_select(e, jit_compare_const(e, IR_LT, size, HALF_LEAST_NORMAL),
                        jit_bitcast(e, jit_type(e, IR_I32), small), result);
    JitValue *sign = jit_binary_const(e, GCC_JIT_BINARY_OP_BITWISE_AND, bits, HALF_SIGN);
    result = jit_binary(e, GCC_JIT_BINARY_OP_BITWISE_OR, result,
                        jit_binary_const(e, GCC_JIT_BINARY_OP_LSHIFT, sign, 16));
    return jit_bitcast(e, jit_type(e, IR_F32), result);
}

/* `bits` encodes a double in the range of normal halves. Ties go to even. */
static JitValue *round_to_normal_half(Emitter *e, JitValue *bits)
{
    enum { SHIFT = 52 - HALF_FRACTION_BITS, REBIAS = (1023 - HALF_BIAS) << HALF_FRACTION_BITS };
    JitValue *kept = jit_binary_const(e, GCC_JIT_BINARY_OP_RSHIFT, bits, SHIFT);
    JitValue *odd = jit_binary_const(e, GCC_JIT_BINARY_OP_BITWISE_AND, kept, 1);
    bits = jit_binary_const(e, GCC_JIT_BINARY_OP_PLUS, bits, (UINT64_C(1) << (SHIFT - 1)) - 1);
    bits = jit_binary(e, GCC_JIT_BINARY_OP_PLUS, bits, odd);
    kept = jit_binary_const(e, GCC_JIT_BINARY_OP_RSHIFT, bits, SHIFT);
    return jit_binary_const(e, GCC_JIT_BINARY_OP_MINUS, kept, REBIAS);
}

static JitValue *double_to_half(Emitter *e, JitValue *x)
{
    JitType *word = jit_type(e, IR_I64);
    JitValue *size = jit_keep(e, jit_unary(e, GCC_JIT_UNARY_OP_ABS, x));
    /* The last place of 2^28 is that of a subnormal half, so the addition does the rounding. */
    JitValue *small = jit_binary(e, GCC_JIT_BINARY_OP_PLUS, size, real_constant(e, IR_F64, 0x1p28));
    JitValue *result = jit_select(e, jit_compare(e, IR_LT, size, real_constant(e, IR_F64, 0x1p-14)),
                                  jit_bitcast(e, word, small),
                                  round_to_normal_half(e, jit_bitcast(e, word, size)));
    result = jit_select(e, jit_compare(e, IR_GE, size, real_constant(e, IR_F64, 0x1p16)),
                        jit_constant(e, word, HALF_INFINITY), result);
    result = jit_select(e, jit_compare(e, IR_NE, x, x), jit_constant(e, word, HALF_NAN), result);
    JitValue *top = jit_binary_const(e, GCC_JIT_BINARY_OP_RSHIFT, jit_bitcast(e, word, x), 48);
    JitValue *sign = jit_binary_const(e, GCC_JIT_BINARY_OP_BITWISE_AND, top, HALF_SIGN);
    return jit_resize(e, IR_F16, jit_binary(e, GCC_JIT_BINARY_OP_BITWISE_OR, result, sign));
}

/* A number that GCC can compute with. */
static JitValue *number(Emitter *e, const IrValue *x)
{
    return x->type == IR_F16 ? jit_keep(e, half_to_float(e, jit_value(e, x))) : jit_value(e, x);
}

/* Any number that is not too large for a half is exact as a double, so it is rounded once. */
static JitValue *to_half(Emitter *e, JitValue *x, IrType from)
{
    JitValue *converted = from == IR_F32 ? emit_scalar_instruction(e, IR_FPTRUNC, x, NULL) : NULL;
    return converted ? converted
                     : double_to_half(e, jit_keep(e, jit_cast(e, jit_type(e, IR_F64), x)));
}

/* AArch64 computes long doubles in libgcc, and libgccjit crashes on a call that it makes itself if
 * that returns one. So those calls are made here. */
static bool calls_for_long_doubles(const Emitter *e)
{
    return e->target->arch == ARCH_AARCH64;
}

/* `y` may be NULL. */
static JitValue *long_double_from(Emitter *e, const char *name, JitValue *x, JitValue *y)
{
    JitValue *arguments[] = {x, y};
    gcc_jit_param *params[COUNT_OF(arguments)];
    int count = y ? 2 : 1;
    for (int i = 0; i < count; i++)
        params[i] = gcc_jit_context_new_param(e->context, NULL,
                                              gcc_jit_rvalue_get_type(arguments[i]), i ? "y" : "x");
    gcc_jit_function *callee =
        gcc_jit_context_new_function(e->context, NULL, GCC_JIT_FUNCTION_IMPORTED,
                                     jit_type(e, IR_LONG_DOUBLE), name, count, params, false);
    return gcc_jit_context_new_call(e->context, e->location, callee, count, arguments);
}

static JitValue *to_long_double(Emitter *e, JitValue *x, IrType from, bool is_signed)
{
    if (!ir_is_int(from))
        return long_double_from(e, "__extenddftf2", jit_cast(e, jit_type(e, IR_F64), x), NULL);
    x = jit_cast(e, jit_int_type(e, ir_size(IR_I128), is_signed), x);
    return long_double_from(e, is_signed ? "__floattitf" : "__floatuntitf", x, NULL);
}

JitValue *emit_conversion(Emitter *e, const IrValue *value)
{
    const IrValue *source = value->operands[0];
    bool is_signed =
        value->op == IR_SITOFP || value->op == IR_FPTOSI || value->op == IR_LONG_CONVERT;
    JitValue *x = ir_is_int(source->type) ? jit_integer(e, source, is_signed) : number(e, source);
    if (ir_is_int(value->type)) {
        JitType *type = jit_int_type(e, ir_size(value->type), is_signed);
        return jit_resize(e, value->type, jit_cast(e, type, x));
    }
    if (value->type == IR_LONG_DOUBLE && calls_for_long_doubles(e))
        return to_long_double(e, x, source->type, is_signed);
    return value->type == IR_F16 ? to_half(e, x, source->type)
                                 : jit_cast(e, jit_type(e, value->type), x);
}

static JitValue *compare_ordered(Emitter *e, IrPredicate outcomes, JitValue *x, JitValue *y)
{
    switch (outcomes) {
    case 0:
        return jit_constant(e, jit_type(e, IR_I1), 0);
    case IR_NE:
        return jit_binary(e, GCC_JIT_BINARY_OP_BITWISE_OR, jit_compare(e, IR_LT, x, y),
                          jit_compare(e, IR_GT, x, y));
    case IR_NE | IR_EQ:
        return jit_binary(e, GCC_JIT_BINARY_OP_BITWISE_AND, jit_compare(e, IR_EQ, x, x),
                          jit_compare(e, IR_EQ, y, y));
    default:
        return jit_compare(e, outcomes, x, y);
    }
}

JitValue *emit_real_compare(Emitter *e, const IrValue *value)
{
    JitValue *x = number(e, value->operands[0]), *y = number(e, value->operands[1]);
    if (!(value->predicate & IR_UNORDERED))
        return compare_ordered(e, value->predicate, x, y);
    JitValue *opposite = compare_ordered(e, ir_invert_predicate(IR_FCMP, value->predicate), x, y);
    return jit_unary(e, GCC_JIT_UNARY_OP_LOGICAL_NEGATE, opposite);
}

static JitValue *pick(Emitter *e, IrOp op, JitValue *x, JitValue *y)
{
    JitValue *picked = emit_scalar_instruction(e, op, x, y);
    return picked ? picked
                  : jit_select(e, jit_compare(e, op == IR_LESSER ? IR_LT : IR_GT, x, y), x, y);
}

/* A pick gives y when either is a NaN, so only a NaN in y needs mending. */
static JitValue *pick_number(Emitter *e, IrOp op, JitValue *x, JitValue *y)
{
    JitValue *picked = pick(e, op, x, y);
    return jit_select(e, jit_compare(e, IR_NE, y, y), x, picked);
}

JitValue *emit_real(Emitter *e, const IrValue *value)
{
    static const enum gcc_jit_binary_op operators[IR_OP_COUNT] = {
        [IR_FADD] = GCC_JIT_BINARY_OP_PLUS,
        [IR_FSUB] = GCC_JIT_BINARY_OP_MINUS,
        [IR_FMUL] = GCC_JIT_BINARY_OP_MULT,
        [IR_FDIV] = GCC_JIT_BINARY_OP_DIVIDE,
    };
    static const char *const builtins[IR_OP_COUNT] = {
        [IR_FABS] = "fabs",           [IR_SQRT] = "sqrt",    [IR_FLOOR] = "floor",
        [IR_CEIL] = "ceil",           [IR_FTRUNC] = "trunc", [IR_RINT] = "rint",
        [IR_COPYSIGN] = "copysign",   [IR_FMA] = "fma",      [IR_ROUND] = "round",
        [IR_ROUNDEVEN] = "roundeven",
    };
    JitValue *in[4] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        in[i] = jit_value(e, value->operands[i]);
    if (builtins[value->op]) {
        const char *suffix = value->type == IR_F32 ? "f" : "";
        return jit_builtin(e, arena_format(e->arena, "%s%s", builtins[value->op], suffix), in);
    }
    switch (value->op) {
    case IR_FNEG:
        return jit_unary(e, GCC_JIT_UNARY_OP_MINUS, in[0]);
    case IR_LESSER:
    case IR_GREATER:
        return pick(e, value->op, in[0], in[1]);
    case IR_FMIN:
    case IR_FMAX:
        return pick_number(e, value->op == IR_FMIN ? IR_LESSER : IR_GREATER, in[0], in[1]);
    default:
        return jit_binary(e, operators[value->op], in[0], in[1]);
    }
}

JitValue *emit_long_double(Emitter *e, const IrValue *value)
{
    static const enum gcc_jit_binary_op operators[IR_OP_COUNT] = {
        [IR_LONG_ADD] = GCC_JIT_BINARY_OP_PLUS,
        [IR_LONG_SUB] = GCC_JIT_BINARY_OP_MINUS,
        [IR_LONG_MUL] = GCC_JIT_BINARY_OP_MULT,
        [IR_LONG_DIV] = GCC_JIT_BINARY_OP_DIVIDE,
    };
    static const char *const functions[IR_OP_COUNT] = {[IR_LONG_ADD] = "__addtf3",
                                                       [IR_LONG_SUB] = "__subtf3",
                                                       [IR_LONG_MUL] = "__multf3",
                                                       [IR_LONG_DIV] = "__divtf3"};
    static const IrPredicate comparisons[IR_OP_COUNT] = {
        [IR_LONG_LESS] = IR_LT, [IR_LONG_AT_MOST] = IR_LE, [IR_LONG_EQUAL] = IR_EQ};
    JitValue *x = jit_value(e, value->operands[0]);
    switch (value->op) {
    case IR_LONG_CONVERT:
    case IR_LONG_UNSIGNED:
        return emit_conversion(e, value);
    case IR_LONG_NEG:
        return jit_unary(e, GCC_JIT_UNARY_OP_MINUS, x);
    case IR_LONG_ABS:
        return JIT_BUILTIN(e, "fabsl", x);
    case IR_LONG_SQRT:
        return JIT_BUILTIN(e, "sqrtl", x);
    default:
        break;
    }
    JitValue *y = jit_value(e, value->operands[1]);
    if (functions[value->op] && calls_for_long_doubles(e))
        return long_double_from(e, functions[value->op], x, y);
    return comparisons[value->op] ? jit_compare(e, comparisons[value->op], x, y)
                                  : jit_binary(e, operators[value->op], x, y);
}
