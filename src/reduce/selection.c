/* Recurrences that keep one iteration's value: the best key, its position, or the first or last
 * value for which a condition held. */
#include "reduce/descriptor.h"

#include "analysis/range.h"

enum { MAX_GUARDS = 32 };

/* Splits `condition == when` into conditions that must all hold. */
static void split(Arena *arena, Guards *guards, IrValue *condition, bool when)
{
    Guards work = {0};
    VEC_PUSH(arena, &work, (Guard){condition, when});
    while (work.count) {
        Guard guard = VEC_POP(&work);
        IrValue *const *parts = guard.condition->operands;
        if (guard.condition->op == IR_XOR && ir_is_const(parts[1], 1)) {
            VEC_PUSH(arena, &work, (Guard){parts[0], !guard.when});
        } else if (guard.condition->op == (guard.when ? IR_AND : IR_OR) &&
                   guards->count + work.count < MAX_GUARDS) {
            VEC_PUSH(arena, &work, (Guard){parts[0], guard.when});
            VEC_PUSH(arena, &work, (Guard){parts[1], guard.when});
        } else {
            VEC_PUSH(arena, guards, guard);
        }
    }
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

static Choice choice_of_update(Recurrences *rs, Reduction *r)
{
    IrValue *arms[2], *value = r->result;
    uint64_t self = recurrence_bit(r);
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

bool selection_match_best(Recurrences *loop, Reduction *r)
{
    Details *own = r->details;
    own->choice = choice_of_update(loop, r);
    if (!own->choice.kind) {
        r->guards.count = 0;
        r->key = NULL;
        return false;
    }
    IrValue *neutral = kind_neutral(own->choice.kind, r->phi->block->function, r->type);
    IrValue *key = ir_is_int(r->type) ? taken_arm(loop, r->key, neutral, &r->guards) : NULL;
    r->key = key ? key : r->key;
    VEC_PUSH(loop->arena, &r->leaves, (Leaf){.value = r->key, .weight = 1});
    own->kind = kind_of(r->result->op) ? kind_of(r->result->op) : own->choice.kind;
    own->descriptor = ir_is_float(r->type) ? &extreme_descriptor : &fold_descriptor;
    return true;
}

/* Two bests that begin alike never cross. */
static bool is_else_of(const Reduction *best, const Reduction *other, Guard guard)
{
    if (other->key != best->key || other->start != best->start || other->guards.count ||
        (other->details->choice.kind->traits ^ best->details->choice.kind->traits) !=
            (KIND_LEAST | KIND_GREATEST) ||
        other->details->choice.takes_nan || other->details->choice.leaves_nan ||
        best->details->choice.takes_nan || best->details->choice.leaves_nan)
        return false;
    Choice taken = choice_of_condition(guard.condition, !guard.when, other->key, other->phi);
    return taken.kind == other->details->choice.kind && !taken.takes_tie && !taken.takes_nan &&
           !taken.leaves_nan;
}

void selection_drop_else(const Recurrences *recurrences, const Reduction *best, Guards *guards)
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

static bool match_position(const Recurrences *rs, Reduction *r, const Reduction *best)
{
    Details *own = r->details, *keys = best->details;
    Guards guards = r->guards, tests = take_guards(rs, &guards, recurrence_bit(best));
    selection_drop_else(rs, best, &guards);
    Choice choice = choice_of_guards(&tests, best->key, best->phi);
    if (choice.kind != keys->choice.kind || !same_guards(&guards, &best->guards) ||
        !same_guards(&best->guards, &guards))
        return false;
    r->guards = guards;
    own->choice = choice;
    own->search.best = best;
    own->search.takes_last = choice.takes_tie;
    own->descriptor = &position_descriptor;
    /* The best must see to the NaNs that would matter to its position. */
    keys->watches_nans |= choice.takes_nan;
    keys->start_is_number |= choice.leaves_nan || keys->kind->op != keys->kind->lane_op;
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
static bool match_first(Recurrences *rs, Reduction *r, const Reduction *latch)
{
    Guards guards = {0};
    IrValue *payload = taken_arm(rs, latch->result, latch->phi, &guards);
    if (!payload || !same_guards(&guards, &r->guards) || !same_guards(&r->guards, &guards))
        return false;
    Guards tests = take_guards(rs, &r->guards, recurrence_bit(latch));
    if (tests.count != 1 ||
        !recurrence_latches(rs->inductions, tests.items[0], latch->phi, payload))
        return false;
    r->details->descriptor = &first_descriptor;
    return true;
}

/* `any |= test` and `all &= test` change once at most, so one iteration that does it is enough. */
static bool match_flag(Recurrences *rs, Reduction *r)
{
    Details *own = r->details;
    if (own->descriptor != &fold_descriptor ||
        (own->kind->op != IR_OR && own->kind->op != IR_AND) || r->leaves.count != 1 ||
        own->type != r->phi->type || r->leaves.items[0].weight != 1)
        return false;
    IrValue *leaf = r->leaves.items[0].value;
    IrValue *test = leaf->op == IR_ZEXT ? leaf->operands[0] : leaf;
    bool is_any = own->kind->op == IR_OR;
    if (test->type != IR_I1 || recurrence_sources(rs, test) || r->start->op != IR_CONST ||
        r->start->bits != !is_any)
        return false;
    split(rs->arena, &r->guards, test, is_any);
    own->search.payload = ir_const(r->phi->block->function, r->phi->type, is_any);
    own->descriptor = &any_descriptor;
    return true;
}

bool selection_match(Recurrences *loop, Reduction *r)
{
    Details *own = r->details;
    if (own->descriptor)
        return match_flag(loop, r);
    IrValue *payload = own->search.payload = taken_arm(loop, r->result, r->phi, &r->guards);
    if (!payload || recurrence_sources(loop, payload))
        return false;
    uint64_t sources = recurrence_sources(loop, r->result->operands[0]);
    VEC_FOR (best, &loop->all)
        if (best->key && match_position(loop, r, best))
            return true;
    if (sources)
        return !(sources & (sources - 1)) &&
               match_first(loop, r, &loop->all.items[__builtin_ctzll(sources)]);
    /* Any iteration will do for a payload that is the same in all, so the search goes forwards. */
    own->search.takes_last = !loop_is_invariant(loop->inductions->loop, payload);
    own->descriptor = &last_descriptor;
    return true;
}

static void describe_search(Arena *arena, Reduction *r)
{
    (void)arena;
    r->search = &r->details->search;
}

static void describe_last(Arena *arena, Reduction *r)
{
    describe_search(arena, r);
    r->traits = PERMITS_MERGING | NEEDS_TAKEN;
    if (r->phi && !r->search->payload->block)
        r->name = any_descriptor.name;
}

static void describe_any(Arena *arena, Reduction *r)
{
    describe_search(arena, r);
    r->traits = PERMITS_MERGING | PERMITS_ATOMIC_MERGING;
}

/* A tree keeps its own best. In a merge, one that is still neutral beats nothing, but it can tie.
 */
static void describe_position(Arena *arena, Reduction *r)
{
    Details *own = r->details;
    Choice choice = own->choice;
    describe_search(arena, r);
    own->search.best = r->phi ? own->search.best : r;
    own->search.wins = choice_predicate(choice.kind, choice.takes_tie);
    r->name = choice.kind->traits & KIND_LEAST ? "argmin" : "argmax";
    r->type = own->search.best->start->type;
    if (!r->phi)
        reduction_add_field(arena, r, choice.kind->op, r->type, NULL);
    else if (!choice.takes_nan && !choice.leaves_nan &&
             own->search.best->details->kind == choice.kind)
        r->traits = PERMITS_MERGING | (choice.takes_tie ? NEEDS_TAKEN : 0);
}

static IrValue *merge_searches(IrBuilder *b, const Reduction *r, Summary earlier, Summary later)
{
    IrValue *wins =
        r->search->best ? ir_compare(b, r->search->wins, later.best, earlier.best) : NULL;
    if (later.taken)
        wins = wins ? ir_binary(b, IR_AND, wins, later.taken) : later.taken;
    return ir_select(b, wins, later.value, earlier.value);
}

const Descriptor position_descriptor = {.describe = describe_position, .merge = merge_searches};
const Descriptor last_descriptor = {"find-last", .describe = describe_last,
                                    .merge = merge_searches};
const Descriptor first_descriptor = {"find-first", .describe = describe_search};
const Descriptor any_descriptor = {"any-of", .describe = describe_any, .merge = fold_merge};
