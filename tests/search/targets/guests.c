/* Tiny guests of a make-believe interpreter, each for one mechanism; the first argument names it.
 * As in a real one, the host shows nothing of what its guest compares. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define OPAQUE __attribute__((noinline, no_sanitize("coverage")))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const uint8_t *data;
    size_t size;
} Text;

typedef bool Guest(Text input);

OPAQUE static Text take(Text *rest, size_t size) {
    Text taken = {rest->data, size < rest->size ? size : rest->size};
    *rest = (Text){rest->data + taken.size, rest->size - taken.size};
    return taken;
}

OPAQUE static Text take_until(Text *rest, uint8_t end) {
    size_t size = 0;
    while (size < rest->size && rest->data[size] != end) size++;
    Text taken = take(rest, size);
    take(rest, 1);
    return taken;
}

OPAQUE static Text take_line(Text *rest) {
    return take_until(rest, '\n');
}

/* A size of one byte, and that many more. The result has no data if some are missing. */
OPAQUE static Text take_counted(Text *rest) {
    if (!rest->size || *rest->data >= rest->size) return (Text){0};
    return take(rest, *take(rest, 1).data);
}

OPAQUE static Text text_of(const char *word) {
    return (Text){(const uint8_t *)word, strlen(word)};
}

OPAQUE static bool equal(Text a, Text b) {
    size_t shared = 0;
    LPC_CMP_BYTES(a.data, a.size, b.data, b.size);
    while (shared < a.size && shared < b.size && a.data[shared] == b.data[shared]) shared++;
    return shared == a.size && a.size == b.size;
}

OPAQUE static bool is(Text text, const char *word) {
    return equal(text, text_of(word));
}

OPAQUE static uint32_t hash(Text text) {
    uint32_t sum = 0;
    for (size_t i = 0; i < text.size; i++) sum = (sum ^ text.data[i]) * 0x01000193 + 1;
    return sum;
}

/* Traced: a real interpreter compares many times for itself in each step. */
__attribute__((noinline)) static void start_up(void) {
    enum { STEPS = 40, CHORES = 8 };
    for (volatile unsigned pc = 0; pc < STEPS; pc++) {
        (void)LPC_STEP(2, pc, 0, 0);
        for (volatile unsigned chore = 0; chore < CHORES; chore++) continue;
    }
}

/* Each line must be the next keyword, and the steps are the same for all. */
OPAQUE static bool keywords(Text input) {
    static const char *const table[] = {"hello", "login", "select", "fetch"};
    size_t state = 0;
    start_up();
    (void)LPC_STEP(1, 0, 0, 0);
    while (input.size && state < COUNT_OF(table) && is(take_line(&input), table[state])) state++;
    return state == COUNT_OF(table);
}

/* The record is a counted name and a mark. The name cannot grow unless both sizes do. */
OPAQUE static bool has_name(Text input, const char *wanted) {
    Text record = take_counted(&input), name = take_counted(&record);
    if (!name.data || record.size != 1 || *record.data != '!') return false;
    (void)LPC_STEP(1, 0, 0, 0);
    return is(name, wanted);
}

OPAQUE static bool counted(Text input) {
    return has_name(input, "a rather long name of a channel");
}

OPAQUE static bool shortened(Text input) {
    return has_name(input, "wxyz");
}

/* All of the lines are wanted, and nothing can solve them. Each has a step; sets of them have none.
 */
OPAQUE static bool records(Text input) {
    static const char *const lines[] = {"open the vault", "count its gold", "close the door"};
    unsigned seen = 0;
    start_up();
    if (!is(take_line(&input), "ledger")) return false;
    while (input.size) {
        uint32_t line = hash(take_line(&input));
        for (size_t i = 0; i < COUNT_OF(lines); i++) {
            if (line != hash(text_of(lines[i]))) continue;
            (void)LPC_STEP(1, i, 0, 0);
            seen |= 1U << i;
        }
    }
    return seen + 1 == 1U << COUNT_OF(lines);
}

/* The number is parsed out of sight, and its comparison is buried under later ones. */
OPAQUE static bool decimal(Text input) {
    start_up();
    if (!is(take_line(&input), "hold")) return false;
    uint64_t number = 0, wanted = 47110815;
    for (Text digit; (digit = take(&input, 1)).size && *digit.data >= '0' && *digit.data <= '9';)
        number = number * 10 + *digit.data - '0';
    (void)LPC_STEP(1, 0, 0, 0);
    LPC_CMP(number, wanted);
    for (unsigned pc = 1; pc < 100; pc++) {
        (void)LPC_STEP(1, pc, 0, 0);
        LPC_CMP(pc, pc + 1);
    }
    return number == wanted;
}

__attribute__((noinline)) static bool host_equal(uint64_t a, uint64_t b) {
    return a == b;
}

/* The interpreter reports the guest's comparisons of strings, but not those of numbers. */
OPAQUE static bool half_reported(Text input) {
    uint64_t number;
    start_up();
    if (!is(take_line(&input), "number") || input.size < sizeof number) return false;
    (void)LPC_STEP(1, 0, 0, 0);
    memcpy(&number, input.data, sizeof number);
    return host_equal(number, 0x0123456789abcdef);
}

/* The value of `key` among fields such as `a=1;b=2`. As an adapter does for a table, it reports the
 * look-up as a comparison with each key that is there. */
OPAQUE static Text look_up(Text fields, const char *key) {
    while (fields.size) {
        Text value = take_until(&fields, ';');
        bool has_sign = value.size && memchr(value.data, '=', value.size);
        if (has_sign && equal(text_of(key), take_until(&value, '='))) return value;
    }
    return (Text){0};
}

/* Each field is checked by itself, and only all of them together matter. */
OPAQUE static bool settings(Text input) {
    static const char *const wanted[][2] = {
        {"colour", "amber"}, {"shape", "oval"}, {"owner", "nobody"},
        {"side", "left"},    {"lid", "shut"},
    };
    size_t right = 0;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        (void)LPC_STEP(0, 2 * i, 0, 0);
        Text value = look_up(input, wanted[i][0]);
        if (!value.data || !is(value, wanted[i][1])) continue;
        (void)LPC_STEP(0, 2 * i + 1, 0, 0);
        right++;
    }
    return right == COUNT_OF(wanted);
}

/* Each byte is an instruction, so a longer input always has a new pc. */
OPAQUE static bool program(Text input) {
    for (size_t pc = 0; pc < input.size; pc++) (void)LPC_STEP(0, pc, input.data[pc] % 16, 0);
    return false;
}

/* Any opcode comes at any pc here too, but only one of them leads on. */
OPAQUE static bool machine(Text input) {
    enum { STATES = 48, EVENTS = 16 };
    size_t state = 0;
    for (size_t i = 0; i < input.size && state < STATES; i++) {
        unsigned event = input.data[i] % EVENTS;
        (void)LPC_STEP(0, state, event, 0);
        state = event == (state * state / 3 + 5 * state) % EVENTS ? state + 1 : 0;
    }
    return state == STATES;
}

#define GUESTS(X)                                                                                  \
    X(keywords)                                                                                    \
    X(counted) X(shortened) X(records) X(decimal) X(half_reported) X(settings) X(program) X(machine)

static Guest *guest;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
#define CHOOSE(name)                                                                               \
    if (*argc > 1 && strcmp((*argv)[1], #name) == 0) guest = name;
    GUESTS(CHOOSE)
    if (!guest) exit(2);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (guest((Text){data, size})) LPC_FINDING("solved");
    return 0;
}
