/* Unrolls a loop by the period of the quotients and remainders of its counters. In each copy of the
 * body a remainder is then a constant, and a quotient a counter:
 *
 *     for (i) s[i % 2] += x[i] * w[i / 2];
 *     for (q) s[0] += x[2 * q] * w[q], s[1] += x[2 * q + 1] * w[q];
 *
 * The counters must start from constants and never wrap. The loop itself does what is left over. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"

enum {
    LONGEST_PERIOD = 64,
    SHORT_PERIOD = 4,
    LARGEST_BODY = 1200,
    DEEPEST = 8,
    LARGEST_START = 1 << 20
};

/* `(first + step * iteration) / divisor`, or the remainder. */
typedef struct {
    IrValue *value;
    int64_t first, step, divisor;
    bool is_remainder;
} Division;

typedef struct {
    Transform *t;
    VEC(Division) divisions;
    unsigned copies;
} Unroller;

/* The value in the first iteration, if that is a small constant and not negative; else -1. */
static int64_t first_of(const Loop *loop, const IrValue *value, unsigned depth)
{
    if (value->op == IR_CONST)
        return value->bits < LARGEST_START && value->bits < ir_sign_bit(value->type)
                   ? (int64_t)value->bits
                   : -1;
    if (depth == 0 || loop_is_invariant(loop, value))
        return -1;
    if (value->op == IR_PHI)
        return first_of(loop, ir_phi_value(value, loop->preheader), depth - 1);
    if (value->op != IR_ADD && value->op != IR_MUL && value->op != IR_SEXT && value->op != IR_ZEXT)
        return -1;
    int64_t x = first_of(loop, value->operands[0], depth - 1);
    int64_t y = value->operand_count > 1 ? first_of(loop, value->operands[1], depth - 1) : 0;
    int64_t result = value->op == IR_MUL ? x * y : x + y;
    return x < 0 || y < 0 || result >= LARGEST_START || ir_bits(value->operands[0]->type) < 32
               ? -1
               : result;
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
        return is_power_of_two((IrBits)constant + 1) ? constant + 1 : 0;
    default:
        return 0;
    }
}

static void find_division(Unroller *u, IrValue *value)
{
    Transform *t = u->t;
    Division d = {value, .divisor = divisor_of(value),
                  .is_remainder =
                      value->op == IR_AND || value->op == IR_UREM || value->op == IR_SREM};
    Step step;
    d.first = d.divisor > 1 ? first_of(t->loop, value->operands[0], DEEPEST) : -1;
    if (d.first < 0 || !induction_step(t->root->inductions, value->operands[0], &step) ||
        step.factor || step.scale <= 0 || step.scale > LONGEST_PERIOD)
        return;
    d.step = step.scale;
    unsigned copies = u->copies;
    while (copies * d.step % d.divisor)
        copies += u->copies;
    if (copies > LONGEST_PERIOD || copies * edit_block_size(t->loop->header) > LARGEST_BODY)
        return;
    u->copies = copies;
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
    bool is = division_of(u, value) != NULL;
    for (uint32_t i = 0; !is && depth && edit_is_movable(value) && i < value->operand_count; i++)
        is = is_divided(u, value->operands[i], depth - 1);
    return is;
}

/* Vector code can divide its lanes' numbers, but would have to load and store one by one, and would
 * work out in each step what repeats. A bitmap is read as a mask. */
static bool is_worthwhile(const Unroller *u)
{
    const Transform *t = u->t;
    bool gains = u->copies <= SHORT_PERIOD && u->divisions.items->is_remainder;
    VEC_FOR (access, &t->nest->accesses)
        gains |= is_divided(u, access->pointer, DEEPEST);
    return gains && !(transform_model(t)->traits & NODE_FROM_ZERO);
}

/* No loop is long enough for 64 bits to wrap. */
static bool limit_counters(const Unroller *u)
{
    Transform *t = u->t;
    VEC_FOR (d, &u->divisions) {
        Predicate stays = {PREDICATE_NO_WRAP, d->value->operands[0], .comparison = IR_SIGNED,
                           .hi = INT32_MAX, .may_overflow = true};
        VEC_PUSH(t->survey->arena, &stays.strides,
                 (Stride){t->root, {d->step, NULL}, .most = ALL_ITERATIONS});
        if (d->value->type == IR_I32 && d->value->op != IR_AND &&
            !predicates_add(&t->predicates, t->nest, stays))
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
    if (d->is_remainder)
        return ir_const(b->function, type, (IrBits)(number % d->divisor));
    IrValue *moved = ir_binary_const(b, IR_MUL, turn, (IrBits)(d->step * u->copies / d->divisor));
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
    IrValue *start = ir_binary(&t->b, IR_PTRADD, frame_value(&t->checks.origin, value), moved);
    return ir_offset(&t->b, start, (int64_t)((uint64_t)step.scale * copy));
}

/* `values` are the phis' as the copy begins, and become those after it. */
static void copy_body(const Unroller *u, IrClone *clone, IrValue **values, IrValue *turn,
                      unsigned copy)
{
    IrBlock *body = u->t->loop->header;
    IrBuilder *b = &u->t->b;
    unsigned count = 0;
    IR_FOR_PHIS (phi, body)
        ir_clone_set(clone, phi, values[count++]);
    for (IrValue *value = edit_body(body); value != body->last; value = value->next) {
        IrValue *own = in_closed_form(u, value, turn, copy);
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

static void unroll(const Unroller *u)
{
    Transform *t = u->t;
    IrBuilder *b = &t->b;
    IrBlock *body = t->loop->header, *exit = body->last->blocks[body->last->blocks[0] == body];
    IrClone clone = {.from = b->function, .to = b->function};
    IrValues values = {0};
    IR_FOR_PHIS (phi, body)
        VEC_PUSH(t->survey->arena, &values, ir_phi_value(phi, t->loop->preheader));
    unsigned count = values.count;
    VEC_PUSH(t->survey->arena, &values, flow_number(b, 0));
    IrValue *turns = ir_binary_const(b, IR_UDIV, t->checks.counts[0], u->copies);
    Join again = join_new(b, count + 1);
    IrValue **phis = join_fall(b, &again, values.items);
    for (unsigned i = 0; i < count; i++)
        values.items[i] = phis[i];
    for (unsigned copy = 0; copy < u->copies; copy++)
        copy_body(u, &clone, values.items, phis[count], copy);
    values.items[count] = flow_add(b, phis[count], 1);
    IrValue *goes_on = ir_compare(b, IR_NE, values.items[count], turns);
    float share = body->last->loop.share > 0 ? body->last->loop.share : 1;
    flow_repeat_if(b, goes_on, &again, values.items)->loop.share = share / (float)u->copies;

    IrValue *left = ir_binary_const(b, IR_UREM, t->checks.counts[0], u->copies);
    IrBlock *rest = ir_new_block(b->function, b->block);
    ir_condbr(b, ir_compare(b, IR_EQ, left, flow_number(b, 0)), exit, rest);
    IR_FOR_PHIS (phi, exit)
        ir_phi_add(phi, ir_cloned(&clone, ir_phi_value(phi, body)), b->block);
    b->block = rest;
    count = 0;
    IR_FOR_PHIS (phi, body)
        phi->operands[phi->blocks[0] == body] = values.items[count++];
    body->last->loop.stays_scalar = body->last->loop.takes_leftovers = true;
    body->last->loop.share = share * (float)(u->copies - 1) / 2 / ORDINARY_ITERATIONS;
}

bool transform_unroll_periods(Transform *t)
{
    if (t->loop->blocks.count > 1 || t->nest->opaque || t->root->may_break ||
        t->loop->latch->last->loop.stays_scalar)
        return false;
    Unroller u = {.t = t, .copies = 1};
    IR_FOR_VALUES (value, t->loop->header)
        find_division(&u, value);
    if (!u.divisions.count || !is_worthwhile(&u) || !limit_counters(&u) ||
        !predicates_count(&t->predicates, t->nest, t->root, u.copies, ALL_ITERATIONS))
        return false;
    VEC_FOR (access, &t->nest->accesses)
        nest_steps(t->nest, t->root, access->pointer);
    if (!transform_version(t))
        return false;
    unroll(&u);
    transform_finish(t);
    return true;
}
