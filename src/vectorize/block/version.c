/* Versions a block whose stores may overwrite what it loads later. Such stores keep their places,
 * so they form no run and every value is loaded again after each.
 *
 *     out[0] = a[0] * b[0];              if (out overlaps a[1] or b[1]) goto as_written;
 *     out[1] = a[1] * b[1];      ->      x = a[0] * b[0], y = a[1] * b[1];
 *                                        out[0] = x, out[1] = y;
 *
 * The stores sink past the loads and those to one array keep their order. Each pair that changes
 * places is one that the dependence test has ruled out, or has left to the checks. */
#include "vectorize/block/version.h"

#include "ir/clone.h"
#include "opt/edit.h"
#include "opt/variables.h"
#include "target/costs.h"
#include "vectorize/block/planes.h"
#include "vectorize/lanes/survey.h"
#include "vectorize/loop/checks.h"

/* Budgets, which keep the work linear. */
enum { MOST_PAIRS = 1 << 16, MOST_VERSIONS = 4, LONGEST_HOIST = 4 };

const char SINK_STORES[] = "sink-stores";

/* Instructions of one block that touch memory only by loads and stores. */
typedef struct {
    const Survey *survey;
    Nest nest; /* with no levels */
    IrValue *first, *end;
    IrValues stores;
    Map ranks;  /* by origin, from 1 */
    bool sorts; /* the stores, by those */
    Predicates predicates;
} Region;

static bool is_barrier(const IrValue *value)
{
    return value->op == IR_PHI || value->op == IR_CALL ||
           (ir_traits(value) & (IR_READS | IR_WRITES | IR_PINNED | IR_ENDS) && !is_load(value) &&
            !(is_store(value) && value->op == IR_STORE));
}

static Access access_of(const Survey *survey, IrValue *value)
{
    return (Access){value, value->operands[0], survey_address(survey, value),
                    ir_size(accessed_type(value)), .writes = is_store(value)};
}

/* All but the last of the stores to one place go, as when a sum is kept in memory. */
static bool repeats_store(const Region *r, unsigned least)
{
    Address last = survey_address(r->survey, VEC_LAST(&r->stores));
    unsigned count = 0;
    VEC_FOR (store, &r->stores)
        count += !address_compare(survey_address(r->survey, *store), last);
    return count >= least;
}

static bool has_run(const Region *r, unsigned least)
{
    if (r->stores.count < least)
        return false;
    StoreGroups groups = survey_group_stores(r->survey, r->stores);
    VEC_FOR (group, &groups)
        if (group->count >= least)
            return true;
    return repeats_store(r, least);
}

typedef VEC(Access) Accesses;

/* The place of each store's origin among those of the stores, as they first appear. */
static uint32_t rank_of(Region *r, const Access *store)
{
    const AddressOrigin *origin = store->address.origin;
    void **rank = map_slot(r->survey->arena, &r->ranks, &origin->id, sizeof origin->id);
    *rank = *rank ? *rank : (void *)(uintptr_t)r->ranks.count;
    return (uint32_t)(uintptr_t)*rank;
}

/* Whether the access `later` will be done before `store`. */
static bool overtakes(Region *r, const Access *later, const Access *store)
{
    return !later->writes || (r->sorts && rank_of(r, store) > rank_of(r, later));
}

/* `planes` is NULL for checks of just the bytes that are touched. */
static bool may_sink_by(Region *r, const Accesses *all, const Planes *planes, unsigned most_checks)
{
    VEC(uint32_t) earlier = {0};
    uint32_t pairs = 0;
    r->predicates = (Predicates){0};
    for (uint32_t i = 0; i < all->count; i++) {
        const Access *own = &all->items[i];
        for (uint32_t k = 0; k < earlier.count && (r->sorts || !own->writes); k++) {
            const Access *store = &all->items[earlier.items[k]];
            if (++pairs > MOST_PAIRS)
                return false;
            if (overtakes(r, own, store) &&
                (!(planes ? planes_may_swap(planes, earlier.items[k], i, &r->predicates)
                          : dependence_may_swap(&r->nest, store, own, &r->predicates)) ||
                 r->predicates.count > most_checks))
                return false;
        }
        if (own->writes)
            VEC_PUSH(r->survey->arena, &earlier, i);
    }
    return true;
}

/* A check of two planes takes as long as several others. */
static bool may_sink_at_all(Region *r, const Accesses *all, unsigned most_checks)
{
    if (may_sink_by(r, all, NULL, most_checks / 2))
        return true;
    return r->predicates.count > most_checks / 2 &&
           may_sink_by(r, all, planes_find(&r->nest, r->survey->function, all->items, all->count),
                       most_checks);
}

/* Whether every store may be put off until after the loads, if the predicates hold. Stores that
 * take turns between arrays are sorted by array too, if they may be. */
static bool may_sink(Region *r, unsigned most_checks)
{
    Accesses all = {0};
    uint32_t latest = 0;
    for (IrValue *value = r->first; value != r->end; value = value->next) {
        if (is_store(value) || is_load(value))
            VEC_PUSH(r->survey->arena, &all, access_of(r->survey, value));
        uint32_t rank = is_store(value) ? rank_of(r, &VEC_LAST(&all)) : latest;
        r->sorts |= rank < latest;
        latest = rank;
    }
    if (r->sorts && may_sink_at_all(r, &all, most_checks))
        return true;
    r->sorts = false;
    return may_sink_at_all(r, &all, most_checks);
}

static void sink(Region *r, IrValue *end)
{
    IrValues *arrays = ARENA_ARRAY(r->nest.arena, IrValues, r->ranks.count + 1);
    VEC_FOR (store, &r->stores) {
        Access access = access_of(r->survey, *store);
        VEC_PUSH(r->nest.arena, &arrays[r->sorts ? rank_of(r, &access) : 0], *store);
    }
    for (uint32_t i = 0; i <= r->ranks.count; i++)
        VEC_FOR (store, &arrays[i])
            edit_move(*store, end);
}

static uint32_t position_of(const Region *r, const IrValue *value)
{
    return survey_facts(r->survey, value)->position;
}

/* Whether `value` is there before the region, or can be computed there. */
static bool is_early(const Region *r, const IrValue *value, unsigned depth)
{
    if (value->block != r->first->block || position_of(r, value) < position_of(r, r->first))
        return true;
    bool is = depth > 0 && is_lanewise(value) && !(ir_traits(value) & IR_TRAPS);
    for (uint32_t i = 0; is && i < value->operand_count; i++)
        is = is_early(r, value->operands[i], depth - 1);
    return is;
}

/* The values that the checks are computed from. */
static IrValues inputs_of(const Region *r)
{
    IrValues inputs = {0};
    VEC_FOR (predicate, &r->predicates) {
        for (unsigned side = 0; side < 2; side++) {
            const AddressOrigin *origin =
                address_of(r->nest.addresses, side ? predicate->y : predicate->x).origin;
            for (uint32_t i = 0; i <= origin->term_count; i++)
                VEC_PUSH(r->nest.arena, &inputs, address_part(origin, i));
        }
        VEC_FOR (stride, &predicate->strides)
            VEC_PUSH(r->nest.arena, &inputs, stride->step.factor);
    }
    return inputs;
}

static bool qualifies(Region *r, const PackTuning *tuning)
{
    if (!has_run(r, tuning->least_checked_run) || !may_sink(r, tuning->most_checks))
        return false;
    /* The region starts after those that cannot be computed any earlier. */
    IrValues inputs = inputs_of(r);
    VEC_FOR (input, &inputs)
        if (!is_early(r, *input, LONGEST_HOIST))
            r->first = (*input)->next;
    return inputs.count && position_of(r, r->first) <= position_of(r, r->stores.items[0]);
}

/* Takes `value` out of `block`, with all that it is computed from there. */
static void hoist(IrValue *value, const IrBlock *block, IrValue *before)
{
    if (value->block != block)
        return;
    for (uint32_t i = 0; i < value->operand_count; i++)
        hoist(value->operands[i], block, before);
    edit_move(value, before);
}

static void version(Region *r)
{
    IrFunction *function = r->survey->function;
    IrBuilder b = {function, r->first->block, NULL, r->first->loc};
    IrBlock *tail = ir_split_block(r->end), *fast = ir_split_block(r->first);
    ir_br(&(IrBuilder){function, fast, NULL, b.loc}, tail);
    ir_br(&b, fast);
    IrValues inputs = inputs_of(r);
    VEC_FOR (input, &inputs)
        hoist(*input, fast, b.block->last);
    const void **regions = ARENA_ARRAY(r->nest.arena, const void *, function->block_count);
    regions[fast->id] = r;
    IrValues slots = variables_from_regions(function, regions);
    IrClone clone = {.from = function, .to = function};
    Join fallback = {.block = ir_clone_blocks(&clone, (IrBlocks){&fast, 1, 1}, NULL)};
    fallback.block->cold = true;
    ir_remove(b.block->last);
    VEC_FOR (predicate, &r->predicates) {
        predicate->x = edit_emit_address(&b, address_of(r->nest.addresses, predicate->x));
        predicate->y = edit_emit_address(&b, address_of(r->nest.addresses, predicate->y));
    }
    checks_emit(&(Checks){&r->nest, &b, .fallback = &fallback}, r->predicates);
    ir_br(&b, fast);
    sink(r, fast->last);
    ir_apply_replacements(function);
    variables_to_ssa(function, slots);
}

static bool version_within(const Survey *survey, const IrBlock *block, Schedule *schedule)
{
    const PackTuning *tuning = &costs_or_general(survey->function->module->costs)->packs;
    for (IrValue *next = block->first; next; next = next->next) {
        Region r = {
            survey, {.arena = survey->arena, .addresses = survey->addresses}, .first = next};
        for (; !is_barrier(next); next = next->next)
            if (is_store(next))
                VEC_PUSH(survey->arena, &r.stores, next);
        r.end = next;
        if (qualifies(&r, tuning) &&
            schedule_take(schedule, (Move){SINK_STORES, r.stores.items[0]->loc})) {
            version(&r);
            return true;
        }
    }
    return false;
}

static bool version_first(IrFunction *function, Schedule *schedule)
{
    Arena *scratch = function->module->scratch;
    Arena callers = arena_set_aside(scratch);
    const Loops *loops = loop_find(scratch, function);
    const Survey *survey = survey_function(scratch, function);
    IrBlocks order = ir_find_dominators(scratch, function).order;
    bool changed = false;
    for (uint32_t i = 0; i < order.count && !changed; i++)
        changed = !order.items[i]->cold && !loop_of(loops, order.items[i]) &&
                  version_within(survey, order.items[i], schedule);
    arena_take_back(scratch, callers);
    return changed;
}

bool version_blocks(IrFunction *function, Schedule *schedule)
{
    unsigned count = 0;
    while (count < MOST_VERSIONS && version_first(function, schedule))
        count++;
    return count > 0;
}
