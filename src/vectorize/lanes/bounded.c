/* Scans of a value that is moved and then held within one or two bounds. To compose two such maps,
 * the later is applied to the bounds of the earlier, and the moves are combined. */
#include "vectorize/lanes/scan.h"

#include <math.h>

/* Integers are small, or moderate, if they are this many bits short of their type's range. The
 * small moves of a whole chunk then cannot make a moderate number wrap. */
enum { SMALL_BITS = 12, MODERATE_BITS = 5 };

/* The move, and then the bounds. */
typedef struct {
    IrValue *parts[3];
} Bounded;

static IrValue *apply(const Scanner *s, const Bounded *map, IrValue *x, unsigned last_bound)
{
    x = ir_binary(s->b, s->scan->kind->op, x, map->parts[0]);
    for (unsigned i = 0; i <= last_bound && map->parts[1 + i]; i++)
        x = ir_binary(s->b, s->scan->holds[i], x, map->parts[1 + i]);
    return x;
}

static Bounded compose(const Scanner *s, Bounded map)
{
    for (unsigned by = 1; by < ir_lanes(s->type); by *= 2) {
        Round round = scan_round(s, by, false);
        IrValue *takers = mask_const(s->b->function, ir_lanes(s->type), round.takers);
        Bounded later = map;
        for (unsigned i = 0; i < COUNT_OF(map.parts) && map.parts[i]; i++) {
            IrValue *both = scan_taken(s, &round, later.parts[i], NULL);
            both = i ? apply(s, &later, both, i - 1)
                     : ir_binary(s->b, s->scan->kind->op, both, later.parts[0]);
            map.parts[i] = ir_select(s->b, takers, both, later.parts[i]);
        }
    }
    return map;
}

/* The lanes of `x` that lie further than `limit` from 0; NULL if its range rules that out. */
static IrValue *exceeds(IrBuilder *b, IrValue *x, const Node *node, IrSigned limit)
{
    Range range = node ? range_as(node->range, node->type, true) : range_whole(64, true);
    if (range.lo >= -limit && range.hi <= limit)
        return NULL;
    return ir_compare(b, IR_GT, ir_binary_const(b, IR_ADD, x, (IrBits)limit),
                      ir_const(b->function, x->type, 2 * (IrBits)limit));
}

static IrValue *either(IrBuilder *b, IrValue *x, IrValue *y)
{
    return x && y ? ir_binary(b, IR_OR, x, y) : x ? x : y;
}

/* `before` has the same in every lane. */
static IrValue *doubt_integers(IrBuilder *b, const Node *node, const Bounded *map, IrValue *before)
{
    IrSigned size = (IrSigned)1 << ir_bits(node->type),
             moderate = size / 2 - (size >> MODERATE_BITS);
    IrValue *doubts = exceeds(b, before, NULL, moderate);
    for (unsigned i = 0; i < COUNT_OF(map->parts) && map->parts[i]; i++)
        doubts = either(b, doubts,
                        exceeds(b, map->parts[i], node->in[i], i ? moderate : size >> SMALL_BITS));
    return doubts;
}

/* A bound passes over a NaN, so what goes into the bounds is tested. A negative factor would turn
 * them round. */
static IrValue *doubt_floats(const Scanner *s, const Node *node, const Bounded *map, IrValue *moved)
{
    IrValue *all[COUNT_OF(map->parts)] = {moved};
    unsigned count = 1;
    for (unsigned i = 1; i < COUNT_OF(map->parts) && map->parts[i]; i++)
        if (!node_const(node->in[i]) ||
            !isfinite(ir_float_value(node->type, node_const(node->in[i])->bits)))
            all[count++] = map->parts[i];
    IrValue *doubts = scan_not_finite(s->b, all, count);
    return s->scan->kind->op == IR_FMUL
               ? either(s->b, doubts, ir_compare(s->b, IR_LT, map->parts[0], scan_number(s, 0)))
               : doubts;
}

IrValue *widen_bounded(Chunk *chunk, const Node *node, Carried *carried)
{
    IrBuilder *b = chunk->b;
    const ScanForm *scan = recurrence_of(chunk->graph->recurrences, node->members[0])->scan;
    Scanner s = {b, scan, chunk->graph->plan->target, carried->vector->type};
    unsigned lanes = ir_lanes(s.type), count = chunk->lanes / lanes;
    IrValue *pieces[MAX_LANES], *doubts[MAX_LANES];
    carried->before = carried->vector;
    for (unsigned piece = 0; piece < count; piece++) {
        Bounded own = {0};
        for (unsigned i = 0; i < COUNT_OF(own.parts) && node->in[i]; i++)
            own.parts[i] = scan_piece(b, widen(chunk, node->in[i]), piece, lanes);
        Bounded all = compose(&s, own);
        IrValue *doubt =
            ir_is_int(s.type)
                ? doubt_integers(b, node, &own, carried->vector)
                : doubt_floats(&s, node, &own,
                               ir_binary(b, scan->kind->op, carried->vector, all.parts[0]));
        doubts[piece] = doubt;
        pieces[piece] = apply(&s, &all, carried->vector, 1);
        for (unsigned i = 0; i < COUNT_OF(all.parts) && all.parts[i]; i++)
            all.parts[i] = scan_last_lane(&s, all.parts[i]);
        carried->vector = apply(&s, &all, carried->vector, 1);
    }
    IrValue *values = vector_join(b, pieces, count);
    chunk->graph->attempt->regroups |= ir_is_float(s.type);
    scan_settle(chunk, scan, &carried, &values, vector_join(b, doubts, count));
    return values;
}
