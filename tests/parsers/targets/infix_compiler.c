/* The compiler accepts what a recursive-descent parser does, and emits the same code. */
#include <ctype.h>

#include "tests/parsers/targets/oracle.h"
#include "vm/infix.h"

/* The reference recurses at each parenthesis, which the compiler does not. */
enum { LONGEST_TEXT = 4096 };

typedef struct {
    const char *next;
    Program program;
} Reference;

static bool take(Reference *r, char symbol) {
    r->next += strspn(r->next, " \t\r\n");
    if (*r->next != symbol) return false;
    r->next++;
    return true;
}

static bool emit(Reference *r, Opcode opcode) {
    return program_append(&r->program, (Instruction){.opcode = opcode}, NULL);
}

static bool parse_sum(Reference *r);

static bool parse_factor(Reference *r) {
    if (take(r, '(')) return parse_sum(r) && take(r, ')');
    const char *digits = r->next;
    while (isalnum((unsigned char)*r->next)) r->next++;
    Instruction push = {.opcode = OP_PUSH};
    return r->next > digits && !word_parse(digits, r->next - digits, &push.word) &&
           program_append(&r->program, push, NULL);
}

static bool parse_product(Reference *r) {
    if (!parse_factor(r)) return false;
    for (bool times; (times = take(r, '*')) || take(r, '/');)
        if (!parse_factor(r) || !emit(r, times ? OP_MUL : OP_DIV)) return false;
    return true;
}

static bool parse_sum(Reference *r) {
    if (!parse_product(r)) return false;
    for (bool plus; (plus = take(r, '+')) || take(r, '-');)
        if (!parse_product(r) || !emit(r, plus ? OP_ADD : OP_SUB)) return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > LONGEST_TEXT) return -1;
    char *text = strndup((const char *)data, size);
    Reference reference = {.next = text};
    CHECK(text && program_begin(&reference.program, NULL));
    bool is_expression = parse_sum(&reference) && take(&reference, '\0');

    Program program = {0};
    Diagnostic why = {0};
    CHECK(infix_compile(text, &program, &why) == is_expression);
    if (is_expression)
        CHECK(program_same_code(&program, &reference.program));
    else
        CHECK(strstr(why.text, "column ") == why.text);
    program_free(&program);
    program_free(&reference.program);
    free(text);
    return 0;
}
