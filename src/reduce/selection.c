/* Recurrences that keep one iteration's value: the best key, its position, or the first or last
 * value for which a condition held. */
#include "reduce/recurrence.h"

#include "analysis/range.h"

enum { MAX_GUARDS = 32 };

/* Splits `condition == when` into conditions that must all hold. */
static void split(Arena *arena, Guards *guards, IrValue *condition, bool when)
{
    while (condition->op == IR_XOR && ir_is_const(condition->operands[1], 1)) {
        condition = condition->operands[0];
        when = !when;
    }
    if (condition->op != (when ? IR_AND : IR_OR) || guards->capacity > MAX_GUARDS) {
        VEC_PUSH(arena, guards, (Guard){condition, when});
        return;
    }
    split(arena, guards, condition->operands[1], when);
    split(arena, guards, condition->operands[0], when);
}

/* Takes out the guards that are computed from any of `sources`. */
static Guards take_guards(const Recurrences *rs, Guards *guards, uint64_t sources)
{
    Guards taken = {0}, kept = {0};
    VEC_FOR (guard, guards) {
        Guards *own = recurrence_sources(rs, guard->condition) & sources ? &taken : &kept;
        VEC_PUSH(rs->arena, own, *guard);
    }
    *guards = kept;
    return taken;
}

/* The arm of a select that is not `other`, with the guards under which it is taken; or NULL. */
static IrValue *taken_arm(Recurrences *rs, const IrValue *select, const IrValue *other,
                          Guards *guards)
{
    if (select->op != IR_SELECT || (select->operands[1] != other && select->operands[2] != other))
        return NULL;
    bool when = select->operands[2] == other;
    split(rs->arena, guards, select->operands[0], when);
    return select->operands[when ? 1 : 2];
}

static Choice choice_of_update(Recurrences *rs, Recurrence *r)
{
    IrValue *arms[2], *value = r->update;
    uint64_t self = recurrence_bit(rs, r);
    /* `if (guard) best = max(best, key)` */
    while (choice_operands(value, arms) && (arms[0] == r->phi || arms[1] == r->phi) &&
           recurrence_sources(rs, arms[arms[0] == r->phi]) & self && value->op == IR_SELECT)
        value = taken_arm(rs, value, r->phi, &r->guards);
    VEC_FOR (guard, &r->guards)
        if (recurrence_sources(rs, guard->condition) & self)
            return (Choice){0};
    if (!choice_operands(value, arms) || (arms[0] != r->phi && arms[1] != r->phi))
        return (Choice){0};
    r->key = arms[arms[0] == r->phi];
    Choice choice = choice_of_value(value, r->key, r->phi);
    if (!choice.kind && taken_arm(rs, value, r->phi, &r->guards)) {
        Guards tests = take_guards(rs, &r->guards, self);
        choice = choice_of_guards(&tests, r->key, r->phi);
    }
    return recurrence_sources(rs, r->key) & self ? (Choice){0} : choice;
}

bool recurrence_as_best(Recurrences *recurrences, Recurrence *r)
{
    r->choice = choice_of_update(recurrences, r);
    if (!r->choice.kind) {
        r->guards.count = 0;
        return false;
    }
    IrValue *neutral = kind_neutral(r->choice.kind, r->phi->block->function, r->phi->type);
    IrValue *key =
        ir_is_int(r->phi->type) ? taken_arm(recurrences, r->key, neutral, &r->guards) : NULL;
    r->key = key ? key : r->key;
    r->kind = kind_of(r->update->op) ? kind_of(r->update->op) : r->choice.kind;
    r->form = RECURRENCE_BEST;
    return true;
}

/* Two bests that begin alike never cross. */
static bool is_else_of(const Recurrence *best, const Recurrence *other, Guard guard)
{
    if (other->form != RECURRENCE_BEST || other->key != best->key || other->start != best->start ||
        other->guards.count ||
        (other->choice.kind->traits ^ best->choice.kind->traits) != (KIND_LEAST | KIND_GREATEST) ||
        other->choice.takes_nan || other->choice.leaves_nan || best->choice.takes_nan ||
        best->choice.leaves_nan)
        return false;
    Choice taken = choice_of_condition(guard.condition, !guard.when, other->key, other->phi);
    return taken.kind == other->choice.kind && !taken.takes_tie && !taken.takes_nan &&
           !taken.leaves_nan;
}

void recurrence_drop_else(const Recurrences *recurrences, const Recurrence *best, Guards *guards)
{
    VEC_FOR (other, &recurrences->all)
        VEC_FOR (guard, guards)
            if (is_else_of(best, other, *guard))
                *guard = VEC_POP(guards);
}

static bool same_guards(const Guards *x, const Guards *y)
{
    uint32_t shared = 0;
    VEC_FOR (one, x)
        VEC_FOR (other, y)
            if (one->condition == other->condition && one->when == other->when) {
                shared++;
                break;
            }
    return shared == x->count;
}

static bool as_position(const Recurrences *rs, Recurrence *r, const Recurrence *best)
{
    Guards tests = take_guards(rs, &r->guards, recurrence_bit(rs, best));
    recurrence_drop_else(rs, best, &r->guards);
    r->choice = choice_of_guards(&tests, best->key, best->phi);
    if (r->choice.kind != best->choice.kind || !same_guards(&r->guards, &best->guards) ||
        !same_guards(&best->guards, &r->guards))
        return false;
    r->best = best;
    r->kind = r->choice.kind;
    r->form = RECURRENCE_POSITION;
    return true;
}

/* The numbers that an integer payload takes: a counter that does not wrap stays above its start. */
static Range range_of_payload(const Inductions *inductions, const IrValue *payload)
{
    const IrValue *phi = payload->op == IR_SEXT ? payload->operands[0] : payload;
    const Loop *loop = inductions->loop;
    Step step;
    if (phi->op != IR_PHI || !induction_known(inductions, phi, &step) || step.factor ||
        step.scale <= 0)
        return range_of(payload);
    Range first = range_as(range_of(ir_phi_value(phi, loop->preheader)), phi->type, true);
    /* No loop runs long enough to take 64 bits from a small number to a negative one. */
    bool stays = ir_phi_value(phi, loop->latch)->flags & IR_NSW ||
                 (phi->type == IR_I64 && step.scale == 1 && first.hi <= UINT32_MAX);
    return stays ? (Range){first.lo, range_whole(ir_bits(phi->type), true).hi} : range_of(payload);
}

/* Whether `test` holds for every number in `range`, or with `!wanted` for none. */
static bool always(Guard test, const IrValue *phi, Range range, bool wanted)
{
    const IrValue *compare = test.condition;
    if (compare == phi)
        return range.lo == range.hi && ((range.lo != 0) == test.when) == wanted;
    if (compare->op != IR_ICMP || compare->operands[0] != phi || !ir_is_int(phi->type))
        return false;
    IrPredicate predicate = compare->predicate;
    bool is_signed = predicate & IR_SIGNED || ir_swap_predicate(predicate) == predicate;
    Range x = range_as(range, phi->type, is_signed);
    Range y = range_as(range_of(compare->operands[1]), phi->type, is_signed);
    IrPredicate possible = (x.lo < y.hi ? IR_LT : 0) | (x.hi > y.lo ? IR_GT : 0) |
                           (x.lo <= y.hi && y.lo <= x.hi ? IR_EQ : 0);
    return (possible & predicate) == (test.when == wanted ? possible : 0);
}

bool recurrence_latches(const Inductions *inductions, Guard test, IrValue *phi,
                        const IrValue *payload)
{
    return always(test, phi, range_of(ir_phi_value(phi, inductions->loop->preheader)), true) &&
           always(test, phi, range_of_payload(inductions, payload), false);
}

/* One guard lets an iteration through until `latch` has taken its payload. */
static bool as_first(Recurrences *rs, Recurrence *r, const Recurrence *latch)
{
    Guards guards = {0};
    IrValue *payload = taken_arm(rs, latch->update, latch->phi, &guards);
    if (!payload || !same_guards(&guards, &r->guards) || !same_guards(&r->guards, &guards))
        return false;
    Guards tests = take_guards(rs, &r->guards, recurrence_bit(rs, latch));
    if (tests.count != 1 ||
        !recurrence_latches(rs->inductions, tests.items[0], latch->phi, payload))
        return false;
    r->latch = latch;
    r->form = RECURRENCE_FIRST;
    return true;
}

/* `any |= test` and `all &= test` change once at most, so one iteration that does it is enough. */
static bool as_flag(Recurrences *rs, Recurrence *r)
{
    if ((r->kind->op != IR_OR && r->kind->op != IR_AND) || r->leaves.count != 1 ||
        r->type != r->phi->type || r->leaves.items[0].weight != 1)
        return false;
    IrValue *leaf = r->leaves.items[0].value;
    IrValue *test = leaf->op == IR_ZEXT ? leaf->operands[0] : leaf;
    bool is_any = r->kind->op == IR_OR;
    if (test->type != IR_I1 || recurrence_sources(rs, test) || r->start->op != IR_CONST ||
        r->start->bits != !is_any)
        return false;
    split(rs->arena, &r->guards, test, is_any);
    r->payload = ir_const(r->phi->block->function, r->phi->type, is_any);
    r->form = RECURRENCE_LAST;
    return true;
}

bool recurrence_as_selection(Recurrences *recurrences, Recurrence *r)
{
    if (r->form == RECURRENCE_FOLD)
        return as_flag(recurrences, r);
    r->payload = taken_arm(recurrences, r->update, r->phi, &r->guards);
    if (!r->payload || recurrence_sources(recurrences, r->payload))
        return false;
    uint64_t sources = recurrence_sources(recurrences, r->update->operands[0]);
    VEC_FOR (best, &recurrences->all) {
        Recurrence position = *r;
        if (best->form == RECURRENCE_BEST && as_position(recurrences, &position, best)) {
            *r = position;
            return true;
        }
    }
    if (!sources) {
        r->form = RECURRENCE_LAST;
        return true;
    }
    return !(sources & (sources - 1)) &&
           as_first(recurrences, r, &recurrences->all.items[__builtin_ctzll(sources)]);
}
