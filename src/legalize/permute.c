/* The cheapest instructions that pick a register's bytes from two others. Picks count through
 * both sources in a row, and -1 stands for any byte. */
#include "legalize/legalizer.h"

typedef struct {
    IrValue *x, *y;
    int size;
    int picks[MAX_REGISTER_BYTES];
} Permutation;

static bool agree(int *known, int value)
{
    if (*known < 0)
        *known = value;
    return *known == value;
}

/* The picks in units of `width` bytes, if each stays together. */
static bool in_units(const Permutation *p, int width, int *units)
{
    for (int i = 0; i < p->size / width; i++)
        units[i] = -1;
    for (int i = 0; i < p->size; i++)
        if (p->picks[i] >= 0 &&
            (p->picks[i] % width != i % width || !agree(&units[i / width], p->picks[i] / width)))
            return false;
    return true;
}

static bool stays_in_blocks(const Permutation *p)
{
    for (int i = 0; i < p->size; i++)
        if (p->picks[i] >= 0 && p->picks[i] % p->size / BLOCK_BYTES != i / BLOCK_BYTES)
            return false;
    return true;
}

/* The picks of one block, in units of `width` bytes, if every block has the same. */
static bool per_block(const Permutation *p, int width, int *units)
{
    Permutation block = {.size = BLOCK_BYTES};
    for (int i = 0; i < BLOCK_BYTES; i++)
        block.picks[i] = -1;
    for (int i = 0; i < p->size; i++) {
        int pick = p->picks[i] % BLOCK_BYTES + (p->picks[i] >= p->size ? BLOCK_BYTES : 0);
        if (p->picks[i] >= 0 && !agree(&block.picks[i % BLOCK_BYTES], pick))
            return false;
    }
    return stays_in_blocks(p) && in_units(&block, width, units);
}

static IrType lanes_of(const Permutation *p, int width)
{
    return sized(ir_int_type(8 * (unsigned)width), (unsigned)p->size);
}

static IrValue *pick_vector(Legalizer *l, IrType type, const int *units, int modulus)
{
    uint64_t lanes[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_lanes(type); i++)
        lanes[i] = units[i] < 0 ? 0 : (uint64_t)(units[i] % modulus);
    return ir_const_lanes(l->b.function, type, lanes);
}

/* Two of four units from x and two from y, as 2-bit fields. */
static IrValue *by_fields(Legalizer *l, const Permutation *p, unsigned role, const int *units)
{
    unsigned fields = 0;
    for (int i = 0; i < 4; i++) {
        if (units[i] >= 0 && p->x != p->y && units[i] / 4 != i / 2)
            return NULL;
        fields |= (units[i] < 0 ? 0U : (unsigned)units[i] % 4) << 2 * i;
    }
    IrValue *immediate = legal_immediate(l, fields);
    if (role == ROLE_PICK_WORDS)
        return LEGAL_TRY(l, role, p->x->type, IR_VOID, p->x, immediate);
    return LEGAL_TRY(l, role, p->x->type, IR_VOID, p->x, p->y, immediate);
}

static IrValue *by_words(Legalizer *l, const Permutation *p)
{
    int units[4];
    return p->x == p->y && per_block(p, 4, units) ? by_fields(l, p, ROLE_PICK_WORDS, units) : NULL;
}

static IrValue *by_pairs(Legalizer *l, const Permutation *p)
{
    int units[4];
    return per_block(p, 4, units) ? by_fields(l, p, ROLE_PICK_PAIRS, units) : NULL;
}

static IrValue *by_shift(Legalizer *l, const Permutation *p)
{
    int units[BLOCK_BYTES], count = -1;
    if (p->x != p->y || !per_block(p, 1, units))
        return NULL;
    for (int i = 0; i < BLOCK_BYTES; i++)
        if (units[i] >= 0 && (units[i] < i || !agree(&count, units[i] - i)))
            return NULL;
    return LEGAL_TRY(l, ROLE_SHIFT_BYTES, p->x->type, IR_VOID, p->x,
                     legal_immediate(l, (unsigned)count));
}

/* The unit that lands in place `i` of `count`. Those of the second source follow the first's. */
static int pattern_pick(unsigned role, int i, int count)
{
    switch (role) {
    case ROLE_ZIP_LOW:
    case ROLE_ZIP_HIGH:
        return i / 2 + i % 2 * count + (role == ROLE_ZIP_HIGH) * count / 2;
    case ROLE_ZIP_EVENS:
    case ROLE_ZIP_ODDS:
        return i - i % 2 + i % 2 * count + (role == ROLE_ZIP_ODDS);
    default:
        return 2 * i + (role == ROLE_ODDS);
    }
}

static bool has_pattern(const Permutation *p, unsigned role, const int *units, int count)
{
    for (int i = 0; i < count; i++)
        if (units[i] >= 0 &&
            units[i] != pattern_pick(role, i, count) % (p->x == p->y ? count : 2 * count))
            return false;
    return true;
}

static IrValue *by_pattern(Legalizer *l, const Permutation *p)
{
    static const unsigned roles[] = {ROLE_ZIP_LOW, ROLE_ZIP_HIGH,  ROLE_EVENS,
                                     ROLE_ODDS,    ROLE_ZIP_EVENS, ROLE_ZIP_ODDS};
    for (int width = 8; width > 0; width /= 2) {
        int units[BLOCK_BYTES];
        if (!per_block(p, width, units))
            continue;
        for (unsigned i = 0; i < COUNT_OF(roles); i++)
            if (has_pattern(p, roles[i], units, BLOCK_BYTES / width) &&
                legal_has(l, roles[i], lanes_of(p, width)))
                return LEGAL_TRY(l, roles[i], lanes_of(p, width), IR_VOID, p->x, p->y);
    }
    return NULL;
}

static IrValue *by_one_lane(Legalizer *l, const Permutation *p)
{
    for (int width = 8; width > 0 && p->size == BLOCK_BYTES; width /= 2) {
        int units[BLOCK_BYTES], lane = -1;
        bool is_one = in_units(p, width, units);
        for (int i = 0; is_one && i < BLOCK_BYTES / width; i++)
            is_one = units[i] < 0 || agree(&lane, units[i]);
        if (is_one && width == 8 && lane == 1)
            return LEGAL_TRY(l, ROLE_UPPER_HALF, p->x->type, IR_VOID, p->x);
        if (is_one)
            return LEGAL_TRY(l, ROLE_COPY_LANE, lanes_of(p, width), IR_VOID, p->x,
                             legal_immediate(l, (unsigned)lane));
    }
    return NULL;
}

/* With one source, this rotates it. */
static IrValue *by_splice(Legalizer *l, const Permutation *p)
{
    int count = -1, modulus = p->x == p->y ? p->size : 2 * p->size;
    for (int i = 0; i < p->size; i++)
        if (p->picks[i] >= 0 && !agree(&count, (p->picks[i] - i + modulus) % modulus))
            return NULL;
    return count < p->size ? LEGAL_TRY(l, ROLE_SPLICE, p->x->type, IR_VOID, p->x, p->y,
                                       legal_immediate(l, (unsigned)count))
                           : NULL;
}

static IrValue *by_blocks(Legalizer *l, const Permutation *p)
{
    int units[4] = {0};
    if (p->size == BLOCK_BYTES || !in_units(p, BLOCK_BYTES, units))
        return NULL;
    if (p->size == 4 * BLOCK_BYTES)
        return by_fields(l, p, ROLE_PICK_BLOCKS, units);
    unsigned fields = ((unsigned)units[0] & 3) | ((unsigned)units[1] & 3) << 4;
    return LEGAL_TRY(l, ROLE_PICK_HALVES, p->x->type, IR_VOID, p->x, p->y,
                     legal_immediate(l, fields));
}

static IrValue *by_lookup(Legalizer *l, const Permutation *p)
{
    if (p->x != p->y || !stays_in_blocks(p))
        return NULL;
    return LEGAL_TRY(l, ROLE_LOOKUP, p->x->type, IR_VOID, p->x,
                     pick_vector(l, p->x->type, p->picks, BLOCK_BYTES));
}

static IrValue *by_table(Legalizer *l, const Permutation *p)
{
    IrValue *result = NULL;
    for (int width = 4; width > 0 && !result; width /= 2) {
        int units[MAX_REGISTER_BYTES];
        if (!in_units(p, width, units))
            continue;
        IrValue *picks = pick_vector(l, lanes_of(p, width), units, 2 * p->size);
        result = p->x == p->y
                     ? LEGAL_TRY(l, ROLE_PERMUTE, picks->type, IR_VOID, picks, p->x)
                     : LEGAL_TRY(l, ROLE_PERMUTE2, picks->type, IR_VOID, p->x, picks, p->y);
    }
    return result;
}

/* Two words from each source are gathered, and then put in place or paired with more of one. */
static IrValue *by_two_pairs(Legalizer *l, const Permutation *p)
{
    int units[4], gathered[4] = {-1, -1, -1, -1}, counts[2] = {0};
    if (p->x == p->y || !per_block(p, 4, units) || !legal_has(l, ROLE_PICK_PAIRS, p->x->type))
        return NULL;
    bool is_mixed[2];
    for (int half = 0; half < 2; half++)
        is_mixed[half] = units[2 * half] >= 0 && units[2 * half + 1] >= 0 &&
                         units[2 * half] / 4 != units[2 * half + 1] / 4;
    IrValue *sources[2] = {p->x, p->x};
    for (int i = 0; i < 4; i++) {
        int source = units[i] / 4;
        if (units[i] >= 0 && is_mixed[i / 2]) {
            int place = 2 * source + counts[source]++;
            gathered[place] = units[i];
            units[i] = place;
        } else if (units[i] >= 0) {
            sources[i / 2] = source ? p->y : p->x;
        }
        units[i] = units[i] < 0 ? -1 : units[i] % 4 + i / 2 * 4;
    }
    IrValue *mixed = by_fields(l, p, ROLE_PICK_PAIRS, gathered);
    Permutation last = {.x = is_mixed[0] ? mixed : sources[0],
                        .y = is_mixed[1] ? mixed : sources[1]};
    return by_fields(l, &last, ROLE_PICK_PAIRS, units);
}

/* Brings each source's bytes into place, then chooses between them. */
static IrValue *by_blend(Legalizer *l, const Permutation *p)
{
    int picks[2][MAX_REGISTER_BYTES] = {0};
    uint64_t from_y[MAX_REGISTER_BYTES];
    if (p->x == p->y)
        return NULL;
    for (int i = 0; i < p->size; i++) {
        from_y[i] = p->picks[i] >= p->size;
        picks[from_y[i]][i] = p->picks[i] % p->size;
        picks[!from_y[i]][i] = -1;
    }
    IrValue *x = legal_permute(l, p->x, p->x, picks[0]),
            *y = legal_permute(l, p->y, p->y, picks[1]);
    IrValue *mask = ir_const_lanes(l->b.function, ir_vector(IR_I1, (unsigned)p->size), from_y);
    return x && y ? legal_select(l, mask, y, x) : NULL;
}

/* With its two blocks exchanged as a second source, no byte has to leave its block. */
static IrValue *by_exchange(Legalizer *l, const Permutation *p)
{
    if (p->x != p->y || p->size != 2 * BLOCK_BYTES || stays_in_blocks(p))
        return NULL;
    int exchange[MAX_REGISTER_BYTES] = {0}, picks[MAX_REGISTER_BYTES] = {0};
    for (int i = 0; i < p->size; i++) {
        exchange[i] = i ^ BLOCK_BYTES;
        bool crosses = p->picks[i] >= 0 && (p->picks[i] ^ i) & BLOCK_BYTES;
        picks[i] = crosses ? p->size + (p->picks[i] ^ BLOCK_BYTES) : p->picks[i];
    }
    return legal_permute(l, p->x, legal_permute(l, p->x, p->x, exchange), picks);
}

/* Words of a 64-byte register, each from the two that hold its bytes, for want of a byte permute.
 */
static IrValue *by_word_pairs(Legalizer *l, const Permutation *p)
{
    int units[MAX_REGISTER_BYTES];
    if (p->x != p->y || p->size != 4 * BLOCK_BYTES || in_units(p, 2, units))
        return NULL;
    int words[2][MAX_REGISTER_BYTES] = {0}, picks[MAX_REGISTER_BYTES] = {0};
    for (int i = 0; i < p->size; i++) {
        int pick = p->picks[i] < 0 ? 0 : p->picks[i];
        words[i % 2][i & ~1] = pick & ~1;
        words[i % 2][i | 1] = pick | 1;
        picks[i] = i % 2 * p->size + (i & ~1) + pick % 2;
    }
    IrValue *for_even = legal_permute(l, p->x, p->x, words[0]);
    return legal_permute(l, for_even, legal_permute(l, p->x, p->x, words[1]), picks);
}

/* The source of the first byte that matters becomes x, and y is x unless both are needed. */
static Permutation normalise(IrValue *x, IrValue *y, const int *picks)
{
    Permutation p = {.size = (int)ir_size(x->type)};
    for (int i = 0; i < p.size; i++) {
        IrValue *source = picks[i] < p.size ? x : y;
        if (picks[i] >= 0 && !p.x)
            p.x = p.y = source;
        if (picks[i] >= 0 && source != p.x)
            p.y = source;
        p.picks[i] = picks[i] < 0 ? -1 : picks[i] % p.size + (source == p.x ? 0 : p.size);
    }
    return p;
}

IrValue *legal_permute(Legalizer *l, IrValue *x, IrValue *y, const int *picks)
{
    static IrValue *(*const ways[])(Legalizer *, const Permutation *) = {
        by_words,  by_shift, by_one_lane,  by_pattern, by_splice,   by_pairs,     by_blocks,
        by_lookup, by_table, by_two_pairs, by_blend,   by_exchange, by_word_pairs};
    Permutation p = normalise(x, y, picks);
    int whole[1];
    if (!p.x || (p.x == p.y && in_units(&p, p.size, whole)))
        return p.x ? p.x : x;
    for (unsigned i = 0; i < COUNT_OF(ways); i++) {
        IrValue *result = ways[i](l, &p);
        if (result)
            return legal_view(l, x->type, result);
    }
    return NULL;
}
