/* Machine instructions from the target's table. */
#include "legalize/legalizer.h"

enum { MAX_OPERANDS = 6 };

IrValue *legal_const(Legalizer *l, IrType type, IrBits bits)
{
    return ir_const(l->b.function, type, bits);
}

IrValue *legal_immediate(Legalizer *l, unsigned bits)
{
    return legal_const(l, IR_I32, bits);
}

bool legal_is_one_count(const IrValue *counts, unsigned *count)
{
    if (counts->op != IR_CONST || !ir_is_const(counts, counts->lanes[0]))
        return false;
    *count = counts->lanes[0] % ir_bits(counts->type);
    return true;
}

bool legal_has(const Legalizer *l, unsigned op, IrType type)
{
    return instruction_find(l->target, op, type, IR_VOID, ir_size(type)) != NULL;
}

const Instruction *legal_row_of(const Legalizer *l, const IrValue *value)
{
    if (value->op != IR_MACHINE)
        return NULL;
    InstructionForm form = instruction_named(l->target, value->machine);
    return form.masking == MASKING_NONE ? form.row : NULL;
}

IrValue *legal_inverse_of(const Legalizer *l, const IrValue *value)
{
    const Instruction *row = legal_row_of(l, value);
    bool flips = row && row->op == IR_XOR && ir_is_const(value->operands[1], ~(IrBits)0);
    return flips ? value->operands[0] : NULL;
}

/* An instruction sees registers and not types, so casts between vectors need not stand between
 * it and what it may be fused with. */
static IrValue *without_casts(IrValue *x)
{
    while (x->op == IR_BITCAST && ir_is_vector(x->type) && ir_is_vector(x->operands[0]->type))
        x = x->operands[0];
    return x;
}

IrValue *legal_emit(Legalizer *l, InstructionForm form, IrType type, IrValue *const *operands)
{
    IrValue *registers[MAX_OPERANDS];
    uint32_t count = 0;
    for (; operands[count]; count++)
        registers[count] = without_casts(legal_whole(l, operands[count]));
    IrValue *value = ir_emit(&l->b, IR_MACHINE, type, count, registers);
    value->machine = instruction_name(l->b.function->module->arena, form);
    return value;
}

IrValue *legal_try(Legalizer *l, unsigned op, IrType type, IrType from, IrValue *const *operands)
{
    unsigned size = register_size(type);
    for (unsigned i = 0; operands[i]; i++)
        if (register_size(operands[i]->type) > size)
            size = register_size(operands[i]->type);
    const Instruction *row = instruction_find(l->target, op, type, from, size);
    return row ? legal_emit(l, (InstructionForm){.row = row}, type, operands) : NULL;
}
