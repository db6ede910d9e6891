/* One table for each family of processors. The figures need only rank plans rightly. */
#include "target/costs.h"

/* What no measurement has yet set apart by family. A table may give a group its own values. */
/* clang-format off */
#define USUAL_PRICE \
    {.issue_weight = 0.2, .exposed_latency = 0.1, .clearing_cycles = 0.3, \
     .bit_count = 15, .constant_divide = 3, .guarded_access = 4}
#define USUAL_BRANCHES {.scalar_budget = 6, .vector_budget = 96, .most_cases = 16}
#define USUAL_VARIANTS \
    {.margin = 0.9, .unrolling_margin = 0.7, .keeping_margin = 0.96, .checks_margin = 1.02, \
     .aligned_bytes = 2560, \
     .short_row = 256, .short_rows = 64, .long_rows = 8, .patience = 64}
#define USUAL_LOOPS \
    {.most_accumulators = 8, .column_accumulators = 4, .separate_chunks = 8, \
     .shared_accumulators = 4, .chains = 4, .short_step = 8, .longest_turn = 800, \
     .shortest_step = 4, .few_steps = 16, .least_long_steps = 8, .aligning_cycles = 18, \
     .long_run_bytes = 1 << 16, .searched_steps = 256, .searched_vectors = 4, .most_rows = 8, \
     .longest_row_bytes = 1024, .far_step = 32, .search_cycles = 8, .run_cycles = 8, .loop_instructions = 2, \
     .exposed_wait = 0.85, .skipped_share = 0.4}
#define USUAL_TILES \
    {.margin = 0.95, .least_rows = 4, .least_transposed_rows = 8, .panel_bytes = 16384, \
     .partial_bytes = 32768}
#define USUAL_PACKS \
    {.margin = 0.98, .chunks_per_chain = 4, .guarded_load = 16, .least_checked_run = 3, \
     .most_checks = 8, .staying_weight = 0.1}
#define USUAL_LEGALIZE \
    {.long_chain = 12, .free_registers = 0.5, .most_registers = 0.875, \
     .repeats_cheaply = 1U << CLASS_SIMPLE | 1U << CLASS_SHIFT | 1U << CLASS_SHUFFLE}
#define USUAL_BACKEND \
    {.function_alignment = 64, .loop_alignment = 64, .longest_inline_move = 128, \
     .unrolls_scalar_loops = true}
#define USUAL_TUNING \
    .price = USUAL_PRICE, .branches = USUAL_BRANCHES, .variants = USUAL_VARIANTS, \
    .loops = USUAL_LOOPS, .tiles = USUAL_TILES, .packs = USUAL_PACKS, \
    .legalize = USUAL_LEGALIZE, .backend = USUAL_BACKEND

/* What scheduling models leave out or flatter, such as accesses across cache lines. */
#define X86_CLASSES \
    [CLASS_TRANSFER] = {UNIT_TRANSFER, 1, 1, 3}, \
    [CLASS_LOAD] = {UNIT_LOAD, 0.5F, 0.9F, 7}, \
    [CLASS_STORE] = {UNIT_STORE, 0.7F, 1.2F, 1}, \
    [CLASS_SCALAR] = {UNIT_SCALAR, 0.25F, 0.25F, 1}, \
    [CLASS_SCALAR_LOAD] = {UNIT_LOAD, 0.4F, 0.4F, 5}, \
    [CLASS_SCALAR_MULTIPLY] = {UNIT_SCALAR, 0.8F, 0.8F, 3}, \
    [CLASS_SCALAR_DIVIDE] = {UNIT_SCALAR, 7, 7, 18}, \
    [CLASS_CALL] = {UNIT_SCALAR, 20, 20, 35}
#define ZEN_CLASSES X86_CLASSES, [CLASS_WIDEN] = {UNIT_SHUFFLER, 0.5F, 0.5F, 1}
#define NEON_CLASSES \
    [CLASS_TRANSFER] = {UNIT_TRANSFER, 1, 1, 3}, \
    [CLASS_STORE] = {UNIT_STORE, 1, 1, 2}, \
    [CLASS_SCALAR_DIVIDE] = {UNIT_SCALAR, 8, 8, 12}, \
    [CLASS_CALL] = {UNIT_SCALAR, 20, 20, 35}
#define X86_LEAST_TURN 3.9F /* as a newer core may do in two what a table gives four */
#define ZEN_LEAST_TURN X86_LEAST_TURN
#define NEON_LEAST_TURN 1.9F
/* clang-format on */

/* Four vector pipes, each 512 bits wide. */
const CostTable zen5_costs = {
    .issue_width = 7,
    .least_turn = 1.9F,
    .classes =
        {
            [CLASS_SIMPLE] = {UNIT_VECTOR, 0.25F, 0.27F, 2},
            [CLASS_SHIFT] = {UNIT_SHUFFLER, 0.5F, 0.5F, 2},
            [CLASS_MULTIPLY] = {UNIT_MULTIPLIER, 0.5F, 0.5F, 4},
            [CLASS_WIDE_MULTIPLY] = {UNIT_MULTIPLIER, 0.5F, 0.5F, 3},
            [CLASS_FLOAT_ADD] = {UNIT_ADDER, 0.5F, 0.5F, 2},
            [CLASS_FLOAT_MULTIPLY] = {UNIT_MULTIPLIER, 0.5F, 0.5F, 4},
            [CLASS_FLOAT_PICK] = {UNIT_ADDER, 0.5F, 0.5F, 2},
            [CLASS_DIVIDE] = {UNIT_DIVIDER, 4, 4, 13},
            [CLASS_CONVERT] = {UNIT_ADDER, 0.5F, 0.5F, 3},
            [CLASS_SHUFFLE] = {UNIT_VECTOR, 0.25F, 0.27F, 2},
            [CLASS_PERMUTE] = {UNIT_SHUFFLER, 0.5F, 0.5F, 4},
            [CLASS_TO_MASK] = {UNIT_MULTIPLIER, 0.5F, 0.5F, 4},
            [CLASS_MASK] = {UNIT_MULTIPLIER, 0.5F, 0.5F, 1},
            [CLASS_TRANSFER] = {UNIT_TRANSFER, 0.8F, 0.8F, 6},
            [CLASS_LOAD] = {UNIT_LOAD, 0.5F, 0.8F, 8},
            [CLASS_STORE] = {UNIT_STORE, 0.5F, 1, 1},
            [CLASS_SCALAR] = {UNIT_SCALAR, 0.2F, 0.2F, 1},
            [CLASS_SCALAR_LOAD] = {UNIT_LOAD, 0.3F, 0.3F, 4},
            [CLASS_SCALAR_MULTIPLY] = {UNIT_SCALAR, 0.35F, 0.35F, 3},
            [CLASS_SCALAR_DIVIDE] = {UNIT_SCALAR, 6, 6, 14},
            [CLASS_CALL] = {UNIT_SCALAR, 15, 15, 30},
        },
    USUAL_TUNING,
};

/* Three pipes of 256 bits, or two of 512: for a named level, and for an unknown processor. */
const CostTable general_costs = {
    .issue_width = 5,
    .least_turn = X86_LEAST_TURN,
    .classes =
        {
            [CLASS_SIMPLE] = {UNIT_VECTOR, 0.33F, 0.5F, 1},
            [CLASS_SHIFT] = {UNIT_MULTIPLIER, 0.5F, 1, 1},
            [CLASS_MULTIPLY] = {UNIT_MULTIPLIER, 0.5F, 0.8F, 5},
            [CLASS_WIDE_MULTIPLY] = {UNIT_MULTIPLIER, 1, 1.5F, 10},
            [CLASS_FLOAT_ADD] = {UNIT_ADDER, 0.5F, 0.7F, 4},
            [CLASS_FLOAT_MULTIPLY] = {UNIT_MULTIPLIER, 0.5F, 0.7F, 4},
            [CLASS_FLOAT_PICK] = {UNIT_ADDER, 0.5F, 0.7F, 4},
            [CLASS_DIVIDE] = {UNIT_DIVIDER, 5, 10, 14},
            [CLASS_CONVERT] = {UNIT_ADDER, 0.5F, 1, 5},
            [CLASS_SHUFFLE] = {UNIT_SHUFFLER, 0.5F, 1, 1},
            [CLASS_PERMUTE] = {UNIT_SHUFFLER, 1, 1, 3},
            [CLASS_TO_MASK] = {UNIT_SHUFFLER, 1, 1, 3},
            [CLASS_MASK] = {UNIT_MULTIPLIER, 1, 1, 2},
            X86_CLASSES,
        },
    USUAL_TUNING,
};

/* Estimates for a core with two pipes of 128 bits, of which one multiplies integers and one shifts,
 * as in Neoverse N1. */
const CostTable neon_costs = {
    .issue_width = 4,
    .least_turn = NEON_LEAST_TURN,
    .classes =
        {
            [CLASS_SIMPLE] = {UNIT_VECTOR, 0.5F, 0.5F, 2},
            [CLASS_SHIFT] = {UNIT_SHUFFLER, 1, 1, 2},
            [CLASS_MULTIPLY] = {UNIT_MULTIPLIER, 1, 1, 4},
            [CLASS_WIDE_MULTIPLY] = {UNIT_MULTIPLIER, 2, 2, 5},
            [CLASS_DOT] = {UNIT_VECTOR, 0.5F, 0.5F, 2},
            [CLASS_ACCUMULATE] = {UNIT_SHUFFLER, 1, 1, 4},
            [CLASS_ACROSS] = {UNIT_SHUFFLER, 1, 1, 5},
            [CLASS_FLOAT_ADD] = {UNIT_VECTOR, 0.5F, 0.5F, 2},
            [CLASS_FLOAT_MULTIPLY] = {UNIT_VECTOR, 0.5F, 0.5F, 4},
            [CLASS_FLOAT_PICK] = {UNIT_VECTOR, 0.5F, 0.5F, 2},
            [CLASS_DIVIDE] = {UNIT_DIVIDER, 7, 7, 12},
            [CLASS_CONVERT] = {UNIT_MULTIPLIER, 1, 1, 4},
            [CLASS_SHUFFLE] = {UNIT_VECTOR, 0.5F, 0.5F, 2},
            [CLASS_LOAD] = {UNIT_LOAD, 0.5F, 0.5F, 6},
            [CLASS_SCALAR] = {UNIT_SCALAR, 0.33F, 0.33F, 1},
            [CLASS_SCALAR_LOAD] = {UNIT_LOAD, 0.5F, 0.5F, 4},
            [CLASS_SCALAR_MULTIPLY] = {UNIT_SCALAR, 1, 1, 3},
            NEON_CLASSES,
        },
    USUAL_TUNING,
};

const CostTable portable_costs = {
    .loops = {.column_accumulators = 4,
              .separate_chunks = 8,
              .shared_accumulators = 4,
              .shortest_step = 4,
              .few_steps = 16,
              .least_long_steps = 8,
              .long_run_bytes = 1 << 16,
              .searched_steps = 256,
              .searched_vectors = 4,
              .most_rows = 8,
              .longest_row_bytes = 1024,
              .far_step = 32},
    .packs = {.chunks_per_chain = 4},
};

#define MODELLED(name, arch, width, ...)                                                           \
    static const CostTable name##_costs = {.issue_width = (width),                                 \
                                           .least_turn = arch##_LEAST_TURN,                        \
                                           .classes = {__VA_ARGS__, arch##_CLASSES},               \
                                           USUAL_TUNING};
#include "target/modelled_costs.def"

/* The first range that holds a processor's number is taken. */
static const struct {
    Vendor vendor;
    unsigned first, last;
    const CostTable *costs;
} processors[] = {
    /* clang-format off */
    {VENDOR_AMD, 0x1730, 0x17ff, &zen2_costs},
    {VENDOR_AMD, 0x1910, 0x191f, &zen4_costs},
    {VENDOR_AMD, 0x1960, 0x19af, &zen4_costs},
    {VENDOR_AMD, 0x1900, 0x19ff, &zen3_costs},
    {VENDOR_AMD, 0x1a00, 0xffff, &zen5_costs},
    {VENDOR_INTEL, 0x064e, 0x064e, &skylake_costs},
    {VENDOR_INTEL, 0x0655, 0x0655, &skylake_costs},     /* and Cascade Lake */
    {VENDOR_INTEL, 0x065e, 0x065e, &skylake_costs},
    {VENDOR_INTEL, 0x068e, 0x068e, &skylake_costs},     /* Kaby Lake, Coffee Lake */
    {VENDOR_INTEL, 0x069e, 0x069e, &skylake_costs},
    {VENDOR_INTEL, 0x06a5, 0x06a6, &skylake_costs},     /* Comet Lake */
    {VENDOR_INTEL, 0x066a, 0x066c, &ice_lake_costs},
    {VENDOR_INTEL, 0x067d, 0x067e, &ice_lake_costs},
    {VENDOR_INTEL, 0x068c, 0x068d, &ice_lake_costs},    /* Tiger Lake */
    {VENDOR_INTEL, 0x06a7, 0x06a7, &ice_lake_costs},    /* Rocket Lake */
    {VENDOR_INTEL, 0x068f, 0x068f, &golden_cove_costs}, /* Sapphire Rapids */
    {VENDOR_INTEL, 0x0697, 0x069a, &golden_cove_costs}, /* Alder Lake */
    {VENDOR_INTEL, 0x06aa, 0x06ae, &golden_cove_costs}, /* Meteor Lake, Granite Rapids */
    {VENDOR_INTEL, 0x06b7, 0x06ba, &golden_cove_costs}, /* Raptor Lake */
    {VENDOR_INTEL, 0x06bf, 0x06bf, &golden_cove_costs},
    {VENDOR_INTEL, 0x06cf, 0x06cf, &golden_cove_costs}, /* Emerald Rapids */
    {VENDOR_ARM, 0xd40, 0xd40, &neoverse_v1_costs},
    {VENDOR_ARM, 0xd49, 0xd49, &neoverse_n2_costs},
    {VENDOR_ARM, 0xd4f, 0xd4f, &neoverse_v2_costs},
    /* clang-format on */
};

const CostTable *costs_of_processor(Processor processor)
{
    for (unsigned i = 0; i < COUNT_OF(processors); i++)
        if (processors[i].vendor == processor.vendor && processor.number >= processors[i].first &&
            processor.number <= processors[i].last)
            return processors[i].costs;
    return NULL;
}
