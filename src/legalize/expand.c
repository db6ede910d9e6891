/* Operations that the target has no instruction for, in terms of simpler ones. */
#include "legalize/legalizer.h"

/* `x` as lanes of `element`, two at least. */
static IrValue *regroup(Legalizer *l, IrValue *x, IrType element)
{
    return legal_view(l, sized(element, register_size(x->type)), legal_whole(l, x));
}

static IrValue *on_bits(Legalizer *l, IrOp op, IrValue *x, IrBits constant)
{
    IrValue *bits = legal_view(l, as_ints(x->type), x);
    return legal_view(l, x->type, legal_binary_const(l, op, bits, constant));
}

static IrValue *copy_sign(Legalizer *l, IrValue *x, IrValue *y)
{
    IrBits sign = ir_sign_bit(x->type);
    IrValue *size = legal_view(l, as_ints(x->type), on_bits(l, IR_AND, x, ~sign));
    return legal_view(l, x->type, legal_binary(l, IR_OR, size, on_bits(l, IR_AND, y, sign)));
}

static IrValue *pick(Legalizer *l, IrPredicate predicate, IrValue *x, IrValue *y)
{
    return legal_select(l, legal_compare(l, predicate, x, y), x, y);
}

/* LESSER and GREATER give y when either is a NaN, so only a NaN in y needs mending. */
static IrValue *pick_number(Legalizer *l, IrOp op, IrValue *x, IrValue *y)
{
    IrValue *picked = legal_binary(l, op, x, y);
    return legal_select(l, legal_compare(l, IR_UNORDERED, y, y), x, picked);
}

static IrValue *sign_lanes(Legalizer *l, IrValue *x)
{
    IrValue *negative = legal_compare(l, IR_LT | IR_SIGNED, x, legal_const(l, x->type, 0));
    return legal_cast(l, IR_SEXT, x->type, negative);
}

static IrValue *absolute(Legalizer *l, IrValue *x)
{
    IrValue *sign = sign_lanes(l, x);
    return legal_binary(l, IR_SUB, legal_binary(l, IR_XOR, x, sign), sign);
}

static IrValue *through_wider(Legalizer *l, Operation o, IrOp extend)
{
    IrType wider = ir_int_type(2 * ir_bits(o.type));
    IrValue *x = legal_cast(l, extend, wider, o.x), *y = legal_cast(l, extend, wider, o.y);
    return legal_cast(l, IR_TRUNC, o.type, legal_binary(l, o.op, x, y));
}

/* A logical shift by constants, as one of wider lanes and a mask. NULL unless the neighbours that
 * share such a lane have the same count. */
static IrValue *shift_together(Legalizer *l, Operation o)
{
    unsigned bits = ir_bits(o.type), lanes = ir_lanes(o.type), group = 2;
    while (group * bits < 64 && !legal_has(l, o.op, sized(ir_int_type(group * bits), BLOCK_BYTES)))
        group *= 2;
    if (o.y->op != IR_CONST || o.op == IR_ASHR || group * bits > 32)
        return NULL;
    uint64_t counts[MAX_REGISTER_BYTES] = {0}, kept[MAX_REGISTER_BYTES];
    uint64_t ones = (uint64_t)ir_ones(o.type);
    for (unsigned i = 0; i < lanes; i++) {
        if (o.y->lanes[i] != o.y->lanes[i & -group])
            return NULL;
        unsigned count = counts[i / group] = o.y->lanes[i] % bits;
        kept[i] = o.op == IR_SHL ? ones << count : ones >> count;
    }
    IrValue *x = regroup(l, o.x, ir_int_type(group * bits));
    x = legal_binary(l, o.op, x, ir_const_lanes(l->b.function, x->type, counts));
    return legal_binary(l, IR_AND, legal_view(l, o.type, x),
                        ir_const_lanes(l->b.function, o.type, kept));
}

static IrValue *shift(Legalizer *l, Operation o)
{
    unsigned bits = ir_bits(o.type), count = 0;
    if (!legal_is_one_count(o.y, &count)) {
        unsigned negated = o.op == IR_ASHR ? ROLE_ASHR_NEGATED : ROLE_LSHR_NEGATED;
        if (o.op != IR_SHL && legal_has(l, negated, o.type))
            return legal_binary(l, negated, o.x,
                                legal_binary(l, IR_SUB, legal_const(l, o.type, 0), o.y));
        IrValue *together = shift_together(l, o);
        if (together)
            return together;
        bool wider_can = bits < 32 && legal_has(l, o.op, ir_vector(IR_I32, 4));
        return wider_can ? through_wider(l, o, o.op == IR_ASHR ? IR_SEXT : IR_ZEXT) : NULL;
    }
    if (o.op == IR_ASHR) {
        IrBits sign = ir_sign_bit(o.type) >> count;
        IrValue *moved = legal_binary_const(l, IR_LSHR, o.x, count);
        return legal_binary_const(l, IR_SUB, legal_binary_const(l, IR_XOR, moved, sign), sign);
    }
    if (bits != 8)
        return NULL;
    IrValue *moved = legal_binary_const(l, o.op, regroup(l, o.x, IR_I16), count);
    IrBits kept = o.op == IR_SHL ? 0xffU << count : 0xffU >> count;
    return legal_binary_const(l, IR_AND, legal_view(l, o.type, moved), kept);
}

/* The products of the even and of the odd lanes, each made in lanes twice as wide. */
static IrValue *multiply_even_and_odd(Legalizer *l, Operation o, unsigned op)
{
    unsigned bits = ir_bits(o.type);
    IrValue *x = regroup(l, o.x, ir_int_type(2 * bits)), *y = regroup(l, o.y, x->type);
    IrValue *even = legal_binary_const(l, IR_AND, legal_binary(l, op, x, y), ir_ones(o.type));
    x = legal_binary_const(l, IR_LSHR, x, bits);
    y = legal_binary_const(l, IR_LSHR, y, bits);
    IrValue *odd = legal_binary_const(l, IR_SHL, legal_binary(l, op, x, y), bits);
    return legal_view(l, o.type, legal_binary(l, IR_OR, even, odd));
}

static IrValue *multiply(Legalizer *l, Operation o)
{
    const unsigned low = ROLE_MUL_UNSIGNED_LOW;
    if (!legal_has(l, low, ir_vector(IR_I64, 2)))
        return NULL;
    if (ir_bits(o.type) < 64)
        return multiply_even_and_odd(l, o, ir_bits(o.type) == 8 ? IR_MUL : low);
    IrValue *first = legal_binary(l, low, legal_binary_const(l, IR_LSHR, o.x, 32), o.y);
    IrValue *second = legal_binary(l, low, legal_binary_const(l, IR_LSHR, o.y, 32), o.x);
    IrValue *cross = legal_binary_const(l, IR_SHL, legal_binary(l, IR_ADD, first, second), 32);
    return legal_binary(l, IR_ADD, legal_binary(l, low, o.x, o.y), cross);
}

/* Adds the two fields of `width` bits in each field of twice that. */
static IrValue *add_fields(Legalizer *l, IrValue *x, unsigned width)
{
    IrBits lower = ir_ones(x->type) / (((IrBits)1 << width) + 1);
    IrValue *upper = legal_binary_const(l, IR_LSHR, x, width);
    upper = legal_binary_const(l, IR_AND, upper, lower);
    return legal_binary(l, IR_ADD, legal_binary_const(l, IR_AND, x, lower), upper);
}

static IrValue *count_bits_of_bytes(Legalizer *l, IrValue *x)
{
    IrValue *bytes = regroup(l, x, IR_I8);
    if (legal_has(l, IR_CTPOP, bytes->type))
        return legal_apply(l, (Operation){.op = IR_CTPOP, .type = bytes->type, .x = bytes});
    if (!legal_has(l, ROLE_LOOKUP, bytes->type)) {
        IrValue *words = regroup(l, x, IR_I16);
        return regroup(l, add_fields(l, add_fields(l, add_fields(l, words, 1), 2), 4), IR_I8);
    }
    uint64_t counts[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < COUNT_OF(counts); i++)
        counts[i] = (uint64_t)__builtin_popcount(i % BLOCK_BYTES);
    IrValue *table = ir_const_lanes(l->b.function, bytes->type, counts);
    IrValue *low = legal_binary(l, ROLE_LOOKUP, table, legal_binary_const(l, IR_AND, bytes, 15));
    IrValue *high = legal_binary(l, ROLE_LOOKUP, table, legal_binary_const(l, IR_LSHR, bytes, 4));
    return legal_binary(l, IR_ADD, low, high);
}

static IrValue *count_bits(Legalizer *l, IrValue *x)
{
    IrValue *counts = count_bits_of_bytes(l, x);
    IrType type = sized(x->type, ir_size(counts->type));
    if (ir_bits(type) == 64 && legal_has(l, IR_SAD, type)) {
        IrValue *zeros = legal_const(l, counts->type, 0);
        return legal_apply(l, (Operation){IR_SAD, type, counts, zeros, NULL, 0});
    }
    if (instruction_groups(l->target, IR_UDOT4, true))
        return legal_view(l, x->type, legal_group_sums(l, type, counts, false));
    counts = legal_view(l, type, counts);
    for (unsigned width = 8; width < ir_bits(type); width *= 2)
        counts = add_fields(l, counts, width);
    return legal_view(l, x->type, counts);
}

static IrValue *swap_bytes(Legalizer *l, IrValue *x)
{
    int picks[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_size(x->type); i++)
        picks[i] = (int)(i ^ (ir_bits(x->type) / 8 - 1));
    IrValue *bytes = legal_view(l, sized(IR_I8, ir_size(x->type)), x);
    return legal_view(l, x->type, legal_shuffle(l, bytes, bytes, ir_size(x->type), picks));
}

/* The lower or upper half of a register, with lanes twice as wide; NULL if the target cannot. */
static IrValue *extend_by_zip(Legalizer *l, IrOp op, IrType type, IrValue *x, unsigned role)
{
    IrValue *upper = op == IR_SEXT ? sign_lanes(l, x) : legal_const(l, x->type, 0);
    IrValue *result = LEGAL_TRY(l, role, ir_vector(x->type, 2 * ir_lanes(type)), IR_VOID, x, upper);
    return result ? legal_view(l, type, result) : NULL;
}

IrValue *legal_extend_block(Legalizer *l, Operation o)
{
    IrType next = ir_int_type(2 * ir_bits(o.x->type)), half = sized(next, BLOCK_BYTES);
    if ((o.op != IR_ZEXT && o.op != IR_SEXT) || is_mask(o.x->type) || legal_is_pair(o.x) ||
        ir_size(o.x->type) != BLOCK_BYTES || legal_fits(l, o.type) ||
        instruction_find(l->target, o.op, half, o.x->type, BLOCK_BYTES) ||
        !legal_has(l, ROLE_ZIP_HIGH, o.x->type))
        return NULL;
    IrValue *low = extend_by_zip(l, o.op, half, o.x, ROLE_ZIP_LOW);
    return legal_cast(l, o.op, o.type,
                      legal_pair(l, low, extend_by_zip(l, o.op, half, o.x, ROLE_ZIP_HIGH)));
}

static IrValue *extend(Legalizer *l, Operation o)
{
    IrType next = ir_int_type(2 * ir_bits(o.x->type));
    if (next != ir_element(o.type))
        return legal_cast(l, o.op, o.type, legal_cast(l, o.op, next, o.x));
    return extend_by_zip(l, o.op, o.type, o.x, ROLE_ZIP_LOW);
}

/* Every `ratio`th byte of a block. A saturating pack keeps those that fill their words' signs. */
static IrValue *pack_bytes(Legalizer *l, IrValue *x, unsigned ratio)
{
    for (; ratio > 1; ratio /= 2) {
        x = legal_binary_const(l, IR_SHL, legal_view(l, sized(IR_I16, BLOCK_BYTES), x), 8);
        x = legal_binary_const(l, IR_ASHR, x, 8);
        x = LEGAL_TRY(l, ROLE_PACK, sized(IR_I8, BLOCK_BYTES), IR_I16, x, x);
    }
    return x;
}

static IrValue *truncate_lanes(Legalizer *l, Operation o)
{
    unsigned ratio = ir_bits(o.x->type) / ir_bits(o.type);
    if (ir_bits(o.type) == 8 && ir_size(o.x->type) <= BLOCK_BYTES &&
        !legal_has(l, ROLE_LOOKUP, sized(IR_I8, BLOCK_BYTES)) &&
        instruction_find(l->target, ROLE_PACK, IR_I8, IR_I16, BLOCK_BYTES))
        return legal_view(l, o.type, pack_bytes(l, o.x, ratio));
    int picks[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_lanes(o.type); i++)
        picks[i] = (int)(i * ratio);
    IrValue *narrow = legal_view(l, sized(o.type, ir_size(o.x->type)), o.x);
    return legal_shuffle(l, narrow, narrow, ir_lanes(o.type), picks);
}

/* Each half is laid into the fraction of a power of two, and only their sum rounds. A zero must not
 * come out negative when that rounds downwards. */
static IrValue *doubles_of_quads(Legalizer *l, Operation o)
{
    bool is_signed = o.op == IR_SITOFP;
    IrBits sign = ir_sign_bit(IR_I64), upper = ir_float_bits(IR_F64, 0x1p84);
    IrValue *high = legal_binary_const(l, IR_XOR, legal_binary_const(l, IR_LSHR, o.x, 32),
                                       upper | (is_signed ? sign >> 32 : 0));
    IrValue *low = legal_binary_const(l, IR_OR, legal_binary_const(l, IR_AND, o.x, UINT32_MAX),
                                      ir_float_bits(IR_F64, 0x1p52));
    IrValue *bias =
        ir_const_float(l->b.function, o.type, 0x1p84 + 0x1p52 + (is_signed ? 0x1p63 : 0));
    IrValue *sum =
        legal_binary(l, IR_FADD, legal_binary(l, IR_FSUB, legal_view(l, o.type, high), bias),
                     legal_view(l, o.type, low));
    IrValue *kept =
        is_signed ? legal_binary_const(l, IR_OR, o.x, ~sign) : legal_const(l, o.x->type, ~sign);
    return legal_view(l, o.type, legal_binary(l, IR_AND, legal_view(l, o.x->type, sum), kept));
}

static IrValue *convert(Legalizer *l, Operation o)
{
    if (ir_element(o.type) == IR_F64 && ir_element(o.x->type) == IR_I64)
        return doubles_of_quads(l, o);
    bool to_float = ir_is_float(o.type);
    IrType ints = to_float ? o.x->type : o.type, floats = to_float ? o.type : o.x->type;
    /* A wider integer holds either sign. */
    IrOp op = to_float ? IR_SITOFP : IR_FPTOSI;
    IrType through = ir_bits(ints) < 32 ? IR_I32 : IR_I64;
    bool has_row = instruction_find(l->target, op, to_float ? floats : through,
                                    to_float ? through : floats, BLOCK_BYTES);
    if (ir_bits(ints) == 64 || (through == IR_I64 && !has_row))
        return NULL;
    if (!to_float)
        return legal_cast(l, IR_TRUNC, o.type, legal_cast(l, op, through, o.x));
    IrValue *wider = legal_cast(l, o.op == IR_SITOFP ? IR_SEXT : IR_ZEXT, through, o.x);
    return legal_cast(l, op, o.type, wider);
}

IrValue *legal_expand(Legalizer *l, Operation o)
{
    switch (o.op) {
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        o.x = legal_whole(l, o.x);
        return ir_binary(&l->b, o.op, o.x, legal_whole(l, o.y));
    case ROLE_AND_NOT:
        return legal_binary(l, IR_AND, legal_binary_const(l, IR_XOR, o.x, ~(IrBits)0), o.y);
    case IR_FNEG:
        return on_bits(l, IR_XOR, o.x, ir_sign_bit(o.type));
    case IR_FABS:
        return on_bits(l, IR_AND, o.x, ~ir_sign_bit(o.type));
    case IR_COPYSIGN:
        return copy_sign(l, o.x, o.y);
    case IR_FMIN:
        return pick_number(l, IR_LESSER, o.x, o.y);
    case IR_FMAX:
        return pick_number(l, IR_GREATER, o.x, o.y);
    case IR_LESSER:
    case IR_UMIN:
        return pick(l, IR_LT, o.x, o.y);
    case IR_GREATER:
    case IR_UMAX:
        return pick(l, IR_GT, o.x, o.y);
    case IR_SMIN:
        return pick(l, IR_LT | IR_SIGNED, o.x, o.y);
    case IR_SMAX:
        return pick(l, IR_GT | IR_SIGNED, o.x, o.y);
    case IR_ABS:
        return absolute(l, o.x);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return shift(l, o);
    case IR_MUL:
        return multiply(l, o);
    case IR_CTPOP:
        return count_bits(l, o.x);
    case IR_LOOKUP:
        return LEGAL_TRY(l, ROLE_LOOKUP, o.type, IR_VOID, o.x, o.y);
    case IR_PERMUTE:
        return LEGAL_TRY(l, ROLE_PERMUTE, o.type, IR_VOID, o.y, o.x);
    case IR_BSWAP:
        return swap_bytes(l, o.x);
    case IR_ZEXT:
    case IR_SEXT:
        return extend(l, o);
    case IR_TRUNC:
        return truncate_lanes(l, o);
    case IR_SITOFP:
    case IR_UITOFP:
    case IR_FPTOSI:
    case IR_FPTOUI:
        return convert(l, o);
    case IR_FPEXT:
        if (ir_bits(o.type) != 4 * ir_bits(o.x->type))
            return NULL;
        return legal_cast(l, IR_FPEXT, o.type, legal_cast(l, IR_FPEXT, IR_F32, o.x));
    default:
        return legal_expand_grouped(l, o);
    }
}
