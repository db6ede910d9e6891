/* What C spells in wide lanes and an instruction does in narrow ones, with its near misses. */
#include "legalize/trials.h"

/* How one trial extends its inputs and cuts its result. */
typedef struct {
    IrType narrow, wide, result;
    bool is_signed;
} Widths;

static Trial *begin(Trials *trials, const char *what, Widths w, unsigned variant)
{
    return trial_begin(trials, "%s %u from %s through %s to %s, signed %d", what, variant,
                       trial_type(trials, w.narrow), trial_type(trials, w.wide),
                       trial_type(trials, w.result), w.is_signed);
}

static IrValue *extended_input(Trial *trial, Widths w)
{
    return ir_resize(&trial->b, w.wide, trial_input(trial, w.narrow, DOMAIN_ANY), w.is_signed);
}

static void add_shifts(Trials *trials, Widths w)
{
    unsigned bits = ir_bits(w.narrow);
    const struct {
        IrOp op;
        unsigned bias, count;
    } forms[] = {{IR_ADD, 0, 1},    {IR_ADD, 1, 1},        {IR_ADD, 2, 1},
                 {IR_MUL, 0, bits}, {IR_MUL, 0, bits + 3}, {IR_MUL, 1U << (bits - 2), bits - 1}};
    for (unsigned i = 0; i < 2 * COUNT_OF(forms); i++) {
        Trial *trial = begin(trials, "shift", w, i);
        IrBuilder *b = &trial->b;
        IrValue *x = extended_input(trial, w);
        x = ir_binary(b, forms[i / 2].op, x, extended_input(trial, w));
        x = ir_binary_const(b, IR_ADD, x, forms[i / 2].bias);
        x = ir_binary_const(b, i % 2 ? IR_ASHR : IR_LSHR, x, forms[i / 2].count);
        trial_end(trial, ir_resize(b, w.result, x, false));
    }
}

/* With IR_XOR for `op`, any wide number is clamped. */
static void add_clamps(Trials *trials, Widths w, IrOp op)
{
    IrBits least = w.is_signed ? -ir_sign_bit(w.narrow) : 0, most = least + ir_ones(w.narrow);
    const struct {
        IrOp op;
        IrBits limit;
    } forms[][2] = {
        {{IR_SMAX, least}, {IR_SMIN, most}},     {{IR_SMIN, most - 9}, {IR_SMAX, least + 5}},
        {{IR_SMAX, least}, {IR_UMIN, most}},     {{IR_UMIN, most}, {IR_SMAX, least}},
        {{IR_SMAX, least}, {IR_SMIN, most + 1}}, {{IR_SMAX, least - 1}, {IR_SMIN, most}}};
    for (unsigned i = 0; i < COUNT_OF(forms); i++) {
        Trial *trial = begin(trials, ir_ops[op].spelling, w, i);
        IrBuilder *b = &trial->b;
        IrValue *x =
            op == IR_XOR ? trial_input(trial, w.wide, DOMAIN_ANY) : extended_input(trial, w);
        x = ir_binary(b, op, x, extended_input(trial, w));
        for (unsigned step = 0; step < 2; step++)
            x = ir_binary_const(b, forms[i][step].op, x, forms[i][step].limit);
        trial_end(trial, ir_resize(b, w.result, x, false));
    }
}

/* Lanes are picked at a stride, or from the block that they go to, and then extended. */
static void add_extended_picks(Trials *trials, Widths w)
{
    unsigned lanes = ir_lanes(w.wide), ratio = ir_bits(w.wide) / ir_bits(w.narrow);
    for (unsigned form = 0; form < 4; form++) {
        Trial *trial = begin(trials, "picks", w, form);
        unsigned count = form == 3 ? 64 / ir_bits(w.narrow) : lanes * ratio;
        int *picks = ARENA_ARRAY(trial->b.function->module->arena, int, lanes);
        for (unsigned i = 0; i < lanes; i++)
            picks[i] = (int)((form < 2 ? i * ratio + form * (ratio - 1) : (i ^ 1) * ratio + i % 2) %
                             count);
        IrValue *x = trial_input(trial, ir_vector(w.narrow, count), DOMAIN_ANY);
        trial_end(trial, ir_resize(&trial->b, w.wide, ir_shuffle(&trial->b, x, NULL, lanes, picks),
                                   w.is_signed));
    }
}

/* Neighbours share their count, in runs of `run`. */
static void add_shift_in_runs(Trials *trials, IrType type, IrOp op, unsigned run)
{
    Trial *trial = trial_begin(trials, "%s of %s in runs of %u", ir_ops[op].spelling,
                               trial_type(trials, type), run);
    IrBuilder *b = &trial->b;
    uint64_t *counts = ARENA_ARRAY(b->function->module->arena, uint64_t, ir_lanes(type));
    for (unsigned i = 0; i < ir_lanes(type); i++)
        counts[i] = (3 * (i / run) + 1) % ir_bits(type);
    IrValue *x = ir_binary(b, op, trial_input(trial, type, DOMAIN_ANY),
                           ir_const_lanes(b->function, type, counts));
    trial_end(trial, ir_binary_const(b, IR_AND, x, 0x7b5d));
}

static void add_widened(Trials *trials, Widths w)
{
    static const IrOp ops[] = {IR_ADD, IR_SUB, IR_XOR};
    add_shifts(trials, w);
    if (w.result == w.wide)
        add_extended_picks(trials, w);
    for (unsigned i = 0; i < COUNT_OF(ops); i++)
        add_clamps(trials, w, ops[i]);
}

static void add_sign(Trials *trials, IrType type)
{
    Trial *trial = trial_begin(trials, "sign of another %s", trial_type(trials, type));
    IrBuilder *b = &trial->b;
    IrValue *zero = ir_const(b->function, type, 0), *x = trial_input(trial, type, DOMAIN_ANY);
    IrValue *negative =
        ir_compare(b, IR_LT | IR_SIGNED, trial_input(trial, type, DOMAIN_ANY), zero);
    trial_end(trial, ir_select(b, negative, ir_binary(b, IR_SUB, zero, x), x));
}

/* A random tree over three inputs and ones. */
static IrValue *logic_tree(Trials *trials, IrBuilder *b, IrValue *const *leaves, unsigned depth)
{
    static const IrOp ops[] = {IR_AND, IR_OR, IR_XOR};
    uint64_t random = trial_random(&trials->random);
    if (depth == 0)
        return leaves[random % 4];
    IrValue *x = logic_tree(trials, b, leaves, depth - 1);
    return ir_binary(b, ops[random % 3], x, logic_tree(trials, b, leaves, random / 3 % depth));
}

static void add_logic(Trials *trials, IrType type, unsigned depth)
{
    Trial *trial = trial_begin(trials, "logic of depth %u on %s", depth, trial_type(trials, type));
    IrValue *leaves[4] = {ir_const(trial->b.function, type, ~(IrBits)0)};
    for (unsigned i = 1; i < COUNT_OF(leaves); i++)
        leaves[i] = trial_input(trial, type, DOMAIN_ANY);
    trial_end(trial, logic_tree(trials, &trial->b, leaves, depth));
}

static void add_negated_fma(Trials *trials, IrType type, unsigned negated)
{
    Trial *trial = trial_begin(trials, "fma of %s, negating %u", trial_type(trials, type), negated);
    IrValue *operands[3];
    for (unsigned i = 0; i < COUNT_OF(operands); i++) {
        IrValue *x = trial_input(trial, type, DOMAIN_ANY);
        operands[i] = negated >> i & 1 ? ir_unary(&trial->b, IR_FNEG, x) : x;
    }
    trial_end(trial, ir_emit(&trial->b, IR_FMA, type, COUNT_OF(operands), operands));
}

void add_idiom_trials(Trials *trials, IrType type)
{
    for (unsigned i = 1; i < 8 && ir_is_float(type) && ir_element(type) != IR_F16; i++)
        add_negated_fma(trials, type, i);
    if (!ir_is_int(type))
        return;
    add_sign(trials, type);
    for (unsigned run = 2; run <= 4 && ir_bits(type) < 32; run *= 2)
        add_shift_in_runs(trials, type, run == ir_size(type) / 8 ? IR_SHL : IR_LSHR, run);
    for (unsigned depth = 2; depth < 5; depth++)
        add_logic(trials, type, depth);
    /* Part of a block, and the widest that there is. */
    if (ir_lanes(type) != 4 && ir_size(type) * 8 != 2 * trials->target->vector_bits)
        return;
    for (unsigned bits = 8; bits < ir_bits(type); bits *= 2)
        for (unsigned i = 0; i < 4; i++) {
            IrType narrow = ir_with_element(type, ir_int_type(bits));
            add_widened(trials, (Widths){narrow, type, i / 2 ? type : narrow, i % 2});
        }
}
