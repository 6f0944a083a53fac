/* Bugs that share code, and bugs that show in many places. The first byte of an input picks one. */
#include <assert.h>
#include <lpcfuzz.h>
#include <signal.h>

#include "../../faults/targets/scenes.h"

#define TEN(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)

static void *volatile kept;
static int registers[8];

APART _Noreturn static void leave(const char *why) {
    for (const char *letter = why; *letter; letter++) fputc(*letter == '_' ? ' ' : *letter, stderr);
    abort();
}

APART static void require(bool holds) {
    if (!holds) leave("a_requirement_failed");
}

static int read_register(size_t index) {
    require(index < 8);
    return registers[index];
}

APART static void load_high(size_t size) {
    sink = read_register(size + 7);
}

APART static void load_low(size_t size) {
    sink = read_register(-size);
}

APART static void return_twice(size_t size) {
    require(size > 9);
    sink = 1;
}

APART static void on_panic(size_t size) {
    nowhere[size] = 1;
}

APART static void on_assert(size_t size) {
    nowhere[size] = 2;
}

APART static void not_written_yet(size_t size) {
    sink = (int)size;
    abort();
}

SCENE(share_helpers) {
    static void (*const handlers[])(size_t) = {load_high, load_low,  return_twice,
                                               on_panic,  on_assert, not_written_yet};
    if (size && data[0] < 6) handlers[data[0]](size);
}

APART static void *reserve(size_t size) {
    void *block = calloc(1, size);
    require(block);
    return block;
}

APART static void *new_pair(void) {
    int *pair = reserve(2 * sizeof *pair);
    pair[0] = sink;
    return pair;
}

#define LEAKING(name, call)                                                                        \
    APART static void name(void) {                                                                 \
        kept = call;                                                                               \
        kept = NULL;                                                                               \
    }
LEAKING(drop_head, new_pair())
LEAKING(drop_tail, new_pair())
LEAKING(drop_name, reserve(40))

SCENE(leaks) {
    if (GIVEN('h')) drop_head();
    if (GIVEN('t')) drop_tail();
    if (GIVEN('n')) drop_name();
}

APART static void close_frame(int *frame) {
    free(frame);
    sink = 1;
}

APART static void close_upvalue(int *upvalue) {
    free(upvalue);
    sink = 2;
}

#define USER(n)                                                                                    \
    APART static void use_##n(const int *block) {                                                  \
        sink = *block + (n);                                                                       \
    }
#define LIST_USER(n) use_##n,
TEN(USER)

SCENE(uses_after_free) {
    static void (*const users[])(const int *) = {TEN(LIST_USER)};
    if (size != 2) return;
    kept = reserve(sizeof(int));
    GIVEN('f') ? close_frame(kept) : close_upvalue(kept);
    users[data[1] % 10](kept);
}

static void walk(const uint8_t *node);
#define VISITOR(n)                                                                                 \
    APART static void visit_##n(const uint8_t *node) {                                             \
        walk(node);                                                                                \
        sink = n;                                                                                  \
    }
#define LIST_VISITOR(n) visit_##n,
TEN(VISITOR)

APART static void walk(const uint8_t *node) {
    static void (*const visitors[])(const uint8_t *) = {TEN(LIST_VISITOR)};
    if (*node < 10) visitors[*node](node);
    sink = 0;
}

APART static void print_nested(const uint8_t *node) {
    if (*node == 'p') print_nested(node);
    sink++;
}

SCENE(recurses) {
    if (size) walk(data), print_nested(data);
}

APART static int fetch(const int *table) {
    return *table;
}

/* Two opcodes misuse an accessor. With 'f' two others fail the loop's check, and with 'm' all do.
 */
SCENE(dispatches) {
    if (size != 2) return;
    lpc_describe_opcode(1, "GETFIELD");
    LPC_STEP(1, 0, data[1], 0);
    if (data[1] == 'g') sink = fetch(nowhere);
    if (data[1] == 's') sink = fetch(nowhere) + 1;
    assert(!GIVEN('m') && !(GIVEN('f') && data[1] < 2));
}

SCENE(raises_errors) {
    char text[64];
    if (size != 2) return;
    LPC_STEP(1, 0, 0, 0);
    if (GIVEN('i')) snprintf(text, sizeof text, "index %d of '%c' is beyond 'n'", data[1], data[1]);
    if (GIVEN('z')) snprintf(text, sizeof text, "index 1 of 'a' is not set in 'n'");
    if (GIVEN('w')) snprintf(text, sizeof text, "unknown word %c", data[1]);
    if (GIVEN('i') || GIVEN('z') || GIVEN('w')) LPC_FINDING(text);
    if (GIVEN('k')) LPC_FINDING_AT(data[1], "keyed");
}

static void say_goodbye(int number) {
    raise(number);
}

static void handle_once(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = say_goodbye, .sa_flags = SA_RESETHAND},
              NULL);
}

/* Each input keeps a megabyte, and spends its time in one of ten functions. */
#define FILLER(n)                                                                                  \
    APART static void fill_##n(void) {                                                             \
        kept = memset(reserve(1 << 20), (n) + 1, 1 << 20);                                         \
    }
#define LIST_FILLER(n) fill_##n,
TEN(FILLER)

SCENE(hoards) {
    static void (*const fillers[])(void) = {TEN(LIST_FILLER)};
    fillers[lpc_unit_id(data, size) % 10]();
}

static const Scene scenes[] = {
    {NAMED(share_helpers)}, {NAMED(leaks)},
    {NAMED(recurses)},      {NAMED(uses_after_free)},
    {NAMED(dispatches)},    {NAMED(raises_errors)},
    {NAMED(hoards)},        {"handles_signals", share_helpers, handle_once},
};
PLAY_ONE_OF(scenes)
