#include "vm/assemble.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "vm/bounds.h"
#include "vm/symbols.h"

typedef struct {
    Program *program;
    Diagnostic *why;
    Line line;
    Symbols definitions; /* value: a label's pc, or a function's index */
    Symbols uses;        /* value: the pc of the instruction that waits for the name */
} Assembler;

static bool is_keyword(Token token, const char *keyword) {
    return token.length == strlen(keyword) && strncasecmp(token.text, keyword, token.length) == 0;
}

static uint32_t open_function(const Assembler *as) {
    return as->program->function_count - 1;
}

static bool note(Assembler *as, Symbols *symbols, uint32_t scope, Token name, uint32_t value) {
    return symbols_add(symbols, (Symbol){scope, name, as->line.number, value}, as->why);
}

/* Checks that exactly `count` tokens follow the line's first. */
static bool expect_operands(Assembler *as, size_t count, const char *description) {
    const Token *tokens = as->line.tokens;
    if (tokens[count].length == 0)
        return DIAGNOSE(as->why, as->line.number, "%.*s needs %s", TOKEN_QUOTE(tokens[0]),
                        description);
    if (tokens[count + 1].length > 0)
        return DIAGNOSE(as->why, as->line.number, "unexpected '%.*s'; %.*s takes %s",
                        TOKEN_QUOTE(tokens[count + 1]), TOKEN_QUOTE(tokens[0]), description);
    return true;
}

static bool parse_word(Assembler *as, Token token, Word *word) {
    const char *complaint = word_parse(token.text, token.length, word);
    if (!complaint) return true;
    return DIAGNOSE(as->why, as->line.number, "'%.*s' %s", TOKEN_QUOTE(token), complaint);
}

static bool parse_target(Assembler *as, Token token, uint32_t *target) {
    if (!isdigit((unsigned char)token.text[0]))
        return note(as, &as->uses, open_function(as), token, as->program->length);
    Word word;
    if (!parse_word(as, token, &word)) return false;
    if (word_saturate(word) > MAX_INSTRUCTIONS)
        return DIAGNOSE(as->why, as->line.number, "target %.*s is outside the program",
                        TOKEN_QUOTE(token));
    *target = (uint32_t)word.limb[0];
    return true;
}

static bool parse_operand(Assembler *as, Instruction *in) {
    Token token = as->line.tokens[1];
    switch (opcode_info[in->opcode].operand) {
    case OPERAND_WORD:
        return expect_operands(as, 1, "one number") && parse_word(as, token, &in->word);
    case OPERAND_TARGET:
        return expect_operands(as, 1, "one label or pc") && parse_target(as, token, &in->target);
    case OPERAND_FUNCTION:
        return expect_operands(as, 1, "one function name") &&
               note(as, &as->uses, FUNCTION_SCOPE, token, as->program->length);
    case OPERAND_NONE: break;
    }
    return expect_operands(as, 0, "no operand");
}

static bool parse_instruction(Assembler *as) {
    Token name = as->line.tokens[0];
    for (int opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        if (!is_keyword(name, opcode_info[opcode].name)) continue;
        Instruction in = {.opcode = (Opcode)opcode, .line = as->line.number};
        return parse_operand(as, &in) && program_append(as->program, in, as->why);
    }
    return DIAGNOSE(as->why, as->line.number, "unknown instruction '%.*s'", TOKEN_QUOTE(name));
}

static bool parse_label(Assembler *as) {
    Token name = as->line.tokens[0];
    name.length--;
    return expect_operands(as, 0, "a line of its own") &&
           note(as, &as->definitions, open_function(as), name, as->program->length);
}

static bool parse_function(Assembler *as) {
    const Token *tokens = as->line.tokens;
    Token name = tokens[1];
    Word in;
    Word out;
    if (!expect_operands(as, 3, "NAME IN OUT") || !parse_word(as, tokens[2], &in) ||
        !parse_word(as, tokens[3], &out))
        return false;
    if (name.length > FUNCTION_NAME_LENGTH)
        return DIAGNOSE(as->why, as->line.number, "a function's name has at most %d characters",
                        FUNCTION_NAME_LENGTH);
    if (!program_begin_function(as->program, word_saturate(in), word_saturate(out), as->line.number,
                                as->why))
        return false;
    memcpy(as->program->functions[open_function(as)].name, name.text, name.length);
    return note(as, &as->definitions, FUNCTION_SCOPE, name, open_function(as));
}

static bool parse_line(Assembler *as) {
    Token first = as->line.tokens[0];
    if (first.length == 0) return true;
    if (first.text[first.length - 1] == ':') return parse_label(as);
    if (is_keyword(first, ".func")) return parse_function(as);
    return parse_instruction(as);
}

static bool parse_text(Assembler *as, Scanner scanner) {
    while (!scan_done(&scanner))
        if (!scan_line(&scanner, &as->line, as->why) || !parse_line(as)) return false;
    return true;
}

static bool resolve_names(Assembler *as) {
    if (!symbols_sort(&as->definitions, as->why)) return false;
    for (uint32_t i = 0; i < as->uses.count; i++) {
        const Symbol *use = &as->uses.items[i];
        Instruction *in = &as->program->code[use->value];
        uint32_t *operand = use->scope == FUNCTION_SCOPE ? &in->function : &in->target;
        if (!symbols_resolve(&as->definitions, use, operand, as->why)) return false;
    }
    return true;
}

bool assemble(const char *text, size_t size, Program *program, Diagnostic *why) {
    Assembler as = {.program = program, .why = why};
    bool ok = program_begin(program, why) && parse_text(&as, scan_begin(text, size)) &&
              resolve_names(&as) && program_finish(program, why);
    symbols_free(&as.definitions);
    symbols_free(&as.uses);
    return ok;
}
