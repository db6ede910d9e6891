/* foldjit.Function: checks the arguments, and passes them to the function's fj_caller. */
#include "native.h"

#include <stdalign.h>

PyTypeObject *function_class;

/* A call with no more than this much to hold keeps it on the stack. */
enum { STACK_BYTES = 2048 };

/* The `ndim` of a view that is not in use. */
enum { NO_BUFFER = -1 };

typedef struct {
    size_t offset; /* of its value in a call's frame */
    BufferRule rule;
} Parameter;

/* A call's frame holds a view and a pointer for each parameter, then their values and the result.
 */
typedef struct {
    PyVarObject base;
    PyObject *image;
    const fj_signature *signature;
    fj_function address;
    fj_caller caller;
    size_t result_offset, frame_size;
    bool has_lengths;
    Parameter parameters[];
} Function;

static size_t reserve(Function *self, size_t size)
{
    size_t offset = (self->frame_size + alignof(max_align_t) - 1) & -alignof(max_align_t);
    self->frame_size = offset + size;
    return offset;
}

PyObject *function_new(PyObject *image, const fj_module *module, const fj_signature *signature)
{
    size_t count = signature->parameter_count;
    fj_caller caller = fj_module_caller(module, signature->name);
    Function *self = (Function *)(caller ? PyType_GenericAlloc(function_class, (Py_ssize_t)count)
                                         : PyErr_NoMemory());
    if (!self)
        return NULL;
    self->image = Py_NewRef(image);
    self->signature = signature;
    self->address = fj_module_function(module, signature->name);
    self->caller = caller;
    reserve(self, count * (sizeof(Py_buffer) + sizeof(void *)));
    for (size_t i = 0; i < count; i++) {
        const fj_ctype *type = signature->parameters[i].type;
        self->parameters[i].offset = reserve(self, type->size);
        if (type->kind == FJ_KIND_POINTER && type->element->kind != FJ_KIND_FUNCTION)
            self->parameters[i].rule = buffer_rule(type);
        self->has_lengths |= self->parameters[i].rule.has_lengths;
    }
    self->result_offset = reserve(self, signature->result->size);
    return (PyObject *)self;
}

static void free_function(Function *self)
{
    for (size_t i = 0; i < self->signature->parameter_count; i++)
        buffer_rule_clear(&self->parameters[i].rule);
    Py_DECREF(self->image);
    free_object((PyObject *)self);
}

/* The code ignores what is passed for a bound parameter, which the caller may not expect. */
static bool check_bound(Place place, PyObject *value, const void *memory)
{
    const fj_field *parameter = place.parameter;
    if (!parameter->bound || memcmp(parameter->bound, memory, parameter->type->size) == 0)
        return true;
    PyObject *bound = value_load(parameter->type, parameter->bound);
    if (bound)
        refuse(place, PyExc_ValueError, "must be %R, to which it is bound, not %R", bound, value);
    Py_XDECREF(bound);
    return false;
}

static bool take_argument(Function *self, size_t index, PyObject *value, Py_buffer *view,
                          void *memory)
{
    Place place = {self->signature, &self->signature->parameters[index]};
    BufferRule *rule = &self->parameters[index].rule;
    view->obj = NULL;
    view->ndim = NO_BUFFER;
    if (!rule->item || Py_IS_TYPE(value, address_class))
        return value_store(place, place.parameter->type, value, memory) &&
               check_bound(place, value, memory);
    if (!buffer_take(place, self->image, rule, value, view))
        return false;
    *(void **)memory = view->buf;
    return true;
}

static bool check_lengths(const Function *self, const Py_buffer *views, void *const *arguments)
{
    for (size_t i = 0; self->has_lengths && i < self->signature->parameter_count; i++) {
        Place place = {self->signature, &self->signature->parameters[i]};
        const BufferRule *rule = &self->parameters[i].rule;
        if (rule->has_lengths && views[i].ndim != NO_BUFFER &&
            !buffer_check_lengths(place, rule, &views[i], arguments))
            return false;
    }
    return true;
}

/* The GIL is released for every call, since the arguments do not tell how long one will take. */
static PyObject *call_in_frame(Function *self, PyObject *values, char *frame)
{
    size_t count = self->signature->parameter_count, taken = 0;
    Py_buffer *views = (Py_buffer *)frame;
    void **arguments = (void **)(views + count);
    for (; taken < count; taken++) {
        arguments[taken] = frame + self->parameters[taken].offset;
        if (!take_argument(self, taken, PyTuple_GetItem(values, (Py_ssize_t)taken), &views[taken],
                           arguments[taken]))
            break;
    }
    PyObject *result = NULL;
    if (taken == count && check_lengths(self, views, arguments)) {
        PyThreadState *thread = PyEval_SaveThread();
        self->caller(frame + self->result_offset, arguments);
        PyEval_RestoreThread(thread);
        result = value_load(self->signature->result, frame + self->result_offset);
    }
    for (size_t i = 0; i < taken; i++)
        if (views[i].obj)
            PyBuffer_Release(&views[i]);
    return result;
}

static PyObject *call_in_order(Function *self, PyObject *values)
{
    alignas(max_align_t) char small[STACK_BYTES];
    if (self->frame_size <= sizeof small)
        return call_in_frame(self, values, small);
    char *frame = PyMem_Malloc(self->frame_size);
    PyObject *result = frame ? call_in_frame(self, values, frame) : PyErr_NoMemory();
    PyMem_Free(frame);
    return result;
}

static PyObject *call(Function *self, PyObject *values, PyObject *keywords)
{
    if (!keywords && (size_t)Py_SIZE(values) == self->signature->parameter_count)
        return call_in_order(self, values);
    PyObject *ordered = call_helper("foldjit._values", "order_arguments",
                                    PyTuple_Pack(3, self, values, keywords ? keywords : Py_None));
    PyObject *result = ordered ? call_in_order(self, ordered) : NULL;
    Py_XDECREF(ordered);
    return result;
}

static PyObject *get_name(Function *self, void *Py_UNUSED(closure))
{
    return PyUnicode_FromString(self->signature->name);
}

static PyObject *get_prototype(Function *self, void *Py_UNUSED(closure))
{
    return PyUnicode_FromString(self->signature->prototype);
}

static PyObject *get_result(Function *self, void *Py_UNUSED(closure))
{
    return ctype_new(self->image, self->signature->result);
}

static PyObject *get_parameters(Function *self, void *Py_UNUSED(closure))
{
    return fields_new(self->image, self->signature->parameters, self->signature->parameter_count,
                      false);
}

static PyObject *get_address(Function *self, void *Py_UNUSED(closure))
{
    return PyObject_CallFunction((PyObject *)address_class, "K",
                                 (unsigned long long)(uintptr_t)self->address);
}

static PyObject *get_ctypes(Function *self, void *Py_UNUSED(closure))
{
    return call_helper("foldjit._foreign", "as_ctypes", PyTuple_Pack(1, self));
}

static PyObject *represent(Function *self)
{
    return PyUnicode_FromFormat("<foldjit.Function %s>", self->signature->prototype);
}

static PyGetSetDef members[] = {
    {.name = "__name__", .get = (getter)get_name},
    {.name = "__doc__", .get = (getter)get_prototype},
    {.name = "prototype", .get = (getter)get_prototype},
    {.name = "result", .get = (getter)get_result},
    {.name = "parameters", .get = (getter)get_parameters},
    {.name = "address", .get = (getter)get_address},
    {.name = "ctypes", .get = (getter)get_ctypes},
    {0},
};

static PyType_Slot slots[] = {
    SLOT(Py_tp_dealloc, free_function),
    SLOT(Py_tp_call, call),
    SLOT(Py_tp_repr, represent),
    {Py_tp_getset, members},
    {0},
};

PyType_Spec function_spec = {"foldjit.Function", sizeof(Function), sizeof(Parameter), FIXED_TYPE,
                             slots};
