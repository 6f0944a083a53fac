/* Shows how far a long job has come, on standard error: in one line that is redrawn on a terminal,
 * and otherwise now and then. A job that ends quickly shows nothing. */
#pragma once

#include <stdbool.h>

/* All zeros is a new one. */
typedef struct {
    double began, next;
    bool on_screen;
} Meter;

/* Cheap enough to call for every input. With no meter, it does nothing. */
void meter_show(Meter *meter, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The seconds to wait after a plain line. They grow with the job's age, to keep its log short. */
double meter_silence(double elapsed, double shortest);

/* Takes the line off the terminal, before other output or at the end. */
void meter_clear(Meter *meter);
