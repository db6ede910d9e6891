/* Gives a known form to recurrences that hide it.
 *
 *     sign = -sign           is one of two invariants, by the parity of a counter
 *     else if (x > hi)       needs no `else` after `if (x < lo)`, where lo is no more than hi
 *     h = (h + x) * base     is h * base + x * base
 *     if (f(x) > f(m)) m = x carries f(m) round the loop, as the best of the f(x)
 *     h += x * w; w *= odd   is h = start + w * g, where g = (g + x) / odd, as numbers wrap */
#include "analysis/loops.h"
#include "ir/identity.h"
#include "opt/edit.h"
#include "opt/opt.h"

enum { LARGEST_SELECTION = 200, DEEPEST_KEY = 8 };

/* The operand of a binary `value` that is not `own`; NULL if neither is that. */
static IrValue *other_operand(const IrValue *value, const IrValue *own)
{
    return value->operands[0] == own   ? value->operands[1]
           : value->operands[1] == own ? value->operands[0]
                                       : NULL;
}

static bool undoes_itself(const Loop *loop, const IrValue *phi, const IrValue *update)
{
    if (update->op == IR_FNEG)
        return update->operands[0] == phi;
    const IrValue *other = update->operand_count == 2 ? other_operand(update, phi) : NULL;
    if (!other || !loop_is_invariant(loop, other))
        return false;
    return update->op == IR_XOR || (update->op == IR_SUB && update->operands[1] == phi) ||
           (update->op == IR_MUL && ir_is_const(other, ~(IrBits)0)) ||
           (update->op == IR_FMUL && other == ir_const_float(phi->block->function, phi->type, -1));
}

static bool count_alternations(const Loop *loop, IrValue *phi, IrValue *update)
{
    if (!undoes_itself(loop, phi, update))
        return false;
    IrFunction *function = loop->header->function;
    IrValue *even = ir_phi_value(phi, loop->preheader), *odd = ir_copy_value(function, update);
    for (uint32_t i = 0; i < odd->operand_count; i++)
        odd->operands[i] = odd->operands[i] == phi ? even : odd->operands[i];
    odd->flags &= ~(unsigned)IR_NSW;
    ir_insert(loop->preheader, loop->preheader->last, odd);
    IrValue *count = ir_phi(loop->header, IR_I32, phi->loc), *zero = ir_const(function, IR_I32, 0);
    IrBuilder b = ir_builder_before(edit_body(loop->header));
    ir_phi_add(count, zero, loop->preheader);
    ir_phi_add(count, ir_binary_const(&b, IR_ADD, count, 1), loop->latch);
    IrValue *is_even = ir_compare(&b, IR_EQ, ir_binary_const(&b, IR_AND, count, 1), zero);
    ir_replace(phi, ir_select(&b, is_even, even, odd));
    return true;
}

static bool distribute(const Loop *loop, IrValue *phi, IrValue *update)
{
    for (unsigned side = 0; side < 2 && update->op == IR_MUL; side++) {
        IrValue *sum = update->operands[side], *base = update->operands[!side];
        IrValue *term = sum->op == IR_ADD ? other_operand(sum, phi) : NULL;
        if (!term || !loop_is_invariant(loop, base))
            continue;
        IrBuilder b = ir_builder_before(update);
        IrValue *scaled = ir_binary(&b, IR_MUL, phi, base);
        ir_replace(update, ir_binary(&b, IR_ADD, scaled, ir_binary(&b, IR_MUL, term, base)));
        return true;
    }
    return false;
}

/* Newton's method doubles the bits that are right, of which there are 3 at first. */
static IrBits inverse_of(IrBits odd)
{
    IrBits inverse = odd;
    for (unsigned bits = 3; bits < 8 * sizeof odd; bits *= 2)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static bool take_out_powers(const Loop *loop, IrValue *phi, IrValue *update, const uint32_t *uses)
{
    const IrValue *product = update->op == IR_ADD ? other_operand(update, phi) : NULL;
    if (!product || product->op != IR_MUL || uses[phi->id] != 1 || loop->blocks.count > 1 ||
        edit_uses_in(update, loop->header) != 1)
        return false;
    for (unsigned side = 0; side < 2; side++) {
        const IrValue *power = product->operands[side];
        IrValue *next = power->op == IR_PHI && power->block == loop->header
                            ? ir_phi_value(power, loop->latch)
                            : NULL;
        if (!next || next->op != IR_MUL || next->operands[0] != power ||
            next->operands[1]->op != IR_CONST || !(next->operands[1]->bits & 1))
            continue;
        IrBuilder b = ir_builder_before(loop->latch->last);
        IrValue *g = ir_phi(loop->header, phi->type, phi->loc);
        IrValue *g_next =
            ir_binary_const(&b, IR_MUL, ir_binary(&b, IR_ADD, g, product->operands[!side]),
                            inverse_of(next->operands[1]->bits));
        ir_phi_add(g, ir_const(b.function, g->type, 0), loop->preheader);
        ir_phi_add(g, g_next, loop->latch);
        ir_replace(update, ir_binary(&b, IR_ADD, ir_phi_value(phi, loop->preheader),
                                     ir_binary(&b, IR_MUL, next, g_next)));
        return true;
    }
    return false;
}

/* The select by which `value` is replaced or kept, if it is such a phi of the loop; else NULL. */
static const IrValue *choice_of(const Loop *loop, const IrValue *value)
{
    const IrValue *update = value->op == IR_PHI && value->block == loop->header
                                ? ir_phi_value(value, loop->latch)
                                : NULL;
    return update && update->op == IR_SELECT &&
                   (update->operands[1] == value) != (update->operands[2] == value)
               ? update
               : NULL;
}

/* Whether `twin` is what `value` becomes when `choice` replaces the phis among its operands. */
static bool is_twin(const Loop *loop, const IrValue *value, const IrValue *twin,
                    const IrValue *choice, unsigned kept)
{
    bool is = twin->op == value->op && twin->type == value->type &&
              !((twin->flags ^ value->flags) & ~(unsigned)IR_NSW);
    for (uint32_t i = 0; is && i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i], *own = choice_of(loop, operand);
        is = own ? own->operands[0] == choice->operands[0] && own->operands[kept] == operand &&
                       own->operands[3 - kept] == twin->operands[i]
                 : loop_is_invariant(loop, operand) && operand == twin->operands[i];
    }
    return is;
}

static bool is_data(const IrValue *value, unsigned depth)
{
    bool is = ir_traits(value) & IR_READS;
    for (uint32_t i = 0; !is && depth && value->op != IR_PHI && i < value->operand_count; i++)
        is = is_data(value->operands[i], depth - 1);
    return is;
}

static bool carry_key(const Loop *loop, IrValue *key)
{
    const IrValue *choice = NULL;
    unsigned kept = 0;
    for (uint32_t i = 0; !choice && i < key->operand_count; i++)
        if ((choice = choice_of(loop, key->operands[i])))
            kept = choice->operands[1] == key->operands[i] ? 1 : 2;
    if (!choice || !edit_is_movable(key) || key->type == IR_I1 || key->type == IR_PTR ||
        ir_is_vector(key->type) || ir_is_vector(key->operands[0]->type))
        return false;
    IrValue *twin = loop->header->first;
    while (twin && !is_twin(loop, key, twin, choice, kept))
        twin = twin->next;
    if (!twin || !is_data(twin, DEEPEST_KEY))
        return false;
    IrValue *first = ir_copy_value(loop->header->function, key);
    for (uint32_t i = 0; i < first->operand_count; i++)
        if (!loop_is_invariant(loop, first->operands[i]))
            first->operands[i] = ir_phi_value(first->operands[i], loop->preheader);
    ir_insert(loop->preheader, loop->preheader->last, first);
    IrValue *phi = ir_phi(loop->header, key->type, key->loc);
    IrBuilder b = {first->block->function, loop->latch, loop->latch->last, choice->loc};
    ir_phi_add(phi, first, loop->preheader);
    ir_phi_add(phi,
               ir_select(&b, choice->operands[0], kept == 1 ? phi : twin, kept == 1 ? twin : phi),
               loop->latch);
    ir_replace(key, phi);
    return true;
}

static bool carry_keys(const Loop *loop)
{
    if (edit_block_size(loop->header) > LARGEST_SELECTION)
        return false;
    for (IrValue *value = edit_body(loop->header); value; value = value->next)
        if (carry_key(loop, value))
            return true;
    return false;
}

/* Whether `x` is among the latest operands of the chain of `op` that ends in `chain`. */
static bool takes_in(const IrValue *chain, IrOp op, const IrValue *x, unsigned depth)
{
    return chain == x || (depth > 0 && chain->op == op &&
                          (takes_in(chain->operands[0], op, x, depth - 1) ||
                           takes_in(chain->operands[1], op, x, depth - 1)));
}

/* In `max(hi, x >= lo ? x : lowest)`, an x that is passed over is below hi too, if lo is the least
 * and hi the greatest of numbers that have one in common. The same holds the other way up. */
static bool drop_else(IrValue *extreme, unsigned side)
{
    IrFunction *function = extreme->block->function;
    bool is_max = extreme->op == IR_SMAX || extreme->op == IR_UMAX;
    bool is_signed = extreme->op == IR_SMAX || extreme->op == IR_SMIN;
    const IrValue *select = extreme->operands[side];
    if (select->op != IR_SELECT || select->operands[0]->op != IR_ICMP ||
        select->operands[2] != ir_right_identity(function, extreme->op, extreme->type))
        return false;
    IrValue *x = select->operands[1];
    const IrValue *test = select->operands[0], *limit = other_operand(test, x);
    IrPredicate predicate =
        test->operands[0] == x ? test->predicate : ir_swap_predicate(test->predicate);
    if (!limit ||
        (predicate | IR_EQ) != ((is_max ? IR_GT : IR_LT) | IR_EQ | (is_signed ? IR_SIGNED : 0)))
        return false;
    IrOp opposite = is_signed ? (is_max ? IR_SMIN : IR_SMAX) : is_max ? IR_UMIN : IR_UMAX;
    const IrValue *rest = extreme->operands[!side];
    bool drops = takes_in(rest, extreme->op, limit, 2);
    for (unsigned i = 0; limit->op == opposite && i < 2; i++)
        drops |= takes_in(rest, extreme->op, limit->operands[i], 2);
    extreme->operands[side] = drops ? x : extreme->operands[side];
    return drops;
}

static bool drop_elses(IrFunction *function)
{
    bool changed = false;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (value->op == IR_SMAX || value->op == IR_UMAX || value->op == IR_SMIN ||
                value->op == IR_UMIN)
                changed |= drop_else(value, 1) || drop_else(value, 0);
    return changed;
}

bool opt_respell(IrFunction *function)
{
    const Loops *loops = loop_find(function->module->scratch, function);
    uint32_t known = function->value_count;
    const uint32_t *uses =
        loops->all.count ? ir_count_uses(function->module->scratch, function) : NULL;
    bool changed = drop_elses(function);
    VEC_FOR (it, &loops->all) {
        const Loop *loop = *it;
        if (!loop->preheader || !loop->latch || loop->children.count)
            continue;
        IR_FOR_PHIS (phi, loop->header) {
            IrValue *update = ir_phi_value(phi, loop->latch);
            if (phi->id < known && !loop_is_invariant(loop, update) && !ir_is_vector(phi->type))
                changed |= count_alternations(loop, phi, update) || distribute(loop, phi, update) ||
                           (!changed && take_out_powers(loop, phi, update, uses));
        }
        changed = changed || carry_keys(loop);
    }
    if (changed)
        ir_apply_replacements(function);
    return changed;
}
