/* Copies of a nest for when the last dimension of an array is short: the channels of a frame, the
 * coordinates of a point. That number is both the count of one loop and the stride of another. As a
 * constant it unrolls the one, and lets the other load whole vectors and take them apart.
 *
 *     for (i) for (c < d) s += x[i * d + c];     if (d == 2) for (i) s += x[2 * i] + x[2 * i + 1];
 *                                                else if (d == 3) ...
 *
 * So it is for the width of a block of pixels, whose rows are far shorter than a wide vector. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/variables.h"

#include <stdlib.h>

enum { LARGEST_NEST = 160, LARGEST_LEAF = 32, DEEPEST = 6, WIDEST_RECORD = 4 };
/* A bit for each count that is worth a copy. */
enum { RECORDS = 1 << 2 | 1 << 3 | 1 << 4, CHANNELS = 1 << 2, BLOCKS = 1 << 8 | 1 << 16 };
enum { TRIPLES = 1 << 2 | 1 << 3, QUADS = 1 << 3 | 1 << 4 };
static const float RARE_SHARE = 1.0F / 64;

static bool scales(const IrValue *value)
{
    IrOp op = value->op;
    return op == IR_SEXT || op == IR_ZEXT || op == IR_TRUNC ||
           ((op == IR_ADD || op == IR_MUL || op == IR_SHL) && value->operands[1]->op == IR_CONST);
}

/* The number that `value` is a linear function of. */
static IrValue *number_in(IrValue *value)
{
    for (unsigned depth = 0; value && depth < DEEPEST && scales(value); depth++)
        value = value->operands[0];
    return value;
}

/* The number that the level counts up to or down from, if the nest does not change it. */
static IrValue *dimension_of(const Transform *t, const Level *level)
{
    const Counter *counter = &level->inductions->counter;
    IrValue *phi = level->may_break || level->count ? NULL : number_in(counter->value);
    if (!phi || phi->op != IR_PHI || phi->block != level->loop->header)
        return NULL;
    IrValue *start = ir_phi_value(phi, level->loop->preheader);
    IrValue *number = number_in(start->op == IR_CONST            ? counter->bound
                                : counter->bound->op == IR_CONST ? start
                                                                 : NULL);
    return number && number->op != IR_CONST && ir_is_int(number->type) && number->type != IR_I1 &&
                   loop_is_invariant(t->loop, number)
               ? number
               : NULL;
}

/* The results of a matrix product are better off in tiles, however few their columns. */
static bool stores_a_matrix(const Access *access, const Step *steps)
{
    bool is_large = false;
    for (unsigned depth = 0; depth <= access->level->depth; depth++)
        is_large |=
            steps[depth].factor || llabs(steps[depth].scale) > WIDEST_RECORD * access->bytes;
    return access->writes && access->level->depth >= 2 && is_large;
}

/* Whether an inner loop carries a value, or updates a place again and again. */
static bool reduces(const Transform *t)
{
    VEC_FOR (level, &t->nest->levels)
        if ((*level)->outer && transform_recurrences(t, *level)->all.count)
            return true;
    VEC_FOR (access, &t->nest->accesses) {
        const Step *steps =
            access->writes ? nest_steps(t->nest, access->level, access->pointer) : NULL;
        for (unsigned depth = 0; steps && depth <= access->level->depth; depth++)
            if (step_is_zero(steps[depth]))
                return true;
    }
    return false;
}

/* The count of the leaf around the access, if its rows lie end to end, and no loop between the two
 * reads one again. */
static IrValue *row_length(const Transform *t, const Access *access, const Step *steps)
{
    const Level *leaf = access->level;
    IrValue *length = leaf->outer && !leaf->loop->children.count ? dimension_of(t, leaf) : NULL;
    if (!length || steps[leaf->depth].factor || step_is_zero(steps[leaf->depth]) ||
        loop_edit_size(leaf->loop) > LARGEST_LEAF)
        return NULL;
    for (unsigned depth = leaf->depth; depth-- > 0 && !step_is_zero(steps[depth]);)
        if (number_in(steps[depth].factor) == length)
            return length;
    return NULL;
}

/* The root's count, if it takes one interleaved channel at a time. */
static IrValue *channel_count(const Transform *t, const Access *access, const Step *steps)
{
    IrValue *channels = access->level->depth == 1 ? dimension_of(t, t->root) : NULL;
    return channels && step_is(steps[0], access->bytes) && number_in(steps[1].factor) == channels &&
                   dimension_of(t, access->level) != channels
               ? channels
               : NULL;
}

/* The leaf's count, if it and the loop around it only read a block of small numbers from a plane.
 */
static IrValue *block_width(const Transform *t, const Access *access, const Step *steps)
{
    const Level *leaf = access->level;
    if (!leaf->outer || leaf->loop->children.count || leaf->outer->loop->children.count > 1 ||
        access->bytes > 2 || !step_is(steps[leaf->depth], access->bytes) ||
        !steps[leaf->depth - 1].factor || loop_edit_size(leaf->loop) > LARGEST_LEAF)
        return NULL;
    VEC_FOR (other, &t->nest->accesses)
        if (other->writes && nest_level_at(other->level, leaf->depth - 1) == leaf->outer)
            return NULL;
    IrValue *width = dimension_of(t, leaf);
    return number_in(steps[leaf->depth - 1].factor) != width ? width : NULL;
}

/* The leaf's count, if its rows are declared to have `width` elements, as in `double x[][3]`. */
static IrValue *part_of_record(const Transform *t, const Access *access, const Step *steps,
                               int64_t width)
{
    const Level *leaf = access->level;
    if (leaf->loop->children.count || !step_is(steps[leaf->depth], access->bytes) ||
        loop_edit_size(leaf->loop) > LARGEST_LEAF)
        return NULL;
    for (unsigned depth = 0; depth < leaf->depth; depth++)
        if (step_is(steps[depth], width * access->bytes))
            return dimension_of(t, leaf);
    return NULL;
}

static IrValue *part_of_triple(const Transform *t, const Access *access, const Step *steps)
{
    return part_of_record(t, access, steps, 3);
}

static IrValue *part_of_quad(const Transform *t, const Access *access, const Step *steps)
{
    return part_of_record(t, access, steps, WIDEST_RECORD);
}

/* In the order in which they are tried. */
static const struct {
    IrValue *(*find)(const Transform *t, const Access *access, const Step *steps);
    unsigned counts;
} forms[] = {{row_length, RECORDS},
             {channel_count, CHANNELS},
             {block_width, BLOCKS},
             {part_of_triple, TRIPLES},
             {part_of_quad, QUADS}};

static IrValue *find_number(const Transform *t, unsigned *counts)
{
    for (unsigned i = 0; i < COUNT_OF(forms); i++)
        VEC_FOR (access, &t->nest->accesses) {
            const Step *steps = nest_steps(t->nest, access->level, access->pointer);
            IrValue *number = steps ? forms[i].find(t, access, steps) : NULL;
            *counts = forms[i].counts;
            if (number)
                return number;
        }
    return NULL;
}

/* `value`, computed again from what `known` has for the number in it. */
static IrValue *specialised(IrBuilder *b, IrClone *known, IrValue *value, unsigned depth)
{
    if (ir_cloned(known, value) != value || !depth || !value->block || !edit_is_movable(value))
        return ir_cloned(known, value);
    IrValue *copy = NULL;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *operand = specialised(b, known, value->operands[i], depth - 1);
        if (operand == value->operands[i])
            continue;
        copy = copy ? copy : ir_copy_value(b->function, value);
        copy->operands[i] = operand;
    }
    if (!copy)
        return value;
    ir_insert(b->block, b->before, copy);
    ir_clone_set(known, value, copy);
    return copy;
}

static void add_copy(Transform *t, IrValue *number, unsigned count)
{
    IrFunction *function = t->b.function;
    IrValue *constant = ir_const(function, number->type, count);
    IrClone clone = {.from = function, .to = function}, known = clone;
    Join entry = {.block = loop_edit_copy(&clone, t->loop)};
    IrBuilder b = ir_builder_before(entry.block->last);
    entry.block->cold = false;
    ir_clone_set(&known, number, constant);
    VEC_FOR (block, &t->loop->blocks) {
        ir_cloned_block(&clone, *block)->cold = (*block)->cold;
        IR_FOR_VALUES (value, *block)
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (loop_is_invariant(t->loop, value->operands[i]))
                    ir_cloned(&clone, value)->operands[i] =
                        specialised(&b, &known, value->operands[i], DEEPEST);
    }
    float *share = &ir_cloned_block(&clone, t->loop->latch)->last->loop.share;
    *share = RARE_SHARE * (*share > 0 ? *share : 1);
    Predicate differs = {PREDICATE_CONDITION, number, constant, .comparison = IR_NE};
    checks_emit(&(Checks){&(Nest){.arena = t->survey->arena}, &t->b, .fallback = &entry},
                (Predicates){&differs, 1, 1});
}

/* Whether the loop around the root has had the choice. */
static bool is_within_candidate(const Transform *t, const IrValue *number)
{
    const Loop *outer = t->loop->parent;
    return outer && loop_is_invariant(outer, number) &&
           (loop_edit_size(outer) <= LARGEST_NEST || !outer->latch ||
            outer->latch->last->loop.stays_scalar);
}

bool transform_small_counts(Transform *t)
{
    if (t->nest->opaque || loop_edit_size(t->loop) > LARGEST_NEST)
        return false;
    VEC_FOR (access, &t->nest->accesses) {
        const Step *steps = nest_steps(t->nest, access->level, access->pointer);
        if (steps && stores_a_matrix(access, steps))
            return false;
    }
    unsigned counts = 0;
    IrValue *number = find_number(t, &counts);
    if (!number || is_within_candidate(t, number) || !reduces(t))
        return false;
    t->slots = variables_from_loop(t->loop);
    t->b = (IrBuilder){t->survey->function, t->loop->preheader, NULL, t->loop->latch->last->loc};
    ir_remove(t->b.block->last);
    for (; counts; counts &= counts - 1)
        add_copy(t, number, (unsigned)__builtin_ctz(counts));
    transform_finish(t);
    return true;
}
