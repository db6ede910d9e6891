/* Shuffles of any width: each register of the result is gathered from the registers it needs. */
#include "legalize/legalizer.h"

/* A lane of a register; no source means any value. */
typedef struct {
    IrValue *source;
    unsigned lane;
} Pick;

static Pick locate(Legalizer *l, IrValue *x, unsigned lane)
{
    while (legal_is_pair(x) || !legal_fits(l, x->type)) {
        unsigned half = ir_lanes(x->type) / 2;
        x = legal_half(l, x, lane >= half);
        lane &= half - 1;
    }
    return (Pick){x->op == IR_UNDEF ? NULL : x, lane};
}

/* Whether the picks are neighbouring lanes of one source; `run` is then where they start. */
static bool is_run(const Pick *picks, unsigned count, Pick *run)
{
    *run = (Pick){0};
    for (unsigned i = 0; i < count; i++) {
        if (!picks[i].source)
            continue;
        if (!run->source && picks[i].lane >= i)
            *run = (Pick){picks[i].source, picks[i].lane - i};
        if (picks[i].source != run->source || picks[i].lane != run->lane + i)
            return false;
    }
    return true;
}

/* A part of a register that takes no shuffle within a block, or NULL. */
static IrValue *take_run(Legalizer *l, IrType type, Pick run)
{
    unsigned lanes = ir_lanes(type);
    if (!run.source)
        return ir_undef(l->b.function, type);
    if (run.lane % lanes)
        return NULL;
    IrValue *x = run.source;
    while (ir_lanes(x->type) > lanes) {
        unsigned half = ir_lanes(x->type) / 2;
        bool in_memory = x->op == IR_CONST || (x->op == IR_LOAD && x->block == l->b.block);
        if (run.lane && ir_size(x->type) <= BLOCK_BYTES && !in_memory)
            return NULL;
        x = legal_half(l, x, run.lane / half);
        run.lane %= half;
    }
    return legal_view(l, type, x);
}

/* Whether the picks only set whole, smaller registers side by side. */
static bool is_concatenation(const Pick *picks, unsigned count)
{
    Pick run;
    if (is_run(picks, count, &run))
        return !run.source || run.source->op == IR_CONST ||
               (run.lane == 0 && ir_lanes(run.source->type) <= count);
    return count > 2 && is_concatenation(picks, count / 2) &&
           is_concatenation(picks + count / 2, count / 2);
}

static IrValue *lane_by_lane(Legalizer *l, IrType type, const Pick *picks)
{
    IrValue *scalars[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_lanes(type); i++)
        scalars[i] = picks[i].source ? legal_extract(l, picks[i].source, picks[i].lane) : NULL;
    return legal_from_scalars(l, type, scalars);
}

/* The lanes that come from `x` or `y`, each in its place; NULL if the target has no way. */
static IrValue *from_two(Legalizer *l, IrType type, const Pick *picks, IrValue *x, IrValue *y)
{
    unsigned size = register_size(type), width = ir_bits(type) / 8;
    size = ir_size(x->type) > size ? ir_size(x->type) : size;
    size = ir_size(y->type) > size ? ir_size(y->type) : size;
    int bytes[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < size; i++) {
        Pick pick = i < ir_size(type) ? picks[i / width] : (Pick){0};
        unsigned at = pick.lane * width + i % width;
        bytes[i] = pick.source == x ? (int)at : pick.source == y ? (int)(size + at) : -1;
    }
    IrValue *first = legal_view(l, sized(IR_I8, size), x);
    IrValue *second = x == y ? first : legal_view(l, first->type, y);
    IrValue *result = legal_permute(l, first, second, bytes);
    return result ? legal_view(l, type, result) : NULL;
}

static IrValue *other_source(const Pick *picks, unsigned count, const IrValue *known)
{
    for (unsigned i = 0; i < count; i++)
        if (picks[i].source && picks[i].source != known)
            return picks[i].source;
    return NULL;
}

/* From many registers, where masks make blends cheap: each pair of them is permuted by the same
 * picks, and the results are blended. That halves the permutes, and takes one constant for all.
 * NULL where it does not apply. */
static IrValue *by_blended_pairs(Legalizer *l, IrType type, const Pick *picks)
{
    enum { LEAST_SOURCES = 6 };
    unsigned count = ir_lanes(type), found = 0, numbers[MAX_REGISTER_BYTES];
    IrValue *sources[MAX_REGISTER_BYTES + 1], *result = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (!picks[i].source || ir_size(picks[i].source->type) != ir_size(type))
            return NULL;
        sources[found] = picks[i].source;
        for (numbers[i] = 0; sources[numbers[i]] != picks[i].source;)
            numbers[i]++;
        found += numbers[i] == found;
    }
    if (found < LEAST_SOURCES || !l->target->mask_registers ||
        !legal_has(l, ROLE_PERMUTE2, as_ints(type)))
        return NULL;
    sources[found] = sources[found - 1];
    for (unsigned first = 0; first < found; first += 2) {
        Pick own[MAX_REGISTER_BYTES];
        uint64_t taken[MAX_REGISTER_BYTES];
        for (unsigned i = 0; i < count; i++) {
            own[i] = (Pick){sources[first + numbers[i] % 2], picks[i].lane};
            taken[i] = numbers[i] / 2 == first / 2;
        }
        IrValue *pair = from_two(l, type, own, sources[first], sources[first + 1]);
        IrValue *mask = ir_const_lanes(l->b.function, ir_with_element(type, IR_I1), taken);
        result = result ? legal_select(l, mask, pair, result) : pair;
    }
    return result;
}

/* Takes in one more source at a time. */
static IrValue *from_registers(Legalizer *l, IrType type, Pick *picks)
{
    unsigned count = ir_lanes(type);
    IrValue *so_far = other_source(picks, count, NULL);
    do {
        IrValue *next = other_source(picks, count, so_far);
        IrValue *merged = from_two(l, type, picks, so_far, next ? next : so_far);
        if (!merged)
            return lane_by_lane(l, type, picks);
        for (unsigned i = 0; i < count; i++)
            if (picks[i].source && (picks[i].source == so_far || picks[i].source == next))
                picks[i] = (Pick){merged, i};
        so_far = merged;
    } while (other_source(picks, count, so_far));
    return so_far;
}

/* The load unit fills a register with copies of a short load for nothing. Each lane is then picked
 * from the nearest copy, so that it stays in its block, or even in its place. */
static void pick_from_copies(Legalizer *l, IrType type, Pick *picks)
{
    IrValue *x = other_source(picks, ir_lanes(type), NULL);
    IrValue *copies =
        x && !other_source(picks, ir_lanes(type), x) ? legal_copies(l, type, x) : NULL;
    if (!copies)
        return;
    unsigned lanes = ir_lanes(x->type), stretch = ir_lanes(sized(type, register_size(x->type)));
    for (unsigned i = 0; i < ir_lanes(type); i++)
        if (picks[i].source)
            picks[i] =
                (Pick){copies, i % lanes == picks[i].lane ? i : (i & -stretch) + picks[i].lane};
}

static IrValue *gather(Legalizer *l, IrType type, Pick *picks)
{
    unsigned count = ir_lanes(type);
    Pick run;
    bool fits = legal_fits(l, type);
    if (fits && !is_run(picks, count, &run))
        pick_from_copies(l, type, picks);
    bool one_run = fits && is_run(picks, count, &run);
    IrValue *part = one_run ? take_run(l, type, run) : NULL;
    if (part)
        return part;
    if (fits && (one_run || !is_concatenation(picks, count))) {
        IrValue *blended = by_blended_pairs(l, type, picks);
        return blended ? blended : from_registers(l, type, picks);
    }
    IrType half = ir_vector(type, count / 2);
    IrValue *low = gather(l, half, picks);
    return legal_pair(l, low, gather(l, half, picks + count / 2));
}

static bool has_many_sources(const Pick *picks, unsigned count)
{
    const IrValue *first = other_source(picks, count, NULL),
                  *second = other_source(picks, count, first);
    for (unsigned i = 0; i < count; i++)
        if (picks[i].source && picks[i].source != first && picks[i].source != second)
            return true;
    return false;
}

static Pick *locate_all(Legalizer *l, IrValue *x, IrValue *y, unsigned lanes, const int *picks)
{
    unsigned count = ir_lanes(x->type);
    Pick *located = ARENA_ARRAY(l->scratch, Pick, lanes);
    for (unsigned i = 0; i < lanes; i++)
        if (picks[i] >= 0)
            located[i] = locate(l, (unsigned)picks[i] < count ? x : y, (unsigned)picks[i] % count);
    return located;
}

IrValue *legal_shuffle(Legalizer *l, IrValue *x, IrValue *y, unsigned lanes, const int *picks)
{
    Pick *located = locate_all(l, x, y, lanes, picks);
    /* Operands that are in pieces are better joined first, which other shuffles can share. */
    if (lanes == ir_lanes(x->type) && legal_fits(l, x->type) && has_many_sources(located, lanes) &&
        !is_concatenation(located, lanes)) {
        x = legal_whole(l, x);
        located = locate_all(l, x, legal_whole(l, y), lanes, picks);
    }
    return gather(l, ir_vector(x->type, lanes), located);
}

IrValue *legal_order_packed(Legalizer *l, IrType type, IrValue *packed)
{
    IrValue *quads = legal_view(l, sized(IR_I64, ir_size(type)), packed);
    int picks[MAX_REGISTER_BYTES / 8], count = (int)ir_lanes(quads->type);
    for (int i = 0; i < count; i++)
        picks[i] = 2 * i % count + 2 * i / count;
    return legal_view(l, type, legal_shuffle(l, quads, quads, (unsigned)count, picks));
}
