/* lpcfuzz.h: annotations that show a fuzzer what an interpreter's guest is doing.
 *
 * One file, C99 or C++, made to be copied into a project. lpcfuzz-cc turns it on with -DLPC_FUZZ.
 * Otherwise the macros compile to nothing and evaluate no argument. */
#ifndef LPCFUZZ_H
#define LPCFUZZ_H

#include <stddef.h>
#include <stdint.h>

/* The one line for a dispatch loop. `unit` is a stable id of the running function or program, never
 * an address; when the input is the program, use 0 or the function's index. Pass 0 for what you
 * lack. Its value turns true, and stays true, once this input's step budget is spent. */
#define LPC_STEP(unit, pc, opcode, height)                                                         \
    LPC_TEST_(lpc_step(LPC_WORD_(unit), LPC_WORD_(pc), LPC_WORD_(opcode), LPC_WORD_(height),       \
                       LPC_SITE_("LPC_STEP")))

/* The guest compared these. For what host tracing cannot see: interned strings, boxed or wide
 * numbers, table keys. */
#define LPC_CMP(a, b) LPC_CALL_(lpc_cmp(LPC_WORD_(a), LPC_WORD_(b)))
#define LPC_CMP_BYTES(a, a_size, b, b_size) LPC_CALL_(lpc_cmp_bytes(a, a_size, b, b_size))

/* Each value at this site is coverage. With LPC_INC, so is how often a run reports it. */
#define LPC_SET(x) LPC_CALL_(lpc_set(LPC_WORD_(x), LPC_SITE_("LPC_SET(" #x ")")))
#define LPC_INC(x) LPC_CALL_(lpc_inc(LPC_WORD_(x), LPC_SITE_("LPC_INC(" #x ")")))

/* Keep the input with the best value of x, for each key. A signed x may be negative. */
#define LPC_MAX(x) LPC_BEST_(0, LPC_RANK_(x), "LPC_MAX(" #x ")")
#define LPC_MIN(x) LPC_BEST_(0, ~LPC_RANK_(x), "LPC_MIN(" #x ")")
#define LPC_MAX_AT(key, x) LPC_BEST_(key, LPC_RANK_(x), "LPC_MAX_AT(" #key ", " #x ")")
#define LPC_MIN_AT(key, x) LPC_BEST_(key, ~LPC_RANK_(x), "LPC_MIN_AT(" #key ", " #x ")")

/* Later annotations and edges count anew for each state x. A run starts in state 0. */
#define LPC_STATE(x) LPC_CALL_(lpc_state(LPC_WORD_(x), LPC_SITE_("LPC_STATE(" #x ")")))

/* The verifier or parser refused this input. */
#define LPC_REJECT() LPC_CALL_(lpc_reject())

/* The guest failed. One finding for each unit and last pc; the process lives on. */
#define LPC_FINDING(text) LPC_CALL_(lpc_finding(text, LPC_SITE_("LPC_FINDING")))

#ifdef __cplusplus
extern "C" {
#define LPC_WORD_(x) uint64_t(x)
#else
#define LPC_WORD_(x) ((uint64_t)(x))
#endif

#define LPC_QUOTE_(x) #x
#define LPC_LINE_(line) LPC_QUOTE_(line)
#define LPC_SITE_(what) __FILE__ ":" LPC_LINE_(__LINE__) ": " what
#define LPC_BEST_(key, rank, what) LPC_CALL_(lpc_max(LPC_WORD_(key), rank, LPC_SITE_(what)))

/* Orders signed and unsigned values alike: flips the top bit if x's type can hold a -1. */
#define LPC_RANK_(x) (LPC_WORD_(x) ^ LPC_WORD_(((0 ? (x) : 0) - 1) / 2 < 1) << 63)

int lpc_step(uint64_t unit, uint64_t pc, uint64_t opcode, uint64_t height, const char *site);
void lpc_cmp(uint64_t a, uint64_t b);
void lpc_cmp_bytes(const void *a, size_t a_size, const void *b, size_t b_size);
void lpc_set(uint64_t value, const char *site);
void lpc_inc(uint64_t value, const char *site);
void lpc_max(uint64_t key, uint64_t rank, const char *site);
void lpc_state(uint64_t state, const char *site);
uint64_t lpc_current_state(void);
void lpc_mute(int muted);
void lpc_reject(void);
void lpc_finding(const char *text, const char *site);

#ifdef LPC_FUZZ

#define LPC_CALL_(call) call
#define LPC_TEST_(call) call

/* A unit id from the bytes that name or make up the unit. Compute it once, not at each step. */
uint64_t lpc_unit_id(const void *bytes, size_t size);

/* Tells reports where a guest instruction came from. Copies `file`. */
void lpc_describe(uint64_t unit, uint64_t pc, const char *file, unsigned line, int is_branch);

#else

/* The dead calls keep their arguments type-checked and "used". */
#define LPC_CALL_(call) (0 ? (call) : (void)0)
#define LPC_TEST_(call) lpc_discardable_(0 ? (call) : 0)

#ifdef __GNUC__
#define LPC_INLINE_ static inline __attribute__((always_inline, unused))
#else
#define LPC_INLINE_ static inline
#endif

/* A bare 0 as a statement would draw a warning. */
LPC_INLINE_ int lpc_discardable_(int value) {
    return value;
}

#define lpc_unit_id(bytes, size) LPC_WORD_(0 && (bytes) && (size))
#define lpc_describe(unit, pc, file, line, is_branch)                                              \
    LPC_CALL_(((void)(unit), (void)(pc), (void)(file), (void)(line), (void)(is_branch)))

#endif

#ifdef __cplusplus
}
#endif

#endif
