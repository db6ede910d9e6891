/* Reduction trees within one block. */
#ifndef REDUCE_TREE_H
#define REDUCE_TREE_H

#include "reduce/choice.h"
#include "reduce/refusal.h"

typedef struct {
    IrValue
        *value; /* an integer may be of another width than the tree, and is cut or zero-extended */
    IrBits weight;   /* a factor; in a float tree a signed count */
    bool is_product; /* `value` is a fused multiply-add, and stands for its product alone */
    uint8_t owner;   /* which reduction it belongs to, where several are widened together */
} Leaf;

typedef VEC(Leaf) Leaves;

typedef enum {
    TREE_FOLD,     /* the leaves combined */
    TREE_POSITION, /* the number of the least or greatest leaf, if that beats `start` */
    TREE_MATCH,    /* the number of a leaf that is `when` */
} TreeForm;

typedef struct {
    TreeForm form;
    IrValue *root;
    const Kind *kind; /* NULL for a match */
    Leaves leaves;
    IrValues inner;      /* the instructions between the leaves and the root, and the root */
    RefusalCode ordered; /* why it must not be regrouped */

    /* A float minimum or maximum by selects, and a position. */
    IrValue *start;   /* the one value that wins if it is a NaN; not among the leaves */
    bool takes_tie;   /* a leaf that equals `start` wins */
    bool nan_matters; /* a NaN leaf is not just passed over; there is then no `start` */

    /* Leaf k has the number `first + k * stride`. */
    IrBits first, stride;
    IrValue *otherwise; /* the result if no leaf is chosen */
    bool from_top;      /* of several leaves that qualify, the last is chosen */
    bool when;
} Tree;

/* The tree of an associative operation under `root`, of whose result only the low `bits` matter.
 * `uses` counts uses by value id. */
Tree tree_flatten(Arena *arena, const uint32_t *uses, IrValue *root, unsigned bits);

/* The tree of any form whose root is `value`; false if it is none. */
bool tree_at(Arena *arena, const uint32_t *uses, IrValue *value, Tree *tree);

/* The number of low bits that `value` keeps if it is an `and` with such a mask, else 0. */
unsigned tree_mask_bits(const IrValue *value);

/* selects.c: the forms that are built from selects. */
bool tree_of_float_choices(Arena *arena, IrValue *root, Tree *tree);
bool tree_of_numbers(Arena *arena, IrValue *root, Tree *tree);

#endif
