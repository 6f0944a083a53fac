/* Watches the target's heap through a sanitizer's allocator, for leaks and for huge requests.
 *
 * A leak check takes milliseconds. So it is made only after a run that allocated more than it
 * freed, and only within a share of the time. If a check comes late, triage finds the input that
 * leaked. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "fuzzer/engine/execute/recorder.h"

typedef struct {
    double started, spent; /* seconds */
    bool suspect;          /* some run since the last check kept memory */
    bool insist;           /* the next run is worth a check even on a tight budget */
    bool late;             /* the run that kept memory was not the latest */
    bool was_urgent;       /* the latest run was checked whatever that cost */
    bool always, never;
    unsigned sure_checks;  /* still to be made whatever they cost */
    unsigned clean_checks; /* checks in a row that found nothing */
} HeapWatch;

/* No input is to blame for what any thread allocates from now until heap_watch_start. */
void heap_watch_excuse_startup(void);

/* The same for a set-up that comes later, from a call with true until one with false. */
void heap_watch_excuse(bool is_setting_up);

void heap_watch_start(HeapWatch *watch, const Recorder *watched, size_t largest_allocation);

/* Whether there is time for a check now. */
bool heap_watch_may_check(HeapWatch *watch);

/* Call after each run. Ends the process if it finds a leak. If an urgent run kept memory, it is
 * checked whatever that costs. */
void heap_watch_check(HeapWatch *watch, bool is_urgent);
