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
#endif
