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
    Node *node = graph_bundle(&m->graph, &value, 1);
    return node ? model_use(m, graph_narrow(&m->graph, node, node->type)) : NULL;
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
    /* One field, with nothing to compute ahead, would be the scalar loop over again. */
    if (output->stores.count == 1 && !u->key && u->terms[0]->height < 2 && !m->streams.count)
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
        if (!last || model->inner || !continues_row(model, VEC_LAST(last), group->items[0])) {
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

struct Widened {
    IrValue *terms[MOST_FIELDS], *rows[MAX_LANES];
};

static IrValue *lane_of(IrBuilder *b, IrValue *x, unsigned lane)
{
    return x->op == IR_SPLAT ? x->operands[0] : ir_is_vector(x->type) ? ir_extract(b, x, lane) : x;
}

/* A lane that is switched off updates a spare row on the stack. */
static void widen_update(Chunk *whole, const Output *output, Widened *w)
{
    IrBuilder *b = whole->b;
    const Update *u = output->update;
    int64_t offset = output->access->address.offset;
    IrValue *keys = u->key ? widen(whole, u->key) : NULL, *spare = NULL, *bits = NULL;
    if (output->guard) {
        IrValue *mask = widen(whole, output->guard);
        bits = whole->lanes > 1 ? mask_bits(b, mask) : ir_resize(b, IR_I64, mask, false);
        spare = whole->graph->attempt->is_rehearsal
                    ? u->place.origin->base
                    : ir_alloca(b, (uint64_t)output->access->bytes, LANE_BLOCK);
        for (int64_t at = 0; at < output->access->bytes; at += ir_size(output->node->type))
            ir_store(whole->origin->b, ir_offset(whole->origin->b, spare, at),
                     ir_const(b->function, output->node->type, 0));
    }
    for (unsigned lane = 0; lane < whole->lanes; lane++) {
        Frame frame = frame_at(whole->origin, b, whole->iteration, whole->elements[lane]);
        IrValue *key = keys ? ir_resize(b, IR_I64, lane_of(b, keys, lane), u->place.keys.lo < 0)
                            : keyed_key(&frame, &u->place);
        w->rows[lane] = keyed_address(b, &u->place, key, offset);
        if (bits)
            w->rows[lane] =
                ir_select(b,
                          ir_compare(b, IR_NE, ir_binary_const(b, IR_AND, bits, (IrBits)1 << lane),
                                     flow_number(b, 0)),
                          w->rows[lane], spare);
    }
    for (unsigned i = 0; i < output->stores.count; i++)
        w->terms[i] = widen(whole, u->terms[i]);
    for (unsigned i = 0; i < output->stores.count; i += piece_size(whole, output, i))
        transpose(b, w->terms + i, piece_size(whole, output, i));
}

static void update_row(Chunk *whole, const Output *output, const Widened *w, unsigned lane)
{
    IrBuilder *b = whole->b;
    for (unsigned i = 0, size; i < output->stores.count; i += size) {
        size = piece_size(whole, output, i);
        IrValue *in[2], *all = w->terms[i + lane % size];
        IrValue *pointer = ir_offset(b, w->rows[lane], i * ir_size(output->node->type));
        in[!output->update->side] = size == 1
                                        ? lane_of(b, all, lane)
                                        : vector_pick(b, all, NULL, size, (int)(lane & -size), 1);
        in[output->update->side] = ir_load(b, ir_vector(output->node->type, size), pointer);
        ir_store(b, pointer, ir_binary(b, output->update->op, in[0], in[1]));
    }
}

const Widened *updates_widen(const Body *body, Chunk *whole)
{
    const Model *m = body->model;
    Widened *all = NULL;
    VEC_FOR (output, &m->outputs)
        if (output->update) {
            all = all ? all : ARENA_ARRAY(m->nest->arena, Widened, m->outputs.count);
            widen_update(whole, output, &all[output - m->outputs.items]);
        }
    return all;
}

void updates_step(const Body *body, Chunk *whole, const Widened *all)
{
    const Model *m = body->model;
    for (unsigned lane = 0; all && lane < whole->lanes; lane++)
        VEC_FOR (output, &m->outputs)
            if (output->update)
                update_row(whole, output, &all[output - m->outputs.items], lane);
}
