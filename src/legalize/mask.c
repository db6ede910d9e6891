/* Masks: their width where they are vectors, their logic, and their bits as an integer. */
#include "legalize/legalizer.h"

#include "ir/evaluate.h"

/* Two blocks of a mask in one, with lanes half as wide; NULL if the target cannot. */
static IrValue *pack_mask(Legalizer *l, IrValue *mask)
{
    IrType narrow = ir_with_element(mask->type, ir_int_type(ir_bits(mask->type) / 2));
    if (!legal_fits(l, narrow)) {
        IrValue *low = pack_mask(l, legal_half(l, mask, 0));
        return low ? legal_pair(l, low, pack_mask(l, legal_half(l, mask, 1))) : NULL;
    }
    bool has_two = ir_size(mask->type) > BLOCK_BYTES;
    IrValue *low = has_two ? legal_half(l, mask, 0) : mask;
    IrValue *high = has_two ? legal_half(l, mask, 1) : mask;
    /* Every byte of a lane is the same, so packing pairs of bytes serves all widths. */
    IrType bytes = sized(IR_I8, register_size(narrow));
    IrValue *packed = LEGAL_TRY(l, ROLE_PACK, bytes, IR_I16, low, high);
    if (!packed)
        return NULL;
    return ir_size(narrow) > BLOCK_BYTES ? legal_order_packed(l, narrow, packed)
                                         : legal_view(l, narrow, packed);
}

IrValue *legal_constant_mask(Legalizer *l, const IrValue *mask, IrType type)
{
    uint64_t *lanes = ARENA_ARRAY(l->scratch, uint64_t, ir_lanes(type));
    for (unsigned i = 0; i < ir_lanes(type); i++)
        lanes[i] = mask->lanes[i] ? ~(uint64_t)0 : 0;
    return ir_const_lanes(l->b.function, type, lanes);
}

IrValue *legal_mask_for(Legalizer *l, IrValue *mask, IrType type)
{
    type = l->target->mask_registers ? ir_with_element(type, IR_I1) : as_ints(type);
    if (mask->op == IR_CONST)
        return legal_constant_mask(l, mask, type);
    if (mask->op == IR_UNDEF)
        return legal_const(l, type, 0);
    while (ir_bits(mask->type) > ir_bits(type)) {
        IrValue *packed = pack_mask(l, mask);
        mask = packed ? packed : legal_cast(l, IR_TRUNC, type, mask);
    }
    return legal_cast(l, IR_SEXT, type, mask);
}

/* To pack a register of two blocks takes two shuffles, and to fill one takes one. A test of 64-bit
 * lanes mostly guards more of them, so two registers of those would soon be unpacked again. */
static IrType common_mask_type(const Legalizer *l, IrType x, IrType y)
{
    IrType narrow = ir_bits(x) < ir_bits(y) ? x : y, wide = narrow == x ? y : x;
    bool stays_wide = legal_fits(l, wide) || (ir_bits(narrow) == 32 && legal_fits(l, narrow) &&
                                              ir_size(narrow) > BLOCK_BYTES);
    return ir_size(wide) > BLOCK_BYTES && stays_wide ? wide : narrow;
}

/* The lanes that are set in `mask` whatever its comparisons give, or NULL. Where a partial vector
 * goes into a conjunction, those are its unused ones. */
static IrValue *forced_lanes(const Legalizer *l, const IrValue *mask)
{
    const Instruction *row = is_mask(mask->type) ? legal_row_of(l, mask) : NULL;
    return row && row->op == IR_OR && mask->operands[1]->op == IR_CONST ? mask->operands[1] : NULL;
}

static IrValue *fold_masks(Legalizer *l, IrOp op, IrValue *x, IrValue *y)
{
    IrValue logic = {.op = op, .type = x->type, .operands = (IrValue *[]){x, y}};
    uint64_t *lanes = ARENA_ARRAY(l->scratch, uint64_t, ir_lanes(x->type));
    for (unsigned i = 0; i < ir_lanes(x->type); i++) {
        IrBits bit = 0;
        ir_evaluate(&logic, (IrBits[]){x->lanes[i], y->lanes[i]}, &bit);
        lanes[i] = (uint64_t)bit;
    }
    return ir_const_lanes(l->b.function, ir_with_element(x->type, IR_I1), lanes);
}

IrValue *legal_mask_logic(Legalizer *l, IrOp op, IrValue *x, IrValue *y)
{
    if (x->op == IR_CONST && y->op == IR_CONST && is_mask(x->type) && is_mask(y->type))
        return fold_masks(l, op, x, y);
    IrValue *forced = op == IR_AND ? forced_lanes(l, x) : NULL;
    if (forced && forced == forced_lanes(l, y))
        return legal_mask_logic(l, IR_OR, legal_mask_logic(l, op, x->operands[0], y->operands[0]),
                                forced);
    if (x->op == IR_CONST || x->op == IR_UNDEF)
        x = legal_mask_for(l, x, is_mask(y->type) ? ir_with_element(y->type, IR_I8) : y->type);
    if (y->op == IR_CONST || y->op == IR_UNDEF)
        y = legal_mask_for(l, y, x->type);
    IrType type = common_mask_type(l, x->type, y->type);
    x = legal_mask_for(l, x, type);
    y = legal_mask_for(l, y, type);
    /* Inverses move outwards, where they meet and a select or a conjunction takes them in. */
    IrValue *not_x = legal_inverse_of(l, x), *not_y = legal_inverse_of(l, y);
    if (not_x && not_y && op != IR_XOR && !is_mask(type)) {
        x = legal_binary(l, op == IR_OR ? IR_AND : IR_OR, legal_view(l, type, not_x), not_y);
        return legal_binary_const(l, IR_XOR, x, ~(IrBits)0);
    }
    /* Masks that were compared a register at a time are combined that way too. */
    bool in_halves = (legal_is_pair(x) || x->op == IR_CONST) && legal_is_pair(y);
    if (!in_halves && !(legal_is_pair(x) && y->op == IR_CONST))
        return legal_binary(l, op, x, y);
    IrValue *low = legal_mask_logic(l, op, legal_half(l, x, 0), legal_half(l, y, 0));
    return legal_pair(l, low, legal_mask_logic(l, op, legal_half(l, x, 1), legal_half(l, y, 1)));
}

static IrValue *join_bits(Legalizer *l, IrValue *low, IrValue *high)
{
    unsigned half = ir_lanes(low->type);
    IrType type = mask_bits_type(2 * half);
    IrValue *low_bits = ir_resize(&l->b, type, legal_mask_bits(l, low), false);
    IrValue *high_bits = ir_resize(&l->b, type, legal_mask_bits(l, high), false);
    return ir_binary(&l->b, IR_OR, low_bits, ir_binary_const(&l->b, IR_SHL, high_bits, half));
}

static IrValue *low_bits(Legalizer *l, IrValue *bits, unsigned lanes)
{
    bits = ir_resize(&l->b, mask_bits_type(lanes), bits, false);
    return lanes < 8 ? ir_binary_const(&l->b, IR_AND, bits, (1U << lanes) - 1) : bits;
}

static IrValue *bits_of_lanes(Legalizer *l, IrValue *mask)
{
    unsigned lanes = ir_lanes(mask->type);
    bool packs = (ir_bits(mask->type) == 16 && !legal_has(l, ROLE_ADD_ACROSS, mask->type)) ||
                 (!legal_fits(l, mask->type) && ir_bits(mask->type) > 8 &&
                  l->target->vector_bits == 8 * BLOCK_BYTES);
    IrValue *packed = packs ? pack_mask(l, mask) : NULL;
    if (packed)
        return bits_of_lanes(l, packed);
    if (!legal_fits(l, mask->type)) {
        IrValue *low = legal_half(l, mask, 0);
        return join_bits(l, low, legal_half(l, mask, 1));
    }
    IrValue *bits = LEGAL_TRY(l, ROLE_SIGN_BITS, IR_I32, mask->type, mask);
    if (bits)
        return low_bits(l, bits, lanes);
    bits = legal_bits_across(l, mask);
    if (bits)
        return bits;
    bits = legal_const(l, mask_bits_type(lanes), 0);
    for (unsigned i = 0; i < lanes; i++) {
        IrValue *lane = ir_resize(&l->b, bits->type, legal_extract(l, mask, i), true);
        bits = ir_binary(&l->b, IR_OR, bits, ir_binary_const(&l->b, IR_AND, lane, (IrBits)1 << i));
    }
    return bits;
}

/* Comparing whole registers clears the bits above the lanes. */
static bool has_clear_top(const Legalizer *l, const IrValue *mask)
{
    const Instruction *row = legal_row_of(l, mask);
    return row && row->flags & ROW_TO_MASK && ir_size(mask->operands[0]->type) >= BLOCK_BYTES;
}

IrValue *legal_mask_bits(Legalizer *l, IrValue *mask)
{
    unsigned lanes = ir_lanes(mask->type);
    if (mask->op == IR_CONST || mask->op == IR_UNDEF) {
        IrBits bits = 0;
        for (unsigned i = 0; mask->op == IR_CONST && i < lanes; i++)
            bits |= (IrBits)(mask->lanes[i] != 0) << i;
        return legal_const(l, mask_bits_type(lanes), bits);
    }
    if (!is_mask(mask->type))
        return bits_of_lanes(l, mask);
    if (legal_is_pair(mask) && (lanes <= 8 || lanes > MAX_MASK_LANES))
        return join_bits(l, mask->operands[0], mask->operands[1]);
    if (forced_lanes(l, mask)) {
        IrValue *own = legal_mask_bits(l, mask->operands[0]);
        return ir_binary(&l->b, IR_OR, own, legal_mask_bits(l, mask->operands[1]));
    }
    mask = legal_whole(l, mask);
    if (mask->op == IR_BITCAST)
        return low_bits(l, mask->operands[0], lanes);
    IrValue *bits = ir_cast(&l->b, IR_BITCAST, mask_bits_type(lanes), mask);
    return has_clear_top(l, mask) ? bits : low_bits(l, bits, lanes);
}

static IrValue *half_of_bits(Legalizer *l, IrValue *bits, unsigned lanes, unsigned which)
{
    if (which)
        bits = ir_binary_const(&l->b, IR_LSHR, bits, lanes / 2);
    return legal_mask_of_bits(l, ir_resize(&l->b, mask_bits_type(lanes / 2), bits, false),
                              lanes / 2);
}

IrValue *legal_mask_of_bits(Legalizer *l, IrValue *bits, unsigned lanes)
{
    if (lanes > (l->target->mask_registers ? MAX_MASK_LANES : 16)) {
        IrValue *low = half_of_bits(l, bits, lanes, 0);
        return legal_pair(l, low, half_of_bits(l, bits, lanes, 1));
    }
    if (l->target->mask_registers)
        return ir_cast(&l->b, IR_BITCAST, ir_vector(IR_I1, lanes), bits);
    /* Every lane gets all the bits and tests its own; they are as wide as fills a register. */
    unsigned width = l->target->vector_bits >> __builtin_ctz(lanes);
    width = width > 32 ? 32 : width < lanes ? lanes : width;
    IrType type = ir_vector(ir_int_type(width), lanes);
    uint64_t own[16];
    for (unsigned i = 0; i < lanes; i++)
        own[i] = (uint64_t)1 << i;
    IrValue *wanted = ir_const_lanes(l->b.function, type, own);
    IrValue *scalar = ir_resize(&l->b, type, bits, false);
    IrValue *all = legal_apply(l, (Operation){.op = IR_SPLAT, .type = type, .x = scalar});
    return legal_compare(l, IR_EQ, legal_binary(l, IR_AND, all, wanted), wanted);
}

IrValue *legal_mask_half(Legalizer *l, IrValue *mask, unsigned which)
{
    unsigned lanes = ir_lanes(mask->type);
    if (mask->op == IR_BITCAST)
        return half_of_bits(l, mask->operands[0], lanes, which);
    IrType type = ir_vector(IR_I1, lanes / 2);
    if (which)
        return LEGAL_TRY(l, ROLE_LSHR_BY, type, IR_VOID, mask, legal_immediate(l, lanes / 2));
    const Instruction *view = instruction_find(l->target, ROLE_VIEW, IR_I8, IR_VOID, BLOCK_BYTES);
    return legal_emit(l, (InstructionForm){.row = view}, type, (IrValue *[]){mask, NULL});
}

IrValue *legal_mask_join(Legalizer *l, IrValue *low, IrValue *high)
{
    unsigned lanes = 2 * ir_lanes(low->type);
    IrValue *joined =
        LEGAL_TRY(l, ROLE_JOIN, ir_vector(IR_I1, lanes), mask_bits_type(lanes), high, low);
    return joined ? joined : legal_mask_of_bits(l, join_bits(l, low, high), lanes);
}
