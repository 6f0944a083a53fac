/* A postfix language with strings, lists, blocks and a mark-and-sweep collector, compiled to
 * bytecode. postfix.toml describes its planted bugs.
 *
 *   list 1 push 'two push =a   @a { str upper print } each */
#include <assert.h>
#include <ctype.h>
#include <lpcfuzz.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "planted.h"

enum { MOST_CODE = 1024, MOST_HEIGHT = 256, MOST_DEPTH = 64, MOST_LENGTH = 4096, VARIABLES = 26 };

typedef enum { INTEGER, STRING, LIST, BLOCK } Type;
typedef struct Object Object;

typedef struct {
    Type type;
    union {
        int64_t integer; /* for a block, its first pc */
        Object *object;
    };
} Value;

struct Object {
    Object *next;
    bool is_marked;
    size_t length;
    char *text;
    Value *items;
};

typedef struct {
    char *bytes;
    size_t length;
} Buffer;

typedef struct {
    int opcode;
    int64_t operand;
    const char *text;
} Instruction;

typedef struct {
    Instruction code[MOST_CODE];
    Value stack[MOST_HEIGHT], variables[VARIABLES];
    bool is_set[VARIABLES];
    size_t height, depth;
    Object *objects;
    Object *last_digits; /* the text of the last integer that `str` converted */
    int64_t last_integer;
    Buffer output;
    jmp_buf on_error;
} Vm;

static void run(Vm *vm, size_t pc);

/* Errors and memory */

static _Noreturn void guest_error(Vm *vm) {
    longjmp(vm->on_error, 1);
}

__attribute__((noinline)) static _Noreturn void give_up(const char *what, int detail) {
    fprintf(stderr, "postfix: internal error: %s (%d)\n", what, detail);
    abort();
}

static _Noreturn void unexpected_type(Value value) {
    give_up("unexpected type", value.type);
}

__attribute__((noinline)) static void *resize(void *block, size_t size) {
    block = realloc(block, size ? size : 1);
    if (!block) give_up("out of memory", 0);
    return block;
}

static void *allocate(size_t size) {
    return memset(resize(NULL, size), 0, size);
}

static void copy_text(char *to, const char *from, size_t length) {
    memcpy(to, from, length);
    to[length] = '\0';
}

static void append(Buffer *buffer, const char *text, size_t length) {
    if (buffer->length + length > MOST_LENGTH) return;
    buffer->bytes = resize(buffer->bytes, buffer->length + length + 1);
    copy_text(buffer->bytes + buffer->length, text, length);
    buffer->length += length;
}

/* Values */

static Value integer(int64_t number) {
    return (Value){INTEGER, .integer = number};
}

static Value new_object(Vm *vm, Type type) {
    Object *object = allocate(sizeof *object);
    object->next = vm->objects;
    vm->objects = object;
    return (Value){type, .object = object};
}

static Value new_string(Vm *vm, const char *text, size_t length) {
    Value string = new_object(vm, STRING);
    string.object->text = allocate(length + 1);
    string.object->length = length;
    if (length) copy_text(string.object->text, text, length);
    return string;
}

static size_t length_of(Value value) {
    return value.object->length;
}

static Value *item(Value list, int64_t index) {
    assert(index >= 0 && (size_t)index < length_of(list));
    return &list.object->items[index];
}

static Value expect(Vm *vm, Value value, Type type) {
    if (value.type != type) guest_error(vm);
    return value;
}

static void push(Vm *vm, Value value) {
    if (vm->height == MOST_HEIGHT) guest_error(vm);
    vm->stack[vm->height++] = value;
}

static Value pop(Vm *vm) {
    assert(vm->height > 0);
    return vm->stack[--vm->height];
}

static Value pop_as(Vm *vm, Type type) {
    return expect(vm, pop(vm), type);
}

static void format(Buffer *out, Value value, int depth);

static void format_list(Buffer *out, Value list, int depth) {
    if (!BUG("format-cycle") && depth > 4) return;
    append(out, "[", 1);
    for (size_t i = 0; i < length_of(list); i++) format(out, *item(list, i), depth + 1);
    append(out, "]", 1);
}

static void format(Buffer *out, Value value, int depth) {
    char digits[24];
    switch (value.type) {
    case INTEGER: append(out, digits, sprintf(digits, "%lld", (long long)value.integer)); break;
    case STRING: append(out, value.object->text, length_of(value)); break;
    case LIST: format_list(out, value, depth); break;
    case BLOCK: append(out, "{}", 2); break;
    }
}

static bool equal(Value a, Value b, int depth) {
    if (a.type != b.type) return false;
    if (a.type == INTEGER || a.type == BLOCK) return a.integer == b.integer;
    if (length_of(a) != length_of(b)) return false;
    if (a.type == STRING) return memcmp(a.object->text, b.object->text, length_of(a)) == 0;
    if (!BUG("equal-cycle") && depth > 4) return false;
    for (size_t i = 0; i < length_of(a); i++)
        if (!equal(*item(a, i), *item(b, i), depth + 1)) return false;
    return true;
}

static bool less(Vm *vm, Value a, Value b) {
    if (a.type != b.type || a.type == BLOCK) guest_error(vm);
    if (a.type == INTEGER) return a.integer < b.integer;
    if (a.type == STRING) return strcmp(a.object->text, b.object->text) < 0;
    if (!BUG("order-lists")) return length_of(a) < length_of(b);
    unexpected_type(a);
}

static uint64_t hash(Value value) {
    if (value.type == INTEGER) return (uint64_t)value.integer * 31;
    if (value.type == STRING || value.type == LIST) return length_of(value);
    if (!BUG("hash-block")) return value.integer;
    unexpected_type(value);
}

static int64_t quotient(Vm *vm, int64_t a, int64_t b) {
    if ((!BUG("divide-zero") && b == 0) || (a == INT64_MIN && b == -1)) guest_error(vm);
    return a / b;
}

/* The collector */

static void mark(Value value) {
    if ((value.type != STRING && value.type != LIST) || value.object->is_marked) return;
    value.object->is_marked = true;
    for (size_t i = 0; value.type == LIST && i < length_of(value); i++) mark(*item(value, i));
}

static void sweep(Vm *vm) {
    for (Object **link = &vm->objects; *link;) {
        Object *object = *link;
        if (object->is_marked) {
            object->is_marked = false;
            link = &object->next;
        } else {
            *link = object->next;
            free(object->text);
            free(object->items);
            free(object);
        }
    }
}

static void op_gc(Vm *vm) {
    for (size_t i = 0; i < vm->height; i++) mark(vm->stack[i]);
    for (size_t i = BUG("unmarked-variable") ? 1 : 0; i < VARIABLES; i++) mark(vm->variables[i]);
    if (!BUG("stale-digits")) vm->last_digits = NULL;
    sweep(vm);
}

/* Words */

static void op_dup(Vm *vm) {
    Value top = pop(vm);
    push(vm, top);
    push(vm, top);
}

static void op_drop(Vm *vm) {
    pop(vm);
}

static void op_add(Vm *vm) {
    uint64_t b = pop_as(vm, INTEGER).integer, a = pop_as(vm, INTEGER).integer;
    push(vm, integer(a + b));
}

static void op_div(Vm *vm) {
    int64_t b = pop_as(vm, INTEGER).integer, a = pop_as(vm, INTEGER).integer;
    push(vm, integer(quotient(vm, a, b)));
}

static void op_mod(Vm *vm) {
    int64_t b = pop_as(vm, INTEGER).integer, a = pop_as(vm, INTEGER).integer;
    push(vm, integer(a - quotient(vm, a, b) * b));
}

static void op_eq(Vm *vm) {
    Value b = pop(vm), a = pop(vm);
    push(vm, integer(equal(a, b, 0)));
}

static void op_lt(Vm *vm) {
    Value b = pop(vm), a = pop(vm);
    push(vm, integer(less(vm, a, b)));
}

static void op_max(Vm *vm) {
    Value b = pop(vm), a = pop(vm);
    push(vm, less(vm, a, b) ? b : a);
}

static void op_hash(Vm *vm) {
    push(vm, integer(hash(pop(vm))));
}

static void op_digest(Vm *vm) {
    Value list = pop_as(vm, LIST);
    uint64_t sum = 0;
    for (size_t i = 0; i < length_of(list); i++) sum = sum * 33 + hash(*item(list, i));
    push(vm, integer(sum));
}

static void op_print(Vm *vm) {
    format(&vm->output, pop(vm), 0);
}

static void op_str(Vm *vm) {
    Value value = pop(vm);
    bool is_integer = value.type == INTEGER;
    if (is_integer && vm->last_digits && vm->last_integer == value.integer) {
        push(vm, new_string(vm, vm->last_digits->text, vm->last_digits->length));
        return;
    }
    Buffer text = {0};
    format(&text, value, 0);
    Value string = new_string(vm, text.bytes, text.length);
    free(text.bytes);
    if (is_integer) vm->last_digits = string.object, vm->last_integer = value.integer;
    push(vm, string);
}

static void op_len(Vm *vm) {
    Value value = pop(vm);
    push(vm, integer(length_of(value.type == LIST ? value : expect(vm, value, STRING))));
}

static void op_upper(Vm *vm) {
    Value string = BUG("upper-type") ? pop(vm) : pop_as(vm, STRING);
    size_t length = length_of(string);
    Value result = new_string(vm, string.object->text, length);
    for (size_t i = 0; i < length; i++) result.object->text[i] = toupper(result.object->text[i]);
    push(vm, result);
}

static void op_starts(Vm *vm) {
    Value prefix = BUG("prefix-type") ? pop(vm) : pop_as(vm, STRING);
    Value string = pop_as(vm, STRING);
    size_t length = length_of(prefix);
    push(vm, integer(strncmp(string.object->text, prefix.object->text, length) == 0));
}

static void op_concat(Vm *vm) {
    Value b = pop_as(vm, STRING), a = pop_as(vm, STRING);
    size_t length = length_of(a) + length_of(b);
    if (length > MOST_LENGTH) guest_error(vm);
    char *text = allocate(BUG("concat-size") ? length : length + 1);
    copy_text(text, a.object->text, length_of(a));
    copy_text(text + length_of(a), b.object->text, length_of(b));
    Value result = new_string(vm, text, length);
    free(text);
    push(vm, result);
}

static void op_take(Vm *vm) {
    size_t count = pop_as(vm, INTEGER).integer;
    Value string = pop_as(vm, STRING);
    if (count > (BUG("take-count") ? MOST_LENGTH : length_of(string))) guest_error(vm);
    push(vm, new_string(vm, string.object->text, count));
}

static void op_reverse(Vm *vm) {
    Value string = pop_as(vm, STRING);
    size_t length = length_of(string);
    char *text = allocate(length + 1);
    for (size_t i = 0; i < length; i++) text[i] = string.object->text[length - 1 - i];
    Value result = new_string(vm, text, length);
    if (!BUG("reverse-leak")) free(text);
    push(vm, result);
}

static void op_join(Vm *vm) {
    Value list = pop_as(vm, LIST);
    Buffer text = {0};
    for (size_t i = 0; i < length_of(list); i++) {
        if (item(list, i)->type == BLOCK) {
            if (!BUG("join-leak")) free(text.bytes);
            guest_error(vm);
        }
        format(&text, *item(list, i), 0);
    }
    Value result = new_string(vm, text.bytes, text.length);
    free(text.bytes);
    push(vm, result);
}

static void op_rotate(Vm *vm) {
    Value list = pop_as(vm, LIST);
    size_t length = length_of(list);
    Value *old = allocate(length * sizeof *old);
    if (length > 1) {
        memcpy(old, list.object->items, length * sizeof *old);
        for (size_t i = 0; i < length; i++) *item(list, i) = old[(i + 1) % length];
    }
    if (length > 1 || !BUG("rotate-leak")) free(old);
    push(vm, list);
}

static void op_list(Vm *vm) {
    push(vm, new_object(vm, LIST));
}

static void op_push(Vm *vm) {
    Value value = pop(vm), list = pop_as(vm, LIST);
    Object *object = list.object;
    if (object->length == MOST_LENGTH) guest_error(vm);
    object->items = resize(object->items, (object->length + 1) * sizeof value);
    object->items[object->length++] = value;
    push(vm, list);
}

static void op_at(Vm *vm) {
    int64_t index = pop_as(vm, INTEGER).integer;
    Value list = pop_as(vm, LIST);
    if (index >= (int64_t)length_of(list) || (!BUG("at-negative") && index < 0)) guest_error(vm);
    push(vm, *item(list, index));
}

static void op_put(Vm *vm) {
    Value value = pop(vm);
    size_t index = pop_as(vm, INTEGER).integer;
    Value list = pop_as(vm, LIST);
    if (BUG("put-end") ? index > length_of(list) : index >= length_of(list)) guest_error(vm);
    *item(list, index) = value;
    push(vm, list);
}

static void op_last(Vm *vm) {
    Value list = pop_as(vm, LIST);
    if (!BUG("last-empty") && length_of(list) == 0) guest_error(vm);
    push(vm, *item(list, length_of(list) - 1));
}

static void op_has(Vm *vm) {
    Value wanted = pop(vm), list = pop_as(vm, LIST);
    size_t i = 0;
    while (i < length_of(list) && !equal(*item(list, i), wanted, 0)) i++;
    push(vm, integer(i < length_of(list)));
}

static void call(Vm *vm, Value block) {
    if (++vm->depth > MOST_DEPTH && !BUG("call-depth")) guest_error(vm);
    run(vm, block.integer);
    vm->depth--;
}

static void op_call(Vm *vm) {
    call(vm, pop_as(vm, BLOCK));
}

static void op_if(Vm *vm) {
    Value block = pop_as(vm, BLOCK);
    if (pop_as(vm, INTEGER).integer) call(vm, block);
}

static void op_times(Vm *vm) {
    Value block = pop_as(vm, BLOCK);
    for (int64_t left = pop_as(vm, INTEGER).integer; left > 0; left--) call(vm, block);
}

/* The list stays on the stack meanwhile, where the collector sees it. */
static void op_each(Vm *vm) {
    Value block = pop_as(vm, BLOCK), list = pop_as(vm, LIST);
    const Value *items = list.object->items;
    push(vm, list);
    size_t height = vm->height;
    for (size_t i = 0, length = length_of(list); i < length; i++) {
        push(vm, BUG("each-moved") ? items[i] : *item(list, i));
        call(vm, block);
        if (vm->height < height || vm->stack[height - 1].object != list.object) guest_error(vm);
    }
    vm->height = height - 1;
}

/* The compiler and the dispatch loop */

// clang-format off
#define WORDS(X)                                                                                   \
    X(dup, 1) X(drop, 1) X(add, 2) X(div, 2) X(mod, 2) X(eq, 2) X(lt, 2) X(max, 2) X(hash, 1)      \
    X(digest, 1) X(print, 1) X(str, 1) X(len, 1) X(upper, 1) X(starts, 2) X(concat, 2) X(take, 2)  \
    X(reverse, 1) X(join, 1) X(rotate, 1) X(list, 0) X(push, 2) X(at, 2) X(put, 3) X(last, 1)      \
    X(has, 2) X(call, 1) X(if, 2) X(times, 2) X(each, 2) X(gc, 0)
#define AS_OPCODE(name, operands) OP_##name,
#define AS_ROW(name, operands) {#name, operands},
#define AS_CASE(name, operands) case OP_##name: op_##name(vm); break;

enum { WORDS(AS_OPCODE) OP_INTEGER, OP_STRING, OP_BLOCK, OP_RETURN, OP_LOAD, OP_STORE, OPCODES };
static const struct { const char *name; size_t operands; } words[OPCODES] = {
    WORDS(AS_ROW) {"INTEGER", 0}, {"STRING", 0}, {"BLOCK", 0}, {"RETURN", 0}, {"LOAD", 0},
    {"STORE", 1},
};
// clang-format on

static Value load(Vm *vm, size_t variable) {
    if (vm->is_set[variable]) return vm->variables[variable];
    return BUG("unset-variable") ? (Value){STRING, .object = NULL} : new_string(vm, "", 0);
}

static void run(Vm *vm, size_t pc) {
    for (;;) {
        Instruction next = vm->code[pc];
        if (LPC_STEP(0, pc, next.opcode, vm->height)) guest_error(vm);
        pc++;
        size_t available = BUG("operand-count") ? vm->height + 1 : vm->height;
        if (words[next.opcode].operands > available) guest_error(vm);
        switch (next.opcode) {
            WORDS(AS_CASE)
        case OP_INTEGER: push(vm, integer(next.operand)); break;
        case OP_STRING: push(vm, new_string(vm, next.text, next.operand)); break;
        case OP_LOAD: push(vm, load(vm, next.operand)); break;
        case OP_STORE:
            vm->variables[next.operand] = pop(vm);
            vm->is_set[next.operand] = true;
            break;
        case OP_BLOCK:
            push(vm, (Value){BLOCK, .integer = pc});
            pc = next.operand;
            break;
        default: return;
        }
    }
}

static Instruction translate(Vm *vm, const char *word) {
    if (*word == '\'') return (Instruction){OP_STRING, strlen(word + 1), word + 1};
    if (isdigit(*word) || *word == '-') return (Instruction){OP_INTEGER, strtoll(word, NULL, 10)};
    if (*word == '{') return (Instruction){OP_BLOCK};
    if (*word == '}') return (Instruction){OP_RETURN};
    if ((*word == '@' || *word == '=') && islower(word[1]))
        return (Instruction){*word == '@' ? OP_LOAD : OP_STORE, word[1] - 'a'};
    for (int opcode = 0; opcode < OP_INTEGER; opcode++)
        if (strcmp(word, words[opcode].name) == 0) return (Instruction){opcode};
    guest_error(vm);
}

static void compile(Vm *vm, char *source) {
    size_t open[MOST_CODE], depth = 0, pc = 0;
    for (char *word; (word = strtok_r(source, " \n", &source)); pc++) {
        if (pc == MOST_CODE - 1) guest_error(vm);
        vm->code[pc] = translate(vm, word);
        if (vm->code[pc].opcode == OP_BLOCK) open[depth++] = pc;
        if (vm->code[pc].opcode != OP_RETURN) continue;
        if (depth == 0) guest_error(vm);
        vm->code[open[--depth]].operand = pc + 1;
    }
    if (depth) guest_error(vm);
    vm->code[pc].opcode = OP_RETURN;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { /* NOLINT: libFuzzer's signature */
    for (int opcode = 0; opcode < OPCODES; opcode++)
        lpc_describe_opcode(opcode, words[opcode].name);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Vm *vm = allocate(sizeof *vm);
    char *source = allocate(size + 1);
    copy_text(source, (const char *)data, size);
    if (setjmp(vm->on_error) == 0) {
        compile(vm, source);
        run(vm, 0);
    }
    sweep(vm);
    free(vm->output.bytes);
    free(vm);
    free(source);
    return 0;
}
