/* What the tracer shares with its source of events: monitoring.c, or on Python 3.11 probes.c. */
#pragma once

#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

enum { CODE_UNIT_SIZE = 2 };

/* sites.py packs these. */
typedef struct {
    uint8_t kind, opcode;
    uint16_t slot; /* of its first operand, on the frame's stack */
} Site;

/* Each code object that has run holds one. */
typedef struct {
    uint64_t id;
    PyObject *copy;    /* on 3.11: its code with probes, or None if there can be none */
    unsigned calls;    /* until then */
    size_t site_count; /* 0 if it is not traced */
    Site sites[];
} Unit;

/* tracer.c */
Unit *unit_of(PyObject *code); /* NULL until it is entered */
/* From within its frame. NULL if planning fails, as it does at the recursion limit. */
Unit *enter_unit(PyObject *code);
Site site_at(const Unit *unit, size_t offset);
/* False, with an exception set, if the run must end. */
bool step(uint64_t unit, size_t offset, Site site, int height);

/* The source of events. */
bool events_prepare(void); /* false, with an exception, on failure */
void events_begin_call(void);
void events_end_call(void);
PyObject *events_call_unseen(PyObject *function, PyObject *argument); /* which may be NULL */
