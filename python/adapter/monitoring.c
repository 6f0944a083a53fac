/* The events of Python 3.12 and later, from sys.monitoring. */
#define PY_SSIZE_T_CLEAN
#include "python/adapter/frames.h"
#include "python/adapter/operands.h"
#include "python/adapter/steps.h"

#if HAS_MONITORING

enum { TOOL = 4 }; /* the one that has no conventional owner */

static PyObject *monitoring, *disable;
static long instruction_event;
static int base_depth;

static bool succeeded(PyObject *result) {
    Py_XDECREF(result);
    return result;
}

static PyObject *on_start(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    (void)self, (void)count;
    const Unit *unit = enter_unit(arguments[0]);
    if (unit && unit->site_count &&
        !succeeded(PyObject_CallMethod(monitoring, "set_local_events", "iOl", TOOL, arguments[0],
                                       instruction_event)))
        return NULL;
    return Py_NewRef(unit ? disable : Py_None);
}

static PyObject *on_instruction(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    (void)self, (void)count;
    const Unit *unit = unit_of(arguments[0]);
    size_t offset = PyLong_AsSize_t(arguments[1]);
    Site site = site_at(unit, offset);
    if (site.kind == SITE_NONE) return Py_NewRef(disable);
    return step(unit->id, offset, site, frame_depth() - base_depth) ? Py_NewRef(Py_None) : NULL;
}

/* Gives the event's bit, or 0. */
static long listen_to(PyMethodDef *callback) {
    PyObject *events = PyObject_GetAttrString(monitoring, "events");
    PyObject *event = events ? PyObject_GetAttrString(events, callback->ml_name) : NULL;
    bool heard =
        event && succeeded(PyObject_CallMethod(monitoring, "register_callback", "iON", TOOL, event,
                                               PyCFunction_New(callback, NULL)));
    long bit = heard ? PyLong_AsLong(event) : 0;
    Py_XDECREF(event);
    Py_XDECREF(events);
    return bit;
}

bool events_prepare(void) {
    static PyMethodDef start = {"PY_START", _PyCFunction_CAST(on_start), METH_FASTCALL, NULL},
                       instruction = {"INSTRUCTION", _PyCFunction_CAST(on_instruction),
                                      METH_FASTCALL, NULL};
    long start_event;
    return (monitoring = PySys_GetObject("monitoring")) &&
           (disable = PyObject_GetAttrString(monitoring, "DISABLE")) &&
           succeeded(PyObject_CallMethod(monitoring, "use_tool_id", "is", TOOL, "lpcfuzz")) &&
           (instruction_event = listen_to(&instruction)) && (start_event = listen_to(&start)) &&
           succeeded(PyObject_CallMethod(monitoring, "set_events", "il", TOOL, start_event));
}

void events_begin_call(void) {
    base_depth = frame_depth();
}

void events_end_call(void) {}

/* CPython sends no events from within a callback. */
PyObject *events_call_unseen(PyObject *function, PyObject *argument) {
    return PyObject_CallFunctionObjArgs(function, argument, NULL);
}

#endif
