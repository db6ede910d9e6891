/* What each kind of shuffle instruction does to the bytes of its operands. unit_source is the only
 * statement of that, and every immediate is found by asking it. */
#include "legalize/permute.h"

enum { WHOLE = 0, BLOCK = BLOCK_BYTES, LANES = 1 | 2 | 4 | 8, IMMEDIATE_BITS = 8 };

/* Of two that cost the same, the first is taken. */
static const StepForm forms[] = {
    {ROLE_BLEND, 4, WHOLE, 2, CHOICE_FIELDS, 1},
    {ROLE_PICK_WORDS, 4, BLOCK, 1, CHOICE_FIELDS, 2},
    {ROLE_SHIFT_BYTES, 1, BLOCK, 1, CHOICE_COUNT, 0},
    {ROLE_UPPER_HALF, 8, BLOCK, 1, CHOICE_NONE, 0},
    {ROLE_COPY_LANE, LANES, BLOCK, 1, CHOICE_COUNT, 0},
    {ROLE_ZIP_LOW, LANES, BLOCK, 2, CHOICE_NONE, 0},
    {ROLE_ZIP_HIGH, LANES, BLOCK, 2, CHOICE_NONE, 0},
    {ROLE_EVENS, LANES, BLOCK, 2, CHOICE_NONE, 0},
    {ROLE_ODDS, LANES, BLOCK, 2, CHOICE_NONE, 0},
    {ROLE_ZIP_EVENS, LANES, BLOCK, 2, CHOICE_NONE, 0},
    {ROLE_ZIP_ODDS, LANES, BLOCK, 2, CHOICE_NONE, 0},
    {ROLE_SPLICE, 1, BLOCK, 2, CHOICE_COUNT, 0},
    {ROLE_REVERSE_WORDS, 1 | 2, 4, 1, CHOICE_NONE, 0},
    {ROLE_REVERSE_QUADS, 1 | 2 | 4, 8, 1, CHOICE_NONE, 0},
    {ROLE_PICK_PAIRS, 4, BLOCK, 2, CHOICE_FIELDS, 2},
    {ROLE_BLEND, 2, BLOCK, 2, CHOICE_FIELDS, 1},
    {ROLE_ALIGN, 1, BLOCK, 2, CHOICE_COUNT, 0},
    {ROLE_PICK_LOW_SHORTS, 2, BLOCK, 1, CHOICE_FIELDS, 2},
    {ROLE_JOIN, 16, 2 * BLOCK, 2, CHOICE_NONE, 0},
    {ROLE_BROADCAST, LANES, WHOLE, 1, CHOICE_NONE, 0},
    {ROLE_PICK_BLOCKS, 16, 4 * BLOCK, 2, CHOICE_FIELDS, 2},
    {ROLE_PICK_HALVES, 16, 2 * BLOCK, 2, CHOICE_FIELDS, 4},
    {ROLE_PICK_QUADS, 8, 2 * BLOCK, 1, CHOICE_FIELDS, 2},
    {ROLE_ALIGN, 4, WHOLE, 2, CHOICE_COUNT, 0},
    {ROLE_LOOKUP, 1, BLOCK, 1, CHOICE_TABLE, 0},
    {ROLE_PERMUTE, 1 | 2 | 4, WHOLE, 1, CHOICE_TABLE, 0},
    {ROLE_PERMUTE2, 1 | 2 | 4, WHOLE, 2, CHOICE_TABLE, 0},
};

static int group_of(const Step *step)
{
    return step->form->group ? step->form->group : step->size;
}

static int units_of(const Step *step)
{
    return group_of(step) / step->width;
}

Steps steps_of_target(Arena *arena, const Target *target, int size)
{
    Steps steps = {0};
    for (const StepForm *form = forms; form < forms + COUNT_OF(forms); form++)
        for (int width = BLOCK_BYTES; width > 0; width /= 2) {
            /* A join is of halves, which are blocks at one size only. */
            if (!(form->widths & (unsigned)width) || form->group > size ||
                (form->role == ROLE_JOIN && form->group != size))
                continue;
            const Instruction *row = instruction_find(target, form->role, step_type(size, width),
                                                      IR_VOID, (unsigned)size);
            if (row)
                VEC_PUSH(arena, &steps, (Step){form, row, size, width, 0});
        }
    return steps;
}

/* The unit that lands in place `i` of a group, or -1 for a zero. Those of the second operand follow
 * the first's. */
static int unit_source(const Step *step, int i)
{
    int count = units_of(step), number = (int)step->immediate, bits = step->form->field_bits;
    int field = number >> bits * i & ((1 << bits) - 1);
    switch (step->form->role) {
    case ROLE_BLEND:
        return i + field * count;
    case ROLE_PICK_WORDS:
    case ROLE_PICK_QUADS:
        return field;
    case ROLE_PICK_LOW_SHORTS:
        return i < 4 ? field : i;
    case ROLE_PICK_PAIRS:
    case ROLE_PICK_BLOCKS:
        return field + i / 2 * count;
    case ROLE_PICK_HALVES:
        return field & 8 ? -1 : field & 3;
    case ROLE_SHIFT_BYTES:
        return i + number < count ? i + number : -1;
    case ROLE_SPLICE:
        return i + number;
    case ROLE_ALIGN:
        return (i + number + count) % (2 * count);
    case ROLE_UPPER_HALF:
        return 1;
    case ROLE_COPY_LANE:
    case ROLE_BROADCAST:
        return number;
    case ROLE_REVERSE_WORDS:
    case ROLE_REVERSE_QUADS:
        return count - 1 - i;
    case ROLE_JOIN:
        return i * count;
    case ROLE_ZIP_LOW:
    case ROLE_ZIP_HIGH:
        return i / 2 + i % 2 * count + (step->form->role == ROLE_ZIP_HIGH) * count / 2;
    case ROLE_ZIP_EVENS:
    case ROLE_ZIP_ODDS:
        return i - i % 2 + i % 2 * count + (step->form->role == ROLE_ZIP_ODDS);
    default:
        return 2 * i + (step->form->role == ROLE_ODDS);
    }
}

int step_source(const Step *step, int at)
{
    int group = group_of(step), count = units_of(step);
    int unit = unit_source(step, at % group / step->width);
    return unit < 0 ? -1
                    : unit / count * step->size + at / group * group + unit % count * step->width +
                          at % step->width;
}

/* The unit, as unit_source counts them, that holds the byte `pick`. */
static int unit_holding(const Step *step, int pick)
{
    return (pick & (group_of(step) - 1)) / step->width + (pick >= step->size) * units_of(step);
}

/* The goal in units of one group, unless it splits a unit or leaves a group. A table may treat each
 * group differently. */
static bool in_units(const Step *step, const Permutation *goal, Permutation *units)
{
    int group = group_of(step), fixed = (step->width - 1) | ((step->size - 1) & -group);
    for (int i = 0; i < goal->size; i++)
        if (goal->picks[i] >= 0 && (goal->picks[i] ^ i) & fixed)
            return false;
    bool repeats = step->form->choice != CHOICE_TABLE;
    *units = permutation_of_any(step->size / step->width);
    for (int i = 0; i < goal->size; i++)
        if (goal->picks[i] >= 0 && !permutation_want(units, (repeats ? i % group : i) / step->width,
                                                     unit_holding(step, goal->picks[i])))
            return false;
    return true;
}

static bool gives(const Step *step, int i, int unit, bool is_single)
{
    int source = unit < 0 ? unit : unit_source(step, i);
    return (is_single && source > 0 ? source % units_of(step) : source) == unit;
}

/* How many values the immediate may have, with its fields left alone. */
static unsigned count_limit(const Step *step)
{
    return step->form->choice == CHOICE_COUNT ? (unsigned)units_of(step) : 1;
}

/* Gives the field of place `i` the first value that picks one of the units in the set `wanted`. */
static void set_field(Step *step, int i, uint64_t wanted)
{
    unsigned bits = (unsigned)step->form->field_bits, shift = bits * (unsigned)i;
    Step tried = *step;
    for (unsigned field = 0; bits && shift < IMMEDIATE_BITS && field >> bits == 0; field++) {
        tried.immediate = step->immediate | field << shift;
        int unit = unit_source(&tried, i);
        if (unit >= 0 && wanted >> unit & 1) {
            *step = tried;
            return;
        }
    }
}

bool step_match(Step *step, const Permutation *goal, bool is_single)
{
    Permutation units;
    if ((step->form->sources == 1 && !is_single) || !in_units(step, goal, &units))
        return false;
    if (step->form->choice == CHOICE_TABLE)
        return step->form->sources == 1 || !is_single;
    int count = units_of(step);
    for (unsigned number = 0; number < count_limit(step); number++) {
        step->immediate = number;
        int i = 0;
        for (; i < count; i++) {
            int unit = (int)units.picks[i];
            /* No immediate has a field for each of 64 units. */
            if (unit >= 0 && count < 64)
                set_field(step, i, (1 | (uint64_t)is_single << count) << unit);
            if (!gives(step, i, unit, is_single))
                break;
        }
        if (i == count)
            return true;
    }
    return false;
}

bool step_cover(Step *step, const Permutation *goal)
{
    if (step->form->sources == 1 || step->form->choice == CHOICE_TABLE)
        return false;
    uint64_t needed = 0;
    for (int i = 0; i < goal->size; i++)
        if (goal->picks[i] >= 0)
            needed |= (uint64_t)1 << unit_holding(step, goal->picks[i]);
    int count = units_of(step);
    for (unsigned number = 0; number < count_limit(step) && __builtin_popcountll(needed) <= count;
         number++) {
        uint64_t missing = needed;
        step->immediate = number;
        for (int i = 0; i < count; i++) {
            set_field(step, i, missing);
            int unit = unit_source(step, i);
            missing &= unit < 0 ? missing : ~((uint64_t)1 << unit);
        }
        if (!missing)
            return true;
    }
    return false;
}
