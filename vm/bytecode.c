#include "vm/bytecode.h"

#include "vm/bounds.h"

static const uint8_t magic[] = {0x89, 'L', 'V', 'M'};

enum {
    VERSION = 1,
    MARK_FUNCTION = 0xfe,
    MARK_END = 0xff,

    NUMBER_MORE = 0x80, /* set in each byte of a number but its last */
    NUMBER_BYTE_BITS = 7,
    NUMBER_BYTES = 3,
};

_Static_assert((int)OPCODE_COUNT <= MARK_FUNCTION, "an opcode would be read as a marker");
_Static_assert(MAX_INSTRUCTIONS < 1 << NUMBER_BYTES * NUMBER_BYTE_BITS, "a pc must fit a number");

typedef struct {
    const uint8_t *bytes;
    size_t size, at;
    Diagnostic *why;
} Reader;

static bool require_bytes(Reader *r, size_t count, const char *what) {
    if (count <= r->size - r->at) return true;
    return DIAGNOSE(r->why, 0, "byte %zu: truncated; expected %s", r->at, what);
}

static bool read_byte(Reader *r, const char *what, uint8_t *byte) {
    if (!require_bytes(r, 1, what)) return false;
    *byte = r->bytes[r->at++];
    return true;
}

static bool read_number(Reader *r, const char *what, uint32_t *number) {
    *number = 0;
    for (int i = 0; i < NUMBER_BYTES; i++) {
        uint8_t byte;
        if (!read_byte(r, what, &byte)) return false;
        *number |= (uint32_t)(byte % NUMBER_MORE) << (i * NUMBER_BYTE_BITS);
        if (byte < NUMBER_MORE) return true;
    }
    return DIAGNOSE(r->why, 0, "byte %zu: %s is longer than %d bytes", r->at - NUMBER_BYTES, what,
                    NUMBER_BYTES);
}

static bool read_word(Reader *r, Word *word) {
    uint8_t size;
    if (!read_byte(r, "a word's size", &size)) return false;
    if (size > WORD_BYTES)
        return DIAGNOSE(r->why, 0, "byte %zu: a word has at most %d bytes, not %u", r->at - 1,
                        WORD_BYTES, size);
    if (!require_bytes(r, size, "a whole word")) return false;
    *word = word_from_bytes(&r->bytes[r->at], size);
    r->at += size;
    return true;
}

static bool read_operand(Reader *r, Instruction *in) {
    switch (opcode_info[in->opcode].operand) {
    case OPERAND_WORD: return read_word(r, &in->word);
    case OPERAND_TARGET: return read_number(r, "a jump's target", &in->target);
    case OPERAND_FUNCTION: return read_number(r, "a function's index", &in->function);
    case OPERAND_NONE: break;
    }
    return true;
}

static bool read_instruction(Reader *r, uint8_t opcode, Program *program) {
    if (opcode >= OPCODE_COUNT)
        return DIAGNOSE(r->why, 0, "byte %zu: unknown opcode 0x%02x", r->at - 1, opcode);
    Instruction in = {.opcode = (Opcode)opcode};
    return read_operand(r, &in) && program_append(program, in, r->why);
}

static bool read_function(Reader *r, Program *program) {
    uint32_t in;
    uint32_t out;
    return read_number(r, "a function's IN", &in) && read_number(r, "a function's OUT", &out) &&
           program_begin_function(program, in, out, 0, r->why);
}

static bool read_header(Reader *r) {
    uint8_t byte;
    for (size_t i = 0; i < sizeof magic; i++) {
        if (!read_byte(r, "the magic number", &byte)) return false;
        if (byte != magic[i])
            return DIAGNOSE(r->why, 0, "byte %zu: wrong magic number for lpcvm bytecode", i);
    }
    if (!read_byte(r, "the version", &byte)) return false;
    if (byte == VERSION) return true;
    return DIAGNOSE(r->why, 0, "byte %zu: unknown version %u; this VM reads version %d", r->at - 1,
                    byte, VERSION);
}

static bool read_code(Reader *r, Program *program) {
    for (;;) {
        uint8_t byte;
        if (!read_byte(r, "an instruction or the end marker", &byte)) return false;
        if (byte == MARK_END) break;
        if (!(byte == MARK_FUNCTION ? read_function(r, program)
                                    : read_instruction(r, byte, program)))
            return false;
    }
    return r->at == r->size || DIAGNOSE(r->why, 0, "byte %zu: data after the end marker", r->at);
}

bool bytecode_recognize(const uint8_t *bytes, size_t size) {
    return size > 0 && bytes[0] == magic[0];
}

bool bytecode_read(const uint8_t *bytes, size_t size, Program *program, Diagnostic *why) {
    Reader reader = {.bytes = bytes, .size = size, .why = why};
    return read_header(&reader) && program_begin(program, why) && read_code(&reader, program) &&
           program_finish(program, why);
}

static void write_number(uint32_t number, FILE *out) {
    for (; number >= NUMBER_MORE; number /= NUMBER_MORE)
        fputc((int)(NUMBER_MORE | number % NUMBER_MORE), out);
    fputc((int)number, out);
}

static void write_word(Word word, FILE *out) {
    uint8_t bytes[WORD_BYTES];
    word_to_bytes(word, bytes);
    size_t zeros = 0;
    while (zeros < WORD_BYTES && bytes[zeros] == 0) zeros++;
    fputc((int)(WORD_BYTES - zeros), out);
    fwrite(bytes + zeros, 1, WORD_BYTES - zeros, out);
}

static void write_instruction(const Instruction *in, FILE *out) {
    fputc((int)in->opcode, out);
    switch (opcode_info[in->opcode].operand) {
    case OPERAND_NONE: break;
    case OPERAND_WORD: write_word(in->word, out); break;
    case OPERAND_TARGET: write_number(in->target, out); break;
    case OPERAND_FUNCTION: write_number(in->function, out); break;
    }
}

void bytecode_write(const Program *program, FILE *out) {
    fwrite(magic, 1, sizeof magic, out);
    fputc(VERSION, out);
    for (uint32_t index = 0; index < program->function_count; index++) {
        const Function *function = &program->functions[index];
        if (index != MAIN_CODE) {
            fputc(MARK_FUNCTION, out);
            write_number(function->in, out);
            write_number(function->out, out);
        }
        for (uint32_t pc = function->start; pc < function->end; pc++)
            write_instruction(&program->code[pc], out);
    }
    fputc(MARK_END, out);
}
