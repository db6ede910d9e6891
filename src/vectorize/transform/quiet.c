/* Works back from each recurrence's update, through its selects and extremes, to a condition
 * without which it stays as it is. */
#include "vectorize/transform/quiet.h"

#include "opt/edit.h"

enum { DEEPEST_UPDATE = 6, QUIET_BUDGET = 1000 };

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
    const IrValue *neutral = kind_neutral(kind, u->b.function, leaf->type);
    bool is_extreme = kind->traits & (KIND_LEAST | KIND_GREATEST);
    for (unsigned arm = 1; arm <= 2 && is_extreme && leaf->op == IR_SELECT; arm++)
        if (leaf->operands[3 - arm] == neutral && ir_is_int(leaf->type)) {
            IrValue *beats = leaf_matters(u, kind, leaf->operands[arm]), *test = leaf->operands[0];
            return ir_binary(&u->b, IR_AND,
                             arm == 1 ? test : ir_binary_const(&u->b, IR_XOR, test, 1), beats);
        }
    if (is_extreme)
        return ir_compare(&u->b,
                          ir_is_float(leaf->type)
                              ? IR_UNORDERED | IR_EQ | (kind->traits & KIND_LEAST ? IR_LT : IR_GT)
                              : choice_predicate(kind, false),
                          leaf, u->phi);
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

/* What a busy recurrence has a say in is no rarer than that. */
static bool find_changes(Quiet *q)
{
    const Recurrences *all = q->recurrences;
    Update u = {all, ir_builder_before(q->body->last), NULL};
    IrValue *differs[MAX_RECURRENCES];
    VEC_FOR (r, &all->all) {
        u.phi = r->phi;
        differs[r->index] = may_differ(&u, r->result, DEEPEST_UPDATE);
        q->busy |= differs[r->index] ? 0 : recurrence_bit(r);
    }
    for (uint64_t before = 0; q->busy != before;) {
        before = q->busy;
        VEC_FOR (r, &all->all)
            q->busy |= recurrence_sources(all, r->result) & before ? recurrence_bit(r) : 0;
    }
    q->changes = ir_const(u.b.function, IR_I1, 0);
    VEC_FOR (r, &all->all)
        q->changes = quiet_is_rare(q, r) ? either(&u.b, q->changes, differs[r->index]) : q->changes;
    return q->changes && q->changes->op != IR_CONST;
}

/* The outcomes of comparing the operands of `model` that are possible where `condition` is `when`.
 */
static IrPredicate outcomes_where(const IrValue *condition, bool when, const IrValue *model,
                                  unsigned depth)
{
    const IrPredicate any = IR_EQ | IR_NE | (model->op == IR_FCMP ? IR_UNORDERED : 0);
    IrValue *const *in = condition->operands, *const *own = model->operands;
    if (depth && edit_without(condition, IR_XOR, 1))
        return outcomes_where(in[0], !when, model, depth - 1);
    if (depth && (condition->op == IR_AND || condition->op == IR_OR)) {
        IrPredicate x = outcomes_where(in[0], when, model, depth - 1);
        IrPredicate y = outcomes_where(in[1], when, model, depth - 1);
        return (condition->op == IR_AND) == when ? x & y : x | y;
    }
    if (condition->op != model->op)
        return any;
    IrPredicate holds = when ? condition->predicate : condition->predicate ^ any;
    bool is_own = in[0] == own[0] || in[0] == own[1];
    if (model->op == IR_FCMP && holds == IR_UNORDERED && is_own &&
        (in[1] == in[0] || ir_is_const(in[1], 0)))
        return IR_UNORDERED;
    if (!is_own || in[1] != own[in[0] == own[0]] ||
        (model->op == IR_ICMP && has_order(holds) && (holds ^ model->predicate) & IR_SIGNED))
        return any;
    return (in[0] == own[0] ? holds : ir_swap_predicate(holds)) & any;
}

/* The selects that have led to a value, the latest first. */
typedef struct Path {
    Guard guard;
    const struct Path *earlier;
} Path;

static bool has_part(const IrValue *condition, bool when, const IrValue *part, unsigned depth)
{
    if (condition == part || depth == 0)
        return condition == part && when;
    if (edit_without(condition, IR_XOR, 1))
        return has_part(condition->operands[0], !when, part, depth - 1);
    return (!when && edit_without(part, IR_XOR, 1) == condition) ||
           (condition->op == (when ? IR_AND : IR_OR) &&
            (has_part(condition->operands[0], when, part, depth - 1) ||
             has_part(condition->operands[1], when, part, depth - 1)));
}

static bool path_implies(const Path *path, const IrValue *condition, unsigned depth)
{
    bool compares = condition->op == IR_ICMP || condition->op == IR_FCMP;
    for (const Path *at = path; at; at = at->earlier)
        if (has_part(at->guard.condition, at->guard.when, condition, DEEPEST_UPDATE) ||
            (compares &&
             !(outcomes_where(at->guard.condition, at->guard.when, condition, DEEPEST_UPDATE) &
               ~condition->predicate)))
            return true;
    if (depth == 0 || (condition->op != IR_AND && condition->op != IR_OR))
        return false;
    bool first = path_implies(path, condition->operands[0], depth - 1);
    return first == (condition->op == IR_OR)
               ? first
               : path_implies(path, condition->operands[1], depth - 1);
}

static IrValue *when_quiet(Quiet *q, IrValue *value, const Path *path)
{
    VEC_FOR (r, &q->recurrences->all)
        if (r->result == value && quiet_is_rare(q, r))
            return r->phi;
    if (!recurrence_sources(q->recurrences, value) || !edit_is_movable(value) ||
        value->op == IR_PHI || q->budget == 0)
        return value;
    q->budget--;
    Path arms[] = {{{value->operands[0], true}, path}, {{value->operands[0], false}, path}};
    bool selects = value->op == IR_SELECT;
    for (unsigned arm = 0; selects && arm < 2; arm++)
        if (path_implies(&arms[arm], q->changes, DEEPEST_UPDATE))
            return when_quiet(q, value->operands[2 - arm], path);
    IrValue *copy = NULL;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *operand = when_quiet(q, value->operands[i], selects && i ? &arms[i - 1] : path);
        if (operand != value->operands[i] && !copy)
            copy = ir_copy_value(q->body->function, value);
        if (copy)
            copy->operands[i] = operand;
    }
    if (copy)
        ir_insert(q->body, q->body->last, copy);
    return copy ? copy : value;
}

/* `part` is searched for the operands. */
static IrValue *first_test(IrBuilder *b, const IrValue *condition, const IrValue *part,
                           unsigned depth)
{
    if (depth && (part->op == IR_AND || part->op == IR_OR)) {
        IrValue *test = first_test(b, condition, part->operands[0], depth - 1);
        return test ? test : first_test(b, condition, part->operands[1], depth - 1);
    }
    if (part == condition || (part->op != IR_ICMP && part->op != IR_FCMP) ||
        !has_order(part->predicate))
        return NULL;
    IrPredicate outcomes = outcomes_where(condition, true, part, DEEPEST_UPDATE);
    IrPredicate sign = part->op == IR_ICMP ? part->predicate & IR_SIGNED : 0;
    return has_order(outcomes)
               ? ir_compare(b, outcomes | sign, part->operands[0], part->operands[1])
               : NULL;
}

bool quiet_find(Quiet *q, const Recurrences *recurrences)
{
    IrBlock *body = recurrences->inductions->loop->header;
    const IrValue *last_own = body->last->prev;
    *q = (Quiet){recurrences, body, .budget = QUIET_BUDGET};
    if (find_changes(q))
        return true;
    while (body->last->prev != last_own)
        ir_remove(body->last->prev);
    return false;
}

IrValue *quiet_value(Quiet *q, IrValue *value)
{
    return when_quiet(q, value, NULL);
}

IrValue *quiet_first_test(IrBuilder *b, const IrValue *changes)
{
    return first_test(b, changes, changes, DEEPEST_UPDATE);
}
