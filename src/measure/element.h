/* The elements of made-up arrays: numbers, or structs and rows of them. */
#ifndef MEASURE_ELEMENT_H
#define MEASURE_ELEMENT_H

#include "cfront/tree/type.h"

typedef struct {
    const CType *type; /* a scalar one */
    size_t offset;
} Field;

typedef struct {
    size_t size, align;
    VEC(Field) fields;
} Element;

typedef struct {
    bool is_given; /* otherwise each field has the usual range of its type */
    double low, high;
} Span;

/* False if the type is incomplete, of variable size, or very large. */
bool element_describe(Arena *arena, const CType *type, Element *element);

bool element_has_pointer(const Element *element);

/* Fills `count` elements with numbers that depend on `seed` alone. */
void element_fill(const Element *element, char *data, long count, Span span, uint64_t seed);

/* Sets the floats of one element. */
void element_set_nan(const Element *element, char *data);

/* The value of a field in the element at `data`. */
long double field_value(const Field *field, const char *data);

/* Whether the field agrees in two elements: in every bit if `scale` is 0 and for an integer, and
 * otherwise as two groupings of a sum of `terms` numbers up to `scale` do. NaNs are all alike. */
bool field_agrees(const Field *field, const char *given, const char *wanted, long terms,
                  double scale);

#endif
