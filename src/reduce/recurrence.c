/* An update is flattened by the tree scanner; the phi must then be one leaf, and no other leaf may
 * be computed from it. Whoever widens the leaves refuses any that uses another accumulator. */
#include "reduce/recurrence.h"

#include "opt/accurate.h"

Recurrence *recurrence_of(const Recurrences *recurrences, const IrValue *phi)
{
    VEC_FOR (r, &recurrences->all)
        if (r->phi == phi)
            return r;
    return NULL;
}

uint64_t recurrence_sources(const Recurrences *recurrences, const IrValue *value)
{
    return (uintptr_t)map_get(&recurrences->sources, &value->id, sizeof value->id) &
           ~recurrences->previous;
}

/* Twice, for what an inner loop carries round. */
static void trace_sources(Recurrences *rs)
{
    const Loop *loop = rs->inductions->loop;
    for (unsigned round = 0; round <= loop->children.count; round++)
        VEC_FOR (block, &loop->blocks)
            IR_FOR_VALUES (value, *block) {
                bool carried = value->op == IR_PHI && *block == loop->header;
                const Recurrence *own = carried ? recurrence_of(rs, value) : NULL;
                uint64_t sources = own ? recurrence_bit(rs, own) : 0;
                for (uint32_t i = 0; !carried && i < value->operand_count; i++)
                    sources |= recurrence_sources(rs, value->operands[i]);
                if (sources)
                    *map_slot(rs->arena, &rs->sources, &value->id, sizeof value->id) =
                        (void *)(uintptr_t)sources;
            }
}

static bool uses_self(const Recurrences *rs, const Recurrence *r, const IrValue *value)
{
    return recurrence_sources(rs, value) & recurrence_bit(rs, r);
}

static bool leaf_uses_self(const Recurrences *rs, const Recurrence *r, const Leaf *leaf)
{
    if (!leaf->is_product)
        return uses_self(rs, r, leaf->value);
    return uses_self(rs, r, leaf->value->operands[0]) || uses_self(rs, r, leaf->value->operands[1]);
}

static bool is_resize(const IrValue *value)
{
    return value->op == IR_TRUNC || value->op == IR_ZEXT || value->op == IR_SEXT;
}

/* Whether the low `bits` of `value` are those of the phi. */
static bool is_phi(const Recurrence *r, const IrValue *value, unsigned bits)
{
    while (is_resize(value) && ir_bits(value->type) >= bits)
        value = value->operands[0];
    return value == r->phi;
}

/* Looks through what cuts the update down to its low bits, and says how many are kept. */
static IrValue *uncut_update(Recurrence *r)
{
    IrValue *value = r->update;
    r->bits = ir_bits(value->type);
    if (value->op == IR_ZEXT || value->op == IR_SEXT) {
        r->is_signed = value->op == IR_SEXT;
        value = value->operands[0];
        r->bits = ir_bits(value->type);
    } else if (tree_mask_bits(value) && value->operands[0] != r->phi) {
        r->bits = tree_mask_bits(value);
        value = value->operands[0];
    }
    return value->op == IR_TRUNC ? value->operands[0] : value;
}

/* Takes an invariant factor of `value` as the multiplier. */
static const IrValue *unmultiplied(const Recurrences *rs, Recurrence *r, const IrValue *value)
{
    for (unsigned side = 0; side < 2 && value->op == IR_MUL && value->type >= r->type; side++)
        if (loop_is_invariant(rs->inductions->loop, value->operands[side])) {
            r->multiplier = value->operands[side];
            return value->operands[!side];
        }
    return value;
}

/* Keeps the leaves but the phi, and gives the phi's weight; 0 if it is not there just so. */
static IrBits take_leaves(Recurrences *rs, Recurrence *r, const Tree *tree)
{
    IrBits weight = 0;
    unsigned found = 0;
    r->leaves.count = 0;
    VEC_FOR (leaf, &tree->leaves) {
        if (!leaf_uses_self(rs, r, leaf)) {
            VEC_PUSH(rs->arena, &r->leaves, *leaf);
            continue;
        }
        const IrValue *own =
            tree->kind->op == IR_ADD && !found ? unmultiplied(rs, r, leaf->value) : leaf->value;
        if (leaf->is_product || !is_phi(r, own, r->bits) ||
            (found++ && (tree->kind->op != IR_ADD || r->multiplier)))
            return 0;
        weight += leaf->weight;
    }
    return ir_is_int(r->type) ? weight & ir_ones(r->type) : weight;
}

/* The leaves of a float chain, innermost first, each as it was written. */
static bool as_ordered(Recurrences *rs, Recurrence *r)
{
    Leaves reversed = {0};
    for (IrValue *value = r->update; value != r->phi;) {
        if (kind_of_step(value) != r->kind || value->op == IR_FMA)
            return false;
        unsigned side = uses_self(rs, r, value->operands[1]);
        if (uses_self(rs, r, value->operands[!side]) || (side && value->op == IR_FSUB))
            return false;
        IrBits weight = value->op == IR_FSUB ? ~(IrBits)0 : 1;
        VEC_PUSH(rs->arena, &reversed, (Leaf){value->operands[!side], weight, false, 0});
        value = value->operands[side];
    }
    while (reversed.count)
        VEC_PUSH(rs->arena, &r->leaves, VEC_POP(&reversed));
    r->form = RECURRENCE_ORDERED;
    return true;
}

static bool as_fold(Recurrences *rs, Recurrence *r)
{
    IrValue *root = uncut_update(r);
    const Kind *kind = kind_of_step(root);
    if (!kind || (root != r->update && !(kind->traits & KIND_WRAPS)))
        return false;
    r->kind = kind;
    r->type =
        ir_is_int(root->type) ? ir_int_type(r->bits < 8 && r->bits > 1 ? 8 : r->bits) : root->type;
    Tree tree = tree_flatten(rs->arena, rs->uses, root, r->bits);
    if (tree.ordered)
        return as_ordered(rs, r);
    IrBits weight = take_leaves(rs, r, &tree);
    if (weight == 0 || (weight != 1 && (kind->op != IR_ADD || r->multiplier)))
        return false;
    if (weight != 1)
        r->multiplier = ir_const(root->block->function, r->type, weight);
    r->form = r->multiplier ? RECURRENCE_POWERS : RECURRENCE_FOLD;
    return true;
}

/* Several float choices in a row, as in a loop unrolled by hand. */
static bool as_float_choices(Recurrences *rs, Recurrence *r)
{
    Tree tree;
    if (!r->update->block || !tree_of_float_choices(rs->arena, r->update, &tree) ||
        tree.start != r->phi)
        return false;
    r->form = RECURRENCE_FOLD;
    r->kind = tree.kind;
    r->leaves = tree.leaves;
    r->choice.takes_tie = tree.takes_tie;
    return true;
}

static bool as_wide_sum(Recurrences *rs, Recurrence *r)
{
    const IrValue *sum = r->update;
    if (sum->type != IR_I128 || sum->op != IR_ADD ||
        (sum->operands[0] != r->phi && sum->operands[1] != r->phi))
        return false;
    IrValue *term = sum->operands[sum->operands[0] == r->phi];
    if (term->op == IR_SELECT &&
        (ir_is_const(term->operands[1], 0) || ir_is_const(term->operands[2], 0))) {
        bool when = ir_is_const(term->operands[2], 0);
        VEC_PUSH(rs->arena, &r->guards, (Guard){term->operands[0], when});
        term = term->operands[2 - when];
    }
    if (term->op != IR_SEXT && term->op != IR_ZEXT)
        return false;
    VEC_PUSH(rs->arena, &r->leaves, (Leaf){.value = term->operands[0], .weight = 1});
    r->form = RECURRENCE_FOLD;
    r->kind = kind_of(IR_ADD);
    r->type = IR_I64;
    r->is_wide = true;
    r->is_signed = term->op == IR_SEXT;
    return true;
}

static bool is_plain_sum(const Recurrence *r)
{
    return r->form == RECURRENCE_FOLD && r->kind->op == IR_ADD && !r->cap && !r->is_wide;
}

static bool take_inner_sum(Recurrences *rs, Recurrence *r, const Leaf *leaf)
{
    VEC_FOR (sum, &rs->all) {
        const IrValue *value = leaf->value;
        while (value != sum->update && is_resize(value) && ir_bits(value->type) >= r->bits)
            value = value->operands[0];
        if (!is_plain_sum(sum) || sum->bits < r->bits ||
            (value != sum->phi && value != sum->update) ||
            recurrence_sources(rs, sum->update) != recurrence_bit(rs, sum))
            continue;
        VEC_PUSH(rs->arena, &r->inner_sums, (InnerSum){sum, leaf->weight, value == sum->update});
        return true;
    }
    return false;
}

static void take_inner_sums(Recurrences *rs, Recurrence *r)
{
    uint32_t kept = 0;
    VEC_FOR (leaf, &r->leaves)
        if (!take_inner_sum(rs, r, leaf))
            r->leaves.items[kept++] = *leaf;
    r->leaves.count = kept;
}

/* `errors` has a leaf for each addition of `r`, which the vector code will make for itself. */
static void take_errors(Recurrences *rs, Recurrence *r, Recurrence *errors)
{
    Leaves others = {0};
    VEC_FOR (leaf, &errors->leaves) {
        const IrValue *sum = accurate_error_of(leaf->value);
        if (!sum || leaf->weight != 1 || recurrence_sources(rs, sum) != recurrence_bit(rs, r))
            VEC_PUSH(rs->arena, &others, *leaf);
    }
    if (errors->leaves.count - others.count != r->leaves.count)
        return;
    errors->leaves = others;
    r->errors = errors;
    r->form = RECURRENCE_COMPENSATED;
}

/* Each round takes those whose update is made of what earlier rounds took. */
static void find_previous_values(Recurrences *rs)
{
    for (uint64_t before = UINT64_MAX; rs->previous != before;) {
        before = rs->previous;
        VEC_FOR (r, &rs->all)
            if (!recurrence_sources(rs, r->update)) {
                r->form = RECURRENCE_PREVIOUS;
                rs->previous |= recurrence_bit(rs, r);
            }
    }
}

static void classify(Recurrences *rs)
{
    find_previous_values(rs);
    VEC_FOR (r, &rs->all)
        if (!r->form && !recurrence_as_best(rs, r) && !recurrence_as_saturating(rs, r) &&
            !as_wide_sum(rs, r) && !as_float_choices(rs, r))
            as_fold(rs, r);
    VEC_FOR (r, &rs->all)
        if (r->form == RECURRENCE_BEST)
            recurrence_drop_else(rs, r, &r->guards);
    VEC_FOR (r, &rs->all) {
        VEC_FOR (errors, &rs->all)
            if (r->form == RECURRENCE_ORDERED && r->update->flags & IR_COMPENSATED &&
                errors->form == RECURRENCE_FOLD)
                take_errors(rs, r, errors);
        if (is_plain_sum(r))
            take_inner_sums(rs, r);
        if (!r->form || (r->form == RECURRENCE_FOLD && r->kind->repeat == REPEAT_DROPPED))
            recurrence_as_selection(rs, r);
        if (!r->form)
            refuse(&rs->refusal, REFUSAL_UNKNOWN_RECURRENCE, r->update->loc);
    }
}

Recurrences *recurrence_find(Arena *arena, Inductions *inductions, const uint32_t *uses)
{
    Recurrences *rs = ARENA_NEW(arena, Recurrences);
    *rs = (Recurrences){.arena = arena, .inductions = inductions, .uses = uses};
    const Loop *loop = inductions->loop;
    IR_FOR_PHIS (phi, loop->header) {
        Step step;
        if (induction_known(inductions, phi, &step))
            continue;
        if (rs->all.count == MAX_RECURRENCES) {
            refuse(&rs->refusal, REFUSAL_TOO_DEEP, phi->loc);
            break;
        }
        VEC_PUSH(arena, &rs->all,
                 (Recurrence){.phi = phi,
                              .start = ir_phi_value(phi, loop->preheader),
                              .update = ir_phi_value(phi, loop->latch),
                              .type = phi->type,
                              .bits = ir_bits(phi->type)});
    }
    trace_sources(rs);
    classify(rs);
    return rs;
}
