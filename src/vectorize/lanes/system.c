/* Scans of values that feed each other, as those of a filter of second order do:
 *
 *     s = A s + u[i]
 *
 * The rounds are those of a single value, with a matrix for the factor. A is invariant, so its
 * powers are worked out before the loop. Those of a filter that rings for long are differences of
 * large products. So floats have theirs computed as doubles, and rounded once. */
#include "vectorize/lanes/scan.h"

#include "ir/evaluate.h"

/* NULL is 0. */
typedef struct {
    IrValue *at[MAX_ORDER];
} Column;

typedef struct {
    Column columns[MAX_ORDER];
} Matrix;

/* The constant that `x` is, if at most `depth` operations lead from constants to it; else `x`. */
static IrValue *folded(IrValue *x, unsigned depth)
{
    IrValue *in[3];
    if (!x->block || depth == 0 ||
        (ir_ops[x->op].form == IR_FORM_OWN && x->op != IR_SHUFFLE && x->op != IR_INSERT))
        return x;
    for (uint32_t k = 0; k < x->operand_count; k++)
        if ((in[k] = folded(x->operands[k], depth - 1))->op != IR_CONST && in[k]->op != IR_UNDEF)
            return x;
    uint64_t lanes[MAX_LANES];
    for (unsigned i = 0; i < ir_lanes(x->type); i++) {
        IrBits bits[COUNT_OF(in)] = {0}, result = 0;
        unsigned count = ir_lanes(x->operands[0]->type),
                 pick = x->op == IR_SHUFFLE ? (unsigned)x->picks[i] : i;
        for (uint32_t k = 0; k < x->operand_count; k++)
            if (in[k]->op == IR_CONST)
                bits[k] = ir_const_lane(in[k], pick % ir_lanes(in[k]->type));
        if (x->op == IR_SHUFFLE || x->op == IR_INSERT)
            result = bits[x->op == IR_SHUFFLE ? pick >= count : bits[2] == i];
        else if (!ir_evaluate(x, bits, &result))
            return x;
        lanes[i] = (uint64_t)result;
    }
    return ir_const_lanes(x->block->function, x->type, lanes);
}

static Matrix folded_matrix(const Scanner *s, Matrix a)
{
    enum { DEPTH = 2 * MAX_ORDER + 2 };
    for (unsigned k = 0; k < s->scan->order; k++)
        for (unsigned i = 0; i < s->scan->order; i++)
            a.columns[k].at[i] = folded(a.columns[k].at[i], DEPTH);
    return a;
}

/* a x + y */
static Column transform(const Scanner *s, const Matrix *a, Column x, Column y)
{
    for (unsigned k = 0; k < s->scan->order; k++)
        for (unsigned i = 0; x.at[k] && i < s->scan->order; i++)
            y.at[i] = y.at[i] ? scan_multiply_add(s, a->columns[k].at[i], x.at[k], y.at[i])
                              : scan_multiply(s, a->columns[k].at[i], x.at[k]);
    return y;
}

static Column last_lanes(const Scanner *s, Column x)
{
    for (unsigned i = 0; i < s->scan->order; i++)
        x.at[i] = x.at[i] ? scan_last_lane(s, x.at[i]) : NULL;
    return x;
}

/* The factor of member k in the update of member i, as a double or in the members' own type. */
static Node *entry_of(Graph *graph, const ScanForm *scan, unsigned i, unsigned k)
{
    const ScanForm *row = scan->members[i]->scan;
    IrType type = ir_is_float(scan->members[i]->phi->type) ? IR_F64 : scan->members[i]->phi->type;
    const Formula *factor = i == k ? row->factor : row->others[k];
    Node *own = factor ? scan_formula(graph, factor, type) : graph_const(graph, type, 0);
    if (i != k || !row->unit)
        return own;
    return graph_binary(graph, row->kind->op, own,
                        graph_const(graph, type, type == IR_F64 ? ir_float_bits(type, 1) : 1));
}

bool system_is_constant(Graph *graph, const ScanForm *scan)
{
    for (unsigned i = 0; i < scan->order * scan->order; i++)
        if (!node_const(entry_of(graph, scan, i / scan->order, i % scan->order)))
            return false;
    return true;
}

static Matrix first_power(const Chunk *chunk, const Scanner *s)
{
    Chunk early = chunk_of(&(Chunk){chunk->graph, s->b, .origin = chunk->origin}, 1, 0, 1);
    Matrix a;
    for (unsigned i = 0; i < s->scan->order; i++)
        for (unsigned k = 0; k < s->scan->order; k++)
            a.columns[k].at[i] = widen(&early, entry_of(chunk->graph, s->scan, i, k));
    return a;
}

static IrValue *joined(IrBuilder *b, IrValue *low, IrValue *high)
{
    return ir_is_vector(low->type) ? vector_join(b, (IrValue *[]){low, high}, 2)
                                   : ir_insert_lane(b, ir_splat(b, low, 2), high, 1);
}

/* Lane i has the power i + 1. */
static Matrix all_powers(const Chunk *chunk, Scanner s)
{
    IrType type = s.type;
    s.type = ir_is_float(type) ? IR_F64 : ir_element(type);
    Matrix powers = first_power(chunk, &s);
    while (ir_lanes(s.type) < ir_lanes(type)) {
        Matrix lower = powers;
        for (unsigned k = 0; k < s.scan->order; k++) {
            Column upper = transform(&s, &lower, last_lanes(&s, lower.columns[k]), (Column){0});
            for (unsigned i = 0; i < s.scan->order; i++)
                powers.columns[k].at[i] = joined(s.b, lower.columns[k].at[i], upper.at[i]);
        }
        powers = folded_matrix(&s, powers);
        s.type = ir_vector(s.type, 2 * ir_lanes(s.type));
    }
    for (unsigned k = 0; k < s.scan->order; k++)
        for (unsigned i = 0; i < s.scan->order; i++)
            powers.columns[k].at[i] = ir_cast(s.b, IR_FPTRUNC, type, powers.columns[k].at[i]);
    return folded_matrix(&s, powers);
}

/* All that the steps need of A. */
typedef struct {
    Matrix powers, last;         /* the second has the highest in every lane */
    Matrix weights[MOST_ROUNDS]; /* of what each lane takes in; 0 if that is nothing */
} Factors;

static Matrix weights_of(const Scanner *s, Matrix powers, unsigned by)
{
    unsigned lanes = ir_lanes(s->type);
    int picks[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = (int)(i & by ? i % by : lanes + i);
    for (unsigned k = 0; k < s->scan->order; k++)
        for (unsigned i = 0; i < s->scan->order; i++)
            powers.columns[k].at[i] =
                ir_shuffle(s->b, powers.columns[k].at[i], scan_number(s, 0), lanes, picks);
    return folded_matrix(s, powers);
}

/* They are kept with the values of the origin, for all the steps that follow it. */
static const Factors *factors_of(const Chunk *chunk, Scanner s)
{
    Arena *arena = chunk->graph->survey->arena;
    const uintptr_t key[] = {(uintptr_t)s.scan->members[0], s.type};
    Factors *own = map_get(&chunk->origin->values, key, sizeof key);
    if (own)
        return own;
    own = *map_slot(arena, &chunk->origin->values, key, sizeof key) = ARENA_NEW(arena, Factors);
    s.b = chunk->origin->b;
    own->powers = all_powers(chunk, s);
    for (unsigned k = 0; k < s.scan->order; k++)
        own->last.columns[k] = last_lanes(&s, own->powers.columns[k]);
    own->last = folded_matrix(&s, own->last);
    for (unsigned round = 0; 1U << round < ir_lanes(s.type); round++)
        own->weights[round] = weights_of(&s, own->powers, 1U << round);
    return own;
}

/* Moves `*before` on to the last lane, with the same bits. */
static Column scan_register(const Scanner *s, const Factors *factors, Column terms, Column *before)
{
    for (unsigned i = 0; 1U << i < ir_lanes(s->type); i++) {
        Round round = scan_round(s, 1U << i, false);
        Column taken = {0};
        for (unsigned k = 0; k < s->scan->order; k++)
            taken.at[k] = terms.at[k] ? scan_taken(s, &round, terms.at[k], NULL) : NULL;
        terms = transform(s, &factors->weights[i], taken, terms);
    }
    Column after = transform(s, &factors->powers, *before, terms);
    *before = transform(s, &factors->last, *before, last_lanes(s, terms));
    return after;
}

static Carried *carried_for(const Chunk *chunk, const Reduction *member)
{
    Carried *carried = chunk->carried->items;
    while (carried->node->kind != NODE_SCAN || carried->node->members[0] != member->phi)
        carried++;
    return carried;
}

IrValue *widen_system(Chunk *chunk, const Node *node)
{
    IrBuilder *b = chunk->b;
    const ScanForm *scan = recurrence_of(chunk->graph->recurrences, node->members[0])->scan;
    const IrValue *nothing = kind_neutral(scan->kind, b->function, node->type);
    Carried *carried[MAX_ORDER];
    Column terms = {0}, before = {0}, all = {0};
    for (unsigned i = 0; i < scan->order; i++) {
        carried[i] = carried_for(chunk, scan->members[i]);
        before.at[i] = carried[i]->before = carried[i]->vector;
        terms.at[i] = node_const(node->in[i]) == nothing ? NULL : widen(chunk, node->in[i]);
    }
    Scanner s = {b, scan, chunk->graph->plan->target,
                 carried_for(chunk, scan->members[0])->vector->type};
    unsigned lanes = ir_lanes(s.type);
    IrValue *pieces[MAX_ORDER][MAX_LANES], *own = NULL;
    for (unsigned piece = 0; piece < chunk->lanes / lanes; piece++) {
        Column part = {0};
        for (unsigned i = 0; i < scan->order; i++)
            part.at[i] = terms.at[i] ? scan_piece(b, terms.at[i], piece, lanes) : NULL;
        part = scan_register(&s, factors_of(chunk, s), part, &before);
        for (unsigned i = 0; i < scan->order; i++)
            pieces[i][piece] = part.at[i];
    }
    for (unsigned i = 0; i < scan->order; i++) {
        carried[i]->vector = before.at[i];
        all.at[i] = vector_join(b, pieces[i], chunk->lanes / lanes);
    }
    chunk->graph->attempt->regroups |= ir_is_float(node->type);
    scan_settle(chunk, scan, carried, all.at, scan_not_finite(b, all.at, scan->order));
    for (unsigned i = 0; i < scan->order; i++) {
        chunk_set(chunk, carried[i]->node, all.at[i]);
        own = carried[i]->node == node ? all.at[i] : own;
    }
    return own;
}
