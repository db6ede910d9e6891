/* Splits each stack slot whose every access is at a known offset into scalar variables.
 *
 * Copies and fills become loads and stores first. Accesses that overlap then share a variable: an
 * integer that covers them all, in little-endian order, unless they cover the very same bytes. */
#include "analysis/address.h"
#include "opt/edit.h"
#include "opt/opt.h"
#include "opt/variables.h"

#include <stdlib.h>

/* A copy is worth expanding up to this many bytes, and more for each scalar access to the slot. */
enum { SHORT_COPY = 128, COPY_PER_ACCESS = 16, WIDEST_INTEGER = 16, WIDEST_CHUNK = 8 };

typedef struct {
    IrValue *instruction;
    uint64_t start, end;
    IrType type;
} Access;

typedef struct {
    IrValue *alloca;
    VEC(Access) accesses;
    IrValues copies; /* MEMMOVE and MEMSET */
    bool stays;      /* in memory */
} Slot;

typedef struct {
    IrFunction *function;
    Arena *scratch;
    Addresses *addresses;
    Slot **slots; /* by the id of the alloca */
    VEC(Slot *) all, to_expand;
    Map types_at; /* from a slot and an offset to the widest type accessed there */
    IrValues variables;
} Promoter;

static Slot *slot_at(const Promoter *p, Address address)
{
    const IrValue *base = address.origin->base;
    return base->op == IR_ALLOCA ? p->slots[base->id] : NULL;
}

static IrType type_at(const Promoter *p, Address address, uint64_t offset)
{
    uint64_t key[] = {address.origin->id, (uint64_t)address.offset + offset};
    return (IrType)(uintptr_t)map_get(&p->types_at, key, sizeof key);
}

static void note_access(Promoter *p, IrValue *instruction, Address address)
{
    Slot *slot = slot_at(p, address);
    if (!slot || slot->stays)
        return;
    IrType type = edit_accessed_type(instruction);
    uint64_t start = (uint64_t)address.offset, key[] = {address.origin->id, start};
    VEC_PUSH(p->scratch, &slot->accesses,
             (Access){instruction, start, start + ir_size(type), type});
    void **widest = map_slot(p->scratch, &p->types_at, key, sizeof key);
    if (!*widest || ir_size(type) >= ir_size((IrType)(uintptr_t)*widest))
        *widest = (void *)(uintptr_t)type;
    if (slot->accesses.count == 1)
        VEC_PUSH(p->scratch, &p->to_expand, slot);
}

static bool is_plain_access(const IrValue *user, uint32_t index, const Slot *slot, Address address)
{
    bool accesses = user->op == IR_LOAD || user->op == IR_MEMMOVE || user->op == IR_MEMSET ||
                    (user->op == IR_STORE && index == 0);
    if (!accesses || user->flags & IR_VOLATILE || address.origin->term_count > 0)
        return false;
    IrBits end = (IrBits)(uint64_t)address.offset + address_access_size(user);
    return end <= slot->alloca->slot.size;
}

static void note_use(Promoter *p, IrValue *user, uint32_t index)
{
    Address address = address_of(p->addresses, user->operands[index]);
    Slot *slot = slot_at(p, address);
    if (!slot)
        return;
    if (user->op == IR_PTRADD)
        slot->stays |= slot_at(p, address_of(p->addresses, user)) != slot;
    else if (!is_plain_access(user, index, slot, address))
        slot->stays = true;
    else if (user->op == IR_LOAD || user->op == IR_STORE)
        note_access(p, user, address);
    else
        VEC_PUSH(p->scratch, &slot->copies, user);
}

/* The next piece of a copy: what is accessed there at either end, or an integer that stops short of
 * the next such place. */
static IrType chunk_type(const Promoter *p, const Address ends[2], uint64_t at, uint64_t left,
                         unsigned align)
{
    for (unsigned i = 0; i < 2; i++) {
        IrType type = type_at(p, ends[i], at);
        if (type != IR_VOID && ir_size(type) <= left)
            return type == IR_LONG_DOUBLE ? IR_I128 : type; /* a copy keeps its padding too */
    }
    unsigned size = 1;
    while (size < left && size < align && size < WIDEST_CHUNK && !type_at(p, ends[0], at + size) &&
           !type_at(p, ends[1], at + size))
        size++;
    while (size & (size - 1))
        size--;
    return ir_int_type(8 * size);
}

static IrValue *repeat_byte(IrBuilder *b, IrType type, IrValue *byte)
{
    IrType integer = ir_int_type(ir_bits(type));
    IrValue *wide = ir_resize(b, integer, byte, false);
    IrValue *bits = ir_binary_const(b, IR_MUL, wide, ir_ones(integer) / UINT8_MAX);
    return ir_splat(b, edit_reinterpret(b, ir_element(type), bits), ir_lanes(type));
}

/* Everything is read before anything is written, since the two ends may overlap. */
static void expand_copy(Promoter *p, IrValue *copy, unsigned align)
{
    IrBuilder b = ir_builder_before(copy);
    IrValue *to = copy->operands[0], *from = copy->operands[1];
    bool fills = copy->op == IR_MEMSET;
    Address ends[] = {address_of(p->addresses, to), address_of(p->addresses, fills ? to : from)};
    IrValues chunks = {0};
    for (uint64_t at = 0, size = address_access_size(copy); at < size;) {
        IrType type = chunk_type(p, ends, at, size - at, align);
        IrValue *chunk = fills ? repeat_byte(&b, type, from)
                               : ir_load(&b, type, ir_offset(&b, from, (int64_t)at));
        if (!fills)
            note_access(p, chunk, address_of(p->addresses, chunk->operands[0]));
        VEC_PUSH(p->scratch, &chunks, chunk);
        at += ir_size(type);
    }
    int64_t at = 0;
    VEC_FOR (chunk, &chunks) {
        IrValue *pointer = ir_offset(&b, to, at);
        note_access(p, ir_store(&b, pointer, *chunk), address_of(p->addresses, pointer));
        at += ir_size((*chunk)->type);
    }
    ir_remove(copy);
}

static bool expand_copies(Promoter *p, Slot *slot)
{
    uint64_t limit = SHORT_COPY + (uint64_t)COPY_PER_ACCESS * slot->accesses.count;
    VEC_FOR (copy, &slot->copies)
        slot->stays |= (*copy)->block && address_access_size(*copy) > limit;
    bool changed = false;
    while (!slot->stays && slot->copies.count > 0) {
        IrValue *copy = VEC_POP(&slot->copies);
        if (copy->block)
            expand_copy(p, copy, slot->alloca->slot.align);
        changed = true;
    }
    return changed;
}

/* Slots with scalar accesses go first, and hand their types on to those they are copied to. */
static bool expand_all_copies(Promoter *p)
{
    bool changed = false;
    VEC_FOR (slot, &p->all) {
        while (p->to_expand.count > 0)
            changed |= expand_copies(p, VEC_POP(&p->to_expand));
        changed |= expand_copies(p, *slot);
    }
    return changed;
}

static int by_start(const void *left, const void *right)
{
    const Access *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->instruction->id < b->instruction->id ? -1 : 1;
}

/* A run of overlapping accesses. `type` is IR_VOID if no variable can hold them. */
typedef struct {
    const Access *first, *after;
    uint64_t end;
    IrType type;
} Piece;

static Piece piece_from(const Slot *slot, const Access *first)
{
    Piece piece = {first, first, first->end, first->type};
    const Access *limit = slot->accesses.items + slot->accesses.count;
    bool uniform = true;
    for (; piece.after < limit && piece.after->start < piece.end; piece.after++) {
        uniform &= piece.after->start == first->start && piece.after->end == first->end &&
                   (piece.after->type == IR_LONG_DOUBLE) == (first->type == IR_LONG_DOUBLE);
        if (piece.after->end > piece.end)
            piece.end = piece.after->end;
    }
    uint64_t size = piece.end - first->start;
    if (!uniform)
        piece.type = size <= WIDEST_INTEGER ? ir_int_type(8 * (unsigned)size) : IR_VOID;
    return piece;
}

static IrValue *read_part(IrBuilder *b, IrValue *whole, IrType type, unsigned shift)
{
    if (ir_size(type) < ir_size(whole->type))
        whole = ir_resize(b, ir_int_type(8 * ir_size(type)),
                          ir_binary_const(b, IR_LSHR, whole, shift), false);
    return edit_reinterpret(b, type, whole);
}

static IrValue *write_part(IrBuilder *b, IrValue *variable, IrType type, IrValue *part,
                           unsigned shift)
{
    if (ir_size(part->type) == ir_size(type))
        return edit_reinterpret(b, type, part);
    IrType integer = ir_int_type(8 * ir_size(part->type));
    IrValue *bits = ir_resize(b, type, edit_reinterpret(b, integer, part), false);
    IrValue *rest =
        ir_binary_const(b, IR_AND, ir_load(b, type, variable), ~(ir_ones(integer) << shift));
    return ir_binary(b, IR_OR, rest, ir_binary_const(b, IR_SHL, bits, shift));
}

static void make_variable(Promoter *p, const Slot *slot, Piece piece)
{
    IrBuilder b = ir_builder_before(slot->alloca);
    IrValue *variable = ir_alloca(&b, ir_size(piece.type), 1);
    VEC_PUSH(p->scratch, &p->variables, variable);
    for (const Access *access = piece.first; access < piece.after; access++) {
        IrValue *old = access->instruction;
        unsigned shift = 8 * (unsigned)(access->start - piece.first->start);
        b = ir_builder_before(old);
        if (old->op == IR_STORE)
            old->operands[1] = write_part(&b, variable, piece.type, old->operands[1], shift);
        else if (old->type != piece.type)
            ir_replace(old, read_part(&b, ir_load(&b, piece.type, variable), old->type, shift));
        old->operands[0] = variable;
    }
}

/* What is left of the slot is dead code. */
static void split_slot(Promoter *p, Slot *slot)
{
    if (slot->stays || slot->accesses.count == 0)
        return;
    qsort(slot->accesses.items, slot->accesses.count, sizeof(Access), by_start);
    const Access *limit = slot->accesses.items + slot->accesses.count;
    for (const Access *next = slot->accesses.items; next < limit;) {
        Piece piece = piece_from(slot, next);
        if (piece.type != IR_VOID)
            make_variable(p, slot, piece);
        next = piece.after;
    }
}

bool opt_promote(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    Promoter p = {.function = function, .scratch = scratch};
    IR_FOR_VALUES (value, function->first)
        if (value->op == IR_ALLOCA)
            VEC_PUSH(scratch, &p.all, arena_copy(scratch, &(Slot){.alloca = value}, sizeof(Slot)));
    if (p.all.count == 0)
        return false;
    p.addresses = address_analysis(scratch, function);
    p.slots = ARENA_ARRAY(scratch, Slot *, function->value_count);
    VEC_FOR (slot, &p.all)
        p.slots[(*slot)->alloca->id] = *slot;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (user, block)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (user->operands[i]->type == IR_PTR)
                    note_use(&p, user, i);

    bool expanded = expand_all_copies(&p);
    VEC_FOR (slot, &p.all)
        split_slot(&p, *slot);
    variables_to_ssa(function, p.variables);
    return expanded || p.variables.count > 0;
}
