/* Emits a nest in tiles. A tile at an edge repeats the last row, or overlaps the vector before, and
 * so stores some results twice. That is right because it does all its loads first. */
#include "vectorize/loop/tile.h"

#include "opt/loop_edit.h"
#include "vectorize/loop/checks.h"

enum { ROWS_MULTIPLE = 24 }; /* of every number of rows that a tile may have */

typedef struct {
    IrValue *first, *end;
} Span;

/* The tiles of one shape, over one stretch of columns. */
typedef struct {
    const Tile *tile;
    IrBuilder *b;
    Frame *origin; /* of the root */
    unsigned rows, vectors;
    Chunk columns[MOST_TILE_VECTORS];
    IrValue *panel;   /* where the leaf's iteration 0 would be packed; NULL if nothing is */
    IrValue *partial; /* the sums between two blocks of the leaf's iterations */
    IrValue **vectors_of_first_row; /* for each column, those of the shared nodes */
    const Triangle *triangle;       /* NULL in a rectangle */
} Jam;

static IrValue *lesser(IrBuilder *b, IrValue *x, IrValue *y)
{
    return ir_binary(b, IR_SMIN, x, y);
}

static int64_t packed_bytes(const Tile *tile)
{
    int64_t bytes = 0;
    VEC_FOR (node, &tile->shared)
        bytes += ir_size(ir_vector((*node)->type, tile->lanes));
    return bytes;
}

static int64_t carried_bytes(const Tile *tile)
{
    int64_t bytes = 0;
    VEC_FOR (value, &tile->model->inner->leaf->values)
        bytes += ir_size(ir_vector(value->phi->type, tile->lanes));
    return bytes;
}

static IrValue *element(IrBuilder *b, IrValue *array, IrValue *index, int64_t bytes)
{
    return ir_binary(b, IR_PTRADD, array, ir_binary_const(b, IR_MUL, index, (IrBits)bytes));
}

/* Where the chunk's shared nodes are packed, in the iteration of its frame. */
static IrValue *place_in_panel(const Jam *j, const Chunk *chunk, unsigned column)
{
    int64_t bytes = packed_bytes(j->tile);
    IrValue *all = element(j->b, j->panel, chunk->origin->iteration, j->vectors * bytes);
    return ir_offset(j->b, all, (chunk->origin->later * j->vectors + column) * bytes);
}

static void pack_shared(const Columns *columns, Chunk *chunk, unsigned index)
{
    const Jam *j = columns->context;
    IrValue *place = place_in_panel(j, chunk, index);
    VEC_FOR (node, &j->tile->shared) {
        IrValue *vector = widen(chunk, *node);
        ir_store(j->b, place, vector);
        place = ir_offset(j->b, place, ir_size(vector->type));
    }
}

static void give_shared(const Columns *columns, Chunk *chunk, unsigned index)
{
    const Jam *j = columns->context;
    const Tile *tile = j->tile;
    IrValue **vectors = j->vectors_of_first_row + index % j->vectors * tile->shared.count;
    IrValue *place = j->panel && index < j->vectors ? place_in_panel(j, chunk, index) : NULL;
    for (uint32_t i = 0; i < tile->shared.count; i++) {
        Node *node = tile->shared.items[i];
        if (place) {
            vectors[i] = ir_load(j->b, ir_vector(node->type, tile->lanes), place);
            place = ir_offset(j->b, place, ir_size(vectors[i]->type));
        } else if (index < j->vectors) {
            vectors[i] = widen(chunk, node);
        }
        chunk_set(chunk, node, vectors[i]);
    }
}

static Jam jam_new(const Tile *tile, IrBuilder *b, Frame *origin, unsigned vectors)
{
    Jam j = {tile, b, origin, tile_rows(tile, vectors), .vectors = vectors};
    j.vectors_of_first_row =
        ARENA_ARRAY(tile->nest->arena, IrValue *, vectors * tile->shared.count);
    for (unsigned i = 0; i < vectors; i++)
        j.columns[i] = chunk_of(&(Chunk){.graph = &tile->model->graph, .b = b}, 1, 0, tile->lanes);
    return j;
}

/* The first column of a row of the triangle, and the one after its last. */
static Span columns_in(const Jam *j, IrBuilder *b, IrValue *row)
{
    IrValue *first = ir_binary_const(b, IR_MUL, row, (IrBits)j->tile->shift);
    IrValue *gain =
        ir_binary_const(b, IR_MUL, row, (IrBits)j->tile->shift + (IrBits)j->triangle->slant.slope);
    return (Span){first, ir_binary(b, IR_ADD, j->triangle->first, gain)};
}

/* Leaves on only the lanes of a column's chunk that lie within `own`, its row. */
static void mask_row(const Jam *j, IrBuilder *b, Chunk *chunk, Span own)
{
    uint64_t numbers[MAX_LANES];
    for (unsigned i = 0; i < chunk->lanes; i++)
        numbers[i] = i;
    IrValue *edge = flow_subtract(b, j->tile->shift ? own.first : own.end, chunk->iteration);
    IrValue *within =
        ir_compare(b, IR_SIGNED | (j->tile->shift ? IR_GE : IR_LT),
                   ir_const_lanes(b->function, ir_vector(IR_I32, chunk->lanes), numbers),
                   ir_splat(b, ir_resize(b, IR_I32, edge, false), chunk->lanes));
    chunk->range = mask_both(b, j->tile->shift ? chunk->range : NULL, within);
}

/* The chunks of `count` rows from `first` on, row by row; none lies beyond `last`. Their frames
 * build at `early`. One row alone is for packing, and has all the columns. */
static Chunk *chunks_of_rows(const Jam *j, IrBuilder early, IrValue *first, unsigned count,
                             IrValue *last)
{
    Arena *arena = j->tile->nest->arena;
    IrBuilder *b = arena_copy(arena, &early, sizeof early);
    Frame *frames = ARENA_ARRAY(arena, Frame, 2 * count);
    Chunk *chunks = ARENA_ARRAY(arena, Chunk, count * j->vectors);
    for (unsigned row = 0; row < count; row++) {
        frames[count + row] =
            frame_at(j->origin, b, row ? lesser(b, flow_add(b, first, row), last) : first, 0);
        frames[row] = frame_origin(b, j->tile->model->level->inductions, &frames[count + row]);
        for (unsigned i = 0; i < j->vectors; i++) {
            Chunk *chunk = &chunks[row * j->vectors + i];
            *chunk = j->columns[i];
            chunk->origin = &frames[row];
            if (!j->triangle)
                continue;
            Span own = columns_in(j, b, frames[count + row].iteration);
            if (count > 1)
                mask_row(j, b, chunk, own);
            chunk->iteration = flow_subtract(b, chunk->iteration, own.first);
        }
    }
    return chunks;
}

static Columns columns_of(Jam *j)
{
    return (Columns){j->tile->model, j->rows * j->vectors, 1, .visit = give_shared, .context = j};
}

void tile_rehearse(const Tile *tile, Frame *origin, IrBuilder *b, IrValue **state)
{
    Jam j = jam_new(tile, b, origin, tile->plan->accumulators);
    IrValue *any = ir_undef(b->function, IR_I64);
    for (unsigned i = 0; i < j.vectors; i++)
        j.columns[i].iteration = flow_number(b, i * tile->lanes);
    Chunk *chunks = chunks_of_rows(&j, *origin->b, any, j.rows, any);
    Columns columns = columns_of(&j);
    if (!tile->packs) {
        columns_run(&columns, chunks);
        for (unsigned i = 0; i < columns.count; i++)
            state[i] = widen(&chunks[i], tile->model->outputs.items->node);
        return;
    }
    j.panel = frame_value(origin, tile->nest->accesses.items->pointer);
    state[columns.count * tile->model->inner->leaf->values.count] = flow_number(b, 0);
    columns_repeat(&columns, tile->model->inner->leaf, chunks, state, NULL);
}

static void store_results(const Jam *j, Chunk *chunks)
{
    const Model *m = j->tile->model;
    unsigned count = j->rows * j->vectors;
    for (unsigned i = 0; i < count; i++)
        VEC_FOR (output, &m->outputs) {
            widen(&chunks[i], output->node);
            if (output->guard)
                widen(&chunks[i], output->guard);
        }
    for (unsigned i = 0; i < count; i++)
        VEC_FOR (output, &m->outputs) {
            Chunk *chunk = &chunks[i];
            IrValue *guard = output->guard ? widen(chunk, output->guard) : NULL;
            vector_store(j->b, chunk_address(chunk, output->stores.items[0], output->step, 0),
                         widen(chunk, output->node), mask_both(j->b, chunk_mask(chunk), guard));
        }
}

/* Stores the `count` vectors of a state, or loads them. */
static void move_state(IrBuilder *b, IrValue *place, IrValue **state, unsigned count, bool stores)
{
    for (unsigned i = 0; i < count; i++) {
        if (stores)
            ir_store(b, place, state[i]);
        else
            state[i] = ir_load(b, state[i]->type, place);
        place = ir_offset(b, place, ir_size(state[i]->type));
    }
}

/* The leaf's iterations in `terms`, for one tile whose sums are kept at `partial` between them. */
static void do_packed_tile(Jam *j, Chunk *chunks, Span terms, IrValue *partial)
{
    IrBuilder *b = j->b;
    const Inner *inner = j->tile->model->inner;
    Columns columns = columns_of(j);
    unsigned all = columns.count * inner->leaf->values.count;
    Join resume = join_new(b, 0), begun = join_new(b, all), pause = join_new(b, 0),
         done = join_new(b, 0);
    join_jump_if(b, ir_compare(b, IR_NE, terms.first, flow_number(b, 0)), true, &resume, NULL);
    /* Nothing that these compute is there on the other path. */
    Chunk *starts = arena_copy(j->tile->nest->arena, chunks, columns.count * sizeof *chunks);
    IrValue **state = columns_start(&columns, inner->leaf, starts);
    join_jump(b, &begun, state);
    join_enter(b, &resume);
    move_state(b, partial, state, all, false);
    IrValue **values = join_fall(b, &begun, state);
    for (unsigned i = 0; i < all; i++)
        state[i] = values[i];
    state[all] = terms.first;
    columns_repeat(&columns, inner->leaf, chunks, state, terms.end);
    join_jump_if(b, ir_compare(b, IR_NE, terms.end, inner->counts[inner->leaf->level->index]), true,
                 &pause, NULL);
    columns_finish(&columns, chunks);
    store_results(j, chunks);
    join_jump(b, &done, NULL);
    join_enter(b, &pause);
    move_state(b, partial, state, all, true);
    join_fall(b, &done, NULL);
}

/* Begins a loop over `all` in pieces of `size`, and gives one piece. */
static Span begin_pieces(IrBuilder *b, Join *again, Span all, int64_t size)
{
    *again = join_new(b, 1);
    IrValue *first = *join_fall(b, again, &all.first);
    return (Span){first, lesser(b, flow_add(b, first, size), all.end)};
}

static void end_pieces(IrBuilder *b, Join *again, Span piece, Span all)
{
    join_jump_if(b, ir_compare(b, IR_NE, piece.end, all.end), true, again, &piece.end);
}

static void do_rows(Jam *j, Span rows, Span terms)
{
    IrBuilder *b = j->b;
    Join again;
    IrValue *last = flow_add(b, rows.end, -1);
    Span own = begin_pieces(b, &again, rows, j->rows);
    Chunk *chunks = chunks_of_rows(j, flow_mark(b), own.first, j->rows, last);
    if (j->panel) {
        do_packed_tile(j, chunks, terms,
                       element(b, j->partial, flow_subtract(b, own.first, rows.first),
                               j->vectors * carried_bytes(j->tile)));
    } else {
        Columns columns = columns_of(j);
        columns_run(&columns, chunks);
        store_results(j, chunks);
    }
    end_pieces(b, &again, own, rows);
}

static void pack_panel(Jam *j, IrValue *row, Span terms)
{
    const Model *m = j->tile->model;
    InnerLoop bare = *m->inner->leaf;
    Columns columns = {m, j->vectors, outer_turns(m, j->tile->lanes), .visit = pack_shared,
                       .context = j};
    bare.values.count = 0;
    columns_repeat(&columns, &bare, chunks_of_rows(j, flow_mark(j->b), row, 1, row), &terms.first,
                   terms.end);
}

/* How many pieces of `bytes` fit in `room`: a multiple of `multiple`, and at least that. */
static int64_t fitting(int64_t room, int64_t bytes, int64_t multiple)
{
    int64_t count = bytes ? room / bytes : 0;
    return count > multiple ? count / multiple * multiple : multiple;
}

static int64_t block_terms(const Tile *tile, unsigned vectors)
{
    return fitting(tile->plan->target->costs->tiles.panel_bytes, vectors * packed_bytes(tile),
                   LANE_BLOCK);
}

/* Those of the rows that reach into the columns. */
static Span rows_within(const Jam *j, Span rows, Span columns)
{
    IrBuilder *b = j->b;
    int64_t slope = j->triangle->slant.slope;
    IrValue *room =
        j->tile->shift ? columns.end : flow_subtract(b, j->triangle->first, columns.first);
    if (slope > 0) {
        IrValue *lack =
            ir_binary_const(b, IR_SMAX, flow_subtract(b, flow_number(b, slope), room), 0);
        rows.first =
            ir_binary(b, IR_SMAX, rows.first, ir_binary_const(b, IR_UDIV, lack, (IrBits)slope));
    } else {
        rows.end =
            lesser(b, rows.end,
                   ir_binary_const(b, IR_UDIV, flow_add(b, room, -slope - 1), (IrBits)-slope));
    }
    return rows;
}

/* The vectors of columns from `first` on, for a block of rows. */
static void do_columns(Jam j, Span rows, IrValue *first, IrValue *panel)
{
    const Tile *tile = j.tile;
    IrBuilder *b = j.b;
    IrValue *const *counts = tile->model->inner->counts;
    IrValue *count = counts[tile->model->level->index];
    for (unsigned i = 0; i < j.vectors; i++) {
        Chunk *column = &j.columns[i];
        column->iteration = flow_add(b, first, i * tile->lanes);
        if (i + 1 < j.vectors)
            continue;
        if (tile->masks)
            column->to =
                lesser(b, flow_subtract(b, count, column->iteration), flow_number(b, tile->lanes));
        else
            column->iteration =
                lesser(b, column->iteration, flow_add(b, count, -(int64_t)tile->lanes));
        chunk_mask(column);
    }
    if (!tile->packs) {
        do_rows(&j, rows, (Span){0});
        return;
    }
    Join again, done = join_new(b, 0);
    if (j.triangle) {
        rows = rows_within(&j, rows, (Span){first, flow_add(b, first, j.vectors * tile->lanes)});
        join_jump_if(b, flow_less(b, rows.first, rows.end), false, &done, NULL);
    }
    Span all = {flow_number(b, 0), counts[tile->model->inner->leaf->level->index]};
    Span terms = begin_pieces(b, &again, all, block_terms(tile, j.vectors));
    j.panel = element(b, panel, terms.first, -(j.vectors * packed_bytes(tile)));
    pack_panel(&j, rows.first, terms);
    do_rows(&j, rows, terms);
    end_pieces(b, &again, terms, all);
    join_fall(b, &done, NULL);
}

/* Whether a tile of so many vectors suits the columns that are `left`: each has some that are its
 * own, and one that will overlap is not left alone. */
static IrValue *suits(const Tile *tile, IrBuilder *b, unsigned vectors, IrValue *left)
{
    int64_t lanes = tile->lanes;
    IrValue *fills = flow_less(b, flow_number(b, (vectors - 1) * lanes), left);
    if (tile->masks)
        return fills;
    IrValue *beyond = flow_add(b, left, -(vectors * lanes + 1));
    return ir_binary(b, IR_AND, fills, ir_compare(b, IR_GE, beyond, flow_number(b, lanes - 1)));
}

static unsigned narrower(unsigned vectors)
{
    return vectors > 1 ? (vectors + 1) / 2 : 0;
}

/* Makes sure that the slot has so many bytes. */
static IrValue *room_in(IrBuilder *b, IrValue **slot, int64_t bytes)
{
    *slot = *slot ? *slot : ir_alloca(b, (uint64_t)bytes, MAX_LANES);
    if ((*slot)->slot.size < (uint64_t)bytes)
        (*slot)->slot.size = (uint64_t)bytes;
    return *slot;
}

static void do_tiles(const Tile *tile, IrBuilder *b, Checks *checks, TileSlots *slots)
{
    unsigned widest = tile->plan->accumulators;
    int64_t row_bytes = widest * carried_bytes(tile), panel_bytes = 0;
    int64_t height =
        fitting(tile->plan->target->costs->tiles.partial_bytes, row_bytes, ROWS_MULTIPLE);
    for (unsigned vectors = widest; vectors; vectors = narrower(vectors)) {
        int64_t bytes = block_terms(tile, vectors) * vectors * packed_bytes(tile);
        panel_bytes = bytes > panel_bytes ? bytes : panel_bytes;
    }
    IrValue *panel = tile->packs ? room_in(b, &slots->panel, panel_bytes) : NULL;
    IrValue *partial = tile->packs ? room_in(b, &slots->partial, height * row_bytes) : NULL;
    IrValue *zero = flow_number(b, 0), *count = checks->counts[tile->model->level->index];
    Span all = {zero, checks->counts[0]};
    Join next_rows, next_columns = join_new(b, 1), done = join_new(b, 1);
    Span rows = begin_pieces(b, &next_rows, all, height);
    IrValue *first = *join_fall(b, &next_columns, &zero), *left = flow_subtract(b, count, first);
    for (unsigned vectors = widest; vectors; vectors = narrower(vectors)) {
        Join other = vectors > 1 ? join_new(b, 0) : (Join){0};
        if (vectors > 1)
            join_jump_if(b, suits(tile, b, vectors, left), false, &other, NULL);
        Jam j = jam_new(tile, b, &checks->origin, vectors);
        j.partial = partial;
        j.triangle = tile->is_triangle ? &checks->triangles[tile->model->level->index] : NULL;
        do_columns(j, rows, first, panel);
        join_jump(b, &done, (IrValue *[]){flow_add(b, first, vectors * tile->lanes)});
        join_enter(b, vectors > 1 ? &other : &done);
    }
    join_jump_if(b, flow_less(b, done.phis[0], count), true, &next_columns, done.phis);
    end_pieces(b, &next_rows, rows, all);
}

void tile_vectorize(const Tile *tile, TileSlots *slots)
{
    const Loop *loop = nest_root(tile->nest)->loop;
    IrBuilder b = {loop->header->function, loop->preheader, NULL,
                   tile->model->inner->leaf->level->loop->latch->last->loc};
    ir_remove(b.block->last);
    Join plain = join_new(&b, 0), after = {.block = loop_edit_split_exit(loop)};
    plain.block->cold = true;
    ir_br(&(IrBuilder){b.function, plain.block, NULL, b.loc}, loop->header);
    Checks checks = {.nest = tile->nest, .b = &b, .fallback = &plain};
    checks_emit(&checks, tile_predicates(tile));
    /* The longest row of a triangle must fill a vector, and then the others do not matter. */
    if (tile->is_triangle)
        join_jump_if(
            &b,
            flow_less(&b, checks.counts[tile->model->level->index], flow_number(&b, tile->lanes)),
            true, &plain, NULL);
    tile->model->inner->counts = checks.counts;
    do_tiles(tile, &b, &checks, slots);
    join_jump(&b, &after, NULL);
    ir_move_phi_source(loop->header, loop->preheader, plain.block);
}
