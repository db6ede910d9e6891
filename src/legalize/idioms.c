/* Runs of plain IR that one instruction does, found before their parts are legalised.
 *
 * C computes in wide lanes what an instruction does in narrow ones, without overflow:
 *
 *     (zext a + zext b + 1) >> 1            ->  zext pavg(a, b)
 *     (sext a * sext b) >> 16               ->  sext pmulhw(a, b)
 *     trunc (sext a * sext b) >> 11         ->  pmulhw(a, b) << 5 + pmullw(a, b) >> 11
 *     smin(smax(sext a + sext b, lo), hi)   ->  sext padds(a, b)
 *     trunc smin(smax(x, lo), hi)           ->  packss(x)
 *
 * The wide lanes hold the exact sum or product, being at least twice as wide, so both sides are the
 * same number. The parts are legalised too, and are dropped if nothing else uses them. */
#include "legalize/legalizer.h"

enum { MOST_TERMS = 2, MOST_BOUNDS = 2 };

/* A kind of narrow lane, and how many low bits of the wide result are used. */
typedef struct {
    IrType type;
    bool is_signed;
    unsigned used_bits;
} Narrow;

bool legal_is_extension(const IrValue *x, unsigned bits, bool is_signed)
{
    if (x->op == IR_CONST) {
        for (unsigned i = 0; i < ir_lanes(x->type); i++)
            if (((x->lanes[i] + ((uint64_t)is_signed << (bits - 1))) & ir_ones(x->type)) >> bits)
                return false;
        return true;
    }
    unsigned from = x->operand_count ? ir_bits(x->operands[0]->type) : 0;
    return from > 1 && ((x->op == (is_signed ? IR_SEXT : IR_ZEXT) && from <= bits) ||
                        (x->op == IR_ZEXT && from < bits));
}

bool legal_has_clear_top(const IrValue *x, unsigned bits)
{
    unsigned count = 0;
    if (x->op == IR_LSHR)
        return legal_is_one_count(x->operands[1], &count) && count + bits >= ir_bits(x->type);
    return legal_is_extension(x->op == IR_AND ? x->operands[1] : x, bits, false);
}

IrValue *legal_unextended(Legalizer *l, const IrValue *x, IrType element)
{
    IrType type = ir_with_element(x->type, element);
    return x->op == IR_CONST ? ir_const_lanes(l->b.function, type, x->lanes)
                             : legal_cast(l, x->op, type, ir_resolve(x->operands[0]));
}

static bool has_row(const Legalizer *l, unsigned role, IrType type)
{
    return instruction_find(l->target, role, type, IR_VOID, BLOCK_BYTES);
}

static bool is_uniform(const IrValue *x)
{
    return x->op == IR_CONST && ir_is_const(x, x->lanes[0]);
}

/* The instruction for `role` on the narrow forms of `operands`, or NULL. */
static IrValue *on_narrow(Legalizer *l, unsigned role, Narrow n, IrValue *const *operands)
{
    if (!legal_is_extension(operands[0], ir_bits(n.type), n.is_signed) ||
        !legal_is_extension(operands[1], ir_bits(n.type), n.is_signed) || !has_row(l, role, n.type))
        return NULL;
    IrValue *x = legal_unextended(l, operands[0], n.type);
    return legal_binary(l, role, x, legal_unextended(l, operands[1], n.type));
}

typedef struct {
    IrValue *terms[MOST_TERMS];
    unsigned count; /* more than there is room for, if the sum is longer */
    uint64_t bias;
} Sum;

static void add_terms(Sum *sum, IrValue *x, unsigned depth)
{
    if (x->op == IR_ADD && depth < MOST_TERMS) {
        add_terms(sum, x->operands[0], depth + 1);
        add_terms(sum, x->operands[1], depth + 1);
    } else if (is_uniform(x)) {
        sum->bias += x->lanes[0];
    } else if (sum->count++ < MOST_TERMS) {
        sum->terms[sum->count - 1] = x;
    }
}

static IrValue *high_product(Legalizer *l, Narrow n, IrValue *const *factors)
{
    return on_narrow(l, n.is_signed ? ROLE_MUL_SIGNED_HIGH : ROLE_MUL_UNSIGNED_HIGH, n, factors);
}

/* A lane's worth of a product, from bit `count` on. An average with 0 rounds without overflow. */
static IrValue *middle_product(Legalizer *l, Narrow n, IrValue *const *factors, unsigned count,
                               bool rounds)
{
    IrValue *high = high_product(l, n, factors);
    if (!high)
        return NULL;
    IrValue *low = legal_binary_const(l, IR_LSHR, on_narrow(l, IR_MUL, n, factors), count - rounds);
    low = rounds ? legal_binary_const(l, ROLE_UNSIGNED_AVERAGE, low, 0) : low;
    return legal_binary(l, IR_ADD, legal_binary_const(l, IR_SHL, high, ir_bits(n.type) - count),
                        low);
}

static IrValue *narrow_shift(Legalizer *l, const IrValue *shift, Narrow n)
{
    static const unsigned averages[][2] = {{ROLE_UNSIGNED_HALF_SUM, ROLE_SIGNED_HALF_SUM},
                                           {ROLE_UNSIGNED_AVERAGE, ROLE_SIGNED_AVERAGE}};
    unsigned count = 0, bits = ir_bits(n.type), wide = ir_bits(shift->type);
    if (!legal_is_one_count(shift->operands[1], &count))
        return NULL;
    Sum sum = {0};
    add_terms(&sum, shift->operands[0], 0);
    /* Whether the bits that are shifted in are those of the exact result, or are not used. */
    bool fills_rightly = (shift->op == IR_ASHR) == n.is_signed || n.used_bits + count <= wide;
    if (sum.count == 2 && count == 1 && sum.bias <= 1 && (fills_rightly || !n.is_signed))
        return on_narrow(l, averages[sum.bias][n.is_signed], n, sum.terms);
    if (sum.count != 1 || sum.terms[0]->op != IR_MUL || !fills_rightly)
        return NULL;
    IrValue *const *factors = sum.terms[0]->operands;
    /* The square of the least number does not fit, and wraps as a truncation does. */
    bool is_middle = count > 0 && count < bits && n.used_bits <= bits;
    bool rounds = is_middle && sum.bias == (uint64_t)1 << (count - 1);
    if (n.is_signed && count == bits - 1 && rounds)
        return on_narrow(l, ROLE_MUL_ROUNDED, n, factors);
    if (is_middle && (rounds || !sum.bias))
        return middle_product(l, n, factors, count, rounds);
    if (sum.bias || count < bits || count >= 2 * bits)
        return NULL;
    IrValue *high = high_product(l, n, factors);
    return high ? legal_binary_const(l, n.is_signed ? IR_ASHR : IR_LSHR, high, count - bits) : NULL;
}

typedef struct {
    IrSigned least, most;
} Bounds;

static Bounds bounds_of_type(IrType type, bool is_signed)
{
    IrSigned least = is_signed ? -(IrSigned)ir_sign_bit(type) : 0;
    return (Bounds){least, least + (IrSigned)ir_ones(type)};
}

static bool is_bound(const IrValue *x)
{
    return (x->op == IR_SMIN || x->op == IR_SMAX || x->op == IR_UMIN) && is_uniform(x->operands[1]);
}

static const IrValue *without_bounds(const IrValue *x)
{
    for (unsigned i = 0; i < MOST_BOUNDS && is_bound(x); i++)
        x = x->operands[0];
    return x;
}

/* From the signed bounds of `core` to those of `x`, which is then `core` clamped to them. */
static bool apply_bounds(const IrValue *x, const IrValue *core, Bounds *bounds)
{
    if (x == core)
        return true;
    IrSigned limit = ir_sign_extend(x->type, x->operands[1]->lanes[0]);
    if (!apply_bounds(x->operands[0], core, bounds) ||
        (x->op == IR_UMIN && (bounds->least < 0 || limit < 0)))
        return false;
    bounds->least = (bounds->least < limit) == (x->op == IR_SMAX) ? limit : bounds->least;
    bounds->most = (bounds->most < limit) == (x->op == IR_SMAX) ? limit : bounds->most;
    return true;
}

/* Signed lanes saturated to `type`, which has half their width. */
static IrValue *pack(Legalizer *l, IrType type, IrValue *x, bool is_signed)
{
    unsigned role = is_signed ? ROLE_PACK_SIGNED : ROLE_PACK_UNSIGNED;
    if (!has_row(l, role, type))
        return legal_apply(l,
                           (Operation){.op = is_signed ? ROLE_NARROW_SIGNED : ROLE_NARROW_UNSIGNED,
                                       .type = type,
                                       .x = x});
    if (ir_size(type) < BLOCK_BYTES) {
        x = legal_whole(l, x);
        return legal_view(l, type, LEGAL_TRY(l, role, sized(type, BLOCK_BYTES), IR_VOID, x, x));
    }
    IrValue *low = legal_half(l, x, 0), *high = legal_half(l, x, 1);
    if (!legal_fits(l, type)) {
        IrType half = ir_vector(type, ir_lanes(type) / 2);
        low = pack(l, half, low, is_signed);
        return legal_pair(l, low, pack(l, half, high, is_signed));
    }
    return legal_order_packed(l, type, LEGAL_TRY(l, role, type, IR_VOID, low, high));
}

/* Signed lanes saturated to `element`, a step at a time; or NULL. */
static IrValue *saturate(Legalizer *l, IrValue *x, IrType element, bool is_signed)
{
    if (ir_element(x->type) == element)
        return x;
    IrType wider = ir_int_type(2 * ir_bits(element));
    if (!has_row(l, is_signed ? ROLE_PACK_SIGNED : ROLE_PACK_UNSIGNED, element) &&
        !instruction_find(l->target, is_signed ? ROLE_NARROW_SIGNED : ROLE_NARROW_UNSIGNED, element,
                          wider, BLOCK_BYTES))
        return NULL;
    x = saturate(l, x, wider, true);
    return x ? pack(l, ir_with_element(x->type, element), x, is_signed) : NULL;
}

static bool lie_within(Bounds inner, Bounds outer)
{
    return inner.least >= outer.least && inner.most <= outer.most;
}

/* The product of two signed fractions, saturated; or NULL. Only the square of -1 is too large, and
 * its low half is 0. */
static IrValue *fraction_product(Legalizer *l, const IrValue *shift, Narrow n)
{
    unsigned count = 0;
    if (shift->op != IR_ASHR || shift->operands[0]->op != IR_MUL || !n.is_signed ||
        !legal_is_one_count(shift->operands[1], &count) || count != ir_bits(n.type) - 1)
        return NULL;
    IrValue *const *factors = shift->operands[0]->operands;
    IrValue *high = high_product(l, n, factors);
    if (!high)
        return NULL;
    IrValue *low = legal_binary_const(l, IR_LSHR, on_narrow(l, IR_MUL, n, factors), count);
    return legal_binary(l, IR_OR, legal_binary(l, ROLE_ADD_SIGNED_SATURATED, high, high), low);
}

static IrValue *narrow_clamp(Legalizer *l, const IrValue *clamp, Narrow n)
{
    static const unsigned roles[][2] = {{ROLE_ADD_UNSIGNED_SATURATED, ROLE_ADD_SIGNED_SATURATED},
                                        {ROLE_SUB_UNSIGNED_SATURATED, ROLE_SUB_SIGNED_SATURATED}};
    const IrValue *core = without_bounds(clamp);
    Bounds lane = bounds_of_type(n.type, n.is_signed);
    Bounds bounds = core->op == IR_ADD ? (Bounds){2 * lane.least, 2 * lane.most}
                                       : (Bounds){lane.least - lane.most, lane.most - lane.least};
    IrValue *x = NULL;
    if ((core->op == IR_ADD || core->op == IR_SUB) && apply_bounds(clamp, core, &bounds) &&
        lie_within(bounds, lane))
        x = on_narrow(l, roles[core->op == IR_SUB][n.is_signed], n, core->operands);
    if (core->op == IR_ASHR) {
        bounds = (Bounds){lane.least, lane.most + 1};
        if (apply_bounds(clamp, core, &bounds) && lie_within(bounds, lane))
            x = fraction_product(l, core, n);
    }
    if (!x && n.used_bits == ir_bits(n.type)) {
        bounds = bounds_of_type(core->type, true);
        if (apply_bounds(clamp, core, &bounds) && lie_within(bounds, lane))
            x = saturate(l, ir_resolve((IrValue *)core), n.type, n.is_signed);
    }
    if (x && bounds.least > lane.least)
        x = legal_binary_const(l, n.is_signed ? IR_SMAX : IR_UMAX, x, (IrBits)bounds.least);
    if (x && bounds.most < lane.most)
        x = legal_binary_const(l, n.is_signed ? IR_SMIN : IR_UMIN, x, (IrBits)bounds.most);
    return x;
}

/* `wide`, computed in narrower lanes and then resized to `type`; or NULL. */
static IrValue *in_narrow_lanes(Legalizer *l, const IrValue *wide, IrType type)
{
    bool shifts = wide->op == IR_LSHR || wide->op == IR_ASHR;
    for (unsigned bits = 8; bits < ir_bits(wide->type) && (shifts || is_bound(wide)); bits *= 2)
        for (int is_signed = 0; is_signed < 2; is_signed++) {
            Narrow n = {ir_int_type(bits), is_signed, ir_bits(type)};
            IrValue *x = shifts ? narrow_shift(l, wide, n) : narrow_clamp(l, wide, n);
            IrOp resize = bits > ir_bits(type) ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT;
            if (x)
                return legal_cast(l, resize, type, x);
        }
    return NULL;
}

static bool is_negation(const IrValue *x, const IrValue *of)
{
    return x->op == IR_SUB && ir_is_const(x->operands[0], 0) && x->operands[1] == of;
}

/* `c < 0 ? -x : x`. The instruction clears a lane where c is 0, so c gets a low bit. */
static IrValue *signed_by_other(Legalizer *l, const IrValue *select)
{
    const IrValue *test = select->operands[0];
    if (test->op != IR_ICMP || test->operands[0]->type != select->type ||
        test->predicate != (IR_LT | IR_SIGNED) || !ir_is_const(test->operands[1], 0) ||
        !is_negation(select->operands[1], select->operands[2]) || l->target->mask_registers ||
        !has_row(l, ROLE_APPLY_SIGN, select->type))
        return NULL;
    IrValue *sign = legal_binary_const(l, IR_OR, ir_resolve(test->operands[0]), 1);
    return legal_binary(l, ROLE_APPLY_SIGN, ir_resolve(select->operands[2]), sign);
}

static IrValue *negated_fma(Legalizer *l, const IrValue *fma)
{
    static const unsigned roles[][2] = {{IR_FMA, ROLE_FMA_LESS},
                                        {ROLE_FMA_NEGATED, ROLE_FMA_NEGATED_LESS}};
    IrValue *plain[3];
    bool negates[3];
    for (unsigned i = 0; i < 3; i++) {
        negates[i] = fma->operands[i]->op == IR_FNEG;
        plain[i] = ir_resolve(negates[i] ? fma->operands[i]->operands[0] : fma->operands[i]);
    }
    unsigned role = roles[negates[0] != negates[1]][negates[2]];
    if (role == IR_FMA || !has_row(l, role, fma->type))
        return NULL;
    return legal_apply(l, (Operation){role, fma->type, plain[2], plain[0], plain[1], 0});
}

/* 32 bits from the middle of each 64-bit product. The even and the odd lanes are multiplied where
 * they stand, and each result is shifted into its own place. */
static IrValue *fixed_point_product(Legalizer *l, const IrValue *cut)
{
    const IrValue *shift = cut->operands[0];
    unsigned count = 0;
    if ((shift->op != IR_ASHR && shift->op != IR_LSHR) || ir_element(shift->type) != IR_I64 ||
        ir_element(cut->type) != IR_I32 || ir_size(cut->type) < BLOCK_BYTES ||
        !legal_is_one_count(shift->operands[1], &count) || count > 32)
        return NULL;
    Sum sum = {0};
    add_terms(&sum, shift->operands[0], 0);
    if (sum.count != 1 || sum.terms[0]->op != IR_MUL)
        return NULL;
    IrValue *const *factors = sum.terms[0]->operands;
    bool is_signed =
        legal_is_extension(factors[0], 32, true) && legal_is_extension(factors[1], 32, true);
    unsigned role = is_signed ? ROLE_MUL_SIGNED_LOW : ROLE_MUL_UNSIGNED_LOW;
    if (!legal_is_extension(factors[0], 32, is_signed) ||
        !legal_is_extension(factors[1], 32, is_signed) || !has_row(l, role, IR_I64))
        return NULL;
    IrType pairs = sized(IR_I64, ir_size(cut->type));
    IrValue *x = legal_view(l, pairs, legal_unextended(l, factors[0], IR_I32));
    IrValue *y = legal_view(l, pairs, legal_unextended(l, factors[1], IR_I32)), *results[2];
    for (unsigned odd = 0; odd < 2; odd++) {
        IrValue *product = legal_binary(l, role, legal_binary_const(l, IR_LSHR, x, 32 * odd),
                                        legal_binary_const(l, IR_LSHR, y, 32 * odd));
        product = sum.bias ? legal_binary_const(l, IR_ADD, product, sum.bias) : product;
        product = legal_binary_const(l, odd ? IR_SHL : IR_LSHR, product, odd ? 32 - count : count);
        results[odd] = legal_view(l, cut->type, product);
    }
    unsigned lanes = ir_lanes(cut->type);
    int *picks = ARENA_ARRAY(l->scratch, int, lanes);
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = (int)(i + i % 2 * lanes);
    return legal_shuffle(l, results[0], results[1], lanes, picks);
}

/* Not every width has an arithmetic shift, and a truncation may drop all that it fills in. */
static IrValue *without_sign_fill(Legalizer *l, const IrValue *cut)
{
    const IrValue *shift = cut->operands[0];
    unsigned count = 0;
    if (shift->op != IR_ASHR || !legal_is_one_count(shift->operands[1], &count) ||
        count + ir_bits(cut->type) > ir_bits(shift->type) || has_row(l, ROLE_ASHR_BY, shift->type))
        return NULL;
    return legal_cast(l, IR_TRUNC, cut->type,
                      legal_binary_const(l, IR_LSHR, ir_resolve(shift->operands[0]), count));
}

/* The extension of a shuffle whose lanes stay in their blocks is one look-up, with zeros between.
 * Every other lane needs only shifts. NULL for any other. */
static IrValue *extended_picks(Legalizer *l, const IrValue *value)
{
    const IrValue *shuffle = value->operands[0];
    IrType type = value->type;
    if (shuffle->op != IR_SHUFFLE || is_mask(shuffle->type) ||
        shuffle->operands[1]->op != IR_UNDEF || !legal_fits(l, type) || ir_size(type) < BLOCK_BYTES)
        return NULL;
    IrValue *x = ir_resolve(shuffle->operands[0]);
    unsigned size = ir_size(ir_element(x->type)), wide = ir_size(ir_element(type)),
             have = ir_size(x->type);
    const int *picks = shuffle->picks;
    bool is_strided = have == ir_size(type) && picks[0] >= 0, stays = value->op == IR_ZEXT,
         is_run = true;
    uint64_t table[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_size(type); i++) {
        int pick = picks[i / wide] < (int)ir_lanes(x->type) ? picks[i / wide] : -1;
        unsigned from = (unsigned)pick * size + i % wide;
        is_strided &= pick == picks[0] + (int)(i / wide * wide / size);
        is_run &= pick == picks[0] + (int)(i / wide);
        table[i] = pick < 0 || i % wide >= size ? LOOKUP_CLEARS : from % BLOCK_BYTES;
        stays &= table[i] == LOOKUP_CLEARS || have <= BLOCK_BYTES ||
                 from / BLOCK_BYTES == i / BLOCK_BYTES;
    }
    if (is_strided && (value->op == IR_ZEXT || has_row(l, ROLE_ASHR_BY, type))) {
        unsigned below = 8 * size * (unsigned)picks[0], above = 8 * (wide - size) - below;
        x = legal_view(l, type, x);
        if (value->op == IR_SEXT)
            return legal_binary_const(l, IR_ASHR, legal_binary_const(l, IR_SHL, x, above),
                                      above + below);
        if (!above || !below)
            return legal_binary_const(l, above ? IR_AND : IR_LSHR, x,
                                      above ? ir_ones(shuffle->type) : below);
    }
    IrType bytes = sized(IR_I8, ir_size(type));
    if (!stays || is_run || have > ir_size(type) || !legal_has(l, ROLE_LOOKUP, bytes))
        return NULL;
    if (have <= BLOCK_BYTES && ir_size(type) > BLOCK_BYTES)
        x = legal_copies(l, sized(x->type, ir_size(type)), x);
    return x ? legal_view(l, type,
                          legal_binary(l, ROLE_LOOKUP, legal_view(l, bytes, x),
                                       ir_const_lanes(l->b.function, bytes, table)))
             : NULL;
}

/* x << c | x >> (bits - c). By whole bytes that is a shuffle. Else the parts have no bit in common,
 * and may be added instead, which NEON does as it shifts. */
static IrValue *rotation(Legalizer *l, const IrValue *value)
{
    unsigned side = value->operands[1]->op == IR_SHL, count = 0, rest = 0;
    IrValue *left = value->operands[side], *right = value->operands[!side];
    if (left->op != IR_SHL || right->op != IR_LSHR || left->operands[0] != right->operands[0] ||
        !legal_is_one_count(left->operands[1], &count) ||
        !legal_is_one_count(right->operands[1], &rest) || count + rest != ir_bits(value->type) ||
        !legal_fits(l, value->type))
        return NULL;
    IrValue *x = ir_resolve(left->operands[0]);
    if (legal_has(l, ROLE_ROTATE_BY, value->type))
        return LEGAL_TRY(l, ROLE_ROTATE_BY, value->type, IR_VOID, x, legal_immediate(l, count));
    if (count % 8 || !has_row(l, ROLE_LOOKUP, IR_I8))
        return legal_binary(l, IR_ADD, ir_resolve(left), ir_resolve(right));
    IrType bytes = sized(IR_I8, ir_size(value->type));
    unsigned size = ir_bits(value->type) / 8;
    int picks[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_lanes(bytes); i++)
        picks[i] = (int)(i - i % size + (i + rest / 8) % size);
    x = legal_view(l, bytes, x);
    return legal_view(l, value->type, legal_shuffle(l, x, x, ir_lanes(bytes), picks));
}

IrValue *legal_idiom(Legalizer *l, const IrValue *value)
{
    if (!ir_is_vector(value->type) || is_mask(value->type))
        return NULL;
    switch (value->op) {
    case IR_SELECT:
        return signed_by_other(l, value);
    case IR_OR:
        return rotation(l, value);
    case IR_FMA:
        return negated_fma(l, value);
    case IR_ZEXT:
    case IR_SEXT:
        return extended_picks(l, value);
    case IR_TRUNC: {
        IrValue *narrow = in_narrow_lanes(l, value->operands[0], value->type);
        narrow = narrow ? narrow : fixed_point_product(l, value);
        return narrow ? narrow : without_sign_fill(l, value);
    }
    default:
        return in_narrow_lanes(l, value, value->type);
    }
}
