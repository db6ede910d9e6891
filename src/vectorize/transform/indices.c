/* Widens indices of 32 bits that may wrap. With an unsigned `i`, `a[i]` and `a[i + 1]` need not be
 * neighbours, so nothing could load them together. Once a check has shown that the least and the
 * greatest of such a family do not wrap, each is the least plus a constant, in 64 bits. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"

enum {
    MOST_PARTS = 6,
    DEEPEST = 8,
    WIDEST_FAMILY = 1 << 20,
    LARGEST_FUNCTION = 8000,
    LEAST_MEMBERS = 8
};

const char WIDEN_INDICES[] = "widen-indices";

/* A sum of multiples of values, modulo 2^32. It has no padding, so that it can be a key. */
typedef struct {
    IrValue *values[MOST_PARTS]; /* by rising id */
    uint32_t factors[MOST_PARTS];
    uint32_t count, is_signed;
} Form;

/* One term of an address. */
typedef struct {
    IrValue *access;
    uint32_t term;
    int32_t constant;
} Member;

typedef struct {
    Form form;
    VEC(Member) members;
    Member least, greatest;
} Family;

typedef struct {
    Survey *survey;
    Map by_form;
    VEC(Family *) all;
} Families;

static bool add_part(Form *form, IrValue *value, uint32_t factor)
{
    uint32_t at = 0;
    while (at < form->count && form->values[at]->id < value->id)
        at++;
    if (at == form->count || form->values[at] != value) {
        if (form->count == MOST_PARTS)
            return false;
        for (uint32_t i = form->count++; i > at; i--) {
            form->values[i] = form->values[i - 1];
            form->factors[i] = form->factors[i - 1];
        }
        form->values[at] = value;
        form->factors[at] = 0;
    }
    form->factors[at] += factor;
    return true;
}

static bool take_apart(Form *form, uint32_t *constant, IrValue *value, uint32_t factor,
                       unsigned depth)
{
    IrValue *const *in = value->operands;
    if (value->op == IR_CONST) {
        *constant += factor * (uint32_t)value->bits;
        return true;
    }
    if (depth && (value->op == IR_ADD || value->op == IR_SUB))
        return take_apart(form, constant, in[0], factor, depth - 1) &&
               take_apart(form, constant, in[1], value->op == IR_SUB ? -factor : factor, depth - 1);
    if (depth && value->op == IR_MUL && in[1]->op == IR_CONST)
        return take_apart(form, constant, in[0], factor * (uint32_t)in[1]->bits, depth - 1);
    if (depth && value->op == IR_SHL && in[1]->op == IR_CONST && in[1]->bits < 32)
        return take_apart(form, constant, in[0], factor << in[1]->bits, depth - 1);
    return add_part(form, value, factor);
}

static void note_access(Families *f, IrValue *access)
{
    Arena *arena = f->survey->arena;
    const AddressOrigin *origin = survey_address(f->survey, access).origin;
    for (uint32_t i = 0; i < origin->term_count; i++) {
        Form form = {.is_signed = origin->terms[i].is_signed};
        uint32_t constant = 0;
        if (origin->terms[i].value->type != IR_I32 ||
            !take_apart(&form, &constant, origin->terms[i].value, 1, DEEPEST))
            continue;
        Member member = {access, i, (int32_t)constant};
        void **slot = map_slot(arena, &f->by_form, &form, sizeof form);
        if (!*slot) {
            *slot = arena_copy(arena, &(Family){form, .least = member, .greatest = member},
                               sizeof(Family));
            VEC_PUSH(arena, &f->all, *slot);
        }
        Family *family = *slot;
        VEC_PUSH(arena, &family->members, member);
        family->least = member.constant < family->least.constant ? member : family->least;
        family->greatest = member.constant > family->greatest.constant ? member : family->greatest;
    }
}

static bool has_neighbours(const Family *family)
{
    int64_t span = (int64_t)family->greatest.constant - family->least.constant;
    return span > 0 && span < WIDEST_FAMILY;
}

static IrValue *index_of(const Families *f, Member member)
{
    return survey_address(f->survey, member.access).origin->terms[member.term].value;
}

/* The family's least index, from `values`, or with NULL from its own. */
static IrValue *emit_least(IrBuilder *b, const Family *family, IrValue *const *values)
{
    IrValue *sum = NULL;
    for (uint32_t i = 0; i < family->form.count; i++) {
        IrValue *part = ir_binary_const(b, IR_MUL, (values ? values : family->form.values)[i],
                                        family->form.factors[i]);
        sum = sum ? ir_binary(b, IR_ADD, sum, part) : part;
    }
    return ir_binary_const(b, IR_ADD, sum, (uint32_t)family->least.constant);
}

/* An access may be in several families. Its old address is kept in `widened`, and changed there. */
static void widen_family(const Families *f, const Family *family, Map *widened)
{
    Arena *arena = f->survey->arena;
    VEC_FOR (member, &family->members) {
        IrValue *access = member->access;
        void **slot = map_slot(arena, widened, &access->id, sizeof access->id);
        if (!*slot) {
            Address old = survey_address(f->survey, access);
            AddressOrigin *origin = arena_copy(arena, old.origin, sizeof *origin);
            origin->terms =
                arena_copy(arena, origin->terms, origin->term_count * sizeof *origin->terms);
            *slot = arena_copy(arena, &(Address){origin, old.offset}, sizeof old);
        }
        Address *address = *slot;
        AddressTerm *term = (AddressTerm *)&address->origin->terms[member->term];
        IrBuilder b = ir_builder_before(access);
        term->value = emit_least(&b, family, NULL);
        address->offset = (int64_t)((uint64_t)address->offset +
                                    (uint64_t)term->scale *
                                        (uint64_t)(member->constant - family->least.constant));
        access->operands[0] = edit_emit_address(&b, *address);
    }
}

/* If neither end wraps in the nest, they stay as far apart as they are in its first iteration. */
static bool assume_no_wrap(Transform *t, const Families *f, const Family *family)
{
    const Member ends[] = {family->least, family->greatest};
    for (unsigned i = 0; i < COUNT_OF(ends); i++) {
        const Access *access = nest_access(t->nest, ends[i].access);
        if (!nest_steps(t->nest, access->level, access->pointer))
            return false;
    }
    return predicates_add(
        &t->predicates, t->nest,
        (Predicate){PREDICATE_RANGE, index_of(f, ends[0]), index_of(f, ends[1]),
                    .comparison = IR_LE | (family->form.is_signed ? IR_SIGNED : 0)});
}

bool transform_widen_indices(Transform *t)
{
    Families f = {.survey = t->survey}, chosen = f;
    Map widened = {0};
    VEC_FOR (access, &t->nest->accesses)
        note_access(&f, access->instruction);
    VEC_FOR (family, &f.all)
        if (has_neighbours(*family) && assume_no_wrap(t, &f, *family))
            VEC_PUSH(t->survey->arena, &chosen.all, *family);
    if (!chosen.all.count || !transform_version(t))
        return false;
    VEC_FOR (family, &chosen.all)
        widen_family(&f, *family, &widened);
    transform_finish(t);
    return true;
}

/* ---- In a function with no loops ---- */

static bool is_from_parameters(const Family *family)
{
    for (uint32_t i = 0; i < family->form.count; i++)
        if (!edit_from_parameters(NULL, NULL, NULL, family->form.values[i]))
            return false;
    return !family->form.is_signed;
}

/* No unsigned family wraps if none of their least indices has its top bit set. */
static void check_at_entry(IrFunction *function, const Families *chosen)
{
    IrBlock *entry = function->first;
    IrBuilder b = {function, entry, NULL, entry->last->loc};
    IrBlock *body = ir_split_block(edit_after_slots(function));
    IrBlocks blocks = ir_list_blocks(function);
    IrClone cold = {.from = function, .to = function}, same = cold;
    ir_clone_blocks(&cold, (IrBlocks){blocks.items + 1, blocks.count - 1, 0}, NULL);
    for (uint32_t i = 1; i < blocks.count; i++)
        ir_cloned_block(&cold, blocks.items[i])->cold = true;
    IrValue *any = ir_const(function, IR_I32, 0), *none = any;
    VEC_FOR (family, &chosen->all) {
        IrValue *values[MOST_PARTS];
        for (uint32_t i = 0; i < (*family)->form.count; i++)
            values[i] = edit_from_parameters(&b, &same, NULL, (*family)->form.values[i]);
        any = ir_binary(&b, IR_OR, any, emit_least(&b, *family, values));
    }
    Predicate fits = {PREDICATE_RANGE, any, none, .comparison = IR_GE | IR_SIGNED};
    Nest nest = {.arena = chosen->survey->arena};
    checks_emit(&(Checks){&nest, &b, .fallback = &(Join){.block = ir_cloned_block(&cold, body)}},
                (Predicates){&fits, 1, 1});
    ir_br(&b, body);
}

bool transform_widen_straight_indices(IrFunction *function, Schedule *schedule)
{
    Arena *scratch = function->module->scratch;
    if (edit_function_size(function) > LARGEST_FUNCTION || loop_find(scratch, function)->all.count)
        return false;
    Families f = {.survey = survey_function(scratch, function)}, chosen = f;
    Map widened = {0};
    uint32_t members = 0;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (is_load(value) || is_store(value))
                note_access(&f, value);
    VEC_FOR (family, &f.all)
        if (has_neighbours(*family) && is_from_parameters(*family)) {
            VEC_PUSH(scratch, &chosen.all, *family);
            members += (*family)->members.count;
        }
    if (members < LEAST_MEMBERS || !schedule_take(schedule, (Move){WIDEN_INDICES, function->loc}))
        return false;
    check_at_entry(function, &chosen);
    VEC_FOR (family, &chosen.all)
        widen_family(&f, *family, &widened);
    return true;
}
