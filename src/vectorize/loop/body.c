/* Cuts a loop into vectors: how many iterations make a step, and what its accumulators are. */
#include "vectorize/loop/body.h"

#include "vectorize/loop/ordered.h"
#include "vectorize/loop/outer.h"

enum {
    LEAST_PASS = 4096, /* iterations that a narrow accumulator must last */
    MOST_FIXED_LANES = 16
};

const char *body_ending(const Body *body)
{
    static const char *const endings[] = {"mask", "overlap", "scalar"};
    return endings[body->ending];
}

/* The fewest iterations whose elements fill whole vectors, if those are few. */
static unsigned iterations_for(const Plan *plan, const Node *node, unsigned period)
{
    unsigned lanes = node_lanes(plan, node), even = period & -period;
    unsigned iterations = even < lanes ? lanes / even : 1;
    return iterations * period <= plan->target->costs->loops.separate_chunks * lanes ||
                   period < lanes
               ? iterations
               : 1;
}

static unsigned choose_iterations(const Model *m, const Plan *plan)
{
    unsigned most = 1, wide = plan->width / (m->least_bits ? m->least_bits : 32);
    bool by_lane = m->leaves_early || m->revisits || (m->has_scans && !m->outputs.count);
    if (m->side_by_side)
        return 1;
    VEC_FOR (stream, &m->streams) {
        unsigned own = iterations_for(plan, stream->node, stream->period);
        most = own > most ? own : most;
        by_lane |= stream->period == 1 && stream->node->least_bits;
    }
    VEC_FOR (output, &m->outputs) {
        unsigned own = iterations_for(plan, output->node,
                                      output->update || output->members ? 1 : output->stores.count);
        most = own > most ? own : most;
        by_lane |= output->stores.count == 1 || output->members;
    }
    most = by_lane && wide > most ? wide : most;
    for (uint32_t i = 0; i < m->recurrences->all.count; i++)
        if (m->scans[i] && m->scans[i]->in[1] && scan_lanes(plan, m->scans[i]) > most)
            most = scan_lanes(plan, m->scans[i]);
    if (m->inner && m->inner->by_rows && most > plan->target->costs->loops.most_rows)
        most = plan->target->costs->loops.most_rows;
    /* No cost model holds a fixed plan back, and each of these lanes is much code. */
    if (plan->is_fixed && m->traits & (NODE_BATCHES | NODE_SCATTERED) && most > MOST_FIXED_LANES)
        most = MOST_FIXED_LANES;
    for (unsigned i = m->traits & NODE_UNMASKED ? graph_setting(&m->graph, KNOB_FEWER_LANES) : 0;
         i > 0 && most > 2; i--)
        most /= 2;
    return m->traits & NODE_FROM_ZERO && most < 8 ? 8 : most;
}

unsigned body_chunk_lanes(const Body *body, const Node *node, unsigned period)
{
    unsigned lanes = node_lanes(body->plan, node),
             all = power_of_two_above(body->iterations * period);
    return period == 1 || all < lanes ? all : lanes;
}

void body_limit_pass(Body *body, uint64_t iterations)
{
    if (!body->longest_pass || iterations < body->longest_pass)
        body->longest_pass = iterations;
}

static void add_track(Body *body, const Stream *stream, Term term)
{
    Track track = {stream, term, body_chunk_lanes(body, stream->node, stream->period),
                   .first = body->accumulators};
    const LoopTuning *tuning = body_tuning(body);
    bool rounds = term_regroups(&term);
    track.chunks = (body->iterations * stream->period + track.lanes - 1) / track.lanes;
    bool separate = stream->shared || (rounds && track.chunks <= tuning->separate_chunks);
    track.count = separate || track.chunks < tuning->shared_accumulators
                      ? track.chunks
                      : tuning->shared_accumulators;
    track.type = term_accumulator(body->plan, &term, track.lanes, !separate && !rounds);
    track.count = ir_is_vector(track.type) ? track.count : 1;
    track.long_type = track.type;
    if (term.form == TERM_COUNT && !term.weight && stream->period == 1 &&
        term.guard->least_bits >= 32)
        track.long_type = ir_vector(ir_int_type(term.guard->least_bits), track.lanes);
    body->accumulators += track.count;
    body->rounds |= rounds;
    body->in_order |= term.form == TERM_SERIAL || term.keeps_order;
    if ((rounds && track.count < track.chunks) || term_is_positional(&term))
        body->aligned.access = NULL;
    if (term_is_positional(&term) &&
        (body->ending == ENDING_OVERLAP || term.field->rate->op != IR_CONST))
        body->ending = ENDING_SCALAR;
    VEC_PUSH(body->model->graph.survey->arena, &body->tracks, track);
}

static void add_tracks(Body *body, const Stream *stream)
{
    Graph *graph = &body->model->graph;
    const Field *field = stream->fields[0];
    if (field->combiner || field->order == ORDER_SERIAL) {
        add_track(body, stream,
                  (Term){.form = stream->shared    ? TERM_PLAIN
                                 : field->combiner ? TERM_COMBINED
                                                   : TERM_SERIAL,
                         .keeps_order = stream->shared,
                         .kind = field->kind,
                         .x = graph_narrow(graph, stream->node, field->type),
                         .type = field->type,
                         .scale = 1,
                         .field = field});
        return;
    }
    Sum sum = {.graph = graph,
               .kind = field->kind,
               .type = field->type,
               .elements = (uint64_t)LEAST_PASS * stream->period,
               .run = stream->shared,
               .passes_zeros = true,
               .from_zero = true};
    for (unsigned i = 0; i < stream->period; i++) {
        sum.passes_zeros &= stream->fields[i]->passes_zeros;
        sum.from_zero &= stream->fields[i]->from_zero;
    }
    sum_take(&sum, stream->node, stream->guard);
    VEC_FOR (term, &sum.terms)
        add_track(body, stream, *term);
    if (sum.capacity)
        body_limit_pass(body, sum.capacity * LEAST_PASS / sum.elements);
    for (unsigned i = 0; i < stream->period; i++)
        body->constants[stream->fields[i]->index] += sum.each + (i ? 0 : sum.all);
}

void body_carry(Body *body, Node *node)
{
    Arena *arena = body->model->graph.survey->arena;
    Map *seen = &body->carries;
    if (!node || !(node->traits & (NODE_IN_TURN | NODE_SCANS)) || map_get(seen, &node, sizeof node))
        return;
    *map_slot(arena, seen, &node, sizeof node) = seen;
    if (node->kind == NODE_PREVIOUS || node->kind == NODE_SCAN)
        VEC_PUSH(arena, &body->previous, node);
    for (unsigned i = 0; i < COUNT_OF(node->in); i++)
        body_carry(body, node->in[i]);
}

/* Stores gain most from alignment, and then the loads that move the most bytes. */
static void choose_aligned(Body *body)
{
    const Model *m = body->model;
    int64_t most = 0;
    if (m->traits & (NODE_FROM_ZERO | NODE_UNMASKED) || m->inner || body->iterations == 1)
        return;
    VEC_FOR (access, &m->nest->accesses) {
        Step step;
        if (access->level != m->level ||
            !induction_known(m->level->inductions, access->pointer, &step) || step.factor ||
            step_is_zero(step))
            continue;
        int64_t bytes = (m->backwards ? -step.scale : step.scale) + access->writes * MAX_LANES;
        const IrValue *best = body->aligned.access;
        Address known = best ? nest_access(m->nest, best)->address : access->address;
        if (bytes > most ||
            (access->address.origin == known.origin && access->address.offset < known.offset)) {
            most = bytes > most ? bytes : most;
            body->aligned.access = access->instruction;
            body->aligned.step = step;
        }
    }
}

static Ending choose_ending(const Model *m, const Plan *plan)
{
    if (m->inner && !plan->is_fixed && outer_ending(m, plan) != ENDING_SCALAR)
        return outer_ending(m, plan);
    /* A fixed plan also runs where each scattered lane under a mask would be a branch. */
    if (m->traits & NODE_UNMASKED || (plan->is_fixed && m->traits & NODE_SCATTERED))
        return ENDING_SCALAR;
    bool rounds = false;
    VEC_FOR (field, &m->recurrences->fields)
        rounds |= (*field)->order == ORDER_ANY && (*field)->kind->traits & KIND_ROUNDS;
    /* Only masks let a float sum be aligned. */
    if (plan->target->mask_registers ||
        (rounds && !m->outputs.count && !m->inner &&
         !(m->traits & (NODE_SCATTERED | NODE_FROM_ZERO)) && m->least_bits &&
         target_masks_loads(plan->target, ir_int_type(m->least_bits))))
        return ENDING_MASK;
    return m->outputs.count || m->traits & NODE_IN_TURN ? ENDING_SCALAR : ENDING_OVERLAP;
}

/* Whether a step may have fewer iterations than the others. A search needs a whole one. */
static bool may_shorten(const Body *body)
{
    const Model *m = body->model;
    bool may = !(m->traits & (NODE_IN_TURN | NODE_GUARDED)) && !m->backwards && !m->inner &&
               !m->exits.count && !m->revisits && !body->in_order && !body->previous.count;
    VEC_FOR (r, &m->recurrences->all)
        may &= !r->search;
    VEC_FOR (output, &m->outputs)
        may &= output->form == OUTPUT_FILLS && output->stores.count == 1 && !output->guard;
    VEC_FOR (track, &body->tracks)
        may &= track->stream->period == 1 && track->term.form == TERM_PLAIN &&
               track->type == ir_vector(track->term.type, body->iterations);
    return may;
}

/* A batch of fewer trees takes fewer loads and folds, unlike most vector code. Stores of bytes or
 * words that cannot be masked would leave many iterations to the scalar loop. */
static unsigned choose_fewest(const Body *body)
{
    const Model *m = body->model;
    unsigned shortest = body_tuning(body)->shortest_step, all = body->iterations;
    if (body->ending != ENDING_SCALAR || all <= shortest || !may_shorten(body))
        return all;
    if (m->outputs.count)
        return all >= 4 * shortest && !body->rounds && !(m->traits & NODE_UNMASKED) ? all / 4 : all;
    return m->traits & NODE_BATCHES ? shortest : all;
}

bool body_plan(Body *body, Model *model, const Plan *plan, Attempt *attempt)
{
    model->graph.plan = plan;
    model->graph.attempt = attempt;
    *body = (Body){.model = model, .plan = plan, .iterations = choose_iterations(model, plan)};
    body->constants = ARENA_ARRAY(model->nest->arena, IrBits, model->recurrences->fields.count);
    /* A few whole steps leave nothing over, and gain nothing from being aligned. */
    bool is_whole = plan->count && plan->count % body->iterations == 0 &&
                    plan->count <= body_tuning(body)->few_steps * body->iterations &&
                    !model->finishes_in_scalar;
    body->ending = body->iterations == 1 || is_whole ? ENDING_SCALAR : choose_ending(model, plan);
    choose_aligned(body);
    VEC_FOR (stream, &model->streams)
        add_tracks(body, stream);
    VEC_FOR (track, &body->tracks) {
        Node *nodes[] = {track->term.x, track->term.y, track->term.guard};
        for (unsigned i = 0; i < COUNT_OF(nodes); i++)
            body_carry(body, nodes[i]);
    }
    VEC_FOR (output, &model->outputs) {
        body_carry(body, output->node);
        body_carry(body, output->guard);
        for (uint32_t i = 1; output->members && i < output->stores.count; i++)
            body_carry(body, output->members[i]);
        if (output->update)
            update_carry(body, output);
    }
    body_plan_scans(body);
    body_plan_compactions(body);
    VEC_FOR (r, &model->recurrences->all)
        if (r->search && r->search->best && !r->search->only_for_zero)
            body_limit_pass(body, 2 * body_tuning(body)->searched_steps * body->iterations);
        else if (r->capacity)
            body_limit_pass(body, r->capacity);
    if (body->ending == ENDING_SCALAR || body->in_order ||
        (body->ending == ENDING_OVERLAP && body->rounds))
        body->aligned.access = NULL;
    body->fewest = choose_fewest(body);
    return !model->inner || outer_plan(body);
}

/* The loop itself is left at least one iteration if it must finish. A count that is kept in narrow
 * lanes must not overflow them. */
static bool limit_count(const Body *body, Predicates *predicates)
{
    const Model *m = body->model;
    int64_t most = ALL_ITERATIONS;
    VEC_FOR (track, &body->tracks)
        if (track->long_type != track->type && ir_bits(track->long_type) < 64)
            most = (int64_t)UINT32_MAX * body->iterations - 1;
    return predicates_count(predicates, m->nest, m->level,
                            body_least_count(body) + m->finishes_in_scalar, most);
}

bool body_is_legal(const Body *body, unsigned sets, Predicates *predicates)
{
    const Model *m = body->model;
    bool legal = limit_count(body, predicates) &&
                 (!m->inner || outer_limit_counts(m, body->plan, body->rows, predicates));
    VEC_FOR (predicate, &m->predicates)
        legal = legal && predicates_add(predicates, m->nest, *predicate);
    /* An inner loop runs for all the steps of a turn at once. */
    return legal &&
           !model_check_order(m, body->iterations * (m->inner ? sets : 1), predicates).code;
}
