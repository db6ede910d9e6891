/* The running values of a recurrence can be worked out side by side if each iteration applies a map
 * that does not depend on them, and two such maps compose to one of the same form:
 *
 *     s = op(s, term)             for any associative operation
 *     s = factor * s + term       for sums
 *
 * The form is read off the update by following it back to the phi, so every spelling of it counts:
 * `s += (x - s) * rate` has the factor 1 - rate and the term x * rate. */
#include "reduce/descriptor.h"

enum { MOST_STEPS = 200 };

/* A value that is `(unit + factor) * phi + term`, or `op(phi, term)`. NULL is nothing. */
typedef struct {
    bool unit;
    const Formula *factor, *term;
} Form;

typedef struct {
    const Recurrences *loop;
    const Reduction *r;
    const Kind *kind; /* of the first operation that is met */
    unsigned steps;
    bool failed, is_forbidden, may_fuse, regroups;
} Reader;

static const Formula *formula(const Reader *reader, Formula model)
{
    return arena_copy(reader->loop->arena, &model, sizeof model);
}

static const Formula *leaf(const Reader *reader, IrValue *value)
{
    return formula(reader, (Formula){.value = value});
}

static const Formula *number(const Reader *reader, int64_t value)
{
    IrFunction *function = reader->r->phi->block->function;
    IrType type = reader->r->phi->type;
    return leaf(reader, ir_is_float(type) ? ir_const_float(function, type, (double)value)
                                          : ir_const(function, type, (IrBits)value));
}

static const Formula *neutral(const Reader *reader)
{
    const IrValue *phi = reader->r->phi;
    return leaf(reader, kind_neutral(reader->kind, phi->block->function, phi->type));
}

static const Formula *apply(const Reader *reader, IrOp op, const Formula *x, const Formula *y)
{
    return formula(reader, (Formula){op, .in = {x, y}});
}

static const Formula *both(const Reader *reader, const Formula *x, const Formula *y)
{
    return x && y ? apply(reader, reader->kind->op, x, y) : x ? x : y;
}

static const Formula *choose(const Reader *reader, IrValue *condition, const Formula *x,
                             const Formula *y, const Formula *nothing)
{
    return x || y ? formula(reader, (Formula){IR_SELECT, condition,
                                              .in = {x ? x : nothing, y ? y : nothing}})
                  : NULL;
}

static bool is_float(const Reader *reader)
{
    return ir_is_float(reader->r->phi->type);
}

static bool adds(const Reader *reader)
{
    return reader->kind->op == IR_ADD || reader->kind->op == IR_FADD;
}

static bool uses_self(const Reader *reader, const IrValue *value)
{
    return recurrence_sources(reader->loop, value) & recurrence_bit(reader->r);
}

static Form fail(Reader *reader)
{
    reader->failed = true;
    return (Form){0};
}

static Form without_unit(const Reader *reader, Form x)
{
    return x.unit ? (Form){false, both(reader, number(reader, 1), x.factor), x.term} : x;
}

static Form scaled(const Reader *reader, Form x, const Formula *by)
{
    IrOp op = is_float(reader) ? IR_FMUL : IR_MUL;
    const Formula *term = x.term ? apply(reader, op, x.term, by) : NULL;
    if (x.unit && !x.factor)
        return (Form){false, by, term};
    x = without_unit(reader, x);
    return (Form){false, x.factor ? apply(reader, op, x.factor, by) : NULL, term};
}

static const Formula *negative(const Reader *reader, const Formula *x)
{
    return !x                 ? NULL
           : is_float(reader) ? apply(reader, IR_FNEG, x, NULL)
                              : apply(reader, IR_SUB, number(reader, 0), x);
}

static Form negated(const Reader *reader, Form x)
{
    x = without_unit(reader, x);
    return (Form){false, negative(reader, x.factor), negative(reader, x.term)};
}

static Form combined(Reader *reader, Form x, Form y)
{
    if (x.unit && y.unit && !adds(reader))
        return fail(reader);
    y = x.unit ? without_unit(reader, y) : y;
    return (Form){x.unit || y.unit, both(reader, x.factor, y.factor), both(reader, x.term, y.term)};
}

static Form read_form(Reader *reader, IrValue *value);

static Form read_product(Reader *reader, const IrValue *value)
{
    unsigned side = uses_self(reader, value->operands[1]);
    if (side && uses_self(reader, value->operands[0]))
        return fail(reader);
    if (!side && !uses_self(reader, value->operands[0]))
        return scaled(reader, (Form){.term = leaf(reader, value->operands[0])},
                      leaf(reader, value->operands[1]));
    return scaled(reader, read_form(reader, value->operands[side]),
                  leaf(reader, value->operands[!side]));
}

static Form read_choice(Reader *reader, const IrValue *select)
{
    IrValue *condition = select->operands[0];
    Form x = read_form(reader, select->operands[1]), y = read_form(reader, select->operands[2]);
    if (uses_self(reader, condition) || (x.unit != y.unit && !adds(reader)))
        return fail(reader);
    if (x.unit != y.unit) {
        x = without_unit(reader, x);
        y = without_unit(reader, y);
    }
    return (Form){x.unit, choose(reader, condition, x.factor, y.factor, number(reader, 0)),
                  choose(reader, condition, x.term, y.term, neutral(reader))};
}

/* What only a sum distributes over. */
static Form read_linear(Reader *reader, IrValue *value)
{
    IrValue *const *in = value->operands;
    switch (value->op) {
    case IR_SUB:
    case IR_FSUB: {
        Form x = read_form(reader, in[0]);
        return combined(reader, x, negated(reader, read_form(reader, in[1])));
    }
    case IR_FNEG:
        return negated(reader, read_form(reader, in[0]));
    case IR_MUL:
    case IR_FMUL:
        return read_product(reader, value);
    case IR_FMA: {
        Form x = read_product(reader, value);
        return combined(reader, x, read_form(reader, in[2]));
    }
    case IR_FDIV:
        reader->is_forbidden |= !(value->flags & IR_RECIPROCAL);
        if (uses_self(reader, in[1]))
            return fail(reader);
        return scaled(reader, read_form(reader, in[0]),
                      apply(reader, IR_FDIV, number(reader, 1), leaf(reader, in[1])));
    case IR_SHL:
        if (in[1]->op != IR_CONST || in[1]->bits >= 63)
            return fail(reader);
        return scaled(reader, read_form(reader, in[0]), number(reader, (int64_t)1 << in[1]->bits));
    default:
        return fail(reader);
    }
}

/* A scan needs more than a reduction does: one of its operations must be free to fuse anywhere. */
static void note_permission(Reader *reader, const IrValue *value)
{
    bool scales = (value->op == IR_FMUL || value->op == IR_FDIV) && adds(reader);
    if (!ir_is_float(value->type) || value->op == IR_SELECT || value->op == IR_FNEG)
        return;
    reader->is_forbidden |= !(value->flags & (scales ? IR_CONTRACT | IR_REASSOC : IR_REASSOC));
    reader->may_fuse |= (value->flags & IR_FUSE) != 0;
    reader->regroups |= (value->flags & IR_REASSOC) != 0;
}

static Form read_form(Reader *reader, IrValue *value)
{
    const IrValue *phi = reader->r->phi;
    if (!uses_self(reader, value))
        return (Form){.term = leaf(reader, value)};
    if (value == phi)
        return (Form){.unit = true};
    if (reader->failed || ++reader->steps > MOST_STEPS ||
        ir_bits(value->type) < ir_bits(phi->type) || ir_bits(value->type) > 64)
        return fail(reader);
    note_permission(reader, value);
    if (value->op == reader->kind->op) {
        Form x = read_form(reader, value->operands[0]);
        return combined(reader, x, read_form(reader, value->operands[1]));
    }
    if (value->op == IR_SELECT)
        return read_choice(reader, value);
    if (value->op == IR_TRUNC || value->op == IR_ZEXT || value->op == IR_SEXT)
        return reader->kind->traits & KIND_WRAPS ? read_form(reader, value->operands[0])
                                                 : fail(reader);
    return adds(reader) ? read_linear(reader, value) : fail(reader);
}

/* In `(s + x) - s` the rounding error is what is wanted, and regrouping would change it. */
static bool is_compensated(const Reader *reader)
{
    VEC_FOR (block, &reader->loop->inductions->loop->blocks)
        IR_FOR_VALUES (value, *block)
            for (unsigned side = 0; value->op == IR_FSUB && side < 2; side++) {
                const IrValue *sum = value->operands[side], *other = value->operands[!side];
                if (sum->op == IR_FADD && uses_self(reader, sum) &&
                    (sum->operands[0] == other || sum->operands[1] == other))
                    return true;
            }
    return false;
}

static bool read_update(Reader *reader, const Kind *kind, ScanForm *scan)
{
    *reader = (Reader){reader->loop, reader->r, .kind = kind};
    Form form = read_form(reader, reader->r->result);
    if (reader->failed || (!form.unit && !form.factor))
        return false;
    reader->is_forbidden |= is_float(reader) && !(reader->may_fuse && reader->regroups);
    *scan =
        (ScanForm){kind, form.term ? form.term : neutral(reader), form.factor, .unit = form.unit};
    return true;
}

/* A NaN is made neutral first. Then choosing between floats is associative, ties included. */
static bool read_best(Reader *reader, ScanForm *scan)
{
    const Reduction *r = reader->r;
    const Kind *kind = reader->kind = kind_of(r->details->kind->lane_op);
    const Formula *term = leaf(reader, r->key), *nothing = neutral(reader);
    VEC_FOR (guard, &r->guards)
        term = choose(reader, guard->condition, guard->when ? term : NULL,
                      guard->when ? NULL : term, nothing);
    if (is_float(reader))
        term = apply(reader, kind->op, term, nothing);
    *scan = (ScanForm){kind, term, .unit = true, .takes_tie = r->details->choice.takes_tie};
    return true;
}

static bool read_scan(Reader *reader, ScanForm *scan)
{
    const Reduction *r = reader->r;
    const Kind *kind = r->details->kind;
    if (r->key)
        return read_best(reader, scan);
    if (is_float(reader) && (recurrence_growth(reader->loop, r) || is_compensated(reader)))
        return false;
    if (kind && kind->op == kind->lane_op && kind->op != IR_LESSER && kind->op != IR_GREATER &&
        read_update(reader, kind, scan))
        return true;
    return read_update(reader, kind_of(is_float(reader) ? IR_FADD : IR_ADD), scan);
}

/* Whether the update of `r` leads back to it by way of other recurrences. */
static bool is_circular(const Recurrences *loop, const Reduction *r)
{
    uint64_t self = recurrence_bit(r), reached = recurrence_sources(loop, r->result) & ~self;
    for (uint64_t known = 0; known != reached;) {
        known = reached;
        VEC_FOR (other, &loop->all)
            if (known & recurrence_bit(other))
                reached |= recurrence_sources(loop, other->result);
    }
    return reached & self;
}

/* The recurrences whose running values are stored, or are taken in by others. */
static uint64_t find_kept(const Recurrences *loop)
{
    uint64_t kept = 0;
    VEC_FOR (block, &loop->inductions->loop->blocks)
        IR_FOR_VALUES (value, *block)
            for (uint32_t i = 1; ir_traits(value) & IR_WRITES && i < value->operand_count; i++)
                kept |= recurrence_sources(loop, value->operands[i]);
    VEC_FOR (r, &loop->all) {
        uint64_t own = r->details->descriptor ? 0 : recurrence_sources(loop, r->result);
        VEC_FOR (taken, &r->leaves)
            for (uint32_t i = 0; i <= taken->is_product; i++)
                own |= recurrence_sources(loop, taken->is_product ? taken->value->operands[i]
                                                                  : taken->value);
        VEC_FOR (guard, &r->guards)
            own |= recurrence_sources(loop, guard->condition);
        kept |= own & ~recurrence_bit(r);
    }
    return kept;
}

/* Those whose fields another reduction is finished from. */
static uint64_t find_read(const Recurrences *loop)
{
    uint64_t read = 0;
    VEC_FOR (r, &loop->all) {
        VEC_FOR (inner, &r->details->inner_sums)
            read |= recurrence_bit(inner->sum);
        if (r->details->descriptor == &position_descriptor)
            read |= recurrence_bit(r->details->search.best);
    }
    return read;
}

void scan_match(Recurrences *loop)
{
    uint64_t wanted = (find_kept(loop) | loop->unknown) & ~find_read(loop);
    VEC_FOR (r, &loop->all) {
        ScanForm scan;
        Reader reader = {.loop = loop, .r = r};
        IrType type = r->phi->type;
        bool is_number = (type >= IR_I8 && type <= IR_I64) || type == IR_F32 || type == IR_F64;
        if (!is_number || recurrence_is_previous(loop, r) || r->details->search.payload ||
            is_circular(loop, r) || !read_scan(&reader, &scan))
            continue;
        if (reader.is_forbidden) {
            loop->forbidden |= wanted & recurrence_bit(r);
            continue;
        }
        r->scan = arena_copy(loop->arena, &scan, sizeof scan);
        loop->scanned |= wanted & recurrence_bit(r);
        r->details->start_is_number |=
            r->key && ir_is_float(type) && wanted & recurrence_bit(r) &&
            (scan.takes_tie || r->details->choice.leaves_nan || scan.kind != r->details->kind);
        if (!r->details->descriptor)
            r->details->descriptor = &scan_descriptor;
    }
}

bool scan_terms(const Reduction *r, IrValue *const *values, unsigned count, IrValue **terms)
{
    if (!r->scan || r->key || r->scan->factor || values[count - 1] != r->result)
        return false;
    for (unsigned i = 0; i < count; i++) {
        const IrValue *before = i ? values[i - 1] : r->phi;
        IrValue *const *in = values[i]->operands;
        if (values[i]->op != r->scan->kind->op || (in[0] != before && in[1] != before))
            return false;
        terms[i] = in[in[0] == before];
    }
    return true;
}

/* A zero if `x` is finite, and otherwise a NaN. */
static IrValue *times_zero(IrBuilder *b, IrValue *x, IrValue *iteration)
{
    (void)iteration;
    IrValue *product = ir_binary(b, IR_FMUL, x, ir_const_float(b->function, x->type, 0));
    product->flags = IR_CONTRACT;
    return product;
}

/* A product of factors may overflow where the source does not, and 0 times infinity is no 0. Either
 * shows in the running values, and then the scalar code runs. */
static void describe(Arena *arena, Reduction *r)
{
    r->name = r->scan->factor ? "linear-recurrence" : r->scan->kind->name;
    r->leaves.count = r->guards.count = 0;
    if (!r->scan->factor || !ir_is_float(r->type))
        return;
    VEC_PUSH(arena, &r->leaves, (Leaf){.value = r->result, .weight = 1});
    reduction_add_field(arena, r, IR_FADD, r->type, times_zero)->from_zero = true;
    r->traits = NEEDS_REDO;
}

static IrValue *doubt(IrBuilder *b, const Reduction *r, const Folded *folded, IrValue *value)
{
    (void)value;
    return ir_compare(b, IR_UNORDERED, folded_field(folded, r, 0), folded_field(folded, r, 0));
}

/* One that is no reduction otherwise. */
const Descriptor scan_descriptor = {.describe = describe, .doubt = doubt};
