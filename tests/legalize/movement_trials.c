#include "legalize/trials.h"

enum { MAX_LANES = 512 };

typedef enum {
    PICK_RANDOM,
    PICK_RANDOM_OF_ONE,
    PICK_WITHIN_BLOCKS,
    PICK_WHOLE_BLOCKS,
    PICK_IN_ORDER,
    PICK_UPPER,
    PICK_REVERSED,
    PICK_SHIFTED,
    PICK_NEIGHBOURS,
    PICK_EVEN,
    PICK_EVERY_THIRD,
    PICK_ZIP,
    PICK_ZIP_LOW_BLOCKS,
    PICK_ZIP_HIGH_BLOCKS,
    PICK_BLEND,
    PICK_ONE_LANE,
    PICK_FIRST_LANE,
    PICK_REVERSED_FOURS,
    PICK_REVERSED_EIGHTS,
    PICK_ALTERNATE,
    PICK_TWO_PER_BLOCK,
    PICK_COUNT
} Pattern;

/* Which of the two sources' lanes goes to lane `i`. Each source has `lanes`, a block `block`. */
static unsigned pick(Pattern pattern, unsigned i, unsigned lanes, unsigned block, unsigned random)
{
    unsigned start = i / block * block, zipped = start + i % block / 2 + i % 2 * lanes;
    const unsigned picks[PICK_COUNT] = {
        [PICK_RANDOM] = random,
        [PICK_RANDOM_OF_ONE] = random % lanes,
        [PICK_WITHIN_BLOCKS] = start + random % block,
        [PICK_WHOLE_BLOCKS] = 2 * start + block + i % block,
        [PICK_IN_ORDER] = i,
        [PICK_UPPER] = lanes / 2 + i,
        [PICK_REVERSED] = lanes - 1 - i % lanes,
        [PICK_SHIFTED] = i + 1,
        [PICK_NEIGHBOURS] = i ^ 1,
        [PICK_EVEN] = 2 * i,
        [PICK_EVERY_THIRD] = 3 * i + 1,
        [PICK_ZIP] = i / 2 + i % 2 * lanes,
        [PICK_ZIP_LOW_BLOCKS] = zipped,
        [PICK_ZIP_HIGH_BLOCKS] = zipped + block / 2,
        [PICK_BLEND] = i + random % 2 * lanes,
        [PICK_ONE_LANE] = 1,
        [PICK_FIRST_LANE] = 0,
        [PICK_REVERSED_FOURS] = i ^ 3,
        [PICK_REVERSED_EIGHTS] = i ^ 7,
        [PICK_ALTERNATE] = i + i % 2 * lanes,
        [PICK_TWO_PER_BLOCK] = start + random % block + (random >> 20) % 2 * lanes,
    };
    return picks[pattern] % (2 * lanes);
}

/* An input that is in a register, where the legaliser cannot load a part of it instead. */
static IrValue *computed_input(Trial *trial, IrType type)
{
    IrType ints = ir_with_element(type, ir_int_type(ir_bits(type)));
    IrValue *x = ir_binary_const(&trial->b, IR_XOR, trial_input(trial, ints, DOMAIN_ANY), 1);
    return ir_cast(&trial->b, IR_BITCAST, type, x);
}

static IrValue *some_input(Trials *trials, Trial *trial, IrType type)
{
    return trial_random(&trials->random) % 3 ? computed_input(trial, type)
                                             : trial_input(trial, type, DOMAIN_ANY);
}

/* Lanes that may hold anything are cleared afterwards. */
static void add_shuffle(Trials *trials, IrType type, unsigned count, Pattern pattern)
{
    Trial *trial = trial_begin(trials, "shuffle %u from %s to %u lanes", pattern,
                               trial_type(trials, type), count);
    unsigned variant = (unsigned)(trial_random(&trials->random) % 6);
    int picks[MAX_LANES];
    uint64_t kept[MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        unsigned random = (unsigned)trial_random(&trials->random);
        kept[i] = variant != 0 || random >> 30;
        picks[i] =
            kept[i] ? (int)pick(pattern, i, ir_lanes(type), 128 / ir_bits(type), random) : -1;
    }
    IrBuilder *b = &trial->b;
    IrValue *x = some_input(trials, trial, type);
    IrValue *y = variant == 1   ? ir_const(b->function, type, 0)
                 : variant == 2 ? random_constant(trials, trial, type)
                                : some_input(trials, trial, type);
    IrValue *result = ir_shuffle(b, x, y, count, picks);
    IrValue *mask = ir_const_lanes(b->function, ir_vector(IR_I1, count), kept);
    trial_end(trial, ir_select(b, mask, result, ir_const(b->function, result->type, 0)));
}

static void add_shuffles(Trials *trials, IrType type)
{
    unsigned lanes = ir_lanes(type);
    for (Pattern pattern = 0; pattern < PICK_COUNT; pattern++)
        for (unsigned count = lanes > 2 ? lanes / 2 : 2; count <= 2 * lanes; count *= 2)
            add_shuffle(trials, type, count, pattern);
    add_shuffle(trials, type, 2, PICK_RANDOM);
}

static void add_single_lanes(Trials *trials, IrType type)
{
    const char *name = trial_type(trials, type);
    unsigned lanes = ir_lanes(type);
    const unsigned places[] = {0, lanes - 1, (unsigned)(trial_random(&trials->random) % lanes)};
    for (unsigned i = 0; i < COUNT_OF(places); i++) {
        Trial *trial = trial_begin(trials, "extract lane %u of %s", places[i], name);
        trial_end(trial, ir_extract(&trial->b, some_input(trials, trial, type), places[i]));

        trial = trial_begin(trials, "insert lane %u of %s", places[i], name);
        IrValue *x = some_input(trials, trial, type);
        IrValue *scalar = trial_input(trial, ir_element(type), DOMAIN_ANY);
        trial_end(trial, ir_insert_lane(&trial->b, x, scalar, places[i]));

        trial = trial_begin(trials, "splat lane %u of %s", places[i], name);
        scalar = ir_extract(&trial->b, some_input(trials, trial, type), places[i]);
        trial_end(trial, ir_splat(&trial->b, scalar, lanes));
    }
    Trial *trial = trial_begin(trials, "splat a load to %s", name);
    trial_end(trial, ir_splat(&trial->b, trial_input(trial, ir_element(type), DOMAIN_ANY), lanes));
    trial = trial_begin(trials, "splat a register to %s", name);
    trial_end(trial, ir_splat(&trial->b, computed_input(trial, ir_element(type)), lanes));
}

static void add_gathered(Trials *trials, IrType type)
{
    Trial *trial = trial_begin(trials, "%s from scalars", trial_type(trials, type));
    IrValue *from = trial_buffer(trial, type, DOMAIN_ANY);
    IrValue *vector = ir_undef(trial->b.function, type);
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        IrValue *at = ir_offset(&trial->b, from, (i ^ 1) * ir_size(ir_element(type)));
        vector = ir_insert_lane(&trial->b, vector, ir_load(&trial->b, ir_element(type), at), i);
    }
    trial_end(trial, vector);
}

static void add_bitcasts(Trials *trials, IrType type)
{
    for (IrType element = IR_I8; element <= IR_F64; element++) {
        unsigned lanes = ir_size(type) / ir_size(element);
        IrType other = ir_vector(element, lanes);
        if (lanes == 0 || (element == IR_I128 && lanes > 1) || element == IR_F16 || other == type)
            continue;
        for (int back = 0; back < (lanes == 1 ? 2 : 1); back++) {
            IrType from = back ? other : type, to = back ? type : other;
            Trial *trial = trial_begin(trials, "bitcast %s to %s", trial_type(trials, from),
                                       trial_type(trials, to));
            trial_end(trial, ir_cast(&trial->b, IR_BITCAST, to, computed_input(trial, from)));
        }
    }
}

/* Halves are added until one lane is left, as a reduction ends. */
static void add_fold(Trials *trials, IrType type)
{
    Trial *trial = trial_begin(trials, "fold %s", trial_type(trials, type));
    IrBuilder *b = &trial->b;
    IrOp op = ir_is_float(type) ? IR_FADD : IR_ADD;
    IrValue *x = some_input(trials, trial, type);
    int picks[MAX_LANES];
    for (int i = 0; i < MAX_LANES; i++)
        picks[i] = i;
    for (unsigned half = ir_lanes(type) / 2; half > 1; half /= 2) {
        IrValue *low = ir_shuffle(b, x, NULL, half, picks);
        x = ir_binary(b, op, low, ir_shuffle(b, x, NULL, half, picks + half));
    }
    IrValue *first = ir_extract(b, x, 0);
    trial_end(trial, ir_binary(b, op, first, ir_extract(b, x, 1)));
}

/* Two vectors change places on each of a few turns, and a mask goes round with them. */
static void add_loop(Trials *trials, IrType type)
{
    Trial *trial = trial_begin(trials, "loop over %s", trial_type(trials, type));
    IrBuilder *b = &trial->b;
    IrValue *turns = ir_binary_const(b, IR_AND, trial_input(trial, IR_I8, DOMAIN_ANY), 3);
    IrValue *starts[] = {ir_const(b->function, IR_I8, 0), trial_input(trial, type, DOMAIN_ANY),
                         random_constant(trials, trial, type), compared_input(trial, type)};
    IrBlock *entry = b->block, *loop = ir_new_block(b->function, NULL);
    ir_br(b, loop);
    b->block = loop;
    IrValue *phis[COUNT_OF(starts)];
    for (unsigned i = 0; i < COUNT_OF(starts); i++) {
        phis[i] = ir_phi(loop, starts[i]->type, NO_LOC);
        ir_phi_add(phis[i], starts[i], entry);
    }
    IrValue *sum = ir_binary(b, ir_is_float(type) ? IR_FADD : IR_ADD, phis[1], phis[2]);
    IrValue *chosen = ir_select(b, phis[3], sum, phis[2]);
    ir_phi_add(phis[0], ir_binary_const(b, IR_ADD, phis[0], 1), loop);
    ir_phi_add(phis[1], chosen, loop);
    ir_phi_add(phis[2], phis[1], loop);
    ir_phi_add(phis[3], ir_binary(b, IR_XOR, phis[3], ir_compare(b, IR_LT, sum, phis[1])), loop);
    IrBlock *after = ir_new_block(b->function, NULL);
    ir_condbr(b, ir_compare(b, IR_LT, phis[0], turns), loop, after);
    b->block = after;
    trial_end(trial, chosen);
}

/* A load must not move past the store, though it would fold into its user. */
static void add_overwrite(Trials *trials, IrType type)
{
    Trial *trial = trial_begin(trials, "overwrite %s", trial_type(trials, type));
    IrBuilder *b = &trial->b;
    IrValue *place = b->function->params[0], *x = trial_input(trial, type, DOMAIN_ANY);
    IrValue *before = ir_load(b, type, place);
    ir_store(b, place, x);
    trial_end(trial, ir_binary(b, ir_is_float(type) ? IR_FSUB : IR_SUB, x, before));
}

void add_movement_trials(Trials *trials, IrType type)
{
    if (ir_element(type) != IR_F16 && ir_element(type) != IR_F64)
        add_shuffles(trials, type);
    add_single_lanes(trials, type);
    add_gathered(trials, type);
    add_bitcasts(trials, type);
    if (ir_element(type) == IR_F16)
        return;
    add_fold(trials, type);
    add_loop(trials, type);
    add_overwrite(trials, type);
}
