#define Py_BUILD_CORE_MODULE
#include "python/adapter/frames.h"

#if PY_VERSION_HEX >= 0x030e0000
#include <internal/pycore_interpframe.h>
#define OBJECT_IN(slot) (PyStackRef_IsNull(slot) ? NULL : PyStackRef_AsPyObjectBorrow(slot))
#else
#include <internal/pycore_frame.h>
#define OBJECT_IN(slot) (slot)
#endif

PyObject *frame_operand(unsigned slot) {
#if PY_VERSION_HEX >= 0x030d0000
    _PyInterpreterFrame *frame = PyThreadState_Get()->current_frame;
    return OBJECT_IN(frame->localsplus[_PyFrame_GetCode(frame)->co_nlocalsplus + slot]);
#else
    _PyInterpreterFrame *frame = PyThreadState_Get()->cframe->current_frame;
    return OBJECT_IN(frame->localsplus[frame->f_code->co_nlocalsplus + slot]);
#endif
}

int frame_depth(void) {
    const PyThreadState *thread = PyThreadState_Get();
#if HAS_MONITORING
    return thread->py_recursion_limit - thread->py_recursion_remaining;
#else
    return thread->recursion_limit - thread->recursion_remaining;
#endif
}

#if !HAS_MONITORING
PyCodeObject *frame_code(PyFrameObject *frame) {
    return frame->f_frame->f_code;
}

int frame_offset(PyFrameObject *frame) {
    return _PyInterpreterFrame_LASTI(frame->f_frame) * (int)sizeof(_Py_CODEUNIT);
}

void frame_watch(PyFrameObject *frame, bool watched) {
    frame->f_trace_lines = false;
    frame->f_trace_opcodes = (char)watched;
}

PyObject *frame_starting_code(_PyInterpreterFrame *frame) {
    return (PyObject *)frame->f_code;
}

PyObject *frame_namespace(_PyInterpreterFrame *frame) {
    bool is_function = frame->f_code->co_flags & CO_OPTIMIZED;
    return !is_function && frame->f_locals && PyDict_Check(frame->f_locals) ? frame->f_locals
                                                                            : NULL;
}

/* A new frame is the last on the thread's stack of frames, and its end is forgotten with it. */
bool frame_replace_code(_PyInterpreterFrame *frame, PyObject *copy) {
    PyThreadState *thread = PyThreadState_Get();
    PyObject **end =
        frame->localsplus + frame->f_code->co_nlocalsplus + frame->f_code->co_stacksize;
    if (end != thread->datastack_top || end + 1 >= thread->datastack_limit) return false;
    thread->datastack_top++;
    Py_SETREF(frame->f_code, (PyCodeObject *)Py_NewRef(copy));
    frame->prev_instr = _PyCode_CODE(frame->f_code) - 1;
    return true;
}
#endif
