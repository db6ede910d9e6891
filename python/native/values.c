/* Between Python's objects and C's values. Integers are cut to size by taking their first bytes, as
 * every target is little-endian. */
#include "native.h"

#include <math.h>

bool refuse(Place place, PyObject *exception, const char *format, ...)
{
    PyErr_Clear();
    va_list arguments;
    va_start(arguments, format);
    PyObject *reason = PyUnicode_FromFormatV(format, arguments);
    va_end(arguments);
    if (!reason)
        return false;
    const fj_field *parameter = place.parameter;
    if (*parameter->name)
        PyErr_Format(exception, "%s() argument '%s' (%s) %U", place.function->name, parameter->name,
                     parameter->declaration, reason);
    else
        PyErr_Format(exception, "%s() argument %zd (%s) %U", place.function->name,
                     parameter - place.function->parameters + 1, parameter->declaration, reason);
    Py_DECREF(reason);
    return false;
}

bool refuse_type(Place place, const char *wanted, PyObject *given)
{
    PyErr_Clear();
    PyObject *name = PyType_GetName(Py_TYPE(given));
    if (name)
        refuse(place, PyExc_TypeError, "must be %s, not %U", wanted, name);
    Py_XDECREF(name);
    return false;
}

static bool refuse_range(Place place, const fj_ctype *type, PyObject *value)
{
    return refuse(place, PyExc_ValueError, "is out of range: '%s' cannot hold %R", type->spelling,
                  value);
}

static bool is_signed(const fj_ctype *type)
{
    return type->kind == FJ_KIND_SIGNED || type->kind == FJ_KIND_INTEGER ||
           (type->kind == FJ_KIND_CHAR && CHAR_MIN < 0);
}

/* Each size by itself, so that the copy is one instruction. */
static void copy_scalar(void *to, const void *from, size_t size)
{
    if (size == sizeof(int64_t))
        memcpy(to, from, sizeof(int64_t));
    else if (size == sizeof(int32_t))
        memcpy(to, from, sizeof(int32_t));
    else
        memcpy(to, from, size);
}

Wide value_integer(const fj_ctype *type, const void *memory)
{
    Wide number = 0;
    copy_scalar(&number, memory, type->size);
    if (type->size < sizeof number && is_signed(type) && number >> (type->size * CHAR_BIT - 1))
        number -= (Wide)1 << type->size * CHAR_BIT;
    return number;
}

static bool fits(const fj_ctype *type, long long number)
{
    if (number < 0 && !is_signed(type))
        return false;
    if (type->kind == FJ_KIND_BOOL)
        return number <= 1;
    if (type->size >= sizeof number)
        return true;
    long long half = 1LL << (type->size * CHAR_BIT - 1);
    bool has_upper_half = !is_signed(type) || type->kind == FJ_KIND_INTEGER;
    return number >= -half && number < (has_upper_half ? 2 * half : half);
}

/* Takes over `bytes`, which is NULL if the value did not fit. */
static bool store_bytes(Place place, const fj_ctype *type, PyObject *value, PyObject *bytes,
                        void *memory)
{
    if (!bytes)
        return PyErr_ExceptionMatches(PyExc_OverflowError) && refuse_range(place, type, value);
    memcpy(memory, PyBytes_AsString(bytes), type->size);
    Py_DECREF(bytes);
    return true;
}

static bool store_integer(Place place, const fj_ctype *type, PyObject *value, void *memory)
{
    int overflow = 0;
    long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (number == -1 && PyErr_Occurred())
        return PyErr_ExceptionMatches(PyExc_TypeError) &&
               refuse_type(place, type->kind == FJ_KIND_BOOL ? "a bool" : "an int", value);
    if (overflow && type->size >= sizeof number) {
        bool with_sign = is_signed(type) && (overflow < 0 || type->kind != FJ_KIND_INTEGER);
        PyObject *bytes = call_helper("foldjit._values", "pack_integer",
                                      Py_BuildValue("Oni", value, type->size, with_sign));
        return store_bytes(place, type, value, bytes, memory);
    }
    if (overflow || !fits(type, number))
        return refuse_range(place, type, value);
    copy_scalar(memory, &(Wide){number}, type->size);
    return true;
}

/* Whether a helper in foldjit._values says yes; -1 if it fails. */
static int ask(const char *helper, PyObject *value)
{
    PyObject *answer = call_helper("foldjit._values", helper, PyTuple_Pack(1, value));
    int truth = answer ? answer == Py_True : -1;
    Py_XDECREF(answer);
    return truth;
}

static bool store_bool(Place place, const fj_ctype *type, PyObject *value, void *memory)
{
    int is_numpys = PyLong_Check(value) ? 0 : ask("is_bool", value);
    if (is_numpys > 0)
        value = PyObject_IsTrue(value) ? Py_True : Py_False;
    return is_numpys >= 0 && store_integer(place, type, value, memory);
}

/* An array of one element has __float__ too, and so has NumPy's complex. */
static int is_real(PyObject *value)
{
    static PyObject *last_class; /* that was found to be one */
    if (PyFloat_Check(value) || PyLong_Check(value) || (PyObject *)Py_TYPE(value) == last_class)
        return 1;
    int answer = ask("is_real", value);
    if (answer > 0) {
        PyObject *old = last_class;
        last_class = Py_NewRef((PyObject *)Py_TYPE(value));
        Py_XDECREF(old);
    }
    return answer;
}

static bool store_float(Place place, const fj_ctype *type, PyObject *value, void *memory)
{
    int answer = is_real(value);
    if (answer <= 0)
        return answer == 0 && refuse_type(place, "a float", value);
    double number = PyFloat_AsDouble(value);
    if (number == -1 && PyErr_Occurred())
        return PyErr_ExceptionMatches(PyExc_OverflowError) && refuse_range(place, type, value);
    if (type->size == sizeof(double)) {
        memcpy(memory, &number, sizeof number);
    } else if (type->size == sizeof(float)) {
        float single = (float)number;
        if (isinf(single) && !isinf(number))
            return refuse_range(place, type, value);
        memcpy(memory, &single, sizeof single);
    } else if (type->size == sizeof(long double)) {
        memcpy(memory, &(long double){number}, sizeof(long double));
    } else {
        PyObject *bytes = call_helper("struct", "pack", Py_BuildValue("sd", "e", number));
        return store_bytes(place, type, value, bytes, memory);
    }
    return true;
}

static size_t part_count(const fj_ctype *type)
{
    if (type->kind != FJ_KIND_ARRAY)
        return type->member_count;
    return type->size ? type->size / type->element->size : 0;
}

/* A member of a struct, or an element of an array. */
static fj_field part_of(const fj_ctype *type, size_t index)
{
    if (type->kind != FJ_KIND_ARRAY)
        return type->members[index];
    return (fj_field){.type = type->element, .offset = index * type->element->size};
}

static bool store_parts(Place place, const fj_ctype *type, PyObject *value, char *memory)
{
    if (!PyTuple_Check(value))
        return refuse_type(place, "a tuple", value);
    size_t count = part_count(type);
    if ((size_t)PyTuple_Size(value) != count)
        return refuse(place, PyExc_ValueError, "must have %zu items for '%s', not %zd", count,
                      type->spelling, PyTuple_Size(value));
    for (size_t i = 0; i < count; i++) {
        fj_field part = part_of(type, i);
        if (!value_store(place, part.type, PyTuple_GetItem(value, (Py_ssize_t)i),
                         memory + part.offset))
            return false;
    }
    return true;
}

static bool store_complex(Place place, const fj_ctype *type, PyObject *value, void *memory)
{
    PyObject *parts = call_helper("foldjit._values", "split_complex", PyTuple_Pack(1, value));
    bool stored = parts && (parts == Py_None ? refuse_type(place, "a complex", value)
                                             : store_parts(place, type, parts, memory));
    Py_XDECREF(parts);
    return stored;
}

bool value_store(Place place, const fj_ctype *type, PyObject *value, void *memory)
{
    switch (type->kind) {
    case FJ_KIND_CHAR:
    case FJ_KIND_SIGNED:
    case FJ_KIND_UNSIGNED:
    case FJ_KIND_INTEGER:
        return store_integer(place, type, value, memory);
    case FJ_KIND_BOOL:
        return store_bool(place, type, value, memory);
    case FJ_KIND_FLOAT:
        return store_float(place, type, value, memory);
    case FJ_KIND_COMPLEX:
        return store_complex(place, type, value, memory);
    case FJ_KIND_POINTER:
        if (!PyObject_TypeCheck(value, address_class))
            return refuse_type(place, "a foldjit.Address", value);
        return store_integer(place, type, value, memory);
    case FJ_KIND_STRUCT:
    case FJ_KIND_ARRAY:
        return store_parts(place, type, value, memory);
    default:
        if (!PyBytes_Check(value))
            return refuse_type(place, "bytes", value);
        if ((size_t)PyBytes_Size(value) != type->size)
            return refuse(place, PyExc_ValueError, "must have %zu bytes for '%s', not %zd",
                          type->size, type->spelling, PyBytes_Size(value));
        return store_bytes(place, type, value, Py_NewRef(value), memory);
    }
}

static PyObject *load_integer(const fj_ctype *type, const void *memory)
{
    if (type->size > sizeof(long long))
        return call_helper("foldjit._values", "unpack_integer",
                           Py_BuildValue("y#i", memory, type->size, is_signed(type)));
    Wide number = value_integer(type, memory);
    return number < 0 ? PyLong_FromLongLong((long long)number)
                      : PyLong_FromUnsignedLongLong((unsigned long long)number);
}

static PyObject *load_float(const fj_ctype *type, const void *memory)
{
    union {
        float single;
        double twice;
        long double extended;
    } number = {0};
    if (type->size < sizeof(float))
        return call_helper("foldjit._values", "unpack_half",
                           Py_BuildValue("(y#)", memory, type->size));
    copy_scalar(&number, memory, type->size);
    if (type->size > sizeof(double))
        return PyFloat_FromDouble((double)number.extended);
    return PyFloat_FromDouble(type->size == sizeof(float) ? number.single : number.twice);
}

static PyObject *load_parts(const fj_ctype *type, const char *memory)
{
    size_t count = part_count(type);
    PyObject *parts = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; parts && i < count; i++) {
        fj_field part = part_of(type, i);
        PyObject *value = value_load(part.type, memory + part.offset);
        if (!value || PyTuple_SetItem(parts, (Py_ssize_t)i, value) < 0)
            Py_CLEAR(parts);
    }
    return parts;
}

PyObject *value_load(const fj_ctype *type, const void *memory)
{
    switch (type->kind) {
    case FJ_KIND_VOID:
        return Py_NewRef(Py_None);
    case FJ_KIND_BOOL:
        return PyBool_FromLong(*(const char *)memory);
    case FJ_KIND_CHAR:
    case FJ_KIND_SIGNED:
    case FJ_KIND_UNSIGNED:
    case FJ_KIND_INTEGER:
        return load_integer(type, memory);
    case FJ_KIND_FLOAT:
        return load_float(type, memory);
    case FJ_KIND_COMPLEX:
        return call_helper("builtins", "complex", load_parts(type, memory));
    case FJ_KIND_POINTER:
        return PyObject_CallFunction((PyObject *)address_class, "N", load_integer(type, memory));
    case FJ_KIND_STRUCT:
    case FJ_KIND_ARRAY:
        return load_parts(type, memory);
    default:
        return PyBytes_FromStringAndSize(memory, (Py_ssize_t)type->size);
    }
}
