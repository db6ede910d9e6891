#include "legalize/trials.h"

enum { MAX_LANES = 512 };

typedef enum {
    MASK_COMPARED,
    MASK_OF_BYTES,
    MASK_OF_QUADS,
    MASK_TESTED,
    MASK_CONSTANT,
    MASK_PREFIX,
    MASK_OF_BITS,
    MASK_SPLAT,
    MASK_BOTH,
    MASK_EITHER,
    MASK_INVERTED,
    MASK_SELECTED,
    MASK_REVERSED,
    MASK_JOINED,
    MASK_UPPER_HALF,
    MASK_INSERTED,
    MASK_SOURCE_COUNT
} Source;

typedef enum {
    USE_SELECT,
    USE_SELECT_ZERO,
    USE_ZERO_SELECT,
    USE_EXTEND,
    USE_BITS,
    USE_EXTRACT,
    USE_LOAD,
    USE_STORE,
    USE_COUNT
} Use;

IrValue *compared_input(Trial *trial, IrType type)
{
    IrValue *x = trial_input(trial, type, DOMAIN_ANY);
    return ir_compare(&trial->b, IR_GT | IR_SIGNED, x, ir_const(trial->b.function, type, 0));
}

static IrValue *prefix_mask(Trial *trial, unsigned lanes, unsigned length)
{
    uint64_t on[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        on[i] = i < length;
    return ir_const_lanes(trial->b.function, ir_vector(IR_I1, lanes), on);
}

static bool has_integer(IrType mask)
{
    return ir_lanes(mask) <= 128;
}

static IrType bits_of(IrType mask)
{
    return ir_int_type(8 * ir_size(mask));
}

static IrValue *rearranged_mask(Trial *trial, IrType type, Source source)
{
    unsigned lanes = ir_lanes(type);
    int picks[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = (int)(source == MASK_REVERSED ? lanes - 1 - i
                         : source == MASK_JOINED ? i
                                                 : lanes + i);
    bool joins = source == MASK_JOINED && lanes > 2;
    IrType from = ir_vector(type, joins                       ? lanes / 2
                                  : source == MASK_UPPER_HALF ? 2 * lanes
                                                              : lanes);
    IrValue *x = compared_input(trial, from);
    return ir_shuffle(&trial->b, x, joins ? compared_input(trial, from) : NULL, lanes, picks);
}

static IrValue *tested_mask(Trial *trial, IrType type, IrPredicate predicate)
{
    IrType ints = ir_with_element(type, ir_int_type(ir_bits(type)));
    IrValue *bits = ir_binary_const(&trial->b, IR_AND, trial_input(trial, ints, DOMAIN_ANY), 0x41);
    return ir_compare(&trial->b, predicate, bits, ir_const(trial->b.function, ints, 0));
}

/* It takes up to three inputs. */
static IrValue *make_mask(Trials *trials, Trial *trial, IrType type, Source source)
{
    IrBuilder *b = &trial->b;
    IrType mask = ir_with_element(type, IR_I1), bytes = ir_with_element(type, IR_I8);
    unsigned lanes = ir_lanes(type), random = (unsigned)trial_random(&trials->random);
    switch (source) {
    case MASK_OF_BYTES:
        return trial_input(trial, mask, DOMAIN_ANY);
    case MASK_OF_QUADS:
        return compared_input(trial, ir_with_element(type, IR_F64));
    case MASK_TESTED:
        return tested_mask(trial, type, random % 2 ? IR_EQ : IR_NE);
    case MASK_CONSTANT:
        return random_constant(trials, trial, mask);
    case MASK_PREFIX:
        return prefix_mask(trial, lanes, random % (lanes + 1));
    case MASK_OF_BITS:
        if (!has_integer(mask))
            return compared_input(trial, bytes);
        return ir_cast(b, IR_BITCAST, mask, trial_input(trial, bits_of(mask), DOMAIN_ANY));
    case MASK_SPLAT:
        return ir_splat(b, trial_input(trial, IR_I1, DOMAIN_ANY), lanes);
    case MASK_REVERSED:
    case MASK_JOINED:
    case MASK_UPPER_HALF:
        return rearranged_mask(trial, type, source);
    default:
        break;
    }
    IrValue *first = compared_input(trial, type);
    switch (source) {
    case MASK_BOTH:
        return ir_binary(b, IR_AND, first, make_mask(trials, trial, type, random % MASK_BOTH));
    case MASK_EITHER:
        return ir_binary(b, IR_OR, make_mask(trials, trial, type, random % MASK_BOTH), first);
    case MASK_INVERTED:
        return ir_binary(b, IR_AND, ir_binary_const(b, IR_XOR, first, 1),
                         compared_input(trial, bytes));
    case MASK_SELECTED:
        return ir_select(b, first, compared_input(trial, bytes),
                         random_constant(trials, trial, mask));
    case MASK_INSERTED:
        return ir_insert_lane(b, first, trial_input(trial, IR_I1, DOMAIN_ANY), random % lanes);
    default:
        return first;
    }
}

static IrValue *use_mask(Trials *trials, Trial *trial, IrType type, IrValue *mask, Use use)
{
    IrBuilder *b = &trial->b;
    IrValue *zero = ir_const(b->function, type, 0), *result = b->function->params[0];
    switch (use) {
    case USE_SELECT:
        return ir_select(b, mask, trial_input(trial, type, DOMAIN_ANY),
                         random_constant(trials, trial, type));
    case USE_SELECT_ZERO:
        return ir_select(b, mask, trial_input(trial, type, DOMAIN_ANY), zero);
    case USE_ZERO_SELECT:
        return ir_select(b, mask, zero, trial_input(trial, type, DOMAIN_ANY));
    case USE_EXTEND:
        return ir_cast(b, ir_is_int(type) ? IR_SEXT : IR_UITOFP, type, mask);
    case USE_BITS:
        return has_integer(mask->type) ? ir_cast(b, IR_BITCAST, bits_of(mask->type), mask) : mask;
    case USE_EXTRACT:
        return ir_extract(b, mask, (unsigned)(trial_random(&trials->random) % ir_lanes(type)));
    case USE_LOAD:
        return ir_emit(b, IR_LOAD_IF, type, 2,
                       (IrValue *[]){trial_buffer(trial, type, DOMAIN_ANY), mask});
    default:
        ir_emit(b, IR_STORE_IF, IR_VOID, 3,
                (IrValue *[]){result, trial_input(trial, type, DOMAIN_ANY), mask});
        return ir_load(b, type, result);
    }
}

/* The upper half of the vector lies in the unmapped page, and is switched off. */
static void add_overhang(Trials *trials, IrType type, bool is_constant, bool stores)
{
    Trial *trial =
        trial_begin(trials, "%s %s at a page's end under a %s mask", stores ? "store" : "load",
                    trial_type(trials, type), is_constant ? "constant" : "computed");
    IrBuilder *b = &trial->b;
    unsigned lanes = ir_lanes(type);
    IrValue *mask = is_constant ? prefix_mask(trial, lanes, lanes / 2 - (lanes > 2))
                                : trial_input(trial, ir_vector(IR_I1, lanes), DOMAIN_LOW_HALF);
    IrValue *start = stores ? b->function->params[0] : trial_buffer(trial, type, DOMAIN_ANY);
    IrValue *at = ir_offset(b, start, ir_size(type) / 2);
    if (stores)
        ir_emit(b, IR_STORE_IF, IR_VOID, 3,
                (IrValue *[]){at, trial_input(trial, type, DOMAIN_ANY), mask});
    trial_end(trial, stores ? ir_load(b, type, start)
                            : ir_emit(b, IR_LOAD_IF, type, 2, (IrValue *[]){at, mask}));
}

void add_mask_trials(Trials *trials, IrType type)
{
    if (ir_element(type) == IR_F16)
        return;
    if (ir_element(type) == IR_I8)
        trials_add_operations(trials, ir_with_element(type, IR_I1));
    for (Source source = 0; source < MASK_SOURCE_COUNT; source++)
        for (Use use = 0; use < USE_COUNT; use++) {
            /* Floats differ from integers only where they are compared or used directly. */
            if (ir_is_float(type) && source != MASK_COMPARED)
                continue;
            Trial *trial = trial_begin(trials, "mask %u in use %u on %s", source, use,
                                       trial_type(trials, type));
            IrValue *mask = make_mask(trials, trial, type, source);
            trial_end(trial, use_mask(trials, trial, type, mask, use));
        }
    for (unsigned variant = 0; variant < 4; variant++)
        add_overhang(trials, type, variant & 1, variant & 2);
}
