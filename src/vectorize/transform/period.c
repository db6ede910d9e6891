/* Finds the divisions of counters and the cycles that one number of copies makes whole. */
#include "vectorize/transform/period.h"

#include "opt/edit.h"

enum {
    LONGEST_PERIOD = 64,
    SHORT_PERIOD = 4,
    PERIODS_WITH_LEAD = 6, /* at least; up to two of them are scalar */
    LARGEST_BODY = 1200,
    DEEPEST = 8,
    LARGEST_START = 1 << 20
};

static bool start_of(const Loop *loop, IrValue *value, unsigned depth, Start *start);

static bool start_from_operands(const Loop *loop, IrValue *value, unsigned depth, Start *start)
{
    if (value->op == IR_PHI && value->block == loop->header)
        return start_of(loop, ir_phi_value(value, loop->preheader), depth, start);
    bool shifts = value->op == IR_SHL && value->operands[1]->op == IR_CONST &&
                  value->operands[1]->bits <= log2_of(LONGEST_PERIOD);
    bool multiplies = shifts || value->op == IR_MUL;
    if (value->op != IR_ADD && !multiplies && value->op != IR_SEXT && value->op != IR_ZEXT &&
        value->op != IR_TRUNC)
        return false;
    Start x = {0}, y = {0};
    if (ir_bits(value->type) < 32 || ir_bits(value->operands[0]->type) < 32 ||
        !start_of(loop, value->operands[0], depth, &x) ||
        (value->operand_count > 1 && !start_of(loop, value->operands[1], depth, &y)) ||
        (x.unknown && y.unknown))
        return false;
    y.constant = shifts ? (int64_t)1 << y.constant : y.constant;
    start->unknown = x.unknown ? x.unknown : y.unknown;
    start->factor =
        multiplies ? x.factor * y.constant + y.factor * x.constant : x.factor + y.factor;
    start->constant = multiplies ? x.constant * y.constant : x.constant + y.constant;
    return start->factor < LARGEST_START && start->constant < LARGEST_START;
}

/* The value in the first iteration. */
static bool start_of(const Loop *loop, IrValue *value, unsigned depth, Start *start)
{
    if (value->op == IR_CONST) {
        *start = (Start){.constant = (int64_t)value->bits};
        return value->bits < LARGEST_START && value->bits < ir_sign_bit(value->type);
    }
    if (depth && start_from_operands(loop, value, depth - 1, start))
        return true;
    *start = (Start){.unknown = value, .factor = 1};
    return true;
}

static int64_t divisor_of(const IrValue *value)
{
    if (value->operand_count != 2 || value->operands[1]->op != IR_CONST ||
        value->operands[1]->bits > LONGEST_PERIOD ||
        (value->type != IR_I32 && value->type != IR_I64))
        return 0;
    int64_t constant = (int64_t)value->operands[1]->bits;
    switch (value->op) {
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM:
        return constant;
    case IR_LSHR:
    case IR_ASHR:
        return constant <= log2_of(LONGEST_PERIOD) ? (int64_t)1 << constant : 0;
    case IR_AND:
        return constant ? (int64_t)1 << (64 - __builtin_clzll((uint64_t)constant)) : 0;
    default:
        return 0;
    }
}

/* One lead must serve all divisions. Only a power of two keeps its period through a wrap. */
static bool is_in_phase(const Unroller *u, const Division *d, Start start)
{
    if (!u->has_lead || !start.unknown)
        return !u->has_lead && !start.unknown;
    return is_power_of_two((IrBits)d->divisor) && start.factor % d->step == 0 &&
           (!u->divisions.count ||
            (start.unknown == u->phase.unknown && start.factor / d->step == u->phase.factor));
}

/* Has the copies make whole periods of `step / divisor`, unless there would be too many. */
static bool take_period(Unroller *u, int64_t step, int64_t divisor)
{
    unsigned copies = u->copies;
    while (copies * step % divisor)
        copies += u->copies;
    if (copies > LONGEST_PERIOD || copies * edit_block_size(u->t->loop->header) > LARGEST_BODY)
        return false;
    u->copies = copies;
    return true;
}

static void find_cycle(Unroller *u, IrValue *phi)
{
    unsigned length = u->has_lead ? 0 : transform_cycle_length(u->t, phi, LONGEST_PERIOD);
    if (length > 1 && take_period(u, 1, length))
        VEC_PUSH(u->t->survey->arena, &u->cycles, phi);
}

bool period_has_cycle(const Unroller *u, const IrValue *value)
{
    VEC_FOR (phi, &u->cycles)
        if (*phi == value)
            return true;
    return false;
}

static void find_division(Unroller *u, IrValue *value)
{
    Transform *t = u->t;
    Division d = {value, .divisor = divisor_of(value),
                  .is_remainder =
                      value->op == IR_AND || value->op == IR_UREM || value->op == IR_SREM};
    Step step;
    Start start;
    if (d.divisor <= 1 || !start_of(t->loop, value->operands[0], DEEPEST, &start) ||
        !induction_step(t->root->inductions, value->operands[0], &step) || step.factor ||
        step.scale <= 0 || step.scale > LONGEST_PERIOD)
        return;
    d.first = start.constant;
    d.step = step.scale;
    if (!is_in_phase(u, &d, start) || !take_period(u, d.step, d.divisor))
        return;
    u->phase = (Start){.unknown = start.unknown, .factor = start.factor / d.step};
    VEC_PUSH(t->survey->arena, &u->divisions, d);
}

const Division *period_division(const Unroller *u, const IrValue *value)
{
    VEC_FOR (d, &u->divisions)
        if (d->value == value)
            return d;
    return NULL;
}

static bool is_divided(const Unroller *u, const IrValue *value, unsigned depth)
{
    const Division *d = period_division(u, value);
    bool is = d ? !(u->has_lead && d->is_remainder && d->divisor > SHORT_PERIOD)
                : period_has_cycle(u, value);
    if (!is && depth && value->op == IR_PHI && value->block == u->t->loop->header)
        return is_divided(u, ir_phi_value(value, value->block), depth / 2);
    for (uint32_t i = 0; !is && depth && edit_is_movable(value) && i < value->operand_count; i++)
        is = is_divided(u, value->operands[i], depth - 1);
    return is;
}

/* Vector code can divide its lanes' numbers, but would have to load and store one by one, and would
 * work out in each step what repeats. A bitmap is read as a mask. A long ring does not repay a
 * lead. */
static bool is_worthwhile(const Unroller *u)
{
    const Transform *t = u->t;
    bool gains =
        u->copies <= SHORT_PERIOD && u->divisions.count && u->divisions.items->is_remainder;
    VEC_FOR (access, &t->nest->accesses)
        gains |= is_divided(u, access->pointer, DEEPEST);
    return gains && !(transform_model(t)->traits & NODE_FROM_ZERO);
}

int64_t period_least_count(const Unroller *u)
{
    return (int64_t)u->copies * (u->has_lead ? PERIODS_WITH_LEAD : 1);
}

static bool find_divisions(Unroller *u, Transform *t, bool has_lead)
{
    *u = (Unroller){.t = t, .has_lead = has_lead, .copies = 1};
    IR_FOR_VALUES (value, t->loop->header)
        find_division(u, value);
    IR_FOR_PHIS (phi, t->loop->header)
        find_cycle(u, phi);
    return (u->divisions.count || u->cycles.count) && is_worthwhile(u) &&
           !(has_lead && t->root->count && t->root->count < period_least_count(u));
}

bool period_find(Unroller *u, Transform *t)
{
    return find_divisions(u, t, false) || find_divisions(u, t, true);
}
