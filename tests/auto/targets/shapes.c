/* Code of the other shapes that the pass knows, and some that it must leave alone. The first
 * argument picks a function, and the second is its text. */
#include <lpcfuzz/heap.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
volatile long sink;

typedef struct Node {
    int kind;
    struct Node *left, *right;
} Node;

APART long evaluate(const Node *node) {
    switch (node->kind) {
    case '1': return 1;
    case '+': return evaluate(node->left) + evaluate(node->right);
    case '*': return evaluate(node->left) * evaluate(node->right);
    case '-': return -evaluate(node->left);
    case '<': return evaluate(node->left) < evaluate(node->right);
    default: return 0;
    }
}

APART void tree(const char *text) {
    Node one = {'1', NULL, NULL}, negated = {'-', &one, NULL}, root = {*text, &negated, &one};
    sink = evaluate(&root);
}

APART void lexer(const char *text) {
    for (; *text; text++) switch (*text) {
        case '(': sink++; break;
        case ')': sink--; break;
        case '+': sink += 2; break;
        case '*': sink *= 3; break;
        case '/': sink /= 5; break;
        case ' ': sink ^= 7; break;
        }
}

APART void transcoder(const char *text) {
    for (; *text; text++) switch (*text) {
        case 1 ... 8: sink++; break;
        case 16 ... 23: sink *= 3; break;
        case 24: sink ^= 7; break;
        }
}

APART void narrow(const char *text) {
    for (; *text; text++) switch (*text) {
        case 'a': sink++; break;
        case 'b': sink *= 3; break;
        case 'c': sink ^= 7; break;
        }
}

unsigned char transitions[4][128] = {{['a'] = 2}, {0}, {['b'] = 3}, {['c'] = 1}};

APART void decoder(const char *text) {
    for (unsigned char state = 0; *text; text++) {
        state = transitions[state][*text & 0x7f];
        if (state == 1) sink++;
    }
}

char rules[32] = "open";

APART void validator(const char *text) {
    for (size_t i = 0; text[i] && rules[i] == text[i]; i++) sink++;
}

APART int match(size_t index, const char *text) {
    if (!*text || rules[index] != *text) return 0;
    return match(index + 1, text + 1) || match(index + 2, text + 1) || sink;
}

APART void matcher(const char *text) {
    sink = match(0, text);
}

APART void protocol(const char *text) {
    int phase = 0;
    for (; *text; text++) switch (*text) {
        case 'h': phase = phase == 0 ? 1 : phase; break;
        case 'l': phase = phase == 1 ? 2 : phase; break;
        case 'o': phase = phase == 2 ? 3 : phase; break;
        case 'q': phase = 0; break;
        case 'r': sink = phase; break;
        case 'w': sink++; break;
        }
}

unsigned remainders[256] = {1};

/* Tables that the input alone indexes, or a hash does, hold no state. */
APART void checksum(const char *text) {
    unsigned sum = 0;
    for (const char *end = text + strlen(text); text != end; text++) {
        sum = remainders[(sum ^ (unsigned char)*text) & 0xff] ^ sum >> 8;
        if (remainders[(unsigned char)*text] || sum == 5) sink++;
    }
}

typedef struct Cell {
    const struct Cell *(*run)(const struct Cell *);
} Cell;

APART const Cell *go_on(const Cell *cell) {
    sink++;
    return cell + 1;
}

APART const Cell *stop(const Cell *cell) {
    sink += !cell;
    return NULL;
}

Cell cells[] = {{go_on}, {go_on}, {stop}, {NULL}};

APART void closures(const char *text) {
    for (const Cell *cell = cells + !*text; cell;) cell = cell->run(cell);
}

typedef struct Thread {
    int (*const *pc)(struct Thread *);
} Thread;

APART int skip(Thread *thread) {
    return ++thread->pc != NULL;
}

APART int halt(Thread *thread) {
    return !thread;
}

int (*words[])(Thread *) = {skip, skip, skip, skip, halt};

APART void call_threading(const char *text) {
    for (Thread thread = {words + !*text}; (*thread.pc++)(&thread);) sink++;
}

APART void callbacks(const char *text) {
    for (const Cell *cell = cells + !*text; cell->run; cell++) cell->run(cell);
}

const char *symbols[] = {"car", "cdr"};
volatile float limit = 2.5F;

APART void compare(const char *text) {
    for (volatile int i = 0; i < 2; i++) sink += text == symbols[i];
    sink += limit < 7;
}

APART void *last_call(size_t size) {
    __attribute__((musttail)) return malloc(size);
}

APART void allocate(const char *text) {
    size_t size = strlen(text);
    void *blocks[] = {last_call(size), calloc(size, 5), realloc(last_call(1), 40),
                      aligned_alloc(64, 128)};
    for (int i = 0; i < 4; i++) printf("block\t%zu\n", (size_t)blocks[i]), free(blocks[i]);
}

APART void allocate_in_heap(const char *text) {
    size_t size = strlen(text);
    void *blocks[] = {lpc_heap_malloc(size), lpc_heap_calloc(size, size + 2),
                      lpc_heap_resize(lpc_heap_malloc(size + 1), size + 37)};
    for (int i = 0; i < 3; i++) printf("block\t%zu\n", (size_t)blocks[i]);
}

#define RUN(function)                                                                              \
    if (strcmp(argv[1], #function) == 0) function(argv[argc - 1])

int main(int argc, char **argv) {
    RUN(tree);
    RUN(lexer);
    RUN(transcoder);
    RUN(narrow);
    RUN(decoder);
    RUN(validator);
    RUN(matcher);
    RUN(protocol);
    RUN(checksum);
    RUN(closures);
    RUN(call_threading);
    RUN(callbacks);
    RUN(compare);
    RUN(allocate);
    RUN(allocate_in_heap);
}
