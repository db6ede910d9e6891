#include "measure/element.h"

#include <math.h>
#include <string.h>

enum { LARGEST_ELEMENT = 1 << 20, WIDE_SIGNED_LIMIT = 1000 };

static void add_fields(Arena *arena, Element *element, const CType *type, size_t offset)
{
    if (type_is_scalar(type)) {
        VEC_PUSH(arena, &element->fields, (Field){type, offset});
    } else if (type->kind == TYPE_ARRAY) {
        for (uint64_t i = 0; i < type->length && type_size(type->base); i++)
            add_fields(arena, element, type->base, offset + i * type_size(type->base));
    } else {
        VEC_FOR (member, &type->tag->members) {
            /* Bit-fields are filled and compared as the bytes that hold them. */
            const CType *own =
                member->is_bit_field
                    ? type_sized_array(arena, type_basic(TYPE_UCHAR), member->span, NO_LOC)
                    : member->type;
            add_fields(arena, element, own, offset + member->offset);
            if (type->kind == TYPE_UNION)
                break;
        }
    }
}

bool element_describe(Arena *arena, const CType *type, Element *element)
{
    if (type->kind == TYPE_FUNCTION || type_is_variable(type) || !type_is_complete(type) ||
        type_size(type) == 0 || type_size(type) > LARGEST_ELEMENT)
        return false;
    *element = (Element){.size = type_size(type), .align = type_align(type)};
    add_fields(arena, element, type, 0);
    VEC_FOR (field, &element->fields)
        if (field->type->kind == TYPE_LDOUBLE)
            return false;
    return true;
}

bool element_has_pointer(const Element *element)
{
    VEC_FOR (field, &element->fields)
        if (field->type->kind == TYPE_POINTER)
            return true;
    return false;
}

/* Wide signed integers stay small, so that sums of them cannot overflow. */
static long double usual_high(const CType *type)
{
    if (type_is_float(type) || type->kind == TYPE_BOOL)
        return 1;
    if (!type_is_signed(type))
        return (uint64_t)ir_ones(type_ir(type));
    return type_size(type) > 2 ? WIDE_SIGNED_LIMIT : ir_sign_bit(type_ir(type)) - 1;
}

static IrBits float_bits(const CType *type, double value)
{
    return ir_float_bits(type_ir(type), value);
}

static uint64_t next_random(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state;
}

static void fill_field(const CType *type, char *data, size_t stride, long count, Span span,
                       uint64_t *state)
{
    bool is_float = type_is_float(type);
    long double high = span.is_given ? span.high : usual_high(type);
    long double low = span.is_given ? span.low : is_float || type_is_signed(type) ? -high : 0;
    IrBits first = is_float ? 0 : (IrSigned)low;
    IrBits choices = is_float ? 0 : (IrSigned)high - first + 1;
    size_t size = type_size(type);
    for (long i = 0; i < count; i++) {
        uint64_t random = next_random(state);
        IrBits bits = is_float ? float_bits(type, low + random * 0x1p-64L * (high - low))
                               : first + (choices * random >> 64);
        memcpy(data + i * stride, &bits, size);
    }
}

void element_fill(const Element *element, char *data, long count, Span span, uint64_t seed)
{
    uint64_t state = 0x9e3779b97f4a7c15U * (2 * seed + 1);
    VEC_FOR (field, &element->fields)
        fill_field(field->type, data + field->offset, element->size, count, span, &state);
}

void element_set_nan(const Element *element, char *data)
{
    VEC_FOR (field, &element->fields)
        if (type_is_float(field->type))
            memcpy(data + field->offset, &(IrBits){float_bits(field->type, NAN)},
                   type_size(field->type));
}

static IrBits field_bits(const Field *field, const char *data)
{
    IrBits bits = 0;
    memcpy(&bits, data + field->offset, type_size(field->type));
    return bits;
}

long double field_value(const Field *field, const char *data)
{
    IrType type = type_ir(field->type);
    IrBits bits = field_bits(field, data);
    if (type_is_float(field->type))
        return ir_float_value(type, bits);
    return type_is_signed(field->type) ? (long double)ir_sign_extend(type, bits) : bits;
}

bool field_agrees(const Field *field, const char *given, const char *wanted, long terms,
                  double scale)
{
    if (field_bits(field, given) == field_bits(field, wanted))
        return true;
    if (!type_is_float(field->type))
        return false;
    long double x = field_value(field, given), y = field_value(field, wanted);
    if (isnan(x) || isnan(y))
        return isnan(x) && isnan(y);
    TypeKind kind = field->type->kind;
    double epsilon = kind == TYPE_DOUBLE ? 0x1p-52 : kind == TYPE_FLOAT ? 0x1p-23 : 0x1p-10;
    /* Regrouping may cost a rounding for each term. */
    return scale > 0 && fabsl(x - y) < epsilon * (double)(terms + 32) * (fabsl(y) + 4 * scale);
}
