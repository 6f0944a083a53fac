/* Python 3.11's events. It has no sys.monitoring, and a trace function slows every instruction.
 *
 * So a hook sees each frame start, and chooses how it runs. Code that is not under test runs as it
 * is. A function that has been called often runs a copy of its code with a probe at each step,
 * which probes.py makes. Only the rest runs under the trace function. Both ways give the same
 * steps. */
#include "python/adapter/frames.h"
#include "python/adapter/operands.h"
#include "python/adapter/steps.h"

#if !HAS_MONITORING

enum {
    CALLS_BEFORE_COPY = 32, /* a copy takes a millisecond, which a replay would not earn back */
    DEEPEST_HOOK = 2000,    /* a call through the hook takes room on the C stack */
};

typedef struct {
    PyObject ob_base;
    uint64_t unit;
    size_t offset;
    Site site;
} Probe;

/* CPython's callbacks take no argument of ours. */
static struct {
    PyThreadState *thread; /* the only one that is traced */
    PyObject *insert;
    bool is_tracing;
    int height;     /* of the frames that the hook has seen */
    int hook_depth; /* the frame_depth() from which the hook is off; 0 while it is on */
} events;

static PyObject *on_frame(PyThreadState *thread, struct _PyInterpreterFrame *frame, int throws);

/* Returns what it was before. */
static bool set_tracing(bool on) {
    bool before = events.is_tracing;
    if (on != before) (on ? PyThreadState_LeaveTracing : PyThreadState_EnterTracing)(events.thread);
    events.is_tracing = on;
    return before;
}

static void set_hook(bool on) {
    _PyInterpreterState_SetEvalFrameFunc(events.thread->interp,
                                         on ? on_frame : _PyEval_EvalFrameDefault);
}

PyObject *events_call_unseen(PyObject *function, PyObject *argument) {
    set_hook(false);
    bool was_tracing = set_tracing(false);
    PyObject *result = PyObject_CallFunctionObjArgs(function, argument, NULL);
    set_tracing(was_tracing);
    set_hook(!events.hook_depth);
    return result;
}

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
    if (site.kind == SITE_NONE) return 0;
    int unseen = events.hook_depth ? frame_depth() - events.hook_depth - 1 : 0;
    return step(unit->id, offset, site, events.height + unseen) ? 0 : -1;
}

static int on_probe(PyObject *object) {
    const Probe *probe = (Probe *)object;
    return step(probe->unit, probe->offset, probe->site, events.height) ? 0 : -1;
}

static PyTypeObject probe_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "lpcfuzz._engine.Probe",
    .tp_basicsize = sizeof(Probe),
    .tp_as_number = &(PyNumberMethods){.nb_bool = on_probe},
};

static PyObject *probes_by_offset(const Unit *unit) {
    PyObject *probes = PyDict_New();
    for (size_t i = 0; probes && i < unit->site_count; i++) {
        if (unit->sites[i].kind == SITE_NONE) continue;
        Probe *probe = PyObject_New(Probe, &probe_type);
        PyObject *offset = PyLong_FromSize_t(i * CODE_UNIT_SIZE);
        if (probe) *probe = (Probe){probe->ob_base, unit->id, i * CODE_UNIT_SIZE, unit->sites[i]};
        if (!probe || !offset || PyDict_SetItem(probes, offset, (PyObject *)probe) < 0)
            Py_CLEAR(probes);
        Py_XDECREF(probe);
        Py_XDECREF(offset);
    }
    return probes;
}

/* If it fails, as it does near the recursion limit, it is tried again some calls later. */
static void make_copy(Unit *unit, PyObject *code) {
    PyObject *pair = Py_BuildValue("ON", code, probes_by_offset(unit));
    unit->calls = 0;
    unit->copy = pair ? events_call_unseen(events.insert, pair) : NULL;
    Py_XDECREF(pair);
    PyErr_Clear();
}

/* Returns whether the frame needs the trace function. */
static bool prepare_frame(struct _PyInterpreterFrame *frame, int throws) {
    PyObject *code = frame_starting_code(frame);
    Unit *unit = unit_of(code);
    if (!unit || !unit->site_count) return !unit;
    if (!unit->copy && !throws && ++unit->calls > CALLS_BEFORE_COPY) make_copy(unit, code);
    return !unit->copy || unit->copy == Py_None || !frame_replace_code(frame, unit->copy);
}

static PyObject *run_without_hook(PyThreadState *thread, struct _PyInterpreterFrame *frame,
                                  int throws) {
    events.hook_depth = frame_depth();
    set_hook(false);
    PyObject *result = _PyEval_EvalFrameDefault(thread, frame, throws);
    set_hook(true);
    events.hook_depth = 0;
    return result;
}

/* CPython runs a class's __getitem__ without asking the hook, unless the function's version is too
 * large for its cache. */
static void keep_visible(PyObject *namespace) {
    static uint32_t version = UINT32_MAX / 2;
    PyObject *function = namespace ? PyDict_GetItemString(namespace, "__getitem__") : NULL;
    if (function && PyFunction_Check(function))
        ((PyFunctionObject *)function)->func_version = ++version;
}

static bool keep_subclasses_visible(PyObject *class) {
    keep_visible(((PyTypeObject *)class)->tp_dict);
    PyObject *subclasses =
        PyObject_CallMethod((PyObject *)&PyType_Type, "__subclasses__", "(O)", class);
    bool is_done = subclasses;
    for (Py_ssize_t i = 0; is_done && i < PyList_GET_SIZE(subclasses); i++)
        is_done = keep_subclasses_visible(PyList_GET_ITEM(subclasses, i));
    Py_XDECREF(subclasses);
    return is_done;
}

static PyObject *on_frame(PyThreadState *thread, struct _PyInterpreterFrame *frame, int throws) {
    if (thread != events.thread) return _PyEval_EvalFrameDefault(thread, frame, throws);
    PyObject *namespace = frame_namespace(frame);
    bool is_deep = ++events.height > DEEPEST_HOOK;
    bool was_tracing = set_tracing(is_deep || prepare_frame(frame, throws));
    PyObject *result =
        (is_deep ? run_without_hook : _PyEval_EvalFrameDefault)(thread, frame, throws);
    set_tracing(was_tracing);
    events.height--;
    if (result) keep_visible(namespace);
    return result;
}

bool events_prepare(void) {
    events.thread = PyThreadState_Get();
    PyEval_SetTrace(on_event, NULL);
    PyThreadState_EnterTracing(events.thread);
    PyObject *module = PyImport_ImportModule("lpcfuzz.probes");
    events.insert = module ? PyObject_GetAttrString(module, "insert") : NULL;
    Py_XDECREF(module);
    return events.insert && PyType_Ready(&probe_type) == 0 &&
           keep_subclasses_visible((PyObject *)&PyBaseObject_Type);
}

void events_begin_call(void) {
    set_hook(true);
}

void events_end_call(void) {
    set_hook(false);
}

#endif
