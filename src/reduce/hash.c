/* Running hashes, on wrapping integers. Each step changes the state in a way that distributes over
 * its operation, so a leaf's share of the result depends only on how many steps follow it.
 *
 *     h = h * m + x          the share is x * m^d
 *     h = rotl(h, c) ^ x     the share is rotl(x, c d) */
#include "reduce/descriptor.h"

#include "analysis/range.h"
#include "opt/edit.h"

static const IrValue *low_bits_of(const IrValue *value, unsigned bits)
{
    while ((value->op == IR_TRUNC || value->op == IR_ZEXT || value->op == IR_SEXT) &&
           ir_bits(value->operands[0]->type) >= bits && ir_bits(value->type) >= bits)
        value = value->operands[0];
    return tree_mask_bits(value) >= bits ? value->operands[0] : value;
}

/* Whether only the low bits of `value` are set. The phi's are so if its start's are. */
static bool is_clean(const Reduction *r, const IrValue *value)
{
    const IrValue *known = value == r->phi && !r->details->is_signed ? r->start : value;
    return range_fits(range_of(known), known->type, r->details->bits, false);
}

IrValue *hash_unrotated(Reduction *r, const IrValue *value)
{
    Details *own = r->details;
    value = ir_is_int(own->type) && own->bits == ir_bits(own->type) && own->bits <= 64
                ? low_bits_of(value, own->bits)
                : NULL;
    for (unsigned side = 0; value && value->op == IR_OR && side < 2; side++) {
        const IrValue *up = low_bits_of(value->operands[side], own->bits);
        if (up->op != IR_SHL || up->operands[1]->op != IR_CONST ||
            up->operands[1]->bits >= own->bits)
            continue;
        IrBits count = up->operands[1]->bits;
        const IrValue *source = edit_without(low_bits_of(value->operands[!side], own->bits),
                                             IR_LSHR, own->bits - count);
        if (!source || !is_clean(r, source) ||
            low_bits_of(source, own->bits) != low_bits_of(up->operands[0], own->bits))
            continue;
        own->rate = ir_const(r->phi->block->function, own->type, count);
        return (IrValue *)low_bits_of(source, own->bits);
    }
    return NULL;
}

static bool match_multiple(const Recurrences *rs, Reduction *r, const Leaf *leaf)
{
    Details *own = r->details;
    const IrValue *value = leaf->value;
    if (fold_is_phi(r, value))
        own->rate = ir_const(r->phi->block->function, own->type, leaf->weight);
    for (unsigned side = 0; side < 2 && value->op == IR_MUL && leaf->weight == 1; side++)
        if (value->type >= own->type && fold_is_phi(r, value->operands[!side]) &&
            loop_is_invariant(rs->inductions->loop, value->operands[side]))
            own->rate = value->operands[side];
    return own->rate != NULL;
}

bool hash_match_leaf(const Recurrences *loop, Reduction *r, const Leaf *leaf)
{
    Details *own = r->details;
    if (own->kind->op == IR_ADD && !own->rotates_after && match_multiple(loop, r, leaf))
        own->descriptor = &polynomial_descriptor;
    if (own->kind->op != IR_XOR || leaf->weight != 1)
        return own->descriptor != NULL;
    const IrValue *state = own->rotates_after ? leaf->value : hash_unrotated(r, leaf->value);
    if (state && fold_is_phi(r, state))
        own->descriptor = &rotation_descriptor;
    return own->descriptor != NULL;
}

static IrValue *seed(IrBuilder *b, const Field *field, IrValue *before)
{
    return ir_is_const(before, 0) ? ir_const(b->function, field->type, 0)
                                  : ir_resize(b, field->type, before, false);
}

static IrBits power(const Field *field, unsigned distance)
{
    return ir_wrapping_power(field->rate->bits, distance);
}

static IrValue *multiply(IrBuilder *b, IrValue *lanes, IrValue *weights)
{
    return ir_binary(b, IR_MUL, lanes, weights);
}

/* Lanes lie a power of two of iterations apart. */
static Held combine_powers(IrBuilder *b, const Field *field, Held earlier, Held later,
                           unsigned distance)
{
    IrType type = earlier.parts[0]->type;
    IrValue *factor = field->rate;
    if (factor->op == IR_CONST) {
        factor = ir_const(b->function, type, power(field, distance));
    } else {
        for (factor = ir_resize(b, field->type, factor, false); distance > 1; distance /= 2)
            factor = multiply(b, factor, factor);
        factor = ir_splat(b, factor, ir_lanes(type));
    }
    return (Held){{ir_binary(b, IR_ADD, multiply(b, earlier.parts[0], factor), later.parts[0])}};
}

static IrBits turns(const Field *field, unsigned distance)
{
    return field->rate->bits * distance % ir_bits(field->type);
}

static IrValue *rotate(IrBuilder *b, IrValue *x, IrValue *count)
{
    IrValue *back = ir_binary(b, IR_SUB, ir_const(b->function, x->type, 0), count);
    IrValue *low = ir_binary(b, IR_LSHR, x, ir_binary_const(b, IR_AND, back, ir_bits(x->type) - 1));
    return ir_binary(b, IR_OR, ir_binary(b, IR_SHL, x, count), low);
}

static IrValue *rotate_by(IrBuilder *b, IrValue *x, IrBits count)
{
    if (!count || ir_is_const(x, 0))
        return x;
    IrValue *low = ir_binary_const(b, IR_LSHR, x, ir_bits(x->type) - count);
    return ir_binary(b, IR_OR, ir_binary_const(b, IR_SHL, x, count), low);
}

static Held combine_rotations(IrBuilder *b, const Field *field, Held earlier, Held later,
                              unsigned distance)
{
    IrValue *turned = rotate_by(b, earlier.parts[0], turns(field, distance));
    return (Held){{ir_binary(b, IR_XOR, turned, later.parts[0])}};
}

/* `h = rotl(h ^ x, c)` is one rotation ahead of `g = rotl(g, c) ^ x`. */
static IrValue *seed_rotation(IrBuilder *b, const Field *field, IrValue *before)
{
    unsigned back = field->owner->details->rotates_after ? ir_bits(field->type) - 1 : 0;
    return rotate_by(b, seed(b, field, before), turns(field, back));
}

static void describe(Arena *arena, Reduction *r)
{
    static const Combiner powers = {1, combine_powers, seed, power, multiply};
    static const Combiner rotations = {1, combine_rotations, seed_rotation, turns, rotate};
    const Details *own = r->details;
    Field *field = reduction_add_field(arena, r, own->kind->op, own->type, NULL);
    field->order = ORDER_RUNS;
    field->combiner = own->descriptor == &polynomial_descriptor ? &powers : &rotations;
    field->rate = own->rate;
}

static IrValue *finish(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    IrValue *total = folded_field(folded, r, 0);
    return fold_cut(b, r,
                    r->details->rotates_after ? rotate_by(b, total, turns(r->fields, 1)) : total);
}

const Descriptor polynomial_descriptor = {"polynomial", .describe = describe, .finish = finish};
const Descriptor rotation_descriptor = {"rotating-xor", .describe = describe, .finish = finish};
