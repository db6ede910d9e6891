/* Checks a buffer against the pointer that it is passed for. */
#include "native.h"

BufferRule buffer_rule(const fj_ctype *pointer)
{
    BufferRule rule = {.item = pointer->element, .has_lengths = pointer->length != NULL};
    for (; rule.item->kind == FJ_KIND_ARRAY; rule.item = rule.item->element)
        rule.has_lengths = true;
    return rule;
}

void buffer_rule_clear(BufferRule *rule)
{
    Py_CLEAR(rule->dtype);
    Py_CLEAR(rule->format);
}

/* Formats are read in Python, once for as long as they stay the same. */
static bool check_format(Place place, PyObject *image, BufferRule *rule, const Py_buffer *view)
{
    const char *format = view->format ? view->format : "B";
    if (rule->format && rule->item_size == view->itemsize &&
        strcmp(PyBytes_AsString(rule->format), format) == 0)
        return true;
    PyObject *fault =
        call_helper("foldjit._formats", "find_fault",
                    Py_BuildValue("Nyn", ctype_new(image, rule->item), format, view->itemsize));
    bool matches = fault == Py_None;
    if (fault && !matches)
        refuse(place, PyExc_TypeError, "%U", fault);
    Py_XDECREF(fault);
    if (!matches)
        return false;
    buffer_rule_clear(rule);
    rule->format = PyBytes_FromString(format);
    rule->item_size = view->itemsize;
    return rule->format != NULL;
}

static bool check_order(Place place, const Py_buffer *view)
{
    return PyBuffer_IsContiguous(view, 'C') ||
           refuse(place, PyExc_ValueError, "must be contiguous, in C's order");
}

static bool check_memory(Place place, const fj_ctype *item, const Py_buffer *view)
{
    if (view->readonly && !item->is_const)
        return refuse(place, PyExc_ValueError, "must be writable, since it is not declared const");
    if (view->len && (uintptr_t)view->buf & (item->align - 1))
        return refuse(place, PyExc_ValueError, "must be aligned to %zu bytes", item->align);
    return true;
}

bool buffer_take(Place place, PyObject *image, BufferRule *rule, PyObject *value, Py_buffer *view)
{
    if (ndarray_view(rule, value, view))
        return check_memory(place, rule->item, view);
    if (PyObject_GetBuffer(value, view, PyBUF_RECORDS_RO) < 0) {
        if (value == Py_None)
            return refuse(place, PyExc_TypeError, "cannot be None; a null pointer is foldjit.NULL");
        if (!PyObject_CheckBuffer(value))
            return refuse_type(place, "an array or another buffer", value);
        return refuse(place, PyExc_TypeError, "must be a buffer of '%s', which this does not offer",
                      rule->item->spelling);
    }
    if (check_format(place, image, rule, view) && check_order(place, view) &&
        check_memory(place, rule->item, view)) {
        ndarray_remember(rule, value, view);
        return true;
    }
    PyBuffer_Release(view);
    return false;
}

/* False if the length divides by 0 or is beyond all reason. */
static bool evaluate(const fj_signature *function, const fj_length *length, void *const *arguments,
                     Wide *value)
{
    Wide left = 0, right = 0;
    *value = length->constant;
    for (size_t i = 0; length->parameter && i < function->parameter_count; i++)
        if (strcmp(function->parameters[i].name, length->parameter) == 0) {
            *value = value_integer(function->parameters[i].type, arguments[i]);
            break;
        }
    if (length->op && (!evaluate(function, length->left, arguments, &left) ||
                       !evaluate(function, length->right, arguments, &right)))
        return false;
    if (length->op == '+' || length->op == '-')
        *value = length->op == '+' ? left + right : left - right;
    else if (length->op == '*')
        *value = left * right;
    else if (length->op && right)
        *value = length->op == '/' ? left / right : left % right;
    else if (length->op)
        return false;
    return *value >= INT64_MIN && *value <= INT64_MAX;
}

/* `a[n][m]` takes a flat buffer, or one with rows of exactly m. */
bool buffer_check_lengths(Place place, const BufferRule *rule, const Py_buffer *view,
                          void *const *arguments)
{
    const fj_ctype *pointer = place.parameter->type;
    int dimensions = 0;
    for (const fj_ctype *level = pointer; level != rule->item; level = level->element)
        dimensions++;
    bool has_rows = dimensions > 1 && view->ndim > 1;
    if (has_rows && view->ndim != dimensions)
        return refuse(place, PyExc_ValueError, "must have %d dimensions or be flat, and has %d",
                      dimensions, view->ndim);
    Wide needed = 1;
    int axis = 0;
    for (const fj_ctype *level = pointer; level != rule->item; level = level->element, axis++) {
        Wide length = 0;
        if (level->length && !evaluate(place.function, level->length, arguments, &length))
            return refuse(place, PyExc_ValueError, "has a length that overflows or divides by 0");
        if (has_rows && axis > 0 && level->length && view->shape[axis] != length)
            return refuse(place, PyExc_ValueError, "must have %lld elements on axis %d, not %zd",
                          (long long)length, axis, view->shape[axis]);
        needed *= length < 0 ? 0 : length;
        needed = needed > INT64_MAX ? INT64_MAX : needed;
    }
    if (needed * (Wide)rule->item->size <= view->len)
        return true;
    return refuse(place, PyExc_ValueError, "must have at least %lld elements, not %zu",
                  (long long)needed, (size_t)view->len / rule->item->size);
}
