/* From all the lanes of a vector to a scalar, by the instructions that work across a register. */
#include "legalize/legalizer.h"

static const unsigned roles[IR_OP_COUNT] = {
    [IR_ADD] = ROLE_ADD_ACROSS,   [IR_SMIN] = ROLE_SMIN_ACROSS, [IR_SMAX] = ROLE_SMAX_ACROSS,
    [IR_UMIN] = ROLE_UMIN_ACROSS, [IR_UMAX] = ROLE_UMAX_ACROSS, [IR_FADD] = ROLE_FADD_ACROSS,
};

/* NULL unless `x` is one block and the target has the instruction. */
static IrValue *across(Legalizer *l, IrOp op, IrValue *x)
{
    IrValue *folded =
        ir_size(x->type) == BLOCK_BYTES ? LEGAL_TRY(l, roles[op], x->type, IR_VOID, x) : NULL;
    return folded ? legal_extract(l, folded, 0) : NULL;
}

IrValue *legal_least(Legalizer *l, IrValue *x)
{
    IrType words = sized(IR_I16, BLOCK_BYTES);
    if (ir_size(x->type) == BLOCK_BYTES && ir_bits(x->type) <= 16 &&
        legal_has(l, ROLE_LEAST_WORD, words)) {
        IrValue *pairs = x;
        if (ir_bits(x->type) == 8) /* the lesser of each pair, with a zero above it */
            pairs = legal_binary(l, IR_UMIN, x,
                                 legal_binary_const(l, IR_LSHR, legal_view(l, words, x), 8));
        IrValue *word = LEGAL_TRY(l, ROLE_LEAST_WORD, words, IR_VOID, pairs);
        return legal_extract(l, legal_view(l, x->type, word), 0);
    }
    IrValue *least = across(l, IR_UMIN, x);
    if (least)
        return least;
    if (ir_lanes(x->type) == 2) {
        IrValue *second = legal_shuffle(l, x, x, 2, (int[]){1, -1});
        return legal_extract(l, legal_binary(l, IR_UMIN, x, second), 0);
    }
    IrValue *low = legal_half(l, x, 0);
    return legal_least(l, legal_binary(l, IR_UMIN, low, legal_half(l, x, 1)));
}

typedef struct {
    IrOp op;
    IrValue *source;
    unsigned lanes; /* a bit for each lane of it that has been met */
} Fold;

/* Whether that lane of `x` is a balanced tree of the fold's operation over `count` new lanes. */
static bool covers(Fold *fold, IrValue *x, int lane, unsigned count)
{
    if (x->op == IR_SHUFFLE) {
        int pick = x->picks[lane], lanes = (int)ir_lanes(x->operands[0]->type);
        if (pick < 0)
            return false;
        x = x->operands[pick >= lanes];
        lane = pick % lanes;
    }
    if (count > 1)
        return x->op == fold->op && covers(fold, x->operands[0], lane, count / 2) &&
               covers(fold, x->operands[1], lane, count / 2);
    if (ir_size(x->type) != BLOCK_BYTES || (fold->source && fold->source != x) ||
        fold->lanes >> lane & 1)
        return false;
    fold->source = x;
    fold->lanes |= 1U << lane;
    return true;
}

IrValue *legal_fold_across(Legalizer *l, const IrValue *extract)
{
    IrValue *root = extract->operands[0];
    IrType block = sized(root->type, BLOCK_BYTES);
    Fold fold = {.op = root->op};
    if (!roles[fold.op] || !legal_has(l, roles[fold.op], block) ||
        !covers(&fold, root, (int)extract->operands[1]->bits, ir_lanes(block)) || !fold.source)
        return NULL;
    return across(l, fold.op, ir_resolve(fold.source));
}

/* Each lane keeps its own bit, and their sum has them all. */
IrValue *legal_bits_across(Legalizer *l, IrValue *mask)
{
    IrType block = sized(mask->type, BLOCK_BYTES);
    unsigned lanes = ir_lanes(mask->type);
    if (!legal_has(l, ROLE_ADD_ACROSS, block))
        return NULL;
    uint64_t own[BLOCK_BYTES] = {0};
    for (unsigned i = 0; i < lanes; i++)
        own[i] = (uint64_t)1 << i % 8;
    IrValue *bits = legal_binary(l, IR_AND, legal_view(l, block, legal_whole(l, mask)),
                                 ir_const_lanes(l->b.function, block, own));
    if (lanes == BLOCK_BYTES) { /* the second eight bits belong in the upper byte of a word */
        static const int zipped[] = {0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15};
        bits =
            legal_view(l, sized(IR_I16, BLOCK_BYTES), legal_shuffle(l, bits, bits, lanes, zipped));
    }
    return ir_resize(&l->b, mask_bits_type(lanes), across(l, IR_ADD, bits), false);
}
