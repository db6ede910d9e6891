#include "parallel/split.h"

#include "base/align.h"
#include "ir/clone.h"
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"

static Arena *scratch_of(const Split *s)
{
    return s->function->module->scratch;
}

static _Noreturn void fail(const Split *s, Loc loc, const char *reason)
{
    diag_fail(scratch_of(s)->diag, loc.file ? loc : s->function->loc, "'%s' is not mergeable: %s",
              s->function->name, reason);
}

static void find_loop(Split *s)
{
    bool changed = false;
    const Loops *loops = loop_edit_normalize(s->function, &changed);
    VEC_FOR (loop, &loops->all) {
        if (!(*loop)->parent && s->loop)
            fail(s, s->loop->latch->last->loc, "it has more than one loop");
        s->loop = (*loop)->parent ? s->loop : *loop;
    }
    if (!s->loop)
        fail(s, NO_LOC, "it has no loop whose length is given at run time");
    LoopExits exits = loop_exits(scratch_of(s), s->loop);
    VEC_FOR (exit, &exits)
        if (exit->from != s->loop->latch)
            fail(s, exit->from->last->loc, "the loop can end early");

    s->inductions = induction_analysis(scratch_of(s), s->loop);
    const IrValue *tested = s->inductions->counter.value;
    IR_FOR_PHIS (phi, s->loop->header)
        if (tested == phi || tested == ir_phi_value(phi, s->loop->latch))
            s->counted = phi;
    if (!s->counted || exits.count != 1 || s->inductions->assumptions.count)
        fail(s, s->loop->latch->last->loc, "the loop does not count up or down to a bound");
    s->exit = exits.items[0].to;
}

/* Each part runs what comes before the loop again, so only what follows it may have effects. */
static void check_effects(Split *s)
{
    IrBlocks work = {0};
    s->before_loop = ARENA_ARRAY(scratch_of(s), bool, s->function->block_count);
    VEC_PUSH(scratch_of(s), &work, s->loop->header);
    s->before_loop[s->loop->header->id] = true;
    while (work.count) {
        IrBlock *block = VEC_POP(&work);
        IR_FOR_VALUES (value, block)
            if (ir_traits(value) & IR_WRITES)
                fail(s, value->loc, "it writes memory or makes a call before the loop has ended");
        VEC_FOR (pred, &block->preds)
            if (!s->before_loop[(*pred)->id]) {
                s->before_loop[(*pred)->id] = true;
                VEC_PUSH(scratch_of(s), &work, *pred);
            }
    }
}

static Slot *add_slot(Split *s, IrValue *phi)
{
    uint64_t size = phi->type == IR_I1 ? 1 : ir_size(phi->type);
    Slot *slot = ARENA_NEW(scratch_of(s), Slot);
    *slot = (Slot){phi, ir_phi_value(phi, s->loop->preheader), ir_phi_value(phi, s->loop->latch),
                   .offset = (int64_t)align_up(s->size, size)};
    s->size = (uint64_t)slot->offset + size;
    VEC_PUSH(scratch_of(s), &s->slots, slot);
    return slot;
}

/* Becomes odd when `r` takes its payload. It is made of the counter, so that it too depends on
 * which iteration is the last to do so, and one search serves both. */
static const Slot *add_taken(Split *s, const Reduction *r)
{
    IrBuilder b = ir_builder_before(r->result);
    IrValue *phi = ir_phi(s->loop->header, IR_I32, r->phi->loc);
    IrValue *number = s->counted;
    if (number->type == IR_PTR)
        number = ir_cast(&b, IR_PTRTOINT, IR_I64, number);
    IrValue *odd = ir_binary_const(&b, IR_OR, ir_resize(&b, IR_I32, number, false), 1);
    bool when = r->result->operands[2] == r->phi;
    ir_phi_add(phi, ir_const(s->function, IR_I32, 0), s->loop->preheader);
    ir_phi_add(phi, ir_select(&b, r->result->operands[0], when ? odd : phi, when ? phi : odd),
               s->loop->latch);
    return add_slot(s, phi);
}

static bool describe(Split *s, const Recurrences *rs, const Reduction *r)
{
    Slot *slot = s->slots.items[r->index];
    const Reduction *best = r->search ? r->search->best : NULL;
    uint64_t own = recurrence_bit(r) | (best ? recurrence_bit(best) : 0);
    if (!(r->traits & PERMITS_MERGING) || recurrence_sources(rs, r->result) & ~own)
        return false;
    slot->reduction = r;
    slot->best = best ? s->slots.items[best->index] : NULL;
    slot->taken = r->traits & NEEDS_TAKEN ? add_taken(s, r) : NULL;
    return true;
}

static void find_slots(Split *s)
{
    Arena *scratch = scratch_of(s);
    Recurrences *rs = recurrence_find(scratch, s->inductions, ir_count_uses(scratch, s->function));
    if (rs->refusal.code)
        fail(s, rs->refusal.loc, refusal_reason(rs->refusal.code));
    if (!rs->all.count)
        fail(s, s->loop->latch->last->loc, "the loop reduces nothing");
    VEC_FOR (r, &rs->all)
        add_slot(s, r->phi);
    VEC_FOR (r, &rs->all) {
        if (r->serial)
            fail(s, r->result->loc, "floats must keep their order; allow more with --fp=reassoc");
        if (!describe(s, rs, r))
            fail(s, r->result->loc, "the results of two ranges cannot be combined for this value");
    }
    /* A partial result may overflow where the whole does not. */
    VEC_FOR (block, &s->loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (recurrence_sources(rs, value))
                value->flags &= ~(unsigned)IR_NSW;
}

static bool is_result(const Split *s, const IrValue *value)
{
    VEC_FOR (slot, &s->slots)
        if ((*slot)->update == value)
            return true;
    return false;
}

static void check_results(const Split *s)
{
    IR_FOR_BLOCKS (block, s->function)
        IR_FOR_VALUES (user, block)
            for (uint32_t i = 0; i < user->operand_count && !loop_contains(s->loop, block); i++) {
                const IrValue *value = user->operands[i];
                if (!loop_is_invariant(s->loop, value) && !is_result(s, value))
                    fail(s, value->loc, "a value other than a reduction is used after the loop");
            }
}

Split split_function(IrFunction *function)
{
    Split s = {.function = ir_copy_function(function)};
    opt_canonicalize(s.function, true);
    find_loop(&s);
    check_effects(&s);
    find_slots(&s);
    check_results(&s);
    s.size = align_up(s.size, sizeof(uint64_t));
    return s;
}
