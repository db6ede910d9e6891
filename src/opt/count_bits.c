/* Puts ctpop in place of loops that count set bits:
 *
 *     while (x) { x &= x - 1; c++; }
 *     while (x) { c += x & 1; x >>= 1; } */
#include "analysis/loops.h"
#include "opt/edit.h"
#include "opt/opt.h"

enum { MOST_INSTRUCTIONS = 16 };

/* A loop of one block that takes the bits out of `x` until there are none. */
typedef struct {
    const Loop *loop;
    IrValue *x, *rest;
    bool shifts; /* else it clears the lowest */
} Drain;

static bool find_drain(Drain *d)
{
    IrBlock *body = d->loop->header;
    const IrValue *test = body->last->op == IR_CONDBR ? body->last->operands[0] : NULL;
    if (!test || test->op != IR_ICMP || !ir_is_const(test->operands[1], 0) ||
        ir_bits(test->operands[0]->type) > 64)
        return false;
    IrPredicate goes_on = body->last->blocks[0] == body
                              ? test->predicate
                              : ir_invert_predicate(IR_ICMP, test->predicate);
    d->rest = test->operands[0];
    IR_FOR_PHIS (phi, body)
        d->x = ir_phi_value(phi, body) == d->rest ? phi : d->x;
    if (!d->x || (goes_on != IR_NE && goes_on != IR_GT))
        return false;
    const IrValue *shifted = edit_without(edit_without_resize(d->rest), IR_LSHR, 1);
    d->shifts =
        shifted == d->x || (shifted && shifted->op == IR_ZEXT && shifted->operands[0] == d->x);
    for (unsigned side = 0; !d->shifts && d->rest->op == IR_AND && side < 2; side++)
        if (d->rest->operands[side] == d->x &&
            edit_without(d->rest->operands[!side], IR_ADD, ~(IrBits)0) == d->x)
            return true;
    return d->shifts;
}

/* Whether `term` is 1 in just the turns that take out a set bit. */
static bool is_tally(const Drain *d, const IrValue *term)
{
    if (!d->shifts)
        return ir_is_const(term, 1);
    const IrValue *low = edit_without(edit_without_resize(term), IR_AND, 1);
    return low && edit_without_resize(low) == d->x;
}

/* The phi that `value` is the next of, if that counts the bits; else NULL. */
static IrValue *tally_before(const Drain *d, const IrValue *value)
{
    for (unsigned side = 0; value->op == IR_ADD && side < 2; side++) {
        IrValue *phi = value->operands[side];
        if (phi->op == IR_PHI && phi->block == value->block &&
            ir_phi_value(phi, phi->block) == value && is_tally(d, value->operands[!side]))
            return phi;
    }
    return NULL;
}

/* Whether the loop has no effect, and only its counts are used after it. */
static bool only_counts(const Drain *d, const uint32_t *uses)
{
    IrBlock *body = d->loop->header;
    IR_FOR_VALUES (value, body)
        if ((value->op != IR_PHI && value != body->last && !edit_is_movable(value)) ||
            (edit_uses_in(value, body) != uses[value->id] && !tally_before(d, value)))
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

static void replace_drain(const Drain *d)
{
    IrBlock *body = d->loop->header, *preheader = d->loop->preheader;
    IrBuilder b = ir_builder_before(preheader->last);
    IrValue *x = ir_phi_value(d->x, preheader), *count = ir_unary(&b, IR_CTPOP, x);
    if (!d->shifts && !guard_of(d, x))
        count = ir_binary_const(&b, IR_UMAX, count, 1);
    IR_FOR_VALUES (value, body) {
        const IrValue *phi = tally_before(d, value);
        if (phi)
            ir_replace(value, ir_binary(&b, IR_ADD, ir_phi_value(phi, preheader),
                                        ir_resize(&b, value->type, count, false)));
    }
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
