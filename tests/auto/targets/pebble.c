/* Pebble, a made-up stack language with no annotation. Its words are compiled into a block on the
 * heap for each input, and its strings are interned, so that they are compared by their addresses.
 *
 * The input is data for a fixed guest, whose bug needs three words in a row. With -DPROGRAM the
 * input is the guest. With -DOWN_MAIN it comes from standard input. With -DAGAIN_IN_PLACE the
 * word `again` jumps to itself, and not to the start. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT, READ, SAME, ONLY_IF, AGAIN, BOOM, ONE, ADD, SUB, MUL, DUP, DROP, SWAP, NOT, STOP };
enum { MOST = 256, LONGEST = 32 };

static const char *const names[STOP] = {"'",   "read", "same", "only-if", "again", "boom", "one",
                                        "add", "sub",  "mul",  "dup",     "drop",  "swap", "not"};

typedef struct String {
    struct String *next;
    uint64_t hash;
    char text[];
} String;

typedef struct {
    uint8_t opcode, constant;
} Instruction;

static String *strings;
static const void *constants[MOST];

/* Only hashes are compared, so tracing the host shows no text. */
__attribute__((noinline, no_sanitize("coverage"))) static String *intern(const char *text,
                                                                         size_t size) {
    uint64_t hash = 1;
    for (size_t i = 0; i < size; i++) hash = (hash ^ (uint8_t)text[i]) * 0x9e3779b97f4a7c15U;
    for (String *string = strings; string; string = string->next)
        if (string->hash == hash) return string;
    String *string = malloc(sizeof *string + size + 1);
    *string = (String){strings, hash};
    for (size_t i = 0; i <= size; i++) string->text[i] = (char)(i < size ? text[i] : 0);
    return strings = string;
}

static size_t next_word(const char **text) {
    *text += strspn(*text, " \n");
    size_t size = strcspn(*text, " \n");
    return size < LONGEST ? size : LONGEST;
}

/* A constant is spelled backwards, so that the target's strings do not give it away. */
static const String *constant(const char *word, size_t size) {
    char text[LONGEST];
    for (size_t i = 0; i < size; i++) text[i] = word[size - 1 - i];
    return intern(text, size);
}

static Instruction *compile(const char *text) {
    Instruction code[MOST];
    size_t count = 0;
    for (size_t size; count < MOST - 1 && (size = next_word(&text)); text += size, count++) {
        code[count] = (Instruction){TEXT, count};
        for (int opcode = READ; opcode < STOP; opcode++)
            if (strlen(names[opcode]) == size && !strncmp(text, names[opcode], size))
                code[count].opcode = opcode;
        constants[count] = constant(text, size);
    }
    code[count++] = (Instruction){STOP, 0};
    return memcpy(malloc(count * sizeof *code), code, count * sizeof *code);
}

typedef union {
    const void *string;
    size_t number;
} Value;

__attribute__((noinline)) static bool is_same(const void *a, const void *b) {
    return a == b;
}

__attribute__((noinline)) static void run(const Instruction *code, const char *input) {
    Value stack[MOST] = {{0}};
    uint8_t top = 0;
    for (const Instruction *pc = code;; pc++) {
        Value *a = &stack[(uint8_t)(top - 1)], *b = &stack[top], was = *b;
        size_t size;
        switch (pc->opcode) {
        case TEXT: stack[++top].string = constants[pc->constant]; break;
        case READ:
            size = next_word(&input), stack[++top].string = intern(input, size), input += size;
            break;
        case SAME: a->number = is_same(a->string, b->string), top--; break;
        case ONLY_IF:
            if (!stack[top--].number) return;
            break;
#ifdef AGAIN_IN_PLACE
        case AGAIN: pc = code + pc->constant - 1; break;
#else
        case AGAIN: pc = code - 1; break;
#endif
        case BOOM:
            if (code[0].opcode == ONE && b->number == 1 && top == 4) abort();
            break;
        case ONE: stack[++top].number = 1; break;
        case ADD: a->number += b->number, top--; break;
        case SUB: a->number -= b->number, top--; break;
        case MUL: a->number *= b->number, top--; break;
        case DUP: stack[++top] = was; break;
        case DROP: top--; break;
        case SWAP: *b = *a, *a = was; break;
        case NOT: b->number = !b->number; break;
        default: return;
        }
    }
}

static void run_input(const char *input) {
#ifdef PROGRAM
    Instruction *code = compile(input);
#else
    Instruction *code = compile("one dup dup dup read erenzap same only-if read kroutiv same "
                                "only-if read dnilsob same only-if boom");
#endif
    run(code, input);
    free(code);
    for (String *next; strings; strings = next) next = strings->next, free(strings);
}

#ifdef OWN_MAIN
int main(void) {
    static char input[1024];
    run_input(fread(input, 1, sizeof input - 1, stdin) ? input : "");
    return 0;
}
#else
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Like an interpreter's lock, this stays taken if a run is abandoned. */
    static volatile bool is_running;
    if (is_running) abort();
    is_running = true;
    char *input = strndup((const char *)data, size);
    run_input(input);
    is_running = false;
    free(input);
    return 0;
}
#endif
