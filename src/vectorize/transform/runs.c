/* Index-set splitting, and more: a loop is cut into runs in which what hinders vectorising cannot
 * happen. An index does not wrap round or meet a clamp, a sum cannot reach the limit at which the
 * loop leaves, and a guarded load is known to be safe.
 *
 *     for (i) s += a[(head + i) % n];       while (more) {
 *                                               for (as long as the facts hold) s += a[at++];
 *                                               for (a few) s += a[(head + i++) % n];
 *                                           }
 *
 * The loop as it was written does the iterations between runs: one after a run, and twice as many
 * each time that the next run would be too short. Where runs lie depends on the data alone. */
#include "vectorize/transform/motion.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "vectorize/transform/unguard.h"

enum { FIRST_CAP = 255, LEAST_KNOWN_COUNT = 64, ASSUMED_RUNS = 2, LARGEST_BUDGET = 1 << 24 };
static const int64_t LARGEST_CAP = (int64_t)1 << 55;

/* The fewest iterations that are worth a run, and a loop that is worth cutting. */
typedef struct {
    int64_t run, loop;
} Least;

static const Least FOR_INDICES = {4, 4}, FOR_SUMS = {16, 32}, FOR_CAPS = {32, 128};

/* What goes round the outer loop after the loop's own phis. A flag follows for each guarded load
 * that has to be seen done. */
enum { DONE, PATIENCE, CAP, OWN_STATE };

typedef struct {
    Transform *t;
    Motions motions;
    Unguarded unguarded;
    Least least;
    float iterations; /* that the loop is priced for */
    IrValues phis;
    unsigned count;   /* of the state */
    Join top, slowly; /* each with the state */
} Runs;

static IrValue **copy_state(const Runs *r, IrValue *const *state)
{
    return arena_copy(r->t->survey->arena, state, r->count * sizeof *state);
}

/* ---- What a run is to be free of ---- */

static bool is_uneven(const IrValue *value)
{
    return value->op != IR_ADD && value->op != IR_SUB && value->op != IR_MUL &&
           value->op != IR_SHL && value->op != IR_PTRADD && value->op != IR_TRUNC;
}

/* Gives a step to the parts of addresses that lack one. */
static void straighten_indices(Runs *r)
{
    const Transform *t = r->t;
    Map seen = {0};
    IrValues work = {0};
    VEC_FOR (access, &t->nest->accesses)
        VEC_PUSH(t->survey->arena, &work, access->pointer);
    while (work.count) {
        IrValue *value = VEC_POP(&work);
        void **slot = map_slot(t->survey->arena, &seen, &value->id, sizeof value->id);
        Step step;
        if (*slot || loop_is_invariant(t->loop, value) || ir_traits(value) & IR_READS ||
            induction_step_as_is(t->root->inductions, value, &step))
            continue;
        *slot = value;
        unsigned known = r->motions.count;
        /* The vectoriser has its own check that an extension does not wrap. */
        if (is_uneven(value) && motion_find_step(&r->motions, value) &&
            !motion_only_extends(&r->motions, known))
            continue;
        r->motions.count = known;
        for (uint32_t i = value->op == IR_SELECT; value->op != IR_PHI && i < value->operand_count;
             i++)
            VEC_PUSH(t->survey->arena, &work, value->operands[i]);
    }
}

/* Whether the parts of `condition` that look at a recurrence can all be kept to `outcome`. */
static bool bound_sums(Runs *r, IrValue *condition, bool outcome, unsigned depth)
{
    if (!recurrence_sources(r->motions.recurrences, condition))
        return true;
    if (depth && condition->op == (outcome ? IR_AND : IR_OR))
        return bound_sums(r, condition->operands[0], outcome, depth - 1) &&
               bound_sums(r, condition->operands[1], outcome, depth - 1);
    return motion_find_outcome(&r->motions, condition, outcome);
}

static void remove_exits(Runs *r)
{
    const Loop *loop = r->t->loop;
    unsigned known = r->motions.count;
    VEC_FOR (block, &loop->blocks) {
        const IrValue *branch = (*block)->last;
        if (*block != loop->latch && branch->op == IR_CONDBR &&
            !bound_sums(r, branch->operands[0], loop_contains(loop, branch->blocks[0]), 4)) {
            r->motions.count = known;
            return;
        }
    }
}

static bool is_a_chain(const Loop *loop)
{
    VEC_FOR (block, &loop->blocks)
        if ((*block)->last->op != IR_BR && !loop_is_exit_test(loop, *block))
            return false;
    return true;
}

/* A row that leaves once it has counted enough, such as mismatches, mostly allows too few for any
 * run. */
static bool counts_to_a_budget(const Runs *r)
{
    for (const Fact *fact = r->motions.facts; fact < r->motions.facts + r->motions.count; fact++) {
        Travel up = motion_travel(&fact->motion, UP), down = motion_travel(&fact->motion, DOWN);
        if (fact->kind == FACT_SUM && !up.caps && !down.caps && up.fixed + down.fixed == 1)
            return r->t->loop->parent != NULL;
    }
    return false;
}

static bool is_a_budget(const Runs *r, const IrValue *limit)
{
    if (limit->op != IR_CONST)
        return loop_is_invariant(r->t->loop, limit);
    IrSigned number = ir_sign_extend(limit->type, limit->bits);
    return number >= 0 && number < LARGEST_BUDGET;
}

/* Runs allow for the largest terms, so a sum that is meant to reach its limit seldom has one. A
 * scan finds that exit in vectors, unless the loop stores. */
static bool is_better_scanned(const Runs *r)
{
    VEC_FOR (access, &r->t->nest->accesses)
        if (access->writes)
            return false;
    for (const Fact *fact = r->motions.facts; fact < r->motions.facts + r->motions.count; fact++)
        for (unsigned side = 0; fact->kind == FACT_TEST && side < 2; side++)
            if (motion_of(&r->motions, fact->value->operands[side]).is_loose &&
                is_a_budget(r, fact->value->operands[!side]))
                return true;
    return false;
}

/* A counter that soon goes round ends each run too early. */
static bool has_short_cycle(const Runs *r)
{
    IR_FOR_PHIS (phi, r->t->loop->header)
        if (motion_fact(&r->motions, phi) &&
            transform_cycle_length(r->t, phi, LEAST_KNOWN_COUNT) > 1)
            return true;
    return false;
}

static bool find_facts(Runs *r)
{
    straighten_indices(r);
    remove_exits(r);
    r->unguarded = unguard_find(r->t);
    r->least = FOR_INDICES;
    for (const Fact *fact = r->motions.facts; fact < r->motions.facts + r->motions.count; fact++)
        if (fact->kind == FACT_CAPPED || (fact->kind == FACT_SUM && r->least.run < FOR_SUMS.run))
            r->least = fact->kind == FACT_CAPPED ? FOR_CAPS : FOR_SUMS;
    return (r->motions.count || r->unguarded.loads.count) && !counts_to_a_budget(r) &&
           !is_better_scanned(r) && !has_short_cycle(r);
}

/* ---- The two copies ---- */

/* The loop or a copy of it, to be run for a number of iterations. */
typedef struct {
    const IrClone *clone;
    IrBlock *header, *latch;
    IrValue *done, *done_after; /* its iterations before this one, and with it */
} Copy;

/* Gives it a counter, and its phis their first values, which come from `entry`. */
static Copy count_copy(const Runs *r, const IrClone *clone, IrBlock *entry, IrValue *const *state)
{
    const Loop *loop = r->t->loop;
    Copy c = {
        .clone = clone, ir_cloned_block(clone, loop->header), ir_cloned_block(clone, loop->latch)};
    for (uint32_t i = 0; i < r->phis.count; i++) {
        IrValue *phi = ir_cloned(clone, r->phis.items[i]);
        phi->operands[phi->blocks[1] == entry] = state[i];
    }
    IrBuilder b = ir_builder_before(c.latch->last);
    c.done = ir_phi(c.header, IR_I64, b.loc);
    c.done_after = flow_add(&b, c.done, 1);
    c.done_after->flags = IR_NSW;
    ir_phi_add(c.done, flow_number(&b, 0), entry);
    ir_phi_add(c.done, c.done_after, c.latch);
    return c;
}

/* `state` with the phis as the copy has them during an iteration, or else after it. */
static IrValue **state_in(const Runs *r, const Copy *c, IrBuilder *b, IrValue *const *state,
                          bool after)
{
    IrValue **own = copy_state(r, state), **done = &own[r->phis.count + DONE];
    for (uint32_t i = 0; i < r->phis.count; i++) {
        own[i] = ir_cloned(c->clone, r->phis.items[i]);
        own[i] = after ? ir_phi_value(own[i], c->latch) : own[i];
    }
    *done = ir_binary(b, IR_ADD, *done, after ? c->done_after : c->done);
    return own;
}

static void hint(IrValue *branch, float iterations, bool stays_scalar)
{
    branch->loop.share = iterations / ORDINARY_ITERATIONS;
    branch->loop.stays_scalar = stays_scalar;
}

/* Makes it run `length` iterations, and only then do the loop's own test, which leads out or else
 * to a new block that `b` is left in. Returns the branch that goes round. */
static IrValue *end_after(const Copy *c, IrBuilder *b, IrValue *length)
{
    IrBlock *tail = ir_split_block(c->latch->last);
    ir_move_phi_source(c->header, tail, c->latch);
    *b = (IrBuilder){b->function, ir_new_block(b->function, tail), NULL, b->loc};
    edit_retarget(tail, c->header, b->block);
    IrBuilder latch = {b->function, c->latch, NULL, b->loc};
    return ir_condbr(&latch, ir_compare(&latch, IR_LT | IR_SIGNED, c->done_after, length),
                     c->header, tail);
}

/* Leaves the run for the slow loop, with a higher cap, if the term passes this one. */
static void enforce_cap(Runs *r, Copy *c, const Fact *fact, IrValue *const *state)
{
    IrValue *term = ir_cloned(c->clone, motion_term(fact->value)),
            *cap = state[r->phis.count + CAP];
    IrBuilder b = {term->block->function, term->block, NULL, term->loc};
    IrBlock *rest = ir_split_block(term->op == IR_PHI ? edit_body(term->block) : term->next);
    c->latch = c->latch == b.block ? rest : c->latch;
    IrValue *own = ir_binary_const(&b, IR_UMIN, cap, ir_ones(term->type) >> fact->is_signed);
    own = ir_resize(&b, term->type, own, false);
    IrValue *passes = fact->is_signed ? ir_compare(&b, IR_GT, ir_binary(&b, IR_ADD, term, own),
                                                   ir_binary(&b, IR_ADD, own, own))
                                      : ir_compare(&b, IR_GT, term, own);
    IrBlock *out = ir_new_block(b.function, NULL);
    ir_condbr(&b, passes, out, rest);
    b.block = out;
    IrValue **left = state_in(r, c, &b, state, false);
    IrValue *size =
        ir_resize(&b, IR_I64, fact->is_signed ? ir_unary(&b, IR_ABS, term) : term, false);
    left[r->phis.count + CAP] =
        ir_binary_const(&b, IR_SHL, ir_binary_const(&b, IR_UMIN, size, (IrBits)LARGEST_CAP / 2), 1);
    join_jump(&b, &r->slowly, left);
}

/* In a run the value is a counter of its own, or a constant. */
static void apply_fact(const Copy *c, RunStart *start, IrBlock *entry, const Fact *fact)
{
    IrValue *own = ir_cloned(c->clone, fact->value);
    if (fact->kind == FACT_TEST || fact->kind == FACT_NO_CARRY) {
        ir_replace(own, fact->outcome == OUTCOME_STEADY
                            ? run_base(start, fact->value)
                            : ir_const(entry->function, IR_I1, fact->outcome));
        return;
    }
    if (fact->kind == FACT_PLAIN || fact->motion.is_loose || ir_bits(own->type) > 64)
        return;
    IrValue *base = run_base(start, fact->value);
    if (fact->motion.step) {
        IrBuilder b = ir_builder_before(c->latch->last);
        IrValue *counter = ir_phi(c->header, own->type, own->loc);
        ir_phi_add(counter, base, entry);
        ir_phi_add(counter,
                   own->type == IR_PTR ? ir_offset(&b, counter, fact->motion.step)
                                       : flow_add(&b, counter, fact->motion.step),
                   c->latch);
        base = counter;
    }
    ir_replace(own, base);
}

static void add_run(Runs *r, RunStart *start, IrValue *length, IrValue *const *outer_state)
{
    const Transform *t = r->t;
    IrBuilder *b = start->b;
    IrClone clone = {.from = b->function, .to = b->function};
    IrBlock *entry = loop_edit_copy(&clone, t->loop);
    IrValue **state = copy_state(r, outer_state);
    state[r->phis.count + PATIENCE] = flow_number(b, 1);
    entry->cold = false;
    VEC_FOR (block, &t->loop->blocks)
        ir_cloned_block(&clone, *block)->cold = (*block)->cold;
    Copy c = count_copy(r, &clone, entry, state);
    const Fact *facts = r->motions.facts, *end = facts + r->motions.count;
    for (const Fact *fact = facts; fact < end; fact++)
        if (fact->kind == FACT_CAPPED)
            enforce_cap(r, &c, fact, state);
    IrBuilder after = *b;
    IrValue *latch = end_after(&c, &after, length);
    hint(latch, r->iterations / ASSUMED_RUNS, false);
    latch->loop.least_whole = (uint8_t)r->least.loop;
    join_jump(&after, &r->slowly, state_in(r, &c, &after, state, true));
    unguard_apply(&r->unguarded, &clone);
    for (const Fact *fact = facts; fact < end; fact++)
        apply_fact(&c, start, entry, fact);
    ir_br(b, entry);
}

/* The loop itself, until its patience ends. It is entered from the transformation's builder. */
static void add_slow_loop(Runs *r)
{
    Transform *t = r->t;
    IrValue **state = join_enter(&t->b, &r->slowly), **own = state + r->phis.count;
    IrValue *left = ir_binary(&t->b, IR_SUB, t->checks.counts[0], own[DONE]);
    IrValue *length = ir_binary(&t->b, IR_SMIN, left, own[PATIENCE]);
    IrClone itself = {.from = t->b.function, .to = t->b.function};
    Copy c = count_copy(r, &itself, t->loop->preheader, state);
    IrBuilder b = ir_builder_before(c.latch->last);
    IrValue **next = state_in(r, &c, &b, state, true);
    unguard_watch(&r->unguarded, t->loop, own + OWN_STATE, next + r->phis.count + OWN_STATE);
    hint(end_after(&c, &b, length), 1, true);
    next[r->phis.count + PATIENCE] = ir_binary_const(&b, IR_SHL, own[PATIENCE], 1);
    join_jump(&b, &r->top, next);
    hint(b.block->last, ASSUMED_RUNS, true);
}

static void cut(Runs *r)
{
    Transform *t = r->t;
    IrBuilder *b = &t->b;
    IR_FOR_PHIS (phi, t->loop->header)
        VEC_PUSH(t->survey->arena, &r->phis, phi);
    r->count = r->phis.count + OWN_STATE + r->unguarded.loads.count;
    IrValue **state = ARENA_ARRAY(t->survey->arena, IrValue *, r->count);
    IrValue **own = state + r->phis.count;
    for (uint32_t i = 0; i < r->phis.count; i++)
        state[i] = ir_phi_value(r->phis.items[i], t->loop->preheader);
    own[DONE] = flow_number(b, 0);
    own[PATIENCE] = flow_number(b, 1);
    own[CAP] = flow_number(b, FIRST_CAP);
    unguard_start(&r->unguarded, b, own + OWN_STATE);
    r->slowly = join_new(b, r->count);
    r->top = join_new(b, r->count);
    state = join_fall(b, &r->top, state);
    own = state + r->phis.count;

    RunStart start = {&r->motions, b, own[CAP], {.from = b->function, .to = b->function}};
    for (uint32_t i = 0; i < r->phis.count; i++)
        ir_clone_set(&start.bases, r->phis.items[i], state[i]);
    IrValue *left = ir_binary(b, IR_SUB, t->checks.counts[0], own[DONE]);
    IrValue *length =
        run_length(&start, unguard_length(&r->unguarded, b, own[DONE], left, own + OWN_STATE));
    join_jump_if(b, flow_less(b, length, flow_number(b, r->least.run)), true, &r->slowly, state);
    add_run(r, &start, length, state);
    add_slow_loop(r);
}

bool transform_split_into_runs(Transform *t)
{
    const Level *root = t->root;
    if (t->nest->opaque || !root->inductions->counter.value || !is_a_chain(t->loop) ||
        (root->count && root->count < LEAST_KNOWN_COUNT))
        return false;
    Runs *r = ARENA_NEW(t->survey->arena, Runs);
    r->motions.t = r->t = t;
    r->motions.recurrences = transform_recurrences(t, root);
    r->iterations = root->count ? (float)root->count : ORDINARY_ITERATIONS;
    if (!find_facts(r) ||
        !predicates_count(&t->predicates, t->nest, root, r->least.loop, ALL_ITERATIONS) ||
        !transform_version(t))
        return false;
    cut(r);
    transform_finish(t);
    return true;
}
