/* Loads and stores. One under a mask touches no byte of a lane that is switched off. */
#include "legalize/legalizer.h"

static IrValue *half_of_mask(Legalizer *l, IrValue *mask, unsigned which)
{
    return mask ? legal_half(l, mask, which) : NULL;
}

/* The mask of a whole register, with the lanes above `type` switched off. */
static IrValue *register_mask(Legalizer *l, IrValue *mask, IrType type)
{
    mask = legal_mask_for(l, mask, type);
    if (ir_size(type) >= BLOCK_BYTES)
        return mask;
    unsigned lanes = ir_lanes(sized(type, BLOCK_BYTES));
    if (is_mask(mask->type)) {
        IrValue *bits = legal_mask_bits(l, mask);
        bits = ir_resize(&l->b, mask_bits_type(lanes), bits, false);
        return legal_mask_of_bits(l, bits, lanes);
    }
    while (ir_lanes(mask->type) < lanes)
        mask = legal_pair(l, mask, legal_const(l, mask->type, 0));
    return mask;
}

static const Instruction *masked_move(const Legalizer *l, IrType type)
{
    unsigned op = l->target->mask_registers ? ROLE_MOVE : IR_LOAD_IF;
    return instruction_find(l->target, op, as_ints(type), IR_VOID, ir_size(type));
}

/* A constant mask goes in halves until each is all on or all off, unless one instruction does. */
static bool goes_in_halves(Legalizer *l, IrType type, IrValue *mask)
{
    if (!legal_fits(l, type))
        return true;
    if (!mask || mask->op != IR_CONST || ir_lanes(type) == 2)
        return false;
    return !masked_move(l, type) || ir_is_const(legal_half(l, mask, 1), 0);
}

static IrValue *lane_is_on(Legalizer *l, IrValue *mask, unsigned lane)
{
    return ir_resize(&l->b, IR_I1, legal_extract(l, mask, lane), false);
}

static IrValue *load_lane_by_lane(Legalizer *l, IrType type, IrValue *pointer, IrValue *mask)
{
    IrValue *scalars[MAX_REGISTER_BYTES];
    IrType element = ir_element(type);
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        IrValue *at = ir_offset(&l->b, pointer, i * ir_size(element));
        if (mask->op == IR_CONST)
            scalars[i] = mask->lanes[i] ? ir_load(&l->b, element, at) : legal_const(l, element, 0);
        else
            scalars[i] =
                ir_emit(&l->b, IR_LOAD_IF, element, 2, (IrValue *[]){at, lane_is_on(l, mask, i)});
    }
    return legal_from_scalars(l, type, scalars);
}

IrValue *legal_load(Legalizer *l, IrType type, IrValue *pointer, IrValue *mask)
{
    if (mask && ir_is_const(mask, 0))
        return legal_const(l, type, 0);
    if (mask && ir_is_const(mask, ~(IrBits)0))
        mask = NULL;
    if (goes_in_halves(l, type, mask)) {
        IrType half = ir_vector(type, ir_lanes(type) / 2);
        IrValue *low = legal_load(l, half, pointer, half_of_mask(l, mask, 0));
        IrValue *rest = ir_offset(&l->b, pointer, ir_size(half));
        return legal_pair(l, low, legal_load(l, half, rest, half_of_mask(l, mask, 1)));
    }
    if (!mask)
        return ir_load(&l->b, type, pointer);
    const Instruction *row = masked_move(l, type);
    if (!row)
        return load_lane_by_lane(l, type, pointer, mask);
    mask = register_mask(l, mask, type);
    if (is_mask(mask->type))
        return legal_emit(l, (InstructionForm){.row = row, .masking = MASKING_ZERO}, type,
                          (IrValue *[]){pointer, mask, NULL});
    return legal_emit(l, (InstructionForm){.row = row}, type, (IrValue *[]){mask, pointer, NULL});
}

static void store_lane_by_lane(Legalizer *l, IrValue *pointer, IrValue *value, IrValue *mask)
{
    for (unsigned i = 0; i < ir_lanes(value->type); i++) {
        IrValue *at = ir_offset(&l->b, pointer, i * ir_size(ir_element(value->type)));
        IrValue *scalar = legal_extract(l, value, i);
        if (mask->op != IR_CONST)
            ir_emit(&l->b, IR_STORE_IF, IR_VOID, 3,
                    (IrValue *[]){at, scalar, lane_is_on(l, mask, i)});
        else if (mask->lanes[i])
            ir_store(&l->b, at, scalar);
    }
}

void legal_store(Legalizer *l, IrValue *pointer, IrValue *value, IrValue *mask)
{
    if (mask && ir_is_const(mask, 0))
        return;
    if (mask && ir_is_const(mask, ~(IrBits)0))
        mask = NULL;
    /* Without mask registers, a masked store is slow on some processors. */
    bool has_whole_half = mask && mask->op == IR_CONST && !l->target->mask_registers &&
                          ir_lanes(value->type) > 2 &&
                          ir_is_const(legal_half(l, mask, 0), ~(IrBits)0);
    if (has_whole_half || goes_in_halves(l, value->type, mask)) {
        for (unsigned which = 0; which < 2; which++) {
            IrValue *half = legal_half(l, value, which);
            IrValue *at = ir_offset(&l->b, pointer, which * ir_size(half->type));
            legal_store(l, at, half, half_of_mask(l, mask, which));
        }
        return;
    }
    InstructionForm form = {.row = masked_move(l, value->type)};
    if (!mask) {
        ir_store(&l->b, pointer, legal_whole(l, value));
    } else if (!form.row || (mask->op == IR_CONST && ir_lanes(value->type) == 2)) {
        store_lane_by_lane(l, pointer, value, mask);
    } else {
        mask = register_mask(l, mask, value->type);
        bool last = is_mask(mask->type);
        legal_emit(l, form, IR_VOID,
                   (IrValue *[]){pointer, last ? value : mask, last ? mask : value, NULL});
    }
}
