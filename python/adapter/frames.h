/* All that the adapter needs of CPython's internals, which no public interface shows. */
#pragma once

#include <Python.h>
#include <stdbool.h>

#define HAS_MONITORING (PY_VERSION_HEX >= 0x030c0000)

/* A value on the running frame's stack, counted from the bottom. Borrowed, and perhaps NULL. The
 * slot must be in use. */
PyObject *frame_operand(unsigned slot);

/* Python calls in progress in this thread. */
int frame_depth(void);

#if !HAS_MONITORING
/* Borrowed. */
PyCodeObject *frame_code(PyFrameObject *frame);
int frame_offset(PyFrameObject *frame);

/* Asks for an event at each instruction, or at none. Never at each line. */
void frame_watch(PyFrameObject *frame, bool watched);

/* These are for a frame that is about to run. What they give is borrowed. */
PyObject *frame_starting_code(struct _PyInterpreterFrame *frame);
PyObject *frame_namespace(struct _PyInterpreterFrame *frame); /* a class's or module's, or NULL */

/* The copy needs one more slot of stack. False if there is no room for that. */
bool frame_replace_code(struct _PyInterpreterFrame *frame, PyObject *copy);
#endif
