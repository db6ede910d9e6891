/* Decides how the loops within a vectorised loop run, and makes their nodes. */
#include "vectorize/loop/outer.h"

#include <stdlib.h>

enum { MOST_INNER_LOOPS = 6, FUSED_TURNS = 4 };

/* The phi that is `value` or is updated to it, unless that is an induction. One phi may be the
 * update of another, which then lags behind it. */
static IrValue *phi_for(const Level *level, const IrValue *value)
{
    IrValue *found = NULL;
    IR_FOR_PHIS (phi, level->loop->header)
        if (!induction_known(level->inductions, phi, &(Step){0}) &&
            (phi == value || (!found && ir_phi_value(phi, level->loop->latch) == value)))
            found = phi;
    return found;
}

/* Whether all that is used after an inner loop is what it carries round, counters aside. */
static bool has_plain_results(const Model *m)
{
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (user, *block)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                const Level *home = nest_level(m->nest, user->operands[i]->block);
                if (home && !loop_contains(home->loop, *block) && !phi_for(home, user->operands[i]))
                    return false;
            }
    return true;
}

static InnerLoop *loop_for(const Inner *inner, const Level *level)
{
    VEC_FOR (loop, &inner->loops)
        if ((*loop)->level == level)
            return *loop;
    return NULL;
}

static bool add_loop(Model *m, const Level *level)
{
    Inner *inner = m->inner;
    bool is_leaf = !level->loop->children.count;
    Slant slant = nest_slant(m->nest, level);
    bool slopes = is_leaf && slant.with == m->level && !m->level->outer;
    if (inner->loops.count == MOST_INNER_LOOPS || level->may_break || inner->slope ||
        !(slopes || nest_is_counted(m->nest, level)) || (is_leaf && level->loop->blocks.count > 1))
        return false;
    inner->slope = slant.slope;
    InnerLoop *loop = ARENA_NEW(m->nest->arena, InnerLoop);
    *loop = (InnerLoop){level, loop_for(inner, level->outer),
                        .graph = {.survey = m->graph.survey,
                                  .plan = m->graph.plan,
                                  .attempt = m->graph.attempt,
                                  .place = m->graph.place,
                                  .recurrences = m->recurrences,
                                  .within = level->loop}};
    inner->is_chain &= loop->outer == inner->leaf;
    inner->leaf = loop;
    VEC_PUSH(m->nest->arena, &inner->loops, loop);
    return true;
}

bool outer_find(Model *model)
{
    Inner *inner = ARENA_NEW(model->nest->arena, Inner);
    bool works = inner->is_chain = true;
    model->inner = inner;
    VEC_FOR (block, &model->loop->blocks) {
        const Level *level = nest_level(model->nest, *block);
        if (level != model->level && *block == level->loop->header)
            works = works && add_loop(model, level);
    }
    if (!works || !has_plain_results(model)) {
        model->inner = NULL;
        return refuse(&model->graph.refusal, REFUSAL_INNER_LOOP, NO_LOC);
    }
    VEC_FOR (loop, &inner->loops)
        if (!(*loop)->level->loop->children.count)
            (*loop)->model = model_of_level(model->graph.survey, model->nest, (*loop)->level,
                                            model->graph.plan, model->graph.attempt);
    /* A frame steps through memory, once it knows that it can. */
    VEC_FOR (access, &model->nest->accesses)
        for (const Level *level = access->level; level->depth > model->level->depth;
             level = level->outer)
            induction_step_as_is(level->inductions, access->pointer, &(Step){0});
    return true;
}

static Graph *graph_of(Model *m, InnerLoop *loop)
{
    return loop ? &loop->graph : &m->graph;
}

static Node *narrowed_bundle(Model *m, InnerLoop *loop, IrValue *value)
{
    return model_use(m, graph_bundle_one(graph_of(m, loop), value));
}

bool outer_find_store(Model *m, Output *output)
{
    Inner *inner = m->inner;
    IrValue *store = output->stores.items[0];
    inner->stores = true;
    return output->stores.count == 1 && inner->loops.count == 1 && !inner->slope &&
           !m->level->outer && !m->revisits &&
           induction_step(m->level->inductions, store->operands[0], &output->step) &&
           step_is(output->step, ir_size(accessed_type(store))) &&
           (output->node = narrowed_bundle(m, inner->leaf, store->operands[1])) &&
           (store->op != IR_STORE_IF ||
            (output->guard = narrowed_bundle(m, inner->leaf, store->operands[2])));
}

/* A later lane gets ahead of what an earlier one does in the same iteration or a later. */
static bool keeps_lanes_apart(const Model *m, const Access *a, const Access *b,
                              Predicates *predicates)
{
    const Distance lanes = {1, ALL_ITERATIONS};
    return dependence_is_ruled_out(m->nest, a, b, (Distance[]){lanes, {0, 0}}, 2, predicates) &&
           dependence_is_ruled_out(m->nest, a, b, (Distance[]){lanes, {-ALL_ITERATIONS, -1}}, 2,
                                   predicates);
}

bool outer_may_store(const Model *m, const Access *store, Predicates *predicates)
{
    VEC_FOR (other, &m->nest->accesses) {
        bool is_within = other->level == store->level;
        if (is_within ? !keeps_lanes_apart(m, store, other, predicates) ||
                            !keeps_lanes_apart(m, other, store, predicates)
                      : !dependence_is_apart(m->nest, store, other, NULL, predicates))
            return false;
        if (is_within && !other->writes && other->position > store->position &&
            !dependence_is_apart(m->nest, store, other, store->level, predicates))
            return false;
    }
    return true;
}

/* Has the loop that computes `needed` carry it. Sets `*added` if that is new. */
static bool add_value(Model *m, const IrValue *needed, bool *added)
{
    InnerLoop *loop = loop_for(m->inner, nest_level(m->nest, needed->block));
    const Loop *own = loop->level->loop;
    IrValue *phi = phi_for(loop->level, needed);
    VEC_FOR (value, &loop->values)
        if (value->phi == phi)
            return true;
    if (!phi || phi->type == IR_I1 ||
        recurrence_sources(m->recurrences, ir_phi_value(phi, own->latch)))
        return false;
    InnerValue value = {phi, ir_phi_value(phi, own->latch),
                        narrowed_bundle(m, loop->outer, ir_phi_value(phi, own->preheader)), NULL};
    VEC_PUSH(m->nest->arena, &loop->values, value);
    *added = true;
    return value.start != NULL;
}

/* Makes the updates of the values of every loop but `skipped`, and of those that they need. */
static bool find_values(Model *m, const InnerLoop *skipped)
{
    for (bool added = true; added;) {
        added = false;
        for (uint32_t i = 0; i <= m->inner->loops.count; i++) {
            InnerLoop *loop = i ? m->inner->loops.items[i - 1] : NULL;
            for (uint32_t k = 0; loop && loop != skipped && k < loop->values.count; k++) {
                InnerValue *value = &loop->values.items[k];
                if (!value->next && !(value->next = narrowed_bundle(m, loop, value->result)))
                    return false;
            }
            const Graph *graph = graph_of(m, loop);
            for (uint32_t k = 0; k < graph->inner.count; k++)
                if (!add_value(m, graph->inner.items[k]->members[0], &added))
                    return false;
        }
    }
    return true;
}

bool outer_has_neighbours(const Model *m)
{
    IR_FOR_VALUES (value, m->inner->leaf->level->loop->header) {
        Step step;
        if (is_load(value) && (!induction_step(m->level->inductions, value->operands[0], &step) ||
                               !(step_is_zero(step) || step_is(step, ir_size(value->type)))))
            return false;
    }
    return true;
}

/* Whether something after an innermost loop needs what one of its phis was in the last iteration.
 */
static bool needs_last_phi(const Model *m)
{
    for (uint32_t i = 0; i <= m->inner->loops.count; i++) {
        const InnerLoop *user = i ? m->inner->loops.items[i - 1] : NULL;
        VEC_FOR (node, &(user ? &user->graph : &m->graph)->inner) {
            const IrValue *value = (*node)->members[0];
            const InnerLoop *home = loop_for(m->inner, nest_level(m->nest, value->block));
            if (value->op == IR_PHI && home != user && home->model)
                return true;
        }
    }
    return false;
}

/* Each row's frame gives the leaf what it takes from the loops around it, and knows nothing that
 * those carry. */
static bool takes_carried(const Model *m)
{
    InnerLoop *leaf = m->inner->leaf;
    IR_FOR_VALUES (value, leaf->level->loop->header)
        for (uint32_t i = 0; i < value->operand_count; i++) {
            IrValue *x = value->operands[i];
            bool is_start = value->op == IR_PHI && phi_for(leaf->level, value) &&
                            value->blocks[i] == leaf->level->loop->preheader;
            if (leaf->outer && !is_start && loop_is_invariant(leaf->level->loop, x) &&
                graph_follows_inner(&leaf->graph, x))
                return true;
        }
    return false;
}

/* A loop within another is modelled only for a tile, which goes by columns. */
static bool suits_rows(const Model *m)
{
    const Model *inner = m->inner->leaf->model;
    bool suits = m->inner->is_chain && !m->level->outer && !inner->graph.refusal.code &&
                 !inner->revisits && !(inner->traits & (NODE_UNMASKED | NODE_IN_TURN)) &&
                 !(inner->traits & NODE_SCATTERED && outer_has_neighbours(m)) &&
                 !needs_last_phi(m) && !takes_carried(m);
    VEC_FOR (r, &inner->recurrences->all)
        suits &= r->traits & PERMITS_POOLING && !r->assumptions.count && r->type != IR_I1;
    VEC_FOR (stream, &inner->streams)
        suits &= !stream->shared;
    return suits;
}

/* Whether lanes can be switched off as they come to the ends of their rows. */
static bool lanes_may_stop(const Model *m)
{
    VEC_FOR (value, &m->inner->leaf->values)
        if (value->next->traits & (NODE_UNMASKED | NODE_FROM_ZERO))
            return false;
    return !needs_last_phi(m);
}

bool outer_complete(Model *model)
{
    Inner *inner = model->inner;
    bool works = !model->exits.count && !model->recurrences->previous &&
                 (model->graph.inner.count || inner->leaf->graph.inner.count) &&
                 find_values(model, inner->leaf);
    inner->by_rows =
        works && !inner->stores && !model->graph.plan->longest_leaf && suits_rows(model);
    if (inner->by_rows) {
        IR_FOR_VALUES (value, inner->leaf->level->loop->header) {
            Step step;
            inner->shares_loads |=
                is_load(value) &&
                induction_step(model->level->inductions, value->operands[0], &step) &&
                step_is_zero(step);
        }
        inner->rows_may_stop = !(model->traits & NODE_UNMASKED);
        model->traits |= NODE_UNMASKED;
    }
    return inner->by_rows ||
           (works && find_values(model, NULL) && (!inner->slope || lanes_may_stop(model))) ||
           refuse(&model->graph.refusal, REFUSAL_INNER_LOOP, NO_LOC);
}

/* Whether an iteration can be done again with its results left out, although what it loads may have
 * changed since. */
static bool may_repeat(const Model *m)
{
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (ir_traits(value) & IR_TRAPS && !is_store(value) &&
                !(value->op == IR_LOAD &&
                  induction_known(m->level->inductions, value->operands[0], &(Step){0})))
                return false;
    return true;
}

Ending outer_ending(const Model *m, const Plan *plan)
{
    VEC_FOR (output, &m->outputs)
        if (output->form != OUTPUT_FILLS)
            return ENDING_SCALAR;
    bool masks = m->inner->by_rows ? m->inner->rows_may_stop
                                   : !(m->traits & NODE_UNMASKED) && m->outputs.count;
    if (m->traits & (NODE_SCANS | NODE_FROM_ZERO))
        return ENDING_SCALAR;
    if (masks && m->least_bits && target_masks_loads(plan->target, ir_int_type(m->least_bits)))
        return ENDING_MASK;
    return m->outputs.count && may_repeat(m) && !m->inner->stores ? ENDING_OVERLAP : ENDING_SCALAR;
}

static bool is_logic(const IrValue *value)
{
    return value->op == IR_AND || value->op == IR_OR || value->op == IR_XOR;
}

/* Whether a chain round the leaf ends and begins with logic, which one instruction can do. */
static bool fuses_logic(const Model *m)
{
    const InnerLoop *leaf = m->inner->leaf;
    VEC_FOR (value, &leaf->values)
        IR_FOR_VALUES (user, value->phi->block)
            if (m->graph.plan->target->mask_registers && is_logic(value->result) &&
                is_logic(user) &&
                (user->operands[0] == value->phi || user->operands[1] == value->phi))
                return true;
    return false;
}

unsigned outer_turns(const Model *m, unsigned lanes)
{
    unsigned turns = 1;
    if (m->inner->by_rows || m->inner->stores || needs_last_phi(m))
        return 1;
    VEC_FOR (access, &m->nest->accesses) {
        Step down, along;
        unsigned size = (unsigned)access->bytes;
        if (access->instruction->op == IR_LOAD && !access->level->loop->children.count &&
            LANE_BLOCK / size > turns &&
            induction_known(m->level->inductions, access->pointer, &down) &&
            induction_known(access->level->inductions, access->pointer, &along) &&
            step_is(along, size) && (down.factor || llabs(down.scale) >= LANE_BLOCK))
            turns = LANE_BLOCK / size;
    }
    return turns > lanes ? 1 : turns == 1 && fuses_logic(m) ? FUSED_TURNS : turns;
}

void outer_take_plan(const Model *model, const Plan *plan)
{
    VEC_FOR (loop, &model->inner->loops) {
        (*loop)->graph.plan = plan;
        (*loop)->graph.attempt = model->graph.attempt;
    }
}

bool outer_plan(Body *body)
{
    const Model *m = body->model;
    Plan *plan = arena_copy(m->nest->arena, body->plan, sizeof *plan);
    plan->is_for_rows = true;
    outer_take_plan(m, plan);
    body->turns = outer_turns(m, body->iterations);
    if (!m->inner->by_rows)
        return true;
    m->inner->least_rows = body->iterations / 2;
    body->rows = ARENA_NEW(m->nest->arena, Body);
    if (!body_plan(body->rows, m->inner->leaf->model, plan, m->graph.attempt) ||
        body->rows->ending == ENDING_SCALAR)
        return false;
    VEC_FOR (track, &body->rows->tracks)
        if (!ir_is_vector(track->type) || ir_element(track->type) == IR_I1)
            return false;
    return true;
}

bool outer_limit_counts(const Model *model, const Plan *plan, const Body *rows,
                        Predicates *predicates)
{
    /* A load waits long for a masked store that reaches into its row. */
    if (model->least_bits && model->inner->stores && nest_stores_in_place(model->nest) &&
        !predicates_count(predicates, model->nest, model->level, plan->width / model->least_bits,
                          ALL_ITERATIONS))
        return false;
    if (rows && !predicates_count(predicates, model->nest, model->level, model->inner->least_rows,
                                  ALL_ITERATIONS))
        return false;
    int64_t longest = rows ? (int64_t)rows->longest_pass : plan->longest_leaf;
    if (rows && !model->inner->shares_loads)
        longest = body_tuning(rows)->longest_row_bytes / (plan->width / 8) * rows->iterations;
    /* So does a partial step of a row, which only a long one makes up for. */
    int64_t shortest = !rows                               ? 1
                       : nest_stores_in_place(model->nest) ? 2 * rows->iterations
                                                           : body_least_count(rows);
    VEC_FOR (loop, &model->inner->loops) {
        bool is_leaf = *loop == model->inner->leaf;
        if (!predicates_slanted_count(predicates, model->nest, (*loop)->level,
                                      is_leaf ? shortest : 1,
                                      longest && is_leaf ? longest : ALL_ITERATIONS))
            return false;
    }
    return true;
}
