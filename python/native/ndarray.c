/* A short cut for NumPy's arrays. Asking one for its buffer takes as long as a short kernel runs,
 * since it spells out its format each time. So once an array's buffer has passed, those with the
 * same dtype are read in place, as NumPy's own inline functions read them. */
#include "native.h"

/* The start of PyArrayObject_fields, which is part of NumPy's ABI. */
typedef struct {
    PyObject base;
    void *data;
    int ndim;
    Py_ssize_t *shape, *strides;
    PyObject *owner, *dtype;
    unsigned flags;
} Array;

enum { C_CONTIGUOUS = 0x1, WRITEABLE = 0x400 };
/* The result of broadcasting, whose buffer is read-only in spite of WRITEABLE. */
#define WARNS_ON_WRITE 0x80000000U

static PyObject *array_class;

bool ndarray_view(const BufferRule *rule, PyObject *value, Py_buffer *view)
{
    const Array *array = (const Array *)value;
    if ((PyObject *)Py_TYPE(value) != array_class || array->dtype != rule->dtype ||
        !(array->flags & C_CONTIGUOUS))
        return false;
    view->obj = NULL;
    view->buf = array->data;
    view->readonly = (array->flags & (WRITEABLE | WARNS_ON_WRITE)) != WRITEABLE;
    view->ndim = array->ndim;
    view->shape = array->shape;
    view->len = rule->item_size;
    for (int i = 0; i < array->ndim; i++)
        view->len *= array->shape[i];
    return true;
}

/* NumPy is never imported here: whoever has an array has done that. */
static void find_array_class(void)
{
    PyObject *numpy = PyDict_GetItemString(PyImport_GetModuleDict(), "numpy");
    array_class = numpy ? PyObject_GetAttrString(numpy, "ndarray") : NULL;
}

void ndarray_remember(BufferRule *rule, PyObject *value, const Py_buffer *view)
{
    if (!array_class)
        find_array_class();
    const Array *array = (const Array *)value;
    PyObject *dtype =
        (PyObject *)Py_TYPE(value) == array_class ? PyObject_GetAttrString(value, "dtype") : NULL;
    PyErr_Clear();
    if (dtype && dtype == array->dtype && view->buf == array->data && view->ndim == array->ndim) {
        PyObject *old = rule->dtype;
        rule->dtype = dtype;
        dtype = old;
    }
    Py_XDECREF(dtype);
}
