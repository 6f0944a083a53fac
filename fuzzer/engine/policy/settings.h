/* What the user asked of a campaign. A front end fills it in; everything else only reads it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "fuzzer/engine/policy/domains.h"
#include "fuzzer/engine/policy/fault_filter.h"
#include "fuzzer/engine/policy/mechanisms.h"

/* What an input is to the target: data for a fixed guest, or the guest program itself. */
typedef enum { INPUT_AUTO, INPUT_DATA, INPUT_PROGRAM, INPUT_KINDS } InputKind;

extern const char *const input_kind_names[INPUT_KINDS];

typedef struct {
    const char **items;
    size_t count;
} Words;

#define NO_RUN_LIMIT UINT64_MAX
#define DEFAULT_MAX_LEN 4096
#define DEFAULT_MAX_STEPS 1000000
#define DEFAULT_TIMEOUT 2
#define DEFAULT_START_TIMEOUT 30
#define DEFAULT_MAX_RSS_MB 2048

typedef struct {
    const char *program; /* how to call lpcfuzz, in the commands that we print */
    const char *target;
    const char *name; /* of its campaign; NULL to follow the target's file */
    Words target_arguments;
    Words operands; /* what follows TARGET on the command line */
    const char *out;
    const char *writer; /* NULL to follow the host's name */
    const char *suffix;
    Words seeds, dictionaries, ignored;

    InputKind input; /* INPUT_AUTO leaves it to the engine to guess */
    DomainSet domains;
    bool follow_guest; /* key comparisons by logical PC */
    uint64_t disabled; /* a bit for each Mechanism */
    FaultFilter faults;
    FaultPlan pinned_faults; /* for files that are replayed, in place of their own */
    uint64_t seed, jobs;

    double seconds, plateau; /* 0: no limit */
    uint64_t runs;
    bool stop_on_finding;

    uint64_t max_len;    /* 0: follow the seeds */
    uint64_t mutant_len; /* a lower limit for all but deeply nested inputs; 0: there is none */
    uint64_t max_steps, max_rss_mb;
    uint64_t max_malloc_mb; /* 0: follow max_rss_mb */
    double timeout;
    double start_timeout; /* 0: follow the timeout */
    bool sandbox;

    /* libFuzzer's rules: the input is const, a rejected one is not stored, and a worker that has
     * finished runs the target's exit handlers. */
    bool as_libfuzzer;
    bool only_ascii, ignore_leaks;

    bool json, lcov, quiet;
    uint64_t nodes;
    Words sbatch_options;
    bool prints_script;

    Words given; /* every option as NAME=VALUE, to be passed on */
} Settings;

static inline uint64_t settings_mutant_len(const Settings *settings) {
    return settings->mutant_len ? settings->mutant_len : settings->max_len;
}

static inline bool settings_use(const Settings *settings, Mechanism mechanism) {
    return !(settings->disabled >> mechanism & 1);
}
