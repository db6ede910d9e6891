/* Several operations that some target does in one instruction, and near misses that it must not. */
#include "legalize/trials.h"

enum { MOST_LANES = 128, BLOCK_BYTES = 16 };

static IrValue *input(Trial *trial, IrType type)
{
    return trial_input(trial, type, DOMAIN_ANY);
}

typedef enum {
    BOTH_NARROW,
    ONE_NARROW,
    BY_CONSTANT,
    ACCUMULATED,
    DEDUCTED,
    WIDENING_COUNT
} Widening;

static void add_widening(Trials *trials, IrType type, IrOp op, Widening how, bool is_signed)
{
    Trial *trial = trial_begin(trials, "widening %s %s, form %d, signed %d", ir_ops[op].spelling,
                               trial_type(trials, type), how, is_signed);
    IrBuilder *b = &trial->b;
    IrType narrow = ir_with_element(type, ir_int_type(ir_bits(type) / 2));
    IrValue *x = ir_resize(b, type, input(trial, narrow), is_signed);
    IrValue *y =
        how == BY_CONSTANT
            ? ir_const(b->function, type, is_signed ? (IrBits)-128 : UINT8_MAX)
            : ir_resize(b, type, input(trial, how == ONE_NARROW ? type : narrow), is_signed);
    IrValue *result = how == ONE_NARROW ? ir_binary(b, op, y, x) : ir_binary(b, op, x, y);
    if (how == DEDUCTED)
        result = ir_binary(b, IR_SUB, input(trial, type), result);
    trial_end(trial,
              how == ACCUMULATED ? ir_binary(b, IR_ADD, result, input(trial, type)) : result);
}

static void add_distance(Trials *trials, IrType type, bool is_signed, bool same_operands, bool adds)
{
    Trial *trial = trial_begin(trials, "distance of %s, signed %d, same %d, adds %d",
                               trial_type(trials, type), is_signed, same_operands, adds);
    IrValue *x = input(trial, type), *y = input(trial, type);
    IrValue *greater = ir_binary(&trial->b, is_signed ? IR_SMAX : IR_UMAX, x, y);
    IrValue *lesser = ir_binary(&trial->b, is_signed ? IR_SMIN : IR_UMIN, y,
                                same_operands ? x : input(trial, type));
    IrValue *distance = ir_binary(&trial->b, IR_SUB, greater, lesser);
    trial_end(trial, adds ? ir_binary(&trial->b, IR_ADD, distance, input(trial, type)) : distance);
}

static void add_shift_and_add(Trials *trials, IrType type, IrOp shift)
{
    Trial *trial =
        trial_begin(trials, "%s and add %s", ir_ops[shift].spelling, trial_type(trials, type));
    IrValue *x = ir_binary_const(&trial->b, shift, input(trial, type), 3);
    trial_end(trial, ir_binary(&trial->b, IR_ADD, x, input(trial, type)));
}

/* With `gap`, the counts do not add up to the width. */
static void add_rotation(Trials *trials, IrType type, unsigned count, unsigned gap)
{
    Trial *trial =
        trial_begin(trials, "rotate %s by %u, gap %u", trial_type(trials, type), count, gap);
    IrValue *x = input(trial, type), *left = ir_binary_const(&trial->b, IR_SHL, x, count);
    IrValue *right = ir_binary_const(&trial->b, IR_LSHR, x, ir_bits(type) - count - gap);
    trial_end(trial, ir_binary(&trial->b, IR_OR, right, left));
}

/* Products of bytes and signed or unsigned 16-bit numbers. */
static void add_mixed_product(Trials *trials, IrType type, bool is_signed)
{
    Trial *trial =
        trial_begin(trials, "mixed product of %s, signed %d", trial_type(trials, type), is_signed);
    IrValue *x = ir_resize(&trial->b, type, input(trial, ir_with_element(type, IR_I8)), false);
    IrValue *y = ir_resize(&trial->b, type, input(trial, ir_with_element(type, IR_I16)), is_signed);
    trial_end(trial, ir_binary(&trial->b, IR_MUL, y, x));
}

/* A product with copies of one number, which is a scalar or a lane. It is then added to a third
 * input if `sign` is 1, and taken from it if that is -1. */
static void add_product_by_one(Trials *trials, IrType type, bool is_lane, int sign)
{
    Trial *trial = trial_begin(trials, "%s times one, lane %d, sign %d", trial_type(trials, type),
                               is_lane, sign);
    IrBuilder *b = &trial->b;
    int picks[MOST_LANES];
    for (unsigned i = 0; i < ir_lanes(type); i++)
        picks[i] = 1;
    IrValue *x = input(trial, type);
    IrValue *y = is_lane ? ir_shuffle(b, input(trial, type), NULL, ir_lanes(type), picks)
                         : ir_splat(b, input(trial, ir_element(type)), ir_lanes(type));
    if (!sign)
        trial_end(trial, ir_binary(b, ir_is_int(type) ? IR_MUL : IR_FMUL, y, x));
    else if (ir_is_int(type))
        trial_end(trial, ir_binary(b, sign > 0 ? IR_ADD : IR_SUB, input(trial, type),
                                   ir_binary(b, IR_MUL, y, x)));
    else
        trial_end(trial, ir_emit(b, IR_FMA, type, 3,
                                 (IrValue *[]){sign > 0 ? x : ir_unary(b, IR_FNEG, x), y,
                                               input(trial, type)}));
}

static void add_multiply_add(Trials *trials, IrType type)
{
    Trial *trial = trial_begin(trials, "multiply and add %s", trial_type(trials, type));
    IrBuilder *b = &trial->b;
    IrValue *x = input(trial, type), *y = input(trial, type), *sum = input(trial, type);
    trial_end(trial, ir_is_int(type) ? ir_binary(b, IR_ADD, sum, ir_binary(b, IR_MUL, x, y))
                                     : ir_emit(b, IR_FMA, type, 3,
                                               (IrValue *[]){ir_unary(b, IR_FNEG, x), y, sum}));
}

static void add_other_multiply_adds(Trials *trials, IrType type)
{
    for (int is_constant = 0; is_constant < 2; is_constant++) {
        Trial *trial =
            trial_begin(trials, "multiply and %s %s", is_constant ? "add a constant" : "subtract",
                        trial_type(trials, type));
        IrValue *x = input(trial, type), *y = input(trial, type);
        IrValue *z = is_constant ? random_constant(trials, trial, type)
                                 : ir_unary(&trial->b, IR_FNEG, input(trial, type));
        trial_end(trial, ir_emit(&trial->b, IR_FMA, type, 3, (IrValue *[]){x, y, z}));
    }
}

static void add_float_distance(Trials *trials, IrType type)
{
    Trial *trial = trial_begin(trials, "distance of %s", trial_type(trials, type));
    IrValue *x = input(trial, type), *y = input(trial, type);
    trial_end(trial, ir_unary(&trial->b, IR_FABS, ir_binary(&trial->b, IR_FSUB, x, y)));
}

typedef enum { EVENS, ODDS, ZIPPED_EVENS, ZIPPED_ODDS, SPLICED, LAST_LANE, PATTERN_COUNT } Pattern;

static IrValue *shuffled(Trial *trial, Pattern pattern, IrValue *x, IrValue *y)
{
    int lanes = (int)ir_lanes(x->type), picks[MOST_LANES];
    for (int i = 0; i < lanes; i++) {
        int zipped = i - i % 2 + i % 2 * lanes;
        picks[i] = (int[]){2 * i, 2 * i + 1, zipped, zipped + 1, i + 1, lanes - 1}[pattern];
    }
    return ir_shuffle(&trial->b, x, y, (unsigned)lanes, picks);
}

static void add_pattern(Trials *trials, IrType type, Pattern pattern)
{
    Trial *trial = trial_begin(trials, "pattern %d of %s", pattern, trial_type(trials, type));
    IrValue *x = input(trial, type);
    trial_end(trial, shuffled(trial, pattern, x, input(trial, type)));
}

static void add_neighbour_sums(Trials *trials, IrType type, bool crossed)
{
    Trial *trial =
        trial_begin(trials, "neighbours of %s, crossed %d", trial_type(trials, type), crossed);
    IrValue *x = input(trial, type), *y = input(trial, type);
    IrValue *evens = shuffled(trial, EVENS, x, y);
    IrValue *odds = shuffled(trial, ODDS, crossed ? y : x, crossed ? x : y);
    trial_end(trial, ir_binary(&trial->b, ir_is_int(type) ? IR_ADD : IR_FADD, evens, odds));
}

/* Folds the upper half onto the lower. With `repeats`, the first step takes one lane twice. */
static void add_fold(Trials *trials, IrType type, IrOp op, bool repeats)
{
    Trial *trial = trial_begin(trials, "fold of %s by %s, repeats %d", trial_type(trials, type),
                               ir_ops[op].spelling, repeats);
    IrValue *x = input(trial, type);
    for (int half = (int)ir_lanes(type) / 2; half > 0; half /= 2) {
        int picks[MOST_LANES];
        for (int i = 0; i < (int)ir_lanes(type); i++)
            picks[i] = i >= half ? -1 : repeats && i == 0 ? 0 : i + half;
        x = ir_binary(&trial->b, op, x, ir_shuffle(&trial->b, x, NULL, ir_lanes(type), picks));
        repeats = false;
    }
    trial_end(trial, ir_extract(&trial->b, x, 0));
}

static void add_integer_fusions(Trials *trials, IrType type, bool variant)
{
    static const IrOp folds[] = {IR_ADD, IR_SMIN, IR_SMAX, IR_UMIN, IR_UMAX};
    static const IrOp widened[] = {IR_ADD, IR_SUB, IR_MUL};
    for (unsigned i = 0; i < COUNT_OF(folds); i++)
        add_fold(trials, type, folds[i], variant);
    for (unsigned i = 0; i < COUNT_OF(widened) && ir_bits(type) > 8; i++)
        for (Widening how = 0; how < WIDENING_COUNT; how++)
            add_widening(trials, type, widened[i], how, variant);
    add_distance(trials, type, variant, true, false);
    add_distance(trials, type, variant, true, true);
    add_distance(trials, type, variant, false, false);
    add_shift_and_add(trials, type, variant ? IR_ASHR : IR_LSHR);
    add_rotation(trials, type, 5, variant);
    if (ir_bits(type) > 8)
        add_rotation(trials, type, 8, variant);
    if (ir_bits(type) == 32)
        add_mixed_product(trials, type, variant);
}

void add_fusion_trials(Trials *trials, IrType type)
{
    if (ir_element(type) == IR_F16 || ir_size(type) > 2 * BLOCK_BYTES)
        return;
    add_multiply_add(trials, type);
    for (int variant = 0; variant < 2; variant++) {
        add_neighbour_sums(trials, type, variant);
        for (int sign = -1; sign <= 1; sign++)
            add_product_by_one(trials, type, variant, sign);
        if (ir_is_int(type))
            add_integer_fusions(trials, type, variant);
        else
            add_fold(trials, type, IR_FADD, variant);
    }
    if (ir_is_float(type)) {
        add_float_distance(trials, type);
        add_other_multiply_adds(trials, type);
    }
    for (Pattern pattern = 0; pattern < PATTERN_COUNT && ir_is_int(type); pattern++)
        add_pattern(trials, type, pattern);
}
