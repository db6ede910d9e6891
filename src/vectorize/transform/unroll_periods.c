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
#include "vectorize/transform/period.h"

#include "opt/edit.h"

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
    const Division *d = period_division(u, extends ? value->operands[0] : value);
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
        values.items[index] = period_has_cycle(u, phi) ? values.items[index] : phis[index];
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
    if (!period_find(&u, t) || !limit_counters(&u) ||
        !predicates_count(&t->predicates, t->nest, t->root, period_least_count(&u), ALL_ITERATIONS))
        return false;
    VEC_FOR (access, &t->nest->accesses)
        nest_steps(t->nest, t->root, access->pointer);
    if (!transform_version(t))
        return false;
    unroll(&u);
    transform_finish(t);
    return true;
}
