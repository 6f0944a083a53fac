/* Dijkstra's shunting yard. Its stack is on the heap, so no nesting is too deep. */
#include "vm/infix.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char symbol;
    int precedence;
    Opcode opcode;
} Operator;

static const Operator operators[] = {
    {'+', 1, OP_ADD},
    {'-', 1, OP_SUB},
    {'*', 2, OP_MUL},
    {'/', 2, OP_DIV},
};

typedef struct {
    const char *text;
    size_t at;
    size_t *waiting; /* where each unfinished operator or '(' is in the text */
    size_t waiting_count;
    Program *program;
    Diagnostic *why;
} Compiler;

static const Operator *find_operator(char symbol) {
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (operators[i].symbol == symbol) return &operators[i];
    return NULL;
}

static char peek(Compiler *c) {
    c->at += strspn(&c->text[c->at], " \t\r\n");
    return c->text[c->at];
}

static bool expected(Compiler *c, const char *what) {
    const char *rest = &c->text[c->at];
    if (!*rest) return DIAGNOSE(c->why, 0, "column %zu: expected %s at the end", c->at + 1, what);
    return DIAGNOSE(c->why, 0, "column %zu: expected %s at '%.*s'", c->at + 1, what,
                    diagnostic_clip(strlen(rest)), rest);
}

/* Emits the waiting operators that bind at least this tightly, back to the nearest '('. */
static bool emit_waiting(Compiler *c, int precedence) {
    for (; c->waiting_count > 0; c->waiting_count--) {
        const Operator *top = find_operator(c->text[c->waiting[c->waiting_count - 1]]);
        if (!top || top->precedence < precedence) break;
        if (!program_append(c->program, (Instruction){.opcode = top->opcode}, c->why)) return false;
    }
    return true;
}

static bool compile_number(Compiler *c) {
    if (!isdigit((unsigned char)peek(c))) return expected(c, "a non-negative integer or '('");
    const char *digits = &c->text[c->at];
    size_t length = 0;
    while (isalnum((unsigned char)digits[length])) length++;

    Instruction push = {.opcode = OP_PUSH};
    const char *complaint = word_parse(digits, length, &push.word);
    if (complaint)
        return DIAGNOSE(c->why, 0, "column %zu: '%.*s' %s", c->at + 1, diagnostic_clip(length),
                        digits, complaint);
    c->at += length;
    return program_append(c->program, push, c->why);
}

/* A number, with the parentheses that open before it and close after it. */
static bool compile_operand(Compiler *c) {
    while (peek(c) == '(') c->waiting[c->waiting_count++] = c->at++;
    if (!compile_number(c)) return false;
    for (; peek(c) == ')'; c->at++) {
        if (!emit_waiting(c, 0)) return false;
        if (c->waiting_count == 0)
            return DIAGNOSE(c->why, 0, "column %zu: ')' closes nothing", c->at + 1);
        c->waiting_count--;
    }
    return true;
}

static bool compile_expression(Compiler *c) {
    if (!compile_operand(c)) return false;
    while (peek(c)) {
        const Operator *next = find_operator(peek(c));
        if (!next) return expected(c, "+, -, * or /");
        if (!emit_waiting(c, next->precedence)) return false;
        c->waiting[c->waiting_count++] = c->at++;
        if (!compile_operand(c)) return false;
    }
    if (!emit_waiting(c, 0)) return false;
    if (c->waiting_count == 0) return true;
    return DIAGNOSE(c->why, 0, "column %zu: '(' is never closed",
                    c->waiting[c->waiting_count - 1] + 1);
}

bool infix_compile(const char *text, Program *program, Diagnostic *why) {
    size_t *waiting = calloc(strlen(text) + 1, sizeof *waiting);
    if (!waiting) return OUT_OF_MEMORY(why);
    Compiler compiler = {.text = text, .waiting = waiting, .program = program, .why = why};
    bool ok = program_begin(program, why) && compile_expression(&compiler) &&
              program_finish(program, why);
    free(waiting);
    return ok;
}
