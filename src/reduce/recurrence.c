/* Matchers see to it that no leaf is computed from its own phi. Whoever widens the leaves refuses
 * any that uses another accumulator. */
#include "reduce/descriptor.h"

const Reduction *recurrence_of(const Recurrences *recurrences, const IrValue *phi)
{
    VEC_FOR (r, &recurrences->all)
        if (r->phi == phi)
            return r;
    return NULL;
}

uint64_t recurrence_sources(const Recurrences *recurrences, const IrValue *value)
{
    return (uintptr_t)map_get(&recurrences->sources, &value->id, sizeof value->id) &
           ~recurrences->previous;
}

const Leaf *recurrence_growth(const Recurrences *recurrences, const Reduction *r)
{
    bool grows = r->details->descriptor == &fold_descriptor && r->details->kind->op == IR_FADD &&
                 r->leaves.count == 1 &&
                 loop_is_invariant(recurrences->inductions->loop, r->leaves.items[0].value);
    return grows ? r->leaves.items : NULL;
}

/* Twice, for what an inner loop carries round. */
static void trace_sources(Recurrences *rs)
{
    const Loop *loop = rs->inductions->loop;
    for (unsigned round = 0; round <= loop->children.count; round++)
        VEC_FOR (block, &loop->blocks)
            IR_FOR_VALUES (value, *block) {
                bool carried = value->op == IR_PHI && *block == loop->header;
                const Reduction *own = carried ? recurrence_of(rs, value) : NULL;
                uint64_t sources = own ? recurrence_bit(own) : 0;
                for (uint32_t i = 0; !carried && i < value->operand_count; i++)
                    sources |= recurrence_sources(rs, value->operands[i]);
                if (sources)
                    *map_slot(rs->arena, &rs->sources, &value->id, sizeof value->id) =
                        (void *)(uintptr_t)sources;
            }
}

/* Each round takes those whose update is made of what earlier rounds took. */
static void find_previous_values(Recurrences *rs)
{
    for (uint64_t before = UINT64_MAX; rs->previous != before;) {
        before = rs->previous;
        VEC_FOR (r, &rs->all)
            if (!recurrence_sources(rs, r->result))
                rs->previous |= recurrence_bit(r);
    }
}

/* Several float choices in a row, as in a loop unrolled by hand. */
static bool match_float_choices(Recurrences *rs, Reduction *r)
{
    Reduction tree = reduction_new(rs->arena, r->result, NULL);
    if (!r->result->block || !selects_match_extreme(rs->arena, &tree) || tree.start != r->phi)
        return false;
    VEC_FOR (leaf, &tree.leaves)
        if (recurrence_sources(rs, leaf->value) & recurrence_bit(r))
            return false;
    r->leaves = tree.leaves;
    r->details->descriptor = tree.details->descriptor;
    r->details->kind = tree.details->kind;
    r->details->choice = tree.details->choice;
    return true;
}

static void classify(Recurrences *rs)
{
    find_previous_values(rs);
    VEC_FOR (r, &rs->all)
        if (!recurrence_is_previous(rs, r) && !selection_match_best(rs, r) &&
            !reduction_match_chain(rs->arena, rs, r) && !match_float_choices(rs, r))
            fold_match(rs, r);
    VEC_FOR (r, &rs->all)
        if (r->key)
            selection_drop_else(rs, r, &r->guards);
    VEC_FOR (r, &rs->all) {
        if (recurrence_is_previous(rs, r))
            continue;
        cursor_match(rs, r);
        coupled_match_errors(rs, r);
        coupled_match_inner_sums(rs, r);
        if (!selection_match(rs, r) && !r->details->descriptor) {
            rs->unknown |= recurrence_bit(r);
            refuse(&rs->refusal, REFUSAL_UNKNOWN_RECURRENCE, r->result->loc);
        }
    }
    if (!rs->inductions->loop->children.count)
        scan_match(rs);
}

static bool has_stores(const Loop *loop)
{
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (ir_traits(value) & IR_WRITES)
                return true;
    return false;
}

Recurrences *recurrence_find(Arena *arena, Inductions *inductions, const uint32_t *uses)
{
    Recurrences *rs = ARENA_NEW(arena, Recurrences);
    *rs = (Recurrences){.arena = arena, .inductions = inductions, .uses = uses};
    const Loop *loop = inductions->loop;
    bool stores = has_stores(loop);
    IR_FOR_PHIS (phi, loop->header) {
        Step step;
        if (induction_known(inductions, phi, &step))
            continue;
        if (rs->all.count == MAX_RECURRENCES) {
            refuse(&rs->refusal, REFUSAL_TOO_DEEP, phi->loc);
            break;
        }
        Reduction r = reduction_new(arena, ir_phi_value(phi, loop->latch),
                                    ir_phi_value(phi, loop->preheader));
        r.phi = phi;
        r.index = rs->all.count;
        r.details->must_not_redo = stores;
        r.details->cannot_search = loop->children.count > 0;
        VEC_PUSH(arena, &rs->all, r);
    }
    trace_sources(rs);
    classify(rs);
    VEC_FOR (r, &rs->all) {
        reduction_describe(arena, r, &(unsigned){rs->fields.count});
        FOR_FIELDS (field, r)
            VEC_PUSH(arena, &rs->fields, field);
    }
    return rs;
}
