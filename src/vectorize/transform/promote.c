/* Scalar promotion: a place in memory that nothing else touches is kept in a register, for a whole
 * nest or for one iteration of a loop. That turns sums in memory into reductions, frees bounds and
 * pointers from being loaded again, and forwards stores to later loads.
 *
 *     for (r) { out[r] = 0; for (c) out[r] += m[r][c]; }
 *     for (r) { s = 0; for (c) s += m[r][c]; out[r] = s; }     if `out` lies outside `m` */
#include "vectorize/transform/transform.h"

#include "analysis/range.h"
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "vectorize/lanes/widen.h"

enum { MOST_ACCESSES = 256, LOOK_BACK = 64 };

/* The accesses through one pointer. */
typedef struct {
    IrValue *pointer;
    IrType type;
    const Level *scope; /* in each iteration of which it is one place; NULL for the whole nest */
    VEC(const Access *) accesses;
    const Access *store; /* the last */
    bool always_used, always_written;
    bool is_mixed; /* in its types */
    bool is_hoisted, is_result;
    bool gains;     /* fewer accesses would be left */
    IrValue *start; /* what it holds at first, if that is known */
    IrValue *term;  /* see counted_term */
} Location;

typedef VEC(Location) Locations;

/* Whether the access runs in each iteration of `scope`, which then runs to its latch. */
static bool is_certain(const Transform *t, const Access *access, const Level *scope)
{
    const Loop *loop = scope ? scope->loop : t->loop;
    return edit_is_plain_access(access->instruction) &&
           ir_dominates(&loop->forest->dominators, access->instruction->block, loop->latch);
}

static bool ends_at_latch(const Transform *t, const Level *scope)
{
    const Loop *loop = scope ? scope->loop : t->loop;
    LoopExits exits = loop_exits(t->survey->arena, loop);
    return exits.count == 1 && exits.items[0].from == loop->latch;
}

static Location *location_at(const Locations *all, const IrValue *pointer)
{
    VEC_FOR (location, all)
        if (location->pointer == pointer)
            return location;
    return NULL;
}

static Locations find_locations(const Transform *t)
{
    Locations all = {0};
    VEC_FOR (access, &t->nest->accesses) {
        IrType type = accessed_type(access->instruction);
        if (!location_at(&all, access->pointer))
            VEC_PUSH(t->survey->arena, &all,
                     (Location){.pointer = access->pointer,
                                .type = type,
                                .scope = nest_level(t->nest, access->pointer->block)});
        Location *own = location_at(&all, access->pointer);
        bool certain = is_certain(t, access, own->scope);
        VEC_PUSH(t->survey->arena, &own->accesses, access);
        own->is_mixed |=
            type != own->type || ir_is_vector(type) ||
            (own->scope && !loop_contains(own->scope->loop, access->instruction->block));
        own->gains |= own->store || access->level != own->scope;
        own->store = access->writes ? access : own->store;
        own->always_used |= certain;
        own->always_written |= certain && access->writes;
    }
    return all;
}

/* `x`, if the only use of the place is `if (c) place += x`, or the same with `|=` or `^=`. It may
 * not exist unless c holds, so the loop starts from 0 and touches it only to add something else. A
 * float sum that may be regrouped starts from -0. */
static IrValue *counted_term(const Transform *t, const Location *place)
{
    const IrValue *store = place->store ? place->store->instruction : NULL;
    const IrValue *update = store && store->op == IR_STORE_IF ? store->operands[1] : NULL;
    const Kind *kind = update ? kind_of(update->op) : NULL;
    if (place->always_used || place->scope || place->accesses.count != 2 || !kind ||
        !(kind_starts_at_zero(kind) ||
          (t->regroups && update->op == IR_FADD && update->flags & IR_REASSOC)) ||
        t->survey->uses[update->id] != 1)
        return NULL;
    for (unsigned side = 0; side < 2; side++) {
        const IrValue *old = update->operands[side];
        if (old->op == IR_LOAD_IF && old->operands[0] == place->pointer &&
            old->operands[1] == store->operands[2] && old->block == store->block &&
            t->survey->uses[old->id] == 1)
            return update->operands[!side];
    }
    return NULL;
}

/* The place is read before the iteration and written after it, whatever is done between. */
static bool is_apart(Transform *t, const Location *place)
{
    Access whole = *place->accesses.items[0];
    whole.writes = place->store != NULL;
    whole.level = place->scope ? place->scope : t->root;
    VEC_FOR (other, &t->nest->accesses) {
        bool is_within =
            !place->scope || loop_contains(place->scope->loop, other->instruction->block);
        if (other->pointer != place->pointer && is_within &&
            !dependence_is_apart(t->nest, &whole, other, place->scope, &t->predicates))
            return false;
    }
    return true;
}

/* The load just before the nest that has read what `load` will in its first iteration, if the
 * places that are hoisted hold what they did then; else NULL. */
static IrValue *loaded_before(const Transform *t, const Locations *all, const IrValue *load)
{
    Addresses *addresses = t->survey->addresses;
    Address address = address_of(addresses, load->operands[0]);
    const IrValue *base = address.origin->base;
    const Location *from = base->op == IR_LOAD ? location_at(all, base->operands[0]) : NULL;
    if (from && from->is_hoisted && from->start)
        address = address_with(addresses, address, base, from->start);
    unsigned budget = LOOK_BACK;
    const IrBlocks *preds = &t->loop->preheader->preds;
    for (const IrValue *value = t->loop->preheader->first; value; value = value->next)
        budget = ir_traits(value) & IR_WRITES ? 0 : budget;
    for (IrValue *value = preds->count == 1 && address.origin ? preds->items[0]->last : NULL;
         value && budget-- && !(ir_traits(value) & IR_WRITES); value = value->prev)
        if (value->type == load->type &&
            edit_covers(addresses, value, address, ir_size(load->type)))
            return value;
    return NULL;
}

static bool precedes_stores(const Transform *t, const Access *access)
{
    for (const Access *earlier = t->nest->accesses.items; earlier < access; earlier++)
        if (earlier->writes)
            return false;
    return true;
}

/* What is reached through a loaded pointer must be there before any store can have changed that. */
static bool may_hoist(const Transform *t, const Locations *all, Location *place)
{
    const Access *first = place->accesses.items[0];
    if (place->store || place->is_mixed || !loop_is_invariant(t->loop, place->pointer))
        return false;
    place->start = loaded_before(t, all, first->instruction);
    if (!place->scope)
        return place->always_used;
    return place->start || (is_certain(t, first, NULL) && precedes_stores(t, first) &&
                            first->instruction->block == t->loop->header);
}

/* Bounds and pointers that are loaded decide where the other accesses go. So the nest is analysed
 * as it will be without those loads, which go back if that does not show them to be invariant. */
static void hoist_loads(Transform *t)
{
    Arena *arena = t->survey->arena;
    Locations all = find_locations(t);
    Transform moved = {.survey = t->survey,
                       .loop = t->loop,
                       .stays_scalar = t->stays_scalar,
                       .regroups = t->regroups};
    VEC_FOR (block, &t->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            Location *place = value->op == IR_LOAD ? location_at(&all, value->operands[0]) : NULL;
            if (place && !place->is_hoisted)
                place->is_hoisted = may_hoist(t, &all, place);
            bool goes = place ? place->is_hoisted : moved.hoisted.count && edit_is_movable(value);
            for (uint32_t i = 0; i < value->operand_count; i++)
                goes &= loop_is_invariant(t->loop, value->operands[i]);
            if (goes) {
                VEC_PUSH(arena, &moved.hoisted, (Hoisted){value, value->next});
                edit_move(value, t->loop->preheader->last);
            }
        }
    if (!moved.hoisted.count)
        return;
    moved.nest = nest_analyse(arena, t->survey->addresses, t->loop);
    moved.root = nest_root(moved.nest);
    bool may = true;
    VEC_FOR (place, &all) {
        place->scope = NULL;
        may = may && (!place->is_hoisted || is_apart(&moved, place));
    }
    if (may)
        *t = moved;
    else
        transform_unhoist(&moved);
}

/* What was stored there just before the nest, if that is plain to see; else NULL. The stores to the
 * other places are passed over, as the checks keep those apart. */
static IrValue *stored_before(const Transform *t, const Locations *chosen, const Location *place)
{
    unsigned budget = LOOK_BACK;
    for (const IrBlock *block = t->loop->preheader; block && !place->scope;
         block = block->preds.count == 1 ? block->preds.items[0] : NULL)
        for (const IrValue *value = block->last; value; value = value->prev) {
            const Location *own = value->op == IR_STORE && is_store(value)
                                      ? location_at(chosen, value->operands[0])
                                      : NULL;
            bool is_whole = own && own->store && own->type == accessed_type(value);
            if (--budget == 0 || (ir_traits(value) & IR_WRITES && !is_whole))
                return NULL;
            if (own == place)
                return value->operands[1];
        }
    return NULL;
}

static IrValue *new_slot(Transform *t, IrBuilder *b, IrValue *first)
{
    IrValue *slot = ir_alloca(b, ir_size(first->type), ir_size(first->type));
    ir_store(b, slot, first);
    VEC_PUSH(t->survey->arena, &t->slots, slot);
    return slot;
}

static void keep_in_register(Transform *t, const Location *place, IrBuilder *before,
                             IrBuilder *after)
{
    IrValue *first = place->start ? place->start : ir_load(before, place->type, place->pointer);
    IrValue *slot = new_slot(t, before, first), *zero = ir_const(after->function, place->type, 0);
    VEC_FOR (it, &place->accesses) {
        IrValue *access = (*it)->instruction, *condition = edit_access_guard(access);
        IrBuilder b = ir_builder_before(access);
        IrValue *now = ir_load(&b, place->type, slot);
        if ((*it)->writes) {
            IrValue *stored = access->operands[1];
            ir_store(&b, slot, condition ? ir_select(&b, condition, stored, now) : stored);
            ir_remove(access);
        } else {
            ir_replace(access, condition ? ir_select(&b, condition, now, zero) : now);
        }
    }
    if (!place->store)
        return;
    /* Where the source may never write, only a change is stored. */
    IrValue *last = ir_load(after, place->type, slot);
    vector_store(after, place->pointer, last,
                 place->always_written ? NULL : edit_bits_differ(after, last, first));
}

static void count_in_register(Transform *t, const Location *place, IrBuilder *after)
{
    IrValue *store = place->store->instruction, *update = store->operands[1];
    IrValue *term = place->term,
            *zero = kind_neutral(kind_of(update->op), after->function, place->type);
    IrValue *slot = new_slot(t, &t->b, zero);
    IrBuilder b = ir_builder_before(store);
    IrValue *added = ir_select(&b, store->operands[2], term, zero);
    IrValue *sum = ir_binary(&b, update->op, ir_load(&b, place->type, slot), added);
    sum->flags = ir_is_float(sum->type) ? update->flags : 0;
    ir_store(&b, slot, sum);
    ir_remove(store);
    ir_replace(update->operands[update->operands[0] == term], zero);
    IrValue *total = ir_load(after, place->type, slot);
    IrValue *changes = edit_bits_differ(after, total, zero);
    IrValue *old =
        ir_emit(after, IR_LOAD_IF, place->type, 2, (IrValue *[]){place->pointer, changes});
    vector_store(after, place->pointer, ir_binary(after, update->op, old, total), changes);
}

/* Whether a loop only stores there, if at all, as a search does with its position. Within a nest
 * the runs may be too short to repay such a search, unless the loop around can go into lanes. */
static bool is_a_result(const Transform *t, const Location *place)
{
    Step step;
    VEC_FOR (access, &place->accesses)
        if (!(*access)->writes || (place->scope && (*access)->level->outer != place->scope))
            return false;
    if (place->always_used)
        return false;
    if (!place->scope)
        return !t->loop->parent && !t->loop->children.count;
    return ir_dominates(&t->loop->forest->dominators, place->pointer->block,
                        place->scope->loop->latch) &&
           induction_step(place->scope->inductions, place->pointer, &step) &&
           step_is(step, ir_size(place->type));
}

/* Whether all that is stored there is a signed number that is not negative. */
static bool takes_naturals(const Location *place)
{
    VEC_FOR (access, &place->accesses) {
        IrBits bounds[2];
        if (!ir_is_int(place->type) || place->type == IR_I1)
            return false;
        range_bounds_of((*access)->instruction->operands[1], true, bounds);
        if (ir_sign_extend(place->type, bounds[0]) < 0)
            return false;
    }
    return true;
}

/* The number of the iteration tells whether there was a store, unless the value itself can. A
 * search finds it along with the value, which it would not a flag. */
static void store_last(Transform *t, const Location *place, IrBuilder *before, IrBuilder *after)
{
    unsigned count = place->scope && takes_naturals(place) ? 1 : 2;
    IrType mark = count == 1 ? place->type : IR_I64;
    IrValue *never = ir_const(after->function, mark, ir_ones(mark)), *slots[2];
    if (count == 2)
        slots[0] = new_slot(t, before, ir_const(after->function, place->type, 0));
    slots[count - 1] = new_slot(t, before, never);
    VEC_FOR (it, &place->accesses) {
        IrValue *store = (*it)->instruction, *condition = edit_access_guard(store);
        IrValue *values[] = {store->operands[1],
                             loop_edit_number((*it)->level->loop, flow_number(after, 0))};
        IrBuilder b = ir_builder_before(store);
        for (unsigned i = 0; i < count; i++)
            ir_store(&b, slots[i],
                     condition ? ir_select(&b, condition, values[i],
                                           ir_load(&b, values[i]->type, slots[i]))
                               : values[i]);
        ir_remove(store);
    }
    IrValue *last = ir_load(after, place->type, slots[0]);
    vector_store(after, place->pointer, last,
                 ir_compare(after, IR_NE, ir_load(after, mark, slots[count - 1]), never));
}

static Locations choose(Transform *t)
{
    Locations all = find_locations(t), chosen = {0};
    VEC_FOR (place, &all) {
        uint32_t known = t->predicates.count;
        place->term = counted_term(t, place);
        place->is_result = is_a_result(t, place);
        if (!place->gains || place->is_mixed ||
            !(place->always_used || place->term || place->is_result) ||
            (!place->scope && !place->store) || !ends_at_latch(t, place->scope))
            continue;
        if (is_apart(t, place))
            VEC_PUSH(t->survey->arena, &chosen, *place);
        else
            t->predicates.count = known;
    }
    VEC_FOR (place, &chosen)
        place->start = stored_before(t, &chosen, place);
    return chosen;
}

bool transform_promote(Transform *t)
{
    bool writes = false;
    VEC_FOR (access, &t->nest->accesses)
        writes |= access->writes;
    if (!writes || t->nest->opaque || t->nest->accesses.count > MOST_ACCESSES ||
        !ends_at_latch(t, NULL))
        return false;
    hoist_loads(t);
    Locations chosen = choose(t);
    bool carries = false;
    VEC_FOR (place, &chosen)
        carries |= !place->scope && place->accesses.count > 1;
    if (t->stays_scalar && !carries) {
        transform_unhoist(t);
        return false;
    }
    if ((!chosen.count && !t->hoisted.count) || !transform_version(t))
        return false;
    IrBuilder after_nest = ir_builder_before(loop_edit_split_exit(t->loop)->last);
    VEC_FOR (place, &chosen) {
        IrBuilder before = t->b, after = after_nest;
        if (place->scope) {
            IrValue *pointer = place->pointer;
            before = ir_builder_before(pointer->op == IR_PHI ? edit_body(pointer->block)
                                                             : pointer->next);
            after = ir_builder_before(place->scope->loop->latch->last);
        }
        if (place->is_result)
            store_last(t, place, &before, &after);
        else if (!place->always_used)
            count_in_register(t, place, &after);
        else
            keep_in_register(t, place, &before, &after);
    }
    transform_finish(t);
    return true;
}

/* The same once more, for the float sums that it has had to leave. */
bool transform_promote_sums(Transform *t)
{
    bool has_sum = false;
    t->regroups = true;
    if (!t->nest->opaque && t->nest->accesses.count <= MOST_ACCESSES) {
        Locations all = find_locations(t);
        VEC_FOR (place, &all)
            has_sum |= ir_is_float(place->type) && counted_term(t, place);
    }
    return has_sum && transform_promote(t);
}
