/* libFuzzer's command line. Each flag is defined once: its field, its default and its help. */
#pragma once

#include <stdio.h>

#include "fuzzer/base/error.h"
#include "fuzzer/engine/policy/settings.h"

/* clang-format off */
#define NUMBER_FLAGS(X) \
    X(runs, -1, "stop after this many executions; with files, run each this often") \
    X(seed, 0, "seed the random generator; 0: at random") \
    X(max_len, 0, "the longest input; 0: the longest seed, from 4096 bytes to 1 MiB") \
    X(max_total_time, 0, "stop after this many seconds; 0: never") \
    X(timeout, 1200, "seconds for one input; 0: any") \
    X(start_timeout, 0, "not libFuzzer's: seconds for the start-up; 0: as timeout, at least 30") \
    X(rss_limit_mb, 2048, "the target's memory; 0: any") \
    X(malloc_limit_mb, 0, "one allocation, under a sanitizer; 0: as rss_limit_mb") \
    X(merge, 0, "1: add to the first folder what the others have that it lacks") \
    X(set_cover_merge, 0, "1: the same as -merge=1") \
    X(minimize_crash, 0, "1: shorten the failing file, keeping the same bug") \
    X(cleanse_crash, 0, "1: blank what the failing file does not need, into exact_artifact_path") \
    X(fork, 0, "fuzz with this many workers, which can go on after a failure") \
    X(ignore_crashes, 0, "1: with -fork, go on after a crash or a leak") \
    X(ignore_timeouts, 1, "1: with -fork, go on after a timeout") \
    X(ignore_ooms, 1, "1: with -fork, go on after running out of memory") \
    X(jobs, 0, "run this many campaigns, each logging to fuzz-N.log") \
    X(workers, 0, "how many jobs run at once; 0: half of the cores") \
    X(reload, 1, "seconds between looks for others' files in the first folder; 0: never") \
    X(detect_leaks, 1, "1: under LeakSanitizer, look for leaks while fuzzing") \
    X(only_ascii, 0, "1: make inputs of printable ASCII and white space only") \
    X(close_fd_mask, 0, "discard the target's output: 1 stdout, 2 stderr, 3 both") \
    X(print_final_stats, 0, "1: print stat:: lines at the end") \
    X(error_exitcode, 77, "the exit status for a crash that no sanitizer reported, or a leak") \
    X(timeout_exitcode, 70, "the exit status for a timeout") \
    X(ignore_remaining_args, 0, "1: leave the arguments after this one to the target") \
    X(verbosity, 1, "0: print no progress") \
    X(help, 0, "1: print this")

#define TEXT_FLAGS(X) \
    X(dict, "a dictionary, in libFuzzer's or AFL++'s form") \
    X(faults, "not libFuzzer's: auto, or the faults to inject, as for lpcfuzz --faults") \
    X(stop_file, "stop when this file exists") \
    X(artifact_prefix, "what the path of a failing input starts with") \
    X(exact_artifact_path, "the whole of that path")

/* With one of these, libFuzzer does some other job or stops at some goal. Ignoring it would turn a
 * command that ends into one that does not, so each is refused. */
#define REFUSED_FLAGS(X) \
    X(exit_on_src_pos) X(exit_on_item) X(analyze_dict) X(collect_data_flow) X(merge_inner) \
    X(minimize_crash_internal_step)
/* clang-format on */

#define AS_NUMBER_FIELD(name, ...) int64_t name;
#define AS_TEXT_FIELD(name, ...) const char *name;

typedef struct {
    NUMBER_FLAGS(AS_NUMBER_FIELD)
    TEXT_FLAGS(AS_TEXT_FIELD) /* empty if not given */
    const char *program;
    const char *refused; /* the name of such a flag that was given, or NULL */
    Words paths;
} Flags;

typedef enum {
    MODE_HELP,
    MODE_REPLAY,
    MODE_JOBS,
    MODE_MINIMIZE,
    MODE_CLEANSE,
    MODE_MERGE,
    MODE_FUZZ
} Mode;

/* Warns of what it passes over, unless `warnings` is NULL. The caller frees paths.items. */
Flags flags_parse(int argc, char **argv, FILE *warnings);

Mode flags_mode(const Flags *flags);

/* Refuses what is past a limit, flags that cannot be ignored, and folders that are missing. */
bool flags_check(const Flags *flags, Error *error);

Settings flags_settings(const Flags *flags);

void flags_print_help(FILE *out, const char *program);
