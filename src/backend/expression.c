/* Expressions and statements, in shorter words than libgccjit's. */
#include "backend/emitter.h"

enum { MAX_BUILTIN_ARGUMENTS = 3 };

JitValue *jit_cast(Emitter *e, JitType *type, JitValue *x)
{
    return gcc_jit_rvalue_get_type(x) == type ? x
                                              : gcc_jit_context_new_cast(e->context, NULL, x, type);
}

JitValue *jit_bitcast(Emitter *e, JitType *type, JitValue *x)
{
    if (gcc_jit_rvalue_get_type(x) == type)
        return x;
    return gcc_jit_context_new_bitcast(e->context, NULL, x, type);
}

JitValue *jit_constant(Emitter *e, JitType *type, uint64_t bits)
{
    return gcc_jit_context_new_rvalue_from_long(e->context, type, (long)bits);
}

JitValue *jit_unary(Emitter *e, enum gcc_jit_unary_op op, JitValue *x)
{
    return gcc_jit_context_new_unary_op(e->context, NULL, op, gcc_jit_rvalue_get_type(x), x);
}

JitValue *jit_binary(Emitter *e, enum gcc_jit_binary_op op, JitValue *x, JitValue *y)
{
    JitType *type = gcc_jit_rvalue_get_type(x);
    return gcc_jit_context_new_binary_op(e->context, NULL, op, type, x, jit_cast(e, type, y));
}

JitValue *jit_binary_const(Emitter *e, enum gcc_jit_binary_op op, JitValue *x, uint64_t y)
{
    return jit_binary(e, op, x, jit_constant(e, gcc_jit_rvalue_get_type(x), y));
}

JitValue *jit_compare(Emitter *e, IrPredicate outcomes, JitValue *x, JitValue *y)
{
    static const enum gcc_jit_comparison comparisons[] = {
        [IR_EQ] = GCC_JIT_COMPARISON_EQ, [IR_NE] = GCC_JIT_COMPARISON_NE,
        [IR_LT] = GCC_JIT_COMPARISON_LT, [IR_LE] = GCC_JIT_COMPARISON_LE,
        [IR_GT] = GCC_JIT_COMPARISON_GT, [IR_GE] = GCC_JIT_COMPARISON_GE,
    };
    return gcc_jit_context_new_comparison(e->context, NULL, comparisons[outcomes], x,
                                          jit_cast(e, gcc_jit_rvalue_get_type(x), y));
}

JitValue *jit_compare_const(Emitter *e, IrPredicate outcomes, JitValue *x, uint64_t y)
{
    return jit_compare(e, outcomes, x, jit_constant(e, gcc_jit_rvalue_get_type(x), y));
}

JitValue *jit_builtin(Emitter *e, const char *name, JitValue *const *arguments)
{
    gcc_jit_function *builtin = gcc_jit_context_get_builtin_function(
        e->context, arena_format(e->arena, "__builtin_%s", name));
    JitValue *converted[MAX_BUILTIN_ARGUMENTS];
    int count = 0;
    for (; arguments[count]; count++) {
        JitValue *param = gcc_jit_param_as_rvalue(gcc_jit_function_get_param(builtin, count));
        converted[count] = jit_cast(e, gcc_jit_rvalue_get_type(param), arguments[count]);
    }
    return gcc_jit_context_new_call(e->context, NULL, builtin, count, converted);
}

JitPlace *jit_local(Emitter *e, JitType *type)
{
    return gcc_jit_function_new_local(e->function, NULL, type, "v");
}

void jit_assign(Emitter *e, JitPlace *place, JitValue *x)
{
    gcc_jit_block_add_assignment(e->block, e->location, place, x);
}

JitValue *jit_keep(Emitter *e, JitValue *x)
{
    JitPlace *local = jit_local(e, gcc_jit_rvalue_get_type(x));
    jit_assign(e, local, x);
    return gcc_jit_lvalue_as_rvalue(local);
}

JitBlock *jit_begin_if(Emitter *e, JitValue *condition)
{
    JitBlock *then = gcc_jit_function_new_block(e->function, NULL);
    JitBlock *after = gcc_jit_function_new_block(e->function, NULL);
    gcc_jit_block_end_with_conditional(e->block, e->location, condition, then, after);
    e->block = then;
    return after;
}

void jit_end_if(Emitter *e, JitBlock *after)
{
    gcc_jit_block_end_with_jump(e->block, e->location, after);
    e->block = after;
}

/* libgccjit has no `?:`. GCC makes a conditional move of this where it would of the operator. */
JitValue *jit_select(Emitter *e, JitValue *condition, JitValue *then, JitValue *otherwise)
{
    JitType *type = gcc_jit_rvalue_get_type(then);
    JitPlace *result = jit_local(e, type);
    jit_assign(e, result, jit_cast(e, type, otherwise));
    JitBlock *after = jit_begin_if(e, condition);
    jit_assign(e, result, then);
    jit_end_if(e, after);
    return gcc_jit_lvalue_as_rvalue(result);
}

static JitValue *scalar_constant(Emitter *e, IrType type, IrBits bits)
{
    if (type == IR_LONG_DOUBLE)
        return jit_bitcast(e, jit_type(e, type), scalar_constant(e, IR_I128, bits));
    if (type == IR_I128) {
        JitValue *low = jit_resize(e, type, scalar_constant(e, IR_I64, bits));
        JitValue *high = jit_resize(e, type, scalar_constant(e, IR_I64, bits >> 64));
        return jit_binary(e, GCC_JIT_BINARY_OP_BITWISE_OR, low,
                          jit_binary_const(e, GCC_JIT_BINARY_OP_LSHIFT, high, 64));
    }
    if (type == IR_I1)
        return jit_constant(e, jit_type(e, type), (uint64_t)bits);
    JitValue *integer = jit_constant(e, jit_int_type(e, ir_size(type), false), (uint64_t)bits);
    return jit_bitcast(e, jit_type(e, type), integer);
}

static JitValue *make_leaf(Emitter *e, const IrValue *leaf)
{
    if (leaf->op == IR_GLOBAL)
        return jit_global_address(e, leaf->global);
    if (leaf->op == IR_FUNCTION)
        return jit_function_address(e, leaf->function);
    if (ir_is_vector(leaf->type))
        return emit_vector_constant(e, leaf);
    return scalar_constant(e, leaf->type, leaf->op == IR_CONST ? leaf->bits : 0);
}

JitValue *jit_value(Emitter *e, const IrValue *value)
{
    if (!e->values[value->id] && is_alias(e, value))
        return jit_alias(e, value);
    if (!e->values[value->id])
        e->values[value->id] = make_leaf(e, value);
    return e->values[value->id];
}

JitValue *jit_integer(Emitter *e, const IrValue *value, bool is_signed)
{
    JitType *type = jit_int_type(e, ir_size(value->type), is_signed);
    if (value->type == IR_PTR)
        return jit_bitcast(e, type, jit_value(e, value));
    JitValue *x = jit_cast(e, type, jit_value(e, value));
    return value->type == IR_I1 && is_signed ? jit_unary(e, GCC_JIT_UNARY_OP_MINUS, x) : x;
}

JitValue *jit_resize(Emitter *e, IrType type, JitValue *x)
{
    if (type != IR_I1)
        return jit_cast(e, jit_type(e, type), x);
    return jit_compare_const(e, IR_NE, jit_binary_const(e, GCC_JIT_BINARY_OP_BITWISE_AND, x, 1), 0);
}
