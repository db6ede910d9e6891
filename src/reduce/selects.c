/* Trees of selects: float minima and maxima, and chains that pick a leaf's number. */
#include "reduce/tree.h"

/* How `value` chooses; `best` is the operand that it keeps when either is a NaN, if one is. */
static Choice float_choice(const IrValue *value, IrValue **key, IrValue **best)
{
    IrValue *arms[2];
    if (!ir_is_float(value->type) || value->op == IR_FMIN || value->op == IR_FMAX ||
        !choice_operands(value, arms))
        return (Choice){0};
    bool swap = choice_of_value(value, arms[0], arms[1]).takes_nan;
    *key = arms[swap];
    *best = arms[!swap];
    return choice_of_value(value, *key, *best);
}

bool tree_of_float_choices(Arena *arena, IrValue *root, Tree *tree)
{
    IrValue *key = NULL, *best = NULL;
    *tree = (Tree){.root = root, .kind = float_choice(root, &key, &best).kind};
    Map seen = {0};
    IrValues work = {0};
    IrValue *spine = root; /* the value whose NaN would win */
    VEC_PUSH(arena, &work, root);
    while (tree->kind && work.count) {
        IrValue *value = VEC_POP(&work);
        void **visited = map_slot(arena, &seen, &value->id, sizeof value->id);
        if (*visited) {
            tree->nan_matters |= value == spine;
            continue;
        }
        *visited = value;
        Choice choice = float_choice(value, &key, &best);
        if (choice.kind != tree->kind || value->block != root->block) {
            VEC_PUSH(arena, &tree->leaves, (Leaf){value, 1, false, 0});
            continue;
        }
        tree->nan_matters |= value != spine || choice.takes_nan || choice.leaves_nan;
        tree->takes_tie |= choice.takes_tie;
        spine = value == spine ? best : spine;
        VEC_PUSH(arena, &tree->inner, value);
        VEC_PUSH(arena, &work, best);
        VEC_PUSH(arena, &work, key);
    }
    if (tree->kind && !tree->nan_matters)
        tree->start = VEC_POP(&tree->leaves).value;
    return tree->kind != NULL;
}

/* One select of a chain: `number` if `condition` is `when`, else `rest`. */
typedef struct {
    IrValue *value, *condition, *rest;
    IrBits number;
} Link;

typedef VEC(Link) Links;

static bool link_of(IrValue *value, bool when, Link *link)
{
    IrFunction *function = value->block->function;
    IrValue *arms[2];
    if (value->op == IR_SELECT) {
        arms[0] = value->operands[2];
        arms[1] = value->operands[1];
    } else if ((value->op == IR_ZEXT || value->op == IR_SEXT) &&
               value->operands[0]->type == IR_I1) {
        arms[0] = ir_const(function, value->type, 0);
        arms[1] = ir_const(function, value->type, value->op == IR_ZEXT ? 1 : ~(IrBits)0);
    } else {
        return false;
    }
    if (arms[when]->op != IR_CONST)
        return false;
    *link = (Link){value, value->operands[0], arms[!when], arms[when]->bits};
    return true;
}

/* From the root inwards, for as long as the numbers are evenly spaced. */
static Links chain_of(Arena *arena, IrValue *root, bool when)
{
    Links links = {0};
    Link link;
    for (IrValue *value = root; value->block == root->block && link_of(value, when, &link);
         value = link.rest) {
        if (links.count >= 2 && (link.number - VEC_LAST(&links).number -
                                 (links.items[1].number - links.items[0].number)) &
                                    ir_ones(root->type))
            break;
        VEC_PUSH(arena, &links, link);
    }
    return links;
}

static bool is_comparison(const IrValue *value)
{
    return value->op == IR_ICMP || value->op == IR_FCMP;
}

/* The key of `inner`, if `best` is what comparing it leaves as the best; else NULL. */
static IrValue *key_before(Tree *tree, const Link *inner, IrValue **best)
{
    for (unsigned side = 0; side < 2 && is_comparison(inner->condition); side++) {
        IrValue *key = inner->condition->operands[side];
        IrValue *before = inner->condition->operands[!side];
        Choice number = choice_of_condition(inner->condition, tree->when, key, before);
        Choice value = *best ? choice_of_value(*best, key, before) : number;
        if (number.kind == tree->kind && value.kind == tree->kind &&
            number.takes_tie == tree->takes_tie && !number.takes_nan && !number.leaves_nan &&
            !value.takes_nan && !value.leaves_nan) {
            *best = before;
            return key;
        }
    }
    return NULL;
}

/* Takes as many links as compare a key with the best of those before, which is on `side` of the
 * outermost comparison. */
static void take_positions(Arena *arena, const Links *links, unsigned side, Tree *tree)
{
    IrValue *outermost = links->items[0].condition;
    Choice choice = choice_of_condition(outermost, tree->when, outermost->operands[!side],
                                        outermost->operands[side]);
    tree->form = TREE_POSITION;
    tree->kind = choice.kind;
    tree->takes_tie = choice.takes_tie;
    tree->start = NULL;
    tree->leaves.count = 0;
    for (uint32_t i = 0; choice.kind && i < links->count; i++) {
        IrValue *key = key_before(tree, &links->items[i], &tree->start);
        if (!key)
            break;
        VEC_PUSH(arena, &tree->leaves, (Leaf){key, 1, false, 0});
    }
}

static void take_leaves(Arena *arena, const Links *links, Tree *tree)
{
    for (unsigned side = 0; side < 2 && is_comparison(links->items[0].condition); side++) {
        take_positions(arena, links, side, tree);
        if (tree->leaves.count > 1)
            return;
    }
    *tree = (Tree){.form = TREE_MATCH, .root = tree->root, .when = tree->when};
    VEC_FOR (link, links)
        VEC_PUSH(arena, &tree->leaves, (Leaf){link->condition, 1, false, 0});
}

bool tree_of_numbers(Arena *arena, IrValue *root, Tree *tree)
{
    if (root->op != IR_SELECT || !ir_is_int(root->type) || ir_is_vector(root->type) ||
        ir_bits(root->type) > 64)
        return false;
    *tree = (Tree){.root = root, .when = root->operands[1]->op == IR_CONST};
    Links links = chain_of(arena, root, tree->when);
    if (links.count < 2)
        return false;
    take_leaves(arena, &links, tree);
    uint32_t count = tree->leaves.count;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(arena, &tree->inner, links.items[i].value);
    tree->otherwise = links.items[count - 1].rest;
    tree->first = links.items[0].number;
    tree->stride = links.items[1].number - tree->first;
    /* The outermost select has the last word, unless it is for a better key only. */
    tree->from_top = tree->form == TREE_POSITION && !tree->takes_tie;
    if (ir_sign_extend(root->type, tree->stride) >= 0)
        return true;
    /* Rising numbers mostly go with rising addresses. */
    for (uint32_t i = 0; i < count / 2; i++) {
        Leaf leaf = tree->leaves.items[i];
        tree->leaves.items[i] = tree->leaves.items[count - 1 - i];
        tree->leaves.items[count - 1 - i] = leaf;
    }
    tree->first = links.items[count - 1].number;
    tree->stride = -tree->stride;
    tree->from_top = !tree->from_top;
    return true;
}
