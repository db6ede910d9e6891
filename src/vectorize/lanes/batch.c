/* Many trees at once, one to a lane. Each tree gets a piece of a vector for its leaves, and the
 * vectors are folded together. A piece of one lane is no fold at all; a whole vector suits leaves
 * that lie side by side. Where it is the trees that do, their lanes alternate instead. */
#include "vectorize/lanes/fold.h"

#include <stdlib.h>

enum { LEAST_SPLIT_CHAIN = 12 };

typedef struct {
    Chunk *outer;
    const Node *node;
    const Group *group;
    unsigned piece, trees; /* lanes for each tree, and trees in each vector */
    bool by_columns;
} Batch;

/* Leaves from `start` on, of the trees in the outer lanes from `first` on. */
static Chunk inner_chunk(const Batch *batch, unsigned first, unsigned start)
{
    const Chunk *outer = batch->outer;
    unsigned size = batch->group->size, count = batch->node->count;
    unsigned back =
        start + batch->piece > size && size >= batch->piece ? start + batch->piece - size : 0;
    Chunk chunk = chunk_of(outer, count * size, 0, batch->trees * batch->piece);
    /* The limits only keep the loads from iterations that do not exist. */
    if (outer->exist)
        chunk.from = chunk.to = NULL;
    for (unsigned i = 0; i < chunk.lanes; i++) {
        int element =
            outer->elements[first + (batch->by_columns ? i % batch->trees : i / batch->piece)];
        unsigned leaf = start - back + (batch->by_columns ? i / batch->trees : i % batch->piece);
        unsigned tree = (unsigned)element / outer->period * count + (unsigned)element % count;
        chunk.elements[i] = element < 0 || leaf >= size ? -1 : (int)(tree * size + leaf);
        /* Nobody wants the result of a lane with no tree, so that needs no mask. */
        if (leaf >= size || leaf < start ||
            (element < 0 && batch->group->node->traits & NODE_GUARDED))
            chunk.on &= ~((uint64_t)1 << i);
    }
    return chunk;
}

typedef struct {
    uint32_t position;
    unsigned start;
} Turn;

static int by_position(const void *left, const void *right)
{
    const Turn *x = left, *y = right;
    return x->position != y->position ? (x->position > y->position) - (x->position < y->position)
                                      : (x->start > y->start) - (x->start < y->start);
}

/* Where each piece begins. Single leaves go as the source has them, so that the values which they
 * share are not live for longer than they are there. */
static const Turn *turns_of(const Batch *batch, unsigned count)
{
    const Graph *graph = batch->outer->graph;
    Turn *turns = ARENA_ARRAY(graph->survey->arena, Turn, count);
    for (unsigned i = 0; i < count; i++)
        turns[i] = (Turn){survey_facts(graph->survey, batch->group->leaves[i].value)->position,
                          i * batch->piece};
    if (batch->piece == 1 && !graph_loop(graph) && !graph->plan->is_fixed)
        qsort(turns, count, sizeof *turns, by_position);
    return turns;
}

static Total take_leaves(const Batch *batch, const Sum *sum, unsigned first)
{
    Arena *arena = sum->graph->survey->arena;
    Total total = {.kind = sum->kind, .type = sum->type};
    /* A long chain of float sums would keep the processor from overlapping the code around it. */
    bool in_two = !graph_loop(sum->graph) && !sum->graph->plan->is_fixed &&
                  sum->kind->op == IR_FADD &&
                  batch->group->size >= LEAST_SPLIT_CHAIN * batch->piece;
    IrValue **accumulators = ARENA_ARRAY(arena, IrValue *, 2 * sum->terms.count);
    unsigned count = (batch->group->size + batch->piece - 1) / batch->piece;
    const Turn *turns = turns_of(batch, count);
    for (unsigned turn = 0; turn < count; turn++) {
        Chunk chunk = inner_chunk(batch, first, turns[turn].start);
        if (batch->trees == 1 && !graph_loop(chunk.graph))
            chunk_zip(&chunk, batch->group->node);
        bool is_second = in_two && turn % 2;
        for (uint32_t i = 0; i < sum->terms.count; i++) {
            IrValue **own = &accumulators[is_second * sum->terms.count + i];
            Term term = sum->terms.items[i];
            term.from_zero &= !is_second;
            *own = term_accumulate(&chunk, &term, *own, 0);
        }
    }
    for (uint32_t i = 0; i < sum->terms.count; i++) {
        const Term *term = &sum->terms.items[i];
        if (in_two)
            accumulators[i] = term_combine(batch->outer->b, term, accumulators[i],
                                           accumulators[sum->terms.count + i], 0);
        while (batch->by_columns && ir_lanes(accumulators[i]->type) > batch->trees)
            accumulators[i] = fold_halves(batch->outer->b, term->kind->lane_op, accumulators[i]);
        total_add(arena, &total, term, accumulators[i], 0);
    }
    return total;
}

IrValue *batch_fold(Chunk *outer, Total *rows, unsigned count)
{
    IrBuilder *b = outer->b;
    Total all = {.kind = rows[0].kind, .type = rows[0].type};
    Loc loc = b->loc;
    b->loc = NO_LOC;
    for (unsigned row = 0; row < count; row++)
        total_merge(b, &rows[row], true);
    for (uint32_t i = 0; i < rows[0].partials.count; i++) {
        const Term *term = &rows[0].partials.items[i].term;
        IrValue *vectors[MAX_LANES];
        for (unsigned row = 0; row < count; row++)
            vectors[row] = rows[row].partials.items[i].value;
        unsigned run =
            ir_lanes(rows[0].partials.items[i].value->type) * count >> __builtin_ctz(outer->lanes);
        IrValue *folded = fold_runs(b, outer->graph->plan, term->kind->lane_op, vectors, count, run,
                                    outer->lanes);
        total_take(b, &all, total_scale(b, &all, term, folded));
    }
    b->loc = loc;
    return all.result;
}

static Sum sum_of_leaves(const Batch *batch, unsigned run)
{
    Sum sum = {.graph = batch->outer->graph,
               .kind = batch->node->batch_kind,
               .type = batch->node->type,
               .elements = batch->group->size,
               .run = run,
               .from_zero = batch->node->from_zero};
    sum_take(&sum, batch->group->node, NULL);
    return sum;
}

/* The condition of each leaf, if every tree shifts its leaves, all 0 or 1, into bits 0, 1, 2 and so
 * on, and those fill whole bytes; else NULL. */
static Node *packed_tests(Graph *graph, const Node *node, const Group *group)
{
    IrOp op = node->batch_kind->op;
    unsigned size = group->size, count = node->count * size;
    if ((op != IR_ADD && op != IR_OR && op != IR_XOR) || size < 8 || size & (size - 1) ||
        size > ir_bits(node->type) || !node_is(group->node, IR_MUL))
        return NULL;
    Node *bits = group->node->in[0];
    const Node *weights = group->node->in[1];
    if (weights->kind != NODE_SCALARS || weights->count != count ||
        !range_fits(bits->range, bits->type, 1, false))
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (!ir_is_const(weights->members[i], (IrBits)1 << i % size))
            return NULL;
    return graph_narrow(graph, graph_compare(graph, IR_NE, bits, graph_const(graph, bits->type, 0)),
                        IR_I1);
}

/* The bits of such conditions' masks are the trees' results already. */
static IrValue *widen_packed(Chunk *outer, const Node *node, const Group *group, Node *tests)
{
    IrBuilder *b = outer->b;
    unsigned size = group->size,
             trees = MAX_LANES / size < outer->lanes ? MAX_LANES / size : outer->lanes;
    Batch batch = {outer, node, group, size, trees, false};
    IrType word = ir_int_type(trees * size);
    unsigned count = outer->lanes / trees;
    IrValue *words = ir_undef(b->function, ir_vector(word, count));
    for (unsigned i = 0; i < count; i++) {
        Chunk chunk = inner_chunk(&batch, i * trees, 0);
        IrValue *bits = ir_resize(b, word, mask_bits(b, widen(&chunk, tests)), false);
        words = count > 1 ? ir_insert_lane(b, words, bits, i) : bits;
    }
    return ir_resize(b, node->type,
                     ir_cast(b, IR_BITCAST, ir_vector(ir_int_type(size), outer->lanes), words),
                     false);
}

static IrValue *widen_group(Chunk *outer, const Node *node, const Group *group)
{
    Node *tests = packed_tests(outer->graph, node, group);
    if (tests)
        return widen_packed(outer, node, group, tests);
    const Plan *plan = outer->graph->plan;
    unsigned lanes = node_lanes(plan, group->node), piece = power_of_two_above(group->size);
    bool by_columns = outer->lanes > 1 &&
                      (node->count == 1 || group_has_columns(outer->graph->survey, group)) &&
                      graph_setting(outer->graph, KNOB_COLUMNS);
    unsigned room = by_columns ? lanes / outer->lanes : lanes;
    unsigned steps = by_columns ? 0 : graph_setting(outer->graph, KNOB_PIECES);
    /* Narrow leaves have instructions that add up neighbours. */
    bool from_one = !by_columns && !graph_loop(outer->graph) && group->node->least_bits >= 32 &&
                    !plan->is_fixed && node->count > 1 && outer->lanes > 1 &&
                    group_lies_across(outer->graph->survey, group);
    piece = piece < room ? piece : room;
    piece = !from_one               ? piece >> steps
            : steps >= SMALL_PIECES ? piece >> (steps - SMALL_PIECES)
            : 1U << steps < piece   ? 1U << steps
                                    : piece;
    Batch batch = {outer, node, group, piece ? piece : 1, .by_columns = by_columns};
    batch.trees = lanes / batch.piece < outer->lanes ? lanes / batch.piece : outer->lanes;
    Sum sum = sum_of_leaves(&batch, by_columns ? 1 : batch.piece);
    /* Trees that each fill a register would only be taken apart again, and alone may share loads.
     */
    if (!by_columns && !plan->is_fixed && !graph_loop(outer->graph) && sum.terms.count &&
        sum.terms.items->form == TERM_PLAIN &&
        batch.piece * ir_bits(sum.terms.items->type) >= plan->width)
        batch.trees = 1;
    /* Padding would be shared out among the trees as if it were their pieces. */
    bool pads = false;
    VEC_FOR (term, &sum.terms)
        pads |= term_pads(term, batch.trees * batch.piece);
    if (pads)
        sum = sum_of_leaves(&batch, 1);
    Total rows[MAX_LANES] = {{0}};
    unsigned count = 0;
    /* A vector with no trees repeats the one before, whose code it then shares. */
    for (unsigned first = 0, taken = 0; first < outer->lanes; first += batch.trees) {
        for (unsigned i = 0; i < batch.trees; i++)
            taken = outer->elements[first + i] < 0 ? taken : first;
        rows[count++] = take_leaves(&batch, &sum, taken);
    }
    IrValue *result = batch_fold(outer, rows, count);
    IrValue *constant =
        ir_const(outer->b->function, ir_vector(node->type, outer->lanes), sum.each * group->size);
    return !result ? constant : sum.each ? ir_binary(outer->b, IR_ADD, result, constant) : result;
}

IrValue *widen_batch(Chunk *chunk, const Node *node)
{
    Total total = {.kind = node->batch_kind, .type = node->type};
    graph_setting(chunk->graph, KNOB_FEWER_LANES);
    VEC_FOR (group, &node->groups)
        total_take(chunk->b, &total, widen_group(chunk, node, group));
    return total.result;
}
