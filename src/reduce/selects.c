/* Trees of selects: float minima and maxima, and chains that pick a leaf's number. */
#include "reduce/descriptor.h"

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

bool selects_match_extreme(Arena *arena, Reduction *r)
{
    IrValue *root = r->result, *key = NULL, *best = NULL;
    Choice all = {.kind = float_choice(root, &key, &best).kind};
    if (!all.kind)
        return false;
    Map seen = {0};
    IrValues work = {0};
    IrValue *spine = root; /* the value whose NaN would win */
    VEC_PUSH(arena, &work, root);
    while (work.count) {
        IrValue *value = VEC_POP(&work);
        void **visited = map_slot(arena, &seen, &value->id, sizeof value->id);
        if (*visited) {
            all.takes_nan |= value == spine;
            continue;
        }
        *visited = value;
        Choice choice = float_choice(value, &key, &best);
        if (choice.kind != all.kind || value->block != root->block) {
            VEC_PUSH(arena, &r->leaves, (Leaf){.value = value, .weight = 1});
            continue;
        }
        all.takes_nan |= value != spine || choice.takes_nan || choice.leaves_nan;
        all.takes_tie |= choice.takes_tie;
        spine = value == spine ? best : spine;
        VEC_PUSH(arena, &r->inner, value);
        VEC_PUSH(arena, &work, best);
        VEC_PUSH(arena, &work, key);
    }
    r->start = all.takes_nan ? NULL : VEC_POP(&r->leaves).value;
    r->details->descriptor = &extreme_descriptor;
    r->details->kind = all.kind;
    r->details->choice = all;
    return true;
}

/* One select of a chain: `number` if `condition` is `when`, else `rest`. */
typedef struct {
    IrValue *value, *condition, *rest;
    IrBits number;
} Pick;

typedef VEC(Pick) Picks;

static bool pick_of(IrValue *value, bool when, Pick *pick)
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
    *pick = (Pick){value, value->operands[0], arms[!when], arms[when]->bits};
    return true;
}

/* From the root inwards, for as long as the numbers are evenly spaced. */
static Picks chain_of(Arena *arena, IrValue *root, bool when)
{
    Picks picks = {0};
    Pick pick;
    for (IrValue *value = root; value->block == root->block && pick_of(value, when, &pick);
         value = pick.rest) {
        if (picks.count >= 2 && (pick.number - VEC_LAST(&picks).number -
                                 (picks.items[1].number - picks.items[0].number)) &
                                    ir_ones(root->type))
            break;
        VEC_PUSH(arena, &picks, pick);
    }
    return picks;
}

static bool is_comparison(const IrValue *value)
{
    return value->op == IR_ICMP || value->op == IR_FCMP;
}

/* The key of `inner`, if `best` is what comparing it leaves as the best; else NULL. */
static IrValue *key_before(const Details *own, const Pick *inner, IrValue **best)
{
    for (unsigned side = 0; side < 2 && is_comparison(inner->condition); side++) {
        IrValue *key = inner->condition->operands[side];
        IrValue *before = inner->condition->operands[!side];
        Choice number = choice_of_condition(inner->condition, own->search.when, key, before);
        Choice value = *best ? choice_of_value(*best, key, before) : number;
        if (number.kind == own->choice.kind && value.kind == own->choice.kind &&
            number.takes_tie == own->choice.takes_tie && !number.takes_nan && !number.leaves_nan &&
            !value.takes_nan && !value.leaves_nan) {
            *best = before;
            return key;
        }
    }
    return NULL;
}

/* Takes as many picks as compare a key with the best of those before, which is on `side` of the
 * outermost comparison. */
static bool take_positions(Arena *arena, const Picks *picks, unsigned side, Reduction *r)
{
    Details *own = r->details;
    IrValue *outermost = picks->items[0].condition, *start = NULL;
    Leaves keys = {0};
    own->choice = choice_of_condition(outermost, own->search.when, outermost->operands[!side],
                                      outermost->operands[side]);
    for (uint32_t i = 0; own->choice.kind && i < picks->count; i++) {
        IrValue *key = key_before(own, &picks->items[i], &start);
        if (!key)
            break;
        VEC_PUSH(arena, &keys, (Leaf){.value = key, .weight = 1});
    }
    if (keys.count < 2)
        return false;
    r->leaves = keys;
    r->start = start;
    own->descriptor = &position_descriptor;
    own->search.best = r;
    /* The outermost select has the last word, unless it is for a better key only. */
    own->search.takes_last = !own->choice.takes_tie;
    return true;
}

bool selects_match_numbers(Arena *arena, Reduction *r)
{
    IrValue *root = r->result;
    if (root->op != IR_SELECT || !ir_is_int(root->type) || ir_bits(root->type) > 64)
        return false;
    Search *search = &r->details->search;
    search->when = root->operands[1]->op == IR_CONST;
    Picks picks = chain_of(arena, root, search->when);
    if (picks.count < 2)
        return false;
    if (!is_comparison(picks.items[0].condition) ||
        !(take_positions(arena, &picks, 0, r) || take_positions(arena, &picks, 1, r)))
        VEC_FOR (pick, &picks)
            VEC_PUSH(arena, &r->leaves, (Leaf){.value = pick->condition, .weight = 1});
    uint32_t count = r->leaves.count;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(arena, &r->inner, picks.items[i].value);
    search->otherwise = picks.items[count - 1].rest;
    search->first = picks.items[0].number;
    search->stride = picks.items[1].number - search->first;
    /* Rising numbers mostly go with rising addresses. */
    if (ir_sign_extend(root->type, search->stride) < 0) {
        for (uint32_t i = 0; i < count / 2; i++) {
            Leaf leaf = r->leaves.items[i];
            r->leaves.items[i] = r->leaves.items[count - 1 - i];
            r->leaves.items[count - 1 - i] = leaf;
        }
        search->first = picks.items[count - 1].number;
        search->stride = -search->stride;
        search->takes_last = !search->takes_last;
    }
    if (!search->best)
        r->details->descriptor = search->takes_last ? &last_descriptor : &first_descriptor;
    return true;
}
