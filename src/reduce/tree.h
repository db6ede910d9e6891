/* The operands of an associative operation within one block, as weighted leaves. */
#ifndef REDUCE_TREE_H
#define REDUCE_TREE_H

#include "ir/build.h"
#include "reduce/choice.h"
#include "reduce/refusal.h"

/* What a field takes in for the leaf `x`, as lane-wise IR. `number` is that of the iteration, from
 * 0, in the field's type if that is an integer. */
typedef IrValue *LeafMap(IrBuilder *b, IrValue *x, IrValue *number);

typedef struct {
    IrValue *value;  /* an integer is cut or zero-extended to the width of what takes it in */
    IrBits weight;   /* a factor; in a float tree a signed count */
    bool is_product; /* `value` is a fused multiply-add, and stands for its product alone */
    uint8_t field;   /* the index of the one that takes it in */
    LeafMap *map;    /* applies before the weight; may be NULL */
} Leaf;

typedef VEC(Leaf) Leaves;

typedef struct {
    IrValue *root;
    const Kind *kind;
    Leaves leaves;
    IrValues inner;      /* the instructions between the leaves and the root, and the root */
    RefusalCode ordered; /* why it must not be regrouped */
} Tree;

/* The tree under `root`, of whose result only the low `bits` matter. `uses` counts uses by value
 * id. */
Tree tree_flatten(Arena *arena, const uint32_t *uses, IrValue *root, unsigned bits);
/* The same, but an operation that `may_open` does not allow stays one leaf. That may be NULL. */
Tree tree_flatten_within(Arena *arena, const uint32_t *uses, IrValue *root, unsigned bits,
                         bool (*may_open)(const void *context, const IrValue *value),
                         const void *context);

/* The number of low bits that `value` keeps if it is an `and` with such a mask, else 0. */
unsigned tree_mask_bits(const IrValue *value);

#endif
