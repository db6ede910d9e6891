#include "vectorize/loop/keyed.h"

#include "opt/edit.h"
#include "vectorize/lanes/survey.h"
#include "vectorize/lanes/table.h"

#include <stdlib.h>

enum { LONGEST_ROW = 1 << 20, COMPARED_VALUES = 64 };

/* A key is often looked up, as a class is for each character. */
static Range range_of_part(const Nest *nest, const IrValue *value)
{
    bool extends = value->op == IR_SEXT || value->op == IR_ZEXT;
    const IrValue *load = extends ? value->operands[0] : value;
    Table table = is_load(load) ? table_of_load(nest->addresses, load) : (Table){0};
    if (!table.entries || !table.is_whole || !is_constant_array(table.base))
        return range_of(value);
    Range all = table_range(&table, load->type);
    return extends ? range_apply(value->op, value->type, load->type, all, all) : all;
}

static Range range_of_key(const Nest *nest, const Keyed *place)
{
    Range all = {0, 0}, whole = range_whole(64, true);
    for (const AddressTerm *part = place->parts; part < place->parts + place->part_count; part++) {
        Range own = range_as(range_of_part(nest, part->value), part->value->type,
                             part->is_signed || part->value->type == IR_I64);
        all.lo += part->scale * (part->scale > 0 ? own.lo : own.hi);
        all.hi += part->scale * (part->scale > 0 ? own.hi : own.lo);
    }
    return all.lo < whole.lo || all.hi > whole.hi ? whole : all;
}

bool keyed_find(const Nest *nest, const Access *access, Keyed *place)
{
    const AddressOrigin *origin = access->address.origin;
    *place = (Keyed){.origin = origin, .loop = nest_root(nest)->loop};
    for (const AddressTerm *term = origin->terms; term && term < origin->terms + origin->term_count;
         term++) {
        if (loop_is_invariant(place->loop, term->value))
            continue;
        if (place->part_count == MOST_KEY_PARTS || term->scale > LONGEST_ROW ||
            term->scale < -LONGEST_ROW)
            return false;
        place->parts[place->part_count++] = *term;
        place->unit = (int64_t)ir_common_divisor(place->unit, term->scale);
    }
    if (!place->unit || !loop_is_invariant(place->loop, origin->base) ||
        access->address.offset > LONGEST_ROW || access->address.offset < -LONGEST_ROW)
        return false;
    for (unsigned i = 0; i < place->part_count; i++)
        place->parts[i].scale /= place->unit;
    place->keys = range_of_key(nest, place);
    return true;
}

bool keyed_find_sum(const Nest *nest, const uint32_t *uses, const Access *store, KeyedSum *sum)
{
    const IrValue *add = store->instruction->operands[1];
    if (add->op != IR_ADD || ir_bits(add->type) > 64 || uses[add->id] != 1 ||
        nest_steps(nest, store->level, store->pointer) || !keyed_find(nest, store, &sum->place) ||
        sum->place.keys.hi - sum->place.keys.lo >= LONGEST_ROW)
        return false;
    sum->store = store;
    sum->entries = (int64_t)(sum->place.keys.hi - sum->place.keys.lo + 1);
    for (unsigned side = 0; side < 2; side++) {
        const IrValue *old = add->operands[side];
        sum->load = nest_access(nest, old);
        sum->term = add->operands[!side];
        if (sum->load && !address_compare(sum->load->address, store->address) &&
            edit_access_guard(old) == edit_access_guard(store->instruction) && uses[old->id] == 1)
            return true;
    }
    return false;
}

/* A key is loaded again after each store that might have changed it. */
static bool same_value(const Loop *loop, const IrValue *x, const IrValue *y, unsigned *budget)
{
    if (x == y)
        return true;
    bool may = *budget && !loop_is_invariant(loop, x) && !loop_is_invariant(loop, y) &&
               x->op == y->op && x->type == y->type && x->predicate == y->predicate &&
               (is_load(x) || x->op == IR_PTRADD || ir_ops[x->op].form != IR_FORM_OWN);
    *budget -= may;
    for (uint32_t i = 0; may && i < x->operand_count; i++)
        may = same_value(loop, x->operands[i], y->operands[i], budget);
    return may;
}

bool keyed_same_key(const Keyed *x, const Keyed *y)
{
    bool same = x->part_count == y->part_count;
    for (unsigned i = 0; same && i < x->part_count; i++)
        same =
            x->parts[i].scale == y->parts[i].scale &&
            x->parts[i].is_signed == y->parts[i].is_signed &&
            same_value(x->loop, x->parts[i].value, y->parts[i].value, &(unsigned){COMPARED_VALUES});
    return same;
}

bool keyed_same_table(const Keyed *x, const Keyed *y)
{
    bool same = x->origin->base == y->origin->base && x->unit == y->unit &&
                x->origin->term_count == y->origin->term_count && keyed_same_key(x, y);
    for (uint32_t i = 0; same && i < x->origin->term_count; i++) {
        AddressTerm one = x->origin->terms[i], other = y->origin->terms[i];
        same = loop_is_invariant(x->loop, one.value)
                   ? one.value == other.value && one.scale == other.scale &&
                         one.is_signed == other.is_signed
                   : !loop_is_invariant(x->loop, other.value);
    }
    return same;
}

static IrValue *scaled(IrBuilder *b, IrValue *value, AddressTerm term)
{
    value = ir_resize(b, IR_I64, value, term.is_signed);
    return term.scale == 1 ? value : ir_binary_const(b, IR_MUL, value, (IrBits)term.scale);
}

IrValue *keyed_key(Frame *frame, const Keyed *place)
{
    IrValue *key = NULL;
    for (const AddressTerm *part = place->parts; part < place->parts + place->part_count; part++) {
        IrValue *own = scaled(frame->b, frame_value(frame, part->value), *part);
        key = key ? ir_binary(frame->b, IR_ADD, key, own) : own;
    }
    return key;
}

IrValue *keyed_address(IrBuilder *b, const Keyed *place, IrValue *key, int64_t offset)
{
    IrValue *pointer = place->origin->base;
    for (uint32_t i = 0; i < place->origin->term_count; i++) {
        AddressTerm term = place->origin->terms[i];
        if (loop_is_invariant(place->loop, term.value))
            pointer = ir_binary(b, IR_PTRADD, pointer, scaled(b, term.value, term));
    }
    pointer = ir_binary(b, IR_PTRADD, pointer, scaled(b, key, (AddressTerm){.scale = place->unit}));
    return ir_offset(b, pointer, offset);
}
