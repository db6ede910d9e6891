/* Splitting values into registers, joining them, and moving scalars in and out. */
#include "legalize/legalizer.h"

#include <string.h>

bool legal_fits(const Legalizer *l, IrType type)
{
    return is_mask(type) ? ir_lanes(type) <= MAX_MASK_LANES
                         : ir_size(type) * 8 <= l->target->vector_bits;
}

bool legal_is_pair(const IrValue *value)
{
    return value->op == IR_SHUFFLE;
}

static IrValue *join_constants(Legalizer *l, IrType type, const IrValue *low, const IrValue *high)
{
    unsigned half = ir_lanes(low->type);
    uint64_t *lanes = ARENA_ARRAY(l->scratch, uint64_t, 2 * half);
    memcpy(lanes, low->lanes, half * sizeof *lanes);
    memcpy(lanes + half, high->lanes, half * sizeof *lanes);
    return ir_const_lanes(l->b.function, type, lanes);
}

IrValue *legal_pair(Legalizer *l, IrValue *low, IrValue *high)
{
    IrType type = ir_vector(low->type, 2 * ir_lanes(low->type));
    if (low->op == IR_CONST && high->op == IR_CONST)
        return join_constants(l, type, low, high);
    IrValue *pair = ir_new_value(l->b.function, IR_SHUFFLE, type, 2);
    pair->operands[0] = low;
    pair->operands[1] = high;
    return pair;
}

static bool has_role(const Legalizer *l, const IrValue *value, unsigned role)
{
    const Instruction *row = legal_row_of(l, value);
    return row && row->op == role;
}

/* A load is cheaper than a shuffle, and may fold into its user; but so may the upper half of a
 * block, on a target that has it. */
static bool loads_halves(const Legalizer *l, const IrValue *x)
{
    return x->op == IR_LOAD && x->block == l->b.block &&
           !(ir_size(x->type) == BLOCK_BYTES && legal_has(l, ROLE_UPPER_HALF, x->type));
}

static IrValue *load_half(IrValue *load, IrType type, unsigned which)
{
    IrBuilder there = ir_builder_before(load);
    return ir_load(&there, type, ir_offset(&there, load->operands[0], which * ir_size(type)));
}

static IrValue *high_half(Legalizer *l, IrValue *x, IrType type)
{
    if (ir_size(x->type) == BLOCK_BYTES && legal_has(l, ROLE_UPPER_HALF, type))
        return LEGAL_TRY(l, ROLE_UPPER_HALF, type, IR_VOID, x);
    if (ir_size(x->type) > BLOCK_BYTES)
        return LEGAL_TRY(l, ROLE_HIGH_HALF, type, IR_VOID, x, legal_immediate(l, 1));
    int picks[BLOCK_BYTES];
    for (unsigned i = 0; i < ir_lanes(type); i++)
        picks[i] = (int)(ir_lanes(type) + i);
    return legal_shuffle(l, x, x, ir_lanes(type), picks);
}

IrValue *legal_half(Legalizer *l, IrValue *x, unsigned which)
{
    IrType type = ir_vector(x->type, ir_lanes(x->type) / 2);
    if (legal_is_pair(x))
        return x->operands[which];
    if (x->op == IR_UNDEF)
        return ir_undef(l->b.function, type);
    if (x->op == IR_CONST)
        return ir_const_lanes(l->b.function, type, x->lanes + which * ir_lanes(type));
    if (is_mask(x->type))
        return legal_mask_half(l, x, which);
    if (loads_halves(l, x))
        return load_half(x, type, which);
    if (which == 0 || has_role(l, x, IR_SPLAT) || has_role(l, x, ROLE_BROADCAST))
        return legal_view(l, type, x);
    return high_half(l, x, type);
}

/* Loads of 4 and 8 bytes clear the rest of their register. */
static IrValue *load_with_zeros(Legalizer *l, IrType type, IrValue *low)
{
    if (legal_is_pair(low) && ir_is_const(low->operands[1], 0))
        low = low->operands[0];
    if (low->op != IR_LOAD)
        return NULL;
    Legalizer there = {l->target, l->scratch, ir_builder_before(low)};
    return LEGAL_TRY(&there, ROLE_FROM_SCALAR, type, ir_int_type(8 * ir_size(low->type)),
                     low->operands[0]);
}

/* Whether it may be loaded in another form, in its own place. */
static bool is_near_load(const Legalizer *l, const IrValue *x)
{
    return x->op == IR_LOAD && x->block == l->b.block && !(x->flags & IR_VOLATILE);
}

IrValue *legal_copies(Legalizer *l, IrType type, IrValue *x)
{
    while (x->op == IR_BITCAST && ir_is_vector(x->operands[0]->type))
        x = x->operands[0];
    unsigned size = ir_size(x->type);
    if (!is_near_load(l, x) || size < WORD_BYTES || size >= ir_size(type) ||
        ir_size(type) < BLOCK_BYTES || l->target->vector_bits == 8 * BLOCK_BYTES)
        return NULL;
    Legalizer there = {l->target, l->scratch, ir_builder_before(x)};
    unsigned role = size < BLOCK_BYTES    ? ROLE_BROADCAST
                    : size == BLOCK_BYTES ? ROLE_LOAD_BLOCKS
                                          : ROLE_LOAD_HALVES;
    IrType units = sized(size == WORD_BYTES ? IR_I32 : IR_I64, ir_size(type));
    IrValue *copies = LEGAL_TRY(&there, role, units, IR_VOID, x->operands[0]);
    return copies ? legal_view(l, type, copies) : NULL;
}

/* Lists the pieces of `x`, if they are all loads of `size` bytes. */
static bool list_loads(const Legalizer *l, IrValue *x, unsigned size, IrValue **loads)
{
    if (!legal_is_pair(x)) {
        *loads = x;
        return ir_size(x->type) == size && is_near_load(l, x);
    }
    return ir_size(x->type) > size && list_loads(l, x->operands[0], size, loads) &&
           list_loads(l, x->operands[1], size, loads + ir_size(x->type) / size / 2);
}

/* Short rows go straight from memory into their places. NULL if the halves are no such rows. */
static IrValue *insert_loads(Legalizer *l, IrValue *pair)
{
    const IrValue *first = pair;
    while (legal_is_pair(first))
        first = first->operands[0];
    unsigned size = ir_size(first->type), count = ir_size(pair->type) / size;
    IrValue *loads[BLOCK_BYTES];
    if (size > WORD_BYTES || !target_inserts_loads(l->target) || !list_loads(l, pair, size, loads))
        return NULL;
    for (unsigned i = 0; i < count; i++) {
        IrBuilder there = ir_builder_before(loads[i]);
        loads[i] = ir_load(&there, ir_int_type(8 * size), loads[i]->operands[0]);
    }
    return legal_view(l, pair->type,
                      legal_from_scalars(l, ir_vector(loads[0]->type, count), loads));
}

static IrValue *join_in_block(Legalizer *l, IrType type, IrValue *low, IrValue *high)
{
    IrValue *joined = ir_is_const(high, 0) ? load_with_zeros(l, type, low) : NULL;
    if (joined)
        return joined;
    IrType pieces = sized(ir_int_type(8 * ir_size(low->type)), BLOCK_BYTES);
    joined = LEGAL_TRY(l, ROLE_ZIP_LOW, pieces, IR_VOID, low, high);
    if (joined)
        return legal_view(l, type, joined);
    joined = legal_view(l, type, legal_whole(l, low));
    for (unsigned i = 0, half = ir_lanes(high->type); i < half; i++)
        joined = legal_insert(l, joined, legal_extract(l, high, i), half + i);
    return joined;
}

IrValue *legal_whole(Legalizer *l, IrValue *x)
{
    if (!legal_is_pair(x))
        return x;
    IrValue *low = x->operands[0], *high = x->operands[1];
    if (is_mask(x->type))
        return legal_mask_join(l, low, high);
    if (high->op == IR_UNDEF)
        return legal_view(l, x->type, legal_whole(l, low));
    IrValue *loaded = ir_size(x->type) <= BLOCK_BYTES ? insert_loads(l, x) : NULL;
    if (loaded)
        return loaded;
    if (ir_size(x->type) <= BLOCK_BYTES)
        return join_in_block(l, x->type, low, high);
    return LEGAL_TRY(l, ROLE_JOIN, x->type, IR_VOID, legal_view(l, x->type, legal_whole(l, low)),
                     high, legal_immediate(l, 1));
}

static IrValue *view_constant(Legalizer *l, IrType type, const IrValue *x)
{
    uint64_t *lanes = ARENA_ARRAY(l->scratch, uint64_t, ir_lanes(type));
    unsigned from = ir_bits(x->type) / 8, to = ir_bits(type) / 8;
    for (unsigned i = 0; i < ir_size(type) && i < ir_size(x->type); i++)
        lanes[i / to] |= (x->lanes[i / from] >> i % from * 8 & 0xff) << i % to * 8;
    return ir_const_lanes(l->b.function, type, lanes);
}

IrValue *legal_view(Legalizer *l, IrType type, IrValue *x)
{
    if (x->type == type)
        return x;
    if (x->op == IR_UNDEF)
        return ir_undef(l->b.function, type);
    if (x->op == IR_CONST)
        return view_constant(l, type, x);
    bool same_size = ir_size(type) == ir_size(x->type);
    if (legal_is_pair(x) && same_size && ir_lanes(type) >= 4) {
        IrType half = ir_vector(type, ir_lanes(type) / 2);
        IrValue *low = legal_view(l, half, x->operands[0]);
        return legal_pair(l, low, legal_view(l, half, x->operands[1]));
    }
    x = legal_whole(l, x);
    bool is_view = x->op == IR_BITCAST || has_role(l, x, ROLE_VIEW);
    if (is_view && ir_is_vector(x->operands[0]->type))
        return legal_view(l, type, x->operands[0]);
    return same_size ? ir_cast(&l->b, IR_BITCAST, type, x)
                     : LEGAL_TRY(l, ROLE_VIEW, type, IR_VOID, x);
}

IrValue *legal_from_scalar(Legalizer *l, IrType type, IrValue *scalar)
{
    if (scalar->op == IR_CONST)
        return legal_const(l, type, scalar->bits);
    IrType block = sized(type, BLOCK_BYTES);
    IrValue *vector = NULL;
    if (scalar->op == IR_EXTRACT && ir_is_const(scalar->operands[1], 0)) {
        vector = scalar->operands[0];
    } else if (ir_is_int(scalar->type)) {
        IrValue *word = ir_bits(type) < 32 ? ir_resize(&l->b, IR_I32, scalar, false) : scalar;
        vector = LEGAL_TRY(l, ROLE_FROM_SCALAR, block, word->type, word);
    } else if (scalar->type != IR_F16) {
        vector = LEGAL_TRY(l, ROLE_VIEW, block, IR_VOID, scalar);
    }
    if (!vector)
        vector = ir_insert_lane(&l->b, ir_undef(l->b.function, block), scalar, 0);
    return legal_view(l, type, vector);
}

/* Without instructions for single bytes GCC goes through memory, and each load of the vector then
 * waits for a store of a part of it. So bytes move as halves of 16-bit lanes. */
static bool moves_in_pairs(const Legalizer *l, const IrValue *x)
{
    return ir_element(x->type) == IR_I8 && target_has(l->target, FEATURE_SSE2) &&
           !target_inserts_loads(l->target);
}

static IrValue *insert_byte(Legalizer *l, IrValue *x, IrValue *scalar, unsigned lane)
{
    IrValue *pairs = legal_view(l, sized(IR_I16, BLOCK_BYTES), legal_whole(l, x));
    IrValue *kept = ir_binary_const(&l->b, IR_AND, legal_extract(l, pairs, lane / 2),
                                    lane % 2 ? 0x00ff : 0xff00);
    IrValue *byte =
        ir_binary_const(&l->b, IR_SHL, ir_resize(&l->b, IR_I16, scalar, false), 8 * (lane % 2));
    return legal_view(l, x->type,
                      legal_insert(l, pairs, ir_binary(&l->b, IR_OR, kept, byte), lane / 2));
}

IrValue *legal_extract(Legalizer *l, IrValue *x, unsigned lane)
{
    unsigned half = ir_lanes(x->type) / 2, which = lane >= half;
    if (x->op == IR_CONST)
        return legal_const(l, ir_element(x->type), x->lanes[lane]);
    if (x->op == IR_UNDEF)
        return ir_undef(l->b.function, ir_element(x->type));
    if (legal_is_pair(x))
        return legal_extract(l, x->operands[which], lane - which * half);
    if (is_mask(x->type)) {
        IrValue *bits = ir_binary_const(&l->b, IR_LSHR, legal_mask_bits(l, x), lane);
        return ir_resize(&l->b, IR_I1, bits, false);
    }
    if (x->op == IR_INSERT)
        return ir_is_const(x->operands[2], lane) ? x->operands[1]
                                                 : legal_extract(l, x->operands[0], lane);
    if (ir_size(x->type) > BLOCK_BYTES)
        return legal_extract(l, legal_half(l, x, which), lane - which * half);
    if (!moves_in_pairs(l, x))
        return ir_extract(&l->b, x, lane);
    IrValue *pair = legal_extract(l, legal_view(l, sized(IR_I16, BLOCK_BYTES), x), lane / 2);
    return ir_resize(&l->b, IR_I8, ir_binary_const(&l->b, IR_LSHR, pair, 8 * (lane % 2)), false);
}

IrValue *legal_insert(Legalizer *l, IrValue *x, IrValue *scalar, unsigned lane)
{
    unsigned half = ir_lanes(x->type) / 2;
    if (ir_size(x->type) > BLOCK_BYTES) {
        IrValue *halves[] = {legal_half(l, x, 0), legal_half(l, x, 1)};
        unsigned which = lane >= half;
        halves[which] = legal_insert(l, halves[which], scalar, lane - which * half);
        return legal_pair(l, halves[0], halves[1]);
    }
    if (x->op == IR_UNDEF && lane == 0)
        return legal_from_scalar(l, x->type, scalar);
    return moves_in_pairs(l, x) ? insert_byte(l, x, scalar, lane)
                                : ir_insert_lane(&l->b, legal_whole(l, x), scalar, lane);
}

IrValue *legal_from_scalars(Legalizer *l, IrType type, IrValue *const *scalars)
{
    IrValue *vector = ir_undef(l->b.function, type);
    for (unsigned i = 0; i < ir_lanes(type); i++)
        if (scalars[i])
            vector = legal_insert(l, vector, scalars[i], i);
    return vector;
}
