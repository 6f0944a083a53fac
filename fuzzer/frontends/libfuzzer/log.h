/* The lines of libFuzzer's log that scripts read. */
#pragma once

#include "fuzzer/base/listing.h"
#include "fuzzer/frontends/libfuzzer/flags.h"
#include "instrument/map.h"

typedef struct {
    uint64_t executions;
    double seconds, slowest;
    Coverage coverage;
    size_t entries, entry_bytes, added;
    uint64_t memory, peak_memory;
} Figures;

/* Standard error as it was before -close_fd_mask. */
FILE *log_stream(void);

void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Whether standard output or error is a pipe that nobody reads any more. */
bool log_has_lost_reader(void);

/* Returns libFuzzer's exit status for misuse. */
int log_error(const Error *error);

/* Carries out -close_fd_mask, sparing the log and the sanitizers' reports. */
void log_discard_target_output(const Flags *flags);

void log_start(const Settings *settings, const CoverageMap *map);
void log_seeds(const Listing *seeds, uint64_t memory);
void log_event(const char *event, const Figures *figures);
void log_final_stats(const Figures *figures);

uint64_t figures_speed(const Figures *figures);
