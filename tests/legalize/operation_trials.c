#include "legalize/trials.h"
#include "target/instruction.h"

IrValue *random_constant(Trials *trials, Trial *trial, IrType type)
{
    uint64_t *lanes = ARENA_ARRAY(trials->module->arena, uint64_t, ir_lanes(type));
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        lanes[i] = trial_random(&trials->random);
        if (ir_is_float(type))
            lanes[i] = (uint64_t)ir_float_bits(type, (int8_t)lanes[i]);
    }
    return ir_const_lanes(trial->b.function, type, lanes);
}

static void add_with_constant(Trials *trials, IrOp op, IrType type, unsigned constant)
{
    Trial *trial =
        trial_begin(trials, "%s %s by %u", ir_ops[op].spelling, trial_type(trials, type), constant);
    trial_end(trial,
              ir_binary_const(&trial->b, op, trial_input(trial, type, DOMAIN_ANY), constant));
}

static void add_widening_product(Trials *trials, IrType type, IrType from, unsigned signs)
{
    Trial *trial = trial_begin(trials, "product of %s with signs %u as %s",
                               trial_type(trials, from), signs, trial_type(trials, type));
    IrValue *x = ir_resize(&trial->b, type, trial_input(trial, from, DOMAIN_ANY), signs & 1);
    IrValue *y = ir_resize(&trial->b, type, trial_input(trial, from, DOMAIN_ANY), signs & 2);
    trial_end(trial, ir_binary(&trial->b, IR_MUL, x, y));
}

static void add_grouped(Trials *trials, IrOp op, IrType type, IrType element, unsigned form)
{
    bool accumulates = form & 1, by_one = form & 2;
    IrType from = ir_vector(element, ir_size(type) / ir_size(element));
    Trial *trial =
        trial_begin(trials, "%s%s %s%s", accumulates ? "sum of " : "", ir_ops[op].spelling,
                    trial_type(trials, type), by_one ? " by one" : "");
    IrValue *x = trial_input(trial, from, DOMAIN_ANY);
    uint64_t *ones = ARENA_ARRAY(trials->module->arena, uint64_t, ir_lanes(from));
    for (unsigned i = 0; i < ir_lanes(from); i++)
        ones[i] = accumulates || i != 1;
    IrValue *y = by_one ? ir_const_lanes(trial->b.function, from, ones)
                        : trial_input(trial, from, DOMAIN_ANY);
    IrValue *result = ir_emit(&trial->b, op, type, 2, (IrValue *[]){x, y});
    if (accumulates)
        result = ir_binary(&trial->b, IR_ADD, trial_input(trial, type, DOMAIN_ANY), result);
    trial_end(trial, result);
}

static void add_groups(Trials *trials, IrType type)
{
    static const struct {
        IrOp op;
        IrType result, element;
    } groups[] = {{IR_SAD, IR_I64, IR_I8},    {IR_DOT2_BYTES, IR_I16, IR_I8},
                  {IR_SDOT2, IR_I64, IR_I32}, {IR_UDOT2, IR_I64, IR_I32},
                  {IR_DOT2, IR_I32, IR_I16},  {IR_DOT4, IR_I32, IR_I8},
                  {IR_SDOT4, IR_I32, IR_I8},  {IR_UDOT4, IR_I32, IR_I8}};
    for (unsigned i = 0; i < COUNT_OF(groups); i++)
        for (unsigned form = 0; form < 4 && groups[i].result == ir_element(type); form++)
            add_grouped(trials, groups[i].op, type, groups[i].element, form);
}

/* The lanes past those that are kept may hold anything, and are cleared. */
static void add_compress(Trials *trials, IrType type)
{
    unsigned lanes = ir_lanes(type);
    uint64_t numbers[64];
    if (lanes > COUNT_OF(numbers))
        return;
    for (unsigned i = 0; i < lanes; i++)
        numbers[i] = i;
    Trial *trial = trial_begin(trials, "compress of %s", trial_type(trials, type));
    IrBuilder *b = &trial->b;
    IrValue *bits =
        ir_cast(b, IR_BITCAST, ir_int_type(lanes < 8 ? 8 : lanes), compared_input(trial, type));
    bits = ir_resize(b, IR_I64, bits, false);
    IrValue *count = ir_resize(b, ir_element(type), ir_unary(b, IR_CTPOP, bits), false);
    IrValue *is_kept =
        ir_compare(b, IR_LT, ir_const_lanes(b->function, type, numbers), ir_splat(b, count, lanes));
    IrValue *kept = ir_binary(b, IR_COMPRESS, trial_input(trial, type, DOMAIN_ANY), bits);
    trial_end(trial, ir_select(b, is_kept, kept, ir_const(b->function, type, 0)));
}

static void add_integer_extras(Trials *trials, IrType type)
{
    static const IrOp shifts[] = {IR_SHL, IR_LSHR, IR_ASHR};
    for (unsigned i = 0; i < COUNT_OF(shifts); i++) {
        add_with_constant(trials, shifts[i], type, 3);
        add_with_constant(trials, shifts[i], type, ir_bits(type) - 1);
    }
    add_with_constant(trials, IR_MUL, type, 77);
    for (unsigned signs = 0; signs < 4 && ir_element(type) == IR_I64; signs++) {
        add_widening_product(trials, type, ir_with_element(type, IR_I32), signs);
        add_widening_product(trials, type, ir_with_element(type, IR_I16), signs);
    }
    add_groups(trials, type);
    add_compress(trials, type);
    Trial *trial = trial_begin(trials, "least of %s", trial_type(trials, type));
    IrValue *x = trial_input(trial, type, DOMAIN_ANY);
    trial_end(trial, ir_emit(&trial->b, IR_LEAST, ir_element(type), 1, &x));

    trial = trial_begin(trials, "and-not of %s", trial_type(trials, type));
    x = ir_binary_const(&trial->b, IR_XOR, trial_input(trial, type, DOMAIN_ANY), ~(IrBits)0);
    trial_end(trial, ir_binary(&trial->b, IR_AND, trial_input(trial, type, DOMAIN_ANY), x));
}

/* select(mask, op(...), otherwise), where `otherwise` is zero or the operation's last operand. */
static void add_masked(Trials *trials, IrOp op, IrType type, IrType from, bool merges)
{
    Trial *trial = trial_begin(trials, "%s %s under a mask, %s", ir_ops[op].spelling,
                               trial_type(trials, type), merges ? "merged" : "zeroed");
    IrValue *operands[3] = {0}, *mask = compared_input(trial, type);
    uint32_t count = (uint32_t)ir_ops[op].arity;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = trial_input(trial, from, DOMAIN_ANY);
    IrValue *otherwise = !merges        ? ir_const(trial->b.function, type, 0)
                         : from == type ? operands[count - 1]
                                        : trial_input(trial, type, DOMAIN_ANY);
    IrValue *result = ir_emit(&trial->b, op, type, count, operands);
    trial_end(trial, ir_select(&trial->b, mask, result, otherwise));
}

/* The first step of a sum of products, under a mask, from a constant start. */
static void add_masked_start(Trials *trials, IrType type)
{
    Trial *trial = trial_begin(trials, "masked first product of %s", trial_type(trials, type));
    IrValue *mask = compared_input(trial, type), *x = trial_input(trial, type, DOMAIN_ANY);
    IrValue *start = random_constant(trials, trial, type);
    IrValue *sum = ir_emit(&trial->b, IR_FMA, type, 3, (IrValue *[]){x, x, start});
    trial_end(trial, ir_select(&trial->b, mask, sum, start));
}

/* From the bits of `x`. The estimate of its root is exact. */
static IrValue *power_of_four(IrBuilder *b, IrValue *x)
{
    IrBits one = ir_float_bits(x->type, 1);
    IrValue *bits =
        ir_cast(b, IR_BITCAST, ir_with_element(x->type, ir_int_type(ir_bits(x->type))), x);
    bits = ir_binary_const(b, IR_OR, ir_binary_const(b, IR_AND, bits, one), one & -one);
    return ir_cast(b, IR_BITCAST, x->type, bits);
}

/* These operations exist only where they are instructions. */
static void add_octaves(Trials *trials, IrType type)
{
    static const IrOp ops[] = {IR_SCALE, IR_LOGB, IR_MANTISSA, IR_ROOT_ESTIMATE};
    for (unsigned i = 0; i < COUNT_OF(ops); i++) {
        if (!instruction_find(trials->target, ops[i], type, IR_VOID, 0))
            continue;
        Trial *trial =
            trial_begin(trials, "%s %s", ir_ops[ops[i]].spelling, trial_type(trials, type));
        IrValue *x = trial_input(trial, type, DOMAIN_ANY);
        if (ops[i] == IR_ROOT_ESTIMATE)
            x = power_of_four(&trial->b, x);
        trial_end(trial, ops[i] == IR_SCALE ? ir_binary(&trial->b, IR_SCALE, x,
                                                        random_constant(trials, trial, type))
                                            : ir_unary(&trial->b, ops[i], x));
    }
    IrType ints = ir_with_element(type, IR_I64);
    if (ir_bits(type) == 64 &&
        instruction_find(trials->target, ROLE_PERMUTE, ints, IR_VOID, ir_size(ints))) {
        Trial *trial = trial_begin(trials, "fj.permute %s", trial_type(trials, ints));
        IrValue *table = trial_input(trial, ints, DOMAIN_ANY);
        trial_end(trial,
                  ir_binary(&trial->b, IR_PERMUTE, table, trial_input(trial, ints, DOMAIN_ANY)));
    }
}

static void add_masked_operations(Trials *trials, IrType type, bool merges)
{
    static const IrOp for_ints[] = {IR_ADD, IR_SUB, IR_MUL, IR_XOR, IR_SMAX, IR_ABS, IR_CTPOP};
    static const IrOp for_floats[] = {IR_FADD, IR_FDIV, IR_FMA, IR_LESSER, IR_FLOOR, IR_FABS};
    if (ir_is_float(type)) {
        for (unsigned i = 0; i < COUNT_OF(for_floats); i++)
            add_masked(trials, for_floats[i], type, type, merges);
        add_masked(trials, IR_SITOFP, type, ir_with_element(type, IR_I32), merges);
        return;
    }
    for (unsigned i = 0; i < COUNT_OF(for_ints); i++)
        add_masked(trials, for_ints[i], type, type, merges);
    if (ir_bits(type) > 8)
        add_masked(trials, IR_SEXT, type, ir_with_element(type, IR_I8), merges);
    if (ir_bits(type) < 64)
        add_masked(trials, IR_TRUNC, type, ir_with_element(type, IR_I64), merges);
}

void add_operation_trials(Trials *trials, IrType type)
{
    trials_add_operations(trials, type);
    if (ir_is_int(type))
        add_integer_extras(trials, type);
    else if (ir_element(type) != IR_F16)
        add_masked_start(trials, type);
    add_octaves(trials, type);
    for (int merges = 0; merges < 2 && ir_element(type) != IR_F16; merges++)
        add_masked_operations(trials, type, merges);
}
