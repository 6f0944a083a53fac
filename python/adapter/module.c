/* lpcfuzz._engine: the engine and the tracer, as Python sees them. _engine.pyi describes it. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <lpcfuzz.h>
#include <lpcfuzz/harness.h>

#include "fuzzer/base/error.h"
#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/frontends/cli/takeover.h"
#include "python/adapter/extensions.h"
#include "python/adapter/operands.h"
#include "python/adapter/tracer.h"

/* The engine's calls take no argument of ours. */
static int argc;
static char **argv;
static PyObject *harness;

#define FUNCTION(name)                                                                             \
    static PyObject *engine_##name(PyObject *Py_UNUSED(self), PyObject *arguments)

static bool copy_words(PyObject *words) {
    argc = (int)PyList_GET_SIZE(words);
    argv = calloc(argc + 1, sizeof *argv);
    for (int i = 0; argv && i < argc; i++) {
        const char *word = PyBytes_AsString(PyList_GET_ITEM(words, i));
        if (!word) return false;
        argv[i] = strdup(word);
    }
    return argv || PyErr_NoMemory();
}

FUNCTION(take_over) {
    PyObject *words;
    if (!PyArg_ParseTuple(arguments, "O!", &PyList_Type, &words) || !copy_words(words)) return NULL;
    PyOS_BeforeFork();
    take_over(argc, argv);
    PyOS_AfterFork_Child();
    return Py_BuildValue("NN", PyUnicode_DecodeFSDefault(getenv("LPCFUZZ_SCRATCH")),
                         PyBool_FromLong(getenv("LPCFUZZ_REPLAY") != NULL));
}

/* The harness catches the guest's exceptions, so one that arrives here is a bug in lpcfuzz. */
static int run_input(const uint8_t *data, size_t size) {
    extensions_adopt();
    tracer_begin_run();
    PyObject *input = PyBytes_FromStringAndSize((const char *)data, (Py_ssize_t)size);
    PyObject *accepted = input ? PyObject_CallOneArg(harness, input) : NULL;
    if (!accepted) {
        PyErr_Print();
        exit(STATUS_MISUSE);
    }
    int verdict = accepted == Py_True ? 0 : -1;
    Py_DECREF(accepted);
    Py_DECREF(input);
    return verdict;
}

FUNCTION(serve) {
    PyObject *plan, *overrun;
    if (!PyArg_ParseTuple(arguments, "OOO", &harness, &plan, &overrun) ||
        !tracer_start(plan, overrun))
        return NULL;
    exit(LLVMFuzzerRunDriver(&argc, &argv, run_input));
}

FUNCTION(call) {
    PyObject *function, *positional, *keywords;
    if (!PyArg_ParseTuple(arguments, "OO!O!", &function, &PyTuple_Type, &positional, &PyDict_Type,
                          &keywords))
        return NULL;
    return tracer_call(function, positional, keywords);
}

FUNCTION(unit_id) {
    const char *name;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#", &name, &size)) return NULL;
    return PyLong_FromUnsignedLongLong(lpc_unit_id(name, size));
}

FUNCTION(describe) {
    unsigned long long unit, pc;
    const char *file;
    unsigned line;
    int is_branch;
    if (!PyArg_ParseTuple(arguments, "KKyIp", &unit, &pc, &file, &line, &is_branch)) return NULL;
    lpc_describe(unit, pc, file, line, is_branch);
    Py_RETURN_NONE;
}

FUNCTION(finding) {
    unsigned long long key;
    const char *text;
    if (!PyArg_ParseTuple(arguments, "Ky", &key, &text)) return NULL;
    LPC_FINDING_AT(key, text);
    Py_RETURN_NONE;
}

FUNCTION(warn) {
    const char *text;
    if (!PyArg_ParseTuple(arguments, "y", &text)) return NULL;
    lpc_warn(text);
    Py_RETURN_NONE;
}

FUNCTION(reproducer) {
    const char *text;
    if (!PyArg_ParseTuple(arguments, "y", &text)) return NULL;
    lpc_reproducer(".py", text);
    Py_RETURN_NONE;
}

FUNCTION(simplification) {
    Py_ssize_t at, old_size, size;
    const char *bytes;
    if (!PyArg_ParseTuple(arguments, "nny#", &at, &old_size, &bytes, &size)) return NULL;
    lpc_simplification(at, old_size, bytes, size);
    Py_RETURN_NONE;
}

static PyObject *pass_bytes(PyObject *arguments, void (*take)(const void *bytes, size_t size)) {
    const char *bytes;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#", &bytes, &size)) return NULL;
    take(bytes, size);
    Py_RETURN_NONE;
}

FUNCTION(seed) {
    return pass_bytes(arguments, lpc_seed);
}

FUNCTION(token) {
    return pass_bytes(arguments, lpc_token);
}

FUNCTION(complete) {
    return pass_bytes(arguments, lpc_complete);
}

PyMODINIT_FUNC PyInit__engine(void);

PyMODINIT_FUNC PyInit__engine(void) {
#define ROW(name)                                                                                  \
    { #name, engine_##name, METH_VARARGS, NULL }
    static PyMethodDef functions[] = {
        ROW(take_over),       ROW(serve),    ROW(call),       ROW(unit_id),
        ROW(describe),        ROW(finding),  ROW(warn),       ROW(seed),
        ROW(token),           ROW(complete), ROW(reproducer), ROW(simplification),
        {NULL, NULL, 0, NULL}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "lpcfuzz._engine", .m_size = -1,
                                     .m_methods = functions};
    extensions_offer_callbacks();
    PyObject *module = PyModule_Create(&definition);
#define ADD_KIND(name)                                                                             \
    if (module && PyModule_AddIntConstant(module, #name, SITE_##name) < 0) Py_CLEAR(module);
    SITE_KINDS(ADD_KIND)
    return module;
}
