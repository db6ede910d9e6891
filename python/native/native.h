/* What the parts of foldjit._native share. A function that fails has set a Python exception. */
#ifndef NATIVE_H
#define NATIVE_H

/* The first stable ABI with the buffer protocol. */
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <foldjit.h>
#include <string.h>

/* ISO C has no conversion from a function to void *, and Python's slots need one. */
#define SLOT(number, function)                                                                     \
    {                                                                                              \
        number, __extension__(void *)(function)                                                    \
    }
#define FIXED_TYPE                                                                                 \
    (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION)

__extension__ typedef __int128 Wide;

/* module.c */
extern PyTypeObject *address_class;
/* Calls a function of one of the package's Python modules. */
PyObject *call_helper(const char *module, const char *name, PyObject *arguments);
/* The end of a tp_dealloc. */
void free_object(PyObject *self);

/* types.c. `image` is the object that owns the fj_module. */
extern PyType_Spec ctype_spec;
extern PyTypeObject *ctype_class;
PyObject *ctype_new(PyObject *image, const fj_ctype *type);
/* A tuple of (name, type), or of (name, type, offset). */
PyObject *fields_new(PyObject *image, const fj_field *fields, size_t count, bool with_offsets);

/* What an error about an argument names. */
typedef struct {
    const fj_signature *function;
    const fj_field *parameter;
} Place;

/* values.c */
/* Raises "f() argument 'x' (float x) " and then the rest. Returns false. */
bool refuse(Place place, PyObject *exception, const char *format, ...);
bool refuse_type(Place place, const char *wanted, PyObject *given);
/* A pointer must be given as an Address here. */
bool value_store(Place place, const fj_ctype *type, PyObject *value, void *memory);
PyObject *value_load(const fj_ctype *type, const void *memory);
/* For an integer type. */
Wide value_integer(const fj_ctype *type, const void *memory);

/* buffers.c */
/* What a function remembers about one of its pointer parameters. */
typedef struct {
    const fj_ctype *item; /* what it points to, with any arrays taken off */
    bool has_lengths;
    PyObject *format; /* the last one that matched, as bytes; or NULL */
    Py_ssize_t item_size;
    PyObject *dtype; /* one of NumPy's that has that format; or NULL */
} BufferRule;

BufferRule buffer_rule(const fj_ctype *pointer);
void buffer_rule_clear(BufferRule *rule);
/* Checks all but the lengths. After a success the caller releases the view, if it has an `obj`. */
bool buffer_take(Place place, PyObject *image, BufferRule *rule, PyObject *value, Py_buffer *view);
/* `arguments` are as for the fj_caller. */
bool buffer_check_lengths(Place place, const BufferRule *rule, const Py_buffer *view,
                          void *const *arguments);

/* ndarray.c */
/* Fills in a view that needs no release, if `value` is a contiguous array of the rule's dtype. */
bool ndarray_view(const BufferRule *rule, PyObject *value, Py_buffer *view);
/* `view` is the buffer of `value`, and has the rule's format. */
void ndarray_remember(BufferRule *rule, PyObject *value, const Py_buffer *view);

/* function.c */
extern PyType_Spec function_spec;
extern PyTypeObject *function_class;
PyObject *function_new(PyObject *image, const fj_module *module, const fj_signature *signature);

#endif
