/* foldjit.CType: a view of an fj_ctype. Its parts are made on demand, since types have cycles. */
#include "native.h"

PyTypeObject *ctype_class;

typedef struct {
    PyObject base;
    PyObject *image;
    const fj_ctype *type;
} CType;

PyObject *ctype_new(PyObject *image, const fj_ctype *type)
{
    if (!type)
        return Py_NewRef(Py_None);
    CType *self = (CType *)PyType_GenericAlloc(ctype_class, 0);
    if (self) {
        self->image = Py_NewRef(image);
        self->type = type;
    }
    return (PyObject *)self;
}

PyObject *fields_new(PyObject *image, const fj_field *fields, size_t count, bool with_offsets)
{
    PyObject *all = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; all && i < count; i++) {
        PyObject *field =
            Py_BuildValue(with_offsets ? "sNn" : "sN", fields[i].name,
                          ctype_new(image, fields[i].type), (Py_ssize_t)fields[i].offset);
        if (!field || PyTuple_SetItem(all, (Py_ssize_t)i, field) < 0)
            Py_CLEAR(all);
    }
    return all;
}

static void free_ctype(PyObject *self)
{
    Py_DECREF(((CType *)self)->image);
    free_object(self);
}

static PyObject *get_kind(CType *self, void *Py_UNUSED(closure))
{
    static const char *const names[] = {
        [FJ_KIND_VOID] = "void",         [FJ_KIND_BOOL] = "bool",
        [FJ_KIND_CHAR] = "char",         [FJ_KIND_SIGNED] = "signed",
        [FJ_KIND_UNSIGNED] = "unsigned", [FJ_KIND_INTEGER] = "integer",
        [FJ_KIND_FLOAT] = "float",       [FJ_KIND_POINTER] = "pointer",
        [FJ_KIND_ARRAY] = "array",       [FJ_KIND_STRUCT] = "struct",
        [FJ_KIND_UNION] = "union",       [FJ_KIND_FUNCTION] = "function",
        [FJ_KIND_OTHER] = "other",       [FJ_KIND_COMPLEX] = "complex",
    };
    return PyUnicode_FromString(names[self->type->kind]);
}

static PyObject *get_size(CType *self, void *Py_UNUSED(closure))
{
    return PyLong_FromSize_t(self->type->size);
}

static PyObject *get_is_const(CType *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(self->type->is_const);
}

static PyObject *get_element(CType *self, void *Py_UNUSED(closure))
{
    return ctype_new(self->image, self->type->element);
}

static PyObject *get_members(CType *self, void *Py_UNUSED(closure))
{
    return fields_new(self->image, self->type->members, self->type->member_count, true);
}

static PyObject *spell(CType *self)
{
    return PyUnicode_FromString(self->type->spelling);
}

static PyObject *represent(CType *self)
{
    return PyUnicode_FromFormat("<foldjit.CType %s>", self->type->spelling);
}

static PyGetSetDef members[] = {
    {.name = "kind", .get = (getter)get_kind},
    {.name = "size", .get = (getter)get_size},
    {.name = "is_const", .get = (getter)get_is_const},
    {.name = "element", .get = (getter)get_element},
    {.name = "members", .get = (getter)get_members},
    {0},
};

static PyType_Slot slots[] = {
    SLOT(Py_tp_dealloc, free_ctype),
    SLOT(Py_tp_str, spell),
    SLOT(Py_tp_repr, represent),
    {Py_tp_getset, members},
    {0},
};

PyType_Spec ctype_spec = {"foldjit.CType", sizeof(CType), 0, FIXED_TYPE, slots};
