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

/* Takes out the one guard that is computed from any of `sources`; false if there is not one. */
static bool take_guard(const Recurrences *rs, Guards *guards, uint64_t sources, Guard *taken)
{
    uint32_t kept = 0, count = guards->count;
    VEC_FOR (guard, guards) {
        if (recurrence_sources(rs, guard->condition) & sources)
            *taken = *guard;
        else
            guards->items[kept++] = *guard;
    }
    guards->count = kept;
    return kept + 1 == count;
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
    Guard test;
    if (!choice.kind && taken_arm(rs, value, r->phi, &r->guards) &&
        take_guard(rs, &r->guards, self, &test))
        choice = choice_of_condition(test.condition, test.when, r->key, r->phi);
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

static bool as_position(Recurrence *r, const Recurrence *best, Guard test)
{
    r->choice = choice_of_condition(test.condition, test.when, best->key, best->phi);
    if (r->choice.kind != best->choice.kind || !same_guards(&r->guards, &best->guards) ||
        !same_guards(&best->guards, &r->guards))
        return false;
    r->best = best;
    r->kind = r->choice.kind;
    r->form = RECURRENCE_POSITION;
    return true;
}

/* The numbers that an integer payload takes: a counter that does not wrap stays above its start. */
static Range range_of_payload(const Recurrences *rs, const IrValue *payload)
{
    const IrValue *phi = payload->op == IR_SEXT ? payload->operands[0] : payload;
    const Loop *loop = rs->inductions->loop;
    Step step;
    if (phi->op != IR_PHI || !induction_known(rs->inductions, phi, &step) || step.factor ||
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

/* `test` lets an iteration through until `latch` has taken its payload. */
static bool as_first(Recurrences *rs, Recurrence *r, const Recurrence *latch, Guard test)
{
    Guards guards = {0};
    Guard own;
    IrValue *payload = taken_arm(rs, latch->update, latch->phi, &guards);
    if (!payload || !take_guard(rs, &guards, recurrence_bit(rs, latch), &own) ||
        own.condition != test.condition || own.when != test.when ||
        !same_guards(&guards, &r->guards) || !same_guards(&r->guards, &guards) ||
        !always(test, latch->phi, range_of(latch->start), true) ||
        !always(test, latch->phi, range_of_payload(rs, payload), false))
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
    Guard test;
    if (!sources) {
        r->form = RECURRENCE_LAST;
        return true;
    }
    if (sources & (sources - 1) || !take_guard(recurrences, &r->guards, sources, &test))
        return false;
    const Recurrence *other = &recurrences->all.items[__builtin_ctzll(sources)];
    return other->form == RECURRENCE_BEST ? as_position(r, other, test)
                                          : as_first(recurrences, r, other, test);
}
