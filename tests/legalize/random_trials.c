/* Random programs, for the ways in which splitting, viewing and fusing meet each other. */
#include "legalize/trials.h"

enum { STEPS = 10, MAX_LANES = 64 };

typedef struct {
    Trials *trials;
    Trial *trial;
    IrValue *values[STEPS + 2];
    unsigned count;
} Program;

static unsigned below(Program *p, unsigned limit)
{
    return (unsigned)(trial_random(&p->trials->random) % limit);
}

static IrValue *with_lanes(Program *p, IrValue *x, unsigned lanes, bool in_order)
{
    int picks[MAX_LANES];
    unsigned start = below(p, 2) * ir_lanes(x->type) / 2, choices = 2 * ir_lanes(x->type);
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = (int)(in_order ? (start + i) % choices : below(p, choices));
    IrValue *other = below(p, 2) ? x : ir_const(p->trial->b.function, x->type, 0);
    return ir_shuffle(&p->trial->b, x, other, lanes, picks);
}

/* An earlier value, made to fit. All of them are integers. */
static IrValue *operand(Program *p, IrType type)
{
    if (below(p, 8) == 0)
        return below(p, 2) ? random_constant(p->trials, p->trial, type)
                           : ir_const(p->trial->b.function, type, (IrBits)below(p, 2) - 1);
    IrValue *x = p->values[below(p, p->count)];
    if (ir_lanes(x->type) != ir_lanes(type))
        x = with_lanes(p, x, ir_lanes(type), true);
    return ir_resize(&p->trial->b, type, x, below(p, 2));
}

static IrValue *condition(Program *p, IrValue *x)
{
    static const IrPredicate predicates[] = {IR_EQ, IR_NE, IR_LT, IR_GE, IR_GT | IR_SIGNED};
    IrValue *y = operand(p, x->type);
    return ir_compare(&p->trial->b, predicates[below(p, COUNT_OF(predicates))], x, y);
}

static IrValue *mask_for(Program *p, IrValue *x)
{
    IrValue *mask = condition(p, x);
    if (below(p, 2))
        return mask;
    IrValue *other = condition(p, operand(p, ir_with_element(x->type, IR_I8 + below(p, 4))));
    return ir_binary(&p->trial->b, below(p, 2) ? IR_AND : IR_XOR, mask, other);
}

static IrValue *arithmetic(Program *p, IrValue *x)
{
    static const IrOp ops[] = {IR_ADD, IR_SUB, IR_MUL, IR_AND, IR_OR, IR_XOR, IR_SMIN, IR_UMAX};
    IrValue *y = operand(p, x->type);
    return ir_binary(&p->trial->b, ops[below(p, COUNT_OF(ops))], y, x);
}

static IrValue *through_floats(Program *p, IrValue *x)
{
    IrBuilder *b = &p->trial->b;
    IrType floats = ir_with_element(x->type, below(p, 2) ? IR_F32 : IR_F64);
    IrValue *first = ir_cast(b, IR_SITOFP, floats, x);
    IrValue *second = ir_cast(b, IR_UITOFP, floats, operand(p, x->type));
    IrValue *result = ir_binary(b, below(p, 2) ? IR_FADD : IR_GREATER, first, second);
    return ir_cast(b, IR_BITCAST, ir_with_element(floats, ir_int_type(ir_bits(floats))), result);
}

static IrValue *regrouped(Program *p, IrValue *x)
{
    IrType element = IR_I8 + below(p, 4);
    unsigned lanes = ir_size(x->type) / ir_size(element);
    bool fits = lanes >= 2 && lanes <= MAX_LANES;
    return fits ? ir_cast(&p->trial->b, IR_BITCAST, ir_vector(element, lanes), x) : x;
}

static IrValue *next_value(Program *p, IrValue *x)
{
    IrBuilder *b = &p->trial->b;
    unsigned lanes = ir_lanes(x->type);
    switch (below(p, 10)) {
    case 0:
        return ir_resize(b, IR_I8 + below(p, 4), x, below(p, 2));
    case 1:
        return with_lanes(p, x, 2U << below(p, 5), below(p, 3));
    case 2:
        return regrouped(p, x);
    case 3:
        return through_floats(p, x);
    case 4: {
        IrValue *scalar = ir_extract(b, operand(p, x->type), below(p, 2) * below(p, lanes));
        return below(p, 2) ? ir_insert_lane(b, x, scalar, below(p, lanes))
                           : ir_binary(b, IR_ADD, x, ir_splat(b, scalar, lanes));
    }
    case 5:
    case 6: {
        IrValue *mask = mask_for(p, x), *then = arithmetic(p, x);
        return ir_select(b, mask, then, operand(p, x->type));
    }
    default:
        return arithmetic(p, x);
    }
}

void add_random_trial(Trials *trials, IrType type)
{
    Program p = {trials, trial_begin(trials, "random program %u", trials->trials.count), {0}, 0};
    while (p.count < 2)
        p.values[p.count++] = trial_input(p.trial, type, DOMAIN_ANY);
    for (; p.count < COUNT_OF(p.values); p.count++)
        p.values[p.count] = next_value(&p, p.values[p.count - 1]);
    trial_end(p.trial, p.values[p.count - 1]);
}
