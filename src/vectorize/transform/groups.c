/* Scalar promotion for a table of which few rows are in use. A strip of iterations is first
 * searched for its keys. If they are few, each has its row in registers, and the updates are
 * reductions like any other:
 *
 *     for (i) sum[key[i]] += x[i];        a = sum[k0], b = sum[k1];
 *                                         for (i) a += key[i] == k0 ? x[i] : 0, b += ...;
 *                                         sum[k0] = a, sum[k1] = b;
 *
 * The search stops at each new key, and checks that its row overlaps no input. So it never looks
 * past an update that could change what it finds. The loop itself does what is left: its last
 * iteration, or all from a strip that has too many keys. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "vectorize/loop/keyed.h"

enum {
    MOST_GROUPS = 8,
    MOST_CELLS = 10,
    STRIP = 4096,
    LEAST_UPDATES = 1024, /* that repay the search and the folds */
    LEAST_REST = 64,
    KEY_DEPTH = 6,
    SAMPLE = 24,
};

static const float ONCE = 1.0F / ORDINARY_ITERATIONS;

/* One field of a table's rows. */
typedef struct {
    unsigned table;
    int64_t offset;
    IrType type;
    bool is_loaded, is_stored, is_certain; /* the last: stored whenever the key counts */
} Cell;

typedef struct {
    Keyed place;
    int64_t first, end; /* the bytes of a row that are used */
} Table;

typedef struct {
    Transform *t;
    VEC(Table) tables;
    VEC(Cell) cells;
    const Cell **cell_of; /* by access; NULL for an input */
    IrValue *condition;   /* under which an iteration has a key; may be NULL */
    IrValues carried;     /* the phis that are no inductions */
    uint8_t *from;        /* by value: what it is computed from */
    unsigned groups;
    IrType key_type;
    bool key_is_signed;
} Grouper;

static Table *table_for(const Grouper *g, const Keyed *place)
{
    VEC_FOR (table, &g->tables)
        if (keyed_same_table(&table->place, place))
            return table;
    return NULL;
}

static bool find_tables(Grouper *g)
{
    const Transform *t = g->t;
    VEC_FOR (access, &t->nest->accesses) {
        Keyed place;
        if (!access->writes)
            continue;
        if (nest_steps(t->nest, t->root, access->pointer) || !keyed_find(t->nest, access, &place) ||
            (g->tables.count && !keyed_same_key(&g->tables.items->place, &place)))
            return false;
        if (!table_for(g, &place))
            VEC_PUSH(t->nest->arena, &g->tables, (Table){place, INT64_MAX, INT64_MIN});
    }
    return g->tables.count > 0;
}

/* NULL if it overlaps another in part. */
static Cell *cell_for(Grouper *g, Table *table, const Access *access)
{
    Cell own = {(unsigned)(table - g->tables.items), access->address.offset,
                .type = accessed_type(access->instruction)};
    VEC_FOR (cell, &g->cells)
        if (cell->table == own.table && cell->offset < own.offset + access->bytes &&
            own.offset < cell->offset + ir_size(cell->type))
            return cell->offset == own.offset && cell->type == own.type ? cell : NULL;
    if (g->cells.count == MOST_CELLS)
        return NULL;
    table->first = own.offset < table->first ? own.offset : table->first;
    table->end = own.offset + access->bytes > table->end ? own.offset + access->bytes : table->end;
    g->cells.items[g->cells.count++] = own;
    return &VEC_LAST(&g->cells);
}

/* Each cell must be loaded whenever the key counts, as it will be ahead of the strip. */
static bool find_cells(Grouper *g)
{
    const Nest *nest = g->t->nest;
    g->cell_of = ARENA_ARRAY(nest->arena, const Cell *, nest->accesses.count);
    g->cells.items = ARENA_ARRAY(nest->arena, Cell, MOST_CELLS);
    VEC_FOR (access, &nest->accesses) {
        Keyed place;
        Table *table = keyed_find(nest, access, &place) ? table_for(g, &place) : NULL;
        if (!table)
            continue;
        IrValue *guard = edit_access_guard(access->instruction);
        g->condition = g->cells.count ? g->condition : guard;
        Cell *cell = cell_for(g, table, access);
        if (!cell || !edit_implies(guard, g->condition) || table->end - table->first > place.unit)
            return false;
        g->cell_of[access->position] = cell;
        cell->is_loaded |= !access->writes && guard == g->condition;
        cell->is_stored |= access->writes;
        cell->is_certain |= access->writes && guard == g->condition;
    }
    VEC_FOR (cell, &g->cells)
        if (!cell->is_loaded)
            return false;
    return true;
}

enum { FROM_TABLE = 1, FROM_CARRIED = 2 };

/* A float sum that must keep its order would gain nothing, and a reproducible one must not depend
 * on where its keys are first met. */
static bool may_regroup(const IrValue *value)
{
    const Kind *kind = kind_of_step(value);
    return !kind || !(kind->traits & KIND_ROUNDS) ||
           (value->flags & IR_REASSOC && value->flags & IR_CONTRACT);
}

/* Whether what is loaded from the tables goes only back into them, and no key needs what the strip
 * has yet to compute. */
static bool trace_values(Grouper *g)
{
    const Transform *t = g->t;
    uint8_t *from = g->from = ARENA_ARRAY(t->nest->arena, uint8_t, t->survey->value_count);
    IR_FOR_VALUES (value, t->loop->header) {
        Step step;
        const Access *access = nest_access(t->nest, value);
        if (value->op == IR_PHI && !induction_known(t->root->inductions, value, &step)) {
            VEC_PUSH(t->nest->arena, &g->carried, value);
            from[value->id] = FROM_CARRIED;
        }
        for (uint32_t i = 0; value->op != IR_PHI && i < value->operand_count; i++)
            from[value->id] |= value->operands[i]->block ? from[value->operands[i]->id] : 0;
        if (access && (access->writes ? access->pointer->block && from[access->pointer->id]
                                      : from[value->id] != 0))
            return false;
        if (access && !access->writes && g->cell_of[access->position])
            from[value->id] = FROM_TABLE;
        if (from[value->id] & FROM_TABLE && (!may_regroup(value) || ir_traits(value) & IR_TRAPS) &&
            !access)
            return false;
    }
    VEC_FOR (phi, &g->carried) {
        const IrValue *next = ir_phi_value(*phi, t->loop->latch);
        if (next->block && from[next->id] & FROM_TABLE)
            return false;
    }
    return true;
}

static Access rows_of(const Grouper *g, const Table *table, IrValue *lowest, const Reach *reach)
{
    const Nest *nest = g->t->nest;
    return (Access){NULL,
                    lowest,
                    address_of(nest->addresses, lowest),
                    table->end - table->first,
                    true,
                    .level = g->t->root,
                    .reach = reach};
}

static bool are_apart(const Grouper *g, const Access *rows, Predicates *predicates)
{
    const Nest *nest = g->t->nest;
    for (const Access *own = rows; own < rows + g->tables.count; own++) {
        VEC_FOR (input, &nest->accesses)
            if (!g->cell_of[input->position] &&
                !dependence_is_apart(nest, own, input, NULL, predicates))
                return false;
        for (const Access *other = rows; other < own; other++)
            if (!dependence_is_apart(nest, own, other, NULL, predicates))
                return false;
    }
    return true;
}

static bool can_check(const Grouper *g)
{
    static const Reach some = {.slack = {1, NULL}, .most = 1};
    Access rows[MOST_CELLS];
    for (uint32_t i = 0; i < g->tables.count; i++)
        rows[i] = rows_of(g, &g->tables.items[i], g->tables.items[i].place.origin->base, &some);
    return are_apart(g, rows, &(Predicates){0});
}

static IrValue *key_in(const Grouper *g, Frame *frame)
{
    return ir_resize(frame->b, g->key_type, keyed_key(frame, &g->tables.items->place), false);
}

static IrValue *address_in(const Grouper *g, const Table *table, IrValue *key, int64_t offset)
{
    IrBuilder *b = &g->t->b;
    return keyed_address(b, &table->place, ir_resize(b, IR_I64, key, g->key_is_signed), offset);
}

static void check_rows(Grouper *g, IrValue *least, IrValue *most, Join *fallback)
{
    IrBuilder *b = &g->t->b;
    IrValue *spread = ir_resize(b, IR_I64, ir_binary(b, IR_SUB, most, least), false);
    Access rows[MOST_CELLS];
    Reach reaches[MOST_CELLS];
    for (uint32_t i = 0; i < g->tables.count; i++) {
        const Table *table = &g->tables.items[i];
        reaches[i] = (Reach){.slack = {table->place.unit, spread}, .most = 1};
        rows[i] = rows_of(g, table, address_in(g, table, least, table->first), &reaches[i]);
    }
    Predicates predicates = {0};
    if (!are_apart(g, rows, &predicates))
        join_jump_if(b, ir_const(b->function, IR_I1, 1), true, fallback, NULL);
    checks_emit(&(Checks){g->t->nest, b, fallback, .ignores_steps = true}, predicates);
}

/* Whether `value` can be computed ahead of its iteration with no check, right or not. */
static bool is_harmless(const Grouper *g, IrValue *value, unsigned depth)
{
    Step step;
    if (loop_is_invariant(g->t->loop, value) ||
        induction_known(g->t->root->inductions, value, &step))
        return true;
    if (value->op == IR_LOAD)
        return nest_steps(g->t->nest, g->t->root, value->operands[0]) != NULL;
    bool is = depth > 0 && edit_is_movable(value);
    for (uint32_t i = 0; is && i < value->operand_count; i++)
        is = is_harmless(g, value->operands[i], depth - 1);
    return is;
}

/* Most loops show at once if they have many keys, or if their condition leaves little to do. Those
 * are spared the search. */
static void sample_keys(Grouper *g, IrValue *last, Join *unsuited)
{
    IrBuilder *b = &g->t->b;
    const Keyed *place = &g->tables.items->place;
    bool can = g->condition ? is_harmless(g, g->condition, KEY_DEPTH)
                            : place->keys.hi - place->keys.lo >= g->groups;
    for (unsigned i = 0; !g->condition && i < place->part_count; i++)
        can &= is_harmless(g, place->parts[i].value, KEY_DEPTH);
    if (!can)
        return;
    IrValue *end = ir_binary(b, IR_SMIN, last, flow_number(b, SAMPLE));
    Join again = join_new(b, 2);
    IrValue **known = join_fall(b, &again, (IrValue *[]){flow_number(b, 0), flow_number(b, 0)});
    Frame frame = frame_at(&g->t->checks.origin, b, known[0], 0);
    IrValue *next[] = {flow_add(b, known[0], 1), NULL};
    if (g->condition)
        next[1] = ir_binary(b, IR_ADD, known[1],
                            ir_resize(b, IR_I64, frame_value(&frame, g->condition), false));
    else
        next[1] = ir_binary(b, IR_OR, known[1],
                            ir_binary(b, IR_SHL, flow_number(b, 1),
                                      ir_binary_const(b, IR_AND, keyed_key(&frame, place), 63)));
    IrValue *branch = flow_repeat_if(b, flow_less(b, next[0], end), &again, next);
    branch->loop.stays_scalar = true;
    branch->loop.share = ONCE;
    join_jump_if(b,
                 g->condition
                     ? flow_less(b, next[1], flow_number(b, 2))
                     : flow_less(b, flow_number(b, g->groups), ir_unary(b, IR_CTPOP, next[1])),
                 true, unsuited, NULL);
}

/* With few keys the loop itself would wait for its own stores, which no price includes. A float
 * waits longest, and a single integer hardly at all. */
static float share_of_strips(const Grouper *g)
{
    VEC_FOR (cell, &g->cells)
        if (ir_is_float(cell->type))
            return 0.4F;
    return g->cells.count > 1 ? 0.85F : 1;
}

enum { AT, USED, LEAST, MOST, KEYS };

/* Gives where the search has stopped, how many keys it has met, and those. The slots that it has
 * not needed repeat the first. */
static IrValue **find_keys(Grouper *g, IrValue *begin, IrValue *end, Join *fallback)
{
    IrBuilder *b = &g->t->b;
    unsigned count = KEYS + g->groups;
    IrValue *state[KEYS + MOST_GROUPS] = {begin, flow_number(b, 0)};
    Join search = join_new(b, count), next = join_new(b, 1), found = join_new(b, 1),
         done = join_new(b, count);
    for (unsigned i = LEAST; i < count; i++)
        state[i] = ir_const(b->function, g->key_type, 0);
    IrValue **known = join_fall(b, &search, state);
    for (unsigned i = 0; i < count; i++)
        state[i] = known[i];
    IrValue *has_none = ir_compare(b, IR_EQ, known[USED], flow_number(b, 0));

    IrValue *at = *join_fall(b, &next, &known[AT]), *is_new = NULL;
    Frame frame = frame_at(&g->t->checks.origin, b, at, 0);
    IrValue *key = key_in(g, &frame);
    for (unsigned i = KEYS; i < count; i++)
        is_new = mask_both(b, is_new, ir_compare(b, IR_NE, key, known[i]));
    is_new = ir_binary(b, IR_OR, is_new, has_none);
    is_new = mask_both(b, g->condition ? frame_value(&frame, g->condition) : NULL, is_new);
    join_jump_if(b, is_new, true, &found, &at);
    at = flow_add(b, at, 1);
    flow_repeat_if(b, flow_less(b, at, end), &next, &at);
    state[AT] = end;
    join_jump(b, &done, state);

    IrValue *more[KEYS + MOST_GROUPS] = {state[AT] = *join_enter(b, &found),
                                         flow_add(b, known[USED], 1)};
    frame = frame_at(&g->t->checks.origin, b, more[AT], 0);
    key = more[KEYS] = key_in(g, &frame);
    more[LEAST] = ir_binary(b, g->key_is_signed ? IR_SMIN : IR_UMIN, known[LEAST], key);
    more[MOST] = ir_binary(b, g->key_is_signed ? IR_SMAX : IR_UMAX, known[MOST], key);
    for (unsigned i = LEAST; i < count; i++)
        more[i] = i == KEYS ? key : ir_select(b, has_none, key, i < KEYS ? more[i] : known[i - 1]);
    check_rows(g, more[LEAST], more[MOST], fallback);
    flow_repeat_if(b, flow_less(b, known[USED], flow_number(b, g->groups)), &search, more)
        ->loop.share = ONCE;
    join_jump(b, &done, state);
    return join_enter(b, &done);
}

/* Runs the iteration's updates on one group's `cells`. */
static void update_group(const Grouper *g, Frame *frame, IrValue *matches, IrValue **cells)
{
    VEC_FOR (access, &g->t->nest->accesses) {
        const Cell *cell = g->cell_of[access->position];
        IrValue *instruction = access->instruction, *guard = edit_access_guard(instruction);
        IrValue **own = cell ? &cells[cell - g->cells.items] : NULL;
        if (own && !access->writes) {
            frame_set(frame, instruction, *own);
        } else if (own) {
            IrValue *taken = mask_both(frame->b, matches, guard ? frame_value(frame, guard) : NULL);
            *own = ir_select(frame->b, taken, frame_value(frame, instruction->operands[1]), *own);
        }
    }
}

static Frame frame_with(const Grouper *g, IrValue *at, IrValue *const *carried)
{
    Frame frame = frame_at(&g->t->checks.origin, &g->t->b, at, 0);
    for (uint32_t i = 0; i < g->carried.count; i++)
        frame_set(&frame, g->carried.items[i], carried[i]);
    return frame;
}

/* A frame for one group, which takes all that the groups have in common from `shared`. */
static Frame frame_of_group(const Grouper *g, Frame *shared)
{
    Frame frame = frame_at(shared->origin, shared->b, shared->iteration, 0);
    IR_FOR_VALUES (user, g->t->loop->header)
        for (uint32_t i = is_store(user); i < user->operand_count && !is_load(user) &&
                                          (is_store(user) || g->from[user->id] & FROM_TABLE);
             i++) {
            IrValue *value = user->operands[i];
            if (value->block == user->block && !(g->from[value->id] & FROM_TABLE))
                frame_set(&frame, value, frame_value(shared, value));
        }
    return frame;
}

/* `state` has the first iteration and what the loop carries, and is moved on to `end`. */
static void run_strip(Grouper *g, IrValue **state, IrValue *end, IrValue *const *keys)
{
    IrBuilder *b = &g->t->b;
    Arena *arena = g->t->nest->arena;
    unsigned own = 1 + g->carried.count, cells = g->groups * g->cells.count;
    IrValue **values = ARENA_ARRAY(arena, IrValue *, own + cells), **loads = values + own;
    for (unsigned i = 0; i < own; i++)
        values[i] = state[i];
    for (unsigned i = 0; i < cells; i++) {
        const Cell *cell = &g->cells.items[i % g->cells.count];
        loads[i] = ir_load(
            b, cell->type,
            address_in(g, &g->tables.items[cell->table], keys[i / g->cells.count], cell->offset));
    }
    Join again = join_new(b, own + cells);
    IrValue **phis = join_fall(b, &again, values);
    IrValue **next = arena_copy(arena, phis, (own + cells) * sizeof *phis);
    Frame frame = frame_with(g, phis[0], phis + 1);
    for (unsigned i = 0; i < g->groups; i++) {
        Frame group = frame_of_group(g, &frame);
        update_group(g, &group, ir_compare(b, IR_EQ, key_in(g, &frame), keys[i]),
                     next + own + i * g->cells.count);
    }
    for (unsigned i = 1; i < own; i++)
        state[i] = next[i] =
            frame_value(&frame, ir_phi_value(g->carried.items[i - 1], g->t->loop->latch));
    next[0] = flow_add(b, phis[0], 1);
    flow_repeat_if(b, flow_less(b, next[0], end), &again, next)->loop.share = share_of_strips(g);
    state[0] = end;
    for (unsigned i = 0; i < cells; i++) {
        const Cell *cell = &g->cells.items[i % g->cells.count];
        IrValue *value = next[own + i];
        if (cell->is_stored)
            vector_store(b, loads[i]->operands[0], value,
                         cell->is_certain ? NULL : edit_bits_differ(b, value, loads[i]));
    }
}

static void enter_loop(const Grouper *g, IrValue *const *state)
{
    const Loop *loop = g->t->loop;
    IrBuilder *b = &g->t->b;
    Frame frame = frame_with(g, state[0], state + 1);
    IR_FOR_PHIS (phi, loop->header)
        ir_phi_add(phi, frame_value(&frame, phi), b->block);
    ir_br(b, loop->header);
}

static void add_strips(Grouper *g, int64_t least)
{
    Transform *t = g->t;
    IrBuilder *b = &t->b;
    IrBlock *header = t->loop->header;
    unsigned count = 1 + g->carried.count;
    *b = (IrBuilder){header->function, t->loop->preheader, NULL, header->last->loc};
    ir_remove(b->block->last);
    t->fallback = join_new(b, 0);
    t->checks = (Checks){t->nest, b, .fallback = &t->fallback};
    checks_emit(&t->checks, t->predicates);
    IrValue **state = ARENA_ARRAY(t->nest->arena, IrValue *, count);
    state[0] = flow_number(b, 0);
    for (unsigned i = 1; i < count; i++)
        state[i] = ir_phi_value(g->carried.items[i - 1], t->loop->preheader);
    IrValue *last = flow_add(b, t->checks.counts[0], -1);
    sample_keys(g, last, &t->fallback);
    Join strip = join_new(b, count), rest = join_new(b, count), gives_up = join_new(b, 0);
    IrValue **before = join_fall(b, &strip, state);
    IrValue *end = ir_binary(b, IR_SMIN, flow_add(b, before[0], STRIP), last);
    IrValue **found = find_keys(g, before[0], end, &gives_up);
    IrValue *is_short =
        flow_less(b, found[AT], ir_binary(b, IR_SMIN, flow_add(b, before[0], least / 2), end));
    join_jump_if(b, is_short, true, &gives_up, NULL);
    join_jump_if(b, ir_compare(b, IR_EQ, found[USED], flow_number(b, 0)), true, &gives_up, NULL);
    for (unsigned i = 0; i < count; i++)
        state[i] = before[i];
    run_strip(g, state, found[AT], found + KEYS);
    flow_repeat_if(b, flow_less(b, flow_add(b, state[0], LEAST_REST), last), &strip, state)
        ->loop.share = ONCE;
    join_jump(b, &rest, state);
    join_enter(b, &gives_up);
    join_jump(b, &rest, before);
    enter_loop(g, join_enter(b, &rest));
    join_enter(b, &t->fallback);
    ir_br(b, header);
    ir_move_phi_source(header, t->loop->preheader, b->block);
    header->last->loop.share = (float)LEAST_REST / STRIP;
}

bool transform_few_groups(Transform *t)
{
    Grouper g = {.t = t};
    if (t->loop->blocks.count > 1 || t->nest->opaque || t->root->may_break ||
        !t->root->inductions->counter.value || !find_tables(&g) || !find_cells(&g) ||
        !trace_values(&g) || !can_check(&g))
        return false;
    int64_t least = LEAST_UPDATES / g.cells.count;
    /* Frames move the inputs on by their steps, once they know them. */
    VEC_FOR (access, &t->nest->accesses)
        nest_steps(t->nest, t->root, access->pointer);
    if ((t->root->count && t->root->count < least) ||
        !predicates_count(&t->predicates, t->nest, t->root, least, ALL_ITERATIONS) ||
        !predicates_no_wrap(&t->predicates, t->nest))
        return false;
    Range keys = g.tables.items->place.keys;
    g.key_is_signed = keys.lo < 0;
    g.key_type = IR_I8;
    while (g.key_type < IR_I64 && !range_fits(keys, IR_I64, ir_bits(g.key_type), g.key_is_signed))
        g.key_type++;
    g.groups =
        g.cells.count == 1 && ir_bits(g.cells.items->type) <= 32 ? MOST_GROUPS : MOST_GROUPS / 2;
    add_strips(&g, least);
    return true;
}
