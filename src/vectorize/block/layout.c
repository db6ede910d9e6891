/* Cuts a number of elements that is no multiple of the lanes into vectors. */
#include "vectorize/block/pack.h"

/* `lanes` elements from `first` on, of which those from `on` to `end` count. */
typedef struct {
    unsigned first, lanes, on, end;
} Piece;

typedef VEC(Piece) Pieces;

static Pieces cut_row(Graph *graph, unsigned length, unsigned lanes)
{
    Pieces pieces = {0};
    for (unsigned done = 0; done < length;) {
        unsigned rest = length - done, size = rest < 2 ? 2 : power_of_two_above(rest);
        size = size < lanes ? size : lanes;
        Tail tail = size > rest ? graph_setting(graph, KNOB_TAIL) : TAIL_OVERLAP;
        bool overlaps = tail != TAIL_MASK && tail != TAIL_WIDE_MASK;
        if (tail == TAIL_WIDE_MASK || (tail == TAIL_WIDE_OVERLAP && length >= lanes))
            size = length >= lanes ? lanes : size;
        else if (size > rest && size > 2 && (tail == TAIL_SPLIT || (overlaps && size > length)))
            size /= 2;
        unsigned first = overlaps && size > rest && size <= length ? length - size : done;
        unsigned end = size < rest ? done + size : length;
        VEC_PUSH(graph->survey->arena, &pieces, (Piece){first, size, done, end});
        done = end;
    }
    return pieces;
}

/* How many rows the next vector has room for, of the `rest`. A few of those may be absent. */
static unsigned rows_for(Graph *graph, unsigned rest, unsigned most)
{
    unsigned enough = power_of_two_above(rest);
    if (rest >= most || rest == enough)
        return rest < most ? rest : most;
    return !graph->plan->is_fixed && graph_setting(graph, KNOB_ABSENT_ROWS) ? enough : enough / 2;
}

Chunks layout_chunks(Graph *graph, IrBuilder *b, unsigned size, unsigned row, unsigned lanes)
{
    /* Rows of a power of two fall into pieces by themselves. */
    if (row == size || !(row & (row - 1)) || graph_setting(graph, KNOB_ROWS))
        row = size;
    Pieces pieces = cut_row(graph, row, lanes);
    Chunks chunks = {0};
    VEC_FOR (piece, &pieces)
        for (unsigned base = 0; base < size;) {
            unsigned rows = rows_for(graph, (size - base) / row, lanes / piece->lanes);
            Chunk chunk = {.graph = graph, .b = b, .period = size, .lanes = rows * piece->lanes};
            for (unsigned i = 0; i < chunk.lanes; i++) {
                unsigned at = piece->first + i % piece->lanes;
                unsigned element = base + i / piece->lanes * row + at;
                bool exists = at < piece->end && element < size;
                chunk.elements[i] = exists ? (int)element : -1;
                chunk.on |= (uint64_t)(exists && at >= piece->on) << i;
            }
            VEC_PUSH(graph->survey->arena, &chunks, chunk);
            base += rows * row;
        }
    return chunks;
}
