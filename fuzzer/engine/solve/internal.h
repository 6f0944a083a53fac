/* What the parts of the solver share.
 *
 * The solver works on a base input. Each comparison that the base reaches and fails is a goal. A
 * method edits a draft of the base, runs it, and reads the goal's operands again. A draft that
 * meets a goal and gets further, but shows no new feature, is a link, and may become the next base.
 */
#pragma once

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/mutate/encoding.h"
#include "fuzzer/engine/policy/settings.h"
#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/solve/attempt.h"
#include "fuzzer/engine/solve/fixes.h"

enum {
    MOST_GOALS = 128,
    MOST_SOURCES = 64,
    MOST_CASES = 16,
    MOST_WAITING_LINKS = 6,
    CHECK_SLOTS = 1 << 12,
    FAILURE_COUNTERS = 1 << 16,
    MATCH_BITS = 1 << 22
};

/* A comparison's operands in one run. For strings, the first bytes that differed. */
typedef struct {
    uint64_t a, b;
    bool reached;
} Reading;

/* A comparison that the base input reaches and does not satisfy. */
typedef struct {
    Comparison comparison;
    uint32_t index; /* in the log, as a hint */
    Reading base;
    uint8_t width;   /* of a reading */
    uint8_t matched; /* bytes of strings, in the base */
    uint8_t part;    /* where in strings a reading is taken */
    bool from_end;   /* of wide numbers: the big-endian reading */
    uint8_t case_count, source_count;
    uint64_t link_length; /* of the longest run that meeting it has led to */
    bool solved;
    bool recent; /* near the end of the run */
    bool open;   /* no run has yet given this comparison the value that it wants */
    union {
        uint8_t strings[2][MAP_OPERAND_SIZE];
        uint64_t cases[MOST_CASES];
    };
    uint32_t sources[MOST_SOURCES]; /* the input bytes that move it, in order */
} Goal;

/* How far a run got. */
typedef struct {
    uint64_t length;
    uint32_t matches;
} Reach;

/* An input that met a goal and went on, and yet showed nothing new. */
typedef struct {
    Input input;
    Span focus;
    uint64_t length;
} Link;

/* A comparison whose operands are equal in the base. */
typedef struct {
    uint32_t tag, operand; /* hashes */
    uint32_t index;        /* in the log */
} Check;

typedef struct {
    uint32_t base_serial;
    Check checks[CHECK_SLOTS];
    FixHistory history;
    uint16_t failures[FAILURE_COUNTERS]; /* runs for a key since a fix last was of use */

    Input input; /* the draft, with the fixes so far */
    Input undo[MOST_NESTED_CHECKS];
    Span edit;
    int64_t growth;
    AttemptResult result; /* of the last run */
    size_t runs_left, fixed_count;
    uint64_t fixed[MOST_REPAIR_RUNS]; /* keys */
} Repairs;

struct Solver {
    const Settings *settings;
    const CoverageMap *map; /* of the last attempt */
    Attempt *attempt;
    void *context;
    Rng *rng;

    SolveEffort effort;
    size_t budget;  /* attempts left */
    size_t guesses; /* left, for places where probing has not shown an operand to come from */
    Span focus;     /* where the base last changed */
    bool found;     /* something new, in this pass */
    Input base, draft;
    uint8_t *loose; /* for each byte of the base: probing saw that the run gets as far without it */
    Reach base_reach;
    size_t link_count;
    Link links[MOST_WAITING_LINKS];
    bool has_new_link; /* from this round */
    const Goal *present;
    Repairs repairs;

    size_t goal_count;
    Goal goals[MOST_GOALS]; /* the run's last comparison first */

    /* How many passes have tried a comparison since it last gave a find. Most comparisons do not
     * depend on the input, so one that keeps failing is tried ever more seldom. */
    uint16_t key_failures[SOLVE_THOROUGH + 1][FAILURE_COUNTERS];
    uint16_t site_failures[FAILURE_COUNTERS];
    uint8_t matched[MATCH_BITS / 8]; /* a bit for each comparison and value that was seen equal */
};

static inline uint64_t length_of_last_run(const Solver *solver) {
    const Run *run = &solver->map->run;
    bool ignores_host = run->logging && !run->logs_host;
    return run->steps + (ignores_host ? run->guest_comparisons : run_comparisons(run));
}

static inline bool goal_is_guests_word(const Goal *goal) {
    return goal->comparison.by_guest && goal->comparison.kind == COMPARE_BYTES && goal->width == 1;
}

static inline bool reading_is_met(Reading reading) {
    return reading.reached && reading.a == reading.b;
}

/* A goal on strings is met once they agree where they first differed. This asks for more. */
static inline bool reading_is_equal_strings(Reading reading) {
    return reading_is_met(reading) && reading.a == 0;
}

static inline bool reading_has_moved(const Goal *goal, Reading reading) {
    return reading.reached && (reading.a != goal->base.a || reading.b != goal->base.b);
}

/* goals.c: these read the log of the last run. */
void goals_collect(Solver *solver, bool continuing);
Reading goal_read(const Solver *solver, const Goal *goal);
void goals_read_all(const Solver *solver, Reading readings[MOST_GOALS]);
uint32_t matches_in_last_run(const Solver *solver); /* equal operands and string prefixes */
void goals_count_as_failed(Solver *solver);         /* in advance; a find wipes the record */
void goal_close(Solver *solver, const Goal *goal, uint64_t value);
uint16_t *key_failures(Solver *solver, const Comparison *comparison);

/* attempts.c */
Input *draft_from_base(Solver *solver);
void input_pad(Input *input, size_t size, Rng *rng);
AttemptResult run_input(Solver *solver, Bytes input, Logging logging);
bool run_draft(Solver *solver, Logging logging); /* false if it was not run */
/* After the draft's run and goals_read_all(): reads again if a repair brings lost goals back. */
void regain_goals(Solver *solver, Reading readings[MOST_GOALS]);
Reading attempt_goal(Solver *solver, Goal *goal);
Reading attempt_writing(Solver *solver, Goal *goal, Span place, Bytes text, bool is_digits);
Reading attempt_number(Solver *solver, Goal *goal, Span place, uint64_t value, unsigned width,
                       Encoding encoding);
bool follow_best_link(Solver *solver); /* makes it the base; false if there is none */

/* repairing.c */
void checks_collect(Solver *solver); /* from the base's run */
void repair_begin(Solver *solver);   /* after a draft's run */
/* Fixes one more broken check. If it can, the last run is of `repairs.input`, and the goal is read
 * again. If not, the log may be of a wrong fix. */
bool repair_next(Solver *solver, const Goal *goal, Reading *reading);

/* counted.c: these return whether the goal was met. */
bool rewrite_counted(Solver *solver, Goal *goal, Span place, Bytes text);
bool fill_counted(Solver *solver, Goal *goal, Bytes text);

/* The methods, cheapest first. */
size_t solve_lengths(Solver *solver); /* returns a longer size that may hold more, or 0 */
void solve_by_copying(Solver *solver, Goal *goal);
void solve_by_placing(Solver *solver, Goal *goal);
void probe_near_focus(Solver *solver);
void probe_everywhere(Solver *solver);
void solve_by_arithmetic(Solver *solver, Goal *goal);
void solve_by_sweeping(Solver *solver, Goal *goal);
void sweep_next_byte(Solver *solver);
void scramble_loose_bytes(Solver *solver);
