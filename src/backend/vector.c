/* The vector operations that GCC does well by itself, on any target. */
#include "backend/emitter.h"

static JitValue *from_lanes(Emitter *e, IrType element, unsigned count, JitValue **lanes)
{
    unsigned bytes = count * ir_size(element);
    JitValue *vector = gcc_jit_context_new_rvalue_from_vector(
        e->context, NULL, jit_vector_type(e, element, count), count, lanes);
    return jit_bitcast(e, jit_register_type(e, bytes), vector);
}

JitValue *emit_vector_constant(Emitter *e, const IrValue *constant)
{
    uint64_t words[LARGEST_REGISTER / 8] = {0};
    unsigned bits = ir_bits(constant->type);
    for (unsigned i = 0; constant->op == IR_CONST && i < ir_lanes(constant->type); i++)
        words[i * bits / 64] |= constant->lanes[i] << i * bits % 64;
    if (ir_is_mask(constant->type))
        return jit_constant(e, jit_type(e, constant->type), words[0]);
    JitValue *lanes[COUNT_OF(words)];
    unsigned count = register_bytes(constant->type) / 8;
    for (unsigned i = 0; i < count; i++)
        lanes[i] = jit_constant(e, jit_type(e, IR_I64), words[i]);
    return from_lanes(e, IR_I64, count, lanes);
}

JitValue *jit_vector_logic(Emitter *e, enum gcc_jit_binary_op op, const IrValue *value)
{
    JitType *words = jit_vector_type(e, IR_I64, register_bytes(value->type) / 8);
    JitValue *x = jit_bitcast(e, words, jit_value(e, value->operands[0]));
    JitValue *y = jit_bitcast(e, words, jit_value(e, value->operands[1]));
    return jit_bitcast(e, jit_type(e, value->type), jit_binary(e, op, x, y));
}

/* Points to a copy, as libgccjit cannot index a vector. GCC keeps it in a register all the same. */
static JitValue *copy_as_lanes(Emitter *e, IrType element, IrType type, JitValue *vector)
{
    JitType *lanes = jit_vector_type(e, element, register_bytes(type) / ir_size(element));
    JitPlace *copy = jit_local(e, lanes);
    jit_assign(e, copy, jit_bitcast(e, lanes, vector));
    return jit_address(e, copy);
}

static JitValue *extract(Emitter *e, IrType element, IrType type, JitValue *vector, unsigned lane)
{
    return jit_read(e, jit_type(e, element), copy_as_lanes(e, element, type, vector),
                    lane * ir_size(element));
}

JitValue *emit_lane_access(Emitter *e, const IrValue *value)
{
    IrType type = value->operands[0]->type, element = ir_element(type);
    JitValue *vector = jit_value(e, value->operands[0]);
    unsigned lane = (unsigned)value->operands[value->operand_count - 1]->bits;
    if (value->op == IR_EXTRACT)
        return extract(e, element, type, vector, lane);
    JitValue *copy = copy_as_lanes(e, element, type, vector);
    jit_assign(e, jit_at(e, jit_type(e, element), copy, lane * ir_size(element)),
               jit_cast(e, jit_type(e, element), jit_value(e, value->operands[1])));
    return jit_read(e, jit_type(e, type), copy, 0);
}

JitValue *jit_small_vector(Emitter *e, IrType type, JitValue *bits)
{
    IrType element = ir_size(type) == 8 ? IR_I64 : IR_I32;
    JitValue *zero = jit_constant(e, jit_type(e, element), 0);
    JitValue *lanes[] = {jit_resize(e, element, bits), zero, zero, zero};
    return from_lanes(e, element, SMALLEST_REGISTER / ir_size(element), lanes);
}

JitValue *jit_small_vector_bits(Emitter *e, IrType type, JitValue *vector)
{
    return extract(e, ir_int_type(8 * ir_size(type)), type, vector, 0);
}

JitValue *emit_bitcast(Emitter *e, const IrValue *value)
{
    IrType to = value->type, from = value->operands[0]->type;
    JitValue *x = jit_value(e, value->operands[0]);
    if (is_small_vector(to) && !is_small_vector(from))
        return jit_small_vector(e, to, jit_bitcast(e, jit_int_type(e, ir_size(to), false), x));
    if (is_small_vector(from) && !is_small_vector(to))
        x = jit_small_vector_bits(e, from, x);
    return jit_bitcast(e, jit_type(e, to), x);
}
