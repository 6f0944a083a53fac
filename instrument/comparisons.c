/* Counts the target's comparisons, as a measure of its work, and logs them when asked to. */
#include <string.h>
#include <sys/param.h>

#include "instrument/callbacks.h"
#include "instrument/mix.h"
#include "instrument/modules.h"
#include "lpcfuzz.h"

#define CALLER __builtin_return_address(0)

static CoverageMap *const map = &coverage_map;

static inline bool count_and_check_logging(void) {
    map->run.comparisons++;
    return __builtin_expect(map->run.logs_host, false);
}

/* Every guest comparison passes through one host comparison; the logical PC tells them apart. In a
 * target that takes no steps, the last value that it reported is the nearest thing to one. */
static inline uint64_t guest_place(void) {
    const Run *run = &map->run;
    const Mark *mark = map_past_step(map, 0);
    if (!mark && run->last_value) mark = map_mark(map, run->last_value - 1);
    uint64_t place = run->salt && !map->sites[run->state_site % MAP_SITES].noisy ? run->salt : 0;
    if (!mark || map->sites[mark->site % MAP_SITES].noisy ||
        (mark->kind == MARK_STEP && map->input_is_program))
        return place;
    return place + 1 + (mark->kind == MARK_STEP ? mark->unit * MIX_ODD_A + mark->pc : mark->value);
}

static inline uint64_t key_at(uint64_t site) {
    uint64_t key = (site + (map->follow_guest ? guest_place() : 0)) * MIX_ODD_B;
    return key ^ key >> 32;
}

/* The caller fills in the rest. */
__attribute__((always_inline)) static inline Comparison *append(const void *caller,
                                                                ComparisonKind kind, bool equal) {
    uint32_t index = log_index(map->log.total++);
    Comparison *comparison = &map->log.entries[index];
    map->log.step_slots[index] =
        map->run.steps ? map->trail[(map->run.steps - 1) % MAP_TRAIL] : MAP_SLOTS;
    uint64_t site = modules_locate((uintptr_t)caller) * MIX_ODD_A, key = key_at(site);
    comparison->key = key;
    comparison->site = site >> 48;
    comparison->turn = map->log.turns[key % MAP_TURN_COUNTERS]++;
    comparison->kind = kind;
    comparison->equal = equal;
    comparison->by_guest = false;
    return comparison;
}

static inline void set_operands(Comparison *comparison, uint64_t a, uint8_t a_size, uint64_t b,
                                uint8_t b_size) {
    comparison->a = a;
    comparison->b = b;
    comparison->a_size = a_size;
    comparison->b_size = b_size;
}

/* A full pool starts over: the last comparisons of a run are the ones that decided it.
 * The copy is a plain loop because a sanitizer would check a call to memcpy. */
static uint32_t pool_add(const void *bytes, size_t size) {
    uint32_t offset = map->log.pool_used;
    if (offset + size > MAP_OPERAND_POOL) {
        offset = 0;
        for (size_t i = 0; i < MAP_SWITCH_CACHE; i++) map->log.switches[i].table = NULL;
    }
    map->log.pool_used = roundup(offset + size, 8);
    const volatile uint8_t *from = bytes;
    for (size_t i = 0; i < size; i++) map->log.pool[offset + i] = from[i];
    return offset;
}

/* Addresses differ from process to process, and would make campaigns unrepeatable. */
static bool looks_like_address(uint64_t value) {
    return value >> 44 >= 5 && value >> 44 <= 7;
}

static bool is_about_an_address(uint64_t value, uint64_t other) {
    return looks_like_address(value) && (looks_like_address(other) || other + 1 <= MAP_PAGE);
}

__attribute__((noinline)) static void log_values(const void *caller, ComparisonKind kind,
                                                 uint8_t width, uint64_t a, uint64_t b) {
    if (is_about_an_address(a, b) || (kind != COMPARE_CONSTANT && is_about_an_address(b, a)))
        return;
    set_operands(append(caller, kind, a == b), a, width, b, width);
}

__attribute__((noinline)) static void log_switch(const void *caller, uint64_t value,
                                                 const uint64_t *table) {
    uint8_t cases = MIN(table[0], MAP_SWITCH_CASES), width = MIN((table[1] + 7) / 8, 8);
    __auto_type cached = &map->log.switches[(uintptr_t)table / 16 % MAP_SWITCH_CACHE];
    if (cached->table != table) {
        cached->offset = pool_add(table + 2, cases * sizeof *table);
        cached->table = table;
    }
    set_operands(append(caller, COMPARE_SWITCH, false), value, width, cached->offset, cases);
}

static void log_bytes(const void *caller, const void *a, size_t a_size, const void *b,
                      size_t b_size, bool equal) {
    a_size = MIN(a_size, MAP_OPERAND_SIZE);
    b_size = MIN(b_size, MAP_OPERAND_SIZE);
    uint32_t a_offset = pool_add(a, a_size), b_offset = pool_add(b, b_size);
    set_operands(append(caller, COMPARE_BYTES, equal), a_offset, a_size, b_offset, b_size);
}

static size_t bounded_length(const volatile char *text, size_t limit) {
    size_t length = 0;
    while (length < MIN(limit, MAP_OPERAND_SIZE) && text[length]) length++;
    return length;
}

static void trace_strings(const void *caller, const char *a, const char *b, size_t limit,
                          bool equal) {
    if (count_and_check_logging())
        log_bytes(caller, a, bounded_length(a, limit), b, bounded_length(b, limit), equal);
}

#define DEFINE_COMPARISONS(width, type)                                                            \
    void __sanitizer_cov_trace_cmp##width(type a, type b) {                                        \
        if (count_and_check_logging()) log_values(CALLER, COMPARE_VALUES, width, a, b);            \
    }                                                                                              \
    void __sanitizer_cov_trace_const_cmp##width(type constant, type value) {                       \
        if (count_and_check_logging())                                                             \
            log_values(CALLER, COMPARE_CONSTANT, width, value, constant);                          \
    }
COMPARISON_WIDTHS(DEFINE_COMPARISONS)

void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *table) {
    if (count_and_check_logging()) log_switch(CALLER, value, table);
}

void __sanitizer_cov_trace_div4(uint32_t divisor) {
    if (count_and_check_logging()) log_values(CALLER, COMPARE_CONSTANT, 4, divisor, 0);
}

void __sanitizer_cov_trace_div8(uint64_t divisor) {
    if (count_and_check_logging()) log_values(CALLER, COMPARE_CONSTANT, 8, divisor, 0);
}

/* Defined so that code built for libFuzzer links. The callee's own edges say as much. */
void __sanitizer_cov_trace_pc_indir(uintptr_t callee) {
    (void)callee;
}

void __sanitizer_cov_trace_gep(uintptr_t index) {
    (void)index;
}

void __sanitizer_weak_hook_memcmp(void *pc, const void *a, const void *b, size_t n, int result) {
    if (count_and_check_logging()) log_bytes(pc, a, n, b, n, result == 0);
}

void __sanitizer_weak_hook_strncmp(void *pc, const char *a, const char *b, size_t n, int result) {
    trace_strings(pc, a, b, n, result == 0);
}

void __sanitizer_weak_hook_strncasecmp(void *pc, const char *a, const char *b, size_t n,
                                       int result) {
    trace_strings(pc, a, b, n, result == 0);
}

void __sanitizer_weak_hook_strcmp(void *pc, const char *a, const char *b, int result) {
    trace_strings(pc, a, b, SIZE_MAX, result == 0);
}

void __sanitizer_weak_hook_strcasecmp(void *pc, const char *a, const char *b, int result) {
    trace_strings(pc, a, b, SIZE_MAX, result == 0);
}

void __sanitizer_weak_hook_strstr(void *pc, const char *text, const char *word,
                                  const char *result) {
    trace_strings(pc, text, word, SIZE_MAX, result != NULL);
}

void __sanitizer_weak_hook_strcasestr(void *pc, const char *text, const char *word,
                                      const char *result) {
    trace_strings(pc, text, word, SIZE_MAX, result != NULL);
}

void __sanitizer_weak_hook_memmem(void *pc, const void *text, size_t text_size, const void *word,
                                  size_t word_size, const void *result) {
    if (count_and_check_logging()) log_bytes(pc, text, text_size, word, word_size, result != NULL);
}

bool lpc_wants_comparisons(void) {
    return map->run.logging && map->follow_guest && !map->run.muted;
}

static bool logging_guest(void) {
    map->run.comparisons++;
    return lpc_wants_comparisons();
}

/* One value held against many within a step, as against a table's keys, is as many comparisons and
 * not the turns of one, of which the solver would try only a few. Each gets a key of its own. */
static void tell_apart(uint64_t subject, uint32_t index) {
    static struct {
        uint64_t subject, steps;
        uint32_t index, rank;
    } last;

    bool follows = map->run.steps && map->run.steps == last.steps && subject == last.subject &&
                   index == last.index + 1;
    last = (__typeof__(last)){subject, map->run.steps, index, follows ? last.rank + 1 : 0};
    if (!follows) return;
    Comparison *comparison = &map->log.entries[log_index(index)];
    map->log.turns[comparison->key % MAP_TURN_COUNTERS]--;
    comparison->key = mix(comparison->key, last.rank);
    comparison->turn = map->log.turns[comparison->key % MAP_TURN_COUNTERS]++;
}

static void mark_as_guests(uint64_t subject, uint32_t index) {
    if (map->log.total == index) return;
    map->log.entries[log_index(index)].by_guest = true;
    map->run.guest_comparisons++;
    tell_apart(subject, index);
}

void lpc_cmp(uint64_t a, uint64_t b) {
    if (!logging_guest()) return;
    uint32_t index = map->log.total;
    log_values(CALLER, COMPARE_VALUES, sizeof a, a, b);
    mark_as_guests(a, index);
}

void lpc_cmp_bytes(const void *a, size_t a_size, const void *b, size_t b_size) {
    if (!logging_guest()) return;
    const uint8_t *left = a, *right = b;
    bool equal = a_size == b_size;
    for (size_t i = 0; equal && i < a_size; i++) equal = left[i] == right[i];
    log_bytes(CALLER, a, a_size, b, b_size, equal);
    mark_as_guests((uintptr_t)a, map->log.total - 1);
}
