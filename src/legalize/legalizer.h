/* What the parts of the legaliser share. Every function here takes and gives legal values.
 *
 * A legal value is a register, or a pair: two legal halves that stand in no block and are joined
 * only if something needs them in one register. A vector of under 16 bytes has unspecified bytes
 * above it. Without mask registers, a mask is a vector of integers that are all ones or zero. */
#ifndef LEGALIZE_LEGALIZER_H
#define LEGALIZE_LEGALIZER_H

#include "ir/build.h"
#include "target/instruction.h"

enum { WORD_BYTES = 4, BLOCK_BYTES = 16, MAX_REGISTER_BYTES = 64, MAX_MASK_LANES = 64 };

/* The pick for which ROLE_LOOKUP gives zero. */
enum { LOOKUP_CLEARS = 0x80 };

typedef struct {
    const Target *target;
    Arena *scratch;
    IrBuilder b;
} Legalizer;

typedef struct {
    unsigned op; /* an IrOp or a role */
    IrType type;
    IrValue *x, *y, *z; /* as many as it takes */
    IrPredicate predicate;
} Operation;

static inline bool is_mask(IrType type)
{
    return ir_is_vector(type) && ir_element(type) == IR_I1;
}

/* The integer that holds a bit for each lane. */
static inline IrType mask_bits_type(unsigned lanes)
{
    return ir_int_type(lanes < 8 ? 8 : lanes);
}

/* The integer vector with the lanes of `type`. */
static inline IrType as_ints(IrType type)
{
    return ir_with_element(type, ir_int_type(ir_bits(type)));
}

/* `size` bytes of the element of `type`. */
static inline IrType sized(IrType type, unsigned size)
{
    return ir_vector(type, size * 8 / ir_bits(type));
}

static inline unsigned register_size(IrType type)
{
    return ir_size(type) < BLOCK_BYTES ? BLOCK_BYTES : ir_size(type);
}

/* rounding.c: rewrites IR_ROUND in plain IR, before anything else. */
void legal_expand_rounding(Legalizer *l, const IrBlocks *blocks);

/* idioms.c. These look at `value` and `x` as they were before they were legalised. */
/* `value` and what leads to it as one instruction, or NULL. */
IrValue *legal_idiom(Legalizer *l, const IrValue *value);
/* Whether each lane of `x` is the extension of its low `bits`; and then those, as `element`. */
bool legal_is_extension(const IrValue *x, unsigned bits, bool is_signed);
IrValue *legal_unextended(Legalizer *l, const IrValue *x, IrType element);
/* Whether each lane has no bits above its low `bits`, for whatever reason. */
bool legal_has_clear_top(const IrValue *x, unsigned bits);

/* registers.c */
bool legal_fits(const Legalizer *l, IrType type);
bool legal_is_pair(const IrValue *value);
IrValue *legal_pair(Legalizer *l, IrValue *low, IrValue *high);
IrValue *legal_half(Legalizer *l, IrValue *x, unsigned which);
/* `x` in one register. */
IrValue *legal_whole(Legalizer *l, IrValue *x);
/* The same bytes as another vector type, of any size that fits a register if the sizes differ. */
IrValue *legal_view(Legalizer *l, IrType type, IrValue *x);
/* A register of `type` that is full of copies of the smaller `x`, if that is a load and one
 * instruction loads them; else NULL. */
IrValue *legal_copies(Legalizer *l, IrType type, IrValue *x);
/* A vector of `type` with `scalar` in lane 0. */
IrValue *legal_from_scalar(Legalizer *l, IrType type, IrValue *scalar);
IrValue *legal_extract(Legalizer *l, IrValue *x, unsigned lane);
IrValue *legal_insert(Legalizer *l, IrValue *x, IrValue *scalar, unsigned lane);
IrValue *legal_from_scalars(Legalizer *l, IrType type, IrValue *const *scalars);

/* emit.c */
IrValue *legal_const(Legalizer *l, IrType type, IrBits bits);
IrValue *legal_immediate(Legalizer *l, unsigned bits);
/* Whether a shift has the same constant count in every lane. */
bool legal_is_one_count(const IrValue *counts, unsigned *count);
/* Whether the target has a row for `op` that gives `type`, whatever its source. */
bool legal_has(const Legalizer *l, unsigned op, IrType type);
/* The row that `value` is an unmasked instruction of, or NULL. */
const Instruction *legal_row_of(const Legalizer *l, const IrValue *value);
/* What `value` has all the bits of flipped, or NULL. */
IrValue *legal_inverse_of(const Legalizer *l, const IrValue *value);
/* `operands` ends with NULL. */
IrValue *legal_emit(Legalizer *l, InstructionForm form, IrType type, IrValue *const *operands);
/* The target's instruction for `op` on these registers, or NULL if it has none. */
IrValue *legal_try(Legalizer *l, unsigned op, IrType type, IrType from, IrValue *const *operands);
#define LEGAL_TRY(l, op, type, from, ...)                                                          \
    legal_try(l, op, type, from, (IrValue *[]){__VA_ARGS__, NULL})

/* operation.c: any lane-wise or grouped operation, at any width. */
IrValue *legal_apply(Legalizer *l, Operation operation);
IrValue *legal_binary(Legalizer *l, unsigned op, IrValue *x, IrValue *y);
IrValue *legal_binary_const(Legalizer *l, unsigned op, IrValue *x, IrBits y);
IrValue *legal_cast(Legalizer *l, IrOp op, IrType type, IrValue *x);

/* expand.c: an operation on registers in terms of others; NULL if there is no rule. */
IrValue *legal_expand(Legalizer *l, Operation operation);
/* The extension of a whole block, on a target that has no instruction for it; else NULL. */
IrValue *legal_extend_block(Legalizer *l, Operation operation);

/* grouped.c: sums over neighbouring lanes. */
/* A grouped operation or a sum of pairs, on registers; NULL for any other. */
IrValue *legal_expand_grouped(Legalizer *l, Operation operation);
/* The products of the lanes, in lanes twice as wide. */
IrValue *legal_long_product(Legalizer *l, IrValue *x, IrValue *y, bool is_signed);
/* The sums of as many neighbours in `x` as make one lane of `type`, which has wider elements. */
IrValue *legal_group_sums(Legalizer *l, IrType type, IrValue *x, bool is_signed);

/* across.c: from all the lanes of a vector to a scalar. */
IrValue *legal_least(Legalizer *l, IrValue *x);
/* For `extract`, which is not legal yet: one instruction if it ends a whole fold, or else NULL. */
IrValue *legal_fold_across(Legalizer *l, const IrValue *extract);
/* A bit for each lane of a mask in one block, or NULL if the target cannot add across. */
IrValue *legal_bits_across(Legalizer *l, IrValue *mask);

/* compare.c */
IrValue *legal_compare(Legalizer *l, IrPredicate predicate, IrValue *x, IrValue *y);
IrValue *legal_select(Legalizer *l, IrValue *mask, IrValue *then, IrValue *otherwise);
/* The two above for legal_apply, on registers; NULL if they must go lane by lane. */
IrValue *legal_compare_registers(Legalizer *l, Operation operation);
IrValue *legal_select_registers(Legalizer *l, Operation operation);

/* mask.c */
/* A constant of `type` with all ones in the lanes that are on. */
IrValue *legal_constant_mask(Legalizer *l, const IrValue *mask, IrType type);
/* `mask` in the form that goes with vectors of `type`. */
IrValue *legal_mask_for(Legalizer *l, IrValue *mask, IrType type);
IrValue *legal_mask_logic(Legalizer *l, IrOp op, IrValue *x, IrValue *y);
/* A bit for each lane, in an integer of at least 8 bits, and back. */
IrValue *legal_mask_bits(Legalizer *l, IrValue *mask);
IrValue *legal_mask_of_bits(Legalizer *l, IrValue *bits, unsigned lanes);
IrValue *legal_mask_half(Legalizer *l, IrValue *mask, unsigned which);
IrValue *legal_mask_join(Legalizer *l, IrValue *low, IrValue *high);

/* memory.c: `mask` may be NULL. */
IrValue *legal_load(Legalizer *l, IrType type, IrValue *pointer, IrValue *mask);
void legal_store(Legalizer *l, IrValue *pointer, IrValue *value, IrValue *mask);

/* shuffle.c */
IrValue *legal_shuffle(Legalizer *l, IrValue *x, IrValue *y, unsigned lanes, const int *picks);
/* Each block of `packed` has 8 bytes from either of two registers. Puts the first one's first. */
IrValue *legal_order_packed(Legalizer *l, IrType type, IrValue *packed);
/* permute.c: picks from two registers of bytes, of one size; NULL if the target has no way. */
IrValue *legal_permute(Legalizer *l, IrValue *x, IrValue *y, const int *picks);

/* fuse.c: shares equal instructions, drops dead ones, and merges those that one can do. */
void legal_fuse(Legalizer *l, const IrBlocks *blocks, uint32_t first_id);
/* Whether `value` only computes or reads, and may be shared, dropped, or moved up to a write. */
bool legal_is_movable(const IrValue *value);

/* addresses.c */
void legal_share_addresses(IrFunction *function);

/* schedule.c */
void legal_schedule(IrFunction *function, const Target *target);

#endif
