/* Grouped operations that the target has no instruction for, as products and sums of pairs. */
#include "legalize/legalizer.h"

static IrType twice_as_wide(IrType type)
{
    return ir_with_element(type, ir_int_type(2 * ir_bits(type)));
}

IrValue *legal_long_product(Legalizer *l, IrValue *x, IrValue *y, bool is_signed)
{
    IrType type = twice_as_wide(x->type);
    unsigned role = is_signed ? ROLE_MUL_SIGNED_LONG : ROLE_MUL_UNSIGNED_LONG;
    if (instruction_find(l->target, role, type, x->type, BLOCK_BYTES))
        return legal_apply(l, (Operation){role, type, x, y, NULL, 0});
    IrOp extend = is_signed ? IR_SEXT : IR_ZEXT;
    x = legal_cast(l, extend, type, x);
    return legal_binary(l, IR_MUL, x, legal_cast(l, extend, type, y));
}

static IrValue *add_neighbours(Legalizer *l, IrValue *x)
{
    unsigned lanes = ir_lanes(x->type) / 2;
    int *picks = ARENA_ARRAY(l->scratch, int, lanes);
    IrValue *parts[2];
    for (unsigned odd = 0; odd < 2; odd++) {
        for (unsigned i = 0; i < lanes; i++)
            picks[i] = (int)(2 * i + odd);
        parts[odd] = legal_shuffle(l, x, x, lanes, picks);
    }
    return legal_binary(l, IR_ADD, parts[0], parts[1]);
}

IrValue *legal_group_sums(Legalizer *l, IrType type, IrValue *x, bool is_signed)
{
    IrOp dot = is_signed ? IR_SDOT4 : IR_UDOT4;
    if (ir_bits(x->type) == 8 && ir_bits(type) >= 32 && instruction_groups(l->target, dot, false))
        x = legal_apply(l, (Operation){dot, sized(IR_I32, ir_size(x->type)), x,
                                       legal_const(l, x->type, 1), NULL, 0});
    while (ir_bits(x->type) < ir_bits(type)) {
        Operation o = {.op = is_signed ? ROLE_ADD_SIGNED_PAIRS : ROLE_ADD_UNSIGNED_PAIRS, .x = x};
        o.type = sized(twice_as_wide(x->type), ir_size(x->type));
        x = legal_apply(l, o);
    }
    return x->type == type ? x : add_neighbours(l, x);
}

static IrValue *add_pairs_by_shifts(Legalizer *l, Operation o)
{
    unsigned bits = ir_bits(o.x->type);
    IrOp down = o.op == ROLE_ADD_SIGNED_PAIRS ? IR_ASHR : IR_LSHR;
    IrValue *x = legal_view(l, o.type, o.x);
    IrValue *even = legal_binary_const(l, down, legal_binary_const(l, IR_SHL, x, bits), bits);
    return legal_binary(l, IR_ADD, even, legal_binary_const(l, down, x, bits));
}

static IrValue *upper_halves(Legalizer *l, const IrValue *constant)
{
    uint64_t lanes[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_lanes(constant->type); i++)
        lanes[i] = constant->lanes[i] >> 32 | (constant->lanes[i] & ~(uint64_t)UINT32_MAX);
    return ir_const_lanes(l->b.function, constant->type, lanes);
}

/* One lane of each pair times the same of the other's; a factor of one only extends it. */
static IrValue *product_of_pairs(Legalizer *l, Operation o, unsigned which)
{
    bool is_signed = o.op == IR_SDOT2;
    IrOp down = is_signed ? IR_ASHR : IR_LSHR;
    IrValue *factors[] = {o.x, o.y};
    if (ir_is_const(o.y, 1) && (!is_signed || (which && legal_has(l, ROLE_ASHR_BY, o.type))))
        return legal_binary_const(l, which ? down : IR_AND, legal_view(l, o.type, o.x),
                                  which ? 32 : UINT32_MAX);
    int odd[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_lanes(o.x->type); i++)
        odd[i] = (int)(i | 1);
    for (unsigned i = 0; which && i < 2; i++)
        factors[i] = factors[i]->op == IR_CONST
                         ? upper_halves(l, legal_view(l, o.type, factors[i]))
                         : legal_shuffle(l, factors[i], factors[i], ir_lanes(o.x->type), odd);
    return LEGAL_TRY(l, is_signed ? ROLE_MUL_SIGNED_LOW : ROLE_MUL_UNSIGNED_LOW, o.type, IR_VOID,
                     factors[0], factors[1]);
}

static IrValue *sum_of_pairs(Legalizer *l, Operation o)
{
    IrValue *even = product_of_pairs(l, o, 0);
    return legal_binary(l, IR_ADD, even, product_of_pairs(l, o, 1));
}

static bool has_only_ones_and_zeros(const IrValue *x)
{
    for (unsigned i = 0; x->op == IR_CONST && i < ir_lanes(x->type); i++)
        if (x->lanes[i] > 1)
            return false;
    return x->op == IR_CONST;
}

static IrValue *dot_product(Legalizer *l, Operation o, bool is_signed)
{
    IrValue *terms = has_only_ones_and_zeros(o.y)
                         ? legal_select(l, o.y, o.x, legal_const(l, o.x->type, 0))
                         : legal_long_product(l, o.x, o.y, is_signed);
    return legal_group_sums(l, o.type, terms, is_signed);
}

/* Of unsigned by signed bytes. The sums are in 32 bits, as many as `o` has lanes. */
static IrValue *mixed_dot_product(Legalizer *l, Operation o)
{
    IrValue *x = legal_cast(l, IR_ZEXT, IR_I16, o.x);
    IrValue *products = legal_binary(l, IR_MUL, x, legal_cast(l, IR_SEXT, IR_I16, o.y));
    return legal_group_sums(l, ir_with_element(o.type, IR_I32), products, true);
}

static IrValue *saturate_to_words(Legalizer *l, IrValue *x)
{
    x = legal_binary_const(l, IR_SMAX, x, (uint32_t)INT16_MIN);
    return legal_cast(l, IR_TRUNC, IR_I16, legal_binary_const(l, IR_SMIN, x, INT16_MAX));
}

static IrValue *distances(Legalizer *l, IrValue *x, IrValue *y)
{
    if (ir_is_const(y, 0))
        return x;
    IrValue *greater = legal_binary(l, IR_UMAX, x, y);
    return legal_binary(l, IR_SUB, greater, legal_binary(l, IR_UMIN, x, y));
}

IrValue *legal_expand_grouped(Legalizer *l, Operation o)
{
    switch (o.op) {
    case ROLE_ADD_SIGNED_PAIRS:
    case ROLE_ADD_UNSIGNED_PAIRS:
        return add_pairs_by_shifts(l, o);
    case IR_SAD:
        return legal_group_sums(l, o.type, distances(l, o.x, o.y), false);
    case IR_DOT2_BYTES:
        return saturate_to_words(l, mixed_dot_product(l, o));
    case IR_DOT4:
        return mixed_dot_product(l, o);
    case IR_DOT2:
    case IR_SDOT4:
    case IR_UDOT4:
        return dot_product(l, o, o.op != IR_UDOT4);
    case IR_SDOT2:
    case IR_UDOT2:
        return instruction_groups(l->target, o.op, false) ? sum_of_pairs(l, o)
                                                          : dot_product(l, o, o.op == IR_SDOT2);
    default:
        return NULL;
    }
}
