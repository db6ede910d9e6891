/* Puts the loops of a perfect nest in the order that suits vector code: first those that go from
 * row to row of the output, then the one along which it lies side by side, and innermost those in
 * which it stays put, so that it can be promoted.
 *
 *     for (k) for (j) for (i) c[i][j] += a[i][k] * b[k][j];
 *     for (i) for (j) for (k) c[i][j] += a[i][k] * b[k][j];
 *
 * Each element takes in its terms in their order, as before. Where there is one row of output, the
 * terms go in strips, to keep memory read in long runs:
 *
 *     for (strip) for (c) for (r in strip) out[c] += m[r][c];
 *
 * The loops stay where they are. Each gets a new counter with the count of the loop whose place it
 * takes, and the innermost computes from those all that the old counters gave. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"

#include <stdlib.h>

enum { MOST_LEVELS = 8, MOST_ACCESSES = 32, NEAR_BYTES = 64 };
/* So many go through all the rows in one or two passes, and need no strips. */
enum { FEW_COLUMNS = 32 };

/* What the stores do from one iteration of a loop to the next, in the order of the new nest. */
typedef enum { ROLE_ROWS, ROLE_LANES, ROLE_TERMS, ROLE_MIXED } LoopRole;

/* The outer loops of a nest, which only count and load; the last may do anything but carry values.
 */
typedef struct {
    const Level *levels[MOST_LEVELS];
    LoopRole roles[MOST_LEVELS];
    unsigned order[MOST_LEVELS]; /* the old depth of each new loop */
    unsigned count;
    const Step **steps; /* by access */
} Band;

typedef struct {
    IrValue **operand, *value;
} Change;

static const Level *last_of(const Band *band)
{
    return band->levels[band->count - 1];
}

static bool stores_in(const Nest *nest, const Level *level)
{
    VEC_FOR (access, &nest->accesses)
        if (access->writes && access->level == level)
            return true;
    return false;
}

static void find_band(Transform *t, Band *band)
{
    for (const Level *level = t->root; level && band->count < MOST_LEVELS;) {
        if (level->may_break || !nest_is_counted(t->nest, level) ||
            transform_recurrences(t, level)->all.count || loop_hands_on(level->loop))
            return;
        band->levels[band->count++] = level;
        const LoopList *children = &level->loop->children;
        level = children->count == 1 && !stores_in(t->nest, level)
                    ? nest_level(t->nest, children->items[0]->header)
                    : NULL;
    }
}

static LoopRole role_of(const Transform *t, const Band *band, unsigned depth)
{
    bool is_first = true;
    LoopRole role = ROLE_MIXED;
    VEC_FOR (access, &t->nest->accesses) {
        if (!access->writes || access->level->depth < depth)
            continue;
        Step step = band->steps[access->position][depth];
        LoopRole own = step_is_zero(step)                                              ? ROLE_TERMS
                       : step_is(step, access->bytes) || step_is(step, -access->bytes) ? ROLE_LANES
                                                                                       : ROLE_ROWS;
        if (!is_first && own != role)
            return ROLE_MIXED;
        role = own;
        is_first = false;
    }
    return role;
}

static unsigned count_role(const Band *band, LoopRole role)
{
    unsigned count = 0;
    for (unsigned depth = 0; depth < band->count; depth++)
        count += band->roles[depth] == role;
    return count;
}

/* Whether some load gets to new memory in every iteration of the band. */
static bool streams(const Transform *t, const Band *band)
{
    VEC_FOR (access, &t->nest->accesses) {
        bool is_new = access->level->depth + 1 >= band->count;
        for (unsigned depth = 0; is_new && depth < band->count; depth++) {
            Step step = band->steps[access->position][depth];
            is_new = band->roles[depth] == ROLE_LANES
                         ? !step_is_zero(step)
                         : step.factor || llabs(step.scale) > NEAR_BYTES;
        }
        if (is_new)
            return true;
    }
    return false;
}

/* False if the order is right as it is, or is for a loop within the root to mend. */
static bool choose_order(Transform *t, Band *band)
{
    band->steps = ARENA_ARRAY(t->survey->arena, const Step *, t->nest->accesses.count);
    VEC_FOR (access, &t->nest->accesses) {
        const Step *steps = nest_steps(t->nest, access->level, access->pointer);
        if (!(band->steps[access->position] = steps))
            return false;
        for (unsigned depth = band->count; access->writes && depth <= access->level->depth; depth++)
            if (!step_is_zero(steps[depth]))
                return false;
    }
    unsigned placed = 0;
    bool changes = false;
    for (unsigned depth = 0; depth < band->count; depth++)
        band->roles[depth] = role_of(t, band, depth);
    for (LoopRole role = ROLE_ROWS; role < ROLE_MIXED; role++)
        for (unsigned depth = 0; depth < band->count; depth++)
            if (band->roles[depth] == role) {
                changes |= depth != placed;
                band->order[placed++] = depth;
            }
    return changes && placed == band->count && count_role(band, ROLE_LANES) == 1 &&
           (band->count == 2 || !count_role(band, ROLE_TERMS) || !streams(t, band));
}

static bool may_permute(Transform *t, const Band *band)
{
    VEC_FOR (a, &t->nest->accesses)
        VEC_FOR (b, &t->nest->accesses)
            if (!dependence_may_permute(t->nest, a, b, band->order, band->count, &t->predicates))
                return false;
    for (unsigned depth = 0; depth < band->count; depth++)
        if (!transform_count(t, band->levels[depth]))
            return false;
    return true;
}

/* Puts a loop over strips around the nest, and gives the bounds of one. */
static void add_strips(Transform *t, const Band *band, IrValue **first, IrValue **end)
{
    const VariantTuning *tuning = transform_tuning(t);
    IrBuilder *b = &t->b;
    IrValue *rows = *end, *columns = t->checks.counts[band->levels[band->order[0]]->index];
    IrValue *height =
        ir_select(b, flow_less(b, flow_number(b, tuning->short_row), columns),
                  flow_number(b, tuning->long_rows), flow_number(b, tuning->short_rows));
    Join again = join_new(b, 1);
    *first = *join_fall(b, &again, first);
    IrValue *next = ir_binary(b, IR_ADD, *first, height);
    *end = ir_binary(b, IR_SMIN, next, rows);
    IrBuilder after = {b->function, loop_edit_split_exit(t->loop), NULL, b->loc};
    IrBlock *exit = after.block->last->blocks[0];
    ir_remove(after.block->last);
    ir_phi_add(*first, next, after.block);
    ir_condbr(&after, flow_less(&after, next, rows), again.block, exit)->loop.share =
        last_of(band)->loop->latch->last->loop.share = 1.0F / 16;
}

/* The access's address, by the `numbers` of the iterations of the nest's levels. */
static IrValue *address_at(Transform *t, const Band *band, IrBuilder *b, const Access *access,
                           IrValue *const *numbers)
{
    IrValue *pointer = frame_value(&t->checks.origin, access->pointer);
    for (unsigned place = 0; place < band->count || place <= access->level->depth; place++) {
        unsigned depth = place < band->count ? band->order[place] : place;
        if (depth > access->level->depth)
            continue;
        Frame frame =
            frame_at(&t->checks.origin, b, numbers[nest_level_at(access->level, depth)->index], 0);
        pointer = frame_advance(&frame, pointer, band->steps[access->position][depth]);
    }
    return pointer;
}

/* Has the last loop of the band compute all that it took from the old counters. */
static void renumber(Transform *t, const Band *band, IrValues body, IrValue *const *numbers)
{
    const Loop *last = last_of(band)->loop;
    IrBuilder b = ir_builder_before(edit_body(last->header));
    Frame origins[MOST_LEVELS], frames[MOST_LEVELS];
    for (unsigned depth = 0; depth < band->count; depth++) {
        const Level *level = band->levels[depth];
        origins[depth] = frame_origin(&b, level->inductions, depth ? &frames[depth - 1] : NULL);
        frames[depth] = frame_at(&origins[depth], &b, numbers[level->index], 0);
    }
    VEC(Change) changes = {0};
    VEC_FOR (access, &t->nest->accesses) {
        const Level *home = nest_level(t->nest, access->pointer->block);
        IrBuilder there = ir_builder_before(access->instruction);
        if (loop_contains(last, access->instruction->block))
            VEC_PUSH(t->survey->arena, &changes,
                     {access->instruction->operands, address_at(t, band, &there, access, numbers)});
        else if (home)
            frame_set(&frames[home->depth], access->pointer,
                      address_at(t, band, &b, access, numbers));
    }
    VEC_FOR (user, &body)
        for (uint32_t i = is_load(*user) || is_store(*user); i < (*user)->operand_count; i++) {
            IrValue *x = (*user)->operands[i];
            if (loop_is_invariant(last, x) || (x->op == IR_PHI && x->block == last->header))
                VEC_PUSH(t->survey->arena, &changes,
                         {&(*user)->operands[i], frame_value(&frames[band->count - 1], x)});
        }
    VEC_FOR (change, &changes)
        *change->operand = change->value;
}

static void permute(Transform *t, const Band *band)
{
    const Loop *last = last_of(band)->loop;
    IrValues body = {0};
    VEC_FOR (block, &last->blocks)
        IR_FOR_VALUES (value, *block)
            if (value->op != IR_PHI || *block != last->header)
                VEC_PUSH(t->survey->arena, &body, value);
    IrValue **numbers = ARENA_ARRAY(t->survey->arena, IrValue *, t->nest->levels.count);
    Loc locs[MOST_LEVELS];
    for (unsigned depth = 0; depth < band->count; depth++)
        locs[depth] = band->levels[depth]->loop->latch->last->loc;
    for (unsigned place = 0; place < band->count; place++) {
        unsigned depth = band->order[place], index = band->levels[depth]->index;
        IrValue *first = flow_number(&t->b, 0), *end = t->checks.counts[index];
        uint32_t columns = band->levels[band->order[0]]->count;
        if (band->count == 2 && band->roles[depth] == ROLE_TERMS &&
            !(columns && columns <= FEW_COLUMNS))
            add_strips(t, band, &first, &end);
        numbers[index] = loop_edit_recount(band->levels[place]->loop, first, end);
        band->levels[place]->loop->latch->last->loc = locs[depth];
    }
    VEC_FOR (level, &t->nest->levels)
        if (!numbers[(*level)->index])
            numbers[(*level)->index] = loop_edit_number((*level)->loop, flow_number(&t->b, 0));
    renumber(t, band, body, numbers);
    /* These were no sums in the source, so they have no permission to be regrouped. */
    VEC_FOR (block, &last->blocks)
        IR_FOR_VALUES (value, *block)
            if (band->order[band->count - 1] != band->count - 1 &&
                loop_of(last->forest, *block) == last)
                value->flags &= ~(unsigned)(IR_REASSOC | IR_CONTRACT);
}

bool transform_interchange(Transform *t)
{
    Band band = {0};
    if (t->nest->accesses.count > MOST_ACCESSES || !transform_is_straight(t))
        return false;
    find_band(t, &band);
    if (band.count < 2 || !choose_order(t, &band) || !may_permute(t, &band) ||
        !transform_version(t))
        return false;
    if (band.count > 2 && band.roles[band.count - 1] == ROLE_LANES)
        transform_warm_leaves(t);
    permute(t, &band);
    transform_finish(t);
    return true;
}
