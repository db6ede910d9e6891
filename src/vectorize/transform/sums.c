/* Brings a sum whose update takes several steps, or several paths, to the form `s += term`.
 *
 *     s = c ? (d ? s + x : s) - y : s + z        s += c ? (d ? x : 0) - y : z
 *
 * That also lets it be kept in another type. A float that takes in doubles, and may be regrouped,
 * is a double until the loop ends. A float that takes in only small whole numbers never rounds, so
 * it is an integer, for as many iterations as its digits last. */
#include "vectorize/transform/transform.h"

#include "ir/identity.h"
#include "opt/edit.h"

#include <math.h>

enum { DEEPEST = 64, DEEPEST_WHOLE = 6 };

typedef struct {
    const Transform *t;
    const Recurrences *recurrences;
    const Reduction *r;
    Map seen; /* by step between the phi and its update: that step, and then what it has added */
    unsigned steps; /* how many those are */
    unsigned flags; /* that all its additions have */
    bool has_addition, has_choice, has_double, has_float;
    double most; /* the sum of its terms' magnitudes, if they are whole numbers; else infinite */

    IrType type; /* that it is to be kept in */
    IrBuilder b;
} Accumulation;

static bool is_on_spine(const Accumulation *s, const IrValue *value)
{
    return recurrence_sources(s->recurrences, value) & recurrence_bit(s->r);
}

/* Up to this, the type holds every whole number. */
static double exact_limit(IrType type)
{
    return type == IR_F64 ? 0x1p53 : type == IR_F32 ? 0x1p24 : 0;
}

static double whole_within(const IrValue *x, unsigned depth);

static double magnitude(const IrValue *x, unsigned depth)
{
    IrValue *const *in = x->operands;
    Range range;
    switch (x->op) {
    case IR_SITOFP:
    case IR_UITOFP:
        range = range_as(range_of(in[0]), in[0]->type, x->op == IR_SITOFP);
        return fmax(-(double)range.lo, (double)range.hi);
    case IR_FPEXT:
    case IR_FPTRUNC:
    case IR_FNEG:
    case IR_FABS:
        return whole_within(in[0], depth);
    case IR_SELECT:
        return fmax(whole_within(in[1], depth), whole_within(in[2], depth));
    case IR_FADD:
    case IR_FSUB:
        return whole_within(in[0], depth) + whole_within(in[1], depth);
    case IR_FMUL:
        return fmax(whole_within(in[0], depth), 1) * fmax(whole_within(in[1], depth), 1);
    default:
        return INFINITY;
    }
}

/* A bound on the magnitude of a float that is a whole number, made without rounding; else infinity.
 */
static double whole_within(const IrValue *x, unsigned depth)
{
    double most = INFINITY;
    if (x->op == IR_CONST) {
        double number = ir_float_value(x->type, x->bits);
        most = number == trunc(number) ? fabs(number) : INFINITY;
    } else if (depth > 0) {
        most = magnitude(x, depth - 1);
    }
    return most < exact_limit(x->type) ? most : INFINITY;
}

/* Such a float, as an i64. */
static IrValue *as_whole(IrBuilder *b, const IrValue *x)
{
    IrValue *const *in = x->operands;
    if (x->op == IR_CONST)
        return flow_number(b, (int64_t)ir_float_value(x->type, x->bits));
    if (x->op == IR_SITOFP || x->op == IR_UITOFP)
        return ir_resize(b, IR_I64, in[0], x->op == IR_SITOFP);
    IrValue *first = as_whole(b, in[x->op == IR_SELECT]);
    if (x->op == IR_SELECT)
        return ir_select(b, in[0], first, as_whole(b, in[2]));
    if (x->operand_count == 2)
        return ir_binary(b,
                         x->op == IR_FADD   ? IR_ADD
                         : x->op == IR_FSUB ? IR_SUB
                                            : IR_MUL,
                         first, as_whole(b, in[1]));
    return x->op == IR_FNEG   ? ir_binary(b, IR_SUB, flow_number(b, 0), first)
           : x->op == IR_FABS ? ir_unary(b, IR_ABS, first)
                              : first;
}

static bool subtracts(const IrValue *value)
{
    return value->op == IR_SUB || value->op == IR_FSUB;
}

/* Whether `value` is the phi plus terms, on every path. */
static bool follow(Accumulation *s, IrValue *value, unsigned depth)
{
    s->has_double |= value->type == IR_F64;
    s->has_float |= value->type == IR_F32;
    if (value == s->r->phi || map_get(&s->seen, &value->id, sizeof value->id))
        return true;
    if (depth == 0 || value->op == IR_PHI || value->type == IR_F16 || !is_on_spine(s, value))
        return false;
    *map_slot(s->t->survey->arena, &s->seen, &value->id, sizeof value->id) = value;
    s->steps++;
    IrValue *const *in = value->operands;
    if (value->op == IR_FPEXT || value->op == IR_FPTRUNC)
        return follow(s, in[0], depth - 1);
    if (value->op == IR_SELECT) {
        s->has_choice = true;
        return !is_on_spine(s, in[0]) && follow(s, in[1], depth - 1) && follow(s, in[2], depth - 1);
    }
    if (value->op != IR_ADD && value->op != IR_FADD && !subtracts(value))
        return false;
    unsigned side = !subtracts(value) && is_on_spine(s, in[1]);
    s->has_addition = true;
    s->flags &= value->flags;
    s->most += ir_is_float(value->type) ? whole_within(in[!side], DEEPEST_WHOLE) : INFINITY;
    return !is_on_spine(s, in[!side]) && follow(s, in[side], depth - 1);
}

static IrValue *add(Accumulation *s, IrValue *x, IrValue *y, bool subtracting)
{
    if (ir_is_int(s->type))
        return ir_binary(&s->b, subtracting ? IR_SUB : IR_ADD, x, y);
    IrValue *sum = ir_binary(&s->b, subtracting ? IR_FSUB : IR_FADD, x, y);
    sum->flags = (uint16_t)(s->flags & ~(unsigned)IR_TERM);
    return sum;
}

/* What has been added to the phi in `value`. */
static IrValue *added_in(Accumulation *s, IrValue *value)
{
    IrValue *nothing =
        ir_right_identity(s->b.function, ir_is_int(s->type) ? IR_ADD : IR_FADD, s->type);
    IrValue *added = value == s->r->phi ? nothing : map_get(&s->seen, &value->id, sizeof value->id);
    IrValue *const *in = value->operands;
    if (added != value)
        return added;
    added = added_in(s, in[value->op == IR_SELECT || !is_on_spine(s, in[0])]);
    if (value->op == IR_SELECT) {
        added = ir_select(&s->b, in[0], added, added_in(s, in[2]));
    } else if (value->operand_count == 2) {
        IrValue *term = in[is_on_spine(s, in[0])];
        term = ir_is_int(s->type) && ir_is_float(term->type)
                   ? as_whole(&s->b, term)
                   : ir_cast(&s->b, IR_FPEXT, s->type, term);
        added =
            added == nothing && !subtracts(value) ? term : add(s, added, term, subtracts(value));
    }
    return *map_slot(s->t->survey->arena, &s->seen, &value->id, sizeof value->id) = added;
}

static IrValue *converted(IrBuilder *b, IrValue *x, IrType type)
{
    IrOp op = ir_is_int(x->type) ? IR_SITOFP
              : ir_is_int(type)  ? IR_FPTOSI
              : type == IR_F64   ? IR_FPEXT
                                 : IR_FPTRUNC;
    return ir_cast(b, op, type, x);
}

static void rewrite(Accumulation *s, IrBuilder *before)
{
    const Loop *loop = s->t->loop;
    IrValue *phi = ir_phi(loop->header, s->type, s->r->phi->loc);
    s->b = ir_builder_before(s->r->result);
    IrValue *update = add(s, phi, added_in(s, s->r->result), false);
    ir_phi_add(phi, converted(before, s->r->start, s->type), loop->preheader);
    ir_phi_add(phi, update, loop->latch);
    ir_replace(s->r->result, converted(&s->b, update, s->r->phi->type));
    s->b = ir_builder_before(edit_body(loop->header));
    ir_replace(s->r->phi, converted(&s->b, phi, s->r->phi->type));
}

/* Whether anything in the loop but the sum's own steps sees it. */
static bool is_watched(const Accumulation *s)
{
    unsigned users = 0;
    VEC_FOR (block, &s->t->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            bool uses = false;
            for (uint32_t i = 0; i < value->operand_count; i++)
                uses |= is_on_spine(s, value->operands[i]);
            users += uses && value != s->r->phi;
        }
    return users > s->steps;
}

static bool may_regroup(const Accumulation *s)
{
    return ir_is_int(s->r->phi->type) || (s->flags & IR_REASSOC && !is_watched(s));
}

static bool find_sum(const Transform *t, const Recurrences *recurrences, const Reduction *r,
                     Accumulation *s)
{
    *s = (Accumulation){t, recurrences, r, .flags = ~0U, .type = r->phi->type};
    return !ir_is_vector(s->type) && follow(s, r->result, DEEPEST) && s->has_addition;
}

/* A replaced update may be a term of another sum, which is then left for the next round. */
static bool is_apart(const Accumulation *s, uint64_t changed)
{
    return !(recurrence_sources(s->recurrences, s->r->result) & changed);
}

bool transform_gather_terms(Transform *t)
{
    const Recurrences *recurrences = transform_recurrences(t, t->root);
    IrBuilder before = ir_builder_before(t->loop->preheader->last);
    uint64_t changed = 0;
    Accumulation s;
    VEC_FOR (r, &recurrences->all) {
        if (!(recurrences->unknown & recurrence_bit(r)) || !find_sum(t, recurrences, r, &s) ||
            !(s.has_choice || (s.has_double && s.has_float)) || !may_regroup(&s) ||
            !is_apart(&s, changed))
            continue;
        s.type = s.has_double ? IR_F64 : s.type;
        rewrite(&s, &before);
        changed |= recurrence_bit(r);
    }
    ir_apply_replacements(before.function);
    return changed != 0;
}

/* The start must be a whole number other than -0, and leave half of the digits to the terms. */
static bool assume_whole_start(Transform *t, const Accumulation *s, double limit)
{
    IrValue *start = s->r->start;
    if (start->op == IR_CONST || may_regroup(s))
        return start->op == IR_CONST && start->bits != ir_sign_bit(start->type) &&
               whole_within(start, 0) <= limit / 2;
    IrBuilder b = ir_builder_before(t->loop->preheader->last);
    IrValue *whole = converted(&b, start, IR_I64);
    IrValue *differs = edit_bits_differ(&b, converted(&b, whole, start->type), start);
    IrValue *size = ir_select(&b, differs, flow_number(&b, -1), ir_unary(&b, IR_ABS, whole));
    return predicates_add(&t->predicates, t->nest,
                          (Predicate){PREDICATE_RANGE, size, flow_number(&b, (int64_t)(limit / 2)),
                                      .comparison = IR_LE});
}

static bool assume_no_rounding(Transform *t, const Accumulation *s)
{
    const IrValue *counter = t->root->inductions->counter.value;
    double limit = exact_limit(s->has_float ? IR_F32 : IR_F64);
    double room = may_regroup(s) ? 0x1p62 : ir_is_const(s->r->start, 0) ? limit : limit / 2;
    double most = room / fmax(s->most, 1);
    if (!counter || most < ORDINARY_ITERATIONS || !assume_whole_start(t, s, limit))
        return false;
    return most >= ldexp(1, (int)ir_bits(counter->type)) ||
           predicates_count(&t->predicates, t->nest, t->root, 1, (int64_t)most);
}

bool transform_count_in_integers(Transform *t)
{
    const Recurrences *recurrences = transform_recurrences(t, t->root);
    VEC(Accumulation) sums = {0};
    Accumulation s;
    VEC_FOR (r, &recurrences->all) {
        uint32_t known = t->predicates.count;
        if (ir_is_float(r->phi->type) && find_sum(t, recurrences, r, &s) && !is_watched(&s) &&
            assume_no_rounding(t, &s))
            VEC_PUSH(t->survey->arena, &sums, s);
        else
            t->predicates.count = known;
    }
    if (!sums.count || !transform_version(t))
        return false;
    VEC_FOR (sum, &sums) {
        sum->type = IR_I64;
        rewrite(sum, &t->b);
    }
    transform_finish(t);
    return true;
}
