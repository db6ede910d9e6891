/* Puts ctpop or ctlz in place of loops that take the bits out of a number:
 *
 *     while (x) { x &= x - 1; c++; }
 *     while (x) { c += x & 1; x >>= 1; }
 *     while (x >= 128) { x >>= 7; c++; }
 *
 * One that would shift a negative number for ever is taken to end, as C allows. */
#include "analysis/loops.h"
#include "opt/edit.h"
#include "opt/opt.h"

enum { MOST_INSTRUCTIONS = 16, RECIPROCAL_ONE = 1 << 16 };

/* A loop of one block that takes the bits out of `x` until there are none, or few. */
typedef struct {
    const Loop *loop;
    IrValue *x, *rest;
    unsigned shift;  /* 0 if it clears the lowest */
    unsigned spared; /* the low bits of `rest` that do not keep the loop going */
    bool is_signed;  /* a negative number ends it */
} Drain;

/* The phi of `body` that `value` is, shifted right by `*by` more bits; else NULL. All the shifts
 * must be `*op`, which the first one sets if it is IR_PHI. */
static IrValue *unshifted(const IrBlock *body, IrValue *value, IrOp *op, unsigned *by)
{
    while (value->op != IR_PHI) {
        const IrValue *shift = value->op == IR_TRUNC ? value->operands[0] : value;
        *op = *op == IR_PHI ? shift->op : *op;
        if (shift->block != body || shift->op != *op || (*op != IR_ASHR && *op != IR_LSHR) ||
            shift->operands[1]->op != IR_CONST || shift->operands[1]->bits >= ir_bits(value->type))
            return NULL;
        IrValue *source = shift->operands[0];
        if (shift != value && source->op == (shift->op == IR_ASHR ? IR_SEXT : IR_ZEXT))
            source = source->operands[0];
        if (source->type != value->type)
            return NULL;
        *by += (unsigned)shift->operands[1]->bits;
        value = source;
    }
    return value->block == body ? value : NULL;
}

static bool clears_lowest(const IrValue *rest, const IrValue *x)
{
    for (unsigned side = 0; rest->op == IR_AND && side < 2; side++)
        if (rest->operands[side] == x &&
            edit_without(rest->operands[!side], IR_ADD, ~(IrBits)0) == x)
            return true;
    return false;
}

static bool find_drain(Drain *d)
{
    IrBlock *body = d->loop->header;
    const IrValue *test = body->last->op == IR_CONDBR ? body->last->operands[0] : NULL;
    if (!test || test->op != IR_ICMP || test->operands[1]->op != IR_CONST ||
        !ir_is_int(test->operands[0]->type) || ir_bits(test->operands[0]->type) > 64)
        return false;
    IrPredicate goes_on = body->last->blocks[0] == body
                              ? test->predicate
                              : ir_invert_predicate(IR_ICMP, test->predicate);
    IrValue *tested = test->operands[0];
    d->is_signed = goes_on & IR_SIGNED;
    IrPredicate order = goes_on & ~IR_SIGNED;
    IrBits least = test->operands[1]->bits + (order != IR_GE);
    if (!is_power_of_two(least) || least >= ir_sign_bit(tested->type) ||
        (order != IR_GT && order != IR_GE && (order != IR_NE || least != 1)))
        return false;
    unsigned lowest = log2_of(least); /* the lowest bit of `x` that keeps the loop going */
    IrOp op = d->is_signed ? IR_ASHR : IR_PHI;
    d->x = unshifted(body, tested, &op, &lowest);
    if (!d->x) {
        IR_FOR_PHIS (phi, body)
            d->x = ir_phi_value(phi, body) == tested ? phi : d->x;
        d->rest = tested;
        return d->x && least == 1 && !d->is_signed && clears_lowest(tested, d->x);
    }
    d->rest = ir_phi_value(d->x, body);
    if (unshifted(body, d->rest, &op, &d->shift) != d->x || d->shift == 0)
        return false;
    d->spared = lowest - d->shift;
    return lowest >= d->shift && d->spared < ir_bits(tested->type);
}

/* Whether `term` is 1 in just the turns that shift out a set bit. */
static bool is_lowest_bit(const Drain *d, const IrValue *term)
{
    const IrValue *low = edit_without(edit_without_resize(term), IR_AND, 1);
    return d->shift == 1 && !d->spared && !d->is_signed && low && edit_without_resize(low) == d->x;
}

/* What a phi takes in in each turn, if that is an invariant or the lowest bit; else NULL. */
static IrValue *term_of(const Drain *d, const IrValue *phi)
{
    const IrValue *next = ir_phi_value(phi, phi->block);
    for (unsigned side = 0; next->op == IR_ADD && side < 2; side++) {
        IrValue *term = next->operands[!side];
        if (next->operands[side] == phi && term->type != IR_I1 && !ir_is_vector(term->type) &&
            (loop_is_invariant(d->loop, term) || is_lowest_bit(d, term)))
            return term;
    }
    return NULL;
}

/* Whether the value that `value` ends with can be worked out. */
static bool is_foreseen(const Drain *d, const IrValue *value)
{
    IrBlock *body = d->loop->header;
    IR_FOR_PHIS (phi, body) {
        const IrValue *term = term_of(d, phi);
        if (term && value == (is_lowest_bit(d, term) ? ir_phi_value(phi, body) : phi))
            return true;
    }
    if (value->block != body || value->op == IR_PHI)
        return value->block != body || (value == d->x && d->shift);
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_foreseen(d, value->operands[i]))
            return false;
    return true;
}

/* Whether the loop has no effect, and only such values are used after it. */
static bool only_counts(const Drain *d, const uint32_t *uses)
{
    IrBlock *body = d->loop->header;
    IR_FOR_VALUES (value, body)
        if ((value->op != IR_PHI && value != body->last && !edit_is_movable(value)) ||
            (edit_uses_in(value, body) != uses[value->id] && !is_foreseen(d, value)))
            return false;
    return true;
}

/* The branch that keeps a 0 from the loop, or NULL. */
static IrValue *guard_of(const Drain *d, const IrValue *x)
{
    const IrBlock *preheader = d->loop->preheader;
    IrValue *branch = preheader->preds.count == 1 ? preheader->preds.items[0]->last : NULL;
    const IrValue *test = branch && branch->op == IR_CONDBR ? branch->operands[0] : NULL;
    if (!test || test->op != IR_ICMP || test->operands[0] != x ||
        !ir_is_const(test->operands[1], 0))
        return NULL;
    IrPredicate enters = branch->blocks[0] == preheader
                             ? test->predicate
                             : ir_invert_predicate(IR_ICMP, test->predicate);
    return enters == IR_NE || enters == IR_GT ? branch : NULL;
}

/* How often the loop goes round again, in the type of `x`. */
static IrValue *count_repeats(IrBuilder *b, const Drain *d, IrValue *x)
{
    if (!d->shift) {
        IrValue *count = ir_unary(b, IR_CTPOP, x);
        count = guard_of(d, x) ? count : ir_binary_const(b, IR_UMAX, count, 1);
        return ir_binary_const(b, IR_SUB, count, 1);
    }
    IrValue *high = ir_binary_const(
        b, IR_LSHR, d->is_signed ? ir_binary_const(b, IR_SMAX, x, 0) : x, d->spared);
    IrValue *zeros = ir_unary(b, IR_CTLZ, ir_binary_const(b, IR_OR, high, 1));
    IrValue *top =
        ir_binary(b, IR_SUB, ir_const(b->function, x->type, ir_bits(x->type) - 1), zeros);
    if (d->shift == 1)
        return top;
    /* This is exact for any position of a bit, and needs no wide product. */
    IrValue *scaled = ir_binary_const(b, IR_MUL, ir_resize(b, IR_I32, top, false),
                                      (RECIPROCAL_ONE + d->shift - 1) / d->shift);
    return ir_resize(b, x->type, ir_binary_const(b, IR_UDIV, scaled, RECIPROCAL_ONE), false);
}

/* The loop is left to run once, from the values of its last turn. */
static void replace_drain(const Drain *d)
{
    IrBlock *body = d->loop->header, *preheader = d->loop->preheader;
    IrBuilder b = ir_builder_before(preheader->last);
    IrValue *x = ir_phi_value(d->x, preheader), *repeats = count_repeats(&b, d, x);
    IR_FOR_PHIS (phi, body) {
        IrValue *term = term_of(d, phi), *start = ir_phi_value(phi, preheader);
        if (term && is_lowest_bit(d, term)) {
            IrValue *count = ir_resize(&b, phi->type, ir_unary(&b, IR_CTPOP, x), false);
            ir_replace(ir_phi_value(phi, body), ir_binary(&b, IR_ADD, start, count));
        } else if (term) {
            IrValue *all = ir_binary(&b, IR_MUL, ir_resize(&b, phi->type, repeats, false), term);
            ir_replace(phi, ir_binary(&b, IR_ADD, start, all));
        }
    }
    ir_replace(d->x, ir_binary(&b, IR_LSHR, x, ir_binary_const(&b, IR_MUL, repeats, d->shift)));
    body->last->operands[0] = ir_const(b.function, IR_I1, body->last->blocks[0] != body);
}

bool opt_count_bits(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    const Loops *loops = loop_find(scratch, function);
    const uint32_t *uses = NULL;
    VEC(Drain) drains = {0};
    VEC_FOR (loop, &loops->all) {
        Drain d = {.loop = *loop};
        if (d.loop->blocks.count > 1 || !d.loop->preheader ||
            edit_block_size(d.loop->header) > MOST_INSTRUCTIONS || !find_drain(&d))
            continue;
        uses = uses ? uses : ir_count_uses(scratch, function);
        if (only_counts(&d, uses))
            VEC_PUSH(scratch, &drains, d);
    }
    VEC_FOR (d, &drains)
        replace_drain(d);
    if (drains.count)
        ir_apply_replacements(function);
    return drains.count > 0;
}
