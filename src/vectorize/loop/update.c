/* Updates of a table, `row[key].a += x; row[key].b += y`. The terms are computed as vectors and
 * transposed, so that neighbouring fields are one load, one operation and one store. The rows are
 * updated one after another, in the source's order. So keys may repeat in any pattern, and float
 * sums keep their bits. */
#include "vectorize/loop/keyed.h"
#include "vectorize/loop/ordered.h"

enum { LONGEST_TABLE = 1 << 20, SIMPLE_KEY = 3, MOST_FIELDS = 16 };

typedef struct Update {
    Keyed place;
    IrOp op;
    unsigned side; /* of the operand that is loaded */
    IrValues loads;
    Node *terms[MOST_FIELDS];
    Node *key;            /* NULL if each lane's is better computed as a scalar */
    uint32_t first, last; /* the positions of its accesses */
} Update;

static Node *bundle_one(Model *m, IrValue *value)
{
    return model_use(m, graph_bundle_one(&m->graph, value));
}

static bool loads_for(const Model *m, const IrValue *load, const IrValue *store)
{
    const Access *from = nest_access(m->nest, load), *to = nest_access(m->nest, store);
    return from && address_compare(from->address, to->address) == 0 &&
           m->graph.survey->uses[load->id] == 1 &&
           (store->op == IR_STORE
                ? load->op == IR_LOAD
                : load->op == IR_LOAD_IF && load->operands[1] == store->operands[2]);
}

static bool add_field(Model *m, Update *u, const IrValue *store)
{
    const IrValue *value = store->operands[1];
    if (value->operand_count != 2 || !is_lanewise(value) || ir_traits(value) & IR_TRAPS ||
        ir_is_libm(value->op) || m->graph.survey->uses[value->id] != 1 || ir_bits(value->type) > 64)
        return false;
    unsigned side = loads_for(m, value->operands[1], store);
    IrValue *load = value->operands[side];
    if (!loads_for(m, load, store))
        return false;
    side = ir_ops[value->op].traits & IR_COMMUTES ? 0 : side;
    if (u->loads.count && (u->op != value->op || u->side != side))
        return false;
    u->op = value->op;
    u->side = side;
    uint32_t first = nest_access(m->nest, load)->position,
             last = nest_access(m->nest, store)->position;
    u->first = !u->loads.count || first < u->first ? first : u->first;
    u->last = last > u->last ? last : u->last;
    Node *term = bundle_one(m, value->operands[value->operands[0] == load]);
    u->terms[u->loads.count] = term;
    VEC_PUSH(m->nest->arena, &u->loads, load);
    return term != NULL;
}

/* Whether `value` is a load, after a few operations with constants at most. */
static bool is_simple(const Model *m, const IrValue *value)
{
    for (unsigned i = 0; i < SIMPLE_KEY && ir_is_int(value->type) && is_lanewise(value) &&
                         (value->operand_count == 1 || value->operands[1]->op == IR_CONST);
         i++)
        value = value->operands[0];
    return value->op == IR_LOAD && !recurrence_sources(m->recurrences, value) &&
           induction_step(m->level->inductions, value->operands[0], &(Step){0});
}

static bool find_key(Model *m, Update *u, bool is_guarded)
{
    Graph *graph = &m->graph;
    const Keyed *place = &u->place;
    if (place->part_count == 1 && !is_guarded && is_simple(m, place->parts->value))
        return true;
    u->key = graph_const(graph, IR_I64, 0);
    for (const AddressTerm *part = place->parts; part < place->parts + place->part_count; part++) {
        Node *own = graph_bundle(graph, &part->value, 1);
        if (!own)
            return false;
        own = graph_binary(graph, IR_MUL, graph_resize(graph, own, IR_I64, part->is_signed),
                           graph_const(graph, IR_I64, (IrBits)part->scale));
        u->key = graph_binary(graph, IR_ADD, own, u->key);
    }
    bool is_narrow = range_fits(place->keys, IR_I64, 32, true);
    u->key = model_use(m, graph_narrow(graph, u->key, is_narrow ? IR_I32 : IR_I64));
    return true;
}

/* All the rows that the keys' range allows, where that can be checked. */
static const Access *find_extent(const Model *m, const Output *output)
{
    const Keyed *place = &output->update->place;
    Access access = *nest_access(m->nest, output->stores.items[0]);
    IrSigned least = place->keys.lo * place->unit, most = place->keys.hi * place->unit;
    access.bytes *= output->stores.count;
    if (place->part_count == place->origin->term_count && least > -LONGEST_TABLE &&
        most < LONGEST_TABLE) {
        Reach reach = {.slack = {1, NULL},
                       (int64_t)least + access.address.offset,
                       (int64_t)most + access.address.offset};
        access.pointer = place->origin->base;
        access.reach = arena_copy(m->nest->arena, &reach, sizeof reach);
    }
    return arena_copy(m->nest->arena, &access, sizeof access);
}

bool model_find_update(Model *m, Output *output)
{
    IrValue *first = output->stores.items[0];
    Update *u = ARENA_NEW(m->nest->arena, Update);
    if (m->inner || output->stores.count > MOST_FIELDS ||
        !keyed_find(m->nest, nest_access(m->nest, first), &u->place))
        return false;
    VEC_FOR (store, &output->stores)
        if ((first->op == IR_STORE_IF && (*store)->operands[2] != first->operands[2]) ||
            !add_field(m, u, *store))
            return false;
    if ((first->op == IR_STORE_IF && !(output->guard = bundle_one(m, first->operands[2]))) ||
        !find_key(m, u, output->guard != NULL))
        return false;
    VEC_FOR (other, &m->outputs)
        if (other->update && other->guard != output->guard)
            return false;
    output->form = OUTPUT_UPDATES;
    output->update = u;
    output->node = u->terms[0];
    output->step = (Step){1, NULL};
    output->access = find_extent(m, output);
    m->traits |= NODE_IN_TURN | NODE_UNMASKED;
    return true;
}

static bool continues_row(const Model *m, const IrValue *last, const IrValue *next)
{
    const Access *x = nest_access(m->nest, last), *y = nest_access(m->nest, next);
    Keyed one, other;
    return x->address.origin != y->address.origin &&
           x->address.offset + x->bytes == y->address.offset && last->op == next->op &&
           accessed_type(last) == accessed_type(next) && keyed_find(m->nest, x, &one) &&
           keyed_find(m->nest, y, &other) && keyed_same_table(&one, &other) &&
           !induction_step(m->level->inductions, x->pointer, &(Step){0});
}

void updates_join_rows(const Model *model, StoreGroups *groups)
{
    uint32_t kept = 0;
    VEC_FOR (group, groups) {
        IrValues *last = kept ? &groups->items[kept - 1] : NULL;
        if (!last || model->inner ||
            !(continues_row(model, VEC_LAST(last), group->items[0]) ||
              compaction_continues(model, VEC_LAST(last), group->items[0]))) {
            groups->items[kept++] = *group;
            continue;
        }
        VEC_FOR (store, group)
            VEC_PUSH(model->nest->arena, last, *store);
    }
    groups->count = kept;
}

bool update_loads(const Output *output, const IrValue *load)
{
    return output->update && is_among(&output->update->loads, load);
}

bool updates_stay_in_order(const Output *earlier, const Output *later)
{
    return earlier->update && later->update && earlier->update->last < later->update->first;
}

void update_carry(Body *body, const Output *output)
{
    for (uint32_t i = 0; i < output->stores.count; i++)
        body_carry(body, output->update->terms[i]);
    body_carry(body, output->update->key);
}

/* Afterwards the `count` lanes from `i / count * count` of vector `i % count` are row i. */
static void transpose(IrBuilder *b, IrValue **vectors, unsigned count)
{
    unsigned lanes = ir_lanes(vectors[0]->type);
    for (unsigned bit = 1; bit < count; bit *= 2)
        for (unsigned i = 0; i < count; i = (i + 1 + bit) & ~bit) {
            IrValue *x = vectors[i], *y = vectors[i + bit];
            for (unsigned upper = 0; upper < 2; upper++) {
                int picks[MAX_LANES];
                for (unsigned lane = 0; lane < lanes; lane++)
                    picks[lane] = (int)((lane & bit ? lanes : 0) + (lane & ~bit) + upper * bit);
                vectors[i + upper * bit] = ir_shuffle(b, x, y, lanes, picks);
            }
        }
}

/* How many of the fields from `first` on are updated as one vector. */
static unsigned piece_size(const Chunk *whole, const Output *output, unsigned first)
{
    unsigned size = 1, most = whole->graph->plan->target->vector_bits / ir_bits(output->node->type);
    while (2 * size <= output->stores.count - first && 2 * size <= most && 2 * size <= whole->lanes)
        size *= 2;
    return size;
}

/* An update's terms, transposed, and its keys if they are a vector. */
struct Widened {
    IrValue *terms[MOST_FIELDS], *keys;
    IrValue *rows[MAX_LANES]; /* each lane's address; under a guard, only once that is wanted */
};

static IrValue *lane_of(IrBuilder *b, IrValue *x, unsigned lane)
{
    return x->op == IR_SPLAT ? x->operands[0] : ir_is_vector(x->type) ? ir_extract(b, x, lane) : x;
}

static IrValue *row_for(IrBuilder *b, const Output *output, IrValue *key)
{
    const Keyed *place = &output->update->place;
    return keyed_address(b, place, ir_resize(b, IR_I64, key, place->keys.lo < 0),
                         output->access->address.offset);
}

static void widen_update(Chunk *whole, const Output *output, Widened *w)
{
    IrBuilder *b = whole->b;
    const Update *u = output->update;
    w->keys = u->key ? widen(whole, u->key) : NULL;
    for (unsigned lane = 0; lane < whole->lanes && !output->guard; lane++) {
        Frame frame = frame_at(whole->origin, b, whole->iteration, whole->elements[lane]);
        w->rows[lane] =
            row_for(b, output, w->keys ? lane_of(b, w->keys, lane) : keyed_key(&frame, &u->place));
    }
    for (unsigned i = 0; i < output->stores.count; i++)
        w->terms[i] = widen(whole, u->terms[i]);
    for (unsigned i = 0; i < output->stores.count; i += piece_size(whole, output, i))
        transpose(b, w->terms + i, piece_size(whole, output, i));
}

/* The fields from `first` on. */
static void update_piece(IrBuilder *b, const Output *output, IrValue *row, unsigned first,
                         IrValue *terms)
{
    IrValue *in[2], *pointer = ir_offset(b, row, first * ir_size(output->node->type));
    in[!output->update->side] = terms;
    in[output->update->side] = ir_load(b, terms->type, pointer);
    ir_store(b, pointer, ir_binary(b, output->update->op, in[0], in[1]));
}

static void update_lane(Chunk *whole, const Output *output, const Widened *w, unsigned lane)
{
    IrBuilder *b = whole->b;
    for (unsigned i = 0, size; i < output->stores.count; i += size) {
        size = piece_size(whole, output, i);
        IrValue *all = w->terms[i + lane % size];
        update_piece(b, output, w->rows[lane], i,
                     size == 1 ? lane_of(b, all, lane)
                               : vector_pick(b, all, NULL, size, (int)(lane & -size), 1));
    }
}

/* Puts the terms on the stack, one vector after another, and then the keys. */
static IrValue *spill(IrBuilder *b, const Output *output, const Widened *w)
{
    unsigned count = output->stores.count, size = ir_size(w->terms[0]->type);
    IrValue *slot = ir_alloca(b, count * size + ir_size(w->keys->type), LANE_BLOCK);
    for (unsigned i = 0; i <= count; i++)
        ir_store(b, ir_offset(b, slot, i * size), i < count ? w->terms[i] : w->keys);
    return slot;
}

static IrValue *load_element(IrBuilder *b, IrType type, IrValue *array, IrValue *index)
{
    IrValue *bytes = ir_binary_const(b, IR_MUL, index, ir_size(ir_element(type)));
    return ir_load(b, type, ir_binary(b, IR_PTRADD, array, bytes));
}

static void update_from_stack(Chunk *whole, const Output *output, IrValue *slot, IrValue *lane)
{
    IrBuilder *b = whole->b;
    IrType type = output->node->type;
    unsigned count = output->stores.count, bytes = whole->lanes * ir_size(type);
    IrValue *row = row_for(
        b, output,
        load_element(b, output->update->key->type, ir_offset(b, slot, count * bytes), lane));
    for (unsigned i = 0, size; i < count; i += size) {
        size = piece_size(whole, output, i);
        IrValue *vector =
            ir_binary_const(b, IR_MUL, ir_binary_const(b, IR_AND, lane, size - 1), whole->lanes);
        IrValue *index =
            ir_binary(b, IR_ADD, vector, ir_binary_const(b, IR_AND, lane, -(IrBits)size));
        update_piece(b, output, row, i,
                     load_element(b, ir_vector(type, size), ir_offset(b, slot, i * bytes), index));
    }
}

static const Output *first_update(const Model *m)
{
    VEC_FOR (output, &m->outputs)
        if (output->update)
            return output;
    return NULL;
}

static Widened *widen_all(const Model *m, Chunk *whole)
{
    Widened *all = ARENA_ARRAY(m->nest->arena, Widened, m->outputs.count);
    VEC_FOR (output, &m->outputs)
        if (output->update)
            widen_update(whole, output, &all[output - m->outputs.items]);
    return all;
}

static void update_all_lanes(const Model *m, Chunk *whole, const Widened *all)
{
    for (unsigned lane = 0; lane < whole->lanes; lane++)
        VEC_FOR (output, &m->outputs)
            if (output->update)
                update_lane(whole, output, &all[output - m->outputs.items], lane);
}

/* A lane that is off updates a spare row on the stack. */
static void aim_lanes(Chunk *whole, const Output *output, Widened *w, IrValue *mask)
{
    IrBuilder *b = whole->b, *early = whole->origin->b;
    IrValue *spare = whole->graph->attempt->is_rehearsal
                         ? output->update->place.origin->base
                         : ir_alloca(b, (uint64_t)output->access->bytes, LANE_BLOCK);
    for (int64_t at = 0; at < output->access->bytes; at += ir_size(output->node->type))
        ir_store(early, ir_offset(early, spare, at), ir_const(b->function, output->node->type, 0));
    const Keyed *place = &output->update->place;
    IrValue *first = row_for(early, output, ir_const(b->function, IR_I64, 0));
    IrValue *away = flow_subtract(early, ir_cast(early, IR_PTRTOINT, IR_I64, spare),
                                  ir_cast(early, IR_PTRTOINT, IR_I64, first));
    IrValue *offsets = ir_binary_const(b, IR_MUL, ir_resize(b, IR_I64, w->keys, place->keys.lo < 0),
                                       (IrBits)place->unit);
    offsets = ir_select(b, mask, offsets, ir_splat(early, away, whole->lanes));
    /* Loading a lane is cheaper than extracting it. */
    IrValue *slot = whole->graph->attempt->is_rehearsal
                        ? spare
                        : ir_alloca(b, ir_size(offsets->type), LANE_BLOCK);
    ir_store(b, slot, offsets);
    for (unsigned lane = 0; lane < whole->lanes; lane++)
        w->rows[lane] = ir_binary(b, IR_PTRADD, first,
                                  ir_load(b, IR_I64, ir_offset(b, slot, lane * ir_size(IR_I64))));
}

static void update_densely(const Model *m, Chunk *whole, Widened *all, IrValue *mask)
{
    for (uint32_t i = 0; i < m->outputs.count; i++)
        if (m->outputs.items[i].update)
            aim_lanes(whole, &m->outputs.items[i], &all[i], mask);
    update_all_lanes(m, whole, all);
}

static void update_sparsely(const Model *m, Chunk *whole, const Widened *all, IrValue *bits)
{
    IrBuilder *b = whole->b;
    IrValue **slots = ARENA_ARRAY(m->nest->arena, IrValue *, m->outputs.count);
    Join again = join_new(b, 1);
    for (uint32_t i = 0; i < m->outputs.count; i++)
        slots[i] = m->outputs.items[i].update ? spill(b, &m->outputs.items[i], &all[i]) : NULL;
    bits = *join_fall(b, &again, &bits);
    IrValue *lane = mask_position(b, bits, false);
    for (uint32_t i = 0; i < m->outputs.count; i++)
        if (slots[i])
            update_from_stack(whole, &m->outputs.items[i], slots[i], lane);
    bits = ir_binary(b, IR_AND, bits, flow_add(b, bits, -1));
    join_jump_if(b, ir_compare(b, IR_NE, bits, flow_number(b, 0)), true, &again, &bits);
}

/* Where half of the lanes or more are off, they would wait for each other at the spare row, so the
 * others are visited in a loop. With none on, not even the terms are needed. A rehearsal is
 * straight code, and prices the dense way. */
static void update_guarded(const Model *m, Chunk *whole, Widened *all)
{
    IrBuilder *b = whole->b;
    IrValue *mask = widen(whole, first_update(m)->guard);
    IrValue *bits = whole->lanes > 1 ? mask_bits(b, mask) : ir_resize(b, IR_I64, mask, false);
    if (whole->graph->attempt->is_rehearsal) {
        update_densely(m, whole, all ? all : widen_all(m, whole), mask);
        return;
    }
    Join sparse = join_new(b, 0), done = join_new(b, 0);
    join_jump_if(b, ir_compare(b, IR_EQ, bits, flow_number(b, 0)), true, &done, NULL);
    all = all ? all : widen_all(m, whole);
    join_jump_if(b, flow_less(b, flow_number(b, whole->lanes / 2), ir_unary(b, IR_CTPOP, bits)),
                 false, &sparse, NULL);
    update_densely(m, whole, all, mask);
    join_jump(b, &done, NULL);
    join_enter(b, &sparse);
    update_sparsely(m, whole, all, bits);
    join_fall(b, &done, NULL);
}

Widened *updates_widen(const Body *body, Chunk *whole)
{
    const Model *m = body->model;
    const Output *first = first_update(m);
    bool can_wait = first && first->guard && !body->previous.count;
    VEC_FOR (output, &m->outputs)
        can_wait &= output->update != NULL;
    if (first && first->guard)
        widen(whole, first->guard);
    return first && !can_wait ? widen_all(m, whole) : NULL;
}

void updates_step(const Body *body, Chunk *whole, Widened *all)
{
    const Output *first = first_update(body->model);
    if (first && first->guard)
        update_guarded(body->model, whole, all);
    else if (first)
        update_all_lanes(body->model, whole, all);
}
