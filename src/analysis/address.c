/* Addresses are sums modulo 2^64. A narrower operation is looked through only where it cannot wrap
 * before it is extended. */
#include "analysis/address.h"

#include "analysis/range.h"

#include <string.h>

enum { MAX_TERMS = 6, MAX_MERGED_POINTERS = 64 };

/* base + terms + offset. An integer has no base. */
typedef struct {
    IrValue *base;
    uint64_t offset;
    uint32_t term_count;
    AddressTerm terms[MAX_TERMS];
} Sum;

/* A Sum as it is remembered. */
typedef struct {
    Address address;
    bool known;
} Answer;

/* A value, and how it is extended if it is narrower than an address. */
typedef struct {
    IrValue *value;
    bool is_signed;
} Extended;

typedef struct {
    AddressOrigin origin; /* first, so that an origin can be cast back */
    IrValue *object;
    bool object_known;
} Origin;

struct Addresses {
    Arena *arena;
    IrFunction *function;
    Answer *answers; /* by twice the value's id, plus is_signed */
    size_t answer_count;
    Map origins, integer_origins;
    VEC(Extended) work;
    bool *escapes; /* by value id; NULL until it is needed */
    uint32_t escape_count;
};

Addresses *address_analysis(Arena *arena, IrFunction *function)
{
    Addresses *addresses = ARENA_NEW(arena, Addresses);
    addresses->arena = arena;
    addresses->function = function;
    return addresses;
}

static Extended extended(IrValue *value, bool is_signed)
{
    value = ir_resolve(value);
    return (Extended){value, is_signed || ir_bits(value->type) == 64};
}

static Answer *answer_for(Addresses *addresses, Extended x)
{
    size_t index = 2 * (size_t)x.value->id + x.is_signed;
    if (index >= addresses->answer_count) {
        size_t count = 2 * (addresses->function->value_count + addresses->answer_count / 2);
        Answer *larger = ARENA_ARRAY(addresses->arena, Answer, count);
        if (addresses->answers)
            memcpy(larger, addresses->answers, addresses->answer_count * sizeof *larger);
        addresses->answers = larger;
        addresses->answer_count = count;
    }
    return &addresses->answers[index];
}

static const AddressOrigin *intern_origin(Addresses *addresses, const Sum *sum)
{
    uint64_t key[1 + 2 * MAX_TERMS] = {(uintptr_t)sum->base};
    for (uint32_t i = 0; i < sum->term_count; i++) {
        key[1 + 2 * i] = (uint64_t)sum->terms[i].value->id << 1 | sum->terms[i].is_signed;
        key[2 + 2 * i] = (uint64_t)sum->terms[i].scale;
    }
    Map *map = sum->base ? &addresses->origins : &addresses->integer_origins;
    void **slot = map_slot(addresses->arena, map, key, (1 + 2 * sum->term_count) * sizeof *key);
    if (!*slot) {
        Origin *fresh = ARENA_NEW(addresses->arena, Origin);
        fresh->origin = (AddressOrigin){
            map->count - 1, sum->base, sum->term_count,
            arena_copy(addresses->arena, sum->terms, sum->term_count * sizeof *sum->terms)};
        *slot = fresh;
    }
    return *slot;
}

static uint64_t term_rank(AddressTerm term)
{
    return term.value ? (uint64_t)term.value->id << 1 | term.is_signed : UINT64_MAX;
}

/* False if there is no room. */
static bool add_term(Sum *sum, AddressTerm term)
{
    uint32_t at = 0;
    while (at < sum->term_count && term_rank(sum->terms[at]) < term_rank(term))
        at++;
    AddressTerm *place = sum->terms + at;
    if (at < sum->term_count && term_rank(*place) == term_rank(term)) {
        term.scale = (int64_t)((uint64_t)term.scale + (uint64_t)place->scale);
        memmove(place, place + 1, (--sum->term_count - at) * sizeof *place);
    }
    if (term.scale == 0)
        return true;
    if (sum->term_count == MAX_TERMS)
        return false;
    memmove(place + 1, place, (sum->term_count++ - at) * sizeof *place);
    *place = term;
    return true;
}

static bool add_scaled(Sum *sum, Address part, uint64_t scale)
{
    if (part.origin->base)
        sum->base = part.origin->base;
    sum->offset += (uint64_t)part.offset * scale;
    for (uint32_t i = 0; i < part.origin->term_count; i++) {
        AddressTerm term = part.origin->terms[i];
        term.scale = (int64_t)((uint64_t)term.scale * scale);
        if (!add_term(sum, term))
            return false;
    }
    return true;
}

/* A value as a weighted sum of its operands. It has no parts if it is not one. */
typedef struct {
    unsigned count;
    Extended parts[2];
    uint64_t scales[2];
} Split;

static Split split_arithmetic(const IrValue *value)
{
    Extended x = extended(value->operands[0], true), y = extended(value->operands[1], true);
    if (value->op == IR_PTRADD || value->op == IR_ADD || value->op == IR_SUB)
        return (Split){2, {x, y}, {1, value->op == IR_SUB ? UINT64_MAX : 1}};
    if (value->op == IR_MUL && x.value->op == IR_CONST)
        return (Split){1, {y}, {(uint64_t)ir_sign_extend(value->type, x.value->bits)}};
    if (value->op == IR_MUL && y.value->op == IR_CONST)
        return (Split){1, {x}, {(uint64_t)ir_sign_extend(value->type, y.value->bits)}};
    if (value->op == IR_SHL && y.value->op == IR_CONST && y.value->bits < ir_bits(value->type))
        return (Split){1, {x}, {(uint64_t)1 << y.value->bits}};
    return (Split){0};
}

static Split split(Extended x)
{
    const IrValue *value = x.value;
    switch (value->op) {
    case IR_ZEXT:
        return (Split){1, {extended(value->operands[0], false)}, {1}};
    case IR_SEXT:
        return (Split){x.is_signed, {extended(value->operands[0], true)}, {1}};
    case IR_PTRADD:
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
        if (ir_bits(value->type) == 64 || (x.is_signed && value->flags & IR_NSW))
            return split_arithmetic(value);
        return (Split){0};
    default:
        return (Split){0};
    }
}

static Sum whole(Extended x)
{
    IrValue *value = x.value;
    if (value->type == IR_PTR)
        return (Sum){.base = value};
    if (value->op != IR_CONST)
        return (Sum){.term_count = 1, .terms = {{value, 1, x.is_signed}}};
    return (Sum){.offset = (uint64_t)(x.is_signed ? (IrBits)ir_sign_extend(value->type, value->bits)
                                                  : value->bits)};
}

/* For a sum with too many terms. A pointer keeps its base if its offset fits as a single term. */
static Sum too_long(Addresses *addresses, Extended x, const Split *parts)
{
    if (x.value->op != IR_PTRADD)
        return whole(x);
    Sum sum = whole(parts->parts[1]);
    if (add_scaled(&sum, answer_for(addresses, parts->parts[0])->address, 1))
        return sum;
    return whole(x);
}

/* No object is that large, and those who ask may add and subtract offsets without overflow. */
static bool is_far(const Sum *sum)
{
    const uint64_t farthest = (uint64_t)1 << 60;
    return sum->base && sum->offset + farthest > 2 * farthest;
}

static void solve(Addresses *addresses, Extended x, const Split *parts)
{
    Sum sum = parts->count ? (Sum){0} : whole(x);
    for (unsigned i = 0; i < parts->count; i++)
        if (!add_scaled(&sum, answer_for(addresses, parts->parts[i])->address, parts->scales[i])) {
            sum = too_long(addresses, x, parts);
            break;
        }
    if (is_far(&sum))
        sum = whole(x);
    Address address = {intern_origin(addresses, &sum), (int64_t)sum.offset};
    *answer_for(addresses, x) = (Answer){address, true};
}

static Address sum_of(Addresses *addresses, Extended goal)
{
    if (!answer_for(addresses, goal)->known)
        VEC_PUSH(addresses->arena, &addresses->work, goal);
    while (addresses->work.count > 0) {
        uint32_t depth = addresses->work.count;
        Extended x = VEC_LAST(&addresses->work);
        Split parts = split(x);
        for (unsigned i = 0; i < parts.count; i++)
            if (!answer_for(addresses, parts.parts[i])->known)
                VEC_PUSH(addresses->arena, &addresses->work, parts.parts[i]);
        if (addresses->work.count == depth)
            solve(addresses, VEC_POP(&addresses->work), &parts);
    }
    return answer_for(addresses, goal)->address;
}

Address address_of(Addresses *addresses, IrValue *pointer)
{
    return sum_of(addresses, extended(pointer, true));
}

Address address_with(Addresses *addresses, Address address, const IrValue *old, IrValue *value)
{
    const AddressOrigin *origin = address.origin;
    Sum sum = {.base = origin->base, .offset = (uint64_t)address.offset};
    bool fits = origin->base != old || add_scaled(&sum, address_of(addresses, value), 1);
    for (uint32_t i = 0; fits && i < origin->term_count; i++) {
        AddressTerm term = origin->terms[i];
        fits = term.value == old
                   ? add_scaled(&sum, sum_of(addresses, extended(value, term.is_signed)),
                                (uint64_t)term.scale)
                   : add_term(&sum, term);
    }
    return (Address){fits && !is_far(&sum) ? intern_origin(addresses, &sum) : NULL,
                     (int64_t)sum.offset};
}

int address_compare(Address x, Address y)
{
    if (x.origin != y.origin)
        return x.origin->id < y.origin->id ? -1 : 1;
    return (x.offset > y.offset) - (x.offset < y.offset);
}

uint64_t address_access_size(const IrValue *access)
{
    if (access->op == IR_STORE || access->op == IR_STORE_IF)
        return ir_size(access->operands[1]->type);
    if (access->op != IR_MEMMOVE && access->op != IR_MEMSET)
        return ir_size(access->type);
    const IrValue *length = ir_resolve(access->operands[2]);
    return length->op == IR_CONST ? (uint64_t)length->bits : ADDRESS_ANY_SIZE;
}

/* Whether the result is one of the pointers among the operands, perhaps moved. */
static bool passes_pointer_on(const IrValue *value)
{
    return value->op == IR_PTRADD || value->op == IR_PHI || value->op == IR_SELECT;
}

static IrValue *find_object(Addresses *addresses, IrValue *base)
{
    IrValue *seen[MAX_MERGED_POINTERS] = {base}, *object = NULL;
    uint32_t count = 1;
    for (uint32_t next = 0; next < count; next++) {
        IrValue *pointer = seen[next];
        if (!passes_pointer_on(pointer)) {
            if (object)
                return NULL;
            object = pointer;
            continue;
        }
        for (uint32_t i = 0; i < pointer->operand_count; i++) {
            if (pointer->operands[i]->type != IR_PTR)
                continue;
            IrValue *source = address_of(addresses, pointer->operands[i]).origin->base;
            uint32_t at = 0;
            while (at < count && seen[at] != source)
                at++;
            if (at == MAX_MERGED_POINTERS)
                return NULL;
            if (at == count)
                seen[count++] = source;
        }
    }
    return object;
}

IrValue *address_object(Addresses *addresses, Address address)
{
    Origin *origin = (Origin *)address.origin;
    if (!origin->object_known)
        origin->object = find_object(addresses, origin->origin.base);
    origin->object_known = true;
    return origin->object;
}

/* Whether the operand is only used as an address, or compared. */
static bool keeps_operand(const IrValue *user, uint32_t index)
{
    if (user->op == IR_STORE || user->op == IR_STORE_IF)
        return index == 0;
    return passes_pointer_on(user) || user->op == IR_LOAD || user->op == IR_LOAD_IF ||
           user->op == IR_MEMMOVE || user->op == IR_MEMSET || user->op == IR_ICMP;
}

static void find_escapes(Addresses *addresses)
{
    Arena *arena = addresses->arena;
    addresses->escape_count = addresses->function->value_count;
    addresses->escapes = ARENA_ARRAY(arena, bool, addresses->escape_count);
    IrValues work = {0};
    IR_FOR_BLOCKS (block, addresses->function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (value->operands[i]->type == IR_PTR && !keeps_operand(value, i))
                    VEC_PUSH(arena, &work, value->operands[i]);
    while (work.count > 0) {
        IrValue *pointer = ir_resolve(VEC_POP(&work));
        if (pointer->type != IR_PTR || addresses->escapes[pointer->id])
            continue;
        addresses->escapes[pointer->id] = true;
        for (uint32_t i = 0; passes_pointer_on(pointer) && i < pointer->operand_count; i++)
            VEC_PUSH(arena, &work, pointer->operands[i]);
    }
}

static const IrParam *param_of(const Addresses *addresses, const IrValue *value)
{
    return value->op == IR_PARAM ? &addresses->function->signature.params.items[value->index]
                                 : NULL;
}

bool address_is_local(const Addresses *addresses, const IrValue *object)
{
    const IrParam *param = param_of(addresses, object);
    return object->op == IR_ALLOCA || (param && (param->noalias || param->shape));
}

bool address_is_private(Addresses *addresses, const IrValue *object)
{
    if (!object || !address_is_local(addresses, object))
        return false;
    if (!addresses->escapes)
        find_escapes(addresses);
    return object->id < addresses->escape_count && !addresses->escapes[object->id];
}

static uint64_t readable_size(const Addresses *addresses, const IrValue *base)
{
    const IrParam *param = param_of(addresses, base);
    if (param)
        return param->shape ? param->shape->size : param->dereferenceable;
    if (base->op == IR_GLOBAL)
        return base->global->size;
    return base->op == IR_ALLOCA ? base->slot.size : 0;
}

/* The most that a term adds, or UINT64_MAX if it may subtract. */
static IrBits term_limit(AddressTerm term)
{
    Range range = range_as(range_of(term.value), term.value->type, term.is_signed);
    if (term.scale < 0 || range.lo < 0)
        return UINT64_MAX;
    IrBits most = (IrBits)range.hi * (uint64_t)term.scale;
    return most < UINT64_MAX ? most : UINT64_MAX;
}

bool address_is_readable(Addresses *addresses, Address address, uint64_t size)
{
    IrBits end = (IrBits)(uint64_t)address.offset + size;
    for (uint32_t i = 0; i < address.origin->term_count; i++)
        end += term_limit(address.origin->terms[i]);
    return end <= readable_size(addresses, address.origin->base);
}

static int64_t scale_in(const AddressOrigin *origin, AddressTerm term)
{
    for (uint32_t i = 0; i < origin->term_count; i++)
        if (origin->terms[i].value == term.value && origin->terms[i].is_signed == term.is_signed)
            return origin->terms[i].scale;
    return 0;
}

bool address_differs_by_term(const AddressOrigin *from, const AddressOrigin *to, AddressTerm *step)
{
    unsigned differences = 0;
    for (uint32_t i = 0; from->base == to->base && i < to->term_count + from->term_count; i++) {
        AddressTerm term = i < to->term_count ? to->terms[i] : from->terms[i - to->term_count];
        if (i >= to->term_count && scale_in(to, term))
            continue;
        term.scale = (int64_t)((uint64_t)scale_in(to, term) - (uint64_t)scale_in(from, term));
        *step = term.scale ? term : *step;
        differences += term.scale != 0;
    }
    return differences == 1;
}
