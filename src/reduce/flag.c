/* A value that is only ever 0 or 1, whatever its update f: a state with hysteresis, being within
 * quotes, the carry of a long addition. On one bit every function is linear:
 *
 *     f(s) = (f(0) ^ f(1)) & s ^ f(0) */
#include "reduce/descriptor.h"

#include "analysis/range.h"

enum { MOST_STEPS = 100 };

typedef struct {
    const Recurrences *loop;
    const Reduction *r;
    unsigned steps;
} Reader;

/* The range of `value` if the phi is 0 or 1. False unless lanes can compute it for either. */
static bool find_range(Reader *reader, const IrValue *value, Range *range)
{
    IrForm form = ir_ops[value->op].form;
    bool uses_self = recurrence_sources(reader->loop, value) & recurrence_bit(reader->r);
    *range = value == reader->r->phi ? (Range){0, 1} : range_of(value);
    if (value == reader->r->phi || !uses_self)
        return true;
    bool is_lanewise = form == IR_FORM_INT || form == IR_FORM_COMPARE || form == IR_FORM_SELECT ||
                       form == IR_FORM_CAST;
    if (!is_lanewise || ++reader->steps > MOST_STEPS || ir_traits(value) & IR_TRAPS ||
        value->type == IR_PTR || ir_bits(value->type) > 64 || value->op == IR_BITCAST)
        return false;
    Range in[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!find_range(reader, value->operands[i], &in[i]))
            return false;
    unsigned first = form == IR_FORM_SELECT;
    if (form != IR_FORM_COMPARE && ir_is_int(value->type))
        *range = range_apply(value->op, value->type, value->operands[first]->type, in[first],
                             in[value->operand_count - 1]);
    return true;
}

bool flag_read(const Recurrences *loop, Reduction *r, ScanForm *scan)
{
    IrFunction *function = r->phi->block->function;
    IrType type = r->phi->type;
    Range range;
    /* A mere copy of another running value has no update of its own. */
    if (!ir_is_int(type) || !(recurrence_sources(loop, r->result) & recurrence_bit(r)) ||
        !find_range(&(Reader){loop, r, 0}, r->result, &range) || !range_fits(range, type, 1, false))
        return false;
    if (!range_fits(range_of(r->start), type, 1, false))
        VEC_PUSH(loop->arena, &r->assumptions,
                 (Predicate){PREDICATE_RANGE, r->start, ir_const(function, type, 1),
                             .comparison = IR_LE});
    const Formula *from[2];
    for (unsigned bit = 0; bit < COUNT_OF(from); bit++) {
        Formula own = {IR_PHI, r->phi, {scan_leaf(loop, ir_const(function, type, bit))}};
        from[bit] = arena_copy(loop->arena, &own, sizeof own);
    }
    *scan = (ScanForm){kind_of(IR_XOR), from[0], scan_apply(loop, IR_XOR, from[0], from[1]),
                       .type = IR_I8};
    return true;
}
