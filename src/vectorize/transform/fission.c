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
