/* An iteration is quiet if it leaves every recurrence as it was. What has to beat the best so far
 * soon becomes rare, and until it happens the recurrences are invariants: the loop is an early
 * exit, which can be vectorised. The loop itself still runs each iteration that is not quiet, and
 * the last. After each comes a short scalar search, and only then the one that is vectorised. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"

enum { DEEPEST_UPDATE = 6 };

/* The search takes the place of all but about one of the iterations. */
static const float BUSY_SHARE = 1.0F / ORDINARY_ITERATIONS;

typedef struct {
    const Recurrences *recurrences;
    IrBuilder b;
    IrValue *phi;
} Update;

static IrValue *may_differ(Update *u, IrValue *value, unsigned depth);

static bool has_order(IrPredicate predicate)
{
    return ir_swap_predicate(predicate) != predicate;
}

/* `x op y` for two conditions, as one comparison or a constant if they compare the same things;
 * else NULL. */
static IrValue *merged(IrBuilder *b, IrOp op, IrValue *x, const IrValue *y)
{
    if (x == y)
        return x;
    if ((x->op != IR_ICMP && x->op != IR_FCMP) || y->op != x->op)
        return NULL;
    bool swapped = x->operands[0] != y->operands[0];
    IrPredicate other = swapped ? ir_swap_predicate(y->predicate) : y->predicate;
    if (x->operands[0] != y->operands[swapped] || x->operands[1] != y->operands[!swapped])
        return NULL;
    IrPredicate outcomes = op == IR_OR ? x->predicate | other : x->predicate & other;
    IrPredicate all = IR_EQ | IR_NE | (x->op == IR_FCMP ? IR_UNORDERED : 0);
    if (x->op == IR_ICMP && has_order(x->predicate) && has_order(other) &&
        (x->predicate ^ other) & IR_SIGNED)
        return NULL;
    outcomes &= all;
    if (outcomes == 0 || outcomes == all)
        return ir_const(b->function, IR_I1, outcomes != 0);
    if (x->op == IR_ICMP && has_order(outcomes))
        outcomes |= (x->predicate | other) & IR_SIGNED;
    return ir_compare(b, outcomes, x->operands[0], x->operands[1]);
}

/* NULL stands for a condition that may always hold. */
static IrValue *either(IrBuilder *b, IrValue *x, IrValue *y)
{
    if (!x || !y || ir_is_const(x, 1) || ir_is_const(y, 1))
        return NULL;
    if (ir_is_const(x, 0) || ir_is_const(y, 0))
        return ir_is_const(x, 0) ? y : x;
    if (x == y)
        return x;
    if (y->op == IR_OR && x->op != IR_OR)
        return either(b, y, x);
    for (unsigned side = 0; side < 2 && x->op == IR_OR; side++) {
        IrValue *one = merged(b, IR_OR, x->operands[side], y);
        if (one)
            return ir_is_const(one, 1) ? NULL : ir_binary(b, IR_OR, one, x->operands[!side]);
    }
    IrValue *one = merged(b, IR_OR, x, y);
    return one ? one : ir_binary(b, IR_OR, x, y);
}

static bool has_guarded_load(const IrValue *value, unsigned depth)
{
    bool has = value->op == IR_LOAD_IF;
    for (uint32_t i = 0; depth && value->op != IR_PHI && i < value->operand_count; i++)
        has = has || has_guarded_load(value->operands[i], depth - 1);
    return has;
}

/* A condition that `condition` implies. A search cannot run a load ahead if a tie guards it. */
static IrValue *weakened(Update *u, IrValue *condition, unsigned depth)
{
    if (depth == 0 || (condition->op != IR_AND && condition->op != IR_OR))
        return condition;
    IrValue *const *parts = condition->operands;
    if (condition->op == IR_OR) {
        IrValue *first = weakened(u, parts[0], depth - 1);
        return either(&u->b, first, weakened(u, parts[1], depth - 1));
    }
    for (unsigned side = 0; side < 2; side++)
        if (recurrence_sources(u->recurrences, parts[side]) &&
            !has_guarded_load(parts[side], depth) && has_guarded_load(parts[!side], depth))
            return weakened(u, parts[side], depth - 1);
    IrValue *one = merged(&u->b, IR_AND, parts[0], parts[1]);
    return one ? one : condition;
}

/* NULL for a condition that the recurrences have no say in, as nothing makes that rare. */
static IrValue *if_rare(Update *u, IrValue *condition)
{
    return recurrence_sources(u->recurrences, condition) ? weakened(u, condition, DEEPEST_UPDATE)
                                                         : NULL;
}

/* A condition without which the select does not take that arm, or NULL. */
static IrValue *taken(Update *u, const IrValue *select, unsigned arm)
{
    IrValue *condition = select->operands[0];
    if (arm == 1 || !recurrence_sources(u->recurrences, condition))
        return if_rare(u, condition);
    return ir_binary_const(&u->b, IR_XOR, condition, 1);
}

static IrValue *select_differs(Update *u, const IrValue *select, unsigned depth)
{
    IrValue *arms[3] = {0};
    for (unsigned arm = 1; arm <= 2; arm++)
        arms[arm] = may_differ(u, select->operands[arm], depth);
    for (unsigned arm = 1; arm <= 2; arm++) {
        if (!arms[arm])
            return either(&u->b, taken(u, select, arm), arms[3 - arm]);
        if (arms[3 - arm] && ir_is_const(arms[3 - arm], 0))
            return ir_binary(&u->b, IR_AND,
                             ir_binary_const(&u->b, IR_XOR, select->operands[0], arm == 2),
                             arms[arm]);
    }
    return either(&u->b, arms[1], arms[2]);
}

/* Whether the phi may change by taking in `leaf`. */
static IrValue *leaf_matters(Update *u, const Kind *kind, IrValue *leaf)
{
    if (kind->traits & (KIND_LEAST | KIND_GREATEST))
        return ir_compare(&u->b,
                          ir_is_float(leaf->type)
                              ? IR_UNORDERED | IR_EQ | (kind->traits & KIND_LEAST ? IR_LT : IR_GT)
                              : choice_predicate(kind, false),
                          leaf, u->phi);
    const IrValue *neutral = kind_neutral(kind, u->b.function, leaf->type);
    if (leaf->op == IR_ZEXT && leaf->operands[0]->type == IR_I1 && ir_is_const(neutral, 0))
        return if_rare(u, leaf->operands[0]);
    for (unsigned arm = 1; arm <= 2 && leaf->op == IR_SELECT; arm++)
        if (leaf->operands[3 - arm] == neutral)
            return taken(u, leaf, arm);
    return NULL;
}

/* A condition without which `value` is the phi; NULL if there is none. */
static IrValue *may_differ(Update *u, IrValue *value, unsigned depth)
{
    if (value == u->phi)
        return ir_const(u->b.function, IR_I1, 0);
    if (depth == 0 || !recurrence_sources(u->recurrences, value))
        return NULL;
    if (value->op == IR_SELECT)
        return select_differs(u, value, depth - 1);
    const Kind *kind = kind_of(value->op);
    for (unsigned side = 0; kind && side < 2; side++) {
        IrValue *before = may_differ(u, value->operands[side], depth - 1);
        if (before && value->type == IR_I1 && value->op == IR_OR)
            return either(&u->b, before, if_rare(u, value->operands[!side]));
        if (before)
            return either(&u->b, before, leaf_matters(u, kind, value->operands[!side]));
    }
    return NULL;
}

/* Whether an iteration may not be quiet, computed at the end of the body. */
static IrValue *find_changes(const Recurrences *recurrences, IrBlock *body)
{
    Update u = {recurrences, ir_builder_before(body->last), NULL};
    const IrValue *last_own = body->last->prev;
    IrValue *changes = ir_const(body->function, IR_I1, 0);
    VEC_FOR (r, &recurrences->all) {
        u.phi = r->phi;
        changes = either(&u.b, changes, may_differ(&u, r->result, DEEPEST_UPDATE));
    }
    if (changes && changes->op != IR_CONST)
        return changes;
    while (body->last->prev != last_own)
        ir_remove(body->last->prev);
    return NULL;
}

typedef struct {
    const Recurrences *recurrences;
    IrBlock *body;
    IrValue *changes;
    IrValue *repeats; /* the body's condition for another iteration, if that is `when` */
    bool when;
    IrValues inductions;
    Join found; /* with the inductions of the iteration that the body must run next */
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

/* Copies the body as a loop that goes round while it is quiet, for at most `patience` turns unless
 * that is NULL. `values` are the inductions to start from, and become those to go on from. */
static void add_search(Skipper *s, IrBuilder *b, IrValue **values, IrValue *patience)
{
    IrClone copy = {.from = b->function, .to = b->function};
    unsigned count = s->inductions.count;
    Join again = join_new(b, count + (patience != NULL));
    values[count] = patience;
    IrValue **phis = join_fall(b, &again, values);
    for (unsigned i = 0; i < count; i++)
        ir_clone_set(&copy, s->inductions.items[i], phis[i]);
    VEC_FOR (r, &s->recurrences->all)
        ir_clone_set(&copy, r->phi, r->result);
    for (IrValue *value = edit_body(s->body); value != s->body->last; value = value->next) {
        IrValue *own = ir_copy_value(b->function, value);
        for (uint32_t i = 0; i < own->operand_count; i++)
            own->operands[i] = ir_cloned(&copy, own->operands[i]);
        ir_insert(b->block, NULL, own);
        ir_clone_set(&copy, value, own);
    }
    for (unsigned i = 0; i < count; i++)
        values[i] = ir_cloned(&copy, ir_phi_value(s->inductions.items[i], s->body));
    branch_on_each(b, ir_cloned(&copy, s->changes), &s->found, phis, patience ? DEEPEST_UPDATE : 0);
    if (!patience) {
        join_jump_if(b, ir_cloned(&copy, s->repeats), s->when, &again, values);
        join_jump(b, &s->found, phis);
        return;
    }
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
    IrValue *branch = s->body->last;
    Arena *arena = s->recurrences->arena;
    IrBuilder b = {s->body->function, ir_new_block(s->body->function, s->body), NULL, branch->loc};
    IR_FOR_PHIS (phi, s->body)
        if (!recurrence_of(s->recurrences, phi))
            VEC_PUSH(arena, &s->inductions, phi);
    IrValue **values = ARENA_ARRAY(arena, IrValue *, s->inductions.count + 1);
    for (uint32_t i = 0; i < s->inductions.count; i++)
        values[i] = ir_phi_value(s->inductions.items[i], s->body);
    s->repeats = branch->operands[0];
    s->when = branch->blocks[0] == s->body;
    s->found = join_new(&b, s->inductions.count);
    branch->blocks[!s->when] = b.block;
    add_search(s, &b, values, flow_number(&b, patience));
    b.block->cold = true;
    add_search(s, &b, values, NULL);
    IrValue **found = join_enter(&b, &s->found);
    ir_br(&b, s->body)->loop.share = BUSY_SHARE;
    for (uint32_t i = 0; i < s->inductions.count; i++)
        ir_phi_add(s->inductions.items[i], found[i], b.block);
    VEC_FOR (r, &s->recurrences->all)
        ir_phi_add(r->phi, r->result, b.block);
    ir_move_phi_source(s->body, s->body, NULL);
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
    Skipper s = {.recurrences = transform_recurrences(t, t->root), .body = t->loop->header};
    s.changes = find_changes(s.recurrences, s.body);
    if (s.changes)
        add_searches(&s, transform_tuning(t)->patience);
    return s.changes != NULL;
}
