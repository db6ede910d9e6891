/* Follows a number back to counters, sums and invariants. A phi is first supposed to move by some
 * step; what it becomes must then do the same. */
#include "vectorize/transform/motion.h"

#include "opt/edit.h"

#include <stdlib.h>

enum {
    MOST_STEPS = 4000,
    LEAST_PERIOD = 128,       /* iterations; shorter runs would not repay their folds */
    LARGEST_TERM = 1 << 17,   /* that needs no cap */
    LONGEST_TRAVEL = 1 << 30, /* so that no sum or product of two overflows */
    MOST_CAPS = 64,
};

static bool find(Motions *all, IrValue *value);

const Fact *motion_fact(const Motions *all, const IrValue *value)
{
    for (unsigned i = 0; i < all->count; i++)
        if (all->facts[i].value == value)
            return &all->facts[i];
    return NULL;
}

Motion motion_of(const Motions *all, const IrValue *value)
{
    const Fact *fact = motion_fact(all, value);
    return fact ? fact->motion : (Motion){0};
}

static bool is_within_limits(const Motion *m)
{
    bool is = true;
    for (unsigned side = DOWN; side <= UP; side++)
        is &= m->each[side].fixed <= LONGEST_TRAVEL && m->once[side].fixed <= LONGEST_TRAVEL &&
              m->each[side].caps <= MOST_CAPS && m->once[side].caps <= MOST_CAPS;
    return is;
}

/* A search that passes a counter's phi may have come round to the same value already. */
static bool note(Motions *all, Fact fact)
{
    const Fact *known = motion_fact(all, fact.value);
    if (known)
        return known->kind == fact.kind && known->outcome == fact.outcome &&
               known->motion.is_loose == fact.motion.is_loose &&
               known->motion.step == fact.motion.step;
    if (all->count == MOST_FACTS || !is_within_limits(&fact.motion))
        return false;
    all->facts[all->count++] = fact;
    return true;
}

static Motion stepping(int64_t step)
{
    Motion m = {.step = step};
    m.each[step > 0].fixed = step == INT64_MIN ? INT64_MAX : llabs(step);
    return m;
}

static Travel travel_plus(Travel x, Travel y, int64_t times)
{
    return (Travel){x.fixed + y.fixed * times, x.caps + y.caps * times};
}

static Travel travel_either(Travel x, Travel y)
{
    return (Travel){x.fixed > y.fixed ? x.fixed : y.fixed, x.caps > y.caps ? x.caps : y.caps};
}

Travel motion_travel(const Motion *motion, unsigned side)
{
    return travel_either(motion->each[side], motion->once[side]);
}

Motion motion_plus(Motion x, Motion y, int64_t factor)
{
    if (!x.is_loose && !y.is_loose)
        return stepping(x.step + y.step * factor);
    Motion sum = {.is_loose = true};
    for (unsigned side = DOWN; side <= UP; side++) {
        sum.each[side] = travel_plus(x.each[side], y.each[side ^ (factor < 0)], llabs(factor));
        sum.once[side] = travel_plus(x.once[side], y.once[side ^ (factor < 0)], llabs(factor));
    }
    return sum;
}

static bool is_invariant(const Motions *all, const IrValue *value)
{
    return loop_is_invariant(all->t->loop, value);
}

/* ---- Terms and sums ---- */

IrValue *motion_term(IrValue *x)
{
    return x->op == IR_ZEXT || x->op == IR_SEXT ? x->operands[0] : x;
}

/* An iteration whose term passes the cap is done again, so it must not have stored anything. */
static bool follows_store(const Motions *all, const IrValue *term)
{
    VEC_FOR (block, &all->t->loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (value == term || ir_traits(value) & IR_WRITES)
                return value != term;
    return false;
}

static bool find_term(Motions *all, IrValue *value)
{
    const Fact *known = motion_fact(all, value);
    const IrValue *own = motion_term(value);
    if (known || !all->is_loose || !ir_is_int(own->type) || ir_bits(own->type) > 64)
        return motion_is_term(known);
    bool is_signed = own == value ? all->is_signed : value->op == IR_SEXT;
    Fact fact = {value, FACT_TERM, {.is_loose = true}, .is_signed = is_signed};
    for (unsigned reading = 0; reading <= (own == value); reading++) {
        Range range = range_as(range_of(own), own->type, is_signed ^ reading);
        if (range.lo < -LARGEST_TERM || range.hi > LARGEST_TERM)
            continue;
        fact.motion.once[DOWN].fixed = range.lo < 0 ? (int64_t)-range.lo : 0;
        fact.motion.once[UP].fixed = range.hi > 0 ? (int64_t)range.hi : 0;
        return note(all, fact);
    }
    fact.kind = FACT_CAPPED;
    fact.motion.once[DOWN].caps = is_signed;
    fact.motion.once[UP].caps = 1;
    return !is_invariant(all, own) && !follows_store(all, own) && note(all, fact);
}

static bool is_made_from(const Motions *all, const IrValue *value, const IrValue *phi)
{
    const Recurrences *recurrences = all->recurrences;
    const Reduction *own = recurrence_of(recurrences, phi);
    return own && recurrence_sources(recurrences, value) & recurrence_bit(own);
}

/* How far `value` is from `phi`, in `change->once`. A constant is a term like any other here. */
static bool find_change(Motions *all, IrValue *value, const IrValue *phi, Motion *change)
{
    *change = (Motion){.is_loose = true};
    if (value == phi || ++all->spent > MOST_STEPS)
        return value == phi;
    IrValue *const *in = value->operands;
    if (ir_is_resize(value->op))
        return ir_bits(value->type) >= ir_bits(phi->type) && find_change(all, in[0], phi, change);
    Motion other = {.is_loose = true};
    if (value->op == IR_SELECT) {
        if (!find_change(all, in[1], phi, change) || !find_change(all, in[2], phi, &other))
            return false;
        for (unsigned side = DOWN; side <= UP; side++)
            change->once[side] = travel_either(change->once[side], other.once[side]);
        return true;
    }
    if (value->op != IR_ADD && value->op != IR_SUB)
        return false;
    unsigned side = value->op == IR_ADD && is_made_from(all, in[1], phi);
    IrValue *term = in[!side];
    IrSigned constant = term->op == IR_CONST ? ir_sign_extend(term->type, term->bits) : 0;
    if (!find_change(all, in[side], phi, change) || constant > LARGEST_TERM ||
        constant < -LARGEST_TERM || is_made_from(all, term, phi) ||
        (term->op != IR_CONST && (is_invariant(all, term) || !find_term(all, term))))
        return false;
    other.once[constant > 0].fixed = llabs((int64_t)constant);
    *change = motion_plus(*change, term->op == IR_CONST ? other : motion_of(all, term),
                          value->op == IR_SUB ? -1 : 1);
    return is_within_limits(change);
}

static bool find_sum(Motions *all, IrValue *phi)
{
    Motion change;
    return all->is_loose &&
           find_change(all, ir_phi_value(phi, all->t->loop->latch), phi, &change) &&
           note(all, (Fact){phi, FACT_SUM,
                            .motion = {true, .each = {change.once[DOWN], change.once[UP]}}});
}

/* ---- Counters ---- */

typedef struct {
    enum { GUESS_NONE, GUESS_ADDED, GUESS_FOLLOWED } kind;
    int64_t step;
} Guess;

/* The constants that are added on the way from `phi` to `value`, or the step of a counter that it
 * follows. */
static Guess guess_step(Motions *all, IrValue *value, const IrValue *phi)
{
    Step step;
    if (value == phi || is_invariant(all, value) || ++all->spent > MOST_STEPS)
        return (Guess){value == phi ? GUESS_ADDED : GUESS_NONE, 0};
    if (induction_step_as_is(all->t->root->inductions, value, &step))
        return (Guess){step.factor ? GUESS_NONE : GUESS_FOLLOWED, step.scale};
    Guess guess = {0};
    for (uint32_t i = value->op == IR_SELECT;
         !guess.kind && i < value->operand_count && value->op != IR_PHI && !is_load(value); i++)
        guess = guess_step(all, value->operands[i], phi);
    if (guess.kind == GUESS_ADDED && (value->op == IR_ADD || value->op == IR_PTRADD) &&
        value->operands[1]->op == IR_CONST)
        guess.step += (int32_t)ir_sign_extend(value->operands[1]->type, value->operands[1]->bits);
    return guess;
}

static bool find_counter(Motions *all, IrValue *phi)
{
    IrValue *next = ir_phi_value(phi, all->t->loop->latch);
    int64_t step = guess_step(all, next, phi).step;
    return step && note(all, (Fact){phi, FACT_COUNTER, .motion = stepping(step)}) &&
           find(all, next) && !motion_of(all, next).is_loose && motion_of(all, next).step == step;
}

/* ---- Tests ---- */

static bool moves_exactly(Motions *all, IrValue *value)
{
    return find(all, value) && !motion_of(all, value).is_loose;
}

static bool find_or_term(Motions *all, IrValue *value)
{
    return find(all, value) || find_term(all, value);
}

static const IrValue *unresized(const IrValue *value)
{
    while (ir_is_resize(value->op))
        value = value->operands[0];
    return value;
}

/* `a + b >= a`, with a `b` that is never negative. */
static bool find_no_carry(Motions *all, IrValue *test, IrPredicate wanted)
{
    unsigned side = wanted == IR_LE;
    IrValue *sum = test->operands[side], *a = test->operands[!side];
    if ((wanted != IR_GE && wanted != IR_LE) || sum->op != IR_ADD ||
        (sum->operands[0] != a && sum->operands[1] != a))
        return false;
    IrValue *b = sum->operands[sum->operands[0] == a];
    if (!find_term(all, b) || !find(all, a) || !find(all, sum))
        return false;
    Travel down = motion_of(all, b).once[DOWN];
    return !down.fixed && !down.caps;
}

static bool find_test(Motions *all, IrValue *test, Outcome outcome)
{
    IrPredicate wanted =
        outcome == OUTCOME_FALSE ? ir_invert_predicate(IR_ICMP, test->predicate) : test->predicate;
    IrValue *x = test->operands[0], *y = test->operands[1];
    bool orders = ir_swap_predicate(wanted) != wanted;
    unsigned known = all->count;
    all->is_signed = !orders || wanted & IR_SIGNED;
    if (outcome != OUTCOME_STEADY && find_no_carry(all, test, wanted))
        return note(all, (Fact){test, FACT_NO_CARRY, .outcome = outcome});
    all->count = known;
    /* Two numbers stay equal only if one is the other, cut and extended again. */
    if (!orders && (outcome == OUTCOME_STEADY || (wanted == IR_EQ && unresized(x) != unresized(y))))
        return false;
    if (wanted == IR_EQ)
        all->is_signed = x->op == IR_SEXT || y->op == IR_SEXT;
    bool found = wanted == IR_EQ ? find(all, x) && find(all, y)
                                 : find_or_term(all, x) && find_or_term(all, y);
    return found && note(all, (Fact){test, FACT_TEST, .outcome = outcome});
}

static bool decide(Motions *all, IrValue *condition, Outcome outcome)
{
    const Fact *fact = motion_fact(all, condition);
    if (fact || is_invariant(all, condition) || ++all->spent > MOST_STEPS)
        return fact && fact->kind >= FACT_TEST && fact->outcome == outcome;
    unsigned known = all->count;
    IrValue *const *in = condition->operands;
    bool found = false;
    if (condition->op == IR_ICMP)
        found = find_test(all, condition, outcome);
    else if (outcome == OUTCOME_STEADY)
        found = false;
    else if (condition->op == (outcome ? IR_AND : IR_OR))
        found = decide(all, in[0], outcome) && decide(all, in[1], outcome);
    else if (condition->op == IR_AND || condition->op == IR_OR)
        found = (recurrence_sources(all->recurrences, in[0]) && decide(all, in[0], outcome)) ||
                decide(all, in[1], outcome) || decide(all, in[0], outcome);
    else if (edit_without(condition, IR_XOR, 1))
        found = decide(all, in[0], !outcome);
    all->count = found ? all->count : known;
    return found;
}

/* If both arms move alike either will do; otherwise a run takes the one that moves. */
static bool find_choice(Motions *all, IrValue *select)
{
    IrValue *const *in = select->operands;
    if (!moves_exactly(all, in[1]) || !moves_exactly(all, in[2]))
        return false;
    Motion arms[] = {motion_of(all, in[2]), motion_of(all, in[1])};
    Outcome outcome = arms[1].step != 0;
    bool was_loose = all->is_loose, found = true;
    all->is_loose = false;
    if (arms[0].step != arms[1].step)
        found = decide(all, in[0], outcome);
    else if (!is_invariant(all, in[0]) && !decide(all, in[0], OUTCOME_STEADY))
        found = decide(all, in[0], outcome) || decide(all, in[0], outcome = !outcome);
    else
        outcome = OUTCOME_STEADY;
    all->is_loose = was_loose;
    return found &&
           note(all, (Fact){select, FACT_CHOICE, .motion = arms[outcome != 0], .outcome = outcome});
}

/* ---- Arithmetic ---- */

static bool find_period(Motions *all, IrValue *value)
{
    IrValue *x = value->operands[0], *y = value->operands[1];
    if (value->op == IR_AND && is_invariant(all, x)) {
        x = y;
        y = value->operands[0];
    }
    if (!is_invariant(all, y) || !moves_exactly(all, x) || !motion_of(all, x).step)
        return false;
    Motion motion = motion_of(all, x);
    bool shifts = value->op == IR_LSHR || value->op == IR_ASHR;
    if (y->op == IR_CONST) {
        IrBits period = shifts ? (IrBits)1 << y->bits % 64 : y->bits + (value->op == IR_AND);
        IrBits run = period / (IrBits)llabs(motion.step);
        if (run < LEAST_PERIOD || (value->op == IR_AND && !is_power_of_two(period)))
            return false;
    }
    bool divides = shifts || value->op == IR_UDIV || value->op == IR_SDIV;
    return note(all, (Fact){value, FACT_PERIOD, .motion = divides ? (Motion){0} : motion});
}

static bool find_bound(Motions *all, IrValue *value)
{
    unsigned side = is_invariant(all, value->operands[0]);
    IrValue *x = value->operands[side];
    return is_invariant(all, value->operands[!side]) && moves_exactly(all, x) &&
           note(all, (Fact){value, FACT_BOUND, .motion = motion_of(all, x)});
}

static bool find_linear(Motions *all, IrValue *value, int64_t first, int64_t second)
{
    IrValue *const *in = value->operands;
    if (llabs(first) > LONGEST_TRAVEL)
        return false;
    /* At least one of them has a base. */
    bool found = !second            ? find(all, in[0])
                 : find(all, in[0]) ? find_or_term(all, in[1])
                                    : find(all, in[1]) && find_term(all, in[0]);
    Motion motion = motion_plus((Motion){0}, motion_of(all, in[0]), first);
    if (second && is_within_limits(&motion))
        motion = motion_plus(motion, motion_of(all, in[1]), second);
    return found && note(all, (Fact){value, FACT_PLAIN, .motion = motion});
}

static bool find_by_operation(Motions *all, IrValue *value)
{
    const IrValue *last = value->operands[value->operand_count - 1];
    bool by_constant = last->op == IR_CONST && ir_bits(last->type) <= 64;
    switch (value->op) {
    case IR_ADD:
    case IR_PTRADD:
    case IR_SUB:
        return find_linear(all, value, 1, value->op == IR_SUB ? -1 : 1);
    case IR_MUL:
        return by_constant && !ir_is_const(last, ir_sign_bit(IR_I64)) &&
               find_linear(all, value, (int64_t)ir_sign_extend(last->type, last->bits), 0);
    case IR_SHL:
        return by_constant && last->bits < ir_bits(value->type) / 2 && last->bits < 32 &&
               find_linear(all, value, (int64_t)1 << last->bits, 0);
    case IR_XOR:
        return ir_is_const(last, ~(IrBits)0) && find_linear(all, value, -1, 0);
    case IR_TRUNC:
    case IR_PTRTOINT:
        return find_linear(all, value, 1, 0);
    case IR_ZEXT:
    case IR_SEXT:
        return find(all, value->operands[0]) &&
               note(all, (Fact){value, FACT_EXTENSION, .motion = motion_of(all, last)});
    case IR_UREM:
    case IR_SREM:
    case IR_UDIV:
    case IR_SDIV:
    case IR_AND:
    case IR_LSHR:
    case IR_ASHR:
        return find_period(all, value);
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
        return find_bound(all, value);
    case IR_SELECT:
        return find_choice(all, value);
    default:
        return false;
    }
}

static bool find(Motions *all, IrValue *value)
{
    const Fact *fact = motion_fact(all, value);
    if (fact || is_invariant(all, value))
        return !motion_is_term(fact);
    if (value->type == IR_I1 || (!ir_is_int(value->type) && value->type != IR_PTR) ||
        ir_is_vector(value->type) || ++all->spent > MOST_STEPS)
        return false;
    unsigned known = all->count;
    Step step;
    bool found = false;
    if (induction_step_as_is(all->t->root->inductions, value, &step))
        found =
            !step.factor && note(all, (Fact){value, FACT_PLAIN, .motion = stepping(step.scale)});
    else if (value->op != IR_PHI)
        found = value->operand_count && find_by_operation(all, value);
    else if (value->block == all->t->loop->header)
        found = all->is_loose ? find_sum(all, value) : find_counter(all, value);
    all->count = found ? all->count : known;
    return found;
}

bool motion_only_extends(const Motions *all, unsigned first)
{
    for (unsigned i = first; i < all->count; i++)
        if (all->facts[i].kind != FACT_PLAIN && all->facts[i].kind != FACT_EXTENSION)
            return false;
    return true;
}

bool motion_find_step(Motions *all, IrValue *value)
{
    all->is_loose = false;
    return moves_exactly(all, value);
}

bool motion_find_outcome(Motions *all, IrValue *condition, bool outcome)
{
    all->is_loose = true;
    return decide(all, condition, outcome);
}
