/* One stack machine with each kind of dispatch. Its argument picks the kind. */
#include <lpcfuzz.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define OPCODES(X)                                                                                 \
    X(PUSH, *top++ = -(long)OPERAND)                                                               \
    X(DUP, top[0] = top[-1]; top++)                                                                \
    X(ADD, top--; top[-1] += top[0])                                                               \
    X(MUL, top--; top[-1] *= top[0])                                                               \
    X(LESS, top--; top[-1] = top[-1] < top[0])                                                     \
    X(SKIP, pc += OPERAND)
#define ENUMERATOR(name, effect) name,
enum { OPCODES(ENUMERATOR) HALT };

typedef struct { uint32_t *pc; long *top; } Machine;

/* An instruction is an operand and, in its low byte, an opcode. */
#define OPERAND (pc[-1] >> 8)
uint32_t code[] = {3 << 8 | PUSH, DUP, ADD, 1 << 8 | SKIP, MUL, 7 << 8 | PUSH, LESS, HALT};
long stack[8];
enum { LENGTH = sizeof code / sizeof *code };

#define CASE(name, effect) case name: effect; break;
void by_switch(uint32_t *pc, long *top) {
    for (;;) switch (*pc++ & 0xff) { OPCODES(CASE) case HALT: return; }
}

void annotated(uint32_t *pc, long *top) {
    while (!LPC_STEP(0, 0, 0, 0)) switch (*pc++ & 0xff) { OPCODES(CASE) case HALT: return; }
}

__attribute__((noinline)) static unsigned fetch(uint32_t **pc) { return *(*pc)++ & 0xff; }
void by_helper(uint32_t *pc, long *top) {
    for (;;) switch (fetch(&pc)) { OPCODES(CASE) case HALT: return; }
}

#define ADDRESS(name, effect) &&at_##name,
#define LABEL(name, effect) at_##name: effect; NEXT;
void by_goto(uint32_t *pc, long *top) {
    static const void *const labels[] = {OPCODES(ADDRESS) &&at_HALT};
#define NEXT goto *labels[*pc++ & 0xff]
    NEXT;
    OPCODES(LABEL)
#undef NEXT
at_HALT:;
}

const void *thread[LENGTH];
void by_threading(uint32_t *pc, long *top) {
    static const void *const labels[] = {OPCODES(ADDRESS) &&at_HALT};
    for (int i = 0; i < LENGTH; i++) thread[i] = labels[code[i] & 0xff];
#define NEXT goto *thread[pc++ - code]
    NEXT;
    OPCODES(LABEL)
#undef NEXT
at_HALT:;
}

#define pc machine->pc
#define top machine->top
#define HANDLER(name, effect) static int do_##name(Machine *machine) { effect; return 1; }
#define HANDLER_NAME(name, effect) do_##name,
OPCODES(HANDLER)
static int do_HALT(Machine *machine) { return !machine; }
static int (*const handlers[])(Machine *) = {OPCODES(HANDLER_NAME) do_HALT};
void by_table(Machine *machine) {
    while (handlers[*pc++ & 0xff](machine)) continue;
}

__attribute__((noinline)) static int execute(Machine *machine, unsigned opcode) {
    switch (opcode) { OPCODES(CASE) case HALT: return 0; }
    return 1;
}
void by_callee(Machine *machine) {
    while (execute(machine, *pc++ & 0xff)) continue;
}
#undef pc
#undef top

static void (*const tails[HALT + 1])(uint32_t *, long *);
#define NEXT __attribute__((musttail)) return tails[*pc & 0xff](pc + 1, top)
#define TAIL(name, effect) static void tail_##name(uint32_t *pc, long *top) { effect; NEXT; }
#define TAIL_NAME(name, effect) tail_##name,
OPCODES(TAIL)
static void tail_HALT(uint32_t *pc, long *top) { pc[-1] = top[1] = HALT; }
static void (*const tails[])(uint32_t *, long *) = {OPCODES(TAIL_NAME) tail_HALT};
__attribute__((noinline)) void by_tail_calls(uint32_t *pc, long *top) { NEXT; }

#define RUN(kind, ...)                                                                             \
    if (strcmp(argv[argc - 1], #kind) == 0) { __typeof__(kind) *volatile run = kind; run(__VA_ARGS__); }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

int main(int argc, char **argv) {
    printf("code\t%zu\t%zu\n", (size_t)code, (size_t)thread);
    RUN(by_switch, code, stack)
    RUN(annotated, code, stack)
    RUN(by_helper, code, stack)
    RUN(by_goto, code, stack)
    RUN(by_threading, code, stack)
    RUN(by_tail_calls, code, stack)
    RUN(by_table, &(Machine){code, stack})
    RUN(by_callee, &(Machine){code, stack})
    return stack[0] != 0; /* -6 < -7 is false */
}
