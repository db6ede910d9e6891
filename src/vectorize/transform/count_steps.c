/* A loop in the middle of a nest that goes in steps of a run-time size gets a count, by one
 * division ahead of the nest. Only then can the loops around it be reordered or go into lanes.
 *
 *     for (r) for (c = 0; c < n; c += size) for (k) ...
 *     for (r) for (g = 0, c = 0; g < (n - 1) / size + 1; g++, c += size) for (k) ...
 *
 * The number of a step, `(first + c) / size`, is then counted too. */
#include "vectorize/transform/transform.h"

#include "opt/loop_edit.h"

/* The loop goes round while `start` plus a multiple of `size` compares so with `bound`. */
typedef struct {
    IrValue *phi, *start, *size, *bound;
    IrPredicate predicate;
} Steps;

static bool find_steps(const Transform *t, const Loop *loop, Steps *steps)
{
    const IrValue *branch = loop->latch->last;
    const IrValue *test = branch->op == IR_CONDBR ? branch->operands[0] : NULL;
    if (!test || test->op != IR_ICMP || loop_exits(t->survey->arena, loop).count != 1)
        return false;
    unsigned side = loop_is_invariant(loop, test->operands[0]);
    IrPredicate predicate = side ? ir_swap_predicate(test->predicate) : test->predicate;
    if (branch->blocks[0] != loop->header)
        predicate = ir_invert_predicate(IR_ICMP, predicate);
    const IrValue *next = test->operands[side];
    if (next->op != IR_ADD || !(next->flags & IR_NSW) || ir_bits(next->type) > 64 ||
        (predicate != (IR_LT | IR_SIGNED) && predicate != (IR_LE | IR_SIGNED)))
        return false;
    unsigned own = loop_is_invariant(loop, next->operands[0]);
    IrValue *phi = next->operands[own];
    if (phi->op != IR_PHI || phi->block != loop->header || ir_phi_value(phi, loop->latch) != next)
        return false;
    *steps = (Steps){phi, ir_phi_value(phi, loop->preheader), next->operands[!own],
                     test->operands[!side], predicate};
    return loop_is_invariant(t->loop, steps->start) && loop_is_invariant(t->loop, steps->size) &&
           loop_is_invariant(t->loop, steps->bound);
}

/* The first iteration runs in any case. */
static IrValue *count_of(IrBuilder *b, const Steps *steps)
{
    IrValue *room =
        flow_add(b, flow_subtract(b, steps->bound, steps->start), -!(steps->predicate & IR_EQ));
    IrValue *more = ir_resize(b, IR_I64, ir_binary(b, IR_UDIV, room, steps->size), false);
    return ir_select(b, ir_compare(b, steps->predicate, steps->start, steps->bound),
                     flow_add(b, more, 1), flow_number(b, 1));
}

/* Whether `value` divides by the size what is the phi plus an invariant, and cannot wrap. */
static bool is_quotient(const Loop *loop, const Steps *steps, const IrValue *value,
                        IrValue **offset)
{
    const IrValue *x =
        value->op == IR_SDIV && value->operands[1] == steps->size ? value->operands[0] : NULL;
    *offset = NULL;
    for (unsigned side = 0; x && x->op == IR_ADD && x->flags & IR_NSW && side < 2; side++)
        if (x->operands[side] == steps->phi && loop_is_invariant(loop, x->operands[!side]))
            *offset = x->operands[!side];
    return *offset || x == steps->phi;
}

/* Asks that the dividend is never negative, as a quotient rounds towards zero, and that the size
 * divides what each loop around the level moves it by. Gives those quotients by depth, or NULL. */
static IrValue **quotient_steps(Transform *t, const Level *level, const Steps *steps,
                                IrValue *offset)
{
    IrBuilder b = ir_builder_before(t->loop->preheader->last);
    IrValue *zero = ir_const(b.function, steps->size->type, 0);
    IrValue **gains = ARENA_ARRAY(t->survey->arena, IrValue *, level->depth);
    Predicate natural = {PREDICATE_RANGE, steps->start, zero, .comparison = IR_GE | IR_SIGNED};
    if (!predicates_add(&t->predicates, t->nest, natural) ||
        (offset && !predicates_natural(&t->predicates, t->nest, level->outer, offset)))
        return NULL;
    const Step *moves = offset ? nest_steps(t->nest, level->outer, offset) : NULL;
    for (unsigned depth = 0; moves && depth < level->depth; depth++) {
        if (step_is_zero(moves[depth]))
            continue;
        IrValue *size = ir_binary_const(&b, IR_SMAX, steps->size, 1);
        IrValue *move = frame_step(&(Frame){.b = &b, .inductions = t->root->inductions},
                                   moves[depth], size->type);
        gains[depth] = ir_binary(&b, IR_SDIV, move, size);
        Predicate divides = {PREDICATE_RANGE, ir_binary(&b, IR_MUL, gains[depth], size), move,
                             .comparison = IR_EQ};
        if (!predicates_add(&t->predicates, t->nest, divides))
            return NULL;
    }
    return gains;
}

typedef struct {
    IrValue *value, *offset, **gains;
} Quotient;

static void count_quotient(Transform *t, const Level *level, const Steps *steps, IrValue *number,
                           Quotient quotient)
{
    IrBuilder b = ir_builder_before(quotient.value);
    IrType type = quotient.value->type;
    IrValue *first = quotient.offset ? ir_binary(&t->b, IR_ADD, steps->start,
                                                 frame_value(&t->checks.origin, quotient.offset))
                                     : steps->start;
    IrValue *sum = ir_binary(&t->b, IR_UDIV, first, steps->size);
    for (const Level *outer = level->outer; outer; outer = outer->outer)
        if (quotient.gains[outer->depth]) {
            IrValue *own =
                ir_resize(&b, type, loop_edit_number(outer->loop, flow_number(&b, 0)), false);
            sum = ir_binary(&b, IR_ADD, sum,
                            ir_binary(&b, IR_MUL, own, quotient.gains[outer->depth]));
        }
    ir_replace(quotient.value, ir_binary(&b, IR_ADD, sum, ir_resize(&b, type, number, false)));
}

bool transform_count_steps(Transform *t)
{
    if (!transform_is_straight(t))
        return false;
    VEC_FOR (level, &t->nest->levels) {
        const Loop *loop = (*level)->loop;
        Steps steps;
        if (!(*level)->depth || !loop->children.count || (*level)->inductions->counter.value ||
            !find_steps(t, loop, &steps))
            continue;
        Predicate rises = {PREDICATE_RANGE, steps.size,
                           ir_const(t->survey->function, steps.size->type, 0),
                           .comparison = IR_GT | IR_SIGNED};
        VEC(Quotient) quotients = {0};
        VEC_FOR (block, &loop->blocks)
            IR_FOR_VALUES (value, *block) {
                Quotient own = {value, NULL, NULL};
                if (is_quotient(loop, &steps, value, &own.offset) &&
                    (own.gains = quotient_steps(t, *level, &steps, own.offset)))
                    VEC_PUSH(t->survey->arena, &quotients, own);
            }
        t->checks.ignores_steps = !quotients.count;
        if (!predicates_add(&t->predicates, t->nest, rises) || !transform_version(t))
            return false;
        if (quotients.count)
            transform_warm_leaves(t);
        IrValue *number = loop_edit_recount(loop, flow_number(&t->b, 0), count_of(&t->b, &steps));
        VEC_FOR (quotient, &quotients)
            count_quotient(t, *level, &steps, number, *quotient);
        transform_finish(t);
        return true;
    }
    return false;
}
