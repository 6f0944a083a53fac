/* One tiny puzzle for each mechanism of the search; the first argument names it. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef bool Puzzle(const uint8_t *data, size_t size);

/* For code that shows the fuzzer no edge and no comparison. */
#define OPAQUE __attribute__((noinline, no_sanitize("coverage")))

/* Not constants, or they would be learned as tokens. */
static volatile uint64_t secret = 0x1badc0de5eedf00d, zero;

OPAQUE static uint64_t scramble(uint64_t word) {
    word = (word + 1) * 0x9e3779b97f4a7c15;
    word = (word ^ word >> 29) * 0xd6e8feb86659fd93;
    return word ^ word >> 32;
}

OPAQUE static uint64_t hash(const void *bytes, size_t size) {
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++) word = scramble(word ^ ((const uint8_t *)bytes)[i]);
    return word;
}

OPAQUE static bool same(uint64_t a, uint64_t b) {
    return a == b;
}

OPAQUE static uint64_t load(const uint8_t *data, size_t size, size_t at, size_t width) {
    uint64_t word = 0;
    if (at + width <= size) memcpy(&word, data + at, width);
    return word;
}

/* How many bytes from `start` on spell a combination of digits below `base`. */
OPAQUE static size_t tumblers(const uint8_t *data, size_t size, size_t start, unsigned base) {
    size_t open = 0;
    while (start + open < size && data[start + open] == scramble(open) % base) open++;
    return open;
}

/* The same, but wrong bytes are passed over. */
OPAQUE static size_t loose_tumblers(const uint8_t *data, size_t size) {
    size_t open = 0;
    for (size_t i = 0; i < size; i++) open += data[i] == scramble(open) % 256;
    return open;
}

/* Takes a step under `depth` calls of the host, whose places spell `path` in base 3. */
__attribute__((optnone)) OPAQUE static void call_guest(size_t path, int depth) {
    /* NOLINTBEGIN(bugprone-branch-clone): each call returns to another place */
    if (!depth)
        LPC_STEP(0, 0, 0, 0);
    else if (path % 3 == 0)
        call_guest(path / 3, depth - 1);
    else if (path % 3 == 1)
        call_guest(path / 3, depth - 1);
    else
        call_guest(path / 3, depth - 1);
    /* NOLINTEND(bugprone-branch-clone) */
}

#define LOCK(name, depth, count, annotation)                                                       \
    static bool name(const uint8_t *data, size_t size) {                                           \
        size_t open = count;                                                                       \
        annotation;                                                                                \
        return same(open, depth);                                                                  \
    }

LOCK(pc, 20, tumblers(data, size, 0, 256), LPC_STEP(0, open, 0, 0))
LOCK(height, 20, tumblers(data, size, 0, 256), LPC_STEP(0, 0, 0, open))
LOCK(ops, 20, tumblers(data, size, 0, 256), LPC_STEP(0, 0, open, 0))
LOCK(op_height, 20, tumblers(data, size, 0, 256), LPC_STEP(0, 0, open % 4, 1 + open / 4))
LOCK(types, 20, tumblers(data, size, 0, 256), LPC_TYPES(open % 4, open / 4))
LOCK(reentry, 20, tumblers(data, size, 0, 256), LPC_STEP(0, 0, 0, 0); call_guest(open, 3))
LOCK(values, 20, tumblers(data, size, 0, 256), LPC_SET(open))
LOCK(state, 20, tumblers(data, size, 0, 256), LPC_STATE(open))
LOCK(progress, 20, tumblers(data, size, 0, 256), LPC_MAX(open))
LOCK(long_lock, 100, tumblers(data, size, 0, 256), LPC_SET(open))
LOCK(small_digits, 400, tumblers(data, size, 0, 8), LPC_SET(open))
LOCK(far_lock, 20, tumblers(data, size, 500, 256), LPC_SET(open))
LOCK(loose_lock, 30, loose_tumblers(data, size), LPC_SET(open))
LOCK(noisy_lock, 20, tumblers(data, size, 0, 256), LPC_SET(open); LPC_SET(hash(data, size)))
LOCK(crowded_lock, 1000, tumblers(data, size, 0, 8), LPC_MAX(open);
     LPC_STEP(0, size % 4, size % 4, size % 4); LPC_SET(size % 4))

OPAQUE static uint32_t substitute(uint32_t word) {
    uint32_t result = 0;
    for (int shift = 0; shift < 32; shift += 8) result |= ((word >> shift) * 77 + 5) % 256 << shift;
    return result;
}

static bool closest_miss(const uint8_t *data, size_t size) {
    return substitute(load(data, size, 0, 4)) == (uint32_t)secret;
}

static bool little_endian(const uint8_t *data, size_t size) {
    return load(data, size, 3, 8) == secret;
}

OPAQUE static uint64_t five_bytes_big_end_first(uint64_t word) {
    return __builtin_bswap64(word) >> 24;
}

static bool big_endian(const uint8_t *data, size_t size) {
    return five_bytes_big_end_first(load(data, size, 1, 5)) == secret >> 24;
}

static bool off_by_one(const uint8_t *data, size_t size) {
    uint64_t word = load(data, size, 0, 8);
    return word > secret && same(word, secret + 1);
}

static bool decimal(const uint8_t *data, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size && data[i] >= '0' && data[i] <= '9'; i++)
        number = number * 10 + data[i] - '0';
    return number == secret;
}

static bool length(const uint8_t *data, size_t size) {
    (void)data;
    return size * 2 + 5 == 6001 + zero;
}

static bool string(const uint8_t *data, size_t size) {
    uint64_t key[2] = {secret, ~secret};
    return size >= 20 && memcmp(data + 4, key, sizeof key) == 0;
}

static bool guest_string(const uint8_t *data, size_t size) {
    uint64_t key[2] = {secret, ~secret};
    LPC_CMP_BYTES(data, size, key, sizeof key);
    return same(hash(data, size), hash(key, sizeof key));
}

/* Sixty guest comparisons that all pass through one host comparison. */
static bool one_host_site(const uint8_t *data, size_t size) {
    for (size_t at = 0; at < 60; at++) {
        LPC_STEP(0, at, 0, 0);
        if (load(data, size, 4 * at, 4) != (uint32_t)scramble(at)) return false;
    }
    return true;
}

static bool line(const uint8_t *data, size_t size) {
    return load(data, size, 2, 8) * 0x1234567 + 89 == secret;
}

OPAQUE static uint32_t xorshift(uint32_t word) {
    word ^= word << 13;
    word ^= word >> 17;
    return word ^ word << 5;
}

static bool bit_linear(const uint8_t *data, size_t size) {
    return xorshift(load(data, size, 0, 4)) == (uint32_t)secret;
}

static bool out_of_order(const uint8_t *data, size_t size) {
    if (size != 200) return false;
    for (size_t check = 0; check < 20; check++) {
        LPC_STEP(0, check, 0, 0);
        if (!same(data[check * 77 % 200], scramble(check) % 256)) return false;
    }
    return true;
}

__attribute__((noinline)) static bool word_is_right(const uint8_t *data, size_t size, size_t at) {
    return load(data, size, 4 * at, 4) * 3 == (scramble(at) & 0xffffffff) * 3;
}

static bool all_at_once(const uint8_t *data, size_t size) {
    unsigned right = 0;
    for (size_t at = 0; at < 6; at++) right += word_is_right(data, size, at);
    return same(right, 6);
}

/* The key is compared, but never with the input. */
static bool overheard(const uint8_t *data, size_t size) {
    uint64_t key = secret, other = zero;
    return memcmp(&key, &other, sizeof key) != 0 &&
           same(scramble(load(data, size, 0, 8)), scramble(key));
}

static bool hashed_literal(const uint8_t *data, size_t size) {
    return same(hash(data, size), hash("open-sesame", 11));
}

/* Each half is in one of the seeds. */
static bool two_halves(const uint8_t *data, size_t size) {
    unsigned halves =
        same(load(data, size, 0, 8), secret) + 2 * same(load(data, size, 8, 8), ~secret);
    LPC_SET(halves);
    return same(halves, 3);
}

/* A record is a length, a key, a flag and bytes that do not matter. It has no solution. */
static bool counted_record(const uint8_t *data, size_t size) {
    uint64_t is_valid =
        same(load(data, size, 0, 1) + 1, size) & same(load(data, size, 1, 8), secret);
    LPC_SET(is_valid << (load(data, size, 9, 1) & 1));
    return false;
}

/* The seed has the right phrases, in the wrong places. */
static bool rephrased(const uint8_t *data, size_t size) {
    static const char seed[] = "join(pad(right, 2), cut(left, 10))\n";
    static const char goal[] = "join(cut(left, 10), cut(left, 10))\n";
    LPC_SET(same(hash(data, size), hash(seed, sizeof seed - 1)));
    return same(hash(data, size), hash(goal, sizeof goal - 1));
}

OPAQUE static uint64_t load_big(const uint8_t *data, size_t width) {
    uint64_t word = 0;
    for (size_t i = 0; i < width; i++) word = word << 8 | data[i];
    return word;
}

/* Keeps the compiler from merging a check with what it guards. */
static volatile int checks_passed;
#define REQUIRE(condition)                                                                         \
    if (!(condition)) return false;                                                                \
    checks_passed++

static bool has_secret_text(const uint8_t *data, size_t size) {
    uint64_t key[2] = {secret, ~secret};
    return size >= sizeof key && memcmp(data, key, sizeof key) == 0;
}

static bool sum_first(const uint8_t *data, size_t size) {
    REQUIRE(size >= 24);
    REQUIRE(load(data, size, 0, 8) == hash(data + 8, size - 8));
    return load(data, size, 13, 8) == secret;
}

/* The input must grow behind the checksum, which moves with its end. */
static bool sum_last(const uint8_t *data, size_t size) {
    REQUIRE(size >= 4);
    REQUIRE(load_big(data + size - 3, 3) == hash(data, size - 3) >> 40);
    REQUIRE(size >= 70);
    return has_secret_text(data + 50, size - 53);
}

/* Eight bytes that are compared one by one, in the middle of the input. */
static bool sum_bytewise(const uint8_t *data, size_t size) {
    REQUIRE(size >= 40);
    uint64_t sum = hash(data, 16);
    for (size_t i = 0; i < 8; i++) {
        REQUIRE(data[20 + i] == (uint8_t)(sum >> 8 * i));
    }
    return load(data, size, 4, 8) == secret;
}

static bool digest(const uint8_t *data, size_t size) {
    REQUIRE(size >= 32);
    uint64_t sum[2] = {hash(data + 16, size - 16), hash(data + 17, size - 17)};
    REQUIRE(memcmp(data, sum, sizeof sum) == 0);
    return load(data, size, 20, 8) * 0x1234567 + 89 == secret;
}

static bool nested_sums(const uint8_t *data, size_t size) {
    REQUIRE(size >= 24);
    REQUIRE(load_big(data, 4) == hash(data + 4, 20) >> 32);
    REQUIRE(load(data, size, 20, 4) == hash(data + 4, 16) >> 32);
    return has_secret_text(data + 4, 16);
}

OPAQUE static uint32_t residue_of(const uint8_t *data, size_t size) {
    return load_big(data + size - 4, 4) + hash(data, size - 4);
}

static bool residue(const uint8_t *data, size_t size) {
    REQUIRE(size >= 24);
    REQUIRE(residue_of(data, size) == 0);
    return load(data, size, 9, 8) == secret;
}

static bool guest_sum(const uint8_t *data, size_t size) {
    REQUIRE(size >= 20);
    uint64_t stored = load(data, size, 0, 4), sum = hash(data + 4, size - 4) >> 32;
    LPC_STEP(0, 0, 0, 0);
    LPC_CMP(sum, stored);
    REQUIRE(same(sum, stored));
    LPC_STEP(0, 1, 0, 0);
    LPC_CMP(load(data, size, 8, 8), secret);
    return same(load(data, size, 8, 8), secret);
}

/* The length is far from the name that must grow, and is not itself an operand. */
static bool framed_name(const uint8_t *data, size_t size) {
    REQUIRE(size >= 14);
    REQUIRE(load_big(data, 2) + 6 == size);
    REQUIRE(load(data, size, size - 4, 4) == hash(data, size - 4) >> 32);
    uint64_t key[3] = {secret, ~secret, secret * 3};
    LPC_CMP_BYTES(data + 10, size - 14, key, sizeof key);
    return same(hash(data + 10, size - 14), hash(key, sizeof key));
}

/* clang-format off */
#define PUZZLES(X)                                                                                 \
    X(pc) X(height) X(ops) X(values) X(state) X(progress) X(long_lock) X(small_digits) X(far_lock) \
    X(loose_lock) X(noisy_lock) X(crowded_lock) X(closest_miss) X(little_endian) X(big_endian)     \
    X(off_by_one) X(decimal) X(length) X(string) X(guest_string) X(one_host_site) X(line)          \
    X(bit_linear) X(out_of_order) X(all_at_once) X(overheard) X(hashed_literal) X(two_halves)     \
    X(rephrased) X(op_height) X(types) X(reentry) X(sum_first) X(sum_last) X(sum_bytewise)         \
    X(digest) X(nested_sums) X(residue) X(guest_sum) X(framed_name) X(counted_record)
/* clang-format on */

static Puzzle *puzzle;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
#define CHOOSE(name)                                                                               \
    if (*argc > 1 && strcmp((*argv)[1], #name) == 0) puzzle = name;
    PUZZLES(CHOOSE)
    if (!puzzle) exit(2);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (puzzle(data, size)) LPC_FINDING("solved");
    return 0;
}
