/* What valid IR may hold and the back end cannot emit. */
#include "backend/emitter.h"
#include "base/names.h"
#include "ir/libm.h"
#include "target/instruction.h"

#include <limits.h>

enum { MAX_MACHINE_OPERANDS = 6, MAX_MASK_LANES = 64 };

typedef struct {
    Diag *diag;
    const Target *target;
} Checker;

static void check_name(const Checker *c, Loc loc, const char *name)
{
    if (!name_is_identifier(name))
        diag_fail(c->diag, loc,
                  "'%s' cannot be exported or imported: use only ASCII letters, digits and '_'",
                  name);
}

static void check_global(const Checker *c, const IrModule *module, const IrGlobal *global)
{
    if (global->exported || global->external)
        check_name(c, NO_LOC, global->name);
    if (global->exported)
        check_shadowing(module, global->name, NO_LOC);
    if (global->size > INT_MAX)
        diag_fail(c->diag, NO_LOC, "'%s' is too large: an object must be under 2 GiB",
                  global->name);
    VEC_FOR (relocation, &global->relocations)
        if (relocation->offset % ir_size(IR_PTR))
            diag_fail(c->diag, NO_LOC, "'%s' is initialised with an address that is not aligned",
                      global->name);
}

static void check_signature(const Checker *c, Loc loc, const IrSignature *signature)
{
    bool has_vector = ir_is_vector(signature->result.type);
    VEC_FOR (param, &signature->params) {
        has_vector |= ir_is_vector(param->type);
        const char *refusal = passing_refusal(c->target, param);
        if (refusal)
            diag_fail(c->diag, loc, "%s", refusal);
    }
    if (has_vector)
        diag_fail(c->diag, loc, "vectors cannot be passed or returned");
}

static bool fits_register(const Target *target, IrType type)
{
    if (ir_is_mask(type))
        return target->mask_registers && ir_lanes(type) <= MAX_MASK_LANES;
    return ir_size(type) * 8 <= target->vector_bits;
}

static bool is_legal(const Target *target, const IrValue *value)
{
    bool has_vectors = false;
    for (uint32_t i = 0; i <= value->operand_count; i++) {
        IrType type = i ? value->operands[i - 1]->type : value->type;
        has_vectors |= ir_is_vector(type);
        if (!fits_register(target, type))
            return false;
    }
    switch (value->op) {
    case IR_SCALE:
    case IR_MANTISSA:
    case IR_ROOT_ESTIMATE:
        return false;
    case IR_CALL:
    case IR_PHI:
    case IR_BITCAST:
    case IR_LOAD:
    case IR_STORE:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return true;
    case IR_EXTRACT:
    case IR_INSERT:
        return !ir_is_mask(value->operands[0]->type);
    case IR_MACHINE:
        return instruction_named(target, value->machine).row && value->operand_count > 0 &&
               value->operand_count <= MAX_MACHINE_OPERANDS &&
               (value->type != IR_VOID || value->operands[0]->type == IR_PTR);
    default:
        return !has_vectors && !ir_is_libm(value->op);
    }
}

static void check_value(const Checker *c, const IrValue *value)
{
    const IrValue *callee = value->op == IR_CALL ? value->operands[0] : NULL;
    if (callee && !(callee->op == IR_FUNCTION && ir_libm_is_vector_variant(callee->function)))
        check_signature(c, value->loc, value->signature);
    if (value->op == IR_ALLOCA && value->slot.size > INT_MAX)
        diag_fail(c->diag, value->loc, "this local is too large: an object must be under 2 GiB");
    if (!is_legal(c->target, value))
        diag_fail(c->diag, value->loc, "target '%s' has no '%s' for these operands",
                  c->target->name,
                  value->op == IR_MACHINE ? value->machine : ir_ops[value->op].spelling);
}

void check_limits(const IrModule *module, const Target *target)
{
    Checker c = {module->arena->diag, target};
    VEC_FOR (global, &module->globals)
        check_global(&c, module, *global);
    VEC_FOR (it, &module->functions) {
        const IrFunction *function = *it;
        if (function->exported || !function->first)
            check_name(&c, function->loc, function->name);
        if (function->exported)
            check_shadowing(module, function->name, function->loc);
        if (!ir_libm_is_vector_variant(function))
            check_signature(&c, function->loc, &function->signature);
        IR_FOR_BLOCKS (block, function)
            IR_FOR_VALUES (value, block)
                check_value(&c, value);
    }
}
