/* Brings a reduction's accumulators together, so that as few vectors as possible are folded. */
#include "vectorize/lanes/fold.h"

Total total_of(const Field *field)
{
    return (Total){.kind = field->kind, .type = field->type};
}

Held total_held(IrBuilder *b, const Field *field, Total *total)
{
    /* Lanes that it shares with another field have not begun as +0. */
    if (field->from_zero && !total->from_zero && total->result)
        total_take(b, total, ir_const(b->function, total->result->type, 0));
    return (Held){{total->result, total->second}};
}

void total_add(Arena *arena, Total *total, const Term *term, IrValue *accumulator, unsigned period)
{
    total->from_zero |= term->from_zero;
    VEC_PUSH(arena, &total->partials, (Partial){*term, accumulator, period});
}

void total_take(IrBuilder *b, Total *total, IrValue *value)
{
    IrOp op = total->type == IR_I1 ? graph_logic(total->kind->op) : total->kind->lane_op;
    total->result = total->result ? ir_binary(b, op, value, total->result) : value;
}

static IrValue *times(IrBuilder *b, IrValue *x, IrBits scale)
{
    scale &= ir_ones(x->type);
    if (scale == 1 || ir_is_float(x->type))
        return x;
    if (scale && !(scale & (scale - 1)))
        return ir_binary_const(b, IR_SHL, x, (IrBits)__builtin_ctzll((uint64_t)scale));
    return ir_binary_const(b, IR_MUL, x, scale);
}

IrValue *total_scale(IrBuilder *b, const Total *total, const Term *term, IrValue *folded)
{
    if (ir_is_float(total->type))
        return folded;
    return times(b, ir_resize(b, total->type, folded, term->is_signed), term->scale);
}

static bool can_merge(const Total *total, const Partial *x, const Partial *y, bool same_lanes)
{
    const Term *one = &x->term, *other = &y->term;
    bool same_type = x->value->type == y->value->type;
    if (one->type != other->type || one->kind != other->kind || !ir_is_vector(x->value->type) ||
        !ir_is_vector(y->value->type) || (!same_type && (same_lanes || one->type == IR_I1)))
        return false;
    if (one->kind->traits & KIND_ROUNDS)
        return x->period == y->period;
    if (one->type >= total->type)
        return true;
    /* A narrow sum has room for its own term only. */
    if (one->kind->op == IR_ADD)
        return one->x == other->x && one->y == other->y && one->guard == other->guard &&
               one->op == other->op && one->scale == other->scale;
    return one->is_signed == other->is_signed;
}

/* The factor that `scale` is of `unit`, if that is a power of two or the negative of one. */
static IrSigned ratio(IrType type, IrBits scale, IrBits unit)
{
    for (unsigned shift = 0; shift < ir_bits(type); shift++)
        for (IrSigned sign = 1; sign >= -1; sign -= 2)
            if (!((unit * (IrBits)(sign * ((IrSigned)1 << shift)) - scale) & ir_ones(type)))
                return sign * ((IrSigned)1 << shift);
    return 0;
}

static void merge_into(IrBuilder *b, Partial *into, Partial from)
{
    IrOp op = into->term.kind->lane_op;
    while (ir_lanes(into->value->type) > ir_lanes(from.value->type))
        into->value = fold_halves(b, op, into->value);
    while (ir_lanes(from.value->type) > ir_lanes(into->value->type))
        from.value = fold_halves(b, op, from.value);
    IrSigned factor = op == IR_ADD ? ratio(from.term.type, from.term.scale, into->term.scale) : 1;
    if (!factor) {
        into->value = times(b, into->value, into->term.scale);
        into->term.scale = 1;
        factor = ir_sign_extend(from.term.type, from.term.scale);
    }
    from.value = times(b, from.value, (IrBits)(factor < 0 ? -factor : factor));
    into->value = ir_binary(b, factor < 0 ? IR_SUB : op, into->value, from.value);
}

void total_merge(IrBuilder *b, Total *total, bool same_lanes)
{
    Partial *partials = total->partials.items;
    /* The widest first, so that each halving is done once. */
    for (uint32_t i = 1; i < total->partials.count; i++)
        for (uint32_t at = i;
             at > 0 && ir_lanes(partials[at - 1].value->type) < ir_lanes(partials[at].value->type);
             at--) {
            Partial wider = partials[at];
            partials[at] = partials[at - 1];
            partials[at - 1] = wider;
        }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < total->partials.count; i++) {
        uint32_t at = 0;
        while (at < kept && !can_merge(total, &partials[at], &partials[i], same_lanes))
            at++;
        if (at < kept)
            merge_into(b, &partials[at], partials[i]);
        else
            partials[kept++] = partials[i];
    }
    total->partials.count = kept;
}

/* Folds `first`, with every later partial that has its operation and elements. */
static void fold_alike(IrBuilder *b, const Plan *plan, Partial **first, Partial **end)
{
    Partial *alike[MAX_LANES];
    IrValue *vectors[MAX_LANES];
    IrOp op = (*first)->term.kind->lane_op;
    IrType type = (*first)->value->type;
    unsigned count = 0;
    for (Partial **it = first; it < end && count < MAX_LANES; it++)
        if ((*it)->term.kind->lane_op == op && (*it)->value->type == type) {
            vectors[count] = (*it)->value;
            alike[count++] = *it;
        }
    fold_together(b, plan, op, vectors, count);
    for (unsigned i = 0; i < count; i++)
        alike[i]->value = vectors[i];
}

void totals_fold(IrBuilder *b, const Plan *plan, Total *totals, unsigned count)
{
    VEC(Partial *) all = {0};
    Loc loc = b->loc;
    b->loc = NO_LOC;
    for (Total *total = totals; total < totals + count; total++) {
        total_merge(b, total, false);
        VEC_FOR (partial, &total->partials)
            VEC_PUSH(b->function->module->scratch, &all, partial);
    }
    VEC_FOR (partial, &all)
        if (ir_is_vector((*partial)->value->type))
            fold_alike(b, plan, partial, all.items + all.count);
    for (Total *total = totals; total < totals + count; total++)
        VEC_FOR (partial, &total->partials)
            total_take(b, total, total_scale(b, total, &partial->term, partial->value));
    b->loc = loc;
}
