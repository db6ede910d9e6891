/* Two kinds of load lose their guards.
 *
 * In `if (c) s += t->column[i]` the pointer is loaded from one place, which is there from the first
 * time that c holds. Only when that load is plain do the accesses through it have a step.
 *
 * In `if (p[i].m > 0) s += p[i].x` the field lies between two that are loaded in any case, less
 * than a page apart, unless this is the first or the last iteration. */
#include "vectorize/transform/unguard.h"

#include "opt/edit.h"

#include <stdlib.h>

enum { MOST_LOADS = 16, MOST_ACCESSES = 256, LONGEST_RECORD = 256 };

/* Whether `part` of the access's address is a fixed load that is done whenever the access is. */
static bool is_fixed_for(const Unguarded *u, const IrValue *part, const IrValue *access)
{
    VEC_FOR (own, &u->loads)
        if (own->load == part)
            return own->is_fixed &&
                   edit_implies(edit_access_guard(access), edit_access_guard(part));
    return false;
}

static bool is_ever_written(const Transform *t, const IrValue *load)
{
    VEC_FOR (access, &t->nest->accesses)
        if (access->writes && dependence_may_ever_write(t->nest->addresses, access->instruction,
                                                        nest_access(t->nest, load)->address))
            return true;
    return false;
}

static bool has_one_address(const Unguarded *u, const Access *load)
{
    for (uint32_t i = 0; i <= load->address.origin->term_count; i++) {
        const IrValue *part = address_part(load->address.origin, i);
        if (!loop_is_invariant(u->t->loop, part) &&
            (!is_fixed_for(u, part, load->instruction) || is_ever_written(u->t, part)))
            return false;
    }
    return true;
}

/* Whether another access's address needs the load. Any other such load is cheap under a mask. */
static bool leads_on(const Transform *t, const IrValue *load)
{
    VEC_FOR (access, &t->nest->accesses)
        for (uint32_t i = 0; i <= access->address.origin->term_count; i++)
            if (address_part(access->address.origin, i) == load)
                return true;
    return false;
}

/* Whether the load lies between the plain accesses of this iteration and of one beside it. */
static bool lies_between(Unguarded *u, const Access *load)
{
    const Transform *t = u->t;
    Step step;
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    VEC_FOR (other, &t->nest->accesses) {
        IrSigned distance = (IrSigned)other->address.offset - load->address.offset;
        if (edit_access_guard(other->instruction) ||
            other->address.origin != load->address.origin || distance > LONGEST_RECORD ||
            distance < -LONGEST_RECORD)
            continue;
        lowest = distance < lowest ? (int64_t)distance : lowest;
        highest = distance + other->bytes > highest ? (int64_t)distance + other->bytes : highest;
    }
    if (t->root->may_break || lowest > highest ||
        !induction_step_as_is(t->root->inductions, load->pointer, &step) || step.factor ||
        step.scale > LONGEST_RECORD || step.scale < -LONGEST_RECORD ||
        llabs(step.scale) <= load->bytes || lowest > llabs(step.scale) ||
        highest + llabs(step.scale) < load->bytes)
        return false;
    *(step.scale > 0 ? &u->skips_first : &u->skips_last) |= lowest > 0;
    *(step.scale > 0 ? &u->skips_last : &u->skips_first) |= highest < load->bytes;
    return true;
}

Unguarded unguard_find(const Transform *t)
{
    Unguarded u = {.t = t};
    if (t->nest->accesses.count > MOST_ACCESSES)
        return u;
    VEC_FOR (access, &t->nest->accesses) {
        IrValue *load = access->instruction;
        if (load->op != IR_LOAD_IF || u.loads.count == MOST_LOADS)
            continue;
        bool is_fixed = has_one_address(&u, access);
        if (is_fixed ? leads_on(t, load) : lies_between(&u, access))
            VEC_PUSH(t->survey->arena, &u.loads, (Unguard){load, is_fixed});
    }
    return u;
}

void unguard_start(const Unguarded *u, IrBuilder *b, IrValue **flags)
{
    for (uint32_t i = 0; i < u->loads.count; i++)
        flags[i] = ir_const(b->function, IR_I1, !u->loads.items[i].is_fixed);
}

void unguard_watch(const Unguarded *u, const Loop *loop, IrValue *const *before, IrValue **after)
{
    IrBuilder b = ir_builder_before(loop->latch->last);
    for (uint32_t i = 0; i < u->loads.count; i++) {
        if (!u->loads.items[i].is_fixed)
            continue;
        IrValue *flag = ir_phi(loop->header, IR_I1, b.loc);
        after[i] = ir_binary(&b, IR_OR, flag, edit_access_guard(u->loads.items[i].load));
        ir_phi_add(flag, before[i], loop->preheader);
        ir_phi_add(flag, after[i], loop->latch);
    }
}

IrValue *unguard_length(const Unguarded *u, IrBuilder *b, IrValue *done, IrValue *left,
                        IrValue *const *flags)
{
    IrValue *none = flow_number(b, 0), *length = flow_add(b, left, -u->skips_last);
    if (u->skips_first)
        length = ir_select(b, ir_compare(b, IR_EQ, done, none), none, length);
    for (uint32_t i = 0; i < u->loads.count; i++)
        length = ir_select(b, flags[i], length, none);
    return length;
}

/* The address of the access in the copy, from the plain loads in `plain` where it may be. */
static IrValue *plain_address(const Unguarded *u, const IrClone *copy, const IrClone *plain,
                              const Access *access)
{
    IrBuilder b = ir_builder_before(ir_cloned(copy, access->instruction));
    Address address = access->address;
    AddressOrigin origin = *address.origin;
    AddressTerm *terms = ARENA_ARRAY(u->t->survey->arena, AddressTerm, origin.term_count);
    bool changed = false;
    for (uint32_t i = 0; i <= origin.term_count; i++) {
        IrValue *part = address_part(address.origin, i);
        bool is_plain = is_fixed_for(u, part, access->instruction);
        if (i < origin.term_count)
            terms[i] = origin.terms[i];
        *(i < origin.term_count ? &terms[i].value : &origin.base) =
            ir_cloned(is_plain ? plain : copy, part);
        changed |= is_plain;
    }
    origin.terms = terms;
    return changed ? edit_emit_address(&b, (Address){&origin, address.offset})
                   : b.before->operands[0];
}

void unguard_apply(const Unguarded *u, const IrClone *copy)
{
    IrClone plain = {.from = copy->from, .to = copy->to};
    const Unguard *next = u->loads.items, *end = next ? next + u->loads.count : NULL;
    VEC_FOR (access, &u->t->nest->accesses) {
        IrValue *own = ir_cloned(copy, access->instruction);
        own->operands[0] = plain_address(u, copy, &plain, access);
        if (next == end || next->load != access->instruction)
            continue;
        IrBuilder b = ir_builder_before(own);
        IrValue *load = ir_load(&b, own->type, own->operands[0]);
        ir_clone_set(&plain, next++->load, load);
        ir_replace(own,
                   ir_select(&b, edit_access_guard(own), load, ir_const(b.function, own->type, 0)));
    }
}
