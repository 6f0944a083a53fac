/* The capacities of the coverage map that a target can exceed. Code that drops something for lack
 * of room calls map_reach_limit, and the supervisor then warns the user once. */
#pragma once

/* The warning is "the target exceeds the limit of NUMBER WHAT; CONSEQUENCE". */
/* clang-format off */
#define MAP_LIMITS(X)                                                                              \
    X(MARKS, MAP_EXTRA_SLOTS, "distinct guest steps and annotated values in one run",              \
      "the rest give no feedback. Lower --max-steps, or mute a part with lpc_mute")                \
    X(MODULES, MAP_MODULES, "instrumented modules",                                                \
      "those that it loads later give no edges. Instrument fewer")                                 \
    X(EDGES, MAP_EDGES, "edges", "a module that does not fit gives none. Instrument less code")    \
    X(SITES, MAP_SITES, "annotation sites, or is close to it",                                     \
      "some share another's name, features and throttle")                                          \
    X(STATE_EDGES, MAP_STATE_EDGES, "edges that LPC_STATE applies to",                             \
      "the others do not count anew in each state")                                                \
    X(SOURCE_LINES, MAP_SOURCE_LINES, "instructions given to lpc_describe, or is close to it",     \
      "reports lack the lines of the rest")                                                        \
    X(SOURCE_FILES, MAP_SOURCE_FILES, "guest source files", "reports lack the lines of the rest")  \
    X(SOURCE_TEXT, MAP_SOURCE_TEXT, "bytes given to lpc_describe_text",                            \
      "reports lack the files that do not fit")                                                    \
    X(OPCODES, MAP_OPCODES, "opcodes for lpc_describe_opcode",                                     \
      "reports show higher ones as numbers")                                                       \
    X(COMPLETION, MAP_ADVICE_SIZE, "bytes given to lpc_complete", "the input is kept as it was")   \
    X(REPRODUCER, MAP_ADVICE_SIZE - 1, "bytes given to lpc_reproducer", "that test is not saved")
/* clang-format on */

#define AS_MAP_LIMIT(id, ...) MAP_LIMIT_##id,
typedef enum { MAP_LIMITS(AS_MAP_LIMIT) MAP_LIMIT_COUNT } MapLimit;
