#include "target/instruction.h"

#include <string.h>

static const Instruction view = {.op = ROLE_VIEW,
                                 .name = "view",
                                 .sizes = 16 | 32 | 64,
                                 .flags = ROW_NO_MEMORY,
                                 .cost = CLASS_FREE};

typedef VEC(const Instruction *) Rows;

static const char *const suffixes[MASKING_COUNT] = {"", ".zero", ".merge"};
static const char BROADCAST[] = ".broadcast";

static void add_row(Arena *arena, Target *target, const Instruction *row)
{
    if (!target_has(target, row->features))
        return;
    VEC_PUSH(arena, &target->rows, row);
    void **slot = map_slot(arena, &target->rows_by_name, row->name, strlen(row->name));
    if (!*slot)
        *slot = (void *)row;
    slot = map_slot(arena, &target->rows_by_op, &row->op, sizeof row->op);
    if (!*slot)
        *slot = ARENA_NEW(arena, Rows);
    VEC_PUSH(arena, (Rows *)*slot, row);
}

static void add_fusion(Arena *arena, Target *target, const Fusion *fusion)
{
    if (!instruction_named(target, fusion->result).row)
        return;
    void **slot = map_slot(arena, &target->fusions_by_outer, fusion->outer, strlen(fusion->outer));
    if (!*slot)
        *slot = ARENA_NEW(arena, Fusions);
    VEC_PUSH(arena, (Fusions *)*slot, fusion);
}

void instruction_index(Arena *arena, Target *target, const InstructionSet *set)
{
    target->shuffles = ARENA_NEW(arena, ShuffleCache);
    target->shuffles->arena = arena;
    add_row(arena, target, &view);
    for (unsigned i = 0; i < set->row_count; i++)
        add_row(arena, target, &set->rows[i]);
    for (unsigned i = 0; i < set->fusion_count; i++)
        add_fusion(arena, target, &set->fusions[i]);
}

const Instruction *instruction_find(const Target *target, unsigned op, IrType type, IrType from,
                                    unsigned size)
{
    size = size < 16 ? 16 : size;
    const Rows *rows = map_get(&target->rows_by_op, &op, sizeof op);
    if (!rows || size * 8 > target->vector_bits)
        return NULL;
    VEC_FOR (it, rows) {
        const Instruction *row = *it;
        if (!(row->sizes & size))
            continue;
        bool result_fits = row->type ? row->type == ir_element(type) : ir_element(type) != IR_I1;
        if (result_fits && (!row->from || row->from == ir_element(from)))
            return row;
    }
    return NULL;
}

bool instruction_groups(const Target *target, IrOp op, bool by_one)
{
    /* The row that does it, and the one that does it by one. */
    static const struct {
        unsigned row, pairs;
    } needs[IR_OP_COUNT] = {
        [IR_SAD] = {IR_SAD, IR_SAD},
        [IR_DOT2] = {IR_DOT2, ROLE_ADD_SIGNED_PAIRS},
        [IR_DOT2_BYTES] = {IR_DOT2_BYTES, IR_DOT2_BYTES},
        [IR_DOT4] = {ROLE_DOT4_ADD, ROLE_DOT4_ADD},
        [IR_SDOT4] = {ROLE_SDOT4_ADD, ROLE_ADD_SIGNED_PAIRS},
        [IR_UDOT4] = {ROLE_UDOT4_ADD, ROLE_ADD_UNSIGNED_PAIRS},
        [IR_SDOT2] = {ROLE_MUL_SIGNED_LOW, ROLE_ADD_SIGNED_PAIRS},
        [IR_UDOT2] = {ROLE_MUL_UNSIGNED_LOW, ROLE_ADD_UNSIGNED_PAIRS},
    };
    return map_get(&target->rows_by_op, &needs[op].row, sizeof(unsigned)) ||
           (by_one && map_get(&target->rows_by_op, &needs[op].pairs, sizeof(unsigned)));
}

Fusions instruction_fusions(const Target *target, const Instruction *outer)
{
    const Fusions *known = map_get(&target->fusions_by_outer, outer->name, strlen(outer->name));
    return known ? *known : (Fusions){0};
}

const char *instruction_name(Arena *arena, InstructionForm form)
{
    if (form.masking == MASKING_NONE && !form.broadcasts)
        return form.row->name;
    return arena_format(arena, "%s%s%s", form.row->name, form.broadcasts ? BROADCAST : "",
                        suffixes[form.masking]);
}

InstructionForm instruction_named(const Target *target, const char *name)
{
    size_t length = strcspn(name, ".");
    const Instruction *row = map_get(&target->rows_by_name, name, length);
    bool broadcasts = name[length] && strncmp(name + length, BROADCAST, strlen(BROADCAST)) == 0;
    length += broadcasts ? strlen(BROADCAST) : 0;
    for (Masking masking = 0; masking < MASKING_COUNT; masking++)
        if (strcmp(name + length, suffixes[masking]) == 0)
            return (InstructionForm){row, masking, broadcasts};
    return (InstructionForm){0};
}
