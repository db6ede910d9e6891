/* Small edits and walks that several passes share. */
#ifndef OPT_EDIT_H
#define OPT_EDIT_H

#include "analysis/address.h"
#include "analysis/loops.h"
#include "ir/build.h"
#include "ir/clone.h"
#include "ir/dominators.h"

/* The reachable blocks, each followed by those that it dominates. A table that keeps one entry for
 * a key loses nothing in this order: an entry that stops dominating never does so again. */
IrBlocks edit_preorder(Arena *arena, const IrDominators *tree);

/* The first instruction of `block` that is no phi. */
IrValue *edit_body(const IrBlock *block);
/* The first instruction of the function that is no slot. Slots that come later move ahead of it. */
IrValue *edit_after_slots(IrFunction *function);
uint32_t edit_block_size(const IrBlock *block);
uint32_t edit_uses_in(const IrValue *value, const IrBlock *block);
uint32_t edit_function_size(const IrFunction *function);
void edit_move(IrValue *value, IrValue *before);
/* Whether `value` is an operation, and no call, that may be computed anywhere. */
bool edit_is_movable(const IrValue *value);
/* Whether `value` is a call that may have any effect, such as to free memory or never return. */
bool edit_is_opaque_call(const IrValue *value);
bool edit_has_opaque_call(const IrFunction *function);

/* `value` made anew from the parameters, as `clone` has them, and as it is when `loop` begins, if
 * there is one. NULL if it needs more. Without a builder, the result tells only whether it does. */
IrValue *edit_from_parameters(IrBuilder *b, const IrClone *clone, const Loop *loop, IrValue *value);

/* x, if `value` is `x op constant`; else NULL, as for a NULL `value`. */
IrValue *edit_without(const IrValue *value, IrOp op, IrBits constant);
/* The operand of a truncation or a zero extension; any other value as it is. */
const IrValue *edit_without_resize(const IrValue *value);

static inline bool is_power_of_two(IrBits bits)
{
    return bits != 0 && (bits & (bits - 1)) == 0;
}

static inline unsigned log2_of(IrBits power)
{
    unsigned log = 0;
    while (power >>= 1)
        log++;
    return log;
}

/* The bits of `value` as a type of the same size. */
IrValue *edit_reinterpret(IrBuilder *b, IrType type, IrValue *value);
/* Whether two scalars of one type differ in any bit. */
IrValue *edit_bits_differ(IrBuilder *b, IrValue *x, IrValue *y);

/* Computes `address` in 64 bits. That gives the same pointer wherever it is put, whereas the index
 * arithmetic that it came from may overflow once it is moved out from under its condition. */
IrValue *edit_emit_address(IrBuilder *b, Address address);
/* Whether `value` is a load or a store, neither guarded nor volatile. */
bool edit_is_plain_access(const IrValue *value);
/* The condition of a guarded load or store; else NULL. */
IrValue *edit_access_guard(const IrValue *access);
/* Whether `other` is made of conditions that `guard` is the `and` of. NULL always holds. */
bool edit_implies(const IrValue *guard, const IrValue *other);
IrType edit_accessed_type(const IrValue *access);
/* Whether `value` is a plain access to `size` or more bytes from `address` on. */
bool edit_covers(Addresses *addresses, const IrValue *value, Address address, uint64_t size);

bool edit_branches_to(const IrBlock *from, const IrBlock *to);
/* Changes the targets of the terminator of `from`, and no phi. */
void edit_retarget(IrBlock *from, const IrBlock *old, IrBlock *target);
/* Replaces the terminator of `from`, and changes no phi. */
void edit_jump(IrBlock *from, IrBlock *target);
/* Leads the edges from `sources` to `target` through a new block, which it returns. */
IrBlock *edit_gather_edges(IrBlocks sources, IrBlock *target);

/* Finds a phi's operand for a block in constant time: a long `&&` ends in a phi with an operand for
 * every term. A zeroed one is ready, and it stays right however the phis change. */
typedef struct {
    Map positions;
} PhiIndex;

/* The position of `from`, which must be one of the phi's sources. */
uint32_t edit_phi_position(PhiIndex *index, const IrValue *phi, const IrBlock *from);
IrValue *edit_phi_value(PhiIndex *index, const IrValue *phi, const IrBlock *from);
void edit_phi_add(PhiIndex *index, IrValue *phi, IrValue *value, IrBlock *from);
/* Removes the operand for `from` and returns it. */
IrValue *edit_phi_take(PhiIndex *index, IrValue *phi, const IrBlock *from);

#endif
