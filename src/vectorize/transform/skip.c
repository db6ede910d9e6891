/* For as long as a loop's iterations are quiet, its rare recurrences are invariants. It is then an
 * early exit beside the busy ones, and that can be vectorised.
 *
 *     if (x > top) s = s * exp(top - x) + 1, top = x; else s += exp(x - top);
 *
 * is a plain sum from one new top to the next. The loop itself still runs each iteration that is
 * not quiet, and the last. After each comes a short scalar search, and only then the vectorised
 * one. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "vectorize/transform/quiet.h"

enum { DEEPEST_CONDITION = 6 };

/* In instructions: an iteration that the tuning's patience is meant for, and a slow operation. */
enum { LIGHT_ITERATION = 16, SLOW_OPERATION = 24 };

/* The search takes the place of all but about one of the iterations. */
static const float BUSY_SHARE = 1.0F / ORDINARY_ITERATIONS;

typedef struct {
    Quiet quiet;
    IrValue *repeats; /* the body's condition for another iteration, if that is `when` */
    bool when;
    IrValues carried, next; /* the phis that are not rare, and what a quiet iteration makes them */
    Join found;             /* with those, for the iteration that the body must run next */
} Skipper;

/* In scalar code, a branch for each rare condition costs less than to combine them. */
static void branch_on_each(IrBuilder *b, IrValue *condition, Join *found, IrValue *const *values,
                           unsigned depth)
{
    if (depth == 0 || (condition->op != IR_OR && condition->op != IR_AND)) {
        join_jump_if(b, condition, true, found, values);
    } else if (condition->op == IR_OR) {
        branch_on_each(b, condition->operands[0], found, values, depth - 1);
        branch_on_each(b, condition->operands[1], found, values, depth - 1);
    } else {
        Join quiet = join_new(b, 0);
        join_jump_if(b, condition->operands[0], false, &quiet, NULL);
        branch_on_each(b, condition->operands[1], found, values, depth - 1);
        join_fall(b, &quiet, NULL);
    }
}

static void leave_scalar_search(IrBuilder *b, IrValue *changes, Join *found, IrValue *const *values)
{
    IrValue *test = quiet_first_test(b, changes);
    Join quiet = join_new(b, 0);
    join_jump_if(b, test, false, &quiet, NULL);
    b->block->cold |= test != NULL;
    branch_on_each(b, changes, found, values, DEEPEST_CONDITION);
    join_fall(b, &quiet, NULL);
}

/* Copies the body as a loop that goes round while it is quiet, for at most `patience` turns unless
 * that is NULL. `values` are what is carried at its start, and become those to go on from. */
static void add_search(Skipper *s, IrBuilder *b, IrValue **values, IrValue *patience)
{
    IrClone copy = {.from = b->function, .to = b->function};
    unsigned count = s->carried.count;
    Join again = join_new(b, count + (patience != NULL));
    values[count] = patience;
    IrValue **phis = join_fall(b, &again, values);
    for (unsigned i = 0; i < count; i++)
        ir_clone_set(&copy, s->carried.items[i], phis[i]);
    VEC_FOR (r, &s->quiet.recurrences->all)
        if (quiet_is_rare(&s->quiet, r))
            ir_clone_set(&copy, r->phi, r->result);
    for (IrValue *value = edit_body(s->quiet.body); value != s->quiet.body->last;
         value = value->next) {
        IrValue *own = ir_copy_value(b->function, value);
        for (uint32_t i = 0; i < own->operand_count; i++)
            own->operands[i] = ir_cloned(&copy, own->operands[i]);
        ir_insert(b->block, NULL, own);
        ir_clone_set(&copy, value, own);
    }
    for (unsigned i = 0; i < count; i++)
        values[i] = ir_cloned(&copy, s->next.items[i]);
    if (!patience) {
        join_jump_if(b, ir_cloned(&copy, s->quiet.changes), true, &s->found, phis);
        join_jump_if(b, ir_cloned(&copy, s->repeats), s->when, &again, values);
        join_jump(b, &s->found, phis);
        return;
    }
    leave_scalar_search(b, ir_cloned(&copy, s->quiet.changes), &s->found, phis);
    join_jump_if(b, ir_cloned(&copy, s->repeats), !s->when, &s->found, phis);
    values[count] = flow_add(b, phis[count], -1);
    IrValue *goes_on = ir_compare(b, IR_NE, values[count], flow_number(b, 0));
    IrValue *branch = flow_repeat_if(b, goes_on, &again, values);
    branch->loop.stays_scalar = true;
    branch->loop.share = (float)patience->bits / ORDINARY_ITERATIONS;
}

/* Puts the searches on the edge that leads round the loop. */
static void add_searches(Skipper *s, unsigned patience)
{
    IrValue *branch = s->quiet.body->last;
    Arena *arena = s->quiet.recurrences->arena;
    IrBuilder b = {s->quiet.body->function, ir_new_block(s->quiet.body->function, s->quiet.body),
                   NULL, branch->loc};
    IR_FOR_PHIS (phi, s->quiet.body)
        if (!quiet_is_rare(&s->quiet, recurrence_of(s->quiet.recurrences, phi))) {
            VEC_PUSH(arena, &s->carried, phi);
            VEC_PUSH(arena, &s->next, quiet_value(&s->quiet, ir_phi_value(phi, s->quiet.body)));
        }
    IrValue **values = ARENA_ARRAY(arena, IrValue *, s->carried.count + 1);
    for (uint32_t i = 0; i < s->carried.count; i++)
        values[i] = ir_phi_value(s->carried.items[i], s->quiet.body);
    s->repeats = branch->operands[0];
    s->when = branch->blocks[0] == s->quiet.body;
    s->found = join_new(&b, s->carried.count);
    branch->blocks[!s->when] = b.block;
    add_search(s, &b, values, flow_number(&b, patience));
    b.block->cold = true;
    add_search(s, &b, values, NULL);
    IrValue **found = join_enter(&b, &s->found);
    ir_br(&b, s->quiet.body)->loop.share = BUSY_SHARE;
    for (uint32_t i = 0; i < s->carried.count; i++)
        ir_phi_add(s->carried.items[i], found[i], b.block);
    VEC_FOR (r, &s->quiet.recurrences->all)
        if (quiet_is_rare(&s->quiet, r))
            ir_phi_add(r->phi, r->result, b.block);
    ir_move_phi_source(s->quiet.body, s->quiet.body, NULL);
}

/* The slower an iteration, the sooner a search has repaid its start. */
static unsigned patience_for(const Transform *t)
{
    unsigned weight = 0;
    IR_FOR_VALUES (value, t->loop->header)
        weight += ir_is_libm(value->op) || value->op == IR_FDIV || value->op == IR_SQRT
                      ? SLOW_OPERATION
                      : value->op != IR_PHI && ir_is_float(value->type);
    unsigned patience = transform_tuning(t)->patience;
    return weight > LIGHT_ITERATION ? patience * LIGHT_ITERATION / weight + 1 : patience;
}

bool transform_skip_ahead(Transform *t)
{
    if (t->loop->blocks.count > 1 || t->root->may_break || t->nest->opaque)
        return false;
    IR_FOR_VALUES (value, t->loop->header)
        if (is_store(value) || value->op == IR_CALL)
            return false;
    RefusalCode obstacle = transform_obstacle(t);
    if (obstacle != REFUSAL_UNKNOWN_RECURRENCE && obstacle != REFUSAL_PARTIAL_RESULT_USED)
        return false;
    Skipper s = {0};
    unsigned patience = patience_for(t);
    if (!quiet_find(&s.quiet, transform_recurrences(t, t->root)))
        return false;
    add_searches(&s, patience);
    return true;
}
