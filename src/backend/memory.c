/* Addresses, loads, stores and copies. */
#include "backend/emitter.h"

JitValue *jit_address(Emitter *e, JitPlace *place)
{
    return jit_cast(e, jit_type(e, IR_PTR), gcc_jit_lvalue_get_address(place, NULL));
}

JitValue *jit_offset(Emitter *e, JitValue *pointer, JitValue *bytes)
{
    return jit_address(e, gcc_jit_context_new_array_access(e->context, NULL, pointer, bytes));
}

static JitValue *size_constant(Emitter *e, uint64_t size)
{
    return jit_constant(e, jit_type(e, IR_I64), size);
}

JitPlace *jit_at(Emitter *e, JitType *type, JitValue *pointer, uint64_t offset)
{
    if (offset)
        pointer = jit_offset(e, pointer, size_constant(e, offset));
    return gcc_jit_rvalue_dereference(jit_cast(e, jit_pointer_type(e, type), pointer), NULL);
}

JitValue *jit_read(Emitter *e, JitType *type, JitValue *pointer, uint64_t offset)
{
    JitPlace *local = jit_local(e, type);
    jit_assign(e, local, gcc_jit_lvalue_as_rvalue(jit_at(e, type, pointer, offset)));
    return gcc_jit_lvalue_as_rvalue(local);
}

/* A vector that does not fill a register moves as an integer. */
static JitType *stored_type(Emitter *e, IrType type)
{
    return is_small_vector(type) ? jit_int_type(e, ir_size(type), false) : jit_type(e, type);
}

/* libgccjit ignores `volatile` on what a pointer points to. So such an access stands between two
 * statements that may read and write any memory, and that need `x` in a register. */
static void fence(Emitter *e, const IrValue *access, JitValue *x)
{
    if (!(access->flags & IR_VOLATILE))
        return;
    gcc_jit_extended_asm *statement = gcc_jit_block_add_extended_asm(e->block, e->location, "");
    gcc_jit_extended_asm_set_volatile_flag(statement, true);
    gcc_jit_extended_asm_add_input_operand(statement, NULL, "r", x);
    gcc_jit_extended_asm_add_clobber(statement, "memory");
}

static JitValue *load(Emitter *e, const IrValue *value)
{
    JitType *type = stored_type(e, value->type);
    JitValue *pointer = jit_value(e, value->operands[0]);
    fence(e, value, pointer);
    JitValue *x = jit_read(e, type, pointer, 0);
    fence(e, value, ir_is_vector(value->type) || value->type == IR_LONG_DOUBLE ? pointer : x);
    return is_small_vector(value->type) ? jit_small_vector(e, value->type, x) : x;
}

static void store(Emitter *e, const IrValue *value)
{
    IrType stored = value->operands[1]->type;
    JitType *type = stored_type(e, stored);
    JitValue *pointer = jit_value(e, value->operands[0]), *x = jit_value(e, value->operands[1]);
    x = is_small_vector(stored) ? jit_small_vector_bits(e, stored, x) : jit_cast(e, type, x);
    fence(e, value, pointer);
    jit_assign(e, jit_at(e, type, pointer, 0), x);
    fence(e, value, pointer);
}

static JitValue *load_if(Emitter *e, const IrValue *value)
{
    JitType *type = jit_type(e, value->type);
    JitPlace *result = jit_local(e, type);
    jit_assign(e, result,
               value->type == IR_PTR ? gcc_jit_context_null(e->context, type)
                                     : gcc_jit_context_zero(e->context, type));
    JitBlock *after = jit_begin_if(e, jit_value(e, value->operands[1]));
    jit_assign(e, result, load(e, value));
    jit_end_if(e, after);
    return gcc_jit_lvalue_as_rvalue(result);
}

static void store_if(Emitter *e, const IrValue *value)
{
    JitBlock *after = jit_begin_if(e, jit_value(e, value->operands[2]));
    store(e, value);
    jit_end_if(e, after);
}

/* Reads every piece on the way down and writes them on the way back, so the two may overlap. */
static void move_pieces(Emitter *e, JitValue *to, JitValue *from, unsigned offset, unsigned size)
{
    if (offset == size)
        return;
    unsigned bytes = SMALLEST_REGISTER;
    while (bytes > size - offset)
        bytes /= 2;
    JitType *type = stored_type(e, ir_vector(IR_I8, bytes));
    JitValue *piece = jit_read(e, type, from, offset);
    move_pieces(e, to, from, offset + bytes, size);
    jit_assign(e, jit_at(e, type, to, offset), piece);
}

static void call_builtin(Emitter *e, const char *name, JitValue *to, JitValue *x, JitValue *size)
{
    gcc_jit_block_add_eval(e->block, e->location, JIT_BUILTIN(e, name, to, x, size));
}

/* GCC calls the library for even a short move, unless it can tell that nothing overlaps. */
void jit_copy(Emitter *e, JitValue *to, JitValue *from, uint64_t size)
{
    if (size <= e->target->costs->backend.longest_inline_move)
        move_pieces(e, to, from, 0, (unsigned)size);
    else
        call_builtin(e, "memmove", to, from, size_constant(e, size));
}

static void fill_or_move(Emitter *e, const IrValue *value)
{
    JitValue *to = jit_value(e, value->operands[0]), *x = jit_value(e, value->operands[1]);
    const IrValue *size = value->operands[2];
    fence(e, value, x);
    if (value->op == IR_MEMMOVE && size->op == IR_CONST)
        jit_copy(e, to, x, (uint64_t)size->bits);
    else
        call_builtin(e, value->op == IR_MEMMOVE ? "memmove" : "memset", to, x, jit_value(e, size));
    fence(e, value, to);
}

JitValue *jit_slot(Emitter *e, uint64_t size, unsigned align)
{
    size = e->unit->found & HAS_VECTOR ? padded_size(size) : size ? size : 1;
    JitPlace *slot = jit_local(e, jit_array_type(e, jit_type(e, IR_I8), size));
    gcc_jit_lvalue_set_alignment(slot, align);
    return jit_address(e, slot);
}

JitValue *emit_memory(Emitter *e, const IrValue *value)
{
    switch (value->op) {
    case IR_ALLOCA:
        return jit_object_address(e, value, jit_slot(e, value->slot.size, value->slot.align));
    case IR_PTRADD:
        return emit_offset(e, value);
    case IR_LOAD:
        return load(e, value);
    case IR_LOAD_IF:
        return load_if(e, value);
    case IR_STORE:
        store(e, value);
        return NULL;
    case IR_STORE_IF:
        store_if(e, value);
        return NULL;
    default:
        fill_or_move(e, value);
        return NULL;
    }
}
