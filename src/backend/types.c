/* GCC's types for the IR's. */
#include "backend/emitter.h"

typedef enum { DERIVED_VECTOR, DERIVED_ARRAY, DERIVED_POINTER } Derivation;

static void **derived(Emitter *e, Derivation how, const JitType *base, uint64_t detail)
{
    uint64_t key[] = {how, (uintptr_t)base, detail};
    return map_slot(e->arena, &e->types, key, sizeof key);
}

JitType *jit_int_type(Emitter *e, unsigned bytes, bool is_signed)
{
    if (bytes == ir_size(IR_I128))
        return gcc_jit_context_get_type(e->context,
                                        is_signed ? GCC_JIT_TYPE_INT128_T : GCC_JIT_TYPE_UINT128_T);
    return gcc_jit_context_get_int_type(e->context, (int)bytes, is_signed);
}

JitType *jit_vector_type(Emitter *e, IrType element, unsigned lanes)
{
    JitType *lane = jit_type(e, element);
    void **type = derived(e, DERIVED_VECTOR, lane, lanes);
    if (!*type)
        *type = gcc_jit_type_get_vector(lane, lanes);
    return *type;
}

JitType *jit_array_type(Emitter *e, JitType *element, uint64_t length)
{
    void **type = derived(e, DERIVED_ARRAY, element, length);
    if (!*type)
        *type = gcc_jit_context_new_array_type(e->context, NULL, element, (int)length);
    return *type;
}

JitType *jit_pointer_type(Emitter *e, JitType *type)
{
    void **pointer = derived(e, DERIVED_POINTER, type, 0);
    if (!*pointer)
        *pointer = gcc_jit_type_get_pointer(gcc_jit_type_get_aligned(type, 1));
    return *pointer;
}

/* Of doubles, because GCC loads a repeated double from memory, where it would build a repeated
 * integer in a general register and move it across. */
JitType *jit_register_type(Emitter *e, unsigned bytes)
{
    return jit_vector_type(e, IR_F64, bytes / 8);
}

JitType *jit_type(Emitter *e, IrType type)
{
    switch (type) {
    case IR_VOID:
        return gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_VOID);
    case IR_I1:
        return gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_BOOL);
    case IR_F32:
        return gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_FLOAT);
    case IR_F64:
        return gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_DOUBLE);
    case IR_LONG_DOUBLE:
        return gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_LONG_DOUBLE);
    case IR_PTR:
        return gcc_jit_type_get_pointer(jit_int_type(e, 1, false));
    default:
        return in_vector_register(type) ? jit_register_type(e, register_bytes(type))
                                        : jit_int_type(e, ir_size(type), false);
    }
}
