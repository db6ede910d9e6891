/* Running the counters, not solving for them, covers every step, predicate and wrap-around alike.
 * A counter may start from an unknown value, as in `for (p = a; p != a + 16; p++)`. */
#include "analysis/trip_count.h"

#include "ir/evaluate.h"

enum { MAX_DEPTH = 6, MAX_OPERANDS = 3, MAX_COUNTERS = 16, MAX_SLICE = 32 };

/* base + bits. A constant has no base. */
typedef struct {
    bool known;
    bool exact; /* the sum has not wrapped around */
    const IrValue *base;
    IrBits bits;
} Term;

/* From `low` to `high` nothing wraps around, in the order that `is_signed` says. */
typedef struct {
    Term low, high;
    bool is_signed;
} Span;

typedef struct {
    const Loop *loop;
    Span guarded;
    const IrValue *counters[MAX_COUNTERS];
    Term values[MAX_COUNTERS];
    uint32_t count;
} Run;

static Term constant(IrBits bits)
{
    return (Term){true, true, NULL, bits};
}

/* With a base, `bits` is the signed distance from it. */
static Term offset_from(const IrValue *value, Term start, Term step)
{
    if (ir_bits(value->type) > 64)
        return (Term){0};
    start.bits += (IrBits)ir_sign_extend(value->type, step.bits);
    start.exact &= value->op == IR_PTRADD || value->flags & IR_NSW;
    return start;
}

static bool is_in_order(const Run *run, const IrValue *compare, Term term)
{
    bool is_signed = compare->predicate & IR_SIGNED;
    if (term.exact && is_signed == (compare->operands[0]->type != IR_PTR))
        return true;
    const Span *span = &run->guarded;
    return term.base == span->low.base && is_signed == span->is_signed &&
           term.bits - span->low.bits <= span->high.bits - span->low.bits;
}

static Term compare_offsets(const Run *run, const IrValue *compare, Term x, Term y)
{
    IrType type = compare->operands[0]->type;
    IrPredicate predicate = compare->predicate;
    if (ir_swap_predicate(predicate) == predicate)
        return constant(!((x.bits - y.bits) & ir_ones(type)) == (predicate == IR_EQ));
    if (!is_in_order(run, compare, x) || !is_in_order(run, compare, y))
        return (Term){0};
    IrSigned distance = (IrSigned)(x.bits - y.bits);
    return constant((predicate & (distance < 0 ? IR_LT : distance > 0 ? IR_GT : IR_EQ)) != 0);
}

static Term evaluate(const Run *run, const IrValue *value, unsigned depth);

static Term compute(const Run *run, const IrValue *value, unsigned depth)
{
    if (depth == 0 || value->op == IR_PHI || value->operand_count > MAX_OPERANDS ||
        ir_traits(value) & IR_READS || ir_is_vector(value->type))
        return (Term){0};
    Term terms[MAX_OPERANDS] = {0};
    IrBits operands[MAX_OPERANDS] = {0}, result = 0;
    bool all_constant = true;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        terms[i] = evaluate(run, value->operands[i], depth - 1);
        if (!terms[i].known)
            return (Term){0};
        operands[i] = terms[i].bits;
        all_constant &= !terms[i].base;
    }
    if (all_constant)
        return ir_evaluate(value, operands, &result) ? constant(result) : (Term){0};
    if ((value->op == IR_ADD || value->op == IR_PTRADD) && !terms[1].base)
        return offset_from(value, terms[0], terms[1]);
    if (value->op == IR_ICMP && terms[0].base == terms[1].base)
        return compare_offsets(run, value, terms[0], terms[1]);
    return (Term){0};
}

static Term evaluate(const Run *run, const IrValue *value, unsigned depth)
{
    if (value->op == IR_CONST && !ir_is_vector(value->type))
        return constant(value->bits);
    for (uint32_t i = 0; i < run->count; i++)
        if (run->counters[i] == value)
            return run->values[i];
    Term term = compute(run, value, depth);
    bool is_base = !term.known && loop_is_invariant(run->loop, value);
    return is_base ? (Term){true, true, value, 0} : term;
}

static bool is_table(const IrValue *value)
{
    return value->op == IR_GLOBAL && value->global->constant && !value->global->external;
}

/* Such a load becomes a constant once its index does. */
static bool reads_table(const IrValue *value)
{
    const IrValue *pointer = value->op == IR_LOAD ? value->operands[0] : value;
    while (pointer->op == IR_PTRADD)
        pointer = pointer->operands[0];
    return pointer != value && is_table(pointer);
}

/* The values that `root` depends on, within `loop` or anywhere if that is NULL. Returns how many,
 * or 0 if they are too many or some are not computed from their operands. */
static uint32_t find_slice(const Loop *loop, const IrValue *root, const IrValue *slice[MAX_SLICE])
{
    uint32_t count = 1;
    slice[0] = root;
    for (uint32_t next = 0; next < count; next++) {
        const IrValue *value = slice[next];
        if (loop ? loop_is_invariant(loop, value) : is_table(value))
            continue;
        if ((ir_traits(value) & IR_READS && (loop || !reads_table(value))) ||
            (value->operand_count == 0 && value->op != IR_CONST))
            return 0;
        for (uint32_t i = 0; i < value->operand_count; i++) {
            uint32_t at = 0;
            while (at < count && slice[at] != value->operands[i])
                at++;
            if (at == MAX_SLICE)
                return 0;
            if (at == count)
                slice[count++] = value->operands[i];
        }
    }
    return count;
}

/* An unsigned `j < start + 32` could wrap around, but not once a guard has seen it hold. */
static Span find_guarded_span(const Run *run)
{
    const IrBlock *preheader = run->loop->preheader;
    const IrValue *guard = preheader->preds.count == 1 ? preheader->preds.items[0]->last : NULL;
    if (!guard || guard->op != IR_CONDBR || guard->blocks[1] == preheader)
        return (Span){0};
    const IrValue *compare = guard->operands[0];
    if (compare->op != IR_ICMP || (compare->predicate & IR_NE) != IR_LT)
        return (Span){0};
    Term low = evaluate(run, compare->operands[0], MAX_DEPTH);
    Term high = evaluate(run, compare->operands[1], MAX_DEPTH);
    if (low.base != high.base || high.bits - low.bits > ir_ones(compare->operands[0]->type))
        return (Span){0};
    return (Span){low, high, compare->predicate & IR_SIGNED};
}

static uint32_t count_trips(const Loop *loop, const IrValue *branch, uint32_t limit)
{
    const IrValue *slice[MAX_SLICE];
    uint32_t size = find_slice(loop, branch->operands[0], slice);
    Run run = {.loop = loop};
    run.guarded = find_guarded_span(&run);
    for (uint32_t i = 0; i < size && run.count < MAX_COUNTERS; i++)
        if (slice[i]->op == IR_PHI && slice[i]->block == loop->header) {
            run.values[run.count] =
                evaluate(&run, ir_phi_value(slice[i], loop->preheader), MAX_DEPTH);
            run.counters[run.count++] = slice[i];
        }
    for (uint32_t trips = 1; trips <= limit; trips++) {
        Term condition = evaluate(&run, branch->operands[0], MAX_DEPTH);
        if (!condition.known || condition.base)
            return 0;
        if (!loop_contains(loop, branch->blocks[condition.bits ? 0 : 1]))
            return trips;
        Run last = run;
        for (uint32_t i = 0; i < run.count; i++)
            run.values[i] = evaluate(&last, ir_phi_value(run.counters[i], loop->latch), MAX_DEPTH);
    }
    return 0;
}

static bool tests_every_trip(const Loop *loop, const IrBlock *block)
{
    return loop_of(loop->forest, block) == loop && loop_is_exit_test(loop, block) &&
           ir_dominates(&loop->forest->dominators, block, loop->latch);
}

TripCount trip_count_find(const Loop *loop, uint32_t limit)
{
    TripCount best = {0};
    VEC_FOR (block, &loop->blocks) {
        uint32_t count =
            tests_every_trip(loop, *block) ? count_trips(loop, (*block)->last, limit) : 0;
        if (count > 0) {
            best = (TripCount){count, *block};
            limit = count - 1;
        }
    }
    return best;
}

bool trip_count_is_fixed_by(const Loop *loop, const Loop *outer)
{
    VEC_FOR (block, &loop->blocks) {
        if (!tests_every_trip(loop, *block))
            continue;
        const IrValue *slice[MAX_SLICE];
        for (uint32_t i = find_slice(NULL, (*block)->last->operands[0], slice); i-- > 0;)
            if (slice[i]->op == IR_PHI && slice[i]->block == outer->header)
                return true;
    }
    return false;
}
