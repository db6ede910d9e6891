/* Moves the lanes whose bits are set to the front: by an instruction, by a shuffle whose picks come
 * from a table with a row for each mask, or lane by lane. */
#include "legalize/compress.h"

enum { TABLE_LANES = 8 };

/* The address of the picks for `bits`. A lane has `units` of them, a byte each. */
static IrValue *picks_for(Legalizer *l, IrValue *bits, unsigned lanes, unsigned units)
{
    IrModule *module = l->b.function->module;
    const char *name = arena_format(module->arena, "fj.compress.%u.%u", lanes, units);
    unsigned row = lanes * units;
    IrGlobal *known = ir_find_global(module, name);
    IrValue *table = known ? ir_global_address(l->b.function, known) : NULL;
    if (!table) {
        uint8_t *bytes = ARENA_ARRAY(module->arena, uint8_t, (row << lanes) + MAX_REGISTER_BYTES);
        for (unsigned mask = 0; mask < 1U << lanes; mask++)
            for (unsigned i = 0, at = mask * row; i < row; i++)
                if (mask >> i / units & 1)
                    bytes[at++] = (uint8_t)i;
        table = ir_constant_table(l->b.function, bytes, (row << lanes) + MAX_REGISTER_BYTES);
        table->global->name = name;
    }
    bits = ir_binary_const(&l->b, IR_AND, bits, (1U << lanes) - 1);
    return ir_binary(&l->b, IR_PTRADD, table, ir_binary_const(&l->b, IR_MUL, bits, row));
}

static IrValue *by_table(Legalizer *l, IrValue *x, IrValue *bits)
{
    unsigned lanes = ir_lanes(x->type), size = ir_size(x->type);
    IrType block = sized(IR_I8, BLOCK_BYTES), words = sized(IR_I32, 2 * BLOCK_BYTES);
    if (size <= BLOCK_BYTES && legal_has(l, ROLE_LOOKUP, block)) {
        IrValue *picks = ir_load(&l->b, block, picks_for(l, bits, lanes, size / lanes));
        return legal_view(l, x->type, LEGAL_TRY(l, ROLE_LOOKUP, block, IR_VOID, x, picks));
    }
    if (size != ir_size(words) || !legal_has(l, ROLE_PERMUTE, words))
        return NULL;
    IrValue *picks =
        ir_load(&l->b, ir_with_element(words, IR_I8), picks_for(l, bits, lanes, size / lanes / 4));
    picks = legal_cast(l, IR_ZEXT, words, picks);
    return legal_view(l, x->type, LEGAL_TRY(l, ROLE_PERMUTE, words, IR_VOID, picks, x));
}

/* From the last lane down, each that is off is closed up. */
static IrValue *lane_by_lane(Legalizer *l, IrValue *x, IrValue *bits)
{
    unsigned lanes = ir_lanes(x->type);
    int picks[MAX_MASK_LANES];
    for (unsigned lane = lanes - 1; lane-- > 0;) {
        for (unsigned i = 0; i < lanes; i++)
            picks[i] = (int)(i >= lane && i + 1 < lanes ? i + 1 : i);
        IrValue *bit = ir_resize(&l->b, IR_I1, ir_binary_const(&l->b, IR_LSHR, bits, lane), false);
        IrValue *mask =
            legal_mask_of_bits(l, ir_resize(&l->b, mask_bits_type(lanes), bit, true), lanes);
        x = legal_select(l, mask, x, legal_shuffle(l, x, x, lanes, picks));
    }
    return x;
}

IrValue *legal_compress(Legalizer *l, IrValue *x, IrValue *bits)
{
    unsigned lanes = ir_lanes(x->type);
    const Instruction *row =
        instruction_find(l->target, IR_COMPRESS, as_ints(x->type), IR_VOID, ir_size(x->type));
    if (row) {
        unsigned all = ir_lanes(sized(x->type, register_size(x->type)));
        IrValue *mask =
            legal_mask_of_bits(l, ir_resize(&l->b, mask_bits_type(all), bits, false), all);
        return legal_emit(l, (InstructionForm){.row = row, .masking = MASKING_MERGE}, x->type,
                          (IrValue *[]){x, x, mask, NULL});
    }
    IrValue *result = lanes <= TABLE_LANES ? by_table(l, x, bits) : NULL;
    return result ? result : lane_by_lane(l, x, bits);
}
