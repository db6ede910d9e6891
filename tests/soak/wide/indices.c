/* Indices. Each loop gives a coordinate, and they are combined as for an array of rows. */
#include "soak/wide/writer.h"

Type counter_type(Writer *w)
{
    return ONE_OF(w, Type, U8, U8, U8, I8, U16, U16, I16, U32, U32, I32, I64, U64);
}

/* A constant, a parameter or an element, any of which may be about to wrap. */
const char *counter_start(Writer *w, Type type)
{
    switch (random_below(&w->random, 6)) {
    case 0:
        return "0";
    case 1:
        return TEXT(w, "(%s)%lld", type_info[type].name, (long long)start_value(type, &w->random));
    case 2:
        return parameter(w, "first", type, ROLE_START);
    case 3:
        if (w->depth)
            return index_over(w, 1u << between(w, 1, w->depth));
        /* fall through */
    default: {
        unsigned buffer = table_buffer(w, "starts", type, VALUES_START);
        return loaded(w, element_at(w, buffer, w->depth ? innermost(w)->counter : "0"));
    }
    }
}

const char *pitch_of(Writer *w, unsigned level)
{
    if (chance(w, 70))
        return w->loops[level].count;
    if (chance(w, 60))
        return parameter(w, "pitch", w->index_type, ROLE_PITCH);
    return TEXT_OF(w, "2", "3", "4", "8", "16", "17", "32", "64", "100", "256");
}

static const char *any_stride(Writer *w)
{
    if (chance(w, 30))
        return parameter(w, "stride", ONE_OF(w, Type, I32, I64, w->index_type), ROLE_STRIDE);
    return TEXT_OF(w, "2", "2", "2", "3", "3", "4", "4", "5", "8", "-1", "-1", "-2");
}

static void add_step(Writer *w, const char *name, unsigned level, const char *step)
{
    add_line(w, &w->loops[level].other_steps,
             step ? TEXT(w, "%s += %s;", name, step) : TEXT(w, "%s++;", name));
}

void add_steps(Writer *w, const char *name, unsigned first, unsigned level, const char *step)
{
    add_step(w, name, level, step || chance(w, 75) ? step : any_stride(w));
    for (; first < level; first++)
        if (chance(w, 30))
            add_step(w, name, first, chance(w, 50) ? pitch_of(w, level) : any_stride(w));
}

static const char *secondary_counter(Writer *w, unsigned level, Type type)
{
    unsigned first = chance(w, 55) ? level : between(w, 1, level);
    Variable counter = declare_before(w, first, type, "j", outside(w, first, counter_start, type));
    add_steps(w, counter.text, first, level, NULL);
    if (chance(w, 25))
        VEC_PUSH(w->arena, &w->loops[first].results, counter);
    return counter.text;
}

/* To be added to an index. */
const char *index_offset(Writer *w)
{
    const char *sign = TEXT_OF(w, "+", "+", "-");
    if (chance(w, 40))
        return TEXT(w, " %s %s", sign, parameter(w, "d", ONE_OF(w, Type, I32, I64), ROLE_DISTANCE));
    return TEXT(w, " %s %u", sign, between(w, 1, ONE_OF(w, unsigned, 1, 2, 4, 9, 18, 70, 260)));
}

static const char *wrapped(Writer *w, const char *index, unsigned level)
{
    Type type = counter_type(w);
    if (chance(w, 70)) {
        const char *start = outside(w, level, counter_start, type);
        index = TEXT(w, "(%s + %s)", declare_before(w, level, type, "base", start).text, index);
    }
    return TEXT(w, "(%s)%s", type_info[type].name, checked(w, index));
}

static const char *odd_coordinate(Writer *w, const Loop *loop)
{
    const char *counter = loop->counter;
    switch (random_below(&w->random, 10)) {
    case 0:
    case 1:
        return TEXT(w, "(%s - 1 - %s)", loop->count, counter);
    case 2:
        return TEXT(
            w, "(%s %s)", counter,
            TEXT_OF(w, "& 7", "& 63", "& 255", "% 5", "/ 2", "^ 1", ">> 1", "/ 3", "% 2", ">> 4"));
    case 3: {
        unsigned buffer = table_buffer(w, "index", some_integer_type(w), VALUES_INDEX);
        return loaded(w, element_at(w, buffer, counter));
    }
    case 4:
    case 5:
    case 6:
        return TEXT(w, "(%s%s)", counter, index_offset(w));
    default:
        return TEXT(w, "(%s * %s)", any_stride(w), counter);
    }
}

static const char *coordinate(Writer *w, unsigned level)
{
    const Loop *loop = &w->loops[level];
    bool wraps = chance(w, 50) && is_odd(w, ODD_WRAP);
    if (loop->kind != LOOP_TREE && (wraps ? chance(w, 60) : chance(w, 40) && is_odd(w, ODD_WALK)))
        return secondary_counter(w, level, wraps ? counter_type(w) : w->index_type);
    if (wraps)
        return wrapped(w, loop->counter, between(w, 1, level));
    return chance(w, 60) && is_odd(w, ODD_INDEX) ? odd_coordinate(w, loop) : loop->counter;
}

/* Takes the level of the lowest rank out of the set. */
static unsigned take_major(const Writer *w, unsigned *levels)
{
    unsigned major = 0;
    for (unsigned level = 1; level <= w->depth; level++)
        if (*levels >> level & 1 && (!major || w->rank[level] < w->rank[major]))
            major = level;
    *levels &= ~(1u << major);
    return major;
}

const char *index_over(Writer *w, unsigned levels)
{
    if (!levels)
        return TEXT_OF(w, "0", "0", "0", "1", "2", "5");
    const char *index = coordinate(w, take_major(w, &levels));
    while (levels) {
        unsigned level = take_major(w, &levels);
        /* Without a pitch, it is a sliding window. */
        if (!chance(w, 8))
            index = TEXT(w, "%s * %s", index, pitch_of(w, level));
        index = TEXT(w, "(%s + %s)", index, coordinate(w, level));
        if (chance(w, 25) && is_odd(w, ODD_WRAP))
            index = wrapped(w, index, between(w, 1, w->depth));
    }
    return chance(w, 40) && is_odd(w, ODD_INDEX) ? TEXT(w, "(%s%s)", index, index_offset(w))
                                                 : index;
}
