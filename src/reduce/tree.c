/* Flattens associative operations into weighted leaves. An inner value must have no other use, so
 * each instruction is in one tree and the walk is linear. */
#include "reduce/tree.h"

enum { SUM_SEARCH = 32 };

typedef struct {
    IrValue *value;
    IrBits weight;
    bool shared; /* it must stay whole, or is under an instruction that is used elsewhere too */
} Visit;

typedef struct {
    Arena *arena;
    const uint32_t *uses;
    Tree *tree;
    unsigned bits;
    bool (*may_open)(const void *context, const IrValue *value);
    const void *context;
    VEC(Visit) work;
    Map places; /* of the leaves, counted from 1 */
} Walk;

unsigned tree_mask_bits(const IrValue *value)
{
    if (value->op != IR_AND || value->operands[1]->op != IR_CONST || ir_is_vector(value->type) ||
        ir_bits(value->type) > 64)
        return 0;
    uint64_t mask = (uint64_t)value->operands[1]->bits;
    return mask & (mask + 1) ? 0 : (unsigned)__builtin_popcountll(mask);
}

static void add_leaf(Walk *w, Leaf leaf)
{
    const Kind *kind = w->tree->kind;
    /* Float leaves never cancel, so each sign has its own count. */
    uint64_t key[] = {leaf.value->id, leaf.is_product, (uint64_t)leaf.weight};
    if (kind->repeat == REPEAT_SCALED)
        key[2] = kind->traits & KIND_ROUNDS && (IrSigned)leaf.weight < 0;
    void **place = map_slot(w->arena, &w->places, key, sizeof key);
    if (!*place || kind->repeat == REPEAT_KEPT) {
        VEC_PUSH(w->arena, &w->tree->leaves, leaf);
        *place = (void *)(uintptr_t)w->tree->leaves.count;
        return;
    }
    Leaf *known = &w->tree->leaves.items[(uintptr_t)*place - 1];
    if (kind->repeat == REPEAT_SCALED)
        known->weight += leaf.weight;
    else if (kind->repeat == REPEAT_CANCELS)
        known->weight ^= leaf.weight;
}

static void visit(Walk *w, IrValue *value, IrBits weight, bool shared)
{
    VEC_PUSH(w->arena, &w->work, (Visit){value, weight, shared});
}

/* The constant that `value` multiplies by, if that distributes over the tree; else 0. */
static IrBits factor_of(const Walk *w, const IrValue *value)
{
    IrOp op = w->tree->kind->op;
    if (value->operand_count != 2 || value->operands[1]->op != IR_CONST)
        return 0;
    IrBits constant = value->operands[1]->bits;
    if (value->op == IR_SHL && constant < ir_bits(value->type) &&
        (op == IR_ADD || op == IR_OR || op == IR_XOR))
        return (IrBits)1 << constant;
    return value->op == IR_MUL && op == IR_ADD ? constant : 0;
}

/* Whether `value` changes none of the bits that matter, and may hide more of the tree. */
static bool is_transparent(const Walk *w, const IrValue *value)
{
    const Kind *kind = w->tree->kind;
    bool resizes = value->op == IR_TRUNC || value->op == IR_ZEXT || value->op == IR_SEXT;
    if (!(kind->traits & KIND_WRAPS) || !(resizes || tree_mask_bits(value) >= w->bits))
        return false;
    const IrValue *x = value->operands[0];
    return ir_bits(x->type) >= w->bits && ir_bits(x->type) <= 64 &&
           (kind_of_step(x) == kind || x->op == IR_TRUNC || x->op == IR_PHI || !resizes);
}

static bool is_step(const Walk *w, const IrValue *value)
{
    const Tree *tree = w->tree;
    if (kind_of_step(value) != tree->kind)
        return false;
    if (!(tree->kind->traits & KIND_ROUNDS) || value == tree->root)
        return true;
    return (value->flags & IR_REASSOC) == (tree->root->flags & IR_REASSOC) &&
           !(value->flags & IR_TERM) && (!w->may_open || w->may_open(w->context, value));
}

/* Whether operand `side` of a float sum is a difference of two numbers that stands as one term, as
 * in `s + (end - start)`. Taken apart, it would be rounded at their size and not at its own. */
static bool is_difference(const Walk *w, const IrValue *sum, unsigned side)
{
    const IrValue *value = sum->operands[side], *other = sum->operands[!side];
    return value->op == IR_FSUB && !w->may_open && !is_step(w, value->operands[0]) &&
           !is_step(w, value->operands[1]) && (side || other->op == IR_CONST || is_step(w, other));
}

static void take_step(Walk *w, Visit step)
{
    IrValue *value = step.value, *root = w->tree->root;
    bool open =
        value == root || (!step.shared && value->block == root->block && w->uses[value->id] == 1);
    IrBits factor = factor_of(w, value);
    if (factor) {
        visit(w, value->operands[0], step.weight * factor, !open);
    } else if (open && is_step(w, value) && value->op == IR_FMA) {
        add_leaf(w, (Leaf){.value = value, .weight = step.weight, .is_product = true});
        visit(w, value->operands[2], step.weight, false);
    } else if (open && is_step(w, value)) {
        bool subtracts = value->op == IR_SUB || value->op == IR_FSUB;
        visit(w, value->operands[1], subtracts ? -step.weight : step.weight,
              is_difference(w, value, 1));
        visit(w, value->operands[0], step.weight, is_difference(w, value, 0));
    } else if (open && value->op == IR_FNEG && w->tree->kind->op == IR_FADD) {
        /* What is negated is one term, unless a loop's accumulator is within it. */
        visit(w, value->operands[0], -step.weight, !w->may_open);
    } else if (open && is_transparent(w, value)) {
        visit(w, value->operands[0], step.weight, false);
    } else {
        add_leaf(w, (Leaf){.value = value, .weight = step.weight});
        return;
    }
    if (open)
        VEC_PUSH(w->arena, &w->tree->inner, value);
}

static bool is_leaf(const Walk *w, const IrValue *value)
{
    uint64_t added[] = {value->id, 0, 0}, subtracted[] = {value->id, 0, 1};
    return map_get(&w->places, added, sizeof added) ||
           map_get(&w->places, subtracted, sizeof subtracted);
}

/* As in `(t - s) - y` with `t = s + y`, which is how a rounding error is recovered. */
static bool is_sum_of_leaves(const Walk *w, const IrValue *leaf)
{
    const IrValue *found[SUM_SEARCH] = {leaf};
    for (unsigned next = 0, count = 1; next < count; next++) {
        const IrValue *value = found[next];
        if (value != leaf && value->op != IR_CONST && is_leaf(w, value))
            return true;
        bool sums = value->op == IR_FADD || value->op == IR_FSUB;
        for (unsigned i = 0; sums && i < 2 && count < SUM_SEARCH; i++)
            found[count++] = value->operands[i];
    }
    return false;
}

static RefusalCode order_of(const Walk *w)
{
    const Tree *tree = w->tree;
    if (!(tree->kind->traits & KIND_ROUNDS))
        return REFUSAL_NONE;
    if (!(tree->root->flags & IR_REASSOC))
        return tree->kind->op == IR_FADD ? REFUSAL_ORDERED : REFUSAL_ORDERED_PRODUCT;
    VEC_FOR (leaf, &tree->leaves)
        if (tree->kind->op == IR_FADD && is_sum_of_leaves(w, leaf->value))
            return REFUSAL_COMPENSATED;
    return REFUSAL_NONE;
}

Tree tree_flatten_within(Arena *arena, const uint32_t *uses, IrValue *root, unsigned bits,
                         bool (*may_open)(const void *context, const IrValue *value),
                         const void *context)
{
    Tree tree = {.root = root, .kind = kind_of_step(root)};
    Walk w = {arena, uses, &tree, bits, may_open, .context = context};
    visit(&w, root, 1, false);
    while (w.work.count)
        take_step(&w, VEC_POP(&w.work));
    tree.ordered = order_of(&w);
    uint32_t kept = 0;
    VEC_FOR (leaf, &tree.leaves) {
        if (ir_is_int(root->type))
            leaf->weight &= ir_ones(root->type);
        if (leaf->weight)
            tree.leaves.items[kept++] = *leaf;
    }
    tree.leaves.count = kept;
    return tree;
}

Tree tree_flatten(Arena *arena, const uint32_t *uses, IrValue *root, unsigned bits)
{
    return tree_flatten_within(arena, uses, root, bits, NULL, NULL);
}
