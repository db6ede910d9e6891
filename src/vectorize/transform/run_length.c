/* Each fact comes down to a number that has some room to move in. That room, divided by how far the
 * number may go in an iteration, bounds the run. Nothing here can trap or overflow. */
#include "vectorize/transform/motion.h"

static const int64_t ENDLESS = (int64_t)1 << 62;

static IrValue *constant(const RunStart *s, IrType type, IrBits bits)
{
    return ir_const(s->b->function, type, bits);
}

static IrValue *endless(const RunStart *s)
{
    return flow_number(s->b, ENDLESS);
}

static IrValue *shorter(const RunStart *s, IrValue *x, IrValue *y)
{
    return x == endless(s) ? y : y == endless(s) ? x : ir_binary(s->b, IR_UMIN, x, y);
}

static IrValue *only_if(const RunStart *s, IrValue *condition, IrValue *length)
{
    return ir_select(s->b, condition, length, flow_number(s->b, 0));
}

static bool is_signed_period(const IrValue *value)
{
    return value->op == IR_SREM || value->op == IR_SDIV;
}

/* The divisor where the fact can hold, and otherwise 1. */
static IrValue *safe_divisor(const RunStart *s, const IrValue *value)
{
    return ir_binary_const(s->b, is_signed_period(value) ? IR_SMAX : IR_UMAX, value->operands[1],
                           1);
}

static IrValue *as_run_begins(RunStart *s, IrValue *value);

/* An induction needs no facts of its operands, and takes them as they are even if they are terms.
 */
static IrValue *compute_base(RunStart *s, IrValue *value)
{
    const Fact *fact = motion_fact(s->all, value);
    if (fact && fact->kind == FACT_CHOICE && fact->outcome != OUTCOME_STEADY)
        return run_base(s, value->operands[fact->outcome ? 1 : 2]);
    bool is_exact =
        !fact || motion_is_term(fact) || (fact->kind == FACT_PLAIN && !fact->motion.is_loose);
    IrValue *copy = ir_copy_value(s->b->function, value);
    copy->flags &= ~(unsigned)IR_NSW;
    for (uint32_t i = 0; i < copy->operand_count; i++)
        copy->operands[i] = (is_exact ? as_run_begins : run_base)(s, value->operands[i]);
    if (ir_traits(value) & IR_TRAPS)
        copy->operands[1] = safe_divisor(s, value);
    ir_insert(s->b->block, s->b->before, copy);
    return copy;
}

static IrValue *as_run_begins(RunStart *s, IrValue *value)
{
    IrValue *base = ir_cloned(&s->bases, value);
    if (base != value || loop_is_invariant(s->all->t->loop, value))
        return base;
    base = compute_base(s, value);
    ir_clone_set(&s->bases, value, base);
    return base;
}

IrValue *run_base(RunStart *start, IrValue *value)
{
    return motion_is_term(motion_fact(start->all, value)) ? constant(start, value->type, 0)
                                                          : as_run_begins(start, value);
}

static IrValue *number_of(RunStart *s, IrValue *value)
{
    IrValue *base = run_base(s, value);
    return base->type == IR_PTR ? ir_cast(s->b, IR_PTRTOINT, IR_I64, base) : base;
}

/* The iterations before something that moves so has gone further than `room`, an unsigned number,
 * towards `side`. */
static IrValue *using_up(const RunStart *s, IrValue *room, Motion motion, unsigned side)
{
    IrBuilder *b = s->b;
    Travel most = motion_travel(&motion, side);
    if (!most.fixed && !most.caps)
        return endless(s);
    if (ir_bits(room->type) >= 64)
        room = ir_binary_const(b, IR_UMIN, room, (IrBits)ENDLESS);
    IrValue *reach = flow_number(b, most.fixed);
    if (most.caps)
        reach = flow_add(b, ir_binary_const(b, IR_MUL, s->cap, (IrBits)most.caps), most.fixed);
    return flow_add(b, ir_binary(b, IR_UDIV, ir_resize(b, IR_I64, room, false), reach),
                    !motion.is_loose);
}

/* Until `x` passes the end of its type that lies towards `side`. */
static IrValue *until_wrap(const RunStart *s, IrValue *x, Motion motion, unsigned side,
                           bool is_signed)
{
    IrBits lowest = is_signed ? ir_sign_bit(x->type) : 0;
    return using_up(s, ir_binary_const(s->b, IR_XOR, x, side == UP ? ~lowest : lowest), motion,
                    side);
}

static IrValue *without_wrap(RunStart *s, IrValue *value, bool is_signed)
{
    IrValue *x = number_of(s, value);
    Motion motion = motion_of(s->all, value);
    IrValue *down = until_wrap(s, x, motion, DOWN, is_signed);
    return shorter(s, down, until_wrap(s, x, motion, UP, is_signed));
}

/* While x and y compare so. */
static IrValue *while_compared(RunStart *s, IrPredicate predicate, IrValue *x, IrValue *y)
{
    IrBuilder *b = s->b;
    if ((predicate & IR_NE) == IR_GT)
        return while_compared(s, ir_swap_predicate(predicate), y, x);
    IrValue *low = number_of(s, x), *high = number_of(s, y), *length = endless(s);
    Motion own[] = {motion_of(s->all, x), motion_of(s->all, y)};
    Motion gap = motion_plus(own[1], own[0], -1);
    IrValue *room = flow_add(b, ir_binary(b, IR_SUB, high, low), -!(predicate & IR_EQ));
    if (predicate != IR_EQ)
        length = using_up(s, room, gap, DOWN);
    if (predicate == IR_NE) {
        length =
            shorter(s, length,
                    using_up(s, ir_binary(b, IR_SUB, constant(s, room->type, -2), room), gap, UP));
    } else if (predicate != IR_EQ) {
        length = shorter(s, length, until_wrap(s, low, own[0], DOWN, predicate & IR_SIGNED));
        length = shorter(s, length, until_wrap(s, high, own[1], UP, predicate & IR_SIGNED));
    }
    return only_if(s, ir_compare(b, predicate, low, high), length);
}

static IrValue *while_tested(RunStart *s, const IrValue *test, bool outcome)
{
    return while_compared(s,
                          outcome ? test->predicate : ir_invert_predicate(IR_ICMP, test->predicate),
                          test->operands[0], test->operands[1]);
}

/* A signed number's periods are followed only while it is not negative. */
static IrValue *within_period(RunStart *s, IrValue *value)
{
    IrBuilder *b = s->b;
    unsigned side = value->op == IR_AND && loop_is_invariant(s->all->t->loop, value->operands[0]);
    IrValue *moving = value->operands[side], *x = run_base(s, moving), *y = value->operands[!side];
    IrValue *zero = constant(s, x->type, 0), *last = NULL, *place = NULL, *holds = NULL;
    if (ir_traits(value) & IR_TRAPS) {
        IrValue *divisor = safe_divisor(s, value);
        last = flow_add(b, divisor, -1);
        place = ir_binary(b, is_signed_period(value) ? IR_SREM : IR_UREM, x, divisor);
        holds = ir_compare(b, IR_EQ, divisor, y);
        if (is_signed_period(value))
            holds = ir_binary(b, IR_AND, holds, ir_compare(b, IR_GE | IR_SIGNED, x, zero));
    } else if (value->op == IR_AND) {
        last = y;
        holds = ir_compare(b, IR_EQ, ir_binary(b, IR_AND, y, flow_add(b, y, 1)), zero);
    } else {
        last = flow_add(b, ir_binary(b, IR_SHL, constant(s, x->type, 1), y), -1);
        holds = ir_compare(b, IR_LT, y, constant(s, x->type, ir_bits(x->type)));
    }
    place = place ? place : ir_binary(b, IR_AND, x, last);
    Motion motion = motion_of(s->all, moving);
    if (motion.step < 0)
        return only_if(s, holds, using_up(s, place, motion, DOWN));
    IrValue *length = using_up(s, ir_binary(b, IR_SUB, last, place), motion, UP);
    if (ir_traits(value) & IR_TRAPS)
        length = shorter(s, length, until_wrap(s, x, motion, UP, is_signed_period(value)));
    return only_if(s, holds, length);
}

static IrValue *within_bound(RunStart *s, const IrValue *value)
{
    unsigned side = loop_is_invariant(s->all->t->loop, value->operands[0]);
    IrPredicate order = value->op == IR_SMIN || value->op == IR_UMIN ? IR_LE : IR_GE;
    bool is_signed = value->op == IR_SMIN || value->op == IR_SMAX;
    return while_compared(s, order | (is_signed ? IR_SIGNED : 0), value->operands[side],
                          value->operands[!side]);
}

static IrValue *while_counting(RunStart *s, const Fact *fact)
{
    IrValue *next = number_of(s, ir_phi_value(fact->value, s->all->t->loop->latch));
    IrValue *stepped = flow_add(s->b, number_of(s, fact->value), fact->motion.step);
    return only_if(s, ir_compare(s->b, IR_EQ, next, stepped), endless(s));
}

static IrValue *while_true(RunStart *s, const Fact *fact)
{
    IrValue *value = fact->value, *first = NULL;
    switch (fact->kind) {
    case FACT_COUNTER:
        return while_counting(s, fact);
    case FACT_EXTENSION:
        return without_wrap(s, value->operands[0], value->op == IR_SEXT);
    case FACT_PERIOD:
        return within_period(s, value);
    case FACT_BOUND:
        return within_bound(s, value);
    case FACT_TEST:
        first = while_tested(s, value, fact->outcome != OUTCOME_FALSE);
        return fact->outcome == OUTCOME_STEADY
                   ? ir_binary(s->b, IR_OR, first, while_tested(s, value, false))
                   : first;
    case FACT_NO_CARRY:
        first = without_wrap(s, value->operands[0], false);
        return shorter(s, first, without_wrap(s, value->operands[1], false));
    default:
        return endless(s);
    }
}

IrValue *run_length(RunStart *start, IrValue *most)
{
    for (unsigned i = 0; i < start->all->count; i++)
        most = shorter(start, most, while_true(start, &start->all->facts[i]));
    return most;
}
