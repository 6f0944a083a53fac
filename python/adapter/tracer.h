/* Turns CPython's instruction events into LPC_STEP: the code object is the unit, the offset is the
 * pc, and the depth of calls is the height. */
#pragma once

#include <Python.h>
#include <stdbool.h>

/* `plan(code)` is asked once for each code object. It gives None for one that is not traced, and
 * else the unit's id and a Site for each code unit, as bytes.
 *
 * `overrun()` is called when a run has spent its budget. It may raise an exception to end the run.
 * If it does not, the run is left to the timeout.
 *
 * False, with an exception, on failure. */
bool tracer_start(PyObject *plan, PyObject *overrun);

void tracer_begin_run(void);

/* Only what happens within such a call is traced. */
PyObject *tracer_call(PyObject *function, PyObject *arguments, PyObject *keywords);
