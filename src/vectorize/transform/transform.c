#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "opt/variables.h"
#include "vectorize/loop/ordered.h"

enum { MOST_INSTRUCTIONS = 2000, MOST_ROUNDS = 8 };

/* Nests come before the loops within them, so that checks stand as far out as they can. */
enum { ON_NESTS = 1 << 0, ON_LOOPS = 1 << 1, ON_SELECTIONS = 1 << 2, ON_SCALAR = 1 << 3 };

/* It may change how a float sum rounds. That must not depend on whether a target vectorises it. */
enum { REGROUPS = 1 << 4 };

/* It is priced beside vector code, and always made in a function that has none. */
enum { ON_LONG_SCALAR = 1 << 8 };

/* No price includes what it saves, such as masked loads through a null pointer. */
enum { UNPRICED = 1 << 9 };

const char SKIP_AHEAD[] = "skip-ahead";
const char FEW_GROUPS[] = "few-groups";

static const struct {
    const char *name;
    bool (*apply)(Transform *t);
    unsigned traits;
    bool once; /* it would apply to its own result again */
} transformations[] = {
    {WIDEN_INDICES, transform_widen_indices, ON_NESTS | ON_LOOPS, true},
    {"unswitch", transform_unswitch, ON_NESTS, false},
    {"split-modes", transform_split_modes, ON_NESTS | ON_LOOPS | UNPRICED, false},
    {"join-strides", transform_join_strides, ON_NESTS, true},
    {"store-ahead", transform_store_ahead, ON_NESTS, true},
    {"split-edges", transform_split_edges, ON_NESTS, true},
    {"count-steps", transform_count_steps, ON_NESTS, false},
    {"exit-values", transform_exit_values, ON_NESTS, false},
    {"small-counts", transform_small_counts, ON_NESTS, true},
    {"fission", transform_fission, ON_NESTS, true},
    {"interchange", transform_interchange, ON_NESTS, true},
    {"count-gap", transform_count_gap, ON_LOOPS, false},
    {"add-exit", transform_add_exit, ON_LOOPS, false},
    {"peel", transform_peel, ON_LOOPS, true},
    {"peel-last", transform_peel_last, ON_LOOPS | ON_SCALAR, true},
    {"drop-signs", transform_drop_signs, ON_LOOPS, false},
    {"unroll-periods", transform_unroll_periods, ON_LOOPS, true},
    {"spell-out-keys", transform_spell_out_keys, ON_NESTS | ON_LOOPS, true},
    {"scalar-promotion", transform_promote, ON_NESTS | ON_LOOPS | ON_LONG_SCALAR, false},
    {"promote-sums", transform_promote_sums, ON_LOOPS | REGROUPS, false},
    {"gather-terms", transform_gather_terms, ON_LOOPS | REGROUPS, false},
    {"count-in-integers", transform_count_in_integers, ON_LOOPS | REGROUPS, false},
    {"predictive-commoning", transform_carry_stores, ON_LOOPS | ON_SCALAR, true},
    {"strip-mine", transform_strip_mine, ON_NESTS, true},
    {"defer-modulus", transform_defer_modulus, ON_LOOPS, false},
    {"distribute", transform_distribute, ON_LOOPS, true},
    {"unit-strides", transform_unit_strides, ON_NESTS | ON_LOOPS, true},
    {"double-strides", transform_double_strides, ON_NESTS, true},
    {FEW_GROUPS, transform_few_groups, ON_LOOPS, true},
    {"private-tables", transform_private_tables, ON_LOOPS | ON_SCALAR, true},
    {"copy-tables", transform_copy_tables, ON_LOOPS, true},
    {"split-into-runs", transform_split_into_runs, ON_LOOPS, true},
    {SKIP_AHEAD, transform_skip_ahead, ON_SELECTIONS, true},
};

const char *transform_name(unsigned index)
{
    return index < COUNT_OF(transformations) ? transformations[index].name : NULL;
}

static unsigned traits_of(const char *name)
{
    for (unsigned i = 0; i < COUNT_OF(transformations); i++)
        if (transformations[i].name == name)
            return transformations[i].traits;
    return 0;
}

bool transform_always_pays(const char *name)
{
    return traits_of(name) & (ON_SCALAR | UNPRICED);
}

bool transform_has_regrouped(const Schedule *schedule)
{
    VEC_FOR (move, &schedule->made)
        if (traits_of(move->name) & REGROUPS)
            return true;
    return false;
}

void transform_unhoist(const Transform *t)
{
    for (uint32_t i = t->hoisted.count; i-- > 0;)
        edit_move(t->hoisted.items[i].value, t->hoisted.items[i].next);
}

static bool can_check(Transform *t)
{
    if (!t->checks.ignores_steps && !predicates_no_wrap(&t->predicates, t->nest))
        return false;
    VEC_FOR (predicate, &t->predicates)
        if (predicate->strides.count && t->root->may_break)
            return false;
    return true;
}

bool transform_version(Transform *t)
{
    IrFunction *function = t->survey->function;
    bool can = can_check(t);
    transform_unhoist(t);
    if (!can)
        return false;
    t->slots = variables_from_loop(t->loop);
    t->clone = (IrClone){.from = function, .to = function};
    t->fallback.block = loop_edit_copy(&t->clone, t->loop);
    VEC_FOR (hoisted, &t->hoisted) {
        hoisted->value->flags &= ~(unsigned)IR_NSW;
        edit_move(hoisted->value, t->loop->preheader->last);
    }
    t->b = (IrBuilder){function, t->loop->preheader, NULL, t->loop->latch->last->loc};
    ir_remove(t->b.block->last);
    t->checks.nest = t->nest;
    t->checks.b = &t->b;
    t->checks.fallback = &t->fallback;
    checks_emit(&t->checks, t->predicates);
    return true;
}

void transform_finish(Transform *t)
{
    ir_br(&t->b, t->loop->header);
    ir_move_phi_source(t->loop->header, t->loop->preheader, t->b.block);
    ir_apply_replacements(t->b.function);
    variables_to_ssa(t->b.function, t->slots);
}

void transform_warm_leaves(const Transform *t)
{
    VEC_FOR (block, &t->loop->blocks)
        if (!loop_of(t->loop->forest, *block)->children.count)
            ir_cloned_block(&t->clone, *block)->cold = false;
}

void transform_run_copy(IrBuilder *b, IrClone *clone, const Loop *loop)
{
    IrBlock *last = ir_clone_blocks(clone, loop->blocks, b->block);
    IrBlock *header = ir_cloned_block(clone, loop->header);
    IrValue *branch = ir_cloned_block(clone, loop->latch)->last;
    ir_move_phi_source(header, loop->preheader, b->block);
    ir_br(b, header);
    b->block = branch->blocks[branch->blocks[0] == header] = ir_new_block(b->function, last);
}

bool transform_count(Transform *t, const Level *level)
{
    return !level->may_break && predicates_count(&t->predicates, t->nest, level, 1, ALL_ITERATIONS);
}

bool transform_is_straight(const Transform *t)
{
    VEC_FOR (block, &t->loop->blocks)
        if ((*block)->last->op != IR_BR && *block != loop_of(t->loop->forest, *block)->latch)
            return false;
    return !t->nest->opaque;
}

bool transform_stores_within(const Transform *t)
{
    VEC_FOR (access, &t->nest->accesses)
        if (access->writes && access->level->outer)
            return true;
    return false;
}

Recurrences *transform_recurrences(const Transform *t, const Level *level)
{
    return recurrence_find(t->survey->arena, level->inductions, t->survey->uses);
}

const Model *transform_model(const Transform *t)
{
    static const Target any = {.name = "any", .vector_bits = 128, .costs = &portable_costs};
    static const Plan plan = {.target = &any, .width = 128};
    return model_of_loop(t->survey, t->loop, &plan, ARENA_NEW(t->survey->arena, Attempt));
}

RefusalCode transform_obstacle(const Transform *t)
{
    const Model *m = transform_model(t);
    return !m->graph.refusal.code && model_has_busy_scan(m) ? REFUSAL_PARTIAL_RESULT_USED
                                                            : m->graph.refusal.code;
}

typedef struct {
    Schedule *schedule;
    unsigned phase;
    uint32_t earlier; /* how many moves were made before this round */
    IrBlocks changed; /* the headers of the nests that it has changed */
} Round;

static uint32_t count_assumptions(const Nest *nest)
{
    uint32_t count = 0;
    VEC_FOR (level, &nest->levels)
        count += (*level)->inductions->assumptions.count;
    return count;
}

/* What lies within a nest that has just changed waits, as the nest may have more moves to make. */
static bool must_wait(const Round *round, const Loop *loop)
{
    while ((loop = loop->parent))
        VEC_FOR (header, &round->changed)
            if (*header == loop->header)
                return true;
    return false;
}

static bool transform_loop(Survey *survey, const Loop *loop, void *context)
{
    Round *round = context;
    Schedule *schedule = round->schedule;
    if ((round->phase == ON_NESTS) != (loop->children.count > 0) ||
        loop_edit_size(loop) > MOST_INSTRUCTIONS || loop->latch->last->loop.takes_leftovers ||
        must_wait(round, loop) || (loop->children.count && loop->latch->last->loop.stays_scalar))
        return false;
    Nest *nest = NULL;
    for (unsigned i = 0; i < COUNT_OF(transformations); i++) {
        Move move = {transformations[i].name, loop->latch->last->loc};
        if (!(transformations[i].traits & round->phase) ||
            schedule_lists(&schedule->forbidden, schedule->forbidden.count, move) ||
            (transformations[i].once && schedule_lists(&schedule->made, round->earlier, move)))
            continue;
        /* One that did not apply may have assumed what the next has no need to check. */
        if (!nest || count_assumptions(nest))
            nest = nest_analyse(survey->arena, survey->addresses, loop);
        Transform t = {.survey = survey, .nest = nest, .root = nest_root(nest), .loop = loop};
        t.stays_scalar = round->phase == ON_LONG_SCALAR;
        if (!transformations[i].apply(&t))
            continue;
        VEC_PUSH(schedule->arena, &round->changed, loop->header);
        return schedule_take(schedule, move);
    }
    return false;
}

static bool do_round(IrFunction *function, Schedule *schedule, unsigned phase)
{
    return survey_each_loop(function, transform_loop,
                            &(Round){schedule, phase, schedule->made.count, {0}});
}

void transform_loops(IrFunction *function, Schedule *schedule)
{
    Arena callers = arena_set_aside(function->module->scratch);
    bool widened = transform_widen_straight_indices(function, schedule);
    arena_take_back(function->module->scratch, callers);
    if (widened)
        opt_clean_up(function);
    for (unsigned phase = ON_NESTS; phase <= ON_LOOPS; phase *= 2)
        for (unsigned i = 0; i < MOST_ROUNDS && do_round(function, schedule, phase); i++)
            opt_canonicalize_by(function, schedule);
}

void transform_selections(IrFunction *function, Schedule *schedule)
{
    if (!do_round(function, schedule, ON_SELECTIONS))
        return;
    opt_remove_dead(function);
    if (opt_simplify(function))
        opt_remove_dead(function);
}

void transform_scalar_loops(IrFunction *function, const Moves *made, bool are_short)
{
    unsigned found = 0;
    VEC_FOR (move, made)
        found |= traits_of(move->name);
    Schedule schedule = {.arena = function->module->arena};
    if (!are_short && do_round(function, &schedule, ON_LONG_SCALAR))
        opt_canonicalize(function, false);
    if (found & ON_SCALAR && do_round(function, &schedule, ON_SCALAR))
        opt_clean_up(function);
}
