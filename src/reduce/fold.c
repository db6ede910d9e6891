/* Reductions by one associative operation. An update is flattened by the tree scanner, and the phi
 * must then be one leaf. */
#include "reduce/descriptor.h"

static bool uses_self(const Recurrences *rs, const Reduction *r, const IrValue *value)
{
    return recurrence_sources(rs, value) & recurrence_bit(r);
}

static bool leaf_uses_self(const Recurrences *rs, const Reduction *r, const Leaf *leaf)
{
    if (!leaf->is_product)
        return uses_self(rs, r, leaf->value);
    return uses_self(rs, r, leaf->value->operands[0]) || uses_self(rs, r, leaf->value->operands[1]);
}

bool fold_is_phi(const Reduction *r, const IrValue *value)
{
    while (ir_is_resize(value->op) && ir_bits(value->type) >= r->details->bits)
        value = value->operands[0];
    return value == r->phi;
}

static IrValue *uncut(Reduction *r)
{
    Details *own = r->details;
    IrValue *value = r->result;
    if (value->op == IR_ZEXT || value->op == IR_SEXT) {
        own->is_signed = value->op == IR_SEXT;
        value = value->operands[0];
        own->bits = ir_bits(value->type);
    } else if (tree_mask_bits(value) && value->operands[0] != r->phi) {
        own->bits = tree_mask_bits(value);
        value = value->operands[0];
    }
    if (ir_is_int(value->type))
        own->type = ir_int_type(own->bits < 8 && own->bits > 1 ? 8 : own->bits);
    return value->op == IR_TRUNC ? value->operands[0] : value;
}

IrValue *fold_cut(IrBuilder *b, const Reduction *r, IrValue *value)
{
    const Details *own = r->details;
    if (!ir_is_int(own->type))
        return value;
    if (own->bits < ir_bits(own->type))
        value = ir_binary_const(b, IR_AND, value, ((IrBits)1 << own->bits) - 1);
    return ir_resize(b, r->result->type, value, own->is_signed);
}

/* Keeps the leaves but the phi's, which may be several only in a sum. */
static bool take_leaves(Recurrences *rs, Reduction *r, const Tree *tree)
{
    Leaf self = {0};
    VEC_FOR (leaf, &tree->leaves) {
        if (!leaf_uses_self(rs, r, leaf))
            VEC_PUSH(rs->arena, &r->leaves, *leaf);
        else if (!self.value)
            self = *leaf;
        else if (tree->kind->op == IR_ADD && fold_is_phi(r, self.value) &&
                 fold_is_phi(r, leaf->value))
            self.weight += leaf->weight;
        else
            return false;
    }
    if (ir_is_int(r->details->type))
        self.weight &= ir_ones(r->details->type);
    if (!self.value || !self.weight || self.is_product)
        return false;
    if (self.weight != 1 || !fold_is_phi(r, self.value) || r->details->rate)
        return hash_match_leaf(rs, r, &self);
    const Kind *kind = tree->kind;
    r->details->descriptor = kind->op == kind->lane_op ? &fold_descriptor : &extreme_descriptor;
    return true;
}

/* The leaves of a float chain, innermost first, each as it was written. */
static bool match_serial(Recurrences *rs, Reduction *r, RefusalCode reason)
{
    Leaves reversed = {0};
    for (IrValue *value = r->result; value != r->phi;) {
        if (kind_of_step(value) != r->details->kind || value->op == IR_FMA)
            return false;
        unsigned side = uses_self(rs, r, value->operands[1]);
        if (uses_self(rs, r, value->operands[!side]) || (side && value->op == IR_FSUB))
            return false;
        IrBits weight = value->op == IR_FSUB ? ~(IrBits)0 : 1;
        VEC_PUSH(rs->arena, &reversed, (Leaf){.value = value->operands[!side], .weight = weight});
        value = value->operands[side];
    }
    while (reversed.count)
        VEC_PUSH(rs->arena, &r->leaves, VEC_POP(&reversed));
    r->serial = reason;
    r->details->descriptor = &serial_descriptor;
    return true;
}

typedef struct {
    const Recurrences *loop;
    const Reduction *r;
} Spine;

static bool is_on_spine(const void *context, const IrValue *value)
{
    const Spine *spine = context;
    return uses_self(spine->loop, spine->r, value);
}

bool fold_match(Recurrences *rs, Reduction *r)
{
    IrValue *root = uncut(r), *mixed = hash_unrotated(r, root);
    r->details->rotates_after = mixed != NULL;
    root = mixed ? mixed : root;
    const Kind *kind = kind_of_step(root);
    if (!kind || (root != r->result && !(kind->traits & KIND_WRAPS)))
        return false;
    r->details->kind = kind;
    /* Floats are regrouped along the accumulator only: `s += end - start` has one term. */
    Tree tree =
        tree_flatten_within(rs->arena, rs->uses, root, r->details->bits,
                            kind->traits & KIND_ROUNDS ? is_on_spine : NULL, &(Spine){rs, r});
    if (tree.ordered ? match_serial(rs, r, tree.ordered) : take_leaves(rs, r, &tree))
        return true;
    r->leaves.count = 0;
    return false;
}

void fold_describe(Arena *arena, Reduction *r)
{
    const Details *own = r->details;
    Field *field = reduction_add_field(arena, r, own->kind->op, own->type, NULL);
    field->from_zero = own->kind->op == IR_FADD && r->start && ir_is_const(r->start, 0);
}

static void describe_plain(Arena *arena, Reduction *r)
{
    const Details *own = r->details;
    fold_describe(arena, r);
    r->traits = PERMITS_POOLING | PERMITS_SEEDING;
    if (own->bits == ir_bits(r->result->type))
        r->traits |=
            PERMITS_MERGING | (own->kind->traits & KIND_ATOMIC ? PERMITS_ATOMIC_MERGING : 0);
}

IrValue *fold_finish_with(IrBuilder *b, const Reduction *r, const Folded *folded, IrValue *total)
{
    const Field *field = r->fields;
    IrValue *before = folded->before[r->index];
    if (!total || !before)
        return total ? total : before;
    IrValue *start = ir_is_int(field->type) ? ir_resize(b, field->type, before, false) : before;
    if (start != kind_neutral(field->kind, b->function, start->type) &&
        !(field->from_zero && ir_is_const(start, 0)))
        total = ir_binary(b, field->kind->op, total, start);
    return fold_cut(b, r, total);
}

IrValue *fold_finish(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    return fold_finish_with(b, r, folded, folded_field(folded, r, 0));
}

IrValue *fold_merge(IrBuilder *b, const Reduction *r, Summary earlier, Summary later)
{
    return ir_binary(b, r->details->kind->op, earlier.value, later.value);
}

const Descriptor fold_descriptor = {
    .describe = describe_plain, .finish = fold_finish, .merge = fold_merge};

static void describe_serial(Arena *arena, Reduction *r)
{
    reduction_add_field(arena, r, r->details->kind->op, r->type, NULL)->order = ORDER_SERIAL;
}

static IrValue *finish_serial(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    (void)b;
    return folded_field(folded, r, 0);
}

/* A float sum or product with no permission to be regrouped. */
const Descriptor serial_descriptor = {.describe = describe_serial, .finish = finish_serial};
