#define PY_SSIZE_T_CLEAN
#include "python/adapter/tracer.h"

#include <lpcfuzz.h>

#include "python/adapter/frames.h"
#include "python/adapter/operands.h"
#include "python/adapter/steps.h"

#if !HAS_MONITORING
#define PyUnstable_Eval_RequestCodeExtraIndex _PyEval_RequestCodeExtraIndex
#define PyUnstable_Code_GetExtra _PyCode_GetExtra
#define PyUnstable_Code_SetExtra _PyCode_SetExtra
#endif

enum { CLEANUP_STEPS = 1000 };

/* CPython's callbacks take no argument of ours. */
static struct {
    PyObject *plan, *overrun;
    Py_ssize_t extra_index;
    int calls;
    int spare_steps; /* for a run that was cut to release its locks; -1 until it is */
    int loop_height; /* once a run is left to the timeout: the least height since; else INT_MAX */
} tracer;

static Unit *make_unit(PyObject *code) {
    unsigned long long id = 0;
    const char *sites = "";
    Py_ssize_t size = 0;
    PyObject *plan = events_call_unseen(tracer.plan, code);
    bool planned = plan && (plan == Py_None || PyArg_ParseTuple(plan, "Ky#", &id, &sites, &size));
    Unit *unit = planned ? malloc(sizeof *unit + size) : NULL;
    if (unit) {
        *unit = (Unit){id, .site_count = size / sizeof(Site)};
        memcpy(unit->sites, sites, size);
    }
    Py_XDECREF(plan);
    if (unit && PyUnstable_Code_SetExtra(code, tracer.extra_index, unit) == 0) return unit;
    free(unit);
    return NULL;
}

Unit *unit_of(PyObject *code) {
    void *unit = NULL;
    PyUnstable_Code_GetExtra(code, tracer.extra_index, &unit);
    return unit;
}

/* The guest is not to blame if planning fails. */
Unit *enter_unit(PyObject *code) {
    Unit *unit = unit_of(code);
    if (!unit && !(unit = make_unit(code))) PyErr_Clear();
    return unit;
}

Site site_at(const Unit *unit, size_t offset) {
    size_t index = offset / CODE_UNIT_SIZE;
    return unit && index < unit->site_count ? unit->sites[index] : (Site){SITE_NONE, 0, 0};
}

static bool may_overrun(void) {
    PyObject *result = events_call_unseen(tracer.overrun, NULL);
    if (!result && tracer.spare_steps < 0) tracer.spare_steps = CLEANUP_STEPS;
    Py_XDECREF(result);
    return result;
}

/* The adapter's only LPC_STEP, so that all steps have one site. */
static bool report_step(uint64_t unit, size_t offset, unsigned opcode, int height) {
    return LPC_STEP(unit, offset, opcode, height);
}

/* A run that may go past its step budget
 * is left to the timeout. From then on, steps in functions that its loop calls are not reported, so
 * that the last step, which names the finding, is in the loop itself. */
bool step(uint64_t unit, size_t offset, Site site, int height) {
    if (!tracer.calls || height > tracer.loop_height) return true;
    if (tracer.spare_steps > 0) {
        tracer.spare_steps--;
    } else if (report_step(unit, offset, site.opcode, height)) {
        if (tracer.loop_height == INT_MAX && !may_overrun()) return false;
        tracer.loop_height = height;
    }
    if (site.kind == SITE_REPEAT || site.kind == SITE_POWER || site.kind == SITE_SIZE)
        return !operands_are_vast(site.kind, site.slot) || may_overrun();
    if (site.kind != SITE_STEP && lpc_wants_comparisons()) operands_report(site.kind, site.slot);
    return true;
}

bool tracer_start(PyObject *plan, PyObject *overrun) {
    tracer.plan = Py_NewRef(plan);
    tracer.overrun = Py_NewRef(overrun);
    tracer.extra_index = PyUnstable_Eval_RequestCodeExtraIndex(free);
    /* CPython has no edge counters. A step during start-up shows the engine that a guest will guide
     * the search in their place. */
    report_step(0, 0, 0, 0);
    return operands_prepare() && events_prepare();
}

void tracer_begin_run(void) {
    tracer.loop_height = INT_MAX;
    tracer.spare_steps = -1;
}

PyObject *tracer_call(PyObject *function, PyObject *arguments, PyObject *keywords) {
    if (!tracer.calls++) events_begin_call();
    PyObject *result = PyObject_Call(function, arguments, keywords);
    if (!--tracer.calls) events_end_call();
    return result;
}
