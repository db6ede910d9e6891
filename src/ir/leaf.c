/* Constants and addresses, each made once for a function. */
#include "ir/ir.h"

enum { KEY_HEADER_WORDS = 1 };

/* `key` has the payload after its header word. A new leaf is returned with `*fresh` set. */
static IrValue *intern(IrFunction *function, IrOp op, IrType type, uint64_t *key, size_t words,
                       bool *fresh)
{
    key[0] = (uint64_t)op << 32 | type;
    void **slot = map_slot(function->arena, &function->leaves, key, words * sizeof *key);
    *fresh = !*slot;
    if (*fresh)
        *slot = ir_new_value(function, op, type, 0);
    return *slot;
}

static IrValue *intern_scalar(IrFunction *function, IrOp op, IrType type, IrBits payload)
{
    uint64_t key[] = {0, (uint64_t)payload, (uint64_t)(payload >> 64)};
    bool fresh = false;
    return intern(function, op, type, key, COUNT_OF(key), &fresh);
}

/* Lane i is lanes[i * step]. */
static IrValue *intern_vector(IrFunction *function, IrType type, const uint64_t *lanes, size_t step)
{
    unsigned count = ir_lanes(type);
    uint64_t *key = ARENA_ARRAY(function->module->scratch, uint64_t, KEY_HEADER_WORDS + count);
    for (unsigned i = 0; i < count; i++)
        key[KEY_HEADER_WORDS + i] = (uint64_t)(lanes[i * step] & ir_ones(type));
    bool fresh = false;
    IrValue *value = intern(function, IR_CONST, type, key, KEY_HEADER_WORDS + count, &fresh);
    if (fresh)
        value->lanes = arena_copy(function->arena, key + KEY_HEADER_WORDS, count * sizeof *key);
    return value;
}

IrValue *ir_const(IrFunction *function, IrType type, IrBits bits)
{
    if (ir_is_vector(type))
        return intern_vector(function, type, &(uint64_t){(uint64_t)bits}, 0);
    IrValue *value = intern_scalar(function, IR_CONST, type, bits & ir_ones(type));
    value->bits = bits & ir_ones(type);
    return value;
}

IrValue *ir_const_float(IrFunction *function, IrType type, double value)
{
    return ir_const(function, type, ir_float_bits(type, value));
}

IrValue *ir_const_lanes(IrFunction *function, IrType type, const uint64_t *lanes)
{
    return ir_is_vector(type) ? intern_vector(function, type, lanes, 1)
                              : ir_const(function, type, lanes[0]);
}

IrValue *ir_undef(IrFunction *function, IrType type)
{
    return intern_scalar(function, IR_UNDEF, type, 0);
}

IrValue *ir_global_address(IrFunction *function, IrGlobal *global)
{
    IrValue *value = intern_scalar(function, IR_GLOBAL, IR_PTR, (uintptr_t)global);
    value->global = global;
    return value;
}

IrValue *ir_constant_table(IrFunction *function, const uint8_t *bytes, uint64_t size)
{
    IrModule *module = function->module;
    IrGlobal *last = module->globals.count ? VEC_LAST(&module->globals) : NULL;
    if (last && last->bytes == bytes && last->size == size)
        return ir_global_address(function, last);
    IrGlobal *table =
        ir_new_global(module, arena_format(module->arena, "fj.table.%u", module->globals.count));
    table->size = size;
    table->align = 64;
    table->constant = true;
    table->bytes = bytes;
    return ir_global_address(function, table);
}

IrValue *ir_function_address(IrFunction *function, IrFunction *target)
{
    IrValue *value = intern_scalar(function, IR_FUNCTION, IR_PTR, (uintptr_t)target);
    value->function = target;
    return value;
}

IrValue *ir_import_leaf(IrFunction *function, const IrValue *leaf)
{
    switch (leaf->op) {
    case IR_CONST:
        return ir_is_vector(leaf->type) ? ir_const_lanes(function, leaf->type, leaf->lanes)
                                        : ir_const(function, leaf->type, leaf->bits);
    case IR_GLOBAL:
        return ir_global_address(function, leaf->global);
    case IR_FUNCTION:
        return ir_function_address(function, leaf->function);
    default:
        return ir_undef(function, leaf->type);
    }
}

IrBits ir_const_lane(const IrValue *constant, unsigned lane)
{
    return ir_is_vector(constant->type) ? constant->lanes[lane] : constant->bits;
}

bool ir_is_const(const IrValue *value, IrBits bits)
{
    if (value->op != IR_CONST)
        return false;
    for (unsigned i = 0; i < ir_lanes(value->type); i++)
        if (ir_const_lane(value, i) != (bits & ir_ones(value->type)))
            return false;
    return true;
}
