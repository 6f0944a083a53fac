/* A made-up interpreter for the judge's tests. The first byte of its input chooses how it fails. */
#include <assert.h>
#include <lpcfuzz.h>
#include <stdlib.h>

#define APART static __attribute__((noinline, optnone))

void brittle_run(int opcode, void (*call_host)(void));

APART void collect(char *object) {
    free(object);
}

APART char read_field(const char *object) {
    return object[0];
}

APART void write_field(char *object) {
    object[1] = 1;
}

APART void check(int height) {
    assert(height < 3);
}

APART void store(char *slots, int index) {
    slots[index] = 1;
}

APART void call(int depth);

APART void evaluate(int depth) {
    call(depth);
}

APART void call(int depth) {
    evaluate(depth + 1);
}

__attribute__((optnone)) void brittle_run(int opcode, void (*call_host)(void)) {
    char *object = malloc(8);
    if (opcode == 'r' || opcode == 'w') collect(object);
    if (opcode == 'r') read_field(object);
    if (opcode == 'w') write_field(object);
    if (opcode == 'a') check(3);
    if (opcode == 'c') call(0);
    if (opcode == 'e') evaluate(0);
    if (opcode == 'h') call_host();
    if (opcode == 'm') object = realloc(object, (size_t)1 << 50);
    for (int i = 0; opcode == 'f' && i < 3; i++) store(object, LPC_FAULT("grow") && i == 1 ? 8 : 0);
    if (opcode != 'l') free(object);
}
