/* foldjit._native: compiles, and owns what was compiled. */
#include "native.h"

PyTypeObject *address_class;
static PyTypeObject *image_class;
static PyObject *compile_error;

/* It is never freed, as a daemon thread may be compiling at exit. Its compilers end with the host.
 */
static fj_engine *engine;

typedef struct {
    PyObject base;
    fj_module *module;
} Image;

PyObject *call_helper(const char *module, const char *name, PyObject *arguments)
{
    PyObject *imported = arguments ? PyImport_ImportModule(module) : NULL;
    PyObject *function = imported ? PyObject_GetAttrString(imported, name) : NULL;
    PyObject *result = function ? PyObject_CallObject(function, arguments) : NULL;
    Py_XDECREF(function);
    Py_XDECREF(imported);
    Py_XDECREF(arguments);
    return result;
}

void free_object(PyObject *self)
{
    PyObject *type = (PyObject *)Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

/* It may quote an included file, which need not be UTF-8. */
static PyObject *new_text(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

static fj_module *module_of(PyObject *image)
{
    return ((Image *)image)->module;
}

static void free_image(PyObject *self)
{
    fj_module_free(module_of(self));
    free_object(self);
}

static PyObject *get_report(PyObject *self, void *Py_UNUSED(closure))
{
    return new_text(fj_module_explain(module_of(self)));
}

static PyObject *get_report_json(PyObject *self, void *Py_UNUSED(closure))
{
    return new_text(fj_module_explain_json(module_of(self)));
}

static PyObject *get_assembly(PyObject *self, void *Py_UNUSED(closure))
{
    return new_text(fj_module_assembly(module_of(self)));
}

static PyObject *get_origin(PyObject *self, void *Py_UNUSED(closure))
{
    static const char *const names[] = {
        [FJ_FROM_COMPILER] = "compiler", [FJ_FROM_MEMORY] = "memory", [FJ_FROM_DISK] = "disk"};
    return new_text(names[fj_module_origin(module_of(self))]);
}

static PyObject *get_functions(PyObject *self, void *Py_UNUSED(closure))
{
    const fj_module *module = module_of(self);
    size_t count = fj_module_function_count(module);
    PyObject *functions = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; functions && i < count; i++) {
        PyObject *function = function_new(self, module, fj_module_signature_at(module, i));
        if (!function || PyTuple_SetItem(functions, (Py_ssize_t)i, function) < 0)
            Py_CLEAR(functions);
    }
    return functions;
}

static PyGetSetDef image_members[] = {
    {.name = "report", .get = get_report},       {.name = "report_json", .get = get_report_json},
    {.name = "assembly", .get = get_assembly},   {.name = "origin", .get = get_origin},
    {.name = "functions", .get = get_functions}, {0},
};

static PyType_Slot image_slots[] = {
    SLOT(Py_tp_dealloc, free_image), {Py_tp_getset, image_members}, {0}};
static PyType_Spec image_spec = {"foldjit._native.Image", sizeof(Image), 0, FIXED_TYPE,
                                 image_slots};

static PyObject *load(const char *source, const char *const *options)
{
    fj_error *error = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    fj_module *module = fj_compile(engine, source, options, &error);
    PyEval_RestoreThread(thread);
    if (!module) {
        const char *message = fj_error_message(error);
        PyObject *text = PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message) - 1, "replace");
        fj_error_free(error);
        if (text)
            PyErr_SetObject(compile_error, text);
        Py_XDECREF(text);
        return NULL;
    }
    Image *image = (Image *)PyType_GenericAlloc(image_class, 0);
    if (image)
        image->module = module;
    else
        fj_module_free(module);
    return (PyObject *)image;
}

/* compile(source, *options), all as bytes. */
static PyObject *compile(PyObject *Py_UNUSED(self), PyObject *const *arguments, Py_ssize_t count)
{
    if (!engine)
        engine = fj_engine_new(NULL);
    char **words = engine ? PyMem_Calloc((size_t)count + 2, sizeof *words) : NULL;
    if (!words)
        return PyErr_NoMemory();
    Py_ssize_t read = 0;
    while (read < count && PyBytes_AsStringAndSize(arguments[read], &words[read], NULL) == 0)
        read++;
    PyObject *image = read == count ? load(words[0], (const char *const *)words + 1) : NULL;
    PyMem_Free(words);
    return image;
}

static PyMethodDef functions[] = {
    {"compile", (PyCFunction)(fj_function)compile, METH_FASTCALL, NULL}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "foldjit._native", .m_size = -1,
                                 .m_methods = functions};

static bool add_class(PyObject *module, PyTypeObject **class, PyObject *made)
{
    *class = (PyTypeObject *)made;
    return made && PyModule_AddType(module, *class) == 0;
}

static PyObject *new_address_class(void)
{
    return PyObject_CallFunction((PyObject *)&PyType_Type, "s(O){s:s,s:s,s:()}", "Address",
                                 &PyLong_Type, "__module__", "foldjit", "__doc__",
                                 "A raw address, which any pointer takes unchecked.", "__slots__");
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    PyObject *module = PyModule_Create(&definition);
    if (!module)
        return NULL;
    compile_error = PyErr_NewExceptionWithDoc(
        "foldjit.CompileError", "The compiler's message, with the place and the line.", NULL, NULL);
    if (PyModule_AddObjectRef(module, "CompileError", compile_error) < 0 ||
        PyModule_AddStringConstant(module, "version", fj_version()) < 0 ||
        !add_class(module, &address_class, new_address_class()) ||
        !add_class(module, &image_class, PyType_FromSpec(&image_spec)) ||
        !add_class(module, &ctype_class, PyType_FromSpec(&ctype_spec)) ||
        !add_class(module, &function_class, PyType_FromSpec(&function_spec)))
        Py_CLEAR(module);
    return module;
}
