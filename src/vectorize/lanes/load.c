/* Loads the elements of a vector, wherever they lie: windows of memory cover those that are close
 * together, and one shuffle puts them in order. A column of a matrix is cut from transposed blocks
 * of its rows. Others are loaded in halves. A window or a block reads only bytes that lie among
 * those that the scalar code reads, or else is masked. */
#include "vectorize/lanes/widen.h"

#include "target/instruction.h"
#include "vectorize/lanes/flow.h"

#include <stdlib.h>

enum { SHARED_LEAD = 16, SHARED_FIELDS = 4 };
enum { LEAST_SHIFTED_ROWS = 4, LEAST_SHIFTED_BYTES = 4, LATEST_ASSEMBLED = 8 };

typedef struct {
    const IrValue *load; /* NULL for a lane with no element */
    const AddressOrigin *origin;
    int64_t iteration;
    int64_t offset, first_byte, end_byte; /* from the origin in iteration 0 */
} Place;

typedef struct {
    Chunk *chunk;
    const Node *node;
    int64_t size; /* of an element */
} Loader;

/* The places of some lanes, if they are all in one stretch of readable memory. */
typedef struct {
    const Place *places, *anchor;
    unsigned lanes, used;
    int64_t offsets[MAX_LANES]; /* rising, each once */
    unsigned count;
    int64_t first_byte, end_byte;
    IrValue *mask;
} Stretch;

static Place place_of(const Loader *l, int element)
{
    if (element < 0)
        return (Place){0};
    const Survey *survey = l->chunk->graph->survey;
    const IrValue *load = l->node->members[(unsigned)element % l->node->count];
    const Facts *facts = survey_facts(survey, load);
    Address address = survey_address(survey, load);
    Step step = l->node->step;
    int64_t iteration = element / (int)l->chunk->period;
    int64_t moved = step.factor ? 0 : step.scale * iteration;
    return (Place){load,
                   address.origin,
                   iteration,
                   address.offset + moved,
                   facts->first_byte + moved,
                   facts->end_byte + moved};
}

static bool find_stretch(const Loader *l, Stretch *s)
{
    const Place *sorted[MAX_LANES];
    for (unsigned i = 0; i < s->lanes; i++) {
        const Place *place = &s->places[i];
        if (!place->load)
            continue;
        unsigned at = s->used++;
        for (; at > 0 && sorted[at - 1]->offset > place->offset; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = place;
    }
    for (unsigned i = 0; i < s->used; i++) {
        const Place *place = sorted[i], *first = s->anchor = sorted[0];
        if (place->origin != first->origin || (place->offset - first->offset) % l->size ||
            (l->node->step.factor && place->iteration != first->iteration) ||
            (i > 0 && place->first_byte > s->end_byte + READABLE_GAP))
            return false;
        s->first_byte =
            i == 0 || place->first_byte < s->first_byte ? place->first_byte : s->first_byte;
        s->end_byte = i == 0 || place->end_byte > s->end_byte ? place->end_byte : s->end_byte;
        if (i == 0 || place->offset != sorted[i - 1]->offset)
            s->offsets[s->count++] = place->offset;
    }
    return true;
}

bool target_masks_loads(const Target *target, IrType element)
{
    return target->mask_registers ||
           instruction_find(target, IR_LOAD_IF, ir_int_type(ir_bits(element)), IR_VOID, 16);
}

/* Copies to `slot` the elements whose bits are set, of which there is at least one. */
static void copy_elements(IrBuilder *b, IrType element, IrValue *slot, IrValue *pointer,
                          IrValue *bits)
{
    Join again = join_new(b, 1);
    bits = *join_fall(b, &again, &bits);
    IrValue *at = ir_binary_const(b, IR_MUL, mask_position(b, bits, false), ir_size(element));
    IrValue *value = ir_load(b, element, ir_binary(b, IR_PTRADD, pointer, at));
    ir_store(b, ir_binary(b, IR_PTRADD, slot, at), value);
    bits = ir_binary(b, IR_AND, bits, flow_add(b, bits, -1));
    join_jump_if(b, ir_compare(b, IR_NE, bits, flow_number(b, 0)), true, &again, &bits);
}

/* A masked load where there is no such instruction. A vector within one page can be read whole if
 * any of its lanes is on. One with none on, or across two pages, is read from a slot instead. */
static IrValue *load_within_page(const Chunk *chunk, IrType type, IrValue *pointer, IrValue *mask)
{
    IrBuilder *b = chunk->b;
    IrValue *bits = mask_bits(b, mask), *any = ir_compare(b, IR_NE, bits, flow_number(b, 0));
    IrValue *slot = chunk->graph->attempt->is_rehearsal ? pointer : ir_alloca(b, ir_size(type), 1);
    IrValue *within =
        ir_binary_const(b, IR_AND, ir_cast(b, IR_PTRTOINT, IR_I64, pointer), PAGE_BYTES - 1);
    IrValue *crosses = ir_compare(b, IR_GT, within, flow_number(b, PAGE_BYTES - ir_size(type)));
    IrValue *from = ir_select(b, any, pointer, slot);
    if (slot != pointer) {
        Join ready = join_new(b, 1), across = join_new(b, 0);
        across.block->cold = true;
        join_jump_if(b, crosses, true, &across, NULL);
        join_jump(b, &ready, &from);
        join_enter(b, &across);
        join_jump_if(b, any, false, &ready, &slot);
        copy_elements(b, ir_element(type), slot, pointer, bits);
        from = *join_fall(b, &ready, &slot);
    }
    return ir_select(b, mask, ir_load(b, type, from), ir_const(b->function, type, 0));
}

static IrValue *pointer_at(const Loader *l, const Place *anchor, int64_t offset)
{
    Chunk *chunk = l->chunk;
    if (!chunk->origin)
        return pack_pointer(chunk->graph, chunk->b, anchor->load, offset - anchor->offset);
    return ir_offset(chunk->b, chunk_address(chunk, anchor->load, l->node->step, anchor->iteration),
                     offset - anchor->offset);
}

static IrValue *load_at(const Loader *l, const Stretch *s, int64_t offset, unsigned lanes,
                        IrValue *mask)
{
    IrBuilder *b = l->chunk->b;
    IrValue *pointer = pointer_at(l, s->anchor, offset);
    IrType type = ir_vector(l->node->type, lanes);
    /* Only a loop's code may branch. */
    if (mask && mask->op != IR_CONST && lanes > 2 && l->chunk->iteration &&
        !target_masks_loads(l->chunk->graph->plan->target, type))
        return load_within_page(l->chunk, type, pointer, mask);
    return mask ? ir_emit(b, IR_LOAD_IF, type, 2, (IrValue *[]){pointer, mask})
                : ir_load(b, type, pointer);
}

static bool is_readable(const Stretch *s, int64_t start, int64_t bytes)
{
    return start >= s->first_byte && start + bytes <= s->end_byte;
}

/* Also gives each element that no lane wants to a lane that may read it. The other fields of an
 * array of structs then ask for the same mask, and share the load. */
static void pick_neighbours(const Loader *l, const Stretch *s, int64_t start, unsigned lanes,
                            int *picks)
{
    for (unsigned at = 0; at < lanes; at++) {
        int64_t offset = start + at * l->size;
        for (unsigned i = 0; i < s->lanes && picks[at] == (int)s->lanes; i++)
            if (s->places[i].load && offset >= s->places[i].first_byte &&
                offset + l->size <= s->places[i].end_byte)
                picks[at] = (int)i;
    }
}

/* A pick beyond the mask is off. Without mask registers, it is quickest in the load's own lanes. */
static IrValue *spread_mask(const Loader *l, IrValue *mask, unsigned lanes, const int *picks)
{
    IrBuilder *b = l->chunk->b;
    bool as_numbers = !l->chunk->graph->plan->target->mask_registers && ir_is_vector(mask->type) &&
                      l->size >= 4 && mask->op != IR_CONST;
    if (as_numbers)
        mask = ir_resize(b, ir_with_element(mask->type, ir_int_type(8 * l->size)), mask, true);
    mask = ir_shuffle(b, mask, ir_const(b->function, mask->type, 0), lanes, picks);
    return as_numbers ? ir_compare(b, IR_LT | IR_SIGNED, mask, ir_const(b->function, mask->type, 0))
                      : mask;
}

/* The window of `lanes` from `start`, under the mask of the lanes that want its elements. */
static IrValue *load_window(const Loader *l, const Stretch *s, int64_t start, unsigned lanes,
                            bool is_shared)
{
    IrBuilder *b = l->chunk->b;
    if (!s->mask && is_readable(s, start, lanes * l->size))
        return load_at(l, s, start, lanes, NULL);
    int picks[MAX_LANES];
    uint64_t wanted = 0;
    bool in_order = lanes == s->lanes;
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = (int)s->lanes;
    for (unsigned i = 0; i < s->lanes; i++) {
        int64_t at = (s->places[i].offset - start) / l->size;
        if (!s->places[i].load || at < 0 || at >= lanes)
            continue;
        picks[at] = (int)i;
        wanted |= (uint64_t)1 << at;
        in_order &= at == i;
    }
    /* With all that may be read, the other fields of a struct get the same load. */
    for (unsigned at = 0; !s->mask && !in_order && at < lanes; at++)
        wanted |= (uint64_t)is_readable(s, start + at * l->size, l->size) << at;
    if (is_shared) {
        pick_neighbours(l, s, start, lanes, picks);
        in_order = false;
    }
    IrValue *mask = wanted == low_lanes(lanes) ? NULL : mask_const(b->function, lanes, wanted);
    if (s->mask)
        mask = in_order ? mask_both(b, s->mask, mask) : spread_mask(l, s->mask, lanes, picks);
    return load_at(l, s, start, lanes, mask);
}

/* The load that has every element in its lane already, if that is the best way; else NULL. */
static IrValue *load_in_order(const Loader *l, const Stretch *s)
{
    int64_t start = s->anchor->offset - (s->anchor - s->places) * l->size;
    for (unsigned i = 0; i < s->lanes; i++)
        if (s->places[i].load && s->places[i].offset != start + i * l->size)
            return NULL;
    bool can = s->mask || is_readable(s, start, s->lanes * l->size) ||
               l->chunk->graph->plan->target->mask_registers;
    return can ? load_window(l, s, start, s->lanes, false) : NULL;
}

/* Fills in where the windows of `bytes` start, and returns how many there are. */
static unsigned place_windows(const Loader *l, const Stretch *s, int64_t bytes, int64_t *starts)
{
    int64_t lead = (s->offsets[0] - s->first_byte) / l->size * l->size;
    int64_t last = s->offsets[s->count - 1], room = (s->end_byte - last) / l->size * l->size;
    /* Fields of one array of structs then ask for the same windows. */
    int64_t reach = last - s->offsets[0], stride = s->count > 1 ? s->offsets[1] - s->offsets[0] : 0;
    int64_t record = SHARED_FIELDS * l->size > SHARED_LEAD ? SHARED_FIELDS * l->size : SHARED_LEAD;
    bool is_even = stride && stride <= record && reach == stride * (s->count - 1);
    lead = is_even ? lead % stride : lead;
    bool shares = lead < record && (reach >= bytes || (is_even && lead + reach < bytes));
    int64_t grid = s->offsets[0] - (shares ? lead : 0);
    unsigned count = 0;
    for (unsigned i = 0; i < s->count; i++) {
        if (count && s->offsets[i] < starts[count - 1] + bytes)
            continue;
        int64_t start = grid + (s->offsets[i] - grid) / bytes * bytes, back = last + room - bytes;
        starts[count++] = !s->mask && start > back && back >= s->first_byte ? back : start;
    }
    return count;
}

/* The same, once for all the fields of a struct. */
static IrValue *shared_window(const Loader *l, const Stretch *s, int64_t start, unsigned lanes)
{
    /* A mask is right for all only if the fields lie within one iteration's step. */
    const Place *first = s->anchor;
    bool is_common = s->mask ? s->used == s->lanes && l->chunk->period == 1 &&
                                   first->end_byte - first->first_byte <= llabs(l->node->step.scale)
                             : is_readable(s, start, lanes * l->size);
    if (!is_common || l->node->step.factor || l->chunk->turns)
        return load_window(l, s, start, lanes, false);
    int64_t key[] = {first->origin->id,
                     start,
                     ir_vector(l->node->type, lanes),
                     (intptr_t)s->mask,
                     s->mask ? first->first_byte : 0,
                     s->mask ? first->end_byte : 0};
    Map *windows = &l->chunk->values;
    IrValue *window = map_get(windows, key, sizeof key);
    if (!window)
        window = load_window(l, s, start, lanes, true);
    return *map_slot(l->chunk->graph->survey->arena, windows, key, sizeof key) = window;
}

/* Deals the blocks of the windows out, the first half of them to low halves and the rest to high
 * ones. All the fields of a struct share that, and each then needs shuffles only within blocks. */
static void deal_blocks(IrBuilder *b, IrValue **windows, unsigned count, int *picks, unsigned lanes)
{
    IrValue *dealt[MAX_LANES];
    unsigned half = lanes / 2;
    for (unsigned low = 0, high = count; low < count; low++, high++) {
        int both[MAX_LANES];
        for (unsigned i = 0; i < lanes; i++)
            both[i] = (int)(i < half ? low % 2 * half + i : half + high % 2 * half + i);
        dealt[low] = ir_shuffle(b, windows[low / 2], windows[high / 2], lanes, both);
    }
    for (unsigned w = 0; w < count; w++)
        windows[w] = dealt[w];
    for (unsigned i = 0; i < lanes; i++) {
        unsigned at = (unsigned)picks[i], in_block = at & (half - 1), start = at - in_block;
        bool is_high = start >= count * half;
        picks[i] = (int)((is_high ? 2 * start - count * lanes + half : 2 * start) + in_block);
    }
}

static IrValue *load_by_windows(const Loader *l, const Stretch *s)
{
    const Target *target = l->chunk->graph->plan->target;
    int64_t span = s->offsets[s->count - 1] + l->size - s->offsets[0], bytes = 2 * l->size;
    while (bytes < span && 8 * bytes < target->vector_bits &&
           (s->mask || target->mask_registers || 2 * bytes <= s->end_byte - s->first_byte))
        bytes *= 2;
    int64_t starts[MAX_LANES];
    unsigned count = place_windows(l, s, bytes, starts), lanes = (unsigned)(bytes / l->size);
    /* Under a mask that is a vector, the other way is a branch for each lane. */
    bool is_dense = s->mask && !target->mask_registers && l->chunk->iteration &&
                    target_masks_loads(target, l->node->type) && span <= count * bytes;
    if ((count > 1 && 2 * count > s->count && !is_dense) || (s->mask && s->count < s->used))
        return NULL;
    IrValue *windows[MAX_LANES];
    int picks[MAX_LANES];
    for (unsigned i = 0; i < s->lanes; i++)
        picks[i] = -1;
    for (unsigned w = 0; w < count; w++) {
        windows[w] = shared_window(l, s, starts[w], lanes);
        for (unsigned i = 0; i < s->lanes; i++)
            if (s->places[i].load && picks[i] < 0 && s->places[i].offset < starts[w] + bytes)
                picks[i] = (int)(w * lanes + (s->places[i].offset - starts[w]) / l->size);
    }
    if (is_dense && 2 * count > s->count && bytes == 2 * LANE_BLOCK && lanes == s->lanes &&
        s->used == lanes)
        deal_blocks(l->chunk->b, windows, count, picks, lanes);
    picks_fill(l->node->type, picks, s->lanes);
    return ir_shuffle(l->chunk->b, vector_join(l->chunk->b, windows, count), NULL, s->lanes, picks);
}

/* Whether no two neighbouring lanes could share a load. */
static bool are_all_apart(const Place *places, unsigned lanes)
{
    for (unsigned i = 0; i < lanes; i++)
        if (!places[i].load || (i && places[i].origin == places[i - 1].origin &&
                                llabs(places[i].offset - places[i - 1].offset) < LANE_BLOCK))
            return false;
    return true;
}

IrValue *zero_in_memory(IrFunction *function)
{
    static const uint8_t zeros[sizeof(uint64_t)];
    return ir_constant_table(function, zeros, sizeof zeros);
}

/* One element, for all the lanes that are on. With none on, a constant is read instead. */
static IrValue *load_for_any(const Loader *l, const Stretch *s)
{
    IrBuilder *b = l->chunk->b;
    IrValue *any = ir_compare(b, IR_NE, mask_bits(b, s->mask), flow_number(b, 0));
    IrValue *from =
        ir_select(b, any, pointer_at(l, s->anchor, s->offsets[0]), zero_in_memory(b->function));
    IrValue *all = ir_splat(b, ir_load(b, l->node->type, from), s->lanes);
    return ir_select(b, s->mask, all, ir_const(b->function, all->type, 0));
}

static IrValue *load_lanes(const Loader *l, const Place *places, unsigned lanes, IrValue *mask);

/* Two rows whose elements alternate, as pairs of taps do in a dot product. NULL for all else. */
static IrValue *load_zipped(const Loader *l, const Place *places, unsigned lanes)
{
    Place rows[MAX_LANES];
    int picks[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++) {
        const Place *own = &places[i], *first = &places[i % 2];
        if (!own->load || own->origin != first->origin ||
            (l->node->step.factor && own->iteration != first->iteration) ||
            own->offset != first->offset + i / 2 * l->size)
            return NULL;
        picks[i] = (int)(i % 2 * lanes / 2 + i / 2);
        rows[picks[i]] = *own;
    }
    IrValue *evens = load_lanes(l, rows, lanes / 2, NULL);
    return ir_shuffle(l->chunk->b, evens, load_lanes(l, rows + lanes / 2, lanes / 2, NULL), lanes,
                      picks);
}

static IrValue *load_lanes(const Loader *l, const Place *places, unsigned lanes, IrValue *mask)
{
    IrBuilder *b = l->chunk->b;
    Stretch s = {.places = places, .lanes = lanes, .mask = mask};
    bool together = find_stretch(l, &s);
    IrValue *result = NULL;
    if (s.used == 0)
        return ir_undef(b->function, ir_vector(l->node->type, lanes));
    if (together && s.count == 1 && (lanes == 1 || !mask))
        return ir_splat(b, load_at(l, &s, s.offsets[0], 1, mask), lanes);
    if (together && s.count == 1 && s.used == lanes && l->chunk->iteration)
        return load_for_any(l, &s);
    if (together)
        result = load_in_order(l, &s);
    if (!result && !mask && lanes > 2 &&
        (!together || s.count == s.used ||
         !instruction_find(l->chunk->graph->plan->target, ROLE_LOOKUP, IR_I8, IR_VOID, 0)))
        result = load_zipped(l, places, lanes);
    if (together && !result && lanes > 2)
        result = load_by_windows(l, &s);
    if (result)
        return result;
    if (!mask && lanes > 2 && lanes * l->size <= LANE_BLOCK && are_all_apart(places, lanes) &&
        target_inserts_loads(l->chunk->graph->plan->target)) {
        result = ir_undef(b->function, ir_vector(l->node->type, lanes));
        for (unsigned i = 0; i < lanes; i++)
            result = ir_insert_lane(b, result, load_lanes(l, places + i, 1, NULL), i);
        return result;
    }
    IrValue *halves[2];
    for (unsigned which = 0; which < 2; which++)
        halves[which] = load_lanes(l, places + which * lanes / 2, lanes / 2,
                                   mask ? vector_half(b, mask, which) : NULL);
    if (lanes > 2)
        return vector_join(b, halves, 2);
    result = ir_undef(b->function, ir_vector(l->node->type, 2));
    return ir_insert_lane(b, ir_insert_lane(b, result, halves[0], 0), halves[1], 1);
}

/* How far along its row the inner loop has taken the load, in the turns that run together. */
static int64_t walk_along(const Loader *l, Place *place)
{
    const Turns *turns = l->chunk->turns;
    Step step;
    if (!turns)
        return 0;
    if (!induction_known(l->chunk->origin->inductions, place->load->operands[0], &step) ||
        !step_is(step, l->size))
        return -1;
    place->first_byte = place->offset - turns->now * l->size;
    place->end_byte = place->first_byte + turns->count * l->size;
    return turns->now * l->size;
}

/* The block of the place's row that starts `lead` bytes before it. */
static IrValue *load_block(const Loader *l, const Place *place, int64_t lead, int64_t walked)
{
    Chunk *chunk = l->chunk;
    int64_t key[] = {place->origin->id, place->iteration, place->offset + walked - lead,
                     l->node->type};
    Map *blocks = chunk->turns ? &chunk->turns->blocks : &chunk->values;
    IrValue *block = map_get(blocks, key, sizeof key);
    if (!block)
        block = load_at(l, &(Stretch){.anchor = place}, place->offset - lead,
                        LANE_BLOCK / (unsigned)l->size, NULL);
    return *map_slot(chunk->graph->survey->arena, blocks, key, sizeof key) = block;
}

/* Lane `column` of each block. Vector i has the blocks for lanes i, i + count, and so on. */
static IrValue *transpose(IrBuilder *b, IrValue **vectors, unsigned count, unsigned lanes,
                          unsigned column)
{
    for (unsigned unit = 1; unit < count; unit *= 2) {
        unsigned left = count / unit / 2, half = column & left ? count / 2 : 0;
        int picks[MAX_LANES];
        for (unsigned i = 0; i < lanes; i++)
            picks[i] = (int)((i & unit ? lanes : 0) + (i & -count) + half +
                             i % count / (2 * unit) * unit + i % unit);
        for (unsigned i = 0; i < left; i++)
            vectors[i] = ir_shuffle(b, vectors[2 * i], vectors[2 * i + 1], lanes, picks);
    }
    return vectors[0];
}

/* The columns beside this one share most of the work. NULL if the rows are too short. */
static IrValue *load_column(const Loader *l, const Place *places)
{
    unsigned lanes = l->chunk->lanes, count = LANE_BLOCK / (unsigned)l->size;
    Place rows[MAX_LANES];
    int64_t walked = 0, lead = 0;
    for (unsigned i = 0; i < lanes; i++) {
        rows[i] = places[i];
        if (!rows[i].load || (walked = walk_along(l, &rows[i])) < 0 ||
            (i > 0 && rows[i].origin == rows[0].origin && !l->node->step.factor &&
             llabs(rows[i].offset - rows[i - 1].offset) < LANE_BLOCK))
            return NULL;
        int64_t least = i ? lead : (rows[i].offset - rows[i].first_byte) % LANE_BLOCK;
        int64_t fits = rows[i].offset + LANE_BLOCK - rows[i].end_byte;
        lead = fits > least ? fits : least;
    }
    for (unsigned i = 0; i < lanes; i++)
        if (lead % l->size || rows[i].offset - lead < rows[i].first_byte)
            return NULL;
    if (lanes < count || (!l->chunk->turns && !graph_setting(l->chunk->graph, KNOB_TRANSPOSE)))
        return NULL;
    IrValue *vectors[LANE_BLOCK] = {0}, *blocks[MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        for (unsigned k = 0; k < lanes / count; k++)
            blocks[k] = load_block(l, &rows[k * count + i], lead, walked);
        vectors[i] = vector_join(l->chunk->b, blocks, lanes / count);
    }
    return transpose(l->chunk->b, vectors, count, lanes, (unsigned)(lead / l->size));
}

/* As much of a short row as one load can take, up to a block. */
typedef struct {
    const Place *anchor; /* a place within it */
    int64_t iteration;   /* where that is no part of the offset; else 0 */
    int64_t offset;
} Row;

static Row row_of(const Loader *l, const Place *place, int64_t bytes)
{
    int64_t start = place->first_byte + (place->offset - place->first_byte) / bytes * bytes;
    return (Row){place, l->node->step.factor ? place->iteration : 0,
                 start + bytes <= place->end_byte ? start : place->end_byte - bytes};
}

static int by_row(const void *left, const void *right)
{
    const Row *x = left, *y = right;
    if (x->iteration != y->iteration)
        return x->iteration < y->iteration ? -1 : 1;
    return address_compare((Address){x->anchor->origin, x->offset},
                           (Address){y->anchor->origin, y->offset});
}

/* Lanes that take a part of each of several short rows. The rows are loaded whole and side by side,
 * which the nodes that want their other parts can share. NULL if there are no such rows. */
static IrValue *load_from_rows(const Loader *l, const Place *places)
{
    Chunk *chunk = l->chunk;
    int64_t bytes = LANE_BLOCK;
    for (unsigned i = 0; i < chunk->lanes; i++)
        while (places[i].load && bytes > places[i].end_byte - places[i].first_byte)
            bytes /= 2;
    Row rows[MAX_LANES];
    unsigned count = 0, used = 0, lanes = (unsigned)(bytes / l->size);
    for (unsigned i = 0; i < chunk->lanes && lanes > 1; i++) {
        if (!places[i].load)
            continue;
        Row row = row_of(l, &places[i], bytes);
        if ((places[i].offset - row.offset) % l->size)
            return NULL;
        used++;
        if (!bsearch(&row, rows, count, sizeof row, by_row)) {
            rows[count++] = row;
            qsort(rows, count, sizeof row, by_row);
        }
    }
    if (count < 2 || used >= count * lanes ||
        8 * bytes * count > chunk->graph->plan->target->vector_bits ||
        (rows[0].anchor->origin == rows[count - 1].anchor->origin && !l->node->step.factor) ||
        !graph_setting(chunk->graph, KNOB_WHOLE_ROWS))
        return NULL;
    IrValue *windows[MAX_LANES];
    int picks[MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        windows[i] = load_at(l, &(Stretch){.anchor = rows[i].anchor}, rows[i].offset, lanes, NULL);
    for (unsigned i = 0; i < chunk->lanes; i++) {
        Row row = places[i].load ? row_of(l, &places[i], bytes) : rows[0];
        const Row *found = bsearch(&row, rows, count, sizeof row, by_row);
        picks[i] = places[i].load
                       ? (int)((found - rows) * lanes + (places[i].offset - row.offset) / l->size)
                       : -1;
    }
    picks_fill(l->node->type, picks, chunk->lanes);
    return ir_shuffle(chunk->b, vector_join(chunk->b, windows, count), NULL, chunk->lanes, picks);
}

/* A vector of a pack that was put together from several rows. */
struct Assembled {
    const Assembled *earlier;
    IrValue *vector;
    const Place *places;
};

/* The lanes of its first row, if a vector has so many rows that it pays to use it again; else 0. */
static unsigned row_lanes(const Loader *l, const Place *places, unsigned lanes)
{
    unsigned row = 1;
    while (row < lanes && places[row].origin == places->origin &&
           llabs(places[row].offset - places->offset) == row * l->size)
        row++;
    bool is_apart = row < lanes && (places[row].origin != places->origin ||
                                    llabs(places[row].offset - places->offset) >= 2 * LANE_BLOCK);
    for (unsigned i = 0; i < lanes; i++)
        is_apart &= places[i].load != NULL;
    return is_apart && !(row & (row - 1)) && row * LEAST_SHIFTED_ROWS <= lanes &&
                   row * l->size >= LEAST_SHIFTED_BYTES
               ? row
               : 0;
}

static bool are_same_places(const Place *x, const Place *y, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (x[i].origin != y[i].origin || x[i].offset != y[i].offset)
            return false;
    return true;
}

/* The rows of `known`, moved up or down by one `row`, and the one that is new; NULL if those are
 * not the places. */
static IrValue *shift_rows(const Loader *l, const Place *places, const Assembled *known,
                           unsigned row)
{
    unsigned lanes = l->chunk->lanes;
    if (known->vector->type != ir_vector(l->node->type, lanes))
        return NULL;
    bool follows = are_same_places(places, known->places + row, lanes - row);
    if (!follows && !are_same_places(places + row, known->places, lanes - row))
        return NULL;
    IrBuilder *b = l->chunk->b;
    IrValue *fresh = load_lanes(l, follows ? places + lanes - row : places, row, NULL);
    int picks[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = i < row ? (int)i : -1;
    fresh = ir_shuffle(b, fresh, NULL, lanes, picks);
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = (int)(follows ? i + row : i < row ? lanes + i : i - row);
    return ir_shuffle(b, known->vector, fresh, lanes, picks);
}

/* A vertical filter wants the same rows several times, each time one further on. */
static IrValue *load_rows(const Loader *l, const Place *places, unsigned row)
{
    Graph *graph = l->chunk->graph;
    unsigned lanes = l->chunk->lanes, budget = LATEST_ASSEMBLED;
    for (const Assembled *known = graph->assembled; known && budget--; known = known->earlier)
        if (known->vector->type == ir_vector(l->node->type, lanes) &&
            are_same_places(places, known->places, lanes))
            return known->vector;
    IrValue *vector = NULL;
    budget = LATEST_ASSEMBLED;
    for (const Assembled *known = graph->assembled; known && budget-- && !vector;
         known = known->earlier)
        vector = shift_rows(l, places, known, row);
    Assembled *own = ARENA_NEW(graph->survey->arena, Assembled);
    own->vector = vector && !graph_setting(graph, KNOB_UNSHIFTED)
                      ? vector
                      : load_lanes(l, places, lanes, NULL);
    own->earlier = graph->assembled;
    own->places = arena_copy(graph->survey->arena, places, lanes * sizeof *places);
    graph->assembled = own;
    return own->vector;
}

IrValue *widen_load(Chunk *chunk, const Node *node)
{
    Loader l = {chunk, node, ir_size(node->type)};
    Place places[MAX_LANES] = {{0}};
    for (unsigned i = 0; i < chunk->lanes; i++)
        places[i] = place_of(&l, chunk->elements[i]);
    IrValue *mask = node->in[0] ? widen(chunk, node->in[0]) : NULL;
    /* What does not move is read by every iteration, and at least one runs. */
    if (mask || !step_is_zero(node->step))
        mask = mask_both(chunk->b, chunk_true_lanes(chunk, mask ? node->in[0]->traits : 0), mask);
    IrValue *column = mask || node->type == IR_I1 ? NULL : load_column(&l, places);
    if (!column && !mask && node->type != IR_I1 && !chunk->turns)
        column = load_from_rows(&l, places);
    unsigned row =
        column || mask || graph_loop(chunk->graph) ? 0 : row_lanes(&l, places, chunk->lanes);
    if (row)
        return load_rows(&l, places, row);
    return column ? column : load_lanes(&l, places, chunk->lanes, mask);
}
