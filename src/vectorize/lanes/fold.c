/* Several vectors are folded at once by transposing as they go: two shuffles and one operation
 * take two vectors one step further, and leave them in one. */
#include "vectorize/lanes/fold.h"

#include "target/instruction.h"

enum { WORD_BYTES = 4 };

/* A vector, with the result that each lane belongs to. */
typedef struct {
    IrValue *vector;
    int owners[MAX_LANES];
} Strand;

typedef struct {
    IrBuilder *b;
    IrOp op;
    VEC(Strand) strands;
    unsigned distances; /* lanes whose numbers differ only in these bits have one owner */
} Folder;

IrValue *fold_halves(IrBuilder *b, IrOp op, IrValue *vector)
{
    IrValue *low = vector_half(b, vector, 0);
    return ir_binary(b, op, low, vector_half(b, vector, 1));
}

static unsigned lanes_of(const Folder *f)
{
    return f->strands.items ? ir_lanes(f->strands.items[0].vector->type) : 1;
}

/* Adds `vector`, whose lane i belongs to `first + i / run`, in pieces that fit a register. */
static void add_strands(Folder *f, const Plan *plan, IrValue *vector, int first, unsigned run)
{
    unsigned lanes = ir_lanes(vector->type), half = lanes / 2;
    if (8 * ir_size(vector->type) > plan->target->vector_bits) {
        if (run == lanes) {
            add_strands(f, plan, fold_halves(f->b, f->op, vector), first, half);
            return;
        }
        for (unsigned start = 0; start < lanes; start += half)
            add_strands(f, plan, vector_pick(f->b, vector, NULL, half, (int)start, 1),
                        first + (int)(start >> __builtin_ctz(run)), run);
        return;
    }
    Strand strand = {.vector = vector};
    for (unsigned i = 0; i < lanes; i++)
        strand.owners[i] = first + (int)(i >> __builtin_ctz(run));
    VEC_PUSH(f->b->function->module->scratch, &f->strands, strand);
    f->distances = run - 1;
}

/* Folds both across `distance`. In each stretch of `span` lanes, x's half comes before y's. */
static Strand merge(Folder *f, const Strand *x, const Strand *y, unsigned distance, unsigned span)
{
    unsigned lanes = ir_lanes(x->vector->type);
    Strand merged;
    int picks[2][MAX_LANES];
    for (unsigned i = 0; i < lanes; i++) {
        unsigned own = i & (span / 2 - 1), from_y = (i & span / 2) != 0;
        unsigned lane = (i & -span) + 2 * (own & -distance) + (own & (distance - 1));
        merged.owners[i] = from_y && !y ? -1 : (from_y ? y : x)->owners[lane];
        for (unsigned upper = 0; upper < 2; upper++)
            picks[upper][i] =
                merged.owners[i] < 0 ? -1 : (int)(from_y * lanes + lane + upper * distance);
    }
    IrValue *low = ir_shuffle(f->b, x->vector, y ? y->vector : NULL, lanes, picks[0]);
    IrValue *high = ir_shuffle(f->b, x->vector, y ? y->vector : NULL, lanes, picks[1]);
    merged.vector = ir_binary(f->b, f->op, low, high);
    return merged;
}

static void merge_pairs(Folder *f, unsigned distance)
{
    Strand *strands = f->strands.items;
    unsigned lanes = lanes_of(f), block = LANE_BLOCK / ir_size(ir_element(strands[0].vector->type));
    unsigned span = distance < block && block < lanes ? block : lanes, count = f->strands.count;
    for (unsigned i = 0; i < count; i += 2)
        strands[i / 2] =
            merge(f, &strands[i], i + 1 < count ? &strands[i + 1] : NULL, distance, span);
    f->strands.count = (count + 1) / 2;
    unsigned moved = f->distances & (span - 2 * distance);
    f->distances = (f->distances & ~(span - distance)) | moved / 2;
}

static unsigned highest_bit(unsigned bits)
{
    return 1U << (31 - __builtin_clz(bits));
}

/* Each result ends up in the first lane that belongs to it. */
static void fold_within(Folder *f)
{
    Strand *strand = f->strands.items;
    while (f->distances) {
        unsigned lanes = lanes_of(f), distance = highest_bit(f->distances);
        f->distances -= distance;
        if (distance == lanes / 2 && lanes > 2) {
            strand->vector = fold_halves(f->b, f->op, strand->vector);
            continue;
        }
        int picks[MAX_LANES];
        for (unsigned i = 0; i < lanes; i++)
            picks[i] = i & distance ? -1 : (int)(i + distance);
        IrValue *upper = ir_shuffle(f->b, strand->vector, NULL, lanes, picks);
        strand->vector = ir_binary(f->b, f->op, strand->vector, upper);
    }
}

/* Counting through all the strands; -1 if it has none. */
static int lane_of(const Folder *f, int owner)
{
    unsigned lanes = lanes_of(f);
    for (unsigned i = 0; i < f->strands.count * lanes; i++)
        if (f->strands.items[i / lanes].owners[i % lanes] == owner)
            return (int)i;
    return -1;
}

IrValue *fold_runs(IrBuilder *b, const Plan *plan, IrOp op, IrValue *const *vectors, unsigned count,
                   unsigned run, unsigned lanes)
{
    Folder f = {.b = b, .op = op};
    for (unsigned i = 0; i < count; i++)
        add_strands(&f, plan, vectors[i], (int)(i * ir_lanes(vectors[i]->type) / run), run);
    /* Shuffles of whole words within blocks are the cheapest, and the first merges are the most. */
    unsigned below_word = (WORD_BYTES - 1) / ir_size(ir_element(vectors[0]->type));
    while (f.strands.count > 1 && f.distances) {
        unsigned choices = f.distances & ~below_word ? f.distances & ~below_word : f.distances;
        merge_pairs(&f, choices & -choices);
    }
    fold_within(&f);
    IrValue *results[MAX_LANES];
    int picks[MAX_LANES];
    for (unsigned i = 0; i < f.strands.count; i++)
        results[i] = f.strands.items[i].vector;
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = lane_of(&f, (int)i);
    return ir_shuffle(b, vector_join(b, results, f.strands.count), NULL, lanes, picks);
}

static IrValue *fold_mask(IrBuilder *b, IrOp op, IrValue *mask)
{
    IrValue *bits = mask_bits(b, mask);
    if (op == IR_XOR)
        return ir_resize(b, IR_I1, ir_unary(b, IR_CTPOP, bits), false);
    uint64_t against = op == IR_AND ? low_lanes(ir_lanes(mask->type)) : 0;
    return ir_compare(b, op == IR_AND ? IR_EQ : IR_NE, bits,
                      ir_const(b->function, IR_I64, against));
}

/* Any extreme of narrow lanes is the unsigned least, with some bits flipped. */
static IrValue *fold_by_least(IrBuilder *b, const Kind *kind, IrValue *vector)
{
    while (ir_size(vector->type) > LANE_BLOCK)
        vector = fold_halves(b, kind->op, vector);
    IrType element = ir_element(vector->type);
    IrBits flips = ~kind_neutral(kind, b->function, element)->bits & ir_ones(element);
    if (flips)
        vector = ir_binary_const(b, IR_XOR, vector, flips);
    IrValue *least = ir_emit(b, IR_LEAST, element, 1, &vector);
    return flips ? ir_binary_const(b, IR_XOR, least, flips) : least;
}

void fold_together(IrBuilder *b, const Plan *plan, IrOp op, IrValue **vectors, unsigned count)
{
    IrType type = vectors[0]->type;
    bool by_least = kind_of(op)->traits & (KIND_LEAST | KIND_GREATEST) && ir_bits(type) <= 16 &&
                    ir_size(type) >= LANE_BLOCK &&
                    instruction_find(plan->target, ROLE_LEAST_WORD, IR_I16, IR_VOID, LANE_BLOCK);
    if (ir_element(type) == IR_I1 || by_least) {
        for (unsigned i = 0; i < count; i++)
            vectors[i] =
                by_least ? fold_by_least(b, kind_of(op), vectors[i]) : fold_mask(b, op, vectors[i]);
        return;
    }
    Folder f = {.b = b, .op = op};
    for (unsigned i = 0; i < count; i++)
        add_strands(&f, plan, vectors[i], (int)i, ir_lanes(type));
    while (f.strands.count > 1 && f.distances)
        merge_pairs(&f, highest_bit(f.distances));
    fold_within(&f);
    for (unsigned i = 0; i < count; i++) {
        unsigned lane = (unsigned)lane_of(&f, (int)i), lanes = lanes_of(&f);
        vectors[i] = ir_extract(b, f.strands.items[lane / lanes].vector, lane % lanes);
    }
}
