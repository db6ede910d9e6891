#include "target/instruction.h"

#include <string.h>

static const Instruction view = {ROLE_VIEW, IR_VOID,      IR_VOID,       "view",
                                 0,         16 | 32 | 64, ROW_NO_MEMORY, CLASS_FREE};

static const char *const suffixes[MASKING_COUNT] = {"", ".zero", ".merge"};

static void add_row(Arena *arena, Target *target, const Instruction *row)
{
    if (!target_has(target, row->features))
        return;
    VEC_PUSH(arena, &target->rows, row);
    void **slot = map_slot(arena, &target->rows_by_name, row->name, strlen(row->name));
    if (!*slot)
        *slot = (void *)row;
}

void instruction_index(Arena *arena, Target *target)
{
    add_row(arena, target, &view);
    for (unsigned i = 0; target->arch == ARCH_X86_64 && i < x86_instruction_count; i++)
        add_row(arena, target, &x86_instructions[i]);
}

const Instruction *instruction_find(const Target *target, unsigned op, IrType type, IrType from,
                                    unsigned size)
{
    size = size < 16 ? 16 : size;
    if (size * 8 > target->vector_bits)
        return NULL;
    VEC_FOR (it, &target->rows) {
        const Instruction *row = *it;
        if (row->op != op || !(row->sizes & size))
            continue;
        bool result_fits = row->type ? row->type == ir_element(type) : ir_element(type) != IR_I1;
        if (result_fits && (!row->from || row->from == ir_element(from)))
            return row;
    }
    return NULL;
}

const char *instruction_name(Arena *arena, InstructionForm form)
{
    if (form.masking == MASKING_NONE)
        return form.row->name;
    return arena_format(arena, "%s%s", form.row->name, suffixes[form.masking]);
}

InstructionForm instruction_named(const Target *target, const char *name)
{
    size_t length = strcspn(name, ".");
    for (Masking masking = 0; masking < MASKING_COUNT; masking++)
        if (strcmp(name + length, suffixes[masking]) == 0)
            return (InstructionForm){map_get(&target->rows_by_name, name, length), masking};
    return (InstructionForm){0};
}
