/* The coverage map: everything that one run of the target reports, with a region per kind.
 *
 * Callbacks and annotations write it; the engine reads and resets it between runs. It works as it
 * is, all zeros, in a program that no engine drives. Threads may race here and lose a feature, so
 * every index read from the map is masked or checked before use. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "instrument/fault.h"
#include "instrument/gates.h"
#include "instrument/map_limits.h"
#include "instrument/panic.h"

enum {
    MAP_PAGE = 4096,
    MAP_MODULES = 2048,
    MAP_EDGES = 1 << 24,
    MAP_SLOT_BITS = 16,
    MAP_SLOTS = 1 << MAP_SLOT_BITS,
    MAP_FIRST_EXTRA = MAP_SLOTS + 1, /* the index of the first extra slot */
    MAP_EXTRA_SLOTS = 1250000,       /* more than a run has steps, unless --max-steps is raised */
    MAP_EXTRA_CHAINS = 1 << 20,
    MAP_STATE_EDGES = 1 << 18,
    MAP_SITES = 4096,
    MAP_TRAIL = 16,
    MAP_OPCODES = 1024,
    MAP_OPCODE_NAME = 32,
    MAP_COMPARISONS = 1 << 15,
    MAP_TURN_COUNTERS = 1 << 12,
    MAP_OPERAND_POOL = 1 << 18,
    MAP_OPERAND_SIZE = 128,
    MAP_SWITCH_CASES = 255,
    MAP_SWITCH_CACHE = 32,
    MAP_SOURCE_FILES = 1024,
    MAP_SOURCE_LINES = 1 << 18,
    MAP_SOURCE_TEXT = 1 << 22,
    MAP_TEXT = 1024,
    MAP_SIMPLIFICATIONS = 512,
    MAP_ADVICE_SIZE = 1 << 16,
};

/* The edge counters of one executable or shared object. */
typedef struct {
    uint8_t *counters;    /* where the engine reads them; NULL while not loaded */
    uint8_t *section;     /* where the target writes them */
    const uintptr_t *pcs; /* an (address, flags) pair for each edge */
    uint64_t name;        /* a hash of the path: a reloaded module keeps its edge numbers */
    uint32_t first_edge;
    uint32_t edges;
    uint32_t section_size; /* with padding */
    bool extra;            /* libFuzzer's extra counters, which are annotations and not edges */
} Module;

/* One macro in the target's source. */
typedef struct {
    const char *address;
    uint64_t id; /* the same in every process */
    bool noisy;  /* the engine's: comparisons are not to be keyed by what it reports */
    char name[239];
} Site;

/* Whether -flpc-auto guessed the site, and no one wrote it. */
static inline bool site_name_is_guess(const char *name) {
    return __builtin_strstr(name, ": LPC_AUTO(");
}

typedef enum {
    MARK_STEP,
    MARK_SET,
    MARK_INC,
    MARK_MAX,
    MARK_STATE,
    MARK_STATE_EDGE,
    MARK_TYPES,
    MARK_FAULT_POINT, /* its site's name is the fault's */
    MARK_REENTRY,     /* guest code began to run inside an operation of the host */
    MARK_KINDS,
} MarkKind;

/* What an annotation said. It is written when first seen; after that only its slot is counted. */
typedef struct {
    uint64_t unit, pc, previous_pc;
    uint64_t value; /* a height, the value of SET or INC, the key of MAX, an edge, or a hash */
    uint64_t rank;  /* MAX: the best of this run */
    uint64_t state;
    uint32_t opcode, previous_opcode;
    uint16_t site, state_site;
    uint8_t kind;
    bool loops; /* a step backwards within its unit */
    bool muted;
} Mark;

/* The hot half of a mark. Slots are a cache: one that this run has not touched may be reused. */
typedef struct {
    uint64_t key;
    uint32_t count;
    uint32_t judged; /* the engine's: count buckets known to hold nothing new */
} Slot;

/* More slots, for a run with more marks than the map holds; see extra_slots.c. They are not in the
 * map itself, because LeakSanitizer reads all of that. A link is a position plus 1, or 0. */
typedef struct {
    uint32_t used, touched_count, most_touched;
    uint32_t last_hit, last_reused;
    uint32_t chains[MAP_EXTRA_CHAINS], next[MAP_EXTRA_SLOTS]; /* links */
    uint32_t touched[MAP_EXTRA_SLOTS];
    Slot slots[MAP_EXTRA_SLOTS];
    Mark marks[MAP_EXTRA_SLOTS];
} ExtraSlots;

typedef enum {
    COMPARE_VALUES,
    COMPARE_CONSTANT, /* b is a constant of the program */
    COMPARE_SWITCH,   /* b locates b_size 64-bit cases in the operand pool */
    COMPARE_BYTES,    /* a and b locate strings in the operand pool */
} ComparisonKind;

typedef struct {
    uint64_t key; /* the host site, with the logical PC and state */
    uint64_t a, b;
    uint16_t turn; /* how often this run had passed the same key before */
    uint16_t site; /* a hash of the host site alone */
    uint8_t a_size, b_size;
    uint8_t kind;
    bool equal : 1;
    bool by_guest : 1; /* from LPC_CMP or LPC_CMP_BYTES */
} Comparison;

/* A run that overflows the log keeps its first half and overwrites the second. */
typedef struct {
    uint32_t total;
    uint32_t pool_used;
    struct {
        const uint64_t *table;
        uint32_t offset;
    } switches[MAP_SWITCH_CACHE];
    uint16_t turns[MAP_TURN_COUNTERS];
    Comparison entries[MAP_COMPARISONS];
    uint32_t step_slots[MAP_COMPARISONS]; /* for reports: the last step before each */
    _Alignas(8) uint8_t pool[MAP_OPERAND_POOL + MAP_SWITCH_CASES * sizeof(uint64_t)];
} ComparisonLog;

typedef struct {
    uint64_t unit, pc;
    uint32_t line;
    uint16_t file;
    bool is_branch, used;
    bool after_fault; /* it was told for one run's fault, and need not hold for any other step */
} SourceLine;

/* What the lpc_describe functions were told. */
typedef struct {
    uint32_t line_count, file_count;
    char files[MAP_SOURCE_FILES][MAP_TEXT];
    SourceLine lines[MAP_SOURCE_LINES];
    uint32_t text_starts[MAP_SOURCE_FILES], text_end; /* the first text is the empty one */
    char texts[MAP_SOURCE_TEXT];
    char opcodes[MAP_OPCODES][MAP_OPCODE_NAME];
} GuestSource;

typedef struct {
    char suffix[16];
    char text[MAP_ADVICE_SIZE]; /* empty if there is none */
} Reproducer;

typedef struct {
    uint32_t at, old_size;
    uint8_t size, bytes[8];
} Simplification;

/* What the harness said of this run's input, if Run.has_advice; see <lpcfuzz/harness.h>. */
typedef struct {
    uint32_t complete_size, edit_count;
    uint8_t complete[MAP_ADVICE_SIZE];
    Simplification edits[MAP_SIMPLIFICATIONS];
    Reproducer reproducer;
} RunAdvice;

typedef struct {
    FaultPlan plan; /* the engine's; it holds until it is changed */
    uint32_t
        reached[MOST_FAULTS]; /* in this run: points that have the name of each planned fault */
    InjectedFault injected[MOST_FAULTS];
} FaultLog;

/* The faults that happened in a recent run, by name, for a finding that needs its history. */
typedef struct {
    uint64_t serial; /* as in Run */
    FaultPlan faults;
} PastFaults;

enum { MAP_PAST_RUNS = 1024 };

/* The part that starts every run at zero. */
typedef struct {
    Gates gates;
    uint64_t previous_step; /* a hash of the last step */
    uint64_t salt;          /* a hash of the state and of muting */
    uintptr_t step_frame;   /* the host's stack frame that reported the last step */
    uintptr_t stack_top;    /* the host's frames are below this; 0 outside a run */
    uint64_t serial;        /* the engine's count of runs; 0 outside a run */
    uintptr_t input;        /* where a harness was given it */
    uint32_t input_size;
    bool has_guessed_steps; /* some came from -flpc-auto */
    bool compiled_guest;    /* such a step was in code that this run allocated */
    uint64_t steps;
    uint64_t comparisons;       /* that reached a callback; the gates count the others */
    uint32_t guest_comparisons; /* counted only while logging */
    bool has_advice;
    uint64_t state;
    uint32_t touched;
    uint32_t last_value; /* the slot of the last SET or INC, plus 1 */
    uint16_t state_site;
    uint8_t state_changes;
    uint8_t injected;     /* how many faults have happened */
    bool has_extra_slots; /* if not, their counts are those of an earlier run */
    bool muted, rejected, has_error, failed, failed_with_key, panicked;
    bool logging, logs_host; /* record the guest's comparisons, and the host's too */
} Run;

typedef struct {
    _Alignas(MAP_PAGE) const void *canary; /* the supervisor's, to notice a write from below */
    char finding_text[MAP_TEXT];
    /* Edge counters start a page too, and a load waits for a store at the same place in any page.
     */
    _Alignas(MAP_PAGE / 2) Run run;
    uint64_t max_steps;        /* 0: no limit */
    bool follow_guest;         /* false: comparisons are keyed by host site alone */
    bool input_is_program;     /* then comparisons are not keyed by pc, and reentries are marked */
    bool has_fault_points;     /* some run has reached one */
    bool wants_guessed_states; /* -flpc-auto is to report its lexers and state machines too */
    bool edges_are_extensions; /* the interpreter has none, so they are all of code under test */
    void (*abandon_run)(void); /* for a guest that cannot be told that its steps are spent */
    uint32_t trail[MAP_TRAIL]; /* the slots of the last steps */
    uint64_t finding_key;
    FaultLog faults;
    uint32_t limits_reached; /* a bit for each MapLimit */
    ExtraSlots *extra;       /* the engine's memory; NULL without one */
    uintptr_t extra_seal;    /* its complement, since the supervisor follows that pointer */
    uint32_t module_count;
    uint8_t *shared_counters; /* under a fork server: where modules put their counters */
    Module modules[MAP_MODULES];
    uint16_t touched[MAP_SLOTS];
    _Alignas(64) Slot slots[MAP_SLOTS + 1]; /* the last one takes what finds no room */
    Mark marks[MAP_SLOTS + 1];
    Site sites[MAP_SITES];
    ComparisonLog log;
    GuestSource source;
    RunAdvice advice;
    Panic panic;                           /* if Run.panicked */
    PastFaults past_faults[MAP_PAST_RUNS]; /* by serial; a run without faults leaves none */
} CoverageMap;

extern CoverageMap coverage_map __attribute__((visibility("hidden")));

/* Makes a map that forked processes share. NULL if there is no memory for it. */
CoverageMap *map_create_shared(void);
void map_destroy_shared(CoverageMap *shared);

/* Makes `shared` this process's coverage_map, at that variable's address. */
bool map_adopt(CoverageMap *shared);

void map_begin_logging(bool host_too);

static inline void map_reach_limit(MapLimit limit) {
    coverage_map.limits_reached |= 1U << limit;
}

static inline ExtraSlots *map_extra_slots(const CoverageMap *map) {
    return (uintptr_t)map->extra == ~map->extra_seal ? map->extra : NULL;
}

static inline bool map_has_extra_slot(const CoverageMap *map, uint32_t index) {
    return index - MAP_FIRST_EXTRA < MAP_EXTRA_SLOTS && map_extra_slots(map);
}

/* These two take any number, and give the spare slot's for one that is no slot's index. */
static inline Slot *map_slot(const CoverageMap *map, uint32_t index) {
    if (__builtin_expect(index < MAP_SLOTS, true)) return (Slot *)&map->slots[index];
    return map_has_extra_slot(map, index) ? &map->extra->slots[index - MAP_FIRST_EXTRA]
                                          : (Slot *)&map->slots[MAP_SLOTS];
}

static inline Mark *map_mark(const CoverageMap *map, uint32_t index) {
    if (__builtin_expect(index < MAP_SLOTS, true)) return (Mark *)&map->marks[index];
    return map_has_extra_slot(map, index) ? &map->extra->marks[index - MAP_FIRST_EXTRA]
                                          : (Mark *)&map->marks[MAP_SLOTS];
}

/* While the host is logged, the gates are open and every comparison reaches a callback. A
 * thread that outlives such a run may write an open gate back in the next one. */
static inline uint64_t run_comparisons(const Run *run) {
    /* Read one by one: a wider load would wait for the stores that the run has just made. */
    const volatile int64_t *gates = run->gates.comparisons;
    uint64_t count = run->comparisons;
    for (int gate = 0; gate < GATE_COUNT && !run->logs_host; gate++)
        count += gates[gate] & ~GATE_OPEN;
    return count;
}

/* The step `age` steps before the last one, or NULL. Valid until the next run. */
static inline const Mark *map_past_step(const CoverageMap *map, uint64_t age) {
    if (age >= map->run.steps || age >= MAP_TRAIL) return NULL;
    return map_mark(map, map->trail[(map->run.steps - 1 - age) % MAP_TRAIL]);
}

static inline uint32_t map_injected_count(const CoverageMap *map) {
    return map->run.injected < MOST_FAULTS ? map->run.injected : MOST_FAULTS;
}

/* The length of `touched`, which leaves out the extra slots. */
static inline uint32_t map_touched_count(const CoverageMap *map) {
    return map->run.touched < MAP_SLOTS ? map->run.touched : MAP_SLOTS;
}

/* How many slots the run has hit, the extra ones included. */
static inline uint32_t map_hit_count(const CoverageMap *map) {
    uint32_t extra = map->run.has_extra_slots ? map->extra->touched_count : 0;
    return map_touched_count(map) + (extra < MAP_EXTRA_SLOTS ? extra : MAP_EXTRA_SLOTS);
}

/* The index of the `nth` of those. The map's own come first, in the order of the run. */
static inline uint32_t map_hit_index(const CoverageMap *map, uint32_t nth) {
    uint32_t own = map_touched_count(map);
    if (nth < own) return map->touched[nth];
    return map->run.has_extra_slots ? MAP_FIRST_EXTRA + map->extra->touched[nth - own] : MAP_SLOTS;
}

static inline uint32_t log_count(const ComparisonLog *log) {
    return log->total < MAP_COMPARISONS ? log->total : MAP_COMPARISONS;
}

/* Where the comparison with this serial number was written. */
static inline uint32_t log_index(uint32_t serial) {
    return serial < MAP_COMPARISONS ? serial : MAP_COMPARISONS / 2 + serial % (MAP_COMPARISONS / 2);
}

/* The `index`th of the comparisons that were kept, in the order of the run. */
static inline const Comparison *log_at(const ComparisonLog *log, uint32_t index) {
    uint32_t lost = index < MAP_COMPARISONS / 2 ? 0 : log->total - log_count(log);
    return &log->entries[log_index(index + lost)];
}

static inline const uint8_t *log_operand(const ComparisonLog *log, uint64_t offset) {
    return log->pool + offset % MAP_OPERAND_POOL;
}
