#define PY_SSIZE_T_CLEAN
#include "python/adapter/tracer.h"

#include <lpcfuzz.h>

#include "python/adapter/frames.h"
#include "python/adapter/operands.h"

#if !HAS_MONITORING
#define PyUnstable_Eval_RequestCodeExtraIndex _PyEval_RequestCodeExtraIndex
#define PyUnstable_Code_GetExtra _PyCode_GetExtra
#define PyUnstable_Code_SetExtra _PyCode_SetExtra
#endif

enum { CODE_UNIT_SIZE = 2, CLEANUP_STEPS = 1000 };

/* sites.py packs these. */
typedef struct {
    uint8_t kind, opcode;
    uint16_t slot; /* of its first operand, on the frame's stack */
} Site;

/* Each code object that has run holds one. */
typedef struct {
    uint64_t id;
    size_t site_count; /* 0 if it is not traced */
    Site sites[];
} Unit;

/* CPython's callbacks take no argument of ours. */
static struct {
    PyObject *plan, *overrun;
    Py_ssize_t extra_index;
    int calls, base_depth;
    int spare_steps; /* for a run that was cut to release its locks; -1 until it is */
    int loop_height; /* once a run is left to the timeout: the least height since; else INT_MAX */
} tracer;

static Unit *make_unit(PyObject *code) {
    unsigned long long id = 0;
    const char *sites = "";
    Py_ssize_t size = 0;
    PyObject *plan = PyObject_CallOneArg(tracer.plan, code);
    bool planned = plan && (plan == Py_None || PyArg_ParseTuple(plan, "Ky#", &id, &sites, &size));
    Unit *unit = planned ? malloc(sizeof *unit + size) : NULL;
    if (unit) {
        *unit = (Unit){id, size / sizeof(Site)};
        memcpy(unit->sites, sites, size);
    }
    Py_XDECREF(plan);
    if (unit && PyUnstable_Code_SetExtra(code, tracer.extra_index, unit) == 0) return unit;
    free(unit);
    return NULL;
}

static const Unit *unit_of(PyObject *code) {
    void *unit = NULL;
    PyUnstable_Code_GetExtra(code, tracer.extra_index, &unit);
    return unit;
}

/* NULL if planning fails, as it does at the recursion limit. The guest is not to blame for that. */
static const Unit *enter_unit(PyObject *code) {
    const Unit *unit = unit_of(code);
    if (!unit && !(unit = make_unit(code))) PyErr_Clear();
    return unit;
}

static Site site_at(const Unit *unit, size_t offset) {
    size_t index = offset / CODE_UNIT_SIZE;
    return unit && index < unit->site_count ? unit->sites[index] : (Site){SITE_NONE, 0, 0};
}

static bool may_overrun(void) {
    PyObject *result = PyObject_CallNoArgs(tracer.overrun);
    if (!result && tracer.spare_steps < 0) tracer.spare_steps = CLEANUP_STEPS;
    Py_XDECREF(result);
    return result;
}

/* The adapter's only LPC_STEP, so that all steps have one site. */
static bool report_step(uint64_t unit, size_t offset, unsigned opcode, int height) {
    return LPC_STEP(unit, offset, opcode, height);
}

/* Returns false, with an exception set, if the run must end. A run that may go past its step budget
 * is left to the timeout. From then on, steps in functions that its loop calls are not reported, so
 * that the last step, which names the finding, is in the loop itself. */
static bool step(const Unit *unit, size_t offset, Site site) {
    int height = frame_depth() - tracer.base_depth;
    if (!tracer.calls || height > tracer.loop_height) return true;
    if (tracer.spare_steps > 0) {
        tracer.spare_steps--;
    } else if (report_step(unit->id, offset, site.opcode, height)) {
        if (tracer.loop_height == INT_MAX && !may_overrun()) return false;
        tracer.loop_height = height;
    }
    if (site.kind == SITE_REPEAT || site.kind == SITE_POWER || site.kind == SITE_SIZE)
        return !operands_are_vast(site.kind, site.slot) || may_overrun();
    if (site.kind != SITE_STEP && lpc_wants_comparisons()) operands_report(site.kind, site.slot);
    return true;
}

#if HAS_MONITORING

enum { TOOL = 4 }; /* the one that has no conventional owner */

static PyObject *monitoring, *disable;
static long instruction_event;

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
    return step(unit, offset, site) ? Py_NewRef(Py_None) : NULL;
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

static bool start_listening(void) {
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

static void set_tracing(bool on) {
    (void)on;
}

#else

static int on_event(PyObject *self, PyFrameObject *frame, int event, PyObject *argument) {
    (void)self, (void)argument;
    PyObject *code = (PyObject *)frame_code(frame);
    if (event == PyTrace_CALL) {
        const Unit *unit = enter_unit(code);
        frame_watch(frame, unit && unit->site_count);
    }
    if (event != PyTrace_OPCODE) return 0;
    const Unit *unit = unit_of(code);
    size_t offset = frame_offset(frame);
    Site site = site_at(unit, offset);
    return site.kind == SITE_NONE || step(unit, offset, site) ? 0 : -1;
}

/* Tracing slows all Python code down, our own too. */
static void set_tracing(bool on) {
    (on ? PyThreadState_LeaveTracing : PyThreadState_EnterTracing)(PyThreadState_Get());
}

static bool start_listening(void) {
    PyEval_SetTrace(on_event, NULL);
    set_tracing(false);
    return true;
}

#endif

bool tracer_start(PyObject *plan, PyObject *overrun) {
    tracer.plan = Py_NewRef(plan);
    tracer.overrun = Py_NewRef(overrun);
    tracer.extra_index = PyUnstable_Eval_RequestCodeExtraIndex(free);
    /* CPython has no edge counters. A step during start-up shows the engine that a guest will guide
     * the search in their place. */
    report_step(0, 0, 0, 0);
    return operands_prepare() && start_listening();
}

void tracer_begin_run(void) {
    tracer.loop_height = INT_MAX;
    tracer.spare_steps = -1;
}

PyObject *tracer_call(PyObject *function, PyObject *arguments, PyObject *keywords) {
    if (!tracer.calls++) {
        tracer.base_depth = frame_depth();
        set_tracing(true);
    }
    PyObject *result = PyObject_Call(function, arguments, keywords);
    if (!--tracer.calls) set_tracing(false);
    return result;
}
