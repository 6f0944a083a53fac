/* ijon.h: the annotations of IJON and AFL++, on top of lpcfuzz.h, for gcc and clang.
 *
 * Sources that use them build unchanged with -include lpcfuzz/ijon.h. That reads this file ahead
 * of their feature macros, so it includes nothing from libc.
 *
 * Where the two differ, a name means what it does in IJON, or with -DLPC_IJON_AFL in AFL++. */
#if !defined(LPCFUZZ_IJON_H) && !defined(__ASSEMBLER__)
#define LPCFUZZ_IJON_H

#include "../lpcfuzz.h"

/* Annotated sources test for this. */
#if defined(LPC_ON_) && !defined(_USE_IJON)
#define _USE_IJON 1
#endif

#define IJON_SET(x) LPC_CALL_(lpc_set(LPC_WORD_(x), LPC_SITE_("IJON_SET(" #x ")")))
#define IJON_INC(x) LPC_CALL_(lpc_inc(LPC_WORD_(x), LPC_SITE_("IJON_INC(" #x ")")))

/* Up to eight numbers or pointers, each with a best input of its own. */
#define IJON_MAX(...) IJON_EACH_(IJON_MAX_, __VA_ARGS__)
#define IJON_MIN(...) IJON_EACH_(IJON_MIN_, __VA_ARGS__)

/* Every site that names a slot shares it. */
#define IJON_MAX_AT(slot, x) LPC_CALL_(ijon_max((ijon_u32_t)(slot), LPC_WORD_(x)))
#define IJON_MIN_AT(slot, x) LPC_CALL_(ijon_min((ijon_u32_t)(slot), LPC_WORD_(x)))

/* Once x has reached the limit, nothing counts as better. */
#define IJON_MAX_UNTIL(x, limit)                                                                   \
    LPC_BEST_(0, LPC_RANK_(ijon_lesser_(LPC_WORD_(x), LPC_WORD_(limit))), "IJON_MAX_UNTIL(" #x ")")
#define IJON_MAX_UNTIL_AT(slot, x, limit)                                                          \
    LPC_CALL_(ijon_max_until((ijon_u32_t)(slot), LPC_WORD_(x), LPC_WORD_(limit)))

/* A slot for each call stack. */
#define IJON_STACK_MAX(x) LPC_BEST_(ijon_hashstack(), IJON_RANK_(x), "IJON_STACK_MAX(" #x ")")
#define IJON_STACK_MIN(x) LPC_BEST_(ijon_hashstack(), ~IJON_RANK_(x), "IJON_STACK_MIN(" #x ")")

#ifdef LPC_IJON_AFL

/* Each difference, count of differing bits, edit distance, and count of leading zeros in 32 bits is
 * coverage, for each call stack. */
#define IJON_DIST(x, y) IJON_BY_STACK_(lpc_set, IJON_DISTANCE_(x, y), "IJON_DIST(" #x ", " #y ")")
#define IJON_CMP(x, y)                                                                             \
    IJON_BY_STACK_(lpc_inc, __builtin_popcount((ijon_u32_t)(x) ^ (ijon_u32_t)(y)),                 \
                   "IJON_CMP(" #x ", " #y ")")
#define IJON_STRDIST(x, y)                                                                         \
    IJON_BY_STACK_(lpc_set, ijon_strdist(x, y), "IJON_STRDIST(" #x ", " #y ")")
#define IJON_BITS(x)                                                                               \
    IJON_BY_STACK_(lpc_set, ijon_leading_zeros_((ijon_u32_t)(x)), "IJON_BITS(" #x ")")
#define IJON_BY_STACK_(mark, x, what)                                                              \
    LPC_CALL_(mark(lpc_mix_(ijon_hashstack(), LPC_WORD_(x)), LPC_SITE_(what)))

#else

/* These reward a smaller difference, fewer differing bits, a longer common prefix, and each count
 * of leading zeros. */
#define IJON_DIST(x, y) LPC_BEST_(0, ~LPC_RANK_(IJON_DISTANCE_(x, y)), "IJON_DIST(" #x ", " #y ")")
#define IJON_CMP(x, y)                                                                             \
    LPC_BEST_(0, ~LPC_RANK_(__builtin_popcountll(LPC_WORD_(x) ^ LPC_WORD_(y))),                    \
              "IJON_CMP(" #x ", " #y ")")
#define IJON_STRDIST(x, y)                                                                         \
    LPC_BEST_(0, LPC_RANK_(ijon_strdist(x, y)), "IJON_STRDIST(" #x ", " #y ")")
#define IJON_BITS(x)                                                                               \
    LPC_CALL_(lpc_set(ijon_leading_zeros_(LPC_WORD_(x)), LPC_SITE_("IJON_BITS(" #x ")")))

#endif

/* XORs x into the state. */
#define IJON_STATE(x) LPC_CALL_(ijon_toggle_(LPC_WORD_(x), LPC_SITE_("IJON_STATE(" #x ")")))

/* The expression's value, in any build, computed under a state of this site's own. A cleanup
 * leaves that state, so the expression may be void, or throw. */
#ifdef LPC_ON_
#define IJON_CTX(expression)                                                                       \
    __extension__({                                                                                \
        __attribute__((cleanup(ijon_cross_), unused)) const char *ijon_site_ =                     \
            LPC_SITE_("IJON_CTX(" #expression ")");                                                \
        ijon_cross_(&ijon_site_);                                                                  \
        expression;                                                                                \
    })
#else
#define IJON_CTX(expression) (expression)
#endif

/* A pointer counts as its address. */
#ifdef __cplusplus
/* clang-format off */
extern "C++" {
template <typename T> LPC_INLINE_ T ijon_number_(T x) { return x; }
template <typename T> LPC_INLINE_ lpc_word ijon_number_(T *x) { return LPC_WORD_(x); }
}
/* clang-format on */
#else
#define ijon_number_(x)                                                                            \
    __builtin_choose_expr(__builtin_classify_type(x) == __builtin_classify_type(""), LPC_WORD_(x), \
                          (x))
#endif

#define IJON_RANK_(x) LPC_RANK_(ijon_number_(x))
#define IJON_DISTANCE_(x, y)                                                                       \
    ijon_distance_((long double)ijon_number_(x), (long double)ijon_number_(y))
#define IJON_MAX_(key, x) LPC_BEST_(key, IJON_RANK_(x), "IJON_MAX(" #x ")")
#define IJON_MIN_(key, x) LPC_BEST_(key, ~IJON_RANK_(x), "IJON_MIN(" #x ")")
#define IJON_EACH_1_(f, a) f(0, a)
#define IJON_EACH_2_(f, a, b) (f(0, a), f(1, b))
#define IJON_EACH_3_(f, a, b, c) (f(0, a), f(1, b), f(2, c))
#define IJON_EACH_4_(f, a, b, c, d) (f(0, a), f(1, b), f(2, c), f(3, d))
#define IJON_EACH_5_(f, a, b, c, d, e) (IJON_EACH_4_(f, a, b, c, d), f(4, e))
#define IJON_EACH_6_(f, a, b, c, d, e, g) (IJON_EACH_5_(f, a, b, c, d, e), f(5, g))
#define IJON_EACH_7_(f, a, b, c, d, e, g, h) (IJON_EACH_6_(f, a, b, c, d, e, g), f(6, h))
#define IJON_EACH_8_(f, a, b, c, d, e, g, h, i) (IJON_EACH_7_(f, a, b, c, d, e, g, h), f(7, i))
#define IJON_NINTH_(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define IJON_EACH_(f, ...)                                                                         \
    IJON_NINTH_(__VA_ARGS__, IJON_EACH_8_, IJON_EACH_7_, IJON_EACH_6_, IJON_EACH_5_, IJON_EACH_4_, \
                IJON_EACH_3_, IJON_EACH_2_, IJON_EACH_1_, 0)                                       \
    (f, __VA_ARGS__)

/* Begins a function whose branches and loops are not the target's coverage. */
#define IJON_UNTRACED_(type, name, parameters)                                                     \
    LPC_UNTRACED type name parameters;                                                             \
    LPC_HIDE_FROM_AFL_(name) LPC_UNTRACED type name parameters

typedef __UINT32_TYPE__ ijon_u32_t;
typedef lpc_word ijon_u64_t;

LPC_INLINE_ ijon_u64_t ijon_simple_hash(ijon_u64_t value) {
    return lpc_mix_(value, 0);
}

LPC_INLINE_ ijon_u32_t ijon_hashint(ijon_u32_t old, ijon_u32_t value) {
    return (ijon_u32_t)lpc_mix_(old, value);
}

IJON_UNTRACED_(ijon_u32_t, ijon_hashmem, (ijon_u32_t old, const void *bytes, size_t size)) {
    for (size_t i = 0; i < size; i++) old = ijon_hashint(old, ((const unsigned char *)bytes)[i]);
    return old;
}

LPC_INLINE_ ijon_u32_t ijon_hashstr(ijon_u32_t old, const char *text) {
    return ijon_hashmem(old, text, __builtin_strlen(text));
}

#ifdef LPC_IJON_AFL

/* The fewest insertions, deletions and replacements that make one the other. That takes quadratic
 * time, so beyond 256 bytes it is the number of places that differ, up to 1024. */
IJON_UNTRACED_(ijon_u32_t, ijon_edits_,
               (const char *a, size_t a_size, const char *b, size_t b_size)) {
    enum { LONGEST = 256, MOST = 1024 };
    size_t row[LONGEST + 1], size = a_size > b_size ? a_size : b_size, edits = 0;
    if (size > LONGEST) {
        for (size_t i = 0; i < size && edits < MOST; i++)
            edits += i >= a_size || i >= b_size || a[i] != b[i];
        return (ijon_u32_t)edits;
    }
    for (size_t j = 0; j <= b_size; j++) row[j] = j;
    for (size_t i = 0; i < a_size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_size; j++) {
            size_t replaced = diagonal + (a[i] != b[j]);
            diagonal = row[j + 1];
            size_t shifted = 1 + (row[j] < diagonal ? row[j] : diagonal);
            row[j + 1] = replaced < shifted ? replaced : shifted;
        }
    }
    return (ijon_u32_t)row[b_size];
}

/* A null pointer counts as empty. */
IJON_UNTRACED_(ijon_u32_t, ijon_strdist, (const char *a, const char *b)) {
    return ijon_edits_(a, a ? __builtin_strlen(a) : 0, b, b ? __builtin_strlen(b) : 0);
}

IJON_UNTRACED_(ijon_u32_t, ijon_memdist, (const void *a, const void *b, size_t size)) {
    return ijon_edits_((const char *)a, a ? size : 0, (const char *)b, b ? size : 0);
}

#else

/* Despite their names, these two give the length of the common prefix. */
IJON_UNTRACED_(ijon_u32_t, ijon_strdist, (const char *a, const char *b)) {
    ijon_u32_t length = 0;
    while (a[length] && a[length] == b[length]) length++;
    return length;
}

IJON_UNTRACED_(ijon_u32_t, ijon_memdist, (const void *a, const void *b, size_t size)) {
    size_t length = 0;
    while (length < size && ((const char *)a)[length] == ((const char *)b)[length]) length++;
    return (ijon_u32_t)length;
}

#endif

IJON_UNTRACED_(lpc_word, ijon_lesser_, (lpc_word a, lpc_word b)) {
    return a < b ? a : b;
}

IJON_UNTRACED_(lpc_word, ijon_leading_zeros_, (lpc_word value)) {
    return LPC_WORD_(value ? __builtin_clzll(value) : 64);
}

/* A long double holds any 64-bit integer, signed or not, so the difference cannot wrap. */
LPC_INLINE_ double ijon_distance_(long double a, long double b) {
    return __builtin_fabs((double)(a - b));
}

LPC_INLINE_ void ijon_toggle_(lpc_word bits, const char *site) {
    LPC_CALL_(lpc_state(lpc_current_state() ^ bits, site));
}

/* Enters a site's context, or leaves it again. */
LPC_INLINE_ void ijon_cross_(const char *const *site) {
    ijon_toggle_(ijon_hashstr(0, *site), *site);
}

/* The functions have no site of their own: a slot means the same wherever it is named. */
LPC_INLINE_ void ijon_max(ijon_u32_t slot, ijon_u64_t value) {
    LPC_CALL_(lpc_max(slot, LPC_RANK_(value), "ijon_max"));
}

LPC_INLINE_ void ijon_min(ijon_u32_t slot, ijon_u64_t value) {
    LPC_CALL_(lpc_max(slot, ~LPC_RANK_(value), "ijon_min"));
}

LPC_INLINE_ void ijon_max_until(ijon_u32_t slot, ijon_u64_t value, ijon_u64_t limit) {
    ijon_max(slot, ijon_lesser_(value, limit));
}

LPC_INLINE_ void ijon_set(ijon_u32_t slot, ijon_u32_t value) {
    LPC_CALL_(lpc_set(LPC_WORD_(slot) << 32 | value, "ijon_set"));
}

LPC_INLINE_ void ijon_inc(ijon_u32_t slot, ijon_u32_t value) {
    LPC_CALL_(lpc_inc(LPC_WORD_(slot) << 32 | value, "ijon_inc"));
}

LPC_INLINE_ void ijon_map_set(ijon_u32_t value) {
    LPC_CALL_(lpc_set(value, "ijon_map_set"));
}

LPC_INLINE_ void ijon_map_inc(ijon_u32_t value) {
    LPC_CALL_(lpc_inc(value, "ijon_map_inc"));
}

LPC_INLINE_ void ijon_xor_state(ijon_u32_t bits) {
    ijon_toggle_(bits, "ijon_xor_state");
}

/* The state becomes the low bytes of the last four values pushed. */
LPC_INLINE_ void ijon_push_state(ijon_u32_t value) {
    ijon_u32_t state = (ijon_u32_t)lpc_current_state() << 8 | (value & 0xff);
    LPC_CALL_(lpc_state(state, "ijon_push_state"));
}

LPC_INLINE_ void ijon_reset_state(void) {
    LPC_CALL_(lpc_state(0, "ijon_reset_state"));
}

LPC_INLINE_ void ijon_enable_feedback(void) {
    lpc_mute(0);
}

LPC_INLINE_ void ijon_disable_feedback(void) {
    lpc_mute(1);
}

#ifdef __cplusplus
extern "C" {
#endif

/* ijon_hashstack is a hash of the target's own frames, the same in every process. */
#ifdef LPC_OTHER_ENGINE_

/* <unwind.h> would bring in libc. */
int ijon_unwind_(int (*visit)(void *, void *), void *argument) __asm__("_Unwind_Backtrace");
size_t ijon_frame_address_(void *frame) __asm__("_Unwind_GetIP");
size_t ijon_frame_function_(void *frame) __asm__("_Unwind_GetRegionStart");

/* libFuzzer comes to this function by several paths, which must not count. */
__attribute__((weak)) void
ijon_libfuzzer_caller_(void) __asm__("_ZN6fuzzer6Fuzzer15ExecuteCallbackEPKhm");

/* Address-space randomization leaves the offset in a page alone. */
IJON_UNTRACED_(int, ijon_hash_frame_, (void *frame, void *argument)) {
    ijon_u32_t *hash = (ijon_u32_t *)argument;
    if (ijon_frame_function_(frame) == (size_t)ijon_libfuzzer_caller_) return 1;
    *hash = ijon_hashint(*hash, ijon_frame_address_(frame) % 4096);
    return 0;
}

LPC_INLINE_ ijon_u32_t ijon_hashstack(void) {
    ijon_u32_t hash = 0;
    ijon_unwind_(ijon_hash_frame_, &hash);
    return hash;
}

#else

lpc_word lpc_stack_hash(void);

LPC_INLINE_ ijon_u32_t ijon_hashstack(void) {
    return (ijon_u32_t)LPC_VALUE_(lpc_stack_hash());
}

#endif

#ifdef __cplusplus
}
#endif

#define ijon_hashstack_backtrace ijon_hashstack

#endif
