/* A load may run unconditionally if the place is readable or is accessed in any case. A store may
 * if the place is written in any case: it then writes back what is there. */
#include "opt/speculate.h"

#include "ir/libm.h"

enum { LOOK_AHEAD = 64, SLOW = 8, KEY_DEPTH = 6 };

/* An arm that loads more neighbours than a pixel has holds a tree, which masks would only hinder.
 */
enum { MAX_GUARDED_NEIGHBOURS = 4 };

typedef struct {
    const IrBlock *block;
    uint32_t epoch;
} Sighting;

struct Speculator {
    Arena *scratch;
    const IrDominators *tree;
    Addresses *addresses;
    bool may_guard, function_calls;
    IrBlock *head;
    Map sightings;
    uint32_t epoch; /* advances wherever a call may have freed what was seen */
    Map certain;    /* the accesses that need no guard, as of speculate_cost */
};

Speculator *speculate_new(IrFunction *function, const IrDominators *tree, bool may_guard)
{
    Arena *scratch = function->module->scratch;
    Speculator s = {scratch, tree, address_analysis(scratch, function), may_guard,
                    .function_calls = edit_has_opaque_call(function)};
    return arena_copy(scratch, &s, sizeof s);
}

static Sighting *sighting_of(Speculator *s, const IrValue *access, IrOp as)
{
    Address address = address_of(s->addresses, access->operands[0]);
    uint64_t key[] = {address.origin->id, (uint64_t)address.offset, address_access_size(access),
                      as};
    void **slot = map_slot(s->scratch, &s->sightings, key, sizeof key);
    if (!*slot)
        *slot = ARENA_NEW(s->scratch, Sighting);
    return *slot;
}

static bool holds_here(const Speculator *s, const Sighting *sighting)
{
    return sighting->block && sighting->epoch == s->epoch &&
           ir_dominates(s->tree, sighting->block, s->head);
}

void speculate_enter(Speculator *s, IrBlock *head)
{
    s->head = head;
    s->epoch += s->function_calls;
    IR_FOR_VALUES (value, head) {
        s->epoch += edit_is_opaque_call(value);
        Sighting *sighting = edit_is_plain_access(value) ? sighting_of(s, value, value->op) : NULL;
        if (sighting && !holds_here(s, sighting))
            *sighting = (Sighting){head, s->epoch};
    }
}

static bool repeats_access(Speculator *s, const IrBlock *block, const IrValue *access)
{
    Address address = address_of(s->addresses, access->operands[0]);
    const IrValue *value = block ? block->first : NULL;
    for (unsigned i = 0; value && i < LOOK_AHEAD && !edit_is_opaque_call(value); i++) {
        if (edit_covers(s->addresses, value, address, address_access_size(access)) &&
            (value->op == IR_STORE || access->op == IR_LOAD))
            return true;
        value = value->next;
    }
    return false;
}

static bool is_harmless(Speculator *s, const IrValue *access)
{
    Address address = address_of(s->addresses, access->operands[0]);
    bool loads = access->op == IR_LOAD;
    if ((loads || address.origin->base->op == IR_ALLOCA) &&
        address_is_readable(s->addresses, address, address_access_size(access)))
        return true;
    return holds_here(s, sighting_of(s, access, IR_STORE)) ||
           (loads && holds_here(s, sighting_of(s, access, IR_LOAD)));
}

static bool may_trap_dividing(const IrValue *division)
{
    const IrValue *divisor = division->operands[1];
    return divisor->op != IR_CONST || divisor->bits == 0 || divisor->bits == ir_ones(divisor->type);
}

static unsigned operation_cost(const Speculator *s, const IrValue *value)
{
    switch (value->op) {
    case IR_PTRADD:
    case IR_TRUNC:
    case IR_ZEXT:
    case IR_SEXT:
        return 0;
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
        return s->may_guard || !may_trap_dividing(value) ? SLOW : SPECULATE_NEVER;
    case IR_FDIV:
    case IR_SQRT:
    case IR_FMA:
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
    case IR_RINT:
        return SLOW;
    case IR_LOAD_IF:
    case IR_STORE_IF:
        return s->may_guard ? 1 : SPECULATE_NEVER;
    default:
        if (ir_is_libm(value->op))
            return s->may_guard ? SLOW : SPECULATE_NEVER;
        return edit_is_movable(value) ? 1 : SPECULATE_NEVER;
    }
}

static bool works_on_vectors(const IrValue *value)
{
    return ir_is_vector(value->type) ||
           (value->operand_count > 1 && ir_is_vector(value->operands[1]->type));
}

static bool is_loaded(const IrValue *value, unsigned depth)
{
    bool is = value->op == IR_LOAD || value->op == IR_LOAD_IF;
    for (uint32_t i = 0; depth && value->op != IR_PHI && i < value->operand_count; i++)
        is = is || is_loaded(value->operands[i], depth - 1);
    return is;
}

/* Whether the block stores to a row of a table that a loaded key picks, and `access` is to that. */
static bool updates_row(Speculator *s, const IrValue *access)
{
    const AddressOrigin *origin = address_of(s->addresses, access->operands[0]).origin;
    bool is_keyed = false;
    for (uint32_t i = 0; i < origin->term_count; i++)
        is_keyed |= is_loaded(origin->terms[i].value, KEY_DEPTH);
    const IrValue *later = access;
    for (unsigned i = 0; is_keyed && later && i < LOOK_AHEAD; i++, later = later->next)
        if (later->op == IR_STORE && address_of(s->addresses, later->operands[0]).origin == origin)
            return true;
    return false;
}

/* `neighbours` counts the block's guarded accesses by their origin. */
static bool can_guard(Speculator *s, Map *neighbours, const IrValue *access)
{
    uint32_t key[] = {address_of(s->addresses, access->operands[0]).origin->id, access->op};
    void **count = map_slot(s->scratch, neighbours, key, sizeof key);
    *count = (void *)((uintptr_t)*count + 1);
    return s->may_guard && ((uintptr_t)*count <= MAX_GUARDED_NEIGHBOURS || updates_row(s, access));
}

unsigned speculate_cost(Speculator *s, const IrBlock *block, const IrBlock *instead,
                        const IrBlock *afterwards)
{
    unsigned cost = block->cold ? SPECULATE_NEVER : 0;
    Map neighbours = {0};
    for (IrValue *value = edit_body(block); value != block->last && cost < SPECULATE_NEVER;
         value = value->next) {
        if (works_on_vectors(value))
            return SPECULATE_NEVER;
        if (!edit_is_plain_access(value)) {
            cost += operation_cost(s, value);
            continue;
        }
        bool certain = is_harmless(s, value) || repeats_access(s, instead, value) ||
                       repeats_access(s, afterwards, value);
        *map_slot(s->scratch, &s->certain, &value, sizeof value) = certain ? value : NULL;
        cost += certain || can_guard(s, &neighbours, value) ? 1 : SPECULATE_NEVER;
    }
    return cost < SPECULATE_NEVER ? cost : SPECULATE_NEVER;
}

static void guard_access(Speculator *s, IrBuilder *b, IrValue *access, IrValue *condition)
{
    IrValue **operands = access->operands;
    operands[0] = edit_emit_address(b, address_of(s->addresses, operands[0]));
    bool certain = map_get(&s->certain, &access, sizeof access) != NULL;
    if (access->op == IR_LOAD_IF || access->op == IR_STORE_IF) {
        IrValue **mask = &operands[access->operand_count - 1];
        *mask = ir_binary(b, IR_AND, condition, *mask);
    } else if (certain && access->op == IR_STORE) {
        IrValue *old = ir_load(b, operands[1]->type, operands[0]);
        operands[1] = ir_select(b, condition, operands[1], old);
    } else if (!certain && access->op == IR_STORE) {
        ir_emit(b, IR_STORE_IF, IR_VOID, 3, (IrValue *[]){operands[0], operands[1], condition});
        ir_remove(access);
    } else if (!certain) {
        ir_replace(access,
                   ir_emit(b, IR_LOAD_IF, access->type, 2, (IrValue *[]){operands[0], condition}));
    }
}

/* Stops short of `end`. */
static void speculate_up_to(Speculator *s, IrBlock *block, const IrValue *end, IrValue *condition)
{
    while (block->first != end) {
        IrValue *value = block->first;
        edit_move(value, s->head->last);
        value->flags &= ~(unsigned)IR_NSW;
        IrBuilder b = ir_builder_before(value);
        if (ir_traits(value) & (IR_READS | IR_WRITES))
            guard_access(s, &b, value, condition);
        else if (ir_is_libm(value->op))
            ir_libm_guard(value, condition);
        else if (ir_traits(value) & IR_TRAPS && may_trap_dividing(value))
            value->operands[1] =
                ir_select(&b, condition, value->operands[1], ir_const(b.function, value->type, 1));
    }
}

void speculate_block(Speculator *s, IrBlock *block, IrValue *condition)
{
    speculate_up_to(s, block, block->last, condition);
}

static IrValue *find_like(const IrBlock *block, const IrValue *call)
{
    IR_FOR_VALUES (value, block)
        if (value->op == call->op && value->type == call->type && value->flags == call->flags)
            return value;
    return NULL;
}

/* Only one arm's effects happen, so the two may be interleaved in any way. */
void speculate_shared_calls(Speculator *s, IrBlock *then, IrBlock *otherwise)
{
    IrBuilder b = ir_builder_before(s->head->last);
    IrValue *condition = b.before->operands[0];
    IR_FOR_VALUES (call, then) {
        IrValue *twin = ir_is_libm(call->op) ? find_like(otherwise, call) : NULL;
        if (!twin)
            continue;
        speculate_up_to(s, then, call, condition);
        speculate_up_to(s, otherwise, twin, ir_binary_const(&b, IR_XOR, condition, 1));
        for (uint32_t i = 0; i < call->operand_count; i++)
            call->operands[i] = ir_select(&b, condition, call->operands[i], twin->operands[i]);
        edit_move(call, b.before);
        ir_replace(twin, call);
    }
}
