/* Vector instructions and their encodings: read by the legaliser, the cost model and the back end.
 */
#ifndef TARGET_INSTRUCTION_H
#define TARGET_INSTRUCTION_H

#include "ir/ops.h"
#include "ir/type.h"
#include "target/costs.h"

/* What an instruction does, where no opcode says it. A block is 16 bytes of a register. */
enum {
    ROLE_VIEW = IR_OP_COUNT, /* the same register at another size; new bytes are unspecified */
    ROLE_SHL_BY,             /* x, count: one count for all lanes */
    ROLE_LSHR_BY,
    ROLE_ASHR_BY,
    ROLE_ROTATE_BY,    /* to the left */
    ROLE_LSHR_NEGATED, /* x, minus each lane's count */
    ROLE_ASHR_NEGATED,
    ROLE_AND_NOT,        /* ~x & y */
    ROLE_MUL_SIGNED_LOW, /* the product of each lane's low half */
    ROLE_MUL_UNSIGNED_LOW,
    ROLE_MUL_SIGNED_LONG, /* the products in lanes twice as wide */
    ROLE_MUL_UNSIGNED_LONG,
    ROLE_MUL_SIGNED_HIGH, /* the upper half of each product */
    ROLE_MUL_UNSIGNED_HIGH,
    ROLE_MUL_ROUNDED,     /* (x * y + 0x4000) >> 15, signed and wrapping */
    ROLE_SIGNED_HALF_SUM, /* (x + y) >> 1, without overflow */
    ROLE_UNSIGNED_HALF_SUM,
    ROLE_SIGNED_AVERAGE, /* (x + y + 1) >> 1 */
    ROLE_UNSIGNED_AVERAGE,
    ROLE_ADD_SIGNED_SATURATED,
    ROLE_ADD_UNSIGNED_SATURATED,
    ROLE_SUB_SIGNED_SATURATED,
    ROLE_SUB_UNSIGNED_SATURATED,
    ROLE_NARROW_SIGNED, /* signed lanes, saturated to half their width */
    ROLE_NARROW_UNSIGNED,
    ROLE_PACK_SIGNED, /* the same of a block of x and one of y, side by side */
    ROLE_PACK_UNSIGNED,
    ROLE_APPLY_SIGN,       /* -x, 0 or x, by the sign of y */
    ROLE_LOGIC3,           /* x, y, z, truth table */
    ROLE_ADD_SIGNED_PAIRS, /* the sums of neighbours in lanes twice as wide */
    ROLE_ADD_UNSIGNED_PAIRS,
    ROLE_DOT2_ADD, /* sum, x, y */
    ROLE_DOT4_ADD,
    ROLE_SDOT4_ADD,
    ROLE_UDOT4_ADD,
    ROLE_ADD_ACROSS,  /* all the lanes of a block folded, in lane 0 */
    ROLE_FADD_ACROSS, /* of two lanes only, which have no order */
    ROLE_SMIN_ACROSS,
    ROLE_SMAX_ACROSS,
    ROLE_UMIN_ACROSS,
    ROLE_UMAX_ACROSS,
    ROLE_FMA_ONTO_FACTOR,  /* x, y, z: x * y + z, where IR_FMA's row overwrites z */
    ROLE_FMA_NEGATED,      /* z, x, y: z - x * y */
    ROLE_FMA_LESS,         /* z, x, y: x * y - z */
    ROLE_FMA_NEGATED_LESS, /* z, x, y: -(x * y) - z */
    ROLE_ROUND,            /* x, mode */
    ROLE_LEAST_WORD,       /* the least unsigned 16-bit lane, in lane 0 */
    ROLE_UNSIGNED_COMPARE, /* x, y, predicate, as IR_ICMP and IR_FCMP rows are */
    ROLE_TEST_ANY,         /* (x & y) != 0 */
    ROLE_TEST_NONE,
    ROLE_EQUAL, /* all ones where it holds */
    ROLE_GREATER,
    ROLE_AT_LEAST,
    ROLE_ABOVE, /* the two before, unsigned */
    ROLE_NOT_BELOW,
    ROLE_FLOAT_EQUAL, /* none holds for a NaN */
    ROLE_FLOAT_GREATER,
    ROLE_FLOAT_AT_LEAST,
    ROLE_SIGN_BITS,   /* the lanes' top bits, as an integer */
    ROLE_MOVE,        /* from a register or memory, under a mask */
    ROLE_FROM_SCALAR, /* an integer, or that many bytes of memory, above which are zeros */
    ROLE_BROADCAST,   /* lane 0 in every lane */
    ROLE_COPY_LANE,   /* x, lane: that lane in every lane */
    ROLE_UPPER_HALF,  /* the upper 8 bytes of a block in its lower 8 */
    ROLE_LOAD_UPPER,  /* x, pointer: 8 bytes in place of the upper 8 of a block */
    ROLE_LOAD_BLOCKS, /* pointer: a block of memory in every block */
    ROLE_LOAD_HALVES, /* pointer: two blocks of memory in each half */
    ROLE_HIGH_HALF,   /* x, 1 */
    ROLE_JOIN,        /* low half viewed at full size, high half, 1 */
    ROLE_SHIFT_BYTES, /* x, count: each block moves down */
    ROLE_SPLICE,      /* x, y, count: the same, with bytes of y moving in */
    ROLE_ALIGN,       /* y, x, count: the same; with lanes wider than bytes, across the register */
    ROLE_BLEND,       /* x, y, a bit for each lane that comes from y */
    ROLE_REVERSE_WORDS, /* the lanes within each 4 bytes */
    ROLE_REVERSE_QUADS,
    ROLE_ZIP_LOW, /* the low halves of two blocks, interleaved */
    ROLE_ZIP_HIGH,
    ROLE_ZIP_EVENS, /* their even lanes, interleaved */
    ROLE_ZIP_ODDS,
    ROLE_EVENS, /* the even lanes of one block, then of the other */
    ROLE_ODDS,
    ROLE_PACK,            /* two blocks of a mask narrowed into one */
    ROLE_PICK_WORDS,      /* x, four 2-bit picks within each block */
    ROLE_PICK_LOW_SHORTS, /* the same for the first four 16-bit lanes */
    ROLE_PICK_QUADS,      /* the same for the 64-bit lanes of each two blocks */
    ROLE_PICK_PAIRS,      /* x, y, as ROLE_PICK_WORDS with two from each */
    ROLE_PICK_BLOCKS,     /* x, y, the same for the four blocks of a register */
    ROLE_PICK_HALVES,     /* x, y, two 4-bit picks among their four blocks */
    ROLE_LOOKUP,          /* x, byte picks within each block */
    ROLE_PERMUTE,         /* picks, x */
    ROLE_PERMUTE2,        /* x, picks, y */
    ROLE_FUSED,           /* whatever the fusions that give it do */
};

enum {
    ROW_COMMUTES = 1 << 0,
    ROW_TIED = 1 << 1,       /* the result overwrites the first operand */
    ROW_IN_PLACE = 1 << 2,   /* the same in its SSE form, though it has one source */
    ROW_NO_MEMORY = 1 << 3,  /* else the last source may be in memory */
    ROW_WIDENS = 1 << 4,     /* reads only as much of its source as a whole result needs */
    ROW_MASKABLE = 1 << 5,   /* takes a write mask with a bit for each lane of `type` */
    ROW_VEX_ONLY = 1 << 6,   /* cannot reach registers 16 to 31 */
    ROW_ON_MASKS = 1 << 7,   /* works on mask registers alone: no `v` in its name, no write mask */
    ROW_TO_MASK = 1 << 8,    /* compares into a mask register, and clears the bits above its lanes
                                and those that a write mask switches off */
    ROW_BROADCASTS = 1 << 9, /* with mask registers, its last source may be one element in memory,
                                if its lanes have 4 or 8 bytes */
};

/* Operands stand in the order of the processor's manual, with any write mask last. */
struct Instruction {
    unsigned op; /* an IrOp or a role */
    IrType type; /* the result's element; IR_VOID for any but a mask's */
    IrType from; /* the source's element, where it matters */
    const char *name;
    uint32_t features;
    unsigned sizes; /* of its widest register, in bytes, or-ed together */
    unsigned flags;
    CostClass cost;   /* for pricing only */
    const char *text; /* GCC's asm template; NULL for x86, where the operands decide it */
};

/* `outer` is `result` if its operands come from the instructions `inner`. All are names of rows,
 * and NULL stands for any operand. The result takes each inner instruction's operands in its place.
 */
typedef struct {
    const char *result, *outer, *inner[3];
    bool shares; /* the two inner instructions must have the same operands, which are taken once */
} Fusion;

typedef VEC(const Fusion *) Fusions;

/* Of the rows or fusions that fit, the first is taken. */
typedef struct {
    const Instruction *rows;
    unsigned row_count;
    const Fusion *fusions;
    unsigned fusion_count;
} InstructionSet;

/* What lanes that the write mask switches off become; a merge has their values first. */
typedef enum { MASKING_NONE, MASKING_ZERO, MASKING_MERGE, MASKING_COUNT } Masking;

typedef struct {
    const Instruction *row;
    Masking masking;
    bool broadcasts; /* its operand in memory is one lane, for all */
} InstructionForm;

/* Whether the load unit does all its work, and its class does not count. */
static inline bool instruction_only_loads(const Instruction *row)
{
    return row->op == ROLE_LOAD_BLOCKS || row->op == ROLE_LOAD_HALVES;
}

extern const InstructionSet x86_instructions, aarch64_instructions;

/* Fills in the rows that `target` has. */
void instruction_index(Arena *arena, Target *target, const InstructionSet *set);

/* The best row for a register of `size` bytes, or NULL. */
const Instruction *instruction_find(const Target *target, unsigned op, IrType type, IrType from,
                                    unsigned size);

/* Whether the grouped operation `op` is about one instruction, so that it is worth forming. With
 * `by_one`, every lane of its second operand is 1, and it only adds up neighbours. */
bool instruction_groups(const Target *target, IrOp op, bool by_one);

/* The fusions that start from `outer`. */
Fusions instruction_fusions(const Target *target, const Instruction *outer);

/* Between a form and the name that an IR_MACHINE value carries. An unknown name has no row. */
const char *instruction_name(Arena *arena, InstructionForm form);
InstructionForm instruction_named(const Target *target, const char *name);

#endif
