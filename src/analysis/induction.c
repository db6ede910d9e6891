/* Arithmetic that wraps has steps that wrap, so only an extension needs care: it keeps the step
 * as long as its operand stays in range. `nsw` proves that; otherwise it becomes an assumption. */
#include "analysis/induction.h"

enum { DEPTH = 200 };

typedef struct {
    bool has_step;
    bool stays_signed; /* never passes from the greatest signed number to the least, or back */
    Step step;
    bool assumes;  /* it extends a number that may wrap */
    bool recorded; /* all that it assumes is among the assumptions */
} Answer;

static const Answer no_step = {0}, unchanging = {.has_step = true, .stays_signed = true};

static Answer answer(Inductions *in, IrValue *value, unsigned depth);

static Step scaled(Step step, IrSigned factor)
{
    step.scale = (int64_t)((uint64_t)step.scale * (uint64_t)factor);
    return step.scale ? step : (Step){0};
}

/* The shortest step that does the same to a number that wraps. */
static Step wrapped(Step step, IrType type)
{
    return scaled((Step){1, step.factor}, ir_sign_extend(type, (IrBits)step.scale));
}

static Answer sum(const IrValue *value, Answer x, Answer y)
{
    if (value->op == IR_SUB)
        y.step = scaled(y.step, -1);
    if (!step_is_zero(x.step) && !step_is_zero(y.step) && x.step.factor != y.step.factor)
        return no_step;
    Step step = {(int64_t)((uint64_t)x.step.scale + (uint64_t)y.step.scale),
                 x.step.factor ? x.step.factor : y.step.factor};
    return (Answer){.has_step = true,
                    .stays_signed = x.stays_signed && y.stays_signed,
                    .step = scaled(step, 1)};
}

static Answer times(const Inductions *in, Answer x, IrValue *y)
{
    if (y->op == IR_CONST)
        x.step = scaled(x.step, ir_sign_extend(y->type, y->bits));
    else if (!x.step.factor && loop_is_invariant(in->loop, y))
        x.step.factor = y;
    else
        return no_step;
    return x;
}

static Answer extension(const IrValue *value, Answer x)
{
    IrType narrow = value->operands[0]->type;
    if (value->op == IR_SEXT && x.stays_signed)
        return x;
    return (Answer){.has_step = narrow != IR_I1,
                    .stays_signed = true,
                    .step = wrapped(x.step, narrow),
                    .assumes = true};
}

static bool is_addition(const IrValue *value)
{
    return value->op == IR_ADD || value->op == IR_SUB || value->op == IR_PTRADD;
}

/* What one iteration of `owner` adds to `phi`, by a chain of additions of invariants. */
static Answer increment(const Inductions *in, const Loop *owner, const IrValue *phi)
{
    Answer total = unchanging;
    const IrValue *value = ir_phi_value(phi, owner->latch);
    for (unsigned depth = 0; value != phi; depth++) {
        /* A narrow counter is added to in a wider type, and cut back. */
        bool resizes = value->op == IR_TRUNC || value->op == IR_SEXT || value->op == IR_ZEXT;
        if (depth == DEPTH || loop_is_invariant(owner, value) || !(is_addition(value) || resizes) ||
            ir_bits(value->operands[0]->type) < ir_bits(phi->type))
            return no_step;
        total.stays_signed &= !resizes && value->flags & IR_NSW;
        unsigned side = value->op == IR_ADD && loop_is_invariant(owner, value->operands[0]);
        if (!resizes) {
            Answer one = {.has_step = true, .stays_signed = true, .step = {1, NULL}};
            Answer part = times(in, one, value->operands[!side]);
            total = part.has_step ? sum(value, total, part) : no_step;
        }
        if (!total.has_step)
            return no_step;
        value = value->operands[side];
    }
    total.step = total.stays_signed ? total.step : wrapped(total.step, phi->type);
    return total;
}

/* The value with which an inner loop ends depends on its count, and so has no step. */
static Answer of_operand(Inductions *in, const IrValue *user, IrValue *operand, unsigned depth)
{
    if (!loop_is_invariant(in->loop, operand) &&
        !loop_contains(loop_of(in->loop->forest, operand->block), user->block))
        return no_step;
    Answer own = answer(in, operand, depth);
    own.assumes = own.recorded = false;
    return own;
}

static Answer of_phi(Inductions *in, const IrValue *phi, unsigned depth)
{
    const Loop *owner = loop_of(in->loop->forest, phi->block);
    if (owner->header != phi->block || !owner->latch || !owner->preheader)
        return no_step;
    Answer own = increment(in, owner, phi);
    if (owner == in->loop || !own.has_step)
        return own;
    Answer first = of_operand(in, phi, ir_phi_value(phi, owner->preheader), depth);
    first.stays_signed &= own.stays_signed;
    return first;
}

static Answer of_arithmetic(Inductions *in, const IrValue *value, Answer x, Answer y)
{
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_PTRADD:
        return sum(value, x, y);
    case IR_MUL:
        return step_is_zero(x.step) ? times(in, y, operands[0]) : times(in, x, operands[1]);
    case IR_SHL:
        if (operands[1]->op != IR_CONST || operands[1]->bits >= ir_bits(value->type))
            return no_step;
        x.step = scaled(x.step, (IrSigned)1 << operands[1]->bits);
        return x;
    case IR_TRUNC:
    case IR_PTRTOINT:
    case IR_INTTOPTR:
        x.step = wrapped(x.step, value->type);
        return x;
    default:
        return no_step;
    }
}

static Answer work_out(Inductions *in, IrValue *value, unsigned depth)
{
    if (ir_is_float(value->type) || ir_is_vector(value->type) || ir_bits(value->type) > 64)
        return no_step;
    if (value->op == IR_PHI)
        return of_phi(in, value, depth);
    if (ir_traits(value) & (IR_READS | IR_WRITES | IR_TRAPS) || value->op == IR_CALL ||
        value->operand_count > 3)
        return no_step;
    Answer parts[3] = {unchanging, unchanging, unchanging};
    bool changes = false;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        parts[i] = of_operand(in, value, value->operands[i], depth);
        if (!parts[i].has_step)
            return no_step;
        changes |= !step_is_zero(parts[i].step);
    }
    if (!changes)
        return unchanging;
    if (value->op == IR_SEXT || value->op == IR_ZEXT)
        return extension(value, parts[0]);
    Answer result = of_arithmetic(in, value, parts[0], parts[1]);
    result.stays_signed &= value->flags & IR_NSW && value->op != IR_TRUNC;
    return result;
}

static Answer answer(Inductions *in, IrValue *value, unsigned depth)
{
    if (loop_is_invariant(in->loop, value))
        return unchanging;
    const Answer *known = map_get(&in->steps, &value->id, sizeof value->id);
    if (known || depth == 0)
        return known ? *known : no_step;
    Answer found = work_out(in, value, depth - 1);
    *map_slot(in->arena, &in->steps, &value->id, sizeof value->id) =
        arena_copy(in->arena, &found, sizeof found);
    return found;
}

/* Records what the step of `value` rests on, whose operands all have their answers. */
static bool record(Inductions *in, IrValue *value)
{
    Answer *own = map_get(&in->steps, &value->id, sizeof value->id);
    if (!own || own->recorded)
        return true;
    const Loop *owner = loop_of(in->loop->forest, value->block);
    if (value->op == IR_PHI && !record(in, ir_phi_value(value, owner->preheader)))
        return false;
    for (uint32_t i = 0; value->op != IR_PHI && i < value->operand_count; i++)
        if (!record(in, value->operands[i]))
            return false;
    if (own->assumes && in->is_checked)
        return false;
    if (own->assumes)
        VEC_PUSH(in->arena, &in->assumptions, value);
    return own->recorded = true;
}

bool induction_step(Inductions *inductions, IrValue *value, Step *step)
{
    Answer found = answer(inductions, value, DEPTH);
    *step = found.step;
    return found.has_step && record(inductions, value);
}

bool induction_step_as_is(Inductions *inductions, IrValue *value, Step *step)
{
    bool was_checked = inductions->is_checked;
    inductions->is_checked = true;
    bool has_step = induction_step(inductions, value, step);
    inductions->is_checked = was_checked;
    return has_step;
}

bool induction_known(const Inductions *inductions, const IrValue *value, Step *step)
{
    const Answer *known = map_get(&inductions->steps, &value->id, sizeof value->id);
    bool has_step = known && known->recorded;
    *step = has_step ? known->step : (Step){0};
    return has_step;
}

static bool heads_for_bound(IrPredicate predicate, Step step)
{
    if (step.factor || step.scale == 0 || step.scale == INT64_MIN)
        return false;
    return predicate == IR_NE || (predicate & IR_NE) == (step.scale > 0 ? IR_LT : IR_GT);
}

static Counter find_counter(Inductions *in)
{
    const IrValue *branch = in->loop->latch->last;
    if (branch->op != IR_CONDBR || branch->operands[0]->op != IR_ICMP)
        return (Counter){0};
    const IrValue *test = branch->operands[0];
    unsigned side = loop_is_invariant(in->loop, test->operands[0]);
    IrPredicate predicate = side ? ir_swap_predicate(test->predicate) : test->predicate;
    if (branch->blocks[0] != in->loop->header)
        predicate = ir_invert_predicate(IR_ICMP, predicate);
    Step step;
    if (!loop_is_invariant(in->loop, test->operands[!side]) ||
        !induction_step(in, test->operands[side], &step))
        return (Counter){0};
    step = wrapped(step, test->operands[side]->type);
    if (!heads_for_bound(predicate, step))
        return (Counter){0};
    return (Counter){test->operands[side], test->operands[!side], predicate, step.scale};
}

Inductions *induction_analysis(Arena *arena, const Loop *loop)
{
    Inductions *in = ARENA_NEW(arena, Inductions);
    in->arena = arena;
    in->loop = loop;
    Step step;
    IR_FOR_PHIS (phi, loop->header)
        induction_step(in, phi, &step);
    in->counter = find_counter(in);
    return in;
}
