/* Index-set splitting of a nest. Clamps, and tests that skip or end an inner loop, mostly matter in
 * the first and last few iterations of the root. Those between run a copy that is free of them.
 *
 *     for (i) for (k) s += x[max(i - k, 0)];     for (i < first) for (k) s += x[max(i - k, 0)];
 *                                                for (the rest)  for (k) s += x[i - k];
 *
 * Each test compares two numbers that have steps. So it holds throughout an iteration of the root
 * if it does at the corners of the inner loops, and it does so for one stretch of the root. */
#include "vectorize/transform/pieces.h"

#include "opt/edit.h"

#include <stdlib.h>

enum { MOST_TESTS = 12, DEEPEST = 6, LONGEST_STEP = 1 << 24 };
/* With counts below 2^31 and such steps, nothing here overflows. */
enum { WIDEST_NUMBER = 60 };

/* In the middle, `low` is at most `high`, or less. */
typedef struct {
    IrValue *value, *becomes;
    IrValue *low, *high;
    bool is_strict, is_signed;
    const Level *level;
} Test;

typedef struct {
    Transform *t;
    Test tests[MOST_TESTS];
    unsigned count;
    bool frees; /* the nest of something that keeps the root out of lanes */
} Edges;

/* ---- Which tests, and which way they go ---- */

static const Test *test_of(const Edges *e, const IrValue *value)
{
    for (unsigned i = 0; i < e->count; i++)
        if (e->tests[i].value == value)
            return &e->tests[i];
    return NULL;
}

static IrValue *in_the_middle(const Edges *e, IrValue *value)
{
    for (const Test *test; (test = test_of(e, value));)
        value = test->becomes;
    if (value->op != IR_SELECT || !test_of(e, value->operands[0]))
        return value;
    return in_the_middle(
        e, value->operands[ir_is_const(in_the_middle(e, value->operands[0]), 1) ? 1 : 2]);
}

/* NULL unless they are short enough, and the loops that they belong to have counts. */
static const Step *steps_of(const Edges *e, const Level *level, IrValue *value)
{
    const Step *steps = value->type == IR_I32 || value->type == IR_I64
                            ? nest_steps(e->t->nest, level, value)
                            : NULL;
    for (; steps && level; level = level->outer) {
        Step step = steps[level->depth];
        if (step.scale > LONGEST_STEP || step.scale < -LONGEST_STEP ||
            (step.factor && llabs(step.scale) > 1) ||
            (level->outer && !step_is_zero(step) && !nest_is_counted(e->t->nest, level)))
            return NULL;
    }
    return steps;
}

/* A test that only other loops change is left for when one of those is the root. */
static bool add_test(Edges *e, IrValue *value, IrValue *becomes, IrPredicate predicate,
                     IrValue *const *operands)
{
    const Level *level = nest_level(e->t->nest, value->block);
    if (predicate == IR_NE && ir_is_const(operands[1], 0))
        predicate = IR_GT;
    bool rises = (predicate & IR_NE) == IR_LT;
    Test test = {value,
                 becomes,
                 in_the_middle(e, operands[!rises]),
                 in_the_middle(e, operands[rises]),
                 !(predicate & IR_EQ),
                 predicate & IR_SIGNED,
                 level};
    const Step *low = steps_of(e, level, test.low), *high = steps_of(e, level, test.high);
    if (e->count == MOST_TESTS || !low || !high || !(rises || (predicate & IR_NE) == IR_GT))
        return false;
    for (unsigned depth = 1; step_equals(low[0], high[0]) && depth <= level->depth; depth++)
        if (!step_equals(low[depth], high[depth]))
            return false;
    e->tests[e->count++] = test;
    return true;
}

/* Returns whether nothing that changes is left of the condition. */
static bool decide(Edges *e, IrValue *condition, bool outcome, unsigned depth)
{
    IrValue *const *in = condition->operands;
    if (loop_is_invariant(e->t->loop, condition) || test_of(e, condition))
        return true;
    if (depth && condition->op == (outcome ? IR_AND : IR_OR)) {
        bool first = decide(e, in[0], outcome, depth - 1);
        return decide(e, in[1], outcome, depth - 1) && first;
    }
    if (depth && edit_without(condition, IR_XOR, 1))
        return decide(e, in[0], !outcome, depth - 1);
    return condition->op == IR_ICMP &&
           add_test(e, condition, ir_const(e->t->survey->function, IR_I1, outcome),
                    outcome ? condition->predicate
                            : ir_invert_predicate(IR_ICMP, condition->predicate),
                    in);
}

/* Whether `value` moves with the root as `like` does; without that, whether it moves at all. */
static bool suits(const Edges *e, IrValue *value, const Step *like)
{
    Step step;
    return induction_step(e->t->root->inductions, in_the_middle(e, value), &step) &&
           (like ? step_equals(step, *like) : !step_is_zero(step));
}

static bool is_clamp(IrOp op)
{
    return op == IR_SMIN || op == IR_SMAX || op == IR_UMIN || op == IR_UMAX;
}

/* The operand, of the two from `arms` on, that suits; -1 for both or neither. */
static int suitable_arm(const Edges *e, IrValue *const *arms, const Step *like)
{
    bool first = suits(e, arms[0], like);
    return first == suits(e, arms[1], like) ? -1 : !first;
}

/* Has each clamp that `value` is computed from give the operand that suits. */
static void straighten(Edges *e, IrValue *value, const Step *like, unsigned depth)
{
    const Level *level = nest_level(e->t->nest, value->block);
    if (!level || !depth || test_of(e, value) || ir_traits(value) & IR_READS ||
        induction_step_as_is(e->t->root->inductions, value, &(Step){0}))
        return;
    if (value->op == IR_PHI) {
        if (level->outer && value->block == level->loop->header)
            straighten(e, ir_phi_value(value, level->loop->preheader), like, depth - 1);
        return;
    }
    IrValue *const *in = value->operands;
    bool selects = value->op == IR_SELECT;
    for (uint32_t i = selects; i < value->operand_count; i++)
        straighten(e, in[i], like, depth - 1);
    int arm = selects || is_clamp(value->op) ? suitable_arm(e, in + selects, like) : -1;
    if (arm < 0)
        return;
    bool is_least = value->op == IR_SMIN || value->op == IR_UMIN;
    IrPredicate order = (is_least == !arm ? IR_LE : IR_GE) |
                        (value->op == IR_SMIN || value->op == IR_SMAX ? IR_SIGNED : 0);
    e->frees |= selects ? !loop_is_invariant(e->t->loop, in[0]) && decide(e, in[0], !arm, DEEPEST)
                        : add_test(e, value, in[arm], order, in);
}

/* A bound is to move as its counter does. */
static void straighten_bound(Edges *e, const Level *level)
{
    const Counter *counter = &level->inductions->counter;
    IrValue *phi = counter->value;
    while (phi && phi->op == IR_ADD)
        phi = phi->operands[0];
    if (!phi || phi->op != IR_PHI || phi->block != level->loop->header)
        return;
    IrValue *start = ir_phi_value(phi, level->loop->preheader);
    Step step;
    if (!induction_step(e->t->root->inductions, counter->bound, &step))
        straighten(e, start, NULL, DEEPEST);
    else
        straighten(e, start, &step, DEEPEST);
    if (induction_step(e->t->root->inductions, in_the_middle(e, start), &step))
        straighten(e, counter->bound, &step, DEEPEST);
}

/* Whether the side of the branch stays in its loop while the other leaves, or runs an inner loop.
 */
static bool leads_on(const Loop *loop, const IrValue *branch, unsigned side)
{
    const IrBlock *target = branch->blocks[side];
    if (!loop_contains(loop, target) || !loop_contains(loop, branch->blocks[!side]))
        return loop_contains(loop, target);
    VEC_FOR (child, &loop->children)
        if (target->preds.count == 1 &&
            ir_dominates(&loop->forest->dominators, target, (*child)->header))
            return true;
    return false;
}

/* False if a branch is left that no test of counters decides. */
static bool decide_branches(Edges *e)
{
    const Transform *t = e->t;
    VEC_FOR (block, &t->loop->blocks) {
        const Loop *loop = loop_of(t->loop->forest, *block);
        const IrValue *branch = (*block)->last;
        if (branch->op != IR_CONDBR || *block == loop->latch ||
            loop_is_invariant(t->loop, branch->operands[0]))
            continue;
        bool outcome = leads_on(loop, branch, 0);
        if (outcome == leads_on(loop, branch, 1) ||
            !decide(e, branch->operands[0], outcome, DEEPEST))
            return false;
        e->frees = true;
    }
    return true;
}

/* Decides the comparisons that are the opposite of one that has been. False if there are none. */
static bool decide_opposites(Edges *e, const IrValue *known, bool outcome)
{
    bool found = false;
    IR_FOR_VALUES (value, known->block)
        if (value->op == IR_ICMP && value->operands[0] == known->operands[0] &&
            value->operands[1] == known->operands[1] &&
            value->predicate == ir_invert_predicate(IR_ICMP, known->predicate))
            found |= decide(e, value, !outcome, 0);
    return found;
}

/* Masks can do for the guard of a load, if the root goes into lanes and the test has no other arm.
 * A sum that is still in memory must be promoted before that can be told. */
static void decide_guards_of_windows(Edges *e)
{
    const Transform *t = e->t;
    uint32_t first = e->count;
    bool has_other_arm = false;
    if (transform_stores_within(t))
        return;
    VEC_FOR (access, &t->nest->accesses) {
        IrValue *guard = edit_access_guard(access->instruction);
        if (access->level->outer && guard && guard->op == IR_ICMP && !test_of(e, guard) &&
            !loop_is_invariant(t->loop, guard) && suits(e, access->pointer, NULL) &&
            decide(e, guard, true, 0))
            has_other_arm |= decide_opposites(e, guard, true);
    }
    e->frees |= e->count > first && (has_other_arm || transform_obstacle(t));
}

static bool find_tests(Edges *e)
{
    const Nest *nest = e->t->nest;
    VEC_FOR (level, &nest->levels)
        if ((*level)->outer)
            straighten_bound(e, *level);
    VEC_FOR (access, &nest->accesses)
        straighten(e, access->pointer, NULL, 2 * DEEPEST);
    if (!decide_branches(e))
        return false;
    decide_guards_of_windows(e);
    if (!e->frees)
        return false;
    /* The other guards are no reason to split. */
    VEC_FOR (access, &nest->accesses)
        if (edit_access_guard(access->instruction))
            decide(e, edit_access_guard(access->instruction), true, DEEPEST);
    return true;
}

static bool ask_for_counts(Edges *e)
{
    Transform *t = e->t;
    bool can = predicates_count(&t->predicates, t->nest, t->root, 1, INT32_MAX);
    for (const Test *test = e->tests; test < e->tests + e->count; test++) {
        const Step *low = steps_of(e, test->level, test->low),
                   *high = steps_of(e, test->level, test->high);
        for (const Level *level = test->level; level->outer; level = level->outer)
            if (!step_is_zero(low[level->depth]) || !step_is_zero(high[level->depth]))
                can &= predicates_count(&t->predicates, t->nest, level, 1, INT32_MAX);
    }
    return can;
}

/* ---- Where the middle lies ---- */

/* A number that does not wrap, in the first iteration of the root. All are i64s. */
typedef struct {
    IrValue *least, *most, *step;
} Line;

typedef struct {
    Transform *t;
    IrValue *first, *end; /* of the root's iterations */
} Middle;

static void require(Middle *m, IrValue *condition)
{
    m->end = ir_select(&m->t->b, condition, m->end, flow_number(&m->t->b, 0));
}

static void require_within(Middle *m, IrValue *x, int64_t limit)
{
    IrBuilder *b = &m->t->b;
    if (x->op != IR_CONST || (IrBits)(uint64_t)(x->bits + (IrBits)limit) > 2 * (IrBits)limit)
        require(m, ir_compare(b, IR_LE, flow_add(b, x, limit), flow_number(b, 2 * limit)));
}

static Line line_of(Middle *m, const Level *level, IrValue *value)
{
    Transform *t = m->t;
    IrBuilder *b = &t->b;
    const Step *steps = nest_steps(t->nest, level, value);
    IrValue *first = ir_resize(b, IR_I64, frame_value(&t->checks.origin, value), true);
    Line line = {first, first, NULL};
    if (value->type == IR_I64)
        require_within(m, first, (int64_t)1 << WIDEST_NUMBER);
    for (; level; level = level->outer) {
        Step step = steps[level->depth];
        line.step = frame_step(&t->checks.origin, step, IR_I64);
        require_within(m, line.step, LONGEST_STEP);
        if (!level->outer || step_is_zero(step))
            continue;
        IrValue *way =
            ir_binary(b, IR_MUL, flow_add(b, t->checks.counts[level->index], -1), line.step);
        if (step.factor || step.scale < 0)
            line.least = ir_binary(b, IR_ADD, line.least,
                                   step.factor ? ir_binary_const(b, IR_SMIN, way, 0) : way);
        if (step.factor || step.scale > 0)
            line.most = ir_binary(b, IR_ADD, line.most,
                                  step.factor ? ir_binary_const(b, IR_SMAX, way, 0) : way);
    }
    return line;
}

/* Keeps to the iterations in which `room` plus so many times `gain` is not negative. */
static void keep_room(Middle *m, IrValue *room, IrValue *gain)
{
    IrBuilder *b = &m->t->b;
    IrValue *zero = flow_number(b, 0), *rises = flow_less(b, zero, gain),
            *falls = flow_less(b, gain, zero);
    IrValue *pace = ir_binary_const(b, IR_SMAX, ir_unary(b, IR_ABS, gain), 1);
    IrValue *lack = ir_binary_const(b, IR_SMAX, flow_subtract(b, flow_add(b, pace, -1), room), 0);
    IrValue *spare = ir_binary_const(b, IR_SMAX, ir_binary(b, IR_ADD, room, pace), 0);
    IrValue *first = ir_binary(b, IR_SMAX, m->first, ir_binary(b, IR_UDIV, lack, pace));
    IrValue *end = ir_binary(b, IR_SMIN, m->end, ir_binary(b, IR_UDIV, spare, pace));
    m->first = ir_select(b, rises, first, m->first);
    m->end = ir_select(b, falls, end, m->end);
    require(m, ir_binary(b, IR_OR, ir_binary(b, IR_OR, rises, falls),
                         ir_compare(b, IR_GE | IR_SIGNED, room, zero)));
}

/* If the lesser does not wrap downwards, nor the greater upwards, neither wraps at all. */
static void keep_test(Middle *m, const Test *test)
{
    IrBuilder *b = &m->t->b;
    Line low = line_of(m, test->level, test->low), high = line_of(m, test->level, test->high);
    bool is_narrow = test->low->type == IR_I32;
    keep_room(m, flow_add(b, flow_subtract(b, high.least, low.most), -test->is_strict),
              flow_subtract(b, high.step, low.step));
    if (!test->is_signed || (is_narrow && !loop_is_invariant(m->t->loop, test->low)))
        keep_room(m, flow_add(b, low.least, test->is_signed ? -(int64_t)INT32_MIN : 0), low.step);
    if (is_narrow && !loop_is_invariant(m->t->loop, test->high))
        keep_room(m, flow_subtract(b, flow_number(b, INT32_MAX), high.most),
                  flow_subtract(b, flow_number(b, 0), high.step));
}

/* ---- The two copies ---- */

/* The copy stops before the middle, and else at its own test. */
static void stop_at_middle(Pieces *pieces, IrBlock *entry, IrValue *middle)
{
    Transform *t = pieces->t;
    IrBlock *header = ir_cloned_block(&t->clone, t->loop->header);
    IrBlock *latch = ir_cloned_block(&t->clone, t->loop->latch);
    IrBuilder b = {t->b.function, ir_new_block(t->b.function, latch), NULL, t->b.loc};
    b.block->cold = true;
    edit_retarget(latch, header, b.block);
    ir_move_phi_source(header, latch, b.block);
    IrValue *number = ir_phi(header, IR_I64, b.loc), *after = flow_add(&b, number, 1);
    ir_phi_add(number, pieces->top.phis[0], entry);
    ir_phi_add(number, after, b.block);
    IrBlock *out = ir_new_block(b.function, b.block);
    ir_condbr(&b, ir_compare(&b, IR_NE, after, middle), header, out);
    b.block = out;
    join_jump(&b, &pieces->next, pieces_state(pieces, &t->clone, middle));
}

static void split(const Edges *e, Pieces *pieces)
{
    Transform *t = e->t;
    IrBuilder *b = &t->b;
    Middle m = {t, flow_number(b, 0), t->checks.counts[0]};
    for (const Test *test = e->tests; test < e->tests + e->count; test++)
        keep_test(&m, test);
    /* With no middle, its first iteration is one that never comes. */
    IrValue *never = flow_number(b, -1);
    m.first = ir_select(b, flow_less(b, m.first, m.end), m.first, never);
    Join known = join_new(b, 3);
    join_jump(b, &known, (IrValue *[]){m.first, m.end, t->checks.counts[0]});
    IrBuilder other = {b->function, t->fallback.block, NULL, b->loc};
    ir_remove(other.block->last);
    join_jump(&other, &known, (IrValue *[]){never, never, never});
    IrValue **middle = join_enter(b, &known), *number = pieces_begin(pieces);
    Join edge = join_new(b, 0);
    join_jump_if(b, ir_compare(b, IR_EQ, number, middle[0]), false, &edge, NULL);
    join_enter(&other, &edge);
    pieces_enter(pieces, &other, &t->clone, t->fallback.block);
    stop_at_middle(pieces, other.block, middle[0]);
    pieces_run_root(pieces, flow_subtract(b, middle[1], number),
                    pieces_state(pieces, NULL, middle[1]));
    for (const Test *test = e->tests; test < e->tests + e->count; test++)
        ir_replace(test->value, test->becomes);
    pieces_finish(pieces, middle[2], 1);
}

bool transform_split_edges(Transform *t)
{
    Edges *e = ARENA_NEW(t->survey->arena, Edges);
    Pieces pieces;
    e->t = t;
    if (t->nest->opaque || !find_tests(e) || !ask_for_counts(e) || !pieces_version(&pieces, t))
        return false;
    transform_warm_leaves(t);
    split(e, &pieces);
    return true;
}
