/* Chooses the arrays, and the way in which an element of one is reached. */
#include "soak/wide/writer.h"

unsigned table_buffer(Writer *w, const char *name, Type type, Values values)
{
    Buffer buffer = {.name = name, .type = type, .values = values};
    buffer.is_restrict = chance(w, w->restrict_percent);
    if (values == VALUES_ANY && type_is_real(type) && w->regrouped)
        buffer.values = VALUES_SMALL;
    return (unsigned)(kernel_buffer(&w->kernel, buffer) - w->kernel.buffers);
}

/* A name that is taken keeps the type it has, so integers and floats have different names. */
unsigned input_buffer(Writer *w, Type type)
{
    const char *name = type_is_real(type) ? TEXT_OF(w, "x", "x", "x", "y", "y", "z")
                                          : TEXT_OF(w, "a", "a", "a", "b", "b", "c");
    return table_buffer(w, name, type, VALUES_ANY);
}

unsigned output_buffer(Writer *w, Type type)
{
    const char *name =
        type_is_real(type) ? TEXT_OF(w, "u", "v", "w") : TEXT_OF(w, "out", "dst", "acc");
    unsigned buffer = table_buffer(w, name, type, VALUES_ANY);
    w->kernel.buffers[buffer].written = true;
    return buffer;
}

Type type_at(const Writer *w, Place place)
{
    return w->kernel.buffers[place.buffer].type;
}

const char *loaded(Writer *w, Place place)
{
    return TEXT(w, "`LOAD(%u, `%s`)`", place.buffer, place.lvalue);
}

const char *stored(Writer *w, Place place)
{
    w->kernel.buffers[place.buffer].written = true;
    return TEXT(w, "`STORE(%u, `%s`)`", place.buffer, place.lvalue);
}

unsigned all_levels(const Writer *w)
{
    return (2u << w->depth) - 2;
}

Place element_at(Writer *w, unsigned buffer, const char *index)
{
    return (Place){TEXT(w, "%s[`CHECKED(`%s`)`]", w->kernel.buffers[buffer].name, bare(w, index)),
                   buffer, index};
}

static const char *index_of_row(Writer *w, Type unused)
{
    (void)unused;
    return w->depth ? index_over(w, all_levels(w)) : "0";
}

/* Points into the buffer, at the row for the loops outside `level`. */
static const char *declare_pointer(Writer *w, unsigned buffer, unsigned level, const char *pitch)
{
    const Buffer *array = &w->kernel.buffers[buffer];
    const char *name = new_name(w, "p"), *start = array->name;
    if (level > 1)
        start =
            TEXT(w, "%s + `CHECKED(`%s%s`)`", start, outside(w, level, index_of_row, I64), pitch);
    add_line(w, &w->loops[level].before,
             TEXT(w, "%s%s *%s = %s;", array->written ? "" : "const ", type_info[array->type].name,
                  name, start));
    return name;
}

static Place walking_place(Writer *w, unsigned buffer)
{
    unsigned level = w->depth, first = chance(w, 60) ? level : between(w, 1, level);
    bool is_column = level > 1 && w->rank[level] < w->rank[level - 1];
    const char *pitch = is_column ? "" : TEXT(w, " * %s", pitch_of(w, level));
    const char *name = declare_pointer(w, buffer, first, pitch);
    if (innermost(w)->kind == LOOP_TREE || (!is_column && chance(w, 40))) {
        if (first < level)
            add_steps(w, name, first, level - 1, pitch_of(w, level));
        return (Place){TEXT(w, "%s[`CHECKED(`%s`)`]", name, index_over(w, 1u << level)), buffer,
                       NULL};
    }
    add_steps(w, name, first, level, is_column ? pitch_of(w, level - 1) : NULL);
    if (chance(w, 10)) {
        Variable walked = {.text = TEXT(w, "(%s - %s)", name, w->kernel.buffers[buffer].name),
                           .type = I64};
        VEC_PUSH(w->arena, &w->loops[first].results, walked);
    }
    return (Place){TEXT(w, "%s[%u]", name, ONE_OF(w, unsigned, 0, 0, 0, 0, 1)), buffer, NULL};
}

Place place_in(Writer *w, unsigned buffer, unsigned levels)
{
    if (levels && levels == all_levels(w) && is_odd(w, ODD_WALK))
        return walking_place(w, buffer);
    return element_at(w, buffer, index_over(w, levels));
}

Place input_place(Writer *w, Type type)
{
    Loop *loop = innermost(w);
    Place known = loop->cursor.lvalue ? loop->cursor : loop->latest;
    if (known.lvalue && type_is_real(type_at(w, known)) == type_is_real(type) &&
        chance(w, loop->cursor.lvalue ? 65 : 30))
        return known;
    unsigned levels = all_levels(w);
    if (w->is_dense && w->depth > 2 && chance(w, 85))
        levels &= ~(1u << (chance(w, 50) ? 1 : between(w, 1, w->depth)));
    else if (w->depth > 1 && chance(w, 10 * w->depth))
        levels = chance(w, 40) ? 1u << w->depth : levels & ~(1u << between(w, 1, w->depth));
    bool reads_output = chance(w, 30) && is_odd(w, ODD_IN_PLACE);
    unsigned buffer = reads_output ? output_buffer(w, type) : input_buffer(w, type);
    if (loop->latest.index && chance(w, w->is_dense ? 5 : 40))
        return loop->latest = element_at(w, buffer, loop->latest.index);
    return loop->latest = place_in(w, buffer, levels);
}

Place output_place(Writer *w, Type type, unsigned levels)
{
    Place read = innermost(w)->cursor.index ? innermost(w)->cursor : innermost(w)->latest;
    if (!is_odd(w, ODD_IN_PLACE))
        return place_in(w, output_buffer(w, type), levels);
    if (!read.index || levels != all_levels(w) ||
        type_is_real(type_at(w, read)) != type_is_real(type)) {
        unsigned buffer = input_buffer(w, type);
        const char *index = index_over(w, levels);
        read = element_at(w, buffer, index);
    }
    if (chance(w, 25))
        return read;
    return element_at(w, read.buffer, TEXT(w, "(%s%s)", read.index, index_offset(w)));
}
