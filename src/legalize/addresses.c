/* Accesses that lie a constant apart share one address register, and each adds a displacement:
 *
 *     (p + 4) + i, (p + 8) + i       q = p + i; q + 4, q + 8
 *
 * GCC does that for its own loads, but an instruction's memory operand is no address to it, and the
 * taps of a filter would use up the registers. Addresses wrap, so the order of the sums is free. */
#include "legalize/legalizer.h"

typedef struct {
    unsigned users;
    IrValue *address; /* the base plus the index, once it is made */
} Family;

static bool is_displaced(const IrValue *pointer)
{
    return pointer->op == IR_PTRADD && pointer->operands[1]->op == IR_CONST;
}

static IrValue *base_of(IrValue *pointer)
{
    return is_displaced(pointer) ? pointer->operands[0] : pointer;
}

/* NULL unless `value` adds an index to a pointer. */
static Family *family_of(Arena *arena, Map *families, const IrValue *value)
{
    if (value->op != IR_PTRADD || is_displaced(value))
        return NULL;
    const IrValue *key[] = {base_of(value->operands[0]), value->operands[1]};
    void **slot = map_slot(arena, families, key, sizeof key);
    if (!*slot)
        *slot = ARENA_NEW(arena, Family);
    return *slot;
}

static void share_in_block(IrBlock *block)
{
    Arena *arena = block->function->module->scratch;
    Map families = {0};
    IR_FOR_VALUES (value, block) {
        Family *family = family_of(arena, &families, value);
        if (family)
            family->users++;
    }
    IR_FOR_VALUES (value, block) {
        Family *family = family_of(arena, &families, value);
        if (!family || family->users < 2 || !is_displaced(value->operands[0]))
            continue;
        const IrValue *displaced = value->operands[0];
        IrBuilder b = ir_builder_before(value);
        if (!family->address)
            family->address = ir_binary(&b, IR_PTRADD, displaced->operands[0], value->operands[1]);
        value->operands[0] = family->address;
        value->operands[1] = displaced->operands[1];
    }
}

static bool has_instructions(const IrBlock *block)
{
    IR_FOR_VALUES (value, block)
        if (value->op == IR_MACHINE)
            return true;
    return false;
}

void legal_share_addresses(IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        if (has_instructions(block))
            share_in_block(block);
}
