/* lpcfuzz.h: annotations that show a fuzzer what an interpreter's guest is doing.
 *
 * One file, C99 or C++11, made to be copied into a project. lpcfuzz-cc turns it on with -DLPC_FUZZ;
 * -DLPC_LIBFUZZER and -DLPC_AFL send the annotations to those engines instead. Otherwise the macros
 * compile to nothing and evaluate no argument. Names that end in _ are private. */
#ifndef LPCFUZZ_H
#define LPCFUZZ_H

#include <stddef.h>

/* ijon.h is read ahead of a source's _GNU_SOURCE, which any libc header would then defeat. */
#ifdef LPCFUZZ_IJON_H
typedef __UINT64_TYPE__ lpc_word;
#else
#include <stdint.h>
typedef uint64_t lpc_word;
#endif

/* The one line for a dispatch loop. `unit` is a stable id of the running function or program, never
 * an address; when the input is the program, use 0 or the function's index. Pass 0 for what you
 * lack. Its value turns true, and stays true, once this input's step budget is spent. */
#define LPC_STEP(unit, pc, opcode, height)                                                         \
    LPC_TEST_(lpc_step(LPC_WORD_(unit), LPC_WORD_(pc), LPC_WORD_(opcode), LPC_WORD_(height),       \
                       LPC_SITE_("LPC_STEP")))

/* The types of the running instruction's operands, or other small facts about it. */
#define LPC_TYPES(a, b) LPC_CALL_(lpc_types(LPC_WORD_(a), LPC_WORD_(b), LPC_SITE_("LPC_TYPES")))

/* True when lpcfuzz wants a rare event to happen here, and false in any other build:
 *
 *     if (LPC_FAULT("alloc")) return NULL;
 *     if (LPC_FAULT("gc")) collect_garbage(vm);
 *
 * `name` is a literal of up to 31 letters, digits, - and _. Several places may share one. */
#define LPC_FAULT(name) LPC_TEST_(lpc_fault("" name))

/* The guest compared these. For what host tracing cannot see: interned strings, boxed or wide
 * numbers, table keys. */
#define LPC_CMP(a, b) LPC_CALL_(lpc_cmp(LPC_WORD_(a), LPC_WORD_(b)))
#define LPC_CMP_BYTES(a, a_size, b, b_size) LPC_CALL_(lpc_cmp_bytes(a, a_size, b, b_size))

/* Each value at this site is coverage. With LPC_INC, so is how often a run reports it. */
#define LPC_SET(x) LPC_CALL_(lpc_set(LPC_WORD_(x), LPC_SITE_("LPC_SET(" #x ")")))
#define LPC_INC(x) LPC_CALL_(lpc_inc(LPC_WORD_(x), LPC_SITE_("LPC_INC(" #x ")")))

/* Keep the input with the best value of x, for each key. x may be any integer, enum or float. */
#define LPC_MAX(x) LPC_BEST_(0, LPC_RANK_(x), "LPC_MAX(" #x ")")
#define LPC_MIN(x) LPC_BEST_(0, ~LPC_RANK_(x), "LPC_MIN(" #x ")")
#define LPC_MAX_AT(key, x) LPC_BEST_(key, LPC_RANK_(x), "LPC_MAX_AT(" #key ", " #x ")")
#define LPC_MIN_AT(key, x) LPC_BEST_(key, ~LPC_RANK_(x), "LPC_MIN_AT(" #key ", " #x ")")

/* Later annotations and edges count anew for each state x. A run starts in state 0. */
#define LPC_STATE(x) LPC_CALL_(lpc_state(LPC_WORD_(x), LPC_SITE_("LPC_STATE(" #x ")")))

/* The verifier or parser refused this input. */
#define LPC_REJECT() LPC_CALL_(lpc_reject())

/* The guest ended in an ordinary run-time error, or was cut off. This is neither a finding nor a
 * rejection: it teaches lpcfuzz to write programs that run to their end. */
#define LPC_ERROR() LPC_CALL_(lpc_error())

/* The guest failed. One finding for each unit and last pc; the process lives on. */
#define LPC_FINDING(text) LPC_CALL_(lpc_finding(text, LPC_SITE_("LPC_FINDING")))

/* The same, with one finding for each key: a hash of the source line to blame, say. */
#define LPC_FINDING_AT(key, text)                                                                  \
    LPC_CALL_(lpc_finding_at(LPC_WORD_(key), text, LPC_SITE_("LPC_FINDING_AT")))

#define LPC_QUOTE_(x) #x
#define LPC_LINE_(line) LPC_QUOTE_(line)
#define LPC_SITE_(what) __FILE__ ":" LPC_LINE_(__LINE__) ": " what
#define LPC_BEST_(key, rank, what) LPC_CALL_(lpc_max(LPC_WORD_(key), rank, LPC_SITE_(what)))
#define LPC_WORD_(x) ((lpc_word)(x))
#define LPC_TOP_BIT_ (LPC_WORD_(1) << 63)

#ifdef __GNUC__
#define LPC_INLINE_ static inline __attribute__((always_inline, unused))
#else
#define LPC_INLINE_ static inline
#endif

/* Stands for `static` before a function whose own branches and comparisons must not count. */
#if defined(__clang__) && __clang_major__ >= 13
#define LPC_UNTRACED static __attribute__((noinline, unused, no_sanitize("coverage")))
#elif defined(__GNUC__)
#define LPC_UNTRACED static __attribute__((noinline, unused))
#else
#define LPC_UNTRACED static
#endif

/* AFL++ 4 ignores that attribute, but spares functions that are named like its own. */
#ifdef LPC_AFL
#define LPC_HIDE_FROM_AFL_(name) static __typeof__(name) name __asm__("__afl_" #name);
#else
#define LPC_HIDE_FROM_AFL_(name)
#endif

#if defined(LPC_LIBFUZZER) || defined(LPC_AFL)
#define LPC_OTHER_ENGINE_
#define LPC_API_ LPC_UNTRACED
#elif defined(__cplusplus)
#define LPC_API_ extern "C"
#else
#define LPC_API_ extern
#endif

/* With an int, testing LPC_STEP would be a traced comparison, which costs as much as the step. */
#ifdef __cplusplus
typedef bool lpc_bool;
#else
typedef _Bool lpc_bool;
#endif

/* A unit id from the bytes that name or make up the unit. Compute it once, not at each step. */
LPC_API_ lpc_word lpc_unit_id(const void *bytes, size_t size);

/* Tells reports where a guest instruction came from. Copies `file`. */
LPC_API_ void lpc_describe(lpc_word unit, lpc_word pc, const char *file, unsigned line,
                           int is_branch);

/* Gives reports the lines of a `file` that is not text on the disk, such as a disassembly. */
LPC_API_ void lpc_describe_text(const char *file, const char *text);

/* Tells reports the name of an opcode, which is below 1024. Copies `name`. */
LPC_API_ void lpc_describe_opcode(lpc_word opcode, const char *name);

/* What LPC_STATE last set in this run. */
LPC_API_ lpc_word lpc_current_state(void);

/* While muted, annotations earn no coverage; edges still do. A run starts unmuted. */
LPC_API_ void lpc_mute(int muted);

/* Whether this run has a use for LPC_CMP and LPC_CMP_BYTES; most have none. Ask before operands
 * that are costly to gather, and in an LPC_UNTRACED function, or the answer would count as
 * coverage. */
LPC_API_ lpc_bool lpc_wants_comparisons(void);

/* What the macros call. */
LPC_API_ lpc_bool lpc_step(lpc_word unit, lpc_word pc, lpc_word opcode, lpc_word height,
                           const char *site);
LPC_API_ void lpc_types(lpc_word a, lpc_word b, const char *site);
LPC_API_ lpc_bool lpc_fault(const char *name);
LPC_API_ void lpc_cmp(lpc_word a, lpc_word b);
LPC_API_ void lpc_cmp_bytes(const void *a, size_t a_size, const void *b, size_t b_size);
LPC_API_ void lpc_set(lpc_word value, const char *site);
LPC_API_ void lpc_inc(lpc_word value, const char *site);
LPC_API_ void lpc_max(lpc_word key, lpc_word rank, const char *site);
LPC_API_ void lpc_state(lpc_word state, const char *site);
LPC_API_ void lpc_reject(void);
LPC_API_ void lpc_error(void);
LPC_API_ void lpc_finding(const char *text, const char *site);
LPC_API_ void lpc_finding_at(lpc_word key, const char *text, const char *site);

LPC_INLINE_ lpc_word lpc_mix_(lpc_word a, lpc_word b) {
    lpc_word word = (a + 1) * 0x9e3779b97f4a7c15U;
    word = ((word << 29 | word >> 35) + b) * 0xd6e8feb86659fd93U;
    return word ^ word >> 32;
}

#if !defined(LPC_FUZZ) && !defined(LPC_OTHER_ENGINE_)

/* Off. The dead calls keep their arguments type-checked and "used". */
#define LPC_CALL_(call) (0 ? (call) : (void)0)
#define LPC_VALUE_(call) (0 ? (call) : 0)
#define LPC_TEST_(call) lpc_discardable_(LPC_VALUE_(call))
#define LPC_RANK_(x) LPC_WORD_(x)

#define lpc_unit_id(bytes, size) LPC_VALUE_(lpc_unit_id(bytes, size))
#define lpc_describe(...) LPC_CALL_(lpc_describe(__VA_ARGS__))
#define lpc_describe_text(file, text) LPC_CALL_(lpc_describe_text(file, text))
#define lpc_describe_opcode(opcode, name) LPC_CALL_(lpc_describe_opcode(opcode, name))
#define lpc_current_state() LPC_WORD_(0)
#define lpc_wants_comparisons() 0
#define lpc_mute(muted) LPC_CALL_(lpc_mute(muted))

/* A bare 0 as a statement would draw a warning. */
LPC_INLINE_ int lpc_discardable_(int value) {
    return value;
}

#else

#define LPC_ON_
#define LPC_CALL_(call) call
#define LPC_VALUE_(call) call
#define LPC_TEST_(call) call

/* A rank is a word that sorts as the value does. NaN ranks as zero, or it would be a best that
 * nothing beats. There is no branch here, since it would be an edge of the caller. */
LPC_INLINE_ lpc_word lpc_rank_real_(double x) {
    const lpc_word infinity = LPC_WORD_(0x7ff) << 52;
    lpc_word bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    bits &= ((infinity - (bits & ~LPC_TOP_BIT_)) >> 63) - 1;
    return bits ^ (-(bits >> 63) | LPC_TOP_BIT_);
}

#if defined(LPC_OTHER_ENGINE_)
/* Each rank takes a cell there, so ranks are levels: exact up to 2048, then 0.1% apart. */
#define LPC_RANK_(x) (lpc_rank_real_((double)(x)) >> 42)
#elif defined(__cplusplus)
#define LPC_RANK_(x) lpc_rank_(x)
/* clang-format off */
extern "C++" {
template <typename T> LPC_INLINE_ lpc_word lpc_rank_(T x) { return LPC_WORD_(x) ^ LPC_TOP_BIT_; }
LPC_INLINE_ lpc_word lpc_rank_(unsigned long x) { return x; }
LPC_INLINE_ lpc_word lpc_rank_(unsigned long long x) { return x; }
LPC_INLINE_ lpc_word lpc_rank_(float x) { return lpc_rank_real_(double(x)); }
LPC_INLINE_ lpc_word lpc_rank_(double x) { return lpc_rank_real_(x); }
LPC_INLINE_ lpc_word lpc_rank_(long double x) { return lpc_rank_real_(double(x)); }
}
/* clang-format on */
#else
/* C99 cannot ask for x's type, but it can compute in that type without evaluating x. */
#define LPC_IS_REAL_(x) ((0 ? (x) : 1) / 2 > 0)
#define LPC_IS_SIGNED_(x) (((0 ? (x) : 0) - 1) / 2 < 1)
#define LPC_RANK_(x)                                                                               \
    (LPC_IS_REAL_(x) ? lpc_rank_real_((double)(x))                                                 \
                     : LPC_WORD_(x) ^ LPC_WORD_(LPC_IS_SIGNED_(x)) << 63)
#endif

#endif

#ifdef LPC_OTHER_ENGINE_

/* The rest is the runtime for libFuzzer and AFL++. Each feature is hashed to a cell: a byte that
 * the engine zeroes before a run and reads as a hit count after it. It needs clang. */

/* libFuzzer scans every cell on every run. A multiple of 8, the same in all translation units. */
#ifndef LPC_CELLS
#define LPC_CELLS 16384
#endif

#ifndef LPC_MAX_STEPS
#define LPC_MAX_STEPS 1000000
#endif

/* With `weak`, the linker would keep each translation unit's copy in the section. */
#define LPC_SHARED_ __attribute__((selectany, used))

typedef struct {
    lpc_word steps, unit, pc, opcode, state;
    int muted, rejected, marked;
} lpc_run_;

/* The best rank of one LPC_MAX slot. The owner is its key and run, so none needs clearing. */
typedef struct {
    lpc_word owner, rank;
} lpc_record_;

#ifdef __cplusplus
extern "C" {
#endif

LPC_SHARED_ lpc_run_ lpc_this_run_ = {0, 0, 0, 0, 0, 0, 0, 0};
LPC_SHARED_ lpc_word lpc_runs_ = 0;
LPC_SHARED_ lpc_record_ lpc_records_[256] = {{0, 0}};

/* Functions are declared under private names, so as not to clash with their own headers. */
int lpc_print_(int descriptor, const char *format, ...) __asm__("dprintf");

#ifdef LPC_LIBFUZZER

LPC_SHARED_ __attribute__((section("__libfuzzer_extra_counters"),
                           aligned(8))) volatile unsigned char lpc_cells_[LPC_CELLS] = {0};
#define LPC_CELL_(index) lpc_cells_[index]

void lpc_trace_32_(unsigned a, unsigned b) __asm__("__sanitizer_cov_trace_cmp4");
void lpc_trace_64_(lpc_word a, lpc_word b) __asm__("__sanitizer_cov_trace_cmp8");
void lpc_trace_bytes_(void *caller, const void *a, const void *b, size_t size,
                      int order) __asm__("__sanitizer_weak_hook_memcmp");
#define LPC_TRACE_(a, b)                                                                           \
    (((a) | (b)) >> 32 ? lpc_trace_64_(a, b) : lpc_trace_32_((unsigned)(a), (unsigned)(b)))
#define LPC_TRACE_BYTES_(a, b, size) lpc_trace_bytes_(__builtin_return_address(0), a, b, size, 1)

#else

/* AFL++ takes these for edges: it enlarges its map and gives each the index of a byte there. */
LPC_SHARED_
__attribute__((section("__sancov_guards"))) volatile unsigned lpc_cells_[LPC_CELLS] = {0};

/* Under its plain name, AFL++'s pass would rename its own declaration and fail to link. */
extern unsigned char *lpc_afl_map_ __asm__("\001__afl_area_ptr");
#define LPC_CELL_(index) lpc_afl_map_[lpc_cells_[index]]

void lpc_trace_64_(lpc_word a, lpc_word b, unsigned char kind) __asm__("__cmplog_ins_hook8");
void lpc_trace_bytes_(const void *a, const void *b, lpc_word size) __asm__("__cmplog_rtn_hook_n");
#define LPC_TRACE_(a, b) lpc_trace_64_(a, b, 1 /* a test for equality */)
#define LPC_TRACE_BYTES_(a, b, size) lpc_trace_bytes_(a, b, size)

#endif

#ifdef __cplusplus
}
#endif

LPC_HIDE_FROM_AFL_(lpc_step)
LPC_HIDE_FROM_AFL_(lpc_types)
LPC_HIDE_FROM_AFL_(lpc_fault)
LPC_HIDE_FROM_AFL_(lpc_cmp)
LPC_HIDE_FROM_AFL_(lpc_cmp_bytes)
LPC_HIDE_FROM_AFL_(lpc_set)
LPC_HIDE_FROM_AFL_(lpc_inc)
LPC_HIDE_FROM_AFL_(lpc_max)
LPC_HIDE_FROM_AFL_(lpc_state)
LPC_HIDE_FROM_AFL_(lpc_current_state)
LPC_HIDE_FROM_AFL_(lpc_mute)
LPC_HIDE_FROM_AFL_(lpc_wants_comparisons)
LPC_HIDE_FROM_AFL_(lpc_reject)
LPC_HIDE_FROM_AFL_(lpc_error)
LPC_HIDE_FROM_AFL_(lpc_unit_id)

/* Neither engine announces an input, but cell 0 is zero again when one begins. */
LPC_INLINE_ lpc_run_ *lpc_current_run_(void) {
    if (!LPC_CELL_(0)) {
        LPC_CELL_(0) = 1;
        __builtin_memset(&lpc_this_run_, 0, sizeof lpc_this_run_);
        lpc_runs_++;
    }
    return &lpc_this_run_;
}

/* Counts a hit of this feature, in the run's state, up to `most` hits. The low byte is added after
 * hashing, so that the values of a byte never collide with each other. */
LPC_INLINE_ void lpc_hit_(lpc_run_ *run, lpc_word feature, unsigned char most) {
    lpc_word index = 1 + (lpc_mix_(feature >> 8, run->state) + (feature & 0xff)) % (LPC_CELLS - 1);
    if (run->muted || run->rejected) return;
    if (LPC_CELL_(index) < most) LPC_CELL_(index) = (unsigned char)(LPC_CELL_(index) + 1);
    run->marked = 1;
}

/* Measured from the cells, an address survives address-space randomization. */
LPC_INLINE_ lpc_word lpc_at_(const void *site, lpc_word value) {
    return lpc_mix_(LPC_WORD_(site) - LPC_WORD_(lpc_cells_), value >> 8) << 8 | (value & 0xff);
}

/* A comparison is coverage by how much of it matched, at its site and logical PC. */
LPC_INLINE_ void lpc_hit_match_(const void *site, lpc_word matched) {
    lpc_run_ *run = lpc_current_run_();
    lpc_hit_(run, lpc_mix_(lpc_mix_(run->unit, run->pc), lpc_at_(site, matched)), 1);
}

LPC_API_ lpc_bool lpc_step(lpc_word unit, lpc_word pc, lpc_word opcode, lpc_word height,
                           const char *site) {
    lpc_run_ *run = lpc_current_run_();
    lpc_word place = lpc_mix_(unit, pc);
    int loops = run->steps && unit == run->unit && pc <= run->pc;
    lpc_hit_(run, lpc_mix_(place, run->pc), loops ? 255 : 1);
    if (height) lpc_hit_(run, lpc_mix_(~place, height), 1);
    if (opcode || run->opcode) lpc_hit_(run, lpc_at_(site, lpc_mix_(run->opcode, opcode)), 1);
    run->unit = unit;
    run->pc = pc;
    run->opcode = opcode;
    return ++run->steps > LPC_MAX_STEPS;
}

LPC_API_ void lpc_types(lpc_word a, lpc_word b, const char *site) {
    lpc_run_ *run = lpc_current_run_();
    lpc_hit_(run, lpc_at_(site, lpc_mix_(lpc_mix_(run->opcode, a), b)), 1);
}

/* These engines store nothing but the input, so a failure that needs a fault would not repeat. */
LPC_API_ lpc_bool lpc_fault(const char *name) {
    (void)name;
    return 0;
}

LPC_API_ void lpc_cmp(lpc_word a, lpc_word b) {
    lpc_word equal_bytes = 0;
    for (int shift = 0; shift < 64; shift += 8) equal_bytes += !((a ^ b) >> shift & 0xff);
    lpc_hit_match_(__builtin_return_address(0), equal_bytes);
    LPC_TRACE_(a, b);
}

LPC_API_ void lpc_cmp_bytes(const void *a, size_t a_size, const void *b, size_t b_size) {
    size_t size = a_size < b_size ? a_size : b_size, prefix = 0;
    while (prefix < size && ((const char *)a)[prefix] == ((const char *)b)[prefix]) prefix++;
    lpc_hit_match_(__builtin_return_address(0), prefix * 2 + (a_size == b_size));
    if (prefix < size) LPC_TRACE_BYTES_(a, b, size);
}

LPC_API_ void lpc_set(lpc_word value, const char *site) {
    lpc_hit_(lpc_current_run_(), lpc_at_(site, value), 1);
}

LPC_API_ void lpc_inc(lpc_word value, const char *site) {
    lpc_hit_(lpc_current_run_(), lpc_at_(site, value), 255);
}

/* These engines keep no maxima, so each level that betters the run's best is coverage. */
LPC_API_ void lpc_max(lpc_word key, lpc_word rank, const char *site) {
    lpc_run_ *run = lpc_current_run_();
    lpc_word slot = lpc_mix_(lpc_at_(site, key), run->state), owner = slot + lpc_runs_;
    lpc_record_ *record = &lpc_records_[slot % (sizeof lpc_records_ / sizeof *lpc_records_)];
    if (run->muted || (record->owner == owner && record->rank >= rank)) return;
    record->owner = owner;
    record->rank = rank;
    lpc_hit_(run, lpc_mix_(slot, rank), 1);
}

LPC_API_ void lpc_state(lpc_word state, const char *site) {
    lpc_run_ *run = lpc_current_run_();
    if (state != run->state) lpc_hit_(run, lpc_at_(site, state), 1);
    run->state = state;
}

LPC_API_ lpc_word lpc_current_state(void) {
    return lpc_current_run_()->state;
}

LPC_API_ void lpc_mute(int muted) {
    lpc_current_run_()->muted = muted;
}

LPC_API_ lpc_bool lpc_wants_comparisons(void) {
    return !lpc_current_run_()->muted;
}

LPC_API_ void lpc_reject(void) {
    lpc_run_ *run = lpc_current_run_();
    if (run->marked)
        for (size_t index = 1; index < LPC_CELLS; index++) LPC_CELL_(index) = 0;
    run->marked = 0;
    run->rejected = 1;
}

LPC_API_ void lpc_error(void) {}

LPC_API_ void lpc_finding(const char *text, const char *site) {
    lpc_print_(2, "%s: %s\n", site, text ? text : "the guest failed");
    __builtin_abort();
}

LPC_API_ void lpc_finding_at(lpc_word key, const char *text, const char *site) {
    (void)key;
    lpc_finding(text, site);
}

LPC_API_ lpc_word lpc_unit_id(const void *bytes, size_t size) {
    lpc_word id = size;
    for (size_t i = 0; i < size; i++) id = lpc_mix_(id, ((const unsigned char *)bytes)[i]);
    return id;
}

LPC_API_ void lpc_describe(lpc_word unit, lpc_word pc, const char *file, unsigned line,
                           int is_branch) {
    (void)unit, (void)pc, (void)file, (void)line, (void)is_branch;
}

LPC_API_ void lpc_describe_text(const char *file, const char *text) {
    (void)file, (void)text;
}

LPC_API_ void lpc_describe_opcode(lpc_word opcode, const char *name) {
    (void)opcode, (void)name;
}

#endif

#endif
