/* Loop fission. An outer loop with several loops in it gets a copy for each, which makes perfect
 * nests of them. That is right unless one depends on what a later one did in an earlier row.
 *
 *     for (i) { for (j) c[i][j] = 0;   for (k) for (j) c[i][j] += a[i][k] * b[k][j]; }
 *     for (i) for (j) c[i][j] = 0;   for (i) for (k) for (j) c[i][j] += a[i][k] * b[k][j]; */
#include "vectorize/transform/transform.h"

enum { MOST_PARTS = 4, MOST_ACCESSES = 32 };

/* Whether the rows of some nest within it read the same memory, which tiles can then share. */
static bool shares_loads(const Transform *t)
{
    VEC_FOR (access, &t->nest->accesses) {
        const Step *steps =
            access->level->depth >= 2 ? nest_steps(t->nest, access->level, access->pointer) : NULL;
        if (steps && !access->writes && step_is_zero(steps[0]))
            return true;
    }
    return false;
}

static bool may_part(Transform *t)
{
    const Distance later_row = {1, ALL_ITERATIONS};
    VEC_FOR (child, &t->loop->children)
        if (loop_hands_on(*child))
            return false;
    VEC_FOR (a, &t->nest->accesses)
        VEC_FOR (b, &t->nest->accesses) {
            /* The outer loop's own loads are done in every copy. */
            if (!a->level->depth) {
                if (a->writes || !dependence_is_apart(t->nest, a, b, NULL, &t->predicates))
                    return false;
            } else if (b->level->depth && b->position < a->position &&
                       nest_level_at(a->level, 1) != nest_level_at(b->level, 1) &&
                       !dependence_is_ruled_out(t->nest, a, b, &later_row, 1, &t->predicates)) {
                return false;
            }
        }
    /* The loops that are left out must be sure to end. */
    VEC_FOR (level, &t->nest->levels)
        if ((*level)->may_break)
            return false;
    return !transform_recurrences(t, t->root)->all.count && !loop_hands_on(t->loop);
}

/* In the copy, the loops but `kept` and those within it run once, and store nothing. */
static void leave_only(const Transform *t, const IrClone *clone, const Level *kept)
{
    VEC_FOR (level, &t->nest->levels) {
        if (!(*level)->depth || nest_level_at(*level, 1) == kept)
            continue;
        IrValue *branch = ir_cloned_block(clone, (*level)->loop->latch)->last;
        bool leaves = branch->blocks[0] != ir_cloned_block(clone, (*level)->loop->header);
        branch->operands[0] = ir_const(clone->to, IR_I1, leaves);
    }
    VEC_FOR (access, &t->nest->accesses)
        if (access->writes && nest_level_at(access->level, 1) != kept)
            ir_remove(ir_cloned(clone, access->instruction));
}

bool transform_fission(Transform *t)
{
    uint32_t left = t->loop->children.count;
    if (left < 2 || left > MOST_PARTS || t->nest->accesses.count > MOST_ACCESSES ||
        !transform_is_straight(t) || !shares_loads(t) || !may_part(t) || !transform_version(t))
        return false;
    transform_warm_leaves(t);
    VEC_FOR (block, &t->loop->blocks) {
        const Level *part = nest_level(t->nest, *block);
        if (part->depth != 1 || *block != part->loop->header)
            continue;
        IrClone clone = {.from = t->b.function, .to = t->b.function};
        if (--left)
            transform_run_copy(&t->b, &clone, t->loop);
        leave_only(t, &clone, part);
    }
    transform_finish(t);
    return true;
}

/* ---- Stores that feed the inner loops ----
 *
 *     for (i) { y[i] = f(x[i]); for (k) s += y[i - k]; ... }
 *     for (i) y[i] = f(x[i]);   for (i) { for (k) s += y[i - k]; ... }
 *
 * As written the root cannot go into lanes, and each vector of `y` waits for the last store. */

/* How many of the accesses come before the first inner loop, in the root's first block. */
static uint32_t count_leading(const Transform *t)
{
    uint32_t count = 0;
    while (count < t->nest->accesses.count &&
           t->nest->accesses.items[count].instruction->block == t->loop->header)
        count++;
    return count;
}

static bool feeds_inner_loop(const Transform *t, const Access *store)
{
    const IrValue *object = address_object(t->nest->addresses, store->address);
    VEC_FOR (load, &t->nest->accesses)
        if (object && load->level->outer &&
            address_object(t->nest->addresses, load->address) == object)
            return true;
    return false;
}

/* The leading loads are done in both copies, so no store may touch them. */
static bool may_lead(Transform *t, const Access *rest)
{
    const Distance later_row = {1, ALL_ITERATIONS};
    for (const Access *leading = t->nest->accesses.items; leading < rest; leading++)
        VEC_FOR (other, &t->nest->accesses)
            if (!leading->writes
                    ? !dependence_is_apart(t->nest, leading, other, NULL, &t->predicates)
                    : other >= rest && !dependence_is_ruled_out(t->nest, other, leading, &later_row,
                                                                1, &t->predicates))
                return false;
    return true;
}

bool transform_store_ahead(Transform *t)
{
    uint32_t leading = count_leading(t);
    if (!leading)
        return false;
    const Access *first = t->nest->accesses.items, *rest = first + leading;
    bool feeds = false;
    for (const Access *access = first; access < rest; access++)
        feeds |= access->writes && feeds_inner_loop(t, access);
    if (!feeds || t->nest->accesses.count > MOST_ACCESSES || transform_stores_within(t) ||
        !transform_is_straight(t) || transform_recurrences(t, t->root)->all.count ||
        !may_lead(t, rest) || !transform_count(t, t->root) || !transform_version(t))
        return false;
    transform_warm_leaves(t);
    IrValue *number = flow_number(&t->b, 0);
    Join again = join_new(&t->b, 1);
    number = *join_fall(&t->b, &again, &number);
    Frame frame = frame_at(&t->checks.origin, &t->b, number, 0);
    for (const Access *access = first; access < rest; access++)
        if (access->writes) {
            IrValue *store = ir_copy_value(t->b.function, access->instruction);
            for (uint32_t i = 0; i < store->operand_count; i++)
                store->operands[i] = frame_value(&frame, store->operands[i]);
            ir_insert(t->b.block, t->b.before, store);
            ir_remove(access->instruction);
        }
    number = flow_add(&t->b, number, 1);
    flow_repeat_if(&t->b, flow_less(&t->b, number, t->checks.counts[0]), &again, &number)
        ->loop.share = t->loop->latch->last->loop.share;
    transform_finish(t);
    return true;
}
