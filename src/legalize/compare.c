/* Comparisons and selects, with mask registers and without. */
#include "legalize/legalizer.h"

enum { OUTCOMES = IR_EQ | IR_NE, FLOAT_OUTCOMES = OUTCOMES | IR_UNORDERED, SSE_PREDICATES = 8 };

/* The immediates of vcmpps and vpcmpd, by predicate. SSE has the first eight of the former. */
static const uint8_t float_codes[FLOAT_OUTCOMES + 1] = {11, 0, 14, 13, 1, 2,  12, 7,
                                                        3,  8, 6,  5,  9, 10, 4,  15};
static const uint8_t int_codes[OUTCOMES + 1] = {3, 0, 6, 5, 1, 2, 4, 7};

IrValue *legal_compare(Legalizer *l, IrPredicate predicate, IrValue *x, IrValue *y)
{
    if (ir_element(x->type) == IR_F16) {
        x = legal_cast(l, IR_FPEXT, IR_F32, x);
        y = legal_cast(l, IR_FPEXT, IR_F32, y);
    }
    IrType type = l->target->mask_registers ? ir_with_element(x->type, IR_I1) : as_ints(x->type);
    IrOp op = ir_is_float(x->type) ? IR_FCMP : IR_ICMP;
    return legal_apply(l, (Operation){op, type, x, y, NULL, predicate});
}

static IrValue *invert(Legalizer *l, IrValue *mask)
{
    return mask ? legal_binary_const(l, IR_XOR, mask, ~(IrBits)0) : NULL;
}

/* For a target with an instruction for each ordered comparison. */
static IrValue *compare_floats_by_role(Legalizer *l, Operation o)
{
    static const unsigned roles[] = {
        [IR_EQ] = ROLE_FLOAT_EQUAL, [IR_GT] = ROLE_FLOAT_GREATER, [IR_GE] = ROLE_FLOAT_AT_LEAST};
    if (o.predicate & IR_UNORDERED)
        return invert(l, legal_compare(l, ir_invert_predicate(IR_FCMP, o.predicate), o.x, o.y));
    if (o.predicate == 0)
        return legal_const(l, o.type, 0);
    if (o.x == o.y && o.predicate & IR_EQ)
        o.predicate = IR_EQ;
    if (!(o.predicate & IR_LT))
        return LEGAL_TRY(l, roles[o.predicate], o.type, o.x->type, o.x, o.y);
    if (!(o.predicate & IR_GT))
        return legal_compare(l, ir_swap_predicate(o.predicate), o.y, o.x);
    IrValue *less = legal_compare(l, IR_LT, o.x, o.y);
    return legal_binary(l, IR_OR, less, legal_compare(l, o.predicate - IR_LT, o.x, o.y));
}

static IrValue *compare_floats(Legalizer *l, Operation o)
{
    if (instruction_find(l->target, ROLE_FLOAT_EQUAL, o.type, o.x->type, BLOCK_BYTES))
        return compare_floats_by_role(l, o);
    bool has_all = target_has(l->target, FEATURE_AVX);
    if (has_all || float_codes[o.predicate] < SSE_PREDICATES)
        return LEGAL_TRY(l, IR_FCMP, o.type, o.x->type, o.x, o.y,
                         legal_immediate(l, float_codes[o.predicate]));
    IrPredicate swapped = ir_swap_predicate(o.predicate);
    if (swapped != o.predicate)
        return legal_compare(l, swapped, o.y, o.x);
    if (o.predicate & IR_UNORDERED)
        return invert(l, legal_compare(l, ir_invert_predicate(IR_FCMP, o.predicate), o.x, o.y));
    if (o.predicate != IR_NE)
        return legal_const(l, o.type, 0);
    IrValue *less = legal_compare(l, IR_LT, o.x, o.y);
    return legal_binary(l, IR_OR, less, legal_compare(l, IR_GT, o.x, o.y));
}

/* NULL unless `o` compares with zero and the target has the test. */
static IrValue *test_bits(Legalizer *l, Operation o)
{
    if (!ir_is_const(o.y, 0) || (o.predicate != IR_EQ && o.predicate != IR_NE))
        return NULL;
    const Instruction *row = legal_row_of(l, o.x);
    bool is_and = row && row->op == IR_AND;
    return LEGAL_TRY(l, o.predicate == IR_EQ ? ROLE_TEST_NONE : ROLE_TEST_ANY, o.type, o.x->type,
                     is_and ? o.x->operands[0] : o.x, is_and ? o.x->operands[1] : o.x);
}

static IrValue *compare_into_mask(Legalizer *l, Operation o)
{
    if (o.x->op == IR_LOAD && o.y->op != IR_LOAD) /* only the second operand can be in memory */
        return legal_compare(l, ir_swap_predicate(o.predicate), o.y, o.x);
    return LEGAL_TRY(l, o.predicate & IR_SIGNED ? IR_ICMP : ROLE_UNSIGNED_COMPARE, o.type,
                     o.x->type, o.x, o.y, legal_immediate(l, int_codes[o.predicate & OUTCOMES]));
}

/* Adding the sign bit flips it too, so a constant or a test of a range has it for nothing. */
static IrValue *flip_sign(Legalizer *l, IrValue *x)
{
    IrBits sign = ir_sign_bit(x->type);
    const Instruction *row = legal_row_of(l, x);
    if (x->op == IR_CONST && ir_is_const(x, x->lanes[0]))
        return legal_const(l, x->type, x->lanes[0] ^ sign);
    if (row && row->op == IR_ADD && row->type == ir_element(x->type) &&
        x->operands[0]->type == x->type && x->operands[1]->type == x->type &&
        x->operands[1]->op == IR_CONST)
        return legal_binary(l, IR_ADD, x->operands[0], flip_sign(l, x->operands[1]));
    return legal_binary_const(l, IR_XOR, x, sign);
}

static IrValue *compare_into_lanes(Legalizer *l, Operation o)
{
    IrPredicate outcomes = o.predicate & OUTCOMES;
    if (outcomes == IR_EQ)
        return LEGAL_TRY(l, ROLE_EQUAL, o.type, IR_VOID, o.x, o.y);
    if (outcomes == IR_LT || outcomes == IR_LE)
        return legal_compare(l, ir_swap_predicate(o.predicate), o.y, o.x);
    static const unsigned roles[][2] = {{ROLE_ABOVE, ROLE_GREATER},
                                        {ROLE_NOT_BELOW, ROLE_AT_LEAST}};
    unsigned role = roles[outcomes == IR_GE][(o.predicate & IR_SIGNED) != 0];
    if ((outcomes == IR_GT || outcomes == IR_GE) && legal_has(l, role, o.type))
        return LEGAL_TRY(l, role, o.type, IR_VOID, o.x, o.y);
    if (outcomes != IR_GT)
        return invert(l, legal_compare(l, ir_invert_predicate(IR_ICMP, o.predicate), o.x, o.y));
    if (!legal_has(l, ROLE_GREATER, o.type))
        return NULL;
    IrValue *x = flip_sign(l, o.x);
    return LEGAL_TRY(l, ROLE_GREATER, o.type, IR_VOID, x, flip_sign(l, o.y));
}

IrValue *legal_compare_registers(Legalizer *l, Operation o)
{
    if (o.op == IR_FCMP)
        return compare_floats(l, o);
    IrValue *tested = test_bits(l, o);
    if (tested)
        return tested;
    return is_mask(o.type) ? compare_into_mask(l, o) : compare_into_lanes(l, o);
}

IrValue *legal_select(Legalizer *l, IrValue *mask, IrValue *then, IrValue *otherwise)
{
    IrType type = as_ints(then->type);
    /* Once the mask has been resized, its inverse would be hidden. */
    IrValue *inverse = is_mask(mask->type) ? NULL : legal_inverse_of(l, mask);
    if (inverse)
        return legal_select(l, legal_view(l, mask->type, inverse), otherwise, then);
    Operation o = {.op = IR_SELECT, .type = type, .x = legal_mask_for(l, mask, type)};
    o.y = legal_view(l, type, then);
    o.z = legal_view(l, type, otherwise);
    return legal_view(l, then->type, legal_apply(l, o));
}

static IrValue *select_by_mask(Legalizer *l, Operation o)
{
    if (!ir_is_const(o.z, 0))
        return LEGAL_TRY(l, IR_SELECT, o.type, IR_I1, o.z, o.y, o.x);
    if (o.x->op == IR_CONST)
        return legal_binary(l, IR_AND, o.y, legal_constant_mask(l, o.x, o.type));
    const Instruction *move =
        instruction_find(l->target, ROLE_MOVE, o.type, IR_VOID, ir_size(o.type));
    return legal_emit(l, (InstructionForm){.row = move, .masking = MASKING_ZERO}, o.type,
                      (IrValue *[]){o.y, o.x, NULL});
}

IrValue *legal_select_registers(Legalizer *l, Operation o)
{
    if (ir_is_const(o.x, 0) || ir_is_const(o.x, ~(IrBits)0))
        return ir_is_const(o.x, 0) ? o.z : o.y;
    if (is_mask(o.x->type))
        return select_by_mask(l, o);
    IrValue *inverse = legal_inverse_of(l, o.x);
    if (inverse)
        return legal_select(l, legal_view(l, o.type, inverse), o.z, o.y);
    if (ir_is_const(o.z, 0))
        return legal_binary(l, IR_AND, o.x, o.y);
    if (ir_is_const(o.y, 0))
        return legal_binary(l, ROLE_AND_NOT, o.x, o.z);
    IrValue *blend = LEGAL_TRY(l, IR_SELECT, o.type, o.type, o.z, o.y, o.x);
    if (blend)
        return blend;
    IrValue *taken = legal_binary(l, IR_AND, o.x, o.y);
    return legal_binary(l, IR_OR, taken, legal_binary(l, ROLE_AND_NOT, o.x, o.z));
}
