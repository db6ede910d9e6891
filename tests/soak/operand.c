/* What expressions are made of. Each use of an array makes it long enough for that use. */
#include "soak/generator.h"

#include <string.h>

enum { SCALARS_OF_A_TYPE = 2 };

Type any_integer_type(Generator *g)
{
    return (Type)BELOW(g, U64 + 1);
}

Type any_real_type(Generator *g)
{
    return ONE_OF(g, Type, F32, F32, F64);
}

static const char *plus(Generator *g, const char *variable, unsigned number)
{
    if (!variable)
        return TEXT(g, "%u", number);
    return number ? TEXT(g, "(%s + %u)", variable, number) : variable;
}

static const char *position_on(Generator *g, Axis axis)
{
    return plus(g, g->at.variables[axis], axis == AXIS_OUTER ? 0 : g->at.lane);
}

Expr operand_position(Generator *g)
{
    Type type = ONE_OF(g, Type, I32, I32, I64, U32, U64);
    const char *text = TEXT(g, "(%s)%s", type_info[type].name, position_on(g, AXIS_INNER));
    return (Expr){text, type, 0, g->terms};
}

static Expr value_in(const Buffer *buffer, const char *text)
{
    Expr x = expr_whole(text, buffer->type);
    if (buffer->values == VALUES_INDEX)
        return (Expr){text, x.type, 0, INDEX_LIMIT - 1};
    if (buffer->values == VALUES_SMALL && x.type <= U64)
        return (Expr){text, x.type, x.lo < 0 ? -SMALL_INTEGER : 0, SMALL_INTEGER};
    return x;
}

static void note_walked(Generator *g, Array array)
{
    VEC_FOR (known, &g->walked)
        if (known->buffer == array.buffer)
            return;
    VEC_PUSH(g->arena, &g->walked, array);
}

static void make_room(Buffer *buffer, unsigned length, unsigned step)
{
    buffer->length = length > buffer->length ? length : buffer->length;
    buffer->step = step > buffer->step ? step : buffer->step;
}

Expr operand_element(Generator *g, Array array)
{
    const Position *at = &g->at;
    unsigned offset = ONE_IN(g, 12) ? ONE_OF(g, unsigned, 1, 1, 2, 5) : 0;
    offset += array.spacing ? 0 : BELOW(g, array.stride);
    const char *index = position_on(g, array.axis);
    unsigned length = array.stride * at->reach + offset + 1;
    if (at->walks) {
        note_walked(g, array);
        index = TEXT(g, "%u", at->lane);
        length += array.stride;
    } else if (array.wraps) {
        index = TEXT(g, "(uint8_t)(%s + 200)", index);
        length += array.stride * UINT8_MAX;
    } else if (array.reversed && at->last) {
        index = TEXT(g, "(%s - %s)", at->last, index);
    }
    if (array.spacing && !at->walks)
        index = TEXT(g, "%s * %s", index, array.spacing);
    else if (array.stride > 1)
        index = TEXT(g, "%u * %s", array.stride, index);
    make_room(array.buffer, length, array.stride * at->step);
    return value_in(array.buffer, TEXT(g, "%s[%s]", array.buffer->name, plus(g, index, offset)));
}

const char *operand_index(Generator *g, Array array)
{
    make_room(array.buffer, g->at.reach + 1, g->at.step);
    return position_on(g, array.axis);
}

Expr operand_input(Generator *g)
{
    unsigned input = ONE_OF(g, unsigned, 0, 0, 0, 1, 1, 2);
    if (input == g->last_input && !ONE_IN(g, 4))
        input = !input;
    g->last_input = input;
    Expr x = operand_element(g, g->inputs[input]);
    return x.type == F16 ? expr_cast(g, x, F32) : x;
}

Expr operand_extra(Generator *g, Buffer buffer)
{
    return operand_element(g, (Array){kernel_buffer(g->kernel, buffer), .stride = 1});
}

static Values allowed(const Generator *g, Type type, Values values)
{
    return type_is_real(type) && g->regrouped ? VALUES_SMALL : values;
}

Expr operand_scalar(Generator *g, Type type, Values values)
{
    const char *name = values == VALUES_INDEX ? "w" : TEXT(g, "k_%s", type_info[type].suffix);
    const Buffer *buffer = kernel_buffer(
        g->kernel, (Buffer){name, type, allowed(g, type, values), .length = SCALARS_OF_A_TYPE});
    unsigned number = BELOW(g, SCALARS_OF_A_TYPE);
    const char *element = TEXT(g, "%s[%u]", name, number);
    if (values != VALUES_INDEX && ONE_IN(g, 6))
        return value_in(buffer, element);
    const char *variable = TEXT(g, "%s_%u", name, number);
    if (!g->prologue || !strstr(g->prologue, variable))
        APPEND(g, g->prologue, "%s %s = %s;", type_info[type].name, variable, element);
    return value_in(buffer, variable);
}

Expr operand_constant(Generator *g, Type type)
{
    if (type_is_real(type)) {
        const char *digits = g->regrouped ? WORD(g, "1.0", "2.0", "3.0", "-1.0", "-4.0")
                                          : WORD(g, "1.0", "2.0", "0.5", "-1.0", "0.1", "-3.0");
        return expr_whole(TEXT(g, "(%s%s)", digits, type == F64 ? "" : "f"), type);
    }
    switch (BELOW(g, 8)) {
    case 0:
        return expr_number(g, type_highest(type) - BELOW(g, 2));
    case 1:
        return expr_number(g, type_lowest(type) + BELOW(g, 2));
    case 2:
        return expr_number(g, ONE_OF(g, int, 127, 128, 255, 256, 32767, 32768, 65535, -128));
    default:
        return expr_number(g, ONE_OF(g, int, 0, 1, 1, 2, 3, 4, 7, 8, 15, 31, 100, -1, -2));
    }
}

Expr operand_looked_up(Generator *g, Expr index)
{
    Type type = ONE_OF(g, Type, I8, I8, U8, U8, I16, U16, I32, U32, I64);
    unsigned count = ONE_OF(g, unsigned, 2, 4, 8, 16, 16, 16, 32);
    const char *name = TEXT(g, "lookup%u", BELOW(g, 1 << 30)), *entries = "";
    for (unsigned i = 0; i < count; i++) {
        Expr entry = expr_cast(g, operand_constant(g, type), type);
        entries = TEXT(g, "%s%s, ", entries, entry.text);
    }
    if (!g->prologue || !strstr(g->prologue, name))
        APPEND(g, g->prologue, "static const %s %s[] = {%s};", type_info[type].name, name, entries);
    if (index.lo < 0 || index.hi >= count)
        index = expr_binary(g, index, '&', expr_number(g, count - 1));
    return expr_whole(TEXT(g, "%s[%s]", name, index.text), type);
}

Expr operand_gathered(Generator *g, Type type, Expr index)
{
    const char *name = TEXT(g, "table_%s", type_info[type].suffix);
    const Buffer *table = kernel_buffer(
        g->kernel, (Buffer){name, type, allowed(g, type, VALUES_ANY), .length = INDEX_LIMIT});
    if (index.lo < 0 || index.hi >= INDEX_LIMIT)
        index = expr_binary(g, index, '&', expr_number(g, ONE_OF(g, int, 15, INDEX_LIMIT - 1)));
    return value_in(table, TEXT(g, "%s[%s]", name, index.text));
}

const char *operand_bit(Generator *g)
{
    Type type = ONE_OF(g, Type, U8, U8, U32, U64);
    Buffer *bitmap = kernel_buffer(g->kernel, (Buffer){"bitmap", type, .length = 1});
    unsigned bits = 8 * type_size(bitmap->type);
    make_room(bitmap, g->at.reach + 1, g->at.step);
    const char *at = position_on(g, AXIS_BOTH);
    switch (BELOW(g, 3)) {
    case 0:
        return TEXT(g, "(bitmap[%s / %u] >> %s %% %u & 1)", at, bits, at, bits);
    case 1:
        return TEXT(g, "(bitmap[%s >> %d] >> (%s & %u) & 1)", at, __builtin_ctz(bits), at,
                    bits - 1);
    default:
        return TEXT(g, "((bitmap[%s / %u] & (%s)1 << %s %% %u) != 0)", at, bits,
                    type_info[bitmap->type].name, at, bits);
    }
}
