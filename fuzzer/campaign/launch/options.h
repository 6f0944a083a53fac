/* Every option, defined once: its name, its field, its help, and the commands that take it. */
#pragma once

#include <stdio.h>

#include "fuzzer/base/files.h"
#include "fuzzer/engine/policy/settings.h"

/* CPython takes about fifty times as long over a step as a small interpreter does. */
#define PYTHON_MAX_STEPS "100000"

/* Groups of options; a command takes some of them. */
enum {
    OPTIONS_CAMPAIGN = 1 << 0,
    OPTIONS_FEEDBACK = 1 << 1,
    OPTIONS_LIMITS = 1 << 2,
    OPTIONS_OUT = 1 << 3,
    OPTIONS_TIME = 1 << 4,
    OPTIONS_JSON = 1 << 5,
    OPTIONS_QUIET = 1 << 6,
    OPTIONS_START = 1 << 7,    /* what even the shortest campaign takes */
    OPTIONS_INTERNAL = 1 << 8, /* passed from lpcfuzz to a target, never typed */
    OPTIONS_REPORT = 1 << 9,
    OPTIONS_PYTHON = 1 << 10, /* these become the adapter's arguments */
    OPTIONS_WRITER = 1 << 11,
    OPTIONS_CLUSTER = 1 << 12,
    OPTIONS_REPLAY = 1 << 13, /* for files that are run again; --faults may then pin faults */

    OPTIONS_FUZZING =
        OPTIONS_OUT | OPTIONS_CAMPAIGN | OPTIONS_TIME | OPTIONS_LIMITS | OPTIONS_QUIET,
    OPTIONS_RUN = OPTIONS_FUZZING | OPTIONS_FEEDBACK,
};

typedef enum { PARSED, PARSED_HELP, PARSED_VERSION, PARSE_FAILED } ParseResult;

Settings settings_default(void);

bool option_is_in(const char *assignment, unsigned groups);

/* --NAME=VALUE, or --NAME for a flag. */
Path option_as_typed(const char *assignment);

/* Applies NAME=VALUE, and notes it in settings->given. */
bool option_apply(Settings *settings, const char *assignment, Error *error);

bool option_set(Settings *settings, const char *name, const char *value, Error *error);

/* argv[0] is the command's name. Other words than options become operands, and those after "--"
 * the target's arguments. */
ParseResult options_parse(Settings *settings, unsigned groups, int argc, char **argv, Error *error);

void options_print_help(FILE *out, unsigned groups);

void words_add(Words *words, const char *word);
