/* Walks the blocks with definitions before uses, and replaces each value that has to do with
 * vectors by a legal one. */
#include "legalize/legalize.h"

#include "ir/dominators.h"
#include "ir/libm.h"
#include "legalize/compress.h"

/* A legal value whose lanes have the same lower halves as those of `x`. */
static IrValue *low_halves(IrValue *x)
{
    bool masks =
        x->op == IR_AND && ir_is_const(x->operands[1], ir_ones(x->type) >> ir_bits(x->type) / 2);
    return ir_resolve(masks ? x->operands[0] : x);
}

/* Lanes that hold numbers half as wide may have a cheaper multiplication. */
static IrValue *multiply(Legalizer *l, const IrValue *value, Operation o)
{
    IrType half = ir_int_type(ir_bits(o.type) / 2);
    if (legal_has_clear_top(value->operands[0], ir_bits(half)) &&
        legal_has_clear_top(value->operands[1], ir_bits(half)) &&
        instruction_find(l->target, ROLE_MUL_UNSIGNED_LOW, o.type, IR_VOID, BLOCK_BYTES))
        return legal_binary(l, ROLE_MUL_UNSIGNED_LOW, low_halves(value->operands[0]),
                            low_halves(value->operands[1]));
    /* The upper half of one factor is zero, so the second product of each pair is too. */
    for (unsigned side = 0; side < 2 && half == IR_I16; side++)
        if (legal_is_extension(value->operands[side], 15, false) &&
            legal_is_extension(value->operands[!side], 16, true) &&
            instruction_find(l->target, IR_DOT2, o.type, IR_VOID, BLOCK_BYTES)) {
            IrType words = sized(IR_I16, ir_size(o.type));
            return legal_apply(l, (Operation){.op = IR_DOT2,
                                              .type = o.type,
                                              .x = legal_view(l, words, o.x),
                                              .y = legal_view(l, words, o.y)});
        }
    for (int is_signed = 0; is_signed < 2 && o.op == IR_MUL; is_signed++) {
        if (!legal_is_extension(value->operands[0], ir_bits(half), is_signed) ||
            !legal_is_extension(value->operands[1], ir_bits(half), is_signed))
            continue;
        unsigned role = is_signed ? ROLE_MUL_SIGNED_LONG : ROLE_MUL_UNSIGNED_LONG;
        if (instruction_find(l->target, role, o.type, half, BLOCK_BYTES)) {
            IrValue *x = legal_unextended(l, value->operands[0], half);
            return legal_long_product(l, x, legal_unextended(l, value->operands[1], half),
                                      is_signed);
        }
        if (is_signed &&
            instruction_find(l->target, ROLE_MUL_SIGNED_LOW, o.type, IR_VOID, BLOCK_BYTES))
            o.op = ROLE_MUL_SIGNED_LOW;
    }
    return legal_apply(l, o);
}

/* Spares a constant addend the copy that overwriting it would need. */
static IrValue *multiply_add(Legalizer *l, const IrValue *addend, Operation o)
{
    if (addend->op == IR_CONST && !ir_is_const(addend, 0) &&
        legal_has(l, ROLE_FMA_ONTO_FACTOR, sized(o.type, BLOCK_BYTES)))
        o.op = ROLE_FMA_ONTO_FACTOR;
    return legal_apply(l, o);
}

/* The lane of an EXTRACT or INSERT. */
static unsigned lane_named(const IrValue *value)
{
    return (unsigned)value->operands[value->operand_count - 1]->bits;
}

static IrValue *mask_as_lanes(Legalizer *l, IrValue *mask, IrType type)
{
    return legal_cast(l, IR_SEXT, type, legal_mask_for(l, mask, type));
}

static IrValue *mask_of_lanes(Legalizer *l, IrValue *x)
{
    return legal_compare(l, IR_NE, x, legal_const(l, x->type, 0));
}

static IrValue *mask_of_low_bits(Legalizer *l, IrValue *x)
{
    return mask_of_lanes(l, legal_binary_const(l, IR_AND, x, 1));
}

static IrValue *bitcast(Legalizer *l, IrType type, IrType from, IrValue *x)
{
    if (type == from)
        return x;
    if ((is_mask(from) || is_mask(type)) && ir_size(type) > ir_size(IR_I128))
        diag_fail(l->scratch->diag, l->b.loc, "a mask of over 128 lanes cannot be bitcast");
    if (is_mask(from)) {
        IrValue *bits = legal_mask_bits(l, x);
        return bitcast(l, type, bits->type, bits);
    }
    if (is_mask(type))
        return legal_mask_of_bits(l, bitcast(l, mask_bits_type(ir_lanes(type)), from, x),
                                  ir_lanes(type));
    if (ir_is_vector(type) && ir_is_vector(from))
        return legal_view(l, type, x);
    return ir_cast(&l->b, IR_BITCAST, type, legal_whole(l, x));
}

static IrValue *splat_mask(Legalizer *l, IrValue *bit, unsigned lanes)
{
    if (lanes <= MAX_MASK_LANES)
        return legal_mask_of_bits(l, ir_resize(&l->b, mask_bits_type(lanes), bit, true), lanes);
    IrValue *half = splat_mask(l, bit, lanes / 2);
    return legal_pair(l, half, half);
}

/* The half, quarter or smaller part of `mask` that the shuffle picks; NULL if it is no such part.
 */
static IrValue *part_of_mask(Legalizer *l, const IrValue *shuffle, IrValue *mask)
{
    int lanes = (int)ir_lanes(shuffle->type), first = shuffle->picks[0];
    for (int i = 0; i < lanes; i++)
        if (first < 0 || first % lanes || shuffle->picks[i] != first + i ||
            first + i >= (int)ir_lanes(mask->type))
            return NULL;
    while ((int)ir_lanes(mask->type) > lanes)
        mask = legal_half(l, mask, (first & (int)ir_lanes(mask->type) / 2) != 0);
    return mask;
}

/* An operation that moves the lanes of masks about, done on bytes. */
static IrValue *move_mask_lanes(Legalizer *l, const IrValue *value, Operation o)
{
    IrType bytes = ir_with_element(value->operands[0]->type, IR_I8);
    if (o.op == IR_SPLAT)
        return splat_mask(l, o.x, ir_lanes(o.type));
    IrValue *part = o.op == IR_SHUFFLE ? part_of_mask(l, value, o.x) : NULL;
    if (part)
        return part;
    IrValue *x = mask_as_lanes(l, o.x, bytes);
    if (o.op == IR_SHUFFLE)
        x = legal_shuffle(l, x, mask_as_lanes(l, o.y, bytes), ir_lanes(o.type), value->picks);
    else
        x = legal_insert(l, x, ir_resize(&l->b, IR_I8, o.y, true), lane_named(value));
    return mask_of_lanes(l, x);
}

/* Arithmetic that gives i1, done on bytes. Masks are extended as the operation reads them. */
static IrValue *compute_on_bytes(Legalizer *l, const IrValue *value, Operation o)
{
    bool is_signed = o.op == IR_SMIN || o.op == IR_SMAX || o.predicate & IR_SIGNED;
    o.type = ir_with_element(o.type, IR_I8);
    IrValue **operands[] = {&o.x, &o.y};
    for (uint32_t i = 0;
         i < COUNT_OF(operands) && i < value->operand_count && is_mask(value->operands[i]->type);
         i++) {
        IrValue *lanes = mask_as_lanes(l, *operands[i], o.type);
        *operands[i] = is_signed ? lanes : legal_binary_const(l, IR_AND, lanes, 1);
    }
    if (o.op == IR_ICMP)
        return legal_compare(l, o.predicate, o.x, o.y);
    return mask_of_low_bits(l, legal_apply(l, o));
}

static IrValue *make_mask(Legalizer *l, const IrValue *value, Operation o)
{
    switch (o.op) {
    case IR_ICMP:
    case IR_FCMP:
        if (!is_mask(value->operands[0]->type))
            return legal_compare(l, o.predicate, o.x, o.y);
        break;
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return legal_mask_logic(l, o.op, o.x, o.y);
    case IR_SELECT: {
        IrValue *change = legal_mask_logic(l, IR_XOR, o.y, o.z);
        return legal_mask_logic(l, IR_XOR, o.z, legal_mask_logic(l, IR_AND, o.x, change));
    }
    case IR_TRUNC:
        return mask_of_low_bits(l, o.x);
    case IR_CTLZ:
    case IR_CTTZ:
        return legal_mask_logic(l, IR_XOR, o.x, legal_const(l, o.type, 1));
    case IR_SPLAT:
    case IR_SHUFFLE:
    case IR_INSERT:
        return move_mask_lanes(l, value, o);
    default:
        break;
    }
    return compute_on_bytes(l, value, o);
}

static IrValue *use_mask(Legalizer *l, const IrValue *value, Operation o)
{
    switch (o.op) {
    case IR_SELECT:
        return legal_select(l, o.x, o.y, o.z);
    case IR_SEXT:
        return mask_as_lanes(l, o.x, o.type);
    case IR_LEAST: {
        IrValue *bytes = mask_as_lanes(l, o.x, ir_with_element(o.x->type, IR_I8));
        return ir_resize(&l->b, IR_I1, legal_least(l, bytes), false);
    }
    case IR_EXTRACT:
        return ir_resize(&l->b, IR_I1, legal_extract(l, o.x, lane_named(value)), false);
    default: {
        IrValue *one = ir_is_int(o.type)
                           ? legal_const(l, o.type, 1)
                           : ir_const_float(l->b.function, o.type, o.op == IR_SITOFP ? -1 : 1);
        return legal_select(l, o.x, one, legal_const(l, o.type, 0));
    }
    }
}

/* NULL for a store. */
static IrValue *lower(Legalizer *l, const IrValue *value)
{
    IrValue *operands[3] = {ir_resolve(value->operands[0])};
    for (uint32_t i = 1; i < value->operand_count && i < COUNT_OF(operands); i++)
        operands[i] = ir_resolve(value->operands[i]);
    Operation o = {value->op, value->type, operands[0], operands[1], operands[2], value->predicate};
    if (o.op == IR_BITCAST)
        return bitcast(l, o.type, value->operands[0]->type, o.x);
    IrValue *idiom = legal_idiom(l, value);
    if (idiom)
        return idiom;
    if (is_mask(o.type))
        return make_mask(l, value, o);
    if (is_mask(value->operands[0]->type))
        return use_mask(l, value, o);
    switch (o.op) {
    case IR_LOAD:
    case IR_LOAD_IF:
        return legal_load(l, o.type, o.x, o.y);
    case IR_STORE:
    case IR_STORE_IF:
        legal_store(l, o.x, o.y, o.z);
        return NULL;
    case IR_EXTRACT: {
        IrValue *folded = legal_fold_across(l, value);
        return folded ? folded : legal_extract(l, o.x, lane_named(value));
    }
    case IR_INSERT:
        return legal_insert(l, o.x, o.y, lane_named(value));
    case IR_SHUFFLE:
        return legal_shuffle(l, o.x, o.y, ir_lanes(o.type), value->picks);
    case IR_COMPRESS:
        return legal_compress(l, o.x, o.y);
    case IR_LEAST:
        return legal_least(l, o.x);
    case IR_MUL:
        return multiply(l, value, o);
    case IR_FMA:
        return multiply_add(l, ir_resolve(value->operands[2]), o);
    default:
        return legal_apply(l, o);
    }
}

static bool has_vectors(Legalizer *l, const IrValue *value)
{
    bool found = false;
    for (uint32_t i = 0; i <= value->operand_count; i++) {
        IrType type = i ? value->operands[i - 1]->type : value->type;
        unsigned lanes = ir_lanes(type);
        found |= lanes > 1;
        bool odd_element = ir_element(type) == IR_PTR || ir_element(type) == IR_I128;
        if (lanes > 1 && (lanes & (lanes - 1) || odd_element))
            diag_fail(l->scratch->diag, value->loc,
                      "a vector must have a power of two of lanes, "
                      "and they must be numbers of at most 64 bits");
    }
    const IrValue *callee = value->op == IR_CALL ? value->operands[0] : NULL;
    bool in_register = callee && callee->op == IR_FUNCTION &&
                       ir_libm_is_vector_variant(callee->function) && legal_fits(l, value->type);
    if (found && !in_register && (value->op == IR_CALL || value->op == IR_RET))
        diag_fail(l->scratch->diag, value->loc, "vectors cannot be passed or returned");
    return found;
}

static IrValue *make_phis(Legalizer *l, const IrValue *phi, IrType type)
{
    if (legal_fits(l, type))
        return ir_phi(phi->block, type, phi->loc);
    IrType half = ir_vector(type, ir_lanes(type) / 2);
    IrValue *low = make_phis(l, phi, half);
    return legal_pair(l, low, make_phis(l, phi, half));
}

static void feed_phis(Legalizer *l, IrValue *phis, IrValue *x)
{
    if (!legal_is_pair(phis)) {
        ir_phi_add(phis, legal_whole(l, x), l->b.block);
        return;
    }
    for (unsigned which = 0; which < 2; which++)
        feed_phis(l, phis->operands[which], legal_half(l, x, which));
}

static void legalize_blocks(const IrBlocks *blocks, uint32_t first_id, const Target *target)
{
    IrFunction *function = blocks->items[0]->function;
    Legalizer l = {target, function->module->scratch, {.function = function}};
    IrValues phis = {0};
    bool changed = false;
    legal_expand_rounding(&l, blocks);
    VEC_FOR (block, blocks)
        IR_FOR_VALUES (value, *block) {
            if (value->op == IR_MACHINE || !has_vectors(&l, value))
                continue;
            changed = true;
            l.b = ir_builder_before(value);
            if (value->op == IR_CALL) {
                for (uint32_t i = 1; i < value->operand_count; i++)
                    value->operands[i] = legal_whole(&l, ir_resolve(value->operands[i]));
                continue;
            }
            if (value->op != IR_PHI) {
                ir_replace(value, lower(&l, value));
                continue;
            }
            bool as_bytes = is_mask(value->type) && !target->mask_registers;
            IrType type = as_bytes ? ir_with_element(value->type, IR_I8) : value->type;
            ir_replace(value, make_phis(&l, value, type));
            VEC_PUSH(l.scratch, &phis, value);
        }
    VEC_FOR (it, &phis)
        for (uint32_t i = 0; i < (*it)->operand_count; i++) {
            IrValue *phi = *it, *x = ir_resolve(phi->operands[i]);
            l.b = ir_builder_before(phi->blocks[i]->last);
            if (is_mask(phi->type))
                x = legal_mask_for(&l, x, phi->replacement->type);
            feed_phis(&l, phi->replacement, x);
        }
    if (changed)
        legal_fuse(&l, blocks, first_id);
}

static void remove_unreachable(IrFunction *function, const IrDominators *dominators)
{
    IR_FOR_BLOCKS (block, function) {
        if (ir_is_reachable(dominators, block))
            continue;
        for (uint32_t i = 0; i < block->last->block_count; i++)
            ir_move_phi_source(block->last->blocks[i], block, NULL);
        ir_remove_block(block);
    }
}

/* GCC would repeat a plain load for each use, as if that cost nothing. One of a whole cache line
 * costs two cycles unless it is aligned, so it is made an instruction, which GCC cannot repeat. */
static void pin_shared_loads(IrFunction *function, const Target *target)
{
    enum { LEAST_USES = 3 };
    const Instruction *move =
        instruction_find(target, ROLE_MOVE, IR_I64, IR_VOID, MAX_REGISTER_BYTES);
    if (!move)
        return;
    const uint32_t *uses = ir_count_uses(function->module->scratch, function);
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            if (value->op != IR_LOAD || ir_size(value->type) != MAX_REGISTER_BYTES ||
                value->flags & IR_VOLATILE || uses[value->id] < LEAST_USES)
                continue;
            value->op = IR_MACHINE;
            value->machine =
                instruction_name(function->module->arena, (InstructionForm){.row = move});
        }
}

void legalize_function(IrFunction *function, const Target *target)
{
    IrDominators dominators = ir_find_dominators(function->module->scratch, function);
    remove_unreachable(function, &dominators);
    legalize_blocks(&dominators.order, 0, target);
    legal_share_addresses(function);
    legal_schedule(function, target);
    pin_shared_loads(function, target);
}

void legalize_block(IrBlock *block, uint32_t first_id, const Target *target)
{
    legalize_blocks(&(IrBlocks){&block, 1, 1}, first_id, target);
}
