/* All that is tuned to a family of processors: what instructions cost, and the thresholds of the
 * passes. Nothing here decides what is legal or how it is encoded, so any figures give right code.
 */
#ifndef TARGET_COSTS_H
#define TARGET_COSTS_H

#include "target/processor.h"
#include "target/target.h"

/* Instructions of one class cost the same. */
typedef enum {
    CLASS_FREE,
    CLASS_SIMPLE,
    CLASS_SHIFT,
    CLASS_MULTIPLY,
    CLASS_WIDE_MULTIPLY,
    CLASS_DOT,        /* of bytes, where adding to the last result is quicker than multiplying */
    CLASS_ACCUMULATE, /* a widening sum onto its first operand */
    CLASS_ACROSS,
    CLASS_FLOAT_ADD,
    CLASS_FLOAT_MULTIPLY,
    CLASS_FLOAT_PICK,
    CLASS_DIVIDE,
    CLASS_CONVERT,
    CLASS_SHUFFLE, /* within blocks */
    CLASS_PERMUTE, /* across blocks */
    CLASS_WIDEN,   /* narrow memory is extended or broadcast; if left out, as a register is */
    CLASS_TO_MASK,
    CLASS_MASK,
    CLASS_TRANSFER, /* between general and vector or mask registers */
    CLASS_LOAD,     /* into a vector register */
    CLASS_STORE,
    CLASS_SCALAR,
    CLASS_SCALAR_LOAD,
    CLASS_SCALAR_MULTIPLY,
    CLASS_SCALAR_DIVIDE,
    CLASS_CALL,
    CLASS_COUNT
} CostClass;

typedef enum {
    UNIT_SCALAR,
    UNIT_LOAD,
    UNIT_STORE,
    UNIT_VECTOR, /* all vector pipes; those below are each a part of them */
    UNIT_ADDER,
    UNIT_MULTIPLIER,
    UNIT_SHUFFLER,
    UNIT_DIVIDER,
    UNIT_TRANSFER,
    UNIT_COUNT
} Unit;

typedef struct {
    Unit unit;
    float cycles;      /* for which it keeps the whole unit busy, on up to 256 bits */
    float wide_cycles; /* on 512 bits */
    float latency;
} ClassCost;

/* plan/price.c */
typedef struct {
    double issue_weight;      /* the share of a price that is issue slots, not the busiest unit */
    double exposed_latency;   /* the share of a critical path that the code around does not hide */
    double clearing_cycles;   /* for leaving code that used more than 128 bits */
    unsigned bit_count;       /* scalar operations for a population count with no instruction */
    unsigned constant_divide; /* multiplications that a division by a constant is worth */
    unsigned guarded_access;  /* scalar operations that a branch around an access is worth */
} PriceTuning;

/* opt/if_convert.c */
typedef struct {
    unsigned scalar_budget; /* instructions that cost less than a branch that may be mispredicted */
    unsigned vector_budget; /* a longer arm is better searched for trees where it stands */
    unsigned most_cases;    /* of a switch that becomes selects */
} BranchTuning;

/* vectorize/transform/ and plan/variants.c */
typedef struct {
    double margin;           /* the share of the price below which a transformation is left out */
    double unrolling_margin; /* the same for unrolling a loop with a constant count */
    double keeping_margin;   /* the same for keeping one */
    double checks_margin;    /* the same for the checks before a block, which must gain something */
    unsigned aligned_bytes;  /* loaded, from which such a loop is kept so that it can align them */
    unsigned short_row;      /* elements; the prefetcher follows only so many longer rows at once */
    unsigned short_rows, long_rows; /* in a tile */
    unsigned patience;              /* iterations that take as long as starting a search */
} VariantTuning;

/* vectorize/loop/ and plan/steps.c */
typedef struct {
    unsigned most_accumulators, column_accumulators;
    unsigned separate_chunks;     /* of a step that each get an accumulator */
    unsigned shared_accumulators; /* for more chunks than that */
    unsigned chains;              /* long ones that are overlapped */
    unsigned short_step;          /* instructions, up to which short runs go by 4, 2 and 1 steps */
    unsigned longest_turn;        /* instructions */
    unsigned shortest_step;       /* iterations that a step of batches is cut down to */
    unsigned few_steps;           /* that gain nothing from being aligned */
    unsigned least_long_steps, aligning_cycles;
    unsigned long_run_bytes;    /* that repay a masked load from a page that is not there */
    unsigned searched_steps;    /* a position is looked for again within about so many */
    unsigned searched_vectors;  /* that a long search tests at once */
    unsigned most_rows;         /* of a nest, at once: each takes a register for its address */
    unsigned longest_row_bytes; /* longer rows gain more from being aligned than from one fold */
    unsigned far_step;          /* bytes, beyond which each iteration has a load of its own */
    unsigned search_cycles;     /* that a search for an exit takes, however short */
    unsigned run_cycles;        /* that any run takes, to be called and to begin */
    unsigned loop_instructions; /* that count and branch */
    double exposed_wait;        /* the share of a wait for a chain that other work does not fill */
    double skipped_share;       /* of a scalar iteration, that a branch around a load saves */
} LoopTuning;

/* vectorize/loop/tile.c, jam.c and plan/tiles.c */
typedef struct {
    double margin; /* the share of a tile's price that a wider one must be under to displace it */
    unsigned least_rows, least_transposed_rows; /* that repay packing */
    unsigned panel_bytes;   /* that stay in the first-level cache, on the stack */
    unsigned partial_bytes; /* of the sums of a block of rows, there too */
} TileTuning;

/* vectorize/block/, plan/slp.c and plan/choose.c */
typedef struct {
    double margin; /* the share of a plan's price that another must be under to displace it */
    unsigned chunks_per_chain;
    unsigned guarded_load; /* instructions, where scalar code would have stopped early */
    unsigned least_checked_run, most_checks; /* stores that repay checks at run time, and those */
    double
        staying_weight; /* what integer code costs besides, where vector code has to wait for it */
} PackTuning;

/* legalize/ */
typedef struct {
    unsigned long_chain;      /* instructions, from which a loop's chains are interleaved */
    double free_registers;    /* the share that a run of instructions may keep live unhindered */
    double most_registers;    /* the share that interleaving may keep live */
    unsigned repeats_cheaply; /* a bit for each class that a fusion may compute a second time */
} LegalizeTuning;

/* backend/ */
typedef struct {
    unsigned function_alignment, loop_alignment; /* in bytes */
    unsigned longest_inline_move;                /* bytes that are copied without a call */
    bool unrolls_scalar_loops;
} BackendTuning;

struct CostTable {
    float issue_width;
    float least_turn; /* cycles that a turn of a loop should take, to hide its counting and its
                         chain */
    ClassCost classes[CLASS_COUNT];
    PriceTuning price;
    BranchTuning branches;
    VariantTuning variants;
    LoopTuning loops;
    TileTuning tiles;
    PackTuning packs;
    LegalizeTuning legalize;
    BackendTuning backend;
};

extern const CostTable zen5_costs, general_costs, neon_costs;

/* The table for its family, or NULL if it has none. */
const CostTable *costs_of_processor(Processor processor);
/* For the plans of --fp=reproducible: it has no prices, and a change to it changes results. */
extern const CostTable portable_costs;

/* What passes that get no target go by. */
static inline const CostTable *costs_or_general(const CostTable *costs)
{
    return costs ? costs : &general_costs;
}

#endif
