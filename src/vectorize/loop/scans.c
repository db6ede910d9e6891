/* A loop's scans. Each hands its last value from step to step, and that is also its result.
 *
 * A position is normally looked up afterwards, but a running value cannot be computed out of turn.
 * Nor is a tree or an inner loop run again. So each lane keeps its best key and the iteration that
 * had it. */
#include "vectorize/loop/ordered.h"

#include "vectorize/lanes/scan.h"

Node *body_add_state(Body *body, unsigned role, unsigned index, IrType type)
{
    Arena *arena = body->model->nest->arena;
    Node *node = ARENA_NEW(arena, Node);
    *node = (Node){.kind = NODE_STATE, .type = type, .predicate = (uint8_t)role, .count = index};
    VEC_PUSH(arena, &body->previous, node);
    return node;
}

uint32_t body_find_state(const Body *body, unsigned role, unsigned index)
{
    uint32_t at = 0;
    for (Node *const *node = body->previous.items;
         (*node)->kind != NODE_STATE || (*node)->predicate != role || (*node)->count != index;
         node++)
        at++;
    return at;
}

bool model_scans(const Model *model, const Reduction *r)
{
    return model->recurrences->scanned & recurrence_bit(r) && !model->level->outer && !model->inner;
}

bool model_has_busy_scan(const Model *model)
{
    bool is_busy = !model->has_scans;
    VEC_FOR (r, &model->recurrences->all)
        is_busy |= model_scans(model, r) && !r->key;
    return is_busy && model->traits & NODE_SCANS;
}

static bool has_scan(const Node *node)
{
    return node && node->traits & NODE_SCANS;
}

static const Reduction *best_of(const Reduction *r)
{
    return r->search->best;
}

bool model_searches_in_lanes(const Model *model, const Reduction *r)
{
    const Node *key = r->search && best_of(r) ? model->keys[best_of(r)->index] : NULL;
    return r->search && !model_scans(model, r) &&
           (model->inner || has_scan(model->guards[r->index]) ||
            (key && key->traits & (NODE_SCANS | NODE_BATCHES)));
}

static bool tracks_places(const Model *model, const Reduction *r)
{
    return model_searches_in_lanes(model, r) && !r->search->only_for_zero;
}

/* No frame can try an exit that tests a scan, so each iteration must begin with all the loads. */
static bool may_scan_ahead(const Model *m)
{
    VEC_FOR (load, &m->searched)
        if ((*load)->block != m->loop->header)
            return false;
    return !m->restarts && !m->recurrences->previous;
}

static bool is_overwritten(const Model *m, const IrValue *load)
{
    const IrValue *object = address_object(m->nest->addresses, nest_access(m->nest, load)->address);
    VEC_FOR (access, &m->nest->accesses)
        if (access->writes && address_object(m->nest->addresses, access->address) == object)
            return true;
    return false;
}

/* A previous value is normally loaded again when the vector code ends. In place it is gone by then,
 * and beside a scan that would leave the last iteration to the scalar loop. So the steps hand it on
 * instead, unless a search or a gather needs a frame anyway. */
static void hand_on_previous(Model *m)
{
    const unsigned gathers = NODE_SCATTERED | NODE_UNMASKED;
    bool is_wanted = m->has_scans;
    VEC_FOR (load, &m->reread)
        is_wanted |= is_overwritten(m, *load);
    if (!is_wanted || !m->outputs.count || m->exits.count || m->restarts || m->level->outer ||
        m->inner || (m->traits & gathers) == gathers)
        return;
    Node *nodes[MAX_RECURRENCES] = {0};
    Refusal refusal = m->graph.refusal;
    VEC_FOR (r, &m->recurrences->all) {
        bool is_previous = recurrence_is_previous(m->recurrences, r);
        Node *own = is_previous ? graph_bundle(&m->graph, &r->phi, 1) : NULL;
        m->graph.refusal = refusal;
        if (is_previous ? !own || own->kind != NODE_PREVIOUS || (own->traits & gathers) == gathers
                        : r->search && !model_scans(m, r))
            return;
        nodes[r->index] = own ? graph_narrow(&m->graph, own, own->type) : NULL;
    }
    for (uint32_t i = 0; i < m->recurrences->all.count; i++)
        m->scans[i] = nodes[i] ? model_use(m, nodes[i]) : m->scans[i];
    m->reread.count = 0;
}

bool model_complete_scans(Model *m)
{
    Graph *graph = &m->graph;
    VEC_FOR (r, &m->recurrences->all) {
        const IrValue *result = r->result;
        if (model_scans(m, r) && !(m->scans[r->index] = model_use(m, graph_scan_of(graph, r))))
            return refuse(&graph->refusal, REFUSAL_PARTIAL_RESULT_USED, result->loc);
        m->has_scans |= model_scans(m, r);
        /* The sign of a zero is left to the scalar code. */
        m->restarts |= model_searches_in_lanes(m, r) && r->search->only_for_zero;
        if (tracks_places(m, r) &&
            !predicates_count(&m->predicates, m->nest, m->level, 1, INT32_MAX))
            return refuse(&graph->refusal, REFUSAL_PARTIAL_RESULT_USED, result->loc);
    }
    if (has_scan(m->leaves_early) && !may_scan_ahead(m))
        return refuse(&graph->refusal, REFUSAL_UNSAFE_EXIT, NO_LOC);
    hand_on_previous(m);
    bool can = !m->level->outer && !m->inner;
    /* Starting over would not undo a store that a wrong value had let through. */
    VEC_FOR (output, &m->outputs)
        can &= !m->restarts || !has_scan(output->guard);
    return can || !(m->traits & NODE_SCANS) ||
           refuse(&graph->refusal, REFUSAL_PARTIAL_RESULT_USED, NO_LOC);
}

/* The scan of `r` among what the steps hand on, or the count of those. */
static uint32_t find_scan(const Body *body, const Reduction *r)
{
    uint32_t at = 0;
    for (const Node *own = body->model->scans[r->index]; at < body->previous.count; at++) {
        const Node *node = body->previous.items[at];
        if (node == own || (node->kind == NODE_SCAN && node->members[0] == r->phi))
            break;
    }
    return at;
}

/* NULL unless the node is a scan. */
static const ScanForm *scan_of(const Model *m, const Node *node)
{
    return node->kind == NODE_SCAN ? recurrence_of(m->recurrences, node->members[0])->scan : NULL;
}

static Node *narrowed(const Body *body, Node *node)
{
    return node ? graph_narrow(&body->model->graph, node, node->type) : NULL;
}

void body_plan_scans(Body *body)
{
    const Model *m = body->model;
    VEC_FOR (r, &m->recurrences->all) {
        if (!tracks_places(m, r))
            continue;
        Node *key = best_of(r) ? narrowed(body, m->keys[best_of(r)->index]) : NULL;
        body_carry(body, key);
        body_carry(body, narrowed(body, m->guards[r->index]));
        if (key)
            body_add_state(body, STATE_LEADERS, r->index, key->type);
        body_add_state(body, STATE_PLACES, r->index,
                       key && ir_bits(key->type) == 64 ? IR_I64 : IR_I32);
    }
    VEC_FOR (r, &m->recurrences->all)
        if (m->scans[r->index] && find_scan(body, r) == body->previous.count)
            body_carry(body, m->scans[r->index]);
    /* Aligning would make a float's bits depend on its address, and some scans cannot start late.
     */
    VEC_FOR (node, &body->previous) {
        const ScanForm *scan = scan_of(m, *node);
        if (scan && (scan->kind->traits & KIND_ROUNDS || scan->order > 1 || scan->bounds[0]))
            body->aligned.access = NULL;
    }
}

double body_scan_setup_cycles(const Body *body)
{
    enum { ROUND_CYCLES = 3 }; /* for each member */
    Model *m = body->model;
    double cycles = 0;
    VEC_FOR (node, &body->previous) {
        const ScanForm *scan = scan_of(m, *node);
        if (scan && scan->order > 1 && !system_is_constant(&m->graph, scan))
            cycles += ROUND_CYCLES * __builtin_ctz(scan_lanes(body->plan, *node));
    }
    return cycles;
}

IrValue *body_start_state(const Body *body, Frame *frame, Node *node, IrValue *const *values)
{
    IrBuilder *b = frame->b;
    const Model *m = body->model;
    if (node->kind == NODE_SCAN)
        return widen_scan_start(b, &m->graph, node, values, body->iterations);
    const Reduction *r =
        node->kind == NODE_PREVIOUS ? recurrence_of(m->recurrences, node->members[0]) : NULL;
    if (r && model_recomputes(m, r))
        return widen_before(frame, node, body->iterations);
    if (r)
        return ir_splat(b, scan_cast(b, node->type, values[r->index]), body->iterations);
    if (node->predicate == STATE_CURSOR)
        return compaction_start(body, frame, node, values);
    if (node->predicate == STATE_PLACES)
        return ir_const(b->function, ir_vector(node->type, body->iterations), ~(IrBits)0);
    const Reduction *best = best_of(&m->recurrences->all.items[node->count]);
    return ir_splat(b, values[best->index], body->iterations);
}

static IrValue **state_in(const Body *body, const Chunk *chunk, unsigned role, const Reduction *r)
{
    return &chunk->carried->items[body_find_state(body, role, r->index)].vector;
}

static void track_places(const Body *body, Chunk *whole, const Reduction *r)
{
    IrBuilder *b = whole->b;
    const Model *m = body->model;
    Node *guard = narrowed(body, m->guards[r->index]);
    IrValue *wins = mask_both(b, chunk_mask(whole), guard ? widen(whole, guard) : NULL);
    IrValue **places = state_in(body, whole, STATE_PLACES, r);
    if (best_of(r)) {
        IrValue **leaders = state_in(body, whole, STATE_LEADERS, r);
        IrValue *keys = widen(whole, narrowed(body, m->keys[best_of(r)->index]));
        bool is_plain = !wins;
        wins = mask_both(b, wins, ir_compare(b, r->search->wins, keys, *leaders));
        *leaders = is_plain ? ir_binary(b, best_of(r)->fields->kind->lane_op, keys, *leaders)
                            : ir_select(b, wins, keys, *leaders);
    }
    Node *number = graph_node(
        whole->graph,
        (Node){.kind = NODE_INDUCTION, .type = ir_element((*places)->type), .step = {.scale = 1}});
    IrValue *now = widen(whole, number);
    if (!best_of(r) && !r->search->takes_last)
        now = ir_binary(b, IR_UMIN, now, *places);
    *places = ir_select(b, wins, now, *places);
}

void body_step_scans(const Body *body, Chunk *whole)
{
    const Model *m = body->model;
    VEC_FOR (r, &m->recurrences->all) {
        Node *scan = m->scans[r->index];
        if (scan && body->previous.items[find_scan(body, r)] == scan)
            widen(whole, scan);
        if (scan && scan->kind == NODE_PREVIOUS && whole->to) {
            IrValue **last = &whole->carried->items[find_scan(body, r)].vector;
            *last = ir_splat(whole->b, chunk_last_value(whole, *last), whole->lanes);
        }
        if (tracks_places(m, r))
            track_places(body, whole, r);
    }
}

static IrValue *last_lane(IrBuilder *b, IrValue *x)
{
    return ir_is_vector(x->type) ? ir_extract(b, x, ir_lanes(x->type) - 1) : x;
}

IrValue *loop_scanned_value(LoopEmitter *e, const Reduction *r)
{
    if (!e->body->model->scans[r->index])
        return NULL;
    return scan_cast(&e->b, r->phi->type, last_lane(&e->b, e->handed_on[find_scan(e->body, r)]));
}

IrValue *loop_found_in_lanes(LoopEmitter *e, const Reduction *r, IrValue *const *values,
                             IrValue *known)
{
    IrBuilder *b = &e->b;
    const Body *body = e->body;
    if (r->search->only_for_zero) {
        IrValue *zero = ir_const(b->function, r->type, 0);
        join_jump_if(b, ir_compare(b, IR_EQ, values[r->index], zero), true, &e->scalar, NULL);
        return known;
    }
    IrValue *places = e->handed_on[body_find_state(body, STATE_PLACES, r->index)];
    if (best_of(r)) {
        IrValue *leaders = e->handed_on[body_find_state(body, STATE_LEADERS, r->index)];
        IrValue *best = ir_splat(b, values[best_of(r)->index], body->iterations);
        places = ir_select(b, ir_compare(b, IR_EQ, leaders, best), places,
                           ir_const(b->function, places->type, ~(IrBits)0));
    }
    places = ir_resize(b, IR_I32, places, true);
    /* -2 - x turns the order round, and leaves -1 the greatest. */
    if (r->search->takes_last)
        places = ir_binary(b, IR_SUB, ir_const(b->function, places->type, ~(IrBits)1), places);
    IrValue *found = body->iterations > 1 ? ir_emit(b, IR_LEAST, IR_I32, 1, &places) : places;
    if (r->search->takes_last)
        found = ir_binary(b, IR_SUB, ir_const(b->function, IR_I32, ~(IrBits)1), found);
    bool later_wins = best_of(r) || r->search->takes_last;
    return ir_binary(b, later_wins ? IR_SMAX : IR_UMIN, ir_resize(b, IR_I64, found, true), known);
}

CarriedList *body_scans_of_exits(const Body *body, IrBuilder *b)
{
    const Model *m = body->model;
    CarriedList *all = ARENA_NEW(m->nest->arena, CarriedList);
    Body exits = {.model = body->model};
    IrValue *starts[MAX_RECURRENCES];
    VEC_FOR (r, &m->recurrences->all)
        starts[r->index] = r->start;
    if (has_scan(m->leaves_early))
        body_carry(&exits, m->leaves_early);
    for (uint32_t i = 0; i < exits.previous.count; i++) {
        const ScanForm *scan = scan_of(m, exits.previous.items[i]);
        for (unsigned k = 0; scan->order > 1 && k < scan->order; k++)
            body_carry(&exits, m->scans[scan->members[k]->index]);
    }
    VEC_FOR (node, &exits.previous)
        VEC_PUSH(m->nest->arena, all,
                 (Carried){*node, widen_scan_start(b, &m->graph, *node, starts, body->iterations),
                           .iterations = body->iterations});
    return all;
}

/* `state` has the scans, and then the iteration, which the caller moves on. */
static void scan_for_exit(LoopEmitter *e, CarriedList *scans, IrValue **state, IrValue *to,
                          Join *found)
{
    IrBuilder *b = &e->b;
    Model *m = e->body->model;
    Chunk place = {.graph = &m->graph,
                   .b = b,
                   .origin = &e->checks.origin,
                   .iteration = state[scans->count],
                   .to = to,
                   .carried = scans};
    Chunk chunk = chunk_of(&place, 1, 0, e->body->iterations);
    for (uint32_t i = 0; i < scans->count; i++)
        scans->items[i].vector = state[i];
    IrValue *bits = mask_bits(b, mask_both(b, chunk_mask(&chunk), widen(&chunk, m->leaves_early)));
    join_jump_if(b, ir_compare(b, IR_NE, bits, flow_number(b, 0)), true, found,
                 (IrValue *[]){place.iteration, bits});
    for (uint32_t i = 0; i < scans->count; i++)
        state[i] = scans->items[i].vector;
}

static void go_on_from(IrValue **state, IrValue *const *phis, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        state[i] = phis[i];
}

/* Page by page, each with whole steps and then one under a mask. */
IrValue *loop_scan_for_exits(LoopEmitter *e, IrValue *count)
{
    IrBuilder *b = &e->b;
    CarriedList *scans = body_scans_of_exits(e->body, b);
    unsigned at = scans->count, lanes = e->body->iterations;
    IrValue **state = ARENA_ARRAY(e->body->model->nest->arena, IrValue *, at + 1);
    Join page = join_new(b, at + 1), step = join_new(b, at + 1), rest = join_new(b, at + 1);
    Join found = join_new(b, 2), done = join_new(b, 1);
    for (unsigned i = 0; i < at; i++)
        state[i] = scans->items[i].vector;
    state[at] = flow_number(b, 0);
    go_on_from(state, join_fall(b, &page, state), at + 1);
    IrValue *end = loop_end_of_pages(e, state[at], count),
            *stop = flow_add(b, end, -(int64_t)lanes);
    join_jump_if(b, flow_less(b, state[at], stop), false, &rest, state);
    go_on_from(state, join_fall(b, &step, state), at + 1);
    scan_for_exit(e, scans, state, NULL, &found);
    state[at] = flow_add(b, state[at], lanes);
    join_jump_if(b, flow_less(b, state[at], stop), true, &step, state);
    go_on_from(state, join_fall(b, &rest, state), at + 1);
    scan_for_exit(e, scans, state, flow_subtract(b, end, state[at]), &found);
    state[at] = end;
    join_jump_if(b, ir_compare(b, IR_NE, end, count), true, &page, state);
    join_jump(b, &done, &count);
    IrValue **hit = join_enter(b, &found);
    IrValue *first = ir_binary(b, IR_ADD, hit[0], mask_position(b, hit[1], false));
    return *join_fall(b, &done, &first);
}
