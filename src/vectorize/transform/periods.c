/* Unrolls a loop by the period of the quotients and remainders of its counters. In each copy of the
 * body a remainder is then a constant, and a quotient a counter:
 *
 *     for (i) s[i % 2] += x[i] * w[i / 2];
 *     for (q) s[0] += x[2 * q] * w[q], s[1] += x[2 * q + 1] * w[q];
 *
 * A variable that goes round by itself, as `if (++c == 3) c = 0` does, becomes a constant too.
 *
 * The counters must never wrap. If they start at a place that is known only at run time, a scalar
 * loop first leads up to the next whole period. The loop itself does what is left over. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"

enum {
    LONGEST_PERIOD = 64,
    SHORT_PERIOD = 4,
    PERIODS_WITH_LEAD = 6, /* at least; up to two of them are scalar */
    LARGEST_BODY = 1200,
    DEEPEST = 8,
    LARGEST_START = 1 << 20
};

/* `factor * unknown + constant`, in its low 32 bits at least. No number in it is negative. */
typedef struct {
    IrValue *unknown; /* as it is in the first iteration */
    int64_t factor, constant;
} Start;

/* `(origin * divisor + first + step * iteration) / divisor`, or some bits of the remainder. */
typedef struct {
    IrValue *value;
    int64_t first, step, divisor;
    bool is_remainder;
    IrValue *origin; /* an i64; NULL for 0 */
} Division;

typedef struct {
    Transform *t;
    bool has_lead;
    VEC(Division) divisions;
    IrValues cycles; /* phis that are back at their start after each turn */
    unsigned copies;
    Start phase;   /* with a lead: how many iterations the start lies past that of a period */
    IrValue *lead; /* an i64: the iterations up to the next */
} Unroller;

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

static bool is_cycle(const Unroller *u, const IrValue *value)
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

static const Division *division_of(const Unroller *u, const IrValue *value)
{
    VEC_FOR (d, &u->divisions)
        if (d->value == value)
            return d;
    return NULL;
}

static bool is_divided(const Unroller *u, const IrValue *value, unsigned depth)
{
    const Division *d = division_of(u, value);
    bool is =
        d ? !(u->has_lead && d->is_remainder && d->divisor > SHORT_PERIOD) : is_cycle(u, value);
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

static int64_t least_count(const Unroller *u)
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
           !(has_lead && t->root->count && t->root->count < least_count(u));
}

/* No loop is long enough for 64 bits to wrap from a constant. */
static bool limit_counters(const Unroller *u)
{
    Transform *t = u->t;
    VEC_FOR (d, &u->divisions) {
        Predicate stays = {PREDICATE_NO_WRAP, d->value->operands[0], .comparison = IR_SIGNED,
                           .hi = INT32_MAX, .may_overflow = true};
        VEC_PUSH(t->survey->arena, &stays.strides,
                 (Stride){t->root, {d->step, NULL}, .most = ALL_ITERATIONS});
        if (d->value->op != IR_AND &&
            (u->has_lead
                 ? !predicates_natural(&t->predicates, t->nest, t->root, stays.x)
                 : d->value->type == IR_I32 && !predicates_add(&t->predicates, t->nest, stays)))
            return false;
    }
    return true;
}

/* The division in copy `copy` of the i64 `turn`, as `type`. */
static IrValue *divide(const Unroller *u, const Division *d, IrValue *turn, unsigned copy,
                       IrType type)
{
    IrBuilder *b = &u->t->b;
    int64_t number = d->first + d->step * copy;
    if (d->value->op == IR_AND)
        return ir_const(b->function, type, (IrBits)number & d->value->operands[1]->bits);
    if (d->is_remainder)
        return ir_const(b->function, type, (IrBits)(number % d->divisor));
    IrValue *moved = ir_binary_const(b, IR_MUL, turn, (IrBits)(d->step * u->copies / d->divisor));
    if (d->origin)
        moved = ir_binary(b, IR_ADD, moved, d->origin);
    return ir_resize(b, type, flow_add(b, moved, number / d->divisor), true);
}

/* Addresses are made from the turn, so that those of the copies are seen to be neighbours. */
static IrValue *in_closed_form(const Unroller *u, IrValue *value, IrValue *turn, unsigned copy)
{
    Transform *t = u->t;
    bool extends = value->op == IR_SEXT || value->op == IR_ZEXT;
    const Division *d = division_of(u, extends ? value->operands[0] : value);
    Step step;
    if (d)
        return divide(u, d, turn, copy, value->type);
    if (value->op != IR_PTRADD || !induction_known(t->root->inductions, value, &step) ||
        step.factor)
        return NULL;
    IrValue *moved = ir_binary_const(&t->b, IR_MUL, turn, (IrBits)step.scale * u->copies);
    IrValue *start = frame_value(&t->checks.origin, value);
    if (u->lead)
        start = ir_binary(&t->b, IR_PTRADD, start,
                          ir_binary_const(&t->b, IR_MUL, u->lead, (IrBits)step.scale));
    return ir_offset(&t->b, ir_binary(&t->b, IR_PTRADD, start, moved),
                     (int64_t)((uint64_t)step.scale * copy));
}

/* `values` are the phis' as the copy begins, and become those after it. The lead has no `turn`. */
static void copy_body(const Unroller *u, IrClone *clone, IrValue **values, IrValue *turn,
                      unsigned copy)
{
    IrBlock *body = u->t->loop->header;
    IrBuilder *b = &u->t->b;
    unsigned count = 0;
    IR_FOR_PHIS (phi, body)
        ir_clone_set(clone, phi, values[count++]);
    for (IrValue *value = edit_body(body); value != body->last; value = value->next) {
        IrValue *own = turn ? in_closed_form(u, value, turn, copy) : NULL;
        if (!own) {
            own = ir_copy_value(b->function, value);
            for (uint32_t i = 0; i < own->operand_count; i++)
                own->operands[i] = ir_cloned(clone, own->operands[i]);
            ir_insert(b->block, NULL, own);
        }
        ir_clone_set(clone, value, own);
    }
    count = 0;
    IR_FOR_PHIS (phi, body)
        values[count++] = ir_cloned(clone, ir_phi_value(phi, body));
}

/* Builds a loop of `turns` turns, each of `copies` copies of the body, and returns its branch.
 * `values` are the phis' and have room for one more. */
static IrValue *repeat_body(const Unroller *u, IrClone *clone, IrValues values, IrValue *turns,
                            unsigned copies)
{
    IrBuilder *b = &u->t->b;
    unsigned count = values.count - 1;
    values.items[count] = flow_number(b, 0);
    Join again = join_new(b, values.count);
    IrValue **phis = join_fall(b, &again, values.items);
    unsigned index = 0;
    IR_FOR_PHIS (phi, u->t->loop->header) {
        values.items[index] = is_cycle(u, phi) ? values.items[index] : phis[index];
        index++;
    }
    for (unsigned copy = 0; copy < copies; copy++)
        copy_body(u, clone, values.items, copies == u->copies ? phis[count] : NULL, copy);
    values.items[count] = flow_add(b, phis[count], 1);
    IrValue *goes_on = ir_compare(b, IR_NE, values.items[count], turns);
    return flow_repeat_if(b, goes_on, &again, values.items);
}

/* `share` is that of the loop as it was. */
static void take_part_of_a_period(const Unroller *u, IrValue *branch, float share)
{
    branch->loop.stays_scalar = branch->loop.takes_leftovers = true;
    branch->loop.share = share * (float)(u->copies - 1) / 2 / ORDINARY_ITERATIONS;
}

static void lead_up(Unroller *u, IrClone *clone, IrValues values, float share)
{
    Transform *t = u->t;
    IrBuilder *b = &t->b;
    IrValue *back = ir_binary_const(
        b, IR_MUL, ir_resize(b, IR_I64, frame_value(&t->checks.origin, u->phase.unknown), false),
        (IrBits)-u->phase.factor);
    u->lead = ir_binary_const(b, IR_AND, back, u->copies - 1);
    unsigned count = values.count - 1;
    /* The copy takes the counts that are too short for a lead. */
    transform_warm_leaves(t);
    IrValue *other = ir_cloned_block(&t->clone, t->loop->header)->last;
    other->loop.takes_leftovers = true;
    other->loop.share = share * (float)u->copies / ORDINARY_ITERATIONS;
    Join whole = join_new(b, count);
    join_jump_if(b, ir_compare(b, IR_EQ, u->lead, flow_number(b, 0)), true, &whole, values.items);
    take_part_of_a_period(u, repeat_body(u, clone, values, u->lead, 1), share);
    IrValue **phis = join_fall(b, &whole, values.items);
    for (unsigned i = 0; i < count; i++)
        values.items[i] = phis[i];
    VEC_FOR (d, &u->divisions) {
        IrValue *first = frame_value(&t->checks.origin, d->value->operands[0]);
        IrValue *number = ir_binary(b, IR_ADD, ir_resize(b, IR_I64, first, true),
                                    ir_binary_const(b, IR_MUL, u->lead, (IrBits)d->step));
        d->origin = ir_binary_const(b, IR_ASHR, flow_add(b, number, -d->first),
                                    log2_of((IrBits)d->divisor));
    }
}

static void unroll(Unroller *u)
{
    Transform *t = u->t;
    IrBuilder *b = &t->b;
    IrBlock *body = t->loop->header, *exit = body->last->blocks[body->last->blocks[0] == body];
    IrClone clone = {.from = b->function, .to = b->function};
    IrValues values = {0};
    IR_FOR_PHIS (phi, body)
        VEC_PUSH(t->survey->arena, &values, ir_phi_value(phi, t->loop->preheader));
    VEC_PUSH(t->survey->arena, &values, NULL);
    float share = body->last->loop.share > 0 ? body->last->loop.share : 1;
    IrValue *iterations = t->checks.counts[0];
    if (u->has_lead) {
        lead_up(u, &clone, values, share);
        iterations = flow_subtract(b, iterations, u->lead);
    }
    IrValue *turns = ir_binary_const(b, IR_UDIV, iterations, u->copies);
    repeat_body(u, &clone, values, turns, u->copies)->loop.share = share / (float)u->copies;

    IrValue *left = ir_binary_const(b, IR_UREM, iterations, u->copies);
    IrBlock *rest = ir_new_block(b->function, b->block);
    ir_condbr(b, ir_compare(b, IR_EQ, left, flow_number(b, 0)), exit, rest);
    IR_FOR_PHIS (phi, exit)
        ir_phi_add(phi, ir_cloned(&clone, ir_phi_value(phi, body)), b->block);
    b->block = rest;
    unsigned count = 0;
    IR_FOR_PHIS (phi, body)
        phi->operands[phi->blocks[0] == body] = values.items[count++];
    take_part_of_a_period(u, body->last, share);
}

bool transform_unroll_periods(Transform *t)
{
    if (t->loop->blocks.count > 1 || t->nest->opaque || t->root->may_break ||
        t->loop->latch->last->loop.stays_scalar)
        return false;
    Unroller u;
    if ((!find_divisions(&u, t, false) && !find_divisions(&u, t, true)) || !limit_counters(&u) ||
        !predicates_count(&t->predicates, t->nest, t->root, least_count(&u), ALL_ITERATIONS))
        return false;
    VEC_FOR (access, &t->nest->accesses)
        nest_steps(t->nest, t->root, access->pointer);
    if (!transform_version(t))
        return false;
    unroll(&u);
    transform_finish(t);
    return true;
}
