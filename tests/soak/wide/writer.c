/* Text, names, types and variables. */
#include "soak/wide/writer.h"

#include <string.h>

void add_line(Writer *w, const char **lines, const char *line)
{
    size_t length = strlen(line);
    if (length)
        *lines =
            TEXT(w, "%s%s%s", *lines ? *lines : "", line, line[length - 1] == '\n' ? "" : "\n");
}

void say(Writer *w, const char *line)
{
    add_line(w, &innermost(w)->body, line);
}

const char *new_name(Writer *w, const char *stem)
{
    return TEXT(w, "%s_%u", stem, ++w->names);
}

const char *bare(Writer *w, const char *expression)
{
    if (*expression != '(')
        return expression;
    const char *end = expression + 1;
    for (int depth = 1; depth; end++)
        depth += (*end == '(') - (*end == ')');
    return *end ? expression : arena_string(w->arena, expression + 1, strlen(expression) - 2);
}

const char *checked(Writer *w, const char *expression)
{
    const char *inside = bare(w, expression);
    return inside == expression ? expression : TEXT(w, "(`CHECKED(`%s`)`)", inside);
}

const char *with_number(Writer *w, const char *text, unsigned number)
{
    for (const char *mark; (mark = strchr(text, '#'));)
        text = TEXT(w, "%.*s%u%s", (int)(mark - text), text, number, mark + 1);
    return text;
}

const char *parameter(Writer *w, const char *name, Type type, Role role)
{
    Kernel *kernel = &w->kernel;
    unsigned i = 0;
    while (i < kernel->scalar_count && strcmp(kernel->scalars[i].name, name) != 0)
        i++;
    if (i == kernel->scalar_count)
        kernel->scalars[kernel->scalar_count++] = (Scalar){name, type, role};
    if (role == ROLE_SIDE)
        kernel->scalars[i].role = role;
    return name;
}

Type some_integer_type(Writer *w)
{
    return (Type)between(w, I8, U64);
}

/* Mostly the same. An integer never gives a float, whose conversion would seldom be defined. */
Type nearby_type(Writer *w, Type type)
{
    if (!is_odd(w, ODD_TYPE))
        return type;
    return type_is_real(type) && chance(w, 60) ? ONE_OF(w, Type, F32, F64) : some_integer_type(w);
}

Variable declare_before(Writer *w, unsigned level, Type type, const char *stem, const char *value)
{
    Variable variable = {new_name(w, stem), type, level - 1, false, 0};
    add_line(w, &w->loops[level].before,
             TEXT(w, "%s %s = %s;", type_info[type].name, variable.text, bare(w, value)));
    return variable;
}

const char *outside(Writer *w, unsigned level, const char *(*write)(Writer *, Type), Type type)
{
    unsigned depth = w->depth;
    Variable focus = w->focus;
    w->depth = level - 1;
    w->focus.text = NULL;
    const char *text = write(w, type);
    w->depth = depth;
    w->focus = focus;
    return text;
}
