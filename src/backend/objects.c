/* Addresses of locals and globals.
 *
 * In the IR a pointer may leave its object and come back: `a[i + 1]` becomes `(a + i) + 1`, and i
 * may be -1. GCC takes it that no pointer lies below its object, and so that `p[1]` is never the
 * first element of a variable. It applies that rule only to variables that it can name, so:
 *
 * - If an object is only accessed in place, each address in it is given as the object plus one
 *   offset. The offsets are summed as integers, so a pointer is inside whenever it is accessed.
 *   Phis and selects may choose among such addresses, if the result is only accessed.
 * - If pointers to it travel further, or into calls, comparisons or memory, its address goes
 *   through an empty asm statement. GCC then knows no more of it than of a parameter. */
#include "backend/emitter.h"

/* A constant is left out, as no store can be misplaced against it. */
static bool is_object(const Emitter *e, const IrFunction *function, const IrValue *value)
{
    return value->op == IR_ALLOCA || (value->op == IR_GLOBAL && !value->global->constant) ||
           (value->op == IR_PARAM &&
            is_passed_as_copy(e, &function->signature.params.items[value->index]));
}

/* Each function has a leaf of its own for a global. */
static const void *identity(const IrValue *object)
{
    return object->op == IR_GLOBAL ? (const void *)object->global : object;
}

static void mark_travelling(Emitter *e, const void *object)
{
    *map_slot(e->arena, &e->travelling, &object, sizeof object) = e;
}

static bool travels(const Emitter *e, const IrValue *object)
{
    const void *key = identity(object);
    return map_get(&e->travelling, &key, sizeof key);
}

static bool is_accessed_by(const Emitter *e, const IrValue *user, uint32_t index)
{
    switch (user->op) {
    case IR_LOAD:
    case IR_LOAD_IF:
    case IR_MEMMOVE:
    case IR_MEMSET:
    case IR_MACHINE:
        return true;
    case IR_STORE:
    case IR_STORE_IF:
        return index == 0;
    case IR_CALL:
        return index > 0 && is_passed_as_copy(e, &user->signature->params.items[index - 1]);
    default:
        return false;
    }
}

static bool chooses(const IrValue *value)
{
    return value->op == IR_PHI || value->op == IR_SELECT;
}

static void find_travelling_in(Emitter *e, IrFunction *function)
{
    IrBlocks order = ir_find_dominators(e->arena, function).order;
    const IrValue **objects = ARENA_ARRAY(e->arena, const IrValue *, function->value_count);
    IrValues leaving = {0};
    VEC_FOR (block, &order)
        IR_FOR_VALUES (user, *block)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                IrValue *x = user->operands[i];
                if (is_object(e, function, x))
                    objects[x->id] = x;
                if (user->op == IR_PTRADD && objects[x->id])
                    objects[user->id] = objects[x->id];
                else if (x->type == IR_PTR && !chooses(user) && !is_accessed_by(e, user, i))
                    VEC_PUSH(e->arena, &leaving, x);
            }
    bool *seen = ARENA_ARRAY(e->arena, bool, function->value_count);
    while (leaving.count) {
        const IrValue *x = VEC_POP(&leaving);
        if (objects[x->id])
            mark_travelling(e, identity(objects[x->id]));
        for (uint32_t i = 0; chooses(x) && !seen[x->id] && i < x->operand_count; i++)
            VEC_PUSH(e->arena, &leaving, x->operands[i]);
        seen[x->id] = true;
    }
}

void find_travelling_objects(Emitter *e, const IrModule *module)
{
    VEC_FOR (global, &module->globals) {
        if ((*global)->exported || (*global)->external)
            mark_travelling(e, *global);
        VEC_FOR (relocation, &(*global)->relocations)
            mark_travelling(e, relocation->global);
    }
    VEC_FOR (function, &module->functions)
        if ((*function)->first)
            find_travelling_in(e, *function);
}

JitValue *jit_object_address(Emitter *e, const IrValue *object, JitValue *address)
{
    if (travels(e, object))
        return jit_opaque(e, address);
    e->places[object->id].object = address;
    return address;
}

/* A constant address is hidden too: GCC loses stores to one that it takes for a small integer. */
void emit_fixed_addresses(Emitter *e, const IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (user, block)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                const IrValue *x = user->operands[i];
                if (e->values[x->id])
                    continue;
                if (x->op == IR_GLOBAL && is_object(e, function, x))
                    e->values[x->id] = jit_object_address(e, x, jit_global_address(e, x->global));
                else if (x->op == IR_CONST && x->type == IR_PTR && x->bits)
                    e->values[x->id] = jit_opaque(e, jit_value(e, x));
            }
}

JitValue *emit_offset(Emitter *e, const IrValue *value)
{
    ObjectPlace from = e->places[value->operands[0]->id];
    JitValue *bytes = jit_integer(e, value->operands[1], false);
    if (!from.object)
        return jit_offset(e, jit_value(e, value->operands[0]), bytes);
    if (from.offset)
        bytes = jit_keep(e, jit_binary(e, GCC_JIT_BINARY_OP_PLUS, from.offset, bytes));
    e->places[value->id] = (ObjectPlace){from.object, bytes};
    return jit_offset(e, from.object, bytes);
}
