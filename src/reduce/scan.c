/* The running values of a recurrence can be worked out side by side if each iteration applies a map
 * that does not depend on them, and two such maps compose to one of the same form:
 *
 *     s = op(s, term)             for any associative operation
 *     s = factor * s + term       for sums; s may be a vector, and the factor a matrix
 *     s = factor & s ^ term       for bits, as in `if (valid) s = x`
 *
 * The form is read off the update by following it back to the phi, so every spelling of it counts:
 * `s += (x - s) * rate` has the factor 1 - rate and the term x * rate. */
#include "reduce/descriptor.h"

enum { MOST_STEPS = 200 };

enum { TERM = MAX_ORDER, PARTS };

/* A value that is `op(phi, term)`, or the term plus each member times its factor. The unit adds 1
 * to the factor of the phi itself. NULL is nothing. */
typedef struct {
    bool unit;
    const Formula *parts[PARTS]; /* the factors, and then the term */
} Form;

typedef struct {
    const Recurrences *loop;
    const Reduction *r;
    uint64_t members; /* it and those that it feeds and is fed by */
    const Kind *kind; /* of the first operation that is met */
    unsigned steps;
    bool failed, is_forbidden, may_fuse, regroups;
} Reader;

static const Formula *formula(const Recurrences *loop, Formula model)
{
    return arena_copy(loop->arena, &model, sizeof model);
}

const Formula *scan_leaf(const Recurrences *loop, IrValue *value)
{
    return formula(loop, (Formula){.value = value});
}

const Formula *scan_apply(const Recurrences *loop, IrOp op, const Formula *x, const Formula *y)
{
    return formula(loop, (Formula){op, .in = {x, y}});
}

const Formula *scan_negative(const Recurrences *loop, const Formula *x, IrType type)
{
    IrValue *zero = ir_const(loop->inductions->loop->header->function, type, 0);
    return ir_is_float(type) ? scan_apply(loop, IR_FNEG, x, NULL)
                             : scan_apply(loop, IR_SUB, scan_leaf(loop, zero), x);
}

static const Formula *leaf(const Reader *reader, IrValue *value)
{
    return scan_leaf(reader->loop, value);
}

static const Formula *apply(const Reader *reader, IrOp op, const Formula *x, const Formula *y)
{
    return scan_apply(reader->loop, op, x, y);
}

static bool is_bitwise(const Reader *reader)
{
    return reader->kind->op == IR_XOR;
}

static IrType type_of(const Reader *reader)
{
    IrType type = reader->r->phi->type;
    return is_bitwise(reader) ? ir_int_type(ir_bits(type)) : type;
}

static const Formula *number(const Reader *reader, int64_t value)
{
    IrFunction *function = reader->r->phi->block->function;
    IrType type = type_of(reader);
    return leaf(reader, ir_is_float(type) ? ir_const_float(function, type, (double)value)
                                          : ir_const(function, type, (IrBits)value));
}

/* The factor that changes nothing. */
static const Formula *whole(const Reader *reader)
{
    return number(reader, is_bitwise(reader) ? -1 : 1);
}

static const Formula *neutral(const Reader *reader)
{
    return leaf(reader,
                kind_neutral(reader->kind, reader->r->phi->block->function, type_of(reader)));
}

static const Formula *both(const Reader *reader, const Formula *x, const Formula *y)
{
    return x && y ? apply(reader, reader->kind->op, x, y) : x ? x : y;
}

static const Formula *choose(const Reader *reader, IrValue *condition, const Formula *x,
                             const Formula *y, const Formula *nothing)
{
    return x || y ? formula(reader->loop, (Formula){IR_SELECT, condition,
                                                    .in = {x ? x : nothing, y ? y : nothing}})
                  : NULL;
}

static bool is_float(const Reader *reader)
{
    return ir_is_float(type_of(reader));
}

/* Whether a product distributes over the kind. */
static bool adds(const Reader *reader)
{
    return reader->kind->op == IR_ADD || reader->kind->op == IR_FADD || is_bitwise(reader);
}

static bool uses_self(const Reader *reader, const IrValue *value)
{
    return recurrence_sources(reader->loop, value) & reader->members;
}

static unsigned place_of(const Reader *reader, const Reduction *member)
{
    return (unsigned)__builtin_popcountll(reader->members & (recurrence_bit(member) - 1));
}

static Form fail(Reader *reader)
{
    reader->failed = true;
    return (Form){0};
}

static Form term_of(const Reader *reader, IrValue *value)
{
    return (Form){.parts[TERM] = leaf(reader, value)};
}

static Form without_unit(const Reader *reader, Form x)
{
    const Formula **own = &x.parts[place_of(reader, reader->r)];
    *own = x.unit ? both(reader, whole(reader), *own) : *own;
    x.unit = false;
    return x;
}

static Form scaled(const Reader *reader, Form x, const Formula *by)
{
    IrOp op = is_bitwise(reader) ? IR_AND : is_float(reader) ? IR_FMUL : IR_MUL;
    const IrValue *one = whole(reader)->value;
    x = without_unit(reader, x);
    for (const Formula **part = x.parts; part < x.parts + PARTS; part++)
        if (*part)
            *part = !(*part)->in[0] && (*part)->value == one ? by : apply(reader, op, *part, by);
    return x;
}

static Form negated(const Reader *reader, Form x)
{
    x = without_unit(reader, x);
    for (unsigned i = 0; i < PARTS; i++)
        x.parts[i] = x.parts[i] ? scan_negative(reader->loop, x.parts[i], type_of(reader)) : NULL;
    return x;
}

static Form combined(Reader *reader, Form x, Form y)
{
    if (x.unit && y.unit && !adds(reader))
        return fail(reader);
    y = x.unit ? without_unit(reader, y) : y;
    x.unit |= y.unit;
    for (unsigned i = 0; i < PARTS; i++)
        x.parts[i] = both(reader, x.parts[i], y.parts[i]);
    return x;
}

static Form read_form(Reader *reader, IrValue *value);

static Form read_product(Reader *reader, const IrValue *value)
{
    unsigned side = uses_self(reader, value->operands[1]);
    if (side && uses_self(reader, value->operands[0]))
        return fail(reader);
    if (!side && !uses_self(reader, value->operands[0]))
        return scaled(reader, term_of(reader, value->operands[0]),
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
    for (unsigned i = 0; i < PARTS; i++)
        x.parts[i] = choose(reader, condition, x.parts[i], y.parts[i],
                            i == TERM ? neutral(reader) : number(reader, 0));
    return x;
}

/* x | t = x & ~t ^ t */
static Form read_logic(Reader *reader, const IrValue *value)
{
    if (value->op == IR_AND)
        return read_product(reader, value);
    unsigned side = value->op == IR_OR && uses_self(reader, value->operands[1]);
    if (value->op != IR_OR || uses_self(reader, value->operands[!side]))
        return fail(reader);
    Form set = term_of(reader, value->operands[!side]);
    Form x = read_form(reader, value->operands[side]);
    return combined(reader, scaled(reader, x, both(reader, set.parts[TERM], whole(reader))), set);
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
    /* With no other use of what is rounded, the loop cannot take the error. */
    case IR_FPTRUNC:
        return reader->loop->uses[in[0]->id] == 1 ? read_form(reader, in[0]) : fail(reader);
    case IR_FPEXT:
        return read_form(reader, in[0]);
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
    if (!ir_is_float(value->type) || value->op == IR_SELECT || value->operand_count == 1)
        return;
    reader->is_forbidden |= !(value->flags & (scales ? IR_CONTRACT | IR_REASSOC : IR_REASSOC));
    reader->may_fuse |= (value->flags & IR_FUSE) != 0;
    reader->regroups |= (value->flags & IR_REASSOC) != 0;
}

static Form read_form(Reader *reader, IrValue *value)
{
    const IrValue *phi = reader->r->phi;
    if (!uses_self(reader, value))
        return term_of(reader, value);
    if (value == phi)
        return (Form){.unit = true};
    const Reduction *other = recurrence_of(reader->loop, value);
    if (other) {
        Form form = {0};
        form.parts[place_of(reader, other)] = number(reader, 1);
        return adds(reader) && value->type == phi->type ? form : fail(reader);
    }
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
    if (is_bitwise(reader))
        return read_logic(reader, value);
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

static bool is_invariant(const Reader *reader, const Formula *x)
{
    return !x || ((!x->value || loop_is_invariant(reader->loop->inductions->loop, x->value)) &&
                  is_invariant(reader, x->in[0]) && is_invariant(reader, x->in[1]));
}

static bool read_update(Reader *reader, const Kind *kind, ScanForm *scan)
{
    *reader = (Reader){reader->loop, reader->r, reader->members, .kind = kind};
    Form form = read_form(reader, reader->r->result);
    unsigned own = place_of(reader, reader->r);
    bool is_alone = reader->members == recurrence_bit(reader->r);
    if (reader->failed || (is_alone && !form.unit && !form.parts[own]))
        return false;
    *scan = (ScanForm){kind, form.parts[TERM] ? form.parts[TERM] : neutral(reader), form.parts[own],
                       .unit = form.unit, .type = type_of(reader)};
    /* Only a sum has a use for its unit apart. */
    if (is_bitwise(reader) && scan->factor) {
        scan->factor = without_unit(reader, form).parts[own];
        scan->unit = false;
    }
    if (is_alone)
        return true;
    scan->factor = scan->factor ? scan->factor : number(reader, 0);
    for (unsigned i = 0; i < MAX_ORDER; i++) {
        scan->others[i] = i == own ? NULL : form.parts[i];
        if (!is_invariant(reader, form.parts[i]))
            return false;
    }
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
    *scan = (ScanForm){kind, term, .unit = true, .takes_tie = r->details->choice.takes_tie,
                       .type = r->phi->type};
    return true;
}

static bool read_arithmetic(Reader *reader, const Kind *kind, ScanForm *scan)
{
    bool reads = read_update(reader, kind, scan);
    /* In a system, another member may be the one that computes. */
    reader->is_forbidden |= reader->members == recurrence_bit(reader->r) && is_float(reader) &&
                            !(reader->may_fuse && reader->regroups);
    return reads;
}

static bool read_scan(Reader *reader, Reduction *r, bool is_wanted, ScanForm *scan)
{
    const Kind *kind = r->details->kind;
    IrType type = r->phi->type;
    bool is_alone = reader->members == recurrence_bit(r), rounds = ir_is_float(type);
    if (type == IR_I1)
        return is_alone && is_wanted && flag_read(reader->loop, r, scan);
    if (r->key)
        return is_alone && read_best(reader, scan);
    if (rounds && (recurrence_growth(reader->loop, r) || is_compensated(reader)))
        return false;
    if (is_alone && kind && kind->op == kind->lane_op && kind->op != IR_LESSER &&
        kind->op != IR_GREATER && read_arithmetic(reader, kind, scan))
        return true;
    if (is_alone && is_wanted && read_update(reader, kind_of(IR_XOR), scan))
        return true;
    if (read_arithmetic(reader, kind_of(rounds ? IR_FADD : IR_ADD), scan))
        return true;
    reader->is_forbidden = false;
    return is_alone && is_wanted &&
           (flag_read(reader->loop, r, scan) ||
            bounded_read(reader->loop, r, scan, &reader->is_forbidden));
}

/* The recurrences that the update of `r` takes in, in any number of iterations. */
static uint64_t feeders_of(const Recurrences *loop, const Reduction *r)
{
    uint64_t reached = recurrence_sources(loop, r->result);
    for (uint64_t known = 0; known != reached;) {
        known = reached;
        VEC_FOR (other, &loop->all)
            if (known & recurrence_bit(other))
                reached |= recurrence_sources(loop, other->result);
    }
    return reached;
}

static uint64_t members_with(const Recurrences *loop, const uint64_t *feeders, const Reduction *r)
{
    uint64_t members = recurrence_bit(r);
    VEC_FOR (other, &loop->all)
        if (feeders[r->index] & recurrence_bit(other) && feeders[other->index] & recurrence_bit(r))
            members |= recurrence_bit(other);
    return members;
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

static bool may_scan(const Recurrences *loop, const Reduction *r)
{
    IrType type = r->phi->type;
    bool is_number = (type >= IR_I1 && type <= IR_I64) || type == IR_F32 || type == IR_F64;
    return is_number && !recurrence_is_previous(loop, r) &&
           !(r->details->descriptor && r->details->search.payload);
}

static void take_scan(Recurrences *loop, Reduction *r, const ScanForm *scan, bool is_wanted)
{
    r->scan = arena_copy(loop->arena, scan, sizeof *scan);
    loop->scanned |= is_wanted ? recurrence_bit(r) : 0;
    r->details->start_is_number |=
        r->key && ir_is_float(r->phi->type) && is_wanted &&
        (scan->takes_tie || r->details->choice.leaves_nan || scan->kind != r->details->kind);
    if (!r->details->descriptor)
        r->details->descriptor = &scan_descriptor;
}

/* All of the members get their scans, or none. */
static void match_members(Recurrences *loop, uint64_t members, uint64_t wanted)
{
    Reduction *all[MAX_ORDER];
    ScanForm scans[MAX_ORDER];
    unsigned order = 0;
    bool is_forbidden = false, may_fuse = false;
    if (__builtin_popcountll(members) > MAX_ORDER)
        return;
    VEC_FOR (r, &loop->all) {
        if (!(members & recurrence_bit(r)))
            continue;
        Reader reader = {loop, r, .members = members};
        if (!may_scan(loop, r) || !read_scan(&reader, r, wanted & members, &scans[order]))
            return;
        all[order++] = r;
        is_forbidden |= reader.is_forbidden;
        may_fuse |= reader.may_fuse && reader.regroups;
    }
    if (is_forbidden || (order > 1 && ir_is_float(scans->type) && !may_fuse)) {
        loop->forbidden |= wanted & members;
        return;
    }
    for (unsigned i = 0; i < order; i++) {
        scans[i].order = order;
        for (unsigned k = 0; k < order; k++)
            scans[i].members[k] = all[k];
        take_scan(loop, all[i], &scans[i], wanted & members);
    }
}

/* A search finds only the last value, so a selection whose every value is kept is no reduction. */
static void drop_searches(Recurrences *loop)
{
    uint64_t kept = find_kept(loop);
    VEC_FOR (r, &loop->all) {
        Details *own = r->details;
        if (!(kept & recurrence_bit(r)) ||
            (own->descriptor != &last_descriptor && own->descriptor != &position_descriptor))
            continue;
        own->descriptor = NULL;
        loop->unknown |= recurrence_bit(r);
        refuse(&loop->refusal, REFUSAL_UNKNOWN_RECURRENCE, r->result->loc);
    }
}

void scan_match(Recurrences *loop)
{
    drop_searches(loop);
    uint64_t read = find_read(loop), wanted = (find_kept(loop) | loop->unknown) & ~read;
    uint64_t feeders[MAX_RECURRENCES];
    VEC_FOR (r, &loop->all)
        feeders[r->index] = feeders_of(loop, r);
    VEC_FOR (r, &loop->all) {
        uint64_t members = members_with(loop, feeders, r);
        if (members == recurrence_bit(r))
            match_members(loop, members, wanted);
        else if ((members & -members) == recurrence_bit(r) && !(members & read))
            match_members(loop, members, members);
    }
}

bool scan_terms(const Reduction *r, IrValue *const *values, unsigned count, IrValue **terms)
{
    if (!r->scan || r->key || r->scan->factor || r->scan->bounds[0] ||
        values[count - 1] != r->result)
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

static void describe(Arena *arena, Reduction *r)
{
    (void)arena;
    const ScanForm *scan = r->scan;
    r->name = scan->bounds[0]            ? "bounded"
              : !scan->factor            ? scan->kind->name
              : scan->kind->op != IR_XOR ? "linear-recurrence"
              : scan->term->op == IR_PHI ? "flag-scan"
                                         : "select-scan";
    r->leaves.count = r->guards.count = 0;
}

/* One that is no reduction otherwise. */
const Descriptor scan_descriptor = {.describe = describe};
