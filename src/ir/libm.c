#include "ir/libm.h"

#include "base/names.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 16 };

static const char *base_name(IrOp op)
{
    return strchr(ir_ops[op].spelling, '.') + 1;
}

static const char *suffix(IrType type)
{
    return ir_element(type) == IR_F32 ? "f" : "";
}

const char *ir_libm_name(Arena *arena, IrOp op, IrType type)
{
    return arena_format(arena, "%s%s", base_name(op), suffix(type));
}

bool ir_libm_has_effect(const IrModule *module, const char *name)
{
    static const char *const setters[] = {"lgamma", "lgammaf", "lgammal"};
    return names_match(setters, COUNT_OF(setters), name) && ir_find_global(module, "signgam");
}

bool ir_libm_is_named(const char *name, const char *base, IrType type)
{
    size_t length = strlen(base);
    return (type == IR_F32 || type == IR_F64) && strncmp(name, base, length) == 0 &&
           strcmp(name + length, suffix(type)) == 0;
}

IrOp ir_libm_op(const char *name, IrType type)
{
    for (IrOp op = 0; op < IR_OP_COUNT; op++)
        if (ir_is_libm(op) && ir_libm_is_named(name, base_name(op), type))
            return op;
    return IR_CALL;
}

bool ir_libm_is_vector_variant(const IrFunction *function)
{
    IrType type = function->signature.result.type;
    VEC_FOR (param, &function->signature.params)
        if (param->type != type)
            return false;
    return !function->first && ir_is_float(type) && ir_is_vector(type) &&
           name_starts_with(function->name, IR_VECTOR_ABI_PREFIX);
}

bool ir_libm_call(const char *name, IrType type, uint32_t count, const IrBits *in, IrBits *result)
{
    union {
        void *address;
        float (*unary_single)(float), (*binary_single)(float, float);
        double (*unary)(double), (*binary)(double, double);
    } code = {dlsym(RTLD_DEFAULT, name)};
    if (!code.address)
        return false;
    double x = ir_float_value(type, in[0]), y = ir_float_value(type, in[count - 1]);
    if (type == IR_F64)
        *result = ir_float_bits(type, count == 1 ? code.unary(x) : code.binary(x, y));
    else
        *result = ir_float_bits(type, count == 1 ? code.unary_single((float)x)
                                                 : code.binary_single((float)x, (float)y));
    return true;
}

bool ir_libm_evaluate(IrOp op, IrType type, const IrBits *in, IrBits *result)
{
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "%s%s", base_name(op), suffix(type));
    return ir_libm_call(name, ir_element(type), (uint32_t)ir_ops[op].arity, in, result);
}

void ir_libm_guard(IrValue *call, IrValue *wanted)
{
    if (call->flags & IR_APPROXIMATE && ir_ops[call->op].traits & IR_UNIFORM)
        return;
    IrBuilder b = ir_builder_before(call);
    /* Well inside the function's domain. */
    IrValue *idle = ir_const_float(b.function, call->type, call->op == IR_ACOSH ? 2 : 0.5);
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (call->operands[i]->op != IR_CONST)
            call->operands[i] = ir_select(&b, wanted, call->operands[i], idle);
}
